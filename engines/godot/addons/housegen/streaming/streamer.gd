@tool
extends RefCounted
## Loads and frees the parts of a town as the camera and the bodies move, nearest first.

const Bake := preload("../files/bake.gd")
const Chunk := preload("../files/chunk.gd")
const ChunkSlots := preload("chunk_slots.gd")
const Level := preload("../drawing/level.gd")
const Slot := preload("slot.gd")

## The most parts that are loaded at once.
const MAX_LOADS := 16
## How far the eye or a body moves before the plan is made again, in metres.
const REPLAN_DISTANCE := 0.5
## The main thread's least time for loading in each frame, in microseconds, and its share of a slow
## frame. With a fixed time alone, a slow machine would take minutes.
const MIN_FRAME_BUDGET := 2_000
const FRAME_SHARE := 0.1
## The factor on that time while something near is missing, as at the start or after a teleport.
const OVERDUE_FACTOR := 8

## Makes a level from a chunk and a file's name.
var make_level: Callable
## Makes a site from a chunk.
var make_site: Callable
## The levels that show.
var shown_levels: Array[Level] = []
## Why a part that is wanted cannot be loaded, or "".
var error := ""

var _chunks: Dictionary[String, ChunkSlots] = {}
var _waiting: Array[Slot] = []
var _loading: Array[Slot] = []
## The chunks that the last plan left with something to load.
var _unsettled: Array[ChunkSlots] = []
## The eye and then the bodies, as they were for the last plan.
var _planned_for: PackedVector3Array = []
var _is_outdated := true
## Whether all must load before the town is ready, as at the start and after a teleport or a rebake.
var _is_catching_up := true
var _last_advance := Time.get_ticks_usec()


## Takes up a new bake. A chunk whose files and `context` are the same keeps its parts.
func set_bake(bake: Bake, context: String) -> void:
	var earlier := _chunks
	_chunks = {}
	for chunk: Chunk in bake.chunks:
		_chunks[chunk.path] = earlier.get(chunk.path, ChunkSlots.new())
		_chunks[chunk.path].set_chunk(bake, chunk, context)
		earlier.erase(chunk.path)
	_clear_chunks(earlier.values())
	# The new bake may have mended the files that failed.
	for slots: ChunkSlots in _chunks.values():
		for slot: Slot in slots.get_slots():
			slot.error = ""


func clear() -> void:
	_clear_chunks(_chunks.values())
	_chunks.clear()


## Decides what to load. The first of `points` is the eye, and all are in the town's space.
func plan(points: PackedVector3Array, view_distance: float, solid_distance: float) -> void:
	if not _is_outdated and not _has_moved(points):
		return
	var has_jumped := (
		_planned_for.is_empty() or points[0].distance_to(_planned_for[0]) > ChunkSlots.PREFETCH
	)
	_planned_for = points
	_is_outdated = false
	_unsettled.clear()
	_waiting.clear()
	for slots: ChunkSlots in _chunks.values():
		slots.plan_levels(points[0], view_distance, make_level)
		slots.plan_site(points, solid_distance, make_site)
		var waiting := slots.get_slots().filter(_is_waiting)
		_waiting.append_array(waiting)
		if not waiting.is_empty() or not slots.is_ready():
			_unsettled.append(slots)
	_waiting.sort_custom(func(a: Slot, b: Slot) -> bool: return a.distance > b.distance)
	_is_catching_up = _is_catching_up or has_jumped or _unsettled.any(_has_gap)
	_list_shown_levels()
	_find_error()


## Goes on with the loads for one frame. New parts become children of `parent`.
func advance(parent: Node) -> void:
	var is_overdue := _unsettled.any(_has_gap)
	var now := Time.get_ticks_usec()
	var budget := maxi(MIN_FRAME_BUDGET, int(FRAME_SHARE * (now - _last_advance)))
	var deadline := now + budget * (OVERDUE_FACTOR if is_overdue else 1)
	for slot: Slot in _loading.duplicate():
		slot.advance(parent, deadline)
		if slot.next == null:
			_loading.erase(slot)
			_is_outdated = true
	while _loading.size() < MAX_LOADS and not _waiting.is_empty():
		_loading.append(_waiting.pop_back())
		_loading[-1].start()
	_last_advance = Time.get_ticks_usec()


## Whether the town has caught up. It stays so while it loads ahead of a moving camera.
func is_ready() -> bool:
	if _is_catching_up and not _is_outdated:
		_is_catching_up = _unsettled.any(
			func(slots: ChunkSlots) -> bool: return not slots.is_ready()
		)
	return not _is_catching_up


## Whether every site within `reach` of a global point has loaded, with the town where it now is.
func has_sites_at(point: Vector3, reach: float, town_transform: Transform3D) -> bool:
	var local := point * town_transform
	for slots: ChunkSlots in _chunks.values():
		if slots.chunk.distance_to_bounds(local) > reach:
			continue
		var placed := town_transform.translated_local(slots.chunk.origin)
		if slots.site.part == null or slots.site.part.chunk_transform != placed:
			return false
	return true


func _has_moved(points: PackedVector3Array) -> bool:
	if points.size() != _planned_for.size():
		return true
	for index: int in points.size():
		if points[index].distance_to(_planned_for[index]) > REPLAN_DISTANCE:
			return true
	return false


func _is_waiting(slot: Slot) -> bool:
	return not slot.is_current() and slot.next == null and slot.error.is_empty()


## Whether something near is missing altogether, so that a player is waiting for it.
func _has_gap(slots: ChunkSlots) -> bool:
	var is_near := slots.site.distance < ChunkSlots.PREFETCH
	return is_near and (slots.site.part == null or slots.get_shown() == null)


func _list_shown_levels() -> void:
	shown_levels.clear()
	for slots: ChunkSlots in _chunks.values():
		if slots.get_shown() != null:
			shown_levels.append(slots.get_shown())


func _find_error() -> void:
	error = ""
	for slots: ChunkSlots in _unsettled:
		for slot: Slot in slots.get_slots():
			error = slot.error if error.is_empty() else error


func _clear_chunks(chunks: Array[ChunkSlots]) -> void:
	for slots: ChunkSlots in chunks:
		for slot: Slot in slots.get_slots():
			slot.clear()
			_loading.erase(slot)
	_waiting.clear()
	_unsettled.clear()
	shown_levels.clear()
	error = ""
	_is_outdated = true
	_is_catching_up = true
