//! A GeoTIFF as the height map of an imported town.

use std::io::Cursor;

use serde_json::json;
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

use super::project::{Project, items, numbers};

const SIDE: u32 = 60;
const NO_DATA: f32 = -9999.0;

/// A raster whose north-west corner is at `corner`, and which rises by a metre from each column to the next.
fn geotiff(key: [u16; 2], corner: [f64; 2], step: f64) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<Gray32Float>(SIDE, SIDE).unwrap();
    image.rows_per_strip(7).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[step, step, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner[0], corner[1], 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[1, 1, 0, 1, key[0], 0, 1, key[1]][..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "-9999").unwrap();
    let height = |index: u32| if index < SIDE * 5 { NO_DATA } else { 400.0 + (index % SIDE) as f32 };
    image.write_data(&Vec::from_iter((0..SIDE * SIDE).map(height))).unwrap();
    bytes.into_inner()
}

/// A project with a house of 4 x 4 m whose middle is at 16.4 degrees east and 48.2 north.
fn with_house() -> Project {
    let ring =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [16.4 + x * 0.000_027, 48.2 + y * 0.000_018]);
    let project = Project::new();
    project.write("map.geojson", json!({ "type": "Polygon", "coordinates": [ring] }).to_string());
    project
}

#[test]
fn a_house_stands_at_the_height_of_its_own_place_in_any_system() {
    // In each raster, the house is in the middle of column 30. In UTM zone 33 it is at 604,028.3 and 5,339,477.3.
    let in_degrees = geotiff([2048, 4326], [16.4 - 30.5 * 0.0005, 48.215], 0.0005);
    let in_metres = geotiff([3072, 32633], [604_028.3 - 30.5 * 40.0, 5_340_600.0], 40.0);
    for raster in [in_degrees, in_metres] {
        let project = with_house();
        project.write("hills.tif", raster);
        project
            .run(&["import", "map.geojson", "--heightmap", "hills.tif", "--origin=16.402,48.201", "--out", "town.json"])
            .exits(0);
        project.run(&["bake", "town.json", "--heightmap", "hills.tif", "--verify"]).exits(0);
        let world = project.json("out/world.json");
        let cell = items(&world["cells"]).next().unwrap()["name"].as_str().unwrap();
        let height = numbers(&project.json(&format!("out/cells/{cell}/plans.json"))["houses"][0]["position"])[1];
        assert!((height - 430.05).abs() < 0.05, "{height}");
    }
}

#[test]
fn a_raster_that_cannot_be_placed_is_refused() {
    let project = with_house();
    project.write("elsewhere.tif", geotiff([2048, 4326], [10.0, 50.0], 0.0005));
    project.write("own-grid.tif", geotiff([3072, 32767], [0.0, 0.0], 1.0));
    project.write("text.tif", "heights");
    project.write("plain.json", r#"{ "wings": [{ "size": [2, 2] }] }"#);
    for (file, complaint) in
        [("elsewhere.tif", "no height under the town"), ("own-grid.tif", "gdalwarp"), ("text.tif", "cannot read")]
    {
        project
            .run(&["import", "map.geojson", "--heightmap", file, "--out", "town.json"])
            .exits(2)
            .complains(&[complaint]);
    }
    project.run(&["bake", "plain.json", "--heightmap", "elsewhere.tif"]).exits(2).complains(&["`origin`"]);
}

#[test]
fn a_house_beyond_the_edge_of_the_raster_is_reported() {
    let project = Project::new();
    project.write("hills.tif", geotiff([3072, 32633], [604_000.0, 5_340_000.0], 2.0));
    let house = |name: &str, x: i32| json!({ "name": name, "position": [x, 0, 60], "wings": [{ "size": [2, 2] }] });
    let origin = json!({ "crs": "EPSG:32633", "at": [604_000, 5_340_000] });
    project.write("town.json", json!({ "origin": origin, "houses": [house("on", 60), house("off", 200)] }).to_string());
    project.run(&["bake", "town.json", "--heightmap", "hills.tif"]).exits(0).complains(&[
        "off-height-map",
        "1 place",
        "\"off\"",
    ]);
}
