@tool
extends RefCounted
## One of a bake's binary glTF files.
##
## Godot's GLTFDocument would decode every texture again for each file, and drop the scene's
## extras. A merged bake has plain, tightly packed accessors, so they are read here instead.

const Json := preload("json.gd")
const Reader := preload("reader.gd")

const MAGIC := 0x46546C67
## The bytes before the JSON: the file's header, and the JSON chunk's.
const JSON_START := 20
const CHUNK_HEADER_SIZE := 8
const UNSIGNED_BYTE := 5121
const UNSIGNED_SHORT := 5123
const UNSIGNED_INT := 5125
const FLOAT := 5126
const COMPONENT_SIZES := {UNSIGNED_BYTE: 1, UNSIGNED_SHORT: 2, UNSIGNED_INT: 4, FLOAT: 4}
const COMPONENT_COUNTS := {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}

## The file's JSON. It is empty if the file could not be read.
var json: Dictionary

var _bytes: PackedByteArray
var _binary_start: int


func _init(reader: Reader, file: String) -> void:
	_bytes = reader.read_bytes(file)
	var is_glb := _bytes.size() > JSON_START and _bytes.decode_u32(0) == MAGIC
	var parser := JSON.new()
	if is_glb and _bytes.decode_u32(8) == _bytes.size():
		var json_end := JSON_START + _bytes.decode_u32(12)
		_binary_start = json_end + CHUNK_HEADER_SIZE
		parser.parse(_bytes.slice(JSON_START, json_end).get_string_from_utf8())
	if parser.data is Dictionary:
		json = parser.data
	else:
		reader.fail_as_damaged(reader.path_of(file))


## The nodes that have a mesh and this `extras.role`.
func nodes_with_role(role: String) -> Array[Dictionary]:
	var nodes: Array[Dictionary] = []
	for node: Dictionary in json.get("nodes", []):
		if node.has("mesh") and node.get("extras", {}).get("role") == role:
			nodes.append(node)
	return nodes


## The primitives of all the nodes that have this `extras.role`.
func primitives_with_role(role: String) -> Array[Dictionary]:
	var primitives: Array[Dictionary] = []
	for node: Dictionary in nodes_with_role(role):
		primitives.append_array(json.meshes[node.mesh].primitives)
	return primitives


func view_bytes(index: int) -> PackedByteArray:
	var view: Dictionary = json.bufferViews[index]
	var start: int = _binary_start + view.get("byteOffset", 0)
	return _bytes.slice(start, start + view.byteLength)


func accessor_bytes(index: int) -> PackedByteArray:
	var accessor: Dictionary = json.accessors[index]
	var view: Dictionary = json.bufferViews[accessor.bufferView]
	var start: int = _binary_start + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
	var size: int = COMPONENT_SIZES[int(accessor.componentType)] * COMPONENT_COUNTS[accessor.type]
	return _bytes.slice(start, start + size * accessor.count)


func positions(primitive: Dictionary) -> PackedVector3Array:
	return accessor_bytes(primitive.attributes.POSITION).to_vector3_array()


func bounds(primitive: Dictionary) -> AABB:
	var accessor: Dictionary = json.accessors[primitive.attributes.POSITION]
	return AABB(Json.vector(accessor.min), Vector3.ZERO).expand(Json.vector(accessor.max))


## A primitive's indices, with each triangle wound clockwise as Godot's front faces are.
func indices(primitive: Dictionary) -> PackedInt32Array:
	var bytes := accessor_bytes(primitive.indices)
	var corners: PackedInt32Array
	if json.accessors[primitive.indices].componentType == UNSIGNED_INT:
		corners = bytes.to_int32_array()
	else:
		corners.resize(bytes.size() >> 1)
		for index: int in corners.size():
			corners[index] = bytes.decode_u16(2 * index)
	for first: int in range(0, corners.size(), 3):
		var corner := corners[first]
		corners[first] = corners[first + 2]
		corners[first + 2] = corner
	return corners
