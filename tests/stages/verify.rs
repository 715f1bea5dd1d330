//! The walk that `verify` makes, through sound and damaged houses.

use glam::DVec3;
use housegen::internal::testing::format::shapes::Aabb;
use housegen::internal::testing::format::sidecar::{Bsp, HouseNavmesh, Sidecar, Solid};
use housegen::internal::testing::support::fault::Code;
use housegen::internal::testing::tools::verify::*;
use housegen::runtime::Shape;
use proptest::prelude::*;

use crate::common::{plans, prepare};

fn walk(sidecar: &Sidecar, shape: Shape) -> Proof {
    walk_sidecar(&sidecar.to_bytes(), shape)
}

/// A stored cell whose first house is an inn.
fn fixture() -> Sidecar {
    Sidecar::from_bytes(include_bytes!("../fixtures/yard.bin")).unwrap()
}

/// Walks the fixture after changing the inn's collision boxes. The boxes are in the inn's frame, where x and z are 10 m
/// less than in the world.
fn walk_inn(change: impl FnOnce(&mut Vec<Solid>)) -> Proof {
    let mut sidecar = fixture();
    change(&mut sidecar.houses[0].solids);
    let all = Bsp { splits: Vec::new(), leaves: vec![(0..sidecar.houses[0].solids.len() as u32).collect()] };
    for room in sidecar.rooms.iter_mut().filter(|room| room.house == 0) {
        room.collision = all.clone();
    }
    sidecar.houses[0].shell = all;
    walk(&sidecar, Shape::default())
}

/// Walks the fixture without the inn's boxes whose centres lie in `within`.
fn without(within: Aabb) -> Proof {
    walk_inn(|solids| solids.retain(|solid| !within.contains(solid.shape.center)))
}

fn codes(proof: &Proof) -> Vec<Code> {
    proof.faults.iter().map(|fault| fault.code).collect()
}

#[test]
fn a_sound_house_passes() {
    let proof = walk_inn(|_| ());
    assert_eq!((proof.reached, proof.rooms, proof.faults), (22, 22, Vec::new()));
}

#[test]
fn a_blocked_doorway_fails_with_the_room_the_point_and_the_path() {
    let proof =
        walk_inn(|solids| solids.push(Solid { shape: Aabb::new([5.9, 6.2, 4.8], [6.1, 6.8, 5.2]).into(), surface: 0 }));
    assert_eq!((codes(&proof), proof.reached), (vec![Code::Stuck, Code::Unreached], 18));
    let stuck = &proof.faults[0];
    assert_eq!(stuck.message, "the body stuck in room \"inn/room/2/0,1\" on its way to room \"inn/room/2/3,2\"");
    assert!(
        stuck.places[0].house == "inn" && DVec3::from(stuck.places[0].at).distance(DVec3::new(15.6, 6.2, 15.0)) < 0.5
    );
    assert!(stuck.path[0][2] > 16.0 && stuck.path.last() == Some(&stuck.places[0].at));
}

#[test]
fn a_missing_partition_is_a_leak() {
    let proof = without(Aabb::new([5.9, 3.2, 2.0], [6.1, 6.0, 4.0]));
    assert!(!proof.faults.is_empty() && codes(&proof).contains(&Code::Leak), "{:?}", proof.faults);
    let leak = proof.faults.iter().find(|fault| fault.code == Code::Leak).unwrap();
    assert!(leak.message.contains("inn/room/1/3,1") && (leak.places[0].at[0] - 16.0).abs() < 0.15, "{leak}");
}

#[test]
fn a_missing_outer_wall_is_a_leak_to_the_street() {
    let proof = without(Aabb::new([0.0, -3.0, -0.1], [8.0, 9.0, 0.3]));
    assert!(proof.faults.iter().any(|fault| fault.code == Code::Leak && fault.message.contains("to the street")));
}

#[test]
fn a_missing_rail_is_a_fall() {
    let proof = without(Aabb::new([2.0, 6.3, 4.0], [4.0, 7.2, 4.1]));
    assert!(
        codes(&proof).contains(&Code::Fall) && proof.faults[0].message.contains("inn/room/2/0,1"),
        "{:?}",
        proof.faults
    );
}

#[test]
fn a_body_that_is_too_large_is_told_so() {
    let proof = walk(&fixture(), Shape::new(0.3, 2.1, 0.35));
    assert_eq!(codes(&proof), [Code::Stuck, Code::Unreached]);
    assert!(proof.faults[0].message.contains("too tall for the opening of 0.90 x 2.05 m"));
}

proptest! {
    #![proptest_config(crate::common::seeded::config(100))]

    #[test]
    fn every_room_of_a_random_house_can_be_walked_to(plan in plans::house()) {
        let bake = prepare(&plan).map_err(|faults| plans::pass_over(&faults))?;
        let proof = walk(&bake.first_cell().sidecar, Shape::default());
        prop_assert!(proof.faults.is_empty(), "{} {:?}", proof.faults[0], proof.faults[0].path);
        prop_assert_eq!(proof.reached, bake.first_house().layout().rooms.len());
    }
}

proptest! {
    #![proptest_config(crate::common::seeded::config(40))]

    /// The walk includes the navigation mesh's path to every room and every point.
    #[test]
    fn every_room_of_a_random_furnished_dwelling_can_be_walked_to(plan in plans::dwelling()) {
        let bake = prepare(&plan).map_err(|faults| plans::pass_over(&faults))?;
        let sidecar = bake.first_cell().sidecar;
        let proof = walk(&sidecar, Shape::default());
        let mesh = &sidecar.navmesh.as_ref().unwrap().houses[0];
        prop_assert!(proof.faults.is_empty(), "{} {:?}", proof.faults[0], proof.faults[0].path);
        // No edge may be very short, since other engines would weld its two ends together.
        let mut edges = (0..mesh.polygons.len()).flat_map(|polygon| mesh.edges(polygon));
        prop_assert!(edges.all(|([from, to], _)| from.distance(to) > 0.024));
    }
}

#[test]
fn a_navigation_mesh_that_lacks_a_way_or_leads_through_a_wall_is_found_out() {
    let changed = |change: fn(&mut HouseNavmesh)| {
        let mut sidecar = fixture();
        change(&mut sidecar.navmesh.as_mut().unwrap().houses[0]);
        codes(&walk(&sidecar, Shape::default()))
    };
    let disconnect_doorways = |mesh: &mut HouseNavmesh| {
        for polygon in mesh.polygons.iter_mut().filter(|polygon| polygon.door.is_some()) {
            for corner in &mut polygon.corners {
                corner.neighbor = None;
            }
        }
    };
    assert_eq!(changed(disconnect_doorways), [Code::NoPath]);
    let shift_into_walls = |mesh: &mut HouseNavmesh| {
        for vertex in &mut mesh.vertices {
            vertex.x += 1.0;
        }
    };
    assert!(changed(shift_into_walls).contains(&Code::Stuck));
}
