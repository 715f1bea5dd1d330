@tool
extends RefCounted
## Finds the baked folders in a project.

const Bake := preload("../files/bake.gd")

const IGNORE_FILE := ".gdignore"


## The baked folders under `folder`. Hidden folders, and others that Godot ignores, are left out.
static func find(folder := "res://") -> PackedStringArray:
	var has_cells := DirAccess.dir_exists_absolute(folder.path_join("cells"))
	if has_cells and FileAccess.file_exists(folder.path_join(Bake.INDEX_FILE)):
		return [folder]
	var found := PackedStringArray()
	if not FileAccess.file_exists(folder.path_join(IGNORE_FILE)):
		for inner: String in DirAccess.get_directories_at(folder):
			if not inner.begins_with("."):
				found.append_array(find(folder.path_join(inner)))
	return found


## Keeps the editor from importing the baked folders. The addon reads their files as they are. An
## import would be slow, and would leave copies of the textures to be shipped.
static func exclude_from_import() -> void:
	for folder: String in find():
		if folder != "res://" and not FileAccess.file_exists(folder.path_join(IGNORE_FILE)):
			FileAccess.open(folder.path_join(IGNORE_FILE), FileAccess.WRITE)
