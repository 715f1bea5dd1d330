//! From the rooms in sight to the triangles to draw.

use std::ops::Range;

use super::Sight;
use crate::format::sidecar::IndexRange;
use crate::runtime::{CellId, Room, World};

/// One draw call's worth of the node `rooms` in a cell's `lod0.glb`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// Whose `lod0.glb` it is.
    pub cell: CellId,
    /// An index into the primitives of the node's mesh.
    pub primitive: usize,
    /// Into that primitive's indices, three to a triangle.
    pub indices: Range<u32>,
}

impl Draw {
    fn new(cell: CellId, range: &IndexRange) -> Self {
        Self { cell, primitive: range.primitive as usize, indices: range.first..range.first + range.count }
    }
}

impl<'w> Room<'w> {
    /// All its triangles. There are none in instanced mode.
    pub fn draws(self) -> impl Iterator<Item = Draw> + use<'w> {
        self.cell.data.ranges.get(self.index).into_iter().flatten().map(move |range| Draw::new(self.cell.id, range))
    }
}

impl World {
    /// Replaces `draws` with those parts of the rooms' ranges that are in sight, in order of cell, primitive and
    /// index. Ranges that touch are joined. Keep the list from frame to frame, and it stops allocating.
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
        for pieces in sight.pieces.chunk_by(|a, b| a.0 == b.0) {
            if let Some(cell) = self.cell(pieces[0].0).filter(|cell| self.has_ranges(cell.id)) {
                let pieces = pieces.iter().filter_map(|&(_, piece)| cell.vistas.pieces.get(piece));
                draws.extend(pieces.map(|piece| Draw::new(cell.id, &piece.range)));
            }
        }
        let rooms = sight.rooms_to_draw.iter().filter_map(|&location| self.room(location));
        for room in rooms.filter(|room| sight.has_given_up || room.cell.vistas.pieces.is_empty()) {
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

    /// Whether a cell is loaded and says where its rooms' triangles are. If not, [`list_draws`](Self::list_draws)
    /// has nothing for it: show its rooms by their ids in [`Sight::rooms_to_draw`].
    pub fn has_ranges(&self, cell: CellId) -> bool {
        self.cell(cell).is_some_and(|cell| !cell.data.ranges.is_empty())
    }
}
