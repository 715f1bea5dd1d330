//! The file around the records: a header, a checksum and tagged sections.

use super::Sidecar;
use super::wire::Wire;

type Tag = [u8; 4];

const MAGIC: Tag = *b"HGRM";
/// Raised only when an older reader could not use the file. New sections need no new version.
const VERSION: u32 = 1;
const HEAD: Tag = *b"HEAD";
const HOUSES: Tag = *b"HOUS";
const ROOMS: Tag = *b"ROOM";
const DOORS: Tag = *b"DOOR";

/// Why a `rooms.bin` was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    #[error("it is not a housegen rooms.bin")]
    NotASidecar,
    #[error("it is format {found}, and this housegen reads up to format {newest}")]
    Newer { found: u32, newest: u32 },
    #[error("it is cut short")]
    Truncated,
    #[error("its checksum does not match its contents")]
    Checksum,
    /// The checksum is right, but what it covers makes no sense.
    #[error("it is malformed: {0}")]
    Malformed(String),
}

impl Sidecar {
    #[cfg(feature = "bake")]
    pub fn to_bytes(&self) -> Vec<u8> {
        fn section(tag: Tag, record: &impl Wire, out: &mut Vec<u8>) {
            let mut contents = Vec::new();
            record.write(&mut contents);
            tag.write(out);
            contents.write(out);
        }
        let mut body = Vec::new();
        section(HEAD, &self.head, &mut body);
        section(HOUSES, &self.houses, &mut body);
        section(ROOMS, &self.rooms, &mut body);
        section(DOORS, &self.doors, &mut body);
        let mut file = MAGIC.to_vec();
        [VERSION, body.len() as u32, crc32fast::hash(&body)].write(&mut file);
        file.extend(body);
        file
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, LoadError> {
        if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(LoadError::NotASidecar);
        }
        let [_magic, version, length, checksum] = <[u32; 4]>::read(&mut bytes).ok_or(LoadError::Truncated)?;
        match version {
            0 => return Err(LoadError::NotASidecar),
            VERSION => {}
            found => return Err(LoadError::Newer { found, newest: VERSION }),
        }
        if bytes.len() < length as usize {
            return Err(LoadError::Truncated);
        }
        if bytes.len() > length as usize || crc32fast::hash(bytes) != checksum {
            return Err(LoadError::Checksum);
        }
        let sidecar = Self {
            head: section(bytes, HEAD)?,
            houses: section(bytes, HOUSES)?,
            rooms: section(bytes, ROOMS)?,
            doors: section(bytes, DOORS)?,
        };
        sidecar.validate().map_err(LoadError::Malformed)?;
        Ok(sidecar)
    }
}

fn section<T: Wire>(mut body: &[u8], wanted: Tag) -> Result<T, LoadError> {
    let malformed = |what| LoadError::Malformed(format!("section {} {what}", String::from_utf8_lossy(&wanted)));
    loop {
        let header = Tag::read(&mut body).zip(u32::read(&mut body));
        let next = header.and_then(|(tag, length)| Some((tag, body.split_off(..length as usize)?)));
        let (tag, mut contents) = next.ok_or_else(|| malformed("is missing"))?;
        if tag == wanted {
            return T::read(&mut contents).filter(|_| contents.is_empty()).ok_or_else(|| malformed("cannot be read"));
        }
    }
}
