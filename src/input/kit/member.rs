//! One piece of a kit, in the frame of its kind.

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
use crate::support::sorted::SortedMap;

/// A level of detail, from the finest to the coarsest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum Level {
    Lod0,
    Lod1,
    Lod2,
}

words!(Level { Lod0 = "lod0", Lod1 = "lod1", Lod2 = "lod2" });

impl Level {
    pub const ALL: [Self; 3] = [Self::Lod0, Self::Lod1, Self::Lod2];
}

/// The side of a member that a part is seen from. A wall or a slab divides two spaces, and each sees only its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Aspect {
    /// The street side of a wall, the top of a slab, and all of most members.
    Front,
    /// The room side of a wall, the underside of a slab.
    Back,
}

words!(Aspect { Front = "shell", Back = "room" });

/// The triangles of a model that share one material and are seen from one side.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Part {
    pub material: MaterialId,
    pub aspect: Aspect,
    /// Whether the part is on a wall's back and higher than the storey, as the top of a beam may be. It then shows in the room above.
    pub is_over_storey: bool,
    /// Whether the part is window glass, which is lit at night in some houses.
    pub is_pane: bool,
    /// Whether the part takes the colour of its room's cloth.
    pub is_cloth: bool,
    /// How strongly the part takes on each house's look.
    pub uptake: Uptake,
    pub mesh: Mesh,
}

/// A member's geometry at one level of detail.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub parts: Vec<Part>,
    /// Convex volumes inside the model that are opaque. Any face that is buried in them is hidden.
    pub occluders: Vec<Convex>,
}

impl Model {
    pub fn new(mut parts: Vec<Part>) -> Self {
        parts.retain(|part| !part.mesh.is_empty());
        for part in &mut parts {
            part.mesh.weld();
        }
        Self { parts, occluders: Vec::new() }
    }

    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.triangles.len()).sum()
    }
}

/// Joins meshes into one for each material, and drops those with no triangles.
pub fn by_material(meshes: impl Iterator<Item = (MaterialId, Mesh)>) -> Vec<(MaterialId, Mesh)> {
    let mut joined = SortedMap::<_, Mesh>::new();
    for (id, mesh) in meshes.filter(|(_, mesh)| !mesh.is_empty()) {
        joined.entry(id).or_default().append(&mesh);
    }
    joined.into_iter().collect()
}

/// One step of a member's `lod_chain`: a model that `--budget` may choose to draw at `lod0`.
#[derive(Clone, Debug)]
pub struct LodStep {
    pub model: Arc<Model>,
    /// How far this model's surface strays from the artist's model, in metres.
    pub error: f32,
}

/// One piece of a kit: its spec, its models, and what was measured from them. Lengths are in metres.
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
    /// Half the member's length along the grid, which is the distance from its origin to where it meets the next
    /// member.
    pub joint: f32,
    /// A digest of the member's models, collision and sockets.
    pub digest: String,
    /// A digest of each of the member's materials and its textures, by the material's name.
    pub materials: SortedMap<String, String>,
    /// The model as the artist made it.
    pub full: Model,
    /// The models for `lod1` and `lod2`. `lod::prepare` makes those that the manifest does not give.
    pub lower: [Option<Model>; 2],
    /// The models that may be drawn at `lod0`, from the finest to the coarsest. `lod::prepare` fills the chain, which
    /// has the same length in every member of a kit.
    pub lod_chain: Vec<LodStep>,
    /// The model that far blocks are painted from: `lod2`, on textures that it does not share. `lod::prepare` makes it.
    pub far_source: Model,
    /// A digest of everything in the member that can affect a cell's bytes. `lod::prepare` fills it in.
    pub fingerprint: String,
}

impl std::fmt::Debug for Member {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?} {}", self.spec.name, self.fingerprint)
    }
}

/// A member is serialized only for the cache's keys, where its fingerprint stands for all its other fields.
impl serde::Serialize for Member {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.spec.name, &self.fingerprint).serialize(serializer)
    }
}

impl Member {
    /// Adds the member's name, models and materials to `digest`, as the artist gave them.
    pub fn digest_art(&self, digest: &mut Digest) {
        digest.bytes(&self.spec.name).bytes(&self.digest);
        for material in self.materials.values() {
            digest.bytes(material);
        }
    }

    /// The model for a level. If that level has not been made yet, this is the nearest finer model.
    pub fn model(&self, level: Level) -> &Model {
        self.lower[..level as usize].iter().flatten().next_back().unwrap_or(&self.full)
    }

    /// For a roof or a roof panel: the height of the ideal roof plane that it covers, at a point in the member's frame.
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

    /// For a roof or a roof panel: the mean height of its upward faces over the ideal roof plane, at `lod2`.
    pub fn covering_thickness(&self, size: Dimensions) -> f32 {
        let faces = self.model(Level::Lod2).parts.iter().flat_map(|part| part.mesh.faces());
        let weighted = faces.map(|face| {
            let middle = face.iter().map(|corner| corner.position).sum::<Vec3>() / 3.0;
            Vec2::new(middle.y - self.roof_plane(middle, size), 1.0) * area_vector(face).y.max(0.0)
        });
        let sum: Vec2 = weighted.sum();
        (sum.x / sum.y.max(f32::MIN_POSITIVE)).max(0.0)
    }

    /// For a step or a plinth: the metres from the wall to where a body stands clear of it.
    pub fn doorstep(&self) -> f32 {
        const MIN_REACH: f32 = 0.2;
        /// The default body's radius, and 5 cm to spare.
        const BODY_CLEARANCE: f32 = 0.35;
        self.bounds.max.z.max(MIN_REACH) + BODY_CLEARANCE
    }

    /// The word that tells a game what footsteps sound like on this member.
    pub fn surface(&self) -> &str {
        self.spec.surface.as_deref().unwrap_or(match self.spec.kind {
            Kind::Slab | Kind::Ceiling | Kind::Stair | Kind::Rail | Kind::Leaf | Kind::Furniture => "wood",
            Kind::TurningStair | Kind::Outdoor => "wood",
            kind if kind.is_roofing() => "tile",
            _ => "stone",
        })
    }
}
