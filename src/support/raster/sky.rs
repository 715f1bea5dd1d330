//! The light and the colours that a scene gets from the sky.

use glam::Vec3;

use super::camera::Bearing;

/// The sine of the elevation at which the sky's colour is halfway from the horizon's to the zenith's.
const HALFWAY_HEIGHT: f32 = 0.16;

/// A scene's sun, ambient light, backdrop and haze. All colours are linear.
#[derive(Clone, Copy, Default)]
pub struct Sky {
    /// Where the sun or the moon is.
    pub sun: Bearing,
    pub sunlight: Vec3,
    /// The ambient light on faces that point up.
    pub skylight: Vec3,
    /// The ambient light on faces that point down.
    pub groundlight: Vec3,
    /// The brightness of the baked lamps, which is 0 by day.
    pub lamps: f32,
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// The distance at which haze hides half of a surface's colour, in metres.
    pub visibility: f32,
    /// The strength of the bloom: the share of their excess light that bright pixels spread round themselves.
    pub bloom: f32,
}

impl Sky {
    /// The sky's colour in a direction, which must have length 1.
    pub(super) fn color(&self, direction: Vec3) -> Vec3 {
        let height = direction.y.max(0.0);
        self.horizon.lerp(self.zenith, height / (height + HALFWAY_HEIGHT))
    }
}
