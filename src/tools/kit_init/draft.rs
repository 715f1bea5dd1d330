//! The steps of `kit init` in order, from a folder of models to the text of a manifest.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::drafter::Drafter;
use super::existing::{self, ExistingManifest};
use super::fields;
use super::grid::Grid;
use super::hints::{Alias, Hints, OldGuesses, UNSOUND};
use super::hypotheses::{self, Guess, Sureness};
use super::merge::{Authority, Changes, Merge};
use super::part::near;
use super::paths::{absolute, relative};
use super::scan::{self, Model, Scan, Wish};
use super::shapes::TRIM_TOLERANCE;
use super::{furniture, verdicts};
use crate::input::kit::{FORMAT, Folder, Kind};
use crate::pipeline::store::{self, StoreError};
use crate::support::fault::{Code, Fault};
use crate::support::memo::Memo;
use crate::support::sorted::{SortedMap, SortedSet};

/// The kinds that make a house look like its kit. The user is told if one of them has no member.
const ESSENTIAL_KINDS: [Kind; 6] = [Kind::Wall, Kind::Window, Kind::Doorway, Kind::Leaf, Kind::Slab, Kind::Stair];

/// The most hypotheses that a trial house is built with.
const MAX_TRIALS: usize = 4;
/// The thicknesses of floor that are tried, in metres, if the trial house fails with the kit's own.
const THINNER_SLABS: [f32; 2] = [0.25, 0.1];
/// A hypothesis with less than this share of the best score misreads the kit, even if its trial house stands.
const MIN_SCORE_SHARE: f32 = 0.5;

/// An earlier draft misread the kit if its grid gets less than this share of the score of a fresh guess.
const MISREAD_SHARE: f32 = 0.75;

/// A manifest that is ready to be written, with a summary for the user. If the file already existed, the artist's edits
/// are kept.
#[derive(Debug)]
#[non_exhaustive]
pub struct Draft {
    pub square: f32,
    pub storey: f32,
    pub scale: f32,
    /// Whether the folder holds only furniture. Such a manifest has no grid.
    pub is_furniture: bool,
    /// How many members there are of each kind.
    pub kinds: SortedMap<String, usize>,
    /// The models that no member uses, grouped by the reason.
    pub unplaced: SortedMap<String, Vec<String>>,
    /// The essential kinds that have no member.
    pub missing_kinds: Vec<String>,
    /// The models that were recognised by shape alone, since their names do not say what they are.
    pub by_shape: Vec<String>,
    /// Model files that the manifest's members name, and that do not exist.
    pub missing_files: SortedSet<String>,
    /// A message for each texture or file of materials that could not be read.
    pub missing_textures: Vec<String>,
    pub changes: Changes,
    /// What had to be guessed, and how sure each guess is.
    pub guesses: Vec<Guess>,
    /// Why the draft does not build sound houses. It is empty if it does.
    pub problems: Vec<String>,
    path: PathBuf,
    text: String,
}

impl Draft {
    /// Drafts the manifest at `path` from the models in `folder` and its subfolders. Nothing is written yet.
    pub fn new(folder: &Path, path: &Path, flags: &Hints) -> Result<Self, Vec<Fault>> {
        let existing = ExistingManifest::read(path)?;
        let mut hints = flags.or_from_manifest(&existing, OldGuesses::Keep);
        let memo = Memo::holding();
        let Scan { mut models, materials, mut refused, missing } = read_models(folder, memo.clone())?;
        apply_aliases(&mut models, &hints, flags)?;
        let unwanted = models.extract_if(.., |model| model.wish == Wish::LeaveOut);
        refused.extend(unwanted.map(|model| (model.label(), "--kind leaves it out".to_owned())));

        // An earlier draft's grid stays, since plans and edited members are measured in it, unless it misread the kit.
        let mut ranked = hypotheses::ranked(&models, &materials, &hints);
        let mut better_grid = None;
        if existing.value("drafted").is_some() {
            let fresh_hints = flags.or_from_manifest(&existing, OldGuesses::Drop);
            let fresh = hypotheses::ranked(&models, &materials, &fresh_hints);
            let guessed_square =
                hints.square.filter(|_| fresh_hints.square.or(fresh_hints.storey).or(fresh_hints.scale).is_none());
            let is_other_family = guessed_square.is_some_and(|square| {
                let Grid { square: fresh_square, scale, .. } = fresh[0].grid;
                fresh[0].score > 0.0
                    && !near(square / hints.scale.unwrap_or(1.0), fresh_square / scale.x, 2.0 * TRIM_TOLERANCE)
            });
            if is_other_family || ranked[0].score < MISREAD_SHARE * fresh[0].score {
                if existing.has_edited_members() {
                    better_grid = Some(fresh[0]);
                } else {
                    hints = fresh_hints;
                    ranked = fresh;
                }
            }
        }

        // Proving may drop members, so hypotheses are proved until none that is left could do better.
        let with_thinner_slabs = THINNER_SLABS.map(|slab| Hints { slab: Some(slab), ..hints.clone() });
        let mut best: Option<((bool, f32), Self)> = None;
        for hypothesis in ranked.iter().take(MAX_TRIALS) {
            if best.as_ref().is_some_and(|(merit, _)| *merit >= (true, hypothesis.score))
                || hypothesis.score < MIN_SCORE_SHARE * ranked[0].score
            {
                break;
            }
            let models = hypothesis.apply(&models);
            let mut drafter = hypothesis.draft(&models, &materials, &hints);
            let mut problems = drafter.prove(folder, &memo);
            // A thick floor may leave no headroom over the stair.
            for thinner in with_thinner_slabs.iter().filter(|_| hints.slab.is_none()) {
                if !problems.is_empty() && thinner.slab < Some(drafter.slab) {
                    let mut other = hypothesis.draft(&models, &materials, thinner);
                    if other.prove(folder, &memo).is_empty() {
                        drafter = other;
                        problems.clear();
                    }
                }
            }
            let mut draft =
                Self::merged(&drafter, refused.clone(), problems, ExistingManifest::read(path)?, [folder, path], flags);
            draft.missing_textures = missing.clone();
            if !draft.is_furniture {
                draft.guesses = hypothesis.guesses(&ranked, &drafter);
                draft.guesses.extend(better_grid.map(|better| better.passed_over()));
                draft.guesses.extend(drafter.plain_wall.map(|_| outside_guess(&drafter)));
            }
            let merit = (draft.problems.is_empty(), hypotheses::score(&drafter));
            if best.as_ref().is_none_or(|(known, _)| merit > *known) {
                best = Some((merit, draft));
            }
        }
        Ok(best.expect("there is always a hypothesis").1)
    }

    /// Merges what was recognised into the existing manifest. `refused` lists the files that gave no model, each with
    /// the reason.
    fn merged(
        drafter: &Drafter,
        refused: Vec<(String, String)>,
        mut problems: Vec<String>,
        existing: ExistingManifest,
        [folder, path]: [&Path; 2],
        flags: &Hints,
    ) -> Self {
        // Model paths start from the manifest's `folder`. A new manifest sets that to the models' folder. An existing one
        // keeps what it has, unless that was drafted and has since been moved or renamed.
        let manifest_folder = path.parent().unwrap_or(Path::new(""));
        let declared = existing.value("folder").and_then(Value::as_str);
        let declared_base = manifest_folder.join(declared.unwrap_or_default().replace('\\', "/"));
        let is_new = existing.members.is_empty() && declared.is_none();
        let has_moved = declared.is_some() && existing.edited("folder").is_none() && !declared_base.is_dir();
        let base = if is_new || has_moved { folder.into() } else { declared_base };
        let prefix = relative(&base, folder);
        let has_scale = existing.value("scale").is_some();
        let extends = existing.value("extends").is_some();
        let is_furniture = furniture::is_furniture_set(drafter.models);

        // Merge the top-level fields.
        let mut merge = Merge::new(existing);
        let folder_name = absolute(folder).file_name().map_or("kit".into(), |name| name.to_string_lossy().into_owned());
        merge.field("format", &json!(FORMAT), Authority::Guess);
        merge.field("name", &json!(flags.name.as_ref().unwrap_or(&folder_name)), fields::authority(&flags.name));
        let path_to_models = relative(manifest_folder, folder);
        if has_moved || (is_new && !path_to_models.is_empty()) {
            merge.field("folder", &json!(path_to_models.strip_suffix('/').unwrap_or(".")), Authority::Guess);
        }
        for (field, value, authority) in fields::settings(drafter, flags, has_scale) {
            if is_furniture && !["scale", "up"].contains(&field) {
                continue;
            }
            merge.field(field, &value, authority);
            if let Some(keys) = value.as_object() {
                merge.add_new_keys(field, keys);
            }
        }

        // Merge the members.
        let is_missing = |file: &str| !Folder::Disk(base.clone().into()).has(file.as_ref());
        let was_scanned = |file: &str| file.strip_prefix(&prefix).is_some_and(|file| !file.starts_with("../"));
        let members = merge.members(&fields::members(drafter, &prefix), |file| was_scanned(file) || is_missing(file));

        // Write the draft's notes: the models that were left out, and what the next run needs to know.
        let used: SortedSet<_> = members.iter().flat_map(existing::member_parts).collect();
        let is_used =
            |model: &Model| used.contains(&(format!("{prefix}{}", model.file), model.selection.only.as_deref()));
        let left_out = drafter.unplaced().filter(|(model, _)| !is_used(model));
        let mut unplaced = SortedMap::<String, Vec<String>>::new();
        for (label, reason) in left_out.map(|(model, reason)| (model.label(), reason.to_owned())).chain(refused) {
            unplaced.entry(reason).or_default().push(label);
        }
        merge.field("unplaced", &json!(unplaced), Authority::Draft);
        if !is_furniture
            && !extends
            && !members.iter().any(|member| member["kind"] == "wall" || member["kind"] == "window")
        {
            problems.push("no model is a sound wall".into());
        }
        let mut notes = drafter.hints.notes();
        notes.extend((!problems.is_empty()).then(|| (UNSOUND.to_owned(), true.into())));
        notes.extend(verdicts::notes(drafter, &unplaced));
        notes.insert("marks".into(), merge.marks().into());
        merge.field("drafted", &notes.into(), Authority::Draft);

        let mut kinds = SortedMap::new();
        for kind in members.iter().filter_map(|member| member["kind"].as_str()) {
            *kinds.entry(kind.to_owned()).or_default() += 1;
        }
        let essential = ESSENTIAL_KINDS.iter().map(Kind::to_string);
        let is_outdoors = |model: &Model| {
            drafter.entries.iter().any(|entry| entry.kind.is_of_ground() && std::ptr::eq(entry.model(), model))
        };
        let by_shape =
            drafter.models.iter().filter(|model| !model.words.has_noun() && is_used(model) && !is_outdoors(model));
        Self {
            square: drafter.grid.square,
            storey: drafter.grid.storey,
            scale: drafter.grid.scale.x,
            is_furniture,
            missing_kinds: essential.filter(|kind| !is_furniture && !kinds.contains_key(kind)).collect(),
            kinds,
            unplaced,
            by_shape: by_shape.map(Model::label).collect(),
            missing_files: used.iter().map(|(file, _)| file.clone()).filter(|file| is_missing(file)).collect(),
            changes: merge.changes,
            guesses: Vec::new(),
            problems,
            missing_textures: Vec::new(),
            path: path.into(),
            text: merge.finish(),
        }
    }

    pub fn write(&self) -> Result<(), StoreError> {
        store::rewrite(&self.path, self.text.as_bytes())
    }
}

fn outside_guess(drafter: &Drafter) -> Guess {
    let (sureness, why) = match (drafter.hints.outside, drafter.is_outside_known) {
        (Some(_), _) => (Sureness::Given, ""),
        (None, true) => (Sureness::Likely, "their two sides differ as an outside and an inside do"),
        (None, false) => (Sureness::Unsure, "nothing tells their sides apart, so look at a house"),
    };
    Guess { what: "the walls face the right way".into(), sureness, why: why.into(), flag: "--outside" }
}

fn read_models(folder: &Path, memo: Memo) -> Result<Scan, Vec<Fault>> {
    let refuse = |why: &str, hint| Fault::new(Code::Unreadable, format!("{} {why}", folder.display()), hint);
    if !folder.is_dir() {
        return Err(vec![refuse("is not a folder", "name the folder that holds the kit's models")]);
    }
    let scan = scan::scan(folder, memo);
    if scan.models.is_empty() {
        let mut faults = Vec::new();
        for (file, why) in &scan.refused {
            faults.push(Fault::new(Code::BadModel, format!("{file}: {why}"), "mend it, or remove it"));
        }
        faults.push(refuse("holds no model that can be read", "export the kit as glTF, FBX or OBJ files"));
        return Err(faults);
    }
    Ok(scan)
}

/// Applies each alias to the models that it matches. An alias that matches nothing is an error if it is among `flags`,
/// but not if the manifest remembers it from an earlier run.
fn apply_aliases(models: &mut [Model], hints: &Hints, flags: &Hints) -> Result<(), Vec<Fault>> {
    let unmatched: Vec<&str> = hints.aliases.iter().filter(|alias| !alias.apply(models)).map(Alias::pattern).collect();
    let Some(alias) = flags.aliases.iter().find(|alias| unmatched.contains(&alias.pattern())) else { return Ok(()) };
    let message = format!("no model's name matches {:?}", alias.pattern());
    Err(vec![Fault::new(Code::BadValue, message, "match a whole name; `*` stands for any letters")])
}
