@tool
class_name HousegenMarker
extends RefCounted
## A place in a [HousegenTown] that a game can use, such as a bed, a sign's hook or a lamp.

## The list of the baked files that a marker comes from.
enum Source { SOCKET, POINT, LAMP, PROP, SQUARE }

const Json := preload("../files/json.gd")

## The marker's name, which stays the same when the town is baked again.
var key: String
## What the marker is, such as "bed", "spawn", "smoke" or "well".
var kind: String
var source: Source
## The name of the marker's house, or "".
var house_name: String
## The key of the marker's room, or "" outdoors.
var room_key: String
## The marker's place in global space. Its +Z is the way that it faces, as a model's front is.
var transform: Transform3D
## A clear point on the floor from which a gameplay point is used. Other markers have their origin.
var stand: Vector3
## The [code]extras[/code] that the plan or the kit gives the marker, or null.
var extras: Variant


## Reads an entry of cell.json or tile.json. `chunk_transform` takes its positions to global space.
func _init(entry: Dictionary, from: Source, chunk_transform: Transform3D) -> void:
	key = entry.key
	kind = entry.kind
	source = from
	house_name = entry.get("house", "")
	var facing := Json.vector(entry.get("facing", [0, 0, 1]))
	var turn := Basis(Vector3.UP, atan2(facing.x, facing.z))
	transform = chunk_transform * Transform3D(turn, Json.vector(entry.position))
	stand = chunk_transform * Json.vector(entry.get("stand", entry.position))
	extras = entry.get("extras")
