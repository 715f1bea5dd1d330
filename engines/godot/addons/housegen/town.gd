@tool
class_name HousegenTown
extends Node3D
## A town that [code]housegen bake[/code] has written, to show in the editor and to play in.
##
## The town streams its cells and its ground round the camera, with their colliders, doors and
## navigation. Put a character in the group [code]housegen_bodies[/code] to keep the town solid
## round it, and to get signals as it goes from room to room.
## [br][br]
## Positions are global. The node may be moved and turned about its Y axis, but not scaled.

## Emitted when [method is_ready] turns true: at the start, and after a teleport or a rebake.
signal became_ready
## Emitted when [method find_path] starts to know of a part that has loaded, or of a changed lock.
signal paths_changed
## Emitted when the town, or a part of it, cannot be loaded. See [member error].
signal failed(message: String)
## Emitted when a house and its markers come within [member solid_distance], or are baked again.
signal house_loaded(house: House)
signal house_unloaded(house: House)
signal house_entered(body: Node3D, house: House)
signal house_exited(body: Node3D, house: House)
signal room_entered(body: Node3D, room: Room)
signal room_exited(body: Node3D, room: Room)
## Emitted when a doorway or a passage stops a body that is too large. A passage has no door.
signal body_held(body: Node3D, door: Door)
signal door_opening(door: Door)
signal door_opened(door: Door)
signal door_closing(door: Door)
signal door_closed(door: Door)
## Emitted when a leaf stops to wait for a body in its way.
signal door_blocked(door: Door, body: PhysicsBody3D)

const Bake := preload("files/bake.gd")
const Bodies := preload("physics/bodies.gd")
const Chunk := preload("files/chunk.gd")
const Door := preload("door.gd")
const DoorStates := preload("physics/door_states.gd")
const FolderWatcher := preload("streaming/folder_watcher.gd")
const House := preload("houses/house.gd")
const Level := preload("drawing/level.gd")
const Light := preload("houses/light.gd")
const Marker := preload("houses/marker.gd")
const Navigation := preload("physics/navigation.gd")
const NearCell := preload("drawing/near_cell.gd")
const NearTile := preload("drawing/near_tile.gd")
const Reader := preload("files/reader.gd")
const Renderer := preload("drawing/renderer.gd")
const Room := preload("houses/room.gd")
const SignalQueue := preload("signal_queue.gd")
const Site := preload("physics/site.gd")
const Sites := preload("physics/sites.gd")
const Streamer := preload("streaming/streamer.gd")

## The group of the nodes that the town follows.
const BODY_GROUP := &"housegen_bodies"
## A body within this many metres of a chunk could touch it in its next step.
const _CONTACT_DISTANCE := 4.0

## The folder that [code]housegen bake --out[/code] wrote. Another folder is another town, so
## changing it resets the doors and the looks.
@export_dir var folder := "":
	set(value):
		if folder not in ["", value]:
			_door_states.restore({})
			for house_name: String in _looks.keys():
				reset_look(house_name)
		folder = value
		_bake = null
## The time of day. From 18 to 6 the lamps and the panes are lit. The game has the sun and the sky.
@export_range(0.0, 24.0, 0.05, "or_less", "or_greater") var hour := 12.0
## The factor on the light of lamps and lit panes, and on the daylight in rooms.
@export_range(0.0, 4.0, 0.05, "or_greater") var brightness := 1.0
## The scene to put at each kind of [HousegenMarker], such as "smoke" or "spawn". Each instance has
## its marker as the metadata [code]marker[/code], and is freed with its cell.
@export var scenes: Dictionary[String, PackedScene] = {}
## The physics layers that the town's colliders are on.
@export_flags_3d_physics var collision_layer := 1

@export_group("Streaming")
## The distance from the camera within which the town is drawn.
@export_range(64.0, 4000.0, 1.0, "or_greater", "suffix:m") var view_distance := 2000.0
## The distance from the camera or a body within which there are colliders, paths and markers.
@export_range(16.0, 512.0, 1.0, "or_greater", "suffix:m") var solid_distance := 128.0
## Whether to leave out what the camera cannot see. Turn this off if a second camera, a mirror or a
## reflection probe must see into rooms too.
@export var culling := true
## Whether to load what a rebake changes, while the game or the editor runs.
@export var reloads := true

## Why the town, or a part of it, cannot be loaded. It is "" if nothing is wrong.
var error: String:
	get:
		return _error

var _error := ""
var _bake: Bake
## All that the loaded parts depend on, apart from their files.
var _settings: Array = []
var _looks: Dictionary[String, Vector3] = {}
var _door_states := DoorStates.new()
var _sites := Sites.new()
var _bodies := Bodies.new()
var _streamer := Streamer.new()
var _watcher := FolderWatcher.new()
var _renderer := Renderer.new(_door_states)
var _signals := SignalQueue.new()
var _was_ready := false


func _init() -> void:
	add_child(_renderer, false, INTERNAL_MODE_BACK)
	_streamer.make_level = _make_level
	_streamer.make_site = _make_site
	_door_states.changed.connect(_on_door_changed)
	_bodies.moved.connect(_on_body_moved)
	_bodies.held.connect(
		func(body: Node3D, key: String) -> void: _signals.add(body_held, [body, get_door(key)])
	)


func _enter_tree() -> void:
	# The tree's signals come even while the game is paused, when the town must still load and
	# light.
	get_tree().process_frame.connect(_stream)
	RenderingServer.frame_pre_draw.connect(_prepare_frame)
	if not Engine.is_editor_hint():
		Navigation.prepare_map(get_world_3d().navigation_map)


func _exit_tree() -> void:
	get_tree().process_frame.disconnect(_stream)
	RenderingServer.frame_pre_draw.disconnect(_prepare_frame)
	_signals.clear()
	_streamer.clear()
	_bake = null
	_signals.emit_all()


func _physics_process(_delta: float) -> void:
	if not Engine.is_editor_hint():
		_bodies.update(_get_bodies(), _sites)
		_signals.emit_all()


func _get_configuration_warnings() -> PackedStringArray:
	return [] if _error.is_empty() else [_error]


## Whether the town has loaded round the camera and the bodies. It stays true while they move about,
## and is false for a while after a teleport or a rebake. With no camera and no body, nothing loads.
func is_ready() -> bool:
	return _plan() and _streamer.is_ready()


## Whether the colliders round a point have loaded. Until then, a body there must wait.
func is_solid_at(point: Vector3) -> bool:
	var is_loaded := _bake != null and _bake.error.is_empty()
	return is_loaded and _streamer.has_sites_at(point, _CONTACT_DISTANCE, global_transform)


## The middle of the cell that has the most houses, which is a good place for a first camera.
func get_center() -> Vector3:
	_update_bake()
	var fullest: Chunk = null
	for chunk: Chunk in _bake.chunks:
		if fullest == null or chunk.house_count > fullest.house_count:
			fullest = chunk
	return to_global(Vector3.ZERO if fullest == null else fullest.bounds.get_center())


## The credits that the town's plans ask for, such as a map's. Show them in the game.
func get_credits() -> PackedStringArray:
	_update_bake()
	return _bake.credits


## The room that a point is in, or null outdoors.
func get_room_at(point: Vector3) -> Room:
	return _sites.room_at(point)


## The baked light at a point, for lighting a character. Ask at the height of the chest.
func get_light_at(point: Vector3) -> Light:
	return _sites.light_at(point)


## The house of this name, or null if it is not loaded.
func get_house(house_name: String) -> House:
	return _sites.houses.get(house_name)


## The houses that are loaded.
func get_houses() -> Array[House]:
	return _sites.houses.values()


## The markers that are loaded. A [param kind] or a [param house_name] that is not "" narrows them.
func get_markers(kind := "", house_name := "") -> Array[Marker]:
	var found: Array[Marker] = []
	for site: Site in _sites.all:
		for marker: Marker in site.markers:
			if kind in ["", marker.kind] and house_name in ["", marker.house_name]:
				found.append(marker)
	return found


## The door with this key, or null if it is not loaded.
func get_door(key: String) -> Door:
	return _sites.doors.get(key)


## The doors that are loaded.
func get_doors() -> Array[Door]:
	return _sites.doors.values()


## The door that a player at [param eye] means to use, open or shut, or null. The aim need not be
## exact.
func get_door_in_reach(eye: Vector3, forward: Vector3, reach := 2.5) -> Door:
	return _sites.door_in_reach(eye, forward, reach)


## Locks or unlocks a door, whether or not it is loaded.
func lock_door(key: String, locked := true) -> void:
	_door_states.set_locked(key, locked)


## The state of each door that the game has changed, by its key. It can be stored as JSON.
func save_doors() -> Dictionary:
	return _door_states.save()


## Puts every door as [method save_doors] found it, even before the town has loaded. If
## [param saved] is not from there, this changes nothing and returns false.
func restore_doors(saved: Dictionary) -> bool:
	return _door_states.restore(saved)


## Recolours a house at every level, whether or not it is loaded. Each number is from 0 to 1. A
## [param condition] of 0 is decayed and 1 is peak, and it also sets how many panes are lit.
func set_look(house_name: String, hue: float, value: float, condition: float) -> void:
	_looks[house_name] = Vector3(fposmod(hue, 1.0), value, condition).clampf(0.0, 1.0)
	_show_look(house_name)


## Gives a house the look that it was baked with.
func reset_look(house_name: String) -> void:
	_looks.erase(house_name)
	_show_look(house_name)


## A house's hue, value and condition. They are -1 if it is neither loaded nor recoloured.
func get_look(house_name: String) -> Vector3:
	var baked := -Vector3.ONE
	for site: Site in _sites.all:
		baked = site.baked_looks.get(house_name, baked)
	return _looks.get(house_name, baked)


## The path between two points on the loaded town. It is empty if there is none, as behind a lock.
func find_path(from: Vector3, to: Vector3) -> PackedVector3Array:
	return Navigation.find_path(get_world_3d().navigation_map, from, to)


func _stream() -> void:
	if _bake != null and reloads and _watcher.has_changed(_bake):
		_bake = null
	if _plan():
		_streamer.advance(self)
		_plan()
	var have_paths_changed := _sites.update_navigation()
	_report(_find_error())
	_signals.emit_all()
	if have_paths_changed and is_inside_tree():
		paths_changed.emit()
	var was_ready := _was_ready
	_was_ready = is_ready()
	if _was_ready and not was_ready:
		became_ready.emit()


## Brings the plan of what to load up to date. Returns false if there is nothing to plan for.
func _plan() -> bool:
	if not is_inside_tree():
		return false
	_update_bake()
	var points := PackedVector3Array()
	if _get_camera() != null:
		points.append(to_local(_get_camera().global_position))
	for body: Node3D in _get_bodies():
		points.append(to_local(body.global_position))
	if points.is_empty() or not _bake.error.is_empty() or not _is_upright():
		return false
	_streamer.plan(points, view_distance, solid_distance)
	return true


func _update_bake() -> void:
	var of_parts := [global_transform, collision_layer, scenes.hash()]
	var settings := of_parts + [view_distance, solid_distance]
	if _bake != null and settings == _settings:
		return
	_settings = settings
	if _bake == null:
		_bake = Bake.new(folder)
		_renderer.materials.frame_data.lit_pane = _bake.lit_pane
	var context := str(folder, _bake.painted_hashes, of_parts)
	_streamer.set_bake(_bake, context)


func _is_upright() -> bool:
	return global_basis.is_equal_approx(Basis(Vector3.UP, global_rotation.y))


func _find_error() -> String:
	if not _is_upright():
		return "%s is scaled or tilted. A town may only be moved, and turned about Y." % name
	return _streamer.error if _bake.error.is_empty() else _bake.error


func _report(message: String) -> void:
	if message == _error:
		return
	# A file that fails while a bake is replacing the folder is no fault.
	if reloads and Bake.read_index(folder) != _bake.text and not message.is_empty():
		return
	_error = message
	update_configuration_warnings()
	if not message.is_empty() and not (Engine.is_editor_hint() and folder.is_empty()):
		push_error("housegen: " + message)
		failed.emit(message)


func _prepare_frame() -> void:
	if _get_camera() != null:
		_renderer.culls = culling
		_renderer.set_hour(hour, brightness)
		_renderer.prepare(_get_camera(), _streamer.shown_levels, _sites.all)


func _get_camera() -> Camera3D:
	if Engine.is_editor_hint():
		# An exported game has no EditorInterface, so a script may not name it.
		return Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()
	return get_viewport().get_camera_3d()


func _get_bodies() -> Array[Node3D]:
	var bodies: Array[Node3D] = []
	for node: Node in get_tree().get_nodes_in_group(BODY_GROUP):
		if node is Node3D and node.get_world_3d() == get_world_3d():
			bodies.append(node)
	return bodies


func _make_level(chunk: Chunk, file: String) -> Level:
	var near_kind: GDScript = NearTile if chunk.is_tile else NearCell
	var level: Level = near_kind.new() if file == "lod0.glb" else Level.new()
	level.name = "%s %s" % [chunk.path.replace("/", " "), file.get_basename()]
	level.reader = Reader.new(_bake, chunk)
	level.chunk_transform = global_transform.translated_local(chunk.origin)
	level.file = file
	level.materials = _renderer.materials
	level.looks = _looks
	return level


func _make_site(chunk: Chunk) -> Site:
	var site := Site.new()
	site.name = "%s site" % chunk.path.replace("/", " ")
	site.reader = Reader.new(_bake, chunk)
	site.chunk_transform = global_transform.translated_local(chunk.origin)
	site.door_states = _door_states
	site.collision_layer = collision_layer
	site.scenes = scenes.duplicate()
	site.activated.connect(_on_site_activated.bind(site))
	site.deactivated.connect(_on_site_deactivated.bind(site))
	return site


func _show_look(house_name: String) -> void:
	for child: Node in get_children(true):
		if child is Level and child.is_active:
			child.show_look(house_name)


func _on_site_activated(site: Site) -> void:
	_sites.add(site)
	for door: Door in site.doors:
		door.swing_changed.connect(_on_swing_changed.bind(door))
		door.blocked.connect(func(body: PhysicsBody3D) -> void: door_blocked.emit(door, body))
	for house: House in site.houses:
		_signals.add(house_loaded, [house])


func _on_site_deactivated(site: Site) -> void:
	_sites.remove(site)
	for house: House in site.houses:
		_signals.add(house_unloaded, [house])


func _on_door_changed(key: String) -> void:
	var door := get_door(key)
	if door != null:
		door.get_parent().has_changed_doors = true
		door.refresh()


func _on_swing_changed(door: Door) -> void:
	match door.get_swing():
		Door.Swing.CLOSED:
			door_closed.emit(door)
		Door.Swing.OPENING:
			door_opening.emit(door)
		Door.Swing.OPEN:
			door_opened.emit(door)
		Door.Swing.CLOSING:
			door_closing.emit(door)


func _on_body_moved(body: Node3D, from: Bodies.Place, to: Bodies.Place) -> void:
	var changes_house := from.house == null or to.house == null or from.house.name != to.house.name
	if from.room != null:
		_signals.add(room_exited, [body, from.room])
		if changes_house:
			_signals.add(house_exited, [body, from.house])
	if to.room != null:
		if changes_house:
			_signals.add(house_entered, [body, to.house])
		_signals.add(room_entered, [body, to.room])
