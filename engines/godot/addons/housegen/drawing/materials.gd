@tool
extends RefCounted
## Keeps each of a town's materials, shaders and textures in memory once, for as long as a level
## uses it.

const FrameData := preload("frame_data.gd")
const Glb := preload("../files/glb.gd")
const Lightmap := preload("lightmap.gd")
const SharedImage := preload("shared_image.gd")
const Reader := preload("../files/reader.gd")
const Records := preload("records.gd")
const SharedMaterial := preload("shared_material.gd")
const SHADER_BODY := preload("town.gdshaderinc")

var records := Records.new()
var frame_data := FrameData.new()
## The material of the meshes that only cast shadows. Both sides cast, since walls are thin shells.
var shadow_material := StandardMaterial3D.new()

var _mutex := Mutex.new()
## The images and the materials that are in use, by their keys.
var _in_use: Dictionary[String, WeakRef] = {}
var _shaders: Dictionary[String, Shader] = {}


func _init() -> void:
	shadow_material.cull_mode = BaseMaterial3D.CULL_DISABLED


## Reads all the materials of a file, on any thread. `lightmap` is the file's, or null. It is left
## out of the materials, so that levels can share them.
func read(glb: Glb, reader: Reader, lightmap: Lightmap) -> Array[SharedMaterial]:
	var images: Array[SharedImage] = []
	for image: Dictionary in glb.json.get("images", []):
		var is_lightmap := lightmap != null and images.size() in lightmap.image_indices
		images.append(null if is_lightmap else _read_image(image, glb, reader))
	var materials: Array[SharedMaterial] = []
	for source: Dictionary in glb.json.get("materials", []):
		var shared := SharedMaterial.new(source, glb.json, images.get, lightmap != null)
		materials.append(_share(shared.get_key(), shared))
	return materials


## The Godot material of a shared one. Call this on the main thread.
func get_material(shared: SharedMaterial) -> ShaderMaterial:
	if shared.material != null:
		return shared.material
	if shared.header not in _shaders:
		_shaders[shared.header] = Shader.new()
		_shaders[shared.header].code = shared.header + SHADER_BODY.code
	var material := ShaderMaterial.new()
	material.resource_name = shared.name
	material.shader = _shaders[shared.header]
	for uniform: String in shared.uniforms:
		material.set_shader_parameter(uniform, shared.uniforms[uniform])
	for map: String in shared.maps:
		material.set_shader_parameter(map, shared.maps[map].get_texture())
	material.set_shader_parameter("records", records.texture)
	material.set_shader_parameter("frame_data", frame_data.texture)
	shared.material = material
	return material


func _read_image(entry: Dictionary, glb: Glb, reader: Reader) -> SharedImage:
	var image := SharedImage.new()
	var read_file: Callable
	var path := "textures/" + str(entry.get("uri", "")).get_file()
	if "bufferView" in entry:
		var hashing := HashingContext.new()
		hashing.start(HashingContext.HASH_MD5)
		hashing.update(glb.view_bytes(entry.bufferView))
		image.key = hashing.finish().hex_encode()
		read_file = glb.view_bytes.bind(entry.bufferView)
	else:
		image.key = reader.bake.shared_hashes.get(path, path)
		read_file = reader.read_shared.bind(path)
	image = _share(image.key, image)
	if not image.decode(read_file):
		reader.fail_as_damaged("A texture of " + reader.path_of(""))
	return image


## The object that is in use under `key`. If there is none, `candidate` becomes it.
func _share(key: String, candidate: RefCounted) -> RefCounted:
	_mutex.lock()
	var known: RefCounted = _in_use[key].get_ref() if key in _in_use else null
	if known == null:
		_in_use[key] = weakref(candidate)
	_mutex.unlock()
	return candidate if known == null else known
