//! Finds the changes between two snapshots. Each is reported once, at its cause: a changed member is one change,
//! however many houses and files it touches.

use std::collections::BTreeMap;

use serde_json::Value;

use super::snapshot::Snapshot;
use super::{Change, Diff, MAX_NAMES, Topic, signed};
use crate::format::cell::CellId;
use crate::format::json::FORMAT;
use crate::format::json::world::{CellEntry, TileEntry};
use crate::input::options::{Ground, Lighting};
use crate::pipeline::store::{FAULTS, REPORT, SHARD};
use crate::stages::encode::LEVEL_NAMES;
use crate::support::fault::{count, first_few};
use crate::support::geometry::Extent;
use crate::support::sorted::{SortedMap, SortedSet, StableSort};

/// A material that changes in more members than this is reported once, rather than as a change to each member.
const MAX_MEMBERS_LISTED: usize = 3;

pub fn all(old: &Snapshot, new: &Snapshot) -> Diff {
    // Causes come first. A file that differs is then reported only if no cause explains it.
    let mut changes = [settings(old, new), members(old, new), houses(old, new), streets(old, new)].concat();
    let mut unexplained = cells(old, new, &changes);
    let (tile_notes, tile_changes): (Vec<_>, Vec<_>) =
        tiles(old, new, &changes).into_iter().partition(|change| change.topic == Topic::Note);
    changes.extend(tile_changes);
    if changes.is_empty() {
        unexplained.extend(shared_files(old, new));
    }
    let (mut notes, cell_changes): (Vec<_>, Vec<_>) =
        unexplained.into_iter().partition(|change| change.topic == Topic::Note);
    if !notes.is_empty() && old.world.painted != new.world.painted {
        let text = format!("the kit's painted members changed, and with their atlas {}", count(notes.len(), "file"));
        notes = vec![Change::new(Topic::Cell, "painted", text)];
    }
    changes.extend([cell_changes, faults(old, new), budgets(old, new), notes, tile_notes].concat());
    changes.extend([old, new].into_iter().filter_map(stale_files));
    changes.stable_sort_by_key(|change| change.topic);

    let cells_of = |name: &String| [old, new].map(|side| side.contents.houses.get(name).map(|house| house.cell));
    let cells = changes.iter().flat_map(|change| &change.houses).map(|name| (name.clone(), cells_of(name))).collect();
    Diff { format: FORMAT, changes, cells }
}

/// Each key of either map, with its old value and its new one.
fn paired<'m, K: Ord, V>(
    old: &'m SortedMap<K, V>,
    new: &'m SortedMap<K, V>,
) -> impl Iterator<Item = (&'m K, Option<&'m V>, Option<&'m V>)> {
    old.keys().chain(new.keys()).collect::<SortedSet<_>>().into_iter().map(|key| (key, old.get(key), new.get(key)))
}

/// The keys that are in only one of the maps, or whose values differ.
fn differing_keys<'m, K: Ord, V: PartialEq>(
    old: &'m SortedMap<K, V>,
    new: &'m SortedMap<K, V>,
) -> impl Iterator<Item = &'m K> {
    paired(old, new).filter(|(_, before, after)| before != after).map(|(key, ..)| key)
}

/// The names of the files that only one side lists, or whose hashes differ.
fn differing_files<'m>(
    old: &'m BTreeMap<String, String>,
    new: &'m BTreeMap<String, String>,
) -> impl Iterator<Item = &'m String> {
    let names: SortedSet<&String> = old.keys().chain(new.keys()).collect();
    names.into_iter().filter(|&name| old.get(name) != new.get(name))
}

fn settings(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let change = |name: &String| {
        let [before, after] = [old, new].map(|side| match side.settings.get(name) {
            None | Some(Value::Null) => "none".into(),
            Some(value) => value.to_string(),
        });
        Change::new(Topic::Setting, name, format!("{name}: {before} to {after}"))
    };
    let mut changes: Vec<Change> = differing_keys(&old.settings, &new.settings).map(change).collect();
    let [before, after] =
        [old, new].map(|side| if side.world.outdoors.is_some() { Ground::Tiles } else { Ground::None });
    if before != after {
        changes.push(Change::new(Topic::Setting, "ground", format!("ground: \"{before}\" to \"{after}\"")));
    }
    let [before, after] =
        [old, new].map(|side| if side.world.lamp_scale.is_some() { Lighting::Baked } else { Lighting::None });
    if before != after {
        changes.push(Change::new(Topic::Setting, "light", format!("light: \"{before}\" to \"{after}\"")));
    }
    changes
}

fn members(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let in_both: Vec<_> = paired(&old.contents.members, &new.contents.members)
        .filter_map(|(name, before, after)| Some((name, before?, after?)))
        .collect();
    let mut members_by_changed_material = SortedMap::<&str, Vec<&String>>::new();
    for &(name, before, after) in &in_both {
        for (material, digest) in &after.materials {
            if before.materials.get(material).is_some_and(|earlier| earlier != digest) {
                members_by_changed_material.entry(material).or_default().push(name);
            }
        }
    }

    let mut changes = Vec::new();
    let mut with_changed_material = SortedSet::new();
    for (material, members) in members_by_changed_material {
        if members.len() > MAX_MEMBERS_LISTED {
            let how_many = count(members.len(), "member");
            let what = format!("the material {material}, or a texture of it, changed in {how_many}");
            changes.push(member_change(new, &members, material, what));
        } else {
            with_changed_material.extend(members);
        }
    }
    for (name, before, after) in in_both {
        if before.digest == after.digest && !with_changed_material.contains(name) {
            continue;
        }
        let mut change = member_change(new, &[name], name, format!("{name} changed"));
        if before.triangles != after.triangles {
            let uses: usize = new.contents.houses.values().filter_map(|house| house.member_uses.get(name)).sum();
            change.text += &format!(", {} triangles", signed(uses * before.triangles, uses * after.triangles));
        }
        changes.push(change);
    }
    changes
}

/// A change to some members, with the houses that use any of them.
fn member_change(town: &Snapshot, members: &[&String], subject: &str, what: String) -> Change {
    let mut houses = Vec::new();
    let mut cells = SortedSet::new();
    for (name, house) in &town.contents.houses {
        if members.iter().any(|&member| house.member_uses.contains_key(member)) {
            houses.push(name.clone());
            cells.insert(house.cell);
        }
    }
    let text = format!("{what}: {} in {}", count(houses.len(), "house"), count(cells.len(), "cell"));
    Change { houses, ..Change::new(Topic::Member, subject, text) }
}

fn houses(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let changes = paired(&old.contents.houses, &new.contents.houses).filter_map(|(name, before, after)| {
        let what = match (before, after) {
            (Some(before), Some(after)) => {
                let forms = old.contents.forms.get(name).zip(new.contents.forms.get(name));
                [forms.map_or(Vec::new(), |(before, after)| before.changes_to(after)), before.changes_to(after)]
                    .concat()
                    .join(", ")
            }
            (None, after) => format!("added {}", after?.describe()),
            (Some(before), None) => format!("removed; it was {}", before.describe()),
        };
        let change = Change::new(Topic::House, name, format!("{name}: {what}"));
        (!what.is_empty()).then(|| Change { houses: vec![name.clone()], ..change })
    });
    changes.collect()
}

fn streets(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    // A bake with no ground lists no streets, so nothing is known of them.
    let both_have_ground = old.world.outdoors.is_some() && new.world.outdoors.is_some();
    let pairs = paired(&old.contents.streets, &new.contents.streets).filter(|_| both_have_ground);
    let changes = pairs.filter_map(|(name, before, after)| {
        let what = match (before, after) {
            (Some(before), Some(after)) => before.changes_to(after).join(", "),
            (None, after) => format!("added {}", after?.describe()),
            (Some(before), None) => format!("removed; it was {}", before.describe()),
        };
        (!what.is_empty()).then(|| Change::new(Topic::Street, name, format!("{name}: {what}")))
    });
    changes.collect()
}

/// The differences in the ground tiles that lie near none of the `causes`.
fn tiles(old: &Snapshot, new: &Snapshot, causes: &[Change]) -> Vec<Change> {
    if causes.iter().any(|change| change.topic == Topic::Setting) {
        return Vec::new();
    }
    if old.world.outdoors != new.world.outdoors {
        return vec![Change::new(Topic::Tile, "outdoors", "the kit's ground surfaces or outdoor props changed".into())];
    }
    let mut touched = SortedSet::<CellId>::new();
    for (change, side) in causes.iter().flat_map(|change| [(change, old), (change, new)]) {
        touched.extend(change.houses.iter().filter_map(|name| side.contents.houses.get(name)).map(|house| house.cell));
        let street = side.contents.streets.get(&change.subject).filter(|_| change.topic == Topic::Street);
        touched.extend(street.into_iter().flat_map(|street| &street.tiles).copied());
    }
    let explained: SortedSet<CellId> = touched.iter().flat_map(|&id| Extent::of_cell(id).grown(1.0).cells()).collect();
    let [old_tiles, new_tiles]: [SortedMap<CellId, &TileEntry>; 2] =
        [old, new].map(|side| side.world.ground.iter().map(|tile| (tile.id, tile)).collect());

    let mut changed = Vec::new();
    let mut changes = Vec::new();
    for (id, before, after) in paired(&old_tiles, &new_tiles).filter(|(id, ..)| !explained.contains(*id)) {
        let has_same_text = old.contents.tile_digests.get(id) == new.contents.tile_digests.get(id);
        match before.zip(after).filter(|(before, after)| has_same_text && before.counts == after.counts) {
            Some((before, after)) => {
                changes.extend(binary_notes(&format!("ground/{id}"), &before.files, &after.files));
            }
            None => changed.push(*id),
        }
    }
    if !changed.is_empty() {
        let text =
            format!("the ground changed in {} ({})", count(changed.len(), "tile"), first_few(&changed, MAX_NAMES));
        changes.push(Change::new(Topic::Tile, "ground", text));
    }
    changes
}

/// The differences in the files of cells that none of the `causes` touches.
fn cells(old: &Snapshot, new: &Snapshot, causes: &[Change]) -> Vec<Change> {
    // A setting may change any file.
    if causes.iter().any(|change| change.topic == Topic::Setting) {
        return Vec::new();
    }
    let names = causes.iter().flat_map(|change| &change.houses);
    let touched = names.flat_map(|name| [old, new].map(|side| side.contents.houses.get(name))).flatten();
    let explained: SortedSet<String> = touched.map(|house| house.cell.to_string()).collect();
    let [old_cells, new_cells]: [SortedMap<&str, &CellEntry>; 2] =
        [old, new].map(|side| side.world.cells.iter().map(|cell| (cell.name.as_str(), cell)).collect());

    let no_digests = SortedMap::new();
    let mut changes = Vec::new();
    for (&name, before, after) in paired(&old_cells, &new_cells).filter(|(name, ..)| !explained.contains(**name)) {
        let [old_digests, new_digests] = [old, new].map(|side| side.contents.digests.get(name).unwrap_or(&no_digests));
        let mut differing: Vec<String> = differing_keys(old_digests, new_digests).map(ToString::to_string).collect();
        if before.map(|cell| cell.counts) != after.map(|cell| cell.counts) {
            differing.push("its counts".into());
        }
        if !differing.is_empty() {
            let text = format!("cell {name}: changes in {}, with the same houses and members", differing.join(" and "));
            changes.push(Change::new(Topic::Cell, name, text));
        } else if let (Some(before), Some(after)) = (before, after) {
            changes.extend(binary_notes(&format!("cells/{name}"), &before.files, &after.files));
        }
    }
    changes
}

/// A note for each shared texture, mesh or terrain file that differs.
fn shared_files(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let differing = differing_files(&old.world.files, &new.world.files).map(String::as_str);
    differing.filter(|file| ![FAULTS, REPORT, SHARD].contains(file)).map(binary_note).collect()
}

/// A note for each binary file that differs in the `folder` of a cell or a tile.
fn binary_notes(folder: &str, old: &BTreeMap<String, String>, new: &BTreeMap<String, String>) -> Vec<Change> {
    let binaries = differing_files(old, new).filter(|file| !file.ends_with(".json"));
    binaries.map(|file| binary_note(&format!("{folder}/{file}"))).collect()
}

fn binary_note(file: &str) -> Change {
    let text = format!("note: {file} has other bytes, from the same inputs and with the same counts");
    Change::new(Topic::Note, file, text)
}

/// A single note for all of a folder's stale files, since a checkout leaves every changed binary stale at once.
fn stale_files(side: &Snapshot) -> Option<Change> {
    let first = side.stale_files.first()?;
    let how_many = count(side.stale_files.len(), "file");
    let named = first_few(&side.stale_files, MAX_NAMES);
    Some(Change::new(Topic::Note, first, format!("note: world.json does not match {how_many}: {named}; bake again")))
}

fn faults(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let [old_places, new_places] = [old, new].map(|side| {
        let mut places = SortedMap::<_, usize>::new();
        for fault in &side.faults {
            // A fault with no place in the town still counts once.
            *places.entry([&fault.code, &fault.severity, &fault.message]).or_default() += fault.count.unwrap_or(1);
        }
        places
    });
    let changed = paired(&old_places, &new_places).filter(|(_, before, after)| before != after);
    let changes = changed.map(|([code, severity, message], before, after)| {
        let text = match (before, after) {
            (Some(before), Some(&after)) => {
                format!("{severity} {code} in {}, from {before}: {message}", count(after, "place"))
            }
            (None, _) => format!("new {severity} {code}: {message}"),
            (_, None) => format!("fixed {severity} {code}: {message}"),
        };
        Change::new(Topic::Fault, code, text)
    });
    changes.collect()
}

fn budgets(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let mut changes = Vec::new();
    for ((what, before), (_, after)) in budget_figures(old).into_iter().zip(budget_figures(new)) {
        if before != after {
            let text = format!("{what}: {before} to {after} ({})", signed(before, after));
            changes.push(Change::new(Topic::Budget, &what, text));
        }
    }
    changes
}

/// The figures that a town's cost is judged by, each with its name.
fn budget_figures(side: &Snapshot) -> Vec<(String, usize)> {
    let counts = || side.world.cells.iter().map(|cell| cell.counts);
    let mut figures = Vec::new();
    for (level, name) in LEVEL_NAMES.iter().enumerate() {
        figures.push((format!("{name} triangles in all"), counts().map(|cell| cell.triangles.to_array()[level]).sum()));
    }
    let most_draws = counts().map(|cell| cell.draws).max().unwrap_or(0);
    let most_boxes = counts().map(|cell| cell.boxes).max().unwrap_or(0);
    figures.push(("draws in the costliest cell".into(), most_draws));
    figures.push(("collision boxes in the costliest cell".into(), most_boxes));
    figures
}
