//! Writes the names, seeds and positions that were left to their defaults into the plans.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::input::json::{self, Addition};
use crate::input::kit::Kit;
use crate::input::plan;
use crate::pipeline::store::{self, StoreError};
use crate::stages::site::{self, Site};
use crate::support::fault::{self, Code, Fault};
use crate::support::sorted::SortedMap;

/// The plan files that leave values to their defaults, each with those values written in. Nothing else in the files
/// changes, and they bake the same town.
#[derive(Debug)]
pub struct Pins {
    pub files: Vec<Pinned>,
}

/// One plan file with its defaults written in.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pinned {
    pub path: PathBuf,
    /// The number of houses that get new fields.
    pub houses: usize,
    /// The number of new fields in all.
    pub fields: usize,
    /// The file's new contents.
    bytes: Vec<u8>,
}

impl Pins {
    /// Works out the edits, and writes nothing. `plans` must be all the plans of a town, since each default position
    /// depends on the others. A `kit` of `None` is the built-in kit, and `programmes` are files to lay over it.
    pub fn new(plans: &[PathBuf], kit: Option<&Path>, programmes: &[PathBuf]) -> Result<Self, Vec<Fault>> {
        let mut faults = Vec::new();
        let plans = plan::load(plans, &mut faults);
        let Some(kit) = Kit::load_cached(kit, programmes, &mut Default::default(), &mut faults) else {
            return Err(fault::gather(faults));
        };
        let sites = site::place(plans, &kit, None, &mut faults).sites;
        let mut by_file = SortedMap::<&str, Vec<&Site>>::new();
        for site in &sites {
            by_file.entry(&site.plan.source.file.path).or_default().push(site);
        }
        let mut files = Vec::new();
        for sites in by_file.into_values() {
            match pin_file(&sites, kit.size.square) {
                Ok(file) => files.extend(file),
                Err(fault) => faults.push(*fault),
            }
        }
        if fault::any_error(&faults) { Err(fault::gather(faults)) } else { Ok(Self { files }) }
    }

    pub fn write(&self) -> Result<(), StoreError> {
        self.files.iter().try_for_each(|file| store::rewrite(&file.path, &file.bytes))
    }
}

/// Adds the defaults to the one file that all of `sites` come from. Returns `None` if it has nothing to pin.
fn pin_file(sites: &[&Site], square: f32) -> Result<Option<Pinned>, Box<Fault>> {
    let additions: Vec<Addition> = sites
        .iter()
        .map(|site| Addition { object: site.plan.source.span.clone(), fields: defaults(site, square) })
        .filter(|addition| !addition.fields.is_empty())
        .collect();
    if additions.is_empty() {
        return Ok(None);
    }
    let file = &sites[0].plan.source.file;
    let path = PathBuf::from(&file.path);
    let houses = additions.len();
    let fields = additions.iter().map(|addition| addition.fields.len()).sum();
    let Some(bytes) = json::with_fields(&json::load(&path)?, &file.text, additions) else {
        let message = format!("cannot edit {}: it changed while it was read", file.path);
        return Err(Fault::new(Code::Unreadable, message, "save it as a plain file, and pin again").into());
    };
    Ok(Some(Pinned { path, houses, fields, bytes }))
}

/// The fields that a house left to their defaults, each with its value as JSON.
fn defaults(site: &Site, square: f32) -> Vec<(&'static str, String)> {
    let plan = &site.plan;
    let mut fields = Vec::new();
    if plan.has_default_name {
        fields.push(("name", Value::from(plan.name.as_str()).to_string()));
    }
    if plan.has_default_seed {
        fields.push(("seed", plan.seed.0.to_string()));
    }
    if plan.position.is_none() {
        // Adding zero turns -0 into 0.
        let [x, y, z] = (site.position / plan.spacing(square)).to_array().map(|metres| metres + 0.0);
        fields.push(("position", format!("[{x}, {y}, {z}]")));
    }
    fields
}
