//! Kits of FBX and OBJ files.

use std::fmt::Write;

use serde_json::{Value, json};

use super::drafts::grid;
use super::models::{Shape, encoded};
use super::project::{Project, house, items, numbers};
use super::sample_kits::{bare, bare_files};

fn obj(shape: &Shape) -> String {
    let mut text = String::from("mtllib kit colours.mtl\n");
    for (material, corners) in shape.triangles() {
        for [x, y, z] in corners {
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        writeln!(text, "usemtl {material}\nf -3 -2 -1").unwrap();
    }
    text
}

/// An FBX file in text, in centimetres and with Z up. Its one material has a texture on the artist's disk.
fn fbx(shape: &Shape) -> String {
    let shape = shape.clone().scaled(100.0).with_z_up();
    let list = |numbers: Vec<String>| format!("*{} {{ a: {} }}", numbers.len(), numbers.join(","));
    let points =
        list(shape.triangles().iter().flat_map(|(_, corners)| corners.as_flattened()).map(f32::to_string).collect());
    let corners = list(
        (0..3 * shape.triangles().len() as i32)
            .map(|index| if index % 3 == 2 { !index } else { index }.to_string())
            .collect(),
    );
    let axes = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    let axes = axes.map(|(name, value)| format!("P: \"{name}\", \"int\", \"Integer\", \"\",{value}\n")).concat();
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXVersion: 7400
}}
GlobalSettings: {{
Properties70: {{
{axes}P: "UnitScaleFactor", "double", "Number", "",1
}}
}}
Objects: {{
Geometry: 1, "Geometry::", "Mesh" {{
Vertices: {points}
PolygonVertexIndex: {corners}
}}
Model: 2, "Model::mesh", "Mesh" {{
}}
Material: 3, "Material::clay", "" {{
ShadingModel: "lambert"
}}
Texture: 4, "Texture::clay", "" {{
FileName: "C:\Users\PRIVATE\clay.png"
RelativeFilename: "..\..\PRIVATE\clay.png"
}}
}}
Connections: {{
C: "OO",2,0
C: "OO",1,2
C: "OO",3,2
C: "OP",4,3, "DiffuseColor"
}}
"#
    )
}

fn project_of(extension: &str, write: fn(&Shape) -> String) -> Project {
    let project = Project::new();
    for (name, shape) in bare(2.0, 3.0) {
        project.write(&format!("art/{name}.{extension}"), write(&shape));
    }
    project
}

/// Drafts and bakes the project's kit, and returns the house's collision.
fn collision(project: &Project) -> Value {
    assert_eq!(grid(&project.draft(&[])), json!([2, 3, null]));
    project.bake_and_walk([4, 3]);
    project.json("out/cells/0_0/collision.json")
}

fn material(project: &Project, name: &str) -> Value {
    items(&project.gltf("out/cells/0_0/lod0.glb")["materials"])
        .find(|material| material["name"] == name)
        .unwrap()
        .clone()
}

#[test]
fn obj_and_fbx_give_the_house_that_gltf_gives() {
    let wanted = collision(&Project::with_models(&bare_files(2.0, 3.0)));

    let project = project_of("obj", |shape| format!("\u{feff}{}", obj(shape).replace('\n', "\r\n")));
    project.write("art/kit colours.mtl", "newmtl clay\nKd 0.5 1 0\nnewmtl oak\nKd 0.2 0.1 0\n");
    assert_eq!(collision(&project), wanted);
    assert_eq!(numbers(&material(&project, "clay")["pbrMetallicRoughness"]["baseColorFactor"]), [0.214, 1.0, 0.0, 1.0]);

    let project = project_of("FBX", fbx);
    project.write("art/Textures/clay.png", encoded(&image::RgbImage::new(4, 4), image::ImageFormat::Png));
    assert_eq!(collision(&project), wanted);
    assert!(material(&project, "clay")["pbrMetallicRoughness"]["baseColorTexture"].is_object());
    assert!(!project.json("out/faults.json").to_string().contains("missing-texture"));
}

#[test]
fn missing_materials_are_a_warning_that_shows_no_folder_and_a_damaged_file_is_refused() {
    let check = |project: &Project, file: &str| {
        let members = json!([{ "kind": "decoration", "on": "wall", "model": file }]);
        project.write("art/kit.json", json!({ "square": 2, "storey": 3, "members": members }).to_string());
        project.write("plan.json", house("a", 0, 1).to_string());
        project.run(&["bake", "plan.json", "--kit", "art/kit.json", "--ground", "none"])
    };
    let project = project_of("obj", obj);
    check(&project, "wall.obj").exits(0).complains(&["materials are left out", "kit colours.mtl"]);
    project.write("art/wall.obj", "v 0 0 0\nf 1 2 3\n");
    check(&project, "wall.obj").exits(2).complains(&["wall.obj: it is not sound OBJ"]);

    let project = project_of("fbx", fbx);
    assert!(!check(&project, "wall.fbx").exits(0).complains(&["clay.png"]).stderr.contains("PRIVATE"));
    let whole = project.read("art/wall.fbx");
    project.write("art/wall.fbx", &whole[..whole.len() / 2]);
    check(&project, "wall.fbx").exits(2).complains(&["wall.fbx: "]);
    project.write("art/wall.fbx", "version https://git-lfs.github.com/spec/v1\n");
    check(&project, "wall.fbx").exits(2).complains(&["Git LFS"]);
}

#[test]
fn of_one_model_in_several_formats_only_the_gltf_is_used() {
    let project = Project::with_models(&bare_files(2.0, 3.0));
    let alone = project.draft(&[])["members"].take();
    for (name, shape) in bare(2.0, 3.0) {
        project.write(&format!("art/OBJ format/{name}.obj"), obj(&shape));
    }
    assert_eq!(project.draft(&[])["members"], alone);
}
