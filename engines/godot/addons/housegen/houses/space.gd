@tool
extends RefCounted
## A room, or the outside of a house, as portal culling sees it. Boxes are in the house's frame.

## The index of the space beyond a portal that leads out of the house.
const OUTDOORS := -1

## The space's number in its cell. The rooms come first, and then the outside of each house.
var index: int
var bounds: AABB
var portals: Array[Portal] = []
## The room's triangles: each range is a primitive, a first index and a count of indices.
var ranges: Array[Vector3i] = []
## The ranges of other rooms that can be seen from this space, such as the far half of a door frame.
var overhangs: Array[Vector3i] = []


## A hole through which sight passes out of a space.
class Portal:
	var bounds: AABB
	## The direction in which sight crosses the hole.
	var onward: Vector3
	## The index of the space beyond. A reference would make a cycle, which is never freed.
	var to: int
	## The key of the door that shuts the hole, or "".
	var door_key: String
	var is_street_door: bool
