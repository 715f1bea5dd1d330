@tool
extends RefCounted
## An occlusion horizon: for each direction round the eye, the steepest sight line that a house
## blocks. All that lies under that line and beyond that house is hidden, unless it shows
## through two of the house's windows.

const House := preload("../houses/house.gd")

const COLUMNS := 512
const COLUMNS_PER_RADIAN := COLUMNS / TAU
## A box that starts higher than this above its house's ground hides nothing under it, in metres.
const MAX_BASE_HEIGHT := 1.0

var _eye: Vector3
## For each column, the rise over the run of the blocked line, and the distance to what blocks it.
var _slopes := PackedFloat32Array()
var _distances := PackedFloat32Array()
## For each column, the slope of the lowest sight line that passes through a house.
var _hole_slopes := PackedFloat32Array()


func _init(eye: Vector3) -> void:
	_eye = eye
	_slopes.resize(COLUMNS)
	_slopes.fill(-INF)
	_distances.resize(COLUMNS)
	_hole_slopes.resize(COLUMNS)
	_hole_slopes.fill(INF)


func add(house: House) -> void:
	var eye := _eye * house.transform
	var turn := -house.transform.basis.get_euler().y
	for box: AABB in house.occluders:
		var outline := Rect2(box.position.x - eye.x, box.position.z - eye.z, box.size.x, box.size.z)
		if box.position.y < MAX_BASE_HEIGHT and not outline.has_point(Vector2.ZERO):
			_add_outline(outline, box.end.y - eye.y, turn)


## The hole that a view through a house makes: its first and last angle, and its lowest slope.
## `eye_basis` turns the view's space to the global one.
static func hole_of(view: Rect2, eye_basis: Basis) -> Vector3:
	var middle := eye_basis * Vector3(view.get_center().x, view.get_center().y, -1)
	var heading := Vector2(middle.x, middle.z)
	var hole := Vector3(INF, -INF, INF)
	for x: float in [view.position.x, view.end.x]:
		for y: float in [view.position.y, view.end.y]:
			var corner := eye_basis * Vector3(x, y, -1)
			var level := Vector2(corner.x, corner.z)
			var angle := heading.angle() + heading.angle_to(level)
			var slope := corner.y / level.length()
			hole = Vector3(minf(hole.x, angle), maxf(hole.y, angle), minf(hole.z, slope))
	return hole


func add_hole(hole: Vector3) -> void:
	var first := floori(hole.x * COLUMNS_PER_RADIAN)
	for column: int in range(first, floori(hole.y * COLUMNS_PER_RADIAN) + 1):
		_hole_slopes[column % COLUMNS] = minf(_hole_slopes[column % COLUMNS], hole.z)


## Whether a box is hidden. Only the holes that have been added so far count.
func hides(transform: Transform3D, box: AABB) -> bool:
	var middle := transform * box.get_center() - _eye
	var offset := Vector2(middle.x, middle.z)
	var radius := Vector2(box.size.x, box.size.z).length() / 2
	var nearest := offset.length() - radius
	if nearest <= 0.0:
		return false
	var rise := middle.y + box.size.y / 2
	var slope := rise / (nearest if rise > 0.0 else nearest + 2 * radius)
	var spread := asin(radius / offset.length())
	var first := floori((offset.angle() - spread) * COLUMNS_PER_RADIAN)
	var last := floori((offset.angle() + spread) * COLUMNS_PER_RADIAN)
	for column: int in range(first, last + 1):
		var at := column % COLUMNS
		if _slopes[at] < slope or _distances[at] > nearest or _hole_slopes[at] < slope:
			return false
	return true


## Adds a box whose outline is relative to the eye, and whose top is `rise` above it.
func _add_outline(outline: Rect2, rise: float, turn: float) -> void:
	var middle := outline.get_center()
	var across := Vector2(outline.size.x, 0.0)
	# The leftmost and the rightmost corner, each as its angle from the middle and its distance.
	var left := Vector2(INF, 0.0)
	var right := Vector2(-INF, 0.0)
	for corner: Vector2 in [
		outline.position, outline.position + across, outline.end, outline.end - across
	]:
		var polar := Vector2(middle.angle_to(corner), corner.length())
		left = polar if polar.x < left.x else left
		right = polar if polar.x > right.x else right
	var distance := maxf(left.y, right.y)
	var nearest := Vector2.ZERO.clamp(outline.position, outline.end).length()
	var slope := rise / (distance if rise > 0.0 else nearest)
	var first := ceili((middle.angle() + turn + left.x) * COLUMNS_PER_RADIAN)
	var end := floori((middle.angle() + turn + right.x) * COLUMNS_PER_RADIAN)
	for column: int in range(first, end):
		if slope > _slopes[column % COLUMNS]:
			_slopes[column % COLUMNS] = slope
			_distances[column % COLUMNS] = distance
