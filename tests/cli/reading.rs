//! What survives the way from an artist's file to a baked one.

use meshoptimizer_rs::codec::{VertexEncoding, encode_vertex_buffer};
use serde_json::{Value, json};

use super::model_bakes::{LOD0, add, add_floats, bake, clay, cube, floats, measure, png, textured};
use super::models::data_uri;
use super::project::{Project, items, numbers};

#[test]
fn strips_fans_and_quantized_and_sparse_positions_are_read() {
    for (mode, corners) in [(5, [[0, 0], [1, 0], [0, 1], [1, 1]]), (6, [[0, 0], [1, 0], [1, 1], [0, 1]])] {
        let mut model = cube();
        let bytes: Vec<u8> = corners.into_iter().flat_map(|[x, y]: [u8; 2]| [x * 255, y * 255, 0]).collect();
        let positions =
            add(&mut model, &bytes, json!({ "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3" }));
        model["meshes"][0]["primitives"][0] =
            json!({ "attributes": { "POSITION": positions }, "mode": mode, "material": 0 });
        model["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        assert_eq!(measure(model), (2, vec![1.0, 1.0, 0.0]));
    }
    let mut model = cube();
    let views = [
        add(&mut model, &[0], json!({ "componentType": 5121, "count": 1, "type": "SCALAR" })),
        add_floats(&mut model, 3, &[-2.0, 0.0, 1.0]),
    ];
    model["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": views[0], "componentType": 5121 }, "values": { "bufferView": views[1] } });
    assert_eq!(measure(model), (12, vec![3.0, 1.0, 1.0]));
}

#[test]
fn nested_mirrored_and_instanced_nodes_are_placed() {
    let mut model = cube();
    let instances =
        json!({ "attributes": { "TRANSLATION": add_floats(&mut model, 3, &[0.0, 0.0, 0.0, 0.0, 0.0, 2.0]) } });
    let quarter_turn = json!([0, 0.707, 0, 0.707]);
    model["nodes"] = json!([{ "children": [1], "rotation": quarter_turn }, { "mesh": 0, "scale": [-0.5, 1, 1], "extensions": { "EXT_mesh_gpu_instancing": instances } }]);
    assert_eq!(measure(model), (24, vec![3.0, 1.0, 0.5]));
}

#[test]
fn meshopt_is_unpacked_and_draco_is_refused_with_the_way_round() {
    let corners = [0.0f32, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 1.5, 0.0].map(f32::to_le_bytes);
    let packed =
        encode_vertex_buffer(corners.as_flattened(), 3, 12, VertexEncoding::DEFAULT, &mut Default::default()).unwrap();
    let mut model = cube();
    model["buffers"] = json!([{ "byteLength": packed.len(), "uri": data_uri(&packed) }, { "byteLength": 36 }]);
    let about = json!({ "buffer": 0, "byteLength": packed.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES" });
    model["bufferViews"] =
        json!([{ "buffer": 1, "byteLength": 36, "extensions": { "EXT_meshopt_compression": about } }]);
    model["accessors"][0]["count"] = json!(3);
    model["extensionsUsed"] = json!(["EXT_meshopt_compression"]);
    assert_eq!(measure(model.clone()), (1, vec![2.0, 1.5, 0.0]));
    for (field, value) in [
        ("byteStride", json!(7)),
        ("count", json!(u64::MAX)),
        ("count", json!(1 << 30)),
        ("byteLength", json!(5)),
        ("mode", json!("TRIANGLES")),
    ] {
        let mut damaged = model.clone();
        damaged["bufferViews"][0]["extensions"]["EXT_meshopt_compression"][field] = value;
        bake(&[damaged], |_| ()).1.exits(2).complains(&["compressed buffer view 0 is damaged"]);
    }
    model["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    bake(&[model], |_| ()).1.exits(2).complains(&["Draco", "gltf-transform"]);
}

#[test]
fn materials_and_attributes_survive_and_equal_ones_are_merged() {
    let material = json!({
        "name": "clay", "alphaMode": "BLEND", "doubleSided": true, "normalTexture": { "index": 0, "scale": 0.5, "texCoord": 1 },
        "pbrMetallicRoughness": { "roughnessFactor": 0.25, "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": { "scale": [2, 3] } } } },
    });
    let mut rich = textured("a.png");
    let mut plain = textured("../copy of a.png");
    for (name, width, value) in [
        ("TEXCOORD_1", 2, &[0.5, 0.5][..]),
        ("TANGENT", 4, &[1.0, 0.0, 0.0, 1.0]),
        ("COLOR_0", 4, &[1.0, 0.0, 0.0, 0.5]),
    ] {
        rich["meshes"][0]["primitives"][0]["attributes"][name] = add_floats(&mut rich, width, &value.repeat(36)).into();
    }
    rich["materials"][0] = material.clone();
    plain["materials"][0] = material;
    let (project, run) = bake(&[rich, plain], |project| {
        for file in ["art/a.png", "copy of a.png"] {
            project.write(file, png(4, 1));
        }
    });
    run.exits(0);
    let gltf = project.gltf(LOD0);
    let [primitive] = clay(&gltf)[..] else { panic!("the two materials were not merged") };
    // The images are the two models' one, the built-in atlas and the lightmap's two.
    assert_eq!((items(&gltf["images"]).len(), &project.json("out/world.json")["trace"]), (4, &json!("TEXCOORD_3")));
    assert!(["TANGENT", "TEXCOORD_1"].iter().all(|name| primitive["attributes"][name].is_number()));
    let baked = &gltf["materials"][primitive["material"].as_u64().unwrap() as usize];
    let pbr = &baked["pbrMetallicRoughness"];
    assert_eq!(
        json!([
            baked["alphaMode"],
            baked["doubleSided"],
            baked["normalTexture"]["scale"],
            baked["normalTexture"]["texCoord"],
            pbr["roughnessFactor"]
        ]),
        json!(["BLEND", true, 0.5, 1, 0.25])
    );
    assert_eq!(numbers(&pbr["baseColorTexture"]["extensions"]["KHR_texture_transform"]["scale"]), [2.0, 3.0]);

    let color = floats(&project, &primitive["attributes"]["COLOR_0"]);
    assert!(color[0] > 0.4 && color[1] == 0.0 && (color[3] - 0.5).abs() < 0.003, "{:?}", &color[..4]);
}

#[test]
fn a_normal_map_gets_tangents() {
    let mut model = textured("a.png");
    model["materials"][0]["normalTexture"] = json!({ "index": 0 });
    let (project, run) = bake(&[model], |project| project.write("art/a.png", png(4, 1)));
    run.exits(0);
    assert!(clay(&project.gltf(LOD0))[0]["attributes"]["TANGENT"].is_number());
}

#[test]
fn a_large_texture_is_written_once_for_the_world_and_goes_with_its_last_use() {
    let large = png(640, 7);
    let (project, run) = bake(&[textured("a.png")], |project| {
        project.write("art/a.png", &large);
        project.write("housegen.json", r#"{ "ground": "none" }"#);
    });
    run.exits(0);
    for cell in ["0_0", "1_0"] {
        let gltf = project.gltf(&format!("out/cells/{cell}/lod0.glb"));
        let uris: Vec<&str> = items(&gltf["images"]).filter_map(|image| image["uri"].as_str()).collect();
        assert!(uris.iter().any(|uri| project.read(&format!("out/cells/{cell}/{uri}")) == large));
    }
    project.write("out/textures/mine.png", "not the bake's");
    let holds = |bytes: &[u8]| {
        let names = project.digest("out/textures").into_keys();
        names.filter(|name| project.read(&format!("out/textures/{}", name.display())) == bytes).count()
    };
    assert_eq!([holds(&large), holds(b"not the bake's")], [1, 1]);
    project.bake().exits(0);
    assert_eq!([holds(&large), holds(b"not the bake's")], [0, 1]);
}

#[test]
fn uvs_take_sixteen_bits_only_if_those_can_hold_them() {
    for (reach, component_type) in [(1.0, 5123), (3.0, 5126)] {
        let mut model = textured("a.png");
        model["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] =
            add_floats(&mut model, 2, &[0.0, 0.0, reach, 0.0, 0.0, reach].repeat(12)).into();
        let (project, run) = bake(&[model], |project| project.write("art/a.png", png(4, 1)));
        run.exits(0);
        let gltf = project.gltf(LOD0);
        let uvs = &clay(&gltf)[0]["attributes"]["TEXCOORD_0"];
        assert_eq!(gltf["accessors"][uvs.as_u64().unwrap() as usize]["componentType"], component_type);
        assert_eq!(floats(&project, uvs).into_iter().fold(0.0, f32::max), reach);
    }
}

#[test]
fn slips_that_do_no_harm_are_named_and_the_bake_goes_on() {
    let mut model = textured("Textures\\A.PNG");
    model["nodes"].as_array_mut().unwrap().push(json!({ "name": "unlisted", "children": [0] }));
    let (project, run) = bake(&[model, textured("gone.png")], |project| project.write("art/textures/a.png", png(4, 1)));
    run.exits(0).complains(&[
        "`Textures` is named `textures`",
        "`A.PNG` is named `a.png`",
        "a scene lists a node that has a parent",
        "cannot read art/gone.png",
    ]);
    let codes: std::collections::BTreeSet<String> = items(&project.json("out/faults.json")["faults"])
        .map(|fault| format!("{} {}", fault["severity"], fault["code"]).replace('"', ""))
        .collect();
    assert_eq!(Vec::from_iter(codes), ["note loose-gltf", "warning missing-texture", "warning wrong-case"]);
}

#[test]
fn a_stand_in_repeats_its_kits_texture_at_the_same_scale() {
    // The atlas's width covers six metres of wall, and the wall's UVs stay within one quarter of the atlas.
    let corners = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 3.0, 0.0], [-1.0, 3.0, 0.0]];
    let mut wall = super::models::polygon("clay", &corners).gltf();
    let uvs: Vec<f32> = [0, 1, 2, 0, 2, 3]
        .into_iter()
        .flat_map(|index| [(corners[index][0] + 1.0) / 6.0, corners[index][1] / 6.0])
        .collect();
    wall["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = add_floats(&mut wall, 2, &uvs).into();
    for key in ["images", "textures", "materials"] {
        wall[key] = textured("a.png")[key].clone();
    }
    let project = Project::of(&json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [2, 2] }] }));
    project.write("wall.gltf", wall.to_string());
    project.write("a.png", png(64, 3));
    project.write(
        "kit.json",
        json!({ "square": 2, "storey": 3, "members": [{ "kind": "wall", "model": "wall.gltf" }] }).to_string(),
    );
    project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(0);

    let gltf = project.gltf(LOD0);
    let bytes = project.read(LOD0);
    let binary = &bytes[28 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize..];
    let data = |accessor: &Value| {
        let view = &gltf["bufferViews"]
            [gltf["accessors"][accessor.as_u64().unwrap() as usize]["bufferView"].as_u64().unwrap() as usize];
        &binary[view["byteOffset"].as_u64().unwrap_or(0) as usize..][..view["byteLength"].as_u64().unwrap() as usize]
    };
    let primitive = clay(&gltf)[0];
    let [positions, uvs] = ["POSITION", "TEXCOORD_0"].map(|name| floats(&project, &primitive["attributes"][name]));
    let indices: Vec<usize> =
        data(&primitive["indices"]).as_chunks().0.iter().map(|bytes| u16::from_le_bytes(*bytes).into()).collect();
    let distance = |values: &[f32], width: usize, [a, b]: [usize; 2]| {
        (0..width).map(|i| values[a * width + i] - values[b * width + i]).map(|d| d * d).sum::<f32>().sqrt()
    };
    let on_roof = indices
        .chunks(3)
        .map(|face| [face[0], face[1]])
        .filter(|edge| positions[edge[0] * 3 + 1] > 3.2 && distance(&positions, 3, *edge) > 0.5);
    let scales: Vec<f32> = on_roof.map(|edge| distance(&positions, 3, edge) / distance(&uvs, 2, edge)).collect();
    // The boards along a roof's edges are stretched to their lengths.
    let true_to_scale = scales.iter().filter(|metres| (5.25..6.75).contains(*metres)).count();
    assert!(true_to_scale > 50 && true_to_scale * 3 > scales.len() * 2, "{scales:?}");
    assert!(uvs.iter().all(|along| (along + 0.001).rem_euclid(1.0) < 0.502));
}
