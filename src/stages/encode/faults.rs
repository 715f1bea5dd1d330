//! Fills `faults.json`. Its fields are declared in `format/json/faults.rs`.

use serde_json::Value;

use super::{hash, text};
use crate::format::json::faults::{FaultEntry, FaultsJson, MemberPlaceEntry, PlaceEntry, SourceEntry, WantedEntry};
use crate::format::json::{FORMAT, Rounded};
use crate::support::fault::{Fault, MemberPlace, Place, Source, WantedMember};

/// The most characters of a placeholder's file name that describe the member.
const MAX_NAME_LENGTH: usize = 60;
/// The number of hexadecimal digits that are added to a placeholder's file name to keep it unique.
const NAME_HASH_DIGITS: usize = 8;

/// The bytes of `faults.json`.
pub fn faults(faults: &[Fault]) -> Vec<u8> {
    text::file_of(&FaultsJson { format: FORMAT, faults: faults.iter().map(fault_entry).collect() })
}

/// A fault serializes as its entry in `faults.json`.
impl serde::Serialize for Fault {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        text::value(&fault_entry(self)).serialize(serializer)
    }
}

fn fault_entry(fault: &Fault) -> FaultEntry {
    FaultEntry {
        code: fault.code.to_string(),
        severity: fault.severity().to_string(),
        message: fault.message.clone(),
        hint: fault.hint.clone(),
        source: fault.source.as_deref().map(source_entry),
        query: fault.query.clone(),
        wanted: fault.wanted.as_deref().map(wanted_entry),
        members: fault.members.iter().map(member_place_entry).collect(),
        count: (!fault.places.is_empty()).then_some(fault.places.len()),
        path: fault.path.iter().map(|point| point.map(Rounded::new)).collect(),
        places: fault.places.iter().map(place_entry).collect(),
    }
}

fn source_entry(source: &Source) -> SourceEntry {
    SourceEntry { file: source.file.name().into(), line: source.line(), field: source.field.clone() }
}

fn member_place_entry(MemberPlace { member, min, max }: &MemberPlace) -> MemberPlaceEntry {
    MemberPlaceEntry { member: member.clone(), min: min.map(Rounded::new), max: max.map(Rounded::new) }
}

fn place_entry(Place { house, at }: &Place) -> PlaceEntry {
    PlaceEntry { house: house.clone(), at: at.map(Rounded::new) }
}

fn wanted_entry(wanted: &WantedMember) -> WantedEntry {
    let bounds = wanted.bounds();
    WantedEntry {
        size: Rounded::point(bounds.size()),
        min: Rounded::point(bounds.min),
        max: Rounded::point(bounds.max),
        pivot: wanted.pivot.clone(),
        entry: wanted.manifest_entry(),
    }
}

impl WantedMember {
    /// The file name of the member's placeholder model, made from the values in its manifest entry.
    ///
    /// Users name the kinds of socket, so only small letters, digits and underscores are kept. A name that loses
    /// anything ends in a hash, which keeps it apart from the others.
    pub fn file_name(&self) -> String {
        // The size of a window follows from the other fields.
        let fields = self.entry.iter().filter(|(key, _)| *key != "window");
        let values = fields.flat_map(|(_, value)| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        let word = |value: &Value| match value.as_f64().filter(|_| value.is_f64()) {
            Some(metres) => format!("{:.0}cm", metres * 100.0),
            None => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        };
        let words = values.map(word).collect::<Vec<_>>().join("_");
        let is_safe = |letter: &char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || *letter == '_';
        let safe: String = words.chars().filter(is_safe).take(MAX_NAME_LENGTH).collect();
        if safe == words {
            format!("{safe}.glb")
        } else {
            format!("{safe}_{}.glb", &hash(words.as_bytes())[..NAME_HASH_DIGITS])
        }
    }

    /// The member's whole entry for a kit manifest, with the placeholder as its model.
    fn manifest_entry(&self) -> Value {
        text::with(self.entry.clone().into(), "model", Some(self.file_name()))
    }

    /// The member's entry for a kit manifest, as one line of text to paste.
    pub fn entry_text(&self) -> String {
        let text = String::from_utf8_lossy(&text::file(&self.manifest_entry())).into_owned();
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }
}
