@tool
extends RefCounted
## A mesh that draws any selection of its groups of triangles, in one draw call.
##
## A selection is written over the mesh's index buffer, and the rest of that is filled with
## triangles that have no area. Godot cannot draw only a part of an index buffer, so the mesh is
## made again when the selection outgrows it, or has shrunk.

const Surface := preload("surface.gd")

## The render layer of all the town's meshes, which the pool's lights leave out: number 20.
const LAYER := 1 << 19
## While the camera moves, a buffer is cut down once it has been this many times too large for this
## many frames.
const MAX_OVERSIZE := 3
const MAX_OVERSIZE_FRAMES := 30
## The bytes of a whole number of triangles, with indices of either size.
const ALIGNMENT := 12

var surface: Surface

var _instance: MeshInstance3D
var _material: Material
## The encoded indices of each group.
var _groups: Array[PackedByteArray] = []
var _selection: PackedInt32Array = []
var _indices: PackedByteArray = []
## The size of the mesh's index buffer, in bytes.
var _capacity := 0
var _oversize_frames := 0


func _init(vertices: Surface, groups: Array[PackedInt32Array]) -> void:
	surface = vertices
	_groups.assign(groups.map(surface.encode_indices))


## Makes the mesh's node, with every group selected. Call this on the main thread.
func build(node_name: String, material: Material) -> MeshInstance3D:
	_material = material
	_instance = MeshInstance3D.new()
	_instance.name = node_name
	_instance.layers = LAYER
	set_casts_shadows(false)
	select(range(_groups.size()))
	return _instance


func set_casts_shadows(is_casting: bool) -> void:
	switch_shadows(_instance, is_casting)


static func switch_shadows(instance: GeometryInstance3D, is_casting: bool) -> void:
	var setting := GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
	if not is_casting:
		setting = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	# Godot rebuilds an instance's draws even if the setting is the same.
	if instance.cast_shadow != setting:
		instance.cast_shadow = setting


func select(selection: PackedInt32Array) -> void:
	if selection == _selection:
		return
	_selection = selection.duplicate()
	var indices := PackedByteArray()
	for group: int in selection:
		if group < _groups.size():
			indices.append_array(_groups[group])
	if indices == _indices:
		return
	_indices = indices
	_instance.visible = not indices.is_empty()
	if indices.size() > _capacity:
		# Spare room saves making the mesh again at each step of a turn.
		_allocate(indices.size() if _capacity == 0 else indices.size() + (indices.size() >> 1))
	elif not indices.is_empty():
		RenderingServer.mesh_surface_update_index_region(_instance.mesh.get_rid(), 0, 0, _padded())


## Cuts the index buffer down, when that will not be felt. Call this once in each frame.
func trim(is_camera_still: bool) -> void:
	var spare := _capacity - _indices.size()
	if spare < ALIGNMENT or _indices.is_empty():
		return
	_oversize_frames = _oversize_frames + 1 if _capacity > MAX_OVERSIZE * _indices.size() else 0
	var is_worth_it := spare > _indices.size() >> 3
	if is_worth_it and (is_camera_still or _oversize_frames > MAX_OVERSIZE_FRAMES):
		_allocate(_indices.size())


func _allocate(size: int) -> void:
	_capacity = size + posmod(-size, ALIGNMENT)
	_oversize_frames = 0
	_instance.mesh = surface.make_mesh(_padded(), _material)


func _padded() -> PackedByteArray:
	var padded := _indices.duplicate()
	padded.resize(_capacity)
	return padded
