//! Chooses a member for a rule, seats it on the ground, and records it.

use std::ops::Deref;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::claims::{Backing, Claims};
use crate::format::cell::CellId;
use crate::format::shapes::Aabb;
use crate::input::kit::{Kind, Kit, Member, OutdoorPlace, OutdoorRule};
use crate::input::plan::Use;
use crate::stages::ground::plan::{Prop, Stand};
use crate::stages::ground::town::areas::Areas;
use crate::stages::ground::town::lots::Lot;
use crate::stages::ground::town::relief::Relief;
use crate::stages::ground::town::ways::Ways;
use crate::stages::site::Envelope;
use crate::support::geometry::{BucketGrid, Extent};
use crate::support::limits::kit::MAX_PROP_REACH;
use crate::support::outdoors::Outline;
use crate::support::rng::{Purpose, RngKey, Seed};
use crate::support::sorted::SortedSet;
use crate::support::tolerance::PROP_CLEARANCE;

/// A member that is at least this many metres tall stands straight on a slope, as a tree or a lamp does. So does one that
/// is narrower than [`MIN_LEANING_WIDTH`]. Any other is sheared to the slope.
const MIN_UPRIGHT_HEIGHT: f32 = 2.9;
const MIN_LEANING_WIDTH: f64 = 1.0;
/// The steepest ground for a prop that people use, and for one that grows or lies there, as rise over run.
const MAX_SLOPE: f64 = 0.16;
const MAX_WILD_SLOPE: f64 = 0.5;
/// The farthest house whose use and state count for a prop that is no house's, in metres.
const MAX_HOUSE_DISTANCE: f64 = 24.0;

/// The town that props are placed in.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub lots: &'a [Lot<'a>],
    pub ways: &'a Ways,
    pub areas: &'a Areas,
    pub relief: &'a Relief,
    pub tiles: &'a SortedSet<CellId>,
    pub kit: &'a Kit,
    pub envelope: Envelope,
}

/// A rule, with the key that its random numbers start from.
#[derive(Clone, Copy)]
pub struct KeyedRule<'a> {
    rule: &'a OutdoorRule,
    key: RngKey,
}

impl<'a> KeyedRule<'a> {
    /// `earlier` is the number of rules before this one that place the same sort.
    pub fn new(rule: &'a OutdoorRule, earlier: usize) -> Self {
        Self { rule, key: RngKey::HOUSE.named(&rule.put).and(earlier as i32) }
    }

    /// The draws for one attempt at a house.
    pub fn at_house(self, lot: &Lot, attempt: u32) -> Draws {
        Draws { seed: lot.site.plan.seed, key: self.key.and(attempt as i32) }
    }

    /// The draws for one place on public ground.
    pub fn at_point(self, point: DVec2) -> Draws {
        let [x, z] = (point * 10.0).round().as_ivec2().to_array();
        Draws { seed: Seed(0), key: self.key.and(x).and(z) }
    }
}

impl Deref for KeyedRule<'_> {
    type Target = OutdoorRule;

    fn deref(&self) -> &OutdoorRule {
        self.rule
    }
}

/// The random numbers of one attempt to place a prop.
#[derive(Clone, Copy)]
pub struct Draws {
    seed: Seed,
    key: RngKey,
}

impl Draws {
    /// A number from 0 up to 1, which is the same each time for the same `name`.
    pub fn draw(self, name: &str) -> f64 {
        self.seed.draw(Purpose::Outdoors, self.key.named(name)).into()
    }

    /// A unit vector in any direction.
    pub fn direction(self) -> DVec2 {
        DVec2::from_angle(self.draw("turn") * std::f64::consts::TAU)
    }

    /// The draws of a further try within this attempt.
    pub fn retry(self, number: usize) -> Self {
        Self { key: self.key.and(number as i32), ..self }
    }
}

/// A member that has been chosen, with its size.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    /// The member's index among the kit's outdoor members.
    pub index: usize,
    pub member: &'a Member,
    /// Two corners of the ground that the member takes: its collision boxes, and all that is drawn below a body's head.
    pub foot: [DVec2; 2],
    /// Two corners of all of the member, seen from above.
    pub crown: [DVec2; 2],
    pub scale: f64,
}

impl Choice<'_> {
    pub fn scaled(self, scale: f64) -> Self {
        let [foot, crown] = [self.foot, self.crown].map(|corners| corners.map(|corner| corner * scale));
        Self { foot, crown, scale: self.scale * scale, ..self }
    }

    /// The member's length along its X.
    pub fn length(self) -> f64 {
        self.foot[1].x - self.foot[0].x
    }
}

pub struct Placer<'a> {
    pub setting: Setting<'a>,
    pub claims: Claims<'a>,
    /// Each of the kit's outdoor members, as it would be chosen.
    choices: Vec<Choice<'a>>,
    /// The index of each lot.
    lots: BucketGrid<usize>,
    pub props: Vec<Prop>,
    /// How many of `props`, from the first, are the plans' own.
    pub planned_count: usize,
}

impl<'a> Placer<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        let Setting { lots, ways, relief, tiles, kit, envelope, .. } = setting;
        let corners = |bounds: Aabb| [bounds.min, bounds.max].map(|corner| corner.xz().as_dvec2());
        let choice = |(index, member): (usize, &'a Member)| {
            let head = envelope.body.height() as f32;
            let points = member.full.parts.iter().flat_map(|part| &part.mesh.vertices).map(|vertex| vertex.position);
            let low = Aabb::around(points.filter(|point| point.y < head).chain([Vec3::ZERO])).grown(0.01);
            let foot = member.collision.iter().copied().fold(low, Aabb::union);
            Choice { index, member, foot: corners(foot), crown: corners(foot.union(member.bounds)), scale: 1.0 }
        };
        let mut by_place = BucketGrid::default();
        for (index, lot) in lots.iter().enumerate() {
            by_place.add(lot.bounds, index);
        }
        Self {
            setting,
            claims: Claims::new(lots, ways, relief, tiles, envelope.body.radius() + PROP_CLEARANCE),
            choices: kit.outdoors.members.iter().enumerate().map(choice).collect(),
            lots: by_place,
            props: Vec::new(),
            planned_count: 0,
        }
    }

    /// The house that is nearest to a point, if any is near.
    pub fn nearest_lot(&self, point: DVec2) -> Option<&'a Lot<'a>> {
        let near =
            self.lots.within(Extent::around([point]).grown(MAX_HOUSE_DISTANCE)).map(|&lot| &self.setting.lots[lot]);
        near.min_by(|a, b| a.bounds.distance(point).total_cmp(&b.bounds.distance(point)))
    }

    /// Tests a rule's chance, and chooses its member. `lot` gives the use and the state that the rule and the member must
    /// suit. Far from any house, those are a sound home's.
    pub fn choose_by_rule<'l>(
        &self,
        rule: KeyedRule,
        draws: Draws,
        lot: impl FnOnce() -> Option<&'l Lot<'l>>,
    ) -> Option<Choice<'a>> {
        if draws.draw("chance") >= rule.chance.into() {
            return None;
        }
        let plan = lot().map(|lot| &lot.site.plan);
        let state = plan.map_or(1.0, |plan| plan.look.state);
        let purpose = plan.map_or(Use::Home, |plan| plan.inside.purpose);
        let applies = (rule.uses.is_empty() || rule.uses.contains(&purpose)) && is_within(rule.condition, state);
        self.choose(&rule.put, state, draws).filter(|_| applies)
    }

    /// Chooses by weight among the members of one sort that suit a state.
    pub fn choose(&self, sort: &str, state: f32, draws: Draws) -> Option<Choice<'a>> {
        let suits = |&(index, member): &(usize, &Member)| {
            let [min, max] = self.choices[index].crown;
            is_within(member.spec.condition, state) && min.abs().max(max.abs()).max_element() <= MAX_PROP_REACH.into()
        };
        let members = self.setting.kit.outdoors.of_kind(Kind::Outdoor, sort).filter(suits);
        let weight = |member: &Member| f64::from(member.spec.weight);
        let mut left = draws.draw("member") * members.clone().map(|(_, member)| weight(member)).sum::<f64>();
        let mut chosen = members.skip_while(|(_, member)| {
            left -= weight(member);
            left >= 0.0
        });
        chosen.next().map(|(index, _)| self.choices[index])
    }

    /// Places a prop if it has room and the ground suits it. Returns whether it did.
    pub fn try_place(
        &mut self,
        rule: KeyedRule,
        choice: Choice,
        stand: Stand,
        backing: Backing,
        lot: Option<&Lot>,
    ) -> bool {
        let is_in_water = self.setting.areas.is_water(stand.origin);
        let has_room = !is_in_water
            && self.claims.has_room(stand, choice.foot, backing)
            && self.claims.is_clear_of_houses(stand, choice.crown);
        let Some(prop) = has_room.then(|| self.seat(rule, choice, stand, lot)).flatten() else { return false };
        if let Some(outline) = Outline::new(stand.corners(choice.foot)) {
            self.claims.add(outline);
        }
        self.props.push(prop);
        true
    }

    /// Stands a member on the ground. `None` if the ground is too steep for it.
    pub fn seat(&self, rule: KeyedRule, choice: Choice, stand: Stand, lot: Option<&Lot>) -> Option<Prop> {
        let relief = self.setting.relief;
        let width = (choice.foot[1] - choice.foot[0]).max_element();
        let gradient = relief.gradient(stand.origin, width.min(2.0));
        let is_wild =
            matches!(rule.place, OutdoorPlace::Open | OutdoorPlace::Yard) || choice.member.collision.is_empty();
        let is_upright = choice.member.bounds.max.y >= MIN_UPRIGHT_HEIGHT || width < MIN_LEANING_WIDTH;
        if gradient.length() > if is_wild || is_upright { MAX_WILD_SLOPE } else { MAX_SLOPE } {
            return None;
        }
        let incline = Vec2::new(gradient.dot(-stand.facing.perp()) as f32, gradient.dot(stand.facing) as f32);
        // An upright prop sinks until the downhill side of its base meets the ground.
        let sunk = if is_upright { gradient.length() * width.min(MIN_LEANING_WIDTH) / 2.0 } else { 0.0 };
        Some(Prop {
            height: relief.height(stand.origin) - sunk,
            incline: if is_upright { Vec2::ZERO } else { incline },
            point: rule.point,
            ..level_prop(choice, stand, lot)
        })
    }
}

/// A prop at height 0, with no slope and no gameplay point.
pub fn level_prop(choice: Choice, stand: Stand, lot: Option<&Lot>) -> Prop {
    let [x, z] = (stand.origin * 10.0).round().as_ivec2().to_array();
    Prop {
        key: format!("ground/{}/{x},{z}", choice.member.spec.fits.as_deref().unwrap_or_default()),
        member: choice.index,
        house: lot.map(|lot| lot.site.plan.name.clone()),
        stand,
        height: 0.0,
        scale: Vec3::splat(choice.scale as f32),
        incline: Vec2::ZERO,
        point: None,
    }
}

fn is_within([lowest, highest]: [f32; 2], state: f32) -> bool {
    (lowest..=highest).contains(&state)
}
