//! The buildings that a town has only one of.
//!
//! Each is in the frame of any other house: its front is to the south, and its first wing has the main door.

use crate::input::plan::{RoofShape, Sides, Use};
use crate::stages::layout::Scale;
use crate::support::grid::{Axis, Square};
use crate::tools::town_plans::draft::{DraftWing, HouseDraft, WantedParts, rect_at, shipped_use};
use crate::tools::town_plans::placement::Pose;
use crate::tools::town_plans::rng::KeyedRng;

/// The pitch of a spire, in degrees.
const SPIRE_PITCH: f64 = 68.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Landmark {
    MarketHall,
    Church,
    Inn,
    Tower,
}

impl Landmark {
    /// The landmarks of a town of this many houses.
    pub fn of_town(houses: usize) -> Vec<Self> {
        let fewest_houses = [(Self::MarketHall, 25), (Self::Church, 12), (Self::Inn, 20), (Self::Tower, 80)];
        fewest_houses.into_iter().filter(|&(_, fewest)| houses >= fewest).map(|(landmark, _)| landmark).collect()
    }

    /// The landmark, with the south-west corner of its bounds at the origin of `front`.
    pub fn draft(self, scale: Scale, rng: KeyedRng, front: Pose) -> HouseDraft {
        let squares = |metres: f32| ((metres / scale.square).round() as i32).max(1);
        let nothing = WantedParts::default();
        let (name, purpose, wings, wanted) = match self {
            Self::MarketHall => ("Market Hall", shipped_use("market"), market_hall(squares), nothing),
            Self::Church => {
                ("Parish Church", shipped_use("church"), church(squares), WantedParts { double_door: true, ..nothing })
            }
            Self::Inn => (
                "Coaching Inn",
                Use::Inn,
                inn(squares),
                WantedParts { chimney: true, sign: true, lamp: true, ..nothing },
            ),
            Self::Tower => ("Watch Tower", shipped_use("tower"), tower(squares), nothing),
        };
        HouseDraft {
            name: name.into(),
            rng: rng.named(name),
            pose: front,
            wings,
            plainer: Vec::new(),
            roof_rng: None,
            purpose,
            condition: 1.0,
            wanted,
            source: None,
        }
    }
}

/// A wing whose south-west corner is `x` squares east of the origin and `back` squares north of it.
fn wing([x, back]: [i32; 2], size: [i32; 2], storeys: i32, roof: RoofShape) -> DraftWing {
    DraftWing::new(rect_at(Square::new(x, -back - size[1]), size), storeys, roof)
}

/// A chamber on posts, over an open floor for the stalls.
fn market_hall(squares: impl Fn(f32) -> i32) -> Vec<DraftWing> {
    let size = [squares(14.0), squares(8.0)];
    let floor = DraftWing { sides: Sides::Open, ..wing([0, 0], size, 1, RoofShape::Hip) };
    vec![floor, DraftWing { lowest: 1, ..wing([0, 0], size, 2, RoofShape::Hip) }]
}

/// A tower with a spire, a nave behind it, and a vestry behind that.
fn church(squares: impl Fn(f32) -> i32) -> Vec<DraftWing> {
    let [tower, aisle, length] = [6.0, 2.0, 16.0].map(&squares);
    vec![
        DraftWing { pitch: Some(SPIRE_PITCH), ..wing([aisle, 0], [tower; 2], 5, RoofShape::Hip) },
        DraftWing {
            is_tall: true,
            ridge: Some(Axis::Z),
            ..wing([0, tower], [tower + 2 * aisle, length], 2, RoofShape::Gable)
        },
        wing([aisle, tower + length], [tower, squares(4.0)], 1, RoofShape::Hip),
    ]
}

/// A front range with an arch. It leads to a yard between a galleried wing and a stable.
fn inn(squares: impl Fn(f32) -> i32) -> Vec<DraftWing> {
    let [taproom, arch, lodge, depth, yard, gallery] = [10.0, 4.0, 4.0, 8.0, 10.0, 2.0].map(&squares);
    let range = squares(6.0);
    vec![
        wing([0, 0], [taproom, depth], 1, RoofShape::Gable),
        wing([taproom + arch, 0], [lodge, depth], 1, RoofShape::Gable),
        DraftWing { lowest: 1, ..wing([0, 0], [taproom + arch + lodge, depth], 2, RoofShape::Gable) },
        DraftWing { ridge: Some(Axis::Z), ..wing([0, depth], [range, yard], 2, RoofShape::Gable) },
        DraftWing {
            sides: Sides::Open,
            ridge: Some(Axis::Z),
            ..wing([range, depth], [gallery, yard], 2, RoofShape::Shed)
        },
        wing([taproom + arch, depth], [lodge, yard], 1, RoofShape::Gable),
    ]
}

fn tower(squares: impl Fn(f32) -> i32) -> Vec<DraftWing> {
    vec![wing([0, 0], [squares(8.0); 2], 5, RoofShape::Terrace)]
}
