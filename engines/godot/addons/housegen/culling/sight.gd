@tool
extends RefCounted
## Finds what a camera can see of the town, and has the levels draw only that.
##
## 1. Indoors, a flood through the camera's house finds its rooms, and the views that lead out.
## 2. A house, or a whole distant level, is drawn if it lies in one of those views.
## 3. The houses that are drawn make a horizon, which hides the rooms of those behind them.
## 4. A flood from outside finds the rooms of each house that is left.

const DoorStates := preload("../physics/door_states.gd")
const Flood := preload("flood.gd")
const Horizon := preload("horizon.gd")
const House := preload("../houses/house.gd")
const Level := preload("../drawing/level.gd")
const NearLevel := preload("../drawing/near_level.gd")
const Room := preload("../houses/room.gd")

## The share of its distance from a house that the eye may move before that house is flooded again.
const REFLOOD_SHARE := 0.015
## How far the portals are grown to allow for that, in metres.
const REFLOOD_MARGIN := 0.2
## How far a house's eaves and a room's walls may reach past their bounds, in metres.
const HOUSE_MARGIN := 1.0
const ROOM_MARGIN := 0.3
## The greatest length of a house's shadow that is allowed for, in metres.
const MAX_SHADOW_LENGTH := 60.0

var doors: DoorStates
## The address in the records of the house that the camera is in, or 0.
var entered_address := 0
## The keys of the rooms that the camera sees in the house that it is in.
var rooms_in_sight: Dictionary[String, bool] = {}

var _eye: Vector3
var _to_view: Transform3D
var _entered: House
## The views that reach the outdoors.
var _views: Array[Rect2] = []
## The last flood of each house from outside, by the house's instance id.
var _floods: Dictionary[int, StoredFlood] = {}


class StoredFlood:
	var eye: Vector3
	var doors_revision: int
	var rooms: PackedInt32Array


## `sunlight` is the direction in which the sun shines, or zero if no sun casts shadows.
func cull(camera: Camera3D, levels: Array[Level], sunlight: Vector3) -> void:
	var pose := camera.get_camera_transform()
	_eye = pose.origin
	_to_view = pose.orthonormalized().inverse()
	var projection := camera.get_camera_projection()
	var scale := Vector2(projection.x.x, projection.y.y)
	var middle := Vector2(projection.z.x, projection.z.y)
	var near_levels: Array[NearLevel] = []
	near_levels.assign(levels.filter(func(level: Level) -> bool: return level is NearLevel))
	var indoors := _look_indoors(
		near_levels, Rect2((middle - Vector2.ONE) / scale, Vector2(2, 2) / scale)
	)

	var horizon := Horizon.new(_eye)
	var in_view: Dictionary[House, bool] = {}
	for level: NearLevel in near_levels:
		for house: House in level.houses:
			if _is_in_view(house.transform, house.bounds.grow(HOUSE_MARGIN)):
				in_view[house] = true
				if house != _entered:
					horizon.add(house)

	var earlier_floods := _floods
	_floods = {}
	for level: Level in levels:
		if level is NearLevel:
			var seen := _look_into_houses(level, in_view, horizon, earlier_floods)
			if _entered in level.houses:
				seen.merge(indoors)
			_draw(level, in_view, seen, sunlight)
		else:
			level.draw_whole(_is_in_view(Transform3D.IDENTITY, level.bounds))


## Draws every room, for a camera that the culling does not suit.
func draw_everything(camera: Camera3D, levels: Array[Level]) -> void:
	_eye = camera.get_camera_transform().origin
	entered_address = 0
	rooms_in_sight.clear()
	for level: Level in levels:
		level.draw_whole(true)
		if level is not NearLevel:
			continue
		var room := _enter(level)
		if room != null:
			rooms_in_sight[room.key] = true
		var houses: PackedInt32Array = range(level.houses.size())
		var spaces: PackedInt32Array = range(level.spaces.size())
		level.draw(houses, spaces, houses)
		level.draw_leaves(_eye, spaces, doors, room != null)


## Looks for the eye among a level's houses. If it is in a room, this notes the house.
func _enter(level: NearLevel) -> Room:
	for index: int in level.houses.size():
		var room := level.houses[index].room_at(_eye)
		if room != null:
			_entered = level.houses[index]
			entered_address = level.house_address(index)
			return room
	return null


## Finds the views that reach the outdoors, and gives the spaces that are seen on the way there.
func _look_indoors(levels: Array[NearLevel], view: Rect2) -> Dictionary[int, bool]:
	_entered = null
	entered_address = 0
	rooms_in_sight.clear()
	_views = [view]
	for level: NearLevel in levels:
		var room := _enter(level)
		if room == null:
			continue
		var flood := _new_flood(level)
		flood.run(room.space, _to_view * _entered.transform, view, true)
		if not flood.has_given_up:
			_views = flood.exits
		for other: Room in _entered.rooms:
			if flood.has_given_up or other.space.index in flood.seen:
				flood.seen[other.space.index] = true
				rooms_in_sight[other.key] = true
		return flood.seen
	return {}


func _is_in_view(transform: Transform3D, box: AABB) -> bool:
	return _views.any(Flood.project(_to_view * transform * box).intersects)


## The spaces of a level that are seen from outdoors.
func _look_into_houses(
	level: NearLevel,
	in_view: Dictionary[House, bool],
	horizon: Horizon,
	earlier_floods: Dictionary[int, StoredFlood]
) -> Dictionary[int, bool]:
	var seen: Dictionary[int, bool] = {}
	for house: House in level.houses:
		if house not in in_view or horizon.hides(house.bounds, house.transform):
			continue
		seen[house.outside.index] = true
		var eye := _eye * house.transform
		var distance := eye.distance_to(eye.clamp(house.bounds.position, house.bounds.end))
		if distance > level.reader.bake.room_distance:
			continue
		for index: int in _rooms_from_outside(level, house, earlier_floods):
			var box := level.spaces[index].bounds.grow(ROOM_MARGIN)
			if _is_in_view(house.transform, box) and not horizon.hides(box, house.transform):
				seen[index] = true
	return seen


func _rooms_from_outside(
	level: NearLevel, house: House, earlier_floods: Dictionary[int, StoredFlood]
) -> PackedInt32Array:
	var middle := house.transform * house.bounds.get_center()
	var distance := middle.distance_to(_eye)
	var flood := _new_flood(level)
	if distance < house.bounds.size.length() / 2 + HOUSE_MARGIN:
		for view: Rect2 in _views:
			flood.run(house.outside, _to_view * house.transform, view, false)
		return _rooms_found(flood, house)

	# A house that is wholly on one side of the eye is flooded as if the eye faced it. The result
	# then holds however the camera turns.
	var stored: StoredFlood = earlier_floods.get(house.get_instance_id())
	var is_fresh := stored != null and stored.doors_revision == doors.shut_revision
	if not is_fresh or stored.eye.distance_to(_eye) > REFLOOD_SHARE * distance:
		var toward := (middle - _eye) / distance
		var facing := Basis.looking_at(
			toward, Vector3.UP if absf(toward.y) < 0.99 else Vector3.BACK
		)
		var to_view := Transform3D(facing, _eye).inverse() * house.transform
		flood.margin = REFLOOD_MARGIN
		flood.run(house.outside, to_view, Flood.WHOLE_VIEW, false)
		stored = StoredFlood.new()
		stored.eye = _eye
		stored.doors_revision = doors.shut_revision
		stored.rooms = _rooms_found(flood, house)
	_floods[house.get_instance_id()] = stored
	return stored.rooms


static func _rooms_found(flood: Flood, house: House) -> PackedInt32Array:
	if flood.has_given_up:
		return house.rooms.map(func(room: Room) -> int: return room.space.index)
	flood.seen.erase(house.outside.index)
	return flood.seen.keys()


func _new_flood(level: NearLevel) -> Flood:
	var flood := Flood.new()
	var bake := level.reader.bake
	flood.spaces = level.spaces
	flood.doors = doors
	flood.door_distances = Vector2(bake.inner_door_distance, bake.street_door_distance)
	return flood


func _draw(
	level: NearLevel,
	in_view: Dictionary[House, bool],
	seen: Dictionary[int, bool],
	sunlight: Vector3
) -> void:
	var shown := PackedInt32Array()
	var casting := PackedInt32Array()
	for index: int in level.houses.size():
		var house := level.houses[index]
		if house in in_view or house == _entered:
			shown.append(index)
		if _entered == null or house == _entered or house in in_view or _may_shade(house, sunlight):
			casting.append(index)
	var spaces: PackedInt32Array = seen.keys()
	spaces.sort()
	level.draw(shown, spaces, casting)
	level.draw_leaves(_eye, spaces, doors, _entered in level.houses)


## Whether a house's shadow may fall on the camera's house, or on what is seen from there.
func _may_shade(house: House, sunlight: Vector3) -> bool:
	var box := house.bounds.grow(HOUSE_MARGIN)
	var length := minf(box.size.y / maxf(absf(sunlight.y), 0.01), MAX_SHADOW_LENGTH)
	box = box.merge(AABB(box.position + sunlight * house.transform.basis * length, box.size))
	var to_entered := _entered.transform.inverse() * house.transform
	return _entered.bounds.intersects(to_entered * box) or _is_in_view(house.transform, box)
