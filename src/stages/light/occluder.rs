//! The boxes that stand for houses and props in the light outdoors.

use glam::{DVec3, Vec3Swizzles};
use serde::Serialize;

use crate::format::shapes::{Aabb, Frame};
use crate::support::geometry::Extent;

/// An upright box that keeps the sky's light off.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Occluder {
    /// The point of the world that `frame` is relative to.
    pub anchor: DVec3,
    pub frame: Frame,
    /// The box, in `frame`.
    pub bounds: Aabb,
    /// How much higher a pitched roof makes the box look from below, in metres.
    pub rise: f32,
    pub form: OccluderForm,
    /// The distance from the box's sides at which its shade has faded out, in metres.
    pub reach: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum OccluderForm {
    /// Rooms that stand on the ground.
    Standing,
    /// Rooms that one can walk under.
    Raised,
    /// The floor of a balcony, or the roof of a porch.
    Deck,
    /// Eaves, which stop no lamp's light.
    Eaves,
    /// A prop, which stops no lamp's light and only some of the sky's.
    Prop,
}

impl Occluder {
    /// The ground within `margin` metres of the box.
    pub fn extent(&self, margin: f32) -> Extent {
        let corners = self.bounds.corners().map(|corner| (self.anchor + self.frame.to_outer(corner).as_dvec3()).xz());
        Extent::around(corners).grown(margin.into())
    }
}

impl OccluderForm {
    /// Whether a point can be buried in the box.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Standing | Self::Raised)
    }
}
