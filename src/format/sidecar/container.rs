//! The file around the records: a header, a checksum and tagged sections.

use super::wire::Wire;

pub type Tag = [u8; 4];

/// Raised only when an older reader could not use the file. New sections need no new version.
const VERSION: u32 = 1;

/// Why a `rooms.bin`, a `terrain.bin` or saved door state was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It does not start as such a file does.
    #[error("it is another kind of file")]
    WrongKind,
    /// A later housegen wrote it.
    #[error("it is format {found}, and this housegen reads up to format {newest}")]
    #[non_exhaustive]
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
pub fn seal(magic: Tag, body: &[u8]) -> Vec<u8> {
    let mut file = magic.to_vec();
    [VERSION, body.len() as u32, crc32fast::hash(body)].write(&mut file);
    file.extend(body);
    file
}

/// Checks the header, and gives the body.
pub fn unseal(magic: Tag, mut bytes: &[u8]) -> Result<&[u8], LoadError> {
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

pub fn write_section(tag: Tag, record: &impl Wire, out: &mut Vec<u8>) {
    let mut contents = Vec::new();
    record.write(&mut contents);
    tag.write(out);
    contents.write(out);
}

fn malformed(section: Tag, what: &str) -> LoadError {
    LoadError::Malformed(format!("section {} {what}", String::from_utf8_lossy(&section)))
}

pub fn section<T: Wire>(body: &[u8], wanted: Tag) -> Result<T, LoadError> {
    optional_section(body, wanted)?.ok_or_else(|| malformed(wanted, "is missing"))
}

pub fn optional_section<T: Wire>(mut body: &[u8], wanted: Tag) -> Result<Option<T>, LoadError> {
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
