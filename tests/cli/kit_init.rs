//! `kit init`: drafting a kit from a folder of models, and baking with the draft.

use serde_json::{Value, json};

use super::drafts::{BASIC_KINDS, grid, of_kind, reason};
use super::models::*;
use super::project::{Project, items, repository};
use super::sample_kits::*;

#[test]
fn a_kit_of_thick_walls_inserts_and_whole_roofs() {
    let project = Project::with_models(&timber_framed());
    let draft = project.draft(&[]);
    assert_eq!((grid(&draft), &draft["pitch"], &draft["eaves"]), (json!([2, 3, null]), &json!(45), &json!(0.5)));
    assert_eq!(draft["styles"], json!({ "wall": ["brick", "plaster"] }));
    assert_eq!(draft["materials"], json!({ "Glass": { "pane": true }, "Plaster": { "tint": 0.15 } }));
    assert_eq!(of_kind(&draft, "window")[0]["model"], json!(["Wall_Brick_Window.gltf", "Window_Insert.gltf"]));
    let doorway = of_kind(&draft, "doorway")[0];
    assert_eq!((&doorway["model"][1], &doorway["door"]), (&json!("DoorFrame.gltf"), &json!([1.1, 2.1])));
    assert_eq!(
        of_kind(&draft, "roof").iter().map(|roof| &roof["span"]).collect::<Vec<_>>(),
        [&json!([3, 4]), &json!([2, 3])]
    );
    assert_eq!(
        ["gable_end", "decoration", "stair", "slab", "rail"].map(|kind| of_kind(&draft, kind).len()),
        [2, 2, 1, 1, 1]
    );
    assert_eq!(reason(&draft, "Floor_Wood_Half.gltf"), "it is not a whole square");
    assert_eq!(reason(&draft, "Prop_Wagon.gltf"), "its name is not that of a part of a house");
    assert!(!project.bake_and_walk([4, 3]).contains(&"roof".to_owned()));
}

#[test]
fn a_kit_of_thin_centred_walls_and_flat_roofs() {
    let project = Project::with_models(&flat_roofed());
    let draft = project.draft(&[]);
    assert_eq!(grid(&draft), json!([2, 2.4, null]));
    assert_eq!(
        of_kind(&draft, "wall")[0]["model"],
        json!({ "file": "wall.gltf", "turn": 90, "offset": [0, 0, -0.05] })
    );
    let stair = of_kind(&draft, "stair")[0];
    assert_eq!((&stair["model"]["turn"], &stair["flight"]), (&json!(180), &json!([1.3, 2.5, 4])));
    assert_eq!(of_kind(&draft, "doorway").iter().filter(|doorway| doorway["span"] == 2).count(), 1);
    let lacking = project.bake_and_walk([4, 3]);
    assert!(lacking.contains(&"slope".to_owned()) && !lacking.contains(&"parapet".to_owned()), "{lacking:?}");
}

#[test]
fn a_kit_of_unit_cells_with_the_leaf_in_its_wall() {
    let project = Project::with_models(&unit_cells());
    let draft = project.draft(&[]);
    assert_eq!((grid(&draft), &draft["pitch"], &draft["eaves"]), (json!([3, 3, 3]), &json!(26.6), &json!(0)));
    assert_eq!(of_kind(&draft, "doorway")[0]["model"]["without"], "door");
    assert_eq!(of_kind(&draft, "leaf")[0]["model"]["node"], "door");
    let slabs = of_kind(&draft, "slab");
    assert_eq!(
        (slabs.len(), &slabs[0]["model"]["file"], &slabs[0]["backing"]),
        (1, &json!("planks.gltf"), &json!(true))
    );
    assert_eq!(of_kind(&draft, "outdoor")[0]["fits"], "lamp", "the lantern stands on the ground");
    assert!(!project.bake_and_walk([3, 3]).contains(&"slope".to_owned()));
}

#[test]
fn grids_from_one_to_four_metres_are_walkable() {
    for (square, storey, length) in [(1.0, 2.5, 6), (1.5, 3.0, 5), (2.5, 3.0, 3), (4.0, 4.0, 3)] {
        let project = Project::with_models(&bare_files(square, storey));
        let draft = project.draft(&[]);
        assert_eq!(
            [draft["square"].as_f64(), draft["storey"].as_f64()],
            [square, storey].map(|metres| Some(metres.into()))
        );
        project.bake_and_walk([length, 3]);
    }
}

#[test]
fn shapes_are_enough_where_names_say_nothing_in_any_units_and_any_direction() {
    let nameless = |(index, (_, shape)): (usize, (&str, Shape))| {
        (format!("SM_{index:03}"), shape.scaled(100.0).turned(index as u8).gltf())
    };
    let project = Project::with_models(&bare(2.0, 3.0).into_iter().enumerate().map(nameless).collect());
    let draft = project.draft(&[]);
    assert_eq!(grid(&draft), json!([2, 3, 0.01]));
    for (index, kind) in BASIC_KINDS.into_iter().enumerate() {
        assert!(of_kind(&draft, kind)[0]["model"].to_string().contains(&format!("SM_{index:03}")), "{kind}");
    }
    project.bake_and_walk([4, 3]);
}

#[test]
fn a_whole_kit_may_be_one_file() {
    let nodes = bare(2.0, 3.0)
        .into_iter()
        .zip(0u8..)
        .map(|((name, shape), index)| (name, shape, [5.0 * f32::from(index), 0.0, 9.0]));
    let project = Project::with_models(&vec![("everything".into(), gltf(nodes.collect()))]);
    assert_eq!(of_kind(&project.draft(&[]), "slab")[0]["model"]["node"], "floor");
    project.bake_and_walk([4, 3]);
}

#[test]
fn walls_and_floors_that_are_single_sheets_get_a_back() {
    let mut files = bare_files(2.0, 3.0);
    files[0].1 = polygon("clay", &[[0.0, 0.0, 0.0], [0.0, 3.0, 0.0], [2.0, 3.0, 0.0], [2.0, 0.0, 0.0]]).gltf();
    files[4].1 = polygon("oak", &[[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [2.0, 0.0, 0.0]]).gltf();
    let project = Project::with_models(&files);
    let draft = project.draft(&[]);
    assert_eq!(["wall", "slab"].map(|kind| items(&of_kind(&draft, kind)[0]["model"]).len()), [2, 2]);
    project.bake_and_walk([4, 3]);
}

#[test]
fn the_built_in_kits_models_can_be_drafted_afresh() {
    let project = Project::new();
    project.run(&["kit", "init", &repository("kit"), "--out", "kits/kit.json"]).exits(0);
    assert_eq!(grid(&project.json("kits/kit.json")), json!([2, 3, null]));
    project.bake_and_walk([4, 3]);
}

#[test]
fn flags_override_the_guesses_and_are_remembered() {
    let mut files = unit_cells();
    files.push(("thing".into(), block("stone", [0.0, 0.3], [0.0, 0.6], [0.0, 0.3]).gltf()));
    let project = Project::with_models(&files);
    let guessed = project.draft(&[]);
    let overridden = project.draft(&[
        "--square",
        "3.5",
        "--pitch",
        "40",
        "--outside",
        "+x",
        "--kind",
        "th*=chimney",
        "--name",
        "Ours",
    ]);
    assert_eq!(
        (grid(&overridden), &overridden["pitch"], &overridden["name"]),
        (json!([3.5, 3.5, 3.5]), &json!(40), &json!("Ours"))
    );
    assert_eq!([&guessed, &overridden].map(|draft| &of_kind(draft, "wall")[0]["model"]["turn"]), [90, 270]);
    assert_eq!([&guessed, &overridden].map(|draft| of_kind(draft, "chimney").len()), [0, 1]);
    assert_eq!(project.draft(&[]), overridden);
    project.bake_and_walk([3, 3]);
    assert_eq!(grid(&project.draft(&["--storey", "4.2"])), json!([3.5, 4.2, [3.5, 4.2, 3.5]]));
    project.bake_and_walk([3, 3]);
}

#[test]
fn drafting_again_adds_new_models_and_keeps_every_edit() {
    let mut files = timber_framed();
    let late = ["Wall_Brick_Window", "Roof_Front_6"];
    let arrivals: Files = files.extract_if(.., |(name, _)| late.contains(&name.as_str())).collect();
    let project = Project::with_models(&files);
    let text = || project.text("kits/kit.json");
    project.draft(&[]);
    let first = text();
    project.draft(&[]);
    assert_eq!(text(), first, "with nothing new, nothing changes");

    let edits = [
        ("\"eaves\": 0.5,", "\"eaves\": 0.3, // they clashed\n  \"plinth\": 0.2,"),
        ("\"model\": \"Roof_Front_4.gltf\"", "\"weight\": 2.50, \"model\": \"Roof_Front_4.gltf\""),
        ("\"members\": [", "\"members\": [\n    /* ours */ { \"kind\": \"chimney\", \"model\": \"Prop_Wagon.gltf\" },"),
    ];
    let edited = edits.iter().fold(first, |text, (old, new)| text.replacen(old, new, 1));
    let edited: Vec<&str> = edited.lines().filter(|line| !line.contains("Balcony")).collect();
    project.write("kits/kit.json", edited.join("\r\n"));
    for (name, gltf) in &arrivals {
        project.write(&format!("art/{name}.gltf"), gltf.to_string());
    }
    std::fs::remove_file(project.path("art/Prop_Vine.gltf")).unwrap();
    let run = project.init(&[]).exits(0);
    assert!(run.stdout.contains("2 added") && run.stdout.contains("1 removed, 2 kept"), "{}", run.stdout);

    let after = text();
    assert!(edits.iter().all(|(_, new)| after.contains(&new.replace('\n', "\r\n"))), "{after}");
    assert!(
        late.iter().all(|name| after.contains(name)) && !after.contains("Prop_Vine") && !after.contains("\"rail\"")
    );
    assert_eq!((after.matches("Prop_Wagon").count(), after.matches('\n').count()), (1, after.matches("\r\n").count()));
    project.bake_and_walk([4, 3]);
}

#[test]
fn a_file_that_is_no_manifest_is_never_overwritten() {
    let project = Project::with_models(&bare_files(2.0, 3.0));
    for (text, phrase) in [
        ("{ \"houses\": [] }", "not a manifest"),
        ("{ \"members\": [ ", "not valid JSON"),
        ("{ \"format\": 9, \"members\": [] }", "format 9"),
    ] {
        project.write("kits/kit.json", text);
        project.init(&[]).exits(2).complains(&[phrase]);
        assert_eq!(project.read("kits/kit.json"), text.as_bytes());
    }
}

#[test]
fn a_broken_model_is_listed_and_a_folder_with_none_is_refused() {
    let project = Project::new();
    project.init(&[]).exits(2).complains(&["art is not a folder"]);
    project.write("art/torn.glb", "glTF");
    project.init(&[]).exits(2).complains(&["torn.glb: the file is cut short", "holds no model"]);
    assert!(!project.path("kits").exists());
    project.write("art/walls/a.gltf", bare_files(2.0, 3.0)[0].1.to_string());
    let draft = project.draft(&[]);
    assert!(
        reason(&draft, "torn.glb").contains("cut short")
            && of_kind(&draft, "wall")[0]["model"]["file"] == "walls/a.gltf"
    );
    project.init(&["--kind", "b*=wall"]).exits(2).complains(&["no model's name matches"]);
    project.init(&["--kind", "a=wal"]).exits(2).complains(&["did you mean `wall`?"]);
}

#[test]
fn a_missing_kind_is_not_filled_by_a_model_that_is_named_as_something_else() {
    let mut files = unit_cells();
    for (name, _) in files.iter_mut().filter(|(name, _)| name == "roof") {
        *name = "ramp".into();
    }
    files.retain(|(name, _)| name != "planks");
    let project = Project::with_models(&files);
    assert!(project.init(&[]).exits(0).stdout.contains("Plain shapes will stand in for: slab"));
    let draft = project.json("kits/kit.json");
    assert_eq!(["slab", "slope"].map(|kind| of_kind(&draft, kind).len()), [0, 0]);
}

#[test]
fn the_draft_is_the_same_in_centimetres() {
    let sizes = |draft: &Value| {
        json!([
            draft["storey"],
            draft["eaves"],
            of_kind(draft, "roof").iter().map(|roof| &roof["span"]).collect::<Vec<_>>()
        ])
    };
    let mut files = timber_framed();
    let in_metres = sizes(&Project::with_models(&files).draft(&[]));
    for (_, gltf) in &mut files {
        gltf["nodes"][0]["scale"] = json!([100, 100, 100]);
    }
    assert_eq!(sizes(&Project::with_models(&files).draft(&[])), in_metres);
}

#[test]
fn folders_can_hold_the_styles() {
    let copies = ["red", "blue"].into_iter().enumerate().flat_map(|(index, folder)| {
        bare_files(2.0, 3.0).into_iter().take(3).map(move |(name, mut gltf)| {
            gltf["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorFactor": [1 - index, 0, index, 1] });
            (format!("{folder}/{name}"), gltf)
        })
    });
    let draft = Project::with_models(&copies.collect()).draft(&[]);
    for kind in ["wall", "window", "doorway"] {
        assert_eq!(
            of_kind(&draft, kind).iter().map(|member| &member["style"]["wall"]).collect::<Vec<_>>(),
            ["blue", "red"]
        );
    }
}

#[test]
fn without_its_blank_wall_a_kit_keeps_its_grid_and_pairs_its_half_walls() {
    let mut files = flat_roofed();
    files.retain(|(name, _)| name != "wall");
    files.push((
        "wall-window-wide".into(),
        pierced("colormap", [4.0, 2.4], [-0.05, 0.05], 3.0, [0.8, 2.0]).turned(3).gltf(),
    ));
    let project = Project::with_models(&files);
    let draft = project.draft(&[]);
    assert_eq!((grid(&draft), items(&of_kind(&draft, "wall")[0]["model"]).len()), (json!([2, 2.4, null]), 2));
    project.bake_and_walk([4, 3]);
}

#[test]
fn a_better_model_replaces_a_makeshift_and_new_glass_joins_edited_materials() {
    let project = Project::with_models(&bare_files(2.0, 3.0));
    let mut draft = project.draft(&[]);
    assert_eq!(of_kind(&draft, "parapet")[0]["name"], "wall as parapet");
    draft["materials"]["clay"]["tint"] = json!(0.5);
    for stair in draft["members"].as_array_mut().unwrap().iter_mut().filter(|member| member["kind"] == "stair") {
        stair["weight"] = json!(2);
    }
    project.write("kits/kit.json", format!("{draft:#}"));
    project.write("art/parapet.gltf", block("clay", [-1.0, 1.0], [0.0, 0.6], [-0.2, 0.0]).gltf().to_string());
    project.write("art/window_pane.gltf", block("glass", [-0.5, 0.5], [0.0, 1.0], [0.0, 0.01]).gltf().to_string());
    std::fs::remove_file(project.path("art/stairs.gltf")).unwrap();
    assert!(project.init(&[]).exits(0).stdout.contains("a bake will fail on them: stairs.gltf"));
    let draft = project.json("kits/kit.json");
    assert!(!draft["members"].to_string().contains("wall as") && of_kind(&draft, "parapet").len() == 1, "{draft:#}");
    assert_eq!(draft["materials"], json!({ "glass": { "pane": true }, "clay": { "tint": 0.5 } }));
}
