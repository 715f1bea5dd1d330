@tool
extends RefCounted
## A doorway, a passage, a stair well, a window or an open side of a room, in global space.

## The greatest thickness of the wall round an opening, in metres.
const DEPTH := 0.6

var center: Vector3
var normal: Vector3
## The clear width and height, in metres.
var size: Vector2
var is_window: bool
## Whether the opening is the side of a porch, a terrace or a gallery.
var is_open_side: bool
## The key of the opening's door, or "".
var door_key: String


## Whether the opening is a doorway or a passage.
func is_gate() -> bool:
	return not is_window and not is_open_side and absf(normal.y) < 0.5
