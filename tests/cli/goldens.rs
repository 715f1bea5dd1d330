//! `bake --check` and `diff`, on text files alone.

use std::fs;

use serde_json::{Value, json};

use super::project::{Project, house, items, town};

/// A project baked with a copy of the kit, whose output is left as a Windows checkout has it: no binaries, and CRLF.
fn committed() -> Project {
    let project = Project::of(&town());
    project.copy_kit(|_| ());
    project.run(&["bake", "plan.json", "--kit", "kit"]).exits(0);
    for path in project.digest("out").into_keys().map(|path| project.path("out").join(path)) {
        if path.extension().is_some_and(|ending| ending == "json") {
            fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
    }
    project
}

/// Runs `bake --check`, asserts that it changes no file, and returns its stdout.
fn check(project: &Project, flags: &[&str], status: i32) -> String {
    let before = project.digest("out");
    let run = project.run(&[&["bake", "plan.json", "--kit", "kit", "--check"], flags].concat()).exits(status);
    assert_eq!(project.digest("out"), before);
    run.stdout
}

#[test]
fn a_changed_member_is_named_with_only_the_houses_that_use_it() {
    let project = committed();
    assert_eq!(check(&project, &["--exact"], 0), "no changes\n");
    project.copy_kit(|manifest| {
        let members = manifest["members"].as_array_mut().unwrap();
        members.reverse();
        let stair = members.iter_mut().find(|member| member["name"] == "stair").unwrap();
        stair["model"] = json!([stair["model"], { "file": "roofs.glb", "node": "verge_oak", "offset": [0, 0.2, -1] }]);
    });
    let text = check(&project, &[], 1);
    assert!(text.starts_with("- stair changed: 2 houses in 2 cells, +24 triangles (inn, mill)\n"), "{text}");
    let diff: Value = serde_json::from_str(&check(&project, &["--json"], 1)).unwrap();
    let topics: Vec<_> = items(&diff["changes"]).map(|change| change["topic"].as_str().unwrap()).collect();
    assert_eq!((topics, &diff["changes"][0]["houses"]), (vec!["member", "budget"], &json!(["inn", "mill"])));

    project.run(&["bake", "plan.json", "--kit", "kit"]).exits(0);
    check(&project, &["--exact"], 0);
}

#[test]
fn changed_plans_are_told_house_by_house_and_spare_the_neighbours() {
    let project = committed();
    let mut plans =
        json!([house("inn", 9, 3), house("shed", 30, 1), house("mill", 81, 3), house("```\n@all <b>", 220, 1)]);
    plans[1]["doors"] = json!([{ "square": [0, 2], "side": "south" }, { "square": [0, 2], "side": "west" }]);
    project.write("plan.json", plans.to_string());
    let text = check(&project, &[], 1);
    for line in [
        "- hut: removed",
        "- inn: 4 rooms added",
        "- mill: moved\n",
        ": added in cell 3_0",
        "new warning door-swings-out",
    ] {
        assert!(text.contains(line), "no {line:?} in:\n{text}");
    }
    project.run(&["bake", "plan.json", "--kit", "kit", "--out", "new"]).exits(0);
    assert_eq!(project.run(&["diff", "out", "new"]).exits(1).stdout, text);
    assert!(project.run(&["diff", "new", "out"]).exits(1).stdout.contains("fixed warning door-swings-out"));
    let markdown = project.run(&["diff", "out", "new", "--format", "markdown"]).exits(1).stdout;
    let outside: Vec<&str> = markdown.split("\n```").step_by(2).collect();
    assert!(markdown.contains("@all") && !outside.concat().contains("@all"), "{markdown}");

    project.write(
        "plan.json",
        json!([house("inn", 9, 3), house("shed", 30, 1), house("mill", 80, 3), house("hut", 150, 1)]).to_string(),
    );
    assert!(!check(&project, &[], 1).contains("shed"), "its rooms have other ids, and no more");
}

#[test]
fn a_binary_that_alone_differs_is_a_note_and_an_edited_text_is_not() {
    let project = committed();
    let edit = |name: &str, from: &str, to: &str| {
        project.write(name, project.text(name).replacen(from, to, 1));
    };
    edit("out/world.json", "\"lod1.glb\": \"", "\"lod1.glb\": \"0");
    assert!(check(&project, &[], 0).contains("note: cells/0_0/lod1.glb"));
    check(&project, &["--exact"], 1);
    assert!(check(&project, &["--mode", "instanced"], 1).starts_with("- mode: \"merged\" to \"instanced\""));
    edit("out/cells/1_0/collision.json", "\"wood\"", "\"mud\"");
    assert!(check(&project, &[], 1).contains("cell 1_0: changes in collision.json"));
}

#[test]
fn a_check_needs_a_baked_folder_and_makes_none() {
    let project = Project::of(&town());
    project.run(&["bake", "plan.json", "--check"]).exits(2).complains(&["not a baked folder"]);
    project.run(&["bake", "plan.json", "--exact"]).exits(2).complains(&["--check"]);
    assert!(!project.path("out").exists());
}

#[test]
fn the_page_draws_each_side_whose_binaries_are_its_own() {
    let project = Project::of(&json!([house("<b>inn", 9, 2)]));
    project.bake().exits(0);
    project.write("plan.json", json!([house("<b>inn", 9, 1)]).to_string());
    project.run(&["bake", "plan.json", "--out", "new"]).exits(0);
    let page = |arguments: &[&str]| project.run(&[arguments, &["--format", "html"]].concat()).exits(1).stdout;
    for page in [page(&["diff", "out", "new"]), page(&["bake", "plan.json", "--check"])] {
        assert!(
            page.contains("alt=\"Before: &lt;b&gt;inn") && page.contains("alt=\"After: ") && !page.contains("<b>inn")
        );
    }
    project.write("out/cells/0_0/lod0.glb", project.read("new/cells/0_0/lod0.glb"));
    let page = page(&["diff", "out", "new"]);
    assert!(page.contains("Before: no picture") && page.contains("alt=\"After: "));
}

#[test]
fn whatever_of_the_kit_changes_a_cell_fails_the_check_and_is_named() {
    let project = committed();
    let check_after = |change: &dyn Fn(&mut Value)| {
        project.copy_kit(change);
        check(&project, &[], 1)
    };
    assert!(check_after(&|kit| kit["embed_up_to"] = 0.into()).starts_with("- kit.embed_up_to: 16 to 0\n"));
    let text = check_after(&|kit| kit["materials"]["plaster"]["tint"] = 0.5.into());
    assert!(
        text.starts_with("- the material plaster, or a texture of it, changed in") && text.ends_with("\n1 change\n"),
        "{text}"
    );
    let stair = |kit: &mut Value| {
        kit["members"].as_array_mut().unwrap().iter_mut().find(|member| member["name"] == "stair").unwrap()["extras"] =
            1.into()
    };
    assert!(check_after(&stair).starts_with("- stair changed: 2 houses"));

    // The flag that is added below is in no house, but it is painted into the atlas that all the houses use.
    let without_levels = |kit: &mut Value| {
        for member in kit["members"].as_array_mut().unwrap() {
            member.as_object_mut().unwrap().remove("lod1");
        }
    };
    project.copy_kit(without_levels);
    project.run(&["bake", "plan.json", "--kit", "kit"]).exits(0);
    let flag = json!({ "name": "flag", "kind": "prop", "fits": "flag", "model": { "file": "fixtures.glb", "node": "prop_sign_key" } });
    let text = check_after(&|kit| {
        without_levels(kit);
        kit["members"].as_array_mut().unwrap().push(flag.clone());
    });
    assert!(text.starts_with("- the kit's painted members changed") && text.ends_with("\n1 change\n"), "{text}");
}
