@tool
extends RefCounted
## The sites that are loaded, and the searches through them.

const Door := preload("../door.gd")
const House := preload("../houses/house.gd")
const Light := preload("../houses/light.gd")
const Probes := preload("../houses/probes.gd")
const Room := preload("../houses/room.gd")
const Site := preload("site.gd")

## The cosine of the widest horizontal angle between the view and a door that can be picked.
const MIN_AIM_COSINE := 0.7
## How far an open leaf may lie inside the collider of the wall behind it, in metres.
const MAX_LEAF_PENETRATION := 0.25

var all: Array[Site] = []
var houses: Dictionary[String, House] = {}
var doors: Dictionary[String, Door] = {}


func add(site: Site) -> void:
	all.append(site)
	for house: House in site.houses:
		houses[house.name] = house
	for door: Door in site.doors:
		doors[door.key] = door


func remove(site: Site) -> void:
	all.erase(site)
	# A rebake may have moved a house to another cell, whose new site has been added already.
	for house: House in site.houses:
		if houses.get(house.name) == house:
			houses.erase(house.name)
	for door: Door in site.doors:
		if doors.get(door.key) == door:
			doors.erase(door.key)


## Does one frame's work on the navigation. Returns true if paths have just changed.
func update_navigation() -> bool:
	var has_changed := false
	for site: Site in all:
		has_changed = site.update_navigation() or has_changed
	return has_changed


## The houses of the sites that come within `reach` of a global point.
func houses_near(point: Vector3, reach: float) -> Array[House]:
	var near: Array[House] = []
	for site: Site in all:
		if site.distance_to(point) <= reach:
			near.append_array(site.houses)
	return near


func room_at(point: Vector3) -> Room:
	for house: House in houses_near(point, 0.0):
		var room := house.room_at(point)
		if room != null:
			return room
	return null


func light_at(point: Vector3) -> Light:
	var room := room_at(point)
	if room != null:
		return room.probes.light_at(point) if room.probes else Light.new(Probes.UNBAKED_ROOM)
	for site: Site in all:
		if site.probes != null and site.is_under(point):
			return site.probes.light_at(point)
	return Light.new(Probes.OPEN_AIR)


## The door whose doorway or leaf is most nearly ahead of an eye, and is not behind a wall.
func door_in_reach(eye: Vector3, forward: Vector3, reach: float) -> Door:
	var heading := (forward * Vector3(1, 0, 1)).normalized()
	var best: Door = null
	var best_aim := MIN_AIM_COSINE
	for site: Site in all:
		for door: Door in site.doors if site.distance_to(eye) <= reach else []:
			for target: Vector3 in [
				door.threshold + Vector3.UP * door.size.y / 2, door.get_leaf_center()
			]:
				var aim := ((target - eye) * Vector3(1, 0, 1)).normalized().dot(heading)
				if (
					aim > best_aim
					and eye.distance_to(target) <= reach
					and _is_clear(eye, target, door)
				):
					best = door
					best_aim = aim
	return best


## Whether no static body but the door lies between two points.
static func _is_clear(eye: Vector3, target: Vector3, door: Door) -> bool:
	var query := PhysicsRayQueryParameters3D.create(
		eye, target.move_toward(eye, MAX_LEAF_PENETRATION)
	)
	var hit := door.get_world_3d().direct_space_state.intersect_ray(query)
	return hit.is_empty() or hit.collider == door or hit.collider is not StaticBody3D
