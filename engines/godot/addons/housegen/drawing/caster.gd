@tool
extends RefCounted
## Gathers a level's opaque triangles into one mesh with positions alone. It casts the level's
## shadows in one draw call.

const PartialMesh := preload("partial_mesh.gd")
const Surface := preload("surface.gd")

var _positions: PackedVector3Array = []
var _bounds: AABB
var _groups: Array[PackedInt32Array] = []


func is_empty() -> bool:
	return _positions.is_empty()


## Adds one primitive. `groups` has the indices of each group of its triangles.
func add(positions: PackedVector3Array, bounds: AABB, groups: Array[PackedInt32Array]) -> void:
	_bounds = bounds if is_empty() else _bounds.merge(bounds)
	_groups.resize(maxi(_groups.size(), groups.size()))
	var offset := _positions.size()
	for group: int in groups.size():
		var moved := groups[group].duplicate()
		for index: int in moved.size():
			moved[index] += offset
		_groups[group].append_array(moved)
	_positions.append_array(positions)


func make_mesh() -> PartialMesh:
	return PartialMesh.new(Surface.new(_positions, _bounds), _groups)
