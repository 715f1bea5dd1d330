@tool
extends Node3D
## Prepares each frame of a town: what is drawn, which lamps are lit, and the shader's data.

const DoorStates := preload("../physics/door_states.gd")
const LampPool := preload("lamp_pool.gd")
const Level := preload("level.gd")
const Materials := preload("materials.gd")
const Sight := preload("../culling/sight.gd")
const Site := preload("../physics/site.gd")

const DUSK := 18.0
const DAWN := 6.0
## The camera counts as still after this many frames. A mouse can leave a gap of one.
const MIN_STILL_FRAMES := 2

var materials := Materials.new()
var culls := true

var _sight := Sight.new()
var _lamps := LampPool.new()
var _suns: Array[DirectionalLight3D] = []
## All that the last culling depended on, and all that the lamps were last placed for.
var _culled_for: Array = []
var _lit_for: Array = []
var _last_pose: Transform3D
var _still_frames := 0


func _init(doors: DoorStates) -> void:
	_sight.doors = doors
	_lamps.frame_data = materials.frame_data
	add_child(_lamps)


func _enter_tree() -> void:
	_suns.assign(get_tree().root.find_children("*", "DirectionalLight3D", true, false))
	get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)


## Sets the lights for an hour of the day. Night lasts from 18:00 to 6:00.
func set_hour(hour: float, brightness: float) -> void:
	var share_of_day := fposmod(hour - DAWN, 24.0) / (DUSK - DAWN)
	materials.frame_data.night = brightness if share_of_day >= 1.0 else 0.0
	materials.frame_data.day = brightness * sin(share_of_day * PI) if share_of_day < 1.0 else 0.0


## Does the work of one frame. Most of it is skipped while nothing changes.
func prepare(camera: Camera3D, levels: Array[Level], sites: Array[Site]) -> void:
	var pose := camera.get_camera_transform()
	var sunlight := _find_sunlight()
	var casting := levels.filter(func(level: Level) -> bool: return level.casts_shadows)
	var view := [pose, camera.get_camera_projection(), sunlight, culls, _sight.doors.revision]
	var situation := view + [levels.hash(), casting.hash()]
	_still_frames = _still_frames + 1 if pose == _last_pose else 0
	_last_pose = pose
	if situation != _culled_for:
		_culled_for = situation
		if (
			culls
			and camera.projection != Camera3D.PROJECTION_ORTHOGONAL
			and not camera.get_viewport().use_xr
		):
			_sight.cull(camera, levels, sunlight)
		else:
			_sight.draw_everything(camera, levels)
	for level: Level in levels:
		if level.file == "lod0.glb":
			level.trim(_still_frames >= MIN_STILL_FRAMES)

	var lit_for := [
		pose.origin, materials.frame_data.night, sites.hash(), _sight.rooms_in_sight.hash()
	]
	if lit_for != _lit_for:
		_lit_for = lit_for
		_lamps.place(pose.origin, sites, _sight.rooms_in_sight)
	materials.frame_data.entered = _sight.entered
	materials.frame_data.upload()
	materials.records.upload()


func _on_node_added(node: Node) -> void:
	if node is DirectionalLight3D and node not in _suns:
		_suns.append(node)


## The direction of the first light that casts shadows, rounded so that a slow sun seldom changes
## it.
func _find_sunlight() -> Vector3:
	_suns.assign(_suns.filter(is_instance_valid))
	for sun: DirectionalLight3D in _suns:
		var shines := sun.is_inside_tree() and sun.is_visible_in_tree() and sun.shadow_enabled
		if shines and sun.get_world_3d() == get_world_3d():
			return (-sun.global_basis.z.normalized()).snappedf(0.02)
	return Vector3.ZERO
