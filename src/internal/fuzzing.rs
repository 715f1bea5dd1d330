//! The entry points for the fuzz targets in `tests/fuzz`. They are no part of the API.
//!
//! Each reads its input as a user's file, and asserts that the file is either sound or refused with a place and a hint.

use std::path::Path;
use std::sync::LazyLock;

use crate::input::heightmap::{self, TownArea};
use crate::input::kit::model::{ModelLoader, Selection};
use crate::input::kit::{Folder, Kit, Materials};
use crate::input::plan::{self, Plan};
use crate::input::project::Project;
use crate::pipeline::Bake;
use crate::support::fault::{Fault, any_error};
use crate::tools::plan::recipe::Recipe;
use crate::tools::town::Map;

/// The most squares, on all storeys together, of a house that is built. A larger house would slow the fuzzer down.
const MAX_BUILT_SQUARES: usize = 80;

/// Reads a plan file, and then lays out, assembles and walks its first house in the built-in kit.
pub fn plan(bytes: &[u8]) {
    static KIT: LazyLock<Kit> = LazyLock::new(|| Kit::load(None, &mut Vec::new()).expect("the built-in kit loads"));
    let mut faults = Vec::new();
    let houses = plan::parse("plan.json", bytes, &mut faults).houses;
    for plan in &houses {
        assert!(plan.source.file.text[plan.source.span.clone()].starts_with('{'));
        if let Some(extras) = &plan.extras {
            serde_json::from_str::<serde::de::IgnoredAny>(&extras.0).expect("extras are strict JSON");
        }
    }
    let is_small = |plan: &Plan| plan.massing.cover().count() * plan.massing.levels() as usize <= MAX_BUILT_SQUARES;
    if !any_error(&faults) {
        faults.extend(Bake::try_out(houses.into_iter().take(1).filter(is_small).collect(), &KIT));
    }
    assert_well_formed(&faults);
}

pub fn project(path: &Path) {
    if let Err(faults) = Project::read(path) {
        assert!(any_error(&faults));
        assert_well_formed(&faults);
    }
}

pub fn manifest(path: &Path) {
    let mut faults = Vec::new();
    let kit = Kit::load(Some(path), &mut faults);
    assert_eq!(kit.is_none(), any_error(&faults));
    assert_well_formed(&faults);
}

/// Reads a model twice: the whole file, and then only its last named node.
pub fn model(folder: &Path, name: &Path) {
    let folder = Folder::Disk(folder.into());
    let mut library = ModelLoader::new(&folder, Materials::default());
    let last = library.scene_nodes(name).into_iter().flatten().filter_map(|branch| branch.name).next_back();
    for only in [None, last] {
        for piece in library.read_meshes(name, &Selection { only, ..Selection::default() }).into_iter().flatten() {
            for vertex in piece.mesh.faces().flatten() {
                assert!(vertex.position.is_finite() && vertex.normal.is_finite() && vertex.tangent.is_finite());
            }
            // These two calls only have to return without a panic.
            library.materials[piece.material].with_marks();
            library.materials.for_raster_with_normal_map(piece.material);
        }
    }
}

pub fn recipe(path: &Path) {
    let mut faults = Vec::new();
    assert!(Recipe::load(path, &mut faults).is_some() || any_error(&faults));
    assert_well_formed(&faults);
}

/// Reads one GeoJSON or OpenStreetMap file as both the buildings and the roads of a map.
pub fn map(path: &Path) {
    let map = Map { roads: Some(path.into()), ..Map::new(path) };
    match map.extents(2.0) {
        Ok(extents) => assert!(extents.iter().all(|extent| extent.size().is_finite())),
        Err(faults) => {
            assert!(any_error(&faults));
            assert_well_formed(&faults);
        }
    }
}

/// Reads a height map for a hut at 9 degrees east and 47 north, which is where a GeoTIFF must lie.
pub fn heightmap(path: &Path) {
    const HUT: &str =
        r#"{ "origin": { "crs": "EPSG:4326", "at": [9, 47] }, "houses": [{ "wings": [{ "size": [2, 2] }] }] }"#;
    let mut faults = Vec::new();
    let town = TownArea::of(&plan::parse("hut.json", HUT.as_bytes(), &mut faults), None);
    match heightmap::load(path, &town, &mut Default::default(), &mut faults) {
        Some(map) => assert!([-1e4, 0.0, 1e4].iter().all(|&at| map.height(at, at).is_finite())),
        None => assert!(any_error(&faults)),
    }
    assert_well_formed(&faults);
}

/// Asserts that each fault has a message and a hint, and that its place, if any, lies inside its file.
fn assert_well_formed(faults: &[Fault]) {
    for fault in faults {
        assert!(!fault.message.is_empty() && !fault.hint.is_empty());
        assert!(fault.source.as_ref().is_none_or(|at| at.file.text.get(at.span.clone()).is_some()), "{fault}");
    }
}
