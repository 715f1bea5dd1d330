//! `collision.json`.

use serde_json::{Value, json};

use super::FORMAT;
use super::text::{self, point, rotation, with};
use crate::format::shapes::Cuboid;
use crate::stages::bake::{BakedCell, BakedHouse};

pub fn json(cell: &BakedCell) -> Vec<u8> {
    let (mut boxes, mut doors) = (Vec::new(), Vec::new());
    for house in &cell.houses {
        boxes.extend(house.solids.iter().map(|solid| entry(house, solid.shape, solid.surface)));
        doors.extend(house.assembly.doors.iter().map(|door| {
            let leaf = Cuboid::from(door.panel()).placed(door.hinge);
            with(entry(house, leaf, door.leaf.surface()), "key", Some(door.key.as_str()))
        }));
    }
    text::file(&json!({ "format": FORMAT, "boxes": boxes, "doors": doors }))
}

fn entry(house: &BakedHouse, shape: Cuboid, surface: &str) -> Value {
    let shape = shape.placed(house.site.frame);
    json!({
        "house": house.site.plan.name,
        "surface": surface,
        "center": point(shape.center),
        "half": point(shape.half),
        "rotation": rotation(shape.rotation),
    })
}
