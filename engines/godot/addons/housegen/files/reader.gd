@tool
extends RefCounted
## Reads the files of one chunk, on any thread, and checks them against world.json.
##
## GDScript has no exceptions. A read that fails gives an empty value and sets [member error].

const Bake := preload("bake.gd")
const Chunk := preload("chunk.gd")

## The start of a gzip stream with no optional fields.
const GZIP_HEADER: PackedByteArray = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF]
## The most bytes in one uncompressed block of a gzip stream.
const MAX_STORED_BLOCK := 0xFFFF

var bake: Bake
var chunk: Chunk
## The message of the first read that failed, or "".
var error: String


func _init(of_bake: Bake, of_chunk: Chunk) -> void:
	bake = of_bake
	chunk = of_chunk


## The path of one of the chunk's files.
func path_of(file: String) -> String:
	return bake.folder.path_join(chunk.path).path_join(file)


func fail(message: String) -> void:
	if error.is_empty():
		error = message


func fail_as_damaged(path: String) -> void:
	fail("%s is damaged. Run `housegen bake` again." % path)


func read_bytes(file: String) -> PackedByteArray:
	var bytes := _read(path_of(file))
	if error.is_empty() and file in chunk.checksums and not has_crc32(bytes, chunk.checksums[file]):
		var stale := "%s is stale: it is not the file that world.json lists. Run `housegen bake` again."
		fail(stale % path_of(file))
	return bytes if error.is_empty() else PackedByteArray()


## Reads a JSON file, which must have all of `fields`.
func read_json(file: String, fields: Array[String]) -> Dictionary:
	var parser := JSON.new()
	var is_json := parser.parse(read_bytes(file).get_string_from_utf8()) == OK
	if not is_json or parser.data is not Dictionary or not parser.data.has_all(fields):
		fail_as_damaged(path_of(file))
	elif parser.data.get("format", 0) > Bake.FORMAT:
		fail(Bake.NEWER % path_of(file))
	return parser.data if error.is_empty() else {}


## Reads a file that chunks share, by its path in the baked folder.
func read_shared(path: String) -> PackedByteArray:
	return _read(bake.folder.path_join(path))


func _read(path: String) -> PackedByteArray:
	if not FileAccess.file_exists(path):
		fail("%s is missing. Run `housegen bake` again." % path)
		return PackedByteArray()
	return FileAccess.get_file_as_bytes(path)


## Whether some bytes have a checksum. Godot has no call for CRC-32, and a script would take
## seconds. Its gzip reader does check one, so the bytes are wrapped as a stream for that.
static func has_crc32(bytes: PackedByteArray, checksum: int) -> bool:
	var stream := StreamPeerBuffer.new()
	stream.put_data(GZIP_HEADER)
	for start: int in range(0, bytes.size(), MAX_STORED_BLOCK):
		var block := bytes.slice(start, start + MAX_STORED_BLOCK)
		stream.put_u8(int(start + block.size() == bytes.size()))
		stream.put_u16(block.size())
		stream.put_u16(MAX_STORED_BLOCK - block.size())
		stream.put_data(block)
	stream.put_u32(checksum)
	stream.put_u32(bytes.size())
	if bytes.is_empty():
		return false
	return not stream.data_array.decompress(bytes.size(), FileAccess.COMPRESSION_GZIP).is_empty()
