//! The kinds of building that a kit knows, and the check that plans and rules name no others.

use std::sync::Arc;

use super::folder::Folder;
use super::manifest::PROGRAMMES;
use super::{Kind, Member, OutdoorRule, Palette, Rule, Styles};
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
    pub(super) fn new(added: Vec<Programme>, members: &[Member], styles: &Styles, faults: &mut Vec<Fault>) -> Self {
        let bytes = Folder::BuiltIn.manifest(PROGRAMMES.as_ref()).unwrap_or_default();
        let built_in = json::read(PROGRAMMES, &bytes, faults, |top| top.peek("programmes")?.list(Programme::read));
        let mut all = built_in.unwrap_or_default();
        faults.extend(added.iter().flat_map(|programme| unknown_art(programme, &all, members, styles)));
        all.extend(added);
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
        self.all().flat_map(Programme::window_sorts).map(|(sort, _)| sort)
    }

    /// Gives a plan the programme that it names, and adds a fault for each use and kind of room that none defines.
    pub fn resolve(&self, plan: &mut Plan, faults: &mut Vec<Fault>) {
        let inside = &mut plan.inside;
        faults.extend(inside.named.iter().filter_map(|(word, source)| self.unknown(*word, source)));
        if inside.layout == LayoutKind::Programme {
            inside.programme = self.by_name.get(&inside.purpose).cloned();
        }
    }

    /// A fault for each use and kind of room that the programmes, these rules and the palette name, but that no
    /// programme defines.
    pub(super) fn unknown_in(&self, furnishing: &[Rule], outdoors: &[OutdoorRule], palette: &Palette) -> Vec<Fault> {
        let neighbours =
            self.by_name.values().flat_map(|programme| &programme.rooms).map(|rule| (&rule.next_to, &rule.source));
        let colored = palette.rooms.iter().map(|entry| (&entry.rooms, &entry.source));
        let kind_lists = furnishing.iter().map(|rule| (&rule.rooms, &rule.source)).chain(neighbours).chain(colored);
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

/// Warns of the windows and the walls that a programme asks for in vain. The words of the `built_in` programmes pass, since
/// they are meant for whichever kit has them.
fn unknown_art(programme: &Programme, built_in: &[Programme], members: &[Member], styles: &Styles) -> Vec<Fault> {
    let windows = members.iter().filter(|member| member.spec.kind == Kind::Window);
    let usual_sorts = built_in.iter().flat_map(Programme::window_sorts).map(|(sort, _)| sort);
    let sorts: SortedSet<&str> = windows.filter_map(|window| window.spec.fits.as_deref()).chain(usual_sorts).collect();
    let mut faults = Vec::new();
    for (sort, source) in programme.window_sorts().filter(|(sort, _)| !sorts.contains(sort)) {
        let message = format!("no window of the kit fits {sort:?}, so ordinary windows are used");
        faults.push(Fault::new(Code::UnknownProp, message, suggest(sort, sorts.iter().copied())).at(source));
    }
    let usual_walls: SortedSet<&str> = built_in.iter().flat_map(|usual| &usual.walls).map(String::as_str).collect();
    let is_usual = |word: &String| usual_walls.contains(word.to_lowercase().as_str());
    let is_met = !styles.wishes_for(&programme.walls, &programme.source).is_empty();
    if let Some(word) = programme.walls.iter().find(|word| !is_met && !is_usual(word)) {
        let message = format!("no wall of the kit has a style named {word:?}, so the seed chooses the walls");
        let hint = suggest(word, styles.wall_choices().chain(usual_walls.iter().copied()).collect::<SortedSet<_>>());
        faults.push(Fault::new(Code::UnknownStyle, message, hint).at(&programme.source));
    }
    faults
}
