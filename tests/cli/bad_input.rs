//! Bad plans get a place and a hint, all at once, and nothing is written.

use serde_json::{Value, json};

use super::project::Project;

#[test]
fn every_error_is_reported_with_its_file_line_field_and_hint() {
    let project = Project::of(&json!({ "name": "good", "wings": [{ "size": [2, 2] }] }));
    project.bake().exits(0);
    let before = project.digest("out");
    project.write(
        "values.json",
        "{\n  \"wings\": [\n    { \"size\": [4, 0], \"roof\": \"gabel\" }\n  ],\n  \"celar\": true\n}",
    );
    project.write("syntax.json", "{\n  \"wings\": [{ \"size\": [2, 2] }]\n  \"name\": \"x\"\n}");
    project.write("stair.json", "{ \"wings\": [{ \"size\": [1, 2], \"storeys\": 2 }] }");
    project.run(&["bake", "*.json", "missing.json"]).exits(2).complains(&[
        "values.json:3:19",
        "wings[0].size[1]",
        "from 1 to 128",
        "did you mean `gable`?",
        "values.json:5:3",
        "did you mean `cellar`?",
        "syntax.json:2:",
        "no-room-for-stair",
        "cannot read missing.json",
        "6 errors; nothing was written",
    ]);
    assert_eq!(project.digest("out"), before);
}

#[test]
fn a_fault_far_along_one_line_has_its_true_column() {
    let project = Project::new();
    project.write("plan.json", format!(r#"{{{}"celar": true, "wings": [{{ "size": [2, 2] }}] }}"#, " ".repeat(5000)));
    project.bake().exits(2).complains(&["plan.json:1:5002", "did you mean `cellar`?"]);
}

#[test]
fn each_kind_of_mistake_has_its_own_code() {
    let with = |key: &str, value: Value| {
        let mut plan = json!({ "name": "a", "position": [0, 0, 0], "wings": [{ "size": [3, 3] }] });
        plan[key] = value;
        plan
    };
    let neighbour = |x: f64| json!({ "name": "b", "position": [x, 0, 0], "wings": [{ "size": [3, 3] }] });
    let door = |x: i32, side| json!({ "square": [x, 1], "side": side });
    let clashing_doors = json!({
        "wings": [{ "size": [3, 1] }, { "at": [0, 1], "size": [1, 1] }, { "at": [2, 1], "size": [1, 1] }],
        "doors": [door(0, "west"), door(0, "east"), door(2, "east"), door(2, "west")],
    });
    let east_door = json!([{ "square": [2, 1], "side": "east" }]);
    for (plans, phrase) in [
        (json!([]), "no-houses"),
        (json!({}), "missing-field"),
        (json!("house"), "must be an object"),
        (json!({ "format": 2, "houses": [] }), "newer-format"),
        (with("wings", json!([])), "has no wings"),
        (with("wings", json!([{ "size": [2.5, 2] }])), "a whole number"),
        (with("wings", json!([{ "size": [128, 128], "storeys": 64 }])), "may have 20000"),
        (with("wings", json!([{ "size": [2, 2] }, { "at": [2, 2], "size": [2, 2] }])), "wings-apart"),
        (with("doors", json!([{ "square": [1, 1], "side": "south" }])), "the south wall is at square [1, 2]"),
        (with("doors", json!([{ "square": [3, 1], "side": "east" }])), "not-on-outer-wall"),
        (with("chimneys", json!([[9, 9]])), "not in any wing"),
        (with("sockets", json!([{ "kind": "sing", "square": [0, 0], "side": "west" }])), "did you mean `sign`?"),
        (
            with("sockets", json!([{ "kind": "sign", "square": [0, 0], "side": "west", "storey": 1 }])),
            "has no storey 1",
        ),
        (with("look", json!({ "hue": 120 })), "from 0 to 1"),
        (with("position", json!([8192, 0, 0])), "outside-world"),
        (with("position", json!([1, 2])), "[x, y, z]"),
        (with("layout", json!("maze")), "`rows`"),
        (json!([with("seed", json!(1)), with("position", json!([20, 0, 0]))]), "duplicate-name"),
        (json!([with("seed", json!(1)), neighbour(5.98)]), "houses-overlap"),
        (clashing_doors, "doors-clash"),
        (
            json!([with("name", json!("\u{e9}")), { "name": "e\u{301}", "wings": [{ "size": [1, 1] }] }]),
            "duplicate-name",
        ),
        (json!([with("doors", east_door), neighbour(6.5)]), "blind-door"),
    ] {
        let project = Project::of(&plans);
        project.bake().exits(2).complains(&[phrase, "help:", "1 error;"]);
        assert!(!project.path("out").exists());
    }
    Project::of(&json!([with("seed", json!(1)), neighbour(5.99)])).bake().exits(0);
}

#[test]
fn files_that_are_not_plans_at_all_are_refused_without_a_panic() {
    let deep = "[".repeat(100_000);
    let long = format!("{{\"name\": \"{}\", \"x\": 1}}", "é".repeat(50_000));
    for bytes in [
        &b""[..],
        b"\xff\xfe\x00",
        b"\x89PNG\r\n",
        b"{\"name\": \"M\xfcller\"}",
        b"{\"seed\": 1e999}",
        deep.as_bytes(),
        long.as_bytes(),
    ] {
        let project = Project::new();
        project.write("plan.json", bytes);
        project.bake().exits(2).complains(&["plan.json:1:", "nothing was written"]);
    }
}

#[test]
fn a_plan_saved_by_another_editor_bakes_the_same() {
    let project = Project::of(&json!({ "name": "é", "wings": [{ "size": [2, 2], "roof": "hip" }] }));
    project.run(&["bake", "plan.json", "--out", "clean"]).exits(0);
    let text =
        "\u{feff}{ // mine\r\n\"wings\": [{ \"roof\": \"Hip\", \"size\": [2.0, 2e0], }], \"name\": \"\\u00e9\", }";
    project.write("plan.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    project.bake().exits(0);
    assert_eq!(project.digest("out"), project.digest("clean"));
}

#[test]
fn utf32_and_unmarked_utf16_are_refused_with_the_remedy() {
    let encodings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(),
        |text| text.chars().flat_map(|letter| u32::from(letter).to_be_bytes()).collect(),
        |text| format!("\u{feff}{text}").chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(),
        |text| format!("\u{feff}{text}").chars().flat_map(|letter| u32::from(letter).to_be_bytes()).collect(),
    ];
    let texts = [r#"{ "wings": [{ "size": [2, 2] }] }"#, "// mine\n[{ \"name\": \"é🏠\" }]"];
    let project = Project::new();
    let mut names = Vec::new();
    for bytes in encodings.iter().flat_map(|encode| texts.map(encode)) {
        let name = format!("plan-{}.json", names.len());
        project.write(&name, bytes);
        names.push(name);
    }
    let run = project.run(&["bake", "*.json"]).exits(2);
    for name in names {
        let fault = run.stderr.split("error[").find(|fault| fault.contains(&format!("{name}:")));
        assert!(fault.is_some_and(|fault| fault.contains("save it as UTF-8")), "{name}: {}", run.stderr);
    }
}

#[test]
fn a_bad_value_does_not_hide_the_other_errors_of_its_house() {
    let socket = json!({ "kind": "flag", "square": [0, 0], "side": "north" });
    let project =
        Project::of(&json!({ "wings": [{ "size": [1, 2], "storeys": 2 }], "look": { "hue": 3 }, "sockets": [socket] }));
    project.bake().exits(2).complains(&["`hue`", "flag", "no-room-for-stair", "3 errors"]);
}
