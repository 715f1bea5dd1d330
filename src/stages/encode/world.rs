//! `world.json` and `faults.json`, folded from the cells' summaries.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::text::{self, number, numbers, point, with};
use super::{CellSummary, FORMAT, LEVEL_NAMES, cell, hash};
use crate::format::cell::CELL_SIZE;
use crate::input::kit::{Dimensions, Kit};
use crate::input::options::Options;
use crate::support::digest::Digest;
use crate::support::fault::{Fault, MemberPlace, Wanted};

/// All of `world.json` that does not depend on which cells were baked. `terrain` is its file.
pub fn head(kit: &Kit, options: &Options, terrain: Option<&[u8]>, credits: Vec<String>) -> Value {
    let distances = options.distances;
    let head = json!({
        "format": FORMAT,
        "kit": settings(kit),
        "mode": options.mode.to_string(),
        "compressed": options.compress,
        "budget": options.budget,
        "cell_size": number(CELL_SIZE),
        "levels": LEVEL_NAMES.into_iter().zip(distances.levels.map(number)).collect::<Value>(),
        "doors": { "street": number(distances.street_doors), "inner": number(distances.inner_doors) },
        "rooms": number(distances.rooms),
        "shadows": number(distances.shadows),
        "trace": format!("TEXCOORD_{}", kit.uv_sets),
        "painted": kit.painted_digest(),
    });
    let head = with(head, "terrain", terrain.map(|bytes| Digest::default().bytes(bytes).finish()));
    with(head, "attribution", Some(credits).filter(|credits| !credits.is_empty()))
}

/// `files` has the hashes of those outside `cells`.
pub fn world(mut head: Value, cells: &[CellSummary], files: &BTreeMap<String, String>) -> Vec<u8> {
    if !files.keys().any(|name| name.contains("/painted-")) {
        head["painted"] = Value::Null;
    }
    (head["files"], head["cells"]) = (json!(files), cells.iter().map(entry).collect());
    text::file(&head)
}

/// All that a cell takes from the kit besides its members, so that a diff can name what changed.
fn settings(kit: &Kit) -> Value {
    let Dimensions { square, storey, slab, plinth, slope, eaves } = kit.size;
    json!({
        "name": kit.name,
        "square": number(square),
        "storey": number(storey),
        "slab": number(slab),
        "plinth": number(plinth),
        "pitch": number(libm::atanf(slope).to_degrees()),
        "eaves": number(eaves),
        "stair_run": kit.stair_run,
        "embed_up_to": kit.embed_up_to >> 10,
        "deepest_wall": number(kit.wall_depth),
        "deepest_recess": number(kit.wall_recess),
        "uv_sets": kit.uv_sets,
    })
}

fn entry(summary: &CellSummary) -> Value {
    let origin = summary.id.origin();
    let [min, max] =
        [summary.bounds.min, summary.bounds.max].map(|corner| numbers((origin + corner.as_dvec3()).to_array()));
    json!({
        "name": summary.id.to_string(),
        "origin": numbers(origin.to_array()),
        "bounds": { "min": min, "max": max },
        "counts": cell::counts(summary.counts),
        "files": summary.hashes.iter().map(|(file, hash)| (file.to_string(), hash.as_str())).collect::<Value>(),
    })
}

pub fn faults(faults: &[Fault]) -> Vec<u8> {
    text::file(&json!({ "format": FORMAT, "faults": faults.iter().map(fault).collect::<Value>() }))
}

/// As in `faults.json`.
impl serde::Serialize for Fault {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fault(self).serialize(serializer)
    }
}

fn fault(fault: &Fault) -> Value {
    let entry = json!({
        "code": fault.code.to_string(),
        "severity": fault.severity().to_string(),
        "message": fault.message,
        "hint": fault.hint,
    });
    let source = fault
        .source
        .as_ref()
        .map(|source| json!({ "file": source.file.name(), "line": source.line(), "field": source.field }));
    let places = Some(&fault.places).filter(|places| !places.is_empty());
    let entry = with(with(entry, "source", source), "query", fault.query.as_deref());
    let member =
        |place: &MemberPlace| json!({ "member": place.member, "min": numbers(place.min), "max": numbers(place.max) });
    let members = (!fault.members.is_empty()).then(|| fault.members.iter().map(member).collect::<Value>());
    let entry = with(with(entry, "wanted", fault.wanted.as_deref().map(wanted)), "members", members);
    let entry = with(entry, "count", places.map(Vec::len));
    let place = |place: &crate::support::fault::Place| json!({ "house": place.house, "at": numbers(place.at) });
    let entry = with(
        entry,
        "path",
        (!fault.path.is_empty()).then(|| fault.path.iter().copied().map(numbers).collect::<Value>()),
    );
    with(entry, "places", places.map(|places| places.iter().map(place).collect::<Value>()))
}

fn wanted(wanted: &Wanted) -> Value {
    let bounds = wanted.bounds();
    let (size, min, max) = (point(bounds.size()), point(bounds.min), point(bounds.max));
    json!({ "size": size, "min": min, "max": max, "pivot": wanted.pivot, "entry": wanted.whole_entry() })
}

impl Wanted {
    /// Of its placeholder. Users name the kinds of socket, so only letters and digits are kept, and a hash tells
    /// apart the names that lost something.
    pub fn file_name(&self) -> String {
        const LONGEST: usize = 60;
        // The size of a window follows from the rest.
        let fields = self.entry.iter().filter(|(key, _)| *key != "window");
        let values = fields.flat_map(|(_, value)| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        let word = |value: &Value| match value.as_f64().filter(|_| value.is_f64()) {
            Some(metres) => format!("{:.0}cm", metres * 100.0),
            None => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        };
        let words = values.map(word).collect::<Vec<_>>().join("_");
        let is_safe = |letter: &char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || *letter == '_';
        let safe: String = words.chars().filter(is_safe).take(LONGEST).collect();
        if safe == words { format!("{safe}.glb") } else { format!("{safe}_{}.glb", &hash(words.as_bytes())[..8]) }
    }

    /// To paste into a manifest, with the placeholder as its model.
    fn whole_entry(&self) -> Value {
        with(self.entry.clone().into(), "model", Some(self.file_name()))
    }

    /// The same, on one line.
    pub fn entry_text(&self) -> String {
        let text = String::from_utf8_lossy(&text::file(&self.whole_entry())).into_owned();
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }
}
