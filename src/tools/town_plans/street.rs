//! A street as `plan` and `import` write it.

use glam::DVec2;
use serde_json::{Value, json};

use crate::stages::encode::text::{number, numbers, with};

pub struct StreetDraft {
    pub name: Option<String>,
    pub points: Vec<DVec2>,
    pub width: f64,
    /// The street's surface, unless it is paved.
    pub surface: Option<&'static str>,
    pub is_area: bool,
}

impl StreetDraft {
    /// The street's entry in a plan file, to the nearest centimetre.
    pub fn plan(&self) -> Value {
        let mut entry = with(json!({}), "name", self.name.clone());
        entry["width"] = number(rounded(self.width));
        entry = with(with(entry, "surface", self.surface), "area", self.is_area.then_some(true));
        entry["points"] = points_json(&self.points);
        entry
    }
}

fn rounded(metres: f64) -> f64 {
    (metres * 100.0).round() / 100.0
}

/// Points as a plan file has them, to the nearest centimetre.
pub fn points_json(points: &[DVec2]) -> Value {
    points.iter().map(|point| numbers(point.to_array().map(rounded))).collect()
}
