@tool
extends "../streaming/part.gd"
## All of a chunk that is not drawn: its colliders, navigation, houses, doors, lamps and markers.

signal activated
signal deactivated

const Colliders := preload("colliders.gd")
const Door := preload("../door.gd")
const DoorStates := preload("door_states.gd")
const Glb := preload("../files/glb.gd")
const House := preload("../houses/house.gd")
const Json := preload("../files/json.gd")
const Lamp := preload("../houses/lamp.gd")
const Marker := preload("../houses/marker.gd")
const Navigation := preload("navigation.gd")
const Probes := preload("../houses/probes.gd")
const Room := preload("../houses/room.gd")
const Sections := preload("../files/sections.gd")
const Sidecar := preload("../files/sidecar.gd")

## The physics frames that pass before Godot's physics has taken in a new collider.
const SYNC_FRAMES := 3

var door_states: DoorStates
var collision_layer: int
## The scene to put at each kind of marker.
var scenes: Dictionary[String, PackedScene]

var houses: Array[House] = []
var doors: Array[Door] = []
var markers: Array[Marker] = []
var outdoor_lamps: Array[Lamp] = []
## A tile's probes, or null.
var probes: Probes
## The lamps of each room, by the room's key.
var lamps_by_room: Dictionary[String, Array] = {}
## The look that each house was baked with, by its name.
var baked_looks: Dictionary[String, Vector3] = {}
## Whether a door has been locked, unlocked, opened or shut since the navigation was updated.
var has_changed_doors := false

var _solid_frame := 0
var _navigation: Navigation


func read() -> void:
	position = reader.chunk.origin
	process_mode = PROCESS_MODE_PAUSABLE
	visible = false
	var collision := reader.read_json("collision.json", ["boxes", "doors"])
	_navigation = Navigation.new(Glb.new(reader, "navmesh.glb"))
	if reader.chunk.is_tile:
		_read_tile()
	else:
		_read_cell(collision)
	if not reader.error.is_empty():
		return
	steps.append_array(Colliders.box_steps(collision.boxes, self, collision_layer))
	steps.append(func() -> void: _navigation.build(get_world_3d().navigation_map, _barred_keys()))
	for marker: Marker in markers:
		if scenes.get(marker.kind) != null:
			steps.append(_add_scene.bind(marker))


func activate() -> void:
	visible = true
	# The doors' states may have changed while the site was being built.
	for door: Door in doors:
		door.refresh()
	_navigation.bar_doors(_barred_keys())
	_solid_frame = Engine.get_physics_frames() + SYNC_FRAMES
	if not Engine.is_editor_hint():
		_navigation.add_region(self)
	activated.emit()


func deactivate() -> void:
	visible = false
	_navigation.remove_region()
	deactivated.emit()


func is_in_effect() -> bool:
	return Engine.get_physics_frames() >= _solid_frame and not _navigation.is_pending


## Does one frame's work on the navigation. Returns true if paths have just changed.
func update_navigation() -> bool:
	if has_changed_doors:
		has_changed_doors = false
		_navigation.bar_doors(_barred_keys())
	return _navigation.poll()


## The horizontal distance from a global point to the chunk's bounds.
func distance_to(point: Vector3) -> float:
	return reader.chunk.distance_to_bounds(point * chunk_transform + reader.chunk.origin)


## Whether a global point is over the chunk's square.
func is_under(point: Vector3) -> bool:
	var local := point * chunk_transform
	return Rect2(0, 0, reader.chunk.SIZE, reader.chunk.SIZE).has_point(Vector2(local.x, local.z))


func _read_tile() -> void:
	var tile := reader.read_json("tile.json", ["ways", "props", "lamps", "points", "surfaces"])
	var glb := Glb.new(reader, "lod0.glb")
	if not reader.error.is_empty():
		return
	if reader.bake.lamp_scale > 0.0:
		var ground := Sections.new(reader, "ground.bin", "HGGD", ["LITE"])
		if reader.error.is_empty():
			probes = Probes.new(ground.open("LITE"), chunk_transform, reader.bake.lamp_scale)
	steps.append_array(Colliders.ground_steps(glb, tile.surfaces, self, collision_layer))
	for entry: Dictionary in tile.lamps:
		outdoor_lamps.append(Lamp.new(entry, chunk_transform))
	_add_markers(tile.lamps, Marker.Source.LAMP)
	_add_markers(tile.props, Marker.Source.PROP)
	_add_markers(tile.points, Marker.Source.POINT)
	for way: Dictionary in tile.ways:
		if way.kind == "square":
			_add_square(way)


## Adds a marker in the middle of a square, if that is on this tile.
func _add_square(way: Dictionary) -> void:
	var outline := Rect2(way.points[0][0], way.points[0][1], 0, 0)
	for point: Array in way.points:
		outline = outline.expand(Vector2(point[0], point[1]))
	var middle := outline.get_center()
	if not Rect2(0, 0, reader.chunk.SIZE, reader.chunk.SIZE).has_point(middle):
		return
	var place := _navigation.find_corner_near(middle)
	var in_town := reader.chunk.origin + Vector3(middle.x, 0, middle.y)
	var entry := {
		"key": "ground/square/%d,%d" % [in_town.x * 10, in_town.z * 10],
		"kind": "square",
		"position": [middle.x, place.y, middle.y],
		"stand": [place.x, place.y, place.z],
	}
	_add_markers([entry], Marker.Source.SQUARE)


func _read_cell(collision: Dictionary) -> void:
	var sidecar := Sidecar.new(reader, chunk_transform)
	var cell := reader.read_json("cell.json", ["houses"])
	if not reader.error.is_empty():
		return
	houses = sidecar.houses
	var leaf_boxes: Dictionary[String, Dictionary] = {}
	for box: Dictionary in collision.doors:
		leaf_boxes[box.key] = box
	for index: int in houses.size():
		var entry: Dictionary = cell.houses[index]
		_read_house(houses[index], entry, sidecar.rooms)
		for door: Dictionary in entry.doors:
			steps.append(_add_door.bind(door, leaf_boxes[door.key]))


func _read_house(house: House, entry: Dictionary, rooms: Array[Room]) -> void:
	house.extras = entry.get("extras")
	for member: Dictionary in entry.members:
		if "extras" in member:
			house.member_extras[member.name] = member.extras
	baked_looks[house.name] = Vector3(entry.look.hue, entry.look.value, entry.look.state)
	for lamp_entry: Dictionary in entry.lamps:
		var lamp := Lamp.new(lamp_entry, chunk_transform)
		if lamp_entry.room == null:
			outdoor_lamps.append(lamp)
		else:
			lamps_by_room.get_or_add(_room_key(lamp_entry, rooms), []).append(lamp)
	_add_markers(entry.lamps, Marker.Source.LAMP, house, rooms)
	_add_markers(entry.sockets, Marker.Source.SOCKET, house, rooms)
	_add_markers(entry.get("points", []), Marker.Source.POINT, house, rooms)


static func _room_key(entry: Dictionary, rooms: Array[Room]) -> String:
	return "" if entry.get("room") == null else rooms[entry.room - Sidecar.FIRST_ROOM_ID].key


func _add_markers(
	entries: Array, source: Marker.Source, house: House = null, rooms: Array[Room] = []
) -> void:
	for entry: Dictionary in entries:
		var marker := Marker.new(entry, source, chunk_transform)
		marker.room_key = _room_key(entry, rooms)
		if house != null:
			marker.house_name = house.name
		markers.append(marker)


func _add_door(entry: Dictionary, box: Dictionary) -> void:
	var door := Door.new()
	door.set_up(entry, box, door_states, collision_layer)
	door.threshold = chunk_transform * Json.vector(entry.position)
	add_child(door)
	doors.append(door)


func _add_scene(marker: Marker) -> void:
	var node := scenes[marker.kind].instantiate()
	node.set_meta(&"marker", marker)
	if node is Node3D:
		node.transform = chunk_transform.inverse() * marker.transform * node.transform
	add_child(node)


func _barred_keys() -> PackedStringArray:
	var barred := doors.filter(func(door: Door) -> bool: return door.is_barred())
	return barred.map(func(door: Door) -> String: return door.key)
