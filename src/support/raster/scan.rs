//! Scan conversion: finds the pixels that each triangle covers.
//!
//! Corners are snapped to a fine grid and edges are tested in whole numbers, so a pixel on an edge that two triangles
//! share belongs to exactly one of them.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec4, Vec4Swizzles};

use super::camera::{Camera, NEAR};
use super::scene::{Face, Scene, Surface};
use crate::support::parallel;

/// The number of sub-pixel steps across a pixel. Corners are snapped to these steps.
const STEPS: i64 = 256;
/// The width of the guard band, in pixels. A triangle is clipped only if it reaches this far beyond the picture, which
/// keeps its snapped corners from overflowing.
const GUARD_BAND: f32 = 4096.0;
/// The largest snapped coordinate, in sub-pixel steps. The difference between two such coordinates fits in an `i32`.
const MAX_COORDINATE: i32 = 1 << 29;

/// A face, or a piece of one, as the camera sees it.
pub struct Triangle {
    pub face: Face,
    pub is_back: bool,
    /// The corners in sub-pixel steps, clockwise in the picture.
    corners: [IVec2; 3],
    rows: Range<u32>,
    /// The nearness at the first corner. [`Camera::project`] defines nearness.
    nearness: f32,
    /// How much the nearness changes for each pixel to the right and for each pixel down.
    gradient: Vec2,
}

/// The triangles in view, in the scene's order. `wanted` chooses among the faces. Its last argument says whether the
/// camera sees the face's back.
pub fn triangles(
    scene: &Scene,
    camera: &Camera,
    wanted: impl Fn(&Surface, Face, bool) -> bool + Sync,
) -> Vec<Triangle> {
    let of_surface = |surface: usize| {
        let mut found = Vec::new();
        add_triangles(scene, surface, camera, &wanted, &mut found);
        found
    };
    parallel::map(0..scene.surfaces.len(), of_surface).into_iter().flatten().collect()
}

/// Does what [`triangles`] does for the one surface that has this index, and adds the results to `found`.
pub fn add_triangles(
    scene: &Scene,
    index: usize,
    camera: &Camera,
    wanted: impl Fn(&Surface, Face, bool) -> bool,
    found: &mut Vec<Triangle>,
) {
    let surface = &scene.surfaces[index];
    let size = camera.size().as_vec2();
    if is_unseen(&surface.bounds.corners().map(|corner| camera.project(corner)), size) {
        return;
    }
    let projected: Vec<Vec4> = surface.mesh.vertices.iter().map(|vertex| camera.project(vertex.position)).collect();
    for (triangle, &[a, b, c]) in surface.mesh.triangles.iter().enumerate() {
        let face = Face::new(index, triangle);
        let corners = [projected[a as usize], projected[b as usize], projected[c as usize]];
        if is_unseen(&corners, size) {
            continue;
        }
        let mut add = |corners: [Vec4; 3]| {
            if let Some(piece) = Triangle::new(face, corners, camera.size().y)
                && wanted(surface, face, piece.is_back)
            {
                found.push(piece);
            }
        };
        if corners.iter().all(|&corner| outcode(corner, size, GUARD_BAND) == 0) {
            add(corners);
        } else {
            let polygon = clipped(corners, size);
            for last in 2..polygon.len() {
                add([polygon[0], polygon[last - 1], polygon[last]]);
            }
        }
    }
}

/// For each band of `height` rows, the indices of the triangles that touch it.
pub fn bands(triangles: &[Triangle], rows: u32, height: u32) -> Vec<Vec<u32>> {
    let mut bands = vec![Vec::new(); rows.div_ceil(height) as usize];
    for (index, Triangle { rows, .. }) in triangles.iter().enumerate() {
        for band in rows.start / height..rows.end.div_ceil(height) {
            bands[band as usize].push(index as u32);
        }
    }
    bands
}

/// How far a projected point is inside each clip plane: the near plane, and the picture's sides moved out by `guard`
/// pixels.
#[inline]
fn margins(point: Vec4, size: Vec2, guard: f32) -> [f32; 5] {
    let [x, y, _, w] = point.to_array();
    [w - NEAR, x + guard * w, y + guard * w, (size.x + guard) * w - x, (size.y + guard) * w - y]
}

/// A point's outcode, which has a bit for each clip plane that the point is outside.
#[inline]
fn outcode(point: Vec4, size: Vec2, guard: f32) -> u8 {
    let [near, left, top, right, bottom] = margins(point, size, guard);
    let bit = |margin: f32, shift: u8| u8::from(margin < 0.0) << shift;
    bit(near, 0) | bit(left, 1) | bit(top, 2) | bit(right, 3) | bit(bottom, 4)
}

/// Whether all the points are outside the same clip plane.
#[inline]
fn is_unseen(points: &[Vec4], size: Vec2) -> bool {
    points.iter().fold(u8::MAX, |all, &point| all & outcode(point, size, 0.0)) != 0
}

/// A clipped triangle. Each of the five clip planes can add a corner, and rounding can add a few more.
type Polygon = ArrayVec<Vec4, 16>;

/// Clips a triangle to the near plane and the guard band.
fn clipped(corners: [Vec4; 3], size: Vec2) -> Polygon {
    let mut polygon = Polygon::from_iter(corners);
    for plane in 0..5 {
        let margin = |point: Vec4| margins(point, size, GUARD_BAND)[plane];
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&from, &to)| {
            // The crossing is always measured from the inner end, so that the triangle across the edge gets the very
            // same point.
            let (inner, outer) = if margin(from) >= 0.0 { (from, to) } else { (to, from) };
            let crossing = (margin(inner) >= 0.0 && margin(outer) < 0.0)
                .then(|| inner.lerp(outer, margin(inner) / (margin(inner) - margin(outer))));
            [(margin(from) >= 0.0).then_some(from), crossing]
        });
        polygon = kept.flatten().take(polygon.capacity()).collect();
    }
    polygon
}

impl Triangle {
    /// Snaps projected corners to the sub-pixel grid. `None` if the triangle has no area or covers no row of the
    /// picture.
    #[inline]
    fn new(face: Face, [a, b, c]: [Vec4; 3], picture_height: u32) -> Option<Self> {
        let snap = |point: Vec4| {
            let snapped = (point.xy() / point.w * STEPS as f32).as_ivec2();
            (snapped.clamp(IVec2::splat(-MAX_COORDINATE), IVec2::splat(MAX_COORDINATE)), point.z / point.w)
        };
        let (a, nearness_a) = snap(a);
        let (b, nearness_b) = snap(b);
        let (c, nearness_c) = snap(c);
        let first_row =
            |y: i32| (i64::from(y) + STEPS / 2 - 1).div_euclid(STEPS).clamp(0, picture_height.into()) as u32;
        let rows = first_row(a.y.min(b.y).min(c.y))..first_row(a.y.max(b.y).max(c.y));
        let ab = b - a;
        let ac = c - a;
        let area = i64::from(ab.x) * i64::from(ac.y) - i64::from(ab.y) * i64::from(ac.x);
        if rows.is_empty() || area == 0 {
            return None;
        }
        let normal = ab.as_vec2().extend(nearness_b - nearness_a).cross(ac.as_vec2().extend(nearness_c - nearness_a));
        let gradient = -normal.truncate() * (STEPS as f32 / area as f32);
        // Y runs down the picture, so a front face's area is negative.
        let is_back = area > 0;
        let corners = if is_back { [a, b, c] } else { [a, c, b] };
        Some(Self { face, is_back, corners, rows, nearness: nearness_a, gradient })
    }

    /// Calls `visit` with the column, row and nearness of each pixel in `rows` whose middle the triangle covers.
    #[inline]
    pub fn cover(&self, rows: Range<u32>, width: u32, mut visit: impl FnMut(u32, u32, f32)) {
        for (row, columns) in self.spans(rows, width) {
            let nearness = self.nearness(row);
            for column in columns {
                visit(column, row, nearness(column));
            }
        }
    }

    /// The pixels that [`cover`](Self::cover) visits, as a range of columns for each row.
    #[inline]
    pub fn spans(&self, rows: Range<u32>, width: u32) -> impl Iterator<Item = (u32, Range<u32>)> {
        (rows.start.max(self.rows.start)..rows.end.min(self.rows.end)).map(move |row| (row, self.span(row, width)))
    }

    /// Returns a function that gives the triangle's nearness at each column of a row.
    #[inline]
    pub fn nearness(&self, row: u32) -> impl Fn(u32) -> f32 + use<> {
        let origin = self.corners[0].as_vec2() / STEPS as f32 - 0.5;
        let slope = self.gradient.x;
        let at_origin = self.nearness + self.gradient.y * (row as f32 - origin.y);
        move |column| at_origin + slope * (column as i32 as f32 - origin.x)
    }

    /// The columns that the triangle covers in one row. A pixel exactly on a left edge is covered, and a pixel on a
    /// right edge is not. `self.rows` applies the same rule to top and bottom edges.
    #[inline]
    fn span(&self, row: u32, width: u32) -> Range<u32> {
        let y = i64::from(row) * STEPS + STEPS / 2;
        let mut start = 0;
        let mut end = i64::from(width);
        let [a, b, c] = self.corners;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
            if y < i64::from(top.y) || y >= i64::from(bottom.y) {
                continue;
            }
            let across = i64::from(bottom.x - top.x);
            let down = i64::from(bottom.y - top.y);
            let crossing = (i64::from(top.x) - STEPS / 2) * down + (y - i64::from(top.y)) * across;
            // Dividing the negated value rounds up, to the first column whose middle is not left of the edge.
            let column = -(-crossing).div_euclid(down * STEPS);
            if from.y < to.y { end = end.min(column) } else { start = start.max(column) }
        }
        start.min(width.into()) as u32..end.max(0) as u32
    }
}
