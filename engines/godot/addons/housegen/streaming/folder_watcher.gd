@tool
extends RefCounted
## Notices when a bake has replaced a folder's world.json.

const Bake := preload("../files/bake.gd")

const INTERVAL_MSEC := 300
## A file's time counts whole seconds, so a file this new is read even if its time is the same.
const RECENT_SECONDS := 3

var _next_check := 0
var _modified := 0
var _missing_checks := 0


## Whether the folder's world.json is no longer the one that `bake` was read from.
func has_changed(bake: Bake) -> bool:
	if Time.get_ticks_msec() < _next_check:
		return false
	_next_check = Time.get_ticks_msec() + INTERVAL_MSEC
	var path := bake.folder.path_join(Bake.INDEX_FILE)
	if not FileAccess.file_exists(path):
		# A bake takes the file away while it moves the others into place.
		_missing_checks += 1
		var is_gone := _missing_checks * INTERVAL_MSEC > RECENT_SECONDS * 1000
		return is_gone and not bake.text.is_empty()
	var modified := FileAccess.get_modified_time(path)
	var is_recent := absf(Time.get_unix_time_from_system() - modified) < RECENT_SECONDS
	var is_suspect := is_recent or modified != _modified or _missing_checks > 0
	_modified = modified
	_missing_checks = 0
	return is_suspect and Bake.read_index(bake.folder) != bake.text
