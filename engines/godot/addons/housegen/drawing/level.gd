@tool
extends "../streaming/part.gd"
## One level of detail of a cell or a ground tile: the outsides of the houses, or the ground.

const Caster := preload("caster.gd")
const Glb := preload("../files/glb.gd")
const Json := preload("../files/json.gd")
const Materials := preload("materials.gd")
const PartialMesh := preload("partial_mesh.gd")
const Records := preload("records.gd")
const SharedMaterial := preload("shared_material.gd")
const Surface := preload("surface.gd")

var file: String
var materials: Materials
## The look of each house that the game has recoloured, by its name. The town owns this.
var looks: Dictionary[String, Vector3]
## A box round all that the level draws, in global space.
var bounds: AABB
var casts_shadows := false
var is_active := false
## The meshes that are seen from outdoors. At lod0, each house is a group of its own.
var shell: Array[PartialMesh] = []
## The mesh that casts the shell's shadows, or null.
var caster: PartialMesh

## The level's block in the records, and the texels that it starts with.
var _address := 0
var _texels := PackedColorArray()
var _house_names: PackedStringArray = []
var _materials_in_file: Array[SharedMaterial] = []
var _meshes: Array[PartialMesh] = []
var _caster_source := Caster.new()


func read() -> void:
	visible = false
	position = reader.chunk.origin
	bounds = (
		chunk_transform * AABB(reader.chunk.bounds.position - position, reader.chunk.bounds.size)
	)
	var glb := Glb.new(reader, file)
	if reader.error.is_empty():
		_materials_in_file = materials.read(glb, reader)
	if reader.error.is_empty():
		_read_houses(glb)
		_read_contents(glb)
		_finish_caster()


func activate() -> void:
	is_active = true
	if _address > 0:
		materials.records.write(_address, _texels)
	for house_name: String in _house_names:
		if house_name in looks:
			show_look(house_name)


func deactivate() -> void:
	is_active = false
	visible = false


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _address > 0:
		materials.records.release(_address)


## Writes the look that the game has given a house, if the house is in this level.
func show_look(house_name: String) -> void:
	var index := _house_names.find(house_name)
	if index >= 0:
		var baked := _texels[Records.HOUSE_SIZE * index]
		var look: Vector3 = looks.get(house_name, Vector3(baked.r, baked.g, baked.b))
		materials.records.write(house_address(index), [Color(look.x, look.y, look.z)])


func house_address(index: int) -> int:
	return _address + Records.HOUSE_SIZE * index


func set_casts_shadows(is_casting: bool) -> void:
	casts_shadows = is_casting
	# Cut-out materials cannot go in the caster, since their shadows need their textures.
	for mesh: PartialMesh in shell:
		if mesh.surface.material.is_masked:
			mesh.set_casts_shadows(is_casting)


## Draws the whole level or none of it.
func draw_whole(is_seen: bool) -> void:
	for mesh: PartialMesh in shell:
		mesh.select_all(is_seen)
	if caster != null:
		caster.select_all(casts_shadows)


func trim() -> void:
	for mesh: PartialMesh in _meshes:
		mesh.trim()


func _read_houses(glb: Glb) -> void:
	for house: Dictionary in glb.json.scenes[0].get("extras", {}).get("houses", []):
		_house_names.append(house.name)
		var look := Color(house.hue, house.value, house.state)
		_texels.append_array([look, look])


func _read_contents(glb: Glb) -> void:
	_reserve_records()
	_read_shell(glb, false)


func _reserve_records() -> void:
	if not _texels.is_empty():
		_address = materials.records.reserve(_texels.size())


func _read_shell(glb: Glb, is_split_by_house: bool) -> void:
	var roles := ["ground", "prop"] if reader.chunk.is_tile else ["shell"]
	for role: String in roles:
		for primitive: Dictionary in glb.primitives_with_role(role):
			var positions := glb.positions(primitive)
			var addresses := PackedVector2Array()
			if not reader.chunk.is_tile:
				addresses.resize(positions.size())
				addresses.fill(Vector2(_address, 0))
			var groups: Array[PackedInt32Array] = [glb.indices(primitive)]
			if is_split_by_house:
				groups = _split_by_house(groups[0], glb, primitive)
			var surface := _read_surface(glb, primitive, addresses)
			shell.append(_add_mesh(role, surface, groups))
			if _may_cast() and not surface.material.is_blended and not surface.material.is_masked:
				_caster_source.add(positions, surface.bounds, groups)


## Whether the level can show within the distance at which chunks cast shadows.
func _may_cast() -> bool:
	var starts := {"lod0.glb": 0.0, "lod1.glb": reader.bake.level_ends[0]}
	starts.merge({"lod2.glb": reader.bake.level_ends[1], "far.glb": reader.bake.level_ends[2]})
	return starts[file] == 0.0 or starts[file] < reader.bake.shadow_distance


func _split_by_house(
	indices: PackedInt32Array, glb: Glb, primitive: Dictionary
) -> Array[PackedInt32Array]:
	var trace := glb.accessor_bytes(primitive.attributes[reader.bake.trace]).to_vector2_array()
	var groups: Array[PackedInt32Array] = []
	groups.resize(_house_names.size())
	var start := 0
	for end: int in range(3, indices.size() + 1, 3):
		var house := trace[indices[start]].x
		if end == indices.size() or trace[indices[end]].x != house:
			groups[roundi(house)].append_array(indices.slice(start, end))
			start = end
	return groups


func _read_surface(glb: Glb, primitive: Dictionary, addresses: PackedVector2Array) -> Surface:
	var accessor: Dictionary = glb.json.accessors[primitive.attributes.POSITION]
	var box := AABB(Json.vector(accessor.min), Vector3.ZERO).expand(Json.vector(accessor.max))
	var surface := Surface.new(glb.positions(primitive), box)
	surface.material = _materials_in_file[primitive.material]
	surface.add_attributes(glb, primitive.attributes, reader.bake.trace, addresses)
	return surface


func _add_mesh(role: String, surface: Surface, groups: Array[PackedInt32Array]) -> PartialMesh:
	var mesh := PartialMesh.new(surface, groups)
	_meshes.append(mesh)
	steps.append(_build_mesh.bind(mesh, role))
	return mesh


func _build_mesh(mesh: PartialMesh, role: String) -> void:
	add_child(mesh.build(role, materials.get_material(mesh.surface.material)), true)


func _finish_caster() -> void:
	if not _caster_source.is_empty():
		caster = _caster_source.make_mesh()
		_meshes.append(caster)
		steps.append(_build_caster)


func _build_caster() -> void:
	var instance := caster.build("shadows", materials.shadow_material)
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	add_child(instance)
	if not reader.chunk.is_tile:
		var occluder := OccluderInstance3D.new()
		occluder.occluder = _caster_source.make_occluder()
		add_child(occluder)
	_caster_source = null
