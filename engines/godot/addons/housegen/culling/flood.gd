@tool
extends RefCounted
## Carries a view through the portals of one house, and finds the rooms that it reaches.
##
## A view is a rectangle on the plane one metre in front of the eye. Each portal narrows it.

const DoorStates := preload("../physics/door_states.gd")
const NearCell := preload("../drawing/near_cell.gd")
const Space := preload("../houses/space.gd")

## A view that takes in all that is in front of the eye.
const WHOLE_VIEW := Rect2(-1e4, -1e4, 2e4, 2e4)
## The least depth that a box is projected from, in metres.
const MIN_DEPTH := 0.001
## An eye within this many metres of a doorway may be on either side of its leaf.
const IN_DOORWAY := 0.25
## The most portals that one flood crosses, and the most in a row. Past them, it gives up.
const MAX_CROSSINGS := 2000
const MAX_DEPTH := 200

## The indices of the spaces that were reached.
var seen: Dictionary[int, bool] = {}
## The views that lead out of the house.
var exits: Array[Rect2] = []
var has_given_up := false

var _spaces: Array[Space]
var _doors: DoorStates
## The distance within which a shut inner door is drawn and so hides something, and a street door.
var _door_distances: Vector2
var _margin: float
var _to_view: Transform3D
var _eye: Vector3
var _crossings := 0
var _path: Array[int] = []


## Each portal is grown by `margin` metres, so that the result holds while the eye moves a little.
func _init(cell: NearCell, doors: DoorStates, margin: float) -> void:
	_spaces = cell.spaces
	_doors = doors
	var bake := cell.reader.bake
	_door_distances = Vector2(bake.inner_door_distance, bake.street_door_distance)
	_margin = margin


## A rectangle round what a box covers, if the box is in the space of an eye that looks along -Z.
static func project(box: AABB) -> Rect2:
	var far := -box.position.z
	if far <= 0.0:
		return Rect2(-2e4, -2e4, 0, 0)
	var near := maxf(far - box.size.z, MIN_DEPTH)
	var low := Vector2(box.position.x, box.position.y)
	var high := low + Vector2(box.size.x, box.size.y)
	var least := (low / near).min(low / far).max(WHOLE_VIEW.position)
	var most := (high / near).max(high / far).min(WHOLE_VIEW.end)
	return Rect2(least, (most - least).maxf(0.0))


## The least rectangle round what a box covers. It is slower than [method project], but much tighter
## for a near box that is seen at an angle.
static func project_corners(to_view: Transform3D, box: AABB) -> Rect2:
	var covered := Rect2()
	for index: int in 8:
		var corner := to_view * box.get_endpoint(index)
		if corner.z > -MIN_DEPTH:
			return project(to_view * box)
		var point := Vector2(corner.x, corner.y) / -corner.z
		covered = Rect2(point, Vector2.ZERO) if index == 0 else covered.expand(point)
	return covered


## Floods from a room or from the house's outside. `to_view` takes the house's frame to the eye's.
func run(start: Space, to_view: Transform3D, view: Rect2) -> void:
	_to_view = to_view
	_eye = Vector3.ZERO * to_view
	_visit(start, view)


func _visit(space: Space, view: Rect2) -> void:
	seen[space.index] = true
	_crossings += 1
	if _crossings > MAX_CROSSINGS or _path.size() > MAX_DEPTH:
		has_given_up = true
		return
	_path.append(space.index)
	for portal: Space.Portal in space.portals:
		if portal.to in _path:
			continue
		if (portal.bounds.get_support(portal.onward) - _eye).dot(portal.onward) < -_margin:
			continue
		var narrowed := view.intersection(project(_to_view * portal.bounds.grow(_margin)))
		if narrowed.has_area() and _margin == 0.0:
			narrowed = view.intersection(project_corners(_to_view, portal.bounds))
		if not narrowed.has_area():
			continue
		var is_shut := not portal.door_key.is_empty() and _is_shut(portal)
		if portal.to == Space.OUTDOORS:
			if not is_shut:
				exits.append(narrowed)
		elif is_shut:
			# The room behind is drawn, or the sky would show through the crack round the leaf.
			seen[portal.to] = true
		else:
			_visit(_spaces[portal.to], narrowed)
	_path.pop_back()


func _is_shut(portal: Space.Portal) -> bool:
	var distance := _eye.distance_to(_eye.clamp(portal.bounds.position, portal.bounds.end))
	var drawn_within := _door_distances[int(portal.is_street_door)] - portal.bounds.size.length()
	var is_drawn := distance > IN_DOORWAY and distance < drawn_within
	return is_drawn and _doors.get_openness(portal.door_key) == 0.0
