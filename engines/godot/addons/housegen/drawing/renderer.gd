@tool
extends Node3D
## Prepares each frame of a town: what is drawn, which lamps are lit, and the shader's data.

const DoorStates := preload("../physics/door_states.gd")
const GameLights := preload("game_lights.gd")
const LampPool := preload("lamp_pool.gd")
const Level := preload("level.gd")
const Materials := preload("materials.gd")
const Visibility := preload("../culling/visibility.gd")
const Site := preload("../physics/site.gd")

const DUSK := 18.0
const DAWN := 6.0
## The camera counts as still after this many frames. A mouse can leave a gap of one.
const MIN_STILL_FRAMES := 2

var materials := Materials.new()
var culls := true

var _visibility := Visibility.new()
var _lamps := LampPool.new()
var _game_lights := GameLights.new()
## All that the last culling depended on, and all that the lamps were last placed for.
var _culled_for: Array = []
var _lit_for: Array = []
var _last_pose: Transform3D
var _still_frames := 0


func _init(doors: DoorStates) -> void:
	_visibility.doors = doors
	_lamps.frame_data = materials.frame_data
	_visibility.lights = _game_lights
	add_child(_lamps)
	add_child(_game_lights)


## Sets the lights for an hour of the day. Night lasts from 18:00 to 6:00.
func set_hour(hour: float, brightness: float) -> void:
	var share_of_day := fposmod(hour - DAWN, 24.0) / (DUSK - DAWN)
	materials.frame_data.night = brightness if share_of_day >= 1.0 else 0.0
	materials.frame_data.day = brightness * sin(share_of_day * PI) if share_of_day < 1.0 else 0.0


## Does the work of one frame. Most of it is skipped while nothing changes.
func prepare(camera: Camera3D, levels: Array[Level], sites: Array[Site]) -> void:
	var pose := camera.get_camera_transform()
	_game_lights.update()
	var casting := levels.filter(func(level: Level) -> bool: return level.casts_shadows)
	var view := [pose, camera.get_camera_projection(), culls, _visibility.doors.revision]
	var situation := (
		view + [levels.hash(), casting.hash(), _game_lights.sunlight, _game_lights.ranges]
	)
	_still_frames = _still_frames + 1 if pose == _last_pose else 0
	_last_pose = pose
	if situation != _culled_for:
		_culled_for = situation
		if (
			culls
			and camera.projection != Camera3D.PROJECTION_ORTHOGONAL
			and not camera.get_viewport().use_xr
		):
			_visibility.cull(camera, levels)
		else:
			_visibility.draw_everything(camera, levels)
	for level: Level in levels:
		if level.file == "lod0.glb":
			level.trim(_still_frames >= MIN_STILL_FRAMES)

	var lit_for := [
		pose.origin, materials.frame_data.night, sites.hash(), _visibility.rooms_in_sight.hash()
	]
	if lit_for != _lit_for:
		_lit_for = lit_for
		_lamps.place(pose.origin, sites, _visibility.rooms_in_sight)
	materials.frame_data.entered = _visibility.entered
	materials.frame_data.upload()
	materials.records.upload()
