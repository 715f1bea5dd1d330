//! A member made ready for measuring.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use glam::Vec3;

use super::finding::Finding;
use crate::format::shapes::Aabb;
use crate::input::kit::{Bend, Dimensions, Height, Kind, Kit, Level, Member, Query};
use crate::stages::assemble::Demand;
use crate::support::fault::Code;
use crate::support::grid::Storey;
use crate::support::mesh::{Dim, Interval, Mesh, Xray};
use crate::support::stats::quantile;

/// Rays along each side of a view that looks for a member's main surfaces.
const SURVEY: usize = 23;

pub struct Subject<'k> {
    pub kit: &'k Kit,
    pub member: &'k Member,
    pub kind: Kind,
    pub size: Dimensions,
    /// All of `lod0`, less any triangle that repeats another.
    pub mesh: Mesh,
    /// For each triangle, whether an engine draws only its front.
    pub is_culled: Vec<bool>,
    pub bounds: Aabb,
    /// Those of the cellar, the ground floor and the first upper one that it can be placed on.
    storeys: Vec<Storey>,
    xrays: [OnceLock<Xray>; 3],
}

impl<'k> Subject<'k> {
    pub fn new(kit: &'k Kit, member: &'k Member, demands: &[Demand]) -> Self {
        let (mut mesh, mut is_culled, mut known) = (Mesh::default(), Vec::new(), BTreeSet::new());
        for part in &member.model(Level::Lod0).parts {
            let key = |&triangle: &[u32; 3]| {
                part.mesh.corners(triangle).map(|vertex| vertex.position.to_array().map(f32::to_bits))
            };
            mesh.append(
                &part.mesh.subset(part.mesh.triangles.iter().copied().filter(|triangle| known.insert(key(triangle)))),
            );
            is_culled.resize(mesh.triangles.len(), !kit.materials[part.material].is_double_sided);
        }
        let spec = &member.spec;
        let asks = |query: &&Query| (query.kind, query.height) == (spec.kind, spec.height);
        let bases: Vec<_> =
            demands.iter().map(|demand| &demand.query).filter(asks).filter_map(|query| query.base).collect();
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
            xrays: <_>::default(),
        }
    }

    pub fn finding(&self, code: Code, what: impl Into<String>, hint: impl Into<String>) -> Finding<'k> {
        Finding::new(code, self.member, what, hint)
    }

    /// What the manifest says that it fills: its span along X, a wall's height along Y, and its span along Z.
    pub fn module(&self) -> Aabb {
        let spec = &self.member.spec;
        let half = Vec3::new(spec.span.x as f32, 0.0, spec.span.z as f32) * self.size.square / 2.0;
        match self.kind {
            Kind::Slope => Aabb::new([-half.x, 0.0, -2.0 * half.z], half.with_z(0.0).with_y(self.rise())),
            _ => Aabb::new(-half, half.with_y(self.size.wall_height(spec.height))),
        }
    }

    /// How far a slope, a roof or a gable end is said to climb.
    pub fn rise(&self) -> f32 {
        let spec = &self.member.spec;
        let squares = if self.kind == Kind::Slope { spec.span.z as f32 } else { spec.span.x as f32 / 2.0 };
        spec.rise.unwrap_or(squares * self.size.square * self.size.slope)
    }

    pub fn suits(&self, storey: Storey) -> bool {
        self.storeys.contains(&storey)
    }

    pub fn is_buried(&self) -> bool {
        self.storeys == [-1]
    }

    pub fn is_floor(&self) -> bool {
        matches!(self.kind, Kind::Slab | Kind::Ceiling | Kind::Deck)
    }

    /// The directions that it is seen from. Artists leave the other sides open.
    pub fn views(&self) -> &'static [Vec3] {
        use Kind::*;
        let (spec, is_buried) = (&self.member.spec, self.is_buried());
        match self.kind {
            kind if kind.is_wall() && (is_buried || spec.height == Height::Short) => &[Vec3::NEG_Z],
            Wall | Window | Doorway | Passage | Leaf | Rail | Trim => &[Vec3::Z, Vec3::NEG_Z],
            Slab if !is_buried => &[Vec3::Y, Vec3::NEG_Y],
            Slab | Deck | Slope | Roof | Ridge => &[Vec3::Y],
            Ceiling => &[Vec3::NEG_Y],
            Stair | Step => &[Vec3::Y, Vec3::Z],
            Parapet => &[Vec3::Y, Vec3::Z, Vec3::NEG_Z],
            Corner if spec.bend == Some(Bend::Outer) => &[Vec3::X, Vec3::Z],
            Corner | Elbow | Chimney => &[Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z],
            Lantern | Sconce | Prop => &[Vec3::X, Vec3::NEG_X, Vec3::Z],
            _ => &[Vec3::Z],
        }
    }

    /// Where the line along `dim` through `point` meets the mesh.
    pub fn crossings(&self, dim: Dim, point: Vec3) -> impl Iterator<Item = f32> {
        let xray = self.xrays[dim as usize].get_or_init(|| Xray::new(&self.mesh, dim.unit()));
        xray.through(point).map(|crossing| crossing.depth)
    }

    /// From the first to the last of the [`crossings`](Self::crossings).
    pub fn depth(&self, dim: Dim, point: Vec3) -> Option<Interval> {
        Interval::around(self.crossings(dim, point))
    }

    /// Where `share` of the view along `dim` is less deep, on each side. At a half these are the member's two main
    /// surfaces, whatever trim stands out from them.
    pub fn body(&self, dim: Dim, share: f32) -> Option<Interval> {
        let depths: Vec<Interval> = grid(self.bounds, dim, SURVEY).filter_map(|point| self.depth(dim, point)).collect();
        let low = quantile(depths.iter().map(|depth| depth.low), 1.0 - share)?;
        Some(Interval::new(low, quantile(depths.iter().map(|depth| depth.high), share)?))
    }
}

/// Points spread over a box as seen along `view`, `count` to a side. They are at 0 on that axis.
pub fn grid(bounds: Aabb, view: Dim, count: usize) -> impl Iterator<Item = Vec3> {
    let [across, up] = view.others();
    across
        .range(bounds)
        .stations(count)
        .flat_map(move |u| up.range(bounds).stations(count).map(move |v| across.unit() * u + up.unit() * v))
}

/// A length for a message or a manifest: to the millimetre, and with no needless digits or sign.
pub fn metres(length: f32) -> f32 {
    (length * 1000.0).round() / 1000.0 + 0.0
}
