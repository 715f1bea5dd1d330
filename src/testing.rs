//! What the stages' tests share.

#[path = "../tests/common/plans.rs"]
pub mod plans;

use std::sync::LazyLock;

use glam::{Affine3A, Vec3};
use proptest::test_runner::TestCaseError;
use serde_json::Value;

use crate::input::kit::Level;
use crate::input::options::Options;
use crate::pipeline::{Bake, House};
use crate::stages::bake::{BakedCell, MeshRole, merged};
use crate::support::fault::Fault;
use crate::support::mesh::Mesh;

/// Prepares plans with the default options. The built-in kit is loaded and painted only once.
pub fn prepare(plans: &Value) -> Result<Bake, Vec<Fault>> {
    static FIRST: LazyLock<Bake> =
        LazyLock::new(|| prepare_with(&json(include_str!("../plans/first-house.json")), Options::default()).unwrap());
    FIRST.with_other_plans(&plans.to_string()).map_err(|faults| faults.to_vec())
}

pub fn prepare_with(plans: &Value, options: Options) -> Result<Bake, Vec<Fault>> {
    let mut faults = Vec::new();
    let plans = crate::input::plan::parse("test.json", plans.to_string().as_bytes(), &mut faults);
    Bake::from_plans(plans, options, &mut Default::default(), faults)
}

/// Prepares plans with a copy of the built-in kit, whose list of members `change` edits first.
pub fn prepare_changed(plans: &Value, options: Options, change: impl FnOnce(&mut Vec<Value>)) -> Bake {
    let folder = tempfile::tempdir().unwrap();
    let mut manifest = json(include_str!("../kit/kit.json"));
    change(manifest["members"].as_array_mut().unwrap());
    manifest["extends"] = concat!(env!("CARGO_MANIFEST_DIR"), "/kit/furniture.json").into();
    manifest["folder"] = concat!(env!("CARGO_MANIFEST_DIR"), "/kit").into();
    std::fs::write(folder.path().join("kit.json"), manifest.to_string()).unwrap();
    prepare_with(plans, Options { kit: Some(folder.path().into()), ..options }).unwrap()
}

pub fn street() -> Value {
    json(include_str!("../plans/reference-street.json"))
}

/// The reference street, as furnished dwellings.
pub fn dwellings() -> Value {
    let mut street = street();
    let purposes = ["shop", "workshop", "inn"].into_iter().chain(["home"; 9]);
    for (house, purpose) in street["houses"].as_array_mut().unwrap().iter_mut().zip(purposes) {
        house["layout"] = "dwelling".into();
        house["use"] = purpose.into();
    }
    street
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Prepares a random plan with its rotation set to 0. A plan with no room for its stair or doors rejects the test case.
pub fn prepare_random(plan: &Value) -> Result<Bake, TestCaseError> {
    let mut plan = plan.clone();
    plan["rotation"] = 0.into();
    prepare(&plan).map_err(|faults| plans::pass_over(&faults))
}

impl Bake {
    pub(crate) fn first_house(&self) -> &House {
        self.cells.values().flatten().next().unwrap()
    }

    pub(crate) fn first_cell(&self) -> BakedCell<'_> {
        self.cell(self.first_house().site.cell)
    }
}

/// Directions spread evenly over the sphere.
pub fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..count).map(move |i| {
        let y = 1.0 - (2 * i + 1) as f32 / count as f32;
        let (sin, cos) = libm::sincosf(i as f32 * GOLDEN_ANGLE);
        Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
    })
}

/// What a ray hits first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seen {
    Front(MeshRole),
    BackFace,
    Nothing,
}

/// A cell's triangles, for brute-force ray casts. Each has its corners, its role, and whether it is double-sided.
pub struct Scene(Vec<([Vec3; 3], MeshRole, bool)>);

impl Scene {
    pub fn of(cell: &BakedCell, bake: &Bake) -> Self {
        let mut triangles = Vec::new();
        let mut add = |mesh: &Mesh, role, material| {
            let is_double_sided = bake.kit.materials[material].is_double_sided;
            triangles.extend(mesh.faces().map(|face| (face.map(|vertex| vertex.position), role, is_double_sided)));
        };
        for (&(role, material), batch) in &cell.batches(Level::Lod0) {
            add(&merged(batch), role, material);
        }
        for house in &cell.houses {
            for (door, leaf) in house.assembly.doors.iter().zip(&house.leaves) {
                for part in &leaf.parts {
                    let mut mesh = part.mesh.clone();
                    mesh.transform(house.site.frame.then(door.hinge).affine() * Affine3A::from_scale(door.scale));
                    add(&mesh, MeshRole::Door, part.material);
                }
            }
        }
        Self(triangles)
    }

    /// The opaque triangles of one level, all treated as double-sided parts of the shell.
    pub fn of_level(cell: &BakedCell, bake: &Bake, level: Level) -> Self {
        let opaque = cell.batches(level).into_iter().filter(|((_, id), _)| bake.kit.materials[*id].is_opaque);
        let mesh = merged(&Vec::from_iter(opaque.flat_map(|(_, batch)| batch)));
        Self(mesh.faces().map(|face| (face.map(|vertex| vertex.position), MeshRole::Shell, true)).collect())
    }

    pub fn look(&self, from: Vec3, direction: Vec3) -> Seen {
        self.cast(from, direction).1
    }

    /// The distance to a ray's first hit, and what it hits.
    pub fn cast(&self, from: Vec3, direction: Vec3) -> (f32, Seen) {
        self.hits(from, direction).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, Seen::Nothing))
    }

    /// Whether two or more faces tie for a ray's first hit, to within 0.2 mm.
    pub fn is_tied(&self, from: Vec3, direction: Vec3) -> bool {
        let nearest = self.cast(from, direction).0;
        self.hits(from, direction).filter(|(distance, _)| distance - nearest < 2e-4).count() > 1
    }

    fn hits(&self, from: Vec3, direction: Vec3) -> impl Iterator<Item = (f32, Seen)> {
        self.0.iter().filter_map(move |&([a, b, c], role, is_double_sided)| {
            let across = direction.cross(c - a);
            let offset = from - a;
            let facing = (b - a).dot(across);
            let swept = offset.cross(b - a);
            let [u, v, distance] =
                [offset.dot(across), direction.dot(swept), (c - a).dot(swept)].map(|value| value / facing);
            let is_front = facing > 0.0 || is_double_sided;
            // A back face just before a front face means two faces pressed together, so back faces count as 5 mm
            // farther.
            let seen = if is_front { (distance, Seen::Front(role)) } else { (distance + 0.005, Seen::BackFace) };
            (u >= -1e-5 && v >= -1e-5 && u + v <= 1.00001 && distance > 0.0).then_some(seen)
        })
    }
}
