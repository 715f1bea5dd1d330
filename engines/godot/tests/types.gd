extends "check.gd"
## Loads every script, with untyped declarations as errors.


func run() -> void:
	await process_frame
	var level: int = ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration")
	expect(level == 2, "untyped declarations are errors")
	var paths := _scripts_in("res://")
	var broken := paths.filter(func(path: String) -> bool: return not load(path).can_instantiate())
	expect(
		paths.size() > 40 and broken.is_empty(), "%d scripts compile %s" % [paths.size(), broken]
	)


func _scripts_in(folder: String) -> Array[String]:
	var paths: Array[String] = []
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			paths.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		paths.append_array(_scripts_in(folder.path_join(inner)))
	return paths
