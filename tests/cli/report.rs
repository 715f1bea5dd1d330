//! How `bake` and `kit check` report their faults. `.ci/report.mjs` tries the page in a browser.

use base64::Engine;
use serde_json::{Value, json};

use super::project::{Project, Run, items};

const BAKE: [&str; 4] = ["bake", "plan.json", "--kit", "kit"];
const CHECK: [&str; 3] = ["kit", "check", "kit/kit.json"];

fn members(manifest: &mut Value) -> &mut Vec<Value> {
    manifest["members"].as_array_mut().unwrap()
}

/// A turned house with a flat roof, and the built-in kit without some kinds.
fn lacking(kinds: &[&str]) -> Project {
    let wings = json!([{ "size": [4, 3], "storeys": 2, "roof": "flat" }]);
    let house = json!({ "name": "a", "position": [70, 2, -9], "rotation": 33, "wings": wings, "chimneys": [[3, 1]] });
    let project = Project::of(&house);
    project.copy_kit(|manifest| members(manifest).retain(|member| !kinds.iter().any(|kind| member["kind"] == *kind)));
    project
}

fn run_with(project: &Project, environment: &[(&str, &str)], arguments: &[&str]) -> Run {
    let mut command = project.command(arguments);
    Run::of(command.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_WORKSPACE").envs(environment.iter().copied()))
}

fn page(project: &Project, folder: &str) -> String {
    project.text(&format!("{folder}/report.html"))
}

/// Each piece of text that lies between the two marks.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

fn decoded(text: &str) -> Vec<u8> {
    base64::engine::general_purpose::STANDARD.decode(text).unwrap()
}

fn has_red_mark(figure: &str) -> bool {
    let picture =
        image::load_from_memory(&decoded(between(figure, "image/jpeg;base64,", "\"")[0])).unwrap().into_rgb8();
    picture.pixels().filter(|pixel| pixel[0] > 200 && pixel[1] < 60 && (40..100).contains(&pixel[2])).count() > 40
}

#[test]
fn the_to_do_list_leads_with_what_shows_most_and_its_placeholders_mend_the_kit() {
    let project = lacking(&["elbow", "chimney", "deck"]);
    project.run(&BAKE).exits(1).complains(&["model it 2 x ", "with its origin in the middle of its top face"]);
    let page = page(&project, "out");
    let to_do = between(&page, "<section", "</section>")[0];
    assert_eq!(between(to_do, "<h3>", " <"), ["deck", "chimney", "elbow, bend outer"]);
    assert_eq!(between(to_do, "\">", " place").iter().filter(|text| ["12", "4", "1"].contains(text)).count(), 3);

    let mut manifest = project.json("kit/kit.json");
    for fault in items(&project.json("out/faults.json")["faults"]) {
        let wanted = &fault["wanted"];
        let name = fault["wanted"]["entry"]["model"].as_str().unwrap();
        let link = format!("download=\"{name}\" href=\"data:model/gltf-binary;base64,");
        project.write(&format!("kit/{name}"), decoded(between(to_do, &link, "\"")[0]));
        let bounds = &project.gltf(&format!("kit/{name}"))["accessors"][0];
        for axis in 0..3 {
            let size = bounds["max"][axis].as_f64().unwrap() - bounds["min"][axis].as_f64().unwrap();
            assert!((size - wanted["size"][axis].as_f64().unwrap()).abs() < 1e-3, "{name}");
        }
        assert!(to_do.contains(wanted["pivot"].as_str().unwrap()));
        members(&mut manifest).push(wanted["entry"].clone());
    }
    project.write("kit/kit.json", manifest.to_string());
    project.run(&BAKE).exits(0);
    assert_eq!(project.json("out/faults.json")["faults"], json!([]));
}

#[test]
fn an_ordinary_bake_marks_places_on_floor_plans_and_pictures_change_only_the_page() {
    let project = lacking(&["chimney", "rail"]);
    project.run(&BAKE).exits(0);
    let plain = page(&project, "out");
    let chimney =
        between(&plain, "<article", "</article>").into_iter().find(|fault| fault.contains("chimney")).unwrap();
    // The mark is in the middle of square [3, 1], at 20 units a square.
    assert_eq!(between(chimney, "<circle ", " r="), ["cx=\"70\" cy=\"30\""]);
    assert_eq!(
        between(between(&plain, "id=\"plans\"", "</section>")[0], "<figcaption>", "<"),
        ["ground floor", "storey 1"]
    );
    assert!(!plain.contains("<img"));

    project.run(&[&BAKE[..], &["--pictures", "--out", "one", "--jobs", "1"]].concat()).exits(0);
    project.run(&[&BAKE[..], &["--pictures", "--out", "two", "--jobs", "3"]].concat()).exits(0);
    assert_eq!(project.digest("one"), project.digest("two"));
    assert_eq!(project.digest("one/cells"), project.digest("out/cells"));
    let drawn = page(&project, "one");
    assert_eq!(between(&drawn, "<article", "</article>").into_iter().map(has_red_mark).collect::<Vec<_>>(), [true; 2]);
    assert!(drawn.contains("alt=\"The street\""));
}

#[test]
fn a_fault_in_a_plan_is_marked_on_its_house_and_many_alike_do_not_flood() {
    let socket = json!({ "kind": "lamp", "square": [0, 0], "side": "east" });
    let house = |i: i32| json!({ "name": format!("h{i:02}"), "position": [2 * i, 0, 0], "wings": [{ "size": [1, 1] }], "sockets": [socket] });
    let project = Project::of(&(0..51).map(house).collect());
    let run = project.bake().exits(0).complains(&["and 20 more `blind-socket`"]);
    assert_eq!(run.stderr.matches("warning[blind-socket]").count(), 30);
    assert_eq!(items(&project.json("out/faults.json")["faults"]).len(), 50);
    let page = page(&project, "out");
    assert_eq!(between(&page, "<circle ", " r="), ["cx=\"20\" cy=\"10\""; 40]);
    assert!(page.contains("The other 10 are in faults.json"));
}

#[test]
fn deny_and_allow_set_the_exit_status_and_change_no_file() {
    let project = lacking(&["elbow", "rail"]);
    let bake = |flags: &[&str]| project.run(&[&BAKE[..], flags].concat());
    bake(&[]).exits(1);
    let files = project.digest("out");
    bake(&["--allow", "missing-elbow"]).exits(0).complains(&["warning[missing-elbow]", "lets this error pass"]);
    let denied = bake(&["--allow", "missing-elbow", "--deny", "warnings"]).exits(1).complains(&["error[stand-in]"]);
    assert!(denied.stdout.contains("1 error, 1 warning"), "{}", denied.stdout);
    bake(&["--allow", "missing-elbow", "--deny", "stand-in"]).exits(1);
    bake(&["--allow", "missing-elbow,stand-in", "--deny", "warnings"]).exits(0);
    assert_eq!(project.digest("out"), files);
}

#[test]
fn a_policy_that_makes_no_sense_is_a_usage_error() {
    let project = lacking(&[]);
    for command in [&BAKE[..], &CHECK] {
        for (flags, phrase) in [
            (&["--allow", "standin"][..], "did you mean `stand-in`?"),
            (&["--deny", "warning"], "did you mean `warnings`?"),
            (&["--allow", "bad-model"], "cannot be allowed"),
            (&["--allow", "stand-in", "--deny", "stand-in"], "both denied and allowed"),
        ] {
            project.run(&[command, flags].concat()).exits(2).complains(&[phrase]);
        }
    }
    assert!(!project.path("out").exists() && !project.path("kit-report").exists());
}

#[test]
fn a_failed_walk_is_annotated_and_can_be_allowed() {
    let project = lacking(&[]);
    let bake = |flags: &[&str]| project.run(&[&BAKE[..], &["--verify", "--radius", "0.55"], flags].concat());
    assert!(bake(&["--annotations"]).exits(1).stdout.contains("\n::error title=stuck::"));
    bake(&["--allow", "stuck,unreached,no-path,impassable"]).exits(0);
}

#[test]
fn annotations_come_by_flag_or_on_github_and_for_bad_input_too() {
    let project = lacking(&["rail"]);
    let github = [("GITHUB_ACTIONS", "true")];
    let commands = |environment, flags: &[&str]| -> Vec<String> {
        let run = run_with(&project, environment, &[&BAKE[..], flags].concat());
        run.stdout.lines().filter_map(|line| Some(line.strip_prefix("::")?.split("::").next()?.to_owned())).collect()
    };
    assert!(commands(&[], &[]).is_empty() && commands(&github, &["--no-annotations"]).is_empty());
    assert_eq!(commands(&[], &["--annotations"]), ["warning title=stand-in"]);
    assert_eq!(commands(&github, &["--deny", "warnings"]), ["error title=stand-in"]);

    project.write("kit/kit.json", "{\n  ?");
    assert_eq!(commands(&github, &[]), ["error file=kit/kit.json,line=2,col=3,title=syntax"]);
    let checkout = project.path("kit");
    let run = run_with(&project, &[github[0], ("GITHUB_WORKSPACE", checkout.to_str().unwrap())], &CHECK).exits(2);
    assert!(run.stdout.starts_with("::error file=kit.json,line=2,") && !project.path("kit-report").exists());
}

#[test]
fn users_text_gives_no_order_to_a_terminal_or_to_the_runner() {
    let project = Project::of(&json!({ "wings": [{ "size": [1, 1] }], "x\n::add-mask::a ##[error]b \u{1b}[2J": 1 }));
    let run = run_with(&project, &[("GITHUB_ACTIONS", "true")], &["bake", "plan.json"]).exits(2);
    assert!(run.stdout.lines().count() == 1 && run.stdout.starts_with("::error file=plan.json,"), "{}", run.stdout);
    assert!(run.stderr.contains("add-mask") && !run.stderr.contains("##["), "{}", run.stderr);
    assert!(!run.stderr.lines().any(|line| line.trim_start().starts_with("::")) && !run.stdout.contains('\u{1b}'));
}

#[test]
fn kit_check_pictures_each_fault_and_writes_the_same_bytes_from_anywhere() {
    let project = Project::new();
    project.copy_kit(|manifest| {
        members(manifest).retain(|member| member["kind"] != "chimney");
        manifest["members"][0]["name"] = "<i>".into();
        manifest["members"][0]["model"]["offset"] = json!([0.6, 0, 0]);
    });
    project.run(&CHECK).exits(1).complains(&["error[wrong-pivot]", "on \"<i>\", from [", "warning[missing-member]"]);
    let faults = project.json("kit-report/faults.json")["faults"].take();
    assert_eq!(
        (&faults[0]["members"][0]["member"], &faults[1]["wanted"]["entry"]["kind"]),
        (&json!("<i>"), &json!("chimney"))
    );
    let page = page(&project, "kit-report");
    assert_eq!(between(&page, "<article", "</article>").into_iter().map(has_red_mark).collect::<Vec<_>>(), [true; 2]);
    assert!(page.contains("12 places in the street") && page.contains("alt=\"The street\"") && !page.contains("<i>"));

    let files = project.digest("kit-report");
    let absolute = project.path("kit");
    project.run(&["kit", "check", absolute.to_str().unwrap(), "--jobs", "3", "--allow", "wrong-pivot"]).exits(0);
    assert_eq!((project.digest("kit-report"), files.len()), (files, 2));
}

#[test]
fn kit_check_takes_its_limits_from_flags_and_builds_what_it_can_of_the_street() {
    let project = Project::new();
    project.copy_kit(|manifest| {
        members(manifest).retain(|member| member["kind"] == "stair" || member["kind"] == "passage");
        // Most of the street's houses have no room for a stair that climbs so high.
        manifest["square"] = 1.5.into();
        manifest["storey"] = 8.into();
    });
    let run = project.run(&[&CHECK[..], &["--max-triangles", "1", "--max-texture", "8", "--radius", "0.8"]].concat());
    run.exits(1).complains(&["over-budget", "oversized-texture", "impassable"]);
    let page = page(&project, "kit-report");
    assert!(page.contains("Not all of it can be built") && (1..12).contains(&page.matches("class=\"house\"").count()));
}

#[test]
fn kit_check_spares_a_baked_folder_and_the_users_files() {
    let project = lacking(&[]);
    project.bake().exits(0);
    project.write("mine/report.html", "<title>my report</title>");
    project.write("theirs/faults.json", "{\n  \"tool\": 1,\n  \"faults\": []\n}");
    let before = project.digest(".");
    for (out, phrase) in
        [("out", "is a baked folder"), ("mine", "report.html"), ("theirs", "faults.json"), ("plan.json", "no folder")]
    {
        project.run(&[&CHECK[..], &["--out", out]].concat()).exits(2).complains(&[phrase]);
    }
    assert_eq!(project.digest("."), before);
}
