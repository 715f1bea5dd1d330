//! Fits a house's `lod0` into a triangle budget, and spends the triangles where they would be missed most.
//!
//! Each member has a chain of LOD steps. Members that must match form a family, and use the same step. Every family
//! starts at its cheapest step. The upgrade that removes the most error for each triangle is then taken, until none
//! fits.

use glam::Vec3;

use super::placed_models::PlacedModel;
use crate::input::kit::{Aspect, Kind, Member, Model};
use crate::stages::assemble::{Assembly, Owner, Placement};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::SLIVER_LENGTH;

/// A group of placements that use the same LOD step, because a seam would show between two different steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family<'k> {
    GroundWalls,
    UpperWalls,
    CellarWalls,
    Partitions,
    Floors,
    Roofs,
    /// Every placement of the member with this name.
    Member(&'k str),
}

/// The cost of drawing a whole family at one LOD step.
#[derive(Clone, Copy, Default)]
struct StepCost {
    triangles: usize,
    /// The error in metres, times the area that has it in square metres, times the [`importance`] of that area.
    weighted_error: f32,
}

/// The models that a house is drawn with at `lod0`.
pub struct Lod0Models<'k> {
    pub models: Vec<PlacedModel<'k>>,
    /// The model of each door's leaf, in the order of the assembly's doors.
    pub leaves: Vec<&'k Model>,
    pub error: Deviation,
}

/// How far a triangle budget has moved a house's surface from the artist's models.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// The mean error of the house's members, weighted by their areas, in metres.
    pub mean: f32,
    /// The largest error of any member that is still drawn, in metres.
    pub worst: f32,
    /// The number of decorations that are no longer drawn.
    pub left_off: usize,
}

impl Deviation {
    /// The larger value of each field.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            mean: self.mean.max(other.mean),
            worst: self.worst.max(other.worst),
            left_off: self.left_off.max(other.left_off),
        }
    }
}

/// The cost of each family of a house at each LOD step.
pub struct CostTable<'a, 'k> {
    assembly: &'a Assembly<'k>,
    families: SortedMap<Family<'k>, Vec<StepCost>>,
}

/// A move of one family to a finer LOD step.
struct Upgrade<'k> {
    family: Family<'k>,
    step: usize,
    extra_triangles: usize,
    /// The weighted error that the move removes for each extra triangle.
    gain_per_triangle: f32,
}

impl<'k> Family<'k> {
    fn of(placement: &Placement<'k>) -> Self {
        match (placement.member.spec.kind, placement.owner(Aspect::Front)) {
            (kind, Owner::Room(_)) if kind.is_wall() => Self::Partitions,
            (kind, Owner::Nobody) if kind.is_wall() => Self::CellarWalls,
            (kind, _) if kind.is_wall() && placement.at.storey == 0 => Self::GroundWalls,
            (kind, _) if kind.is_wall() || kind == Kind::Gable => Self::UpperWalls,
            (Kind::Slab | Kind::Ceiling | Kind::Deck, _) => Self::Floors,
            (kind, _) if kind.is_roofing() => Self::Roofs,
            _ => Self::Member(&placement.member.spec.name),
        }
    }
}

/// How much a placement is looked at, from 0 to 1. Everyone sees the outside of a house, and sees its ground floor from
/// close by. Only those who go in see a room.
fn importance(placement: &Placement) -> f32 {
    match placement.owner(Aspect::Front) {
        Owner::Shell if placement.at.storey == 0 => 1.0,
        Owner::Shell if placement.member.spec.kind.is_roofing() => 0.15,
        Owner::Shell => 0.5,
        Owner::Room(_) | Owner::Nobody => 0.25,
    }
}

/// The area of the largest side of a member's bounds, before the member is cut.
fn area(member: &Member, scale: Vec3) -> f32 {
    let size = member.bounds.size() * scale;
    (size.x * size.y).max(size.y * size.z).max(size.z * size.x)
}

/// The house with every member as the artist made it.
pub fn full_detail<'k>(assembly: &Assembly<'k>) -> Lod0Models<'k> {
    at_steps(assembly, |_| 0)
}

/// The house with each family at the LOD step that `step_of` gives for it.
fn at_steps<'k>(assembly: &Assembly<'k>, step_of: impl Fn(Family) -> usize) -> Lod0Models<'k> {
    let mut error = Deviation::default();
    let mut error_sum = 0.0;
    let mut area_sum = 0.0;
    let mut choose_model = |member: &'k Member, family, scale| {
        let step = &member.lod_chain[step_of(family)];
        let area = area(member, scale);
        error_sum += step.error * area;
        area_sum += area;
        if step.model.parts.is_empty() {
            error.left_off += 1;
        } else {
            error.worst = error.worst.max(step.error);
        }
        &*step.model
    };
    let mut models = Vec::with_capacity(assembly.placements.len());
    for placement in &assembly.placements {
        models
            .push(PlacedModel::new(placement, choose_model(placement.member, Family::of(placement), placement.scale)));
    }
    let mut leaves = Vec::new();
    for door in &assembly.doors {
        leaves.push(choose_model(door.leaf, Family::Member(&door.leaf.spec.name), door.scale));
    }
    error.mean = error_sum / area_sum.max(f32::MIN_POSITIVE);
    Lod0Models { models, leaves, error }
}

impl<'a, 'k> CostTable<'a, 'k> {
    pub fn new(assembly: &'a Assembly<'k>) -> Self {
        let mut families = SortedMap::<_, Vec<StepCost>>::new();
        let mut add = |family, member: &'k Member, weight: f32, triangles: &dyn Fn(&'k Model) -> usize| {
            let costs = families.entry(family).or_insert_with(|| vec![StepCost::default(); member.lod_chain.len()]);
            for (cost, step) in costs.iter_mut().zip(&member.lod_chain) {
                cost.triangles += triangles(&step.model);
                cost.weighted_error += step.error * weight;
            }
        };
        for placement in &assembly.placements {
            let weight = importance(placement) * area(placement.member, placement.scale);
            add(Family::of(placement), placement.member, weight, &|model| {
                PlacedModel::new(placement, model).triangles()
            });
        }
        for door in &assembly.doors {
            add(Family::Member(&door.leaf.spec.name), door.leaf, area(door.leaf, door.scale), &Model::triangles);
        }
        Self { assembly, families }
    }

    /// Chooses the best models that have at most `budget` triangles in all, or the cheapest if none do. Also returns
    /// their number of triangles.
    pub fn fit(&self, budget: usize) -> (Lod0Models<'k>, usize) {
        let cheapest = |costs: &[StepCost]| (0..costs.len()).min_by_key(|&step| costs[step].triangles).unwrap_or(0);
        let mut steps: SortedMap<Family, usize> =
            self.families.iter().map(|(&family, costs)| (family, cheapest(costs))).collect();
        let mut spent: usize = steps.iter().map(|(family, &step)| self.families[family][step].triangles).sum();
        while let Some(upgrade) = self.best_upgrade(&steps, spent, budget) {
            steps.insert(upgrade.family, upgrade.step);
            spent += upgrade.extra_triangles;
        }
        let mut lod0 = at_steps(self.assembly, |family| steps.get(&family).copied().unwrap_or(0));
        // A painted wall lies on the grid line. A banner that hung clear of the modelled wall may lie there too, so
        // decorations move out a little to avoid z-fighting.
        for placed in lod0.models.iter_mut().filter(|placed| placed.placement.member.spec.kind == Kind::Decoration) {
            let frame = &mut placed.placement.frame;
            frame.origin += frame.turn(Vec3::Z) * SLIVER_LENGTH;
        }
        (lod0, spent)
    }

    /// The upgrade from the current `steps` that removes the most error for each triangle, and still fits the budget.
    fn best_upgrade(&self, steps: &SortedMap<Family<'k>, usize>, spent: usize, budget: usize) -> Option<Upgrade<'k>> {
        let upgrades = self.families.iter().flat_map(|(&family, costs)| {
            let current = costs[steps[&family]];
            costs.iter().enumerate().filter_map(move |(step, next)| {
                let extra_triangles = next.triangles.checked_sub(current.triangles)?;
                let gain = current.weighted_error - next.weighted_error;
                let gain_per_triangle = gain / (extra_triangles + 1) as f32;
                let is_useful = gain > 0.0 && spent + extra_triangles <= budget;
                is_useful.then_some(Upgrade { family, step, extra_triangles, gain_per_triangle })
            })
        });
        upgrades.max_by(|a, b| a.gain_per_triangle.total_cmp(&b.gain_per_triangle))
    }
}
