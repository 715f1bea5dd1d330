//! A cell's data for sight, paths and light. Each part is parsed and checked by the first query that needs it.
//!
//! The checksum has passed by then, so only a file that no bake wrote can fail those checks. The cell then does without
//! that part, as it does when a file has none.

use std::ops::Range;
use std::sync::OnceLock;

use super::{LoadedCell, fallback};
use crate::format::sidecar::{DeferredSections, LoadError, Navmesh, ProbeGrid, Sidecar, Visibility};

pub struct OnDemand {
    sections: DeferredSections,
    /// An upper bound on the number of the cell's triangle clusters.
    pub max_clusters: usize,
    sight: OnceLock<CellSight>,
    navmesh: OnceLock<Option<Navmesh>>,
    probes: OnceLock<Vec<ProbeGrid>>,
}

struct CellSight {
    visibility: Visibility,
    /// For each room, the range of its triangle clusters in `visibility`.
    room_clusters: Vec<Range<usize>>,
}

impl CellSight {
    fn new(visibility: Option<Visibility>, cell: &Sidecar) -> Self {
        let visibility = visibility.unwrap_or_else(|| fallback::visibility_from_portals(cell));
        let start = |room: usize| visibility.clusters.partition_point(|cluster| cluster.room.index() < room);
        let room_clusters = (0..cell.rooms.len()).map(|room| start(room)..start(room + 1)).collect();
        Self { visibility, room_clusters }
    }
}

impl OnDemand {
    pub fn new(sections: DeferredSections) -> Self {
        let max_clusters = sections.max_clusters();
        Self { sections, max_clusters, sight: OnceLock::new(), navmesh: OnceLock::new(), probes: OnceLock::new() }
    }

    /// Parses every part now, and frees the bytes.
    pub fn parse_all(&mut self, cell: &Sidecar) -> Result<(), LoadError> {
        let sections = std::mem::take(&mut self.sections);
        self.sight = CellSight::new(sections.visibility(cell)?, cell).into();
        self.navmesh = sections.navmesh(cell)?.into();
        self.probes = sections.probes(cell)?.into();
        Ok(())
    }
}

/// A part that failed its checks is logged, and counts as missing.
fn or_missing<T: Default>(part: Result<T, LoadError>, cell: &Sidecar) -> T {
    part.unwrap_or_else(|why| {
        log::error!("a section of cell {} is left out, since {why}", cell.head.cell);
        T::default()
    })
}

impl LoadedCell {
    #[inline]
    fn sight(&self) -> &CellSight {
        let OnDemand { sections, sight, .. } = &self.on_demand;
        sight.get_or_init(|| CellSight::new(or_missing(sections.visibility(&self.data), &self.data), &self.data))
    }

    /// The visibility data: the sidecar's, or made from the portals if the sidecar has none.
    #[inline]
    pub fn visibility(&self) -> &Visibility {
        &self.sight().visibility
    }

    /// The range of a room's triangle clusters in [`Self::visibility`].
    pub fn room_clusters(&self, room: usize) -> Range<usize> {
        self.sight().room_clusters[room].clone()
    }

    pub fn navmesh(&self) -> Option<&Navmesh> {
        let OnDemand { sections, navmesh, .. } = &self.on_demand;
        navmesh.get_or_init(|| or_missing(sections.navmesh(&self.data), &self.data)).as_ref()
    }

    /// The probes of each room. The list is empty if the bake has no light.
    pub fn probes(&self) -> &[ProbeGrid] {
        let OnDemand { sections, probes, .. } = &self.on_demand;
        probes.get_or_init(|| or_missing(sections.probes(&self.data), &self.data))
    }
}
