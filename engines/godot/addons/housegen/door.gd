@tool
class_name HousegenDoor
extends StaticBody3D
## A door of a [HousegenTown]. It is the collider of the leaf, so a ray or a body that hits the leaf
## finds this node.
##
## The node is freed when its cell is unloaded or baked again. Keep its [member key] instead.

## Emitted when [method get_swing] changes.
signal swing_changed
## Emitted when a body stops the leaf.
signal blocked(body: PhysicsBody3D)

enum Swing { CLOSED, OPENING, OPEN, CLOSING }

const DoorStates := preload("physics/door_states.gd")
const Json := preload("files/json.gd")

## The time that a leaf takes from shut to fully open.
const SWING_SECONDS := 0.6
## The gap that a moving leaf keeps from a body, in metres.
const BODY_GAP := 0.01
## The most shapes that are looked at in the leaf's way. The house's own count too.
const MAX_CONTACTS := 64

## The door's name, which stays the same when the town is baked again.
var key: String
var house_name: String
## Whether the door leads outdoors.
var is_street: bool
## The middle of the threshold, in global space.
var threshold: Vector3
## The doorway's clear width and height, in metres.
var size: Vector2
## A locked door does not open. Locking an open door does not shut it.
var locked: bool:
	get:
		return _states.is_locked(key, _starts_locked)
	set(value):
		_states.set_locked(key, value)
## Whether a body stopped the leaf in the last physics frame.
var is_blocked := false

var _states: DoorStates
var _starts_locked: bool
var _hinge: Transform3D
## The angle from shut to open, in radians.
var _angle: float
var _layer: int
var _leaf_box := BoxShape3D.new()
## The place of the leaf's box, relative to the hinge.
var _leaf_transform: Transform3D
var _swing := Swing.CLOSED


## For the addon: makes the door from its entries in cell.json and collision.json.
func set_up(entry: Dictionary, box: Dictionary, states: DoorStates, layer: int) -> void:
	key = entry.key
	house_name = box.house
	is_street = entry.kind == "street"
	size = Vector2(entry.width, entry.height)
	set_meta(&"surface", box.surface)
	set_meta(&"house", house_name)
	_states = states
	_starts_locked = entry.get("locked", false)
	_hinge = Transform3D(Json.rotation(entry.rotation), Json.vector(entry.hinge))
	_angle = deg_to_rad(entry.swing)
	_layer = layer
	_leaf_box.size = Json.vector(box.half) * 2
	_leaf_transform = (
		_hinge.inverse() * Transform3D(Json.rotation(box.rotation), Json.vector(box.center))
	)
	var owner_id := create_shape_owner(self)
	shape_owner_set_transform(owner_id, _leaf_transform)
	shape_owner_add_shape(owner_id, _leaf_box)
	_swing = get_swing()
	_place_leaf()


func _ready() -> void:
	set_physics_process(_is_moving())


func _physics_process(delta: float) -> void:
	var target := float(_states.wants_open(key))
	var openness := move_toward(get_openness(), target, delta / SWING_SECONDS)
	var body := _find_body_in_way(openness)
	var was_blocked := is_blocked
	is_blocked = body != null
	if not is_blocked:
		_states.set_openness(key, openness)
		refresh()
	elif not was_blocked:
		blocked.emit(body)


## Starts to open the door. Returns false if it is locked.
func open() -> bool:
	if is_barred():
		return false
	_states.set_wants_open(key, true)
	return true


## Starts to shut the door.
func close() -> void:
	_states.set_wants_open(key, false)


## Shuts the door if it is open or opening, and opens it otherwise. Returns false if it is locked.
func use() -> bool:
	if not _states.wants_open(key):
		return open()
	close()
	return true


## How far open the door is, from 0 to 1.
func get_openness() -> float:
	return _states.get_openness(key)


func get_swing() -> Swing:
	if _states.wants_open(key):
		return Swing.OPENING if _is_moving() else Swing.OPEN
	return Swing.CLOSING if _is_moving() else Swing.CLOSED


## Whether the lock keeps the door shut. No navigation path leads through such a door.
func is_barred() -> bool:
	return locked and not _states.wants_open(key)


## The direction in which a body at a global point must step, so that the opening leaf can pass. It
## is zero if the body is not in the way.
func get_way_out(point: Vector3, radius: float) -> Vector3:
	var offset := to_local(point) * Vector3(1, 0, 1)
	var is_in_reach := offset.length() < _leaf_transform.origin.x + _leaf_box.size.x / 2 + radius
	var onward := Vector3.FORWARD * signf(_angle)
	if get_swing() != Swing.OPENING or not is_in_reach or offset.dot(onward) < 0.0:
		return Vector3.ZERO
	return (global_basis * (onward + 2 * offset.normalized())).normalized()


## The middle of the leaf, in global space.
func get_leaf_center() -> Vector3:
	return global_transform * _leaf_transform.origin


## For the addon: brings the node up to date with the door's state.
func refresh() -> void:
	_place_leaf()
	set_physics_process(_is_moving())
	is_blocked = is_blocked and _is_moving()
	if _swing != get_swing():
		_swing = get_swing()
		swing_changed.emit()


func _is_moving() -> bool:
	return get_openness() != float(_states.wants_open(key))


func _place_leaf() -> void:
	transform = _hinge.rotated_local(Vector3.UP, _angle * get_openness())
	# A leaf that is fully open blocks nothing, as the bake's proof of the ways assumes.
	collision_layer = 0 if get_openness() == 1.0 else _layer


## A body that the leaf would press into if it moved on to `openness`, or null.
func _find_body_in_way(openness: float) -> PhysicsBody3D:
	var turn := _angle * (openness - get_openness())
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = _leaf_box
	query.margin = BODY_GAP
	query.transform = global_transform.rotated_local(Vector3.UP, turn) * _leaf_transform
	for contact: Dictionary in get_world_3d().direct_space_state.intersect_shape(
		query, MAX_CONTACTS
	):
		var body := contact.collider as PhysicsBody3D
		if body == null or body is StaticBody3D:
			continue
		# A leaf may move away from a body. An open one may not, since it would turn solid inside
		# it.
		if get_openness() == 1.0 or to_local(body.global_position).z * turn < 0.0:
			return body
	return null
