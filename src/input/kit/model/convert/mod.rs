//! Turns an FBX or an OBJ file into glTF, in metres and with Y up. The rest of the loader then reads it as any other model,
//! under the same limits.

mod buffer;
mod materials;
mod meshes;

use std::path::Path;

use serde_json::{Value, json};
use ufbx::{AllocatorOpts, CoordinateAxes, ErrorType, FileFormat, IndexErrorHandling, LoadOpts, Node};

use super::ModelError;
use super::uri::{fetch, is_relative, last_name};
use crate::input::json::excerpt;
use crate::input::kit::folder::{Folder, portable};
use crate::support::limits::json::MAX_NESTING;
use crate::support::limits::model::{MAX_MODEL_BYTES, MAX_MODEL_OBJECTS, MAX_MODEL_TRIANGLES};
use buffer::Buffer;
use materials::{ColorSpace, MaterialList};

/// A model as glTF.
pub struct Converted {
    pub json: Vec<u8>,
    pub binary: Vec<u8>,
    /// Why an OBJ file's materials could not be read.
    pub missing_materials: Option<ModelError>,
}

/// Converts a file whose name ends in `.fbx` or `.obj`. It returns `None` for any other.
pub fn to_gltf(folder: &Folder, path: &Path, bytes: &[u8]) -> Option<Result<Converted, ModelError>> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "fbx" => {
            Some(load(bytes, FileFormat::Fbx, "").and_then(|scene| convert(&scene, folder, path, ColorSpace::Linear)))
        }
        "obj" => Some(obj(folder, path, bytes)),
        _ => None,
    }
}

fn obj(folder: &Folder, path: &Path, bytes: &[u8]) -> Result<Converted, ModelError> {
    let text = decoded(bytes);
    let (library, missing_materials) = match material_library(folder, path, &text) {
        Ok(library) => (library, None),
        Err(error) => (String::new(), Some(error)),
    };
    // OBJ does not say what its colours mean. Blender writes them linear, and other programs as they are shown.
    let is_from_blender = library.lines().next().is_some_and(|line| line.contains("Blender"));
    let colors = if is_from_blender { ColorSpace::Linear } else { ColorSpace::Srgb };
    let scene = load(text.as_bytes(), FileFormat::Obj, &library)?;
    Ok(Converted { missing_materials, ..convert(&scene, folder, path, colors)? })
}

/// The text of an OBJ or an MTL file. Old exporters write names in a local code page, which must not refuse the model.
fn decoded(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text of the MTL files that an OBJ file names. A file that was renamed with its model is found too.
fn material_library(folder: &Folder, path: &Path, obj: &str) -> Result<String, ModelError> {
    let mut library = String::new();
    for name in obj.lines().filter_map(|line| line.trim().strip_prefix("mtllib")).map(str::trim).take(MAX_NESTING) {
        let beside = |name: &str| path.with_file_name(portable(name));
        let named = beside(if is_relative(name) { name } else { last_name(name) });
        let candidates = [named.clone(), beside(last_name(name)), path.with_extension("mtl")];
        let found = candidates.into_iter().find(|candidate| folder.has(candidate)).unwrap_or(named);
        library += &decoded(&fetch(folder, &found)?);
        library.push('\n');
    }
    Ok(library)
}

fn load(bytes: &[u8], file_format: FileFormat, library: &str) -> Result<ufbx::SceneRoot, ModelError> {
    let allocator = || AllocatorOpts { memory_limit: MAX_MODEL_BYTES as usize, ..AllocatorOpts::default() };
    let options = LoadOpts {
        file_format,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ignore_animation: true,
        use_blender_pbr_material: true,
        index_error_handling: IndexErrorHandling::AbortLoading,
        node_depth_limit: MAX_NESTING as u32,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // OBJ has neither units nor axes. `kit init` works out both.
        obj_axes: CoordinateAxes::right_handed_y_up(),
        obj_unit_meters: 1.0,
        obj_mtl_data: library.as_bytes().into(),
        ..LoadOpts::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| explain(&error, file_format))
}

fn explain(error: &ufbx::Error, format: FileFormat) -> ModelError {
    let why = excerpt(&error.description).to_lowercase();
    let (message, hint) = match (error.type_, format) {
        (ErrorType::MemoryLimit, _) => {
            (format!("it takes over {} GiB to read", MAX_MODEL_BYTES >> 30), "export each piece to its own file")
        }
        (ErrorType::TruncatedFile | ErrorType::EmptyFile, _) => ("the file is cut short".into(), "export it again"),
        (_, FileFormat::Obj) => (
            format!("it is not sound OBJ: {why}"),
            "look for decimal commas, and for faces that name a missing `v`, `vt` or `vn`",
        ),
        _ => {
            (format!("it is not sound FBX: {why}"), "export it again, or check that git has not changed its line ends")
        }
    };
    ModelError { message, hint: hint.into() }
}

fn convert(scene: &ufbx::Scene, folder: &Folder, path: &Path, colors: ColorSpace) -> Result<Converted, ModelError> {
    let triangles: usize = scene.nodes.iter().filter_map(|node| Some(node.mesh.as_ref()?.num_triangles)).sum();
    if triangles > MAX_MODEL_TRIANGLES || scene.nodes.len() > MAX_MODEL_OBJECTS {
        let message = format!("it has over {MAX_MODEL_TRIANGLES} triangles or {MAX_MODEL_OBJECTS} nodes");
        return Err(ModelError { message, hint: "use the game mesh, not the sculpt".into() });
    }
    let mut buffer = Buffer::default();
    let mut materials = MaterialList::new(folder, path, colors);
    let mut meshes = Vec::new();
    let mut nodes = Vec::new();
    let children = |node: &Node| Vec::from_iter(node.children.iter().map(|child| child.element.typed_id));
    for node in &scene.nodes {
        // A node keeps only its translation. Its turn and its scale, which hold the file's axes and units, go into its mesh.
        let parent = node.parent.as_ref().map_or(glam::DVec3::ZERO, |parent| meshes::origin(parent));
        let mut entry = json!({ "name": *node.element.name, "translation": meshes::rounded(meshes::origin(node) - parent), "children": children(node) });
        let primitives = meshes::primitives(node, &mut materials, &mut buffer)?;
        if !primitives.is_empty() {
            entry["mesh"] = meshes.len().into();
            meshes.push(json!({ "primitives": primitives }));
        }
        if !node.visible {
            entry["extensions"] = json!({ super::extensions::VISIBILITY: { "visible": false } });
        }
        nodes.push(entry);
    }
    let roots = if scene.root_node.mesh.is_some() {
        vec![scene.root_node.element.typed_id]
    } else {
        children(&scene.root_node)
    };
    if scene.root_node.mesh.is_none() {
        nodes[scene.root_node.element.typed_id as usize] = json!({});
    }
    let mut gltf =
        json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": roots }], "nodes": nodes, "meshes": meshes });
    let lists: [(&str, Value); 3] = [
        ("buffers", json!([{ "byteLength": buffer.bytes.len() }])),
        ("bufferViews", buffer.views.into()),
        ("accessors", buffer.accessors.into()),
    ];
    for (key, list) in lists.into_iter().chain(materials.into_lists()) {
        gltf[key] = list;
    }
    Ok(Converted { json: gltf.to_string().into_bytes(), binary: buffer.bytes, missing_materials: None })
}
