//! How `kit init` guesses a grid and a scale, drafts again, and explains what it decided.

use serde_json::json;

use super::drafts::{bare_with, drafted, grid, of_kind, project_of, reason};
use super::models::*;
use super::sample_kits::bare;

#[test]
fn a_hatch_does_not_enlarge_a_kit_that_is_life_size() {
    let hatch = pierced("clay", [2.0, 3.0], [0.0, 0.125], 0.6, [0.0, 2.0]).moved([1.0, 0.0, 0.0]);
    assert_eq!(grid(&drafted(bare_with(&[], vec![("doorway_narrow", hatch)])).1), json!([2, 3, null]));
}

#[test]
fn a_long_window_with_no_name_does_not_set_the_scale() {
    let body = [0.0, 0.2];
    let models = vec![
        ("m1", block("clay", [-1.5, 1.5], [0.0, 2.2], body)),
        ("m2", pierced("clay", [3.0, 2.2], body, 1.2, [0.0, 1.7])),
        ("m3", pierced("clay", [3.0, 2.2], body, 0.5, [0.16, 1.7])),
    ];
    let draft = project_of(&models, |shape| shape).draft(&[]);
    assert_eq!((&draft["square"], &of_kind(&draft, "window")[0]["model"]["file"]), (&json!(4), &json!("m3.gltf")));
}

#[test]
fn a_kit_that_is_upside_down_is_not_called_upright_for_sure() {
    let project = project_of(&bare_with(&[], Vec::new()), |shape| shape.with_z_up().with_z_up());
    let printed = project.run(&["kit", "init", "art"]).stdout;
    assert!(printed.contains("is up (unsure"), "{printed}");
}

#[test]
fn a_grid_that_misreads_the_kit_is_guessed_again_unless_members_were_edited() {
    let first = vec![("wall_shed", block("oak", [-1.5, 1.5], [0.0, 4.0], [0.0, 0.1]))];
    for is_edited in [false, true] {
        let project = project_of(&first, |shape| shape);
        let mut draft = project.draft(&[]);
        assert_eq!(draft["square"], 3);
        if is_edited {
            draft["members"][0]["weight"] = json!(2);
            project.write("kits/kit.json", draft.to_string());
        }
        for (name, shape) in bare(2.0, 3.0) {
            project.write(&format!("art/{name}.gltf"), shape.gltf().to_string());
        }
        let run = project.init(&[]).exits(0);
        assert_eq!(project.json("kits/kit.json")["square"], if is_edited { 3 } else { 2 });
        assert_eq!(run.stdout.contains("--square 2 --storey 3"), is_edited, "{}", run.stdout);
    }
}

#[test]
fn a_draft_follows_its_models_to_another_folder() {
    let project = project_of(&bare_with(&[], Vec::new()), |shape| shape);
    let before = project.draft(&[]);
    std::fs::rename(project.path("art"), project.path("models")).unwrap();
    project.run(&["kit", "init", "models", "--out", "kits/kit.json"]).exits(0);
    let after = project.json("kits/kit.json");
    assert_eq!([&after["folder"], &after["members"]], [&json!("../models"), &before["members"]]);
}

#[test]
fn a_folder_with_no_walls_exits_1_and_settles_no_grid() {
    let project =
        project_of(&vec![("rock", prism("stone", &[[0.0, 0.0], [3.0, 0.0], [1.0, 1.0]], [0.0, 2.0]))], |shape| shape);
    let run = project.init(&[]).exits(1);
    assert!(
        run.stdout.contains("no model is a sound wall") && run.stdout.contains("--kind 'NAME=wall'"),
        "{}",
        run.stdout
    );
    assert_eq!(project.json("kits/kit.json")["members"], json!([]));

    for (name, shape) in bare(3.0, 3.5) {
        project.write(&format!("art/{name}.gltf"), shape.gltf().to_string());
    }
    assert_eq!(grid(&project.draft(&[])), json!([3, 3.5, null]));

    let project = project_of(&vec![("thing", block("stone", [0.0, 2.0], [0.0, 3.0], [0.0, 0.2]))], |shape| shape);
    assert!(project.init(&[]).exits(1).stdout.contains("no model is named as a wall"));
}

#[test]
fn a_member_that_fails_the_check_is_left_out_with_the_reason() {
    let lump = pierced("clay", [2.0, 3.0], [0.0, 0.125], 1.0, [0.0, 2.2])
        .and(block("oak", [-0.5, 0.5], [0.0, 0.24], [0.0, 0.125]))
        .and(prism("oak", &[[-0.5, 1.0], [0.1, 2.2], [-0.5, 2.2]], [0.0, 0.125]))
        .and(prism("oak", &[[0.5, 1.0], [0.5, 2.2], [0.1, 2.2]], [0.0, 0.125]));
    let project = project_of(&bare_with(&[], vec![("doorway_braced", lump)]), |shape| shape);
    assert!(reason(&project.draft(&[]), "doorway_braced.gltf").starts_with("as a doorway it "));
    project.bake_and_walk([4, 3]);
}

#[test]
fn the_report_gives_each_models_verdict_and_the_line_under_it_changes_that() {
    let project = project_of(
        &bare_with(
            &["stairs"],
            vec![
                ("wall_tiny", block("clay", [0.0, 0.3], [0.0, 2.0], [0.0, 0.1])),
                ("floor_small", block("stone", [0.0, 1.0], [0.0, 0.1], [0.0, 1.0])),
                ("stairs <b>", block("oak", [0.0, 1.0], [0.0, 3.0], [0.0, 3.0])),
            ],
        ),
        |shape| shape,
    );
    project.draft(&[]);
    let run = project
        .run(&["kit", "check", "kits/kit.json"])
        .exits(0)
        .complains(&["`kit init` left out stairs <b>.gltf, since it is neither"]);
    assert!(run.stdout.contains("doors 100%, floors 100%, roofs 0%, stairs 0%"), "{}", run.stdout);
    let page = project.text("kit-report/report.html");
    assert_eq!(page.matches("The model, with its origin").count(), 8);
    assert!(page.contains("left out stairs &lt;b&gt;.gltf") && !page.contains("<b>.gltf"));
    assert!(page.find("<h3>slope") < page.find("<h3>sconce"), "a roof shows more than a lamp");

    let flags = ["floor_small.gltf=floor", "window.gltf=none", "stairs &lt;b&gt;.gltf=stairs", "wall_tiny.gltf=wall"];
    assert!(flags.iter().all(|flag| page.contains(&format!("--kind '{flag}'"))));
    let draft =
        project.draft(&["--kind", flags[0], "--kind", flags[1], "--kind", "stairs <b>.gltf=prop", "--kind", flags[3]]);
    assert_eq!(["outdoor", "wall"].map(|kind| of_kind(&draft, kind).len()), [1, 2]);
    assert_eq!((of_kind(&draft, "slab").len(), reason(&draft, "window.gltf")), (2, "--kind leaves it out"));
}
