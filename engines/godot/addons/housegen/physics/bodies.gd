@tool
extends RefCounted
## Follows the game's bodies from room to room, and holds them at openings that are too small.

## Emitted when a body changes room.
signal moved(body: Node3D, from: Place, to: Place)
## Emitted when an opening starts to hold a body. The key is "" for a passage.
signal held(body: Node3D, door_key: String)

const House := preload("../houses/house.gd")
const Opening := preload("../houses/opening.gd")
const Room := preload("../houses/room.gd")
const Sites := preload("sites.gd")

## How far above its origin a body is located, in metres. The origin may be at its feet.
const LIFT := 0.1
## A body stays held until it is this much farther from the opening, in metres.
const RELEASE_GAP := 0.1

## Where each body last was, by the body's instance id.
var _places: Dictionary[int, Place] = {}
var _held: Dictionary[int, bool] = {}


## A room and its house, which outlive their cell here. Both are null for the outdoors.
class Place:
	var room: Room
	var house: House

	## A rebake makes new objects for the same rooms, so they are compared by their keys.
	func get_key() -> String:
		return "" if room == null else room.key


func update(bodies: Array[Node3D], sites: Sites) -> void:
	var earlier_places := _places
	var earlier_held := _held
	_places = {}
	_held = {}
	for body: Node3D in bodies:
		var id := body.get_instance_id()
		var gate := _hold(body, sites) if body is PhysicsBody3D else null
		if gate != null:
			_held[id] = true
			if id not in earlier_held:
				held.emit(body, gate.door_key)
		var from: Place = earlier_places[id] if id in earlier_places else Place.new()
		var to := Place.new()
		to.room = sites.room_at(body.global_position + Vector3.UP * LIFT)
		if to.room != null:
			to.house = sites.houses.get(to.room.house_name)
		_places[id] = to
		if from.get_key() != to.get_key():
			moved.emit(body, from, to)


## Keeps a body out of the openings that it is too large for, whatever collision the kit gave their
## frames. Gives the opening that it stands against, or null.
func _hold(body: PhysicsBody3D, sites: Sites) -> Opening:
	var box := _measure(body)
	var radius := minf(box.size.x, box.size.z) / 2
	var middle := body.to_global(box.get_center())
	for opening: Opening in _gates_near(middle, radius + RELEASE_GAP, sites):
		if 2 * radius <= opening.size.x and box.size.y <= opening.size.y:
			continue
		var offset := middle - opening.center
		var depth := offset.dot(opening.normal)
		var aside := absf(offset.dot(opening.normal.cross(Vector3.UP)))
		var is_in_front := aside < opening.size.x / 2 and absf(offset.y) < opening.size.y / 2
		if is_in_front and absf(depth) < radius + RELEASE_GAP + opening.DEPTH / 2:
			body.global_position += opening.normal * signf(depth) * maxf(radius - absf(depth), 0.0)
			return opening
	return null


static func _gates_near(point: Vector3, reach: float, sites: Sites) -> Array[Opening]:
	var gates: Array[Opening] = []
	for house: House in sites.houses_near(point, reach):
		var local := point * house.transform
		if not house.bounds.grow(reach).has_point(local):
			continue
		for room: Room in house.rooms:
			if room.space.bounds.grow(reach + Opening.DEPTH).has_point(local):
				gates.append_array(
					room.openings.filter(func(at: Opening) -> bool: return at.is_gate())
				)
	return gates


## A box round a body's shapes, in the body's frame. It is measured anew, since a body may crouch.
static func _measure(body: PhysicsBody3D) -> AABB:
	var box := AABB()
	for owner_id: int in body.get_shape_owners():
		if body.is_shape_owner_disabled(owner_id):
			continue
		for index: int in body.shape_owner_get_shape_count(owner_id):
			var outline := body.shape_owner_get_shape(owner_id, index).get_debug_mesh()
			var of_shape := body.shape_owner_get_transform(owner_id) * outline.get_aabb()
			box = box.merge(of_shape) if box.has_volume() else of_shape
	return box
