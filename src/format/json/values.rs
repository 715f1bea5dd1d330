//! Values that the baked files write in a special way.

use glam::{Quat, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// A number with few enough decimals to read well in a diff. A whole number is written with no decimal point.
///
/// JSON has no infinity, so a number that is not finite is written as `null`, which reads back as zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rounded(f64);

impl Rounded {
    /// Rounds to four decimals, which for a length is a tenth of a millimetre.
    pub fn new(value: impl Into<f64>) -> Self {
        Self::to_steps(value.into(), 1e4)
    }

    pub fn point(point: Vec3) -> [Self; 3] {
        point.to_array().map(Self::new)
    }

    /// Rounds a quaternion to seven decimals, which keeps it at unit length.
    pub fn rotation(rotation: Quat) -> [Self; 4] {
        rotation.to_array().map(|part| Self::to_steps(part.into(), 1e7))
    }

    fn to_steps(value: f64, steps_per_unit: f64) -> Self {
        Self((value * steps_per_unit).round() / steps_per_unit)
    }

    pub fn to_f64(self) -> f64 {
        self.0
    }

    pub fn to_f32(self) -> f32 {
        self.0 as f32
    }
}

impl Serialize for Rounded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_i64(self.0 as i64) } else { serializer.serialize_f64(self.0) }
    }
}

impl<'de> Deserialize<'de> for Rounded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Option::deserialize(deserializer)?.unwrap_or(0.0)))
    }
}

/// The JSON text of a user's `extras`. It is never parsed, so that no number in it loses a digit.
///
/// It serializes as a string. `encode::text` writes that string without quotes, in any field named `extras`.
#[derive(Clone, Serialize)]
pub struct Verbatim(pub String);

impl<'de> Deserialize<'de> for Verbatim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Box::<RawValue>::deserialize(deserializer)?.get().to_owned()))
    }
}
