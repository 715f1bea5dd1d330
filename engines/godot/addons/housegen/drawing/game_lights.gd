@tool
extends Node3D
## Follows the game's own lights that cast shadows, since they decide which triangles must cast.

## The direction in which the first sun shines, or zero. It is rounded, so that a slow sun seldom
## changes it.
var sunlight := Vector3.ZERO
## A global box round the range of each omni or spot light, rounded out to whole metres.
var ranges: Array[AABB] = []

var _lights: Array[Light3D] = []


func _enter_tree() -> void:
	_lights.assign(get_tree().root.find_children("*", "Light3D", true, false))
	get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)


func update() -> void:
	_lights.assign(_lights.filter(is_instance_valid))
	sunlight = Vector3.ZERO
	ranges = []
	for light: Light3D in _lights:
		var shines := light.shadow_enabled and light.is_inside_tree() and light.is_visible_in_tree()
		if not shines or light.get_world_3d() != get_world_3d():
			continue
		if light is not DirectionalLight3D:
			var box := light.global_transform * light.get_aabb()
			ranges.append(AABB(box.position.floor(), box.end.ceil() - box.position.floor()))
		elif sunlight == Vector3.ZERO:
			sunlight = (-light.global_basis.z.normalized()).snappedf(0.02)


## Whether an omni or a spot light may shine on a global box.
func reaches(box: AABB) -> bool:
	for light_range: AABB in ranges:
		if light_range.intersects(box):
			return true
	return false


func _on_node_added(node: Node) -> void:
	if node is Light3D and node not in _lights:
		_lights.append(node)
