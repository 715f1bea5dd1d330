//! Fills `faults.json`. Its fields are declared in `format/json/faults.rs`.

use super::text;
use crate::format::json::faults::{FaultEntry, FaultsJson, MemberPlaceEntry, PlaceEntry, SourceEntry, WantedEntry};
use crate::format::json::{FORMAT, Rounded};
use crate::support::fault::{Fault, MemberPlace, Place, Source, WantedMember};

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
