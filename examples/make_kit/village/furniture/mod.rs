//! The furniture. Each piece has few triangles, and its detail is painted on a separate atlas.
//!
//! A piece has its origin at the middle of its base, its front toward +Z and its back toward -Z. A hung piece has its
//! origin at the middle of the bottom of its back, which is left open.

mod beds;
mod cupboards;
mod decor;
mod hearths;
pub mod paint;
mod seats;
pub mod shapes;
mod small;
mod stores;
mod tables;
mod trades;

use anyhow::Result;
use glam::Vec3;

use super::atlas::Atlas;
use super::member::Member;
use super::mesh::Mesh;
use super::paint::brush::{ramp, rgb};
use super::{glb, manifest};
use paint::Skins;

const ATLAS_FILE: &str = "furniture.png";
const MODEL_FILE: &str = "furniture.glb";

/// The states of a house in which the best pieces appear.
const FINE: [f32; 2] = [0.4, 1.0];

// These are stains: colours that the pale wood tiles are multiplied by.
pub const PINE: Vec3 = rgb(0xe6b880);
pub const OAK: Vec3 = rgb(0xbc8852);
pub const WALNUT: Vec3 = rgb(0x8c5a3a);
pub const WEATHERED: Vec3 = rgb(0x9c8c76);

/// The atlas, the models and the manifest, by name.
pub fn files() -> Result<[(&'static str, Vec<u8>); 3]> {
    let mut atlas = Atlas::new(1024, 512);
    let skins = Skins::paint(&mut atlas);
    let makers = [
        hearths::members,
        beds::members,
        cupboards::members,
        tables::members,
        seats::members,
        stores::members,
        decor::members,
        small::members,
        trades::members,
    ];
    let members: Vec<_> = makers.iter().flat_map(|make| make(&skins)).collect();
    Ok([
        (ATLAS_FILE, atlas.png()?),
        (MODEL_FILE, glb::write(&members, ATLAS_FILE)),
        ("furniture.json", manifest::write_furniture(MODEL_FILE, &members).into_bytes()),
    ])
}

/// Makes a piece of furniture. Its `fits` is the first word of its name, such as `bed` for `bed_single`.
fn piece(name: &str, model: Mesh) -> Member {
    let fits = name.split_once('_').map_or(name, |(fits, _)| fits);
    Member { name: name.to_owned(), ..Member::new("furniture", "", model) }.with("fits", fits)
}

/// Makes a piece that darkens toward its base, in place of a contact shadow.
fn standing(name: &str, model: Mesh) -> Member {
    let reach = (model.bounds()[1].y * 0.6).min(0.5);
    piece(name, model.shaded(|at| 0.76 + 0.24 * ramp(0.0, reach, at.y)))
}
