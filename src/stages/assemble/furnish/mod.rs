//! Furnishes each room by the kit's rules.
//!
//! Each of the `rules` names a thing and a sort of place. `berths` offers the places of that sort, best first, and
//! `floor` takes the first where the piece touches nothing and still leaves a body its way between the openings.

mod along_walls;
mod berths;
mod by_hosts;
mod floor;
mod piece;
mod points;
mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::At;
use super::assembler::Assembler;
use super::walls::Walls;
use crate::input::kit::{Kind, Place};
use crate::input::plan::RoomKind;
use crate::stages::layout::{Room, RoomIndex};
use crate::support::fault::{Code, Fault};
use crate::support::grid::Square;
use crate::support::rng::{Purpose, Spot};
use along_walls::Backing;
use floor::{Fittings, Floor};
use rules::Clause;

/// The state of a house under which it starts to be neglected.
const KEPT: f32 = 0.6;

/// One room, while it is furnished.
struct Furnisher<'f, 'a, 'k> {
    house: &'f Assembler<'a, 'k>,
    room: &'a Room,
    backings: Vec<Backing<'k>>,
    floor: Floor<'k>,
    /// From 0 to 1.
    neglect: f32,
}

impl<'k> Assembler<'_, 'k> {
    pub fn furnish(&mut self, walls: &Walls<'k>) {
        let body = self.body;
        let (layout, is_furnished) = (self.layout, self.plan.inside.is_furnished);
        self.out.stands =
            layout.rooms.iter().map(|room| self.point(room.storey, layout.clear_square(room).middle())).collect();
        let forced: Vec<_> = self.forced_members().filter(|(.., member)| member.spec.kind == Kind::Furniture).collect();
        if !is_furnished && forced.is_empty() {
            return;
        }
        let mut cold: BTreeSet<Square> = self.plan.chimneys.iter().copied().filter(|_| is_furnished).collect();
        let (clauses, lodgers) = (Clause::all(&self.kit.rules, self.plan.look.state), lodgers(&layout.rooms));
        let neglect = (1.0 - self.plan.look.state / KEPT).max(0.0);
        let mut fittings = Fittings::by_room(&self.out, layout.rooms.len());
        for &storey in layout.floors.keys() {
            let obstacles = self.out.obstacles(self.size.floor_height(storey), body);
            for (index, room) in layout.rooms.iter().enumerate().filter(|(_, room)| room.storey == storey) {
                let floor = Floor::new(self, RoomIndex(index), std::mem::take(&mut fittings[index]), &obstacles, body);
                let backings = along_walls::backings(self, walls, room);
                let mut furnisher = Furnisher { house: self, room, backings, floor, neglect };
                let own =
                    forced.iter().filter(|(_, own, _)| own.storey == storey && room.squares.contains(&own.square));
                let placed = own.filter(|(_, own, member)| {
                    furnisher.force(member, At { storey, square: own.square, side: own.side })
                });
                let used: Vec<usize> = placed.map(|(index, ..)| *index).collect();
                if is_furnished {
                    let lodgers = lodgers.iter().filter(|(host, _)| *host == index).map(|&(_, kind)| kind);
                    let uses: Vec<RoomKind> = [self.use_of(room)].into_iter().chain(lodgers).collect();
                    furnisher.follow_rules(&clauses, &uses, &mut cold);
                }
                let floor = furnisher.floor;
                self.used_overrides.extend(used);
                self.install(floor);
            }
        }
        self.report_furniture(cold);
    }

    /// A room of no particular kind is given one.
    fn use_of(&self, room: &Room) -> RoomKind {
        use RoomKind::*;
        let drawn = || self.plan.seed.rank(Purpose::Furniture, Spot::square(room.storey, room.anchor)) as usize >> 8;
        match room.kind {
            Room if room.storey > 0 => Bedroom,
            Room => [Living, Kitchen, Store][drawn() % 3],
            kind => kind,
        }
    }

    fn report_furniture(&mut self, cold: BTreeSet<Square>) {
        let has_rule = self.kit.rules.iter().any(|rule| rule.places == [Place::Chimney] && rule.chance > 0.0);
        for square in cold.into_iter().filter(|_| has_rule) {
            let message = format!("no hearth fits under the chimney of {:?} on square {square}", self.plan.name);
            let hint = "move the chimney to a square with a bare wall, clear of doors and stairs";
            let places = vec![self.site.place(self.point(0, square.middle()))];
            self.faults.push(Fault { places, ..Fault::new(Code::NoHearth, message, hint).at(&self.plan.source) });
        }
        if let Some(first) = self.out.placements.iter().find(|own| self.kit.is_borrowed(own.member)) {
            let message = "the kit lacks some furniture, and borrows the built-in kit's";
            let hint = "add members of kind furniture, or extend a manifest of them; `housegen kit init` drafts one";
            let places = vec![self.site.place(first.frame.origin)];
            self.faults.push(Fault { places, ..Fault::new(Code::BorrowedFurniture, message, hint) });
        }
    }
}

/// The rooms that have a second use, and what it is. A house with no kitchen cooks in its living room, and one with no
/// bedroom sleeps where it can.
fn lodgers(rooms: &[Room]) -> Vec<(usize, RoomKind)> {
    use RoomKind::*;
    let last = |kind: RoomKind| rooms.iter().rposition(|room| room.kind == kind);
    let uses = [(Kitchen, &[Living, Inn][..]), (Bedroom, &[Living, Kitchen, Landing])];
    let lacked = uses.into_iter().filter(|&(kind, _)| last(kind).or(last(Room)).is_none());
    lacked.filter_map(|(kind, hosts)| Some((hosts.iter().copied().find_map(last)?, kind))).collect()
}
