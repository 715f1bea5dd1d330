//! Turns the result of a look into ranges of triangles to draw.

use std::ops::Range;

use super::Sight;
use crate::format::sidecar::IndexRange;
use crate::runtime::{CellId, Room, World};

/// A range of triangles to draw, in the mesh of the node `rooms` in a cell's `lod0.glb`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// The cell whose `lod0.glb` has the triangles.
    pub cell: CellId,
    /// The index of the glTF primitive in the node's mesh.
    pub primitive: usize,
    /// The range in that primitive's index buffer. Each triangle takes three indices.
    pub indices: Range<u32>,
}

impl Draw {
    fn new(cell: CellId, range: &IndexRange) -> Self {
        Self { cell, primitive: range.primitive as usize, indices: range.first..range.first + range.count }
    }
}

impl<'w> Room<'w> {
    /// The ranges that draw the whole room. A cell that was baked in instanced mode has none.
    pub fn draws(self) -> impl Iterator<Item = Draw> + use<'w> {
        self.cell.data.ranges.get(self.index).into_iter().flatten().map(move |range| Draw::new(self.cell.id, range))
    }
}

impl World {
    /// Replaces the contents of `draws` with the ranges of the rooms' triangles that are visible in `sight`.
    ///
    /// The ranges are sorted by cell, primitive and first index, and ranges that touch are merged. Reuse the list in
    /// every frame: once it has grown, this allocates no memory.
    ///
    /// ```
    /// use housegen::runtime::{Sight, View, World};
    ///
    /// # let bytes = include_bytes!("../../../tests/fixtures/yard.bin");
    /// # let draw_indexed = |_, _, _| ();
    /// let mut world = World::new();
    /// world.load(bytes)?;
    /// let (mut sight, mut draws) = (Sight::default(), Vec::new());
    ///
    /// // Each frame:
    /// let view = View::perspective([13.0, 1.6, 25.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], 60.0, 16.0 / 9.0);
    /// world.look(&view, &mut sight);
    /// world.list_draws(&sight, &mut draws);
    /// for draw in &draws {
    ///     draw_indexed(draw.cell, draw.primitive, draw.indices.clone());
    /// }
    /// # assert!(!draws.is_empty());
    /// # Ok::<(), housegen::runtime::LoadError>(())
    /// ```
    pub fn list_draws(&self, sight: &Sight, draws: &mut Vec<Draw>) {
        draws.clear();
        for of_cell in sight.clusters.chunk_by(|(a, _), (b, _)| a == b) {
            if let Some(cell) = self.cell(of_cell[0].0).filter(|cell| self.has_ranges(cell.id)) {
                let clusters = of_cell.iter().filter_map(|&(_, cluster)| cell.visibility().clusters.get(cluster));
                draws.extend(clusters.map(|cluster| Draw::new(cell.id, &cluster.range)));
            }
        }
        // Rooms are drawn whole if the flood gave up, or if their cell has no clusters.
        let rooms = sight.rooms_to_draw.iter().filter_map(|&location| self.room(location));
        for room in rooms.filter(|room| sight.has_given_up || room.cell.visibility().clusters.is_empty()) {
            draws.extend(room.draws());
        }
        draws.sort_unstable_by_key(|draw| (draw.cell, draw.primitive, draw.indices.start));
        draws.dedup_by(|next, last| {
            let touches =
                (last.cell, last.primitive, last.indices.end) == (next.cell, next.primitive, next.indices.start);
            if touches {
                last.indices.end = next.indices.end;
            }
            touches
        });
    }

    /// Whether a cell is loaded and has index ranges for its rooms' triangles.
    ///
    /// [`list_draws`](Self::list_draws) lists nothing for a cell without ranges, such as one that was baked in
    /// instanced mode. Show and hide that cell's rooms whole, by [`Sight::rooms_to_draw`].
    pub fn has_ranges(&self, cell: CellId) -> bool {
        self.cell(cell).is_some_and(|cell| !cell.data.ranges.is_empty())
    }
}
