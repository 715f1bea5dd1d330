@tool
extends RefCounted
## Holds signals back until the town is between two steps of its work. A game's handler may then do
## anything, such as change the scene.

var _signals: Array[Signal] = []
var _arguments: Array[Array] = []


## The first of `arguments` is the object that the signal is about.
func add(event: Signal, arguments: Array) -> void:
	_signals.append(event)
	_arguments.append(arguments)


func clear() -> void:
	_signals.clear()
	_arguments.clear()


func emit_all() -> void:
	while not _signals.is_empty():
		var event: Signal = _signals.pop_front()
		var arguments: Array = _arguments.pop_front()
		# An earlier handler may have freed the body.
		if is_instance_valid(arguments[0]):
			event.emit.callv(arguments)
