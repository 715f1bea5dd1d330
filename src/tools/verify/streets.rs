//! Plans the way from open country to each street door, from the collision that was baked.
//!
//! The ways form a tree. Each house gets only the branch that joins it to the ways of the houses before it, so the body
//! walks every part once.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::format::shapes::Aabb;
use crate::runtime::{HeightMap, House, Shape, Solid};
use crate::support::geometry::{Extent, Polygon};
use crate::support::outdoors::{Obstacles, OutdoorSearch, Outline, Reach, Walker};

/// The space that a way leaves on each side of the body, in metres. It is less than a bake leaves.
const CLEARANCE: f64 = 0.012;
/// Half the thickness of a shut door, in metres.
const HALF_LEAF: f64 = 0.01;
/// The distances past a door's exit at which a way may end, in metres, in the order that they are tried. A body that is
/// larger than the baked one may not fit at the exit itself.
const PAST_EXIT: [f64; 8] = [0.0, -0.1, 0.1, 0.2, 0.3, 0.45, 0.6, 0.9];

/// The outside of one house: the obstacles that it puts in the street, and the exits from its doors.
pub struct Exterior {
    outlines: Vec<Outline>,
    /// For each street door, the point where its way down meets the street, and the direction of that way.
    exits: Vec<[DVec2; 2]>,
}

/// The polylines that the body walks along to come to one house. `None` if no way leads to any of the house's doors.
pub type Approach = Option<Vec<Vec<DVec2>>>;

impl Exterior {
    pub fn of(house: House, terrain: Option<&HeightMap>, body: Shape) -> Self {
        let ground = |at: DVec3| terrain.map_or(house.origin().y, |map| map.height(at.x, at.z));
        let mut outlines = Vec::from_iter(house.solids().filter_map(|solid| outline(solid, body, ground)));
        let mut exits = Vec::new();
        for (_, door, way) in house.doorsteps() {
            let [left, right, ..] = door.corners.map(DVec3::xz);
            let outward = door.outward.xz();
            let to_face = outward * HALF_LEAF;
            outlines.extend(Outline::new([left - to_face, right - to_face, right + to_face, left + to_face]));
            let onward = way.first().zip(way.last()).and_then(|(first, last)| (last - first).xz().try_normalize());
            exits.push([way.last().unwrap_or(&door.center).xz(), onward.unwrap_or(outward)]);
        }
        Self { outlines, exits }
    }
}

/// A solid's outline as seen from above. `None` if the body would step over the solid or pass under it.
fn outline(solid: Solid, body: Shape, ground: impl Fn(DVec3) -> f64) -> Option<Outline> {
    let half = solid.half.as_vec3();
    let corners = Aabb::new(-half, half).corners().map(|corner| solid.rotation * corner.as_dvec3());
    let range = |values: [f64; 8]| [f64::min, f64::max].map(|pick| values.into_iter().fold(values[0], pick));
    let [bottom, top] = range(corners.map(|corner| solid.center.y + corner.y));
    let [lowest, highest] = range(corners.map(|corner| ground(solid.center + corner)));
    if top <= lowest + body.step() || bottom >= highest + body.height() {
        return None;
    }
    let hull = Polygon::convex_hull(corners.map(|corner| corner.xz().as_vec2()).into());
    Outline::new(hull.0.into_iter().map(|corner| solid.center.xz() + corner.as_dvec2()))
}

/// Plans the approach to each house, and returns them in the order of the houses.
pub fn plan(houses: Vec<Exterior>, terrain: Option<HeightMap>, body: Shape) -> Vec<Approach> {
    let mut obstacles = Obstacles::on(terrain);
    let mut search = OutdoorSearch::new(Walker { radius: body.radius() + CLEARANCE, steepest: Shape::MAX_GRADIENT });
    let (outlines, exits): (Vec<_>, Vec<_>) = houses.into_iter().map(|house| (house.outlines, house.exits)).unzip();
    for outline in outlines.into_iter().flatten() {
        obstacles.add(outline);
    }
    search.prepare(&obstacles, exits.iter().flatten().map(|[exit, _]| *exit));
    let mut free_near = |&[exit, onward]: &[DVec2; 2]| {
        PAST_EXIT.into_iter().map(|past| exit + onward * past).find(|&point| search.is_free(&obstacles, point))
    };
    let goals = Vec::from_iter(exits.iter().map(|exits| Vec::from_iter(exits.iter().filter_map(&mut free_near))));

    // An enclosed yard can be reached through a house that has a door onto it, as the tour of that house proves. So
    // once a house is reached, its enclosed doors become starts for the next round.
    let mut approaches: Vec<Approach> = vec![None; goals.len()];
    let mut starts = Vec::new();
    loop {
        let known = starts.len();
        for (approach, goals) in approaches.iter_mut().zip(&goals).filter(|(approach, _)| approach.is_none()) {
            let mut enclosed = Vec::new();
            for &goal in goals {
                match search.reach(&obstacles, goal) {
                    Reach::Open(lines) => approach.get_or_insert_default().extend(lines),
                    Reach::Enclosed(_) | Reach::Blocked => enclosed.push(goal),
                }
            }
            if approach.is_some() {
                starts.extend(enclosed);
            }
        }
        if starts.len() == known {
            return approaches;
        }
        search.set_starts(starts.clone());
    }
}

/// The extent of each straight segment of the approaches.
pub fn extents(approaches: &[Approach]) -> impl Iterator<Item = Extent> {
    let lines = approaches.iter().flatten().flatten();
    lines.flat_map(|line| line.array_windows()).map(|&[from, to]| Extent::around([from, to]))
}
