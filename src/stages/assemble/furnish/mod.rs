//! Furnishes each room by the kit's rules.
//!
//! A rule names a sort of furniture and a sort of place, such as a corner. [`rules`] follows the rules in order.
//! [`candidates`] lists the positions of that sort, best first, with help from [`along_walls`], [`along_axis`] and
//! [`by_hosts`].
//! [`room_floor`] accepts the first position where the piece touches nothing, and still leaves a body a path between
//! the room's openings. [`points`] then adds the finished room to the assembly.

mod along_axis;
mod along_walls;
mod by_hosts;
mod candidates;
mod piece;
mod points;
mod room_floor;
mod rules;

use super::GridPlace;
use super::assembler::Assembler;
use super::walls::Walls;
use crate::input::kit::{Kind, Place};
use crate::input::plan::{LayoutKind, Programme, RoomKind};
use crate::stages::layout::{Room, RoomIndex};
use crate::support::fault::{Code, Fault};
use crate::support::grid::Square;
use crate::support::rng::{Purpose, RngKey};
use crate::support::sorted::SortedSet;
use along_walls::WallSegment;
use room_floor::{Obstacles, RoomFeatures, RoomFloor};
use rules::ActiveRule;

/// A house whose condition is under this is neglected.
const MIN_KEPT_CONDITION: f32 = 0.6;

/// The state of one room while it is furnished.
struct Furnisher<'f, 'a, 'k> {
    house: &'f Assembler<'a, 'k>,
    room: &'a Room,
    wall_segments: Vec<WallSegment<'k>>,
    floor: RoomFloor<'k>,
    /// How neglected the house is, from 0 for a kept house to 1 for a ruin.
    neglect: f32,
}

impl<'k> Assembler<'_, 'k> {
    /// Places the furniture that the plan forces and, in a furnished house, the furniture that the kit's rules give.
    pub fn furnish(&mut self, walls: &Walls<'k>) {
        let body = self.body;
        let layout = self.layout;
        let is_furnished = self.plan.inside.is_furnished;
        self.out.stands =
            layout.rooms.iter().map(|room| self.point(room.storey, self.clear_square(room).middle())).collect();
        let forced: Vec<_> = self.forced_members().filter(|(.., member)| member.spec.kind == Kind::Furniture).collect();
        if !is_furnished && forced.is_empty() {
            return;
        }
        let mut unserved_chimneys = SortedSet::new();
        if is_furnished {
            unserved_chimneys.extend(self.plan.chimneys.iter().copied());
        }
        let rules = ActiveRule::all(&self.kit.rules, self.plan.look.state);
        let second_uses = second_uses(&layout.rooms, self.plan.inside.programme.as_deref());
        let neglect = (1.0 - self.plan.look.state / MIN_KEPT_CONDITION).max(0.0);
        let mut features = RoomFeatures::by_room(&self.out, layout.rooms.len());
        for &storey in layout.floors.keys() {
            let obstacles = Obstacles::new(&self.out, self.size.floor_height(storey), body);
            for (index, room) in layout.rooms.iter().enumerate().filter(|(_, room)| room.storey == storey) {
                let floor =
                    RoomFloor::new(self, RoomIndex(index), std::mem::take(&mut features[index]), &obstacles, body);
                let wall_segments = along_walls::wall_segments(self, walls, room);
                let mut furnisher = Furnisher { house: self, room, wall_segments, floor, neglect };
                let mut used_overrides = Vec::new();
                for &(override_index, entry, member) in &forced {
                    let is_in_room = entry.storey == storey && room.squares.contains(&entry.square);
                    if is_in_room
                        && furnisher.force(member, GridPlace { storey, square: entry.square, side: entry.side })
                    {
                        used_overrides.push(override_index);
                    }
                }
                if is_furnished {
                    let extra_uses = second_uses.iter().filter(|(host, _)| *host == index).map(|&(_, kind)| kind);
                    let uses: Vec<RoomKind> = [self.use_of(room)].into_iter().chain(extra_uses).collect();
                    furnisher.follow_rules(&rules, &uses, &mut unserved_chimneys);
                }
                let floor = furnisher.floor;
                self.used_overrides.extend(used_overrides);
                self.install(floor);
            }
        }
        self.report_furniture(unserved_chimneys);
    }

    /// The kind that a room is furnished as. A plain `room` is a bedroom upstairs, and elsewhere gets a kind at random.
    /// One that a programme had no rule for is furnished as a hall.
    fn use_of(&self, room: &Room) -> RoomKind {
        use RoomKind::*;
        let drawn = || self.plan.seed.rank(Purpose::Furniture, RngKey::square(room.storey, room.anchor)) as usize >> 8;
        match room.kind {
            Room if self.plan.inside.layout == LayoutKind::Programme => Hall,
            Room if room.storey > 0 => Bedroom,
            Room => [Living, Kitchen, Store][drawn() % 3],
            kind => kind,
        }
    }

    /// Adds a fault for each chimney that got no hearth, and one if any furniture was borrowed from the built-in kit.
    fn report_furniture(&mut self, unserved_chimneys: SortedSet<Square>) {
        let has_hearth_rule = self.kit.rules.iter().any(|rule| rule.places == [Place::Chimney] && rule.chance > 0.0);
        if has_hearth_rule {
            for square in unserved_chimneys {
                let message = format!("no hearth fits under the chimney of {:?} on square {square}", self.plan.name);
                let hint = "move the chimney to a square with a bare wall, clear of doors and stairs";
                let places = vec![self.site.place(self.point(0, square.middle()))];
                self.faults.push(Fault { places, ..Fault::new(Code::NoHearth, message, hint).at(&self.plan.source) });
            }
        }
        if let Some(first) = self.out.placements.iter().find(|placement| self.kit.is_borrowed(placement.member)) {
            let message = "the kit lacks some furniture, and borrows the built-in kit's";
            let hint = "add members of kind furniture, or extend a manifest of them; `housegen kit init` drafts one";
            let places = vec![self.site.place(first.frame.origin)];
            self.faults.push(Fault { places, ..Fault::new(Code::BorrowedFurniture, message, hint) });
        }
    }
}

/// The index of each room that has a second use, with that use. A house with no kitchen cooks in its living room, and a
/// house with no bedroom sleeps where it can, unless its programme has no such room.
fn second_uses(rooms: &[Room], programme: Option<&Programme>) -> Vec<(usize, RoomKind)> {
    use RoomKind::*;
    let last = |kind: RoomKind| rooms.iter().rposition(|room| room.kind == kind);
    let uses = [(Kitchen, &[Living, Inn][..]), (Bedroom, &[Living, Kitchen, Landing])];
    let missing = uses.into_iter().filter(|&(kind, _)| {
        last(kind).or(last(Room)).is_none() && programme.is_none_or(|programme| programme.rule_for(kind).is_some())
    });
    missing.filter_map(|(kind, hosts)| Some((hosts.iter().copied().find_map(last)?, kind))).collect()
}
