@tool
extends SceneTree
## What the checks share: the starter's scene, and a way to fail. Each check is a main loop.

const Main := preload("../main.gd")
const Town := preload("../addons/housegen/town.gd")

## The most real seconds that a check waits for one thing. Only a failure comes near it.
const PATIENCE := 240

var main: Main
var town: Town
## The arguments after "--" on the command line.
var arguments := OS.get_cmdline_user_args()

var _failures := 0


func _init() -> void:
	await process_frame
	await run()
	# A script error ends `run` early, but gives no exit status. The runner looks for this line.
	if _failures == 0:
		print("passed")
	quit(mini(_failures, 1))


func run() -> void:
	await process_frame


func expect(is_true: bool, what: String) -> void:
	print("  ok  " if is_true else "FAILED  ", what)
	_failures += int(not is_true)


## Starts the starter's scene with its clock stopped, and waits until the town is ready.
func start(folder := "res://town") -> void:
	if main != null:
		# The caller may be running inside one of the old town's signals.
		await process_frame
		main.free()
	main = load("res://main.tscn").instantiate()
	main.minutes_per_day = 0.0
	town = main.get_node("Town")
	town.folder = folder
	root.add_child(main)
	await until(town.is_ready)
	await until(main.player.is_physics_processing)


func until(is_done: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 1000 * PATIENCE
	while not is_done.call():
		if Time.get_ticks_msec() > deadline:
			expect(false, "%s comes true; the town's error is '%s'" % [is_done, town.error])
			quit(1)
		# With a fixed frame rate, the main thread would otherwise starve the loaders.
		OS.delay_msec(1)
		await process_frame


func physics_frames(count: int) -> void:
	for frame: int in count:
		await physics_frame


func find_room(kind: String) -> Town.Room:
	var houses := town.get_houses()
	houses.sort_custom(func(a: Town.House, b: Town.House) -> bool: return a.name < b.name)
	for house: Town.House in houses:
		for room: Town.Room in house.rooms:
			if room.kind == kind:
				return room
	return null


func street_doors(house_name: String) -> Array[Town.Door]:
	var is_wanted := func(door: Town.Door) -> bool:
		return door.is_street and door.house_name == house_name
	return town.get_doors().filter(is_wanted)


func files_in(folder: String) -> Array[String]:
	var paths: Array[String] = []
	for file: String in DirAccess.get_files_at(folder):
		paths.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		paths.append_array(files_in(folder.path_join(inner)))
	return paths
