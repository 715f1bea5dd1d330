@tool
extends RefCounted
## Finds what a camera can see of the town, and has the levels draw only that.
##
## 1. Indoors, a flood through the camera's house finds its rooms, and the views that lead out.
## 2. The houses in those views make a horizon, which hides what is behind them.
## 3. A flood from outside finds the rooms of each house that is left, and the holes through it.
## 4. Each house, square of ground or distant level is drawn if it is in view and not hidden.

const DoorStates := preload("../physics/door_states.gd")
const Flood := preload("flood.gd")
const GameLights := preload("../drawing/game_lights.gd")
const Horizon := preload("horizon.gd")
const House := preload("../houses/house.gd")
const Level := preload("../drawing/level.gd")
const NearCell := preload("../drawing/near_cell.gd")
const OutsideView := preload("outside_view.gd")
const Room := preload("../houses/room.gd")

## How far a room's triangles may reach past its bounds, in metres.
const ROOM_MARGIN := 0.3
## The greatest length of a shadow that is allowed for, in metres.
const MAX_SHADOW_LENGTH := 60.0

var doors: DoorStates
var lights: GameLights
## The address in the records of the house that the camera is in, or 0.
var entered := 0
## The keys of the rooms that the camera sees in the house that it is in.
var rooms_in_sight: Dictionary[String, bool] = {}

var _pose: Transform3D
var _to_view: Transform3D
## The house that the camera is in, or null.
var _house: House
## The views that reach the outdoors.
var _views: Array[Rect2] = []
var _horizon: Horizon
## What was last seen of each house from outside, by the house's instance id.
var _outside_views: Dictionary[int, OutsideView] = {}


func cull(camera: Camera3D, levels: Array[Level]) -> void:
	_start(camera)
	var cells: Array[NearCell] = []
	cells.assign(levels.filter(func(level: Level) -> bool: return level is NearCell))
	var indoors := _look_indoors(cells)
	var in_view := _make_horizon(cells)
	var earlier_views := _outside_views
	_outside_views = {}
	for cell: NearCell in cells:
		var seen := _look_into_houses(cell, in_view, earlier_views)
		if _house in cell.houses:
			seen.merge(indoors)
		var spaces: PackedInt32Array = seen.keys()
		spaces.sort()
		cell.draw_rooms(_pose.origin, spaces, doors, _casts_indoors(cell))
	# The holes come last. A room that shows only through another house is not worth its draw.
	for view: OutsideView in _outside_views.values():
		for hole: Vector3 in view.holes:
			_horizon.add_hole(hole)
	for level: Level in levels:
		_draw_shell(level)


## Draws every room, for a camera that the culling does not suit.
func draw_everything(camera: Camera3D, levels: Array[Level]) -> void:
	_start(camera)
	for level: Level in levels:
		var groups: PackedInt32Array = range(level.group_bounds.size())
		var casting := groups.duplicate()
		if level is NearCell:
			var room := _enter(level)
			if room != null:
				rooms_in_sight[room.key] = true
			for house: House in level.houses:
				if house == _house or _is_in_lamplight(house):
					casting.append_array(house.rooms.map(level.get_room_caster_group))
			level.draw_rooms(_pose.origin, range(level.spaces.size()), doors, _casts_indoors(level))
		level.draw_shell(groups, casting)


func _start(camera: Camera3D) -> void:
	_pose = camera.get_camera_transform().orthonormalized()
	_to_view = _pose.inverse()
	var projection := camera.get_camera_projection()
	var scale := Vector2(projection.x.x, projection.y.y)
	var middle := Vector2(projection.z.x, projection.z.y)
	_views = [Rect2((middle - Vector2.ONE) / scale, Vector2(2, 2) / scale)]
	_house = null
	entered = 0
	rooms_in_sight.clear()


## Looks for the eye among a cell's houses. If it is in a room, this notes the house.
func _enter(cell: NearCell) -> Room:
	for index: int in cell.houses.size():
		var room := cell.houses[index].room_at(_pose.origin)
		if room != null:
			_house = cell.houses[index]
			entered = cell.house_address(index)
			return room
	return null


## Narrows the views to those that reach the outdoors, and gives the spaces on the way there.
func _look_indoors(cells: Array[NearCell]) -> Dictionary[int, bool]:
	for cell: NearCell in cells:
		var room := _enter(cell)
		if room == null:
			continue
		var flood := Flood.new(cell, doors, 0.0)
		flood.run(room.space, _to_view * _house.transform, _views[0])
		if not flood.has_given_up:
			_views = flood.exits
		for other: Room in _house.rooms:
			if flood.has_given_up or other.space.index in flood.seen:
				flood.seen[other.space.index] = true
				rooms_in_sight[other.key] = true
		return flood.seen
	return {}


## Makes the horizon, and gives the houses that are in view and near enough to show their rooms.
func _make_horizon(cells: Array[NearCell]) -> Dictionary[House, bool]:
	_horizon = Horizon.new(_pose.origin)
	var in_view: Dictionary[House, bool] = {}
	for cell: NearCell in cells:
		for house: House in cell.houses:
			var eye := _pose.origin * house.transform
			var distance := eye.distance_to(eye.clamp(house.bounds.position, house.bounds.end))
			if (
				distance <= cell.reader.bake.room_distance
				and _is_in_view(house.transform, house.bounds)
			):
				in_view[house] = true
				if house != _house:
					_horizon.add(house)
	return in_view


func _is_in_view(transform: Transform3D, box: AABB) -> bool:
	var to_view := _to_view * transform
	if not _is_in_a_view(Flood.project(to_view * box)):
		return false
	# Through a window, the slack of the quick test would let in much of the town.
	return _house == null or _is_in_a_view(Flood.project_corners(to_view, box))


func _is_in_a_view(covered: Rect2) -> bool:
	for view: Rect2 in _views:
		if view.intersects(covered):
			return true
	return false


func _is_seen(transform: Transform3D, box: AABB) -> bool:
	return _is_in_view(transform, box) and not _horizon.hides(transform, box)


## The spaces of a cell that are seen from outdoors.
func _look_into_houses(
	cell: NearCell, in_view: Dictionary[House, bool], earlier_views: Dictionary[int, OutsideView]
) -> Dictionary[int, bool]:
	var seen: Dictionary[int, bool] = {}
	for house: House in cell.houses:
		if house not in in_view or _horizon.hides(house.transform, house.bounds):
			continue
		var id := house.get_instance_id()
		_outside_views[id] = earlier_views[id] if id in earlier_views else OutsideView.new()
		_outside_views[id].update(cell, house, doors, _pose, _views)
		seen[house.outside.index] = true
		for index: int in _outside_views[id].rooms:
			if _is_seen(house.transform, cell.spaces[index].bounds.grow(ROOM_MARGIN)):
				seen[index] = true
	return seen


func _draw_shell(level: Level) -> void:
	var shown := PackedInt32Array()
	var casting := PackedInt32Array()
	var casting_rooms: Array[Room] = []
	for group: int in level.group_bounds.size():
		var transform := level.get_group_transform(group)
		var box := level.group_bounds[group]
		var is_entered: bool = level is NearCell and level.houses[group] == _house
		var is_shown := is_entered or _is_seen(transform, box)
		if is_shown:
			shown.append(group)
		# Godot keeps the shadows of a game's still lights, so all that they reach must always cast.
		var is_lit := lights.reaches(transform * box)
		if is_lit and level is NearCell:
			casting_rooms.append_array(level.houses[group].rooms)
		elif is_entered:
			casting_rooms.append_array(_find_sun_casting_rooms())
		if _house == null or is_entered or is_lit:
			casting.append(group)
		elif level.casts_shadows and (is_shown or _may_shade(transform, box)):
			# Through a window, the shadow of lod1 cannot be told from that of lod0.
			casting.append(level.get_coarse_caster_group(group) if level is NearCell else group)
	for room: Room in casting_rooms:
		casting.append(level.get_room_caster_group(room))
	level.draw_shell(shown, casting)


## Whether one of the game's omni or spot lights may cast shadows in a house.
func _is_in_lamplight(house: House) -> bool:
	return lights.reaches(house.transform * house.bounds)


func _casts_indoors(cell: NearCell) -> bool:
	return _house in cell.houses or cell.houses.any(_is_in_lamplight)


## The rooms that cast the sun's shadows: those that are seen in the camera's house, and those
## beside and over them, whose sunlight a shadow map's bias would let through. In other houses the
## sun passes through floors and partitions, which hardly shows from outside.
func _find_sun_casting_rooms() -> Array[Room]:
	var seen := AABB()
	for room: Room in _house.rooms:
		if room.key in rooms_in_sight:
			seen = seen.merge(room.space.bounds) if seen.has_volume() else room.space.bounds
	seen = seen.grow(ROOM_MARGIN)
	seen.position.y += 2 * ROOM_MARGIN
	return _house.rooms.filter(func(room: Room) -> bool: return seen.intersects(room.space.bounds))


## Whether the shadow of a box may fall on the camera's house, or on what is seen from there.
func _may_shade(transform: Transform3D, box: AABB) -> bool:
	var sunlight := lights.sunlight
	var length := minf(box.size.y / maxf(absf(sunlight.y), 0.01), MAX_SHADOW_LENGTH)
	var swept := box.merge(AABB(box.position + sunlight * transform.basis * length, box.size))
	var to_entered := _house.transform.inverse() * transform
	return _house.bounds.intersects(to_entered * swept) or _is_seen(transform, swept)
