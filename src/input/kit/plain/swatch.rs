//! A swatch is a flat rectangle of a real member's surface. Plain geometry is textured with it, at its true scale.
//!
//! The rectangle is repeated, and the UVs never leave it, so this works as well for an atlas as for a texture that
//! tiles.

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};

use crate::input::kit::material::{MaterialId, Materials};
use crate::input::kit::member::Member;
use crate::input::kit::paint::BaseColor;
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::sorted::{SortedMap, StableSort};
use crate::support::tolerance::{SAME_SIZE, SLIVER_AREA};

/// The number of cells along each side of the grid on which a surface is sampled.
const GRID: usize = 16;
/// The most times that a swatch repeats along one side of a face. Beyond this it is stretched, to save triangles.
const MAX_REPEATS: f32 = 6.0;
/// The least variation between neighbouring samples, in linear colour, that counts as grain. A smoother swatch comes
/// from a palette texture, and has no true scale.
const MIN_GRAIN: f32 = 0.004;

/// The most flat patches that are searched for a swatch. The largest are taken.
const MAX_PATCHES: usize = 8;
/// The most triangles of a patch that its mean colour is sampled from.
const MAX_COLOR_TRIANGLES: usize = 8;

pub struct Swatch {
    pub material: MaterialId,
    /// The swatch's size in metres. `None` means that the surface has no grain, and may be stretched at will.
    size: Option<Vec2>,
    /// The mapping from the unit square to each UV set.
    to_uv: [Affine2; 2],
    color: Vec4,
}

/// Triangles that lie in one plane and share one mapping of their texture.
pub struct FlatPatch {
    material: MaterialId,
    /// The triangles in the patch's plane, in metres to the right and up.
    triangles: Vec<[Vec2; 3]>,
    to_uv: [Affine2; 2],
    color: Vec4,
    /// Twice the area, in square metres.
    pub area: f32,
}

impl Swatch {
    /// Takes the largest rectangle that any of the patches holds.
    pub fn largest_of(mut patches: Vec<FlatPatch>, materials: &Materials) -> Option<Self> {
        patches.stable_sort_by(|a, b| b.area.total_cmp(&a.area));
        let rectangles = patches.iter().take(MAX_PATCHES).map(|patch| (patch, patch.largest_rectangle()));
        let (patch, [corner, size]) =
            rectangles.min_by(|(_, [_, a]), (_, [_, b])| b.element_product().total_cmp(&a.element_product()))?;
        let onto_patch = Affine2::from_mat2_translation(Mat2::from_diagonal(size), corner);
        let to_uv = patch.to_uv.map(|to_uv| to_uv * onto_patch);
        let swatch = Self { material: patch.material, size: Some(size), to_uv, color: patch.color };
        Some(if swatch.has_grain(materials) { swatch } else { Self { size: None, ..swatch } })
    }

    /// A swatch of a material that has no texture.
    pub fn flat(material: MaterialId) -> Self {
        Self { material, size: None, to_uv: [Affine2::ZERO; 2], color: Vec4::ONE }
    }

    pub fn tinted(self, tint: Vec3) -> Self {
        Self { color: self.color * tint.extend(1.0), ..self }
    }

    /// Whether the swatch has fine detail. This measures second differences, so a smooth gradient counts as having
    /// none.
    fn has_grain(&self, materials: &Materials) -> bool {
        let surface = BaseColor::new(materials, self.material);
        let color = |x: usize, y: usize| surface.color(self.uv((Vec2::new(x as f32, y as f32) + 0.5) / GRID as f32));
        let inner = (1..GRID - 1).flat_map(|x| (1..GRID - 1).map(move |y| (x, y)));
        let laplacian =
            |(x, y)| color(x - 1, y) + color(x + 1, y) + color(x, y - 1) + color(x, y + 1) - 4.0 * color(x, y);
        let variation: f32 = inner.map(|at| laplacian(at).abs().max_element() / 4.0).sum();
        variation / ((GRID - 2) * (GRID - 2)) as f32 > MIN_GRAIN
    }

    fn uv(&self, at: Vec2) -> [Vec2; 2] {
        self.to_uv.map(|to_uv| to_uv.transform_point2(at))
    }

    /// Adds a parallelogram to `mesh`, covered with the swatch. Every other repeat is mirrored, so that no seam shows.
    pub fn cover(&self, mesh: &mut Mesh, [origin, right, _, up]: [Vec3; 4]) {
        let right = right - origin;
        let up = up - origin;
        let normal = right.cross(up).normalize_or(Vec3::Y);
        let extent = Vec2::new(right.length(), up.length());
        let repeats = self.size.map_or(Vec2::ONE, |size| (extent / size).min(Vec2::splat(MAX_REPEATS)));
        // A count within a tenth of a whole number is rounded to it, since a sliver is not worth another repeat.
        let is_nearly_whole = (repeats - repeats.round()).abs().cmplt(repeats * 0.1);
        let repeats = Vec2::select(is_nearly_whole, repeats.round(), repeats);
        for cell in (0..repeats.y.ceil() as u8).flat_map(|y| (0..repeats.x.ceil() as u8).map(move |x| [x, y])) {
            let first = Vec2::from(cell.map(f32::from));
            let flip = Vec2::from(cell.map(|index| f32::from(index % 2)));
            let reach = (repeats - first).min(Vec2::ONE);
            mesh.add_polygon([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| {
                let share = (first + corner * reach) / repeats;
                let position = origin + right * share.x + up * share.y;
                Vertex {
                    uv: self.uv((flip - corner * reach).abs()),
                    color: self.color,
                    ..Vertex::new(position, normal)
                }
            }));
        }
    }
}

/// Groups a member's triangles by their material, their plane and their mapping of the texture.
pub fn flat_patches(member: &Member, materials: &Materials) -> impl Iterator<Item = FlatPatch> + use<> {
    let mut patches = SortedMap::<_, FlatPatch>::new();
    for part in member.full.parts.iter().filter(|part| materials[part.material].is_ordinary_solid()) {
        for face in part.mesh.faces().filter(|&face| area_vector(face).length() > SLIVER_AREA) {
            let normal = area_vector(face).normalize();
            let right = Vec3::Y.cross(normal).try_normalize().filter(|_| normal.y.abs() < 0.99).unwrap_or(Vec3::X);
            let flat =
                face.map(|vertex| Vec2::new(vertex.position.dot(right), vertex.position.dot(normal.cross(right))));
            let onto = |[a, b, c]: [Vec2; 3]| Affine2::from_cols(b - a, c - a, a);
            let to_uv = [0, 1].map(|set| onto(face.map(|vertex| vertex.uv[set])) * onto(flat).inverse());
            let plane =
                normal.extend(normal.dot(face[0].position)).to_array().map(|value| (value / SAME_SIZE).round() as i32);
            let mapping = to_uv[0].to_cols_array().map(|value| (value / SAME_SIZE).round() as i32);
            let patch = patches.entry((part.material, plane, mapping)).or_insert(FlatPatch {
                material: part.material,
                triangles: Vec::new(),
                to_uv,
                color: face[0].color,
                area: 0.0,
            });
            patch.triangles.push(flat);
            patch.area += area_vector(face).length();
        }
    }
    patches.into_values()
}

impl FlatPatch {
    /// The patch's linear colour, as the mean of a few points in each of its first triangles.
    pub fn mean_color(&self, materials: &Materials) -> Vec3 {
        let surface = BaseColor::new(materials, self.material);
        let inside = |&[a, b, c]: &[Vec2; 3]| [a, b, c].map(|corner| corner.midpoint((a + b + c) / 3.0));
        let points = Vec::from_iter(self.triangles.iter().take(MAX_COLOR_TRIANGLES).flat_map(inside));
        let sum: Vec3 =
            points.iter().map(|&at| surface.color(self.to_uv.map(|to_uv| to_uv.transform_point2(at)))).sum();
        sum / points.len() as f32 * self.color.truncate()
    }

    /// Finds the largest rectangle of grid points inside the patch, and returns its lower left corner and its size.
    fn largest_rectangle(&self) -> [Vec2; 2] {
        let points = || self.triangles.as_flattened().iter().copied();
        let low = points().fold(Vec2::INFINITY, Vec2::min);
        let high = points().fold(Vec2::NEG_INFINITY, Vec2::max);
        let step = (high - low) / GRID as f32;
        let at = |x: usize, y: usize| low + step * Vec2::new(x as f32, y as f32);
        let holds = |point: Vec2| {
            let inside = |[a, b]: [Vec2; 2]| (b - a).perp_dot(point - a) >= -SLIVER_AREA;
            self.triangles.iter().any(|&[a, b, c]| [[a, b], [b, c], [c, a]].into_iter().all(inside))
        };
        let rows: Vec<Vec<bool>> = (0..=GRID).map(|y| (0..=GRID).map(|x| holds(at(x, y))).collect()).collect();
        let middle = self.triangles[0].iter().sum::<Vec2>() / 3.0;
        let mut best = [middle, Vec2::splat(SAME_SIZE)];
        let mut best_cells = 0;
        for bottom in 0..GRID {
            // A column stays true while all its points from `bottom` to `top` are inside the patch.
            let mut columns = rows[bottom].clone();
            for (top, row) in rows.iter().enumerate().skip(bottom + 1) {
                for (column, holds) in columns.iter_mut().zip(row) {
                    *column &= holds;
                }
                let mut left = 0;
                for (right, &holds) in columns.iter().enumerate() {
                    if !holds {
                        left = right + 1;
                    } else if (right - left) * (top - bottom) > best_cells {
                        best_cells = (right - left) * (top - bottom);
                        best = [at(left, bottom), at(right, top) - at(left, bottom)];
                    }
                }
            }
        }
        best
    }
}
