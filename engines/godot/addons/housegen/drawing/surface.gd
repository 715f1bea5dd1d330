@tool
extends RefCounted
## The vertices of one mesh surface, encoded on a worker thread as Godot stores them.
##
## Making a mesh from these is only a copy, which partial_mesh.gd relies on. The attributes are:
##
## - CUSTOM0, the vertex colour. Godot's own COLOR has too few bits to divide a tint out of, and
##   the Compatibility renderer misreads a custom attribute that is not made of 32-bit floats.
## - CUSTOM1, the bake's trace: the index of the vertex's house, and its pane's draw.
## - CUSTOM2, the address in records.gd of the level's first house, and 1 if the vertex is indoors.
## - CUSTOM3, the vertex's place in the level's lightmap.

const Glb := preload("../files/glb.gd")
const SharedMaterial := preload("shared_material.gd")

## The most vertices that Godot gives 16-bit indices.
const MAX_SHORT_INDEXED := 1 << 16
## The most pairs of floats in a vertex's attributes.
const MAX_PAIRS := 7
const MAX_UNORM := 65535.0
const COLOR_FORMATS := {
	Glb.UNSIGNED_BYTE: Image.FORMAT_RGBA8,
	Glb.UNSIGNED_SHORT: Image.FORMAT_RGBA16,
	Glb.FLOAT: Image.FORMAT_RGBAF,
}
const COLOR_ATTRIBUTE: int = (
	Mesh.ARRAY_FORMAT_CUSTOM0 | Mesh.ARRAY_CUSTOM_RGBA_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
)
const HOUSE_ATTRIBUTES: int = (
	Mesh.ARRAY_FORMAT_CUSTOM1
	| Mesh.ARRAY_CUSTOM_RG_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM1_SHIFT
	| Mesh.ARRAY_FORMAT_CUSTOM2
	| Mesh.ARRAY_CUSTOM_RG_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM2_SHIFT
)
const LIGHT_ATTRIBUTE: int = (
	Mesh.ARRAY_FORMAT_CUSTOM3 | Mesh.ARRAY_CUSTOM_RG_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM3_SHIFT
)

## The surface's material, or null if it only casts shadows.
var material: SharedMaterial
var bounds: AABB
## The number of bytes in each index.
var index_size: int

var _format: int = (
	Mesh.ARRAY_FORMAT_VERTEX | Mesh.ARRAY_FORMAT_INDEX | RenderingServer.ARRAY_FLAG_FORMAT_VERSION_2
)
var _vertex_count: int
var _vertex_data: PackedByteArray
var _attribute_data: PackedByteArray


func _init(positions: PackedVector3Array, box: AABB) -> void:
	bounds = box
	_vertex_count = positions.size()
	_vertex_data = positions.to_byte_array()
	index_size = 2 if _vertex_count <= MAX_SHORT_INDEXED else 4


## Adds a primitive's other attributes. `addresses` is empty if the primitive has no `trace`, and
## `light_uvs` is "" if it has no lightmap.
func add_attributes(
	glb: Glb,
	attributes: Dictionary,
	trace: String,
	light_uvs: String,
	addresses: PackedVector2Array
) -> void:
	_add_normals(glb, attributes)
	var columns: Array[PackedByteArray] = []
	if "TEXCOORD_0" in attributes and light_uvs != "TEXCOORD_0":
		_format |= Mesh.ARRAY_FORMAT_TEX_UV
		columns.append(_float_uvs(glb, attributes.TEXCOORD_0))
	var is_trace := not addresses.is_empty() and trace == "TEXCOORD_1"
	if "TEXCOORD_1" in attributes and not is_trace and light_uvs != "TEXCOORD_1":
		_format |= Mesh.ARRAY_FORMAT_TEX_UV2
		columns.append(_float_uvs(glb, attributes.TEXCOORD_1))
	_format |= COLOR_ATTRIBUTE
	columns.append(_float_colors(glb, attributes))
	if not addresses.is_empty():
		_format |= HOUSE_ATTRIBUTES
		columns.append(glb.accessor_bytes(attributes[trace]))
		columns.append(addresses.to_byte_array())
	if not light_uvs.is_empty():
		_format |= LIGHT_ATTRIBUTE
		columns.append(_float_uvs(glb, attributes[light_uvs]))
	_attribute_data = _interleaved(columns)


func encode_indices(indices: PackedInt32Array) -> PackedByteArray:
	if index_size == 4:
		return indices.to_byte_array()
	var bytes := PackedByteArray()
	bytes.resize(2 * indices.size())
	for index: int in indices.size():
		bytes.encode_u16(2 * index, indices[index])
	return bytes


## Makes a mesh with the indices that [method encode_indices] gave. Call this on the main thread.
func make_mesh(index_data: PackedByteArray, with_material: Material) -> ArrayMesh:
	@warning_ignore("integer_division")
	var stored := {
		"format": _format,
		"primitive": Mesh.PRIMITIVE_TRIANGLES,
		"aabb": bounds,
		"vertex_count": _vertex_count,
		"vertex_data": _vertex_data,
		"attribute_data": _attribute_data,
		"index_count": index_data.size() / index_size,
		"index_data": index_data,
		"material": with_material,
	}
	var mesh := ArrayMesh.new()
	# Scene files store a mesh in this property, so every later Godot reads this form.
	mesh.set("_surfaces", [stored])
	return mesh


## Appends the normals and tangents, in octahedral form with 16 bits for each coordinate.
func _add_normals(glb: Glb, attributes: Dictionary) -> void:
	_format |= Mesh.ARRAY_FORMAT_NORMAL | Mesh.ARRAY_FORMAT_TANGENT
	var normals := glb.accessor_bytes(attributes.NORMAL).to_vector3_array()
	var tangents := PackedVector4Array()
	if "TANGENT" in attributes:
		tangents = glb.accessor_bytes(attributes.TANGENT).to_vector4_array()
	var packed := PackedInt32Array()
	packed.resize(2 * _vertex_count)
	# A material with no normal map reads no tangent, so any valid one will do.
	packed.fill(-1)
	for index: int in _vertex_count:
		var normal := Vector2i(normals[index].octahedron_encode() * MAX_UNORM)
		packed[2 * index] = normal.x | normal.y << 16
	for index: int in tangents.size():
		var source := tangents[index]
		var folded := Vector3(source.x, source.y, source.z).octahedron_encode()
		# The upper half of y's range is for a positive sign, and the lower half for a negative one.
		folded.y = 0.5 + maxf(folded.y, 2.0 / MAX_UNORM) * 0.5 * source.w
		var tangent := Vector2i(folded * MAX_UNORM)
		# Godot takes (0, 1) as a sign that the mesh is compressed, and (1, 1) is the same
		# direction.
		packed[2 * index + 1] = (
			-1 if tangent == Vector2i(0, 0xFFFF) else tangent.x | tangent.y << 16
		)
	_vertex_data.append_array(packed.to_byte_array())


# The next three functions treat vertices as the rows of an image, so that their loops run natively.


## A UV set as floats. The file has either those or normalized 16-bit numbers.
func _float_uvs(glb: Glb, accessor: int) -> PackedByteArray:
	var bytes := glb.accessor_bytes(accessor)
	if int(glb.json.accessors[accessor].componentType) == Glb.FLOAT:
		return bytes
	var pairs := Image.create_from_data(1, _vertex_count, false, Image.FORMAT_RG16, bytes)
	pairs.convert(Image.FORMAT_RGF)
	return pairs.get_data()


func _float_colors(glb: Glb, attributes: Dictionary) -> PackedByteArray:
	var colors := Image.create_empty(1, _vertex_count, false, Image.FORMAT_RGBAF)
	if "COLOR_0" in attributes:
		var format: int = COLOR_FORMATS[int(glb.json.accessors[attributes.COLOR_0].componentType)]
		colors.set_data(1, _vertex_count, false, format, glb.accessor_bytes(attributes.COLOR_0))
		colors.convert(Image.FORMAT_RGBAF)
	else:
		colors.fill(Color.WHITE)
	return colors.get_data()


## Interleaves attributes that each have whole pairs of floats for a vertex.
func _interleaved(columns: Array[PackedByteArray]) -> PackedByteArray:
	var table := Image.create_empty(MAX_PAIRS, _vertex_count, false, Image.FORMAT_RGF)
	var used := 0
	for bytes: PackedByteArray in columns:
		@warning_ignore("integer_division")
		var pairs := bytes.size() / (8 * _vertex_count)
		var column := Image.create_from_data(pairs, _vertex_count, false, Image.FORMAT_RGF, bytes)
		table.blit_rect(column, Rect2i(0, 0, pairs, _vertex_count), Vector2i(used, 0))
		used += pairs
	return table.get_region(Rect2i(0, 0, used, _vertex_count)).get_data()
