//! Finds the changes, and tells each once, where it has its cause.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::facts::{Facts, items, number, text};
use super::{Change, Diff, MOST_NAMED, Topic, signed};
use crate::format::json::world::FORMAT;
use crate::pipeline::store::{FAULTS, REPORT, SHARD};
use crate::stages::encode::LEVEL_NAMES;
use crate::support::fault::{count, first_few};

const PAINTED: &str = "painted";
/// A material that changes in more members than this is told once, and not of each.
const FEW: usize = 3;

pub fn all(old: &Facts, new: &Facts) -> Diff {
    let mut changes: Vec<Change> = [settings, members, houses].iter().flat_map(|find| find(old, new)).collect();
    let of_shared = shared_files(old, new).filter(|_| changes.is_empty());
    let (mut notes, of_cells): (Vec<_>, Vec<_>) =
        cells(old, new, &changes).into_iter().chain(of_shared).partition(|own| own.topic == Topic::Note);
    if !notes.is_empty() && old.world[PAINTED] != new.world[PAINTED] {
        let text = format!("the kit's painted members changed, and with their atlas {}", count(notes.len(), "file"));
        notes = vec![Change::new(Topic::Cell, PAINTED, text)];
    }
    changes.extend([of_cells, faults(old, new), budgets(old, new), notes].concat());
    changes.extend([old, new].into_iter().filter_map(stale_files));
    changes.sort_by_key(|change| change.topic);
    let cells_of = |name: &String| (name.clone(), [old, new].map(|own| own.houses.get(name).map(|house| house.cell)));
    Diff { format: FORMAT, cells: changes.iter().flat_map(|change| &change.houses).map(cells_of).collect(), changes }
}

/// Each key of either map, with what each has for it.
fn paired<'m, K: Ord, V>(
    old: &'m BTreeMap<K, V>,
    new: &'m BTreeMap<K, V>,
) -> impl Iterator<Item = (&'m K, Option<&'m V>, Option<&'m V>)> {
    old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().map(|key| (key, old.get(key), new.get(key)))
}

fn fields(object: &Value) -> BTreeMap<&str, &Value> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value)).collect()
}

fn settings(old: &Facts, new: &Facts) -> Vec<Change> {
    // `trace` follows from the kit's `uv_sets`.
    let [old, new] = [old, new].map(|own| {
        let top = fields(&own.world).into_iter().filter(|(key, _)| !["files", "cells", "trace", PAINTED].contains(key));
        let flat = top.flat_map(|(key, value)| match value.is_object() {
            true => fields(value).into_iter().map(|(inner, value)| (format!("{key}.{inner}"), value)).collect(),
            false => vec![(key.to_owned(), value)],
        });
        flat.collect::<BTreeMap<_, _>>()
    });
    let changed = paired(&old, &new).filter(|(_, old, new)| old != new);
    let shown = |value: Option<&&Value>| value.filter(|own| !own.is_null()).map_or("none".into(), ToString::to_string);
    changed
        .map(|(key, old, new)| Change::new(Topic::Setting, key, format!("{key}: {} to {}", shown(old), shown(new))))
        .collect()
}

fn members(old: &Facts, new: &Facts) -> Vec<Change> {
    let both: Vec<_> =
        paired(&old.members, &new.members).filter_map(|(name, was, is)| Some((name, was?, is?))).collect();
    let mut by_material = BTreeMap::<&str, Vec<&String>>::new();
    for &(name, was, is) in &both {
        let changed = fields(&is.materials)
            .into_iter()
            .filter(|&(material, digest)| was.materials.get(material).is_some_and(|own| own != digest));
        changed.for_each(|(material, _)| by_material.entry(material).or_default().push(name));
    }
    let (shared, few): (Vec<_>, Vec<_>) = by_material.into_iter().partition(|(_, members)| members.len() > FEW);
    let of_materials = shared.into_iter().map(|(material, members)| {
        let what =
            format!("the material {material}, or a texture of it, changed in {}", count(members.len(), "member"));
        used_by(new, &members, material, what)
    });
    let changed = both
        .iter()
        .filter(|(name, was, is)| was.digest != is.digest || few.iter().any(|(_, members)| members.contains(name)));
    let of_members = changed.map(|&(name, was, is)| {
        let mut change = used_by(new, &[name], name, format!("{name} changed"));
        let uses: i64 = new.houses.values().filter_map(|house| house.members.get(name)).sum();
        if was.triangles != is.triangles {
            change.text += &format!(", {} triangles", signed(uses * was.triangles, uses * is.triangles));
        }
        change
    });
    of_materials.chain(of_members).collect()
}

/// With the houses that have any of the members.
fn used_by(town: &Facts, members: &[&String], subject: &str, what: String) -> Change {
    let users: Vec<_> =
        town.houses.iter().filter(|(_, house)| members.iter().any(|&own| house.members.contains_key(own))).collect();
    let cells: BTreeSet<_> = users.iter().map(|(_, house)| house.cell).collect();
    let text = format!("{what}: {} in {}", count(users.len(), "house"), count(cells.len(), "cell"));
    Change {
        houses: users.into_iter().map(|(house, _)| house.clone()).collect(),
        ..Change::new(Topic::Member, subject, text)
    }
}

fn houses(old: &Facts, new: &Facts) -> Vec<Change> {
    let changes = paired(&old.houses, &new.houses).filter_map(|(name, was, is)| {
        let what = match (was, is) {
            (Some(was), Some(is)) => Some(was.changes_to(is).join(", ")).filter(|phrases| !phrases.is_empty())?,
            (None, is) => format!("added {}", is?.outline()),
            (Some(was), None) => format!("removed; it was {}", was.outline()),
        };
        Some(Change { houses: vec![name.clone()], ..Change::new(Topic::House, name, format!("{name}: {what}")) })
    });
    changes.collect()
}

/// The files that differ in cells which nothing has explained.
fn cells(old: &Facts, new: &Facts, known: &[Change]) -> Vec<Change> {
    if known.iter().any(|change| change.topic == Topic::Setting) {
        return Vec::new();
    }
    let touched =
        known.iter().flat_map(|change| &change.houses).flat_map(|name| [old, new].map(|own| own.houses.get(name)));
    let explained: BTreeSet<String> = touched.flatten().map(|house| house.cell.to_string()).collect();
    let [was, is] =
        [old, new].map(|own| items(&own.world["cells"]).iter().map(|cell| (text(&cell["name"]), cell)).collect());
    let mut changes = Vec::new();
    for (&name, was, is) in paired::<&str, &Value>(&was, &is).filter(|(name, ..)| !explained.contains(**name)) {
        let (none, [was, is]) = (BTreeMap::new(), [was, is].map(|entry| entry.copied().unwrap_or(&Value::Null)));
        let [old_texts, new_texts] = [old, new].map(|own| own.texts.get(name).unwrap_or(&none));
        let mut texts: Vec<String> =
            paired(old_texts, new_texts).filter(|(_, a, b)| a != b).map(|(file, ..)| file.to_string()).collect();
        texts.extend((was["counts"] != is["counts"]).then(|| "its counts".into()));
        if !texts.is_empty() {
            let text = format!("cell {name}: changes in {}, with the same houses and members", texts.join(" and "));
            changes.push(Change::new(Topic::Cell, name, text));
            continue;
        }
        let (was, is) = (fields(&was["files"]), fields(&is["files"]));
        let binaries = paired(&was, &is).filter(|(file, was, is)| was != is && !file.ends_with(".json"));
        changes.extend(binaries.map(|(file, ..)| note(&format!("cells/{name}/{file}"))));
    }
    changes
}

fn shared_files(old: &Facts, new: &Facts) -> impl Iterator<Item = Change> {
    let (was, is) = (fields(&old.world["files"]), fields(&new.world["files"]));
    let differing = paired(&was, &is).filter(|(file, was, is)| was != is && ![FAULTS, REPORT, SHARD].contains(file));
    differing.map(|(file, ..)| note(file)).collect::<Vec<_>>().into_iter()
}

/// One note for a whole folder, since a checkout leaves every changed binary stale at once.
fn stale_files(facts: &Facts) -> Option<Change> {
    let first = facts.stale.first()?;
    let files = count(facts.stale.len(), "file");
    let text = format!("note: world.json does not match {files}: {}; bake again", first_few(&facts.stale, MOST_NAMED));
    Some(Change::new(Topic::Note, first, text))
}

fn note(file: &str) -> Change {
    Change::new(
        Topic::Note,
        file,
        format!("note: {file} has other bytes, from the same inputs and with the same counts"),
    )
}

fn faults(old: &Facts, new: &Facts) -> Vec<Change> {
    let [was, is] = [old, new].map(|own| {
        let mut places = BTreeMap::<_, i64>::new();
        for fault in &own.faults {
            *places.entry(["code", "severity", "message"].map(|key| text(&fault[key]))).or_default() +=
                number(&fault["count"]).max(1);
        }
        places
    });
    let changes = paired(&was, &is).filter(|(_, was, is)| was != is).map(|([code, severity, message], was, is)| {
        let text = match (was, is) {
            (Some(was), Some(is)) => {
                format!("{severity} {code} in {}, from {was}: {message}", count(*is as usize, "place"))
            }
            (None, _) => format!("new {severity} {code}: {message}"),
            (_, None) => format!("fixed {severity} {code}: {message}"),
        };
        Change::new(Topic::Fault, code, text)
    });
    changes.collect()
}

fn budgets(old: &Facts, new: &Facts) -> Vec<Change> {
    let figures = |own: &Facts| {
        let counts = || items(&own.world["cells"]).iter().map(|cell| &cell["counts"]);
        let total = |level: &str| {
            (format!("{level} triangles in all"), counts().map(|own| number(&own["triangles"][level])).sum())
        };
        let most = |(key, what): (&str, &str)| {
            (format!("{what} in the costliest cell"), counts().map(|own| number(&own[key])).max().unwrap_or(0))
        };
        LEVEL_NAMES
            .map(total)
            .into_iter()
            .chain([("draws", "draws"), ("boxes", "collision boxes")].map(most))
            .collect::<Vec<(_, i64)>>()
    };
    let changed = figures(old).into_iter().zip(figures(new)).filter(|((_, was), (_, is))| was != is);
    changed
        .map(|((what, was), (_, is))| {
            Change::new(Topic::Budget, &what, format!("{what}: {was} to {is} ({})", signed(was, is)))
        })
        .collect()
}
