//! Makes a tile's navigation mesh: its square, less the blocked ground and the ground that is too steep.
//!
//! Engines join two meshes only where an edge of each has the same ends. Where an obstacle crosses a side of the tile,
//! the point of crossing would depend on rounding. So each such place is covered with a **border cap**, a thin rectangle that
//! both tiles work out in the same way, and the free edges along the side end exactly at the caps.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::shapes::{self, Area, Contour, Point, SIDE, to_metres};
use super::tin::{self, Detail};
use crate::format::sidecar::TileNavmesh;
use crate::stages::ground::plan::{SAMPLE_SPACING, StreetEdge, TILE_MARGIN, TilePlan};
use crate::stages::site::MAX_GROUND_SLOPE;
use crate::support::geometry::{Extent, nearest_on_segment, ring_edges};
use crate::support::outdoors::{Outline, too_steep};
use crate::support::tolerance::{
    CAP_DEPTH, CAP_GRID, MAX_NAVMESH_BEND, MIN_NAVMESH_EDGE, NAVMESH_CLEARANCE, SLOPE_MARGIN, SLOPE_ROUNDING,
};

const DETAIL: Detail = Detail { spacing: 8.0, tolerance: 0.15 };
/// Within this many metres of a street edge, the mesh comes as near to steep ground as the proof of the ways to the doors
/// does. Elsewhere it keeps the body's radius away, since an engine's character can be wedged at the foot of a bank.
const LANDING_REACH: f64 = 1.2;

pub fn build(plan: &TilePlan) -> TileNavmesh {
    let mut blocked: Vec<Contour> = plan.blocked.iter().map(|ring| shapes::contour(plan.id, ring)).collect();
    let steep = steep_ground(plan);
    let grown = |margin| steep.iter().map(move |outline| shapes::contour(plan.id, outline.grown(margin).corners()));
    let margins = Vec::from_iter(grown(plan.body.radius() + f64::from(NAVMESH_CLEARANCE)));
    blocked.extend([border_caps(&blocked), border_caps(&margins)].concat());
    blocked.extend(shapes::without(&margins, &landings(plan)));
    blocked.extend(grown(SLOPE_MARGIN / 2.0));

    let shared: Vec<_> = plan
        .street_edges
        .iter()
        .flat_map(|edge| edge.ends)
        .map(|end| (shapes::to_units(plan.id, end.xz()), end.y))
        .collect();
    let is_fixed = |point: Point| {
        [point.x, point.y].iter().any(|&along| along == 0 || along == SIDE)
            || shared.iter().any(|(end, _)| *end == point)
    };
    let untidy = with_corners(shapes::uncovered(&blocked), shared.iter().map(|&(end, _)| end));
    let tidied: Vec<Contour> = untidy.iter().map(|contour| tidy(contour.clone(), &is_fixed)).collect();
    // Tidying can make two edges cross, and uniting the contours again resolves that.
    let free = with_corners(shapes::united(&tidied), untidy.into_iter().flatten().filter(|&point| is_fixed(point)));
    let area = Area::new(&free);
    let mut tin = tin::triangulate(plan, &free, [DETAIL; 2], &|point| area.contains(point).then_some(0));
    for point in &mut tin.points {
        if let Some(&(_, height)) = shared.iter().find(|(end, _)| to_metres(*end) == point.xz()) {
            point.y = height;
        }
    }

    let mut vertices = Vec::new();
    let mut new_indices = vec![None; tin.points.len()];
    let mut keep = |index: u32| {
        *new_indices[index as usize].get_or_insert_with(|| {
            vertices.push(tin.points[index as usize].as_vec3());
            vertices.len() as u32 - 1
        })
    };
    let triangles = tin.triangles.iter().map(|(corners, _)| corners.map(&mut keep)).collect();
    let body = [plan.body.radius(), plan.body.height(), plan.body.step()].map(|size| size as f32);
    TileNavmesh { body, vertices, triangles }
}

/// The street edges of the plan that the mesh lacks, so that no engine would join their houses to the ground.
pub fn missing_edges<'p>(plan: &'p TilePlan, mesh: &TileNavmesh) -> Vec<&'p StreetEdge> {
    let has_corners = |ends: [Vec3; 2]| {
        let has = |triangle: &[u32; 3], end: &Vec3| triangle.iter().any(|&index| mesh.vertices[index as usize] == *end);
        mesh.triangles.iter().any(|triangle| ends.iter().all(|end| has(triangle, end)))
    };
    let is_missing = |edge: &&StreetEdge| !has_corners(edge.ends.map(|end| (end - plan.id.origin()).as_vec3()));
    plan.street_edges.iter().filter(is_missing).collect()
}

/// Makes each point a corner of the contour that it lies on. A polygon operation drops every corner that does not turn.
fn with_corners(mut contours: Vec<Contour>, points: impl Iterator<Item = Point>) -> Vec<Contour> {
    for point in points {
        let at = to_metres(point);
        let is_on = |ends: [Point; 2]| nearest_on_segment(ends.map(to_metres), at).distance(at) < MAX_NAVMESH_BEND;
        for contour in contours.iter_mut().filter(|contour| !contour.contains(&point)) {
            let place = (0..contour.len()).find(|&index| is_on([contour[index], contour[(index + 1) % contour.len()]]));
            if let Some(index) = place {
                contour.insert(index + 1, point);
            }
        }
    }
    contours
}

/// The ground that is too steep to walk on.
fn steep_ground(plan: &TilePlan) -> Vec<Outline> {
    // This is a little steeper than the proof of the ways to the doors allows, so rounding closes none of those.
    let steepest = f64::from(MAX_GROUND_SLOPE) + SLOPE_ROUNDING;
    let samples = plan.heights.samples();
    let is_gentle = |offset: usize| {
        let pairs = samples.heights.iter().zip(&samples.heights[offset..]).enumerate();
        // The last sample of a row is not next to the first of the row after it.
        let mut pairs = pairs.filter(|(index, _)| offset > 1 || (index + 1) % samples.columns as usize > 0);
        pairs.all(|(_, (a, b))| f64::from((a - b).abs()) < SAMPLE_SPACING * steepest * std::f64::consts::FRAC_1_SQRT_2)
    };
    if is_gentle(1) && is_gentle(samples.columns as usize) {
        return Vec::new();
    }
    too_steep(&plan.heights, Extent::of_cell(plan.id).grown(TILE_MARGIN - SAMPLE_SPACING / 2.0), steepest)
}

/// The ground round each street edge.
fn landings(plan: &TilePlan) -> Vec<Contour> {
    let strips = plan.street_edges.iter().map(|edge| Outline::round_strip(edge.ends.map(DVec3::xz), LANDING_REACH));
    strips.flatten().map(|strip| shapes::contour(plan.id, strip.corners())).collect()
}

/// The caps over all the places where `blocked` ground touches a side of the tile.
fn border_caps(blocked: &[Contour]) -> Vec<Contour> {
    let mut caps = Vec::new();
    for (is_along_z, line) in [(true, 0), (true, SIDE), (false, 0), (false, SIDE)] {
        // Each point becomes its distance from the side's line, and its distance along that line.
        let relative = |point: Point| if is_along_z { [point.x - line, point.y] } else { [point.y - line, point.x] };
        for contour in blocked {
            let near = ring_edges(contour).filter_map(|ends| part_near_line(ends.map(relative))).flatten();
            let Some([start, end]) = near.map(|along| [along; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            else {
                continue;
            };
            let start = (start - CAP_DEPTH).div_euclid(CAP_GRID) * CAP_GRID;
            let end = (end + CAP_DEPTH).div_euclid(CAP_GRID) * CAP_GRID + CAP_GRID;
            let corners = [[line - CAP_DEPTH, start], [line + CAP_DEPTH, end]];
            let [min, max] = corners.map(|[across, along]| if is_along_z { [across, along] } else { [along, across] });
            caps.push(shapes::rectangle(min, max));
        }
    }
    caps
}

/// The distances along a line of the ends of the part of an edge that lies within [`CAP_DEPTH`] of it.
fn part_near_line([[from_off, from], [to_off, to]]: [[i32; 2]; 2]) -> Option<[i32; 2]> {
    if from_off.min(to_off) > CAP_DEPTH || from_off.max(to_off) < -CAP_DEPTH {
        return None;
    }
    if from_off == to_off {
        return Some([from, to]);
    }
    Some([from_off, to_off].map(|off| {
        let share = f64::from(off.clamp(-CAP_DEPTH, CAP_DEPTH) - from_off) / f64::from(to_off - from_off);
        from + (share * f64::from(to - from)) as i32
    }))
}

/// Removes the corners that make very short edges or hardly bend, except those that other meshes share.
fn tidy(mut contour: Contour, is_fixed: &dyn Fn(Point) -> bool) -> Contour {
    let mut index = 0;
    while index < contour.len() {
        let neighbours = [contour.len() - 1, 1].map(|offset| to_metres(contour[(index + offset) % contour.len()]));
        let corner = to_metres(contour[index]);
        let is_needless = neighbours.iter().any(|neighbour| neighbour.distance(corner) < MIN_NAVMESH_EDGE)
            || nearest_on_segment(neighbours, corner).distance(corner) < MAX_NAVMESH_BEND;
        if is_needless && !is_fixed(contour[index]) {
            contour.remove(index);
        } else {
            index += 1;
        }
    }
    contour
}
