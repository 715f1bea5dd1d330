//! Properties of the ground tiles of random towns, as read from the baked files.

use std::collections::BTreeSet;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use housegen::internal::testing::support::geometry::{is_inside, nearest_on_segment, ring_edges};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::project::{Project, items, numbers};
use crate::common::seeded::config;

const SIDE: f64 = 64.0;
const LEVELS: [&str; 3] = ["lod0", "lod1", "far"];

struct Tile {
    folder: String,
    origin: DVec3,
}

fn point(list: &Value) -> DVec3 {
    DVec3::from_slice(&numbers(list))
}

fn ground_point(list: &Value) -> DVec2 {
    DVec2::from_slice(&numbers(list))
}

/// A height map of rolling hills whose steepest slope is about `slope`.
pub fn hills(slope: f64) -> Value {
    let height = |x: i32, z: i32| 40.0 * slope * libm::sin(f64::from(x) / 5.0) * libm::cos(f64::from(z) / 6.0 + 0.4);
    let rows = Vec::from_iter((-30..=30).map(|z| Vec::from_iter((-30..=30).map(|x| height(x, z)))));
    json!({ "origin": [-240, -240], "spacing": 8, "rows": rows })
}

fn baked_town(seed: u32, slope: f64, has_streets: bool) -> Project {
    let project = Project::new();
    if slope > 0.0 {
        project.write("hills.json", hills(slope).to_string());
        project.write("housegen.json", r#"{ "heightmap": "hills.json" }"#);
    }
    let seed = seed.to_string();
    project.run(&["plan", "--houses", "16", "--layout", "rows", "--seed", &seed, "--out", "plan.json"]).exits(0);
    if !has_streets {
        let mut plan = project.json("plan.json");
        plan.as_object_mut().unwrap().remove("streets");
        project.write("plan.json", plan.to_string());
    }
    let messages = project.run(&["bake", "plan.json", "--verify"]).exits(0).stderr;
    assert!(!messages.contains("door-off-navmesh"), "{messages}");
    project
}

fn tiles(project: &Project) -> Vec<Tile> {
    let tile = |entry: &Value| Tile {
        folder: format!("out/ground/{}", entry["name"].as_str().unwrap()),
        origin: point(&entry["origin"]),
    };
    items(&project.json("out/world.json")["ground"]).map(tile).collect()
}

/// The triangles of the first node of a file, in the world.
fn triangles(project: &Project, file: &str, origin: DVec3) -> Vec<[DVec3; 3]> {
    let bytes = project.read(file);
    let gltf = project.gltf(file);
    let binary = &bytes[28 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize..];
    let index = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let elements = |accessor: &Value, size: usize| {
        let view = &gltf["bufferViews"][index(&accessor["bufferView"])];
        let start = index(&view["byteOffset"]) + index(&accessor["byteOffset"]);
        binary[start..].chunks(size).take(index(&accessor["count"]))
    };
    let mut triangles = Vec::new();
    for primitive in items(&gltf["meshes"][index(&gltf["nodes"][0]["mesh"])]["primitives"]) {
        let vertex = |bytes: &[u8]| {
            DVec3::from([0, 4, 8].map(|at| f64::from(f32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()))))
        };
        let positions = &gltf["accessors"][index(&primitive["attributes"]["POSITION"])];
        let vertices = Vec::from_iter(elements(positions, 12).map(vertex));
        let indices = &gltf["accessors"][index(&primitive["indices"])];
        let size = if indices["componentType"] == 5123 { 2 } else { 4 };
        let corner =
            |bytes: &[u8]| origin + vertices[bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | byte as usize)];
        let corners = Vec::from_iter(elements(indices, size).map(corner));
        triangles.extend(corners.as_chunks::<3>().0);
    }
    triangles
}

/// Each pair of tiles that share a side, with the axis that leads from the first to the second.
fn neighbours(tiles: &[Tile]) -> Vec<(&Tile, &Tile, usize)> {
    let next =
        |tile: &Tile, axis: usize| tiles.iter().find(|next| next.origin == tile.origin + DVec3::AXES[axis] * SIDE);
    tiles.iter().flat_map(|tile| [0, 2].map(|axis| Some((tile, next(tile, axis)?, axis)))).flatten().collect()
}

/// The edges of one of a tile's files that lie on the plane where `axis` has the value `at`.
fn edges_on(project: &Project, tile: &Tile, file: &str, axis: usize, at: f64) -> Vec<[DVec3; 2]> {
    let triangles = triangles(project, &format!("{}/{file}.glb", tile.folder), tile.origin);
    let edges = triangles.iter().flat_map(|corners| ring_edges(corners));
    edges.filter(|edge| edge.iter().all(|end| end[axis] == at)).collect()
}

fn cells(project: &Project) -> Vec<(String, DVec3)> {
    let cell = |entry: &Value| (format!("out/cells/{}", entry["name"].as_str().unwrap()), point(&entry["origin"]));
    items(&project.json("out/world.json")["cells"]).map(cell).collect()
}

fn footprints(project: &Project) -> Vec<Vec<DVec2>> {
    let mut rings = Vec::new();
    for (folder, origin) in cells(project) {
        for house in items(&project.json(&format!("{folder}/cell.json"))["houses"]) {
            rings.push(items(&house["footprint"][0]).map(|corner| origin.xz() + ground_point(corner)).collect());
        }
    }
    rings
}

fn assert_no_gap_at_borders(project: &Project, tiles: &[Tile]) {
    let houses = footprints(project);
    for (tile, next, axis) in neighbours(tiles) {
        let along = 2 - axis;
        let sides = [tile, next].map(|of| LEVELS.map(|level| edges_on(project, of, level, axis, next.origin[axis])));
        let even = (0..256).map(|quarter| tile.origin[along] + (f64::from(quarter) + 0.5) / 4.0);
        let at_vertices = sides.iter().flatten().flatten().flatten().map(|end| end[along]);
        for distance in even.chain(at_vertices) {
            let mut spot = next.origin;
            spot[along] = distance;
            if houses.iter().any(|ring| is_inside(ring, spot.xz())) {
                continue;
            }
            let height = |edges: &Vec<[DVec3; 2]>| {
                let covers = |[a, b]: &&[DVec3; 2]| (a[along] - distance) * (b[along] - distance) <= 0.0;
                let [a, b] = edges.iter().find(covers).unwrap_or_else(|| panic!("the ground has a gap at {spot}"));
                a.y + (b.y - a.y) * (distance - a[along]) / (b[along] - a[along])
            };
            let heights = Vec::from_iter(sides.iter().flatten().map(height));
            assert!(heights.iter().all(|other| (other - heights[0]).abs() < 1e-3), "a crack at {spot}: {heights:?}");
        }
    }
}

fn assert_ground_faces_up_and_never_overlaps(project: &Project, tiles: &[Tile]) {
    let ring_area = |ring: &Vec<DVec2>| ring_edges(ring).map(|[a, b]| a.perp_dot(b)).sum::<f64>().abs() / 2.0;
    let mut total: f64 = footprints(project).iter().map(ring_area).sum();
    for tile in tiles {
        let triangles = triangles(project, &format!("{}/lod0.glb", tile.folder), tile.origin);
        let areas = Vec::from_iter(triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0));
        assert!(areas.iter().all(|&area| area > -1e-4), "{} has a triangle that faces down", tile.folder);
        assert!(areas.iter().sum::<f64>() < SIDE * SIDE + 0.01, "{} overlaps itself", tile.folder);
        total += areas.iter().sum::<f64>();
    }
    assert!(total > tiles.len() as f64 * SIDE * SIDE - 0.01, "ground is missing outside the houses");
}

/// A character that collides with the drawn triangles is stopped by a steep one, even where the heights are gentle.
fn assert_no_false_wall(project: &Project, tiles: &[Tile]) {
    /// The highest edge that a capsule of radius 0.3 m rolls over, in metres.
    const ROLLED_OVER: f64 = 0.08;
    let mut world = housegen::runtime::World::new();
    for tile in tiles {
        world.load_ground(&project.read(&format!("{}/ground.bin", tile.folder))).unwrap();
    }
    let height = |point: DVec3| world.ground_height(point);
    for tile in tiles {
        for corners @ [a, b, c] in triangles(project, &format!("{}/lod0.glb", tile.folder), tile.origin) {
            let middle = (a + b + c) / 3.0;
            let rises = [DVec3::X, DVec3::Z].map(|axis| height(middle + axis * 0.05) - height(middle));
            let is_false_wall = (b - a).cross(c - a).normalize().y < 0.7 && DVec2::from(rises).length() < 0.04;
            let errors = ring_edges(&corners).map(|[from, to]| (from + to) / 2.0).map(|at| (at.y - height(at)).abs());
            assert!(!is_false_wall || errors.fold(0.0, f64::max) < ROLLED_OVER, "{corners:?}");
        }
    }
}

/// An edge's ends in a fixed order, as whole numbers that are equal only for equal points.
fn edge_key(edge: [DVec3; 2]) -> [[i64; 3]; 2] {
    let [a, b] = edge.map(|end| end.to_array().map(|metres| (metres * 4096.0).round() as i64));
    [a.min(b), a.max(b)]
}

fn assert_navigation_meshes_share_whole_edges(project: &Project, tiles: &[Tile]) {
    for (tile, next, axis) in neighbours(tiles) {
        let edges = [tile, next].map(|of| edges_on(project, of, "navmesh", axis, next.origin[axis]));
        let [ours, theirs] = edges.map(|edges| BTreeSet::from_iter(edges.into_iter().map(edge_key)));
        assert!(ours.intersection(&theirs).count() > 0);
        // An edge that runs along an obstacle on the other tile has no counterpart.
        let along = 2 - axis;
        for (edge, other) in ours.iter().flat_map(|edge| theirs.iter().map(move |other| (edge, other))) {
            let overlaps = edge[0][along].max(other[0][along]) < edge[1][along].min(other[1][along]);
            assert!(!overlaps || edge == other, "{edge:?} of {} overlaps {other:?} of {}", tile.folder, next.folder);
        }
    }
    let edges = |folder: &str, origin: DVec3| {
        let triangles = triangles(project, &format!("{folder}/navmesh.glb"), origin);
        BTreeSet::from_iter(triangles.iter().flat_map(|corners| ring_edges(corners)).map(edge_key))
    };
    let of_ground = BTreeSet::from_iter(tiles.iter().flat_map(|tile| edges(&tile.folder, tile.origin)));
    for (folder, origin) in cells(project) {
        let houses = items(&project.json(&format!("{folder}/cell.json"))["houses"]).len();
        assert!(edges(&folder, origin).intersection(&of_ground).count() >= houses, "a door of {folder} is not joined");
    }
}

fn assert_no_prop_in_a_way(project: &Project, tiles: &[Tile]) {
    let mut ways = Vec::new();
    let mut outlines = Vec::new();
    for tile in tiles {
        for way in items(&project.json(&format!("{}/tile.json", tile.folder))["ways"]) {
            let points = Vec::from_iter(items(&way["points"]).map(|at| tile.origin.xz() + ground_point(at)));
            ways.extend(points.array_windows().map(|&ends| (ends, way["width"].as_f64().unwrap() / 2.0)));
        }
        for solid in items(&project.json(&format!("{}/collision.json", tile.folder))["boxes"]) {
            let half = point(&solid["half"]);
            let rotation = solid.get("rotation").map_or(DQuat::IDENTITY, |list| DQuat::from_slice(&numbers(list)));
            let corner = |[x, z]: [f64; 2]| point(&solid["center"]) + rotation * (half * DVec3::new(x, 0.0, z));
            let corners =
                [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|at| (tile.origin + corner(at)).xz());
            outlines.push((solid["key"].clone(), corners));
        }
    }
    assert!(ways.len() >= 16 && outlines.len() >= 50, "{} ways and {} boxes", ways.len(), outlines.len());
    for (key, corners) in &outlines {
        let samples =
            ring_edges(corners).flat_map(|[a, b]| (0..8).map(move |eighth| a.lerp(b, f64::from(eighth) / 8.0)));
        for sample in samples {
            let is_in_way = |&(ends, half_width)| nearest_on_segment(ends, sample).distance(sample) < half_width - 0.01;
            assert!(!ways.iter().any(is_in_way), "{key} stands in a way at {sample}");
        }
    }
}

fn assert_within_budget(project: &Project, tiles: &[Tile]) {
    for tile in tiles {
        let [near, far] = ["lod0", "far"].map(|level| project.gltf(&format!("{}/{level}.glb", tile.folder)));
        let primitives =
            |gltf: &Value| Vec::from_iter(items(&gltf["meshes"]).flat_map(|mesh| items(&mesh["primitives"])).cloned());
        assert!(primitives(&near).len() <= 5 && primitives(&far).len() == 1, "{} has too many draws", tile.folder);
        let indices =
            |primitive: &Value| near["accessors"][primitive["indices"].as_u64().unwrap() as usize]["count"].as_u64();
        assert!(primitives(&near).iter().filter_map(indices).sum::<u64>() <= 3 * 25_000);
    }
}

fn assert_sound(project: &Project) {
    let tiles = tiles(project);
    assert!(tiles.len() >= 4);
    assert_no_gap_at_borders(project, &tiles);
    assert_ground_faces_up_and_never_overlaps(project, &tiles);
    assert_no_false_wall(project, &tiles);
    assert_navigation_meshes_share_whole_edges(project, &tiles);
    assert_no_prop_in_a_way(project, &tiles);
    assert_within_budget(project, &tiles);
}

#[test]
fn a_door_on_a_tiles_border_or_corner_is_joined_to_the_ground() {
    let mut houses = Vec::new();
    // Each door's middle lies on the line x = 0, or a little to one side. The first street edge lies near z = 0 too.
    for (index, aside) in (0..).zip([0.0, 0.0, 0.004, -0.01, 0.03, -0.09, 0.16]) {
        houses.push(json!({
            "name": format!("house {index}"),
            "position": [aside - 5.0, 0, 17.0 * f64::from(index) - 7.0],
            "wings": [{ "size": [4, 3] }],
            "doors": [{ "square": [2, 2], "side": "south" }],
        }));
    }
    let project = Project::of(&json!(houses));
    project.run(&["bake", "plan.json", "--verify"]).exits(0);
    assert_eq!(project.json("out/faults.json")["faults"], json!([]));
    assert_navigation_meshes_share_whole_edges(&project, &tiles(&project));
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..config(3) })]

    #[test]
    fn level_ground_has_no_gap_and_no_prop_in_a_way(seed in 0..10_000u32, has_streets: bool) {
        assert_sound(&baked_town(seed, 0.0, has_streets));
    }

    #[test]
    fn graded_hills_have_no_gap_and_no_prop_in_a_way(seed in 0..10_000u32, slope in 0.05..0.4) {
        assert_sound(&baked_town(seed, slope, true));
    }
}
