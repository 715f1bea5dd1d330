//! The size that a modelled flight is given in a kit's houses. All in metres.

use glam::Vec3;

use crate::input::kit::{Kind, Kit, LANDING, Opening};

/// From the well's edge to the middle of a rail.
pub const RAIL_SETBACK: f32 = 0.05;
pub const RAMP_THICKNESS: f32 = 0.12;
/// How far a flight's ramp lies above its landing's edge. Godot's own physics takes an edge that is flush for a wall.
pub const RAMP_LIFT: f32 = 0.004;
/// The least clear width of a flight that is narrower than its square.
const NARROWEST: f32 = 1.2;
/// A stair that would have to be made this much wider to fill its square keeps its own width.
const MOST_STRETCH: f32 = 1.3;

#[derive(Clone, Copy)]
pub struct FlightFit {
    /// From the grid line on the wall's side to the edge of the well.
    pub width: f32,
    pub length: f32,
    /// From either end of the run to the flight.
    pub landing: f32,
}

impl FlightFit {
    /// `modelled`: its width, rise and length.
    pub fn new(kit: &Kit, modelled: Vec3) -> Self {
        let (size, run) = (kit.size, kit.stair_run as f32 * kit.size.square);
        let own_width = modelled.x.max(NARROWEST) + kit.wall_depth;
        let width = if own_width * MOST_STRETCH < size.square { own_width } else { size.square };
        let length = (modelled.z * size.storey / modelled.y).min(Self::longest(kit)).max(size.storey);
        Self { width, length, landing: (run - length) / 2.0 }
    }

    pub fn longest(kit: &Kit) -> f32 {
        kit.stair_run as f32 * kit.size.square - 2.0 * (LANDING + kit.wall_depth)
    }

    /// The least room that collision leaves: between wall and rail or on a landing, and under the floor.
    pub fn clearance(self, kit: &Kit) -> Opening {
        let rails = kit.members().iter().filter(|member| member.spec.kind == Kind::Rail);
        let rail =
            rails.flat_map(|rail| &rail.collision).map(|solid| solid.size().z / 2.0).fold(RAIL_SETBACK, f32::max);
        Opening {
            width: (self.width - RAIL_SETBACK - rail).min(self.landing) - kit.wall_depth,
            height: kit.size.storey - kit.size.slab.max(2.0 * RAMP_THICKNESS),
        }
    }
}
