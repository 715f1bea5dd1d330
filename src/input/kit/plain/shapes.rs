//! The boxes that each plain member is made of.

use crate::format::shapes::Aabb;
use crate::input::kit::Spec;
use crate::input::kit::measure::around_opening;
use crate::input::kit::{Bend, Dimensions, Height, Kind, Opening};

/// The thickness of one side of a plain partition, in metres.
const PARTITION: f32 = 0.06;
/// The greatest height of one step of a plain stair, in metres.
const RISER: f32 = 0.2;
/// The distance between two courses of tiles on a plain roof, in metres.
const COURSE: f32 = 0.45;
/// The distance between two balusters of a plain rail, in metres.
const BALUSTER_SPACING: f32 = 0.3;
/// The `fits` of the plain board that closes the underside of a hollowed slope or stair.
pub const SOFFIT: &str = "soffit";

/// A lantern on a bracket: a base and a hood, with four bars and a candle between them.
fn lantern() -> Vec<Aabb> {
    let centred =
        |half: f32, [bottom, top]: [f32; 2]| Aabb::new([-half, bottom, 0.13 - half], [half, top, 0.13 + half]);
    let bar = |[x, z]: [f32; 2]| Aabb::new([x - 0.008, -0.1, z - 0.008], [x + 0.008, 0.08, z + 0.008]);
    let mut boxes = vec![
        Aabb::new([-0.03, -0.06, 0.0], [0.03, 0.2, 0.015]),
        Aabb::new([-0.012, 0.14, 0.015], [0.012, 0.165, 0.15]),
        centred(0.04, [0.11, 0.14]),
        centred(0.08, [0.08, 0.11]),
        centred(0.015, [-0.1, -0.02]),
        centred(0.07, [-0.12, -0.1]),
    ];
    boxes.extend([[-0.055, 0.075], [0.055, 0.075], [-0.055, 0.185], [0.055, 0.185]].map(bar));
    boxes
}

/// The spec and the boxes of each plain member. `depth` is the thickness of an outer wall. A slope and an awning are
/// given lying flat, and are sheared later.
pub fn shapes(size: Dimensions, depth: f32) -> Vec<(Spec, Vec<Aabb>)> {
    let half = size.square / 2.0;
    let storey = size.storey;
    let spec = |kind: Kind| Spec::new(format!("plain {kind}"), kind);
    // `along` makes a box that is one square long in X, and `post` makes a box that is square in plan.
    let along = |[bottom, top]: [f32; 2], [back, front]: [f32; 2]| Aabb::new([-half, bottom, back], [half, top, front]);
    let post = |[bottom, top]: [f32; 2], [low, high]: [f32; 2]| Aabb::new([low, bottom, low], [high, top, high]);
    let door =
        |width: f32| Opening { width: width.min(size.square * 0.8), height: (storey - size.slab - 0.1).min(2.15) };
    let lamp = lantern();
    let floor = vec![along([-size.slab, 0.0], [-half, half])];

    let mut shapes = Vec::new();
    for (height, depth) in [(Height::Full, depth), (Height::Short, PARTITION)] {
        let wall = along([0.0, size.wall_height(height)], [-depth, 0.0]);
        shapes.extend([Kind::Wall, Kind::Window].map(|kind| (Spec { height, ..spec(kind) }, vec![wall])));
        for (kind, door) in [(Kind::Doorway, door(1.0)), (Kind::Passage, door(1.4))] {
            shapes.push((Spec { height, door: Some(door), ..spec(kind) }, around_opening(wall, door)));
        }
        shapes.push((Spec { height, ..spec(Kind::Leaf) }, vec![Aabb::new([0.0, 0.0, -0.025], [1.0, 2.0, 0.025])]));
    }
    for (bend, reach) in [(Bend::Outer, [-0.08, 0.02]), (Bend::Inner, [-depth - 0.01, depth + 0.01])] {
        shapes.push((Spec { bend: Some(bend), ..spec(Kind::Corner) }, vec![post([0.0, storey], reach)]));
        shapes.push((Spec { bend: Some(bend), ..spec(Kind::Elbow) }, vec![post([0.0, 0.9], [-0.3, 0.08])]));
    }

    let risers = (storey / RISER).ceil();
    let rise = storey / risers;
    let tread = 1.2 * storey / risers;
    // Each step is a block, with a tread on it that stands out as a nosing.
    let step = |i: f32| {
        let top = (i + 1.0) * rise;
        [
            Aabb::new([-half, (i - 0.3).max(0.0) * rise, -(i + 1.0) * tread], [half, top - 0.04, -i * tread - 0.03]),
            Aabb::new([-half, top - 0.04, -(i + 1.0) * tread], [half, top, -i * tread]),
        ]
    };
    let stations = |spacing: f32| {
        let count = (size.square / spacing).round().clamp(1.0, 12.0);
        (0..count as u32).map(move |index| (index as f32 * size.square / count, size.square / count))
    };
    let baluster = |x: f32| Aabb::new([x - 0.02, 0.0, -0.02], [x + 0.02, 0.87, 0.02]);
    let balusters = stations(BALUSTER_SPACING).map(|(start, length)| baluster(start + length / 2.0 - half));
    let rail = balusters.chain([along([0.87, 0.95], [-0.04, 0.04]), along([0.1, 0.15], [-0.03, 0.03])]);
    let board = along([0.0, 0.12], [-size.square, 0.0]);
    let courses = stations(COURSE).map(|(start, length)| along([0.12, 0.16], [-start - length / 3.0, -start]));
    shapes.extend([
        (spec(Kind::Slab), floor.clone()),
        (spec(Kind::Ceiling), floor.clone()),
        (spec(Kind::Deck), floor),
        (
            spec(Kind::Plinth),
            vec![along([-size.plinth - 0.1, -0.04], [-0.05, 0.04]), along([-0.04, 0.0], [-0.05, 0.02])],
        ),
        (spec(Kind::Trim), vec![along([-size.slab - 0.1, 0.02], [-0.03, 0.03])]),
        (spec(Kind::Stair), (0..risers as u32).flat_map(|i| step(i as f32)).collect()),
        (spec(Kind::Rail), rail.collect()),
        (spec(Kind::Slope), [board].into_iter().chain(courses).collect()),
        (Spec { name: "plain soffit".into(), fits: Some(SOFFIT.into()), ..spec(Kind::Slope) }, vec![board]),
        (spec(Kind::Ridge), vec![along([0.0, 0.21], [-0.1, 0.1])]),
        (spec(Kind::Eave), vec![along([-0.05, 0.17], [-0.02, 0.03])]),
        (spec(Kind::Verge), vec![along([-0.06, 0.19], [-0.04, 0.03])]),
        (spec(Kind::Gable), vec![along([0.0, storey], [-0.05, 0.0])]),
        (spec(Kind::Parapet), vec![along([0.0, 0.8], [-0.25, 0.03])]),
        (
            spec(Kind::Chimney),
            vec![post([0.0, 2.1], [-0.25, 0.25]), post([2.1, 2.22], [-0.3, 0.3]), post([2.22, 2.4], [-0.12, 0.12])],
        ),
        (spec(Kind::Post), vec![post([0.0, storey], [-0.09, 0.09])]),
        (spec(Kind::Beam), vec![along([-size.slab - 0.14, 0.01], [-depth - 0.01, 0.05])]),
        (
            spec(Kind::Brace),
            [[0.6, 0.15], [0.35, 0.35], [0.15, 0.6]]
                .into_iter()
                .zip([0.05, 0.06, 0.07])
                .map(|([reach, drop], half)| Aabb::new([-half, -drop, 0.0], [half, 0.0, reach]))
                .collect(),
        ),
        (spec(Kind::Awning), vec![along([storey - 0.3, storey - 0.24], [0.0, 0.9])]),
        (spec(Kind::Lantern), lamp.clone()),
        (spec(Kind::Sconce), lamp.clone()),
        (Spec { fits: Some("lamp".into()), ..spec(Kind::Prop) }, lamp),
        (
            Spec { fits: Some("sign".into()), ..spec(Kind::Prop) },
            vec![Aabb::new([-0.02, -0.45, 0.0], [0.02, 0.0, 0.7])],
        ),
    ]);
    shapes
}
