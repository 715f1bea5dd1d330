//! Materials look alike at every level, stay valid in a baked file, and bring no metadata with them.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::model_bakes::{LOD0, add_floats, bake, clay, cube, floats, png, textured};
use super::models::{block, data_uri, encoded};
use super::project::{Project, items, repository};

fn baked_clay(gltf: &Value) -> &Value {
    items(&gltf["materials"]).find(|material| material["name"] == "clay").unwrap()
}

/// A house whose walls and windows are all of one material. `red.png` is its first texture.
fn walled(mut material: Value) -> Project {
    let mut wall = block("clay", [-1.0, 1.0], [0.0, 3.0], [-0.2, 0.0]).gltf();
    material["name"] = "clay".into();
    wall["materials"][0] = material;
    wall["images"] = json!([{ "uri": "red.png" }]);
    wall["textures"] = json!([{ "source": 0 }]);
    let project =
        Project::of(&json!({ "name": "a", "position": [10, 0, 10], "wings": [{ "size": [3, 3], "storeys": 2 }] }));
    project.write("wall.gltf", wall.to_string());
    project.write("red.png", encoded(&RgbImage::from_pixel(4, 4, Rgb([255, 0, 0])), image::ImageFormat::Png));
    let members = ["wall", "window"].map(|kind| json!({ "name": kind, "kind": kind, "model": "wall.gltf" }));
    let kit = json!({ "extends": "built-in", "without": ["wall", "window"], "members": members });
    project.write("kit.json", kit.to_string());
    project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(0);
    project
}

fn preview(project: &Project, level: &str) -> RgbImage {
    project.run(&["preview", "--size", "64x48", "--view", "house", "--level", level]).exits(0);
    image::load_from_memory(&project.read("preview.png")).unwrap().into_rgb8()
}

const LEVELS: [&str; 4] = ["lod0", "lod1", "lod2", "far"];

#[test]
fn a_specular_glossiness_wall_has_its_colour_at_every_level() {
    let paint = json!({ "diffuseTexture": { "index": 0 }, "specularFactor": [0, 0, 0], "glossinessFactor": 0 });
    let project = walled(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": paint } }));
    for level in LEVELS {
        let picture = preview(&project, level);
        let red = picture.pixels().filter(|&&Rgb([red, green, blue])| red / 3 > green.max(blue)).count();
        assert!(red * 20 > picture.pixels().len(), "{level} has {red} red pixels");
    }
    let gltf = project.gltf(LOD0);
    let fallback = &baked_clay(&gltf)["pbrMetallicRoughness"];
    assert!(fallback["baseColorTexture"].is_object() && fallback["metallicFactor"] == 0.0, "{fallback}");
}

#[test]
fn a_wall_that_transmits_light_is_glass_at_every_level() {
    let transmitting = |more: Value| walled(json!({ "extensions": { "KHR_materials_transmission": more } }));
    let blended =
        walled(json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.2] } }));
    let glass = transmitting(json!({ "transmissionFactor": 1 }));
    let mapped = transmitting(json!({ "transmissionFactor": 1, "transmissionTexture": { "index": 0 } }));
    let solid = transmitting(json!({ "transmissionFactor": 0 }));
    for level in LEVELS {
        let wanted = preview(&blended, level);
        let difference = |project: &Project| {
            let picture = preview(project, level);
            picture.iter().zip(wanted.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
        };
        let differences = [&glass, &mapped, &solid].map(difference);
        assert!(matches!(differences, [0..=2, 0..=2, 20..=255]), "{level}: {differences:?}");
    }
}

#[test]
fn glass_in_the_open_air_is_still_glass_at_the_lower_levels() {
    let mut model = cube();
    model["materials"][0]["extensions"] = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    let (project, run) = bake(&[model], |_| ());
    run.exits(0);
    for level in ["lod0", "lod1", "lod2"] {
        let gltf = project.gltf(&format!("out/cells/0_0/{level}.glb"));
        assert_eq!(clay(&gltf).len(), 1, "{level}");
        assert!(baked_clay(&gltf)["extensions"]["KHR_materials_transmission"].is_object(), "{level}");
    }
    let far = |project: &Project| project.json("out/cells/0_0/cell.json")["houses"][0]["triangles"]["far"].as_u64();
    let (solid, _) = bake(&[cube()], |_| ());
    assert!(far(&project).unwrap() < far(&solid).unwrap(), "the far block has a solid in place of the glass");
}

#[test]
fn tangents_follow_the_uv_set_of_the_normal_map() {
    let tangents = |first: [f32; 6], second: [f32; 6], slot: Value| {
        let mut model = textured("a.png");
        for (name, uvs) in [("TEXCOORD_0", first), ("TEXCOORD_1", second)] {
            model["meshes"][0]["primitives"][0]["attributes"][name] = add_floats(&mut model, 2, &uvs.repeat(12)).into();
        }
        model["materials"][0]["normalTexture"] = slot;
        let (project, run) = bake(&[model], |project| project.write("art/a.png", png(4, 1)));
        run.exits(0);
        floats(&project, &clay(&project.gltf(LOD0))[0]["attributes"]["TANGENT"])
    };
    let upright = [0.0, 0.0, 1.0, 0.0, 0.0, 1.0];
    let turned = [0.0, 0.0, 0.0, 1.0, -1.0, 0.0];
    let wanted = tangents(turned, upright, json!({ "index": 0 }));
    assert_ne!(tangents(upright, turned, json!({ "index": 0 })), wanted);
    assert_eq!(tangents(upright, turned, json!({ "index": 0, "texCoord": 1 })), wanted);
    let by_extension = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "texCoord": 1.0 } } });
    assert_eq!(tangents(upright, turned, by_extension), wanted);
}

#[test]
fn a_second_uv_set_that_is_all_zeros_is_kept_for_the_material_that_reads_it() {
    let mut model = textured("a.png");
    model["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = add_floats(&mut model, 2, &[0.0; 72]).into();
    model["materials"][0]["occlusionTexture"] = json!({ "index": 0, "texCoord": 1 });
    let (project, run) = bake(&[model], |project| project.write("art/a.png", png(4, 1)));
    run.exits(0);
    assert_eq!(project.json("out/world.json")["trace"], "TEXCOORD_3");
    project.run(&["bake", "plan.json", "--kit", "kit.json", "--mode", "instanced"]).exits(0);
    let gltf = project.gltf(LOD0);
    let mut primitives = items(&gltf["meshes"]).flat_map(|mesh| items(&mesh["primitives"])).peekable();
    assert!(
        primitives.peek().is_some() && primitives.all(|primitive| primitive["attributes"]["TEXCOORD_1"].is_number())
    );
}

#[test]
fn only_extensions_that_stand_alone_are_kept_and_required_ones_stay_required() {
    let mut model = textured("a.png");
    model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "scale": [2, 2] }, "KHR_xmp_json_ld": { "packet": 0 } });
    model["materials"][0]["extensions"] = json!({
        "MSFT_lod": { "ids": [1] },
        "KHR_xmp_json_ld": { "packet": 0 },
        "MOZ_lightmap": { "index": 0 },
        "ACME_shader": { "program": 0 },
        "ACME_surface": { "friction": 1, "dirtTexture": { "index": 0 } },
        "KHR_materials_ior": { "ior": 1.4 },
    });
    model["extensions"] = json!({ "ACME_shader": { "programs": [{}] } });
    model["extensionsRequired"] = json!(["KHR_texture_transform", "KHR_xmp_json_ld"]);
    let (project, run) = bake(&[model], |project| project.write("art/a.png", png(4, 1)));
    run.exits(0).complains(&["refers to other parts of its file"]);
    let gltf = project.gltf(LOD0);
    assert_eq!(gltf["extensionsUsed"], json!(["ACME_surface", "KHR_materials_ior", "KHR_texture_transform"]));
    assert_eq!(gltf["extensionsRequired"], json!(["KHR_texture_transform"]));
    assert_eq!(baked_clay(&gltf)["extensions"].as_object().unwrap().len(), 2);
}

#[test]
fn a_texture_in_an_extensions_list_is_renumbered() {
    let mut model = textured("a.png");
    model["textures"] = json!([{ "source": 0 }, { "source": 0 }, { "source": 0 }]);
    model["materials"][0]["extensions"] = json!({ "ACME_layers": { "layers": [{ "dirtTexture": { "index": 2 } }] } });
    let (project, run) = bake(&[model], |project| project.write("art/a.png", png(4, 1)));
    run.exits(0);
    let gltf = project.gltf(LOD0);
    let material = baked_clay(&gltf);
    let dirt = &material["extensions"]["ACME_layers"]["layers"][0]["dirtTexture"];
    assert_eq!(dirt["index"], material["pbrMetallicRoughness"]["baseColorTexture"]["index"]);
}

#[test]
fn a_texture_with_no_png_or_jpeg_is_named_plainly() {
    let mut model = textured("a.webp");
    model["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    let (_, run) = bake(&[model], |_| ());
    run.exits(0).complains(&["texture 0 in art/0.gltf has an image only for EXT_texture_webp", "PNG or JPEG"]);
}

#[test]
fn no_metadata_of_a_texture_reaches_a_baked_file() {
    const SECRET: &[u8] = b"PRIVATE";
    let plain = png(4, 1);
    let (head, end) = plain.split_at(plain.len() - 12);
    let text = [b"tEXtAuthor\0", SECRET].concat();
    let length = (text.len() as u32 - 4).to_be_bytes();
    let tagged_png = [head, &length, &text, &crc32fast::hash(&text).to_be_bytes(), end].concat();
    let jpeg = encoded(&RgbImage::from_pixel(8, 8, Rgb([9, 99, 199])), image::ImageFormat::Jpeg);
    let tagged_jpeg = [&jpeg[..2], b"\xff\xe1\0\x0fExif\0\0", SECRET, b"\xff\xfe\0\x09", SECRET, &jpeg[2..]].concat();

    let mut models = [textured("a.png"), textured(&data_uri(&tagged_jpeg)), textured("C:/PRIVATE/a.png")];
    for model in &mut models {
        model["samplers"] = json!([{ "name": "PRIVATE", "extras": { "by": "PRIVATE" } }]);
        model["textures"][0] = json!({ "source": 0, "sampler": 0, "name": "PRIVATE" });
        model["images"][0]["name"] = "PRIVATE".into();
        model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extras"] = json!({ "path": "PRIVATE" });
        model["materials"][0]["extensions"] = json!({ "KHR_xmp_json_ld": { "packet": 0 } });
        model["materials"][0]["extras"] = json!({ "source": "/home/PRIVATE/clay.kra", "footstep": "mud" });
        model["asset"]["copyright"] = "PRIVATE".into();
        model["nodes"][0]["extras"] = json!({ "by": "PRIVATE" });
        model["extensions"] = json!({ "KHR_xmp_json_ld": { "packets": [{ "dc:creator": "PRIVATE" }] } });
    }
    let (project, run) = bake(&models, |project| project.write("art/a.png", &tagged_png));
    run.exits(0);
    project.run(&["bake", "plan.json", "--kit", "kit.json", "--mode", "instanced", "--out", "shared"]).exits(0);
    for folder in ["out", "shared"] {
        let files: Vec<Vec<u8>> =
            project.digest(folder).keys().map(|name| project.read(&format!("{folder}/{}", name.display()))).collect();
        let holds = |part: &[u8]| files.iter().any(|file| file.windows(part.len()).any(|window| window == part));
        assert!(holds(&plain) && holds(&jpeg) && holds(b"footstep") && !holds(SECRET), "{folder}");
    }
}

/// Where multiply-adds are fused, meshopt leaves this turned post with one triangle more.
#[test]
fn a_simplified_model_has_the_same_triangles_on_every_processor() {
    let post = std::fs::read(repository("tests/fixtures/turned.gltf")).unwrap();
    let (project, run) = bake(&[cube()], |project| project.write("art/0.gltf", post));
    run.exits(0);
    let gltf = project.gltf("out/cells/0_0/lod1.glb");
    let material = items(&gltf["materials"]).position(|material| material["name"] == "X").unwrap();
    let mut primitives = items(&gltf["meshes"]).flat_map(|mesh| items(&mesh["primitives"]));
    let indices = &primitives.find(|primitive| primitive["material"] == material).unwrap()["indices"];
    assert_eq!(gltf["accessors"][indices.as_u64().unwrap() as usize]["count"], 3 * 49);
}

#[test]
fn light_is_an_occlusion_texture_that_adds_no_draw_and_needs_no_extension() {
    let project = Project::of(&json!([super::project::house("inn", 9, 2)]));
    project.bake().exits(0);
    project.run(&["bake", "plan.json", "--light", "none", "--out", "unlit"]).exits(0);
    for level in ["cells/0_0/lod0", "cells/0_0/lod2", "cells/0_0/far", "ground/0_0/lod0"] {
        let [lit, unlit] = ["out", "unlit"].map(|folder| project.gltf(&format!("{folder}/{level}.glb")));
        let draws = |gltf: &Value| items(&gltf["meshes"]).flat_map(|mesh| items(&mesh["primitives"])).count();
        assert_eq!(draws(&lit), draws(&unlit));
        assert!(lit["extensionsRequired"].is_null());
        assert!(items(&lit["materials"]).all(|material| material["occlusionTexture"]["texCoord"] == 1));
        assert!(items(&unlit["materials"]).all(|material| material["occlusionTexture"].is_null()));
    }
}
