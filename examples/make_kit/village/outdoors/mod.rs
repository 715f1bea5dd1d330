//! The outdoor set: the ground's textures, and the props of streets, squares and gardens.
//!
//! A prop has its origin at the middle of its base and its front toward +Z. It reaches below the ground, so that it
//! can stand on a slope, and has no bottom. All props share one material, since a tile has one draw for them.

mod boundaries;
mod foliage;
mod garden;
mod ground;
mod paint;
mod square;
mod trees;
mod yard;

use anyhow::Result;
use glam::{Affine3A, Quat, Vec3};

use super::atlas::{self, Atlas};
use super::furniture::shapes::{NO_BOTTOM, across};
use super::member::Member;
use super::mesh::{Mesh, Rect};
use super::paint::brush::ramp;
use super::skin::Skin;
use super::{glb, manifest};
use paint::Skins;

pub const GLOW_FILE: &str = "outdoors-glow.png";
pub const GRASS_FILE: &str = "grass.png";
pub const PAVING_FILE: &str = "paving.png";
pub const EARTH_FILE: &str = "earth.png";
pub const ASPHALT_FILE: &str = "asphalt.png";
pub const WATER_FILE: &str = "water.png";
const ATLAS_FILE: &str = "outdoors.png";
const MODEL_FILE: &str = "outdoors.glb";

/// The width and height of each ground texture, in pixels.
const GROUND_PIXELS: usize = 512;
/// The same, for the textures that have no shapes in them.
const PLAIN_PIXELS: usize = 128;
/// The height at which most props end, below the ground.
const FOOT: f32 = -0.15;
/// The height at which trees and lamps end, below the ground.
const DEEP_FOOT: f32 = -0.4;

/// The textures, the models and the manifest, by name.
pub fn files() -> Result<[(&'static str, Vec<u8>); 9]> {
    let mut atlas = Atlas::new(1024, 512);
    let skins = Skins::paint(&mut atlas);
    let makers = [square::members, boundaries::members, trees::members, garden::members, yard::members];
    let mut members = ground::members();
    members.extend(makers.iter().flat_map(|make| make(&skins)));
    Ok([
        (ATLAS_FILE, atlas.png()?),
        (GLOW_FILE, atlas::texture(256, 128, |uv| skins.glow(uv))?),
        (GRASS_FILE, atlas::texture(GROUND_PIXELS, GROUND_PIXELS, paint::ground::grass)?),
        (PAVING_FILE, atlas::texture(GROUND_PIXELS, GROUND_PIXELS, paint::ground::paving)?),
        (EARTH_FILE, atlas::texture(GROUND_PIXELS, GROUND_PIXELS, paint::ground::earth)?),
        (ASPHALT_FILE, atlas::texture(PLAIN_PIXELS, PLAIN_PIXELS, paint::ground::asphalt)?),
        (WATER_FILE, atlas::texture(PLAIN_PIXELS, PLAIN_PIXELS, paint::ground::water)?),
        (MODEL_FILE, glb::write(&members, ATLAS_FILE)),
        ("outdoors.json", manifest::write_outdoors(MODEL_FILE, &members).into_bytes()),
    ])
}

/// Makes a prop from its three levels of detail. It darkens toward its base, in place of a contact shadow.
fn landmark(fits: &str, variant: &str, levels: [Mesh; 3]) -> Member {
    let reach = (levels[0].bounds()[1].y * 0.5).min(0.5);
    let [model, lod1, lod2] = levels.map(|mesh| mesh.shaded(|at| 0.78 + 0.22 * ramp(FOOT, reach, at.y)));
    let name = if variant.is_empty() { format!("outdoor_{fits}") } else { format!("outdoor_{fits}_{variant}") };
    Member { name, ..Member::new("outdoor", "", model) }.with("fits", fits).levels(lod1, lod2)
}

/// Makes a prop that is too small to draw at `lod2`.
fn prop(fits: &str, variant: &str, model: Mesh, lod1: Mesh) -> Member {
    landmark(fits, variant, [model, lod1, Mesh::default()])
}

/// A block that is centred on the Y axis and sunk into the ground.
fn sunk_block(skin: Skin, size: Vec3) -> Mesh {
    Mesh::build(|mesh| mesh.block(skin, Rect::centred(size.x, FOOT, size.y), across(size.z), &NO_BOTTOM))
}

impl Member {
    /// Gives a prop one collision box, which stands on the ground and is centred on the Y axis.
    fn boxed(self, surface: &str, size: Vec3) -> Self {
        self.solid(surface, &[Rect::centred(size.x, 0.0, size.y)], across(size.z))
    }
}

impl Mesh {
    /// Adds the back of every face, a little behind it. A baker may drop two faces that coincide.
    fn two_sided(mut self) -> Self {
        const THICKNESS: f32 = 0.008;
        let mut backs = self.clone();
        for face in &mut backs.faces {
            face.vertices.reverse();
        }
        for vertex in backs.vertices_mut() {
            vertex.normal = -vertex.normal;
            vertex.position += vertex.normal * THICKNESS;
        }
        self.add(&backs);
        self
    }

    /// Adds a tapering bar with open ends between any two points.
    fn bar(&mut self, skin: Skin, [from, to]: [Vec3; 2], sides: u8, radii: [f32; 2]) {
        let bar = Self::build(|bar| bar.leg(skin, [Vec3::ZERO, Vec3::Y * from.distance(to)], sides, radii));
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        self.add(&bar.placed(Affine3A::from_rotation_translation(turn, from)));
    }
}
