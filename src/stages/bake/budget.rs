//! Spends a house's triangles where they are missed most.
//!
//! Pieces that must match step down their ladders together. All start on the lowest rung, and the step up that mends
//! the most error for each triangle is taken, until none fits.

use std::collections::BTreeMap;

use glam::Vec3;

use super::pieces::Piece;
use crate::input::kit::{Aspect, Kind, Member, Model};
use crate::stages::assemble::{Assembly, Owner, Placement};
use crate::support::tolerance::SLIVER_LENGTH;

/// Pieces that would show a seam between two rungs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family<'k> {
    GroundWalls,
    UpperWalls,
    CellarWalls,
    Partitions,
    Floors,
    Roofs,
    Member(&'k str),
}

/// What a family comes to on one rung.
#[derive(Clone, Copy, Default)]
struct Price {
    triangles: usize,
    /// Metres of error, times the square metres that have it, times how much those are looked at.
    loss: f32,
}

/// What a house is drawn with at `lod0`.
pub struct Near<'k> {
    pub pieces: Vec<Piece<'k>>,
    /// For each door.
    pub leaves: Vec<&'k Model>,
    pub error: Deviation,
}

/// Metres from the artist's models that a budget has moved a house's surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// Over the house's surface.
    pub mean: f32,
    /// Of any one member that is still drawn.
    pub worst: f32,
    /// Decorations that are not.
    pub left_off: usize,
}

impl Deviation {
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            mean: self.mean.max(other.mean),
            worst: self.worst.max(other.worst),
            left_off: self.left_off.max(other.left_off),
        }
    }
}

pub struct Prices<'a, 'k> {
    assembly: &'a Assembly<'k>,
    families: BTreeMap<Family<'k>, Vec<Price>>,
}

impl<'k> Family<'k> {
    fn of(placement: &Placement<'k>) -> Self {
        match (placement.member.spec.kind, placement.owner(Aspect::Front)) {
            (kind, Owner::Room(_)) if kind.is_wall() => Self::Partitions,
            (kind, Owner::Nobody) if kind.is_wall() => Self::CellarWalls,
            (kind, _) if kind.is_wall() && placement.at.storey == 0 => Self::GroundWalls,
            (kind, _) if kind.is_wall() || kind == Kind::Gable => Self::UpperWalls,
            (Kind::Slab | Kind::Ceiling | Kind::Deck, _) => Self::Floors,
            (Kind::Slope | Kind::Roof, _) => Self::Roofs,
            _ => Self::Member(&placement.member.spec.name),
        }
    }
}

/// A street is seen by everyone, and its ground floor from close by; a room only by those who go in.
fn attention(placement: &Placement) -> f32 {
    match placement.owner(Aspect::Front) {
        Owner::Shell if placement.at.storey == 0 => 1.0,
        Owner::Shell if matches!(placement.member.spec.kind, Kind::Slope | Kind::Roof) => 0.15,
        Owner::Shell => 0.5,
        Owner::Room(_) | Owner::Nobody => 0.25,
    }
}

/// Of its largest side, before any cut.
fn area(member: &Member, scale: Vec3) -> f32 {
    let size = member.bounds.size() * scale;
    (size.x * size.y).max(size.y * size.z).max(size.z * size.x)
}

/// As the artist made it.
pub fn whole<'k>(assembly: &Assembly<'k>) -> Near<'k> {
    on_rungs(assembly, |_| 0)
}

fn on_rungs<'k>(assembly: &Assembly<'k>, rung: impl Fn(Family) -> usize) -> Near<'k> {
    let (mut worst, mut left_off, mut error_sum, mut area_sum) = (0.0f32, 0, 0.0, 0.0);
    let mut model = |member: &'k Member, family, scale| {
        let (rung, area) = (&member.ladder[rung(family)], area(member, scale));
        (error_sum, area_sum) = (error_sum + rung.error * area, area_sum + area);
        if rung.model.parts.is_empty() {
            left_off += 1;
        } else {
            worst = worst.max(rung.error);
        }
        &*rung.model
    };
    let pieces = assembly.placements.iter().map(|own| Piece::new(own, model(own.member, Family::of(own), own.scale)));
    let pieces = pieces.collect();
    let leaves = assembly.doors.iter().map(|door| model(door.leaf, Family::Member(&door.leaf.spec.name), door.scale));
    Near {
        pieces,
        leaves: leaves.collect(),
        error: Deviation { mean: error_sum / area_sum.max(f32::MIN_POSITIVE), worst, left_off },
    }
}

impl<'a, 'k> Prices<'a, 'k> {
    pub fn new(assembly: &'a Assembly<'k>) -> Self {
        let mut families = BTreeMap::<_, Vec<Price>>::new();
        let mut add = |family, member: &'k Member, weight: f32, count: &dyn Fn(&'k Model) -> usize| {
            let prices = families.entry(family).or_insert_with(|| vec![Price::default(); member.ladder.len()]);
            for (price, rung) in prices.iter_mut().zip(&member.ladder) {
                price.triangles += count(&rung.model);
                price.loss += rung.error * weight;
            }
        };
        for placement in &assembly.placements {
            let weight = attention(placement) * area(placement.member, placement.scale);
            add(Family::of(placement), placement.member, weight, &|model| Piece::new(placement, model).triangles());
        }
        for door in &assembly.doors {
            add(Family::Member(&door.leaf.spec.name), door.leaf, area(door.leaf, door.scale), &Model::triangles);
        }
        Self { assembly, families }
    }

    /// The best house of at most so many triangles, or else the cheapest; and how many it has.
    pub fn within(&self, budget: usize) -> (Near<'k>, usize) {
        let cheapest = |prices: &[Price]| (0..prices.len()).min_by_key(|&rung| prices[rung].triangles).unwrap_or(0);
        let mut rungs: BTreeMap<Family, usize> =
            self.families.iter().map(|(&own, prices)| (own, cheapest(prices))).collect();
        let mut spent: usize = rungs.iter().map(|(family, &rung)| self.families[family][rung].triangles).sum();
        loop {
            let steps = self.families.iter().flat_map(|(&family, prices)| {
                let now = prices[rungs[&family]];
                prices.iter().enumerate().filter_map(move |(rung, next)| {
                    let (cost, gain) = (next.triangles.checked_sub(now.triangles)?, now.loss - next.loss);
                    (gain > 0.0 && spent + cost <= budget).then_some((gain / (cost + 1) as f32, family, rung, cost))
                })
            });
            let Some((_, family, rung, cost)) = steps.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            rungs.insert(family, rung);
            spent += cost;
        }
        let mut near = on_rungs(self.assembly, |family| rungs.get(&family).copied().unwrap_or(0));
        // A painted wall lies on the grid line, and so may a banner that hung clear of the modelled one.
        for piece in near.pieces.iter_mut().filter(|piece| piece.placement.member.spec.kind == Kind::Decoration) {
            let frame = &mut piece.placement.frame;
            frame.origin += frame.turn(Vec3::Z) * SLIVER_LENGTH;
        }
        (near, spent)
    }
}
