@tool
extends RefCounted
## A room's shape, as a BSP tree in its house's frame.

var planes: Array[Plane] = []
## The child in front of each plane, and the one behind it. A negative child c is leaf -1 - c.
var children: Array[Vector2i] = []
## Whether each leaf is inside the room.
var is_inside: Array[bool] = []


func has_point(point: Vector3) -> bool:
	var node := -1 if planes.is_empty() else 0
	while node >= 0:
		node = children[node].x if planes[node].distance_to(point) >= 0.0 else children[node].y
	return is_inside[-1 - node]
