//! Loads the models in a folder. A file gives one model, or several if it holds a whole set or a wall with its door.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::texels::{self, Texel};
use super::words::{Keyword, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::model::{ModelError, ModelLoader, Origin, OriginCertainty, SceneNode, Selection};
use crate::input::kit::{BaseColor, Folder, MaterialId, Materials, slashed};
use crate::support::fault::Code;
use crate::support::memo::Memo;
use crate::support::mesh::Vertex;
use crate::support::sorted::{SortedMap, SortedSet};

/// A triangle that is less opaque than this on average is seen through.
const MIN_OPACITY: f32 = 0.8;
/// The endings of the files that hold models, with the format that keeps most first.
const EXTENSIONS: [&str; 4] = ["glb", "gltf", "fbx", "obj"];
/// The limit on how deeply folders are nested. It also ends a cycle of symbolic links.
const MAX_FOLDER_DEPTH: usize = 8;
/// A file is a set if at least this many of its top nodes name a part of a house.
const MIN_SET_PIECES: usize = 2;
/// A file whose name is that of one part of a house is a set only if this many of its top nodes name a part.
const MIN_SET_PIECES_IF_NAMED: usize = 6;

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub material: MaterialId,
    pub is_glass: bool,
    /// Whether most of the triangle's texture is cut out, as that of a grille is.
    pub is_see_through: bool,
    /// The triangle's mean linear colour.
    pub color: Vec3,
}

impl Triangle {
    /// The triangle's normal, with a length of twice its area.
    pub fn area_vector(&self) -> Vec3 {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0])
    }
}

/// What the user has said about using a model.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    None,
    /// Use it, even if the draft prefers others.
    Use,
    /// Stand it outdoors.
    Prop,
    LeaveOut,
}

/// One piece of a kit as the artist made it: a whole file, or some of its nodes.
pub struct Model {
    /// The file's path, relative to the models' folder.
    pub file: String,
    pub selection: Selection,
    pub words: Words,
    pub triangles: Vec<Triangle>,
    /// Samples of the textures of a wall that is named for a door or a window, which may be only painted on it.
    pub texels: Vec<Texel>,
    pub bounds: Aabb,
    pub wish: Wish,
}

impl Model {
    /// The default name of a member that is made of this model: its node's name, or failing that its file's.
    pub fn name(&self) -> String {
        self.selection.only.clone().unwrap_or_else(|| stem(&self.file))
    }

    /// The model as reports show it.
    pub fn label(&self) -> String {
        label(&self.file, self.selection.only.as_deref())
    }

    /// The model after a turn or a scale that keeps it square to the axes.
    pub fn transformed(&self, by: Mat3) -> Self {
        let triangles = self
            .triangles
            .iter()
            .map(|triangle| Triangle { corners: triangle.corners.map(|corner| by * corner), ..*triangle });
        let bounds = Aabb::around([by * self.bounds.min, by * self.bounds.max]);
        Self {
            file: self.file.clone(),
            selection: self.selection.clone(),
            words: self.words.clone(),
            triangles: triangles.collect(),
            texels: self.texels.iter().map(|texel| Texel { position: by * texel.position, ..*texel }).collect(),
            bounds,
            ..*self
        }
    }
}

pub struct Scan {
    pub models: Vec<Model>,
    pub materials: Materials,
    /// Files that give no model, each with the reason.
    pub refused: Vec<(String, String)>,
    /// A message for each texture or file of materials that could not be read.
    pub missing: Vec<String>,
}

/// The name that reports give a model: `file`, or `file#node`.
pub fn label(file: &str, node: Option<&str>) -> String {
    node.map_or(file.to_owned(), |node| format!("{file}#{node}"))
}

fn is_model_extension(ending: &OsStr) -> bool {
    EXTENSIONS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// The file and the node of a [`label`]. Either may have a `#` of its own, so the file ends at a model's extension.
pub fn split_label(label: &str) -> (&str, Option<&str>) {
    let ends_file = |&(at, _): &(usize, &str)| Path::new(&label[..at]).extension().is_some_and(is_model_extension);
    label.match_indices('#').find(ends_file).map_or((label, None), |(at, _)| (&label[..at], Some(&label[at + 1..])))
}

pub fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The words of a file's name. A file that was converted may have two endings, as `wall.gltf.glb` has.
pub fn words_of_file(file: &str) -> Words {
    let name = stem(file);
    let is_ending = |(_, last): &(&str, &str)| is_model_extension(last.as_ref());
    Words::of(name.rsplit_once('.').filter(is_ending).map_or(&name, |(rest, _)| rest))
}

/// Loads every model file in `folder` and its subfolders, in the order of their paths.
pub fn scan(folder: &Path, memo: Memo) -> Scan {
    let disk = Folder::Disk(folder.into());
    let mut loader = ModelLoader::new(&disk, Materials::new(memo));
    let mut models = Vec::new();
    let mut refused = Vec::new();
    let mut seen = SortedSet::new();
    let mut files = Vec::new();
    list_model_files(folder, PathBuf::new(), &mut files);
    files.sort();
    // Kits often ship every model in several formats. Only the best format that a name comes in is read.
    let mut best_formats = SortedMap::new();
    for file in &files {
        let best = best_formats.entry(words_of_file(file).tokens).or_insert(usize::MAX);
        *best = format_rank(file).min(*best);
    }
    for file in files {
        let found = if format_rank(&file) > best_formats[&words_of_file(&file).tokens] {
            Err("it is in the kit in a better format too".to_owned())
        } else if words_of_file(&file).is_helper() {
            Err("it is a collider or a lower level; name it in its member's `lod1` or `lod2` to use it".to_owned())
        } else {
            read(&mut loader, &file).map_err(|ModelError { message, hint }| {
                format!("{}; {hint}", message.strip_prefix(&format!("{file}: ")).unwrap_or(&message))
            })
        };
        let fingerprint = |model: &Model| {
            (model.name(), model.triangles.len(), model.triangles[0].material, format!("{:.3?}", model.bounds))
        };
        match found {
            Ok(found) if found.is_empty() => refused.push((file, "it has no triangles".into())),
            Ok(found) => {
                let seen_before = seen.len();
                seen.extend(found.iter().map(fingerprint));
                if seen.len() == seen_before {
                    refused.push((file, "it is another file's model again".into()));
                } else {
                    models.extend(found);
                }
            }
            Err(why) => refused.push((file, why)),
        }
    }
    // In a kit that never parts its words, they are sought inside the names. Elsewhere "waterproof" must be no roof.
    if models.iter().all(|model: &Model| model.words.is_one_word()) {
        for model in &mut models {
            model.words = model.words.unjoined();
        }
    }
    let mut faults = Vec::new();
    let materials = loader.close(&mut faults);
    let missing =
        faults.into_iter().filter(|fault| fault.code == Code::MissingTexture).map(|fault| fault.message).collect();
    Scan { models, materials, refused, missing }
}

/// The place of a file's format in the order of preference.
fn format_rank(file: &str) -> usize {
    let ending = file.rsplit('.').next().unwrap_or_default();
    EXTENSIONS.iter().position(|known| ending.eq_ignore_ascii_case(known)).unwrap_or(EXTENSIONS.len())
}

/// Adds the model files under `root/folder` to `files`, relative to `root`. It skips hidden entries and baked folders.
fn list_model_files(root: &Path, folder: PathBuf, files: &mut Vec<String>) {
    for entry in root.join(&folder).read_dir().into_iter().flatten().flatten() {
        let path = folder.join(entry.file_name());
        let is_baked = entry.path().join("world.json").exists();
        if entry.file_name().to_string_lossy().starts_with('.') || is_baked {
            continue;
        }
        let is_model = path.extension().is_some_and(is_model_extension);
        if entry.path().is_dir() && path.components().count() < MAX_FOLDER_DEPTH {
            list_model_files(root, path, files);
        } else if is_model {
            files.push(slashed(&path));
        }
    }
}

/// Loads the models in one file.
fn read(loader: &mut ModelLoader, file: &str) -> Result<Vec<Model>, ModelError> {
    let nodes = loader.scene_nodes(file.as_ref())?;
    let node_names = nodes.iter().filter_map(|node| node.name.clone());
    let helpers: Vec<String> = node_names.filter(|name| Words::of(name).is_helper()).collect();
    let mut load = |only: Option<&str>, leaf: Option<&str>, words: Words| {
        let without = helpers.iter().cloned().chain(leaf.map(str::to_owned)).collect();
        load(loader, file, Selection { only: only.map(str::to_owned), without, origin: None }, words)
    };

    // Each piece has its node (`None` for the whole file), the nodes inside it, and the words of its name.
    let file_words = words_of_file(file);
    let set = pieces_of_set(&nodes, &file_words);
    let pieces = if !set.is_empty() {
        set.into_iter().map(|(name, inside)| (Some(name), inside, Words::of(name))).collect()
    } else if file_words.has_noun() {
        vec![(None, &nodes[..], file_words)]
    } else {
        // A file with no noun in its name takes its folder's, so "walls/a.glb" is a wall.
        let folder_words = Words::of(file.rsplit('/').nth(1).unwrap_or_default());
        vec![(None, &nodes[..], file_words.with_nouns_of(&folder_words))]
    };

    let mut models = Vec::new();
    'pieces: for (only, inside, words) in pieces {
        // A piece is a wall and its leaf if it has a node that is named as a door, and the rest is taller than that
        // node.
        let inner_names = inside.iter().filter_map(|node| node.name.as_deref());
        // The door of a cupboard or an oven stays on it.
        let may_be_wall = words.furniture.is_none() || words.has(Keyword::Wall);
        for door in inner_names.filter(|name| may_be_wall && Words::of(name).ends_in(Keyword::Door)) {
            let leaf = load(Some(door), None, words.clone().with_nouns_of(&Words::of("door")))?;
            let wall = load(only, Some(door), words.clone())?;
            if let (Some(wall), Some(leaf)) = (wall, leaf)
                && wall.bounds.size().y > leaf.bounds.size().y
                && (words.has(Keyword::Wall) || is_flat(wall.bounds))
            {
                models.extend([wall, leaf]);
                continue 'pieces;
            }
        }
        models.extend(load(only, None, words)?);
    }
    let folders = Words::of(file.rsplit_once('/').map_or("", |(folders, _)| folders));
    Ok(models.into_iter().map(|model: Model| Model { words: model.words.in_folder(&folders), ..model }).collect())
}

/// The pieces of a file that holds a set: each top node's name, and the nodes inside it. The result is empty if the
/// file is a single model.
fn pieces_of_set<'a>(nodes: &'a [SceneNode], file_words: &Words) -> Vec<(&'a str, &'a [SceneNode])> {
    let pieces = pieces_among(nodes, 0);
    let named_pieces = pieces.iter().filter(|(name, _)| Words::of(name).has_noun()).count();

    let min_pieces =
        if file_words.has_noun() && !file_words.is_plural() { MIN_SET_PIECES_IF_NAMED } else { MIN_SET_PIECES };
    if named_pieces >= min_pieces { pieces } else { Vec::new() }
}

/// The named nodes at one depth, each with the nodes inside it. A node that only groups others gives those in its place.
fn pieces_among(nodes: &[SceneNode], depth: usize) -> Vec<(&str, &[SceneNode])> {
    let trees = Vec::from_iter(nodes.chunk_by(|_, next| next.depth > depth));
    let mut pieces = Vec::new();
    for tree in &trees {
        let [top, inside @ ..] = *tree else { continue };
        let words = Words::of(top.name.as_deref().unwrap_or_default());
        let is_part = |node: &&SceneNode| {
            node.depth == depth + 1 && node.name.as_deref().is_some_and(|name| Words::of(name).has_noun())
        };
        // Exporters wrap a scene in empty nodes, and artists sort their pieces under them.
        let is_folder =
            (words.is_plural() || !words.has_noun()) && inside.iter().filter(is_part).count() >= MIN_SET_PIECES;
        if !top.has_mesh && depth < MAX_FOLDER_DEPTH && (trees.len() == 1 || is_folder) {
            pieces.extend(pieces_among(inside, depth + 1));
        } else if let Some(name) = top.name.as_deref().filter(|_| !words.is_helper()) {
            pieces.push((name, inside));
        }
    }
    pieces
}

/// Whether a model is far thinner one way than the other two, as a wall is.
fn is_flat(bounds: Aabb) -> bool {
    let size = bounds.size();
    let middle = size.element_sum() - size.min_element() - size.max_element();
    size.min_element() <= 0.4 * middle
}

/// Loads the selected nodes of a file. It gives `None` if they have no triangles, or no finite size.
fn load(
    loader: &mut ModelLoader,
    file: &str,
    mut selection: Selection,
    words: Words,
) -> Result<Option<Model>, ModelError> {
    // A draft measures each model and moves it into place, so any origin will do once the manifest names it.
    if loader.origin_certainty(file.as_ref(), &selection)? == OriginCertainty::Unknown {
        selection.origin = Some(Origin::Node);
    }
    let mut triangles = Vec::new();
    let mut texels = Vec::new();
    let pieces = loader.read_meshes(file.as_ref(), &selection)?;
    let extent = pieces.iter().map(|piece| piece.mesh.bounds()).fold(Aabb::EMPTY, Aabb::union).size().max_element();
    for piece in pieces {
        let material = piece.material;
        let is_glass = is_glass(&loader.materials[material]);
        let surface = BaseColor::new(&loader.materials, material);
        if words.has_any(&[Keyword::Door, Keyword::Doorway, Keyword::Window]) && surface.has_texture() {
            texels.extend(piece.mesh.faces().flat_map(|face| texels::on(face, &surface, extent)));
        }
        let may_be_cut_out = !is_glass && !loader.materials[material].is_opaque;
        triangles.extend(piece.mesh.faces().map(|face| {
            let color = mean_color(&surface, face);
            let is_see_through = may_be_cut_out && color.w < MIN_OPACITY;
            Triangle {
                corners: face.map(|vertex| vertex.position),
                material,
                is_glass,
                is_see_through,
                color: color.truncate(),
            }
        }));
    }
    let bounds = Aabb::around(triangles.iter().flat_map(|triangle| triangle.corners));
    Ok(bounds.size().is_finite().then(|| Model {
        file: file.into(),
        selection,
        words,
        triangles,
        texels,
        bounds,
        wish: Wish::None,
    }))
}

/// A triangle's linear colour and its opacity, as the mean of an even spread of points.
fn mean_color(surface: &BaseColor, [a, b, c]: [&Vertex; 3]) -> Vec4 {
    const ROWS: u8 = 7;
    let points = (0..ROWS).flat_map(|row| {
        (0..ROWS - row).map(move |column| (Vec2::new(row.into(), column.into()) + 1.0 / 3.0) / f32::from(ROWS))
    });
    let uv = |at: Vec2, set: usize| a.uv[set] + (b.uv[set] - a.uv[set]) * at.x + (c.uv[set] - a.uv[set]) * at.y;
    let sum: Vec4 = points.map(|at| surface.color_and_alpha([uv(at, 0), uv(at, 1)])).sum();
    sum / f32::from(ROWS * (ROWS + 1) / 2) * a.color
}

fn is_glass(material: &crate::input::kit::KitMaterial) -> bool {
    Words::of(material.name()).has(Keyword::Glass) || material.pbr().is_glass()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_in_a_files_name_starts_no_node() {
        for (file, node) in [("crate#2.glb", None), ("crate#2.GLB", Some("lid#1")), ("a.obj", Some("b"))] {
            assert_eq!(split_label(&label(file, node)), (file, node));
        }
    }
}
