extends CharacterBody3D
## Godot's stock character, with no step-up code. The player and the villager both walk with it.

const Town := preload("addons/housegen/town.gd")

## The radius of the capsule and a little more, in metres.
const CLEARANCE := 0.35
## The speed at which a walker backs away from a door that opens toward it.
const GIVE_WAY_SPEED := 1.5

@export var town: Town

## The door that this walker last opened. It steps out of that leaf's way.
var _door: Town.Door


## Moves for one physics frame at a horizontal velocity.
func walk(wish: Vector3, delta: float) -> void:
	if not town.is_solid_at(global_position):
		return
	var way_out := Vector3.ZERO
	if is_instance_valid(_door):
		way_out = _door.get_way_out(global_position, CLEARANCE)
	var planar := wish if way_out == Vector3.ZERO else way_out * GIVE_WAY_SPEED
	velocity = Vector3(planar.x, velocity.y, planar.z)
	if not is_on_floor():
		velocity += get_gravity() * delta
	move_and_slide()


## Opens a door, or shuts it if it is open. Returns false if it is locked.
func use_door(door: Town.Door) -> bool:
	_door = door
	return door.use()


## Opens the door that the last step ran into, if there is one.
func open_door_in_way() -> void:
	for index: int in get_slide_collision_count():
		var door := get_slide_collision(index).get_collider() as Town.Door
		if door != null:
			_door = door
			door.open()
