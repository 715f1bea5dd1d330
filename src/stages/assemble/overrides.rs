//! Members that a plan forces or removes.

use super::assembler::Assembler;
use super::{GridPlace, Placement};
use crate::input::kit::{Choice, Kind, Member, Query, Spec};
use crate::input::plan::{Change, Override};
use crate::support::fault::{Code, Fault};
use crate::support::sorted::SortedSet;

impl Override {
    pub(super) fn is_at(&self, at: GridPlace) -> bool {
        (self.storey, self.square) == (at.storey, at.square) && self.side.is_none_or(|side| at.side == Some(side))
    }

    /// Whether `at` is the other side of this override's edge. Either side names both halves of a partition, and the
    /// opening in them.
    fn is_across(&self, at: GridPlace) -> bool {
        self.side.is_some_and(|side| GridPlace::edge(self.storey, self.square.edge(side).twin()) == at)
    }

    pub(super) fn removes(&self, spec: &Spec, at: GridPlace) -> bool {
        let is_meant = match &self.change {
            Change::Force(_) => false,
            Change::Remove(Some(name)) => {
                spec.is_called(name) || (spec.kind.is_wall() && name.eq_ignore_ascii_case("wall"))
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
    /// Every member that the plan forces, with its override and that override's index.
    pub fn forced_members(&self) -> impl Iterator<Item = (usize, &'a Override, &'k Member)> + use<'a, 'k> {
        let kit = self.kit;
        self.plan.inside.overrides.iter().enumerate().filter_map(move |(index, entry)| {
            let Change::Force(name) = &entry.change else { return None };
            Some((index, entry, kit.named_members().find(|member| member.spec.name == *name)?))
        })
    }

    /// The members that the plan forces at one place, each with the index of its override.
    pub fn forced_at(&self, at: GridPlace) -> impl Iterator<Item = (usize, &'k Member)> + use<'a, 'k> {
        let here = self
            .forced_members()
            .filter(move |(_, entry, member)| entry.is_at(at) || (member.spec.kind.has_door() && entry.is_across(at)));
        here.map(|(index, _, member)| (index, member))
    }

    /// A member that the plan forces at `at` and that can answer `query`. Its override is marked as used.
    pub fn forced(&mut self, query: &Query, at: GridPlace) -> Option<Choice<'k>> {
        let (index, choice) =
            self.forced_at(at).find_map(|(index, member)| Some((index, self.picker.forced(member, query)?)))?;
        self.used_overrides.insert(index);
        Some(choice)
    }

    /// Whether the plan removes a placement. Every override that names it is marked as used.
    pub fn is_removed(&mut self, Placement { member, at, .. }: &Placement) -> bool {
        let mut has_removal = false;
        for (index, entry) in self.plan.inside.overrides.iter().enumerate() {
            if entry.removes(&member.spec, *at) {
                self.used_overrides.insert(index);
                has_removal = true;
            }
        }
        // A forced member stays, so that a plan can replace one thing with another in the same place.
        has_removal && !self.forced_at(*at).any(|(_, forced)| std::ptr::eq(forced, *member))
    }

    pub fn report_unused_overrides(&mut self) {
        let unused =
            self.plan.inside.overrides.iter().enumerate().filter(|(index, _)| !self.used_overrides.contains(index));
        for (index, entry) in unused {
            let place =
                entry.side.map_or(format!("square {}", entry.square), |side| entry.square.edge(side).to_string());
            let kind = self.forced_members().find(|(other, ..)| *other == index).map(|(.., member)| member.spec.kind);
            let placed_there = self.out.placements.iter().filter(|placement| entry.is_at(placement.at));
            let kinds_there: SortedSet<String> =
                placed_there.map(|placement| placement.member.spec.kind.to_string()).collect();
            let contents =
                if kinds_there.is_empty() { "nothing".into() } else { Vec::from_iter(kinds_there).join(", ") };
            let (why, hint) = match kind {
                Some(Kind::Furniture) => (
                    "the piece does not fit there, or would be in the way".to_owned(),
                    "move it clear of doors, stairs and windows, and leave a way round it",
                ),
                Some(kind) => (
                    format!("no {kind} like it goes there; that place has {contents}"),
                    "force a member of one of those kinds; doors and passages are pinned in `floors`",
                ),
                None => (format!("that place has {contents}"), "name one of those; a leaf goes by pinning a passage"),
            };
            let message = format!("the override on {place}, storey {}, does nothing: {why}", entry.storey);
            self.faults.push(Fault::new(Code::UnusedOverride, message, hint).at(&entry.source));
        }
    }
}
