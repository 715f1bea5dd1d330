//! Styles: which of a kit's alternatives a house is built in, storey by storey.
//!
//! A **group**, such as `roof`, has several **choices**, such as `clay` and `slate`. A house puts each group's choices
//! in an order. Wherever its first choice has no member it takes its second, so styles never mix at random.

use super::member::Member;
use super::query::Kind;
use super::spec::Spec;
use crate::input::json::suggest;
use crate::input::plan::{Plan, StyleRequest};
use crate::support::fault::{Code, Fault, Source};
use crate::support::rng::{Purpose, RngKey, Seed};
use crate::support::sorted::{SortedMap, SortedSet, StableSort};

/// Some choices of each group, by the group's name.
pub type ChoicesByGroup = SortedMap<String, Vec<String>>;

/// All the groups of styles that a kit's members name.
#[derive(Debug)]
pub struct Styles {
    /// The groups in order of priority: those that have a wall come first, and otherwise they are in order of name.
    groups: Vec<Group>,
}

#[derive(Debug)]
struct Group {
    name: String,
    choices: SortedSet<String>,
    /// The choices that may stand on each other in one house, from the ground up.
    stack: Vec<String>,
    /// The choices that a house takes only if its plan or its programme asks for them.
    on_request: Vec<String>,
    /// Whether any wall has a choice in this group.
    is_of_walls: bool,
    /// Whether any pitched roof has a choice in the group.
    is_of_roofs: bool,
}

/// How badly a member suits a house. Mismatches compare field by field, and the default is a perfect match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mismatch {
    /// The ranks of the member's choices in the groups that have walls, packed as the digits of one number.
    walls: u64,
    is_in_wrong_state: bool,
    /// The ranks of the member's choices in the groups that have no walls, packed as the digits of one number.
    others: u64,
}

/// The styles that one storey of a house prefers.
pub struct Preference<'k> {
    /// Each group with its choices, the most preferred first.
    orders: Vec<(&'k Group, Vec<&'k str>)>,
    /// The house's state, from 0 (decayed) to 1 (peak).
    state: f32,
}

impl Styles {
    pub(super) fn new(members: &[Member], mut stacks: ChoicesByGroup, mut on_request: ChoicesByGroup) -> Self {
        let mut groups = SortedMap::new();
        let styled = members.iter().flat_map(|member| member.spec.style.iter().map(|style| (&member.spec, style)));
        for (spec, (name, choice)) in styled {
            let group = groups.entry(name).or_insert_with(|| Group {
                name: name.clone(),
                choices: SortedSet::new(),
                stack: stacks.remove(name).unwrap_or_default(),
                on_request: on_request.remove(name).unwrap_or_default(),
                is_of_walls: false,
                is_of_roofs: false,
            });
            group.choices.insert(choice.clone());
            group.is_of_walls |= spec.kind == Kind::Wall;
            group.is_of_roofs |= matches!(spec.kind, Kind::Slope | Kind::Roof);
        }
        let mut groups: Vec<Group> = groups.into_values().collect();
        groups.stable_sort_by_key(|group| !group.is_of_walls);
        Self { groups }
    }

    /// A house's preference for each storey, from the ground floor up. The cellar takes the first, and any storey
    /// beyond the list takes the last.
    pub fn preferences(&self, seed: Seed, state: f32, wishes: &[StyleRequest]) -> Vec<Preference<'_>> {
        let stacked = if self.groups.iter().all(|group| group.stack.is_empty()) { 1 } else { 2 };
        let storeys = wishes.iter().map(|wish| wish.choices.len()).fold(stacked, usize::max);
        let preference = |storey| Preference {
            orders: self.groups.iter().map(|group| (group, group.order(seed, wishes, storey))).collect(),
            state,
        };
        (0..storeys).map(preference).collect()
    }

    /// The choices of the groups that tell walls apart.
    pub(super) fn wall_choices(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().filter(|group| group.is_of_walls).flat_map(|group| &group.choices).map(String::as_str)
    }

    /// A wish for each of the kit's choices that has one of `words` in its name, as "uneven brick" has "brick".
    pub fn wishes_for(&self, words: &[String], source: &Source) -> Vec<StyleRequest> {
        let has_word = |choice: &str, word: &str| {
            is_same(choice, word) || choice.split([' ', '_', '-']).any(|part| is_same(part, word))
        };
        let of_walls = || self.groups.iter().filter(|group| group.is_of_walls);
        let choices = || of_walls().flat_map(|group| group.choices.iter().map(move |choice| (group, choice)));
        let named = words.iter().rev().flat_map(|word| choices().filter(move |(_, choice)| has_word(choice, word)));
        named
            .map(|(group, choice)| StyleRequest {
                group: Some(group.name.clone()),
                choices: vec![choice.clone()],
                source: source.clone(),
            })
            .collect()
    }

    /// A wish for the first choice that a house with this seed has, in each group that tells roofs apart and no walls.
    pub fn wishes_for_roof(&self, seed: Seed, source: &Source) -> Vec<StyleRequest> {
        let wish = |group: &Group| StyleRequest {
            group: Some(group.name.clone()),
            choices: vec![group.order(seed, &[], 1)[0].into()],
            source: source.clone(),
        };
        self.groups.iter().filter(|group| group.is_of_roofs && !group.is_of_walls).map(wish).collect()
    }

    /// Warns of each style that the plan asks for and the kit lacks. It is no error, since a plan must outlive a change
    /// of kit.
    pub fn unknown_in(&self, plan: &Plan) -> Vec<Fault> {
        let check = |wish: &StyleRequest| {
            let groups = || self.groups.iter().filter(|group| wish.applies_to(&group.name));
            let choices: SortedSet<&str> = groups().flat_map(|group| &group.choices).map(String::as_str).collect();
            let (what, hint) = match wish.group.as_ref().filter(|_| choices.is_empty()) {
                Some(name) => {
                    (format!("group of styles {name:?}"), suggest(name, self.groups.iter().map(|group| &*group.name)))
                }
                None => {
                    let choice =
                        wish.choices.iter().find(|choice| !choices.iter().any(|known| is_same(known, choice)))?;
                    (format!("style {choice:?}"), suggest(choice, choices.iter().copied()))
                }
            };
            let message = format!("the kit has no {what}, so the seed chooses");
            Some(Fault::new(Code::UnknownStyle, message, hint).at(&wish.source))
        };
        plan.style.iter().filter_map(check).collect()
    }
}

fn is_same(a: &str, b: &str) -> bool {
    a.trim().eq_ignore_ascii_case(b.trim())
}

impl Group {
    /// Puts the group's choices in order for one storey, with the most preferred first.
    fn order(&self, seed: Seed, wishes: &[StyleRequest], storey: usize) -> Vec<&str> {
        let draw = |rng_key: RngKey, choice: &str| seed.rank(Purpose::Style, rng_key.named(&self.name).named(choice));
        let mut order: Vec<&str> = self.choices.iter().map(String::as_str).collect();
        order.sort_by_cached_key(|&choice| {
            (self.on_request.iter().any(|other| other == choice), std::cmp::Reverse(draw(RngKey::HOUSE, choice)))
        });

        // The ground floor may take any choice that the house's first choice can stand on.
        let upper = self.stack.iter().position(|choice| choice == order[0]).filter(|_| storey == 0);
        let ground =
            upper.and_then(|upper| self.stack[..=upper].iter().max_by_key(|choice| draw(RngKey::HOUSE.and(0), choice)));
        let wishes = wishes.iter().filter(|wish| wish.applies_to(&self.name));
        let wished = wishes.filter_map(|wish| wish.choices.get(storey).or(wish.choices.last()));
        // Each pass moves one choice to the front, so the plan's wishes win over the ground floor's draw.
        for first in ground.into_iter().chain(wished) {
            order.stable_sort_by_key(|choice| !is_same(choice, first));
        }
        order
    }
}

impl Preference<'_> {
    pub fn mismatch(&self, spec: &Spec) -> Mismatch {
        let mut mismatch = Mismatch {
            is_in_wrong_state: !(spec.condition[0]..=spec.condition[1]).contains(&self.state),
            ..Mismatch::default()
        };
        for (group, order) in &self.orders {
            let rank = spec.style.get(&group.name).and_then(|choice| order.iter().position(|known| known == choice));
            let digits = if group.is_of_walls { &mut mismatch.walls } else { &mut mismatch.others };
            *digits = digits.saturating_mul(order.len() as u64).saturating_add(rank.unwrap_or(0) as u64);
        }
        mismatch
    }
}
