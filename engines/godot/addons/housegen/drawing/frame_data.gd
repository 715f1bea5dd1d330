@tool
extends RefCounted
## A texture of two texels, with the data that the shader reads for the whole town and that may
## change in any frame.
##
## The first has the night's brightness, the day's, and in its alpha the address of the camera's
## house. The second has the colour of a lit pane.

var texture: ImageTexture
## The brightness of lamps and lit panes. It is 0 by day.
var night := 0.0
## The brightness of the sunlight that rooms scatter.
var day := 0.0
## The address in the records of the house that the camera is in, or 0.
var entered := 0
var lit_pane := Color.BLACK

var _image := Image.create_empty(2, 1, false, Image.FORMAT_RGBAF)
var _uploaded := PackedByteArray()


func _init() -> void:
	texture = ImageTexture.create_from_image(_image)


## Sends the data to the graphics card, if it has changed.
func upload() -> void:
	_image.set_pixel(0, 0, Color(night, day, 0.0, entered))
	_image.set_pixel(1, 0, lit_pane)
	if _image.get_data() != _uploaded:
		_uploaded = _image.get_data().duplicate()
		texture.update(_image)
