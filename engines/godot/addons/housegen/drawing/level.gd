@tool
extends "../streaming/part.gd"
## One level of detail of a cell or a ground tile: the outsides of the houses, or the ground.

const Caster := preload("caster.gd")
const Glb := preload("../files/glb.gd")
const Lightmap := preload("lightmap.gd")
const Materials := preload("materials.gd")
const PartialMesh := preload("partial_mesh.gd")
const Records := preload("records.gd")
const SharedMaterial := preload("shared_material.gd")
const Surface := preload("surface.gd")

var file: String
var materials: Materials
## The look of each house that the game has recoloured, by its name. The town owns this.
var looks: Dictionary[String, Vector3]
## A box round each group of the shell's triangles, in its own frame. A distant level is one
## group. At lod0, a cell has one for each house, and a tile has one for each square of a grid.
var group_bounds: Array[AABB] = []
var casts_shadows := false
var is_active := false

## The level's block in the records, and the texels that it starts with.
var _address := 0
var _texels := PackedColorArray()
var _house_names: PackedStringArray = []
## The meshes that are seen from outdoors.
var _shell: Array[PartialMesh] = []
## The mesh that casts the shell's shadows, or null.
var _caster: PartialMesh
var _materials_in_file: Array[SharedMaterial] = []
## The level's baked light, or null.
var _lightmap: Lightmap
## The level's own copy of each material, which its lightmap lights.
var _lit_materials: Dictionary[SharedMaterial, ShaderMaterial] = {}
var _meshes: Array[PartialMesh] = []
var _caster_source := Caster.new()


func read() -> void:
	visible = false
	position = reader.chunk.origin
	var glb := Glb.new(reader, file)
	if reader.error.is_empty() and "lightmap" in glb.json.scenes[0].get("extras", {}):
		_lightmap = Lightmap.new(glb, glb.json.scenes[0].extras.lightmap, reader)
	if reader.error.is_empty():
		_materials_in_file = materials.read(glb, reader, _lightmap)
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
	for mesh: PartialMesh in _shell:
		if mesh.surface.material.is_masked:
			mesh.set_casts_shadows(is_casting)


## Draws some groups of the shell. `casting` lists those whose shadows may be seen.
func draw_shell(shown: PackedInt32Array, casting: PackedInt32Array) -> void:
	for mesh: PartialMesh in _shell:
		mesh.select(shown)
	if _caster != null:
		_caster.select(casting if casts_shadows else PackedInt32Array())


## The transform from a group's frame to global space.
func get_group_transform(_group: int) -> Transform3D:
	return chunk_transform


func trim(is_camera_still: bool) -> void:
	for mesh: PartialMesh in _meshes:
		mesh.trim(is_camera_still)


func _read_houses(glb: Glb) -> void:
	for house: Dictionary in glb.json.scenes[0].get("extras", {}).get("houses", []):
		_house_names.append(house.name)
		var look := Color(house.hue, house.value, house.state)
		_texels.append_array([look, look])


func _read_contents(glb: Glb) -> void:
	_reserve_records()
	var whole := reader.chunk.bounds
	group_bounds = [AABB(whole.position - position, whole.size)]
	_read_shell(glb)


func _reserve_records() -> void:
	if not _texels.is_empty():
		_address = materials.records.reserve(_texels.size())


func _read_shell(glb: Glb) -> void:
	var roles := ["ground", "prop"] if reader.chunk.is_tile else ["shell"]
	for role: String in roles:
		for primitive: Dictionary in glb.primitives_with_role(role):
			var positions := glb.positions(primitive)
			var addresses := PackedVector2Array()
			if not reader.chunk.is_tile:
				addresses.resize(positions.size())
				addresses.fill(Vector2(_address, 0))
			var groups := _split(glb, primitive)
			var surface := _read_surface(glb, primitive, addresses)
			_shell.append(_add_mesh(role, surface, groups))
			_add_to_caster(surface, positions, groups)


func _add_to_caster(
	surface: Surface, positions: PackedVector3Array, groups: Array[PackedInt32Array]
) -> void:
	if _may_cast() and not surface.material.is_blended and not surface.material.is_masked:
		_caster_source.add(positions, surface.bounds, groups)


## Whether the level can show within the distance at which chunks cast shadows.
func _may_cast() -> bool:
	var starts := {"lod0.glb": 0.0, "lod1.glb": reader.bake.level_ends[0]}
	starts.merge({"lod2.glb": reader.bake.level_ends[1], "far.glb": reader.bake.level_ends[2]})
	return starts[file] == 0.0 or starts[file] < reader.bake.shadow_distance


## The indices of each group of one of the shell's primitives.
func _split(glb: Glb, primitive: Dictionary) -> Array[PackedInt32Array]:
	return [glb.indices(primitive)]


func _grow_bounds(group: int, positions: PackedVector3Array, indices: PackedInt32Array) -> void:
	if indices.is_empty():
		return
	var box := group_bounds[group]
	if box == AABB():
		box.position = positions[indices[0]]
	for index: int in indices:
		box = box.expand(positions[index])
	group_bounds[group] = box


func _read_surface(glb: Glb, primitive: Dictionary, addresses: PackedVector2Array) -> Surface:
	var surface := Surface.new(glb.positions(primitive), glb.bounds(primitive))
	surface.material = _materials_in_file[primitive.material]
	var light_uvs := ""
	if _lightmap != null:
		light_uvs = "TEXCOORD_%d" % glb.json.materials[primitive.material].occlusionTexture.texCoord
	surface.add_attributes(glb, primitive.attributes, reader.bake.trace, light_uvs, addresses)
	return surface


func _add_mesh(role: String, surface: Surface, groups: Array[PackedInt32Array]) -> PartialMesh:
	var mesh := PartialMesh.new(surface, groups)
	_meshes.append(mesh)
	steps.append(_build_mesh.bind(mesh, role))
	return mesh


func _build_mesh(mesh: PartialMesh, role: String) -> void:
	add_child(mesh.build(role, _get_material(mesh.surface.material)), true)


func _get_material(shared: SharedMaterial) -> ShaderMaterial:
	if shared not in _lit_materials:
		var material := materials.get_material(shared)
		_lit_materials[shared] = _lightmap.light(material) if _lightmap else material
	return _lit_materials[shared]


func _finish_caster() -> void:
	if not _caster_source.is_empty():
		_caster = _caster_source.make_mesh()
		_meshes.append(_caster)
		steps.append(_build_caster)
	_caster_source = null


func _build_caster() -> void:
	var instance := _caster.build("shadows", materials.shadow_material)
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	add_child(instance)
