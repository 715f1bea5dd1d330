//! Chooses members for one house. A query is answered by a member that fits it, or failing that by the nearest member
//! stretched, or failing that by plain geometry.

use glam::Vec3;

use super::Kit;
use super::member::Member;
use super::query::{Height, Kind, Opening, Query, Span};
use super::style::{Mismatch, Preference};
use crate::format::words::Word;
use crate::input::plan::{RoofShape, StyleRequest};
use crate::support::rng::{Purpose, RngKey, Seed};
use crate::support::sorted::StableSort;

/// The depth, in metres, that an outer wall is thinned to when it stands in for one side of a partition.
const PARTITION_DEPTH: f32 = 0.1;
/// What a stand-in costs for each place that its kind is down the list of `substitutes`. A stretch to twice the size
/// costs 1.
const COST_PER_KIND: f32 = 10.0;
/// What a stand-in costs for having the wrong base, the wrong ends or the wrong height.
const COST_PER_WRONG_FIELD: f32 = 0.1;

/// A member, and the scale that makes it fit.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'k> {
    pub member: &'k Member,
    pub scale: Vec3,
    pub is_stand_in: bool,
}

/// Chooses a member at the size that it was modelled.
impl<'k> From<&'k Member> for Choice<'k> {
    fn from(member: &'k Member) -> Self {
        Self { member, scale: Vec3::ONE, is_stand_in: false }
    }
}

impl Choice<'_> {
    /// The size of the member's door opening after scaling, if it has a door.
    pub fn opening(&self) -> Option<Opening> {
        let door = self.member.spec.door?;
        Some(Opening { width: door.width * self.scale.x, height: door.height * self.scale.y })
    }
}

/// Chooses a kit's members for one house, according to the house's seed, styles and state of repair.
pub struct Picker<'k> {
    kit: &'k Kit,
    seed: Seed,
    /// The candidates, indexed by storey and then by kind. Each list is sorted by how badly its members suit the
    /// house's style, with the best first.
    storeys: Vec<Vec<Vec<(&'k Member, Mismatch)>>>,
}

impl<'k> Picker<'k> {
    pub fn new(kit: &'k Kit, seed: Seed, state: f32) -> Self {
        Self::with_wishes(kit, seed, state, &[])
    }

    /// Makes a picker for a house whose plan may ask for styles. Those `wishes` override the seed's choice.
    pub fn with_wishes(kit: &'k Kit, seed: Seed, state: f32, wishes: &[StyleRequest]) -> Self {
        let by_kind = |preference: Preference| {
            let mut by_kind = vec![Vec::new(); Kind::WORDS.len()];
            for member in kit.named_members() {
                for &kind in [member.spec.kind].iter().chain(&member.spec.also) {
                    by_kind[kind as usize].push((member, preference.mismatch(&member.spec)));
                }
            }
            for members in &mut by_kind {
                members.stable_sort_by_key(|&(_, mismatch)| mismatch);
            }
            by_kind
        };
        let storeys = kit.styles.preferences(seed, state, wishes).into_iter().map(by_kind).collect();
        Self { kit, seed, storeys }
    }

    fn of_kind(&self, kind: Kind, rng_key: RngKey) -> &[(&'k Member, Mismatch)] {
        let storey = (rng_key.storey.max(0) as usize).min(self.storeys.len() - 1);
        &self.storeys[storey][kind as usize]
    }

    /// The members that answer the query exactly and tie for suiting the house's style best.
    fn answers(&self, query: &Query, rng_key: RngKey) -> impl Iterator<Item = &'k Member> {
        // This tests `fits` and the ends first, since they are what rules out most members of a kind.
        let answers = |Member { spec, .. }: &Member| {
            spec.fits.as_deref() == query.fits && spec.suits_ends(query) && spec.answers(query)
        };
        let mut members = self.of_kind(query.kind, rng_key).iter();
        let first = members.find(|(member, _)| answers(member));
        let equals = members.take_while(move |(_, mismatch)| first.is_some_and(|(_, least)| mismatch == least));
        first.into_iter().chain(equals.filter(move |(member, _)| answers(member))).map(|&(member, _)| member)
    }

    /// Chooses a decoration for a place, or none. Each decoration that suits both the house and the place draws a
    /// number, which must be less than its `chance`. The lowest draw, as a share of that chance, wins.
    pub fn decoration(&self, rng_key: RngKey, suits_place: impl Fn(&Member) -> bool) -> Option<Choice<'k>> {
        let suited =
            self.of_kind(Kind::Decoration, rng_key).iter().take_while(|(_, mismatch)| *mismatch == Mismatch::default());
        let relative_draw = |member: &Member| {
            self.seed.draw(Purpose::Decoration, rng_key.named(&member.spec.name)) / member.spec.chance
        };
        let candidates = suited
            .map(|&(member, _)| (relative_draw(member), member))
            .filter(|(draw, member)| *draw < 1.0 && suits_place(member));
        let (_, member) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(member.into())
    }

    /// Chooses a member that was made for the query, and never a stand-in.
    pub fn exact(&self, query: &Query, rng_key: RngKey) -> Option<Choice<'k>> {
        let member = self.winner(self.answers(query, rng_key), rng_key)?;
        Some(Choice { member, scale: self.scale(member, query), is_stand_in: false })
    }

    /// Chooses a member that was made for the query or, if there is none, stretches the nearest member to fit.
    pub fn nearest(&self, query: &Query, rng_key: RngKey) -> Option<Choice<'k>> {
        self.exact(query, rng_key).or_else(|| {
            let member = self.stand_in(query, rng_key)?;
            Some(Choice { member, scale: self.scale(member, query), is_stand_in: true })
        })
    }

    /// Chooses as [`nearest`](Self::nearest) does, and falls back on plain geometry. It returns `None` only for the
    /// kinds that a house can do without.
    pub fn any(&self, query: &Query, rng_key: RngKey) -> Option<Choice<'k>> {
        self.nearest(query, rng_key).or_else(|| self.plain(query))
    }

    /// Chooses the plain boxes that stand in for the query, whatever members the kit has.
    pub fn plain(&self, query: &Query) -> Option<Choice<'k>> {
        let member =
            self.kit.plain.iter().find(|plain| plain.spec.answers(&Query { door: None, span: Span::ONE, ..*query }))?;
        Some(Choice { member, scale: self.scale(member, query), is_stand_in: true })
    }

    /// Finds the member that costs least to stretch into the query. Style breaks a tie, and then the seed.
    fn stand_in(&self, query: &Query, rng_key: RngKey) -> Option<&'k Member> {
        let members = substitutes(query).iter().flat_map(|&kind| self.of_kind(kind, rng_key));
        // A cost is never negative, so its bits sort in the same order as its value.
        let costed: Vec<_> = members
            .filter_map(|&(member, mismatch)| Some((member, (self.stand_in_cost(member, query)?.to_bits(), mismatch))))
            .collect();
        let least = costed.iter().map(|(_, cost)| *cost).min()?;
        self.winner(costed.iter().filter(|(_, cost)| *cost == least).map(|(member, _)| *member), rng_key)
    }

    /// Picks the member with the highest weighted draw. A new variant therefore changes only the places that it wins.
    fn winner(&self, mut equals: impl Iterator<Item = &'k Member>, rng_key: RngKey) -> Option<&'k Member> {
        let first = equals.next()?;
        let Some(second) = equals.next() else { return Some(first) };
        let scored = [first, second].into_iter().chain(equals).map(|member| (self.score(member, rng_key), member));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// A member's weighted draw for a place. With `ln(u) / weight`, its chance of being highest is in proportion to its
    /// weight.
    fn score(&self, member: &Member, rng_key: RngKey) -> f32 {
        libm::logf(self.seed.draw(Purpose::Member, rng_key.named(&member.spec.name))) / member.spec.weight
    }

    /// Lists the members that [`exact`](Self::exact) chooses among, with the winner first. It serves a place where the
    /// winner may not have room.
    pub fn ranked(&self, query: &Query, rng_key: RngKey) -> Vec<&'k Member> {
        let equals: Vec<&Member> = self.answers(query, rng_key).collect();
        if equals.len() < 2 {
            return equals;
        }
        let mut scored: Vec<_> = equals.into_iter().map(|member| (self.score(member, rng_key), member)).collect();
        scored.stable_sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, member)| member).collect()
    }

    /// Fits a member that the plan names to the query. It returns `None` if the member is of another kind, or cannot be
    /// stretched to fit.
    pub fn forced(&self, member: &'k Member, query: &Query) -> Option<Choice<'k>> {
        let window_sort = member.spec.fits.as_deref().filter(|_| query.kind == Kind::Window);
        let fits = member.spec.answers(query)
            || (member.spec.kind == query.kind
                && self.stand_in_cost(member, &Query { fits: query.fits.or(window_sort), ..*query }).is_some());
        fits.then(|| Choice { member, scale: self.scale(member, query), is_stand_in: false })
    }

    /// The cost of stretching a member into the query, where lower is better. `None` means that it cannot stand in.
    fn stand_in_cost(&self, member: &Member, query: &Query) -> Option<f32> {
        let spec = &member.spec;
        let wrong_prop = spec.kind == Kind::Prop && spec.fits.as_deref() != query.fits.or(Some("lamp"));
        let wrong_hip = spec.shape == Some(RoofShape::Hip) && query.shape != spec.shape;
        let too_thin = spec.height == Height::Short && query.height == Height::Full && spec.kind.is_wall();
        let is_special = spec.kind == Kind::Window && spec.fits.is_some() && spec.fits.as_deref() != query.fits;
        if wrong_prop || is_special || wrong_hip || too_thin || spec.bend != query.bend {
            return None;
        }
        let kind_rank = substitutes(query).iter().position(|&kind| kind == spec.kind)? as f32;
        let scale = self.scale(member, query);
        let stretch = (scale.max(scale.recip()) - 1.0).element_sum();
        let is_wrong = [!spec.suits_base(query), !spec.suits_ends(query), spec.height != query.height];
        let wrong_fields = is_wrong.iter().filter(|&&wrong| wrong).count() as f32;
        Some(COST_PER_KIND * kind_rank + stretch + COST_PER_WRONG_FIELD * wrong_fields)
    }

    /// The scale that takes a member to the span, height, door or pitch that the query needs.
    fn scale(&self, member: &Member, query: &Query) -> Vec3 {
        let spec = &member.spec;
        let size = self.kit.size;
        let along = query.span.x as f32 / spec.span.x as f32;
        let across = query.span.z as f32 / spec.span.z as f32;
        // `pitched` is the scale in Y that gives the kit's pitch to a piece that climbs over `run` of its width.
        let pitched = |run: f32| {
            let modelled_rise = spec.rise.unwrap_or(run * spec.span.x as f32 * size.square * size.slope);
            run * query.span.x as f32 * size.square * size.slope / modelled_rise
        };
        match spec.kind {
            Kind::Leaf => match (spec.door, query.door) {
                (Some(has), Some(wanted)) if !has.is_same(wanted) => {
                    Vec3::new(wanted.width / has.width, wanted.height / has.height, 1.0)
                }
                _ => Vec3::ONE,
            },
            Kind::Roof | Kind::GableEnd => Vec3::new(along, pitched(0.5), across),
            Kind::Slope | Kind::Hip | Kind::Valley => {
                Vec3::new(along, spec.rise.map_or(1.0, |rise| size.square * size.slope / rise), 1.0)
            }
            kind if kind.is_wall() && spec.height != query.height => {
                let height = size.wall_height(query.height) / size.wall_height(spec.height);
                Vec3::new(along, height, (PARTITION_DEPTH / member.depth).min(1.0))
            }
            _ => Vec3::new(along, 1.0, across),
        }
    }
}

/// The kinds of member that may stand in for the query, with the best first.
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
        Post => &[Post],
        Beam => &[Beam],
        Brace => &[Brace],
        Awning => &[Awning],
        Ground => &[Ground],
        Outdoor => &[Outdoor],
        Elbow | Step | Ornament | Decoration | Furniture | TurningStair | Hip | Valley => &[],
    }
}
