//! The container that all the binary files and saved doors share: a header with a checksum, then tagged sections.

use super::wire::Wire;

/// Four ASCII letters that name a kind of file, or a section of one.
pub type Tag = [u8; 4];

/// The format's version. Raise it only when an older reader could not use a new file. A new section needs no new
/// version.
const VERSION: u32 = 1;

/// Why a `rooms.bin`, a `ground.bin`, a `terrain.bin` or saved door state could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not start with the header of the expected kind of file.
    #[error("it is another kind of file")]
    WrongKind,
    /// The file was written by a later version of housegen, in a format that this version cannot read.
    #[error("it is format {found}, and this housegen reads up to format {newest}")]
    #[non_exhaustive]
    Newer {
        /// The version of the format that the file uses.
        found: u32,
        /// The newest version of the format that this version of housegen can read.
        newest: u32,
    },
    /// The file is shorter than its header says.
    #[error("it is cut short")]
    Truncated,
    /// The file does not match its checksum, so it was altered after it was written.
    #[error("its checksum does not match its contents")]
    Checksum,
    /// The checksum is right, but the contents break a rule of the format. The text says which rule.
    #[error("it is malformed: {0}")]
    Malformed(String),
}

/// Makes a whole file, by putting a header with the version, length and checksum in front of `body`.
pub fn seal(magic: Tag, body: &[u8]) -> Vec<u8> {
    let mut file = magic.to_vec();
    [VERSION, body.len() as u32, crc32fast::hash(body)].write(&mut file);
    file.extend(body);
    file
}

/// Checks a file's header and checksum, and returns its body.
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
    tag.write(out);
    let length_at = out.len();
    0_u32.write(out);
    let start = out.len();
    record.write(out);
    let length = (out.len() - start) as u32;
    out[length_at..start].copy_from_slice(&length.to_le_bytes());
}

fn malformed(section: Tag, what: &str) -> LoadError {
    LoadError::Malformed(format!("section {} {what}", String::from_utf8_lossy(&section)))
}

/// Reads the first section that has the tag `wanted`. It is an error if there is none.
pub fn section<T: Wire>(body: &[u8], wanted: Tag) -> Result<T, LoadError> {
    optional_section(body, wanted)?.ok_or_else(|| malformed(wanted, "is missing"))
}

/// Reads the first section that has the tag `wanted`, if there is one.
pub fn optional_section<T: Wire>(body: &[u8], wanted: Tag) -> Result<Option<T>, LoadError> {
    find_section(body, wanted)?.map(|contents| parse_section(contents, wanted)).transpose()
}

/// The contents of the first section that has the tag `wanted`, if there is one.
pub fn find_section(mut body: &[u8], wanted: Tag) -> Result<Option<&[u8]>, LoadError> {
    while !body.is_empty() {
        let header = Tag::read(&mut body).zip(u32::read(&mut body));
        let next = header.and_then(|(tag, length)| Some((tag, body.split_off(..length as usize)?)));
        let (tag, contents) = next.ok_or_else(|| LoadError::Malformed("a section is cut short".into()))?;
        if tag == wanted {
            return Ok(Some(contents));
        }
    }
    Ok(None)
}

/// Reads the record that a section holds. It must fill the section exactly.
pub fn parse_section<T: Wire>(mut contents: &[u8], tag: Tag) -> Result<T, LoadError> {
    T::read(&mut contents).filter(|_| contents.is_empty()).ok_or_else(|| malformed(tag, "cannot be read"))
}
