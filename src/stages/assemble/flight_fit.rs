//! The size that a modelled flight is given in a kit's houses.

use glam::Vec3;

use crate::input::kit::{Kind, Kit, LANDING, Opening};

/// The distance from the well's edge to the middle of a rail, in metres.
pub const RAIL_SETBACK: f32 = 0.05;
/// The thickness of a ramp's collision box, in metres.
pub const RAMP_THICKNESS: f32 = 0.12;
/// How far a flight's ramp lies above its landing's edge, in metres. Godot's built-in physics mistakes a flush edge for
/// a wall.
pub const RAMP_LIFT: f32 = 0.004;
/// The least clear width of a flight that is narrower than its square, in metres.
const MIN_WIDTH: f32 = 1.2;
/// A stair keeps its modelled width if filling its square would widen it by more than this factor.
const MAX_STRETCH: f32 = 1.3;

/// A flight's size within its run, which is the row of squares that holds the flight and both its landings.
#[derive(Clone, Copy)]
pub struct FlightFit {
    /// The distance from the grid line on the wall's side to the edge of the well, in metres.
    pub width: f32,
    /// The flight's horizontal length, in metres.
    pub length: f32,
    /// The length of the landing at each end of the run, in metres.
    pub landing: f32,
}

impl FlightFit {
    /// Fits a flight to the kit's grid. `modelled` is the model's width, rise and length.
    pub fn new(kit: &Kit, modelled: Vec3) -> Self {
        let size = kit.size;
        let run = kit.stair_run as f32 * size.square;
        let natural_width = modelled.x.max(MIN_WIDTH) + kit.wall_depth;
        let width = if natural_width * MAX_STRETCH < size.square { natural_width } else { size.square };
        let length = (modelled.z * size.storey / modelled.y).min(Self::longest(kit)).max(size.storey);
        Self { width, length, landing: (run - length) / 2.0 }
    }

    /// The length of the longest flight that leaves room for both landings, in metres.
    pub fn longest(kit: &Kit) -> f32 {
        kit.stair_run as f32 * kit.size.square - 2.0 * (LANDING + kit.wall_depth)
    }

    /// The tightest space on the stair. Its width is between the wall and the rail, or on a landing. Its height is
    /// under the floor above.
    pub fn clearance(self, kit: &Kit) -> Opening {
        let rails = kit.members().iter().filter(|member| member.spec.kind == Kind::Rail);
        let rail_half_width =
            rails.flat_map(|rail| &rail.collision).map(|solid| solid.size().z / 2.0).fold(RAIL_SETBACK, f32::max);
        Opening {
            width: (self.width - RAIL_SETBACK - rail_half_width).min(self.landing) - kit.wall_depth,
            height: kit.size.storey - kit.size.slab.max(2.0 * RAMP_THICKNESS),
        }
    }
}
