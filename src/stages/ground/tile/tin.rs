//! Makes a tile's triangulated irregular network (TIN): triangles that keep to given edges and follow the heights.
//!
//! It starts from a constrained Delaunay triangulation. Each triangle that strays too far from the heights then gets a
//! vertex at its worst sample, until none does. Last, each **false wall** is split: a thin triangle that is too steep to
//! climb, on ground that is not. The vertices on a tile's sides depend only on the heights along those
//! sides, so neighbouring tiles and levels meet with no crack.

use glam::{DVec2, DVec3, Vec3Swizzles};
use spade::handles::{FaceHandle, FixedVertexHandle, InnerTag};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, PositionInTriangulation, Triangulation};

use super::shapes::{Contour, to_metres};
use crate::format::cell::CELL_SIZE;
use crate::stages::ground::plan::{SAMPLE_SPACING, TilePlan};
use crate::support::geometry::{Extent, nearest_on_segment, ring_edges};

/// The most vertices that following the heights may bring a tile to.
const MAX_VERTICES: usize = 5000;
/// No vertex is added nearer than this many metres to another, or to one of the given edges.
const MIN_SEPARATION: f64 = 0.05;
/// The least separation of a vertex that splits a false wall, in metres. Such a triangle is often very thin.
const MIN_SEPARATION_IN_WALL: f64 = 0.005;
/// The gradient over which an engine's character may take a triangle for a wall. Most stop at 45 degrees.
const WALL_GRADIENT: f64 = 0.9;

type Cdt = ConstrainedDelaunayTriangulation<Point2<f64>>;
type Face<'a> = FaceHandle<'a, InnerTag, Point2<f64>, (), CdtEdge<()>, ()>;

/// How closely triangles follow the ground.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The greatest distance between vertices, in metres. It divides the tile's side.
    pub spacing: f64,
    /// The greatest error in height, in metres.
    pub tolerance: f64,
}

pub struct Tin {
    pub points: Vec<DVec3>,
    /// Each triangle's corners, counter-clockwise as seen from above, and its label.
    pub triangles: Vec<([u32; 3], usize)>,
}

/// Triangulates a tile. The edges of `contours` must meet only at their ends. `label` names the region that a point is in,
/// or gives `None` if that region is to be left out. Meshes that must meet need the same `border` detail.
pub fn triangulate(
    plan: &TilePlan,
    contours: &[Contour],
    [border, inner]: [Detail; 2],
    label: &dyn Fn(DVec2) -> Option<usize>,
) -> Tin {
    let mut builder = Builder::new(plan, border);
    for contour in contours {
        let vertices: Vec<_> = contour.iter().map(|&corner| builder.insert(to_metres(corner))).collect();
        for [from, to] in ring_edges(&vertices) {
            builder.cdt.try_add_constraint(from, to);
        }
    }
    builder.split_given_edges(inner);
    let count = (CELL_SIZE / inner.spacing) as u32;
    for (column, row) in (1..count).flat_map(|row| (1..count).map(move |column| (column, row))) {
        builder.insert_if_apart(DVec2::new(column.into(), row.into()) * inner.spacing, inner.spacing / 8.0);
    }
    builder.refine(inner.tolerance);
    builder.split_false_walls(inner.tolerance);
    builder.finish(label)
}

struct Builder<'p> {
    plan: &'p TilePlan,
    cdt: Cdt,
    /// The height of each vertex.
    heights: Vec<f64>,
    /// For the west, east, north and south sides, the distance along it and the height of each of its fixed vertices.
    sides: [Vec<DVec2>; 4],
}

/// The point at a distance along one of the tile's sides.
fn on_side(side: usize, along: f64) -> DVec2 {
    [DVec2::new(0.0, along), DVec2::new(CELL_SIZE, along), DVec2::new(along, 0.0), DVec2::new(along, CELL_SIZE)][side]
}

/// The side of the tile that a point lies on, and the distance along it.
fn side_of(point: DVec2) -> Option<(usize, f64)> {
    (0..4)
        .map(|side| (side, if side < 2 { point.y } else { point.x }))
        .find(|&(side, along)| on_side(side, along) == point)
}

fn position(point: Point2<f64>) -> DVec2 {
    DVec2::new(point.x, point.y)
}

impl TilePlan {
    /// The height of the ground at a point that is relative to the tile's origin.
    pub fn height(&self, point: DVec2) -> f64 {
        let in_world = self.id.origin().xz() + point;
        self.heights.height(in_world.x, in_world.y)
    }

    pub(super) fn is_level(&self) -> bool {
        self.heights.size() == [2, 2]
    }

    /// Adds to `found` the points, in order, at which the line between two points must bend to follow the ground. This is
    /// the Douglas-Peucker algorithm.
    fn add_bends(&self, [from, to]: [DVec2; 2], tolerance: f64, found: &mut Vec<DVec2>) {
        let count = (from.distance(to) / SAMPLE_SPACING).round() as u32;
        let [start, end] = [from, to].map(|point| self.height(point));
        let samples = (1..count).filter(|_| !self.is_level()).map(|index| {
            let point = from + (to - from) * f64::from(index) / f64::from(count);
            (point, (self.height(point) - start - (end - start) * f64::from(index) / f64::from(count)).abs())
        });
        if let Some((worst, _)) = samples.filter(|&(_, error)| error > tolerance).max_by(|a, b| a.1.total_cmp(&b.1)) {
            self.add_bends([from, worst], tolerance, found);
            found.push(worst);
            self.add_bends([worst, to], tolerance, found);
        }
    }
}

impl<'p> Builder<'p> {
    /// Starts with the vertices on the tile's sides.
    fn new(plan: &'p TilePlan, border: Detail) -> Self {
        let side_points = |side: usize| {
            let mut points = vec![on_side(side, 0.0)];
            for index in 1..=(CELL_SIZE / border.spacing) as u32 {
                let next = on_side(side, f64::from(index) * border.spacing);
                plan.add_bends([points[points.len() - 1], next], border.tolerance, &mut points);
                points.push(next);
            }
            points
        };
        let points = [0, 1, 2, 3].map(side_points);
        let profile = |side: usize| {
            let along = |point: DVec2| point.distance(on_side(side, 0.0));
            points[side].iter().map(|&point| DVec2::new(along(point), plan.height(point))).collect()
        };
        let mut builder = Self { plan, cdt: Cdt::new(), heights: Vec::new(), sides: [0, 1, 2, 3].map(profile) };
        for &point in points.iter().flatten() {
            builder.insert(point);
        }
        builder
    }

    /// The height for a vertex. On a side of the tile, it lies on the line between that side's fixed vertices.
    fn height(&self, point: DVec2) -> f64 {
        let Some((side, along)) = side_of(point) else { return self.plan.height(point) };
        let profile = &self.sides[side];
        let after = profile.partition_point(|fixed| fixed.x < along).min(profile.len() - 1);
        let [from, to] = [profile[after.saturating_sub(1)], profile[after]];
        if to.x == along { to.y } else { from.y + (to.y - from.y) * (along - from.x) / (to.x - from.x) }
    }

    fn insert(&mut self, point: DVec2) -> FixedVertexHandle {
        let vertex = self.cdt.insert(spade::mitigate_underflow(Point2::new(point.x, point.y)));
        let vertex = vertex.expect("a point on a tile is finite");
        if vertex.index() == self.heights.len() {
            self.heights.push(self.height(point));
        }
        vertex
    }

    /// Adds a vertex, unless it would lie within `separation` metres of a given edge or of another vertex.
    fn insert_if_apart(&mut self, point: DVec2, separation: f64) {
        let face = match self.cdt.locate(Point2::new(point.x, point.y)) {
            PositionInTriangulation::OnFace(face) => Some(self.cdt.face(face)),
            PositionInTriangulation::OnEdge(edge) => self.cdt.directed_edge(edge).face().as_inner(),
            _ => None,
        };
        let is_apart = |face: Face| {
            face.adjacent_edges().iter().all(|edge| {
                let ends = edge.positions().map(position);
                let nearest = if edge.is_constraint_edge() { nearest_on_segment(ends, point) } else { ends[0] };
                nearest.distance(point) >= separation
            })
        };
        if face.is_some_and(is_apart) {
            self.insert(point);
        }
    }

    /// Splits each given edge wherever it strays from the ground.
    fn split_given_edges(&mut self, detail: Detail) {
        let is_on_a_side = |ends: [DVec2; 2]| side_of(ends[0].midpoint(ends[1])).is_some();
        let given = self.cdt.undirected_edges().filter(|edge| edge.is_constraint_edge());
        let given: Vec<[FixedVertexHandle; 2]> = given.map(|edge| edge.vertices().map(|vertex| vertex.fix())).collect();
        for [from, to] in given {
            let ends = [from, to].map(|vertex| position(self.cdt.vertex(vertex).position()));
            let mut bends = Vec::new();
            if !is_on_a_side(ends) {
                self.plan.add_bends(ends, detail.tolerance, &mut bends);
            }
            self.split_given_edge([from, to], &bends);
        }
    }

    fn split_given_edge(&mut self, [from, to]: [FixedVertexHandle; 2], bends: &[DVec2]) {
        let edge = self.cdt.get_edge_from_neighbors(from, to).map(|edge| edge.fix().as_undirected());
        let Some(edge) = edge.filter(|_| !bends.is_empty()) else { return };
        self.cdt.remove_constraint_edge(edge);
        let mut chain = vec![from];
        chain.extend(bends.iter().map(|&bend| self.insert(bend)));
        chain.push(to);
        for &[start, end] in chain.array_windows() {
            self.cdt.try_add_constraint(start, end);
        }
    }

    /// Splits the triangles that are as steep as a wall where the ground is not. A thin one can be, if an edge of it
    /// crosses a crease between two samples.
    fn split_false_walls(&mut self, tolerance: f64) {
        let mut count = 0;
        while !self.plan.is_level() && count < self.heights.len() && self.heights.len() < MAX_VERTICES {
            count = self.heights.len();
            let walls = self.cdt.inner_faces().filter(|&face| self.is_false_wall(self.corners(face)));
            let splits = Vec::from_iter(walls.filter_map(|face| self.worst_edge_point(face, tolerance)));
            for (ends @ [from, to], point) in splits.into_iter().take(MAX_VERTICES - count) {
                match self.cdt.get_edge_from_neighbors(from, to).map(|edge| edge.is_constraint_edge()) {
                    Some(true) => self.split_given_edge(ends, &[point]),
                    Some(false) => self.insert_if_apart(point, MIN_SEPARATION_IN_WALL),
                    // The split of another triangle has removed the edge.
                    None => {}
                }
            }
        }
    }

    /// Whether a triangle is steeper than a character can climb, and the ground under its middle is not.
    fn is_false_wall(&self, [a, b, c]: [DVec3; 3]) -> bool {
        let normal = (b - a).cross(c - a);
        let middle = ((a + b + c) / 3.0).truncate();
        let rise = |axis: DVec2| self.plan.height(middle + axis * MIN_SEPARATION) - self.plan.height(middle);
        normal.truncate().length() > WALL_GRADIENT * normal.z
            && DVec2::new(rise(DVec2::X), rise(DVec2::Y)).length() < WALL_GRADIENT * MIN_SEPARATION
    }

    /// The point on a triangle's edges that is farthest from the ground, if that is over `tolerance`, with its edge's ends.
    /// A given edge comes first, since no vertex may be added beside one.
    fn worst_edge_point(&self, face: Face, tolerance: f64) -> Option<([FixedVertexHandle; 2], DVec2)> {
        let mut worst = None;
        let mut greatest = (false, tolerance);
        for edge in face.adjacent_edges() {
            let ends = edge.vertices().map(|vertex| vertex.fix());
            let [from, to] = edge.positions().map(position);
            let [start, end] = ends.map(|vertex| self.heights[vertex.index()]);
            for share in [0.25, 0.5, 0.75] {
                let point = from + (to - from) * share;
                let error = (self.plan.height(point) - start - (end - start) * share).abs();
                let is_apart = point.distance(from).min(point.distance(to)) >= MIN_SEPARATION;
                let rank = (edge.is_constraint_edge(), error);
                if error > tolerance && rank > greatest && is_apart && side_of(point).is_none() {
                    worst = Some((ends, point));
                    greatest = rank;
                }
            }
        }
        worst
    }

    fn corners(&self, face: Face) -> [DVec3; 3] {
        face.vertices().map(|vertex| position(vertex.position()).extend(self.heights[vertex.index()]))
    }

    fn refine(&mut self, tolerance: f64) {
        // A triangle that has changed since the last round has one of that round's vertices.
        let mut first_new = 0;
        while !self.plan.is_level() && first_new < self.heights.len() && self.heights.len() < MAX_VERTICES {
            let changed =
                self.cdt.inner_faces().filter(|face| face.vertices().iter().any(|vertex| vertex.index() >= first_new));
            let worst = changed.filter_map(|face| self.worst_sample(self.corners(face), tolerance));
            let worst: Vec<DVec2> = worst.take(MAX_VERTICES - self.heights.len()).collect();
            first_new = self.heights.len();
            for point in worst {
                self.insert_if_apart(point, MIN_SEPARATION);
            }
        }
    }

    /// The sample under a triangle that is farthest from it, if that is over `tolerance`. Each corner is x, z and height.
    fn worst_sample(&self, [a, b, c]: [DVec3; 3], tolerance: f64) -> Option<DVec2> {
        let normal = (b - a).cross(c - a);
        let flat = [a, b, c].map(DVec3::truncate);
        let samples = self.plan.heights.samples();
        let offset = ((self.plan.id.origin().xz() - self.plan.heights.origin()) / SAMPLE_SPACING).as_ivec2();
        let mut worst = None;
        let mut greatest_error = tolerance * normal.z;
        for [column, row] in Extent::around(flat).squares(SAMPLE_SPACING) {
            let point = DVec2::new(column as f64, row as f64) * SAMPLE_SPACING;
            let index = (row + i64::from(offset.y)) * i64::from(samples.columns) + column + i64::from(offset.x);
            let error = (point.extend(samples.heights[index as usize].into()) - a).dot(normal).abs();
            if error > greatest_error
                && ring_edges(&flat).all(|[from, to]| (to - from).perp_dot(point - from) >= 0.0)
                && side_of(point).is_none()
            {
                worst = Some(point);
                greatest_error = error;
            }
        }
        worst
    }

    /// Labels each region between the given edges by the middle of its largest triangle.
    fn finish(self, label: &dyn Fn(DVec2) -> Option<usize>) -> Tin {
        let mut triangles = Vec::new();
        let mut is_seen = vec![false; self.cdt.num_all_faces()];
        for first in self.cdt.inner_faces() {
            let mut region = Vec::new();
            let mut pending = vec![first];
            while let Some(face) = pending.pop() {
                if !std::mem::replace(&mut is_seen[face.index()], true) {
                    region.push(face);
                    let open = face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
                    pending.extend(open.filter_map(|edge| edge.rev().face().as_inner()));
                }
            }
            let largest = region.iter().max_by(|a, b| a.area().total_cmp(&b.area()));
            if let Some(label) = largest.and_then(|face| label(position(face.center()))) {
                // The triangulation's counter-clockwise is clockwise from above, since its second axis is z.
                let corners = region.iter().map(|face| face.vertices().map(|vertex| vertex.index() as u32));
                triangles.extend(corners.map(|[a, b, c]| ([a, c, b], label)));
            }
        }
        let points =
            self.cdt.vertices().map(|vertex| position(vertex.position()).extend(self.heights[vertex.index()]).xzy());
        Tin { points: points.collect(), triangles }
    }
}
