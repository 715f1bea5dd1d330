//! The kinds of building that a kit knows, and the check that plans and rules name no others.

use std::sync::Arc;

use super::folder::Folder;
use super::manifest::PROGRAMMES;
use super::{OutdoorRule, Rule};
use crate::input::json::{self, suggest};
use crate::input::plan::{LayoutKind, NamedWord, Plan, Programme, RoomKind, Use};
use crate::support::fault::{Code, Fault, Source};
use crate::support::sorted::{SortedMap, SortedSet};

#[derive(Debug)]
pub struct Programmes {
    by_name: SortedMap<Use, Arc<Programme>>,
    /// Every kind of room that is built in, or that a programme has a rule for.
    kinds: SortedSet<RoomKind>,
}

impl Programmes {
    /// Lays programmes over the built-in ones. Each replaces any earlier one of the same name.
    pub(super) fn new(added: Vec<Programme>, faults: &mut Vec<Fault>) -> Self {
        let bytes = Folder::BuiltIn.manifest(PROGRAMMES.as_ref()).unwrap_or_default();
        let built_in = json::read(PROGRAMMES, &bytes, faults, |top| top.peek("programmes")?.list(Programme::read));
        let all = Vec::from_iter(built_in.into_iter().flatten().chain(added));
        // The kinds of a programme that was replaced stay known, since the built-in furnishing rules name them.
        let listed = all.iter().flat_map(|programme| &programme.rooms).map(|rule| rule.kind);
        let kinds = RoomKind::BUILT_IN.iter().copied().chain(listed).collect();
        let mut by_name = SortedMap::new();
        for programme in all {
            by_name.insert(programme.name, Arc::new(programme));
        }
        Self { by_name, kinds }
    }

    pub fn get(&self, name: Use) -> Option<&Programme> {
        self.by_name.get(&name).map(|programme| &**programme)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Programme> {
        self.by_name.values().map(|programme| &**programme)
    }

    /// The `fits` of every sort of window that a programme asks for.
    pub fn window_sorts(&self) -> impl Iterator<Item = &str> {
        let of_programmes = self.by_name.values().map(|programme| &programme.window);
        let of_rules =
            self.by_name.values().flat_map(|programme| &programme.rooms).flat_map(|rule| [&rule.window, &rule.front]);
        of_programmes.chain(of_rules).filter_map(Option::as_deref)
    }

    /// Gives a plan the programme that it names, and adds a fault for each use and kind of room that none defines.
    pub fn resolve(&self, plan: &mut Plan, faults: &mut Vec<Fault>) {
        let inside = &mut plan.inside;
        faults.extend(inside.named.iter().filter_map(|(word, source)| self.unknown(*word, source)));
        if inside.layout == LayoutKind::Programme {
            inside.programme = self.by_name.get(&inside.purpose).cloned();
        }
    }

    /// A fault for each use and kind of room that the programmes and these rules name, but that no programme defines.
    pub(super) fn unknown_in(&self, furnishing: &[Rule], outdoors: &[OutdoorRule]) -> Vec<Fault> {
        let neighbours =
            self.by_name.values().flat_map(|programme| &programme.rooms).map(|rule| (&rule.next_to, &rule.source));
        let kind_lists = furnishing.iter().map(|rule| (&rule.rooms, &rule.source)).chain(neighbours);
        let kinds =
            kind_lists.flat_map(|(kinds, source)| kinds.iter().map(move |&kind| (NamedWord::Kind(kind), source)));
        let uses = outdoors.iter().flat_map(|rule| rule.uses.iter().map(|&name| (NamedWord::Use(name), &rule.source)));
        kinds.chain(uses).filter_map(|(word, source)| self.unknown(word, source)).collect()
    }

    fn unknown(&self, word: NamedWord, source: &Source) -> Option<Fault> {
        let (what, given, known): (_, _, Vec<String>) = match word {
            NamedWord::Use(name) if !Use::BUILT_IN.contains(&name) && !self.by_name.contains_key(&name) => {
                ("is named", name.to_string(), self.by_name.keys().map(Use::to_string).collect())
            }
            NamedWord::Kind(kind) if !self.kinds.contains(&kind) => {
                ("has a room of kind", kind.to_string(), self.kinds.iter().map(RoomKind::to_string).collect())
            }
            _ => return None,
        };
        let hint = suggest(&given, known.iter().map(String::as_str));
        Some(Fault::new(Code::BadValue, format!("no programme {what} {given:?}"), hint).at(source))
    }
}
