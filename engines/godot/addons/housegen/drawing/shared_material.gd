@tool
extends RefCounted
## One glTF material that any number of levels share, as the town's shader needs it.

const Json := preload("../files/json.gd")
const SharedImage := preload("shared_image.gd")

const NEAREST := 9728
const CLAMP_TO_EDGE := 33071
## The value that stands in for a glossiness map, since the shader has no slot for one.
const MEAN_GLOSSINESS := 0.5

var name: String
var is_blended: bool
var is_masked: bool
## The text that goes before town.gdshaderinc: the render modes and the defines.
var header: String
## The shader's uniforms, except for its maps.
var uniforms: Dictionary[String, Variant] = {}
## The image of each map, by its uniform's name.
var maps: Dictionary[String, SharedImage] = {}
## The material itself. materials.gd makes it on the main thread.
var material: ShaderMaterial

var _defines: PackedStringArray = []
var _sampler: Dictionary


## `image_of` gives the SharedImage of one of the textures in `gltf`. If `has_lightmap`, the
## occlusion texture is that, which each level binds for itself.
func _init(source: Dictionary, gltf: Dictionary, image_of: Callable, has_lightmap: bool) -> void:
	name = source.get("name", "")
	var extensions: Dictionary = source.get("extensions", {})
	var core := _metallic_roughness(source)
	var glass: Dictionary = extensions.get("KHR_materials_transmission", {})
	var marks: Dictionary = source.extras if source.get("extras") is Dictionary else {}
	var strength: Dictionary = extensions.get("KHR_materials_emissive_strength", {})
	var emission := Json.vector(source.get("emissiveFactor", [0, 0, 0]))
	var color := Json.color(core.get("baseColorFactor", [1, 1, 1, 1]))
	var transmits: bool = glass.get("transmissionFactor", 0.0) > 0.0
	if transmits and source.get("alphaMode", "OPAQUE") == "OPAQUE":
		color.a = 1.0
	is_blended = transmits or source.get("alphaMode") == "BLEND"
	is_masked = not is_blended and source.get("alphaMode") == "MASK"
	uniforms = {
		"color_factor": Vector4(color.r, color.g, color.b, color.a),
		"emission_factor": emission * strength.get("emissiveStrength", 1.0),
		"metallic_factor": core.get("metallicFactor", 1.0),
		"roughness_factor": core.get("roughnessFactor", 1.0),
		"transmission_factor": glass.get("transmissionFactor", 0.0),
		"normal_scale": source.get("normalTexture", {}).get("scale", 1.0),
		"occlusion_strength": source.get("occlusionTexture", {}).get("strength", 1.0),
		"alpha_cutoff": source.get("alphaCutoff", 0.5),
		"saturation": marks.get("tint", -1.0),
	}

	# A lit pane with no emissive map shines through its colour map.
	var glow_fallback: Variant = core.get("baseColorTexture") if marks.get("pane") else null
	var slots: Dictionary[String, Variant] = {
		"color": core.get("baseColorTexture"),
		"emission": source.get("emissiveTexture", glow_fallback),
		"metal": core.get("metallicRoughnessTexture"),
		"normal": source.get("normalTexture"),
		"occlusion": null if has_lightmap else source.get("occlusionTexture"),
		"transmission": glass.get("transmissionTexture"),
	}
	for map: String in slots:
		if slots[map] != null:
			_add_map(map, slots[map], gltf, image_of)

	var flags: Dictionary[String, bool] = {
		"IS_PANE": marks.get("pane", false),
		"IS_PAINTED": marks.get("painted", false),
		"GLOWS": uniforms.emission_factor != Vector3.ZERO,
		"HAS_LIGHTMAP": has_lightmap,
		"TRANSMITS": transmits,
		"IS_BLENDED": is_blended,
		"IS_MASKED": is_masked,
	}
	for flag: String in flags:
		if flags[flag]:
			_defines.append(flag)
	_write_header(source.get("doubleSided", false), "KHR_materials_unlit" in extensions)


## Text that is equal for two materials only if they look the same.
func get_key() -> String:
	var image_keys := maps.values().map(func(image: SharedImage) -> String: return image.key)
	return str(name, header, uniforms, image_keys)


## The metallic-roughness fields. A specular-glossiness material is converted to them.
static func _metallic_roughness(source: Dictionary) -> Dictionary:
	var gloss: Variant = source.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness")
	if gloss == null:
		return source.get("pbrMetallicRoughness", {})
	var map_factor := MEAN_GLOSSINESS if "specularGlossinessTexture" in gloss else 1.0
	return {
		"baseColorFactor": gloss.get("diffuseFactor", [1, 1, 1, 1]),
		"baseColorTexture": gloss.get("diffuseTexture"),
		"metallicFactor": 0.0,
		"roughnessFactor": 1.0 - gloss.get("glossinessFactor", 1.0) * map_factor,
	}


func _add_map(map: String, slot: Dictionary, gltf: Dictionary, image_of: Callable) -> void:
	var texture: Dictionary = gltf.textures[slot.index]
	# Samplers are part of the shader, so the first map's serves for all, which keeps shaders few.
	if maps.is_empty() and "sampler" in texture:
		_sampler = gltf.samplers[texture.sampler]
	maps[map + "_map"] = image_of.call(texture.source)
	if map in ["metal", "normal", "occlusion"]:
		_defines.append("HAS_%s_MAP" % map.to_upper())

	var mapping: Dictionary = slot.get("extensions", {}).get("KHR_texture_transform", {})
	var offset: Array = mapping.get("offset", [0, 0])
	var scale: Array = mapping.get("scale", [1, 1])
	var turn := Basis(Vector3.BACK, -mapping.get("rotation", 0.0))
	var uv_set: float = mapping.get("texCoord", slot.get("texCoord", 0))
	var last_column := Vector3(offset[0], offset[1], uv_set)
	uniforms[map + "_uv"] = Basis(turn.x * scale[0], turn.y * scale[1], last_column)


func _write_header(is_double_sided: bool, is_unlit: bool) -> void:
	var is_nearest: bool = _sampler.get("magFilter", 0) == NEAREST
	var wraps: Array = [_sampler.get("wrapS", 0), _sampler.get("wrapT", 0)]
	var is_clamped := wraps.all(func(wrap_mode: int) -> bool: return wrap_mode == CLAMP_TO_EDGE)
	_defines.append("FILTER filter_%s_mipmap_anisotropic" % ("nearest" if is_nearest else "linear"))
	_defines.append("REPEAT repeat_%s" % ("disable" if is_clamped else "enable"))
	var modes := "cull_disabled" if is_double_sided else "cull_back"
	header = "shader_type spatial;\nrender_mode %s%s;\n" % [modes, ", unshaded" if is_unlit else ""]
	for define: String in _defines:
		header += "#define %s\n" % define
