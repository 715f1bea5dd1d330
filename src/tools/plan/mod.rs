//! Grows a town outward from its square, lining each stretch of street with houses until there are enough.
//!
//! No house stands in a street, and each has its door on one, unless the ground there is too steep.

mod houses;
pub mod recipe;
mod streets;

use std::collections::BTreeMap;
use std::path::Path;

use glam::DVec2;
use serde_json::{Value, json};

use super::town_plans::plots::{Plots, Pose};
use super::town_plans::settle::{Settler, drop_at};
use super::town_plans::sketch::{Dice, Sketch, Wing};
use super::town_plans::{Settings, Town, file};
use crate::stages::encode::text::{number, numbers};
use crate::stages::layout::Scale;
use crate::stages::site::Site;
use crate::support::fault::{Code, Fault, Faults, noting};
use crate::support::grid::{Axis, Edge, Rect, Side};
use houses::Lot;
use recipe::{Dial, Recipe};
use streets::{Rank, Stretch, Web};

// All in metres.
/// Between the backs of two rows, and the wings there.
const YARDS: f64 = 15.0;
/// Between houses that are not in one terrace: enough for windows.
const APART: f64 = 1.3;
/// Along a street, between the places that are tried.
const PACE: f64 = 0.5;
/// Before a door.
const DOORSTEP: [f64; 2] = [1.6, 2.5];

/// Lots that are tried for each house, and besides.
const MOST_LOTS: usize = 4;
const SPARE_LOTS: usize = 40;

struct Grower<'a> {
    recipe: &'a Recipe,
    scale: Scale,
    wanted: usize,
    streets: Plots,
    /// Of the rows that are finished.
    built: Plots,
    sketches: Vec<Sketch>,
    /// The last on each street.
    numbers: BTreeMap<String, usize>,
}

impl Town {
    /// Lays out so many houses round a square at the world's origin. `recipe` names a file that sets the mix.
    pub fn grow(houses: usize, recipe: Option<&Path>, settings: &Settings) -> Result<Self, Faults> {
        if !(1..=Self::MOST_HOUSES).contains(&houses) {
            let hint = format!("ask for 1 to {}", Self::MOST_HOUSES);
            return Err(vec![Fault::new(Code::BadValue, format!("a town cannot have {houses} houses"), hint)].into());
        }
        let recipe = noting(|faults| recipe.map_or(Some(Recipe::default()), |path| Recipe::load(path, faults)))?;
        let kit = settings.load_kit()?;
        let (scale, square) = (kit.scale(), f64::from(kit.size.square));
        let depth = recipe.most(Dial::Depth).max(square * f64::from(scale.stair_run));
        let web = Web {
            dice: Dice::new(settings.seed),
            square_radius: recipe.street + depth + (houses as f64).sqrt().min(24.0),
            block: recipe.street + 2.0 * depth + YARDS,
            lane: recipe.street,
        };
        let settler = Settler::new(&kit, settings)?;
        let (plans, streets) = settle_enough(web, houses, &recipe, scale, &settler)?;
        let about = format!("Written by housegen plan, from seed {}.", settings.seed);
        Ok(Self {
            houses: plans.len(),
            plans: file::sealed(&about, settler.file(plans)),
            streets: Some(file::sealed(&about, geojson(&streets))),
        })
    }
}

/// A lot that no way leads to stays empty, and the town grows on until it has the houses that are wanted.
fn settle_enough(
    web: Web,
    wanted: usize,
    recipe: &Recipe,
    scale: Scale,
    settler: &Settler,
) -> Result<(Vec<Value>, Vec<Stretch>), Vec<Fault>> {
    let (mut lots, mut most) = (wanted, 0);
    while lots <= MOST_LOTS * wanted + SPARE_LOTS {
        let (mut grower, streets) = Grower::over(web, lots, recipe, scale);
        let mut sketches = std::mem::take(&mut grower.sketches);
        let settle = |sketches: &[Sketch]| settler.settle(sketches, |sketch, site| grower.doors(sketch, site));
        let mut settled = settle(&sketches)?;
        if settled.iter().flatten().count() > wanted {
            let built =
                sketches.into_iter().zip(&settled).filter_map(|(sketch, house)| house.is_some().then_some(sketch));
            sketches = built.take(wanted).collect();
            settled = settle(&sketches)?;
        }
        let plans = Vec::from_iter(settled.into_iter().flatten().map(|house| house.plan));
        if plans.len() == wanted {
            return Ok((plans, streets));
        }
        if let Some(fault) = settler.failure().filter(|_| plans.is_empty()) {
            return Err(vec![fault]);
        }
        most = most.max(plans.len());
        lots += ((wanted - plans.len()) * lots / plans.len().max(1)).clamp(1, lots) + lots / 20;
    }
    let message = format!("the ground has room for only {most} of {wanted} houses that a body can walk to");
    Err(vec![Fault::new(
        Code::NoWayIn,
        message,
        "level the height map round the world's origin, or ask for fewer houses",
    )])
}

/// With y to the north, as `import` reads it.
fn geojson(streets: &[Stretch]) -> Value {
    let feature = |stretch: &Stretch| {
        let line = stretch.ends.map(|end| numbers([end.x, -end.y].map(|metres| (metres * 100.0).round() / 100.0)));
        let highway = ["pedestrian", "primary", "residential"][stretch.rank as usize];
        let properties = json!({ "name": stretch.street, "highway": highway, "width": number(stretch.width) });
        json!({ "type": "Feature", "properties": properties, "geometry": { "type": "LineString", "coordinates": line } })
    };
    json!({ "type": "FeatureCollection", "features": streets.iter().map(feature).collect::<Value>() })
}

impl<'a> Grower<'a> {
    /// With the stretches that it came to. The web is widened until the town keeps clear of its last ring.
    fn over(web: Web, wanted: usize, recipe: &'a Recipe, scale: Scale) -> (Self, Vec<Stretch>) {
        let mut rings = 2 + wanted.isqrt() / 3;
        loop {
            let (streets, built, sketches, numbers) = Default::default();
            let (mut grower, mut stretches) =
                (Self { recipe, scale, wanted, streets, built, sketches, numbers }, web.stretches(rings));
            grower.streets.take(stretches.iter().map(Stretch::plot));
            let last = stretches.iter().take(stretches.len() * 3 / 4).position(|stretch| grower.line(stretch));
            if let Some(last) = last {
                stretches.truncate(last + 1);
                return (grower, stretches);
            }
            rings *= 2;
        }
    }

    fn square(&self) -> f64 {
        self.scale.square.into()
    }

    /// Whether the town is then whole.
    fn line(&mut self, stretch: &Stretch) -> bool {
        let [from, to] = stretch.ends;
        let sides = [[from, to], [to, from]].into_iter().take(if stretch.rank == Rank::Square { 1 } else { 2 });
        for (side, ends) in sides.enumerate() {
            let first = self.sketches.len();
            self.row(stretch, ends, stretch.dice.and(side));
            let square = self.square();
            self.built.take(self.sketches[first..].iter().flat_map(|sketch| sketch.plots(square)));
        }
        self.sketches.len() == self.wanted
    }

    /// On the left of the way from one end to the other.
    fn row(&mut self, stretch: &Stretch, [from, to]: [DVec2; 2], dice: Dice) {
        let (street, square) = (Pose::along(to - from).at(from), self.square());
        // Those round the square stand shoulder to shoulder past its corners.
        let beyond = if stretch.rank == Rank::Square { stretch.width } else { 0.0 };
        let (mut along, mut lots, mut setback) = (-beyond, 0, None);
        while along < from.distance(to) + beyond && self.sketches.len() < self.wanted {
            let lot = Lot {
                recipe: self.recipe,
                scale: self.scale,
                dice: dice.and(lots),
                outward: libm::pow(self.sketches.len() as f64 / self.wanted as f64, 0.75),
                is_on_main: stretch.rank != Rank::Lane,
            };
            let is_terraced = lot.has(Dial::Terraced);
            let garden = if is_terraced { 0.0 } else { lot.dice.between("garden", 0.0, 4.0) * lot.outward };
            let gap = if is_terraced { 0.0 } else { APART + lot.dice.between("gap", 0.7, 1.5 + 8.0 * lot.outward) };
            let (start, back) = match setback {
                Some(before) if is_terraced => (along, before),
                Some(_) => (along + gap, garden),
                None => (along, garden),
            };
            let front = street.at(street.to_world(DVec2::new(start, -stretch.width / 2.0 - back - 0.1)));
            match self.sketch(&lot, front, is_terraced) {
                Some(mut sketch) => {
                    let count = self.numbers.entry(stretch.street.clone()).and_modify(|count| *count += 1).or_insert(1);
                    sketch.name = format!("{} {count}", stretch.street);
                    let squares = sketch.wings.iter().map(|wing| wing.rect.max.x + 1).max().unwrap_or(0);
                    (along, lots, setback) = (start + f64::from(squares) * square, lots + 1, Some(back));
                    self.sketches.push(sketch);
                }
                None => (along, setback) = (along + if setback.is_some() { APART } else { PACE }, None),
            }
        }
    }

    /// The largest that fits, with its south-west corner at `front`.
    fn sketch(&self, lot: &Lot, front: Pose, is_terraced: bool) -> Option<Sketch> {
        lot.sizes().into_iter().find_map(|size| {
            let pose = front.at(front.to_world(DVec2::NEG_Y * f64::from(size[1]) * self.square()));
            let fits = |wing: &Wing| {
                let plot = pose.plot_of(wing.rect, self.square());
                self.streets.is_free(plot) && self.built.is_free(plot.grown(APART))
            };
            let main = Some(lot.main_wing(size, is_terraced)).filter(fits)?;
            // Its front must be on the street, and not past its end.
            let gate = pose.yard(middle_door(main.rect), self.square(), DOORSTEP[0], 2.0 * DOORSTEP[1]);
            (!self.streets.is_free(gate) && self.built.is_free(gate)).then(|| Sketch {
                name: String::new(),
                dice: lot.dice,
                pose,
                wings: [main].into_iter().chain(lot.second_wing(main, is_terraced).filter(fits)).collect(),
                purpose: lot.purpose(),
                condition: lot.condition(),
                wishes: lot.wishes(),
                source: None,
            })
        })
    }

    /// In the front wall, and near its middle or uphill.
    fn doors(&self, sketch: &Sketch, site: &Site) -> Vec<Edge> {
        let main = sketch.wings[0].rect;
        let mut doors: Vec<Edge> =
            main.row_beyond(Side::South).squares().map(|own| own.edge(Side::North).twin()).collect();
        doors.retain(|door| !site.blind.contains(door));
        doors.sort_by_cached_key(|&door| {
            let is_clear = self.built.is_free(sketch.pose.yard(door, self.square(), DOORSTEP[0], DOORSTEP[1]));
            let aside = f64::from((2 * door.square.x - main.max.x).abs()) + 4.0 * drop_at(site, door, self.square());
            (!is_clear, (aside + 3.0 * sketch.dice.and(door.square.x as usize).share("door")).to_bits())
        });
        doors
    }
}

fn middle_door(main: Rect) -> Edge {
    main.max.steps(Side::West, main.length(Axis::X) / 2).edge(Side::South)
}
