//! `housegen preview`.

use image::RgbImage;
use serde_json::{Value, json};

use super::project::Project;

fn house(name: &str, x: i32) -> Value {
    json!({ "name": name, "position": [x, 0, 10], "cellar": true, "wings": [{ "size": [4, 3], "storeys": 2 }] })
}

fn baked(plans: &[Value]) -> Project {
    let project = Project::of(&plans.into());
    project.bake().exits(0);
    project
}

fn draw(project: &Project, flags: &[&str]) -> RgbImage {
    project.run(&[&["preview", "--size", "96x64"], flags].concat()).exits(0);
    image::load_from_memory(&project.read("preview.png")).unwrap().into_rgb8()
}

fn brightness(picture: &RgbImage) -> usize {
    picture.iter().map(|&byte| usize::from(byte)).sum::<usize>() / picture.len()
}

#[test]
fn with_no_flags_it_draws_the_street_under_a_sky() {
    let project = baked(&[house("a", 10), house("b", 22)]);
    assert_eq!(project.run(&["preview", "out"]).exits(0).stdout, "Drew preview.png, 1600 x 900\n");
    let picture = image::load_from_memory(&project.read("preview.png")).unwrap().into_rgb8();
    let [sky_red, _, sky_blue] = picture.get_pixel(0, 0).0;
    let [_, green, blue] = picture.get_pixel(0, 400).0;
    assert!(sky_blue > sky_red && green > blue);
}

#[test]
fn each_view_level_and_hour_is_its_own_picture_whatever_the_jobs() {
    let project = baked(&[house("a", 10), house("b", 22)]);
    let views: [&[&str]; 12] = [
        &[],
        &["--night"],
        &["--hour", "7"],
        &["--level", "lod1"],
        &["--level", "lod2"],
        &["--level", "far"],
        &["--view", "house"],
        &["--house", "b"],
        &["--house", "b", "--azimuth", "-90", "--elevation", "40", "--zoom", "2"],
        &["--view", "cutaway"],
        &["--storey", "1", "--night"],
        &["--storey", "-1"],
    ];
    let pictures = views.map(|flags| draw(&project, &[flags, &["--jobs", "1"]].concat()));
    for (index, flags) in views.into_iter().enumerate() {
        assert!(!pictures[..index].contains(&pictures[index]), "{flags:?}");
    }
    for index in [0, 1, 10] {
        assert!(pictures[index] == draw(&project, &[views[index], &["--jobs", "5"]].concat()), "{:?}", views[index]);
    }
    let is_candlelit = |&image::Rgb([red, _, blue]): &image::Rgb<u8>| red > 150 && blue < red - 40;
    assert!(brightness(&pictures[1]) * 2 < brightness(&pictures[0]));
    assert!(pictures[1].pixels().any(is_candlelit));
}

#[test]
fn a_house_is_drawn_alone_and_a_street_with_the_next_cell() {
    let name = "../<b>é\"";
    // The ground round a house, and its light, depend on its neighbours.
    let baked = |houses: &[Value]| {
        let project = Project::of(&json!(houses));
        project.run(&["bake", "plan.json", "--ground", "none", "--light", "none"]).exits(0);
        project
    };
    let alone = baked(&[house(name, 54)]);
    let in_town = baked(&[house("!", 20), house(name, 54), house("c", 66)]);
    assert!(draw(&alone, &["--house", name]) == draw(&in_town, &["--house", "../<b>e\u{301}\""]));
    let near = baked(&[house(name, 54), house("c", 66)]);
    let wide = ["--view", "street", "--house", name, "--zoom", "0.3"];
    assert!(draw(&alone, &wide) != draw(&near, &wide));
}

#[test]
fn a_texture_in_its_own_file_looks_as_it_does_embedded() {
    let project = baked(&[house("a", 10)]);
    let embedded = draw(&project, &[]);
    project.copy_kit(|manifest| manifest["embed_up_to"] = 0.into());
    project.run(&["bake", "plan.json", "--kit", "kit"]).exits(0);
    assert!(project.path("out/textures").exists() && draw(&project, &[]) == embedded);
    std::fs::remove_dir_all(project.path("out/textures")).unwrap();
    project.run(&["preview"]).exits(2).complains(&["out/textures/", "it is not there", "bake again"]);
}

#[test]
fn a_member_sheet_needs_no_bake_and_shows_each_name() {
    let project = Project::new();
    let sheet = |name: &str| {
        project.copy_kit(|manifest| {
            manifest["members"].as_array_mut().unwrap().retain(|member| member["kind"] == "chimney");
            manifest["members"][0]["name"] = name.into();
            manifest.as_object_mut().unwrap().remove("extends");
        });
        project.run(&["preview", "--kit", "kit/kit.json"]).exits(0);
        image::load_from_memory(&project.read("preview.png")).unwrap().into_rgb8()
    };
    let one = sheet("a1");
    let other = sheet("a2");
    let changed = one.pixels().zip(other.pixels()).filter(|(one, other)| one != other).count();
    assert!((10..200).contains(&changed), "one letter changed {changed} pixels");
    project.run(&["preview", "--view", "members", "--size", "200x200"]).exits(2).complains(&["do not fit"]);
    project.run(&["preview", "--kit", "kit", "--level", "far"]).exits(2).complains(&["no `far` level"]);
    project.write("kit/kit.json", "{");
    project.run(&["preview", "--kit", "kit"]).exits(2).complains(&["error[syntax]", "kit.json:1"]);
}

#[test]
fn bad_requests_say_what_to_do_and_write_nothing() {
    let project = baked(&[house("bakery", 10)]);
    let before = project.digest(".");
    for (flags, phrase) in [
        (&["nowhere"][..], "not a baked folder"),
        (&["--house", "bakry"], "did you mean `bakery`?"),
        (&["--storey", "2"], "from -1 to 1"),
        (&["--view", "street", "--storey", "0"], "--storey is for"),
        (&["--view", "house", "--kit", "kit"], "--kit is for"),
        (&["--size", "0x9"], "like 1600x900"),
        (&["--hour", "nan"], "from 0 to 24"),
        (&["--size", "16x16", "--out", "plan.json"], ".png or .jpg"),
    ] {
        project.run(&[&["preview"], flags].concat()).exits(2).complains(&[phrase]);
    }
    assert_eq!(project.digest("."), before);
    project.write("out/cells/0_0/lod0.glb", &project.read("out/cells/0_0/lod0.glb")[..5000]);
    project.run(&["preview"]).exits(2).complains(&["lod0.glb", "bake again"]);
}

#[test]
fn the_default_name_spares_an_artists_picture_and_a_given_name_picks_the_format() {
    let project = baked(&[house("a", 10)]);
    project.write("preview.png", "mine");
    project.run(&["preview", "--size", "16x16"]).exits(2).complains(&["preview.png", "--out"]);
    assert_eq!(project.read("preview.png"), b"mine");
    project.run(&["preview", "--size", "16x16", "--out", "new/a.JPG"]).exits(0);
    assert_eq!(image::guess_format(&project.read("new/a.JPG")).unwrap(), image::ImageFormat::Jpeg);
}

#[test]
fn the_view_from_eye_height_has_sky_above_and_the_baked_street_below() {
    let street = |surface: &str| json!({ "points": [[0, 22], [60, 22]], "width": 8, "surface": surface });
    let greenness = ["paving", "grass"].map(|surface| {
        let project = Project::of(&json!({ "houses": [house("a", 20)], "streets": [street(surface)] }));
        project.bake().exits(0);
        let picture = draw(&project, &["--at", "5,22", "--azimuth", "270"]);
        let [top, bottom] = [0, picture.height() - 1].map(|row| picture.get_pixel(picture.width() / 2, row).0);
        assert!(top[2] > top[0], "the sky is blue: {top:?}");
        i32::from(bottom[1]) - i32::from(bottom[2])
    });
    assert!(greenness[1] > greenness[0] + 20, "{greenness:?}");
}
