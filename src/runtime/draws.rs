//! From the rooms in sight to the triangles to draw.

use std::ops::Range;

use super::{CellId, Sight, World};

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

impl World {
    /// Replaces `draws` with the triangles of the rooms in sight, in order of cell, primitive and index. Ranges that
    /// touch are joined. Keep the list from frame to frame, and it stops allocating.
    ///
    /// ```
    /// use housegen::runtime::{Sight, View, World};
    ///
    /// # let bytes = include_bytes!("../../tests/fixtures/yard.bin");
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
        for room in sight.rooms().iter().filter_map(|&location| self.room(location)) {
            draws.extend(room.cell.data.ranges.get(room.index).into_iter().flatten().map(|range| Draw {
                cell: room.cell.id,
                primitive: range.primitive as usize,
                indices: range.first..range.first + range.count,
            }));
        }
        draws.sort_unstable_by_key(|draw| (draw.cell, draw.primitive, draw.indices.start));
        draws.dedup_by(|next, last| {
            let touches = (last.cell, last.primitive, last.indices.end) == (next.cell, next.primitive, next.indices.start);
            if touches {
                last.indices.end = next.indices.end;
            }
            touches
        });
    }

    /// Whether a cell is loaded and says where its rooms' triangles are. If not, [`list_draws`](Self::list_draws)
    /// has nothing for it: show its rooms by their ids in [`Sight::rooms`], or all of them.
    pub fn has_ranges(&self, cell: CellId) -> bool {
        self.cells.get(&cell).is_some_and(|cell| !cell.data.ranges.is_empty())
    }
}
