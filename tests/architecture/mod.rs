//! The code keeps to the layers in `docs/architecture.md`, and has no circles of imports.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use imports::{Crate, Segments};

static LIBRARY: LazyLock<Crate> =
    LazyLock::new(|| Crate::parse(&fs::read_to_string(in_project("src/lib.rs")).unwrap(), &in_project("src")));

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The folders in the page's table of layers, from the top.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(in_project("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| folder")).take_while(|line| line.starts_with('|'));
    rows.filter_map(|row| row.split('`').nth(1)).filter(|name| *name != "src/").map(String::from).collect()
}

/// The imports that lead to a higher layer, or into the plugin, which the baker must build without.
fn upward_imports(code: &Crate) -> Vec<String> {
    let layers = layers();
    let row = |name: &String| layers.iter().position(|layer| layer == name).unwrap();
    let is_upward = |(from, to): &(Segments, Segments)| match (from.first(), to.first()) {
        (Some(from), Some(to)) => row(to) < row(from) || (to == "bevy" && from != "bevy"),
        _ => false,
    };
    let upward = code.imports().into_iter().filter(is_upward);
    upward.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::"))).collect()
}

/// The imports that are part of a circle among the modules of one folder. A folder's own `mod.rs` is left out: it
/// declares the types that its modules share, and calls them in order.
fn circular_imports(code: &Crate) -> Vec<String> {
    let mut siblings = BTreeMap::<Segments, BTreeSet<Segments>>::new();
    for (from, to) in code.imports() {
        if let Some(depth) = from.iter().zip(&to).position(|(a, b)| a != b) {
            siblings.entry(from[..=depth].to_vec()).or_default().insert(to[..=depth].to_vec());
        }
    }
    let leads_to = |start: &Segments, goal: &Segments| {
        let mut seen = BTreeSet::new();
        let mut open = vec![start];
        while let Some(module) = open.pop() {
            if seen.insert(module) {
                open.extend(siblings.get(module).into_iter().flatten());
            }
        }
        seen.contains(goal)
    };
    let imports = siblings.iter().flat_map(|(from, imported)| imported.iter().map(move |to| (from, to)));
    let circular = imports.filter(|(from, to)| leads_to(to, from));
    circular.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::"))).collect()
}

fn assert_none(found: Vec<String>) {
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn the_page_lists_every_folder() {
    let folders = in_project("src").read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let names: BTreeSet<String> = folders.map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect();
    assert_eq!(names, BTreeSet::from_iter(layers()));
}

#[test]
fn no_layer_imports_from_one_above_it() {
    assert_none(upward_imports(&LIBRARY));
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_none(circular_imports(&LIBRARY));
    let binary = Crate::parse(&fs::read_to_string(in_project("src/cli/main.rs")).unwrap(), &in_project("src/cli"));
    assert_none(circular_imports(&binary));
}

#[test]
fn only_the_tests_own_module_re_exports_a_glob() {
    let (for_tests, others): (Vec<String>, Vec<String>) =
        LIBRARY.glob_re_exporters().map(|path| path.join("::")).partition(|name| name.starts_with("internal::testing"));
    assert!(!for_tests.is_empty(), "globs are found");
    assert_none(others);
}

#[test]
fn a_module_is_public_only_if_it_is_named_outside_its_parent() {
    let is_api = |path: &Segments| {
        let name = path.join("::");
        ["runtime", "bevy", "bevy::viewer"].contains(&&*name) || path[0] == "internal"
    };
    assert_none(LIBRARY.needlessly_public().iter().filter(|path| !is_api(path)).map(|path| path.join("::")).collect());
}

#[test]
fn upward_imports_are_found_however_they_are_spelt() {
    let others = "mod bevy { pub struct Town; } mod tools { pub fn run() {} } pub use tools::run;";
    for (runtime, imported) in [
        ("use crate::bevy::Town;", "bevy"),
        ("use crate::{bevy::{Town as Other}};", "bevy"),
        ("use super::bevy::*;", "bevy"),
        ("use crate::run;", "tools"),
        ("fn f() { crate::run() }", "tools"),
        ("fn f() { use crate::{run}; }", "tools"),
        ("fn f() { println!(\"{:?}\", super::tools::run()) }", "tools"),
    ] {
        let code = Crate::parse(&format!("{others} mod runtime {{ {runtime} }}"), Path::new(""));
        assert_eq!(upward_imports(&code), [format!("runtime imports {imported}")], "{runtime}");
    }
    let baker = Crate::parse("mod bevy { pub struct Town; } mod tools { use crate::bevy::Town; }", Path::new(""));
    assert_eq!(upward_imports(&baker), ["tools imports bevy"]);
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let code = "mod top { use b::B; mod a { use super::B; pub struct A; } mod b { use super::a::A; pub struct B; } }";
    let found = circular_imports(&Crate::parse(code, Path::new("")));
    assert_eq!(found, ["top::a imports top::b", "top::b imports top::a"]);
}
