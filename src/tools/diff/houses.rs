//! One house's entry in `cell.json`, and how it differs from another.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::facts::{items, number, text};
use super::signed;
use crate::format::cell::CellId;
use crate::support::digest::Digest;
use crate::support::fault::count;

/// Lists whose items have keys, with what an item is called.
const KEYED: [(&str, &str); 5] =
    [("rooms", "room"), ("doors", "door"), ("passages", "passage"), ("lamps", "lamp"), ("sockets", "socket")];
/// They change when another house of the cell gains a room.
const NUMBERING: [&str; 4] = ["id", "ranges", "room", "rooms"];
/// Fields, with what it means that one differs.
const FIELDS: [(&str, &str); 4] =
    [("position", "moved"), ("rotation", "turned"), ("look", "has another look"), ("extras", "has other extras")];

pub struct House {
    pub cell: CellId,
    /// How often it has each.
    pub members: BTreeMap<String, i64>,
    pub triangles: i64,
    fields: [String; FIELDS.len()],
    arrangement: String,
    /// The digest of each item, by its key.
    keyed: [BTreeMap<String, String>; KEYED.len()],
}

fn digest(value: &Value) -> String {
    Digest::default().bytes(value.to_string()).finish()
}

impl House {
    pub fn new(cell: CellId, json: &Value) -> Self {
        let item = |item: &Value| {
            let lasting = item.as_object().into_iter().flatten().filter(|(key, _)| !NUMBERING.contains(&key.as_str()));
            (text(&item["key"]).into(), digest(&lasting.map(|(_, value)| value.clone()).collect()))
        };
        Self {
            cell,
            members: items(&json["members"])
                .iter()
                .map(|own| (text(&own["name"]).into(), number(&own["count"])))
                .collect(),
            triangles: number(&json["triangles"]["lod0"]),
            fields: FIELDS.map(|(field, _)| digest(&json[field])),
            arrangement: text(&json["arrangement"]).into(),
            keyed: KEYED.map(|(list, _)| items(&json[list]).iter().map(item).collect()),
        }
    }

    pub fn outline(&self) -> String {
        format!(
            "in cell {}, with {} and {}",
            self.cell,
            count(self.keyed[0].len(), "room"),
            count(self.triangles as usize, "triangle")
        )
    }

    /// In phrases. A change to a member's model alone is told of the member.
    pub fn changes_to(&self, new: &Self) -> Vec<String> {
        let fields = FIELDS.iter().zip(self.fields.iter().zip(&new.fields)).filter(|(_, (old, new))| old != new);
        let mut phrases: Vec<String> = fields.map(|((_, phrase), _)| (*phrase).into()).collect();
        phrases.extend((self.cell != new.cell).then(|| format!("moved to cell {}", new.cell)));
        // All that is in a house moves with it.
        let has_moved = self.fields[..2] != new.fields[..2];
        for ((_, noun), (old, new)) in KEYED.iter().zip(self.keyed.iter().zip(&new.keyed)) {
            let only = |own: &BTreeMap<_, _>, other: &BTreeMap<_, _>| {
                own.keys().filter(|&key| !other.contains_key(key)).count()
            };
            let changed = old.iter().filter(|&(key, own)| !has_moved && new.get(key).is_some_and(|now| now != own));
            let counts = [(only(new, old), "added"), (only(old, new), "removed"), (changed.count(), "changed")];
            phrases.extend(
                counts.iter().filter(|(own, _)| *own > 0).map(|(own, verb)| format!("{} {verb}", count(*own, noun))),
            );
        }
        if self.arrangement != new.arrangement {
            let names: BTreeSet<&String> = self.members.keys().chain(new.members.keys()).collect();
            let uses = |house: &Self, name: &String| house.members.get(name).copied().unwrap_or(0);
            let gained = |from, to, verb: &str| {
                let gains =
                    names.iter().map(|name| (name, uses(to, name) - uses(from, name))).filter(|&(_, more)| more > 0);
                match gains.collect::<Vec<_>>()[..] {
                    [] => None,
                    [(name, more)] => Some(format!("{more} {name} {verb}")),
                    ref many => {
                        Some(format!("{} {verb}", count(many.iter().map(|&(_, more)| more as usize).sum(), "member")))
                    }
                }
            };
            let swaps: Vec<String> =
                [gained(self, new, "in"), gained(new, self, "out")].into_iter().flatten().collect();
            phrases.push(if swaps.is_empty() { "its members are rearranged".into() } else { swaps.join(" and ") });
            phrases.extend(
                (self.triangles != new.triangles).then(|| signed(self.triangles, new.triangles) + " triangles"),
            );
        }
        phrases
    }
}
