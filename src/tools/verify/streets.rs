//! Plans the way from open country to each street door, from the collision that was baked.
//!
//! The ways form a tree. Each house gets only the branch that joins it to the ways of the houses before it, so the body
//! walks every part once.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::format::shapes::Aabb;
use crate::runtime::{HeightMap, House, Shape, Solid};
use crate::support::geometry::{Extent, Polygon};
use crate::support::outdoors::{Obstacles, Outline, Reach, Survey, Walker};

// Metres.
/// That a way leaves on each side of the body: less than a bake does.
const CLEARANCE: f64 = 0.012;
/// Half the thickness of a shut door.
const LEAF: f64 = 0.01;
/// How far past a door's exit the body may start, which a body larger than the baked one needs.
const PAST_EXIT: [f64; 8] = [0.0, -0.1, 0.1, 0.2, 0.3, 0.45, 0.6, 0.9];

/// One house, as a passer-by meets it.
pub struct Exterior {
    outlines: Vec<Outline>,
    /// For each street door: where its way ends, and the direction that it then has.
    exits: Vec<[DVec2; 2]>,
}

/// Lines of points for the body to walk along. `None` if no way leads to any of the house's doors.
pub type Ways = Option<Vec<Vec<DVec2>>>;

impl Exterior {
    pub fn of(house: House, terrain: Option<&HeightMap>, body: Shape) -> Self {
        let ground = |at: DVec3| terrain.map_or(house.origin().y, |map| map.height(at.x, at.z));
        let mut outlines = Vec::from_iter(house.solids().filter_map(|solid| outline(solid, body, ground)));
        let mut exits = Vec::new();
        for (_, door, way) in house.doorsteps() {
            let ([left, right, ..], outward) = (door.corners.map(DVec3::xz), door.outward.xz());
            outlines.extend(Outline::new([
                left - outward * LEAF,
                right - outward * LEAF,
                right + outward * LEAF,
                left + outward * LEAF,
            ]));
            let onward = way.first().zip(way.last()).and_then(|(first, last)| (last - first).xz().try_normalize());
            exits.push([way.last().unwrap_or(&door.center).xz(), onward.unwrap_or(outward)]);
        }
        Self { outlines, exits }
    }
}

/// Seen from above, unless the body would step over it or pass under it.
fn outline(solid: Solid, body: Shape, ground: impl Fn(DVec3) -> f64) -> Option<Outline> {
    let half = solid.half.as_vec3();
    let corners = Aabb::new(-half, half).corners().map(|corner| solid.rotation * corner.as_dvec3());
    let range = |values: [f64; 8]| [f64::min, f64::max].map(|pick| values.into_iter().fold(values[0], pick));
    let [bottom, top] = range(corners.map(|corner| solid.center.y + corner.y));
    let [lowest, highest] = range(corners.map(|corner| ground(solid.center + corner)));
    if top <= lowest + body.step() || bottom >= highest + body.height() {
        return None;
    }
    let hull = Polygon::around(corners.map(|corner| corner.xz().as_vec2()).into());
    Outline::new(hull.0.into_iter().map(|corner| solid.center.xz() + corner.as_dvec2()))
}

/// In the order of the houses.
pub fn plan(houses: Vec<Exterior>, terrain: Option<HeightMap>, body: Shape) -> Vec<Ways> {
    let mut obstacles = Obstacles::on(terrain);
    let mut survey = Survey::new(Walker { radius: body.radius() + CLEARANCE, steepest: Shape::STEEPEST });
    let (outlines, exits): (Vec<_>, Vec<_>) = houses.into_iter().map(|house| (house.outlines, house.exits)).unzip();
    outlines.into_iter().flatten().for_each(|outline| _ = obstacles.add(outline));
    survey.prepare(&obstacles, exits.iter().flatten().map(|[exit, _]| *exit));
    let mut free_near = |&[exit, onward]: &[DVec2; 2]| {
        PAST_EXIT.into_iter().map(|past| exit + onward * past).find(|&point| survey.is_free(&obstacles, point))
    };
    let goals = Vec::from_iter(exits.iter().map(|exits| Vec::from_iter(exits.iter().filter_map(&mut free_near))));

    // A yard is reached through a house that has a door on it, which the tour of that house proves.
    let (mut ways, mut starts): (Vec<Ways>, _) = (vec![None; goals.len()], Vec::new());
    loop {
        let known = starts.len();
        for (ways, goals) in ways.iter_mut().zip(&goals).filter(|(ways, _)| ways.is_none()) {
            let mut enclosed = Vec::new();
            for &goal in goals {
                match survey.reach(&obstacles, goal) {
                    Reach::Open(lines) => ways.get_or_insert_default().extend(lines),
                    Reach::Enclosed(_) | Reach::Blocked => enclosed.push(goal),
                }
            }
            starts.extend(enclosed.into_iter().filter(|_| ways.is_some()));
        }
        if starts.len() == known {
            return ways;
        }
        survey.set_starts(starts.clone());
    }
}

/// Of each straight stretch.
pub fn extents(ways: &[Ways]) -> impl Iterator<Item = Extent> {
    ways.iter().flatten().flatten().flat_map(|line| line.array_windows()).map(|&[from, to]| Extent::around([from, to]))
}
