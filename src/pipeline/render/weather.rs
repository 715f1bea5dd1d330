//! The light of each hour.

use glam::Vec3;

use crate::runtime::is_night;
use crate::support::raster::{Bearing, Sky};

/// Degrees round from the eye. The sun follows it, so that every view has a lit side and a shaded one.
const SUN_ASIDE: f64 = -62.0;
/// Degrees.
const DAWN_SUN: f64 = 9.0;
const NOON_SUN: f64 = 52.0;

/// For an eye at `from`, and a subject that is `distance` metres away.
pub fn outdoors(hour: f64, from: Bearing, distance: f32) -> Sky {
    let (azimuth, visibility) = (from.azimuth + SUN_ASIDE, (7.0 * distance).max(260.0));
    if is_night(hour) {
        return Sky {
            sun: Bearing { azimuth, elevation: 42.0 },
            sunlight: Vec3::new(0.055, 0.08, 0.15),
            skylight: Vec3::new(0.04, 0.06, 0.125),
            groundlight: Vec3::new(0.025, 0.03, 0.05),
            zenith: Vec3::new(0.001, 0.003, 0.014),
            horizon: Vec3::new(0.014, 0.024, 0.06),
            visibility,
            bloom: 0.9,
        };
    }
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
        bloom: 0.0,
    }
}

/// White light, which leaves a member its own colours. By night it is as outdoors.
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
