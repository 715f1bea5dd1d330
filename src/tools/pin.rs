//! Writes the names, seeds and positions that were left to their defaults into the plans.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;

use crate::input::json::{self, Addition};
use crate::input::kit::Kit;
use crate::input::plan;
use crate::pipeline::store::{self, StoreError};
use crate::stages::site::{self, Site};
use crate::support::fault::{self, Code, Fault, Source};

/// The plan files that have defaults, with those written out. All else in them stays as it is, and so does the town.
#[derive(Debug)]
pub struct Pins {
    pub files: Vec<Pinned>,
}

/// One plan file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pinned {
    pub path: PathBuf,
    pub houses: usize,
    pub fields: usize,
    bytes: Vec<u8>,
}

impl Pins {
    /// Give all the plans of a town, since each default position depends on the others. `None` is the built-in kit.
    pub fn new(plans: &[PathBuf], kit: Option<&std::path::Path>) -> Result<Self, Vec<Fault>> {
        let mut faults = Vec::new();
        let plans = plan::load(plans, &mut faults);
        let Some(kit) = Kit::load(kit, &mut faults) else { return Err(fault::gather(faults)) };
        let sites = site::place(plans, &kit, None, &mut faults);
        let mut by_file = BTreeMap::<&str, Vec<&Site>>::new();
        sites.iter().for_each(|site| by_file.entry(&site.plan.source.file.path).or_default().push(site));
        let pinned = by_file.into_values().map(|sites| pin(&sites, kit.size.square));
        let files = pinned.filter_map(|file| file.map_err(|fault| faults.push(*fault)).ok()?).collect();
        if fault::any_error(&faults) { Err(fault::gather(faults)) } else { Ok(Self { files }) }
    }

    pub fn write(&self) -> Result<(), StoreError> {
        self.files.iter().try_for_each(|file| store::rewrite(&file.path, &file.bytes))
    }
}

/// The sites are of one file.
fn pin(sites: &[&Site], square: f32) -> Result<Option<Pinned>, Box<Fault>> {
    let additions =
        sites.iter().map(|site| Addition { object: site.plan.source.span.clone(), fields: defaults(site, square) });
    let additions: Vec<Addition> = additions.filter(|own| !own.fields.is_empty()).collect();
    let Some(Source { file, .. }) = sites.first().map(|site| &site.plan.source).filter(|_| !additions.is_empty())
    else {
        return Ok(None);
    };
    let (path, houses, fields) =
        (PathBuf::from(&file.path), additions.len(), additions.iter().map(|own| own.fields.len()).sum());
    let bytes = json::with_fields(&json::load(&path)?, &file.text, additions).ok_or_else(|| {
        Fault::new(
            Code::Unreadable,
            format!("cannot edit {} as it is saved", file.path),
            "save it as UTF-8, and pin again",
        )
    })?;
    Ok(Some(Pinned { path, houses, fields, bytes }))
}

fn defaults(site: &Site, square: f32) -> Vec<(&'static str, String)> {
    let plan = &site.plan;
    let [x, y, z] = (site.position / plan.spacing(square)).to_array().map(|metres| metres + 0.0);
    let fields = [
        plan.has_default_name.then(|| ("name", Value::from(plan.name.as_str()).to_string())),
        plan.has_default_seed.then(|| ("seed", plan.seed.0.to_string())),
        plan.position.is_none().then(|| ("position", format!("[{x}, {y}, {z}]"))),
    ];
    fields.into_iter().flatten().collect()
}
