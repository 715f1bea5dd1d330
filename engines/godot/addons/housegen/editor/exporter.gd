@tool
extends EditorExportPlugin
## Puts each baked folder into an exported game: the files that world.json lists and the addon
## reads.

const Bake := preload("../files/bake.gd")
const BakedFolders := preload("baked_folders.gd")
const Chunk := preload("../files/chunk.gd")
const Reader := preload("../files/reader.gd")

## The files of a chunk that only housegen's tools and its Rust runtime read.
const UNUSED_FILES: Array[String] = ["plans.json", "placements.json"]

var _folders: PackedStringArray


func _get_name() -> String:
	return "housegen"


func _export_begin(
	_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int
) -> void:
	_folders = BakedFolders.find()
	for folder: String in _folders:
		if _is_excluded(folder.path_join(Bake.INDEX_FILE)):
			continue
		var error := _add_town(Bake.new(folder))
		if not error.is_empty():
			var severity := EditorExportPlatform.EXPORT_MESSAGE_ERROR
			get_export_platform().add_message(severity, "housegen", error)


## Leaves out what the editor imported from a baked folder before the folder was ignored.
func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	for folder: String in _folders:
		if folder != "res://" and path.begins_with(folder + "/"):
			skip()


## Whether the preset's filter of files to leave out matches a path, as Godot would match it.
func _is_excluded(path: String) -> bool:
	for pattern: String in get_export_preset().get_exclude_filter().split(",", false):
		var stripped := pattern.strip_edges()
		if path.matchn(stripped) or path.trim_prefix("res://").matchn(stripped):
			return true
	return false


## Adds a town's files, and gives the reason if one cannot be read.
func _add_town(bake: Bake) -> String:
	if not bake.error.is_empty():
		return bake.error
	add_file(bake.folder.path_join(Bake.INDEX_FILE), bake.text.to_utf8_buffer(), false)
	for chunk: Chunk in bake.chunks:
		var reader := Reader.new(bake, chunk)
		for file: String in chunk.hashes:
			if file not in UNUSED_FILES and file.is_valid_filename():
				add_file(reader.path_of(file), reader.read_bytes(file), false)
		if not reader.error.is_empty():
			return reader.error
	var shared_reader := Reader.new(bake, null)
	for path: String in bake.shared_hashes:
		if path == "textures/" + path.get_file():
			add_file(bake.folder.path_join(path), shared_reader.read_shared(path), false)
	return shared_reader.error
