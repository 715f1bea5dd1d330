//! The file around the records: a header, a checksum and tagged sections.

use super::wire::Wire;
use super::{HeightMap, SavedDoor, Sidecar};

type Tag = [u8; 4];

pub const SIDECAR: Tag = *b"HGRM";
pub const TERRAIN: Tag = *b"HGTR";
const SAVED_DOORS: Tag = *b"HGDS";
/// Raised only when an older reader could not use the file. New sections need no new version.
const VERSION: u32 = 1;
const HEAD: Tag = *b"HEAD";
const HOUSES: Tag = *b"HOUS";
const ROOMS: Tag = *b"ROOM";
const DOORS: Tag = *b"DOOR";
const RANGES: Tag = *b"DRAW";
const VISTAS: Tag = *b"VIST";
const LOCKS: Tag = *b"LOCK";
const SPOTS: Tag = *b"SPOT";
const NAVMESH: Tag = *b"NAVM";
const HEIGHTS: Tag = *b"GRID";

/// Why a `rooms.bin`, a `terrain.bin` or saved door state was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It does not start as such a file does.
    #[error("it is another kind of file")]
    WrongKind,
    /// A later housegen wrote it.
    #[error("it is format {found}, and this housegen reads up to format {newest}")]
    Newer {
        /// The file's version.
        found: u32,
        /// The last version that this reader knows.
        newest: u32,
    },
    /// It ends before its header says it does.
    #[error("it is cut short")]
    Truncated,
    /// It was altered after it was written.
    #[error("its checksum does not match its contents")]
    Checksum,
    /// The checksum is right, but what it covers makes no sense.
    #[error("it is malformed: {0}")]
    Malformed(String),
}

/// Puts the header before a body.
fn seal(magic: Tag, body: &[u8]) -> Vec<u8> {
    let mut file = magic.to_vec();
    [VERSION, body.len() as u32, crc32fast::hash(body)].write(&mut file);
    file.extend(body);
    file
}

/// Checks the header, and gives the body.
fn unseal(magic: Tag, mut bytes: &[u8]) -> Result<&[u8], LoadError> {
    if !magic.starts_with(&bytes[..bytes.len().min(magic.len())]) {
        return Err(LoadError::WrongKind);
    }
    let [_magic, version, length, checksum] = <[u32; 4]>::read(&mut bytes).ok_or(LoadError::Truncated)?;
    match version {
        0 => return Err(LoadError::WrongKind),
        VERSION => {}
        found => return Err(LoadError::Newer { found, newest: VERSION }),
    }
    if bytes.len() < length as usize {
        return Err(LoadError::Truncated);
    }
    if bytes.len() > length as usize || crc32fast::hash(bytes) != checksum {
        return Err(LoadError::Checksum);
    }
    Ok(bytes)
}

fn write_section(tag: Tag, record: &impl Wire, out: &mut Vec<u8>) {
    let mut contents = Vec::new();
    record.write(&mut contents);
    tag.write(out);
    contents.write(out);
}

impl Sidecar {
    #[cfg(any(test, feature = "bake"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        write_section(HEAD, &self.head, &mut body);
        write_section(HOUSES, &self.houses, &mut body);
        write_section(ROOMS, &self.rooms, &mut body);
        write_section(DOORS, &self.doors, &mut body);
        if !self.ranges.is_empty() {
            write_section(RANGES, &self.ranges, &mut body);
        }
        self.vistas.iter().for_each(|vistas| write_section(VISTAS, vistas, &mut body));
        if !self.locks.is_empty() {
            write_section(LOCKS, &self.locks, &mut body);
        }
        if !self.spots.is_empty() {
            write_section(SPOTS, &self.spots, &mut body);
        }
        self.navmesh.iter().for_each(|navmesh| write_section(NAVMESH, navmesh, &mut body));
        seal(SIDECAR, &body)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let body = unseal(SIDECAR, bytes)?;
        let sidecar = Self {
            head: section(body, HEAD)?,
            houses: section(body, HOUSES)?,
            rooms: section(body, ROOMS)?,
            doors: section(body, DOORS)?,
            ranges: optional_section(body, RANGES)?.unwrap_or_default(),
            vistas: optional_section(body, VISTAS)?,
            locks: optional_section(body, LOCKS)?.unwrap_or_default(),
            spots: optional_section(body, SPOTS)?.unwrap_or_default(),
            navmesh: optional_section(body, NAVMESH)?,
        };
        sidecar.validate().map_err(LoadError::Malformed)?;
        Ok(sidecar)
    }
}

impl SavedDoor {
    pub fn to_bytes(doors: Vec<Self>) -> Vec<u8> {
        let mut body = Vec::new();
        write_section(DOORS, &doors, &mut body);
        seal(SAVED_DOORS, &body)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Vec<Self>, LoadError> {
        let doors: Vec<Self> = section(unseal(SAVED_DOORS, bytes)?, DOORS)?;
        match doors.iter().all(|door| (0.0..=1.0).contains(&door.openness)) {
            true => Ok(doors),
            false => Err(LoadError::Malformed("a door is neither shut, open nor between".into())),
        }
    }
}

impl HeightMap {
    #[cfg(any(test, feature = "bake"))]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        write_section(HEIGHTS, &*self.0, &mut body);
        seal(TERRAIN, &body)
    }

    /// From a baked folder's `terrain.bin`. The bytes are not trusted.
    pub fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::new(section(unseal(TERRAIN, bytes)?, HEIGHTS)?)
    }
}

fn malformed(section: Tag, what: &str) -> LoadError {
    LoadError::Malformed(format!("section {} {what}", String::from_utf8_lossy(&section)))
}

fn section<T: Wire>(body: &[u8], wanted: Tag) -> Result<T, LoadError> {
    optional_section(body, wanted)?.ok_or_else(|| malformed(wanted, "is missing"))
}

fn optional_section<T: Wire>(mut body: &[u8], wanted: Tag) -> Result<Option<T>, LoadError> {
    while !body.is_empty() {
        let header = Tag::read(&mut body).zip(u32::read(&mut body));
        let next = header.and_then(|(tag, length)| Some((tag, body.split_off(..length as usize)?)));
        let (tag, mut contents) = next.ok_or_else(|| LoadError::Malformed("a section is cut short".into()))?;
        if tag == wanted {
            let record = T::read(&mut contents).filter(|_| contents.is_empty());
            return record.map(Some).ok_or_else(|| malformed(wanted, "cannot be read"));
        }
    }
    Ok(None)
}
