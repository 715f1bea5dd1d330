@tool
extends "level.gd"
## A cell at lod0, which also has rooms and door leaves, and is drawn house by house.

const DoorStates := preload("../physics/door_states.gd")
const House := preload("../houses/house.gd")
const Leaves := preload("leaves.gd")
const Probes := preload("../houses/probes.gd")
const Room := preload("../houses/room.gd")
const Sidecar := preload("../files/sidecar.gd")
const Space := preload("../houses/space.gd")

var houses: Array[House] = []
## The cell's rooms and then the outsides of its houses, by their indices.
var spaces: Array[Space] = []

## The meshes of the rooms. Each space is a group.
var _rooms: Array[PartialMesh] = []
var _leaves: Array[Leaves] = []
## The offset of each leaf's record in the level's block, by its door's key.
var _leaf_offsets: Dictionary[String, int] = {}


## Draws the `seen` spaces, and those of their leaves that are near a global eye.
func draw_rooms(
	eye: Vector3, seen: PackedInt32Array, doors: DoorStates, casts_indoors: bool
) -> void:
	var local_eye := eye * chunk_transform
	for leaves: Leaves in _leaves:
		leaves.place(local_eye, seen, doors)
		leaves.set_casts_shadows(casts_shadows and (casts_indoors or leaves.has_street_door))
	for mesh: PartialMesh in _rooms:
		mesh.select(seen)
		mesh.set_casts_shadows(casts_shadows and casts_indoors and mesh.surface.material.is_masked)


## The group of the caster that holds a house at lod1. The caster's first groups are at lod0.
func get_coarse_caster_group(house: int) -> int:
	return houses.size() + house


func get_room_caster_group(room: Room) -> int:
	return 2 * houses.size() + room.space.index


func get_group_transform(group: int) -> Transform3D:
	return houses[group].transform


func _read_contents(glb: Glb) -> void:
	var sidecar := Sidecar.new(reader, chunk_transform)
	var cell := reader.read_json("cell.json", ["houses"])
	if not reader.error.is_empty():
		return
	houses = sidecar.houses
	for room: Room in sidecar.rooms:
		spaces.append(room.space)
	for house: House in houses:
		spaces.append(house.outside)
	_add_leaf_records(glb, cell.houses)
	_reserve_records()
	group_bounds.resize(houses.size())
	_read_shell(glb)
	_read_coarse_caster()
	var primitives := glb.primitives_with_role("room")
	for index: int in primitives.size():
		_read_rooms(glb, primitives[index], index)
	_read_leaves(glb, cell.houses)


func _add_leaf_records(glb: Glb, house_entries: Array) -> void:
	var is_indoors: Dictionary[String, bool] = {}
	for house: Dictionary in house_entries:
		for door: Dictionary in house.doors:
			is_indoors[door.key] = door.kind != "street"
	for node: Dictionary in glb.nodes_with_role("door"):
		var is_inner: bool = is_indoors.get(node.name, false)
		var unbaked := [Probes.UNBAKED_ROOM if is_inner else 1.0, 0.0, 0.0, 0.0]
		_leaf_offsets[node.name] = _texels.size()
		for side: Array in node.extras.get("light", [unbaked, unbaked]):
			_texels.append(Color(side[0], side[1], side[2], side[3]))
		_texels.append(Color(float(is_inner), 0.0, 0.0))


func _split(glb: Glb, primitive: Dictionary) -> Array[PackedInt32Array]:
	var positions := glb.positions(primitive)
	var groups := _split_by_house(glb, primitive)
	for house: int in houses.size():
		var to_house := houses[house].transform.inverse() * chunk_transform
		_grow_bounds(house, to_house * positions, groups[house])
	return groups


func _split_by_house(glb: Glb, primitive: Dictionary) -> Array[PackedInt32Array]:
	var indices := glb.indices(primitive)
	var trace := glb.accessor_bytes(primitive.attributes[reader.bake.trace]).to_vector2_array()
	var groups: Array[PackedInt32Array] = []
	groups.resize(houses.size())
	var start := 0
	for end: int in range(3, indices.size() + 1, 3):
		var house := roundi(trace[indices[start]].x)
		if end == indices.size() or roundi(trace[indices[end]].x) != house:
			groups[house].append_array(indices.slice(start, end))
			start = end
	return groups


func _read_coarse_caster() -> void:
	var glb := Glb.new(reader, "lod1.glb")
	for primitive: Dictionary in glb.primitives_with_role("shell"):
		if glb.json.materials[primitive.material].get("alphaMode", "OPAQUE") == "OPAQUE":
			var groups: Array[PackedInt32Array] = []
			groups.resize(houses.size())
			groups.append_array(_split_by_house(glb, primitive))
			_caster_source.add(glb.positions(primitive), glb.bounds(primitive), groups)


func _read_rooms(glb: Glb, primitive: Dictionary, number: int) -> void:
	var indices := glb.indices(primitive)
	var addresses := PackedVector2Array()
	addresses.resize(glb.json.accessors[primitive.attributes.POSITION].count)
	addresses.fill(Vector2(_address, 1))
	var groups: Array[PackedInt32Array] = []
	for space: Space in spaces:
		var group := _indices_in(space.ranges, number, indices)
		groups.append(group + _indices_in(space.overhangs, number, indices))
	var surface := _read_surface(glb, primitive, addresses)
	_rooms.append(_add_mesh("rooms", surface, groups))
	var caster_groups: Array[PackedInt32Array] = []
	caster_groups.resize(2 * houses.size())
	caster_groups.append_array(groups)
	_add_to_caster(surface, glb.positions(primitive), caster_groups)


static func _indices_in(
	ranges: Array[Vector3i], primitive: int, indices: PackedInt32Array
) -> PackedInt32Array:
	var found := PackedInt32Array()
	for span: Vector3i in ranges:
		if span.x == primitive:
			found.append_array(indices.slice(span.y, span.y + span.z))
	return found


func _read_leaves(glb: Glb, house_entries: Array) -> void:
	var mesh_of_door: Dictionary[String, int] = {}
	for node: Dictionary in glb.nodes_with_role("door"):
		mesh_of_door[node.name] = int(node.mesh)
	var by_mesh: Dictionary[int, Leaves] = {}
	for index: int in house_entries.size():
		for door: Dictionary in house_entries[index].doors:
			if door.key not in mesh_of_door:
				continue
			var mesh := mesh_of_door[door.key]
			if mesh not in by_mesh:
				by_mesh[mesh] = _read_leaf_mesh(glb, mesh)
			var addresses := Vector2i(house_address(index), _address + _leaf_offsets[door.key])
			by_mesh[mesh].add(door, reader.bake, houses[index].outside.index, addresses)
	_leaves = by_mesh.values()


func _read_leaf_mesh(glb: Glb, mesh: int) -> Leaves:
	var leaves := Leaves.new()
	for primitive: Dictionary in glb.json.meshes[mesh].primitives:
		leaves.add_surface(_read_surface(glb, primitive, []), glb.indices(primitive))
	steps.append(leaves.build.bind(self, _get_material))
	return leaves
