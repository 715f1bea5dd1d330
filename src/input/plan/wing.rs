//! One rectangular block of a house.

use crate::support::fault::Source;
use crate::support::grid::{Axis, Rect, Side, Storey};

/// A rectangular block of a house, with its own height and roof.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Wing {
    pub rect: Rect,
    /// The storey that the wing starts at. One walks through beneath it.
    pub lowest: Storey,
    /// The number of storeys from the ground to the wing's eaves, which counts those under `lowest` too.
    pub storeys: Storey,
    pub sides: Sides,
    pub roof: RoofShape,
    /// The axis that the ridge follows, if the plan gives one.
    pub ridge: Option<Axis>,
    /// The side that a shed roof falls toward, if the plan gives one.
    pub falls: Option<Side>,
    /// The ends of a hipped roof that are gables all the same, as against the other half of a pair.
    pub gables: Vec<Side>,
    /// The roof's pitch in degrees, unless it is the kit's.
    pub pitch: Option<f64>,
    /// Whether the space under the pitched roof is a storey.
    pub has_attic: bool,
    /// Whether the wing is one room from its floor to its roof.
    pub is_tall: bool,
    /// The side on which the upper storeys overhang.
    pub jetty: Option<Side>,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum RoofShape {
    Gable,
    Hip,
    Flat,
    /// One slope.
    Shed,
    /// A flat roof that a body can walk out on.
    Terrace,
}

words!(RoofShape { Gable = "gable", Hip = "hip", Flat = "flat", Shed = "shed", Terrace = "terrace" });

impl RoofShape {
    pub fn is_pitched(self) -> bool {
        !matches!(self, Self::Flat | Self::Terrace)
    }
}

/// What closes a wing's sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Sides {
    Walls,
    /// Posts carry the wing, as in a porch, a canopy or an arcade.
    Open,
}

words!(Sides { Walls = "walls", Open = "open" });

impl Wing {
    /// A wing with walls that stands on the ground.
    pub fn new(rect: Rect, storeys: Storey, roof: RoofShape, source: Source) -> Self {
        Self {
            rect,
            lowest: 0,
            storeys,
            sides: Sides::Walls,
            roof,
            ridge: None,
            falls: None,
            gables: Vec::new(),
            pitch: None,
            has_attic: false,
            is_tall: false,
            jetty: None,
            source,
        }
    }

    /// The number of storeys up to the highest that a body can be on, which may be an attic or a terrace.
    pub fn levels(&self) -> Storey {
        self.storeys + Storey::from(self.has_attic || self.roof == RoofShape::Terrace)
    }

    /// A square that two wings share on one storey goes to the wing whose precedence is greater. A terrace gives way to
    /// any roof of its height, since that roof would cover it.
    pub(super) fn precedence(&self) -> (Storey, bool, bool) {
        (self.storeys, self.has_attic, self.roof != RoofShape::Terrace)
    }
}
