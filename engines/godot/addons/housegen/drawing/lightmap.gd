@tool
extends RefCounted
## The baked light of one level: the sky's image and the lamps'. They are decoded on a worker
## thread.

const Glb := preload("../files/glb.gd")
const Reader := preload("../files/reader.gd")

## The images' indices in the level's file.
var image_indices: PackedInt32Array = []

var _images: Array[Image] = []
var _textures: Array[ImageTexture] = []
var _lamp_scale: float


## `textures` is the `lightmap` of the scene's extras.
func _init(glb: Glb, textures: Dictionary, reader: Reader) -> void:
	_lamp_scale = reader.bake.lamp_scale
	for texture: int in [textures.sky, textures.lamps]:
		image_indices.append(glb.json.textures[texture].source)
		var bytes := glb.view_bytes(glb.json.images[image_indices[-1]].bufferView)
		_images.append(Image.new())
		if _images[-1].load_png_from_buffer(bytes) != OK:
			reader.fail_as_damaged("A lightmap of " + reader.path_of(""))
			return
	# The graphics card needs four channels, and would convert them on the main thread.
	_images[1].convert(Image.FORMAT_RGBA8)


## A copy of a material that this lightmap lights. Call this on the main thread.
func light(material: ShaderMaterial) -> ShaderMaterial:
	if _textures.is_empty():
		_textures.assign(_images.map(ImageTexture.create_from_image))
		_images = []
	var lit: ShaderMaterial = material.duplicate()
	lit.set_shader_parameter("sky_map", _textures[0])
	lit.set_shader_parameter("lamp_map", _textures[1])
	lit.set_shader_parameter("lamp_scale", _lamp_scale)
	return lit
