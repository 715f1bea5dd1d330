//! Furnishes each room by the kit's rules.
//!
//! A rule names a thing and a sort of place. `berths` lists the places of that sort, best first, and `floor` takes the
//! first where the piece touches nothing and still leaves a body its way between the openings.

mod berths;
mod floor;
mod piece;
mod points;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::At;
use super::assembler::Assembler;
use super::walls::Walls;
use crate::draw::{Purpose, Spot};
use crate::fault::{Code, Fault};
use crate::grid::Square;
use crate::kit::{Kind, Member, Place, Query, Rule};
use crate::layout::{Room, RoomIndex};
use crate::plan::RoomKind;
use crate::runtime::Shape;
use berths::Aim;
use floor::Floor;
use piece::{Piece, Shaped};

/// The state of a house under which it starts to be neglected.
const KEPT: f32 = 0.6;
/// The share of what is not essential that is gone from a ruin.
const LOST: f32 = 0.6;
/// The scale at which an essential piece is tried, before a room goes without.
const SQUEEZED: f32 = 0.86;
/// Squares from its chimney that a hearth may stand, where a door or a stair has taken its place.
const FLUE: f32 = 2.0;

/// One room, while it is furnished.
struct Furnisher<'f, 'a, 'k> {
    house: &'f Assembler<'a, 'k>,
    walls: &'f Walls<'k>,
    room: &'a Room,
    floor: Floor<'k>,
    /// From 0 to 1.
    neglect: f32,
}

impl<'k> Assembler<'_, 'k> {
    pub fn furnish(&mut self, walls: &Walls<'k>, body: Shape) {
        let (layout, is_furnished) = (self.layout, self.plan.inside.is_furnished);
        self.out.stands =
            layout.rooms.iter().map(|room| self.point(room.storey, layout.clear_square(room).middle())).collect();
        let forced: Vec<_> = self.forced_members().filter(|(.., member)| member.spec.kind == Kind::Furniture).collect();
        if !is_furnished && forced.is_empty() {
            return;
        }
        let mut cold: BTreeSet<Square> = self.plan.chimneys.iter().copied().filter(|_| is_furnished).collect();
        for &storey in layout.floors.keys() {
            let obstacles = self.out.obstacles(self.size.floor_height(storey), body);
            for (index, room) in layout.rooms.iter().enumerate().filter(|(_, room)| room.storey == storey) {
                let (floor, neglect) = (
                    Floor::new(self, RoomIndex(index), &obstacles, body),
                    (1.0 - self.plan.look.state / KEPT).max(0.0),
                );
                let mut furnisher = Furnisher { house: self, walls, room, floor, neglect };
                let own =
                    forced.iter().filter(|(_, own, _)| own.storey == storey && room.squares.contains(&own.square));
                let placed = own.filter(|(_, own, member)| {
                    furnisher.force(member, At { storey, square: own.square, side: own.side })
                });
                let used: Vec<usize> = placed.map(|(index, ..)| *index).collect();
                if is_furnished {
                    furnisher.follow_rules(&self.uses_of(index), &mut cold);
                }
                let floor = furnisher.floor;
                self.used_overrides.extend(used);
                self.install(floor);
            }
        }
        self.report_furniture(cold);
    }

    /// A house with no kitchen cooks in its living room, and one with no bedroom sleeps where it can.
    fn uses_of(&self, index: usize) -> Vec<RoomKind> {
        use RoomKind::*;
        let (rooms, room) = (&self.layout.rooms, &self.layout.rooms[index]);
        let drawn = || self.plan.seed.rank(Purpose::Furniture, Spot::square(room.storey, room.anchor)) as usize >> 8;
        let own = match room.kind {
            Room if room.storey > 0 => Bedroom,
            Room => [Living, Kitchen, Store][drawn() % 3],
            kind => kind,
        };
        let is_host = |lacked: RoomKind, hosts: &[RoomKind]| {
            let host = hosts.iter().find_map(|&kind| rooms.iter().rposition(|room| room.kind == kind));
            host == Some(index) && rooms.iter().all(|room| room.kind != lacked && room.kind != Room)
        };
        let more = [(Kitchen, &[Living, Inn][..]), (Bedroom, &[Living, Kitchen, Landing])];
        [own]
            .into_iter()
            .chain(more.into_iter().filter(|(lacked, hosts)| is_host(*lacked, hosts)).map(|(kind, _)| kind))
            .collect()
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

impl<'k> Furnisher<'_, '_, 'k> {
    fn draw(&self, spot: Spot) -> f32 {
        self.house.plan.seed.draw(Purpose::Furniture, spot)
    }

    /// A rule's draws are keyed by its room, its thing and its host, so a new rule moves only what it displaces.
    fn follow_rules(&mut self, uses: &[RoomKind], cold: &mut BTreeSet<Square>) {
        let (rules, room, state) = (&self.house.kit.rules, self.room, self.house.plan.look.state);
        for (index, rule) in rules.iter().enumerate() {
            let holds = rule.rooms.is_empty() || rule.rooms.iter().any(|kind| uses.contains(kind));
            if !holds || !(rule.condition[0]..=rule.condition[1]).contains(&state) {
                continue;
            }
            let earlier = rules[..index].iter().filter(|other| other.put == rule.put).count();
            let spot = Spot::square(room.storey, room.anchor).named(&rule.put).and(earlier as i32);
            if rule.places == [Place::Chimney] {
                cold.retain(|&chimney| !self.light(rule, chimney, spot.and(chimney.x).and(chimney.z)));
            } else if rule.places[0].has_host() {
                let hosts = self
                    .floor
                    .pieces
                    .iter()
                    .enumerate()
                    .filter(|(_, own)| rule.by.iter().any(|word| own.fits() == word));
                for (host, spot) in
                    hosts.map(|(host, own)| (host, own.spot.named(&rule.put).and(earlier as i32))).collect::<Vec<_>>()
                {
                    self.follow(rule, Aim::Host(host), spot);
                }
            } else {
                self.follow(rule, Aim::Room, spot);
            }
        }
    }

    /// Puts a hearth under a chimney. The highest room there is the last chance, so there its flue may slant.
    fn light(&mut self, rule: &'k Rule, chimney: Square, spot: Spot) -> bool {
        let Room { storey, ref squares, .. } = *self.room;
        let reach = if self.house.plan.massing.has(storey + 1, chimney) { 0.0 } else { FLUE };
        let aside = |square: Square| square.middle().distance(chimney.middle());
        let mut places: Vec<Square> = squares.iter().copied().filter(|&own| aside(own) <= reach).collect();
        places.sort_by_key(|&own| aside(own).to_bits());
        let is_its_own = |own: &Piece| own.is_forced && own.fits() == rule.put && aside(own.at().square) <= 1.0;
        self.floor.pieces.iter().any(is_its_own)
            || storey >= 0
                && squares.contains(&chimney)
                && places.into_iter().any(|own| self.follow(rule, Aim::Square(own, None), spot))
    }

    /// Whether it placed anything.
    fn follow(&mut self, rule: &'k Rule, aim: Aim, spot: Spot) -> bool {
        let query = Query { fits: Some(&rule.put), ..Query::on(Kind::Furniture, self.room.storey) };
        let area = self.room.squares.len() as f32 * self.house.size.square * self.house.size.square;
        let count = rule.per.map_or(rule.count, |per| ((area / per) as u32).clamp(1, rule.count));
        let chance = rule.chance * if rule.is_essential { 1.0 } else { 1.0 - LOST * self.neglect };
        let before = self.floor.pieces.len();
        // What the plan has forced counts, so a room with a forced bed gets no second.
        let forced =
            self.floor.pieces.iter().filter(|own| own.is_forced && own.fits() == rule.put && aim.takes_in(own.at()));
        for own in (forced.count() as u32..count).map(|number| spot.and(number as i32)) {
            if self.draw(own) >= chance {
                continue;
            }
            // The chairs at one table match, and the pots on one shelf do not.
            let members = self.house.picker.ranked(&query, if rule.places[0] == Place::At { spot } else { own });
            let tries = rule.places.iter().flat_map(|&place| members.iter().map(move |&member| (place, member)));
            let is_squeezed = rule.is_essential && self.floor.pieces.len() == before && !rule.places[0].has_host();
            let mut sizes = [1.0].into_iter().chain(is_squeezed.then_some(SQUEEZED));
            if !sizes.any(|size| {
                tries.clone().any(|(place, member)| self.place((member, size), Some(rule), place, aim, own))
            }) {
                return self.floor.pieces.len() > before;
            }
        }
        true
    }

    /// In that square, and with its back to that side. It goes by the first rule that puts its like.
    fn force(&mut self, member: &'k Member, at: At) -> bool {
        let rule = self.house.kit.rules.iter().find(|rule| member.spec.fits.as_ref() == Some(&rule.put));
        let places: &[Place] = match (rule.map(|rule| rule.places[0]), at.side) {
            (Some(Place::Hung), _) => &[Place::Hung],
            (Some(Place::Floor), _) => &[Place::Floor],
            (Some(Place::Chimney), _) => &[Place::Chimney],
            (_, Some(_)) => &[Place::Wall],
            (_, None) => &[Place::Middle, Place::Wall],
        };
        let is_placed = places
            .iter()
            .any(|&place| self.place((member, 1.0), rule, place, Aim::Square(at.square, at.side), at.spot()));
        self.floor.pieces.last_mut().filter(|_| is_placed).map(|piece| piece.is_forced = true).is_some()
    }

    fn place(
        &mut self,
        (member, scale): (&'k Member, f32),
        rule: Option<&'k Rule>,
        place: Place,
        aim: Aim,
        spot: Spot,
    ) -> bool {
        let lean = 2.0 * self.draw(spot.named("skew")) - 1.0;
        let Some(shaped) = Shaped::new(member, scale, place, self.house.size, lean, self.neglect) else { return false };
        let host = if let Aim::Host(host) = aim { Some(host) } else { None };
        self.berths(place, aim, shaped.size(), rule, spot).into_iter().any(|berth| {
            let berths = [Some(berth), berth.twin(shaped.size())].into_iter().flatten();
            self.floor.take(berths.map(|berth| shaped.in_berth(berth, rule, self.room.storey, spot)).collect(), host)
        })
    }
}
