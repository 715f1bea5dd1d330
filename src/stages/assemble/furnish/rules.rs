//! Follows the kit's rules in one room.

use arrayvec::ArrayVec;

use super::Furnisher;
use super::candidates::{Candidate, Target};
use super::piece::{FurniturePiece, PosedMember};
use crate::input::kit::{Kind, Member, Place, Query, Rule};
use crate::input::plan::RoomKind;
use crate::stages::assemble::GridPlace;
use crate::stages::layout::Room;
use crate::support::grid::Square;
use crate::support::rng::{Purpose, RngKey};
use crate::support::sorted::{SortedSet, StableSort};

/// The share of the inessential furniture that is missing from a ruin.
const RUIN_LOSS_SHARE: f32 = 0.6;
/// The smaller scale at which an essential piece is tried, before a room is left without it.
const FALLBACK_SCALE: f32 = 0.86;
/// How many squares from its chimney a hearth may stand, if a door or a stair has taken its place.
const MAX_FLUE_OFFSET: f32 = 2.0;

/// A rule that applies to a house in its condition.
pub struct ActiveRule<'k> {
    rule: &'k Rule,
    /// How many earlier rules of the kit put the same sort of furniture.
    earlier: i32,
}

impl<'k> ActiveRule<'k> {
    /// The rules that apply to a house whose condition is `state`, in the kit's order.
    pub fn all(rules: &'k [Rule], state: f32) -> Vec<Self> {
        let applying =
            rules.iter().enumerate().filter(|(_, rule)| (rule.condition[0]..=rule.condition[1]).contains(&state));
        let earlier = |index: usize| rules[..index].iter().filter(|other| other.put == rules[index].put).count() as i32;
        applying.map(|(index, rule)| Self { rule, earlier: earlier(index) }).collect()
    }

    /// The key for the rule's draws. It depends on the room or host (`within`) and on what the rule puts, but not on
    /// the rule's index. So a new rule moves only the pieces that it displaces.
    fn spot(&self, within: RngKey) -> RngKey {
        within.named(&self.rule.put).and(self.earlier)
    }
}

impl<'k> Furnisher<'_, '_, 'k> {
    pub(super) fn draw(&self, spot: RngKey) -> f32 {
        self.house.plan.seed.draw(Purpose::Furniture, spot)
    }

    /// Follows each rule that is for one of the room's `uses`. A chimney that gets its hearth is taken out of
    /// `unserved_chimneys`.
    pub(super) fn follow_rules(
        &mut self,
        rules: &[ActiveRule<'k>],
        uses: &[RoomKind],
        unserved_chimneys: &mut SortedSet<Square>,
    ) {
        let room = RngKey::square(self.room.storey, self.room.anchor);
        for active in rules {
            let rule = active.rule;
            let is_for_room = rule.rooms.is_empty() || rule.rooms.iter().any(|kind| uses.contains(kind));
            if !is_for_room {
                continue;
            }
            if rule.places == [Place::Chimney] {
                unserved_chimneys.retain(|&chimney| {
                    !self.place_hearth(rule, chimney, active.spot(room).and(chimney.x).and(chimney.z))
                });
            } else if rule.places[0].has_host() {
                for host in 0..self.floor.pieces.len() {
                    let piece = &self.floor.pieces[host];
                    if rule.by.iter().any(|word| piece.fits() == word) {
                        self.follow(rule, Target::Host(host), active.spot(piece.spot));
                    }
                }
            } else {
                self.follow(rule, Target::Room, active.spot(room));
            }
        }
    }

    /// Puts a hearth under a chimney, and returns whether this room now has one for it. The top storey is the last
    /// chance, so there the hearth may stand a little aside.
    fn place_hearth(&mut self, rule: &'k Rule, chimney: Square, spot: RngKey) -> bool {
        let Room { storey, ref squares, .. } = *self.room;
        let reach = if self.house.massing.has_floor(storey + 1, chimney)
            && self.house.massing.is_indoors(storey + 1, chimney)
        {
            0.0
        } else {
            MAX_FLUE_OFFSET
        };
        let distance = |square: Square| square.middle().distance(chimney.middle());
        let serves_chimney =
            |piece: &FurniturePiece| piece.is_forced && piece.fits() == rule.put && distance(piece.at().square) <= 1.0;
        if self.floor.pieces.iter().any(serves_chimney) {
            return true;
        }
        if storey < 0 || !squares.contains(&chimney) || !self.house.massing.is_indoors(storey, chimney) {
            return false;
        }
        let mut near: Vec<Square> = squares.iter().copied().filter(|&square| distance(square) <= reach).collect();
        near.stable_sort_by_key(|&square| distance(square).to_bits());
        near.into_iter().any(|square| self.follow(rule, Target::Square(square, None), spot))
    }

    /// Places as many pieces as a rule asks for at one target. Returns `false` only if a piece did not fit, and none
    /// had been placed before it.
    fn follow(&mut self, rule: &'k Rule, target: Target, spot: RngKey) -> bool {
        let query = Query { fits: Some(&rule.put), ..Query::on(Kind::Furniture, self.room.storey) };
        let area = self.room.squares.len() as f32 * self.house.size.square * self.house.size.square;
        let count = rule.per.map_or(rule.count, |per| ((area / per) as u32).clamp(1, rule.count));
        let chance = rule.chance * if rule.is_essential { 1.0 } else { 1.0 - RUIN_LOSS_SHARE * self.neglect };
        let count_before = self.floor.pieces.len();
        // Forced pieces count toward the rule, so a room with a forced bed gets no second one.
        let forced = self
            .floor
            .pieces
            .iter()
            .filter(|piece| piece.is_forced && piece.fits() == rule.put && target.contains(piece.at()));
        for piece_spot in (forced.count() as u32..count).map(|number| spot.and(number as i32)) {
            if chance < 1.0 && self.draw(piece_spot) >= chance {
                continue;
            }
            // The chairs at one table share a draw, so that they match. Other pieces, such as pots on a shelf, each get
            // a separate draw.
            let member_spot = if matches!(rule.places[0], Place::At | Place::Rows) { spot } else { piece_spot };
            let members = self.house.picker.ranked(&query, member_spot);
            let tries = rule.places.iter().flat_map(|&place| members.iter().map(move |&member| (place, member)));
            let may_shrink = rule.is_essential && self.floor.pieces.len() == count_before && !rule.places[0].has_host();
            let scales: &[f32] = if may_shrink { &[1.0, FALLBACK_SCALE] } else { &[1.0] };
            let is_placed = scales.iter().any(|&scale| {
                tries.clone().any(|(place, member)| self.place((member, scale), Some(rule), place, target, piece_spot))
            });
            if !is_placed {
                return self.floor.pieces.len() > count_before;
            }
        }
        true
    }

    /// Places a member that the plan forces in the square of `at`, with its back to the side of `at`. The first rule
    /// for that sort of furniture says how. Returns whether the member fitted.
    pub(super) fn force(&mut self, member: &'k Member, at: GridPlace) -> bool {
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
            .any(|&place| self.place((member, 1.0), rule, place, Target::Square(at.square, at.side), at.spot()));
        if is_placed && let Some(piece) = self.floor.pieces.last_mut() {
            piece.is_forced = true;
        }
        is_placed
    }

    /// Places a member, at the given scale, in the first candidate position that the floor accepts. Returns whether
    /// there was one.
    fn place(
        &mut self,
        (member, scale): (&'k Member, f32),
        rule: Option<&'k Rule>,
        place: Place,
        target: Target,
        spot: RngKey,
    ) -> bool {
        let lean = || 2.0 * self.draw(spot.named("skew")) - 1.0;
        let Some(posed) = PosedMember::new(member, scale, place, self.house.size, lean, self.neglect) else {
            return false;
        };
        let host = if let Target::Host(host) = target { Some(host) } else { None };
        let try_candidate = |candidate: Candidate| {
            let mut footprints = ArrayVec::<_, 2>::new();
            footprints.push(posed.footprint(candidate, rule));
            if let Some(twin) = candidate.twin(posed.size) {
                footprints.push(posed.footprint(twin, rule));
            }
            Some((self.floor.fit(&footprints, host)?, candidate))
        };
        let Some((approval, candidate)) = self.first_candidate(place, target, posed.size, rule, spot, try_candidate)
        else {
            return false;
        };
        let positions = [candidate].into_iter().chain(candidate.twin(posed.size));
        self.floor.take(
            positions.map(|candidate| posed.piece(candidate, rule, self.room.storey, spot)),
            approval,
            host,
        );
        true
    }
}
