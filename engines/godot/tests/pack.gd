extends "check.gd"
## Checks that an exported pack holds its towns, and nothing else of their folders.


func run() -> void:
	await process_frame
	for folder: String in ["res://town", "res://hut"]:
		var bake := Town.Bake.new(folder)
		var listed: Array = bake.shared_hashes.keys() + ["world.json"]
		for chunk: Town.Chunk in bake.chunks:
			listed.append_array(chunk.hashes.keys().map(chunk.path.path_join))
		var files := files_in(folder)
		var strays := files.filter(
			func(path: String) -> bool: return path.trim_prefix(folder + "/") not in listed
		)
		expect(
			bake.error.is_empty() and strays.is_empty(), "%s has no strays %s" % [folder, strays]
		)
		expect(folder + "/report.html" not in files, "and no report")
	expect(
		not DirAccess.dir_exists_absolute("res://.godot/imported"), "nothing imported is shipped"
	)
