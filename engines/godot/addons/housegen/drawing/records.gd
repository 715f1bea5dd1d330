@tool
extends RefCounted
## A texture of the data that the shader reads for each house and leaf.
##
## Keeping it here, and not in the materials, lets all the cells share each material. Each level
## reserves a block of texels, which holds these records:
##
## - A house has two texels: its look now, and the look that it was baked with.
## - A leaf has three texels. Two have the sky's light and the lamps', on its back and on its front.
##   The third has 1 if it is indoors.

## This must equal RECORDS_WIDTH in town.gdshaderinc.
const WIDTH := 1024
const HOUSE_SIZE := 2

var texture: ImageTexture

var _image := Image.create_empty(WIDTH, 1, false, Image.FORMAT_RGBAF)
var _is_changed := false
var _mutex := Mutex.new()
## The start and the end of each reserved block, in order. Address 0 stands for no record.
var _blocks: Array[Vector2i] = [Vector2i(0, 1)]


func _init() -> void:
	texture = ImageTexture.create_from_image(_image)


## Reserves a block of texels, on any thread, and gives its address.
func reserve(size: int) -> int:
	_mutex.lock()
	var next := 1
	while next < _blocks.size() and _blocks[next].x - _blocks[next - 1].y < size:
		next += 1
	var address := _blocks[next - 1].y
	_blocks.insert(next, Vector2i(address, address + size))
	_mutex.unlock()
	return address


func release(address: int) -> void:
	_mutex.lock()
	_blocks.remove_at(_blocks.bsearch(Vector2i(address, 0)))
	_mutex.unlock()


func write(address: int, texels: PackedColorArray) -> void:
	var rows := ceili(float(address + texels.size()) / WIDTH)
	if rows > _image.get_height():
		_image.crop(WIDTH, nearest_po2(rows))
	for index: int in texels.size():
		_image.set_pixelv(texel_of(address + index), texels[index])
	_is_changed = true


## Sends what has been written to the graphics card.
func upload() -> void:
	if _is_changed and texture.get_height() == _image.get_height():
		texture.update(_image)
	elif _is_changed:
		texture.set_image(_image)
	_is_changed = false


## The column and the row of an address.
static func texel_of(address: int) -> Vector2i:
	@warning_ignore("integer_division")
	return Vector2i(address % WIDTH, address / WIDTH)
