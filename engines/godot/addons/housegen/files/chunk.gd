@tool
extends RefCounted
## One entry of world.json: a cell of houses, or a ground tile.

const Json := preload("json.gd")

## The side of a cell or a tile, in metres.
const SIZE := 64.0

## The chunk's folder within the baked folder, such as "cells/0_0".
var path: String
var is_tile: bool
## The chunk's corner, in the town's space.
var origin: Vector3
## A box round all that the chunk draws, in the town's space.
var bounds: AABB
var house_count: int
## The hash of each of the chunk's files, by the file's name.
var hashes: Dictionary
## The CRC-32 of each binary file, by the file's name. An older bake has none.
var checksums: Dictionary


func _init(entry: Dictionary, is_ground: bool) -> void:
	is_tile = is_ground
	origin = Json.vector(entry.origin)
	# The path is made from the origin, so that no text in the file becomes a path.
	path = "%s/%d_%d" % ["ground" if is_tile else "cells", origin.x / SIZE, origin.z / SIZE]
	bounds = AABB(Json.vector(entry.bounds.min), Vector3.ZERO).expand(Json.vector(entry.bounds.max))
	house_count = entry.get("counts", {}).get("houses", 0)
	hashes = entry.get("files", {})
	checksums = entry.get("crc32", {})


## The horizontal distance from a point in the town's space to the middle of the chunk's square.
func distance_to_middle(point: Vector3) -> float:
	return Vector2(point.x - origin.x - SIZE / 2, point.z - origin.z - SIZE / 2).length()


## The horizontal distance from a point in the town's space to the chunk's bounds.
func distance_to_bounds(point: Vector3) -> float:
	var offset := point - point.clamp(bounds.position, bounds.end)
	return Vector2(offset.x, offset.z).length()
