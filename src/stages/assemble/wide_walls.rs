//! Finds the runs of outer wall that one member of several squares fills.

use super::GridPlace;
use super::assembler::Assembler;
use super::roof::Roofscape;
use crate::input::kit::{Height, Kind, Query, Span, Spec};
use crate::stages::layout::{Boundary, Floor, RoomIndex};
use crate::support::grid::{self, Edge, Run, Storey};
use crate::support::rng::{Purpose, RngKey};
use crate::support::sorted::{SortedMap, SortedSet};

/// The share of the places with room for a wide member that get one, if the kit also has members of one square.
const WIDE_SHARE: f32 = 0.5;

impl<'k> Assembler<'_, 'k> {
    /// Finds the members of several squares in a storey's outer walls. The result has the run of each, by all its edges.
    pub fn wide_members(&self, storey: Storey, floor: &Floor, roofscape: &Roofscape) -> SortedMap<Edge, Run> {
        let mut wide = Vec::new();
        for door in self.plan.doors.iter().filter(|door| storey == 0 && door.is_double) {
            wide.extend(grid::runs(door.leaves().map(|leaf| (leaf, ()))));
        }
        let is_wide_wall = |spec: &&Spec| {
            matches!(spec.kind, Kind::Wall | Kind::Window) && spec.height == Height::Full && spec.span.x > 1
        };
        let spans: SortedSet<u32> =
            self.kit.members().iter().map(|member| &member.spec).filter(is_wide_wall).map(|spec| spec.span.x).collect();
        let edges = self.massing.outer_edges(storey).filter(|_| !spans.is_empty());
        let keys =
            SortedMap::from_iter(edges.filter_map(|edge| Some((edge, self.run_key(storey, edge, floor, roofscape)?))));
        for run in grid::runs(keys.iter().map(|(&edge, &key)| (edge, key))) {
            let RunKey { kind, fits, .. } = keys[&run.first];
            let mut start = 0;
            while start < run.length {
                let first = run.first.along(start);
                let spot = GridPlace::edge(storey, first).spot();
                let exists = |span: u32, fits| {
                    self.picker
                        .exact(&Query { span: Span { x: span, z: 1 }, fits, ..Query::on(kind, storey) }, spot)
                        .is_some()
                };
                // Every storey uses the ground floor's draws, so that wide members stand above each other.
                let is_drawn = self.plan.seed.draw(Purpose::Window, RngKey::edge(0, first).named("wide")) < WIDE_SHARE;
                let suits = |&span: &u32| match fits {
                    Some(_) => exists(span, fits) || (exists(span, None) && !exists(1, fits)),
                    None => exists(span, None) && (is_drawn || !exists(1, None)),
                };
                let length = spans
                    .iter()
                    .copied()
                    .filter(|&span| span as i32 <= run.length - start)
                    .filter(suits)
                    .max()
                    .unwrap_or(1) as i32;
                wide.extend((length > 1).then_some(Run { first, length }));
                start += length;
            }
        }
        wide.into_iter().flat_map(|run| run.edges().map(move |edge| (edge, run))).collect()
    }

    /// The key of an edge, or `None` if the edge needs a member to itself.
    fn run_key(&self, storey: Storey, edge: Edge, floor: &Floor, roofscape: &Roofscape) -> Option<RunKey<'k>> {
        let room = floor.room(edge.square)?;
        let (kind, fits) = match floor.boundary(edge)? {
            Boundary::Wall => (Kind::Wall, None),
            Boundary::Window if !roofscape.crosses(storey, self.edge_frame(storey, edge), 0.0) => {
                (Kind::Window, self.window_sort(storey, edge, room))
            }
            _ => return None,
        };
        let is_overridden =
            self.plan.inside.overrides.iter().any(|entry| (entry.storey, entry.square) == (storey, edge.square));
        let has_socket = self.plan.sockets.iter().any(|socket| (socket.storey, socket.edge) == (storey, edge));
        let is_plain = !is_overridden && !has_socket && !self.massing.is_attic(storey, edge.square);
        is_plain.then(|| RunKey {
            kind,
            fits,
            room,
            room_beyond: floor.room(edge.beyond()),
            is_jettied: self.massing.is_jettied(storey, edge),
        })
    }
}

/// What the edges of one wide member have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RunKey<'k> {
    kind: Kind,
    fits: Option<&'k str>,
    room: RoomIndex,
    /// The porch, balcony or terrace in front of the wall.
    room_beyond: Option<RoomIndex>,
    is_jettied: bool,
}
