//! The windows that a room's programme asks for, such as a shop's front, and the awnings over them.

use glam::Vec3;

use super::assembler::{Assembler, shifted};
use super::walls::Bay;
use super::{GridPlace, Owner, Placement};
use crate::format::shapes::Aabb;
use crate::input::kit::{Choice, Kind, Query};
use crate::input::plan::LayoutKind;
use crate::input::plan::programme::{Programme, RoomRule};
use crate::stages::layout::RoomIndex;
use crate::support::grid::{Edge, Storey};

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
    pub fn window_sort(&self, storey: Storey, edge: Edge, room: RoomIndex) -> Option<&'k str> {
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
}
