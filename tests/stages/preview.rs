//! The renderer, and its reader of baked levels.

use glam::{DVec3, Vec3};
use housegen::internal::testing::TestBake;
use housegen::internal::testing::format::gltf::level::LevelHeader;
use housegen::internal::testing::pipeline::render::InMemory;
use housegen::internal::testing::pipeline::render::TownRenderer;
use housegen::internal::testing::pipeline::render::{LitPanes, TownSource};
use housegen::internal::testing::pipeline::store;
use housegen::internal::testing::stages::encode::CellFile;
use housegen::internal::testing::support::mesh::Mesh;
use housegen::internal::testing::tools::preview::OnDisk;
use housegen::internal::testing::tools::preview::*;
use housegen::runtime::Level;
use serde_json::json;

use crate::common;

fn two_houses() -> TestBake {
    let house = |name, x| json!({ "name": name, "position": [x, 3, -500], "rotation": 20, "wings": [{ "size": [3, 2], "storeys": 2 }] });
    common::prepare(&json!([house("a", 1030), house("b", 1045)])).unwrap()
}

fn small(hour: f64, level: Level) -> Settings {
    let mut settings = Settings::default();
    settings.size = Some([96, 72]);
    settings.hour = hour;
    settings.level = level;
    settings
}

fn pixels(picture: Picture) -> image::RgbImage {
    image::load_from_memory(&picture.png()).unwrap().into_rgb8()
}

#[test]
fn a_bake_looks_the_same_in_memory_and_on_disk() {
    let bake = two_houses();
    let folder = tempfile::tempdir().unwrap();
    bake.write(folder.path(), || ()).unwrap();
    let memory = TownRenderer::new(InMemory::new(&bake));
    let disk = TownRenderer::new(OnDisk::open(folder.path()).unwrap());
    for settings in
        [small(12.0, Level::Lod0), small(23.0, Level::Lod0), small(23.0, Level::Lod2), small(12.0, Level::Far)]
    {
        let one = pixels(memory.house(Some("b"), None, &[], &settings).unwrap());
        let other = pixels(disk.house(Some("b"), None, &[], &settings).unwrap());
        // The pictures may differ a little, since a file rounds its vertex colours.
        let differing = one.iter().zip(other.iter()).filter(|(one, other)| one.abs_diff(**other) > 2).count();
        assert!(differing < 10, "{differing} bytes with {settings:?}");
    }
}

#[test]
fn the_panes_that_glow_are_those_that_the_runtime_lights() {
    let bake = two_houses();
    let folder = tempfile::tempdir().unwrap();
    bake.write(folder.path(), || ()).unwrap();
    let renderer = TownRenderer::new(OnDisk::open(folder.path()).unwrap());
    let found = renderer.find(None).unwrap();
    let meshes = renderer.0.level_meshes(found.cell, Level::Lod0).unwrap();
    for hour in [12.0, 18.0, 5.9] {
        let lit = LitPanes::new(&found.world, found.cell, hour);
        let mut glass = Mesh::default();
        for traced in meshes.iter() {
            for (mesh, material) in lit.split(traced, |_| true) {
                if material.emission != traced.material.emission {
                    glass.append(&mesh);
                }
            }
        }
        let panes: Vec<Vec3> = found.world.lit_panes(hour).map(|pane| found.local(pane.position)).collect();
        let patches: Vec<_> = glass.connected_components().iter().map(|patch| patch.bounds().grown(0.05)).collect();
        assert_eq!(panes.is_empty(), hour == 12.0);
        assert!(panes.iter().all(|&pane| patches.iter().any(|patch| patch.contains(pane))));
        assert!(patches.iter().all(|patch| panes.iter().any(|&pane| patch.contains(pane))));
    }
}

/// Reads all of a level that needs no other file, and checks what the reader promises of its indices.
fn count_triangles(bytes: &[u8]) -> Result<usize, String> {
    let level = LevelHeader::parse(bytes)?.open(Vec::new())?;
    for slot in level.materials.iter().flat_map(|material| material.slots()) {
        level.texture(slot.texture)?;
    }
    let mut triangles = 0;
    for node in level.mesh_nodes()? {
        for primitive in level.primitives(node.mesh)? {
            let primitive = primitive?;
            let geometry = &primitive.geometry;
            let vertices = geometry.positions.len();
            assert!(primitive.material < level.materials.len());
            assert!(geometry.normals.len() == vertices && geometry.colors.len() == vertices);
            assert!(geometry.indices.iter().all(|&index| (index as usize) < vertices));
            assert!(primitive.merged_traces()?.iter().all(|trace| trace.house < level.houses.len()));
            triangles += geometry.indices.len() / 3;
        }
    }
    Ok(triangles)
}

#[test]
fn a_damaged_level_is_refused_or_safe_to_draw() {
    let bake = two_houses();
    let folder = tempfile::tempdir().unwrap();
    bake.write(folder.path(), || ()).unwrap();
    let cell = bake.first_house().site.cell;
    let bytes = std::fs::read(store::cell_path(folder.path(), cell, CellFile::Far)).unwrap();
    assert!(count_triangles(&bytes).unwrap() > 0);
    assert!((0..bytes.len()).step_by(7).all(|length| count_triangles(&bytes[..length]).is_err()));

    // Each digit of the JSON is changed in turn, which breaks every count, offset and index.
    let json_end = bytes.windows(4).position(|word| word == b"BIN\0").unwrap();
    let mut refusals = 0;
    for at in (0..json_end).filter(|&at| bytes[at].is_ascii_digit()) {
        for digit in *b"019" {
            let mut damaged = bytes.clone();
            damaged[at] = digit;
            refusals += usize::from(count_triangles(&damaged).is_err());
        }
    }
    assert!(refusals > 50, "{refusals}");
}

#[test]
fn a_pin_stands_at_its_place() {
    let bake = two_houses();
    let renderer = TownRenderer::new(InMemory::new(&bake));
    let mut from_above = Settings::default();
    from_above.size = Some([160, 160]);
    from_above.azimuth = Some(0.0);
    from_above.elevation = Some(90.0);
    let column_of_pin = |x: f32| {
        let pin = DVec3::from(bake.first_house().site.place(Vec3::new(x, 0.2, 2.0)).at);
        let picture = pixels(renderer.house(Some("a"), Some(0), &[pin], &from_above).unwrap());
        let red = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [235, 30, 60]);
        let columns: Vec<u32> = red.map(|(column, ..)| column).collect();
        columns.iter().sum::<u32>() / columns.len() as u32
    };
    // The house is 6 m wide, and its door is toward the eye.
    let [west, middle, east] = [0.0, 3.0, 6.0].map(column_of_pin);
    assert!(west < 40 && middle.abs_diff(80) < 8 && east > 120, "{west}, {middle}, {east}");
}
