@tool
extends RefCounted
## Holds one part of a chunk, and loads the next. The old part stays until the new one is whole.

const Part := preload("part.gd")

## The part that is loaded, or null.
var part: Part
## The part that is being loaded, or null.
var next: Part
## The signature of the part that should be loaded, or "" if none should.
var wanted := ""
## Makes that part.
var make_part: Callable
## The nearest slots are loaded first.
var distance := 0.0
## Why the wanted part cannot be loaded, or "".
var error := ""

var _task := -1


func want(signature: String) -> void:
	if signature != wanted:
		error = ""
	wanted = signature
	if wanted.is_empty():
		_drop_part()


func is_current() -> bool:
	return wanted == (part.signature if part != null else "")


func is_reading() -> bool:
	return _task >= 0


func start() -> void:
	next = make_part.call()
	next.signature = wanted
	_task = WorkerThreadPool.add_task(next.read, false, "housegen")


## Goes on with the load, until `deadline` on the clock of Time.get_ticks_usec.
func advance(parent: Node, deadline: int) -> void:
	if is_reading() and not WorkerThreadPool.is_task_completed(_task):
		return
	_join()
	if next.signature != wanted or not next.reader.error.is_empty():
		error = next.reader.error if next.signature == wanted else ""
		_drop_next()
		return
	if next.get_parent() == null:
		parent.add_child(next, false, Node.INTERNAL_MODE_BACK)
	while not next.steps.is_empty() and Time.get_ticks_usec() < deadline:
		next.steps.pop_front().call()
	if next.steps.is_empty():
		_drop_part()
		part = next
		next = null
		part.activate()


## Frees both parts. It waits for a worker that is still reading.
func clear() -> void:
	_join()
	_drop_next()
	_drop_part()


func _join() -> void:
	if is_reading():
		WorkerThreadPool.wait_for_task_completion(_task)
	_task = -1


func _drop_next() -> void:
	if next != null:
		next.queue_free()
	next = null


func _drop_part() -> void:
	var old := part
	part = null
	if old != null:
		old.deactivate()
		old.queue_free()
