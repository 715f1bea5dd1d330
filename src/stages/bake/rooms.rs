//! A house's part of the sidecar.

use glam::{Vec3, Vec3Swizzles};

use super::{BakedHouse, portals, trees, visibility};
use crate::format::shapes::Aabb;
use crate::format::sidecar::{Door, Fixture, House, Room, Sidecar, Solid, Spot};
use crate::input::kit::Dimensions;
use crate::stages::assemble::{self, At, Point};
use crate::stages::layout::{self, RoomIndex};
use crate::support::grid;
use crate::support::tolerance::{PROBE, UNDER_FLOOR};

pub fn add(sidecar: &mut Sidecar, baked: &BakedHouse, size: Dimensions) {
    let (plan, index) = (&baked.site.plan, sidecar.houses.len() as u16);
    let bounds: Vec<Aabb> = baked.solids.iter().map(|solid| solid.shape.bounds()).collect();
    let everything = trees::collision((0..bounds.len() as u32).collect(), &bounds);
    let rooms = baked.layout.rooms.iter().enumerate();
    let mut rooms: Vec<Room> =
        rooms.map(|(i, room)| self::room(baked, RoomIndex(i), room, index, &bounds, size)).collect();
    let mut entries = portals::connect(baked, &mut rooms, sidecar.doors.len());
    visibility::fill(baked, &mut rooms, &mut entries);

    let mut surfaces: Vec<String> = baked.solids.iter().map(|solid| solid.surface.to_owned()).collect();
    surfaces.sort();
    surfaces.dedup();
    let surface = |name: &str| surfaces.partition_point(|known| known.as_str() < name) as u16;
    let rings = baked.footprint(size.square).into_iter().filter(|_| plan.cellar);
    let sweeps = baked
        .assembly
        .doors
        .iter()
        .map(|door| Aabb::new(door.hinge.origin, door.hinge.origin).grown(door.panel().max.x));
    sidecar.houses.push(House {
        name: plan.name.clone(),
        frame: baked.site.frame,
        bounds: rooms
            .iter()
            .map(|room| room.bounds)
            .chain(bounds.iter().copied())
            .chain(sweeps)
            .fold(Aabb::EMPTY, Aabb::union),
        entrance: baked.assembly.entrance,
        terrain_cut: rings.map(|ring| ring.into_iter().map(Vec3::xz).collect()).collect(),
        solids: baked
            .solids
            .iter()
            .map(|solid| Solid { shape: solid.shape, surface: surface(solid.surface) })
            .collect(),
        surfaces,
        shell: everything,
        entries,
        fixtures: fixtures(baked, None),
        panes: baked.panes.clone(),
        lit_share: plan.look.lit_share(),
    });
    sidecar.rooms.extend(rooms);
    sidecar.spots.extend(baked.assembly.points.iter().map(
        |&Point { ref key, kind, room, position, facing, stand }| Spot {
            key: key.clone(),
            kind,
            room: baked.room_id(room),
            position,
            facing,
            stand,
        },
    ));
    let locked = baked.assembly.doors.iter().zip(sidecar.doors.len() as u32..).filter(|(door, _)| door.is_locked);
    sidecar.locks.extend(locked.map(|(_, index)| index));
    sidecar.doors.extend(baked.assembly.doors.iter().map(|door| Door {
        key: door.key.clone(),
        house: index,
        is_street: door.is_street,
        hinge: door.hinge,
        swing: door.swing,
        leaf: door.panel(),
    }));
}

/// A room reaches to the grid lines, so rooms fill the house, walls and doorways included.
fn room(
    baked: &BakedHouse,
    index: RoomIndex,
    room: &layout::Room,
    house: u16,
    solids: &[Aabb],
    size: Dimensions,
) -> Room {
    let point = |squares: glam::Vec2, storey| {
        Vec3::new(squares.x * size.square, size.floor_height(storey), squares.y * size.square)
    };
    let prism = |rect: grid::Rect| {
        let [min, max] = rect.corners();
        Aabb::new(point(min, room.storey) - Vec3::Y * UNDER_FLOOR, point(max, room.storey + 1) - Vec3::Y * UNDER_FLOOR)
    };
    let prisms: Vec<Aabb> = grid::rectangles(&room.squares).into_iter().map(prism).collect();
    let touches = |solid: &u32| prisms.iter().any(|prism| prism.grown(PROBE).overlaps(solids[*solid as usize]));
    Room {
        key: At::square(room.storey, room.anchor).key(&baked.site.plan.name, "room"),
        kind: room.kind.to_string(),
        house,
        storey: room.storey as i16,
        stand: baked.assembly.stands[index.0],
        bounds: prisms.iter().copied().fold(Aabb::EMPTY, Aabb::union),
        polygons: Vec::new(),
        portals: Vec::new(),
        volume: trees::volume(&prisms),
        collision: trees::collision((0..solids.len() as u32).filter(touches).collect(), solids),
        visible: Vec::new(),
        sees_outdoors: false,
        fixtures: fixtures(baked, Some(index)),
    }
}

fn fixtures(baked: &BakedHouse, room: Option<RoomIndex>) -> Vec<Fixture> {
    let fixture = |fixture: &assemble::Fixture| Fixture {
        key: fixture.key.clone(),
        kind: fixture.kind.clone(),
        position: fixture.position,
        light: fixture.light,
    };
    baked.assembly.fixtures.iter().filter(|fixture| fixture.room == room).map(fixture).collect()
}
