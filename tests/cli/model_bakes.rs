//! Bakes a test model as a chimney, and reads back what became of it.

use serde_json::{Value, json};

use super::models::{block, data_uri, encoded};
use super::project::{Project, Run, items, numbers};

pub const LOD0: &str = "out/cells/0_0/lod0.glb";

/// Bakes two houses in two cells, with a chimney made of all the models. `prepare` can write more files first.
pub fn bake(models: &[Value], prepare: impl FnOnce(&Project)) -> (Project, Run) {
    let house = |x: i32| json!({ "name": x.to_string(), "position": [x, 0, 0], "chimneys": [[0, 0]], "wings": [{ "size": [1, 1], "roof": "flat" }] });
    let project = Project::of(&json!([house(0), house(70)]));
    let files: Vec<String> = (0..models.len()).map(|index| format!("art/{index}.gltf")).collect();
    for (file, model) in files.iter().zip(models) {
        project.write(file, model.to_string());
    }
    let kit =
        json!({ "extends": "built-in", "without": "chimney", "members": [{ "kind": "chimney", "model": files }] });
    project.write("kit.json", kit.to_string());
    prepare(&project);
    let run = project.run(&["bake", "plan.json", "--kit", "kit.json"]);
    (project, run)
}

pub fn cube() -> Value {
    block("clay", [0.0, 1.0], [0.0, 1.0], [0.0, 1.0]).gltf()
}

/// Adds an accessor with a new buffer that holds `bytes`, and returns the accessor's index.
pub fn add(model: &mut Value, bytes: &[u8], mut accessor: Value) -> usize {
    let mut push = |list: &str, item: Value| {
        model[list].as_array_mut().unwrap().push(item);
        items(&model[list]).len() - 1
    };
    let buffer = push("buffers", json!({ "byteLength": bytes.len(), "uri": data_uri(bytes) }));
    accessor["bufferView"] = push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() })).into();
    push("accessors", accessor)
}

pub fn add_floats(model: &mut Value, width: usize, values: &[f32]) -> usize {
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    add(model, &bytes, json!({ "componentType": 5126, "count": values.len() / width, "type": format!("VEC{width}") }))
}

/// The primitives of the baked shell that have the test models' material, `clay`.
pub fn clay(gltf: &Value) -> Vec<&Value> {
    let primitives = items(&gltf["meshes"][0]["primitives"]);
    primitives
        .filter(|primitive| gltf["materials"][primitive["material"].as_u64().unwrap() as usize]["name"] == "clay")
        .collect()
}

/// Bakes a model, and returns its number of triangles and the size of its bounds.
pub fn measure(model: Value) -> (u64, Vec<f64>) {
    let (project, run) = bake(&[model], |_| ());
    run.exits(0);
    let gltf = project.gltf(LOD0);
    let accessor = |index: &Value| &gltf["accessors"][index.as_u64().unwrap() as usize];
    let indices = accessor(&clay(&gltf)[0]["indices"]);
    let positions = accessor(&clay(&gltf)[0]["attributes"]["POSITION"]);
    let size = numbers(&positions["max"])
        .into_iter()
        .zip(numbers(&positions["min"]))
        .map(|(max, min)| ((max - min) * 100.0).round() / 100.0);
    (indices["count"].as_u64().unwrap() / 3, size.collect())
}

/// The numbers of an accessor in the baked `lod0.glb`, as floats. The accessor must not share its buffer view.
pub fn floats(project: &Project, accessor: &Value) -> Vec<f32> {
    let gltf = project.gltf(LOD0);
    let bytes = project.read(LOD0);
    let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let accessor = &gltf["accessors"][number(accessor)];
    let view = &gltf["bufferViews"][number(&accessor["bufferView"])];
    let start = 28 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize + number(&view["byteOffset"]);
    let bytes = &bytes[start..][..number(&view["byteLength"])];
    match number(&accessor["componentType"]) {
        5121 => bytes.iter().map(|&byte| f32::from(byte) / 255.0).collect(),
        5123 => bytes.as_chunks().0.iter().map(|&pair| f32::from(u16::from_le_bytes(pair)) / 65535.0).collect(),
        _ => bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
    }
}

pub fn png(side: u32, noise: u32) -> Vec<u8> {
    let mut state = noise;
    let image = image::RgbImage::from_fn(side, side, |_, _| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let [r, g, b, _] = state.to_be_bytes();
        image::Rgb([r, g, b])
    });
    encoded(&image, image::ImageFormat::Png)
}

pub fn textured(uri: &str) -> Value {
    let mut model = cube();
    model["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] =
        add_floats(&mut model, 2, &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0].repeat(12)).into();
    model["images"] = json!([{ "uri": uri }]);
    model["textures"] = json!([{ "source": 0 }]);
    model["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorTexture": { "index": 0 } });
    model
}
