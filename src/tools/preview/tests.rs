use glam::DVec3;
use serde_json::json;

use glam::Vec3;

use super::folder::OnDisk;
use super::*;
use crate::pipeline::Bake;
use crate::pipeline::render::InMemory;
use crate::pipeline::render::stage::{LitPanes, Source};
use crate::support::mesh::Mesh;
use crate::testing;

fn two_houses() -> Bake {
    let house = |name, x| json!({ "name": name, "position": [x, 3, -500], "rotation": 20, "wings": [{ "size": [3, 2], "storeys": 2 }] });
    testing::prepare(&json!([house("a", 1030), house("b", 1045)])).unwrap()
}

fn small(hour: f64, level: Level) -> Settings {
    Settings { size: Some([96, 72]), hour, level, ..Settings::default() }
}

#[test]
fn a_bake_looks_the_same_in_memory_and_on_disk() {
    let (bake, folder) = (two_houses(), tempfile::tempdir().unwrap());
    bake.write(folder.path(), || ()).unwrap();
    let (memory, disk) = (Stage::new(InMemory::new(&bake)), Stage::new(OnDisk::open(folder.path()).unwrap()));
    for settings in
        [small(12.0, Level::Lod0), small(23.0, Level::Lod0), small(23.0, Level::Lod2), small(12.0, Level::Far)]
    {
        let one = memory.house(Some("b"), None, &[], &settings).unwrap().0.0;
        let other = disk.house(Some("b"), None, &[], &settings).unwrap().0.0;
        // A file rounds its vertex colours.
        let differing = one.iter().zip(other.iter()).filter(|(one, other)| one.abs_diff(**other) > 2).count();
        assert!(differing < 10, "{differing} bytes with {settings:?}");
    }
}

#[test]
fn the_panes_that_glow_are_those_that_the_runtime_lights() {
    let (bake, folder) = (two_houses(), tempfile::tempdir().unwrap());
    bake.write(folder.path(), || ()).unwrap();
    let stage = Stage::new(OnDisk::open(folder.path()).unwrap());
    let found = stage.find(None).unwrap();
    let pieces = stage.0.pieces(found.cell, Level::Lod0).unwrap();
    for hour in [12.0, 18.0, 5.9] {
        let (lit, mut glass) = (LitPanes::new(&found.world, found.cell, hour), Mesh::default());
        for piece in pieces.iter() {
            let changed =
                lit.split(piece, |_| true).into_iter().filter(|(_, own)| own.emission != piece.material.emission);
            changed.for_each(|(mesh, _)| glass.append(&mesh));
        }
        let panes: Vec<Vec3> = found.world.lit_panes(hour).map(|pane| found.local(pane.position)).collect();
        let patches: Vec<_> = glass.patches().iter().map(|patch| patch.bounds().grown(0.05)).collect();
        assert_eq!(panes.is_empty(), hour == 12.0);
        assert!(panes.iter().all(|&pane| patches.iter().any(|patch| patch.contains(pane))));
        assert!(patches.iter().all(|patch| panes.iter().any(|&pane| patch.contains(pane))));
    }
}

#[test]
fn a_pin_stands_at_its_place() {
    let bake = two_houses();
    let stage = Stage::new(InMemory::new(&bake));
    let from_above =
        Settings { size: Some([160, 160]), azimuth: Some(0.0), elevation: Some(90.0), ..Settings::default() };
    let column_of_pin = |x: f32| {
        let pin = DVec3::from(bake.first_house().site.place(Vec3::new(x, 0.2, 2.0)).at);
        let picture = stage.house(Some("a"), Some(0), &[pin], &from_above).unwrap().0.0;
        let red = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [235, 30, 60]);
        let columns: Vec<u32> = red.map(|(column, ..)| column).collect();
        columns.iter().sum::<u32>() / columns.len() as u32
    };
    // The house is 6 m wide, and its door is toward the eye.
    let [west, middle, east] = [0.0, 3.0, 6.0].map(column_of_pin);
    assert!(west < 40 && middle.abs_diff(80) < 8 && east > 120, "{west}, {middle}, {east}");
}
