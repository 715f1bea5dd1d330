@tool
extends RefCounted
## Reads a cell's rooms.bin into its houses and rooms. housegen's docs/sidecar.md has the format.

const House := preload("../houses/house.gd")
const Opening := preload("../houses/opening.gd")
const Probes := preload("../houses/probes.gd")
const Reader := preload("reader.gd")
const Room := preload("../houses/room.gd")
const Sections := preload("sections.gd")
const Space := preload("../houses/space.gd")

const FIRST_ROOM_ID := 256
const OUTDOORS_ID := 0xFFFF
## The flag of a portal that is a window.
const SIGHT_ONLY := 0x4
const OPEN_SIDE := 0x8
# The sizes in bytes of the records that are skipped.
const VEC2_SIZE := 8
const VEC3_SIZE := 12
const AABB_SIZE := 24
const SPLIT_SIZE := 24
const SOLID_SIZE := 42
const PANE_SIZE := 16

var houses: Array[House] = []
## All the cell's rooms, in the order of their ids.
var rooms: Array[Room] = []

var _sections: Sections
var _stream: StreamPeerBuffer
var _door_keys: PackedStringArray = []
var _is_street_door: Array[bool] = []


## `cell_transform` takes the cell's space to the global one.
func _init(reader: Reader, cell_transform: Transform3D) -> void:
	_sections = Sections.new(reader, "rooms.bin", "HGRM", ["HOUS", "ROOM", "DOOR", "VIST"])
	_stream = _sections.stream
	if not reader.error.is_empty():
		return
	for index: int in _start_list("DOOR"):
		_read_door()
	for index: int in _start_list("HOUS"):
		houses.append(_read_house(cell_transform))
	for index: int in _start_list("ROOM"):
		rooms.append(_read_room(index))
	_read_visibility()
	if "LITE" in _sections.offsets:
		_read_probes(reader.bake.lamp_scale)


func _read_probes(lamp_scale: float) -> void:
	var transforms: Dictionary[Room, Transform3D] = {}
	for house: House in houses:
		for room: Room in house.rooms:
			transforms[room] = house.transform
	for index: int in _start_list("LITE"):
		rooms[index].probes = Probes.new(_stream, transforms[rooms[index]], lamp_scale)


## Moves to a section that starts with a list, and gives the list's length.
func _start_list(tag: String) -> int:
	return _sections.open(tag).get_u32()


func _read_door() -> void:
	_door_keys.append(_stream.get_utf8_string())
	_stream.get_u16()
	_is_street_door.append(_read_bool())
	_read_frame()
	_skip(4 + AABB_SIZE)


func _read_house(cell_transform: Transform3D) -> House:
	var house := House.new()
	house.name = _stream.get_utf8_string()
	house.transform = cell_transform * _read_frame()
	house.bounds = _read_aabb()
	house.entrance = house.transform * _read_vector()
	for ring: int in _stream.get_u32():
		_skip_list(VEC2_SIZE)
	for surface: int in _stream.get_u32():
		_skip_list(1)
	_skip_list(SOLID_SIZE)
	_skip_collision_tree()
	for entry: int in _stream.get_u32():
		_skip(6)
		_skip_list(2)
	_skip_fixtures()
	_skip_list(PANE_SIZE)
	_skip(4)
	return house


func _read_room(index: int) -> Room:
	var room := Room.new()
	room.space.index = index
	room.key = _stream.get_utf8_string()
	room.kind = _stream.get_utf8_string()
	var house := houses[_stream.get_u16()]
	house.rooms.append(room)
	room.house_name = house.name
	room.storey = _stream.get_16()
	room.stand = house.transform * _read_vector()
	room.space.bounds = _read_aabb()
	_read_openings(room, house.transform)
	for split: int in _stream.get_u32():
		room.volume.planes.append(Plane(_read_vector(), _stream.get_float()))
		room.volume.children.append(Vector2i(_stream.get_32(), _stream.get_32()))
	for leaf: int in _stream.get_u32():
		room.volume.is_inside.append(_read_bool())
	_skip_collision_tree()
	_skip_list(2)
	_skip(1)
	_skip_fixtures()
	return room


## Reads a room's polygons and portals.
func _read_openings(room: Room, house_transform: Transform3D) -> void:
	var normals: PackedVector3Array = []
	var centers: PackedVector3Array = []
	for polygon: int in _stream.get_u32():
		normals.append(house_transform.basis * _read_vector())
		_skip(4)
		var corner_sum := _read_vector() + _read_vector() + _read_vector() + _read_vector()
		centers.append(house_transform * (corner_sum / 4))
	for portal: int in _stream.get_u32():
		var opening := Opening.new()
		var flags := _stream.get_u16()
		opening.is_window = flags & SIGHT_ONLY != 0
		opening.is_open_side = flags & OPEN_SIDE != 0
		var polygon := _stream.get_u16()
		opening.normal = normals[polygon]
		opening.center = centers[polygon]
		_skip(4)
		opening.door_key = _door_keys[_stream.get_u32()] if _read_bool() else ""
		opening.size = Vector2(_stream.get_float(), _stream.get_float())
		_skip_list(VEC3_SIZE)
		room.openings.append(opening)


func _read_visibility() -> void:
	var spaces: Array[Space] = []
	var overhangs: Array[PackedInt32Array] = []
	for index: int in _start_list("VIST"):
		spaces.append(rooms[index].space)
		overhangs.append(_read_space(spaces[-1]))
	for index: int in _stream.get_u32():
		spaces.append(houses[index].outside)
		spaces[-1].index = rooms.size() + index
		overhangs.append(_read_space(spaces[-1]))
		for occluder: int in _stream.get_u32():
			houses[index].occluders.append(_read_aabb())
	var clusters: Array[Vector3i] = []
	for cluster: int in _stream.get_u32():
		var room := rooms[_stream.get_u16() - FIRST_ROOM_ID]
		_skip(AABB_SIZE)
		clusters.append(Vector3i(_stream.get_u32(), _stream.get_u32(), _stream.get_u32()))
		room.space.ranges.append(clusters[-1])
	for index: int in spaces.size():
		for cluster: int in overhangs[index]:
			spaces[index].overhangs.append(clusters[cluster])


## Reads a space's portals, and gives the clusters of its overhangs.
func _read_space(space: Space) -> PackedInt32Array:
	for index: int in _stream.get_u32():
		var portal := Space.Portal.new()
		portal.bounds = _read_aabb()
		portal.onward = _read_vector()
		var room_id := _stream.get_u16()
		portal.to = Space.OUTDOORS if room_id == OUTDOORS_ID else room_id - FIRST_ROOM_ID
		_skip_option(AABB_SIZE)
		if _read_bool():
			var door := _stream.get_u32()
			portal.door_key = _door_keys[door]
			portal.is_street_door = _is_street_door[door]
			_skip_option(AABB_SIZE)
		space.portals.append(portal)
	var clusters: PackedInt32Array = []
	for overhang: int in _stream.get_u32():
		_skip(AABB_SIZE)
		_skip_option(VEC3_SIZE)
		var cluster := _stream.get_u32()
		if cluster not in clusters:
			clusters.append(cluster)
	return clusters


func _read_bool() -> bool:
	return _stream.get_u8() != 0


func _read_vector() -> Vector3:
	return Vector3(_stream.get_float(), _stream.get_float(), _stream.get_float())


func _read_aabb() -> AABB:
	var least := _read_vector()
	return AABB(least, _read_vector() - least)


func _read_frame() -> Transform3D:
	var origin := _read_vector()
	var angle := atan2(_stream.get_float(), _stream.get_float())
	return Transform3D(Basis(Vector3.UP, angle), origin)


func _skip(size: int) -> void:
	_stream.seek(_stream.get_position() + size)


func _skip_list(item_size: int) -> void:
	_skip(_stream.get_u32() * item_size)


func _skip_option(size: int) -> void:
	_skip(size if _read_bool() else 0)


func _skip_collision_tree() -> void:
	_skip_list(SPLIT_SIZE)
	for leaf: int in _stream.get_u32():
		_skip_list(4)


func _skip_fixtures() -> void:
	for fixture: int in _stream.get_u32():
		_skip_list(1)
		_skip_list(1)
		_skip(VEC3_SIZE)
		_skip_option(VEC3_SIZE)
