//! Makes a tile's navigation mesh: its square, less the blocked ground and the ground that is too steep.
//!
//! Engines join two meshes only where an edge of each has the same ends. Where an obstacle crosses a side of the tile,
//! the point of crossing would depend on rounding. So each such place is covered with a **plug**, a thin rectangle that
//! both tiles work out in the same way, and the free edges along the side end exactly at the plugs.

use glam::Vec3Swizzles;

use super::shapes::{self, Area, Contour, Point, SIDE, to_metres};
use super::tin::{self, Detail};
use crate::format::sidecar::TileNavmesh;
use crate::stages::ground::plan::{SAMPLE_SPACING, TILE_MARGIN, TilePlan};
use crate::stages::site::MAX_GROUND_SLOPE;
use crate::support::geometry::{Extent, nearest_on_segment, ring_edges};
use crate::support::outdoors::too_steep;
use crate::support::tolerance::NAVMESH_CLEARANCE;

const DETAIL: Detail = Detail { spacing: 8.0, tolerance: 0.15 };
/// How far a plug reaches to each side of the tile's side, in units.
const PLUG_DEPTH: i32 = 8;
/// The ends of a plug are multiples of this many units, so that no free edge along a side is very short.
const PLUG_GRID: i32 = 32;
/// The shortest edge, in metres. Godot takes points that are within a centimetre of each other for the same.
const MIN_EDGE: f64 = 0.02;
/// A corner that lies within this many metres of the line between its neighbours is left out.
const MAX_BEND: f64 = 0.003;

pub fn build(plan: &TilePlan) -> TileNavmesh {
    let mut blocked: Vec<Contour> = plan.blocked.iter().map(|ring| shapes::contour(plan.id, ring)).collect();
    blocked.extend(steep_ground(plan));
    blocked.extend(plugs(&blocked));

    let shared: Vec<_> =
        plan.street_edges.iter().flatten().map(|end| (shapes::to_units(plan.id, end.xz()), end.y)).collect();
    let is_fixed = |point: Point| {
        [point.x, point.y].iter().any(|&along| along == 0 || along == SIDE)
            || shared.iter().any(|(end, _)| *end == point)
    };
    let tidied: Vec<Contour> =
        shapes::uncovered(&blocked).into_iter().map(|contour| tidy(contour, &is_fixed)).collect();
    // Tidying can make two edges cross, and uniting the contours again resolves that.
    let free = shapes::united(&tidied);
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

/// The ground that the middle of the body must keep off because of slopes.
fn steep_ground(plan: &TilePlan) -> Vec<Contour> {
    // This is a little steeper than the proof of the ways to the doors allows, so rounding closes none of those.
    let steepest = f64::from(MAX_GROUND_SLOPE) + 0.005;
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
    let margin = plan.body.radius() + f64::from(NAVMESH_CLEARANCE);
    let outlines =
        too_steep(&plan.heights, Extent::of_cell(plan.id).grown(TILE_MARGIN - SAMPLE_SPACING / 2.0), steepest);
    outlines.iter().map(|outline| shapes::contour(plan.id, outline.grown(margin).corners())).collect()
}

/// The plugs over all the places where `blocked` ground touches a side of the tile.
fn plugs(blocked: &[Contour]) -> Vec<Contour> {
    let mut plugs = Vec::new();
    for (is_along_z, line) in [(true, 0), (true, SIDE), (false, 0), (false, SIDE)] {
        // Each point becomes its distance from the side's line, and its distance along that line.
        let relative = |point: Point| if is_along_z { [point.x - line, point.y] } else { [point.y - line, point.x] };
        for contour in blocked {
            let near = ring_edges(contour).filter_map(|ends| part_near_line(ends.map(relative))).flatten();
            let Some([start, end]) = near.map(|along| [along; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            else {
                continue;
            };
            let start = (start - PLUG_DEPTH).div_euclid(PLUG_GRID) * PLUG_GRID;
            let end = (end + PLUG_DEPTH).div_euclid(PLUG_GRID) * PLUG_GRID + PLUG_GRID;
            let corners = [[line - PLUG_DEPTH, start], [line + PLUG_DEPTH, end]];
            let [min, max] = corners.map(|[across, along]| if is_along_z { [across, along] } else { [along, across] });
            plugs.push(shapes::rectangle(min, max));
        }
    }
    plugs
}

/// The distances along a line of the ends of the part of an edge that lies within [`PLUG_DEPTH`] of it.
fn part_near_line([[from_off, from], [to_off, to]]: [[i32; 2]; 2]) -> Option<[i32; 2]> {
    if from_off.min(to_off) > PLUG_DEPTH || from_off.max(to_off) < -PLUG_DEPTH {
        return None;
    }
    if from_off == to_off {
        return Some([from, to]);
    }
    Some([from_off, to_off].map(|off| {
        let share = f64::from(off.clamp(-PLUG_DEPTH, PLUG_DEPTH) - from_off) / f64::from(to_off - from_off);
        from + (share * f64::from(to - from)) as i32
    }))
}

/// Removes the corners that make very short edges or hardly bend, except those that other meshes share.
fn tidy(mut contour: Contour, is_fixed: &dyn Fn(Point) -> bool) -> Contour {
    let mut index = 0;
    while index < contour.len() {
        let neighbours = [contour.len() - 1, 1].map(|offset| to_metres(contour[(index + offset) % contour.len()]));
        let corner = to_metres(contour[index]);
        let is_needless = neighbours.iter().any(|neighbour| neighbour.distance(corner) < MIN_EDGE)
            || nearest_on_segment(neighbours, corner).distance(corner) < MAX_BEND;
        if is_needless && !is_fixed(contour[index]) {
            contour.remove(index);
        } else {
            index += 1;
        }
    }
    contour
}
