//! Tiles each run of outer wall with members of any span, and chooses the windows that a room's programme asks for.

use glam::Vec3;

use super::assembler::{Assembler, shifted};
use super::roof::Roofscape;
use super::walls::Bay;
use super::{GridPlace, Owner, Placement};
use crate::format::shapes::Aabb;
use crate::input::kit::{Choice, Height, Kind, Query, Span, Spec};
use crate::input::plan::LayoutKind;
use crate::input::plan::programme::{Programme, RoomRule};
use crate::stages::layout::{Boundary, Floor, RoomIndex};
use crate::support::grid::{self, Edge, Run, Storey};
use crate::support::rng::{Purpose, RngKey};
use crate::support::sorted::{SortedMap, SortedSet};

/// The share of the places with room for a wide member that get one, if the kit also has members of one square.
const WIDE_SHARE: f32 = 0.5;

impl<'k> Assembler<'_, 'k> {
    /// The programme of the building's use. The `rows` layout has none.
    fn programme(&self) -> Option<&'k Programme> {
        self.kit.programmes.get(self.plan.inside.purpose).filter(|_| self.plan.inside.layout != LayoutKind::Rows)
    }

    fn rule_for(&self, room: RoomIndex) -> Option<&'k RoomRule> {
        self.programme()?.rule_for(self.layout.rooms[room.0].kind)
    }

    /// The `fits` of a room's street front, if this edge is part of that.
    pub fn front_of(&self, storey: Storey, edge: Edge, room: RoomIndex) -> Option<&'k str> {
        let faces_street = storey == 0 && self.layout.street_doors.first().is_some_and(|door| door.side == edge.side);
        self.rule_for(room).filter(|_| faces_street)?.front.as_deref()
    }

    /// The `fits` of the windows that a room should have on an edge.
    fn window_sort(&self, storey: Storey, edge: Edge, room: RoomIndex) -> Option<&'k str> {
        self.front_of(storey, edge, room)
            .or_else(|| self.rule_for(room)?.window.as_deref())
            .or_else(|| self.programme()?.window.as_deref())
    }

    /// The member that a room's programme asks for in a bay, if the kit has one. A street front otherwise gets the kit's
    /// largest window.
    pub fn special_window(&self, bay: Bay, query: Query) -> Option<Choice<'k>> {
        let spot = bay.at().spot();
        let fits = Some(self.window_sort(bay.storey, bay.edge, bay.room)?);
        self.picker.exact(&Query { fits, ..query }, spot).or_else(|| {
            self.front_of(bay.storey, bay.edge, bay.room)?;
            let area = |opening: Aabb| (opening.size().x * opening.size().y).to_bits();
            Some(
                self.picker
                    .ranked(&query, spot)
                    .into_iter()
                    .rev()
                    .max_by_key(|member| member.spec.window.map(area))?
                    .into(),
            )
        })
    }

    /// Hangs an awning over a window of a street front, unless a roof or a floor is over it already.
    pub fn awning(&mut self, storey: Storey, edge: Edge, room: RoomIndex) {
        let is_sheltered = self.massing.wing(edge.beyond()).is_some() || !self.massing.has(storey + 1, edge.square);
        if self.front_of(storey, edge, room).is_some() && !is_sheltered {
            let at = GridPlace::edge(storey, edge);
            let query = Query::on(Kind::Awning, storey);
            if let Some(choice) = self.forced(&query, at).or_else(|| self.picker.any(&query, at.spot())) {
                // Under a jetty, the awning hangs from the beam at its front, clear of the braces.
                let reach = if self.massing.is_jettied(storey + 1, edge) { self.size.jetty() } else { 0.0 };
                self.show(Placement::new(
                    choice,
                    at,
                    shifted(self.edge_frame(storey, edge), Vec3::Z * reach),
                    Owner::Shell,
                ));
            }
        }
    }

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
