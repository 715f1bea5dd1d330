//! A member of the kit, prepared for measuring.

use std::sync::OnceLock;

use glam::Vec3;

use super::finding::Finding;
use crate::format::shapes::Aabb;
use crate::input::kit::{Bend, Dimensions, Height, Kind, Kit, Level, Member, Query};
use crate::stages::assemble::Demand;
use crate::support::fault::Code;
use crate::support::grid::Storey;
use crate::support::mesh::{Dim, Interval, Mesh, RayGrid};
use crate::support::sorted::SortedSet;
use crate::support::stats::quantile;

/// The number of rays along each side of the grid that finds a member's main surfaces.
const SURFACE_RAYS: usize = 23;

/// The member under test, with its triangles in one mesh that rays can be cast at.
pub struct Subject<'k> {
    pub kit: &'k Kit,
    pub member: &'k Member,
    pub kind: Kind,
    /// The kit's grid and heights.
    pub size: Dimensions,
    /// The triangles of all the parts of `lod0`, without duplicates.
    pub mesh: Mesh,
    /// For each triangle, whether an engine draws only its front.
    pub is_culled: Vec<bool>,
    pub bounds: Aabb,
    /// The storeys that the member can be placed on, out of the cellar (-1), the ground floor (0) and the first upper
    /// floor (1).
    storeys: Vec<Storey>,
    /// A ray grid for each axis, built when it is first used.
    ray_grids: [OnceLock<RayGrid>; 3],
}

impl<'k> Subject<'k> {
    pub fn new(kit: &'k Kit, member: &'k Member, demands: &[Demand]) -> Self {
        let mut mesh = Mesh::default();
        let mut is_culled = Vec::new();
        let mut seen = SortedSet::new();
        for part in &member.model(Level::Lod0).parts {
            let key = |&triangle: &[u32; 3]| {
                part.mesh.corners(triangle).map(|vertex| vertex.position.to_array().map(f32::to_bits))
            };
            let unseen = part.mesh.triangles.iter().copied().filter(|triangle| seen.insert(key(triangle)));
            mesh.append(&part.mesh.subset(unseen));
            is_culled.resize(mesh.triangles.len(), !kit.materials[part.material].is_double_sided);
        }
        let spec = &member.spec;
        let is_for_its_kind = |query: &&Query| (query.kind, query.height) == (spec.kind, spec.height);
        let bases: Vec<_> =
            demands.iter().map(|demand| &demand.query).filter(is_for_its_kind).filter_map(|query| query.base).collect();
        let is_placed = |&storey: &Storey| {
            spec.suits_base(&Query::on(spec.kind, storey)) && (bases.is_empty() || bases.contains(&storey.into()))
        };
        let storeys = (-1..=1).filter(is_placed).collect();
        Self {
            kit,
            member,
            kind: spec.kind,
            size: kit.size,
            mesh,
            is_culled,
            bounds: member.bounds,
            storeys,
            ray_grids: <_>::default(),
        }
    }

    pub fn finding(&self, code: Code, what: impl Into<String>, hint: impl Into<String>) -> Finding<'k> {
        Finding::new(code, self.member, what, hint)
    }

    /// The box that the manifest says the member fills: its span along X and Z, and a wall's height along Y. A slope's
    /// box starts at its lower edge, and is as high as its rise.
    pub fn declared_bounds(&self) -> Aabb {
        let spec = &self.member.spec;
        let half = Vec3::new(spec.span.x as f32, 0.0, spec.span.z as f32) * self.size.square / 2.0;
        match self.kind {
            Kind::Slope => Aabb::new([-half.x, 0.0, -2.0 * half.z], half.with_z(0.0).with_y(self.rise())),
            _ => Aabb::new(-half, half.with_y(self.size.wall_height(spec.height))),
        }
    }

    /// How far a slope, a roof or a gable end climbs, according to the manifest.
    pub fn rise(&self) -> f32 {
        let spec = &self.member.spec;
        let squares = if self.kind == Kind::Slope { spec.span.z as f32 } else { spec.span.x as f32 / 2.0 };
        spec.rise.unwrap_or(squares * self.size.square * self.size.slope)
    }

    pub fn suits(&self, storey: Storey) -> bool {
        self.storeys.contains(&storey)
    }

    /// Whether the member is used only in cellars, where the ground hides its outside.
    pub fn is_buried(&self) -> bool {
        self.storeys == [-1]
    }

    pub fn is_floor(&self) -> bool {
        matches!(self.kind, Kind::Slab | Kind::Ceiling | Kind::Deck)
    }

    /// The directions from which the member can be seen. Artists leave its other sides open.
    pub fn views(&self) -> &'static [Vec3] {
        use Kind::*;
        let spec = &self.member.spec;
        let is_buried = self.is_buried();
        match self.kind {
            kind if kind.is_wall() && (is_buried || spec.height == Height::Short) => &[Vec3::NEG_Z],
            Wall | Window | Doorway | Passage | Leaf | Rail | Trim => &[Vec3::Z, Vec3::NEG_Z],
            Slab if !is_buried => &[Vec3::Y, Vec3::NEG_Y],
            Slab | Deck | Slope | Hip | Valley | Roof | Ridge => &[Vec3::Y],
            Ceiling => &[Vec3::NEG_Y],
            Stair | TurningStair | Step => &[Vec3::Y, Vec3::Z],
            Parapet => &[Vec3::Y, Vec3::Z, Vec3::NEG_Z],
            Corner if spec.bend == Some(Bend::Outer) => &[Vec3::X, Vec3::Z],
            Corner | Elbow | Chimney => &[Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z],
            Lantern | Sconce | Prop => &[Vec3::X, Vec3::NEG_X, Vec3::Z],
            _ => &[Vec3::Z],
        }
    }

    /// The coordinates at which the line along `dim` through `point` crosses the mesh, in no order.
    pub fn crossings(&self, dim: Dim, point: Vec3) -> impl Iterator<Item = f32> {
        let ray_grid = self.ray_grids[dim as usize].get_or_init(|| RayGrid::new(&self.mesh, dim.unit()));
        ray_grid.through(point).map(|crossing| crossing.depth)
    }

    /// The interval from the lowest to the highest of the [`crossings`](Self::crossings).
    pub fn depth(&self, dim: Dim, point: Vec3) -> Option<Interval> {
        Interval::around(self.crossings(dim, point))
    }

    /// The positions of the member's back and front surfaces along `dim`, ignoring trim that stands out from them. Each
    /// is a quantile of the rays' hits on that side: a `share` of 0.5 gives the medians, and a smaller one gives
    /// surfaces that lie deeper.
    pub fn main_surfaces(&self, dim: Dim, share: f32) -> Option<Interval> {
        let depths: Vec<Interval> =
            sample_points(self.bounds, dim, SURFACE_RAYS).filter_map(|point| self.depth(dim, point)).collect();
        let low = quantile(depths.iter().map(|depth| depth.low), 1.0 - share)?;
        Some(Interval::new(low, quantile(depths.iter().map(|depth| depth.high), share)?))
    }
}

/// A `count` by `count` grid of points over a box, as seen along `view`. Their coordinate on that axis is 0.
pub fn sample_points(bounds: Aabb, view: Dim, count: usize) -> impl Iterator<Item = Vec3> {
    let [across, up] = view.others();
    across
        .range(bounds)
        .stations(count)
        .flat_map(move |u| up.range(bounds).stations(count).map(move |v| across.unit() * u + up.unit() * v))
}

/// Rounds a length to the millimetre for a message or a manifest. Adding 0 turns a negative zero into a plain one.
pub fn metres(length: f32) -> f32 {
    (length * 1000.0).round() / 1000.0 + 0.0
}
