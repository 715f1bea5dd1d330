//! Which pixels each triangle covers.
//!
//! Corners are snapped to a fine grid and edges are tested in whole numbers, so a pixel on an edge that two triangles
//! share belongs to exactly one of them.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::lens::{Lens, NEAR};
use super::scene::{Face, Scene, Surface};

/// Steps of the grid in a pixel.
const STEPS: i64 = 256;
/// Pixels beyond the picture that a triangle may reach before it is cut, which keeps its corners on the grid.
const GUARD: f32 = 4096.0;

/// A face, or a piece of one, as the lens sees it.
pub struct Triangle {
    pub face: Face,
    pub is_back: bool,
    /// Clockwise in the picture.
    corners: [IVec2; 3],
    rows: Range<u32>,
    /// At the first corner.
    nearness: f32,
    /// For each pixel across and down.
    gradient: Vec2,
}

/// The triangles in view, in the scene's order. `wanted` is asked about each face with the side that shows.
pub fn triangles(scene: &Scene, lens: &Lens, wanted: impl Fn(&Surface, Face, bool) -> bool + Sync) -> Vec<Triangle> {
    let of_surface = |surface: usize| {
        let mut found = Vec::new();
        add_triangles(scene, surface, lens, &wanted, &mut found);
        found
    };
    (0..scene.surfaces.len()).into_par_iter().flat_map_iter(of_surface).collect()
}

/// Those of the surface with this index.
pub fn add_triangles(
    scene: &Scene,
    index: usize,
    lens: &Lens,
    wanted: impl Fn(&Surface, Face, bool) -> bool,
    found: &mut Vec<Triangle>,
) {
    let (surface, size) = (&scene.surfaces[index], lens.size().as_vec2());
    if is_unseen(&surface.bounds.corners().map(|corner| lens.project(corner)), size) {
        return;
    }
    let seen: Vec<Vec4> = surface.mesh.vertices.iter().map(|vertex| lens.project(vertex.position)).collect();
    for (triangle, &[a, b, c]) in surface.mesh.triangles.iter().enumerate() {
        let (face, corners) = (Face::new(index, triangle), [seen[a as usize], seen[b as usize], seen[c as usize]]);
        if is_unseen(&corners, size) {
            continue;
        }
        let mut add = |corners: [Vec4; 3]| {
            let piece = Triangle::new(face, corners, lens.size().y);
            found.extend(piece.filter(|piece| wanted(surface, face, piece.is_back)));
        };
        if corners.iter().all(|&corner| beyond(corner, size, GUARD) == 0) {
            add(corners);
        } else {
            let polygon = clipped(corners, size);
            (2..polygon.len()).for_each(|last| add([polygon[0], polygon[last - 1], polygon[last]]));
        }
    }
}

/// For each band of `height` rows, the indices of the triangles that touch it.
pub fn bands(triangles: &[Triangle], rows: u32, height: u32) -> Vec<Vec<u32>> {
    let mut bands = vec![Vec::new(); rows.div_ceil(height) as usize];
    for (index, Triangle { rows, .. }) in triangles.iter().enumerate() {
        (rows.start / height..rows.end.div_ceil(height)).for_each(|band| bands[band as usize].push(index as u32));
    }
    bands
}

/// How far a point is inside the near plane and each side of the picture.
#[inline]
fn margins(point: Vec4, size: Vec2, guard: f32) -> [f32; 5] {
    let (x, y, w) = (point.x, point.y, point.w);
    [w - NEAR, x + guard * w, y + guard * w, (size.x + guard) * w - x, (size.y + guard) * w - y]
}

/// A bit for each plane that a point is beyond.
#[inline]
fn beyond(point: Vec4, size: Vec2, guard: f32) -> u8 {
    let [near, left, top, right, bottom] = margins(point, size, guard);
    let bit = |margin: f32, shift: u8| u8::from(margin < 0.0) << shift;
    bit(near, 0) | bit(left, 1) | bit(top, 2) | bit(right, 3) | bit(bottom, 4)
}

#[inline]
fn is_unseen(points: &[Vec4], size: Vec2) -> bool {
    points.iter().fold(u8::MAX, |all, &point| all & beyond(point, size, 0.0)) != 0
}

/// Each of five planes adds a corner; rounding can add a few more.
type Polygon = ArrayVec<Vec4, 16>;

fn clipped(corners: [Vec4; 3], size: Vec2) -> Polygon {
    let mut polygon = Polygon::from_iter(corners);
    for plane in 0..5 {
        let margin = |point: Vec4| margins(point, size, GUARD)[plane];
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&from, &to)| {
            // Always from the inner end, so that the triangle across the edge gets the very same point.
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
    #[inline]
    fn new(face: Face, [a, b, c]: [Vec4; 3], rows: u32) -> Option<Self> {
        let snap = |point: Vec4| {
            let snapped = (point.xy() / point.w * STEPS as f32).as_ivec2();
            (snapped.clamp(IVec2::splat(-1 << 29), IVec2::splat(1 << 29)), point.z / point.w)
        };
        let (a, mut b, mut c) = (snap(a), snap(b), snap(c));
        let first_row = |y: i32| (i64::from(y) + STEPS / 2 - 1).div_euclid(STEPS).clamp(0, rows.into()) as u32;
        let rows = first_row(a.0.y.min(b.0.y).min(c.0.y))..first_row(a.0.y.max(b.0.y).max(c.0.y));
        let (ab, ac) = (b.0 - a.0, c.0 - a.0);
        let area = i64::from(ab.x) * i64::from(ac.y) - i64::from(ab.y) * i64::from(ac.x);
        if rows.is_empty() || area == 0 {
            return None;
        }
        let (ab, ac) = (ab.as_vec2().extend(b.1 - a.1), ac.as_vec2().extend(c.1 - a.1));
        let gradient = -Vec3::cross(ab, ac).truncate() * (STEPS as f32 / area as f32);
        // Y runs down the picture, so a front face's area is negative.
        let is_back = area > 0;
        if !is_back {
            std::mem::swap(&mut b, &mut c);
        }
        Some(Self { face, is_back, corners: [a.0, b.0, c.0], rows, nearness: a.1, gradient })
    }

    /// Calls `visit` with the column, row and nearness of each pixel whose middle it covers.
    #[inline]
    pub fn cover(&self, rows: Range<u32>, width: u32, mut visit: impl FnMut(u32, u32, f32)) {
        for (row, columns) in self.spans(rows, width) {
            let nearness = self.nearness(row);
            columns.for_each(|column| visit(column, row, nearness(column)));
        }
    }

    /// The same pixels, a row at a time.
    #[inline]
    pub fn spans(&self, rows: Range<u32>, width: u32) -> impl Iterator<Item = (u32, Range<u32>)> {
        (rows.start.max(self.rows.start)..rows.end.min(self.rows.end)).map(move |row| (row, self.span(row, width)))
    }

    /// At each column of a row.
    #[inline]
    pub fn nearness(&self, row: u32) -> impl Fn(u32) -> f32 + use<> {
        let (origin, slope) = (self.corners[0].as_vec2() / STEPS as f32 - 0.5, self.gradient.x);
        let at_origin = self.nearness + self.gradient.y * (row as f32 - origin.y);
        move |column| at_origin + slope * (column as i32 as f32 - origin.x)
    }

    /// A left edge owns the pixels on it, and a right edge does not. `rows` does the same for level edges.
    #[inline]
    fn span(&self, row: u32, width: u32) -> Range<u32> {
        let y = i64::from(row) * STEPS + STEPS / 2;
        let (mut start, mut end) = (0, i64::from(width));
        let [a, b, c] = self.corners;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
            if y < i64::from(top.y) || y >= i64::from(bottom.y) {
                continue;
            }
            let (across, down) = (i64::from(bottom.x - top.x), i64::from(bottom.y - top.y));
            let crossing = (i64::from(top.x) - STEPS / 2) * down + (y - i64::from(top.y)) * across;
            let column = -(-crossing).div_euclid(down * STEPS);
            if from.y < to.y { end = end.min(column) } else { start = start.max(column) }
        }
        start.min(width.into()) as u32..end.max(0) as u32
    }
}
