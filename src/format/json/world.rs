//! `world.json`, as the tools and the Bevy plugin read it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::format::cell::{CellId, Distances};

/// Of every JSON file that is baked.
pub const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error("it is format {0}, and this housegen reads up to {FORMAT}")]
    Newer(u32),
    #[error("{0}")]
    Damaged(#[from] serde_json::Error),
}

#[derive(Debug, Deserialize)]
pub struct Index {
    pub kit: KitEntry,
    pub cells: Vec<CellEntry>,
    #[serde(default)]
    levels: Levels,
    #[serde(default)]
    doors: Doors,
    #[serde(default)]
    rooms: f32,
    #[serde(default)]
    shadows: f32,
    /// The attribute that leads from a vertex to its house and pane.
    #[serde(default)]
    pub trace: String,
    /// The hash of each file outside `cells`.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// The credits that pictures of it must carry.
    #[serde(default)]
    pub attribution: Vec<String>,
}

/// Metres to where each ends.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
struct Levels {
    lod0: f32,
    lod1: f32,
    lod2: f32,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
struct Doors {
    street: f32,
    inner: f32,
}

#[derive(Debug, Deserialize)]
pub struct KitEntry {
    pub name: String,
}

#[derive(Debug, Deserialize)]
pub struct CellEntry {
    /// From numbers, so that no text in the file becomes a path.
    #[serde(rename = "origin", deserialize_with = "cell_at")]
    pub id: CellId,
    pub bounds: Bounds,
    #[serde(default)]
    pub counts: CellCounts,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Default, Deserialize)]
pub struct CellCounts {
    pub houses: usize,
}

#[derive(Debug, Deserialize)]
pub struct Bounds {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

fn cell_at<'de, D: serde::Deserializer<'de>>(origin: D) -> Result<CellId, D::Error> {
    CellId::at(<[f64; 3]>::deserialize(origin)?).ok_or_else(|| serde::de::Error::custom("a cell is outside the world"))
}

impl Index {
    pub fn parse(bytes: &[u8]) -> Result<Self, IndexError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        match serde_json::from_slice(bytes)? {
            Version { format } if format > FORMAT => Err(IndexError::Newer(format)),
            _ => Ok(serde_json::from_slice(bytes)?),
        }
    }

    pub fn distances(&self) -> Distances {
        let (Levels { lod0, lod1, lod2 }, Doors { street, inner }) = (self.levels, self.doors);
        let Self { rooms, shadows, .. } = *self;
        Distances { levels: [lod0, lod1, lod2], street_doors: street, inner_doors: inner, rooms, shadows }
    }
}

/// A baked text file with `\n` for each `\r\n`, which is what git makes of it on Windows.
pub fn with_baked_line_ends(bytes: &[u8]) -> Vec<u8> {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n").into_bytes()
}
