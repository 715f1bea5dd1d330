//! A folder to run housegen in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use housegen::runtime::World;
use serde_json::{Value, json};

pub struct Project(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stderr holds every phrase.
    #[track_caller]
    pub fn complains(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in:\n{}", self.stderr);
        }
        self
    }
}

/// The absolute path of a file in housegen's repository.
pub fn repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A project with `plans` in `plan.json`.
    pub fn of(plans: &Value) -> Self {
        let project = Self::new();
        project.write("plan.json", format!("{plans:#}"));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.read(path)).unwrap()
    }

    /// The JSON chunk of a binary glTF file.
    pub fn gltf(&self, path: &str) -> Value {
        let bytes = self.read(path);
        serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize]).unwrap()
    }

    /// A housegen command that will run in the project.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_housegen"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs git in the project, and returns its stdout.
    pub fn git(&self, arguments: &[&str]) -> String {
        let output = Command::new("git").args(arguments).current_dir(self.0.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn bake(&self) -> Run {
        self.run(&["bake", "plan.json"])
    }

    /// The runtime's world, with every cell of `out` loaded and no ground.
    pub fn world(&self) -> World {
        let mut world = World::new();
        for cell in items(&self.json("out/world.json")["cells"]) {
            world.load(&self.read(&format!("out/cells/{}/rooms.bin", cell["name"].as_str().unwrap()))).unwrap();
        }
        world
    }

    /// The number of times that the first house of cell 0_0 uses a member.
    pub fn uses(&self, member: &str) -> u64 {
        let cell = self.json("out/cells/0_0/cell.json");
        let entry = items(&cell["houses"][0]["members"]).find(|entry| entry["name"] == member);
        entry.map_or(0, |entry| entry["count"].as_u64().unwrap())
    }

    /// The hash of every file under a folder.
    pub fn digest(&self, folder: &str) -> BTreeMap<PathBuf, String> {
        fn walk(folder: &Path) -> Vec<PathBuf> {
            let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            entries.flat_map(|path| if path.is_dir() { walk(&path) } else { vec![path] }).collect()
        }
        let root = self.path(folder);
        let entry = |path: PathBuf| {
            (path.strip_prefix(&root).unwrap().into(), blake3::hash(&fs::read(&path).unwrap()).to_string())
        };
        walk(&root).into_iter().map(entry).collect()
    }

    /// Copies the built-in kit to `kit/`, with its manifest changed.
    pub fn copy_kit(&self, change: impl FnOnce(&mut Value)) {
        for entry in fs::read_dir(repository("kit")).unwrap().map(Result::unwrap) {
            self.write(&format!("kit/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
        }
        let mut manifest = self.json("kit/kit.json");
        change(&mut manifest);
        self.write("kit/kit.json", format!("{manifest:#}"));
    }
}

pub fn items(list: &Value) -> std::slice::Iter<'_, Value> {
    list.as_array().unwrap().iter()
}

pub fn numbers(list: &Value) -> Vec<f64> {
    items(list).map(|number| number.as_f64().unwrap()).collect()
}

pub fn house(name: &str, x: i32, storeys: i32) -> Value {
    json!({ "name": name, "position": [x, 0, 9], "wings": [{ "size": [4, 3], "storeys": storeys }] })
}

/// The plans of four houses in three cells. Only the two taller houses have stairs.
pub fn town() -> Value {
    json!([house("inn", 9, 2), house("shed", 30, 1), house("mill", 80, 3), house("hut", 150, 1)])
}
