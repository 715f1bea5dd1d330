//! Drafts a kit's manifest from a folder of models, by their shapes and by the common words in their names.
//!
//! A name only nominates a model for a kind. Its shape decides, and gives its facing, pivot and sizes.

mod decorations;
mod drafter;
mod earlier;
mod facing;
mod fields;
mod floors;
mod furniture;
mod grid;
mod hints;
mod holes;
mod inserts;
mod leaves;
mod merge;
mod part;
mod paths;
mod relief;
mod roofs;
mod scan;
mod stairs;
mod styles;
mod text;
mod trimmings;
mod wall_members;
mod walls;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glam::Vec3;
use serde_json::{Value, json};

pub use hints::{Alias, Hints, Outside};
pub use merge::Changes;

use crate::input::kit::{FORMAT, Folder, Kind};
use crate::pipeline::store::{self, StoreError};
use crate::support::fault::{Code, Fault};
use drafter::Drafter;
use earlier::Earlier;
use fields::{members, say, settings};
use merge::{Merge, Say};
use paths::{absolute, relative};
use scan::{Model, Scan};

const ESSENTIAL: [Kind; 6] = [Kind::Wall, Kind::Window, Kind::Doorway, Kind::Leaf, Kind::Slab, Kind::Stair];

/// A manifest, ready to be written. If the file was there already, the artist's edits are in it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Draft {
    pub square: f32,
    pub storey: f32,
    pub scale: f32,
    /// It has furniture alone, and so no grid of its own.
    pub is_furniture: bool,
    /// How many members there are of each kind.
    pub kinds: BTreeMap<String, usize>,
    /// The models that no member uses, by reason.
    pub unplaced: BTreeMap<String, Vec<String>>,
    /// Of the kinds that make a house look like its kit, those that have no member.
    pub lacking: Vec<String>,
    /// The models that were placed by their shapes alone.
    pub by_shape: Vec<String>,
    /// Files that the artist's own members name, and that are not there.
    pub gone: BTreeSet<String>,
    pub changes: Changes,
    path: PathBuf,
    text: String,
}

impl Draft {
    /// Of the glTF files in `folder` and below, for a manifest at `path`.
    pub fn new(folder: &Path, path: &Path, flags: &Hints) -> Result<Self, Vec<Fault>> {
        let earlier = Earlier::read(path)?;
        let hints = flags.over(&earlier);
        let Scan { mut models, materials, refused } = read_models(folder)?;
        rename(&mut models, &hints, flags)?;
        let (mut grid, is_furniture) = (grid::guess(&models, &hints), furniture::is_set(&models));
        if is_furniture {
            grid.scale = Vec3::splat(hints.scale.unwrap_or_else(|| furniture::scale(&models)));
        }
        models.iter_mut().for_each(|model| model.scale(grid.scale));
        let mut drafter = Drafter::new(&models, &materials, &hints, grid);
        if is_furniture {
            drafter.furniture(1.0);
        } else {
            // Floors first, since partitions stop under them; walls before all that is fitted to them.
            drafter.floors();
            drafter.walls();
            // Before the trimmings, or a table lamp would be hung by the door.
            drafter.furniture(furniture::scale(&models));
            drafter.stairs();
            drafter.roofs();
            drafter.trimmings();
            drafter.decorations();
        }
        Ok(Self::merged(&drafter, refused, earlier, [folder, path], flags))
    }

    fn merged(
        drafter: &Drafter,
        refused: Vec<(String, String)>,
        earlier: Earlier,
        [folder, path]: [&Path; 2],
        flags: &Hints,
    ) -> Self {
        let home = path.parent().unwrap_or(Path::new(""));
        let is_new = earlier.members.is_empty() && earlier.value("folder").is_none();
        let base = if is_new {
            folder.into()
        } else {
            home.join(earlier.value("folder").and_then(Value::as_str).unwrap_or_default().replace('\\', "/"))
        };
        let prefix = relative(&base, folder);
        let has_scale = earlier.value("scale").is_some();
        let mut merge = Merge::new(earlier);
        let own_name = absolute(folder).file_name().map_or("kit".into(), |name| name.to_string_lossy().into_owned());
        let place = Some(relative(home, folder)).filter(|place| is_new && !place.is_empty());
        merge.field("format", &json!(FORMAT), Say::Guess);
        merge.field("name", &json!(flags.name.as_ref().unwrap_or(&own_name)), say(&flags.name));
        place.inspect(|place| merge.field("folder", &json!(place.trim_end_matches('/')), Say::Guess));
        let is_furniture = furniture::is_set(drafter.models);
        let is_needed = |(field, ..): &(&str, _, _)| !is_furniture || *field == "scale";
        for (field, value, say) in settings(drafter, flags, has_scale).into_iter().filter(is_needed) {
            merge.field(field, &value, say);
            value.as_object().inspect(|keys| merge.keys(field, keys));
        }
        let is_gone = |file: &str| !Folder::Disk(base.clone().into()).has(file.as_ref());
        let was_scanned = |file: &str| file.strip_prefix(&prefix).is_some_and(|file| !file.starts_with("../"));
        let members = merge.members(&members(drafter, &prefix), |file| was_scanned(file) || is_gone(file));

        let used: BTreeSet<_> = members.iter().flat_map(earlier::parts).collect();
        let is_used = |file: &str, node: Option<&str>| used.contains(&(format!("{prefix}{file}"), node));
        let passed_over =
            drafter.unplaced().filter(|(model, _)| !is_used(&model.file, model.selection.only.as_deref()));
        let mut unplaced = BTreeMap::<String, Vec<String>>::new();
        for (label, reason) in passed_over.map(|(model, reason)| (model.label(), reason.to_owned())).chain(refused) {
            unplaced.entry(reason).or_default().push(label);
        }
        merge.field("unplaced", &json!(unplaced), Say::Draft);
        let mut notes = drafter.hints.notes();
        notes.insert("marks".into(), merge.marks().into());
        merge.field("drafted", &notes.into(), Say::Draft);

        let mut kinds = BTreeMap::new();
        members
            .iter()
            .filter_map(|member| member["kind"].as_str())
            .for_each(|kind| *kinds.entry(kind.to_owned()).or_default() += 1);
        let is_by_shape =
            |model: &&Model| !model.words.has_noun() && is_used(&model.file, model.selection.only.as_deref());
        Self {
            square: drafter.grid.square,
            storey: drafter.grid.storey,
            scale: drafter.grid.scale.x,
            is_furniture,
            lacking: ESSENTIAL
                .iter()
                .map(Kind::to_string)
                .filter(|kind| !is_furniture && !kinds.contains_key(kind))
                .collect(),
            kinds,
            unplaced,
            by_shape: drafter.models.iter().filter(is_by_shape).map(Model::label).collect(),
            gone: used.iter().map(|(file, _)| file.clone()).filter(|file| is_gone(file)).collect(),
            changes: merge.changes,
            path: path.into(),
            text: merge.finish(),
        }
    }

    pub fn write(&self) -> Result<(), StoreError> {
        store::rewrite(&self.path, self.text.as_bytes())
    }
}

fn read_models(folder: &Path) -> Result<Scan, Vec<Fault>> {
    let refuse = |why: &str, hint| Fault::new(Code::Unreadable, format!("{} {why}", folder.display()), hint);
    if !folder.is_dir() {
        return Err(vec![refuse("is not a folder", "name the folder that holds the kit's models")]);
    }
    let scan = scan::scan(folder);
    if scan.models.is_empty() {
        let bad = scan
            .refused
            .iter()
            .map(|(file, why)| Fault::new(Code::BadModel, format!("{file}: {why}"), "mend it, or remove it"));
        return Err(bad
            .chain([refuse("holds no model that can be read", "export the kit as .glb or .gltf files")])
            .collect());
    }
    Ok(scan)
}

/// A pattern that matches nothing is a mistake if it has just been given, and not if it is remembered.
fn rename(models: &mut [Model], hints: &Hints, flags: &Hints) -> Result<(), Vec<Fault>> {
    let idle: Vec<&str> = hints.aliases.iter().filter(|alias| !alias.apply(models)).map(Alias::pattern).collect();
    let Some(alias) = flags.aliases.iter().find(|alias| idle.contains(&alias.pattern())) else { return Ok(()) };
    let message = format!("no model's name matches {:?}", alias.pattern());
    Err(vec![Fault::new(Code::BadValue, message, "match a whole name; `*` stands for any letters")])
}
