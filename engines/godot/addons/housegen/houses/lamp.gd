@tool
extends RefCounted
## A lamp that is lit at night.

const Json := preload("../files/json.gd")

## The range and the power of a lamp in a bake that gives none.
const DEFAULT_RANGE := 8.0
const DEFAULT_POWER := 1.5

## The position of the flame, in global space.
var position: Vector3
## The light's colour, in linear RGB.
var color: Color
var power: float
## The distance at which the light ends, in metres.
var reach: float


## Reads an entry of cell.json or tile.json. `chunk_transform` takes its position to global space.
func _init(entry: Dictionary, chunk_transform: Transform3D) -> void:
	position = chunk_transform * Json.vector(entry.position)
	color = Json.color(entry.color)
	power = entry.get("power", DEFAULT_POWER)
	reach = entry.get("range", DEFAULT_RANGE)
