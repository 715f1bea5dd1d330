extends "walker.gd"
## A villager who walks from house to house, and into a room of each.

signal arrived(room: Town.Room)

const SPEED := 1.5
## A waypoint counts as reached within this many metres.
const WAYPOINT_RADIUS := 0.08
## The villager looks for another way after this many seconds with no progress.
const PATIENCE := 4.0
## The villager's next house is one of this many that are nearest.
const NEIGHBOURS := 8

## The seconds that the villager stays in each house.
@export var stay := 3.0

var _goal: Town.Room
var _path := PackedVector3Array()
var _nearest := INF
var _stuck_seconds := 0.0
var _rest_seconds := 0.0


func _process(_delta: float) -> void:
	var sky := town.get_light_at(global_position + Vector3.UP).sky
	for part: MeshInstance3D in [$Coat, $Head]:
		part.set_instance_shader_parameter("sky", sky)


func _physics_process(delta: float) -> void:
	if _path.is_empty():
		walk(Vector3.ZERO, delta)
		_rest_seconds -= delta
		if _rest_seconds <= 0.0:
			_rest_seconds = 1.0
			_visit_a_neighbour()
	else:
		_follow_path(delta)


## Sets out for a room. Returns false if no path leads there.
func go_to(room: Town.Room) -> bool:
	_goal = room
	_path = town.find_path(global_position, room.stand)
	_nearest = INF
	return not _path.is_empty()


func _visit_a_neighbour() -> void:
	var here := town.get_room_at(global_position)
	var houses := town.get_houses()
	if here != null and houses.size() > 1:
		houses.erase(town.get_house(here.house_name))
	houses.sort_custom(
		func(a: Town.House, b: Town.House) -> bool: return _distance(a) < _distance(b)
	)
	if not houses.is_empty():
		go_to(houses.slice(0, NEIGHBOURS).pick_random().rooms.pick_random())


func _distance(house: Town.House) -> float:
	return house.entrance.distance_to(global_position)


func _follow_path(delta: float) -> void:
	var left := (_path[0] - global_position) * Vector3(1, 0, 1)
	_stuck_seconds += delta
	if left.length() < _nearest - 0.01:
		_nearest = left.length()
		_stuck_seconds = 0.0
	if left.length() < WAYPOINT_RADIUS:
		_path.remove_at(0)
		_nearest = INF
		if _path.is_empty():
			_rest_seconds = stay
			arrived.emit(_goal)
	elif _stuck_seconds > PATIENCE:
		go_to(_goal)
	else:
		walk(left.limit_length(SPEED * delta) / delta, delta)
		open_door_in_way()
