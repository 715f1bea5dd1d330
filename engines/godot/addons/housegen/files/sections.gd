@tool
extends RefCounted
## A file that is made of tagged sections, as rooms.bin and ground.bin are.

const Bake := preload("bake.gd")
const Reader := preload("reader.gd")

const HEADER_SIZE := 16

var stream := StreamPeerBuffer.new()
## The offset of each section's contents, by its tag.
var offsets: Dictionary[String, int] = {}


## `magic` is the first four bytes of the file, and `required` the tags that it must have.
func _init(reader: Reader, file: String, magic: String, required: Array[String]) -> void:
	var bytes := reader.read_bytes(file)
	var has_magic := bytes.size() > HEADER_SIZE and bytes.slice(0, 4) == magic.to_ascii_buffer()
	if has_magic and bytes.decode_u32(4) > Bake.FORMAT:
		reader.fail(Bake.NEWER % reader.path_of(file))
	elif has_magic and Reader.has_crc32(bytes.slice(HEADER_SIZE), bytes.decode_u32(12)):
		var start := HEADER_SIZE
		while start < bytes.size():
			offsets.get_or_add(bytes.slice(start, start + 4).get_string_from_ascii(), start + 8)
			start += 8 + bytes.decode_u32(start + 4)
		stream.data_array = bytes
	if not offsets.has_all(required):
		reader.fail_as_damaged(reader.path_of(file))


## The stream, at the start of a section.
func open(tag: String) -> StreamPeerBuffer:
	stream.seek(offsets[tag])
	return stream
