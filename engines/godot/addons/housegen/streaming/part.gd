@tool
extends Node3D
## Something of one chunk that is loaded as a whole: a level of detail, or the chunk's site.
##
## A worker thread calls [method read], while the node is outside the tree. That leaves [member
## steps] for the main thread, which runs them over several frames and then calls [method activate].

const Reader := preload("../files/reader.gd")

var reader: Reader
## The transform from the chunk's space to global space.
var chunk_transform: Transform3D
## The work that is left for the main thread, in small pieces.
var steps: Array[Callable] = []
## Text that changes whenever the part would be loaded differently.
var signature: String


## Reads and prepares the part's files. It must not touch the tree, or any of Godot's servers.
func read() -> void:
	pass


## Makes the part take effect, once all its steps are done.
func activate() -> void:
	pass


## Whether Godot's servers have taken in all that [method activate] gave them.
func is_in_effect() -> bool:
	return true


## Ends the part's effect, just before it is freed.
func deactivate() -> void:
	pass
