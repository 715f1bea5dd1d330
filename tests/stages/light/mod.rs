//! The baked light and the palette, as the baked files hold them.

mod palette;
mod surfaces;

use std::path::Path;
use std::sync::LazyLock;

use glam::{DVec3, Vec4, dvec3};
use housegen::Options;
use housegen::internal::testing::TestBake;
use housegen::runtime::{Room, World};
use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{self, plans};
use surfaces::{MIDDLE, Surfaces, Triangle};

/// The weights of a triangle's corners, of the middles of its edges and of its own middle.
const SAMPLES: [DVec3; 7] =
    [DVec3::X, DVec3::Y, DVec3::Z, dvec3(0.5, 0.5, 0.0), dvec3(0.0, 0.5, 0.5), dvec3(0.5, 0.0, 0.5), MIDDLE];

fn bake(plans: &Value) -> Result<TempDir, TestCaseError> {
    common::bake(plans).map_err(|faults| plans::pass_over(&faults))
}

fn cell(out: &Path, level: &str) -> Surfaces {
    Surfaces::read(&out.join("cells/0_0").join(level), DVec3::ZERO)
}

fn world(out: &Path) -> World {
    let mut world = World::new();
    world.load(&std::fs::read(out.join("cells/0_0/rooms.bin")).unwrap()).unwrap();
    world.load_ground(&std::fs::read(out.join("ground/0_0/ground.bin")).unwrap()).unwrap();
    world
}

/// The built-in kit with red lamps, but for its hearths, which are blue.
static BLUE_HEARTHS: LazyLock<TestBake> = LazyLock::new(|| {
    let others = [include_str!("../../../kit/furniture.json"), include_str!("../../../kit/outdoors.json")];
    let others = others.map(|text| serde_json::from_str::<Value>(text).unwrap());
    common::prepare_changed(&json!({ "wings": [{ "size": [2, 2] }] }), Options::default(), |members| {
        members.extend(others.iter().flat_map(|manifest| manifest["members"].as_array().unwrap()).cloned());
        for member in members {
            let color = if member["fits"] == "hearth" { [0, 0, 1] } else { [1, 0, 0] };
            let sockets = member.get_mut("sockets").and_then(Value::as_array_mut).into_iter().flatten();
            sockets.filter(|socket| socket["kind"] == "light").for_each(|socket| socket["color"] = json!(color));
        }
    })
});

/// The keys of the rooms that have a blue lamp, and of those that can be reached from them without opening a door.
fn open_to_a_hearth(world: &World) -> Vec<&str> {
    let has_hearth = |room: &Room| room.fixtures().any(|fixture| fixture.light == Some([0.0, 0.0, 1.0]));
    let mut waiting = Vec::from_iter(world.rooms().filter(has_hearth));
    let mut keys = Vec::new();
    while let Some(room) = waiting.pop() {
        if !keys.contains(&room.key()) {
            keys.push(room.key());
            waiting.extend(
                room.portals().filter(|portal| portal.door.is_none()).filter_map(|portal| world.room(portal.to)),
            );
        }
    }
    keys
}

/// The greatest step in the light across any edge between two triangles in one plane, where that edge shows. Returns it
/// with its place, and the number of edges.
fn worst_seam(surfaces: &Surfaces, world: &World) -> (f32, DVec3, usize) {
    let mut steps = Vec::new();
    for triangle in &surfaces.triangles {
        for weights in &SAMPLES[3..6] {
            let point = triangle.point(*weights);
            let outward = (point - triangle.point(MIDDLE)).normalize();
            // Behind a wall or a jamb, the surfaces of two rooms meet unseen.
            let is_blocked =
                |gap: f64, way: DVec3| world.cast_ray(point + triangle.normal * gap - way * 0.3, way, 0.6).is_some();
            let is_hidden = [0.03, 0.2].iter().any(|&gap| is_blocked(gap, outward) || is_blocked(gap, -outward));
            if let Some(light) =
                surfaces.light_at(point + outward * 0.002, triangle.normal, 0.001).filter(|_| !is_hidden)
            {
                steps.push(((light - surfaces.light(triangle, *weights)).x.abs(), point));
            }
        }
    }
    let (step, point) = steps.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    (step, point, steps.len())
}

proptest! {
    #![proptest_config(crate::common::seeded::config(6))]

    #[test]
    fn no_daylight_leaks_into_a_house_whose_windows_are_walled_up(plan in plans::dwelling()) {
        let sky_indoors = |out: &Path| {
            let surfaces = cell(out, "lod0.glb");
            let indoors = surfaces.triangles.iter().filter(|triangle| triangle.is_in_room);
            indoors.flat_map(|triangle| SAMPLES.map(|weights| surfaces.light(triangle, weights).x)).fold(0.0, f32::max)
        };
        let glazed = bake(&plan)?;
        let mut frozen: Value = serde_json::from_slice(&std::fs::read(glazed.path().join("cells/0_0/plans.json"))?)?;
        for floor in frozen["houses"][0]["floors"].as_array_mut().unwrap() {
            floor.as_object_mut().unwrap().remove("windows");
        }
        prop_assert!(sky_indoors(glazed.path()) > 0.3);
        let leak = sky_indoors(bake(&frozen)?.path());
        prop_assert!(leak < 1.0 / 255.0, "{leak}");
    }

    #[test]
    fn a_hearth_lights_nothing_beyond_a_wall_a_floor_or_a_door(plan in plans::dwelling()) {
        let out = tempfile::tempdir()?;
        BLUE_HEARTHS.with_other_plans(&plan.to_string()).map_err(|faults| plans::pass_over(&faults))?.write(out.path(), || ()).unwrap();
        let (surfaces, world) = (cell(out.path(), "lod0.glb"), world(out.path()));
        let lit_rooms = open_to_a_hearth(&world);
        // The light of two rooms is blended across a threshold, so that an open door shows no edge on the floor.
        let doors = Vec::from_iter(world.rooms().flat_map(Room::portals).filter(|portal| portal.door.is_some()));
        let is_at_a_door = |point: DVec3| doors.iter().any(|door| {
            let offset = point - door.center;
            offset.dot(door.outward).abs() < 0.5 && offset.with_y(0.0).length() < door.width / 2.0 + 0.75
        });
        let mut brightest = 0.0;
        for triangle in &surfaces.triangles {
            let samples = SAMPLES.into_iter().filter(|&weights| !is_at_a_door(triangle.point(weights)));
            let room = world.room_at(triangle.point(MIDDLE) + triangle.normal * 0.05).map(Room::key);
            // The lit windows give the shell some blue, at under 0.6 of their red in sRGB.
            let of_windows = if triangle.is_in_room { 0.0 } else { 0.6 };
            let lights = samples.map(|weights| surfaces.light(triangle, weights));
            let blue = lights.map(|light| light.w - of_windows * light.y).fold(0.0, f32::max);
            if room.is_some_and(|room| lit_rooms.contains(&room)) {
                brightest = blue.max(brightest);
            } else if room.is_some() || !triangle.is_in_room {
                // Very dim light on a vertex is given the usual colour of a lamp, which has some blue.
                prop_assert!(blue < 4.0 / 255.0, "{blue} at {} in {room:?}", triangle.point(MIDDLE));
            }
        }
        prop_assume!(!lit_rooms.is_empty());
        prop_assert!(brightest > 0.2);
        for room in world.rooms().filter(|room| !lit_rooms.contains(&room.key())) {
            prop_assert_eq!(world.light_at(room.stand() + DVec3::Y).lamps[2], 0.0);
        }
    }

    #[test]
    fn no_seam_shows_between_members(plan in plans::dwelling()) {
        let out = bake(&plan)?;
        let surfaces = cell(out.path(), "lod0.glb");
        let (step, point, edges) = worst_seam(&surfaces, &world(out.path()));
        prop_assert!(edges > 10 && step < 0.04, "{step} at {point}");
    }

    #[test]
    fn an_outer_wall_has_the_same_light_at_every_level(plan in plans::house()) {
        let out = bake(&plan)?;
        let near = cell(out.path(), "lod0.glb");
        for level in ["lod1.glb", "lod2.glb", "far.glb"] {
            let far = cell(out.path(), level);
            let walls = near.triangles.iter().filter(|triangle| !triangle.is_in_room && triangle.normal.y.abs() < 0.1);
            let pops = Vec::from_iter(walls.filter_map(|wall| {
                Some((far.light_at(wall.point(MIDDLE), wall.normal, 0.02)? - near.light(wall, MIDDLE)).x.abs())
            }));
            let mean = pops.iter().sum::<f32>() / pops.len() as f32;
            prop_assert!(mean < 0.02, "{mean} in {level}");
        }
    }
}

#[test]
fn no_seam_shows_between_tiles_where_a_house_shades_their_border() {
    let house = json!({ "position": [53, 0, 20], "rotation": 20, "wings": [{ "size": [4, 4], "storeys": 3 }] });
    let out = common::bake(&house).unwrap();
    let [west, east] = [("0_0", 0.0), ("1_0", 64.0)]
        .map(|(name, x)| Surfaces::read(&out.path().join("ground").join(name).join("lod0.glb"), DVec3::X * x));
    let on_ground = |tile: &Surfaces, x, z| tile.light_at(dvec3(x, 0.0, z), DVec3::Y, 0.3);
    let on_border = (0..200).map(|step| 5.0 + 0.17 * f64::from(step));
    let pairs: Vec<(Vec4, Vec4)> =
        on_border.filter_map(|z| on_ground(&west, 63.999, z).zip(on_ground(&east, 64.001, z))).collect();
    assert!(pairs.len() > 100 && pairs.iter().any(|(west, _)| west.x < 0.85));
    assert!(pairs.iter().all(|(west, east)| west.abs_diff_eq(*east, 0.01)), "{pairs:?}");
}

#[test]
fn daylight_falls_off_from_a_window_and_a_cellar_is_dark() {
    let out = common::bake(&json!({
        "position": [20, 0, 20],
        "wings": [{ "size": [6, 3] }],
        "cellar": true,
        "furnished": false,
        "doors": [{ "square": [5, 2], "side": "south" }],
        "floors": [{ "storey": 0, "rooms": ["hhhhhh", "hhhhhh", "hhhhhh"], "exact": true, "windows": [{ "square": [0, 2], "side": "west" }] }],
    }))
    .unwrap();
    let (surfaces, world) = (cell(out.path(), "lod0.glb"), world(out.path()));
    let on_floor = [21.5, 24.5, 27.5].map(|x| surfaces.light_at(dvec3(x, 0.2, 25.0), DVec3::Y, 0.01).unwrap().x);
    let in_air = [21.5, 24.5, 27.5].map(|x| world.light_at([x, 1.2, 25.0]).sky);
    for [near, middle, far] in [on_floor, in_air] {
        assert!(near > 0.4 && near > middle + 0.1 && middle > far, "{near} {middle} {far}");
    }
    let street = world.light_at([26.0, 1.2, 40.0]).sky;
    assert!(street > 0.6 && world.light_at([26.0, 1.2, 26.4]).sky < street - 0.1);
    assert!(in_air[0] < street, "{in_air:?} {street}");
    for cellar in world.rooms().filter(|room| room.storey() < 0) {
        assert!(world.light_at(cellar.stand() + DVec3::Y).sky < 0.02 * street);
    }
}

#[test]
fn a_narrow_lane_is_darker_than_an_open_wall() {
    let house = |name: &str, x: i32| json!({ "name": name, "position": [x, 0, 20], "wings": [{ "size": [4, 5], "storeys": 3 }] });
    let out = common::bake(&json!([house("west", 10), house("east", 20)])).unwrap();
    let surfaces = cell(out.path(), "lod1.glb");
    let [in_lane, in_open] = [18.0, 28.0].map(|x| surfaces.light_at(dvec3(x, 2.6, 25.1), DVec3::X, 0.03).unwrap().x);
    assert!(in_lane < 0.6 * in_open, "{in_lane} {in_open}");
}

#[test]
fn an_arch_is_shaded_evenly_and_is_not_black() {
    let wings = json!([
        { "size": [3, 4], "storeys": 2 },
        { "at": [3, 0], "size": [2, 4], "lowest": 1, "storeys": 2 },
        { "at": [5, 0], "size": [3, 4], "storeys": 2 },
    ]);
    let out = common::bake(&json!({ "position": [20, 0, 20], "layout": "programme", "wings": wings })).unwrap();
    let ground = Surfaces::read(&out.path().join("ground/0_0/lod0.glb"), DVec3::ZERO);
    let way = (0..=14).map(|step| dvec3(28.0, 0.0, 17.0 + 0.5 * f64::from(step)));
    let sky = Vec::from_iter(way.map(|point| ground.light_at(point, DVec3::Y, 0.3).unwrap().x));
    assert!(sky.is_sorted_by(|outer, inner| *inner < outer + 0.02), "{sky:?}");
    assert!((0.1..0.5 * sky[0]).contains(&sky[14]), "{sky:?}");
}

#[test]
fn the_light_of_an_attic_does_not_reach_the_roof_beside_its_dormers() {
    let wings = json!([{ "size": [4, 4], "attic": true, "pitch": 60, "ridge": "z" }]);
    let out = common::bake(&json!({ "position": [20, 0, 20], "layout": "programme", "wings": wings })).unwrap();
    for level in ["lod0.glb", "lod1.glb", "lod2.glb", "far.glb"] {
        let surfaces = cell(out.path(), level);
        let is_roof = |slope: &&Triangle| !slope.is_in_room && slope.corners.iter().all(|corner| corner.y > 3.5);
        let corners = surfaces.slopes.iter().filter(is_roof);
        let lights = Vec::from_iter(corners.flat_map(|slope| DVec3::AXES.map(|corner| surfaces.light(slope, corner))));
        let lamps = lights.iter().map(|light| light.y).fold(0.0, f32::max);
        // The lantern by the door gives the edge of the roof a little.
        assert!(!lights.is_empty() && lamps < 0.1, "{lamps} in {level}");
    }
}

#[test]
fn a_balcony_shades_what_is_under_it_and_stops_the_lantern_there() {
    // The red is the lantern's alone. That of the windows is subtracted in squares, which are nearly linear light.
    let light_at = |wings: Value, height: f64| {
        let doors = json!([{ "square": [1, 3], "side": "south" }]);
        let [with, without] = [json!([]), json!([{ "square": [1, 3], "side": "south", "remove": "lantern" }])].map(|overrides| {
            let plan = json!({ "position": [20, 0, 20], "layout": "programme", "wings": wings, "doors": doors, "overrides": overrides });
            let out = common::bake(&plan).unwrap();
            cell(out.path(), "lod2.glb").light_at(dvec3(24.1, height, 28.0), DVec3::Z, 0.05).unwrap()
        });
        with.with_y((with.y * with.y - without.y * without.y).max(0.0).sqrt())
    };
    let house = json!({ "size": [4, 4], "storeys": 4 });
    let balconies =
        json!({ "at": [0, 4], "size": [4, 1], "lowest": 1, "storeys": 3, "sides": "open", "roof": "terrace" });
    let [bare_below, bare_above] = [2.6, 3.7].map(|height| light_at(json!([house]), height));
    let [below, above] = [2.6, 3.7].map(|height| light_at(json!([house, balconies]), height));
    assert!(below.x < 0.6 * bare_below.x, "{below} {bare_below}");
    assert!(bare_above.y > 0.1 && above.y < 0.02, "{above} {bare_above}");
}

#[test]
fn the_jetty_of_a_raised_wing_shades_the_wall_under_it() {
    let sky_under = |wings: Value| {
        let out = common::bake(&json!({ "position": [20, 0, 20], "wings": wings })).unwrap();
        cell(out.path(), "lod2.glb").light_at(dvec3(21.1, 2.7, 28.0), DVec3::Z, 0.05).unwrap().x
    };
    let plain = sky_under(json!([{ "size": [4, 4], "storeys": 3 }]));
    let jettied = sky_under(json!([{ "size": [4, 4], "storeys": 3, "jetty": "south" }]));
    let raised =
        sky_under(json!([{ "size": [4, 4] }, { "size": [4, 4], "lowest": 1, "storeys": 3, "jetty": "south" }]));
    assert!(jettied < plain - 0.05 && (raised - jettied).abs() < 0.02, "{plain} {jettied} {raised}");
}

#[test]
fn an_open_storey_over_closed_rooms_has_daylight() {
    let wings = json!([
        { "size": [4, 4], "storeys": 2 },
        { "at": [0, 4], "size": [4, 2], "roof": "flat" },
        { "at": [0, 4], "size": [4, 2], "lowest": 1, "storeys": 2, "sides": "open" },
    ]);
    let out = common::bake(&json!({ "position": [20, 0, 20], "layout": "programme", "wings": wings })).unwrap();
    let floor = cell(out.path(), "lod0.glb").light_at(dvec3(24.1, 3.2, 30.2), DVec3::Y, 0.05).unwrap();
    assert!((0.15..0.7).contains(&floor.x), "{floor}");
}

#[test]
fn a_window_lights_the_ground_only_if_its_pane_is_lit() {
    let mut seen = [0, 0];
    for seed in 0..6 {
        let windows = json!([{ "square": [0, 0], "side": "west" }, { "square": [5, 0], "side": "east" }]);
        let out = common::bake(&json!({
            "position": [20, 0, 20],
            "seed": seed,
            "wings": [{ "size": [6, 6] }],
            "furnished": false,
            "doors": [{ "square": [3, 5], "side": "south" }],
            "floors": [{ "storey": 0, "rooms": vec!["hhhhhh"; 6], "exact": true, "windows": windows }],
        }))
        .unwrap();
        let world = world(out.path());
        let ground = Surfaces::read(&out.path().join("ground/0_0/lod0.glb"), DVec3::ZERO);
        for outside in [dvec3(18.5, 0.0, 21.0), dvec3(33.5, 0.0, 21.0)] {
            let is_lit = world.lit_panes(22.0).any(|pane| pane.position.distance(outside) < 4.0);
            let lamps = ground.light_at(outside, DVec3::Y, 0.3).unwrap().y;
            assert!(if is_lit { lamps > 0.2 } else { lamps == 0.0 }, "{lamps} at {outside} with seed {seed}");
            seen[usize::from(is_lit)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
}

#[test]
fn the_windows_round_a_courtyard_do_not_floodlight_it() {
    let wing = |at: [i32; 2], size: [i32; 2]| json!({ "at": at, "size": size, "storeys": 3 });
    let wings = [wing([0, 0], [9, 3]), wing([0, 6], [9, 3]), wing([0, 3], [3, 3]), wing([6, 3], [3, 3])];
    let doors = json!([{ "square": [4, 8], "side": "south" }]);
    let plan = json!({ "position": [20, 0, 20], "wings": wings, "doors": doors, "look": { "condition": 1 } });
    let world = world(common::bake(&plan).unwrap().path());
    let [red, ..] = world.light_at([29.0, 1.0, 29.0]).lamps;
    assert!((0.05..0.31).contains(&red), "{red}");
}

#[test]
fn a_wall_is_brightest_beside_its_sconce() {
    let out = common::bake(
        &json!({ "position": [20, 0, 20], "wings": [{ "size": [3, 3], "storeys": 2 }], "furnished": false }),
    )
    .unwrap();
    let (surfaces, world) = (cell(out.path(), "lod0.glb"), world(out.path()));
    let on_wall = |point: DVec3| {
        let mut normals = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].into_iter();
        normals.find_map(|normal| Some(surfaces.light_at(point, normal, 0.28)?.y))
    };
    let sconces = world.rooms().flat_map(Room::fixtures).filter(|fixture| fixture.kind == "sconce");
    let pairs =
        Vec::from_iter(sconces.filter_map(|sconce| on_wall(sconce.position).zip(on_wall(sconce.position - DVec3::Y))));
    assert!(!pairs.is_empty() && pairs.iter().all(|&(beside, below)| beside > 0.8 && below < 0.6), "{pairs:?}");
}

#[test]
fn an_outer_wall_is_darker_at_its_foot() {
    let out = common::bake(&json!({ "position": [20, 0, 20], "wings": [{ "size": [3, 3], "storeys": 2 }] })).unwrap();
    let shell = cell(out.path(), "lod2.glb");
    let [foot, middle] = [0.3, 2.0].map(|height| shell.light_at(dvec3(26.0, height, 23.1), DVec3::X, 0.1).unwrap().x);
    assert!(foot < 0.85 * middle, "{foot} {middle}");
}

#[test]
fn a_wall_that_rises_through_a_floor_carries_no_light_from_one_room_to_the_other() {
    let windows = json!([{ "square": [0, 2], "side": "west" }, { "square": [1, 2], "side": "south" }]);
    let plan = json!({
        "position": [20, 0, 20],
        "wings": [{ "size": [6, 3] }],
        "cellar": true,
        "furnished": false,
        "doors": [{ "square": [5, 2], "side": "south" }],
        "floors": [{ "storey": 0, "rooms": ["hhhhhh", "hhhhhh", "hhhhhh"], "exact": true, "windows": windows }],
    });
    let out = tempfile::tempdir().unwrap();
    let bake = common::prepare_changed(&plan, Options::default(), |members| {
        // The wall is far too high, so that its top has triangles large enough to measure.
        let wall = members.iter_mut().find(|member| member["name"] == "wall_cellar").unwrap();
        let mut raised = wall["model"].clone();
        raised["offset"] = json!([0, 0.8, -0.05]);
        wall["model"] = json!([wall["model"], raised]);
    });
    bake.write(out.path(), || ()).unwrap();
    let surfaces = cell(out.path(), "lod0.glb");
    let is_west_wall =
        |triangle: &&Triangle| triangle.is_in_room && triangle.normal.x > 0.9 && triangle.point(MIDDLE).x < 20.5;
    let (mut tops, mut in_cellar) = (0, 0);
    for wall in surfaces.triangles.iter().filter(is_west_wall) {
        let heights = wall.corners.map(|corner| corner.y);
        let sky = surfaces.light(wall, MIDDLE).x;
        if heights.iter().any(|&height| height < 0.19) {
            assert!(heights.iter().all(|&height| height < 0.21) && sky < 0.05, "{sky} at {heights:?}");
            in_cellar += 1;
        } else if heights.iter().all(|&height| height < 1.01) {
            assert!(sky > 0.1, "{sky} at {heights:?}");
            tops += 1;
        }
    }
    assert!(tops > 0 && in_cellar > 0);
}
