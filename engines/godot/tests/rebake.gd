extends "check.gd"
## Bakes again while the game runs, and gives the town bakes that it must refuse.
##
## The arguments are the path of housegen, and a folder to work in.

var _loaded: PackedStringArray = []


func run() -> void:
	var folder := arguments[1].path_join("baked")
	_bake([_house("inn", 9, 1), _house("mill", 80, 1), _house("hut", 140, 1)], folder, [])
	await start(folder)
	main.villager.free()
	var key := street_doors("inn")[0].key
	town.lock_door(key)
	town.house_loaded.connect(func(house: Town.House) -> void: _loaded.append(house.name))
	var old_level := FileAccess.get_file_as_bytes(folder.path_join("cells/0_0/lod0.glb"))

	_bake([_house("inn", 9, 2), _house("mill", 80, 1), _house("hut", 140, 1)], folder, [])
	await until(func() -> bool: return "inn" in _loaded and town.is_ready())
	var inn := town.get_house("inn")
	expect(inn.rooms[-1].storey == 1, "a rebake gives the inn its new storey")
	expect(_loaded == PackedStringArray(["inn"]), "the mill's cell is not loaded again")
	var is_barred := town.find_path(inn.entrance, inn.rooms[0].stand).is_empty()
	expect(town.get_door(key).locked and is_barred, "the lock survives")
	expect(inn.extras == {"owner": "<b>Ann</b>"}, "the plan's extras reach the game")
	_bake([_house("inn", 9, 2), _house("mill", 80, 1)], folder, [])
	await until(func() -> bool: return town.get_house("hut") == null and town.is_ready())
	expect(town.get_house("hut") == null and town.get_house("mill") != null, "the hut is gone")

	_write(folder.path_join("cells/0_0/lod0.glb"), old_level)
	await _expect_refusal(folder, "lod0.glb is stale")
	DirAccess.remove_absolute(folder.path_join("cells/0_0/lod0.glb"))
	await _expect_refusal(folder, "lod0.glb is missing")
	_bake([_house("inn", 9, 3)], folder, [])
	await until(town.is_ready)
	await process_frame
	expect(town.error.is_empty(), "a new bake mends the town")

	town.scale *= 2
	await _expect_refusal(folder, "is scaled")
	town.scale /= 2
	await _expect_refusal(folder + "-none", "housegen bake --out")
	expect(town.save_doors().is_empty(), "another folder starts with its own doors")
	_bake([_house("inn", 9, 1)], folder, ["--mode", "instanced", "--compress"])
	await _expect_refusal(folder, "--mode merged --no-compress")
	_write(folder.path_join("world.json"), '{"format": 2}'.to_utf8_buffer())
	await _expect_refusal(folder, "newer housegen")
	_write(folder.path_join("world.json"), "<<<<<<< HEAD".to_utf8_buffer())
	await _expect_refusal(folder, "damaged")


func _house(house_name: String, x: int, storeys: int) -> Dictionary:
	var wings := [{"size": [4, 3], "storeys": storeys}]
	var extras := {"owner": "<b>Ann</b>"}
	return {"name": house_name, "position": [x, 0, 9], "wings": wings, "extras": extras}


func _write(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


func _bake(houses: Array, folder: String, flags: Array) -> void:
	var plan := arguments[1].path_join("plan.json")
	_write(plan, JSON.stringify(houses).to_utf8_buffer())
	var status := OS.execute(arguments[0], ["bake", plan, "--no-project", "--out", folder] + flags)
	expect(status == 0, "housegen bakes %d houses" % houses.size())


func _expect_refusal(folder: String, phrase: String) -> void:
	# These errors are expected, and the runner fails on any that is printed.
	Engine.print_error_messages = false
	root.remove_child(main)
	town.folder = folder
	root.add_child(main)
	await until(func() -> bool: return phrase in town.error)
	var warnings := town._get_configuration_warnings()
	expect(not town.is_ready() and phrase in warnings[0], "the editor would say: " + warnings[0])
	Engine.print_error_messages = true
