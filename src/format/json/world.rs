//! `world.json`: a bake's settings, its cells, and the hash of every file. `stages/encode/world.rs` fills it.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::cell::CellCounts;
use super::{CellFile, FORMAT, Rounded, TileFile};
use crate::format::cell::{CellId, Distances};
use crate::format::words::Word;

/// Why a `world.json` could not be read.
#[derive(Debug, thiserror::Error)]
pub enum WorldError {
    #[error("it is format {0}, and this housegen reads up to {FORMAT}")]
    Newer(u32),
    #[error("{0}")]
    Damaged(#[from] serde_json::Error),
}

/// The whole of a `world.json`. The fields before `files` are its **header**, which holds the settings of the bake.
#[derive(Debug, Serialize, Deserialize)]
pub struct WorldJson {
    pub format: u32,
    pub kit: KitEntry,
    /// The bake's mode: `merged` or `instanced`.
    #[serde(default)]
    pub mode: String,
    /// Whether the meshes are compressed with meshopt.
    #[serde(default)]
    pub compressed: bool,
    /// The most triangles that a house may have at `lod0`, if the bake had a budget.
    pub budget: Option<usize>,
    /// The radius, height and step of the body that the town was baked for, in metres, unless it is the default body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<[Rounded; 3]>,
    /// The side of a cell, in metres.
    #[serde(default)]
    pub cell_size: Rounded,
    #[serde(default)]
    pub levels: LevelDistances,
    #[serde(default)]
    pub doors: DoorDistances,
    /// The distance from a house within which its rooms are drawn, in metres.
    #[serde(default)]
    pub rooms: Rounded,
    /// The distance from a cell's middle within which the cell casts shadows, in metres.
    #[serde(default)]
    pub shadows: Rounded,
    /// What a lit pane multiplies its emissive texture by, in linear RGB.
    #[serde(default)]
    pub lit_pane: [Rounded; 3],
    /// The name of the vertex attribute that holds a vertex's house and pane, such as `TEXCOORD_1`.
    #[serde(default)]
    pub trace: String,
    /// The lamp light that a white texel of a lightmap stands for, if the bake has light.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lamp_scale: Option<Rounded>,
    /// A digest of the kit members that are painted into the texture atlases, or `None` if the folder has no atlas.
    pub painted: Option<String>,
    /// A digest of the height map before any grading, if the bake has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terrain: Option<String>,
    /// A digest of the kit's ground surfaces and outdoor props, if the bake has ground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdoors: Option<String>,
    /// The credits that pictures of the town must carry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attribution: Vec<String>,
    /// The hash of each file outside `cells/` and `ground/`, by its path in the folder.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    pub cells: Vec<CellEntry>,
    /// The ground tiles, sorted by id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ground: Vec<TileEntry>,
}

/// The kit's name and settings: all that a cell takes from the kit besides its members. They are listed so that
/// `housegen diff` can name the one that changed. Lengths are in metres.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct KitEntry {
    pub name: String,
    pub square: Rounded,
    pub storey: Rounded,
    pub slab: Rounded,
    pub plinth: Rounded,
    /// The pitch of the roofs, in degrees.
    pub pitch: Rounded,
    pub eaves: Rounded,
    /// The length of a stair, in grid squares.
    pub stair_run: i32,
    /// The size up to which textures are embedded in the glTF files, in KiB.
    pub embed_up_to: usize,
    /// How far the deepest outer wall reaches into a room.
    pub deepest_wall: Rounded,
    /// How far the most sunken outer wall lies behind the grid line.
    pub deepest_recess: Rounded,
    pub uv_sets: usize,
}

/// The distance from a cell's middle at which each level of detail ends, in metres.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LevelDistances {
    pub lod0: Rounded,
    pub lod1: Rounded,
    pub lod2: Rounded,
}

/// The distance within which each kind of door is drawn, in metres.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct DoorDistances {
    pub street: Rounded,
    pub inner: Rounded,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CellEntry {
    /// The name of the cell's folder. Readers make paths from `id` instead, so that no text in the file becomes a path.
    #[serde(default)]
    pub name: String,
    /// The cell's id, which the file holds as the position of the cell's origin.
    #[serde(rename = "origin", serialize_with = "write_origin", deserialize_with = "read_origin")]
    pub id: CellId,
    pub bounds: Bounds,
    #[serde(default)]
    pub counts: CellCounts,
    /// The hash of each file in the cell's folder, by the file's name.
    #[serde(default, serialize_with = "write_cell_hashes")]
    pub files: BTreeMap<String, String>,
    /// The CRC-32 of each binary file, by the file's name, for an engine that has no BLAKE3.
    #[serde(default)]
    pub crc32: BTreeMap<String, u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TileEntry {
    /// The name of the tile's folder. Readers make paths from `id` instead.
    #[serde(default)]
    pub name: String,
    /// The tile's id, which the file holds as the position of the tile's origin.
    #[serde(rename = "origin", serialize_with = "write_origin", deserialize_with = "read_origin")]
    pub id: CellId,
    pub bounds: Bounds,
    #[serde(default)]
    pub counts: TileCounts,
    /// The hash of each file in the tile's folder, by the file's name.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// The CRC-32 of each binary file, by the file's name, for an engine that has no BLAKE3.
    #[serde(default)]
    pub crc32: BTreeMap<String, u32>,
}

/// What a ground tile costs at `lod0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TileCounts {
    pub props: usize,
    /// The number of collision boxes.
    pub boxes: usize,
    /// The number of primitives.
    pub draws: usize,
    pub triangles: usize,
}

/// A box round all of a cell's houses, or round all that a tile draws, in world coordinates.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bounds {
    #[serde(serialize_with = "write_point")]
    pub min: [f64; 3],
    #[serde(serialize_with = "write_point")]
    pub max: [f64; 3],
}

impl WorldJson {
    pub fn parse(bytes: &[u8]) -> Result<Self, WorldError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let world = serde_json::from_slice::<Self>(bytes);
        // A file of a newer format may not fit the struct, and must not be called damaged for that.
        let format = match &world {
            Ok(world) => world.format,
            Err(_) => serde_json::from_slice::<Version>(bytes)?.format,
        };
        if format > FORMAT { Err(WorldError::Newer(format)) } else { Ok(world?) }
    }

    /// The header alone, as `shard.json` holds it.
    pub fn header(&self) -> Value {
        let mut header = serde_json::to_value(self).expect("every key is text");
        if let Some(fields) = header.as_object_mut() {
            fields.shift_remove("files");
            fields.shift_remove("cells");
            fields.shift_remove("ground");
        }
        header
    }

    /// Reads back what [`Self::header`] gave, as a world with no files and no cells.
    pub fn from_header(mut header: Value) -> Option<Self> {
        header.as_object_mut()?.insert("cells".into(), Value::Array(Vec::new()));
        Self::parse(header.to_string().as_bytes()).ok()
    }

    pub fn cell(&self, id: CellId) -> Option<&CellEntry> {
        self.cells.iter().find(|cell| cell.id == id)
    }

    pub fn tile(&self, id: CellId) -> Option<&TileEntry> {
        self.ground.iter().find(|tile| tile.id == id)
    }

    pub fn distances(&self) -> Distances {
        Distances {
            levels: [self.levels.lod0, self.levels.lod1, self.levels.lod2].map(Rounded::to_f32),
            street_doors: self.doors.street.to_f32(),
            inner_doors: self.doors.inner.to_f32(),
            rooms: self.rooms.to_f32(),
            shadows: self.shadows.to_f32(),
        }
    }
}

impl CellEntry {
    /// The hash of one of the cell's files, or `None` if the cell has no such file.
    pub fn hash_of(&self, file: CellFile) -> Option<&str> {
        self.files.get(&file.to_string()).map(String::as_str)
    }
}

impl TileEntry {
    /// The hash of one of the tile's files, or `None` if the tile has no such file.
    pub fn hash_of(&self, file: TileFile) -> Option<&str> {
        self.files.get(&file.to_string()).map(String::as_str)
    }
}

fn write_point<S: Serializer>(point: &[f64; 3], serializer: S) -> Result<S::Ok, S::Error> {
    point.map(Rounded::new).serialize(serializer)
}

fn write_origin<S: Serializer>(id: &CellId, serializer: S) -> Result<S::Ok, S::Error> {
    write_point(&id.origin().to_array(), serializer)
}

fn read_origin<'de, D: Deserializer<'de>>(origin: D) -> Result<CellId, D::Error> {
    CellId::at(<[f64; 3]>::deserialize(origin)?).ok_or_else(|| serde::de::Error::custom("a cell is outside the world"))
}

/// Writes a cell's hashes in the order of [`CellFile`], rather than by name.
fn write_cell_hashes<S: Serializer>(hashes: &BTreeMap<String, String>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(CellFile::WORDS.iter().filter_map(|&(_, name)| hashes.get_key_value(name)))
}
