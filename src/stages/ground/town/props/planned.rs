//! Places the props that the plans give, and scatters those of the plans' areas.

use glam::{DVec2, Vec3Swizzles};

use super::claims::Backing;
use super::placer::{Choice, Draws, KeyedRule, Placer};
use super::public::stations;
use crate::input::kit::{OutdoorPlace, OutdoorRule};
use crate::input::plan::{Area, Header, PlannedProp};
use crate::stages::ground::plan::{Stand, Unplaced};
use crate::support::geometry::{Extent, nearest_on_segment};

/// How far a prop may be moved to find room, in metres, in the order that they are tried.
const SHIFTS: [f64; 3] = [0.7, 1.4, 2.2];
/// The number of directions that each shift is tried in.
const DIRECTIONS: u32 = 8;
/// The sizes that a prop is tried at, since a tree's crown must clear the houses.
const SIZES: [f64; 3] = [1.0, 0.75, 0.5];
/// A prop that is at least this many metres wide and high is taken for a tree, which may be made smaller.
const MIN_TREE_SIZE: f32 = 2.5;
/// A prop faces a way that is within this many metres.
const FACING_DISTANCE: f64 = 6.0;
/// A line is reported if less than this share of it is placed.
const MIN_PLACED_SHARE: f64 = 0.5;

/// The rule that places one sort of prop wherever it is tried.
fn rule_for(sort: &str, every: f64, header: &Header) -> OutdoorRule {
    OutdoorRule {
        put: sort.into(),
        place: OutdoorPlace::Open,
        uses: Vec::new(),
        condition: [0.0, 1.0],
        chance: 1.0,
        count: 1,
        every,
        gate: None,
        point: None,
        source: header.source.clone(),
    }
}

impl Placer<'_> {
    /// Places the plans' props, and returns those that found no room. Fences go first, since they cannot be moved.
    pub fn place_planned(&mut self, props: &[PlannedProp]) -> Vec<Unplaced> {
        let (fences, others): (Vec<_>, Vec<_>) =
            props.iter().partition(|prop| prop.points.len() > 1 && prop.every.is_none());
        let mut unplaced = Vec::new();
        for prop in fences.into_iter().chain(others) {
            if self.place_one(prop) < MIN_PLACED_SHARE {
                let point = prop.points[prop.points.len() / 2];
                let at = point.extend(self.setting.relief.height(point)).xzy();
                unplaced.push(Unplaced { sort: prop.put.clone(), name: prop.header.name.clone(), at });
            }
        }
        self.planned_count = self.props.len();
        unplaced
    }

    /// Returns the share of the prop, or of its line, that found room.
    fn place_one(&mut self, prop: &PlannedProp) -> f64 {
        let rule = rule_for(&prop.put, 0.0, &prop.header);
        let rule = KeyedRule::new(&rule, 0);
        let choose = |placer: &Self, draws: Draws| {
            let choice = placer.choose(&prop.put, 1.0, draws)?;
            Some(
                choice
                    .scaled(prop.height.map_or(1.0, |height| height / f64::from(choice.member.bounds.max.y).max(0.1))),
            )
        };
        let points = match (&prop.points[..], prop.every) {
            (&[point], _) => vec![point],
            (line, Some(every)) => stations(line, every).map(|(point, _)| point).collect(),
            (line, None) => {
                return choose(self, rule.at_point(line[0])).map_or(0.0, |choice| self.fence_along(choice, line));
            }
        };
        let has_room = |&&point: &&DVec2| {
            choose(self, rule.at_point(point)).is_some_and(|choice| self.place_near(rule, choice, point))
        };
        points.iter().filter(has_room).count() as f64 / points.len() as f64
    }

    /// Places a prop at a point, or as near to it as there is room. Returns whether it did.
    fn place_near(&mut self, rule: KeyedRule, choice: Choice, point: DVec2) -> bool {
        let is_tree = choice.member.bounds.size().min_element() >= MIN_TREE_SIZE;
        let way = self.setting.ways.nearest(point, FACING_DISTANCE).filter(|_| !is_tree);
        let toward_way = way.and_then(|part| (nearest_on_segment(part.ends, point) - point).try_normalize());
        let facing = toward_way.unwrap_or_else(|| rule.at_point(point).direction());
        let direction =
            |index: u32| DVec2::from_angle(std::f64::consts::TAU * f64::from(index) / f64::from(DIRECTIONS));
        let shifts = SHIFTS.into_iter().flat_map(|shift| (0..DIRECTIONS).map(move |index| direction(index) * shift));
        let sizes = &SIZES[..if is_tree { SIZES.len() } else { 1 }];
        [DVec2::ZERO].into_iter().chain(shifts).any(|shift| {
            let stand = Stand { origin: point + shift, facing };
            sizes.iter().any(|&size| self.try_place(rule, choice.scaled(size), stand, Backing::Nothing, None))
        })
    }

    pub fn fill_areas(&mut self, areas: &[Area]) {
        for (index, area) in areas.iter().enumerate() {
            let Some(sort) = &area.put else { continue };
            let tiles = self.setting.tiles;
            let extent = Extent::around(area.rings[0].iter().copied()).grown(area.width.unwrap_or(0.0));
            let rule = rule_for(sort, area.every, &area.header);
            self.scatter(KeyedRule::new(&rule, 0), extent.cells().filter(|tile| tiles.contains(tile)), Some(index));
        }
    }
}
