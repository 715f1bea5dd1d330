extends "check.gd"
## Loads every script, with untyped declarations as errors.


func run() -> void:
	await process_frame
	var level: int = ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration")
	expect(level == 2, "untyped declarations are errors")
	var paths := files_in("res://").filter(func(path: String) -> bool: return path.ends_with(".gd"))
	var broken := paths.filter(func(path: String) -> bool: return not load(path).can_instantiate())
	expect(
		paths.size() > 40 and broken.is_empty(), "%d scripts compile %s" % [paths.size(), broken]
	)
