@tool
extends Node3D
## Lights the lamps that are nearest to the eye.
##
## A pool of OmniLight3D nodes lights the game's objects. It leaves the town out, unless that was
## baked with no light.

const FrameData := preload("frame_data.gd")
const Lamp := preload("../houses/lamp.gd")
const PartialMesh := preload("partial_mesh.gd")
const Site := preload("../physics/site.gd")

const MAX_INDOOR_LIGHTS := 8
const MAX_OUTDOOR_LIGHTS := 24
## The distance from the eye by which outdoor lamps have faded out, in metres.
const FADE_END := 60.0
## Makes a lamp fade out over the last third of the distance at which it would be dropped.
const FADE_RATE := 3.0
## Makes a light fall off with the square of the distance.
const INVERSE_SQUARE := 2.0
const ALL_LAYERS := 0xFFFFFFFF

var frame_data: FrameData

var _lights: Array[OmniLight3D] = []
var _lights_town := false


## `rooms` has the keys of the rooms whose lamps may light the game's objects.
func place(eye: Vector3, sites: Array[Site], rooms: Dictionary[String, bool]) -> void:
	var outdoors: Array[Lamp] = []
	var indoors: Array[Lamp] = []
	for site: Site in sites:
		_lights_town = site.reader.bake.lamp_scale == 0.0
		if frame_data.night > 0.0 and site.distance_to(eye) < FADE_END:
			outdoors.append_array(site.outdoor_lamps)
			for room_key: String in rooms:
				indoors.append_array(site.lamps_by_room.get(room_key, []))
	outdoors = _nearest(outdoors, eye, MAX_OUTDOOR_LIGHTS + 1)
	var cutoff := FADE_END
	if outdoors.size() > MAX_OUTDOOR_LIGHTS:
		cutoff = eye.distance_to(outdoors.pop_back().position)

	var used := 0
	# From indoors, these lights would shine through the walls.
	if rooms.is_empty():
		for lamp: Lamp in outdoors:
			var nearness := 1.0 - eye.distance_to(lamp.position) / cutoff
			_light(used, lamp, clampf(FADE_RATE * nearness, 0.0, 1.0))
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
		added.omni_attenuation = INVERSE_SQUARE
		add_child(added)
		_lights.append(added)
	var light := _lights[index]
	light.light_cull_mask = ALL_LAYERS if _lights_town else ALL_LAYERS & ~PartialMesh.LAYER
	light.position = lamp.position
	light.omni_range = lamp.reach
	light.light_color = lamp.color.linear_to_srgb()
	light.light_energy = lamp.power * fade * frame_data.night
