@tool
class_name HousegenHouse
extends RefCounted
## One house of a [HousegenTown].

const Room := preload("room.gd")
const Space := preload("space.gd")

var name: String
## The transform from the house's frame to global space.
var transform: Transform3D
## A box round the house's rooms and solids, in the house's frame.
var bounds: AABB
## A point on the ground outside the first street door, in global space.
var entrance: Vector3
var rooms: Array[Room] = []
## The [code]extras[/code] of the house's plan, or null.
var extras: Variant
## The [code]extras[/code] of the kit members that the house uses, by the member's name.
var member_extras: Dictionary[String, Variant] = {}

# The addon's own data, which may change with any update.
var outside := Space.new()
var occluders: Array[AABB] = []


## The room that a global point is in, or null.
func room_at(point: Vector3) -> Room:
	var local := point * transform
	if bounds.has_point(local):
		for room: Room in rooms:
			if room.space.bounds.has_point(local) and room.volume.has_point(local):
				return room
	return null
