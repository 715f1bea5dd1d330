@tool
extends RefCounted
## A baked folder's world.json: the settings of the bake, and its cells and ground tiles.

const Chunk := preload("chunk.gd")
const Json := preload("json.gd")

## The newest format of the baked files that this addon reads.
const FORMAT := 1
const INDEX_FILE := "world.json"
const NEWER := "%s is from a newer housegen. Run `housegen godot` on this project to update it."
## The colour of a lit pane in a bake that does not give one.
const DEFAULT_LIT_PANE: Array[float] = [4.6, 1.75, 0.3]

var folder: String
## The text of world.json. It is empty if the file is missing.
var text: String
## Why the bake cannot be used, or "" if it can.
var error: String
var chunks: Array[Chunk] = []
## The hash of each file that chunks share, by its path in the folder.
var shared_hashes: Dictionary
## The hashes of the painted textures. Their names stay the same when their pixels change.
var painted_hashes: String
## The distances from a chunk's middle at which lod0, lod1 and lod2 end, in metres.
var level_ends: PackedFloat32Array
var street_door_distance: float
var inner_door_distance: float
var room_distance: float
var shadow_distance: float
## The name of the vertex attribute that holds a vertex's house and pane.
var trace: String
## The lamp light that a white texel of a lightmap stands for. It is 0 if the bake has no light.
var lamp_scale: float
var lit_pane: Color
var credits: PackedStringArray


func _init(baked_folder: String) -> void:
	folder = baked_folder
	text = read_index(folder)
	var parser := JSON.new()
	var world: Dictionary = {}
	if parser.parse(text) == OK and parser.data is Dictionary:
		world = parser.data
	error = _find_fault(world)
	if error.is_empty():
		_read(world)


## The text of a folder's world.json, or "" if it has none.
static func read_index(baked_folder: String) -> String:
	var path := baked_folder.path_join(INDEX_FILE)
	return FileAccess.get_file_as_string(path) if FileAccess.file_exists(path) else ""


func _find_fault(world: Dictionary) -> String:
	var path := folder.path_join(INDEX_FILE)
	if text.is_empty():
		return _describe_missing()
	if world.get("format") is float and world.format > FORMAT:
		return NEWER % path
	if not world.has_all(
		["format", "kit", "levels", "doors", "rooms", "shadows", "files", "cells"]
	):
		return "%s is damaged, or is not from housegen. Run `housegen bake` again." % path
	if world.files.has("shard.json"):
		return "%s is one shard of a town. Join the shards with `housegen merge`." % folder
	var remedies: PackedStringArray = []
	if world.get("mode") == "instanced":
		remedies.append("--mode merged")
	if world.get("compressed", false):
		remedies.append("--no-compress")
	var refusal := "%s is instanced or compressed, which Godot cannot load. Bake it again with %s."
	return "" if remedies.is_empty() else refusal % [folder, " ".join(remedies)]


func _describe_missing() -> String:
	if folder.is_empty():
		return "Set Folder to the folder that `housegen bake --out` wrote."
	var is_exported := FileAccess.file_exists("res://project.binary")
	if is_exported and folder.begins_with("res://"):
		return "%s was not exported. Enable the housegen plugin, and export again." % folder
	var out := ProjectSettings.globalize_path(folder)
	return "%s has no %s. Bake a town there: housegen bake --out %s" % [folder, INDEX_FILE, out]


func _read(world: Dictionary) -> void:
	for entry: Dictionary in world.cells:
		chunks.append(Chunk.new(entry, false))
	for entry: Dictionary in world.get("ground", []):
		chunks.append(Chunk.new(entry, true))
	shared_hashes = world.files
	for path: String in shared_hashes:
		if path.begins_with("textures/painted-"):
			painted_hashes += shared_hashes[path]
	level_ends = [world.levels.lod0, world.levels.lod1, world.levels.lod2]
	street_door_distance = world.doors.street
	inner_door_distance = world.doors.inner
	room_distance = world.rooms
	shadow_distance = world.shadows
	trace = world.get("trace", "TEXCOORD_1")
	lamp_scale = world.get("lamp_scale", 0.0)
	lit_pane = Json.color(world.get("lit_pane", DEFAULT_LIT_PANE))
	credits = world.get("attribution", [])
