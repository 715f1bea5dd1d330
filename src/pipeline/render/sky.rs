//! The sky and its light at each hour of the day.

use glam::Vec3;

use crate::runtime::is_night;
use crate::support::raster::{Bearing, Sky};

/// The sun's azimuth relative to the camera's, in degrees. The sun follows the camera, so that every view has a lit
/// side and a shaded one.
const SUN_ASIDE: f64 = -62.0;
/// The sun's elevation at dawn and dusk, in degrees.
const DAWN_SUN: f64 = 9.0;
/// The sun's elevation at noon, in degrees.
const NOON_SUN: f64 = 52.0;

/// The sky at an hour, for a camera in the direction `from`. The haze is thin enough to leave clear a subject that is
/// `distance` metres away.
pub fn outdoors(hour: f64, from: Bearing, distance: f32) -> Sky {
    let azimuth = from.azimuth + SUN_ASIDE;
    let visibility = (7.0 * distance).max(260.0);
    if is_night(hour) {
        return Sky {
            sun: Bearing { azimuth, elevation: 42.0 },
            sunlight: Vec3::new(0.055, 0.08, 0.15),
            skylight: Vec3::new(0.04, 0.06, 0.125),
            groundlight: Vec3::new(0.025, 0.03, 0.05),
            zenith: Vec3::new(0.001, 0.003, 0.014),
            horizon: Vec3::new(0.014, 0.024, 0.06),
            visibility,
            lamps: 1.0,
            bloom: 0.9,
        };
    }
    // The sun's height runs from 0 at dawn to 1 at noon, and back to 0 at dusk.
    let height = libm::sin((hour.rem_euclid(24.0) - 6.0) / 12.0 * std::f64::consts::PI);
    let by_height = |low: [f32; 3], high: [f32; 3]| Vec3::from(low).lerp(high.into(), (1.5 * height as f32).min(1.0));
    Sky {
        sun: Bearing { azimuth, elevation: DAWN_SUN + (NOON_SUN - DAWN_SUN) * height },
        sunlight: by_height([1.5, 0.72, 0.3], [1.42, 1.24, 0.98]),
        skylight: by_height([0.36, 0.38, 0.54], [0.52, 0.62, 0.8]),
        groundlight: by_height([0.3, 0.22, 0.17], [0.56, 0.5, 0.4]),
        zenith: by_height([0.12, 0.2, 0.46], [0.11, 0.3, 0.74]),
        horizon: by_height([0.9, 0.58, 0.38], [0.66, 0.76, 0.86]),
        visibility,
        lamps: 0.0,
        bloom: 0.0,
    }
}

/// The sky for a picture of one member. By day its light is nearly white, so that the member's colours are true. By
/// night it is the outdoor sky, twice as bright.
pub fn studio(hour: f64, from: Bearing) -> Sky {
    let sky = outdoors(hour, from, f32::INFINITY);
    if is_night(hour) {
        return Sky { sunlight: sky.sunlight * 2.0, skylight: sky.skylight * 2.0, ..sky };
    }
    Sky {
        sun: Bearing { elevation: 50.0, ..sky.sun },
        sunlight: Vec3::new(0.72, 0.69, 0.64),
        skylight: Vec3::new(0.74, 0.76, 0.8),
        groundlight: Vec3::splat(0.66),
        zenith: Vec3::splat(0.7),
        horizon: Vec3::splat(0.7),
        ..sky
    }
}
