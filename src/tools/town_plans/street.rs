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
        let rounded = |metres: f64| (metres * 100.0).round() / 100.0;
        let mut entry = with(json!({}), "name", self.name.clone());
        entry["width"] = number(rounded(self.width));
        entry = with(with(entry, "surface", self.surface), "area", self.is_area.then_some(true));
        entry["points"] = self.points.iter().map(|point| numbers(point.to_array().map(rounded))).collect();
        entry
    }
}
