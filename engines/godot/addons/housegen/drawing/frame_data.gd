@tool
extends RefCounted
## A small texture of the data that the shader reads for the whole town, and that may change in
## any frame.
##
## Row 0 has the night's brightness, the day's, the number of outdoor lamps and the address of the
## camera's house. Then come the colour of a lit pane, and two corners of the camera's room with the
## address of its lights.
##
## Each later row is an outdoor lamp: its position and range, its colour, and the distance to the
## nearest wall in each direction.

const Lamp := preload("../houses/lamp.gd")

const MAX_LAMPS := 24
## This must equal LAMP_DIRECTIONS in town.gdshaderinc.
const DIRECTIONS := 128

var texture: ImageTexture
## The brightness of lamps and lit panes. It is 0 by day.
var night := 0.0
## The brightness of the daylight through windows.
var day := 0.0
var lamp_count := 0
var entered := Entered.new()
var lit_pane := Color.BLACK

var _image := Image.create_empty(2 + DIRECTIONS, 1 + MAX_LAMPS, false, Image.FORMAT_RGBAF)
var _uploaded := PackedByteArray()


## The room that the camera is in. Its addresses in the records are 0 outdoors.
class Entered:
	var house_address := 0
	var lights_address := 0
	## A box round the room, in global space.
	var bounds: AABB


func _init() -> void:
	texture = ImageTexture.create_from_image(_image)


func set_lamp(index: int, lamp: Lamp, strength: float) -> void:
	var row := 1 + index
	_image.set_pixel(0, row, Color(lamp.position.x, lamp.position.y, lamp.position.z, lamp.reach))
	_image.set_pixel(1, row, lamp.color * lamp.power * strength)
	_image.blit_rect(lamp.wall_distances, Rect2i(0, 0, DIRECTIONS, 1), Vector2i(2, row))


## Sends the data to the graphics card, if it has changed.
func upload() -> void:
	_image.set_pixel(0, 0, Color(night, day, lamp_count, entered.house_address))
	_image.set_pixel(1, 0, lit_pane)
	for index: int in 2:
		var corner := entered.bounds.position + entered.bounds.size * index
		_image.set_pixel(2 + index, 0, Color(corner.x, corner.y, corner.z, entered.lights_address))
	if _image.get_data() != _uploaded:
		_uploaded = _image.get_data().duplicate()
		texture.update(_image)
