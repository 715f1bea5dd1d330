//! `--budget`, and the ceilings that fail a build.

use serde_json::{Value, json};

use super::project::{Project, items, repository};

fn house() -> Value {
    json!({ "name": "inn", "position": [9, 0, 9], "wings": [{ "size": [4, 3], "storeys": 2 }] })
}

fn codes(project: &Project) -> Vec<Value> {
    items(&project.json("out/faults.json")["faults"]).map(|fault| fault["code"].clone()).collect()
}

#[test]
fn the_reference_street_is_within_its_budgets() {
    let project = Project::new();
    let street = repository("plans/reference-street.json");
    let ceilings = ["--max-draws", "20", "--max-triangles", "5000,1500,300", "--max-boxes", "1000"];
    project.run(&[&["bake", &street][..], &ceilings].concat()).exits(0);

    let plans: Value = serde_json::from_slice(&std::fs::read(street).unwrap()).unwrap();
    for house in items(&project.json("out/cells/0_0/cell.json")["houses"]) {
        let plan = items(&plans["houses"]).find(|plan| plan["name"] == house["name"]).unwrap();
        let most = 14 * items(&plan["wings"]).len() + 10 * items(&plan["chimneys"]).len();
        assert!(house["triangles"]["far"].as_u64().unwrap() <= most as u64, "{}", house["name"]);
    }
    let far = project.gltf("out/cells/0_0/far.glb");
    assert_eq!((items(&far["meshes"]).len(), items(&far["meshes"][0]["primitives"]).len()), (1, 1));
    assert!(items(&far["images"]).all(|image| image["uri"].is_null()), "a distant cell loads one file");
}

#[test]
fn a_bake_says_how_much_it_wrote_and_a_house_keeps_within_its_size() {
    let project = Project::of(&house());
    let megabytes = |flags: &[&str]| {
        let run =
            project.run(&[&["bake", "plan.json", "--ground", "none", "--light", "none"], flags].concat()).exits(0);
        let size = run.stdout.split("and wrote ").nth(1).unwrap().lines().next().unwrap();
        let (number, unit) = size.split_once(' ').unwrap();
        number.parse::<f64>().unwrap()
            * [("B", 1e-6), ("kB", 1e-3), ("MB", 1.0)].iter().find(|row| row.0 == unit).unwrap().1
    };
    let written = megabytes(&[]);
    let is_counted = |name: &std::path::PathBuf| !name.starts_with(".housegen-cache");
    let names = project.digest("out").into_keys().filter(is_counted);
    let on_disk: u64 = names.map(|name| project.path("out").join(name).metadata().unwrap().len()).sum();
    assert!((written - on_disk as f64 / 1e6).abs() < 0.006, "{written} {on_disk}");
    assert_eq!(megabytes(&[]), 0.0);

    let bytes_a_triangle = || {
        let triangles = project.json("out/cells/0_0/cell.json")["counts"]["triangles"]["lod0"].as_u64().unwrap();
        project.read("out/cells/0_0/lod0.glb").len() as u64 / triangles
    };
    assert!(bytes_a_triangle() <= 100, "{}", bytes_a_triangle());
    megabytes(&["--compress"]);
    assert!(bytes_a_triangle() <= 30, "{}", bytes_a_triangle());
}

#[test]
fn a_cell_at_a_ceiling_passes_and_one_over_it_fails() {
    let project = Project::of(&house());
    project.bake().exits(0);
    let counts = project.json("out/cells/0_0/cell.json")["counts"].clone();
    let lod2 = (&counts["triangles"]["lod2"], "9999,9999,", "too-many-triangles");
    for (flag, (count, others, code)) in [
        ("--max-draws", (&counts["draws"], "", "too-many-draws")),
        ("--max-boxes", (&counts["boxes"], "", "too-many-boxes")),
        ("--max-triangles", lod2),
    ] {
        let bake = |most: u64| project.run(&["bake", "plan.json", flag, &format!("{others}{most}")]);
        bake(count.as_u64().unwrap()).exits(0);
        bake(count.as_u64().unwrap() - 1).exits(1).complains(&[code, &format!("cell 0_0 has {count} ")]);
        assert_eq!(codes(&project), [code]);
    }
}

#[test]
fn a_budget_tells_what_it_cost_and_takes_its_textures_with_it() {
    let project = Project::of(&house());
    let run = project.run(&["bake", "plan.json", "--budget", "2200", "--verify"]).exits(0);
    assert!(run.stdout.contains("The budget of 2200 moved"), "{}", run.stdout);
    let house = &project.json("out/cells/0_0/cell.json")["houses"][0];
    assert!(house["triangles"]["lod0"].as_u64().unwrap() <= 2200 && house["error"]["worst"].as_f64() > Some(0.01));
    assert!(project.path("out/textures/painted-lod0.png").exists());

    project.run(&["bake", "plan.json", "--ground", "none"]).exits(0);
    assert_eq!(project.digest("out/textures").len(), 1, "only the kit's atlas is left");
}

#[test]
fn numbers_that_are_no_budget_are_refused() {
    let project = Project::of(&house());
    for words in [["--budget", "0"], ["--budget", "5k"], ["--max-triangles", "1,2,3,4"], ["--mode", "baked"]] {
        project.run(&[&["bake", "plan.json"][..], &words].concat()).exits(2).complains(&[words[0]]);
    }
    assert!(!project.path("out").exists());
}
