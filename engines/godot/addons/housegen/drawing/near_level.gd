@tool
extends "level.gd"
## A cell at lod0, which also has rooms and door leaves, and is drawn house by house.

const DoorStates := preload("../physics/door_states.gd")
const House := preload("../houses/house.gd")
const Leaves := preload("leaves.gd")
const LightLists := preload("light_lists.gd")
const Room := preload("../houses/room.gd")
const Sidecar := preload("../files/sidecar.gd")
const Space := preload("../houses/space.gd")

var houses: Array[House] = []
## The cell's rooms and then the outsides of its houses, by their indices.
var spaces: Array[Space] = []

## The meshes of the rooms. Each space is a group.
var _rooms: Array[PartialMesh] = []
var _leaves: Array[Leaves] = []


## Draws some of the houses and spaces. `casting` lists the houses whose shadows may be seen.
func draw(shown: PackedInt32Array, seen: PackedInt32Array, casting: PackedInt32Array) -> void:
	for mesh: PartialMesh in shell:
		mesh.select(shown)
	for mesh: PartialMesh in _rooms:
		mesh.select(seen)
	if caster != null:
		caster.select(casting if casts_shadows else PackedInt32Array())


## Draws the leaves that are near a global eye, and that belong to one of the `seen` spaces.
func draw_leaves(
	eye: Vector3, seen: PackedInt32Array, doors: DoorStates, is_eye_inside: bool
) -> void:
	var local_eye := eye * chunk_transform
	for leaves: Leaves in _leaves:
		leaves.place(local_eye, seen, doors)
		leaves.set_casts_shadows(casts_shadows and (is_eye_inside or leaves.has_street_door))
	# Elsewhere only the shell casts shadows, so sun from a window passes through floors and
	# partitions. That shows only from inside.
	for mesh: PartialMesh in _rooms:
		mesh.set_casts_shadows(
			casts_shadows and is_eye_inside and not mesh.surface.material.is_blended
		)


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
	var lights := LightLists.new(sidecar.rooms, cell.houses, chunk_transform, _texels.size())
	_texels.append_array(lights.texels)
	_reserve_records()
	_read_shell(glb, true)
	var primitives := glb.primitives_with_role("room")
	for index: int in primitives.size():
		_read_rooms(glb, primitives[index], index, lights)
	_read_leaves(glb, cell.houses, lights)


func _read_rooms(glb: Glb, primitive: Dictionary, number: int, lights: LightLists) -> void:
	var indices := glb.indices(primitive)
	var addresses := PackedVector2Array()
	addresses.resize(glb.json.accessors[primitive.attributes.POSITION].count)
	var groups: Array[PackedInt32Array] = []
	for space: Space in spaces:
		var group := _indices_in(space.ranges, number, indices)
		if not group.is_empty():
			var of_room := Vector2(_address, _address + lights.of_rooms[space.index])
			for vertex: int in group:
				addresses[vertex] = of_room
		groups.append(group + _indices_in(space.overhangs, number, indices))
	_rooms.append(_add_mesh("rooms", _read_surface(glb, primitive, addresses), groups))


static func _indices_in(
	ranges: Array[Vector3i], primitive: int, indices: PackedInt32Array
) -> PackedInt32Array:
	var found := PackedInt32Array()
	for span: Vector3i in ranges:
		if span.x == primitive:
			found.append_array(indices.slice(span.y, span.y + span.z))
	return found


func _read_leaves(glb: Glb, house_entries: Array, lights: LightLists) -> void:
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
			var addresses := Vector2i(house_address(index), _address + lights.of_doors[door.key])
			by_mesh[mesh].add(door, reader.bake, houses[index].outside.index, addresses)
	_leaves = by_mesh.values()


func _read_leaf_mesh(glb: Glb, mesh: int) -> Leaves:
	var leaves := Leaves.new()
	for primitive: Dictionary in glb.json.meshes[mesh].primitives:
		leaves.add_surface(_read_surface(glb, primitive, []), glb.indices(primitive))
	steps.append(leaves.build.bind(self, materials))
	return leaves
