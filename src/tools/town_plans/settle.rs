//! Makes sketches into plans that a bake will take, by trying them on its own site, layout and walk stages.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::Settings;
use super::sketch::{Fittings, Sketch, Wing, Wishes};
use crate::format::sidecar::HeightMap;
use crate::input::heightmap;
use crate::input::kit::Kit;
use crate::input::plan::{self, LayoutKind, Massing, Plan, read};
use crate::runtime::Shape;
use crate::stages::encode::text::number;
use crate::stages::layout::{self, Brief, Layout};
use crate::stages::site::{self, DoorChoice, Site};
use crate::stages::walk::Builder;
use crate::support::fault::{Fault, any_error, noting};
use crate::support::grid::{Edge, Square};

/// That are tried, of each house.
const MOST_DOORS: usize = 8;
const MOST_CHIMNEYS: usize = 3;
/// Squares. A larger floor is slow to divide into a dwelling, and its doors and stairs fit as they do in `rows`.
const VAST: usize = 400;

pub struct Settled {
    /// It may have lost storeys or its cellar, for want of room for a stair.
    pub sketch: Sketch,
    pub plan: Value,
    door: Edge,
}

/// The outcome of settling some sketches together, in their order.
struct Round {
    settled: Vec<Option<Settled>>,
    /// Whether each may stay.
    is_kept: Vec<bool>,
}

pub struct Settler<'k> {
    kit: &'k Kit,
    layout: LayoutKind,
    body: Shape,
    terrain: Option<HeightMap>,
    /// By its message, so that threads do not decide which.
    first_failure: Mutex<Option<Fault>>,
}

/// Metres from a door down to the ground.
pub fn drop_at(site: &Site, door: Edge, square: f64) -> f64 {
    f64::from(-site.ground(door.middle() * square as f32 + door.side.direction())).max(0.0)
}

fn parse(plans: &Value, faults: &mut Vec<Fault>) -> Vec<Plan> {
    plan::parse("town", plans.to_string().as_bytes(), faults)
}

impl<'k> Settler<'k> {
    pub fn new(kit: &'k Kit, settings: &Settings) -> Result<Self, Vec<Fault>> {
        let load = |path: &PathBuf| noting(|faults| heightmap::load(path, &mut Default::default(), faults));
        let terrain = settings.heightmap.as_ref().map(load).transpose()?;
        Ok(Self { kit, layout: settings.layout, body: settings.body, terrain, first_failure: Mutex::default() })
    }

    pub fn file(&self, houses: impl IntoIterator<Item = Value>) -> Value {
        json!({ "format": read::FORMAT, "square": number(self.kit.size.square), "houses": Vec::from_iter(houses) })
    }

    /// `doors` gives the walls where a house's door may go, the best first. A house with none that works is `None`.
    pub fn settle(
        &self,
        sketches: &[Sketch],
        doors: impl Fn(&Sketch, &Site) -> Vec<Edge> + Sync,
    ) -> Result<Vec<Option<Settled>>, Vec<Fault>> {
        let mut outcomes = Vec::from_iter(sketches.iter().map(|_| None));
        let mut kept = Vec::from_iter(0..sketches.len());
        // A house that goes changes its neighbours' walls and ways, so the rest are tried again without it.
        loop {
            let standing = Vec::from_iter(kept.iter().map(|&index| &sketches[index]));
            let Round { settled, is_kept } = self.settle_together(&standing, &doors)?;
            if is_kept.iter().all(|&is_kept| is_kept) {
                kept.into_iter().zip(settled).for_each(|(index, house)| outcomes[index] = house);
                return Ok(outcomes);
            }
            kept = kept.into_iter().zip(is_kept).filter_map(|(index, is_kept)| is_kept.then_some(index)).collect();
        }
    }

    fn settle_together(
        &self,
        sketches: &[&Sketch],
        doors: &(impl Fn(&Sketch, &Site) -> Vec<Edge> + Sync),
    ) -> Result<Round, Vec<Fault>> {
        let sites = noting(|faults| {
            let bare = sketches.iter().map(|sketch| sketch.plan(&Fittings::default(), self.layout));
            let plans = bare.flat_map(|plan| parse(&plan, faults)).collect();
            Some(site::place(plans, self.kit, self.terrain.as_ref(), faults))
        })?;
        let walls: Vec<Vec<Edge>> = sketches.par_iter().zip(&sites).map(|(sketch, site)| doors(sketch, site)).collect();
        let first = |((sketch, site), walls): ((&&Sketch, &Site), &Vec<Edge>)| {
            plainer(sketch)
                .iter()
                .find_map(|sketch| walls.iter().take(MOST_DOORS).find_map(|&door| self.fit_out(sketch, site, door)))
        };
        let mut settled: Vec<Option<Settled>> = sketches.par_iter().zip(&sites).zip(&walls).map(first).collect();
        let Some(houses) = Option::<Vec<&Settled>>::from_iter(settled.iter().map(Option::as_ref)) else {
            let is_kept = settled.iter().map(Option::is_some).collect();
            return Ok(Round { settled, is_kept });
        };
        let doors =
            Vec::from_iter(sites.iter().zip(&houses).map(|(site, house)| (site, std::slice::from_ref(&house.door))));
        let choice = OtherWalls { settler: self, houses: &houses, sites: &sites, walls: &walls };
        let access = site::find_access(&doors, self.kit, self.body, &choice);
        let is_kept = access.iter().map(|access| access.faults.is_empty()).collect();
        for (house, access) in settled.iter_mut().zip(access) {
            *house = access.moved.or(house.take());
        }
        Ok(Round { settled, is_kept })
    }

    /// With a chimney only if its hearth has a square of its own.
    fn fit_out(&self, sketch: &Sketch, site: &Site, door: Edge) -> Option<Settled> {
        let sockets = sockets(sketch.wishes, &site.plan.massing, &site.blind, door);
        let chimneys = chimneys(sketch, door).into_iter().take(MOST_CHIMNEYS).map(Some);
        for chimney in chimneys.chain([None]) {
            let fittings = Fittings { door: Some(door), chimney, sockets: sockets.clone() };
            let is_vast = chimney.is_none() && site.plan.massing.floor(0).len() > VAST;
            let (plan, layout) = self
                .lay_out(&sketch.plan(&fittings, if is_vast { LayoutKind::Rows } else { self.layout }), &site.blind)?;
            let is_clear = |square: Square| {
                let is_way = |&edge: &Edge| layout.floors[&0].boundary(edge).is_some_and(|own| own.is_way());
                layout.stair_at(0, square).is_none() && !square.edges().iter().any(is_way)
            };
            if chimney.is_none_or(is_clear) {
                let settled = Settled { sketch: sketch.clone(), plan: sketch.plan(&fittings, self.layout), door };
                return self.is_walkable(&Site { plan, ..site.clone() }, layout).then_some(settled);
            }
        }
        None
    }

    fn lay_out(&self, plan: &Value, blind: &BTreeSet<Edge>) -> Option<(Plan, Layout)> {
        let mut faults = Vec::new();
        let plan = parse(plan, &mut faults).pop()?;
        let layout = layout::arrange(Brief::new(&plan, blind, self.kit.scale()), &mut faults)?;
        (!any_error(&faults)).then_some((plan, layout))
    }

    /// The first failure is kept, to tell of a kit that suits no house.
    fn is_walkable(&self, site: &Site, layout: Layout) -> bool {
        let builder = Builder { site, kit: self.kit, body: self.body };
        let Some(fault) = builder.rehearse(layout) else { return true };
        let mut first = self.first_failure.lock().unwrap_or_else(PoisonError::into_inner);
        if first.as_ref().is_none_or(|first| fault.message < first.message) {
            *first = Some(Fault { source: None, ..fault });
        }
        false
    }

    /// Why some house could not be walked, if one could not.
    pub fn failure(&self) -> Option<Fault> {
        self.first_failure.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// The walls that a door moves to if no way leads to its first.
struct OtherWalls<'a> {
    settler: &'a Settler<'a>,
    houses: &'a [&'a Settled],
    sites: &'a [Site],
    walls: &'a [Vec<Edge>],
}

impl DoorChoice for OtherWalls<'_> {
    type House = Settled;

    /// Those that its maker would like, and then any.
    fn walls(&self, house: usize) -> Vec<Edge> {
        let (site, liked) = (&self.sites[house], &self.walls[house]);
        let all = layout::door_walls(Brief::new(&site.plan, &site.blind, self.settler.kit.scale()));
        liked.iter().copied().chain(all.into_iter().filter(|wall| !liked.contains(wall))).collect()
    }

    fn try_door(&self, house: usize, wall: Edge) -> Option<Settled> {
        self.settler.fit_out(&self.houses[house].sketch, &self.sites[house], wall)
    }
}

/// As it is; then with its wings of one height, so that one stair serves them all; then with no stair.
fn plainer(sketch: &Sketch) -> Vec<Sketch> {
    let level = |storeys, cellar| Sketch {
        wings: sketch.wings.iter().map(|&wing| Wing { storeys, ..wing }).collect(),
        wishes: Wishes { cellar, ..sketch.wishes },
        ..sketch.clone()
    };
    let mut tries = vec![sketch.clone(), level(sketch.wings[0].storeys, sketch.wishes.cellar), level(1, false)];
    tries.dedup_by(|a, b| a.wings == b.wings && a.wishes.cellar == b.wishes.cellar);
    tries
}

/// Along the walls of the main wing, and away from the door.
fn chimneys(sketch: &Sketch, door: Edge) -> Vec<Square> {
    let main = sketch.wings[0].rect;
    let is_by_wall = |square: &Square| square.edges().iter().any(|edge| !main.contains(edge.beyond()));
    let mut squares: Vec<Square> =
        main.squares().filter(|own| sketch.wishes.chimney && *own != door.square && is_by_wall(own)).collect();
    squares.sort_by_cached_key(|square| {
        let is_in_front = !main.contains(square.beside(door.side));
        (is_in_front, sketch.dice.and(square.x as usize).and(square.z as usize).share("chimney").to_bits())
    });
    squares
}

/// A sign beside the door, and a lamp at the far end of the same wall.
fn sockets(wishes: Wishes, massing: &Massing, blind: &BTreeSet<Edge>, door: Edge) -> Vec<(&'static str, Edge)> {
    let along = |side| {
        let walls = (1..).map(move |steps| door.square.steps(side, steps).edge(door.side));
        walls.take_while(|wall| massing.is_outer(0, *wall) && !blind.contains(wall))
    };
    let sign = along(door.side.previous()).next().unwrap_or(door);
    let lamp = along(door.side.next()).skip(1).last().filter(|_| wishes.lamp);
    wishes.sign.then_some(("sign", sign)).into_iter().chain(lamp.map(|wall| ("lamp", wall))).collect()
}
