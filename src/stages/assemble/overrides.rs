//! Members that a plan forces or removes.

use std::collections::BTreeSet;

use super::assembler::Assembler;
use super::{At, Placement};
use crate::input::kit::{Choice, Kind, Member, Query, Spec};
use crate::input::plan::{Change, Override};
use crate::support::fault::{Code, Fault};

impl Override {
    fn is_at(&self, at: At) -> bool {
        (self.storey, self.square) == (at.storey, at.square) && self.side.is_none_or(|side| at.side == Some(side))
    }

    /// A partition's two halves, and the opening in them, are named from either side.
    fn is_across(&self, at: At) -> bool {
        self.side.is_some_and(|side| At::edge(self.storey, self.square.edge(side).twin()) == at)
    }

    fn removes(&self, spec: &Spec, at: At) -> bool {
        let is_meant = match &self.change {
            Change::Force(_) => false,
            Change::Remove(Some(what)) => {
                spec.is_called(what) || (spec.kind.is_wall() && what.eq_ignore_ascii_case("wall"))
            }
            Change::Remove(None) => {
                if self.side.is_some() {
                    spec.kind.is_wall()
                } else {
                    spec.kind == Kind::Furniture
                }
            }
        };
        is_meant && (self.is_at(at) || (spec.kind.is_wall() && self.is_across(at)))
    }
}

impl<'a, 'k> Assembler<'a, 'k> {
    /// Every one in the plan, with the index of its override.
    pub fn forced_members(&self) -> impl Iterator<Item = (usize, &'a Override, &'k Member)> + use<'a, 'k> {
        let kit = self.kit;
        self.plan.inside.overrides.iter().enumerate().filter_map(move |(index, own)| {
            let Change::Force(name) = &own.change else { return None };
            Some((index, own, kit.named_members().find(|member| member.spec.name == *name)?))
        })
    }

    pub fn forced_at(&self, at: At) -> impl Iterator<Item = (usize, &'k Member)> + use<'a, 'k> {
        let here = self
            .forced_members()
            .filter(move |(_, own, member)| own.is_at(at) || (member.spec.kind.has_door() && own.is_across(at)));
        here.map(|(index, _, member)| (index, member))
    }

    pub fn forced(&mut self, query: &Query, at: At) -> Option<Choice<'k>> {
        let (index, choice) =
            self.forced_at(at).find_map(|(index, member)| Some((index, self.picker.forced(member, query)?)))?;
        self.used_overrides.insert(index);
        Some(choice)
    }

    pub fn is_removed(&mut self, Placement { member, at, .. }: &Placement) -> bool {
        let removals = self.plan.inside.overrides.iter().enumerate().filter(|(_, own)| own.removes(&member.spec, *at));
        removals.map(|(index, _)| self.used_overrides.insert(index)).count() > 0
            // To remove one thing and force another is to replace it.
            && !self.forced_at(*at).any(|(_, forced)| std::ptr::eq(forced, *member))
    }

    pub fn report_unused_overrides(&mut self) {
        let unused =
            self.plan.inside.overrides.iter().enumerate().filter(|(index, _)| !self.used_overrides.contains(index));
        for (index, own) in unused {
            let place = own.side.map_or(format!("square {}", own.square), |side| own.square.edge(side).to_string());
            let kind = self.forced_members().find(|(other, ..)| *other == index).map(|(.., member)| member.spec.kind);
            let there = self.out.placements.iter().filter(|placement| own.is_at(placement.at));
            let there: BTreeSet<String> = there.map(|placement| placement.member.spec.kind.to_string()).collect();
            let what = if there.is_empty() { "nothing".into() } else { Vec::from_iter(there).join(", ") };
            let (why, hint) = match kind {
                Some(Kind::Furniture) => (
                    "the piece does not fit there, or would be in the way".to_owned(),
                    "move it clear of doors, stairs and windows, and leave a way round it",
                ),
                Some(kind) => (
                    format!("no {kind} like it goes there; that place has {what}"),
                    "force a member of one of those kinds; doors and passages are pinned in `floors`",
                ),
                None => (format!("that place has {what}"), "name one of those; a leaf goes by pinning a passage"),
            };
            let message = format!("the override on {place}, storey {}, does nothing: {why}", own.storey);
            self.faults.push(Fault::new(Code::UnusedOverride, message, hint).at(&own.source));
        }
    }
}
