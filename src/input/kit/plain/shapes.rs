//! The boxes that each plain member is made of.

use crate::format::shapes::Aabb;
use crate::input::kit::Spec;
use crate::input::kit::measure::around_opening;
use crate::input::kit::{Bend, Dimensions, Height, Kind, Opening};

/// The thickness of one side of a plain partition, in metres.
const PARTITION: f32 = 0.06;
/// The greatest height of one step of a plain stair, in metres.
const RISER: f32 = 0.2;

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
    let lamp = vec![Aabb::new([-0.06, -0.1, 0.0], [0.06, 0.1, 0.12])];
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
    let step = |i: f32| {
        Aabb::new([-half, (i - 0.3).max(0.0) * rise, -(i + 1.0) * tread], [half, (i + 1.0) * rise, -i * tread])
    };
    let baluster = |x: f32| Aabb::new([x - 0.03, 0.0, -0.03], [x + 0.03, 0.87, 0.03]);
    let rail = [-0.8, -0.4, 0.0, 0.4, 0.8].map(|share| baluster(share * half));
    shapes.extend([
        (spec(Kind::Slab), floor.clone()),
        (spec(Kind::Ceiling), floor.clone()),
        (spec(Kind::Deck), floor),
        (spec(Kind::Plinth), vec![along([-size.plinth - 0.1, 0.0], [-0.05, 0.04])]),
        (spec(Kind::Trim), vec![along([-size.slab - 0.1, 0.02], [-0.03, 0.03])]),
        (spec(Kind::Stair), (0..risers as u32).map(|i| step(i as f32)).collect()),
        (spec(Kind::Rail), rail.into_iter().chain([along([0.87, 0.95], [-0.04, 0.04])]).collect()),
        (spec(Kind::Slope), vec![along([0.0, 0.12], [-size.square, 0.0])]),
        (spec(Kind::Ridge), vec![along([0.0, 0.18], [-0.1, 0.1])]),
        (spec(Kind::Eave), vec![along([-0.05, 0.15], [-0.02, 0.03])]),
        (spec(Kind::Verge), vec![along([-0.06, 0.16], [-0.04, 0.03])]),
        (spec(Kind::Gable), vec![along([0.0, storey], [-0.05, 0.0])]),
        (spec(Kind::Parapet), vec![along([0.0, 0.8], [-0.25, 0.03])]),
        (spec(Kind::Chimney), vec![post([0.0, 2.4], [-0.3, 0.3])]),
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
