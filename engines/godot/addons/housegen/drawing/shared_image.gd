@tool
extends RefCounted
## One image that any number of materials share. It is decoded on a worker thread.

const PNG_SIGNATURE: PackedByteArray = [0x89, 0x50, 0x4E, 0x47]

## A hash of the image's file.
var key: String

var _mutex := Mutex.new()
var _is_decoded := false
var _image := Image.new()
var _texture: ImageTexture


## Decodes the file that `read` gives, unless that has been done. Returns false if it is damaged.
func decode(read: Callable) -> bool:
	_mutex.lock()
	if not _is_decoded:
		var bytes: PackedByteArray = read.call()
		if bytes.slice(0, PNG_SIGNATURE.size()) == PNG_SIGNATURE:
			_is_decoded = _image.load_png_from_buffer(bytes) == OK
		elif not bytes.is_empty():
			_is_decoded = _image.load_jpg_from_buffer(bytes) == OK
		if _is_decoded:
			# The graphics card needs four channels, and would convert them on the main thread.
			_image.convert(Image.FORMAT_RGBA8)
			_image.generate_mipmaps()
	_mutex.unlock()
	return _is_decoded


## The texture. Call this on the main thread, after [method decode].
func get_texture() -> ImageTexture:
	if _texture == null:
		_texture = ImageTexture.create_from_image(_image)
		_image = null
	return _texture
