//! Follows the kit's rules in one room.

use std::collections::BTreeSet;

use arrayvec::ArrayVec;

use super::Furnisher;
use super::berths::{Aim, Berth};
use super::piece::{Piece, Shaped};
use crate::input::kit::{Kind, Member, Place, Query, Rule};
use crate::input::plan::RoomKind;
use crate::stages::assemble::At;
use crate::stages::layout::Room;
use crate::support::grid::Square;
use crate::support::rng::{Purpose, Spot};

/// The share of what is not essential that is gone from a ruin.
const LOST: f32 = 0.6;
/// The scale at which an essential piece is tried, before a room goes without.
const SQUEEZED: f32 = 0.86;
/// Squares from its chimney that a hearth may stand, where a door or a stair has taken its place.
const FLUE: f32 = 2.0;

/// A rule that holds in a house.
pub struct Clause<'k> {
    rule: &'k Rule,
    /// How many of the kit's rules before it put the same thing.
    earlier: i32,
}

impl<'k> Clause<'k> {
    pub fn all(rules: &'k [Rule], state: f32) -> Vec<Self> {
        let holding =
            rules.iter().enumerate().filter(|(_, rule)| (rule.condition[0]..=rule.condition[1]).contains(&state));
        let earlier = |index: usize| rules[..index].iter().filter(|other| other.put == rules[index].put).count() as i32;
        holding.map(|(index, rule)| Self { rule, earlier: earlier(index) }).collect()
    }

    /// Its draws are keyed by its room or its host, and its thing, so a new rule moves only what it displaces.
    fn spot(&self, within: Spot) -> Spot {
        within.named(&self.rule.put).and(self.earlier)
    }
}

impl<'k> Furnisher<'_, '_, 'k> {
    pub(super) fn draw(&self, spot: Spot) -> f32 {
        self.house.plan.seed.draw(Purpose::Furniture, spot)
    }

    pub(super) fn follow_rules(&mut self, clauses: &[Clause<'k>], uses: &[RoomKind], cold: &mut BTreeSet<Square>) {
        let room = Spot::square(self.room.storey, self.room.anchor);
        for clause in clauses
            .iter()
            .filter(|own| own.rule.rooms.is_empty() || own.rule.rooms.iter().any(|kind| uses.contains(kind)))
        {
            let rule = clause.rule;
            if rule.places == [Place::Chimney] {
                cold.retain(|&chimney| !self.light(rule, chimney, clause.spot(room).and(chimney.x).and(chimney.z)));
            } else if rule.places[0].has_host() {
                for host in 0..self.floor.pieces.len() {
                    let own = &self.floor.pieces[host];
                    if rule.by.iter().any(|word| own.fits() == word) {
                        self.follow(rule, Aim::Host(host), clause.spot(own.spot));
                    }
                }
            } else {
                self.follow(rule, Aim::Room, clause.spot(room));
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
            if chance < 1.0 && self.draw(own) >= chance {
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
    pub(super) fn force(&mut self, member: &'k Member, at: At) -> bool {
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
        let lean = || 2.0 * self.draw(spot.named("skew")) - 1.0;
        let Some(shaped) = Shaped::new(member, scale, place, self.house.size, lean, self.neglect) else { return false };
        let host = if let Aim::Host(host) = aim { Some(host) } else { None };
        let fitted = |berth: Berth| {
            let mut stances = ArrayVec::<_, 2>::new();
            stances.push(shaped.stance(berth, rule));
            stances.extend(berth.twin(shaped.size).map(|twin| shaped.stance(twin, rule)));
            Some((self.floor.fit(&stances, host)?, berth))
        };
        let Some((fit, berth)) = self.first_berth(place, aim, shaped.size, rule, spot, fitted) else { return false };
        let berths = [berth].into_iter().chain(berth.twin(shaped.size));
        self.floor.take(berths.map(|berth| shaped.piece(berth, rule, self.room.storey, spot)), fit, host);
        true
    }
}
