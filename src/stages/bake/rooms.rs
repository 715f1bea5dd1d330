//! Adds one house to its cell's sidecar, with its rooms, collision boxes, doors and gameplay points.

use super::{BakedHouse, bsp, outline, portals, pvs};
use crate::format::shapes::Aabb;
use crate::format::sidecar::{Door, Entry, Fixture, House, Room, Sidecar, Solid, Spot};
use crate::input::kit::Dimensions;
use crate::stages::assemble::{self, GridPlace};
use crate::stages::layout::RoomIndex;
use crate::support::geometry::AabbList;
use crate::support::sorted::SortedMap;
use crate::support::tolerance::PROBE;

pub fn add_house(sidecar: &mut Sidecar, baked: &BakedHouse, size: Dimensions) {
    let house_index = sidecar.houses.len() as u16;
    let solid_bounds: Vec<Aabb> = baked.colliders.iter().map(|solid| solid.shape.bounds()).collect();
    let solids: AabbList<u32> = solid_bounds.iter().copied().zip(0..).collect();
    let mut fixtures = fixtures_by_room(baked);
    let room_indices = (0..baked.layout.rooms.len()).map(RoomIndex);
    let mut rooms: Vec<Room> = room_indices
        .map(|index| Room {
            fixtures: fixtures.remove(&Some(index)).unwrap_or_default(),
            ..room(baked, index, house_index, &solid_bounds, &solids)
        })
        .collect();
    let mut entries = portals::connect(baked, &mut rooms, sidecar.doors.len());
    pvs::fill(baked, &mut rooms, &mut entries);
    let fixtures = fixtures.remove(&None).unwrap_or_default();
    sidecar.houses.push(House { fixtures, ..house(baked, &rooms, entries, &solid_bounds, size) });
    sidecar.rooms.extend(rooms);

    for point in &baked.assembly.points {
        sidecar.spots.push(Spot {
            key: point.key.clone(),
            kind: point.kind,
            room: baked.room_id(point.room),
            position: point.position,
            facing: point.facing,
            stand: point.stand,
        });
    }
    for door in &baked.assembly.doors {
        if door.is_locked {
            sidecar.locks.push(sidecar.doors.len() as u32);
        }
        sidecar.doors.push(Door {
            key: door.key.clone(),
            house: house_index,
            is_street: door.is_street,
            hinge: door.hinge,
            swing: door.swing,
            leaf: door.panel(),
        });
    }
}

/// The sidecar's record of a house, without its fixtures. `solid_bounds` holds the bounds of each of its collision boxes.
fn house(baked: &BakedHouse, rooms: &[Room], entries: Vec<Entry>, solid_bounds: &[Aabb], size: Dimensions) -> House {
    let plan = &baked.site.plan;
    let mut surfaces: Vec<String> = baked.colliders.iter().map(|solid| solid.surface.to_owned()).collect();
    surfaces.sort();
    surfaces.dedup();
    let surface_index = |name: &str| surfaces.partition_point(|known| known.as_str() < name) as u16;
    let solids =
        baked.colliders.iter().map(|solid| Solid { shape: solid.shape, surface: surface_index(solid.surface) });

    let swing_bounds =
        |door: &assemble::Door| Aabb::new(door.hinge.origin, door.hinge.origin).grown(door.panel().max.x);
    let room_bounds = rooms.iter().map(|room| room.bounds);
    let all_bounds =
        room_bounds.chain(solid_bounds.iter().copied()).chain(baked.assembly.doors.iter().map(swing_bounds));

    // Only a cellar needs a hole in the terrain.
    let terrain_cut = if plan.cellar { outline(plan.massing.squares(0), size.square) } else { Vec::new() };
    House {
        name: plan.name.clone(),
        frame: baked.site.frame,
        bounds: all_bounds.fold(Aabb::EMPTY, Aabb::union),
        entrance: baked.assembly.entrance,
        terrain_cut,
        solids: solids.collect(),
        surfaces,
        shell: bsp::collision((0..solid_bounds.len() as u32).collect(), solid_bounds),
        entries,
        fixtures: Vec::new(),
        panes: baked.panes.clone(),
        lit_share: plan.look.lit_share(),
    }
}

/// The sidecar's record of a room, without its portals, its fixtures and its visible set. A room's volume reaches to the
/// grid lines, so the rooms fill the house, including its walls and doorways.
fn room(baked: &BakedHouse, index: RoomIndex, house: u16, solid_bounds: &[Aabb], solids: &AabbList<u32>) -> Room {
    let room = &baked.layout.rooms[index.0];
    let prisms = &baked.assembly.rooms[index.0].volume;
    let touches = |solid: &u32| prisms.iter().any(|prism| prism.grown(PROBE).overlaps(solid_bounds[*solid as usize]));
    let bounds = prisms.iter().copied().fold(Aabb::EMPTY, Aabb::union);
    Room {
        key: GridPlace::square(room.storey, room.anchor).key(&baked.site.plan.name, "room"),
        kind: room.kind.to_string(),
        house,
        storey: room.storey as i16,
        stand: baked.assembly.stands[index.0],
        bounds,
        polygons: Vec::new(),
        portals: Vec::new(),
        volume: bsp::volume(prisms),
        collision: bsp::collision(solids.within(bounds.grown(PROBE)).copied().filter(touches).collect(), solid_bounds),
        visible: Vec::new(),
        sees_outdoors: false,
        fixtures: Vec::new(),
    }
}

/// The fixtures in each room. Those on the outside of the house are under `None`.
fn fixtures_by_room(baked: &BakedHouse) -> SortedMap<Option<RoomIndex>, Vec<Fixture>> {
    let mut fixtures = SortedMap::<_, Vec<_>>::new();
    for &assemble::Fixture { room, ref key, ref kind, position, light, .. } in &baked.assembly.fixtures {
        fixtures.entry(room).or_default().push(Fixture { key: key.clone(), kind: kind.clone(), position, light });
    }
    fixtures
}
