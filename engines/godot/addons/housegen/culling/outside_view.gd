@tool
extends RefCounted
## What an eye outside one house sees through its windows and doors. It is kept from frame to frame,
## since a flood of every house in view would take too long in a script.

const DoorStates := preload("../physics/door_states.gd")
const Flood := preload("flood.gd")
const Horizon := preload("horizon.gd")
const House := preload("../houses/house.gd")
const NearCell := preload("../drawing/near_cell.gd")
const Room := preload("../houses/room.gd")

## The share of its distance from the house that the eye may move before it looks again.
const MAX_DRIFT := 0.015
## How far the portals are grown to allow for that, in metres.
const DRIFT_MARGIN := 0.15
## How far a house's portals may reach past its bounds, in metres.
const HOUSE_MARGIN := 1.0

## The indices of the rooms that may be seen.
var rooms := PackedInt32Array()
## The sight lines that pass right through the house, as [method Horizon.hole_of] gives them.
var holes := PackedVector3Array()

var _eye := Vector3.INF
var _doors_revision := -1


## Looks again if need be. `views` are those of the camera that reach the outdoors.
func update(
	cell: NearCell, house: House, doors: DoorStates, camera: Transform3D, views: Array[Rect2]
) -> void:
	var toward := house.transform * house.bounds.get_center() - camera.origin
	var has_drifted := _eye.distance_to(camera.origin) > MAX_DRIFT * toward.length()
	if toward.length() < house.bounds.size.length() / 2 + HOUSE_MARGIN:
		_eye = Vector3.INF
		_look(Flood.new(cell, doors, 0.0), house, camera, views)
	elif has_drifted or _doors_revision != doors.shut_revision:
		# A house that is wholly on one side of the eye is flooded as if the eye faced it. The
		# result then holds however the camera turns.
		_eye = camera.origin
		_doors_revision = doors.shut_revision
		var up := Vector3.UP if absf(toward.normalized().y) < 0.99 else Vector3.BACK
		var facing := Transform3D(Basis.looking_at(toward, up), _eye)
		_look(Flood.new(cell, doors, DRIFT_MARGIN), house, facing, [Flood.WHOLE_VIEW])


func _look(flood: Flood, house: House, pose: Transform3D, views: Array[Rect2]) -> void:
	for view: Rect2 in views:
		flood.run(house.outside, pose.inverse() * house.transform, view)
	flood.seen.erase(house.outside.index)
	rooms = flood.seen.keys()
	holes = flood.exits.map(Horizon.hole_of.bind(pose.basis))
	if flood.has_given_up:
		rooms = house.rooms.map(func(room: Room) -> int: return room.space.index)
		holes = [Vector3(-PI, PI, -INF)]
