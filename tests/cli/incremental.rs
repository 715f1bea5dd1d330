//! An incremental bake rebakes only the cells that changed, and writes the same files as a clean bake.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::project::{Project, house, items, town};

/// Bakes the project, and returns the names of the cells that were rebaked, or `None` if all were.
fn rebake(project: &Project, flags: &[&str]) -> Option<Vec<String>> {
    let stdout = project.run(&[&["bake", "plan.json"], flags].concat()).exits(0).stdout;
    if stdout.contains("Every cell was up to date") || stdout.contains("\nKept ") {
        return Some(Vec::new());
    }
    let (_, named) = stdout.split_once("Rebaked")?.1.split_once('(')?;
    Some(named.split_once(')')?.0.split(", ").map(str::to_owned).collect())
}

#[track_caller]
fn assert_is_clean(project: &Project, flags: &[&str]) {
    let _ = std::fs::remove_dir_all(project.path("clean"));
    project.run(&[&["bake", "plan.json", "--out", "clean"], flags].concat()).exits(0);
    assert_eq!(project.digest("out"), project.digest("clean"));
}

fn member<'m>(manifest: &'m mut Value, name: &str) -> &'m mut Value {
    manifest["members"].as_array_mut().unwrap().iter_mut().find(|member| member["name"] == name).unwrap()
}

/// Removes the members' lower levels, which a bought kit lacks too, so that distant levels are painted into atlases.
fn without_levels(manifest: &mut Value) {
    for member in manifest["members"].as_array_mut().unwrap() {
        member.as_object_mut().unwrap().retain(|key, _| !key.starts_with("lod"));
    }
}

#[test]
fn an_artist_changes_one_member_and_only_its_houses_are_named_and_rebaked() {
    for prepare in [|_: &mut Value| (), without_levels] {
        let mut plans = town();
        plans[0]["sockets"] = json!([{ "kind": "sign", "square": [0, 2], "side": "south" }]);
        let project = Project::of(&plans);
        let kit = ["--kit", "kit"];
        project.copy_kit(prepare);
        assert_eq!(rebake(&project, &kit), None);
        project.git(&["init"]);
        project.git(&["add", "out/*.json"]);

        let cell = project.json("out/cells/0_0/cell.json");
        let sign = items(&cell["members"])
            .filter_map(|member| member["name"].as_str())
            .find(|name| name.contains("sign"))
            .unwrap();
        project.copy_kit(|manifest| {
            prepare(manifest);
            member(manifest, sign)["model"]["scale"] = 1.3.into();
        });
        let stdout = project.run(&["bake", "plan.json", "--kit", "kit", "--check"]).exits(1).stdout;
        assert_eq!(stdout, format!("- {sign} changed: 1 house in 1 cell (inn)\n1 change\n"));
        assert_eq!(rebake(&project, &kit).unwrap(), ["0_0"]);
        assert_is_clean(&project, &kit);
        project.run(&["bake", "plan.json", "--kit", "kit", "--check", "--exact"]).exits(0);
        let changed = project.git(&["diff", "--name-only"]);
        assert!(
            changed.lines().all(|name| name == "out/world.json" || name.starts_with("out/cells/0_0/")),
            "{changed}"
        );
    }
}

#[test]
fn a_cell_is_rebaked_for_its_plans_its_neighbours_and_the_options_and_for_nothing_else() {
    let project = Project::of(&town());
    let bake = |plans: Value, flags: &[&str]| {
        project.write("plan.json", format!("{plans:#}"));
        rebake(&project, flags).map(|cells| cells.join(" "))
    };
    // With light, a cell is also rebaked for the houses and the lamps that stand near it.
    project.write("housegen.json", r#"{ "light": "none" }"#);
    assert_eq!(bake(town(), &[]), None);
    assert_eq!(bake(town(), &["--max-boxes", "1", "--allow", "too-many-boxes", "--jobs", "1"]).unwrap(), "");
    assert_eq!(project.json("out/faults.json")["faults"][0]["code"], "too-many-boxes");
    let [inn, shed, mill] = [0, 1, 2].map(|index| town()[index].clone());
    assert_eq!(bake(json!([shed, inn, mill]), &[]).unwrap(), "");
    assert!(!project.path("out/cells/2_0").exists());
    assert_eq!(bake(json!([shed, inn, house("mill", 64, 3), house("barn", 300, 1)]), &[]).unwrap(), "1_0 4_0");
    // The lean-to covers the mill's west wall, across the border between their cells.
    assert_eq!(
        bake(json!([shed, inn, house("mill", 64, 3), house("barn", 300, 1), house("lean-to", 56, 1)]), &[]).unwrap(),
        "0_0 1_0"
    );
    assert_eq!(rebake(&project, &["--clean"]), None);
    assert_eq!(rebake(&project, &["--placements"]), None);
}

#[test]
fn a_damaged_cache_or_file_is_noticed_and_rebuilt() {
    let project = Project::of(&town());
    let flags = ["--mode", "instanced"];
    rebake(&project, &flags);
    let right = project.digest("out");
    let first_in = |folder: &str| right.keys().find(|path| path.starts_with(folder)).unwrap().to_str().unwrap();
    let baked = ["cells/1_0/far.glb", first_in("members"), first_in("textures"), "faults.json"];
    for name in baked.into_iter().chain([".housegen-cache/summaries", ".housegen-cache/kit"]) {
        // The damaged file keeps its length and its modification time.
        let path = format!("out/{name}");
        let mut bytes = project.read(&path);
        let time = project.path(&path).metadata().unwrap().modified().unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        project.write(&path, bytes);
        std::fs::File::options().write(true).open(project.path(&path)).unwrap().set_modified(time).unwrap();
        let rebaked = rebake(&project, &flags);
        assert_eq!(project.digest("out"), right, "{name}");
        assert!(!name.starts_with("cells") || rebaked.unwrap() == ["1_0"]);
    }
}

#[test]
fn an_edit_to_a_plan_leaves_the_kits_part_of_the_cache_unwritten() {
    let mut plans = town();
    let project = Project::of(&plans);
    rebake(&project, &[]);
    let written_at = || project.path("out/.housegen-cache/kit").metadata().unwrap().modified().unwrap();
    let first = written_at();
    plans[0]["seed"] = 77.into();
    project.write("plan.json", plans.to_string());
    assert_eq!(rebake(&project, &[]).unwrap().len(), 1);
    assert_eq!(written_at(), first);
}

#[test]
fn the_faults_of_a_kept_cell_follow_its_plan_through_the_file() {
    let mut plans = town();
    plans[0]["overrides"] = json!([{ "square": [1, 1], "remove": "chimney" }]);
    let project = Project::of(&plans);
    let kit = ["--kit", "kit", "--ground", "none"];
    project
        .copy_kit(|manifest| manifest["members"].as_array_mut().unwrap().retain(|member| member["kind"] != "plinth"));
    rebake(&project, &kit);
    plans.as_array_mut().unwrap().insert(0, house("new", 400, 1));
    project.write("plan.json", format!("{plans:#}"));
    assert_eq!(rebake(&project, &kit).unwrap(), ["6_0"]);
    assert_is_clean(&project, &kit);
    let faults = project.json("out/faults.json");
    assert!(items(&faults["faults"]).any(|fault| fault["source"]["field"] == "[1].overrides[0]"), "{faults:#}");
    assert!(items(&faults["faults"]).any(|fault| fault["wanted"]["entry"]["kind"] == "plinth"), "{faults:#}");
}

#[test]
fn files_from_an_older_bake_are_not_taken_for_the_caches() {
    let project = Project::of(&json!([house("a", 9, 1)]));
    project.run(&["bake", "plan.json", "--out", "older"]).exits(0);
    project.write("plan.json", json!([house("a", 9, 2)]).to_string());
    let moved = |from: &str, to: &str| std::fs::rename(project.path(from), project.path(to)).unwrap();
    rebake(&project, &[]);
    moved("out/cells/0_0", "aside");
    moved("older/cells/0_0", "out/cells/0_0");
    assert_eq!(rebake(&project, &[]), None);
    assert_is_clean(&project, &[]);

    project.write("plan.json", json!([house("a", 9, 1)]).to_string());
    project.run(&["bake", "plan.json", "--out", "newer"]).exits(0);
    moved("newer/.housegen-cache/summaries", "out/.housegen-cache/summaries");
    assert_eq!(rebake(&project, &[]), None);
    assert_is_clean(&project, &[]);
}

#[derive(Clone, Debug)]
enum Edit {
    House { slot: usize, plan: Option<(i32, i32, u8)> },
    Scale { member: prop::sample::Index, by: f32 },
    Weigh(prop::sample::Index),
    Remove(prop::sample::Index),
    Tint(f32),
    Flag(usize),
    Lose(prop::sample::Index),
}

const FLAGS: [&str; 5] =
    ["--mode=instanced", "--compress", "--placements", "--level-distances=50,150,300", "--budget=900"];

fn edit() -> impl Strategy<Value = Edit> {
    let index = any::<prop::sample::Index>;
    prop_oneof![
        3 => (0..4usize, prop::option::weighted(0.8, (0..3, 1..3, any::<u8>()))).prop_map(|(slot, plan)| Edit::House { slot, plan }),
        3 => (index(), 0.9f32..1.5).prop_map(|(member, by)| Edit::Scale { member, by }),
        1 => index().prop_map(Edit::Weigh),
        1 => index().prop_map(Edit::Remove),
        1 => (0f32..1.0).prop_map(Edit::Tint),
        1 => (0..FLAGS.len()).prop_map(Edit::Flag),
        1 => index().prop_map(Edit::Lose),
    ]
}

/// The plan of a house in one of four slots. The first two slots touch across a cell border when neither is shifted.
fn house_in_slot(slot: usize, (shift, storeys, seed): (i32, i32, u8)) -> Value {
    let x = [58 - shift, 64 + shift, 150, 220][slot];
    let wings = json!([{ "size": [3, 2], "storeys": storeys }]);
    json!({ "name": slot.to_string(), "seed": seed, "position": [x, 0, 9], "wings": wings })
}

fn config() -> Config {
    let cases = std::env::var("PROPTEST_CASES")
        .ok()
        .and_then(|cases| cases.parse::<u32>().ok())
        .map_or(2, |cases| cases.div_ceil(50));
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, max_shrink_iters: 16, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn after_any_edits_it_equals_a_clean_bake(is_painted: bool, edits in prop::collection::vec(edit(), 7)) {
        let project = Project::new();
        project.copy_kit(|manifest| if is_painted { without_levels(manifest) });
        let mut manifest = project.json("kit/kit.json");
        let mut slots = [0, 1, 2, 3].map(|slot| Some(house_in_slot(slot, (0, 1, 0))));
        let mut flags = vec!["--kit=kit", "--allow=budget-missed,missing-elbow"];
        for edit in [None].into_iter().chain(edits.into_iter().map(Some)) {
            // Edits pick among the members in use, because most other edits would change nothing.
            let used = |index: prop::sample::Index| {
                let cell = project.json("out/cells/0_0/cell.json");
                index.get(cell["members"].as_array().unwrap())["name"].clone()
            };
            let members = manifest["members"].as_array_mut().unwrap();
            let mut change = |name: Value, change: &dyn Fn(&mut Value)| members.iter_mut().filter(|member| member["name"] == name).for_each(change);
            match edit {
                Some(Edit::House { slot, plan }) if slot > 0 || plan.is_some() => slots[slot] = plan.map(|plan| house_in_slot(slot, plan)),
                Some(Edit::Scale { member: pick, by }) => change(used(pick), &|member| member["model"]["scale"] = json!([1, by, 1])),
                Some(Edit::Weigh(pick)) => change(used(pick), &|member| member["weight"] = 0.01.into()),
                Some(Edit::Remove(pick)) => members.retain(|member| member["name"] != used(pick)),
                Some(Edit::Tint(tint)) => manifest["materials"]["paint"]["tint"] = tint.into(),
                Some(Edit::Flag(flag)) if flags.contains(&FLAGS[flag]) => flags.retain(|given| *given != FLAGS[flag]),
                Some(Edit::Flag(flag)) => flags.push(FLAGS[flag]),
                Some(Edit::Lose(file)) => {
                    let files = Vec::from_iter(project.digest("out").into_keys().filter(|name| !name.ends_with("world.json")));
                    std::fs::remove_file(project.path("out").join(file.get(&files))).unwrap();
                }
                Some(Edit::House { .. }) | None => {}
            }
            project.write("kit/kit.json", manifest.to_string());
            project.write("plan.json", Value::from_iter(slots.iter().flatten().cloned()).to_string());
            rebake(&project, &flags);
            assert_is_clean(&project, &flags);
        }
    }
}

#[test]
fn a_watch_rebakes_on_each_save_and_outlives_half_written_files() {
    let project = Project::new();
    project.copy_kit(|_| ());
    project.write("plans/a.json", house("a", 9, 1).to_string());
    project.write("housegen.json", r#"{ "plans": "plans", "kit": "kit", "ground": "none" }"#);
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_housegen"));
    command.args(["bake", "--watch"]).current_dir(project.path("")).stdin(Stdio::null());
    let watch = KillOnDrop(command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap());
    drop(command);
    let (send, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| send.send(line))
    });
    // The watcher may see one save as two changes and bake twice, so lines are skipped until the phrase comes.
    let expect = |phrase: &str| {
        for phrase in [phrase, "Watching"] {
            while !lines.recv_timeout(std::time::Duration::from_secs(120)).expect(phrase).contains(phrase) {}
        }
    };
    expect("Baked 1 house");
    let before = project.digest("out");
    let plan = house("b", 80, 1).to_string();
    let model = project.read("kit/walls.glb");
    project.write("plans/b.json", &plan[..20]);
    expect("error[syntax]");
    assert_eq!(project.digest("out"), before);
    project.write("plans/b.json", plan);
    expect("Rebaked 1 cell (1_0)");
    project.write("kit/walls.glb", &model[..999]);
    expect("error[bad-model]");
    let atlas = project.read("kit/atlas.png");
    project.write("kit/atlas.png", &atlas[..999]);
    project.write("kit/walls.glb", model);
    expect("atlas.png is damaged");
    project.write("kit/atlas.png", atlas);
    expect("Every cell was up to date");
    // What the watcher caches between bakes must not change what it bakes.
    let mut pixels = image::load_from_memory(&project.read("kit/atlas.png")).unwrap();
    pixels.invert();
    pixels.save(project.path("inverted.png")).unwrap();
    let moved = String::from_utf8(project.read("kit/kit.json"))
        .unwrap()
        .replace(r#""node": "#, r#""scale": [1, 1, 1.1], "node": "#);
    for (name, bytes) in [("kit/atlas.png", project.read("inverted.png")), ("kit/kit.json", moved.into_bytes())] {
        let before = project.digest("out");
        project.write("saved", bytes);
        std::fs::rename(project.path("saved"), project.path(name)).unwrap();
        expect("Baked 2 houses");
        project.run(&["bake", "--out", "clean"]);
        assert!(project.digest("out") == project.digest("clean") && project.digest("out") != before, "{name}");
    }
    project.write("housegen.json", r#"{ "plans": "plans/b.json", "kit": "kit" }"#);
    expect("Baked 1 house");
    drop(watch);
    assert!(!project.path("out/cells/0_0").exists());
}

/// A child process that is killed when it is dropped, so that it ends even if the test fails.
struct KillOnDrop(std::process::Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn an_edit_rebakes_the_cells_that_it_can_shade_and_no_others() {
    let plans =
        |storeys| json!([house("edited", 52, storeys), house("shaded", 66, 1), house("far", 200, 1)]).to_string();
    for (flags, rebaked) in
        [(["--light=baked", "--ground=none"], ["0_0", "1_0"].as_slice()), (["--light=none", "--ground=none"], &["0_0"])]
    {
        let project = Project::new();
        project.write("plan.json", plans(1));
        assert_eq!(rebake(&project, &flags), None);
        project.write("plan.json", plans(3));
        assert_eq!(rebake(&project, &flags).unwrap(), rebaked);
        assert_is_clean(&project, &flags);
    }
}
