@tool
extends RefCounted
## A chunk's part of the town's navigation mesh, without the doorways that are barred.

const Glb := preload("../files/glb.gd")

## The size in metres that Godot must round the ends of edges to, when it joins them.
const JOIN_PRECISION := 0.01
## How far a path may end from the mesh's nearest point to its goal, in metres.
const MAX_SHORTFALL := 0.05
## How far a start or a goal may be from the mesh, in metres.
const MAX_SNAP := 4.0

## Whether the map has yet to take in the region. Godot rebuilds a map on a worker thread.
var is_pending := false

var _vertices: PackedVector3Array
var _indices: PackedInt32Array
## The first index and the end of each doorway's triangles, by the door's key.
var _doorways: Dictionary[String, Vector2i] = {}
var _map: RID
var _mesh: NavigationMesh
var _region: NavigationRegion3D
var _barred: PackedStringArray = []
## The map's iteration in which the region was last looked for.
var _probed_iteration := 0


func _init(glb: Glb) -> void:
	for node: Dictionary in glb.json.get("nodes", []):
		if "mesh" not in node:
			continue
		var primitive: Dictionary = glb.json.meshes[node.mesh].primitives[0]
		_vertices = glb.positions(primitive)
		_indices = glb.indices(primitive)
		for area: Dictionary in node.extras.areas:
			if area.kind == "door":
				_doorways[area.key] = Vector2i(area.first, area.first + area.count) * 3


## Sets a map up to join the chunks' meshes. The game's own meshes keep their cell size.
static func prepare_map(map: RID) -> void:
	var scale := JOIN_PRECISION / NavigationServer3D.map_get_cell_size(map)
	NavigationServer3D.map_set_merge_rasterizer_cell_scale(map, scale)


## The path between two points, or an empty one if it does not join them.
static func find_path(map: RID, from: Vector3, to: Vector3) -> PackedVector3Array:
	var query := NavigationPathQueryParameters3D.new()
	query.map = map
	query.start_position = from
	query.target_position = to
	# Godot's default gives up long before it has crossed a town.
	query.path_search_max_polygons = 0
	var result := NavigationPathQueryResult3D.new()
	NavigationServer3D.query_path(query, result)
	var path := result.path
	if path.is_empty() or path[0].distance_to(from) > MAX_SNAP:
		return []
	var shortfall := path[-1].distance_to(to)
	if shortfall < MAX_SHORTFALL:
		return path
	var goal := NavigationServer3D.map_get_closest_point(map, to)
	var arrives := shortfall < MAX_SNAP and path[-1].distance_to(goal) < MAX_SHORTFALL
	return path if arrives else PackedVector3Array()


## The corner of the mesh that is nearest to an x and a z.
func find_corner_near(point: Vector2) -> Vector3:
	var nearest := Vector3(point.x, 0, point.y)
	var least := INF
	for corner: Vector3 in _vertices:
		var distance := point.distance_to(Vector2(corner.x, corner.z))
		if distance < least:
			least = distance
			nearest = corner
	return nearest


## Makes the mesh for a map. `barred` has the keys of the doors that no path may use.
func build(map: RID, barred: PackedStringArray) -> void:
	_map = map
	_fill(barred)


## Puts the region on its map. A region that is merely disabled would still be joined to its
## neighbours, and so clash with the one that it is about to replace.
func add_region(parent: Node3D) -> void:
	_region = NavigationRegion3D.new()
	_region.name = "navigation"
	_region.use_edge_connections = false
	_region.navigation_mesh = _mesh
	NavigationServer3D.region_set_use_async_iterations(_region.get_rid(), false)
	parent.add_child(_region)
	is_pending = _mesh.get_polygon_count() > 0


func remove_region() -> void:
	if _region != null:
		NavigationServer3D.region_set_map(_region.get_rid(), RID())
		_region.queue_free()
	_region = null


## Leaves other doorways out. It takes a new region, so that `poll` can tell when that is in use.
func bar_doors(barred: PackedStringArray) -> void:
	if barred == _barred:
		return
	_fill(barred)
	if _region != null:
		var parent := _region.get_parent()
		remove_region()
		add_region(parent)


## Returns true once, when the map has taken in the region.
func poll() -> bool:
	if not is_pending or NavigationServer3D.map_get_iteration_id(_map) == _probed_iteration:
		return false
	_probed_iteration = NavigationServer3D.map_get_iteration_id(_map)
	# A search of this region alone finds nothing until then.
	var query := NavigationPathQueryParameters3D.new()
	query.map = _map
	query.included_regions = [_region.get_rid()]
	var result := NavigationPathQueryResult3D.new()
	NavigationServer3D.query_path(query, result)
	is_pending = result.path.is_empty()
	return not is_pending


func _fill(barred: PackedStringArray) -> void:
	_barred = barred
	var left_out: Dictionary[int, bool] = {}
	for key: String in barred:
		var span: Vector2i = _doorways.get(key, Vector2i.ZERO)
		for first: int in range(span.x, span.y, 3):
			left_out[first] = true
	var mesh := NavigationMesh.new()
	mesh.cell_size = NavigationServer3D.map_get_cell_size(_map)
	mesh.cell_height = NavigationServer3D.map_get_cell_height(_map)
	mesh.vertices = _vertices
	for first: int in range(0, _indices.size(), 3):
		if first not in left_out:
			mesh.add_polygon(_indices.slice(first, first + 3))
	_mesh = mesh
