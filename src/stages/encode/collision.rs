//! Fills `collision.json`. Its fields are declared in `format/json/collision.rs`.

use super::text;
use crate::format::json::collision::{BoxEntry, CollisionJson};
use crate::format::json::{FORMAT, Rounded};
use crate::format::shapes::Cuboid;
use crate::stages::bake::{BakedCell, BakedHouse};

pub fn json(cell: &BakedCell) -> Vec<u8> {
    let mut boxes = Vec::new();
    let mut doors = Vec::new();
    for house in &cell.houses {
        boxes.extend(house.colliders.iter().map(|solid| entry(house, solid.shape, solid.surface)));
        for door in &house.assembly.doors {
            let leaf = Cuboid::from(door.panel()).placed(door.hinge);
            doors.push(BoxEntry { key: Some(&door.key), ..entry(house, leaf, door.leaf.surface()) });
        }
    }
    text::file_of(&CollisionJson { format: FORMAT, boxes, doors })
}

/// The entry of a box whose `shape` is in the house's frame.
fn entry<'a>(house: &'a BakedHouse, shape: Cuboid, surface: &'a str) -> BoxEntry<'a> {
    BoxEntry { house: Some(&house.site.plan.name), ..box_entry(shape.placed(house.site.frame), surface) }
}

/// The entry of a box that has no house and no key.
pub fn box_entry(shape: Cuboid, surface: &str) -> BoxEntry<'_> {
    BoxEntry {
        house: None,
        surface,
        center: Rounded::point(shape.center),
        half: Rounded::point(shape.half),
        rotation: Rounded::rotation(shape.rotation),
        key: None,
    }
}
