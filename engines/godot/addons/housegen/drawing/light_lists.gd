@tool
extends RefCounted
## Lists the lamps and windows that light each room and door leaf of a cell, as records.gd holds
## them. A room takes no other room's lights, so none shines through a wall.

const Lamp := preload("../houses/lamp.gd")
const Opening := preload("../houses/opening.gd")
const Room := preload("../houses/room.gd")
const Sidecar := preload("../files/sidecar.gd")

## The linear light of a square metre of window at noon, a metre away.
const DAYLIGHT := Color(0.62, 0.63, 0.66)
## The largest area that a window's light is counted for, in square metres. A kit's window may
## declare its whole wall.
const MAX_WINDOW_AREA := 1.6

var texels := PackedColorArray()
## The offset of each room's list in the level's block, by the room's index.
var of_rooms := PackedInt32Array()
## The offset of each leaf's list, by its door's key.
var of_doors: Dictionary[String, int] = {}

var _start: int


## `house_entries` are the houses of cell.json. The lists start `start` texels into the block.
func _init(rooms: Array[Room], house_entries: Array, to_global: Transform3D, start: int) -> void:
	_start = start
	var lights: Array[PackedColorArray] = []
	lights.assign(rooms.map(_window_lights))
	for house: Dictionary in house_entries:
		for entry: Dictionary in house.lamps:
			if entry.room != null:
				var lamp := Lamp.new(entry, to_global)
				var light := _light(lamp.position, false, lamp.color * lamp.power)
				lights[entry.room - Sidecar.FIRST_ROOM_ID].append_array(light)
	for of_room: PackedColorArray in lights:
		of_rooms.append(_add_list(of_room, true))
	# A leaf takes the lights of both its sides. Each face is turned away from the other side's.
	for house: Dictionary in house_entries:
		for door: Dictionary in house.doors:
			var of_both := PackedColorArray()
			for room_id: Variant in door.rooms:
				if room_id != null:
					of_both.append_array(lights[room_id - Sidecar.FIRST_ROOM_ID])
			of_doors[door.key] = _add_list(of_both, null not in door.rooms)


func _add_list(lights: PackedColorArray, is_indoors: bool) -> int:
	var offset := _start + texels.size()
	texels.append(Color(lights.size() >> 1, float(is_indoors), 0.0))
	texels.append_array(lights)
	return offset


static func _window_lights(room: Room) -> PackedColorArray:
	var lights := PackedColorArray()
	for opening: Opening in room.openings:
		if opening.is_window:
			var area := minf(opening.size.x * opening.size.y, MAX_WINDOW_AREA)
			lights.append_array(_light(opening.center, true, DAYLIGHT * area))
	return lights


static func _light(position: Vector3, is_window: bool, color: Color) -> PackedColorArray:
	return [Color(position.x, position.y, position.z, float(is_window)), color]
