//! A flat rectangle of a real member's surface, which plain geometry is papered with at its true scale.
//!
//! The rectangle is repeated, never overrun, so this works as well for an atlas as for a texture that tiles.

use std::collections::BTreeMap;

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};

use crate::input::kit::material::{MaterialId, Materials};
use crate::input::kit::member::Member;
use crate::input::kit::paint::Surface;
use crate::input::kit::query::Kind;
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::tolerance::{SAME_SIZE, SLIVER_AREA};

/// Cells along each side of the grid on which the largest rectangle is sought.
const GRID: usize = 16;
/// Repeats along one side of a face. Beyond this the texture is stretched, to spare triangles.
const MOST_REPEATS: f32 = 6.0;
/// In linear colour. A swatch that varies less from one sample to the next is a palette's, and has no scale.
const GRAIN: f32 = 0.004;

const ROOF_SHADE: Vec4 = Vec4::new(0.4, 0.34, 0.32, 1.0);

/// What a plain member should seem to be made of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stuff {
    Roofing,
    Masonry,
    Walling,
    Flooring,
    Joinery,
}

impl Stuff {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Slope | Kind::Ridge | Kind::Eave | Kind::Verge => Self::Roofing,
            Kind::Plinth | Kind::Parapet | Kind::Elbow | Kind::Chimney => Self::Masonry,
            kind if kind.is_wall() || kind == Kind::Gable => Self::Walling,
            Kind::Slab | Kind::Ceiling | Kind::Deck => Self::Flooring,
            _ => Self::Joinery,
        }
    }

    /// The kinds to borrow from, best first.
    fn donors(self) -> &'static [Kind] {
        match self {
            Self::Roofing => &[Kind::Slope, Kind::Roof, Kind::Deck, Kind::Slab, Kind::Wall],
            Self::Masonry => &[Kind::Parapet, Kind::Plinth, Kind::Chimney, Kind::Wall],
            Self::Walling => &[Kind::Wall, Kind::Window],
            Self::Flooring => &[Kind::Slab, Kind::Deck, Kind::Ceiling, Kind::Wall],
            Self::Joinery => &[Kind::Rail, Kind::Leaf, Kind::Stair, Kind::Slab, Kind::Wall],
        }
    }
}

pub struct Swatch {
    pub material: MaterialId,
    /// Metres, or `None` where the surface has no grain, and may be stretched at will.
    size: Option<Vec2>,
    /// From the unit square to each set of texture coordinates.
    to_uv: [Affine2; 2],
    color: Vec4,
}

/// Triangles that lie in one plane and share one mapping of their texture.
struct Sheet {
    material: MaterialId,
    /// In metres: to the right, and up.
    triangles: Vec<[Vec2; 3]>,
    to_uv: [Affine2; 2],
    color: Vec4,
    area: f32,
}

impl Swatch {
    pub fn borrow(stuff: Stuff, real: &[Member], materials: &mut Materials) -> Self {
        let kind = stuff.donors().iter().find(|&&kind| real.iter().any(|member| member.spec.kind == kind));
        let donors = real.iter().filter(|member| kind.is_none_or(|&kind| member.spec.kind == kind));
        let mut sheets: Vec<Sheet> = donors.take(4).flat_map(|member| sheets(member, materials)).collect();
        sheets.sort_by(|a, b| b.area.total_cmp(&a.area));
        let swatches = sheets.iter().take(8).map(|sheet| (sheet, sheet.largest_rectangle()));
        let Some((sheet, [corner, size])) =
            swatches.min_by(|a, b| b.1[1].element_product().total_cmp(&a.1[1].element_product()))
        else {
            return Self { material: materials.plain(), size: None, to_uv: [Affine2::ZERO; 2], color: Vec4::ONE };
        };
        let onto_sheet = Affine2::from_mat2_translation(Mat2::from_diagonal(size), corner);
        let to_uv = sheet.to_uv.map(|to_uv| to_uv * onto_sheet);
        // A roof in the colour of the walls would not read as a roof.
        let shade = if stuff == Stuff::Roofing && !matches!(kind, Some(Kind::Slope | Kind::Roof)) {
            ROOF_SHADE
        } else {
            Vec4::ONE
        };
        let swatch = Self { material: sheet.material, size: Some(size), to_uv, color: sheet.color * shade };
        if swatch.has_grain(materials) { swatch } else { Self { size: None, ..swatch } }
    }

    /// A gradient has none: its steps are all alike.
    fn has_grain(&self, materials: &Materials) -> bool {
        let surface = Surface::new(materials, self.material);
        let color = |x: usize, y: usize| surface.color(self.uv((Vec2::new(x as f32, y as f32) + 0.5) / GRID as f32));
        let inner = (1..GRID - 1).flat_map(|x| (1..GRID - 1).map(move |y| (x, y)));
        let bend = |(x, y)| color(x - 1, y) + color(x + 1, y) + color(x, y - 1) + color(x, y + 1) - 4.0 * color(x, y);
        inner.map(|at| bend(at).abs().max_element() / 4.0).sum::<f32>() / ((GRID - 2) * (GRID - 2)) as f32 > GRAIN
    }

    fn uv(&self, at: Vec2) -> [Vec2; 2] {
        self.to_uv.map(|to_uv| to_uv.transform_point2(at))
    }

    /// Papers a parallelogram. Every other repeat is mirrored, so that no seam shows.
    pub fn cover(&self, mesh: &mut Mesh, [origin, right, _, up]: [Vec3; 4]) {
        let (right, up) = (right - origin, up - origin);
        let normal = right.cross(up).normalize_or(Vec3::Y);
        let extent = Vec2::new(right.length(), up.length());
        // A hair over a whole number is not worth another repeat.
        let repeats = self.size.map_or(Vec2::ONE, |size| (extent / size).min(Vec2::splat(MOST_REPEATS)));
        let repeats = Vec2::select((repeats - repeats.round()).abs().cmplt(repeats * 0.1), repeats.round(), repeats);
        for cell in (0..repeats.y.ceil() as u8).flat_map(|y| (0..repeats.x.ceil() as u8).map(move |x| [x, y])) {
            let (first, flip) = (Vec2::from(cell.map(f32::from)), Vec2::from(cell.map(|index| f32::from(index % 2))));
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

fn sheets(member: &Member, materials: &Materials) -> impl Iterator<Item = Sheet> + use<> {
    let mut sheets = BTreeMap::<_, Sheet>::new();
    for part in member.full.parts.iter().filter(|part| materials[part.material].is_matter()) {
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
            let sheet = sheets.entry((part.material, plane, mapping)).or_insert(Sheet {
                material: part.material,
                triangles: Vec::new(),
                to_uv,
                color: face[0].color,
                area: 0.0,
            });
            sheet.triangles.push(flat);
            sheet.area += area_vector(face).length();
        }
    }
    sheets.into_values()
}

impl Sheet {
    /// Its lower left corner and its size.
    fn largest_rectangle(&self) -> [Vec2; 2] {
        let points = || self.triangles.as_flattened().iter().copied();
        let (low, high) = (points().fold(Vec2::INFINITY, Vec2::min), points().fold(Vec2::NEG_INFINITY, Vec2::max));
        let step = (high - low) / GRID as f32;
        let at = |x: usize, y: usize| low + step * Vec2::new(x as f32, y as f32);
        let holds = |point: Vec2| {
            let inside = |[a, b]: [Vec2; 2]| (b - a).perp_dot(point - a) >= -SLIVER_AREA;
            self.triangles.iter().any(|&[a, b, c]| [[a, b], [b, c], [c, a]].into_iter().all(inside))
        };
        let rows: Vec<Vec<bool>> = (0..=GRID).map(|y| (0..=GRID).map(|x| holds(at(x, y))).collect()).collect();
        let middle = self.triangles[0].iter().sum::<Vec2>() / 3.0;
        let mut best = (0, [middle, Vec2::splat(SAME_SIZE)]);
        for bottom in 0..GRID {
            let mut columns = rows[bottom].clone();
            for (top, row) in rows.iter().enumerate().skip(bottom + 1) {
                columns.iter_mut().zip(row).for_each(|(column, holds)| *column &= holds);
                let mut left = 0;
                for (right, &holds) in columns.iter().enumerate() {
                    if !holds {
                        left = right + 1;
                    } else if (right - left) * (top - bottom) > best.0 {
                        best = ((right - left) * (top - bottom), [at(left, bottom), at(right, top) - at(left, bottom)]);
                    }
                }
            }
        }
        best.1
    }
}
