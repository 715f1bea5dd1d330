//! Reads and writes whole files: `rooms.bin`, `ground.bin`, `terrain.bin` and saved doors, each as a list of sections.

use super::container::{Tag, optional_section, seal, section, unseal, write_section};
use super::deferred::{DeferredSections, NAVMESH, PROBES, VISIBILITY};
use super::{GroundSidecar, HeightMap, LoadError, SavedDoor, Sidecar};

// The first four bytes of each kind of file.
pub const SIDECAR: Tag = *b"HGRM";
pub const GROUND: Tag = *b"HGGD";
pub const TERRAIN: Tag = *b"HGTR";
const SAVED_DOORS: Tag = *b"HGDS";

// The tags of the sections, but for those that `deferred` has.
const HEAD: Tag = *b"HEAD";
const HOUSES: Tag = *b"HOUS";
const ROOMS: Tag = *b"ROOM";
const DOORS: Tag = *b"DOOR";
const RANGES: Tag = *b"DRAW";
const LOCKS: Tag = *b"LOCK";
const SPOTS: Tag = *b"SPOT";
const HEIGHTS: Tag = *b"GRID";
const TILE: Tag = *b"TILE";
const PROPS: Tag = *b"PROP";

impl Sidecar {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        write_section(HEAD, &self.head, &mut body);
        write_section(HOUSES, &self.houses, &mut body);
        write_section(ROOMS, &self.rooms, &mut body);
        write_section(DOORS, &self.doors, &mut body);
        if !self.ranges.is_empty() {
            write_section(RANGES, &self.ranges, &mut body);
        }
        if let Some(visibility) = &self.visibility {
            write_section(VISIBILITY, visibility, &mut body);
        }
        if !self.locks.is_empty() {
            write_section(LOCKS, &self.locks, &mut body);
        }
        if !self.spots.is_empty() {
            write_section(SPOTS, &self.spots, &mut body);
        }
        if let Some(navmesh) = &self.navmesh {
            write_section(NAVMESH, navmesh, &mut body);
        }
        if !self.probes.is_empty() {
            write_section(PROBES, &self.probes, &mut body);
        }
        seal(SIDECAR, &body)
    }

    /// Parses and validates a whole `rooms.bin`, for tests to alter it.
    #[cfg(any(test, feature = "testing"))]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let (mut sidecar, deferred) = Self::from_bytes_deferring(bytes)?;
        sidecar.visibility = deferred.visibility(&sidecar)?;
        sidecar.navmesh = deferred.navmesh(&sidecar)?;
        sidecar.probes = deferred.probes(&sidecar)?;
        Ok(sidecar)
    }

    /// Checks a `rooms.bin` against its checksum, and parses and validates all but its deferred sections.
    pub fn from_bytes_deferring(bytes: &[u8]) -> Result<(Self, DeferredSections), LoadError> {
        let body = unseal(SIDECAR, bytes)?;
        let sidecar = Self {
            houses: section(body, HOUSES)?,
            rooms: section(body, ROOMS)?,
            doors: section(body, DOORS)?,
            ranges: optional_section(body, RANGES)?.unwrap_or_default(),
            locks: optional_section(body, LOCKS)?.unwrap_or_default(),
            spots: optional_section(body, SPOTS)?.unwrap_or_default(),
            ..Self::new(section(body, HEAD)?)
        };
        sidecar.validate().map_err(LoadError::Malformed)?;
        Ok((sidecar, DeferredSections::copy_from(body)?))
    }
}

impl GroundSidecar {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        write_section(TILE, &self.id, &mut body);
        write_section(HEIGHTS, &self.heights, &mut body);
        write_section(PROPS, &self.props, &mut body);
        write_section(NAVMESH, &self.navmesh, &mut body);
        if let Some(probes) = &self.probes {
            write_section(PROBES, probes, &mut body);
        }
        seal(GROUND, &body)
    }

    /// Parses and validates a `ground.bin`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let body = unseal(GROUND, bytes)?;
        let tile = Self {
            id: section(body, TILE)?,
            heights: section(body, HEIGHTS)?,
            props: section(body, PROPS)?,
            navmesh: section(body, NAVMESH)?,
            probes: optional_section(body, PROBES)?,
        };
        tile.validate().map_err(LoadError::Malformed)?;
        Ok(tile)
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
        if !doors.iter().all(|door| (0.0..=1.0).contains(&door.openness)) {
            return Err(LoadError::Malformed("a door is neither shut, open nor between".into()));
        }
        Ok(doors)
    }
}

impl HeightMap {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        write_section(HEIGHTS, &*self.0, &mut body);
        seal(TERRAIN, &body)
    }

    /// Reads a height map from the bytes of a baked folder's `terrain.bin`.
    ///
    /// The bytes need not be trusted: a damaged file gives an error.
    pub fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::new(section(unseal(TERRAIN, bytes)?, HEIGHTS)?)
    }
}
