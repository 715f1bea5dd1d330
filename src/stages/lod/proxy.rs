//! Makes a member's proxy: it chooses the panels for the member's kind, and the triangles that must stay as geometry.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::kinds::is_structure;
use super::panel::{Chart, Panel};
use super::proxy_baker::{PaneLight, ProxyBaker};
use super::simplify::simplify;
use super::source::{ProxySource, Viewer};
use super::{sheets, sweep, walls};
use crate::format::gltf::look::Uptake;
use crate::input::kit::{Kind, MaterialId, Materials, Part};
use crate::support::digest::Digest;
use crate::support::mesh::Mesh;

/// The least saturation of an accent's tint. See [`is_accent`].
const MIN_ACCENT_SATURATION: f32 = 0.5;
/// The largest share of a wall's area that an accent may have.
const MAX_ACCENT_SHARE: f32 = 0.33;
/// The most texels a metre that an underside is painted at for a distant viewer. Undersides are half of a roof's area, and
/// only their rim shows, edge-on and in shade.
const MAX_UNDERSIDE_DENSITY: f32 = 5.5;
/// A panel is an underside if its normal points down by more than this.
const MIN_UNDERSIDE_TILT: f32 = 0.2;

/// A member as a few flat panels, with the parts that could not be flattened.
pub struct Proxy {
    pub shape: ProxyShape,
    /// The resolution that the panels should be painted at, in texels a metre.
    pub density: f32,
    viewer: Viewer,
    /// The digest of the proxy's source.
    digest: Digest,
    /// The triangles that the panels replace.
    flattened: Vec<(Mesh, MaterialId, Uptake)>,
    /// The baker of those triangles. It needs the mip-maps of their textures, so it is made only if something is to be painted.
    baker: OnceLock<ProxyBaker>,
}

/// What is fitted to a member before anything is painted.
#[derive(Default, Serialize, Deserialize)]
pub struct ProxyShape {
    pub panels: Vec<Panel>,
    /// The parts that stay as geometry, in the kit's materials.
    pub kept: Vec<Part>,
    /// How far the proxy is from the member's model, in metres.
    pub error: f32,
    /// How brightly the painted panes shine, from 0 to 1.
    pane_brightness: f32,
}

impl Proxy {
    pub fn of(source: &ProxySource, density: f32) -> Self {
        let mut kept = Vec::new();
        let mut flattened = Vec::new();
        for part in source.parts {
            let is_kept_whole =
                source.materials[part.material].glows() || is_accent(source, part) || is_open_glass(source, part);
            let is_kept = |face: [&_; 3]| is_kept_whole || walls::stands_out(source, face);
            kept.push(Part { mesh: part.mesh.filtered(is_kept), ..*part });
            flattened.push((part.mesh.filtered(|face| !is_kept(face)), part.material, part.uptake));
        }
        let unfitted = Self {
            shape: ProxyShape::default(),
            density,
            viewer: source.viewer,
            digest: source.digest(),
            flattened,
            baker: OnceLock::new(),
        };
        let shape = source.materials.memo.stored(&unfitted.digest, || unfitted.fit(source, kept));
        Self { shape, ..unfitted }
    }

    fn baker(&self, materials: &Materials) -> &ProxyBaker {
        self.baker.get_or_init(|| ProxyBaker::new(self.flattened.clone(), materials, self.viewer == Viewer::Near))
    }

    /// Fits panels to the flattened triangles, and simplifies those that are `kept`.
    fn fit(&self, source: &ProxySource, mut kept: Vec<Part>) -> ProxyShape {
        let ProxySource { member, materials, .. } = *source;
        let mut body = Mesh::default();
        for (mesh, ..) in &self.flattened {
            body.append(mesh);
        }
        let baker = self.baker(materials);
        let panels = match member.spec.kind {
            _ if body.is_empty() => Vec::new(),
            kind if kind.is_wall() || kind == Kind::Gable => walls::panels(source, baker, &mut kept),
            _ => sheets::panels(source).unwrap_or_else(|| sweep::panels(source, &body, baker)),
        };
        let (simplified, _) = simplify(member, &kept, source.tolerance, materials);
        let kept = simplified.parts;
        let error = source.error_of(meshes(&panels, &kept));
        ProxyShape { panels, kept, error, pane_brightness: walls::visible_glass_share(source) }
    }

    /// The resolution that the panel with this index should be painted at, in texels a metre.
    pub fn density_of(&self, index: usize) -> f32 {
        let is_underside = self.viewer == Viewer::Distant && self.shape.panels[index].normal.y < -MIN_UNDERSIDE_TILT;
        if is_underside { self.density.min(MAX_UNDERSIDE_DENSITY) } else { self.density }
    }

    /// Paints the panel with this index. Returns `None` if there is nothing to paint on it.
    pub fn chart(&self, index: usize, density: f32, materials: &Materials) -> Option<Chart> {
        let light = PaneLight { draw: 1.0, brightness: self.shape.pane_brightness };
        let paint = || self.baker(materials).paint(&self.shape.panels[index], density, |_| light);
        materials.memo.stored(self.digest.clone().shown((index, density)), paint)
    }

    pub fn triangles(&self) -> usize {
        meshes(&self.shape.panels, &self.shape.kept).map(|mesh| mesh.triangles.len()).sum()
    }
}

fn meshes<'a>(panels: &'a [Panel], kept: &'a [Part]) -> impl Iterator<Item = &'a Mesh> {
    panels.iter().map(|panel| &panel.mesh).chain(kept.iter().map(|part| &part.mesh))
}

/// Whether a part is glass with the open air behind it, such as a balustrade, which an opaque panel cannot show. Glass
/// that closes a house is painted, since the lower levels have no rooms to see through it.
fn is_open_glass(source: &ProxySource, part: &Part) -> bool {
    let spec = &source.member.spec;
    let closes_house = is_structure(spec.kind)
        || matches!(spec.kind, Kind::Leaf | Kind::Roof | Kind::GableEnd)
        || spec.hangs_on(Kind::Roof, &[]);
    // A painted glow shows the pane of a hung window or a lantern well enough, and saves a draw call.
    let is_small_pane = part.is_pane && matches!(spec.kind, Kind::Decoration | Kind::Lantern);
    !closes_house && !is_small_pane && source.materials[part.material].pbr().is_glass()
}

/// Whether a part is an accent: a small, strongly tinted part in front of a wall, such as a shutter. A panel has only
/// one tint, which would wash an accent's colour out.
fn is_accent(source: &ProxySource, part: &Part) -> bool {
    let same_side = source.parts.iter().filter(|other| other.aspect == part.aspect);
    let side_area: f32 = same_side.map(|other| other.mesh.area()).sum();
    source.member.spec.kind.is_wall()
        && part.uptake.saturation >= MIN_ACCENT_SATURATION
        && part.mesh.area() < side_area * MAX_ACCENT_SHARE
        && part.mesh.bounds().min.z >= 0.0
}
