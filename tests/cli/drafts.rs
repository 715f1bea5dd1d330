//! Runs `kit init` on test models, and reads the manifest that it drafts.

use housegen::Severity;
use housegen::check::{KitCheck, Limits};
use serde_json::{Value, json};

use super::models::Shape;
use super::project::{Project, Run, items};
use super::sample_kits::bare;

/// The kinds that every sample kit has models for, in the order of [`bare`].
pub const BASIC_KINDS: [&str; 6] = ["wall", "window", "doorway", "leaf", "slab", "stair"];

impl Project {
    pub fn init(&self, flags: &[&str]) -> Run {
        self.run(&[&["kit", "init", "art", "--out", "kits/kit.json"], flags].concat())
    }

    /// Runs `kit init`, and returns the manifest that it drafted.
    pub fn draft(&self, flags: &[&str]) -> Value {
        self.init(flags).exits(0);
        self.json("kits/kit.json")
    }

    /// Checks the draft, bakes a house with it and walks every room. Returns the kinds that needed stand-ins.
    pub fn bake_and_walk(&self, size: [u8; 2]) -> Vec<String> {
        let check = KitCheck::run(&self.path("kits/kit.json"), &Limits::default()).unwrap();
        for fault in &check.faults {
            assert_ne!(fault.severity(), Severity::Error, "{fault}");
        }
        let wings = json!([{ "size": size, "storeys": 2 }, { "at": [size[0], 0], "size": [2, 3], "roof": "flat" }]);
        self.write(
            "plan.json",
            json!({ "name": "a", "position": [0, 0, 0], "cellar": true, "wings": wings }).to_string(),
        );
        self.run(&["bake", "plan.json", "--kit", "kits/kit.json", "--verify"]).exits(0);
        let faults = self.json("out/faults.json");
        let queries = items(&faults["faults"]).filter_map(|fault| fault["query"].as_str());
        let lacking: Vec<String> = queries.map(|query| query.split(',').next().unwrap().to_owned()).collect();
        assert!(lacking.iter().all(|kind| !BASIC_KINDS.contains(&kind.as_str())), "{lacking:?}");
        lacking
    }
}

pub fn of_kind<'a>(draft: &'a Value, kind: &str) -> Vec<&'a Value> {
    items(&draft["members"]).filter(|member| member["kind"] == kind).collect()
}

pub fn grid(draft: &Value) -> Value {
    json!([draft["square"], draft["storey"], draft["scale"]])
}

/// The reason that the draft gives for leaving a file unplaced.
pub fn reason<'a>(draft: &'a Value, file: &str) -> &'a str {
    draft["unplaced"]
        .as_object()
        .unwrap()
        .iter()
        .find(|(_, files)| items(files).any(|listed| listed == file))
        .unwrap()
        .0
}

type Models = Vec<(&'static str, Shape)>;

pub fn project_of(models: &Models, change: impl Fn(Shape) -> Shape) -> Project {
    Project::with_models(&models.iter().map(|(name, shape)| (name.to_string(), change(shape.clone()).gltf())).collect())
}

/// Drafts and walks a kit as it is. Then does so again in centimetres, turned, and with names of another habit, which must give
/// the same members. Returns the first project with its draft.
pub fn drafted(models: Models) -> (Project, Value) {
    let project = project_of(&models, |shape| shape);
    let draft = project.draft(&[]);
    project.bake_and_walk([4, 3]);

    let rename = |name: &str| format!("SM_Set_{}_01.gltf", name.to_uppercase());
    let files = models.iter().map(|(name, shape)| (rename(name), shape.clone().scaled(100.0).turned(1).gltf()));
    let other = Project::with_models(&files.collect()).draft(&[]);
    let kinds = |draft: &Value| Vec::from_iter(items(&draft["members"]).map(|member| member["kind"].clone()));
    assert_eq!(
        (kinds(&other), &other["square"], &other["storey"]),
        (kinds(&draft), &draft["square"], &draft["storey"])
    );
    assert!(!other["members"].to_string().contains("\"gltf\""), "a file's second ending is no style");
    (project, draft)
}

/// The bare kit of 2 x 3 m without some of its models, and with others.
pub fn bare_with(without: &[&str], with: Models) -> Models {
    bare(2.0, 3.0).into_iter().filter(|(name, _)| !without.contains(name)).chain(with).collect()
}
