@tool
extends RefCounted
## Decides what one chunk should have in memory, and which of its levels shows.

const Bake := preload("../files/bake.gd")
const Chunk := preload("../files/chunk.gd")
const Level := preload("../drawing/level.gd")
const Slot := preload("slot.gd")

const CELL_FILES: Array[String] = ["lod0.glb", "lod1.glb", "lod2.glb", "far.glb"]
## A tile keeps lod1 through the range of lod2.
const TILE_FILES: Array[String] = ["lod0.glb", "lod1.glb", "lod1.glb", "far.glb"]
## How far past a boundary the eye must go to switch a level, in metres. It prevents flicker.
const HYSTERESIS := 1.0
## A part is loaded this many metres before it is needed, and kept until it is twice as far.
const PREFETCH := 16.0
## A cell shows lod0 within this many metres of its houses, however far away its middle is.
const NEAR_HOUSES := 8.0

var chunk: Chunk
## The slot of each level that is wanted or shown, by the level's file.
var levels: Dictionary[String, Slot] = {}
var site := Slot.new()
## The file of the level that should show, or "" beyond the view distance.
var due_file := ""

var _bake: Bake
var _signature: String
var _shown_file := ""


## `context` is text that changes when anything outside the chunk's own files would change it.
func set_chunk(bake: Bake, entry: Chunk, context: String) -> void:
	_bake = bake
	chunk = entry
	_signature = str(entry.hashes, context).md5_text()


## The level that shows, or null.
func get_shown() -> Level:
	return levels[_shown_file].part if _shown_file in levels else null


func get_slots() -> Array[Slot]:
	var slots: Array[Slot] = levels.values()
	slots.append(site)
	return slots


## Chooses the levels for an eye in the town's space. `make_level` takes a chunk and a file's name.
func plan_levels(eye: Vector3, view_distance: float, make_level: Callable) -> void:
	var files := TILE_FILES if chunk.is_tile else CELL_FILES
	var distance := chunk.distance_to_bounds(eye)
	if due_file not in _files_within(eye, HYSTERESIS):
		due_file = files[_level_at(eye, 0.0)]
	var wanted := _files_within(eye, PREFETCH)
	if distance > view_distance + (PREFETCH if _shown_file else 0.0):
		due_file = ""
		wanted.clear()
	else:
		for file: String in _files_within(eye, 2 * PREFETCH):
			if file in levels:
				wanted.append(file)
	for file: String in wanted:
		if file not in levels:
			levels[file] = Slot.new()
		levels[file].make_part = make_level.bind(chunk, file)
		levels[file].distance = distance + (0.0 if file == due_file else Chunk.SIZE)
		levels[file].want(_signature)
	show_due_level()
	for file: String in levels.keys():
		if file not in wanted and file != _shown_file:
			levels[file].want("")
			if levels[file].next == null:
				levels.erase(file)
	if get_shown() != null:
		get_shown().set_casts_shadows(_casts_shadows(eye))


## Wants the site if one of `points` is within `reach`. `make_site` takes a chunk.
func plan_site(points: PackedVector3Array, reach: float, make_site: Callable) -> void:
	site.distance = INF
	for point: Vector3 in points:
		site.distance = minf(site.distance, chunk.distance_to_bounds(point))
	site.make_part = make_site.bind(chunk)
	site.want(_signature if site.distance <= reach + (PREFETCH if site.wanted else 0.0) else "")


## Shows the level that is due. Until that has loaded, the old one stays, so there is no gap.
func show_due_level() -> void:
	if due_file.is_empty() or levels[due_file].part != null:
		_shown_file = due_file
	for file: String in levels:
		if levels[file].part != null:
			levels[file].part.visible = file == _shown_file


func is_ready() -> bool:
	var is_shown := due_file.is_empty() or levels[due_file].is_current()
	var is_solid := site.is_current() and (site.part == null or site.part.is_in_effect())
	return is_shown and due_file == _shown_file and is_solid


## The level for an eye that is `bias` metres farther away.
func _level_at(eye: Vector3, bias: float) -> int:
	if _is_near_houses(eye, bias):
		return 0
	return _bake.level_ends.bsearch(chunk.distance_to_middle(eye) + bias)


func _is_near_houses(eye: Vector3, bias: float) -> bool:
	return chunk.distance_to_bounds(eye) <= maxf(NEAR_HOUSES - bias, 0.0)


## The files that could show if the eye moved by up to `margin` metres.
func _files_within(eye: Vector3, margin: float) -> Array[String]:
	var files := TILE_FILES if chunk.is_tile else CELL_FILES
	return files.slice(_level_at(eye, -margin), _level_at(eye, margin) + 1)


func _casts_shadows(eye: Vector3) -> bool:
	var bias := -HYSTERESIS if get_shown().casts_shadows else 0.0
	var is_near := chunk.distance_to_middle(eye) + bias <= _bake.shadow_distance
	return _bake.shadow_distance > 0.0 and (is_near or _is_near_houses(eye, bias))
