//! Places every plan in the world, and tells each house about its neighbours.
//!
//! This is the only stage that sees all the houses. After it a house depends on its [`Site`] and the kit alone.

mod access;
mod checks;
mod ground;
mod levelling;
mod lots;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use rayon::prelude::*;

use crate::format::cell::{CELL_SIZE, CellId};
use crate::format::shapes::Frame;
use crate::format::sidecar::HeightMap;
use crate::input::kit::Kit;
use crate::input::plan::Plan;
use crate::support::fault::{Code, Fault, Place};
use crate::support::geometry::{Extent, Polygon};
use crate::support::grid::Edge;
use crate::support::limits::cell::MOST_HOUSES;
use crate::support::parallel;
use crate::support::tolerance::{ON_PLANE, PROBE, TOUCHING};
pub use access::{DOORSTEP_SLOPE, DoorChoice, Envelope, Flight, Frontage, LONGEST_DOORSTEP_RAMP, find_access};
use checks::{check_blind_walls, check_overrides, check_sockets, note_defaults};
use ground::{Footprint, Ground};

/// Metres. A wall this near another house has no window or door.
const BLIND_WITHIN: f32 = 1.0;
/// Metres. Houses farther apart cannot affect each other: twice the widest eaves.
const NEIGHBOURHOOD: f64 = 4.0;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Site {
    pub plan: Plan,
    /// In the world, with any default filled in.
    pub position: DVec3,
    /// It follows from the plan and the position.
    #[serde(skip)]
    pub cell: CellId,
    /// The house's frame in its cell. Its origin is on the ground.
    pub frame: Frame,
    pub blind: BTreeSet<Edge>,
    pub neighbours: Vec<Block>,
    #[serde(skip)]
    pub terrain: Option<HeightMap>,
    /// Empty until the layouts have placed the doors, and [`find_access`] has run.
    pub frontage: Frontage,
}

/// The walls of part of another house, in this house's frame.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Block {
    pub outline: Polygon,
    pub top: f32,
}

impl Site {
    pub fn place(&self, point: glam::Vec3) -> Place {
        Place { house: self.plan.name.clone(), at: (self.cell.origin() + self.frame.to_outer(point).as_dvec3()).into() }
    }

    /// A point of its frame, as the world's x and z.
    pub fn to_world(&self, point: Vec2) -> DVec2 {
        (self.cell.origin() + self.frame.to_outer(point.extend(0.0).xzy()).as_dvec3()).xz()
    }

    pub fn to_local(&self, point: DVec2) -> Vec2 {
        let offset = (point - self.position.xz()).as_vec2();
        self.frame.turn_back(offset.extend(0.0).xzy()).xz()
    }
}

/// `plans` are in order of name, and so are the sites.
pub fn place(plans: Vec<Plan>, kit: &Kit, terrain: Option<&HeightMap>, faults: &mut Vec<Fault>) -> Vec<Site> {
    let (mut ground, socket_kinds) = (Ground::default(), kit.socket_kinds());
    let footprint = |plan: &Plan| Some(Footprint::new(plan, plan.position? * plan.spacing(kit.size.square), kit.size));
    for (house, (plan, footprint)) in plans.iter().zip(plans.par_iter().map(footprint).collect::<Vec<_>>()).enumerate()
    {
        check_sockets(plan, &socket_kinds, faults);
        check_overrides(plan, kit, faults);
        faults.extend(kit.styles.unknown_in(plan));
        if let Some(footprint) = footprint {
            let scale = plan.spacing(kit.size.square).x;
            if scale != 1.0 {
                let message =
                    format!("positions were scaled by {scale:.3} to suit the kit's squares of {} m", kit.size.square);
                faults.push(Fault::new(
                    Code::ScaledPositions,
                    message,
                    "remove `square` from the plans to keep them as written",
                ));
            }
            ground.add(house, footprint);
        }
    }
    // Before anything compares each house with all that are near it.
    if let Some(fault) = crowding(&plans, &ground) {
        faults.push(fault);
        return Vec::new();
    }
    lots::assign(&plans, kit.size, &mut ground);
    if let Some(map) = terrain {
        ground.footprints().for_each(|footprint| footprint.position.y = levelling::height(footprint, map));
    }

    let surveyed =
        parallel::with_faults(0..plans.len(), faults, |house, faults| survey(house, &plans, &ground, kit, faults));
    let site = |(house, (plan, neighbours)): (usize, (Plan, Vec<Block>)), faults: &mut Vec<Fault>| {
        let footprint = ground.footprint(house);
        let Some(cell) = CellId::at(footprint.middle()) else {
            let hint = format!("keep the middle of the house within {} m of 0 on x and z", 128.0 * CELL_SIZE);
            let message = format!("{:?} is beyond the edge of the world", plan.name);
            faults.push(Fault::new(Code::OutsideWorld, message, hint).at(&plan.position_source));
            return None;
        };
        let frame = Frame::new((footprint.position - cell.origin()).as_vec3(), plan.rotation);
        let blind = blind_edges(&plan, &neighbours, kit.size.square);
        let site = Site {
            plan,
            position: footprint.position,
            cell,
            frame,
            blind,
            neighbours,
            terrain: terrain.cloned(),
            frontage: Frontage::default(),
        };
        levelling::check(&site, footprint.bounds, faults);
        note_defaults(&site, faults);
        check_blind_walls(&site, faults);
        Some(site)
    };
    parallel::with_faults(plans.into_par_iter().zip(surveyed).enumerate(), faults, site).into_iter().flatten().collect()
}

/// Free lots are too far apart to crowd a cell.
fn crowding(plans: &[Plan], ground: &Ground) -> Option<Fault> {
    let mut counts = BTreeMap::<CellId, usize>::new();
    plans.iter().enumerate().filter(|(_, plan)| plan.position.is_some()).find_map(|(house, plan)| {
        let cell = CellId::at(ground.footprint(house).middle())?;
        (*counts.entry(cell).and_modify(|count| *count += 1).or_insert(1) > MOST_HOUSES).then(|| {
            let message = format!("cell {cell} has over {MOST_HOUSES} houses");
            Fault::new(Code::CrowdedCell, message, "move houses to other cells; positions are in metres")
                .at(&plan.position_source)
        })
    })
}

/// The blocks near a house. One that overlaps it is an error, and is left out so as not to cause more.
fn survey(house: usize, plans: &[Plan], ground: &Ground, kit: &Kit, faults: &mut Vec<Fault>) -> Vec<Block> {
    let (plan, own) = (&plans[house], ground.footprint(house));
    let mut neighbours = Vec::new();
    for other in ground.near(own.bounds, NEIGHBOURHOOD).into_iter().filter(|&other| other != house) {
        let blocks = ground.footprint(other).seen_from(own);
        let overlaps = |block: &Block| {
            let core: Vec<_> =
                block.outline.sides().iter().map(|side| side.plus(-TOUCHING as f32 - ON_PLANE)).collect();
            own.blocks.iter().any(|own| !own.outline.within(&core).is_empty())
        };
        if !blocks.iter().any(overlaps) {
            neighbours.extend(blocks);
        } else if other < house {
            let message =
                format!("{:?} overlaps {:?} ({})", plan.name, plans[other].name, plans[other].position_source);
            let hint = format!(
                "move one of them: `position` is the north-west corner of square [0, 0], and a square is {} m",
                kit.size.square
            );
            faults.push(Fault::new(Code::HousesOverlap, message, hint).at(&plan.position_source));
            // One is enough to act on, and a thousand houses on one spot would make half a million.
            break;
        }
    }
    neighbours
}

fn blind_edges(plan: &Plan, neighbours: &[Block], square: f32) -> BTreeSet<Edge> {
    let extent = |outline: &Polygon| Extent::around(outline.0.iter().map(|own| own.as_dvec2())).grown(PROBE.into());
    let regions: Vec<_> = neighbours.iter().map(|block| (extent(&block.outline), block.outline.sides())).collect();
    let is_blind = |edge: &Edge| {
        // Narrower than the wall, so that the next house in a terrace does not blind the front.
        let half: Vec2 = edge.side.next().direction() * (square / 2.0 - PROBE);
        let middle = edge.middle() * square;
        let yard =
            Polygon::rectangle(middle - half, middle + half + edge.side.direction() * (BLIND_WITHIN + 10.0 * ON_PLANE));
        let reach = extent(&yard);
        regions.iter().any(|(extent, region)| extent.overlaps(reach) && !yard.within(region).is_empty())
    };
    (0..plan.massing.tallest()).flat_map(|storey| plan.massing.outer_edges(storey)).filter(is_blind).collect()
}
