extends Node3D
## Puts the player and the villager in the town, runs the clock, and shows the status line.

# The scripts are preloaded, since Godot knows class names only once the editor has opened.
const Daylight := preload("daylight.gd")
const Player := preload("player.gd")
const Town := preload("addons/housegen/town.gd")
const Villager := preload("villager.gd")

const KEYS := "WASD and mouse: walk   Shift: run   E: use a door   L: lock it   T: hurry the clock"
## How many times as fast the clock runs while it is hurried.
const HURRY := 60.0
## A player who has fallen this many metres below the start is put back there.
const MAX_FALL := 200.0

## The real minutes that one day in the town takes. At 0, the clock stands still.
@export var minutes_per_day := 24.0

var _start: Vector3
var _has_started := false

@onready var town: Town = $Town
@onready var player: Player = $Player
@onready var villager: Villager = $Villager
@onready var _daylight: Daylight = $Daylight
@onready var _status: Label = $Status


func _ready() -> void:
	# The town loads round the camera, so the player waits in its middle.
	for walker: CharacterBody3D in [player, villager]:
		walker.global_position = town.get_center()
		walker.set_physics_process(false)
	await town.became_ready
	_place_walkers()


func _process(delta: float) -> void:
	if minutes_per_day > 0.0:
		var speed := HURRY if Input.is_action_pressed(&"hurry_clock") else 1.0
		town.hour = fposmod(town.hour + speed * delta * 24.0 / (minutes_per_day * 60.0), 24.0)
	_daylight.show_hour(town.hour)
	_status.text = _describe()
	if _has_started and player.global_position.y < _start.y - MAX_FALL:
		player.global_position = _start
		player.velocity = Vector3.ZERO


## Stands the player on the square, or else by a house, facing the villager.
func _place_walkers() -> void:
	var squares := town.get_markers("square")
	var houses := town.get_houses()
	_start = houses[0].entrance if squares.is_empty() else squares[0].stand
	houses.sort_custom(
		func(a: Town.House, b: Town.House) -> bool: return _distance(a) < _distance(b)
	)
	villager.global_position = houses[mini(1, houses.size() - 1)].entrance
	player.global_position = _start
	var toward := villager.global_position - _start
	player.rotation.y = atan2(-toward.x, -toward.z)
	for walker: CharacterBody3D in [player, villager]:
		walker.set_physics_process(true)
	_has_started = true


func _distance(house: Town.House) -> float:
	return house.entrance.distance_to(_start)


func _describe() -> String:
	if not town.error.is_empty():
		return town.error
	if not _has_started:
		return "Loading the town"
	var room := town.get_room_at(player.camera.global_position)
	var place := "Outdoors" if room == null else "%s, %s" % [room.house_name, room.kind]
	var time := "%02d:%02d" % [town.hour, fmod(town.hour, 1.0) * 60.0]
	var lines: PackedStringArray = ["%s   %s   %s" % [time, place, player.hint], KEYS]
	return "\n".join(lines + town.get_credits())
