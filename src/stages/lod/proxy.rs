//! A member as flat panels: which shape each kind takes, and what stays geometry.

use std::fmt::Debug;
use std::sync::{Arc, Mutex, PoisonError};

use super::deviation::stray;
use super::easel::{Chart, Easel, Panel};
use super::{sheets, sweep, walls};
use crate::input::kit::{Dimensions, Height, Kind, Kit, Materials, Member, Part, Spec};
use crate::support::digest::Digest;
use crate::support::mesh::{Mesh, area_vector};
use crate::support::stats::median;

/// The least saturation of a strong tint, and the most of a wall that an accent covers.
const ACCENT: f32 = 0.5;
const ACCENT_SHARE: f32 = 0.33;

/// Where all the proxies of a kit lie, so that any two meet.
#[derive(Debug)]
pub struct Lines {
    pub size: Dimensions,
    /// From the grid line to the inner face of a full wall, and of a short one.
    faces: [f32; 2],
    /// From a roof's plane up to its panels.
    pub lift: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// Sees all sides, and through openings.
    Near,
    /// Sees the outside alone, and no room behind it.
    Distant,
}

/// What a proxy is made from.
pub struct Sitter<'a> {
    pub member: &'a Member,
    pub parts: &'a [Part],
    pub materials: &'a Materials,
    pub lines: &'a Lines,
    pub viewer: Viewer,
    /// Metres that an outline may stray.
    pub tolerance: f32,
}

pub struct Proxy {
    easel: Easel,
    pub panels: Vec<Panel>,
    /// What stays geometry, in the kit's own materials.
    pub kept: Vec<Part>,
    /// Texels a metre.
    pub density: f32,
    /// How brightly its painted panes shine.
    glow: f32,
    /// Metres.
    pub error: f32,
    /// Each panel's, as it was last painted.
    charts: Vec<Mutex<Option<Painted>>>,
}

/// With its density.
type Painted = (f32, Option<Arc<Chart>>);

impl Lines {
    pub fn of(kit: &Kit) -> Self {
        // The kit's own members decide, where it has any.
        let typical = |measure: &dyn Fn(&Member) -> Option<f32>| {
            median(kit.members().iter().filter_map(measure)).or_else(|| median(kit.all_members().filter_map(measure)))
        };
        let face = |height| typical(&|own| (own.spec.kind.is_wall() && own.spec.height == height).then_some(own.face));
        Self {
            size: kit.size,
            faces: [Height::Full, Height::Short].map(|height| face(height).unwrap_or(kit.wall_depth)),
            lift: typical(&|own| (own.spec.kind == Kind::Slope).then(|| own.covering(kit.size))).unwrap_or(0.0),
        }
    }

    pub fn face(&self, height: Height) -> f32 {
        self.faces[height as usize]
    }
}

/// Panels of these kinds close a house, and are made to meet.
pub fn is_structure(kind: Kind) -> bool {
    kind.is_wall() || sheets::is_tile(kind) || matches!(kind, Kind::Gable | Kind::Slope)
}

impl Sitter<'_> {
    /// Something that is made from this sitter and `more` alone, kept from round to round of `--watch`.
    pub fn remember<T: Send + Sync + 'static>(&self, more: impl Debug, make: impl FnOnce() -> T) -> Arc<T> {
        let Self { member, parts, materials, lines, viewer, tolerance } = self;
        let key = |key: &mut Digest| {
            let spec = Spec { source: None, ..member.spec.clone() };
            key.shown((spec, &member.digest, &member.materials, member.bounds, lines, viewer, tolerance, more));
            parts.iter().for_each(|own| _ = key.shown((own.material, own.aspect)).mesh(&own.mesh));
        };
        materials.memo.get(key, make)
    }

    pub fn proxy(&self, density: f32) -> Arc<Proxy> {
        self.remember(density, || self.make_proxy(density))
    }

    fn make_proxy(&self, density: f32) -> Proxy {
        let (mut kept, mut flat) = (Vec::new(), Vec::new());
        for part in self.parts {
            let is_apart = self.materials[part.material].glows() || self.is_accent(part) || self.is_open_glass(part);
            let stays = |face: [&_; 3]| is_apart || walls::stands_out(self, face);
            kept.push(Part { mesh: part.mesh.filtered(stays), ..*part });
            flat.push((part.mesh.filtered(|face| !stays(face)), part.material, part.uptake));
        }
        let mut body = Mesh::default();
        flat.iter().for_each(|(mesh, ..)| body.append(mesh));
        let easel = Easel::new(flat, self.materials, self.viewer == Viewer::Near);
        let panels = match self.member.spec.kind {
            _ if body.is_empty() => Vec::new(),
            kind if kind.is_wall() || kind == Kind::Gable => walls::panels(self, &easel, &mut kept),
            _ => sheets::panels(self).unwrap_or_else(|| sweep::panels(self, &body, &easel)),
        };
        let kept = super::simplify(self.member, &kept, self.tolerance, self.materials).0.parts;
        let meshes = panels.iter().map(|panel| &panel.mesh).chain(kept.iter().map(|part| &part.mesh));
        let charts = panels.iter().map(|_| Mutex::default()).collect();
        Proxy { error: self.error_of(meshes), easel, panels, kept, density, glow: walls::glass_in_view(self), charts }
    }

    /// Glass with the open air behind it, such as a balustrade, which an opaque panel cannot show. Glass that closes
    /// a house is painted, since the lower levels have no rooms to see through it.
    fn is_open_glass(&self, part: &Part) -> bool {
        let spec = &self.member.spec;
        let closes_house = is_structure(spec.kind)
            || matches!(spec.kind, Kind::Leaf | Kind::Roof | Kind::GableEnd)
            || spec.hangs_on(Kind::Roof, &[]);
        // A hung window or a lantern: its painted glow shows it well enough, and saves a draw.
        let is_small_pane = part.is_pane && matches!(spec.kind, Kind::Decoration | Kind::Lantern);
        !closes_house && !is_small_pane && self.materials[part.material].pbr().is_glass()
    }

    /// A small, strongly tinted part in front of a wall, such as a shutter. A panel has one tint, which would wash
    /// its colour out.
    fn is_accent(&self, part: &Part) -> bool {
        let all: f32 = self.parts.iter().filter(|own| own.aspect == part.aspect).map(|own| own.mesh.area()).sum();
        self.member.spec.kind.is_wall()
            && part.uptake.saturation >= ACCENT
            && part.mesh.area() < all * ACCENT_SHARE
            && part.mesh.bounds().min.z >= 0.0
    }

    /// Metres that other meshes stray from the parts. What hangs under a roof panel is cut off, and does not count.
    pub fn error_of<'m>(&self, meshes: impl Iterator<Item = &'m Mesh>) -> f32 {
        let faces = self.parts.iter().flat_map(|part| part.mesh.faces());
        let counts = |&face: &[&_; 3]| self.member.spec.kind != Kind::Slope || area_vector(face).y > 0.0;
        stray(&faces.filter(counts).collect::<Vec<_>>(), meshes)
    }
}

impl Proxy {
    /// Of the panel with this index. `None` if it is bare.
    pub fn chart(&self, index: usize, density: f32) -> Option<Arc<Chart>> {
        let last = || self.charts[index].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, chart)) = last().clone().filter(|(painted_at, _)| *painted_at == density) {
            return chart;
        }
        let chart = self.easel.paint(&self.panels[index], density, |_| (1.0, self.glow)).map(Arc::new);
        last().insert((density, chart)).1.clone()
    }

    pub fn triangles(&self) -> usize {
        let meshes = self.panels.iter().map(|panel| &panel.mesh).chain(self.kept.iter().map(|part| &part.mesh));
        meshes.map(|mesh| mesh.triangles.len()).sum()
    }
}
