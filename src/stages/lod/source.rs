//! The input that a member's cheaper models are made from.

use super::deviation;
use super::simplify::simplify;
use crate::input::kit::{Dimensions, Height, Kind, Kit, Materials, Member, Model, Part};
use crate::support::digest::Digest;
use crate::support::mesh::{Mesh, area_vector};
use crate::support::stats::median;

/// The planes that the wall and roof panels of a whole kit lie in, so that the proxies of any two members meet.
#[derive(Debug)]
pub struct ProxyPlanes {
    pub size: Dimensions,
    /// The distance from the grid line to the inner face of a full wall, and of a short wall, in metres.
    inner_faces: [f32; 2],
    /// The height of a roof's panels above the plane of the roof, in metres.
    pub roof_lift: f32,
}

impl ProxyPlanes {
    pub fn of(kit: &Kit) -> Self {
        // The members from the kit's manifest decide. Its stand-ins count only if it has no member to measure.
        let typical = |measure: &dyn Fn(&Member) -> Option<f32>| {
            median(kit.members().iter().filter_map(measure)).or_else(|| median(kit.all_members().filter_map(measure)))
        };
        let inner_face = |height| {
            let face = |wall: &Member| (wall.spec.kind.is_wall() && wall.spec.height == height).then_some(wall.face);
            typical(&face).unwrap_or(kit.wall_depth)
        };
        let covering = |slope: &Member| (slope.spec.kind == Kind::Slope).then(|| slope.covering_thickness(kit.size));
        Self {
            size: kit.size,
            inner_faces: [Height::Full, Height::Short].map(inner_face),
            roof_lift: typical(&covering).unwrap_or(0.0),
        }
    }

    pub fn inner_face(&self, height: Height) -> f32 {
        self.inner_faces[height as usize]
    }
}

/// Who a proxy is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// A viewer at `lod0`, who sees every side of a member, and sees through its openings.
    Near,
    /// A viewer at `lod1` or `lod2`, who sees only the outside of a house. No rooms are drawn behind its openings.
    Distant,
}

/// Everything that a proxy or a simplified model of one member is made from.
pub struct ProxySource<'a> {
    pub member: &'a Member,
    /// The parts of the member that the new model must stand for.
    pub parts: &'a [Part],
    pub materials: &'a Materials,
    pub planes: &'a ProxyPlanes,
    pub viewer: Viewer,
    /// How far the new model's outline may be from the member's, in metres.
    pub tolerance: f32,
}

impl ProxySource<'_> {
    /// A digest of all that is in the source.
    pub fn digest(&self) -> Digest {
        let Self { member, parts, planes, viewer, tolerance, materials: _ } = self;
        let spec = member.spec.without_odds();
        let mut digest = Digest::default();
        digest.shown((spec, &member.digest, &member.materials, planes, viewer, tolerance));
        digest.shown((member.bounds, member.depth, member.face, member.recess, member.underhang, member.joint));
        for Part { material, aspect, is_over_storey, is_pane, is_cloth, uptake, mesh } in *parts {
            digest.shown((material, aspect, is_over_storey, is_pane, is_cloth, uptake)).mesh(mesh);
        }
        digest
    }

    /// The source's parts as meshopt simplifies them to within the tolerance, with the error that meshopt reports.
    pub fn simplified(&self) -> (Model, f32) {
        let (parts, error) = self.materials.memo.stored(&self.digest(), || {
            let (model, error) = simplify(self.member, self.parts, self.tolerance, self.materials);
            (model.parts, error)
        });
        (Model { parts, occluders: Vec::new() }, error)
    }

    /// How far `meshes` are from the source's parts, in metres. The underside of a roof slope is cut off when a house
    /// is assembled, so it does not count.
    pub fn error_of<'m>(&self, meshes: impl Iterator<Item = &'m Mesh>) -> f32 {
        let faces = self.parts.iter().flat_map(|part| part.mesh.faces());
        let counts = |&face: &[&_; 3]| self.member.spec.kind != Kind::Slope || area_vector(face).y > 0.0;
        deviation::measure(&faces.filter(counts).collect::<Vec<_>>(), meshes)
    }
}
