//! Rounds the numbers that a draft writes into a manifest.

use serde_json::{Value, json};

use crate::format::shapes::Aabb;

/// A number for the manifest. It has three decimals, or five if it is under 0.1, and a whole number has none.
pub fn number(value: f32) -> Value {
    let steps = if value.abs() < 0.1 && value.abs() > 0.0 { 1e5 } else { 1e3 };
    let rounded = (f64::from(value) * steps).round() / steps;
    if rounded.fract() == 0.0 { json!(rounded as i64) } else { json!(rounded) }
}

/// Rounds a length in metres to the nearest millimetre.
pub fn millimetres(value: f32) -> f32 {
    (value * 1e3).round() / 1e3
}

/// A JSON list of lengths in metres, each rounded to the nearest millimetre.
pub fn metres(values: impl IntoIterator<Item = f32>) -> Value {
    values.into_iter().map(millimetres).map(number).collect()
}

/// A box, as a manifest writes it.
pub fn box_json(Aabb { min, max }: Aabb) -> Value {
    json!({ "min": metres(min.to_array()), "max": metres(max.to_array()) })
}
