//! Fences yards behind and beside houses, and places props in them.
//!
//! To the rest of the town a yard is one prop against a wall, so it cuts nothing off. Its gate stands open.

use glam::DVec2;

use super::by_houses::WALL_GAP;
use super::claims::Backing;
use super::fences::{pieces, stretched};
use super::placer::{Choice, Draws, KeyedRule, Placer};
use crate::stages::ground::plan::{Prop, Stand};
use crate::stages::ground::town::lots::{Facade, Lot};
use crate::support::outdoors::Outline;
use crate::support::sorted::StableSort;

/// The depths that a yard may have, in metres. The deepest that fits is taken.
const DEPTHS: [f64; 4] = [9.0, 7.0, 5.5, 4.0];
/// The least and the greatest width of a yard, in metres.
const MIN_WIDTH: f64 = 3.8;
const MAX_WIDTH: f64 = 14.0;
/// The most facades of one house that are tried for its yard.
const MAX_FACADES: usize = 3;
/// The number of places in a yard that are tried for each prop.
const TRIES: usize = 8;
/// The gap round a prop that has no collision, such as a bed of vegetables, in metres.
const BED_GAP: f64 = 0.3;

struct Yard {
    /// The middle of the yard's side against the house. It faces away from the house.
    stand: Stand,
    /// Two local corners of the ground inside the fence.
    inside: [DVec2; 2],
    /// The ground that the gate's leaf and the yard's props take.
    taken: Vec<Outline>,
}

/// The yard of each house, if it has one.
pub struct Yards(Vec<Option<Yard>>);

impl Yards {
    pub fn new(houses: usize) -> Self {
        Self((0..houses).map(|_| None).collect())
    }

    /// Gives a yard to each house that has none yet, if the rule applies and there is room.
    pub fn fence(&mut self, placer: &mut Placer, rule: KeyedRule) {
        for (lot, yard) in placer.setting.lots.iter().zip(&mut self.0).filter(|(_, yard)| yard.is_none()) {
            let draws = rule.at_house(lot, 0);
            let Some(fence) = placer.choose_by_rule(rule, draws, || Some(lot)) else { continue };
            let gate = rule.gate.as_ref().and_then(|gate| placer.choose(gate, lot.site.plan.look.state, draws));
            *yard = find_ground(placer, lot).map(|(stand, outside)| {
                let gate = gate.filter(|&gate| opening(gate) >= placer.claims.gap);
                Enclosure { lot, fence, gate, stand, outside }.build(placer)
            });
        }
    }

    pub fn furnish(&mut self, placer: &mut Placer, rule: KeyedRule) {
        for (lot, yard) in placer.setting.lots.iter().zip(&mut self.0) {
            let Some(yard) = yard else { continue };
            for draws in (0..rule.count).map(|attempt| rule.at_house(lot, attempt)) {
                let Some(choice) = placer.choose_by_rule(rule, draws, || Some(lot)) else { continue };
                let placed =
                    (0..TRIES).find_map(|number| yard.try_place(placer, rule, choice, draws.retry(number), lot));
                placer.props.extend(placed);
            }
        }
    }
}

impl Yard {
    fn try_place(&mut self, placer: &Placer, rule: KeyedRule, choice: Choice, draws: Draws, lot: &Lot) -> Option<Prop> {
        let gap = if choice.member.collision.is_empty() { BED_GAP } else { placer.claims.gap };
        let [min, max] = [choice.foot[0] - gap, choice.foot[1] + gap];
        let [least, most] = [self.inside[0] - min, self.inside[1] - max];
        let stand = self.stand.moved(least + (most - least) * DVec2::new(draws.draw("x"), draws.draw("z")));
        let ring = Outline::new(stand.corners([min, max]))?;
        let has_room = least.cmple(most).all() && !self.taken.iter().any(|taken| taken.overlaps(&ring));
        if !has_room || !placer.claims.is_clear_of_houses(stand, choice.crown) {
            return None;
        }
        let prop = placer.seat(rule, choice, stand, Some(lot))?;
        self.taken.extend(Outline::new(stand.corners(choice.foot)));
        Some(prop)
    }
}

/// The clear width through the middle of a gate, in metres.
fn opening(gate: Choice) -> f64 {
    let to_boxes = gate.member.collision.iter().map(|solid| solid.min.x.max(-solid.max.x));
    2.0 * to_boxes.map(f64::from).fold(gate.length() / 2.0, f64::min)
}

/// The ground for a house's yard, as a stand on its wall and two local corners. The back of the house is tried first.
fn find_ground(placer: &Placer, lot: &Lot) -> Option<(Stand, [DVec2; 2])> {
    let off_wall = f64::from(placer.setting.envelope.relief()) + WALL_GAP;
    let mut facades: Vec<&Facade> = lot.facades.iter().filter(|facade| !lot.has_door_on(facade.side)).collect();
    facades.stable_sort_by_key(|facade| {
        (!lot.has_door_on(facade.side.opposite()), std::cmp::Reverse(facade.length as u32))
    });
    // In a terrace, each yard leaves half of the way between it and the next. Beside a wing, it leaves all of it.
    let insets = [placer.claims.gap / 2.0 + WALL_GAP, placer.claims.gap + off_wall];
    for facade in facades.into_iter().take(MAX_FACADES) {
        for depth in DEPTHS {
            for half_width in insets.map(|inset| (facade.length / 2.0 - inset).min(MAX_WIDTH / 2.0)) {
                let corners = [DVec2::new(-half_width, off_wall), DVec2::new(half_width, depth)];
                if 2.0 * half_width >= MIN_WIDTH.max(3.0 * placer.claims.gap)
                    && !placer.setting.ways.is_in_square(facade.stand.to_world(DVec2::Y * depth))
                    && !facade
                        .stand
                        .corners(corners)
                        .into_iter()
                        .any(|corner| placer.setting.areas.at(corner).is_some())
                    && placer.claims.has_room(facade.stand, corners, Backing::Wall)
                {
                    return Some((facade.stand, corners));
                }
            }
        }
    }
    None
}

/// A yard whose fence is about to be built.
struct Enclosure<'a> {
    lot: &'a Lot<'a>,
    fence: Choice<'a>,
    gate: Option<Choice<'a>>,
    stand: Stand,
    /// Two local corners of the yard with its fence.
    outside: [DVec2; 2],
}

impl Enclosure<'_> {
    fn build(self, placer: &mut Placer) -> Yard {
        let [min, max] = self.outside;
        let thickness = self.fence.foot[1].y - self.fence.foot[0].y;
        let [x, z] = (max - thickness / 2.0).to_array();
        let half_gate = self.gate.map_or(placer.claims.gap + thickness, Choice::length).min(2.0 * x) / 2.0;
        // Each run has the outside of the yard in front of it. The side runs start in the wall.
        let runs = [[[-x, 0.0], [-x, z]], [[-x, z], [-half_gate, z]], [[half_gate, z], [x, z]], [[x, z], [x, 0.0]]];
        for ends in runs.map(|run| run.map(|end| self.stand.to_world(end.into()))) {
            for piece in pieces(self.fence, ends) {
                self.add_piece(placer, self.fence, piece);
            }
        }
        let mut taken = Vec::new();
        if let Some(gate) = self.gate {
            self.add_piece(placer, gate, [-half_gate, half_gate].map(|x| self.stand.to_world(DVec2::new(x, z))));
            taken.extend(Outline::new(self.stand.moved(DVec2::Y * z).corners(gate.foot)));
        }
        if let Some(outline) = Outline::new(self.stand.corners(self.outside)) {
            placer.claims.add(outline);
        }
        Yard { stand: self.stand, inside: [min + DVec2::X * thickness, max - thickness], taken }
    }

    fn add_piece(&self, placer: &mut Placer, choice: Choice, ends: [DVec2; 2]) {
        placer.props.extend(stretched(choice, ends, placer.setting.relief, Some(self.lot)));
    }
}
