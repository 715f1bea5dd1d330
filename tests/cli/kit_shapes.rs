//! `kit init` on each shape of kit that artists make.

use housegen::internal::testing::input::kit::{Kind, Kit};
use housegen::internal::testing::support::mesh::area_vector;
use serde_json::{Value, json};

use super::drafts::{bare_with, drafted, grid, of_kind, project_of, reason};
use super::models::*;
use super::project::{Project, items, numbers};
use super::sample_kits::bare;

/// A rectangle that faces +Z.
fn sheet(material: &'static str, [left, right]: [f32; 2], [bottom, top]: [f32; 2], z: f32) -> Shape {
    polygon(material, &[[left, bottom, z], [right, bottom, z], [right, top, z], [left, top, z]])
}

fn has_panes(project: &Project) -> bool {
    items(&project.gltf("out/cells/0_0/lod0.glb")["materials"]).any(|material| material["extras"]["pane"] == true)
}

#[test]
fn blocks_give_walls_and_floors_and_their_painted_doors_open() {
    let cube = || block("brick", [-1.5, 1.5], [0.0, 3.0], [-1.5, 1.5]);
    let (project, draft) = drafted(vec![
        ("wall", cube()),
        ("wall_door", cube().and(sheet("oak", [-0.5, 0.5], [0.0, 2.2], 1.52)).turned(2)),
        ("wall_window", cube().and(sheet("atlas", [-0.6, 0.6], [1.0, 2.2], 1.52)).turned(1)),
        ("stairs", flight("oak", [1.2, 3.0, 3.6], 16)),
    ]);
    assert_eq!(grid(&draft), json!([3, 3, null]));
    assert_eq!(of_kind(&draft, "doorway")[0]["door"], json!([1, 2.2]));
    assert_eq!(of_kind(&draft, "leaf")[0]["model"][0]["file"], "wall_door.gltf");
    assert_eq!(of_kind(&draft, "slab")[0]["model"][0]["file"], "wall.gltf");
    assert!(has_panes(&project));
}

#[test]
fn doors_and_windows_stick_on_each_look_of_wall() {
    let frame = |[bottom, top]: [f32; 2]| {
        sheet("iron", [-0.6, -0.5], [bottom, top], 0.04).and(sheet("iron", [0.5, 0.6], [bottom, top], 0.04))
    };
    let (project, draft) = drafted(bare_with(
        &["wall", "window", "doorway", "door"],
        vec![
            ("wall_a", sheet("m1", [-1.0, 1.0], [0.0, 3.0], 0.0)),
            ("wall_b", sheet("m2", [-1.0, 1.0], [0.0, 3.0], 0.0)),
            ("door", sheet("oak", [-0.5, 0.5], [0.0, 2.2], 0.0).and(frame([0.0, 2.3]))),
            ("window", sheet("atlas", [-0.5, 0.5], [0.0, 1.2], 0.0).and(frame([0.0, 1.2]))),
        ],
    ));
    for kind in ["wall", "window", "doorway"] {
        let styles = Vec::from_iter(of_kind(&draft, kind).into_iter().map(|member| &member["style"]["wall"]));
        assert_eq!(styles, ["a", "b"], "{kind}");
    }
    assert!(has_panes(&project));
}

#[test]
fn a_kit_of_one_blank_wall_gets_openings_cut_in_it_and_an_open_window_is_glazed() {
    let (project, draft) = drafted(bare_with(&["window", "doorway"], Vec::new()));
    assert_eq!(
        (&of_kind(&draft, "doorway")[0]["cut"], &of_kind(&draft, "window")[0]["glaze"]),
        (&json!(true), &json!(true))
    );
    assert!(has_panes(&project));
}

#[test]
fn an_opening_off_centre_is_centred_and_wide_pieces_span_two_squares() {
    let body = [0.0, 0.125];
    let aside = block("clay", [-1.0, -0.8], [0.0, 3.0], body)
        .and(block("clay", [0.2, 1.0], [0.0, 3.0], body))
        .and(block("clay", [-0.8, 0.2], [2.2, 3.0], body));
    let (project, draft) = drafted(bare_with(
        &["doorway"],
        vec![
            ("doorway", aside),
            ("doorway_wide", pierced("clay", [4.0, 3.0], body, 2.0, [0.0, 2.2])),
            ("window_wide", pierced("clay", [4.0, 3.0], body, 3.0, [1.0, 2.0])),
        ],
    ));
    let doors =
        Vec::from_iter(of_kind(&draft, "doorway").into_iter().map(|member| json!([member["span"], member["door"]])));
    assert_eq!(doors, [json!([null, [1, 2.2]]), json!([2, [2, 2.2]])]);

    let doors = json!([{ "square": [0, 5], "side": "south", "double": true }]);
    let plan =
        json!({ "name": "a", "use": "barn", "position": [0, 0, 0], "wings": [{ "size": [8, 6] }], "doors": doors });
    project.write("plan.json", plan.to_string());
    project.run(&["bake", "plan.json", "--kit", "kits/kit.json", "--verify"]).exits(0);
    assert_eq!(project.uses("doorway_wide"), 1);
}

#[test]
fn half_high_walls_and_thick_and_thin_ones_do_not_mislead() {
    let low = |name, hole| (name, pierced("clay", [2.0, 1.0], [0.0, 0.125], hole, [0.3, 0.7]));
    let thick = [-0.2, 0.2];
    let (_, draft) = drafted(bare_with(
        &[],
        vec![
            ("wall_half", block("clay", [-1.0, 1.0], [0.0, 1.0], [0.0, 0.125])),
            low("wall_window_half_a", 0.5),
            low("wall_window_half_b", 0.8),
            ("stone_wall", block("stone", [-1.0, 1.0], [0.0, 3.0], thick)),
            ("stone_doorway", pierced("stone", [2.0, 3.0], thick, 1.0, [0.0, 2.2])),
        ],
    ));
    assert_eq!(
        (grid(&draft), of_kind(&draft, "wall").len(), of_kind(&draft, "doorway").len()),
        (json!([2, 3, null]), 2, 2)
    );
}

#[test]
fn a_small_roof_with_a_flat_ridge_gives_tiles_that_meet() {
    let outline = [[-1.0, 0.0], [1.0, 0.0], [1.0, 0.1], [0.1, 1.0], [-0.1, 1.0], [-1.0, 0.1]];
    let (project, _) = drafted(bare_with(&[], vec![("roof", prism("tin", &outline, [-1.0, 1.0]))]));
    let kit = Kit::load(Some(&project.path("kits/kit.json")), &mut Vec::new()).unwrap();
    let slope = kit.members().iter().find(|member| member.spec.kind == Kind::Slope).unwrap();
    let faces = slope.full.parts.iter().flat_map(|part| part.mesh.faces()).map(area_vector);
    let covered: f32 = faces.filter(|area| area.y > 0.0 && area.z > 0.5 * area.y).map(|area| area.y / 2.0).sum();
    assert!((covered - 4.0).abs() < 0.01, "the sloping faces cover {covered} square metres");
}

#[test]
fn a_thick_floor_is_thinned_for_headroom_and_follows_an_edited_slab() {
    let floor = ("floor", block("oak", [0.0, 2.0], [0.0, 0.4], [0.0, 2.0]));
    let stairs = ("stairs", flight("oak", [1.5, 3.0, 4.0], 16));
    let (project, mut draft) = drafted(bare_with(&["floor", "stairs"], vec![floor, stairs]));
    assert_eq!(draft["slab"], 0.25);
    draft["slab"] = 0.15.into();
    project.write("kits/kit.json", draft.to_string());
    assert_eq!(of_kind(&project.draft(&[]), "slab")[0]["model"]["scale"], json!([1, 0.375, 1]));
    project.bake_and_walk([4, 3]);
}

#[test]
fn small_floors_and_roofs_are_tiled() {
    let gable = prism("tin", &[[-1.0, 0.0], [1.0, 0.0], [0.0, 1.0]], [-1.0, 1.0]);
    let (_, draft) = drafted(bare_with(
        &["floor"],
        vec![("floor", block("oak", [0.0, 1.0], [0.0, 0.1], [0.0, 1.0])), ("roof", gable)],
    ));
    let parts = |kind| of_kind(&draft, kind)[0]["model"].as_array().unwrap().clone();
    assert_eq!((parts("slab").len(), parts("slope").len(), of_kind(&draft, "roof").len()), (4, 2, 0));
    assert!(parts("slab").iter().chain(&parts("slope")).all(|part| part["scale"].is_null()), "{draft}");
}

#[test]
fn hips_valleys_gable_triangles_and_the_angle_of_a_corner_wall_are_used() {
    let faces = |faces: [[[f32; 3]; 3]; 2]| polygon("tile", &faces[0]).and(polygon("tile", &faces[1]));
    let [low, high] = [[2.0, 0.0, 2.0], [0.0, 2.0, 0.0]];
    let (project, draft) = drafted(bare_with(
        &[],
        vec![
            ("roof", polygon("tile", &[[0.0, 0.0, 2.0], low, [2.0, 2.0, 0.0], high])),
            ("roof_corner", faces([[[0.0, 0.0, 2.0], low, high], [low, [2.0, 0.0, 0.0], high]]).turned(2)),
            ("roof_corner_inner", faces([[low, [2.0, 2.0, 0.0], high], [[0.0, 2.0, 2.0], low, high]])),
            ("gable", prism("plank", &[[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]], [0.0, 0.1])),
            (
                "wall_corner",
                block("clay", [0.0, 2.0], [0.0, 3.0], [0.0, 0.125]).and(block(
                    "clay",
                    [0.0, 0.125],
                    [0.0, 3.0],
                    [0.125, 2.0],
                )),
            ),
        ],
    ));
    assert_eq!(["hip", "valley", "gable", "corner"].map(|kind| of_kind(&draft, kind).len()), [1, 1, 1, 2]);

    let wings = json!([{ "size": [8, 4], "roof": "hip" }, { "size": [4, 8], "ridge": "z" }]);
    project.write("plan.json", json!({ "name": "a", "position": [0, 0, 0], "wings": wings }).to_string());
    project.run(&["bake", "plan.json", "--kit", "kits/kit.json"]).exits(0);
    for name in ["roof_corner", "roof_corner_inner", "gable", "wall_corner"] {
        assert!(project.uses(name) > 0, "{name}");
    }
}

#[test]
fn roads_fences_and_trees_go_on_the_ground() {
    let tile = |material| block(material, [0.0, 2.0], [0.0, 0.1], [0.0, 2.0]);
    let (_, draft) = drafted(bare_with(
        &[],
        vec![
            ("road", tile("tar")),
            ("road_side", tile("tar").and(block("stone", [0.0, 0.5], [0.1, 0.12], [0.0, 2.0]))),
            ("fence", block("oak", [0.0, 2.0], [0.0, 1.6], [0.0, 0.1])),
            (
                "tree",
                block("oak", [-0.2, 0.2], [0.0, 3.0], [-0.2, 0.2]).and(block(
                    "leaves",
                    [-1.5, 1.5],
                    [3.0, 6.0],
                    [-1.5, 1.5],
                )),
            ),
        ],
    ));
    assert_eq!((&of_kind(&draft, "ground")[0]["model"], of_kind(&draft, "ground").len()), (&json!("road.gltf"), 1));
    let props = of_kind(&draft, "outdoor");
    assert_eq!([&props[0]["fits"], &props[1]["fits"]], ["fence", "tree"]);
    assert!(numbers(&props[1]["collision"][0]["max"])[0] < 0.5, "only the trunk collides");
}

#[test]
fn a_kit_with_z_up_is_stood_upright_and_pieces_are_found_in_groups() {
    let project = project_of(&bare_with(&[], Vec::new()), Shape::with_z_up);
    assert!(project.init(&[]).exits(0).stdout.contains("Guessed that Z is up (sure"));
    project.bake_and_walk([4, 3]);

    let mut set = gltf(
        bare(2.0, 3.0)
            .into_iter()
            .zip(0..)
            .map(|((name, shape), x)| (name, shape, [5.0 * x as f32, 0.0, 0.0]))
            .collect(),
    );
    let groups = [json!({ "name": "Walls", "children": [0, 1, 2] }), json!({ "name": "Misc", "children": [3, 4, 5] })];
    set["nodes"].as_array_mut().unwrap().extend(groups);
    set["scenes"][0]["nodes"] = json!([6, 7]);
    let project = Project::with_models(&vec![("set".into(), set)]);
    assert_eq!(grid(&project.draft(&[])), json!([2, 3, null]));
    project.bake_and_walk([4, 3]);
}

#[test]
fn a_grille_is_no_wall_and_a_bookcases_door_is_no_leaf() {
    let project = project_of(&bare_with(&["door"], Vec::new()), |shape| shape);
    let mut grille = sheet("bars", [-1.0, 1.0], [0.0, 3.0], 0.0).gltf();
    grille["materials"][0] =
        json!({ "name": "bars", "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.3] } });
    project.write("art/wall_c.gltf", grille.to_string());
    let case = ("case", block("oak", [0.0, 1.0], [0.0, 2.2], [0.0, 0.3]), [0.0; 3]);
    project.write(
        "art/bookcase.gltf",
        gltf(vec![case, ("door", block("oak", [0.0, 1.0], [0.0, 2.1], [0.3, 0.33]), [0.0; 3])]).to_string(),
    );
    let draft = project.draft(&[]);
    assert!(reason(&draft, "wall_c.gltf").contains("seen through"));
    assert_eq!((of_kind(&draft, "leaf").len(), &of_kind(&draft, "furniture")[0]["fits"]), (0, &json!("bookcase")));
}

#[test]
fn names_that_are_run_together_a_scale_of_many_digits_and_a_pair_of_leaves() {
    let body = [0.0, 0.1];
    let project = project_of(
        &vec![
            ("greywall01", block("clay", [-1.5, 1.5], [0.0, 2.2], body)),
            ("greydoorway01", pierced("clay", [3.0, 2.2], body, 1.1, [0.0, 1.7])),
            ("oakdoor01", block("oak", [0.0, 0.55], [0.0, 1.7], [0.0, 0.05])),
            ("oakfloor01", block("oak", [0.0, 3.0], [0.0, 0.1], [0.0, 3.0])),
        ],
        |shape| shape.moved([60.0, 0.0, 90.0]),
    );
    let draft = project.draft(&[]);
    assert_eq!((&draft["square"], &draft["unplaced"]), (&json!(4), &json!({})));
    assert_eq!(of_kind(&draft, "leaf")[0]["model"].as_array().unwrap().len(), 2);
    assert_eq!(project.draft(&[]), draft);
}

#[test]
fn half_pieces_are_paired_widened_and_stacked() {
    let body = [0.0, 0.125];
    let (_, draft) = drafted(bare_with(
        &["window", "doorway"],
        vec![
            ("doorway_half", pierced("clay", [1.0, 3.0], body, 0.8, [0.0, 2.2])),
            ("window_half", pierced("clay", [1.0, 3.0], body, 0.5, [1.0, 2.0])),
            ("wall_low", block("clay", [0.0, 2.0], [0.0, 1.5], body)),
            ("window_low", pierced("clay", [2.0, 1.5], body, 1.0, [0.3, 1.0]).moved([1.0, 0.0, 0.0])),
        ],
    ));
    assert_eq!(of_kind(&draft, "doorway")[0]["door"], json!([0.8, 2.2]));
    let parts = |member: &Value| Vec::from_iter(items(&member["model"]).map(|part| part["file"].clone()));
    let windows = Vec::from_iter(of_kind(&draft, "window").into_iter().map(parts));
    assert_eq!(windows, [["window_half.gltf"; 2], ["window_low.gltf", "wall_low.gltf"]]);
}

#[test]
fn a_banner_that_was_modelled_inside_a_thick_wall_hangs_on_its_face() {
    let thick = [-0.2, 0.2];
    let project = project_of(
        &bare_with(
            &["wall", "window", "doorway"],
            vec![
                ("wall", block("stone", [-1.0, 1.0], [0.0, 3.0], thick)),
                ("banner", block("cloth", [-0.3, 0.3], [1.0, 2.5], [0.1, 0.15])),
            ],
        ),
        |shape| shape,
    );
    let draft = project.draft(&[]);
    let banner = &of_kind(&draft, "decoration")[0]["model"];
    assert_eq!((&banner["turn"], numbers(&banner["offset"])[2]), (&Value::Null, -0.1));
}

#[test]
fn a_window_beside_a_door_is_glazed_and_a_wide_pair_of_leaves_opens_as_two_doors() {
    let body = [0.0, 0.125];
    let solid = |across, up| block("clay", across, up, body);
    let with_window = pierced("clay", [2.8, 3.0], body, 1.8, [0.0, 2.2])
        .and(solid([-2.0, -1.4], [0.0, 3.0]))
        .and(solid([1.4, 1.9], [0.0, 1.0]).and(solid([1.4, 1.9], [2.0, 3.0])).and(solid([1.9, 2.0], [0.0, 3.0])));
    let (project, draft) = drafted(vec![
        ("wall", solid([-2.0, 2.0], [0.0, 3.0])),
        ("wall_door_window", with_window),
        ("door", block("oak", [0.0, 0.9], [0.0, 2.2], [0.0, 0.05])),
        ("floor", block("oak", [0.0, 4.0], [0.0, 0.1], [0.0, 4.0])),
        ("stairs", flight("oak", [1.2, 3.0, 3.6], 16)),
    ]);
    let doorway = of_kind(&draft, "doorway")[0];
    assert_eq!((&doorway["double"], &doorway["glaze"]), (&json!(true), &json!(true)));
    assert_eq!(
        (&doorway["window"]["size"], doorway["window"]["x"].as_f64().map(f64::abs)),
        (&json!([0.5, 1]), Some(1.65))
    );
    assert_eq!(of_kind(&draft, "leaf")[0]["door"], json!([0.9, 2.2]));

    let cell = project.json("out/cells/0_0/cell.json");
    let leaves = Vec::from_iter(items(&cell["houses"][0]["doors"]).filter(|door| door["kind"] == "street"));
    let [first, second] = leaves[..] else { panic!("{leaves:?}") };
    assert_eq!(first["key"].as_str().unwrap().replace("/door/", "/second_leaf/"), second["key"]);
    assert_eq!(first["swing"].as_f64().unwrap(), -second["swing"].as_f64().unwrap());
}

/// A wall of 2 x 3 m that is one quad of brickwork, with a dark rectangle painted on it between these shares of its height.
fn textured_wall(painted: Option<[f32; 2]>) -> Value {
    let pixel = |x: u32, y: u32| {
        let is_inside =
            |[bottom, top]: [f32; 2]| (16..48).contains(&x) && (bottom..top).contains(&(1.0 - (y as f32 + 0.5) / 64.0));
        image::Rgb(match painted {
            Some(range) if is_inside(range) => [70u8, 40, 20],
            _ if y.is_multiple_of(8) => [220, 220, 210],
            _ => [190, 110, 90],
        })
    };
    let png = encoded(&image::RgbImage::from_fn(64, 64, pixel), image::ImageFormat::Png);
    let shape = sheet("brick", [-1.0, 1.0], [0.0, 3.0], 0.0);
    let corners = shape.triangles().iter().flat_map(|(_, corners)| *corners);
    let uvs = Vec::from_iter(corners.flat_map(|[x, y, _]| [x / 2.0 + 0.5, 1.0 - y / 3.0]).flat_map(f32::to_le_bytes));
    let mut gltf = shape.gltf();
    let mut add = |list: &str, item: Value| gltf[list].as_array_mut().unwrap().push(item);
    add("buffers", json!({ "byteLength": uvs.len(), "uri": data_uri(&uvs) }));
    add("bufferViews", json!({ "buffer": 1, "byteLength": uvs.len() }));
    add("accessors", json!({ "bufferView": 1, "componentType": 5126, "count": 6, "type": "VEC2" }));
    gltf["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(1);
    gltf["images"] = json!([{ "uri": data_uri(&png) }]);
    gltf["textures"] = json!([{ "source": 0 }]);
    gltf["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorTexture": { "index": 0 } });
    gltf
}

#[test]
fn a_door_and_a_window_that_are_only_in_a_texture_open_and_glow() {
    let project = project_of(&bare_with(&["wall", "window", "doorway", "door"], Vec::new()), |shape| shape);
    let walls =
        [("wall", None), ("wall_door", Some([0.0, 0.75])), ("wall_window", Some([0.375, 0.75])), ("wall_door_b", None)];
    for (name, painted) in walls {
        project.write(&format!("art/{name}.gltf"), textured_wall(painted).to_string());
    }
    let draft = project.draft(&[]);
    assert_eq!(of_kind(&draft, "doorway")[0]["door"], json!([1, 2.25]));
    assert_eq!(of_kind(&draft, "leaf")[0]["model"][0]["file"], "wall_door.gltf");
    assert!(reason(&draft, "wall_door_b.gltf").contains("no flat door"));
    let pane = &of_kind(&draft, "window")[0]["panes"][0];
    assert!((numbers(&pane["max"])[1] - numbers(&pane["min"])[1] - 1.125).abs() < 0.02, "{pane}");
    project.bake_and_walk([4, 3]);
    assert!(has_panes(&project));
}

#[test]
fn a_roof_a_stair_and_a_door_of_the_wrong_shape_are_used_when_they_are_named() {
    let roof = prism("tin", &[[0.0, 0.0], [0.7, 0.0], [0.0, 0.5]], [0.0, 0.3]);
    let models = bare_with(
        &["stairs", "door"],
        vec![
            ("roof", roof),
            ("stairs", flight("oak", [0.3, 0.6, 0.8], 16)),
            ("door", block("oak", [0.0, 0.5], [0.0, 0.2], [0.0, 0.02])),
        ],
    );
    let project = project_of(&models, |shape| shape);
    let counts = |draft: Value| ["slope", "stair", "leaf"].map(|kind| of_kind(&draft, kind).len());
    assert_eq!(counts(project.draft(&[])), [0; 3]);
    project.run(&["kit", "check", "kits/kit.json"]).exits(0);
    let page = project.text("kit-report/report.html");
    let flags = ["roof.gltf=roof", "stairs.gltf=stairs", "door.gltf=door"];
    assert!(flags.iter().all(|flag| page.contains(&format!("--kind '{flag}'"))));
    assert_eq!(counts(project.draft(flags.map(|flag| ["--kind", flag]).as_flattened())), [1; 3]);
    project.bake_and_walk([4, 3]);
}
