//! `bake --shard` and `merge`.

use serde_json::{Value, json};

use super::project::{Project, house, town};

/// A project with faults of every origin: the input, a house, a cell, and a member that all the cells lack.
fn faulty() -> Project {
    let mut plans = town();
    plans[1]["sockets"] = json!([{ "kind": "sign", "square": [3, 1], "side": "east" }]);
    let more = [house("lean-to", 38, 1), house("barn", 210, 2), json!({ "wings": [{ "size": [2, 2] }] })];
    plans.as_array_mut().unwrap().extend(more);
    let project = Project::of(&json!({ "attribution": "Mappers", "houses": plans }));
    project.copy_kit(|kit| kit["members"].as_array_mut().unwrap().retain(|member: &Value| member["kind"] != "trim"));
    project.write("hills.json", r#"{ "rows": [[0, 0], [9, 20]], "spacing": 600 }"#);
    project
}

const BAKE: [&str; 8] = ["bake", "plan.json", "--kit", "kit", "--heightmap", "hills.json", "--max-boxes", "9"];

#[test]
fn merged_shards_are_the_bytes_of_one_bake_and_need_no_plans() {
    for (flags, shards) in [
        ("--mode=merged", ["1/3", "2/3", "3/3"].as_slice()),
        ("--mode=instanced", &["0/5", "1/5", "2/5", "3/5", "4/5"]),
    ] {
        let project = faulty();
        let whole = project.run(&[&BAKE[..], &[flags, "--out", "whole"]].concat()).exits(1);
        whole.complains(&["stand-in", "blind-socket", "too-many-boxes", "default-name"]);
        for shard in shards {
            let out = format!("shards/{}", &shard[..1]);
            assert!(project.run(&[&BAKE[..], &[flags, "--shard", shard, "--out", &out]].concat()).status < 2);
        }
        std::fs::remove_dir_all(project.path("kit")).unwrap();
        std::fs::remove_file(project.path("plan.json")).unwrap();
        project.run(&["merge", "shards"]).exits(1).complains(&["plan.json:", "blind-socket"]);
        assert_eq!(project.digest("out"), project.digest("whole"));
    }
}

#[test]
fn shards_that_do_not_make_one_town_are_refused_and_nothing_is_written() {
    let project = Project::of(&town());
    let bake = |shard, out| project.run(&["bake", "plan.json", "--shard", shard, "--out", out]);
    let refuses = |folders: &[&str], phrase| {
        project.run(&[&["merge"], folders].concat()).exits(2).complains(&[phrase]);
        assert!(!project.path("out").exists());
    };
    for (shard, out) in [("1/2", "a"), ("2/2", "b"), ("0/2", "zero"), ("1/1", "alone")] {
        bake(shard, out).exits(0);
    }
    bake("2/2", "a").exits(2).complains(&["its own --out"]);
    bake("3/2", "c").exits(2).complains(&["like 2/8"]);
    refuses(&["a", "b", "--out", "b"], "one of the shards");
    refuses(&["a"], "missing: 2/2");
    refuses(&["a", "b", "zero"], "both shard 2/2");
    refuses(&["a", "alone"], "earlier split");

    project.write("zero/cells/1_0/far.glb", "cut short");
    refuses(&["a", "zero"], "far.glb");
    project.write("plan.json", json!([house("inn", 9, 3), house("mill", 80, 3)]).to_string());
    bake("2/2", "b").exits(0);
    refuses(&["a", "b"], "not of one town");
    project.run(&["bake", "plan.json", "--out", "b"]).exits(0);
    refuses(&["a", "b"], "whole bake");
}

#[test]
fn a_shard_is_verified_by_its_houses_alone_and_is_not_exported() {
    let project = Project::of(&town());
    let summary = project.run(&["bake", "plan.json", "--shard", "1/2", "--verify"]).exits(0).stdout;
    assert!(summary.contains("Walked into") && !summary.contains("over the ground"), "{summary}");
    project.run(&["export", "--out", "town.glb"]).exits(2).complains(&["housegen merge"]);
    project.run(&["export", "--out", "heights.png"]).exits(2).complains(&["housegen merge"]);
}
