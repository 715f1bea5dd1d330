extends "check.gd"
## Draws frames of the starter, and checks what they show and what they cost.
##
## The arguments are a folder to save the frames in, and the reference street's baked folder.

const MAX_TEXTURE_BYTES := 30e6
const MAX_STREET_DRAWS := 60
const EYE := Vector3.UP * 1.6
## The frames that pass before a view is measured. The index buffers are cut down in that time.
const SETTLING_FRAMES := 6

var _camera := Camera3D.new()


func run() -> void:
	root.msaa_3d = Viewport.MSAA_DISABLED
	root.add_child(_camera)
	var baseline := await _measure_empty_scene()
	await _start_paused("res://town")
	var square := town.get_markers("square")[0].stand + EYE
	await _check_budgets(square, baseline)
	await _check_culling(square)
	await _check_own_light()
	await _check_night_and_looks()
	if arguments.size() > 1:
		await _start_paused(arguments[1])
		var street := town.get_center() * Vector3(1, 0, 1) + EYE
		await _show(street + Vector3.LEFT * 28, street, "reference-street", SETTLING_FRAMES)
		var draws := _count(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME)
		expect(draws <= MAX_STREET_DRAWS, "the reference street takes %d draws" % draws)


## The bytes of the textures that Godot itself needs for the starter's sky and shadows.
func _measure_empty_scene() -> int:
	var scene: Node = load("res://main.tscn").instantiate()
	var daylight := scene.get_node("Daylight")
	daylight.get_node("Sun").owner = null
	daylight.owner = null
	daylight.reparent(root)
	scene.free()
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.position.z = -3
	daylight.add_child(box)
	for frame: int in 3:
		await RenderingServer.frame_post_draw
	var bytes := _count(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
	daylight.free()
	return bytes


func _start_paused(folder: String) -> void:
	paused = false
	root.disable_3d = true
	await start(folder)
	main.villager.free()
	main.get_node("Status").hide()
	_camera.make_current()
	paused = true


func _count(what: RenderingServer.RenderingInfo) -> int:
	return RenderingServer.get_rendering_info(what)


## Draws a view, and saves it if it has a name.
func _show(eye: Vector3, target: Vector3, frame_name := "", frames := 1) -> Image:
	_camera.look_at_from_position(eye, target)
	root.disable_3d = not town.is_ready()
	await until(town.is_ready)
	root.disable_3d = false
	for frame: int in frames:
		await RenderingServer.frame_post_draw
	var image := root.get_texture().get_image()
	if not frame_name.is_empty():
		image.save_png(arguments[0].path_join(frame_name + ".png"))
	return image


## The mean number of primitives in four views round a point.
func _mean_primitives(eye: Vector3, frame_name: String) -> float:
	var sum := 0
	for direction: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.BACK, Vector3.FORWARD]:
		await _show(eye, eye + direction, frame_name, SETTLING_FRAMES)
		sum += _count(RenderingServer.RENDERING_INFO_TOTAL_PRIMITIVES_IN_FRAME)
	return sum / 4.0


func _check_budgets(square: Vector3, baseline: int) -> void:
	var street := await _mean_primitives(square, "square")
	var bedroom := await _mean_primitives(find_room("bedroom").stand + EYE, "bedroom")
	expect(
		bedroom <= street / 3, "a bedroom has %d primitives, and the street %d" % [bedroom, street]
	)
	var bytes := _count(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED) - baseline
	expect(bytes <= MAX_TEXTURE_BYTES, "the town has %.1f MB of textures" % (bytes / 1e6))


## The share of the pixels that pass a test, which is given their colours in two images.
func _share(first: Image, second: Image, passes: Callable) -> float:
	var count := 0
	for y: int in first.get_height():
		for x: int in first.get_width():
			count += int(passes.call(first.get_pixel(x, y), second.get_pixel(x, y)))
	return float(count) / (first.get_width() * first.get_height())


func _differs(a: Color, b: Color) -> bool:
	return absf(a.r - b.r) + absf(a.g - b.g) + absf(a.b - b.b) > 0.12


func _check_culling(square: Vector3) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var houses := town.get_houses()
	houses.sort_custom(func(a: Town.House, b: Town.House) -> bool: return a.name < b.name)
	var worst := 0.0
	for view: int in 8:
		var house := houses[random.randi() % houses.size()]
		var room := house.rooms[random.randi() % house.rooms.size()]
		var eye := (room.stand if view % 2 == 0 else house.entrance) + EYE
		town.culling = false
		var whole := await _show(eye, square, "whole-%d" % view)
		town.culling = true
		var culled := await _show(eye, square, "culled-%d" % view)
		worst = maxf(worst, _share(whole, culled, _differs))
	expect(worst < 0.002, "culling changes at most %.2f%% of a frame" % (100 * worst))


## A game's torch on the ground floor must not shine through the floor above.
func _check_own_light() -> void:
	var house := town.get_house(find_room("cellar").house_name)
	var torch := OmniLight3D.new()
	torch.shadow_enabled = true
	torch.omni_range = 15.0
	torch.light_energy = 8.0
	var lower := house.rooms.filter(func(room: Town.Room) -> bool: return room.storey == 0)
	torch.position = lower[0].stand + EYE
	var eye := house.rooms[-1].stand + EYE
	var middle := house.transform * house.bounds.get_center()
	var unlit := await _show(eye, middle)
	root.add_child(torch)
	var lit := _share(unlit, await _show(eye, middle, "torch-below", 2), _differs)
	expect(lit < 0.02, "a torch downstairs lights %.1f%% of a frame upstairs" % (100 * lit))
	torch.free()


func _set_hour(hour: float) -> void:
	town.hour = hour
	main.get_node("Daylight").show_hour(hour)


func _turns_warm(dark: Color, lit: Color) -> bool:
	return lit.r > dark.r + 0.3 and lit.r > lit.b + 0.15


func _turns_green(red: Color, green: Color) -> bool:
	return green.g - green.r > red.g - red.r + 0.05


## Looks at one house from the distance of each level, while the game is paused.
func _check_night_and_looks() -> void:
	var house := town.get_house(find_room("cellar").house_name)
	var middle := house.transform * house.bounds.get_center()
	var outward := (house.entrance - street_doors(house.name)[0].threshold).normalized()
	for distance: float in [20.0, 120.0, 250.0, 450.0]:
		var eye := middle + (outward + Vector3.UP * 0.6).normalized() * distance
		_camera.fov = rad_to_deg(2 * atan(9.0 / distance))
		_set_hour(11.0)
		town.set_look(house.name, 0.0, 0.9, 1.0)
		var red := await _show(eye, middle, "red-%d" % distance)
		town.set_look(house.name, 0.33, 0.9, 1.0)
		var green := await _show(eye, middle, "green-%d" % distance)
		var recolored := _share(red, green, _turns_green)
		expect(
			recolored > 0.02, "at %d m a new look turns %.1f%% green" % [distance, 100 * recolored]
		)
		_set_hour(22.0)
		town.brightness = 0.0
		var dark := await _show(eye, middle)
		town.brightness = 1.0
		var lit := _share(dark, await _show(eye, middle, "night-%d" % distance), _turns_warm)
		expect(lit > 0.002, "and %.1f%% is lit and warm at night" % (100 * lit))
	_camera.fov = 75.0
