//! Finds the models in a folder. A file is one model, or several if it holds a whole set or a wall with its door.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::words::{Word, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::model::{Branch, Library, ModelError, Origin, Pivot, Selection};
use crate::input::kit::{Folder, MaterialId, Materials, slashed};

/// Folders within folders. It also ends a ring of links.
const DEEPEST: usize = 8;
/// Nodes that name a part of a house. A file with this many is a set, whatever its own name.
const SURELY_A_SET: usize = 6;

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub material: MaterialId,
    pub is_glass: bool,
}

impl Triangle {
    /// Twice its area, along its normal.
    pub fn area(&self) -> Vec3 {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0])
    }
}

pub struct Model {
    /// From the models' folder.
    pub file: String,
    pub selection: Selection,
    pub words: Words,
    pub triangles: Vec<Triangle>,
    pub bounds: Aabb,
}

impl Model {
    /// What a manifest calls a member that is made of it.
    pub fn name(&self) -> String {
        self.selection.only.clone().unwrap_or_else(|| stem(&self.file))
    }

    pub fn label(&self) -> String {
        self.selection.only.as_ref().map_or(self.file.clone(), |node| format!("{}#{node}", self.file))
    }

    pub fn scale(&mut self, by: Vec3) {
        self.triangles.iter_mut().flat_map(|triangle| &mut triangle.corners).for_each(|corner| *corner *= by);
        self.bounds = Aabb::new(self.bounds.min * by, self.bounds.max * by);
    }
}

pub struct Scan {
    pub models: Vec<Model>,
    pub materials: Materials,
    /// Files that give no model, each with the reason.
    pub refused: Vec<(String, String)>,
}

pub fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn scan(folder: &Path) -> Scan {
    let disk = Folder::Disk(folder.into());
    let mut library = Library::new(&disk, Materials::default());
    let (mut models, mut refused, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut files = Vec::new();
    list(folder, PathBuf::new(), &mut files);
    files.sort();
    for file in files {
        let found = if Words::of(&stem(&file)).is_helper() {
            Err("it is a collider or a lower level; name it in its member's `lod1` or `lod2` to use it".to_owned())
        } else {
            read(&mut library, &file).map_err(|ModelError { message, hint }| {
                format!("{}; {hint}", message.strip_prefix(&format!("{file}: ")).unwrap_or(&message))
            })
        };
        let fingerprint = |model: &Model| {
            (model.name(), model.triangles.len(), model.triangles[0].material, format!("{:.3?}", model.bounds))
        };
        match found {
            Ok(found) if found.is_empty() => refused.push((file, "it has no triangles".into())),
            Ok(found) if found.iter().filter(|model| seen.insert(fingerprint(model))).count() == 0 => {
                refused.push((file, "it is another file's model again".into()))
            }
            Ok(found) => models.extend(found),
            Err(why) => refused.push((file, why)),
        }
    }
    Scan { models, materials: library.close(&mut Vec::new()), refused }
}

fn list(top: &Path, folder: PathBuf, files: &mut Vec<String>) {
    for entry in top.join(&folder).read_dir().into_iter().flatten().flatten() {
        let path = folder.join(entry.file_name());
        let is_baked = entry.path().join("world.json").exists();
        if entry.file_name().to_string_lossy().starts_with('.') || is_baked {
            continue;
        }
        if entry.path().is_dir() && path.components().count() < DEEPEST {
            list(top, path, files);
        } else if path
            .extension()
            .is_some_and(|ending| ["glb", "gltf"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
        {
            files.push(slashed(&path));
        }
    }
}

fn read(library: &mut Library, file: &str) -> Result<Vec<Model>, ModelError> {
    let branches = library.branches(file.as_ref())?;
    let own = Words::of(&stem(file));
    // "walls/a.glb" is a wall.
    let folder = Words::of(file.rsplit('/').nth(1).unwrap_or_default());
    let helpers = branches.iter().filter_map(|branch| branch.name.clone()).filter(|name| Words::of(name).is_helper());
    let helpers: Vec<String> = helpers.collect();
    let mut load = |only: Option<&str>, leaf: Option<&str>, words: Words| {
        let without = helpers.iter().cloned().chain(leaf.map(str::to_owned)).collect();
        load(library, file, Selection { only: only.map(str::to_owned), without, origin: None }, words)
    };

    let set = pieces_of_set(&branches, &own);
    let wholes = match set.is_empty() {
        true => vec![(None, &branches[..], if own.has_noun() { own } else { own.with_nouns_of(&folder) })],
        false => set.into_iter().map(|(name, inside)| (Some(name), inside, Words::of(name))).collect(),
    };
    let mut models = Vec::new();
    for (only, inside, words) in wholes {
        // A node that is named as a door, and leaves something taller behind when it is taken out.
        let mut pair = Vec::new();
        for name in
            inside.iter().filter_map(|branch| branch.name.as_deref()).filter(|name| Words::of(name).ends_in(Word::Door))
        {
            let leaf = load(Some(name), None, words.clone().with_nouns_of(&Words::of("door")))?;
            let both = load(only, Some(name), words.clone())?.zip(leaf);
            pair.extend(
                both.filter(|(wall, leaf)| wall.bounds.size().y > leaf.bounds.size().y)
                    .map(<[Model; 2]>::from)
                    .into_iter()
                    .flatten(),
            );
            if !pair.is_empty() {
                break;
            }
        }
        models.extend(if pair.is_empty() { load(only, None, words)?.into_iter().collect() } else { pair });
    }
    let folders = Words::of(file.rsplit_once('/').map_or("", |(folders, _)| folders));
    Ok(models.into_iter().map(|model: Model| Model { words: model.words.in_folder(&folders), ..model }).collect())
}

/// If the file is a set of pieces: each one's name, and the nodes inside it.
fn pieces_of_set<'a>(branches: &'a [Branch], file: &Words) -> Vec<(&'a str, &'a [Branch])> {
    let at_depth = |depth| branches.iter().enumerate().filter(move |(_, branch)| branch.depth == depth);
    // Exporters wrap a scene in nodes of their own.
    let is_wrapper = |depth| at_depth(depth).count() == 1 && at_depth(depth).all(|(_, branch)| !branch.has_mesh);
    let depth = (0..).take_while(|&depth| is_wrapper(depth)).count();
    let piece = |(index, branch): (usize, &'a Branch)| {
        let inside = branches[index + 1..].iter().take_while(|other| other.depth > depth).count();
        Some((branch.name.as_deref()?, &branches[index + 1..][..inside]))
    };
    let pieces: Vec<_> = at_depth(depth).filter_map(piece).filter(|(name, _)| !Words::of(name).is_helper()).collect();
    let named = pieces.iter().filter(|(name, _)| Words::of(name).has_noun()).count();
    let is_one_thing =
        file.has_noun() && !file.tokens.last().is_some_and(|last| last.ends_with('s') && !last.ends_with("ss"));
    if named >= if is_one_thing { SURELY_A_SET } else { 2 } { pieces } else { Vec::new() }
}

fn load(
    library: &mut Library,
    file: &str,
    mut selection: Selection,
    words: Words,
) -> Result<Option<Model>, ModelError> {
    // A draft measures each model and moves it into place, so any origin will do once the manifest names it.
    if library.pivot(file.as_ref(), &selection)? == Pivot::Unknown {
        selection.origin = Some(Origin::Node);
    }
    let mut triangles = Vec::new();
    for piece in library.pieces(file.as_ref(), &selection)? {
        let (material, is_glass) = (piece.material, is_glass(&library.materials[piece.material]));
        triangles.extend(piece.mesh.faces().map(|face| Triangle {
            corners: face.map(|vertex| vertex.position),
            material,
            is_glass,
        }));
    }
    let bounds = Aabb::around(triangles.iter().flat_map(|triangle| triangle.corners));
    Ok(bounds.size().is_finite().then(|| Model { file: file.into(), selection, words, triangles, bounds }))
}

fn is_glass(material: &crate::input::kit::Material) -> bool {
    Words::of(material.name()).has(Word::Glass) || material.pbr().is_glass()
}
