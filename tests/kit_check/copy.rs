//! A copy of the built-in kit, and the ways to break it.

use std::fs;
use std::path::{Path, PathBuf};

use glam::Vec3;
use housegen::check::{KitCheck, Limits};
use housegen::{Code, Fault};
use serde_json::{Value, json};

/// The wall that most tests break.
pub const WALL: &str = "wall_oak_upper_plain";
/// The street doorway that most tests break.
pub const DOORWAY: &str = "doorway_oak_ground_clay";

pub struct KitCopy {
    folder: tempfile::TempDir,
    pub manifest: Value,
    pub limits: Limits,
}

impl KitCopy {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("kit")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let manifest = serde_json::from_slice(&fs::read(folder.path().join("kit.json")).unwrap()).unwrap();
        Self { folder, manifest, limits: Limits::default() }
    }

    /// A copy of the kit with one field of a member's entry set.
    pub fn with(name: &str, field: &str, value: Value) -> Self {
        let mut kit = Self::new();
        kit.member(name)[field] = value;
        kit
    }

    /// A copy of the kit with one field of a member's model set, such as `offset`, `scale` or `turn`.
    pub fn moved(name: &str, field: &str, value: Value) -> Self {
        let mut kit = Self::new();
        kit.member(name)["model"][field] = value;
        kit
    }

    /// A copy of the kit with each vertex of a member's mesh moved by `warp`.
    pub fn warped(name: &str, warp: impl Fn(Vec3) -> Vec3) -> Self {
        let mut kit = Self::new();
        kit.remodel(name, |triangle| triangle.corners = triangle.corners.map(&warp));
        kit
    }

    /// Pares the kit down, to speed up the tests that break many members in turn.
    pub fn pared(mut self) -> Self {
        crate::common::pare(&mut self.manifest);
        self
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn members(&mut self) -> &mut Vec<Value> {
        self.manifest["members"].as_array_mut().unwrap()
    }

    pub fn member(&mut self, name: &str) -> &mut Value {
        self.members().iter_mut().find(|member| member["name"] == name).unwrap_or_else(|| panic!("no member {name}"))
    }

    /// Adds a second entry for a member's model, and gives that entry.
    pub fn twin(&mut self, name: &str) -> &mut Value {
        let mut twin = self.member(name).clone();
        twin["name"] = "twin".into();
        self.members().push(twin);
        self.member("twin")
    }

    /// Adds a box to a member's model.
    pub fn add_block(&mut self, name: &str, min: [f32; 3], max: [f32; 3]) {
        let corner =
            |i: usize| Vec3::from([0, 1, 2].map(|axis| if i >> axis & 1 == 0 { min[axis] } else { max[axis] }));
        let sides = [[0, 4, 6, 2], [5, 1, 3, 7], [0, 1, 5, 4], [6, 7, 3, 2], [1, 0, 2, 3], [4, 5, 7, 6]];
        let faces = sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]].map(|face| face.map(corner)));
        let mut triangles = self.triangles(name);
        triangles.extend(faces.map(|corners| Triangle { corners, normal: None }));
        self.write_model(name, &triangles, json!({}));
    }

    pub fn remodel(&mut self, name: &str, change: impl FnMut(&mut Triangle)) {
        let mut triangles = self.triangles(name);
        triangles.iter_mut().for_each(change);
        self.write_model(name, &triangles, json!({}));
    }

    /// The triangles of a member. Its model must still be a node of one of the built-in kit's files.
    pub fn triangles(&mut self, name: &str) -> Vec<Triangle> {
        let model = self.member(name)["model"].clone();
        let glb = fs::read(self.path(model["file"].as_str().unwrap())).unwrap();
        let json_end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let gltf: Value = serde_json::from_slice(&glb[20..json_end]).unwrap();
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let bytes = |accessor: &Value| {
            let view = &gltf["bufferViews"][number(&gltf["accessors"][number(accessor)]["bufferView"])];
            &glb[json_end + 8 + number(&view["byteOffset"])..][..number(&view["byteLength"])]
        };
        let node = gltf["nodes"].as_array().unwrap().iter().find(|node| node["name"] == model["node"]).unwrap();
        let mut triangles = Vec::new();
        for primitive in gltf["meshes"][number(&node["mesh"])]["primitives"].as_array().unwrap() {
            let floats =
                bytes(&primitive["attributes"]["POSITION"]).as_chunks().0.iter().copied().map(f32::from_le_bytes);
            let floats: Vec<f32> = floats.collect();
            let corner = |index: [u8; 2]| Vec3::from_slice(&floats[3 * usize::from(u16::from_le_bytes(index))..]);
            let faces = bytes(&primitive["indices"]).as_chunks().0.as_chunks().0;
            triangles.extend(faces.iter().map(|face| Triangle { corners: face.map(corner), normal: None }));
        }
        triangles
    }

    /// Replaces a member's model with a new file of these triangles, in one material.
    pub fn write_model(&mut self, name: &str, triangles: &[Triangle], material: Value) {
        let positions = || triangles.iter().flat_map(|triangle| triangle.corners);
        let normals = triangles.iter().flat_map(|triangle| [triangle.normal.unwrap_or(triangle.facing()); 3]);
        let bytes: Vec<u8> = positions().chain(normals).flat_map(|v| v.to_array()).flat_map(f32::to_le_bytes).collect();
        let [min, max] = [Vec3::min, Vec3::max].map(|pick| positions().reduce(pick).unwrap().to_array());
        let count = 3 * triangles.len();
        let half = bytes.len() / 2;
        let gltf = json!({
            "asset": { "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1 }, "material": 0 }] }],
            "materials": [material],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count, "min": min, "max": max },
                { "bufferView": 1, "componentType": 5126, "type": "VEC3", "count": count },
            ],
            "bufferViews": [{ "buffer": 0, "byteLength": half }, { "buffer": 0, "byteOffset": half, "byteLength": half }],
            "buffers": [{ "uri": format!("{name}.bin"), "byteLength": bytes.len() }],
        });
        fs::write(self.path(&format!("{name}.bin")), bytes).unwrap();
        fs::write(self.path(&format!("{name}.gltf")), gltf.to_string()).unwrap();
        self.member(name)["model"] = json!({ "file": format!("{name}.gltf") });
    }

    pub fn run(&self) -> Result<KitCheck, housegen::Faults> {
        fs::write(self.path("kit.json"), format!("{:#}", self.manifest)).unwrap();
        KitCheck::run(&self.path("kit.json"), &self.limits)
    }

    pub fn faults(&self) -> Vec<Fault> {
        self.run().map_or_else(|faults| faults.to_vec(), |check| check.faults)
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!(self.faults().iter().map(Fault::to_string).collect::<Vec<_>>(), [""; 0]);
    }

    #[track_caller]
    pub fn only(&self, code: Code) -> Fault {
        let mut faults = self.faults();
        let all: Vec<String> = faults.iter().map(Fault::to_string).collect();
        assert_eq!(faults.iter().map(|fault| fault.code).collect::<Vec<_>>(), [code], "{all:#?}");
        faults.remove(0)
    }

    /// Returns the kit's only fault, which must have this code, be about this member and point at its entry.
    #[track_caller]
    pub fn only_on(&self, code: Code, name: &str) -> Fault {
        let fault = self.only(code);
        assert_eq!(fault.members[0].member, name, "{fault}");
        assert!(!fault.message.contains("likewise"), "{fault}");
        assert_points_at(&fault, name);
        fault
    }
}

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    /// The normal at all three corners, or `None` for the normal that the winding gives.
    pub normal: Option<Vec3>,
}

impl Triangle {
    pub fn facing(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or(Vec3::Y)
    }

    pub fn flip(&mut self) {
        self.corners.swap(1, 2);
    }
}

#[track_caller]
pub fn assert_points_at(fault: &Fault, name: &str) {
    let source = fault.source.as_ref().unwrap();
    let entry: Value = serde_json::from_str(&source.file.text[source.span.clone()]).unwrap();
    assert_eq!(entry["name"], name, "{fault}");
}

/// Asserts the bounds of a fault's first place, to within the spacing of the rays that find it.
#[track_caller]
pub fn assert_place(fault: &Fault, min: [f32; 3], max: [f32; 3]) {
    let place = &fault.members[0];
    let is_near = |found: [f32; 3], wanted: [f32; 3]| Vec3::from(found).abs_diff_eq(wanted.into(), 0.07);
    assert!(is_near(place.min, min) && is_near(place.max, max), "{place:?}: {fault}");
}

#[track_caller]
pub fn assert_says(fault: &Fault, words: &str) {
    assert!(format!("{} {}", fault.message, fault.hint).contains(words), "{words:?} is not in: {fault}");
}
