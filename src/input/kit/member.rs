//! One piece of a kit, in the frame of its kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::Dimensions;
use super::material::MaterialId;
use super::query::Kind;
use super::spec::Spec;
use crate::format::gltf::look::Uptake;
use crate::format::shapes::Aabb;
use crate::input::plan::RoofShape;
use crate::support::digest::Digest;
use crate::support::mesh::{Convex, Mesh, area_vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Lod0,
    Lod1,
    Lod2,
}

words!(Level { Lod0 = "lod0", Lod1 = "lod1", Lod2 = "lod2" });

impl Level {
    pub const ALL: [Self; 3] = [Self::Lod0, Self::Lod1, Self::Lod2];
}

/// Which of the two spaces that a member divides sees a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    /// The street side of a wall, the top of a slab, and all of most members.
    Front,
    /// The room side of a wall, the underside of a slab.
    Back,
}

words!(Aspect { Front = "shell", Back = "room" });

#[derive(Clone, Debug)]
pub struct Part {
    pub material: MaterialId,
    pub aspect: Aspect,
    /// It is lit at night, in some houses.
    pub is_pane: bool,
    pub uptake: Uptake,
    pub mesh: Mesh,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub parts: Vec<Part>,
    /// Opaque room within it, which hides whatever is buried there.
    pub occluders: Vec<Convex>,
}

impl Model {
    pub fn new(mut parts: Vec<Part>) -> Self {
        parts.retain(|part| !part.mesh.is_empty());
        Self { parts, occluders: Vec::new() }
    }

    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.triangles.len()).sum()
    }
}

/// One mesh for each material that has any triangles.
pub fn by_material(meshes: impl Iterator<Item = (MaterialId, Mesh)>) -> Vec<(MaterialId, Mesh)> {
    let mut joined = BTreeMap::<_, Mesh>::new();
    meshes.filter(|(_, mesh)| !mesh.is_empty()).for_each(|(id, mesh)| joined.entry(id).or_default().append(&mesh));
    joined.into_iter().collect()
}

/// One way to draw a member at `lod0`.
#[derive(Clone, Debug)]
pub struct Rung {
    pub model: Arc<Model>,
    /// Metres that it strays from the artist's model.
    pub error: f32,
}

/// A spec, its models, and what was measured from them.
pub struct Member {
    pub spec: Spec,
    pub bounds: Aabb,
    pub collision: Vec<Aabb>,
    /// For a wall: how far behind the grid line its collision reaches.
    pub depth: f32,
    /// For a wall: how far behind the grid line its inner face is.
    pub face: f32,
    /// For a wall: how far behind the grid line most of its outer face is.
    pub recess: f32,
    /// For a slope or a stair: how far it reaches below the plane that it climbs.
    pub underhang: f32,
    /// The middle of each pane.
    pub panes: Vec<Vec3>,
    /// Half the member's length along the grid, where it meets the next.
    pub joint: f32,
    /// Of its models, collision and sockets.
    pub digest: String,
    /// The digest of each, with its textures, by name.
    pub materials: BTreeMap<String, String>,
    /// As the artist made it.
    pub full: Model,
    /// `lod1` and `lod2`: the manifest's own, until `detail::prepare` makes the rest.
    pub lower: [Option<Model>; 2],
    /// From the finest down, once `detail::prepare` has run. Every member of a kit has as many.
    pub ladder: Vec<Rung>,
    /// `lod2` on textures of its own, to paint far blocks from, once `detail::prepare` has run.
    pub for_far: Model,
    /// Of all that a cell's bytes can take from it, once `detail::prepare` has run.
    pub fingerprint: String,
}

impl std::fmt::Debug for Member {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?} {}", self.spec.name, self.fingerprint)
    }
}

/// For keys: the fingerprint stands for all the rest.
impl serde::Serialize for Member {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.spec.name, &self.fingerprint).serialize(serializer)
    }
}

impl Member {
    /// Its name, models and materials, as the artist gave them.
    pub fn digest_art(&self, digest: &mut Digest) {
        self.materials.values().fold(digest.bytes(&self.spec.name).bytes(&self.digest), Digest::bytes);
    }

    /// A level that is yet to be made shows the finer one.
    pub fn model(&self, level: Level) -> &Model {
        self.lower[..level as usize].iter().flatten().next_back().unwrap_or(&self.full)
    }

    /// For a roof or a roof panel: the height of the planes that it covers, in its own frame.
    pub fn roof_plane(&self, at: Vec3, size: Dimensions) -> f32 {
        let (run, inward) = match self.spec.shape {
            None => (size.square, -at.z),
            Some(RoofShape::Hip) => {
                (self.joint, (self.joint - at.x.abs()).min(size.square * self.spec.span.z as f32 / 2.0 - at.z.abs()))
            }
            Some(_) => (self.joint, self.joint - at.x.abs()),
        };
        inward * self.spec.rise.map_or(size.slope, |rise| rise / run)
    }

    /// How far its upper faces stand over those planes on average, in its lowest level.
    pub fn covering(&self, size: Dimensions) -> f32 {
        let faces = self.model(Level::Lod2).parts.iter().flat_map(|part| part.mesh.faces());
        let weighted = faces.map(|face| {
            let middle = face.iter().map(|corner| corner.position).sum::<Vec3>() / 3.0;
            Vec2::new(middle.y - self.roof_plane(middle, size), 1.0) * area_vector(face).y.max(0.0)
        });
        let sum: Vec2 = weighted.sum();
        (sum.x / sum.y.max(f32::MIN_POSITIVE)).max(0.0)
    }

    /// Metres from the wall to where a body stands clear of this step or plinth: by its radius, and a little.
    pub fn doorstep(&self) -> f32 {
        self.bounds.max.z.max(0.2) + 0.35
    }

    /// What footsteps sound like on it.
    pub fn surface(&self) -> &str {
        self.spec.surface.as_deref().unwrap_or(match self.spec.kind {
            Kind::Slab | Kind::Ceiling | Kind::Stair | Kind::Rail | Kind::Leaf | Kind::Furniture => "wood",
            Kind::Slope | Kind::Roof => "tile",
            _ => "stone",
        })
    }
}
