//! The sections of a `rooms.bin` that no step and no cast reads. They are most of the file, so a load may leave them as bytes.

use super::container::{Tag, find_section, parse_section};
use super::wire::Wire;
use super::{LoadError, Navmesh, ProbeGrid, Sidecar, Visibility};

// The tags of the sections.
pub(super) const VISIBILITY: Tag = *b"VIST";
pub(super) const NAVMESH: Tag = *b"NAVM";
pub(super) const PROBES: Tag = *b"LITE";

/// The size of a triangle cluster in the file, in bytes.
const CLUSTER_BYTES: usize = 38;

/// The bytes of the sections for sight, paths and light. Each method parses one, and checks it against the rest of its cell.
#[derive(Default)]
pub struct DeferredSections {
    visibility: Option<Box<[u8]>>,
    navmesh: Option<Box<[u8]>>,
    probes: Option<Box<[u8]>>,
}

fn parsed<T: Wire>(contents: Option<&[u8]>, tag: Tag) -> Result<Option<T>, LoadError> {
    contents.map(|contents| parse_section(contents, tag)).transpose()
}

impl DeferredSections {
    pub(super) fn copy_from(body: &[u8]) -> Result<Self, LoadError> {
        let copy = |tag: Tag| Ok::<_, LoadError>(find_section(body, tag)?.map(Box::from));
        Ok(Self { visibility: copy(VISIBILITY)?, navmesh: copy(NAVMESH)?, probes: copy(PROBES)? })
    }

    /// An upper bound on the number of triangle clusters, which needs no parsing.
    pub fn max_clusters(&self) -> usize {
        self.visibility.as_ref().map_or(0, |bytes| bytes.len() / CLUSTER_BYTES)
    }

    pub fn visibility(&self, cell: &Sidecar) -> Result<Option<Visibility>, LoadError> {
        let visibility = parsed::<Visibility>(self.visibility.as_deref(), VISIBILITY)?;
        if let Some(visibility) = &visibility {
            visibility.validate(cell).map_err(LoadError::Malformed)?;
        }
        Ok(visibility)
    }

    pub fn navmesh(&self, cell: &Sidecar) -> Result<Option<Navmesh>, LoadError> {
        let navmesh = parsed::<Navmesh>(self.navmesh.as_deref(), NAVMESH)?;
        if let Some(navmesh) = &navmesh {
            navmesh.validate(cell).map_err(LoadError::Malformed)?;
        }
        Ok(navmesh)
    }

    pub fn probes(&self, cell: &Sidecar) -> Result<Vec<ProbeGrid>, LoadError> {
        let grids = parsed::<Vec<ProbeGrid>>(self.probes.as_deref(), PROBES)?.unwrap_or_default();
        cell.validate_probes(&grids).map_err(LoadError::Malformed)?;
        Ok(grids)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_has_the_size_that_bounds_their_number() {
        let cell = Sidecar::from_bytes(include_bytes!("../../../tests/fixtures/yard.bin")).unwrap();
        let mut bytes = Vec::new();
        cell.visibility.unwrap().clusters[0].write(&mut bytes);
        assert_eq!(bytes.len(), CLUSTER_BYTES);
    }
}
