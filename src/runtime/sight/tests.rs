//! Tests of draw lists, from complete files and from files with a missing or invalid section.

use super::*;
use crate::format::sidecar::{Sidecar, Visibility};
use crate::runtime::{CellData, LoadError, RoomId};

/// Loads the test cell, after `change` has altered its sidecar.
fn yard(change: impl FnOnce(&mut Sidecar)) -> Result<World, LoadError> {
    let mut sidecar = Sidecar::from_bytes(include_bytes!("../../../tests/fixtures/yard.bin")).unwrap();
    change(&mut sidecar);
    let mut world = World::new();
    world.insert(CellData::read(&sidecar.to_bytes())?);
    Ok(world)
}

fn at_the_inn() -> View {
    View::perspective([13.0, 1.6, 25.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], 60.0, 1.8)
}

fn look(world: &World, view: &View) -> (Sight, Vec<Draw>) {
    let mut sight = Sight::default();
    let mut draws = Vec::new();
    world.look(view, &mut sight);
    world.list_draws(&sight, &mut draws);
    (sight, draws)
}

fn visibility_of(cell: &mut Sidecar) -> &mut Visibility {
    cell.visibility.as_mut().unwrap()
}

#[test]
fn draws_are_in_order_and_none_touch() {
    let (sight, draws) = look(&yard(|_| ()).unwrap(), &at_the_inn());
    assert!((2..sight.clusters.len()).contains(&draws.len()));
    assert!(draws.is_sorted_by(|a, b| (a.primitive, a.indices.end) < (b.primitive, b.indices.start)));
}

#[test]
fn a_second_frame_allocates_nothing() {
    let world = yard(|_| ()).unwrap();
    let view = at_the_inn();
    let (mut sight, mut draws) = look(&world, &view);
    let counted = allocation_counter::measure(|| {
        world.look(&view, &mut sight);
        world.list_draws(&sight, &mut draws);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn without_ranges_the_same_rooms_are_to_be_drawn() {
    let whole = yard(|_| ()).unwrap();
    let bare = yard(|cell| cell.ranges.clear()).unwrap();
    let cell = whole.cells().next().unwrap();
    let (sight, draws) = look(&bare, &at_the_inn());
    assert!(whole.has_ranges(cell) && !bare.has_ranges(cell) && draws.is_empty());
    assert!(!sight.rooms_to_draw().is_empty());
    assert_eq!(sight.rooms_to_draw(), look(&whole, &at_the_inn()).0.rooms_to_draw());
}

#[test]
fn without_visibility_data_whole_rooms_are_drawn_by_their_portals() {
    let world = yard(|cell| cell.visibility = None).unwrap();
    let (sight, draws) = look(&world, &at_the_inn());
    assert!(sight.rooms().contains(&world.locate([13.0, 1.0, 15.0])));
    let rooms = sight.rooms_to_draw().iter().map(|&room| world.room(room).unwrap());
    let wanted: u32 = rooms.flat_map(|room| &room.cell.data.ranges[room.index]).map(|range| range.count).sum();
    assert_eq!(draws.iter().map(|draw| draw.indices.len()).sum::<usize>(), wanted as usize);
}

#[test]
fn a_sight_outlasts_its_cell() {
    let mut world = yard(|_| ()).unwrap();
    let (sight, mut draws) = look(&world, &at_the_inn());
    world.unload(draws[0].cell);
    world.list_draws(&sight, &mut draws);
    assert!(draws.is_empty());
}

#[test]
fn a_view_can_keep_out_of_cells_beyond_lod0() {
    let world = yard(|_| ()).unwrap();
    let afar = View::perspective([13.0, 1.6, 120.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], 60.0, 1.8);
    assert!(!look(&world, &afar).1.is_empty() && look(&world, &afar.lod0_only()).1.is_empty());
    assert_eq!(look(&world, &at_the_inn()).1, look(&world, &at_the_inn().lod0_only()).1);
}

#[test]
fn bad_ranges_are_refused() {
    let changes: [fn(&mut Sidecar); 7] = [
        |cell| drop(cell.ranges.pop()),
        |cell| cell.ranges[0].reverse(),
        |cell| cell.ranges[1][0].first -= 3,
        |cell| cell.ranges[21][0].count = 0,
        |cell| cell.ranges[21][0].count += 1,
        |cell| cell.ranges[21][0].count = u32::MAX,
        |cell| cell.ranges[21].push(crate::format::sidecar::IndexRange { primitive: u32::MAX, first: 0, count: 3 }),
    ];
    for change in changes {
        let refusal = yard(change).unwrap_err();
        assert!(matches!(&refusal, LoadError::Malformed(why) if why.starts_with("ranges")), "{refusal}");
    }
}

#[test]
fn bad_visibility_data_is_refused() {
    let changes: [fn(&mut Visibility); 9] = [
        |visibility| drop(visibility.rooms.pop()),
        |visibility| visibility.clusters.truncate(visibility.clusters.len() - 1),
        |visibility| visibility.clusters[0].range.count = u32::MAX,
        |visibility| visibility.clusters[0].room = RoomId(3),
        |visibility| visibility.rooms[0].portals[0].to = RoomId(999),
        |visibility| {
            visibility.rooms[0].portals[0].door_occluder =
                Some(crate::format::sidecar::DoorOccluder { door: 999, opaque_part: None })
        },
        |visibility| visibility.houses[0].space.portals[0].to = RoomId::OUTDOORS,
        |visibility| visibility.houses[0].space.overhangs[0].cluster = u32::MAX,
        |visibility| visibility.houses[0].occluders[0].min.x = 1000.0,
    ];
    for change in changes {
        let refusal = yard(|cell| change(visibility_of(cell))).unwrap_err();
        assert!(matches!(&refusal, LoadError::Malformed(why) if why.starts_with("visibility")), "{refusal}");
    }
}

#[test]
fn a_load_that_defers_sight_draws_the_same_and_does_without_a_bad_section() {
    let deferring = |change: fn(&mut Sidecar)| {
        let mut sidecar = Sidecar::from_bytes(include_bytes!("../../../tests/fixtures/yard.bin")).unwrap();
        change(&mut sidecar);
        let mut world = World::new();
        world.load(&sidecar.to_bytes()).unwrap();
        look(&world, &at_the_inn()).1
    };
    let whole = look(&yard(|_| {}).unwrap(), &at_the_inn()).1;
    let by_portals = look(&yard(|cell| cell.visibility = None).unwrap(), &at_the_inn()).1;
    assert_ne!(whole, by_portals);
    assert_eq!(deferring(|_| {}), whole);
    assert_eq!(deferring(|cell| visibility_of(cell).rooms[0].portals[0].to = RoomId(999)), by_portals);
}
