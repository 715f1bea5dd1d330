//! Drafts a kit's manifest from a folder of models, by their shapes and by the common words in their names.
//!
//! A name only nominates a model for a kind. Its shape decides, and gives its facing, pivot and sizes.

mod decorations;
mod drafter;
mod earlier;
mod facing;
mod floors;
mod grid;
mod hints;
mod holes;
mod inserts;
mod leaves;
mod merge;
mod part;
mod relief;
mod roofs;
mod scan;
mod stairs;
mod styles;
mod text;
mod trimmings;
mod walls;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value, json};

pub use hints::{Alias, Hints, Outside};
pub use merge::Changes;

use crate::fault::{Code, Fault};
use crate::kit::{FORMAT, Kind, slashed};
use crate::store::{self, StoreError};
use drafter::Drafter;
use earlier::Earlier;
use merge::{Merge, Say};
use part::number;
use scan::Scan;

/// How much of a house's hue its plaster takes.
const TINT: f64 = 0.15;

/// A manifest, ready to be written. If the file was there already, the artist's edits are in it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Draft {
    pub square: f32,
    pub storey: f32,
    pub scale: f32,
    /// How many members there are of each kind.
    pub kinds: BTreeMap<String, usize>,
    /// The models that no member uses, by reason.
    pub unplaced: BTreeMap<String, Vec<String>>,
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
        let idle: Vec<&Alias> = hints.aliases.iter().filter(|alias| !alias.apply(&mut models)).collect();
        if let Some(alias) =
            flags.aliases.iter().find(|flag| idle.iter().any(|alias| alias.pattern() == flag.pattern()))
        {
            let message = format!("no model's name matches {:?}", alias.pattern());
            return Err(vec![Fault::new(Code::BadValue, message, "match a whole name; `*` stands for any letters")]);
        }

        let grid = grid::guess(&models, &hints);
        models.iter_mut().for_each(|model| model.scale(grid.scale));
        let mut drafter = Drafter::new(&models, &materials, &hints, grid);
        // Floors first, since partitions stop under them; walls before all that is fitted to them.
        drafter.floors();
        drafter.walls();
        drafter.stairs();
        drafter.roofs();
        drafter.trimmings();
        drafter.decorations();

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
        settings(&drafter, flags, has_scale).iter().for_each(|(field, value, say)| merge.field(field, value, *say));
        let members = merge.members(&members(&drafter, &prefix), |file| base.join(file).exists());

        let used: BTreeSet<_> = members.iter().flat_map(earlier::parts).collect();
        let is_used = |file: &str, node: Option<&str>| used.contains(&(format!("{prefix}{file}"), node));
        let passed_over =
            drafter.unplaced().filter(|(model, _)| !is_used(&model.file, model.selection.only.as_deref()));
        let mut unplaced = BTreeMap::<String, Vec<String>>::new();
        for (label, reason) in passed_over.map(|(model, reason)| (model.label(), reason.to_owned())).chain(refused) {
            unplaced.entry(reason).or_default().push(label);
        }
        merge.field("unplaced", &json!(unplaced), Say::Draft);
        let mut notes = hints.notes();
        notes.insert("marks".into(), merge.marks().into());
        merge.field("drafted", &notes.into(), Say::Draft);

        let mut kinds = BTreeMap::new();
        members
            .iter()
            .filter_map(|member| member["kind"].as_str())
            .for_each(|kind| *kinds.entry(kind.to_owned()).or_default() += 1);
        let (square, storey, scale, changes) = (grid.square, grid.storey, grid.scale.x, merge.changes);
        Ok(Self { square, storey, scale, kinds, unplaced, changes, path: path.into(), text: merge.finish() })
    }

    pub fn write(&self) -> Result<(), StoreError> {
        store::write(&self.path, self.text.as_bytes())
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

fn say<T>(flag: &Option<T>) -> Say {
    if flag.is_some() { Say::Flag } else { Say::Guess }
}

/// `has_scale`: the manifest has that field, so a scale of 1 must be written too.
fn settings(drafter: &Drafter, flags: &Hints, has_scale: bool) -> Vec<(&'static str, Value, Say)> {
    let grid = drafter.grid;
    let scale = if grid.scale.x == grid.scale.y {
        number(grid.scale.x)
    } else {
        grid.scale.to_array().into_iter().map(number).collect()
    };
    let parts = || drafter.entries.iter().flat_map(|entry| entry.parts.iter().map(move |part| (entry.kind, part)));
    let materials_of = |is_wanted: fn(Kind, bool) -> bool| {
        let triangles = parts().flat_map(|(kind, part)| {
            part.model.triangles.iter().filter(move |triangle| is_wanted(kind, triangle.is_glass))
        });
        triangles.map(|triangle| triangle.material).collect::<BTreeSet<_>>()
    };
    // An atlas that floors and roofs use too would tint the whole house.
    let shared = materials_of(|kind, _| matches!(kind, Kind::Slab | Kind::Slope | Kind::Roof));
    let tinted = drafter.tinted.difference(&shared).map(|&material| (material, json!({ "tint": TINT })));
    let panes = materials_of(|kind, is_glass| kind == Kind::Window && is_glass)
        .into_iter()
        .map(|material| (material, json!({ "pane": true })));
    let materials: BTreeMap<&str, Value> =
        tinted.chain(panes).map(|(material, marks)| (drafter.materials[material].name(), marks)).collect();
    let fields = [
        ("square", Some(number(grid.square)), say(&flags.square)),
        ("storey", Some(number(grid.storey)), say(&flags.storey)),
        ("scale", Some(scale).filter(|scale| has_scale || flags.scale.is_some() || *scale != 1), say(&flags.scale)),
        ("slab", Some(number(drafter.slab)), Say::Guess),
        ("pitch", drafter.pitch.map(number), say(&flags.pitch)),
        ("eaves", drafter.eaves.map(number), Say::Guess),
        ("materials", (!materials.is_empty()).then(|| json!(materials)), Say::Guess),
        ("styles", (!drafter.stack.is_empty()).then(|| json!({ "wall": drafter.stack })), Say::Guess),
    ];
    fields.into_iter().filter_map(|(field, value, say)| Some((field, value?, say))).collect()
}

/// By kind. A member is named only where its model's name is taken.
fn members(drafter: &Drafter, folder: &str) -> Vec<Value> {
    let mut entries: Vec<_> = drafter.entries.iter().collect();
    entries.sort_by_key(|entry| entry.kind);
    let mut taken = BTreeSet::new();
    let member = |entry: &drafter::Entry| {
        let (model, kind) = (entry.model(), entry.kind);
        let bend = entry.fields.get("bend").and_then(Value::as_str).map(|bend| format!("{bend} ")).unwrap_or_default();
        let has_namesake = drafter.models.iter().filter(|other| other.name() == model.name()).count() > 1;
        let own = if has_namesake { model.label() } else { model.name() };
        let names = [own.clone(), format!("{own} as {bend}{kind}")]
            .into_iter()
            .chain((2..).map(|copy| format!("{own} as {kind} {copy}")));
        let name = names.into_iter().find(|name| taken.insert(name.clone())).filter(|name| *name != model.name());
        let parts: Vec<Value> = entry.parts.iter().map(|part| part.json(folder)).collect();
        let model = if let [one] = &parts[..] { one.clone() } else { parts.into() };
        let head = [("kind", Some(json!(kind.to_string()))), ("name", name.map(Value::from)), ("model", Some(model))];
        let head = head.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        Value::from(head.chain(entry.fields.clone()).collect::<Map<_, _>>())
    };
    entries.into_iter().map(member).collect()
}

/// With links followed, as far as it exists.
fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or(path.into());
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?));
    path.ancestors().find_map(real).unwrap_or(path.clone())
}

/// The way from one folder to another: empty, or ending in a slash.
fn relative(from: &Path, to: &Path) -> String {
    let (from, to) = (absolute(from), absolute(to));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    // Another drive has no way to it but its own path.
    let ups = from.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    let way: PathBuf = ups.chain(to.components().skip(shared)).collect();
    if way.as_os_str().is_empty() { String::new() } else { format!("{}/", slashed(&way)) }
}
