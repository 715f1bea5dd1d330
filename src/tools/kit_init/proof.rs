//! Proves a draft: mends or drops each member that fails `kit check`, and then builds and walks a trial house.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::drafter::Drafter;
use super::existing::member_name;
use super::fields;
use super::hints::Hints;
use crate::input::kit::{Kind, Kit};
use crate::input::options::Limits;
use crate::input::plan;
use crate::pipeline::Bake;
use crate::stages::kit_checks::{MemberError, member_errors};
use crate::support::fault::{Fault, Severity};
use crate::support::memo::Memo;
use crate::support::sorted::{SortedSet, StableSort};

/// The most times that the members are checked. A member that is dropped may uncover a fault in another.
const MAX_ROUNDS: usize = 8;
/// The side of the trial house's main wing, in metres.
const TRIAL_SIDE: f32 = 9.0;

impl Drafter<'_> {
    /// Leaves only members that pass the checks, and returns why the kit does not build a sound house, if it does not.
    /// `memo` keeps textures and tangents from one load to the next.
    pub fn prove(&mut self, folder: &Path, memo: &Memo) -> Vec<String> {
        self.entries.stable_sort_by_key(|entry| entry.kind);
        let mut moved = SortedSet::new();
        for _ in 0..MAX_ROUNDS {
            let members = fields::members(self, "");
            let names = Vec::from_iter(members.iter().map(member_name));
            let mut faults = Vec::new();
            let kit = Kit::from_text(&self.manifest(members).to_string(), folder, memo.clone(), &mut faults);
            let errors = match &kit {
                Some(kit) => member_errors(kit, &Limits::default()),
                None => faults.iter().filter_map(|fault| load_error(fault, &names)).collect(),
            };
            if errors.is_empty() {
                return match kit {
                    Some(_) if self.is_only_a_box() => {
                        vec!["no model is named as a wall, or has a door or a window".into()]
                    }
                    Some(kit) if self.entries.iter().any(|entry| entry.kind.is_wall()) => trial_house(&kit),
                    Some(_) => Vec::new(),
                    None => messages(&faults),
                };
            }
            for (index, name) in names.iter().enumerate().rev() {
                let Some(MemberError { what, shift, .. }) = errors.iter().find(|error| error.member == *name) else {
                    continue;
                };
                // A member that is only out of place is moved, but just once.
                if let Some(shift) = shift.filter(|_| moved.insert(name.clone())) {
                    self.entries[index].shift(shift);
                } else {
                    let entry = self.entries.remove(index);
                    for part in &entry.parts {
                        self.reject_anew(part.model, &format!("as a {} it {what}", entry.kind));
                    }
                }
            }
        }
        vec!["its members still fail `kit check` after several have been left out".into()]
    }

    /// Whether the walls are only some thin model, with nothing but its shape to say that it is one.
    fn is_only_a_box(&self) -> bool {
        let mut walls = self.entries.iter().filter(|entry| entry.kind.is_wall()).peekable();
        walls.peek().is_some()
            && walls.all(|wall| !wall.model().words.has_noun() && (wall.kind == Kind::Wall || wall.is_improvised))
    }

    /// The manifest of this draft alone, with paths that start from the models' folder.
    fn manifest(&self, members: Vec<Value>) -> Value {
        let settings = fields::settings(self, &Hints::default(), false).into_iter();
        let mut manifest: Map<String, Value> = settings.map(|(field, value, _)| (field.to_owned(), value)).collect();
        manifest.insert("members".into(), members.into());
        manifest.into()
    }
}

/// The error of the member that a fault of loading is in.
fn load_error(fault: &Fault, names: &[String]) -> Option<MemberError> {
    let index: usize = fault.source.as_ref()?.field.strip_prefix("members[")?.split(']').next()?.parse().ok()?;
    let what = format!("cannot be loaded: {}", fault.message);
    (fault.severity() == Severity::Error).then_some(MemberError {
        member: names.get(index)?.clone(),
        what,
        shift: None,
    })
}

fn messages(faults: &[Fault]) -> Vec<String> {
    let errors = faults.iter().filter(|fault| fault.severity() == Severity::Error);
    errors.map(|fault| fault.message.clone()).collect::<SortedSet<_>>().into_iter().collect()
}

/// Builds a house with a cellar, two storeys and a low wing, and returns its errors.
fn trial_house(kit: &Kit) -> Vec<String> {
    let side = ((TRIAL_SIDE / kit.size.square).round() as i32).max(kit.stair_run + 1);
    let wings = json!([{ "size": [side, side], "storeys": 2 }, { "at": [side, 0], "size": [2, 2], "roof": "hip" }]);
    let house = json!({ "name": "the trial house", "position": [0, 0, 0], "layout": "programme", "cellar": true, "wings": wings });
    let plans = plan::parse("trial.json", house.to_string().as_bytes(), &mut Vec::new()).houses;
    messages(&Bake::try_out(plans, kit))
}
