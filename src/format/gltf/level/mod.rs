//! The one reader of the baked levels of cells and ground tiles, for previews and for the Bevy plugin.
//!
//! It reads no files, since the plugin reads them asynchronously. [`LevelHeader`] names the shared files that a
//! level needs, the caller reads them, and [`LevelHeader::open`] gives the [`BakedLevel`].
//! `docs/baked-folder.md` describes the format.

mod nodes;
mod primitive;

use gltf_json::Root;
use gltf_json::texture::Sampler;
use serde::{Deserialize, Serialize};

pub use nodes::MeshRole;
#[cfg(feature = "bevy")]
pub use nodes::{Instance, Leaf, MeshNode};
pub use primitive::{Geometry, Primitive, look_semantic};

use super::{Document, Material, chunks};

/// The way from a level's file up to the baked folder. The URI of every shared file starts with it.
pub const TO_FOLDER: &str = "../../";
/// The attribute that holds a house's look, on merged vertices and on instances.
pub const LOOK_ATTRIBUTE: &str = "_CUSTOM0";
/// The instance attribute that holds the house's index, and the room's id or 0.
pub const PLACE_ATTRIBUTE: &str = "_PLACE";
/// The instance attribute that holds a pane's draw.
pub const PANE_ATTRIBUTE: &str = "_PANE";
/// The instance attribute that holds a house's tint. three.js reads an instance's colour from this name.
pub const TINT_ATTRIBUTE: &str = "_COLOR_0";
/// The instance attribute that holds the sky's light, and then the lamps' as shares of `LAMP_SCALE`.
pub const LIGHT_ATTRIBUTE: &str = "_LIGHT";
/// The draw that is baked where there is no pane. It is never lit.
pub const NO_PANE: f32 = 1.0;

/// The most bytes that a level's compressed views may unpack to. No uncompressed GLB can hold more.
const MAX_UNPACKED: u64 = u32::MAX as u64;

/// A level's file with its JSON parsed, before the buffers that it shares with other cells are read.
pub struct LevelHeader<'a> {
    root: Root,
    binary: Option<&'a [u8]>,
}

/// One level of one cell. Its meshes are decoded on demand, so that only one primitive need be in memory at a time.
pub struct BakedLevel {
    /// The cell's houses, in the order of `cell.json`. A ground tile has none.
    pub houses: Vec<House>,
    /// The materials. If the level has a lightmap, they have lost it from their occlusion slots.
    pub materials: Vec<Material>,
    pub lightmap: Option<LightmapTextures>,
    document: Document,
}

/// A house's name, and the look that it was baked with.
#[derive(Deserialize)]
#[cfg_attr(not(feature = "bevy"), allow(dead_code, reason = "previews take the houses from `rooms.bin`"))]
pub struct House {
    pub name: String,
    pub hue: f32,
    pub value: f32,
    pub state: f32,
}

#[derive(Deserialize)]
struct SceneExtras {
    houses: Vec<House>,
    lightmap: Option<LightmapTextures>,
}

/// The indices of the two textures of a level's lightmap, as the scene's `extras` list them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LightmapTextures {
    pub sky: usize,
    pub lamps: usize,
}

/// The house, and the pane if any, that a vertex or an instance belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    /// An index into the cell's houses.
    pub house: usize,
    /// The pane's draw: a random number under 1 that decides whether the pane is lit at night.
    pub pane: Option<f32>,
}

/// Where the PNG or JPEG file of a texture is.
#[derive(Clone, Copy)]
pub enum ImageFile<'a> {
    /// The image is a shared file, at this path in the baked folder. The caller must check that `world.json` lists it.
    Shared(&'a str),
    /// The image is these bytes of the level's file.
    Embedded(&'a [u8]),
}

impl<'a> LevelHeader<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let (text, binary) = chunks(bytes).ok_or("it is no binary glTF")?;
        Ok(Self { root: serde_json::from_slice(text).map_err(|why| why.to_string())?, binary })
    }

    /// The paths, in the baked folder, of the buffers that are not in the level's file. The caller must check that
    /// `world.json` lists each one.
    pub fn shared_buffers(&self) -> Vec<&str> {
        self.root.buffers.iter().filter_map(|buffer| buffer.uri.as_deref()).map(path_in_folder).collect()
    }

    /// Unpacks the level. `shared` holds the bytes of each of [`Self::shared_buffers`], in order.
    pub fn open(mut self, shared: Vec<Vec<u8>>) -> Result<BakedLevel, String> {
        let mut shared = shared.into_iter();
        let mut buffers = Vec::new();
        for buffer in &self.root.buffers {
            buffers.push(match buffer.uri {
                Some(_) => shared.next().unwrap_or_default(),
                // The first such buffer is the binary chunk. A second is only the place of the unpacked views.
                None => self.binary.take().unwrap_or_default().to_vec(),
            });
        }
        let mut unpacked = 0u64;
        let document = Document::new(self.root, buffers, |length| {
            unpacked = unpacked.saturating_add(length);
            if unpacked > MAX_UNPACKED { Err("it unpacks to over 4 GiB".to_owned()) } else { Ok(()) }
        })?;

        let scene = document.root.scenes.first().ok_or("it has no scene")?;
        let SceneExtras { houses, lightmap } = parse_extras(&scene.extras).ok_or("it lists no houses; bake again")?;
        let materials = (0..document.root.materials.len()).map(|index| {
            let material = document.material(index)?;
            Ok::<_, String>(if lightmap.is_some() { material.without_occlusion() } else { material })
        });
        Ok(BakedLevel { houses, materials: materials.collect::<Result<_, _>>()?, lightmap, document })
    }
}

impl BakedLevel {
    /// The image and the sampler of the texture that a material's slot refers to.
    pub fn texture(&self, index: usize) -> Result<(ImageFile<'_>, Sampler), String> {
        let root = &self.document.root;
        let texture = root.textures.get(index).ok_or_else(|| format!("texture {index} does not exist"))?;
        let image = self.document.get(&root.images, texture.source, "image")?;
        let file = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => ImageFile::Shared(path_in_folder(uri)),
            (None, Some(view)) => ImageFile::Embedded(self.document.view(view)?.0),
            (None, None) => return Err("an image has no data".into()),
        };
        Ok((file, texture.sampler.and_then(|sampler| root.get(sampler)).cloned().unwrap_or_default()))
    }

    /// Makes a trace from the two numbers that are baked for it, and checks that its house exists.
    fn trace(&self, house: f32, draw: f32) -> Result<Trace, String> {
        let house = house as usize;
        if house >= self.houses.len() {
            return Err("a vertex is of no house".into());
        }
        Ok(Trace { house, pane: (draw < NO_PANE).then_some(draw) })
    }
}

fn path_in_folder(uri: &str) -> &str {
    uri.trim_start_matches(TO_FOLDER)
}

/// Parses an object's `extras`. Returns `None` if it has none, or they are not a `T`.
fn parse_extras<'a, T: Deserialize<'a>>(extras: &'a gltf_json::Extras) -> Option<T> {
    serde_json::from_slice(extras.as_ref()?.get().as_bytes()).ok()
}
