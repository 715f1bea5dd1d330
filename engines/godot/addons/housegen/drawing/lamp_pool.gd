@tool
extends Node3D
## Lights the lamps that are nearest to the eye.
##
## The town's own shader draws their light on the town, since it knows where the walls are. A pool
## of OmniLight3D nodes gives the same light to the game's objects, and leaves the town out.

const FrameData := preload("frame_data.gd")
const Lamp := preload("../houses/lamp.gd")
const PartialMesh := preload("partial_mesh.gd")
const Site := preload("../physics/site.gd")

const MAX_INDOOR_LIGHTS := 8
## The distance from the eye by which outdoor lamps have faded out, in metres.
const FADE_END := 60.0
## Makes a lamp fade out over the last third of the distance at which it would be dropped.
const FADE_RATE := 3.0
## Makes a light fall off with the square of the distance.
const INVERSE_SQUARE := 2.0

var frame_data: FrameData

var _lights: Array[OmniLight3D] = []


## `rooms` has the keys of the rooms whose lamps may light the game's objects.
func place(eye: Vector3, sites: Array[Site], rooms: Dictionary[String, bool]) -> void:
	var outdoors: Array[Lamp] = []
	var indoors: Array[Lamp] = []
	for site: Site in sites:
		if frame_data.night > 0.0 and site.distance_to(eye) < FADE_END:
			outdoors.append_array(site.outdoor_lamps)
			for room_key: String in rooms:
				indoors.append_array(site.lamps_by_room.get(room_key, []))
	outdoors = _nearest(outdoors, eye, FrameData.MAX_LAMPS + 1)
	var cutoff := FADE_END
	if outdoors.size() > FrameData.MAX_LAMPS:
		cutoff = eye.distance_to(outdoors.pop_back().position)

	frame_data.lamp_count = outdoors.size()
	var used := 0
	for index: int in outdoors.size():
		var lamp := outdoors[index]
		var fade := clampf(FADE_RATE * (1.0 - eye.distance_to(lamp.position) / cutoff), 0.0, 1.0)
		if lamp.wall_distances == null:
			lamp.wall_distances = _measure_walls(lamp, sites)
		frame_data.set_lamp(index, lamp, fade * frame_data.night)
		# From indoors, these lights would shine through the walls onto the game's objects.
		if rooms.is_empty():
			_light(used, lamp, fade)
			used += 1
	for lamp: Lamp in _nearest(indoors, eye, MAX_INDOOR_LIGHTS):
		_light(used, lamp, 1.0)
		used += 1
	for index: int in _lights.size():
		_lights[index].visible = index < used


static func _nearest(lamps: Array[Lamp], eye: Vector3, count: int) -> Array[Lamp]:
	# Each entry is a lamp's distance and its index, so that the sort runs natively.
	var order := PackedVector2Array()
	for index: int in lamps.size():
		var distance := eye.distance_to(lamps[index].position)
		if distance < FADE_END:
			order.append(Vector2(distance, index))
	order.sort()
	var nearest: Array[Lamp] = []
	for entry: Vector2 in order.slice(0, count):
		nearest.append(lamps[int(entry.y)])
	return nearest


func _light(index: int, lamp: Lamp, fade: float) -> void:
	if index == _lights.size():
		var added := OmniLight3D.new()
		added.top_level = true
		added.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		added.light_cull_mask &= ~PartialMesh.LAYER
		added.omni_attenuation = INVERSE_SQUARE
		add_child(added)
		_lights.append(added)
	var light := _lights[index]
	light.position = lamp.position
	light.omni_range = lamp.reach
	light.light_color = lamp.color.linear_to_srgb()
	light.light_energy = lamp.power * fade * frame_data.night


## The distance from a lamp to the nearest wall in each direction, as a row of frame_data.gd.
static func _measure_walls(lamp: Lamp, sites: Array[Site]) -> Image:
	var origin := Vector2(lamp.position.x, lamp.position.z)
	var walls := PackedVector2Array()
	for site: Site in sites:
		if site.distance_to(lamp.position) < lamp.reach:
			walls.append_array(site.walls_near(origin, lamp.reach))
	var distances := Image.create_empty(FrameData.DIRECTIONS, 1, false, Image.FORMAT_RGBAF)
	for direction: int in FrameData.DIRECTIONS:
		var end := origin + Vector2.from_angle(TAU * direction / FrameData.DIRECTIONS) * lamp.reach
		for first: int in range(0, walls.size(), 2):
			var hit: Variant = Geometry2D.segment_intersects_segment(
				origin, end, walls[first], walls[first + 1]
			)
			end = end if hit == null else hit
		distances.set_pixel(direction, 0, Color(origin.distance_to(end), 0, 0))
	return distances
