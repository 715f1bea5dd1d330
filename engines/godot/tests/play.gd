extends "check.gd"
## Plays the starter with no window: walking, doors, signals, markers and a saved game.

## The most physics frames that one walk may take.
const MAX_WALK_FRAMES := 30_000

var _events: PackedStringArray = []


func run() -> void:
	# The villager picks its rooms at random.
	seed(1)
	await start()
	_listen()
	var cellar := find_room("cellar")
	var house := town.get_house(cellar.house_name)
	await _check_square()
	await _check_villager()
	await _check_walk(house, cellar)
	await _check_waiting_leaf(house)
	await _check_large_body(house)
	await _check_lock(house.name)
	await _check_streaming()
	await _check_travel()
	await _check_leaving()


func _listen() -> void:
	for event: Signal in [town.house_entered, town.house_exited]:
		event.connect(func(body: Node3D, house: Town.House) -> void: _note(body, event, house.name))
	for event: Signal in [town.room_entered, town.room_exited]:
		event.connect(func(body: Node3D, room: Town.Room) -> void: _note(body, event, room.key))
	for event: Signal in [town.door_opening, town.door_opened, town.door_closing, town.door_closed]:
		event.connect(func(door: Town.Door) -> void: _note(main.player, event, door.key))
	town.door_blocked.connect(
		func(door: Town.Door, body: Node3D) -> void: _note(body, town.door_blocked, door.key)
	)
	town.body_held.connect(
		func(body: Node3D, door: Town.Door) -> void: _note(body, town.body_held, door.key)
	)


func _note(body: Node3D, event: Signal, subject: String) -> void:
	if body == main.player:
		_events.append("%s %s" % [event.get_name(), subject])


func _has_in_order(expected: PackedStringArray) -> bool:
	var at := 0
	for event: String in expected:
		at = _events.find(event, at) if at >= 0 else -1
	return at >= 0


func _surface_under(point: Vector3) -> String:
	var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP, point + Vector3.DOWN, 1)
	return root.world_3d.direct_space_state.intersect_ray(ray).collider.get_meta(&"surface")


func _check_square() -> void:
	var start_point := main.player.global_position
	expect(_surface_under(start_point) == "paving", "the player starts on the square's paving")
	Input.action_press(&"back")
	await physics_frames(20)
	Input.action_release(&"back")
	var has_moved := main.player.global_position.distance_to(start_point) > 0.1
	expect(has_moved and main.player.is_on_floor(), "a key walks the player")
	main.player.set_physics_process(false)
	var bed := town.get_markers("bed")[0]
	expect(town.get_room_at(bed.stand).key == bed.room_key, "a bed's marker stands in its room")
	expect(town.get_room_at(start_point) == null, "the square is in no room")


func _check_villager() -> void:
	var visited: Dictionary[String, bool] = {}
	var on_arrival := func(room: Town.Room) -> void:
		if town.get_room_at(main.villager.global_position) == room:
			visited[room.house_name] = true
	main.villager.arrived.connect(on_arrival)
	for frame: int in MAX_WALK_FRAMES:
		if visited.size() < 3:
			await physics_frame
	expect(visited.size() == 3, "the villager arrives in three houses")
	main.villager.free()
	town.restore_doors({})


## Walks the player along a path to a goal, and opens the doors on the way.
func _walk_to(goal: Vector3) -> bool:
	await until(town.is_ready)
	var path := town.find_path(main.player.global_position, goal)
	for frame: int in MAX_WALK_FRAMES:
		if path.is_empty():
			break
		await physics_frame
		var left := (path[0] - main.player.global_position) * Vector3(1, 0, 1)
		if left.length() < 0.08:
			path.remove_at(0)
		main.player.walk(left.limit_length(0.05) * 60, 1.0 / 60)
		main.player.open_door_in_way()
	return main.player.global_position.distance_to(goal) < 0.3


func _check_walk(house: Town.House, cellar: Town.Room) -> void:
	_events.clear()
	var top := house.rooms[-1]
	expect(top.storey > 0 and await _walk_to(top.stand), "the player walks upstairs")
	expect(await _walk_to(cellar.stand), "and down to the cellar")
	expect(not _surface_under(cellar.stand).is_empty(), "whose floor has a surface")
	var column := floorf(house.entrance.x / 64)
	var is_elsewhere := func(other: Town.House) -> bool:
		return floorf(other.entrance.x / 64) != column
	var other: Town.House = town.get_houses().filter(is_elsewhere)[0]
	expect(await _walk_to(other.rooms[-1].stand), "and into a house across a cell's border")
	var is_open := func(used: Town.Door) -> bool: return used.get_openness() > 0.0
	var door: Town.Door = street_doors(house.name).filter(is_open)[0]
	var expected: PackedStringArray = [
		"door_opening " + door.key,
		"house_entered " + house.name,
		"room_entered " + top.key,
		"room_exited " + top.key,
		"room_entered " + cellar.key,
		"house_exited " + house.name,
		"house_entered " + other.name,
	]
	expect(_has_in_order(expected) and "door_opened " + door.key in _events, "with the signals")
	expect(_events.count("house_entered " + house.name) == 1, "and the house is entered once")


func _check_waiting_leaf(house: Town.House) -> void:
	var door := street_doors(house.name)[0]
	town.restore_doors({door.key: {"open": true, "openness": 1}})
	main.player.global_position = door.threshold
	await physics_frames(3)
	_events.clear()
	door.close()
	await physics_frames(90)
	var has_stayed := main.player.global_position.is_equal_approx(door.threshold)
	expect(door.is_blocked and has_stayed, "a leaf waits for a body in its way")
	main.player.global_position = house.entrance
	await physics_frames(60)
	var events: PackedStringArray = ["door_closing ", "door_blocked ", "door_closed "]
	var expected := Array(events).map(func(event: String) -> String: return event + door.key)
	expect(_has_in_order(expected), "and shuts when it has gone")
	var eye := house.entrance + Vector3.UP * 1.6
	var toward := door.threshold - house.entrance
	expect(town.get_door_in_reach(eye, toward, 4.0) == door, "the door is in reach from outside")
	expect(town.get_door_in_reach(eye, -toward, 4.0) != door, "but not with one's back to it")


func _check_large_body(house: Town.House) -> void:
	var door := street_doors(house.name)[0]
	door.open()
	var shape: CollisionShape3D = main.player.get_node("Shape")
	var usual := shape.shape
	shape.shape = usual.duplicate()
	shape.shape.radius = door.size.x / 2 + 0.05
	# With no mask, no frame stops the body, so only the gate can.
	main.player.collision_mask = 0
	_events.clear()
	var inward := (door.threshold - house.entrance).normalized()
	main.player.global_position = door.threshold - inward * 1.5
	for frame: int in 120:
		main.player.global_position += inward * 0.03
		await physics_frame
	var is_outside := town.get_room_at(main.player.global_position + Vector3.UP) == null
	expect(is_outside and "body_held " + door.key in _events, "a doorway holds a large body")
	shape.shape = usual
	main.player.collision_mask = 1
	door.close()


func _leads_into(house_name: String) -> bool:
	var house := town.get_house(house_name)
	return not town.find_path(house.entrance, house.rooms[0].stand).is_empty()


func _check_lock(house_name: String) -> void:
	expect(_leads_into(house_name), "a path leads into the house")
	for door: Town.Door in street_doors(house_name):
		door.locked = true
	await town.paths_changed
	expect(not street_doors(house_name)[0].open(), "a locked door does not open")
	expect(not _leads_into(house_name), "and no path leads through it")

	var saved := JSON.stringify(town.save_doors())
	await start()
	expect(_leads_into(house_name), "a new game starts unlocked")
	expect(not town.restore_doors({"door": 3}), "a damaged save is refused")
	expect(town.restore_doors(JSON.parse_string(saved)), "the save is restored")
	await town.paths_changed
	expect(street_doors(house_name)[0].locked and not _leads_into(house_name), "with its lock")


func _check_streaming() -> void:
	var smoke := PackedScene.new()
	var puff := Marker3D.new()
	puff.add_to_group(&"smoke", true)
	smoke.pack(puff)
	puff.free()
	town.scenes = {"smoke": smoke}
	await until(town.is_ready)
	await process_frame
	var puffs := get_nodes_in_group(&"smoke")
	var marker: Town.Marker = puffs[0].get_meta(&"marker")
	var is_in_place: bool = puffs[0].global_position.is_equal_approx(marker.transform.origin)
	expect(is_in_place and puffs.size() == town.get_markers("smoke").size(), "scenes fill sockets")

	var locks := town.save_doors()
	var home := main.player.global_position
	main.villager.free()
	main.player.set_physics_process(false)
	main.player.global_position += Vector3.RIGHT * 1000
	expect(not town.is_ready(), "the town is not ready just after a teleport")
	await until(town.is_ready)
	await process_frame
	expect(town.get_houses().is_empty() and get_nodes_in_group(&"smoke").is_empty(), "far cells go")
	expect(not town.is_solid_at(home), "and a body there would have to wait")
	main.player.global_position = home
	await until(town.is_ready)
	var is_locked := func(key: String) -> bool: return town.get_door(key).locked
	expect(locks.keys().any(is_locked), "a lock is still there when its cell comes back")


func _check_travel() -> void:
	var room := find_room("bedroom")
	var far := room.stand + Vector3.RIGHT * 1000
	expect(town.find_path(far, room.stand).is_empty(), "no path starts far from the mesh")
	var stays_ready := true
	for step: int in 300:
		main.player.global_position += Vector3.RIGHT * 0.2
		OS.delay_msec(2)
		await process_frame
		stays_ready = stays_ready and town.is_ready()
	expect(stays_ready, "the town stays ready while it streams")

	main.player.global_position = room.stand
	await until(town.is_ready)
	await physics_frames(2)
	var left: Array[Town.House] = []
	town.house_exited.connect(func(_body: Node3D, house: Town.House) -> void: left.append(house))
	main.player.global_position = far
	await until(town.is_ready)
	await physics_frames(2)
	expect(left[0].name == room.house_name, "a teleport leaves a house that has been unloaded")

	main.player.global_position = room.stand
	await until(town.is_ready)
	town.position.x += 10
	expect(not town.is_solid_at(room.stand), "a town that has moved is not solid yet")
	await until(town.is_ready)
	expect(town.is_solid_at(room.stand), "until it has loaded again")


## The runner fails on any script error that this prints.
func _check_leaving() -> void:
	var heard: Array[Town.House] = []
	var leave := func(house: Town.House) -> void:
		heard.append(house)
		root.remove_child(main)
	town.house_loaded.connect(leave)
	town.position.x -= 10
	await until(func() -> bool: return not main.is_inside_tree())
	await physics_frames(3)
	expect(heard.size() == 1, "a signal's handler may take the town out of the tree")
	main.free()
