//! Places every plan in the world, and gives each house the facts that it needs about its neighbours.
//!
//! After this stage, a house's layout and assembly depend only on its [`Site`] and the kit.

mod access;
mod checks;
mod footprints;
mod grading;
mod landscape;
mod levelling;
mod lots;
mod neighbours;
mod outlines;
mod streets;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::format::cell::{CELL_SIZE, CellId};
use crate::format::shapes::Frame;
use crate::format::sidecar::HeightMap;
use crate::input::kit::Kit;
use crate::input::plan::{Landscape, Plan, Plans, Street};
use crate::support::fault::{Code, Fault, Place};
use crate::support::geometry::Polygon;
use crate::support::grid::Edge;
use crate::support::limits::cell::MAX_HOUSES_IN_CELL;
use crate::support::parallel;
use crate::support::sorted::{SortedMap, SortedSet};
use crate::support::tolerance::GROUND_GRID;
pub use access::{
    DOORSTEP_SLOPE, DoorChoice, DoorExit, Envelope, Exterior, FOOTING_RELIEF, Flight, Frontage, LANE_SHORTFALL,
    MAX_DOORSTEP_RAMP, MAX_GROUND_SLOPE, PIER_HALF_WIDTH, find_access, pier_inset,
};
use checks::{check_blind_walls, check_overrides, check_sockets, note_defaults, note_scaling};
use footprints::{Footprint, Footprints};
use neighbours::{blind_edges, find_neighbours};
pub use streets::through_houses;

/// A wall that is within this many metres of another house is blind, which means that it has no window or door.
const BLIND_WITHIN: f32 = 1.0;
/// Houses that are more than this many metres apart cannot affect each other. It is twice the widest eaves.
const NEIGHBOUR_DISTANCE: f64 = 4.0;

/// A plan, with its place in the world and all that it needs to know about its surroundings.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Site {
    pub plan: Plan,
    /// The house's position in the world. A plan that gives none has the position of a free lot.
    pub position: DVec3,
    /// The cell that holds the middle of the house. The cache's keys skip it, since the plan and the position decide
    /// it.
    #[serde(skip)]
    pub cell: CellId,
    /// The house's frame in its cell. Its origin is on the ground.
    pub frame: Frame,
    /// The outer walls that are too near another house to have a window or a door.
    pub blind: SortedSet<Edge>,
    /// The blocks of the houses nearby, in this house's frame.
    pub neighbours: Vec<HouseBlock>,
    #[serde(skip)]
    pub terrain: Option<HeightMap>,
    /// The middles of the streets nearby, in this house's frame. The cache's keys skip them, since they affect only
    /// `frontage`.
    #[serde(skip)]
    pub carriageways: Vec<Polygon>,
    /// The steps to the house's street doors. It is empty until the layouts have placed those doors and [`find_access`]
    /// has run.
    pub frontage: Frontage,
}

/// A town that has been placed in the world.
#[derive(Default)]
pub struct Placed {
    /// A site for each house, in the order of the plans.
    pub sites: Vec<Site>,
    /// The streets, at the kit's scale.
    pub streets: Vec<Street>,
    /// The areas and the props, at the kit's scale.
    pub landscape: Landscape,
    /// The height map that the houses stand on. If there are streets, it has been graded.
    pub terrain: Option<HeightMap>,
}

/// A rectangular part of a house, from the ground to the top of its walls.
#[derive(Clone, Debug, serde::Serialize)]
pub struct HouseBlock {
    pub outline: Polygon,
    /// The height of the top of the walls, in metres.
    pub top: f32,
}

impl Site {
    /// Converts a point from the house's frame to the world.
    pub fn in_world(&self, point: Vec3) -> DVec3 {
        self.cell.origin() + self.frame.to_outer(point).as_dvec3()
    }

    /// Turns a point in the house's frame into a place in the world that a fault can point at.
    pub fn place(&self, point: Vec3) -> Place {
        Place { house: self.plan.name.clone(), at: self.in_world(point).into() }
    }

    /// Converts a point from the house's frame to the world, and rounds it as the navigation meshes' files do.
    pub fn on_navmesh_grid(&self, point: Vec3) -> DVec3 {
        self.cell.origin() + (self.frame.to_outer(point).as_dvec3() * GROUND_GRID).round() / GROUND_GRID
    }

    /// Converts an x and z from the house's frame to the world.
    pub fn to_world(&self, point: Vec2) -> DVec2 {
        self.in_world(point.extend(0.0).xzy()).xz()
    }

    /// Converts an x and z from the world to the house's frame.
    pub fn to_local(&self, point: DVec2) -> Vec2 {
        let offset = (point - self.position.xz()).as_vec2();
        self.frame.turn_back(offset.extend(0.0).xzy()).xz()
    }
}

/// Makes a site for each house. The houses must be sorted by name. `natural` is the ground before any grading.
pub fn place(plans: Plans, kit: &Kit, natural: Option<&HeightMap>, faults: &mut Vec<Fault>) -> Placed {
    let streets = streets::resolve(plans.streets, kit, faults);
    let landscape = landscape::resolve(plans.landscape, kit, faults);
    let mut plans = plans.houses;
    for plan in &mut plans {
        kit.programmes.resolve(plan, faults);
        kit.palette.paint(plan);
    }

    // 1. Check each plan against the kit, and place the houses that have a position.
    let footprint = |plan: &Plan| Some(Footprint::new(plan, plan.position? * plan.spacing(kit.size.square), kit.size));
    let positioned: Vec<Option<Footprint>> = parallel::map(plans.iter(), footprint);
    let socket_kinds = kit.socket_kinds();
    let mut footprints = Footprints::default();
    for (house, (plan, footprint)) in plans.iter().zip(positioned).enumerate() {
        check_sockets(plan, &socket_kinds, faults);
        check_overrides(plan, kit, faults);
        faults.extend(kit.styles.unknown_in(plan));
        if let Some(footprint) = footprint {
            note_scaling(plan, kit, faults);
            footprints.add(house, footprint);
        }
    }
    // A crowded cell is refused now, because the steps below compare each house with every house near it.
    if let Some(fault) = crowded_cell(&plans, &footprints) {
        faults.push(fault);
        return Placed::default();
    }

    // 2. Give the other houses free lots, grade the terrain, and stand every house on it.
    lots::assign(&plans, &streets, kit.size, &mut footprints);
    let terrain = natural.map(|natural| {
        if streets.is_empty() {
            return natural.clone();
        }
        let in_world =
            (0..plans.len()).map(|house| footprints.get(house)).filter(|house| CellId::at(house.middle()).is_some());
        grading::grade(natural, &streets, &Vec::from_iter(in_world))
    });
    if let Some(map) = &terrain {
        for footprint in footprints.iter_mut() {
            footprint.position.y = levelling::height(footprint, map);
        }
    }

    // 3. Find each house's neighbours, and make its site.
    let neighbours = parallel::with_faults(0..plans.len(), faults, |house, faults| {
        find_neighbours(house, &plans, &footprints, kit, faults)
    });
    let carriageways = streets::Carriageways::new(&streets);
    let houses = plans.into_iter().zip(neighbours).enumerate();
    let sites = parallel::with_faults(houses, faults, |(house, (plan, neighbours)), faults| {
        let mut site = make_site(plan, footprints.get(house), neighbours, kit, terrain.as_ref(), faults)?;
        if let Some(map) = natural {
            site.carriageways = carriageways.near(&site, footprints.get(house).bounds);
            levelling::check(&site, footprints.get(house).bounds, map, faults);
        }
        Some(site)
    });
    Placed { sites: sites.into_iter().flatten().collect(), streets, landscape, terrain }
}

/// Makes and checks one house's site. Returns `None`, with a fault, for a house that is beyond the edge of the world.
fn make_site(
    plan: Plan,
    footprint: &Footprint,
    neighbours: Vec<HouseBlock>,
    kit: &Kit,
    terrain: Option<&HeightMap>,
    faults: &mut Vec<Fault>,
) -> Option<Site> {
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
        carriageways: Vec::new(),
        frontage: Frontage::default(),
    };
    note_defaults(&site, faults);
    check_blind_walls(&site, faults);
    Some(site)
}

/// A fault for the first cell that has too many houses. Only houses with a position are counted, since free lots are
/// too far apart to crowd a cell.
fn crowded_cell(plans: &[Plan], footprints: &Footprints) -> Option<Fault> {
    let mut counts = SortedMap::<CellId, usize>::new();
    for (house, plan) in plans.iter().enumerate().filter(|(_, plan)| plan.position.is_some()) {
        let Some(cell) = CellId::at(footprints.get(house).middle()) else { continue };
        let count = counts.entry(cell).or_default();
        *count += 1;
        if *count > MAX_HOUSES_IN_CELL {
            let message = format!("cell {cell} has over {MAX_HOUSES_IN_CELL} houses");
            let hint = "move houses to other cells; positions are in metres";
            return Some(Fault::new(Code::CrowdedCell, message, hint).at(&plan.position_source));
        }
    }
    None
}
