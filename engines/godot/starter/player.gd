extends "walker.gd"
## A first-person player, who opens and locks doors.

const WALK_SPEED := 3.0
const RUN_SPEED := 6.5
const JUMP_SPEED := 3.5
## The angle that the view turns by for each pixel that the mouse moves, in radians.
const MOUSE_SENSITIVITY := 0.0025
const MAX_PITCH := 1.5

## What can be done with the door in reach, for the status line.
var hint := ""

@onready var camera: Camera3D = $Camera


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn: Vector2 = -event.screen_relative * MOUSE_SENSITIVITY
		rotate_y(turn.x)
		camera.rotation.x = clampf(camera.rotation.x + turn.y, -MAX_PITCH, MAX_PITCH)


func _physics_process(delta: float) -> void:
	_handle_door(town.get_door_in_reach(camera.global_position, -camera.global_basis.z))
	if is_on_floor() and Input.is_action_just_pressed(&"jump"):
		velocity.y = JUMP_SPEED
	var keys := Input.get_vector(&"left", &"right", &"forward", &"back")
	var speed := RUN_SPEED if Input.is_action_pressed(&"run") else WALK_SPEED
	walk(basis * Vector3(keys.x, 0, keys.y) * speed, delta)


func _handle_door(door: Town.Door) -> void:
	hint = ""
	if door == null:
		return
	if Input.is_action_just_pressed(&"use"):
		use_door(door)
	if Input.is_action_just_pressed(&"lock"):
		door.locked = not door.locked
	hint = "This door is locked" if door.locked else "E: use this door"
