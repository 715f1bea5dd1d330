//! `housegen pin`.

use serde_json::Value;

use super::project::{Project, items};

#[test]
fn pinned_plans_bake_the_same_town_and_hold_it_when_others_are_added() {
    let project = Project::new();
    let wings = r#""wings": [{ "size": [3, 2] }]"#;
    let text = format!(
        "// mine\r\n{{ \"square\": 2.5, \"houses\": [{{ {wings} }}, {{ \"rotation\": 33, \"name\": null, {wings} }}] }}"
    );
    project.write("plans/m.json", &text);
    project.run(&["bake", "plans"]).exits(0);
    let houses = || items(&project.json("out/cells/0_0/cell.json")["houses"]).cloned().collect::<Vec<_>>();
    let cells = project.digest("out/cells");
    let before = houses();

    project.run(&["pin", "plans", "--check"]).exits(1);
    assert_eq!(project.read("plans/m.json"), text.as_bytes());
    assert!(project.run(&["pin", "plans"]).exits(0).stdout.contains("6 fields of 2 houses"));
    assert!(
        project
            .read("plans/m.json")
            .starts_with(b"// mine\r\n{ \"square\": 2.5, \"houses\": [{ \"name\": \"m-0\", \"seed\": ")
    );
    project.run(&["pin", "plans", "--check"]).exits(0);
    assert!(!project.run(&["bake", "plans"]).exits(0).stderr.contains("default-"));
    assert_eq!(project.digest("out/cells"), cells);

    project.write("plans/a.json", format!("{{ {wings} }}"));
    project.run(&["bake", "plans"]).exits(0);
    let pinned_fields = |house: &Value| ["name", "position", "look"].map(|key| house[key].clone());
    assert!(before.iter().all(|old| houses().iter().any(|new| pinned_fields(new) == pinned_fields(old))));
}

#[test]
fn pinning_one_of_a_projects_plans_moves_no_other() {
    let project = Project::new();
    project.write("housegen.json", r#"{ "plans": "plans" }"#);
    for name in ["a", "b"] {
        project.write(&format!("plans/{name}.json"), r#"{ "wings": [{ "size": [2, 2] }] }"#);
    }
    project.run(&["bake"]).exits(0);
    let cells = project.digest("out/cells");
    project.run(&["pin", "plans/b.json"]).exits(0);
    project.run(&["bake"]).exits(0);
    assert_eq!(project.digest("out/cells"), cells);
}
