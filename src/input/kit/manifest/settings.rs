//! Reads the fields that hold for a whole kit. A manifest inherits each of them from the manifests that it extends.

use glam::Vec3;

use super::parts;
use crate::format::shapes::sin_cos_degrees;
use crate::input::json::{Node, Object};
use crate::input::kit::Dimensions;
use crate::support::fault::{Code, Source};
use crate::support::limits::kit as limits;
use crate::support::tolerance::SAME_SIZE;

/// The latest value of each kit-wide field, or `None` if no manifest has given it.
#[derive(Default)]
pub struct Settings {
    pub name: Option<String>,
    square: Option<f32>,
    storey: Option<f32>,
    slab: Option<f32>,
    plinth: Option<f32>,
    pitch: Option<f64>,
    eaves: Option<f32>,
    /// The `stair_run`, with its place. It can only be checked once the walls have been measured.
    pub stair_run: Option<(i32, Source)>,
    pub scale: Option<Vec3>,
    /// The size of the largest texture that is embedded in a cell, in KiB.
    pub embed_up_to: Option<usize>,
}

/// Replaces a setting with the field `key`, if the manifest has that field.
fn update<'a, T>(
    fields: &Object<'a>,
    key: &str,
    setting: &mut Option<T>,
    read: impl FnOnce(&Node<'a>) -> Option<T>,
) -> Option<()> {
    *setting = fields.optional(key, read)?.or(setting.take());
    Some(())
}

impl Settings {
    /// Reads a manifest's settings over the inherited ones. Returns `None` for a bad value, and `Some(None)` if the kit
    /// has no grid yet. A kit that inherits members cannot change its grid, because they were made for that grid.
    pub fn read(&mut self, fields: &Object, inherits_members: bool, needs_grid: bool) -> Option<Option<Dimensions>> {
        let grid = |key: &str, setting: &mut Option<f32>, range, example| {
            let inherited = *setting;
            if needs_grid && inherited.is_none() {
                fields.required(key, example)?;
            }
            update(fields, key, setting, |node| match (node.float(range)?, inherited.filter(|_| inherits_members)) {
                (given, Some(inherited)) if (given - inherited).abs() > SAME_SIZE => node.refuse(
                    Code::BadValue,
                    format!("the members that this kit inherits are for a `{key}` of {inherited}, not {given}"),
                    format!("leave `{key}` out, and give this kit's own models a `scale`"),
                ),
                (given, _) => Some(given),
            })
        };
        let results = [
            grid("square", &mut self.square, limits::SQUARE, "2"),
            grid("storey", &mut self.storey, limits::STOREY, "3"),
            update(fields, "name", &mut self.name, Node::name),
            update(fields, "slab", &mut self.slab, |node| node.float(limits::SLAB)),
            update(fields, "plinth", &mut self.plinth, |node| node.float(limits::PLINTH)),
            update(fields, "pitch", &mut self.pitch, |node| node.number(limits::PITCH)),
            update(fields, "eaves", &mut self.eaves, |node| node.float(limits::EAVES)),
            update(fields, "stair_run", &mut self.stair_run, |node| {
                Some((node.integer(limits::STAIR_RUN)?, node.source()))
            }),
            update(fields, "scale", &mut self.scale, parts::scale),
            update(fields, "embed_up_to", &mut self.embed_up_to, |node| node.integer(limits::EMBED_UP_TO)),
        ];
        results.into_iter().collect::<Option<()>>().map(|()| self.dimensions())
    }

    /// The kit's dimensions with their defaults, or `None` if no manifest has given the grid.
    pub fn dimensions(&self) -> Option<Dimensions> {
        let (sin, cos) = sin_cos_degrees(self.pitch.unwrap_or(limits::DEFAULT_PITCH));
        Some(Dimensions {
            square: self.square?,
            storey: self.storey?,
            slab: self.slab.unwrap_or(limits::DEFAULT_SLAB),
            plinth: self.plinth.unwrap_or(limits::DEFAULT_PLINTH),
            slope: (sin / cos) as f32,
            eaves: self.eaves.unwrap_or(limits::DEFAULT_EAVES),
        })
    }
}
