@tool
extends RefCounted
## The door leaves of one cell that share a mesh. They are drawn as a MultiMesh.

const Bake := preload("../files/bake.gd")
const DoorStates := preload("../physics/door_states.gd")
const Json := preload("../files/json.gd")
const PartialMesh := preload("partial_mesh.gd")
const Records := preload("records.gd")
const Sidecar := preload("../files/sidecar.gd")
const Surface := preload("surface.gd")

var has_street_door := false

var _leaves: Array[Leaf] = []
var _surfaces: Array[Surface] = []
var _indices: Array[PackedByteArray] = []
var _instances: Array[MultiMeshInstance3D] = []
## Each leaf that is drawn and its openness, so that a frame with no change writes nothing.
var _placed := PackedVector2Array()


class Leaf:
	var key: String
	## The place of the shut leaf in its cell.
	var hinge: Transform3D
	## The angle from shut to open, in radians.
	var swing: float
	var draw_distance: float
	## The indices of the spaces on its two sides.
	var sides: Vector2i
	var custom_data: Color


func add_surface(surface: Surface, indices: PackedInt32Array) -> void:
	_surfaces.append(surface)
	_indices.append(surface.encode_indices(indices))


## Adds a door of cell.json. `outside` is the index of the outside of its house, and `addresses` has
## the records of that house and of the leaf.
func add(door: Dictionary, bake: Bake, outside: int, addresses: Vector2i) -> void:
	var leaf := Leaf.new()
	leaf.key = door.key
	leaf.hinge = Transform3D(Json.rotation(door.rotation), Json.vector(door.hinge))
	leaf.swing = deg_to_rad(door.swing)
	var is_street: bool = door.kind == "street"
	leaf.draw_distance = bake.street_door_distance if is_street else bake.inner_door_distance
	has_street_door = has_street_door or is_street
	for side: int in 2:
		var room_id: Variant = door.rooms[side]
		leaf.sides[side] = outside if room_id == null else room_id - Sidecar.FIRST_ROOM_ID
	# An address goes as a column and a row, since some renderers keep only 16-bit floats here.
	var house := Records.texel_of(addresses.x)
	var own := Records.texel_of(addresses.y)
	leaf.custom_data = Color(house.x, house.y, own.x, own.y)
	_leaves.append(leaf)


## `material_of` gives the Godot material of a shared one.
func build(parent: Node3D, material_of: Callable) -> void:
	for index: int in _surfaces.size():
		var material: Material = material_of.call(_surfaces[index].material)
		var instance := MultiMeshInstance3D.new()
		instance.name = "leaves"
		instance.layers = PartialMesh.LAYER
		instance.multimesh = MultiMesh.new()
		instance.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		instance.multimesh.use_custom_data = true
		instance.multimesh.mesh = _surfaces[index].make_mesh(_indices[index], material)
		instance.multimesh.instance_count = _leaves.size()
		instance.visible = false
		instance.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		parent.add_child(instance, true)
		_instances.append(instance)


## Draws the leaves that are near an eye in the cell's space, and have a `seen` space on one side.
func place(eye: Vector3, seen: PackedInt32Array, doors: DoorStates) -> void:
	var placed := PackedVector2Array()
	for index: int in _leaves.size():
		var leaf := _leaves[index]
		var is_near := leaf.hinge.origin.distance_to(eye) <= leaf.draw_distance
		if is_near and (leaf.sides.x in seen or leaf.sides.y in seen):
			placed.append(Vector2(index, doors.get_openness(leaf.key)))
	if placed == _placed:
		return
	_placed = placed
	for instance: MultiMeshInstance3D in _instances:
		instance.visible = not placed.is_empty()
		instance.multimesh.visible_instance_count = placed.size()
		for slot: int in placed.size():
			var leaf := _leaves[int(placed[slot].x)]
			var swung := leaf.hinge.rotated_local(Vector3.UP, leaf.swing * placed[slot].y)
			instance.multimesh.set_instance_transform(slot, swung)
			instance.multimesh.set_instance_custom_data(slot, leaf.custom_data)


func set_casts_shadows(is_casting: bool) -> void:
	for instance: MultiMeshInstance3D in _instances:
		PartialMesh.switch_shadows(instance, is_casting)
