//! Compares the runtime's culling with drawing everything.

mod camera;
mod town;
mod walks;

use glam::DVec3;
use housegen::Fault;
use housegen::runtime::Sight;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::{self, buildings, plans};
use camera::Camera;
use town::Town;
use walks::Share;

/// The height of each picture, in pixels.
const ROWS: usize = 135;
const NONE: [&str; 0] = [];

fn bake(plans: &Value) -> Result<Town, Vec<Fault>> {
    Ok(Town::read(common::bake(plans)?.path()))
}

fn street() -> Town {
    bake(&common::street()).unwrap()
}

#[test]
fn a_walk_down_the_street_leaves_out_seven_tenths() {
    let town = street();
    let share = Share::culled(&town, &walks::down_the_street(&town.world, 1.0, 0.0));
    assert!(share.mean >= 0.7 && share.pooled >= 0.7, "{} on average, {} pooled", share.mean, share.pooled);
}

#[test]
fn the_street_looks_the_same_from_outside_and_inside_with_doors_shut_and_open() {
    let mut town = street();
    let mut cameras = [0.0, 70.0].map(|degrees| walks::down_the_street(&town.world, 9.0, degrees)).concat();
    cameras.extend(walks::in_every_room(&town.world).into_iter().step_by(9));
    cameras.extend(walks::anywhere(&town.world, 6.0, 20));
    assert_eq!(walks::differences(&town, &cameras, ROWS), NONE);
    town.open_doors(1, 1.0);
    assert_eq!(walks::differences(&town, &cameras, ROWS), NONE);
}

#[test]
fn furnished_houses_look_the_same() {
    let town = bake(&serde_json::from_str(include_str!("../../plans/homes.json")).unwrap()).unwrap();
    let mut cameras = walks::anywhere(&town.world, 4.0, 16);
    cameras.extend(walks::in_every_room(&town.world).into_iter().step_by(5));
    assert_eq!(walks::differences(&town, &cameras, ROWS), NONE);
}

#[test]
fn porches_galleries_attics_and_arches_look_the_same() {
    let plans = [
        include_str!("../../plans/coaching-inn.json"),
        include_str!("../../plans/town-house.json"),
        include_str!("../../plans/shop.json"),
    ];
    let mut town = bake(&plans.map(|plan| serde_json::from_str::<Value>(plan).unwrap()).into()).unwrap();
    town.open_doors(2, 1.0);
    let mut cameras = walks::anywhere(&town.world, 4.0, 30);
    cameras.extend(walks::in_every_room(&town.world).into_iter().step_by(3));
    assert_eq!(walks::differences(&town, &cameras, ROWS), NONE);
}

#[test]
fn a_house_hides_the_rooms_of_the_one_behind_it() {
    let house = |name, z| json!({ "name": name, "position": [20, 0, z], "wings": [{ "size": [4, 3], "storeys": 2 }] });
    let camera = Camera { eye: DVec3::new(24.0, 1.65, 50.0), forward: DVec3::NEG_Z };
    let rooms_behind = |plans: Value| {
        let town = bake(&plans).unwrap();
        let mut sight = Sight::default();
        town.world.look(&camera.view(), &mut sight);
        assert_eq!(walks::differences(&town, &[camera], ROWS), NONE);
        sight.rooms().iter().filter(|&&room| town.world.room(room).unwrap().house().name() == "behind").count()
    };
    let [alone, hidden] =
        [json!([house("behind", 10)]), json!([house("behind", 10), house("before", 30)])].map(rooms_behind);
    assert!(hidden < alone / 2, "{hidden} of {alone}");
}

proptest! {
    #![proptest_config(crate::common::seeded::config(12))]

    #[test]
    fn random_buildings_look_the_same(plan in buildings::building()) {
        let mut town = bake(&plan).map_err(|faults| plans::pass_over(&faults))?;
        town.open_doors(2, 1.0);
        prop_assert_eq!(walks::differences(&town, &walks::anywhere(&town.world, 4.0, 24), ROWS), NONE);
    }

    #[test]
    fn random_houses_look_the_same(first in plans::house(), mut second in plans::house()) {
        second["name"] = "neighbour".into();
        second["position"] = json!([30, 0, 62]);
        let mut town = bake(&json!([first, second])).map_err(|faults| plans::pass_over(&faults))?;
        let cameras = walks::anywhere(&town.world, 4.0, 36);
        // The doors are first all shut, then every other one is ajar, and then all are open.
        for (cameras, (nth, seconds)) in cameras.chunks(12).zip([(1, 0.0), (2, 0.1), (1, 1.0)]) {
            if seconds > 0.0 {
                town.open_doors(nth, seconds);
            }
            prop_assert_eq!(walks::differences(&town, cameras, ROWS), NONE);
        }
    }
}
