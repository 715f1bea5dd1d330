//! Tests that bake whole houses with the built-in kit, and check their geometry.

use glam::{Vec3, Vec3Swizzles};
use housegen::internal::testing::format::shapes::Aabb;
use housegen::internal::testing::format::shapes::{Cuboid, Frame};
use housegen::internal::testing::format::sidecar::Flags;
use housegen::internal::testing::format::sidecar::{RoomId, Sidecar};
use housegen::internal::testing::input::kit::Level;
use housegen::internal::testing::input::kit::{Aspect, Kind};
use housegen::internal::testing::input::options::{Mode, Options};
use housegen::internal::testing::stages::assemble::{Aperture, ApertureKind, Door, Owner};
use housegen::internal::testing::stages::bake::*;
use housegen::internal::testing::support::geometry::{Linear, Polygon};
use housegen::internal::testing::support::grid::Square;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::scene::{Scene, Seen, directions};
use crate::common::{plans, prepare, prepare_changed, prepare_random, street};

fn is_inside(solid: &Cuboid, point: Vec3) -> bool {
    (solid.rotation.inverse() * (point - solid.center)).abs().cmplt(solid.half - 0.002).all()
}

/// Points on the middle plane of a door's leaf, at ten angles from shut to open.
fn sweep(door: &Door) -> Vec<Vec3> {
    let panel = door.panel();
    let mut points = Vec::new();
    for step in 0..=9 {
        let frame = door.hinge.then(Frame::new(Vec3::ZERO, f64::from(door.swing) * f64::from(step) / 9.0));
        for (along, up) in [0.1, 0.4, 0.7, 0.98].into_iter().flat_map(|along| [0.02, 0.4, 0.98].map(|up| (along, up))) {
            points.push(frame.to_outer(Vec3::new(panel.max.x * along, panel.max.y * up, 0.0)));
        }
    }
    points
}

fn is_roofing(kind: Kind) -> bool {
    matches!(kind, Kind::Slope | Kind::Ridge | Kind::Eave | Kind::Verge | Kind::Gable | Kind::Chimney)
}

/// The middle of each triangle of the roofing, in the house's frame.
fn roofing(house: &BakedHouse) -> Vec<Vec3> {
    let mut points = Vec::new();
    for placement in house.assembly.placements.iter().filter(|placement| is_roofing(placement.member.spec.kind)) {
        for part in &placement.member.model(Level::Lod0).parts {
            let mut mesh = part.mesh.clone();
            mesh.transform(placement.transform());
            for &cut in &placement.cuts {
                mesh.clip(cut);
            }
            points.extend(mesh.faces().map(|face| face.iter().map(|vertex| vertex.position).sum::<Vec3>() / 3.0));
        }
    }
    points
}

/// Whether a point is in a room, and clear of its outer walls and its ceiling.
fn is_in_a_room(house: &BakedHouse, point: Vec3) -> bool {
    let corners = Aabb::new(point - Vec3::new(0.2, 0.0, 0.2), point + 0.2).corners();
    corners.iter().all(|corner| {
        let storey = ((corner.y - 0.2) / 3.0).floor() as i32;
        house.site.plan.massing.has(storey, Square::under(corner.xz() / 2.0))
    })
}

proptest! {
    #![proptest_config(crate::common::seeded::config(60))]

    #[test]
    fn the_built_in_kit_needs_no_stand_in(plan in plans::house(), state in 0.0..=1.0f32) {
        let mut plan = plan;
        plan["look"] = json!({ "condition": state });
        let bake = prepare_random(&plan)?;
        let faults = bake.assembly_faults();
        prop_assert_eq!(faults, []);
    }

    #[test]
    fn no_leaf_hits_a_wall_a_stair_a_rail_or_another_leaf(plan in plans::house()) {
        let bake = prepare_random(&plan)?;
        let cell = bake.first_cell();
        let house = &cell.houses[0];
        let doors = &house.assembly.doors;
        let sweeps: Vec<Vec<Vec3>> = doors.iter().map(sweep).collect();
        for (index, points) in sweeps.iter().enumerate() {
            let hit = points.iter().find(|&&point| house.colliders.iter().any(|solid| is_inside(&solid.shape, point)));
            prop_assert_eq!(hit, None, "{}", &doors[index].key);
            let reach = Aabb::around(points.iter().copied());
            prop_assert!(sweeps[..index].iter().all(|other| !reach.overlaps(Aabb::around(other.iter().copied()))));
        }
    }

    #[test]
    fn portals_pair_up_and_rooms_fill_the_house(plan in plans::house()) {
        let bake = prepare_random(&plan)?;
        let cell = bake.first_cell();
        prop_assert_eq!(Sidecar::from_bytes(&cell.sidecar.to_bytes()), Ok(cell.sidecar.clone()));
        let rooms_at = |point| {
            let rooms = cell.sidecar.room_ids().filter(|(_, room)| *room.volume.leaf_at(point));
            rooms.map(|(id, _)| id).collect::<Vec<_>>()
        };
        for (id, room) in cell.sidecar.room_ids() {
            for portal in &room.portals {
                let polygon = &room.polygons[usize::from(portal.polygon)];
                let middle = polygon.corners[0].midpoint(polygon.corners[2]);
                let inward = polygon.plane.normal * if portal.flags.has(Flags::SIDE) { 0.001 } else { -0.001 };
                prop_assert_eq!(rooms_at(middle + inward), [id], "the side bit is set when the room is in front");
                let leads_outdoors = portal.other_room == RoomId(0xffff);
                let beyond = if leads_outdoors { Vec::new() } else { vec![portal.other_room] };
                prop_assert_eq!(rooms_at(middle - inward), beyond);
                prop_assert!(leads_outdoors || rooms_at(middle).len() == 1, "no gap in a doorway");
            }
        }
        for (&storey, floor) in &cell.houses[0].layout.floors {
            for (square, room) in floor.squares() {
                let height = bake.kit.size.floor_height(storey);
                let corner = Vec3::new(square.x as f32 * 2.0, height, square.z as f32 * 2.0);
                prop_assert_eq!(rooms_at(corner), [cell.houses[0].room_id(room)]);
            }
        }
    }

    #[test]
    fn no_roof_is_in_a_room_or_across_a_window(plan in plans::house()) {
        let bake = prepare_random(&plan)?;
        let cell = bake.first_cell();
        let windows = cell.houses[0].assembly.apertures.iter().filter(|aperture| aperture.kind == ApertureKind::Window);
        let view = |window: &Aperture| {
            let outside = window.bounds.center() + window.normal * 0.25;
            window.bounds.union(Aabb::new(outside, outside))
        };
        let views: Vec<Aabb> = windows.map(view).collect();
        for point in roofing(&cell.houses[0]) {
            prop_assert!(!is_in_a_room(&cell.houses[0], point), "{point}");
            prop_assert!(!views.iter().any(|view| view.contains(point)), "{point}");
        }
    }
}

proptest! {
    #![proptest_config(crate::common::seeded::config(24))]

    #[test]
    fn a_house_is_closed_from_above_from_all_round_and_from_inside(plan in plans::house()) {
        let bake = prepare_random(&plan)?;
        let cell = bake.first_cell();
        let scene = Scene::of(&cell, &bake);
        let massing = &cell.houses[0].site.plan.massing;
        let frame = cell.houses[0].site.frame;
        let mut rays = 0;
        let mut holes = Vec::new();
        let mut cast = |from: Vec3, direction: Vec3| {
            rays += 1;
            if matches!(scene.look(from, direction), Seen::BackFace | Seen::Nothing) {
                holes.push((from, direction));
            }
        };
        for square in massing.floor(0) {
            let height = bake.kit.size.floor_height(massing.storeys(square)) - 0.05;
            let attic = frame.to_outer(Vec3::new(square.x as f32 * 2.0 + 0.83, height, square.z as f32 * 2.0 + 1.29));
            let from_above = scene.look(attic + Vec3::Y * 50.0, Vec3::NEG_Y);
            prop_assert_eq!(from_above, Seen::Front(MeshRole::Shell), "rain on {}", square);
            for direction in directions(24).filter(|direction| direction.y > 0.0) {
                cast(attic + direction * 60.0, -direction);
            }
        }
        for room in &cell.sidecar.rooms {
            let eye = frame.to_outer(room.stand + Vec3::new(0.013, 1.5, 0.017));
            for direction in directions(30) {
                cast(eye, direction);
            }
        }
        prop_assert!(holes.len() <= 1 + rays / 500, "{} of {rays}: {holes:?}", holes.len());
    }
}

#[test]
fn panes_are_lit_in_the_share_of_the_house() {
    for (condition, share) in [("peak", 0.60), ("decayed", 0.34)] {
        let house = |seed: i32| json!({ "seed": seed, "look": { "condition": condition }, "wings": [{ "size": [5, 5], "storeys": 4 }] });
        let bake = prepare(&(0..60).map(house).collect()).ok().unwrap();
        let houses: Vec<_> = bake.cell_ids().flat_map(|id| bake.cell(id).sidecar.houses).collect();
        let lit: Vec<bool> =
            houses.iter().flat_map(|house| house.panes.iter().map(|pane| pane.draw < house.lit_share)).collect();
        let found = lit.iter().filter(|&&lit| lit).count() as f32 / lit.len() as f32;
        assert!(lit.len() > 1500 && (found - share).abs() < 0.03, "{found} of {}", lit.len());
    }
}

/// A low house and a tall one side by side, with `gap` metres between them.
fn terrace(gap: f64) -> Value {
    json!([
        { "name": "low", "position": [10, 0, 10], "wings": [{ "size": [3, 3], "storeys": 2, "roof": "hip" }] },
        { "name": "tall", "position": [16.0 + gap, 0, 10], "wings": [{ "size": [3, 3], "storeys": 3 }] },
    ])
}

#[test]
fn a_wall_within_a_metre_of_another_house_is_blind() {
    let openings = |gap, side: Vec3| {
        let bake = prepare(&terrace(gap)).ok().unwrap();
        bake.first_cell().houses[0]
            .assembly
            .apertures
            .iter()
            .filter(|aperture| aperture.to.is_none() && aperture.normal == side)
            .count()
    };
    assert_eq!([0.0, 0.99].map(|gap| openings(gap, Vec3::X)), [0, 0]);
    assert!(openings(1.1, Vec3::X) > 0);
    assert_eq!(openings(0.0, Vec3::Z), openings(9.0, Vec3::Z), "the front is not a shared wall");
}

#[test]
fn eaves_stop_at_the_house_next_door() {
    let bake = prepare(&terrace(0.0)).ok().unwrap();
    let cell = bake.first_cell();
    assert!(roofing(&cell.houses[0]).iter().all(|&point| !is_in_a_room(&cell.houses[1], point - Vec3::X * 6.0)));
    assert!(roofing(&cell.houses[1]).iter().any(|point| point.x < -0.2), "the taller roof keeps its verge");
}

#[test]
fn a_flight_is_a_walkable_ramp_between_two_clear_landings() {
    let bake = prepare(&json!({ "cellar": true, "wings": [{ "size": [3, 2], "storeys": 2 }] })).ok().unwrap();
    let cell = bake.first_cell();
    let indoors = cell.houses[0].colliders.iter().map(|solid| solid.shape).filter(|shape| shape.center.y < 6.0);
    let ramps: Vec<Cuboid> = indoors
        .clone()
        .filter(|shape| shape.rotation != glam::Quat::IDENTITY && shape.half.xz().min_element() > 0.5)
        .collect();
    assert_eq!(ramps.len(), 2);
    assert!(ramps.iter().all(|ramp| (ramp.rotation * Vec3::Y).y >= std::f32::consts::FRAC_1_SQRT_2));
    for (storey, x) in (-1..=1).flat_map(|storey| [0.2, 4.9].map(|x| (storey, x))) {
        let floor = bake.kit.size.floor_height(storey);
        let landing = Aabb::new([x, floor, 0.2], [x + 0.9, floor + 2.0, 3.0]).grown(-0.002);
        assert!(indoors.clone().all(|shape| !shape.bounds().overlaps(landing)), "storey {storey}, x {x}");
    }
}

#[test]
fn every_room_has_a_sconce_and_every_street_door_a_lantern() {
    let doors = json!([{ "square": [0, 0], "side": "north" }, { "square": [3, 2], "side": "south" }]);
    let bake =
        prepare(&json!({ "cellar": true, "doors": doors, "wings": [{ "size": [4, 3], "storeys": 2 }] })).ok().unwrap();
    let cell = bake.first_cell();
    for room in &cell.sidecar.rooms {
        assert!(
            matches!(&room.fixtures[..], [sconce] if sconce.light.is_some() && *room.volume.leaf_at(sconce.position)),
            "{}",
            room.key
        );
    }
    assert_eq!(cell.sidecar.houses[0].fixtures.iter().filter(|fixture| fixture.kind == "lantern").count(), 2);
}

#[test]
fn a_second_door_into_one_square_swings_outward() {
    let doors = json!([{ "square": [0, 0], "side": "south" }, { "square": [0, 0], "side": "north" }]);
    let bake = prepare(&json!({ "doors": doors, "wings": [{ "size": [1, 1] }] })).ok().unwrap();
    let cell = bake.first_cell();
    let swings_in = |door: &Door| sweep(door).iter().all(|point| point.z > 0.1 && point.z < 1.9);
    assert_eq!(cell.houses[0].assembly.doors.iter().map(swings_in).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_room_that_wraps_round_another_has_no_slot_at_the_corner() {
    let plan = json!({ "wings": [{ "size": [2, 2] }], "floors": [{ "rooms": ["ab", "aa"] }] });
    let bake = prepare(&plan).ok().unwrap();
    let cell = bake.first_cell();
    let scene = Scene::of(&cell, &bake);
    let frame = cell.houses[0].site.frame;
    let eye = frame.to_outer(Vec3::new(1.0, 1.5, 3.0));
    for offset in [-0.04, -0.01, 0.01, 0.04] {
        let corner = frame.to_outer(Vec3::new(2.0 + offset, 1.5, 2.0 + offset));
        assert_eq!(scene.look(eye, (corner - eye).normalize()), Seen::Front(MeshRole::Room), "{offset}");
    }
}

#[test]
fn the_far_block_has_fourteen_triangles_a_wing_and_ten_a_chimney() {
    for (roof, triangles) in [("gable", 14), ("hip", 14), ("flat", 10)] {
        let bake = prepare(&json!({ "chimneys": [[1, 1]], "wings": [{ "size": [5, 3], "roof": roof }] })).ok().unwrap();
        let far = merged(&bake.first_cell().far.batch());
        assert_eq!(far.triangles.len(), triangles + 10, "{roof}");
        assert!(far.faces().all(|face| {
            housegen::internal::testing::support::mesh::area_vector(face).normalize().abs_diff_eq(face[0].normal, 1e-4)
        }));
    }
}

#[test]
fn only_the_shell_has_lower_levels_and_a_cellar_has_no_shell() {
    let bake = prepare(&json!({ "cellar": true, "wings": [{ "size": [4, 3], "storeys": 2 }] })).ok().unwrap();
    let cell = bake.first_cell();
    let mut lower =
        [Level::Lod1, Level::Lod2].into_iter().flat_map(|level| cell.batches(level).into_iter().map(|(key, _)| key));
    assert!(lower.all(|(role, _)| role == MeshRole::Shell));
    assert!(cell.houses[0].triangles().is_sorted_by(|finer, coarser| finer > coarser));
    assert!(
        cell.houses[0]
            .assembly
            .placements
            .iter()
            .all(|placement| placement.at.storey >= 0 || placement.owner(Aspect::Front) != Owner::Shell)
    );
}

/// Instanced mode keeps the faces that members hide from each other, so it is the reference for the merged house.
#[test]
fn no_ray_can_tell_that_hidden_faces_are_gone() {
    let plan = json!({ "cellar": true, "wings": [{ "size": [4, 3], "storeys": 2 }, { "at": [4, 0], "size": [2, 2] }] });
    let as_it_is: fn(&mut Vec<Value>) = |_| ();
    let plain_boxes = |members: &mut Vec<Value>| members.retain(|member| member["kind"] == "chimney");
    // The outside of a cellar wall is never drawn, so the faces that this swollen one encloses must stay.
    let swollen_cellar = |members: &mut Vec<Value>| {
        let wall = members.iter_mut().find(|member| member["name"] == "wall_cellar").unwrap();
        let block = json!({ "file": "roofs.glb", "node": "verge_oak", "scale": [1, 12, 9], "offset": [0, 2, 0.9], "role": "shell" });
        wall["model"] = json!([wall["model"], block]);
    };
    for (change, most_left) in [(as_it_is, 0.99), (plain_boxes, 0.95), (swollen_cellar, 0.99)] {
        let bakes = [Mode::Merged, Mode::Instanced].map(|mode| {
            let mut options = Options::default();
            options.mode = mode;
            prepare_changed(&plan, options, change)
        });
        let cells = bakes.each_ref().map(|bake| bake.first_cell());
        let [fewer, all] = cells.each_ref().map(|cell| cell.houses[0].triangles()[0] as f32);
        assert!(fewer < all * most_left, "{fewer} of {all}");

        let [merged, whole] = [0, 1].map(|index| Scene::of(&cells[index], &bakes[index]));
        let frame = cells[0].houses[0].site.frame;
        let eyes = cells[0].sidecar.rooms.iter().map(|room| frame.to_outer(room.stand + Vec3::new(0.213, 1.5, 0.117)));
        let indoors = eyes.flat_map(|eye| directions(60).map(move |direction| (eye, direction)));
        let offsets: Vec<Vec3> = directions(7).collect();
        let outdoors = directions(1500).filter(|from| from.y > 0.0).zip(offsets.into_iter().cycle());
        let outdoors =
            outdoors.map(|(from, off)| (frame.to_outer(Vec3::new(5.0, 4.0, 3.0) + off * 3.0 + from * 30.0), -from));
        for (eye, direction) in indoors.chain(outdoors) {
            let (near, seen) = merged.cast(eye, direction);
            let (far, _) = whole.cast(eye, direction);
            assert!(near == far || (near - far).abs() < 0.01, "{eye} {direction}: {seen:?} at {near}, not {far}");
        }
    }
}

#[test]
fn no_house_of_the_street_pops() {
    let pops = prepare(&street()).ok().unwrap().pops().0;
    assert_eq!(pops.len(), 3 * 12);
    assert_eq!(pops.iter().filter(|pop| pop.shows()).collect::<Vec<_>>(), [&pops[0]; 0]);
}

#[test]
fn a_level_of_the_wrong_shape_or_colour_is_a_fault() {
    let plan = json!({ "wings": [{ "size": [4, 3] }], "look": { "condition": "peak" } });
    let faults = |kind: &str, change: fn(&mut Value)| {
        let change =
            |members: &mut Vec<Value>| members.iter_mut().filter(|member| member["kind"] == kind).for_each(change);
        let pops = prepare_changed(&plan, Options::default(), change).pops();
        pops.faults().map(|fault| fault.message).collect::<Vec<_>>().join("\n")
    };
    let wide = faults("slope", |slope| slope["lod2"]["offset"] = json!([0, 0.6, 0]));
    assert!(wide.contains("from lod1 to lod2: its silhouettes"), "{wide}");
    let dark = faults("window", |window| window["lod1"]["node"] = "window_tar_upper_plain.lod2".into());
    assert!(dark.contains("from lod0 to lod1: its mean colour"), "{dark}");
}

#[test]
fn the_far_block_glows_only_where_panes_are_lit() {
    let glow = |condition: f32| {
        let plan =
            json!({ "seed": 3, "wings": [{ "size": [6, 5], "storeys": 4 }], "look": { "condition": condition } });
        let bake = prepare(&plan).ok().unwrap();
        let cell = bake.first_cell();
        let image = &cell.far.textures[cell.far.material.pbr().emission_map.unwrap().texture].image;
        let lit = cell.houses[0].panes.iter().filter(|pane| pane.draw < cell.sidecar.houses[0].lit_share).count();
        image
            .pixels()
            .pixels()
            .map(|pixel| housegen::internal::testing::support::raster::LINEAR[usize::from(pixel[0])])
            .sum::<f32>()
            / lit as f32
    };
    let [decayed, peak] = [0.0, 1.0].map(glow);
    assert!(peak > 0.1 && (decayed / peak - 1.0).abs() < 0.15, "for each lit pane, {decayed} and {peak}");
}

#[test]
fn a_kit_that_draws_nothing_at_lod2_still_has_its_far_block() {
    let plan = json!({ "chimneys": [[0, 0]], "wings": [{ "size": [4, 3] }] });
    let folder = tempfile::tempdir().unwrap();
    let bake = prepare_changed(&plan, Options::default(), |members| {
        for member in members {
            member["lod2"] = json!([]);
        }
    });
    assert_eq!(bake.first_cell().houses[0].triangles()[2..], [0, 24]);
    bake.write(folder.path(), || ()).unwrap();
    assert_eq!(housegen::internal::testing::tools::preview::pops(folder.path()).unwrap().0[1].overlap, 0.0);
}

proptest! {
    #![proptest_config(crate::common::seeded::config(40))]

    #[test]
    fn the_far_block_has_a_roof_over_every_square(plan in plans::house()) {
        let bake = prepare_random(&plan)?;
        let site = &bake.first_house().site;
        let layout = &bake.first_house().layout();
        let (assembly, _) = housegen::internal::testing::stages::assemble::assemble(site, layout, &bake.kit, Default::default());
        let roofs = assembly.hull.iter().filter(|facet| facet.normal.y > 0.1);
        let outlines = roofs.map(|facet| Polygon(facet.corners.iter().map(|corner| corner.xz()).collect()));
        let roofs: Vec<_> = outlines.map(|outline| outline.sides()).collect();
        for square in site.plan.massing.floor(0) {
            for offset in [[-0.3, -0.4], [0.4, -0.3], [0.3, 0.4], [-0.4, 0.3]] {
                let point = (square.middle() + glam::Vec2::from(offset)) * bake.kit.size.square;
                let is_over = |sides: &Vec<Linear>| !sides.is_empty() && sides.iter().all(|side| side.at(point) > -0.1);
                prop_assert!(roofs.iter().any(is_over), "{point} is open to the sky");
            }
        }
    }
}
