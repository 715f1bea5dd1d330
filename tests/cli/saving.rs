//! Plans and manifests as people, editors and scripts save them: read alike, or refused with the exact remedy.

use serde_json::json;

use super::model_bakes::{bake, cube, textured};
use super::models::block;
use super::project::Project;

const LFS: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";

#[test]
fn every_loose_form_of_a_plan_bakes_like_the_tidy_one() {
    let project = Project::of(&json!([
        {
            "name": "12", "seed": 9_007_199_254_740_993_u64, "position": [0.5, 0, 3], "cellar": false, "layout": "rows",
            "wings": [{ "at": [1, 0], "size": [2, 1], "storeys": 1, "roof": "hip", "ridge": "x" }],
            "doors": [{ "square": [1, 0], "side": "north" }], "chimneys": [[2, 0]],
            "sockets": [{ "kind": "sign", "square": [2, 0], "side": "south", "storey": 0 }],
            "look": { "hue": 0.5, "condition": 0.25 }, "extras": { "Key": [0.5, 5.0, 1] },
        },
        { "name": "b", "position": [20, 0, 0], "wings": [{ "size": [1, 1] }], "look": { "condition": "peak" } },
    ]));
    project.run(&["bake", "plan.json", "--out", "clean"]).exits(0);
    let loose = "{ \"$schema\": \"plans.schema.json\", \"//\": \"one\", \"//\": \"two\", format: 1.0,\r\
        Name:\u{a0}12, 'SEED': 9007199254740993.0, position: [.5, \"0\", +3], cellar: \"False\", layout: \"ROWS\",\r\
        wings: { at: [1.0, 0e0], size: { \"value\": [\"2\", 1.00], \"Count\": 2 }, storeys: \" 1 \", roof: \"Hip \", ridge: \"X\" },\r\
        doors: { square: [1.0, -0.0], side: \"North\" }, chimneys: [[2.0, 0.0]], style: null,\r\
        sockets: { kind: \"Sign\", square: [2, 0], side: \"SOUTH\", storey: 0.0, _comment: 1 },\r\
        look: { hue: \"0.5\", condition: \"0.25\" }, extras: { Key: [.5, 5., +1] } }\r\
        // The next line was appended.\r\
        {\"name\": \"b\", \"position\": [20, 0, 0], \"wings\": [{ \"size\": [1, 1] }], \"look\": { \"condition\": \"Peak\" }}\0\0";
    project.write("plan.json", loose);
    project.bake().exits(0);
    assert_eq!(project.digest("out"), project.digest("clean"));
}

#[test]
fn every_loose_form_of_a_manifest_bakes_like_the_tidy_one() {
    let project = Project::of(
        &json!({ "name": "a", "position": [0, 0, 0], "chimneys": [[0, 0]], "wings": [{ "size": [2, 1] }] }),
    );
    let model = block("clay", [0.0, 0.5], [0.0, 1.0], [0.0, 0.5]).gltf().to_string();
    project.write("art/new.gltf", &model);
    let tidy = json!({ "extends": "built-in", "without": "chimney", "stair_run": 3, "embed_up_to": 512, "members": [
        { "kind": "chimney", "model": { "file": "art/new.gltf", "role": "shell" }, "span": 1 },
        { "kind": "decoration", "name": "d", "model": "art/new.gltf", "on": "wall", "base": "ground" },
        { "kind": "gable_end", "name": "g", "model": "art/new.gltf", "span": 9 },
    ] });
    project.write("kit.json", tidy.to_string());
    project.run(&["bake", "plan.json", "--kit", "kit.json", "--out", "clean"]).exits(0);
    let loose = json!({ "Extends": "Built-In", "Without": "Chimney", "StairRun": 3.0, "embed-up-to": "512", "Members": [
        { "Kind": "CHIMNEY", "Model": { "File": "art\\new.gltf", "Role": "Shell" }, "Span": 1.0 },
        { "kind": "Decoration", "name": "d", "model": "art/new.gltf", "on": "Wall", "base": "Ground" },
        { "kind": "GableEnd", "name": "g", "model": "art/new.gltf", "span": "9" },
    ] });
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    project.write("kit.json", utf16(format!("{loose:#}").replace('\n', "\r\n")));
    project.write("art/new.gltf", utf16(model));
    project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(0);
    assert_eq!(project.digest("out"), project.digest("clean"));
}

#[test]
fn each_slip_is_refused_at_its_place_with_its_remedy() {
    let project = Project::new();
    let slips: &[(&[u8], &str, &str)] = &[
        ("{“name”: 1}".as_bytes(), "1:2", "curly quote"),
        ("{\"rotation\": −90}".as_bytes(), "1:14", "not a minus sign"),
        ("{\"name\": 1，}".as_bytes(), "1:11", "full-width"),
        ("{\u{200b}}".as_bytes(), "1:2", "U+200B"),
        (b"{\"name\": \"M\xfcller\"}", "1:12", "not ANSI"),
        (b"{}\n{\0}\0", "2:2", "partly UTF-16"),
        (b"\0\0\0\0", "1:1", "is empty"),
        (b"{\n<<<<<<< HEAD\n\"seed\": 1\n=======\n\"seed\": 2\n>>>>>>> other\n}", "2:1", "merge conflict"),
        (b"{\"name\": \"inn,\n\"seed\": 1}", "1:10", "no closing quote"),
        (b"{\"cellar\": True}", "1:12", "write `true`"),
        (b"{\"seed\": None}", "1:10", "write `null`"),
        (b"{\"seed\": NaN}", "1:10", "finite"),
        (b"{\"layout\": rows}", "1:12", "in double quotes"),
        (b"{\"rotation\": 0,5}", "1:17", "with a point"),
        (b"{\"rotation\": \"0,5\"}", "1:14", "a point for decimals"),
        (b"{\"rotation\": 90deg }", "1:16", "without units"),
        (b"{\"seed\": 007}", "1:11", "leading zeros"),
        (b"{\"seed\": 1, \"Seed\": 2}", "1:13", "given twice"),
        (b"{\"extras\": {\"a\": 1, \"a\": 2}}", "1:21", "given twice"),
        (b"# mine\n{}", "1:1", "with //"),
        (b"```json\n{}\n```", "1:1", "delete the lines of ```"),
        (b"{},\n{}", "1:3", "one pair of [ ]"),
        (b"{}\n{\"sede\": 1}", "2:2", "did you mean `seed`?"),
        (b"{\"wings\": [", "1:11", "cut short"),
        (b"{\"wings\": [{\"size\": \"4 3\"}]}", "1:21", "-Depth 10"),
        (b"{\"wings\": [\"System.Collections.Hashtable\"]}", "1:12", "-Depth 10"),
        (b"{\\rtf1\\ansi", "1:1", "plain text"),
        (b"<!DOCTYPE html>", "1:1", "raw file"),
        (LFS.as_bytes(), "1:1", "git lfs pull"),
    ];
    for (index, (text, ..)) in slips.iter().enumerate() {
        project.write(&format!("{index}.json"), text);
    }
    let run = project.run(&["bake", "*.json"]).exits(2);
    for (index, (_, place, remedy)) in slips.iter().enumerate() {
        let place = format!(" {index}.json:{place}\n");
        let is_reported = run.stderr.split("error[").any(|fault| fault.contains(&place) && fault.contains(remedy));
        assert!(is_reported, "no {remedy:?} at{place}{}", run.stderr);
    }
}

#[test]
fn a_windows_path_with_single_backslashes_is_shown_as_it_should_be() {
    let project = Project::of(&json!({ "wings": [{ "size": [1, 1] }] }));
    // The second and third cases are valid JSON, in which the backslashes make a line break and a tab.
    for (fields, mended) in [
        (r#""members": [{ "kind": "wall", "model": "models\new\wall.glb" }]"#, r#""models/new/wall.glb""#),
        (r#""members": [{ "kind": "wall", "model": "models\new.glb" }]"#, r#""models/new.glb""#),
        (r#""members": [], "folder": "art\town""#, r#""art/town""#),
        (r#""extends": "..\base\kit.json""#, r#""../base/kit.json""#),
        (r#""extends": "C:\users\me""#, r#""C:/users/me""#),
        ("\"folder\": \"art\\\",\n\"members\": []", "a backslash before a quote"),
    ] {
        project.write("kit.json", format!("{{ \"square\": 2, \"storey\": 3, {fields} }}"));
        project.run(&["bake", "plan.json", "--kit", "kit.json"]).exits(2).complains(&["kit.json:1:", mended]);
    }
}

#[test]
fn a_git_lfs_pointer_is_named_in_place_of_a_model_a_buffer_or_a_texture() {
    let mut model = cube();
    model["buffers"][0]["uri"] = "a.bin".into();
    for (model, file, status) in
        [(json!(0), "art/0.gltf", 2), (model, "art/a.bin", 2), (textured("a.png"), "art/a.png", 0)]
    {
        let (_, run) = bake(&[model], |project| project.write(file, LFS));
        run.exits(status).complains(&[file, "a Git LFS pointer", "git lfs pull"]);
    }
}
