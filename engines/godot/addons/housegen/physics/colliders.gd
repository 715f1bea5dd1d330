@tool
extends RefCounted
## Makes the static bodies of a chunk. Each has the metadata "surface", and "house" if it has one.

const Glb := preload("../files/glb.gd")
const Json := preload("../files/json.gd")

## The most boxes in one body. A larger body would take too much of one frame to add.
const MAX_BOXES := 200
## The most triangles of ground in one body, for the same reason.
const MAX_TRIANGLES := 2000


## The steps that each add one body of collision.json's boxes under `parent`.
static func box_steps(boxes: Array, parent: Node3D, layer: int) -> Array[Callable]:
	var groups: Dictionary[Array, Array] = {}
	for box: Dictionary in boxes:
		groups.get_or_add([box.surface, box.get("house")], []).append(box)
	var steps: Array[Callable] = []
	for group: Array in groups.values():
		for first: int in range(0, group.size(), MAX_BOXES):
			steps.append(_add_boxes.bind(group.slice(first, first + MAX_BOXES), parent, layer))
	return steps


## The steps that each add one body of a tile's ground. `runs` is the tile's list of surfaces.
static func ground_steps(glb: Glb, runs: Array, parent: Node3D, layer: int) -> Array[Callable]:
	var faces := PackedVector3Array()
	for primitive: Dictionary in glb.primitives_with_role("ground"):
		var positions := glb.positions(primitive)
		for index: int in glb.indices(primitive):
			faces.append(positions[index])
	var steps: Array[Callable] = []
	var start := 0
	for run: Dictionary in runs:
		var end: int = start + 3 * run.triangles
		for first: int in range(start, end, 3 * MAX_TRIANGLES):
			var part := faces.slice(first, mini(end, first + 3 * MAX_TRIANGLES))
			steps.append(_add_ground.bind(part, run.surface, parent, layer))
		start = end
	return steps


static func _add_boxes(boxes: Array, parent: Node3D, layer: int) -> void:
	var body := _new_body(boxes[0].surface, layer)
	if boxes[0].get("house") != null:
		body.set_meta(&"house", boxes[0].house)
	# Shape owners stand in for CollisionShape3D nodes, of which a cell would need a thousand.
	for box: Dictionary in boxes:
		var shape := BoxShape3D.new()
		shape.size = Json.vector(box.half) * 2
		var owner_id := body.create_shape_owner(body)
		var place := Transform3D(Json.rotation(box.rotation), Json.vector(box.center))
		body.shape_owner_set_transform(owner_id, place)
		body.shape_owner_add_shape(owner_id, shape)
	parent.add_child(body)


static func _add_ground(
	faces: PackedVector3Array, surface: String, parent: Node3D, layer: int
) -> void:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	var body := _new_body(surface, layer)
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	parent.add_child(body)


static func _new_body(surface: String, layer: int) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.collision_layer = layer
	body.set_meta(&"surface", surface)
	return body
