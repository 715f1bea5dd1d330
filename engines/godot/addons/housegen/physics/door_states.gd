@tool
extends RefCounted
## The state of every door of a town, by its key. It outlives the doors' nodes, so a door keeps its
## state when its cell is unloaded or baked again. Only what differs from the bake is held.

## Emitted when a door is locked or unlocked, or is told to open or to shut.
signal changed(key: String)

## Counts every movement of a leaf.
var revision := 0
## Counts the times that a leaf has left its frame, or come back to it.
var shut_revision := 0

var _openness: Dictionary[String, float] = {}
var _wants_open: Dictionary[String, bool] = {}
## The locks that the game has set. Any other door is as its plan says.
var _locks: Dictionary[String, bool] = {}


func get_openness(key: String) -> float:
	return _openness.get(key, 0.0)


func set_openness(key: String, openness: float) -> void:
	revision += 1
	if (openness == 0.0) != (get_openness(key) == 0.0):
		shut_revision += 1
	if openness == 0.0:
		_openness.erase(key)
	else:
		_openness[key] = openness


func wants_open(key: String) -> bool:
	return key in _wants_open


func set_wants_open(key: String, is_wanted: bool) -> void:
	if is_wanted:
		_wants_open[key] = true
	else:
		_wants_open.erase(key)
	changed.emit(key)


func is_locked(key: String, starts_locked: bool) -> bool:
	return _locks.get(key, starts_locked)


func set_locked(key: String, locks: bool) -> void:
	_locks[key] = locks
	changed.emit(key)


func save() -> Dictionary:
	var saved := {}
	for key: String in _changed_keys():
		saved[key] = {"open": wants_open(key), "openness": get_openness(key)}
		if key in _locks:
			saved[key].locked = _locks[key]
	return saved


## Replaces every door's state. Returns false, and changes nothing, if `saved` is not from `save`.
func restore(saved: Dictionary) -> bool:
	if not saved.keys().all(func(key: Variant) -> bool: return _is_saved_door(key, saved[key])):
		return false
	var earlier := _changed_keys()
	_openness.clear()
	_wants_open.clear()
	_locks.clear()
	for key: String in saved:
		set_openness(key, clampf(saved[key].openness, 0.0, 1.0))
		if saved[key].open:
			_wants_open[key] = true
		if "locked" in saved[key]:
			_locks[key] = saved[key].locked
	revision += 1
	shut_revision += 1
	for key: String in earlier + _changed_keys():
		changed.emit(key)
	return true


static func _is_saved_door(key: Variant, state: Variant) -> bool:
	if key is not String or state is not Dictionary:
		return false
	var has_openness: bool = state.get("openness") is float or state.get("openness") is int
	return has_openness and state.get("open") is bool and state.get("locked", false) is bool


func _changed_keys() -> Array:
	var keys := {}
	for by_key: Dictionary in [_openness, _wants_open, _locks]:
		keys.merge(by_key)
	return keys.keys()
