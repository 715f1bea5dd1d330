@tool
extends "level.gd"
## A ground tile at lod0, which is drawn square by square, so that a window shows little of it.

## The number of squares along each side of the tile.
const SQUARES := 4


func _read_contents(glb: Glb) -> void:
	group_bounds.resize(SQUARES * SQUARES)
	_read_shell(glb)


func _split(glb: Glb, primitive: Dictionary) -> Array[PackedInt32Array]:
	var indices := glb.indices(primitive)
	var positions := glb.positions(primitive)
	var groups: Array[PackedInt32Array] = []
	groups.resize(group_bounds.size())
	for first: int in range(0, indices.size(), 3):
		var corners := indices.slice(first, first + 3)
		var middle := (positions[corners[0]] + positions[corners[1]] + positions[corners[2]]) / 3
		var square := Vector3i(middle * SQUARES / reader.chunk.SIZE).clampi(0, SQUARES - 1)
		groups[square.z * SQUARES + square.x].append_array(corners)
	for group: int in groups.size():
		_grow_bounds(group, positions, groups[group])
	return groups
