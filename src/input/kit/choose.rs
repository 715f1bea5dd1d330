//! Answers queries for one house: a member that fits, else the nearest one stretched, else plain geometry.

use glam::Vec3;

use super::Kit;
use super::member::Member;
use super::query::{Height, Kind, Opening, Query};
use super::style::{Clash, Taste};
use crate::format::words::Word;
use crate::input::plan::{RoofShape, StyleWish};
use crate::support::rng::{Purpose, Seed, Spot};

/// Metres. An outer wall that stands in for half a partition is thinned to this.
const PARTITION_DEPTH: f32 = 0.1;

/// A member, and the scale that makes it fit.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'k> {
    pub member: &'k Member,
    pub scale: Vec3,
    pub is_stand_in: bool,
}

/// As it was modelled.
impl<'k> From<&'k Member> for Choice<'k> {
    fn from(member: &'k Member) -> Self {
        Self { member, scale: Vec3::ONE, is_stand_in: false }
    }
}

impl Choice<'_> {
    pub fn opening(&self) -> Option<Opening> {
        let door = self.member.spec.door?;
        Some(Opening { width: door.width * self.scale.x, height: door.height * self.scale.y })
    }
}

/// A kit as one house sees it: through its seed, its styles and its state.
pub struct Picker<'k> {
    kit: &'k Kit,
    seed: Seed,
    /// For each of the house's tastes and each kind: the members, each with how badly it suits, the best first.
    storeys: Vec<Vec<Vec<(&'k Member, Clash)>>>,
}

impl<'k> Picker<'k> {
    pub fn new(kit: &'k Kit, seed: Seed, state: f32) -> Self {
        Self::with_wishes(kit, seed, state, &[])
    }

    pub fn with_wishes(kit: &'k Kit, seed: Seed, state: f32, wishes: &[StyleWish]) -> Self {
        let by_kind = |taste: Taste| {
            let mut by_kind = vec![Vec::new(); Kind::WORDS.len()];
            for member in kit.named_members() {
                for &kind in [member.spec.kind].iter().chain(&member.spec.also) {
                    by_kind[kind as usize].push((member, taste.clash(&member.spec)));
                }
            }
            by_kind.iter_mut().for_each(|members| members.sort_by_key(|&(_, clash)| clash));
            by_kind
        };
        Self { kit, seed, storeys: kit.styles.tastes(seed, state, wishes).into_iter().map(by_kind).collect() }
    }

    fn of_kind(&self, kind: Kind, spot: Spot) -> &[(&'k Member, Clash)] {
        let storey = (spot.storey.max(0) as usize).min(self.storeys.len() - 1);
        &self.storeys[storey][kind as usize]
    }

    /// Those made for the query that suit the house best.
    fn answers(&self, query: &Query, spot: Spot) -> impl Iterator<Item = &'k Member> {
        // Most of a kind are told apart by what they fit, or by their ends.
        let answers = |Member { spec, .. }: &Member| {
            spec.fits.as_deref() == query.fits && spec.suits_ends(query) && spec.answers(query)
        };
        let mut members = self.of_kind(query.kind, spot).iter();
        let first = members.find(|(member, _)| answers(member));
        let equals = members.take_while(move |(_, clash)| first.is_some_and(|(_, least)| clash == least));
        first.into_iter().chain(equals.filter(move |(member, _)| answers(member))).map(|&(member, _)| member)
    }

    /// Of the decorations that suit the house and the place, the one whose draw falls farthest within its chance.
    pub fn decoration(&self, spot: Spot, suits_place: impl Fn(&Member) -> bool) -> Option<Choice<'k>> {
        let suited = self.of_kind(Kind::Decoration, spot).iter().take_while(|(_, clash)| *clash == Clash::default());
        let luck =
            |member: &Member| self.seed.draw(Purpose::Decoration, spot.named(&member.spec.name)) / member.spec.chance;
        let lucky = suited
            .map(|&(member, _)| (luck(member), member))
            .filter(|(luck, member)| *luck < 1.0 && suits_place(member));
        let (_, member) = lucky.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(member.into())
    }

    /// A member made for the query.
    pub fn exact(&self, query: &Query, spot: Spot) -> Option<Choice<'k>> {
        let member = self.winner(self.answers(query, spot), spot)?;
        Some(Choice { member, scale: self.scale(member, query), is_stand_in: false })
    }

    /// A member made for the query, or the nearest one stretched.
    pub fn nearest(&self, query: &Query, spot: Spot) -> Option<Choice<'k>> {
        self.exact(query, spot).or_else(|| {
            let member = self.stand_in(query, spot)?;
            Some(Choice { member, scale: self.scale(member, query), is_stand_in: true })
        })
    }

    /// Falls back on plain geometry. `None` only for the kinds that a house can do without.
    pub fn any(&self, query: &Query, spot: Spot) -> Option<Choice<'k>> {
        self.nearest(query, spot).or_else(|| self.plain(query))
    }

    pub fn plain(&self, query: &Query) -> Option<Choice<'k>> {
        let member = self.kit.plain.iter().find(|plain| plain.spec.answers(&Query { door: None, ..*query }))?;
        Some(Choice { member, scale: self.scale(member, query), is_stand_in: true })
    }

    fn stand_in(&self, query: &Query, spot: Spot) -> Option<&'k Member> {
        let members = substitutes(query).iter().flat_map(|&kind| self.of_kind(kind, spot));
        // Misfits are never negative, so their bits sort as they do.
        let costed: Vec<_> = members
            .filter_map(|&(member, clash)| Some((member, (self.misfit(member, query)?.to_bits(), clash))))
            .collect();
        let least = costed.iter().map(|(_, cost)| *cost).min()?;
        self.winner(costed.iter().filter(|(_, cost)| *cost == least).map(|(member, _)| *member), spot)
    }

    /// The one with the highest weighted draw, so a new variant changes only the places it wins.
    fn winner(&self, mut equals: impl Iterator<Item = &'k Member>, spot: Spot) -> Option<&'k Member> {
        let first = equals.next()?;
        let Some(second) = equals.next() else { return Some(first) };
        let scored = [first, second].into_iter().chain(equals).map(|member| (self.score(member, spot), member));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    fn score(&self, member: &Member, spot: Spot) -> f32 {
        libm::logf(self.seed.draw(Purpose::Member, spot.named(&member.spec.name))) / member.spec.weight
    }

    /// Those made for the query that suit the house best, the winner first: for a place that some may not fit.
    pub fn ranked(&self, query: &Query, spot: Spot) -> Vec<&'k Member> {
        let equals: Vec<&Member> = self.answers(query, spot).collect();
        if equals.len() < 2 {
            return equals;
        }
        let mut scored: Vec<_> = equals.into_iter().map(|member| (self.score(member, spot), member)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, member)| member).collect()
    }

    /// A given member, if it is of the query's kind and can be made to fit.
    pub fn forced(&self, member: &'k Member, query: &Query) -> Option<Choice<'k>> {
        let fits =
            member.spec.answers(query) || (member.spec.kind == query.kind && self.misfit(member, query).is_some());
        fits.then(|| Choice { member, scale: self.scale(member, query), is_stand_in: false })
    }

    /// How poorly a member would stand in, or `None` if it cannot.
    fn misfit(&self, member: &Member, query: &Query) -> Option<f32> {
        let spec = &member.spec;
        let wrong_prop = spec.kind == Kind::Prop && spec.fits.as_deref() != query.fits.or(Some("lamp"));
        let wrong_hip = spec.shape == Some(RoofShape::Hip) && query.shape != spec.shape;
        let too_thin = spec.height == Height::Short && query.height == Height::Full && spec.kind.is_wall();
        if wrong_prop || wrong_hip || too_thin || spec.bend != query.bend {
            return None;
        }
        let kind = substitutes(query).iter().position(|&kind| kind == spec.kind)? as f32;
        let scale = self.scale(member, query);
        let stretch = (scale.max(scale.recip()) - 1.0).element_sum();
        let mismatches = [!spec.suits_base(query), !spec.suits_ends(query), spec.height != query.height];
        Some(10.0 * kind + stretch + 0.1 * mismatches.iter().filter(|&&wrong| wrong).count() as f32)
    }

    fn scale(&self, member: &Member, query: &Query) -> Vec3 {
        let (spec, size) = (&member.spec, self.kit.size);
        let (along, across) = (query.span.x as f32 / spec.span.x as f32, query.span.z as f32 / spec.span.z as f32);
        let pitched = |run: f32| {
            let own_rise = spec.rise.unwrap_or(run * spec.span.x as f32 * size.square * size.slope);
            run * query.span.x as f32 * size.square * size.slope / own_rise
        };
        match spec.kind {
            Kind::Leaf => spec
                .door
                .zip(query.door)
                .filter(|(has, wanted)| !has.is_same(*wanted))
                .map_or(Vec3::ONE, |(has, wanted)| {
                    Vec3::new(wanted.width / has.width, wanted.height / has.height, 1.0)
                }),
            Kind::Roof | Kind::GableEnd => Vec3::new(along, pitched(0.5), across),
            Kind::Slope => Vec3::new(along, spec.rise.map_or(1.0, |rise| size.square * size.slope / rise), 1.0),
            kind if kind.is_wall() && spec.height != query.height => {
                let height = size.wall_height(query.height) / size.wall_height(spec.height);
                Vec3::new(along, height, (PARTITION_DEPTH / member.depth).min(1.0))
            }
            _ => Vec3::new(along, 1.0, across),
        }
    }
}

/// The kinds that may stand in, best first.
fn substitutes(query: &Query) -> &'static [Kind] {
    use Kind::*;
    match query.kind {
        Wall => &[Wall],
        Window => &[Window, Wall],
        Doorway => &[Doorway, Passage],
        Passage => &[Passage, Doorway],
        Gable => &[Gable, Wall],
        Ceiling => &[Ceiling, Slab],
        Deck => &[Deck, Slab],
        Lantern => &[Lantern, Prop, Sconce],
        Sconce => &[Sconce, Lantern, Prop],
        Prop if query.fits == Some("lamp") => &[Prop, Lantern, Sconce],
        Prop => &[Prop],
        Leaf => &[Leaf],
        Corner => &[Corner],
        Plinth => &[Plinth],
        Slab => &[Slab],
        Trim => &[Trim],
        Stair => &[Stair],
        Rail => &[Rail],
        Slope => &[Slope],
        Roof => &[Roof],
        GableEnd => &[GableEnd],
        Ridge => &[Ridge],
        Eave => &[Eave],
        Verge => &[Verge],
        Parapet => &[Parapet],
        Chimney => &[Chimney],
        Elbow | Step | Ornament | Decoration | Furniture => &[],
    }
}
