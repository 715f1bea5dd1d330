//! Kits in the shapes that real ones come in.

use serde_json::Value;

use super::models::*;
use super::project::Project;

pub type Files = Vec<(String, Value)>;

fn files<'a>(shapes: impl IntoIterator<Item = (&'a str, Shape)>) -> Files {
    shapes.into_iter().map(|(name, shape)| (name.to_owned(), shape.gltf())).collect()
}

impl Project {
    /// A project with the models in `art/`.
    pub fn with_models(files: &Files) -> Self {
        let project = Self::new();
        for (name, gltf) in files {
            project.write(&format!("art/{name}.gltf"), gltf.to_string());
        }
        project
    }
}

/// A kit of thick walls behind their pivots, in two styles, with trim above the storey. Window inserts, door frames and
/// shutters are separate files, and each roof is one model.
pub fn timber_framed() -> Files {
    let size = [2.0, 3.0];
    let body = [-0.2, 0.0];
    let beam = || block("Oak", [-1.0, 1.0], [2.88, 3.12], [-0.3, 0.1]);
    let roof = |across: f32, along: f32| {
        let eave = across / 2.0 + 0.5;
        let length = [-along / 2.0 - 0.5, along / 2.0 + 0.5];
        let half =
            prism("Tiles", &[[eave, -0.5], [eave, -0.3], [0.0, across / 2.0 + 0.2], [0.0, across / 2.0]], length);
        half.clone().and(half.turned(2))
    };
    let gable = |width: f32| prism("Plaster", &[[-width / 2.0, 0.0], [width / 2.0, 0.0], [0.0, width / 2.0]], body);
    let shutter = |across| block("Oak", across, [1.0, 2.2], [0.02, 0.06]);
    let mut all = files([
        (
            "Window_Insert",
            pierced("Oak", [1.1, 1.3], [-0.15, 0.05], 0.9, [0.1, 1.2])
                .and(block("Glass", [-0.45, 0.45], [0.1, 1.2], [-0.06, -0.05]))
                .moved([0.0, 0.95, 0.0]),
        ),
        ("DoorFrame", pierced("Oak", [1.5, 2.35], [-0.25, 0.05], 1.1, [0.0, 2.1])),
        ("Door_1", block("Oak", [0.0, 1.1], [0.0, 2.1], [-0.03, 0.03])),
        ("WindowShutters_Open", shutter([-0.98, -0.5]).and(shutter([0.5, 0.98]))),
        ("Floor_Wood", block("Oak", [-1.0, 1.0], [-0.01, 0.01], [-1.0, 1.0])),
        ("Floor_Wood_Half", block("Oak", [-1.0, 0.0], [-0.01, 0.01], [-1.0, 1.0])),
        ("Stair_Interior", flight("Oak", [1.7, 3.0, 4.4], 15)),
        ("Stairs_Exterior", flight("Brick", [2.0, 1.0, 2.0], 5)),
        ("Corner_Wood", block("Oak", [-0.11, 0.11], [0.0, 3.0], [-0.11, 0.11])),
        ("Balcony_Straight", pierced("Oak", [2.0, 1.0], [0.95, 1.05], 1.6, [0.1, 0.9])),
        ("Roof_Tiles_6x8", roof(6.0, 8.0)),
        ("Roof_Tiles_Small", roof(4.0, 6.0).turned(1)),
        ("Roof_Front_4", gable(4.0)),
        ("Roof_Front_6", gable(6.0)),
        ("Prop_Vine", block("Leaves", [-0.6, 0.6], [-2.0, 0.4], [0.0, 0.1])),
        ("Prop_Wagon", block("Oak", [-1.0, 1.0], [0.0, 1.5], [-3.0, 1.0])),
    ]);
    for style in ["Plaster", "Brick"] {
        let walls = [
            ("Straight", block(style, [-1.0, 1.0], [0.0, 3.0], body)),
            ("Window", pierced(style, size, body, 1.0, [1.0, 2.2])),
            ("Door", pierced(style, size, body, 1.3, [0.0, 2.2])),
        ];
        all.extend(walls.map(|(name, wall)| (format!("Wall_{style}_{name}"), wall.and(beam()).gltf())));
    }
    all
}

/// A kit of thin, glazed walls that run along Z and are centred on their pivots. It has only flat roofs.
pub fn flat_roofed() -> Files {
    let size = [2.0, 2.4];
    let body = [-0.05, 0.05];
    let tile = || block("colormap", [-1.0, 1.0], [0.0, 0.1], [-1.0, 1.0]);
    let along_z = [
        ("wall", block("colormap", [-1.0, 1.0], [0.0, 2.4], body)),
        ("wall-half", block("colormap", [-0.5, 0.5], [0.0, 2.4], body)),
        (
            "wall-window",
            pierced("colormap", size, body, 0.9, [0.8, 2.0]).and(block(
                "glass",
                [-0.45, 0.45],
                [0.8, 2.0],
                [-0.01, 0.01],
            )),
        ),
        ("wall-doorway", pierced("colormap", size, body, 0.9, [0.0, 2.1])),
        ("wall-doorway-wide", pierced("colormap", [4.0, 2.4], body, 2.9, [0.0, 2.1])),
        ("door-rotate", block("colormap", [0.0, 0.9], [0.0, 2.1], [-0.03, 0.03])),
        ("border", block("colormap", [-1.0, 1.0], [0.0, 0.5], [-0.25, -0.05])),
    ];
    let stairs = flight("colormap", [1.3, 2.5, 4.0], 10).moved([0.0, 0.0, 2.0]).turned(2);
    let rest = [("floor", tile()), ("roof-flat-center", tile()), ("stairs-closed", stairs)];
    files(along_z.map(|(name, shape)| (name, shape.turned(3))).into_iter().chain(rest))
}

/// A kit of one unit to the square, with walls on the -X edge of their cells, a leaf inside its wall's file, gaps
/// between the floorboards, and wedges for roofs.
pub fn unit_cells() -> Files {
    let size = [1.0, 1.0];
    let body = [0.4, 0.5];
    let board =
        |i: u8| block("wood", [f32::from(i) * 0.26 - 0.5, f32::from(i) * 0.26 - 0.28], [0.0, 0.06], [-0.5, 0.5]);
    let wedge = prism("roof", &[[-0.5, 0.0], [0.5, 0.0], [0.5, 0.1], [-0.5, 0.6]], [-0.5, 0.5]);
    let mut all = files([
        ("wall", block("stone", [-0.5, 0.5], [0.0, 1.0], body).turned(3)),
        ("wallWindowSmall", pierced("stone", size, body, 0.3, [0.3, 0.7]).turned(3)),
        ("wallBlock", block("stone", [-0.5, 0.5], [0.0, 1.0], [-0.5, 0.5])),
        ("planks", (0..4).map(board).fold(Shape::default(), Shape::and)),
        ("road", block("stone", [-0.5, 0.5], [0.0, 0.025], [-0.5, 0.5])),
        ("roof", wedge),
        ("stairsWood", flight("wood", [0.5, 1.0, 1.0], 12).moved([0.0, 0.0, 0.5]).turned(1)),
        ("lantern", block("wood", [-0.1, 0.1], [0.0, 1.5], [-0.1, 0.1])),
    ]);
    let wall = pierced("stone", size, body, 0.4, [0.0, 0.75]);
    let leaf = block("wood", [-0.4, 0.0], [0.0, 0.75], [-0.02, 0.02]);
    all.push((
        "wallDoor".into(),
        gltf(vec![("frame", wall.turned(3), [0.0; 3]), ("door", leaf.turned(3), [-0.45, 0.0, 0.2])]),
    ));
    all
}

/// The fewest models that a house needs: wall, window, doorway, leaf, slab and stair, in that order. Every pivot is on
/// a corner.
pub fn bare(square: f32, storey: f32) -> [(&'static str, Shape); 6] {
    let size = [square, storey];
    let body = [0.0, square / 16.0];
    let door = (0.8 * square).min(1.0);
    let to_corner = |shape: Shape| shape.moved([square / 2.0, 0.0, 0.0]);
    [
        ("wall", block("clay", [0.0, square], [0.0, storey], body)),
        ("window", to_corner(pierced("clay", size, body, square / 2.0, [1.0, 2.0]))),
        ("doorway", to_corner(pierced("clay", size, body, door, [0.0, 2.2]))),
        ("door", block("oak", [0.0, door], [0.0, 2.2], [0.0, 0.05])),
        ("floor", block("oak", [0.0, square], [0.0, 0.1], [0.0, square])),
        ("stairs", flight("oak", [square.min(1.5), storey, 1.2 * storey], 16).moved([0.75, 0.0, 0.0]).turned(3)),
    ]
}

pub fn bare_files(square: f32, storey: f32) -> Files {
    files(bare(square, storey))
}
