//! The forms that a house has, such as an attic or a spiral stair, and how they differ from another's.
//!
//! They are read from the house's frozen plan, which every version of a baked folder has.

use serde_json::Value;

use crate::support::fault::count;
use crate::support::sorted::SortedMap;

#[derive(Default)]
pub struct Forms {
    /// The plan's `use`.
    purpose: String,
    /// How many the house has of each form, by the noun for one.
    counts: SortedMap<&'static str, usize>,
    /// The `pitch` of each wing that has its own.
    pitches: Vec<Value>,
}

impl Forms {
    pub fn of(plan: &Value) -> Self {
        let list = |key: &str| plan[key].as_array().into_iter().flatten();
        let mut nouns = Vec::from_iter(list("wings").flat_map(of_wing));
        nouns.extend(list("stairs").filter_map(|stair| match stair["shape"].as_str()? {
            "spiral" => Some("spiral stair"),
            "turning" => Some("turning stair"),
            _ => None,
        }));
        nouns.extend(list("doors").filter(|door| door["double"] == true).map(|_| "double door"));
        let kinds = list("floors").flat_map(|floor| floor["kinds"].as_object()).flat_map(|kinds| kinds.values());
        nouns.extend(kinds.filter_map(|kind| ["void", "gallery"].into_iter().find(|noun| kind == noun)));
        let mut counts = SortedMap::new();
        for noun in nouns {
            *counts.entry(noun).or_default() += 1;
        }
        Self {
            purpose: plan["use"].as_str().unwrap_or("home").into(),
            counts,
            pitches: list("wings").filter_map(|wing| wing.get("pitch").cloned()).collect(),
        }
    }

    /// A phrase for each way in which `new` differs.
    pub fn changes_to(&self, new: &Self) -> Vec<String> {
        let mut phrases = Vec::from_iter(
            (self.purpose != new.purpose).then(|| format!("its use is {:?}, and was {:?}", new.purpose, self.purpose)),
        );
        for (more, fewer, verb) in [(new, self, "added"), (self, new, "removed")] {
            for (noun, &number) in more.counts.iter() {
                let surplus = number.saturating_sub(fewer.counts.get(noun).copied().unwrap_or(0));
                phrases.extend((surplus > 0).then(|| format!("{} {verb}", counted(surplus, noun))));
            }
        }
        phrases.extend((self.pitches != new.pitches).then(|| "has another pitch".into()));
        phrases
    }
}

/// The nouns for the forms of one wing.
fn of_wing(wing: &Value) -> impl Iterator<Item = &'static str> {
    let lowest = wing["lowest"].as_u64().unwrap_or(0);
    let is_balcony = lowest > 0 && wing["storeys"] == lowest;
    let forms = [
        (wing["attic"] == true, "attic"),
        (wing["tall"] == true, "tall room"),
        (wing.get("jetty").is_some(), "jetty"),
        (wing["sides"] == "open", "open wing"),
        (wing["roof"] == "shed", "shed roof"),
        (is_balcony, "balcony"),
        (wing["roof"] == "terrace" && !is_balcony, "terrace"),
        (lowest > 0 && !is_balcony, "raised wing"),
    ];
    forms.into_iter().filter(|&(has, _)| has).map(|(_, noun)| noun)
}

fn counted(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if number > 1 => format!("{number} {stem}ies"),
        _ => count(number, noun),
    }
}
