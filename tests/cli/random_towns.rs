//! Random plans, neighbours, slopes, bodies and grids: a bake with no error always verifies.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::project::{Project, Run, items, numbers};
use crate::common::{buildings, plans};

/// The ways in which a random town can be bad input.
const REFUSALS: [&str; 4] = ["no-room-for-stair", "doors-clash", "blind-door", "bad-wing"];
/// The errors that say why a town cannot be walked.
const UNWALKABLE: [&str; 4] = ["no-way-in", "no-room-for-steps", "no-path", "impassable"];

#[derive(Debug)]
struct Town {
    houses: Vec<Value>,
    /// The gap between each house's bounds and the next house's, in metres.
    gaps: Vec<f64>,
    rotation: f64,
    /// The square size and storey height of a kit with no members, or `None` to use the built-in kit.
    grid: Option<[f64; 2]>,
    ground: Option<Ground>,
    /// The body's radius, height and step height, in metres.
    body: [f64; 3],
}

#[derive(Clone, Copy, Debug)]
struct Ground {
    /// The rise for each metre east and south.
    slope: [f64; 2],
    /// The height of the mounds above the mean slope, in metres.
    mounds: f64,
}

impl Town {
    fn square(&self) -> f64 {
        self.grid.map_or(2.0, |[square, _]| square)
    }

    /// The houses' plans, placed in two rows back to back, so that they make alleys and yards.
    fn plans(&self) -> Value {
        let (sin, cos) = libm::sincos(self.rotation.to_radians());
        let mut row_ends = [0.0; 2];
        let placed = self.houses.iter().zip(&self.gaps).enumerate().map(|(index, (house, gap))| {
            let mut house = refined(house, (2.0 / self.square()).ceil());
            let [[west, east], [north, south]] =
                [0, 1].map(|axis| extent(&house, axis).map(|squares| squares * self.square()));
            let row = index % 2;
            let x = row_ends[row] - west;
            let z = if row == 0 { -south } else { gap - north };
            row_ends[row] += east - west + gap;
            house["name"] = format!("house {index}").into();
            house["position"] = json!([x * cos + z * sin, 0, z * cos - x * sin]);
            house["rotation"] = self.rotation.into();
            house
        });
        placed.collect()
    }

    fn bake(&self) -> (Project, Run) {
        let project = Project::of(&self.plans());
        let [radius, height, step] = self.body;
        let mut settings = json!({ "body": { "radius": radius, "height": height, "step": step } });
        if let Some([square, storey]) = self.grid {
            project.write("kit.json", json!({ "square": square, "storey": storey, "members": [] }).to_string());
            settings["kit"] = "kit.json".into();
        }
        if let Some(ground) = self.ground {
            project.write("hills.json", ground.height_map().to_string());
            settings["heightmap"] = "hills.json".into();
        }
        project.write("housegen.json", settings.to_string());
        let run = project.bake();
        (project, run)
    }
}

impl Ground {
    fn height_map(self) -> Value {
        let samples = || (-30..=30).map(|sample| f64::from(sample) * 5.0);
        let height = |x: f64, z: f64| {
            x * self.slope[0] + z * self.slope[1] + self.mounds * libm::sin(x / 7.0) * libm::cos(z / 9.0)
        };
        let rows = Vec::from_iter(samples().map(|z| Vec::from_iter(samples().map(|x| height(x, z)))));
        json!({ "spacing": 5, "rows": rows })
    }
}

/// The least and greatest grid line of a house, on x or z.
fn extent(house: &Value, axis: usize) -> [f64; 2] {
    let ends = items(&house["wings"]).map(|wing| (numbers(&wing["at"])[axis], numbers(&wing["size"])[axis]));
    ends.fold([f64::MAX, f64::MIN], |[min, max], (at, size)| [min.min(at), max.max(at + size)])
}

/// A copy of a plan with each square cut into `parts` a side, so that a house on a fine grid has room for its stair.
fn refined(house: &Value, parts: f64) -> Value {
    let mut house = house.clone();
    let scale = |pair: &mut Value| *pair = numbers(pair).into_iter().map(|squares| squares * parts).collect();
    for wing in house["wings"].as_array_mut().unwrap() {
        scale(&mut wing["at"]);
        scale(&mut wing["size"]);
    }
    if parts > 1.0 {
        house["floors"] = Value::Null;
    }
    house["chimneys"].as_array_mut().unwrap().iter_mut().for_each(scale);
    for door in house["doors"].as_array_mut().into_iter().flatten() {
        scale(&mut door["square"]);
        if let Some(axis) = ["east", "south"].iter().position(|side| door["side"] == *side) {
            door["square"][axis] = (numbers(&door["square"])[axis] + parts - 1.0).into();
        }
    }
    house
}

fn grid() -> impl Strategy<Value = Option<[f64; 2]>> {
    let square = prop::sample::select([1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0].as_slice());
    prop::option::weighted(0.7, (square, prop::sample::select([2.6, 3.0, 3.5].as_slice())).prop_map(Into::into))
}

fn ground(steepest: f64, highest: f64) -> impl Strategy<Value = Option<Ground>> {
    let ground = ([-steepest..steepest, -steepest..steepest], 0.0..highest);
    prop::option::weighted(0.6, ground.prop_map(|(slope, mounds)| Ground { slope, mounds }))
}

fn town(
    house: impl Strategy<Value = Value>,
    gap: impl Strategy<Value = f64>,
    ground: impl Strategy<Value = Option<Ground>>,
    body: impl Strategy<Value = [f64; 3]>,
) -> impl Strategy<Value = Town> {
    let houses = (prop::collection::vec(house, 1..=4), prop::collection::vec(gap, 4));
    (houses, prop_oneof![Just(0.0), -180.0..180.0], grid(), ground, body)
        .prop_map(|((houses, gaps), rotation, grid, ground, body)| Town { houses, gaps, rotation, grid, ground, body })
}

fn any_town() -> impl Strategy<Value = Town> {
    let house = (prop_oneof![plans::house(), plans::dwelling(), buildings::building()], prop::bool::weighted(0.3));
    let house = house.prop_map(|(mut house, pins_doors)| {
        if !pins_doors {
            house["doors"] = Value::Null;
        }
        house
    });
    let body = prop_oneof![Just([0.3, 1.8, 0.35]), [0.2..0.45, 1.2..2.05, 0.15..0.5]];
    town(house, prop_oneof![Just(0.0), 0.3..4.0], ground(0.7, 3.0), body)
}

/// A town of houses with one or two wings and default doors, in lanes, on ground gentle enough to build on.
fn ordinary_town() -> impl Strategy<Value = Town> {
    let layout = prop::sample::select(["rows", "dwelling"].as_slice());
    let house = ([4..=6, 3..=5], 1..=3, any::<bool>(), prop::option::of([2..=3, 2..=3]), layout, any::<u32>());
    let house = house.prop_map(|(size, storeys, cellar, annex, layout, seed)| {
        let main = json!({ "at": [0, 0], "size": size, "storeys": storeys });
        let annex = annex.map(|annex| json!({ "at": [size[0], 0], "size": annex }));
        let wings = Vec::from_iter([main].into_iter().chain(annex));
        json!({ "wings": wings, "cellar": cellar, "layout": layout, "seed": seed, "chimneys": [] })
    });
    town(house, prop_oneof![Just(0.0), 2.0..6.0], ground(0.2, 1.0), [0.2..0.35, 1.5..1.9, 0.2..0.45])
}

fn verifies(project: &Project) -> Result<(), TestCaseError> {
    let run = project.run(&["verify", "out"]);
    prop_assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    Ok(())
}

proptest! {
    #![proptest_config(crate::common::seeded::config(24))]

    #[test]
    fn a_bake_with_no_error_verifies(town in any_town()) {
        let (project, run) = town.bake();
        let errors = run.stderr.lines().filter_map(|line| line.strip_prefix("error[")?.split_once(']'));
        let codes = Vec::from_iter(errors.map(|(code, _)| code));
        let expected: &[&str] = if run.status == 2 { &REFUSALS } else { &UNWALKABLE };
        prop_assert!(codes.iter().all(|code| expected.contains(code)), "{}", run.stderr);
        prop_assume!(codes.is_empty());
        prop_assert_eq!(run.status, 0, "{}", run.stderr);
        verifies(&project)?;
    }
}

proptest! {
    #![proptest_config(crate::common::seeded::config(12))]

    #[test]
    fn ordinary_plans_give_no_error(town in ordinary_town()) {
        let (project, run) = town.bake();
        prop_assert_eq!(run.status, 0, "{}", run.stderr);
        verifies(&project)?;
    }
}
