//! Styles: which of a kit's alternatives a house is built in, storey by storey.
//!
//! A house puts each group's choices in an order. Where its first choice has no member, it takes its second
//! everywhere, so styles never mix at random.

use std::collections::{BTreeMap, BTreeSet};

use super::member::Member;
use super::query::Kind;
use super::spec::Spec;
use crate::input::json::suggest;
use crate::input::plan::{Plan, StyleWish};
use crate::support::fault::{Code, Fault};
use crate::support::rng::{Purpose, Seed, Spot};

#[derive(Debug)]
pub struct Styles {
    /// Those that tell walls apart come first.
    groups: Vec<Group>,
}

#[derive(Debug)]
struct Group {
    name: String,
    choices: BTreeSet<String>,
    /// Choices that may stand on each other, from the ground up.
    stack: Vec<String>,
    is_of_walls: bool,
}

/// How badly a member suits a house. The default is perfectly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clash {
    walls: u64,
    is_in_wrong_state: bool,
    others: u64,
}

/// One storey's choices, group by group, best first.
pub struct Taste<'k> {
    orders: Vec<(&'k Group, Vec<&'k str>)>,
    state: f32,
}

impl Styles {
    pub(super) fn new(members: &[Member], mut stacks: BTreeMap<String, Vec<String>>) -> Self {
        let mut groups = BTreeMap::new();
        for (spec, (name, choice)) in
            members.iter().flat_map(|member| member.spec.style.iter().map(|tag| (&member.spec, tag)))
        {
            let group = groups.entry(name).or_insert_with(|| Group {
                name: name.clone(),
                choices: BTreeSet::new(),
                stack: stacks.remove(name).unwrap_or_default(),
                is_of_walls: false,
            });
            group.choices.insert(choice.clone());
            group.is_of_walls |= spec.kind == Kind::Wall;
        }
        let mut groups: Vec<Group> = groups.into_values().collect();
        groups.sort_by_key(|group| !group.is_of_walls);
        Self { groups }
    }

    /// From the ground floor up. The cellar is like the first, and any further storey like the last.
    pub fn tastes(&self, seed: Seed, state: f32, wishes: &[StyleWish]) -> Vec<Taste<'_>> {
        let stacked = if self.groups.iter().all(|group| group.stack.is_empty()) { 1 } else { 2 };
        let storeys = wishes.iter().map(|wish| wish.choices.len()).fold(stacked, usize::max);
        let taste = |storey| Taste {
            orders: self.groups.iter().map(|group| (group, group.order(seed, wishes, storey))).collect(),
            state,
        };
        (0..storeys).map(taste).collect()
    }

    /// A plan must outlive a change of kit, so a style that this one lacks is only a warning.
    pub fn unknown_in(&self, plan: &Plan) -> Vec<Fault> {
        let check = |wish: &StyleWish| {
            let groups = || self.groups.iter().filter(|group| wish.is_about(&group.name));
            let choices: BTreeSet<&str> = groups().flat_map(|group| &group.choices).map(String::as_str).collect();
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
            Some(
                Fault::new(Code::UnknownStyle, format!("the kit has no {what}, so the seed chooses"), hint)
                    .at(&wish.source),
            )
        };
        plan.style.iter().filter_map(check).collect()
    }
}

fn is_same(a: &str, b: &str) -> bool {
    a.trim().eq_ignore_ascii_case(b.trim())
}

impl Group {
    fn order(&self, seed: Seed, wishes: &[StyleWish], storey: usize) -> Vec<&str> {
        let draw = |spot: Spot, choice: &str| seed.rank(Purpose::Style, spot.named(&self.name).named(choice));
        let mut order: Vec<&str> = self.choices.iter().map(String::as_str).collect();
        order.sort_by_cached_key(|choice| std::cmp::Reverse(draw(Spot::HOUSE, choice)));

        let upper = self.stack.iter().position(|choice| choice == order[0]).filter(|_| storey == 0);
        let ground =
            upper.and_then(|upper| self.stack[..=upper].iter().max_by_key(|choice| draw(Spot::HOUSE.and(0), choice)));
        let wishes = wishes.iter().filter(|wish| wish.is_about(&self.name));
        let wished = wishes.filter_map(|wish| wish.choices.get(storey).or(wish.choices.last()));
        for first in ground.into_iter().chain(wished) {
            order.sort_by_key(|choice| !is_same(choice, first));
        }
        order
    }
}

impl Taste<'_> {
    pub fn clash(&self, spec: &Spec) -> Clash {
        let mut clash = Clash {
            is_in_wrong_state: !(spec.condition[0]..=spec.condition[1]).contains(&self.state),
            ..Clash::default()
        };
        for (group, order) in &self.orders {
            let rank = spec.style.get(&group.name).and_then(|choice| order.iter().position(|known| known == choice));
            let digits = if group.is_of_walls { &mut clash.walls } else { &mut clash.others };
            *digits = digits.saturating_mul(order.len() as u64).saturating_add(rank.unwrap_or(0) as u64);
        }
        clash
    }
}
