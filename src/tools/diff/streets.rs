//! What changed in a town's streets. They are pieced together from the tiles that they cross.

use glam::{DVec2, Vec3Swizzles};

use crate::format::cell::CellId;
use crate::format::json::Rounded;
use crate::format::json::tile::{TileJson, WayKind};
use crate::support::sorted::{SortedMap, SortedSet};

/// Lengths are compared in whole units, of which a metre has this many. That is the precision of the files.
const UNITS_PER_METRE: f64 = 1e4;
/// What the streets that have no name are called together.
const UNNAMED: &str = "unnamed streets";

/// All the streets that have one name.
#[derive(Default, PartialEq)]
pub struct StreetSnapshot {
    /// The ends of each straight segment, in the world.
    segments: SortedSet<[[i64; 2]; 2]>,
    /// The width, the surface and whether it is a square's, for each segment.
    finishes: SortedSet<([[i64; 2]; 2], i64, String, bool)>,
    pub tiles: SortedSet<CellId>,
}

/// Adds the streets of one tile to those of the town, which are keyed by name.
pub fn add_tile(streets: &mut SortedMap<String, StreetSnapshot>, tile: CellId, json: TileJson) {
    let units = |metres: f64| (metres * UNITS_PER_METRE).round() as i64;
    let origin = tile.origin().xz();
    let in_world = |[x, z]: [Rounded; 2]| [units(origin.x + x.to_f64()), units(origin.y + z.to_f64())];
    for way in json.ways.into_iter().filter(|way| way.kind != WayKind::Path) {
        let street = streets.entry(way.name.unwrap_or(UNNAMED.into())).or_default();
        street.tiles.insert(tile);
        for ends in way.points.array_windows().map(|ends| ends.map(in_world)) {
            street.segments.insert(ends);
            street.finishes.insert((ends, units(way.width.to_f64()), way.surface.clone(), way.kind == WayKind::Square));
        }
    }
}

fn length<'s>(segments: impl Iterator<Item = &'s [[i64; 2]; 2]>) -> f64 {
    let metres = |point: [i64; 2]| DVec2::new(point[0] as f64, point[1] as f64) / UNITS_PER_METRE;
    segments.map(|&[from, to]| metres(from).distance(metres(to))).fold(0.0, |sum, length| sum + length)
}

impl StreetSnapshot {
    fn widths(&self) -> String {
        let widths: SortedSet<i64> = self.finishes.iter().map(|&(_, width, ..)| width).collect();
        Vec::from_iter(widths.into_iter().map(|width| (width as f64 / UNITS_PER_METRE).to_string())).join(", ")
    }

    fn surfaces(&self) -> String {
        let surfaces: SortedSet<&str> = self.finishes.iter().map(|(_, _, surface, _)| surface.as_str()).collect();
        Vec::from_iter(surfaces).join(", ")
    }

    pub fn describe(&self) -> String {
        format!("{:.0} m of {}, {} m wide", length(self.segments.iter()), self.surfaces(), self.widths())
    }

    /// Each difference from this street to `new`, in a few words. There is at least one if they differ.
    pub fn changes_to(&self, new: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        if self.segments != new.segments {
            let [added, removed] = [(new, self), (self, new)].map(|(a, b)| length(a.segments.difference(&b.segments)));
            changes.push(format!("runs differently, with {added:.0} m laid and {removed:.0} m taken up"));
        }
        if self.widths() != new.widths() {
            changes.push(format!("width {} to {} m", self.widths(), new.widths()));
        }
        if self.surfaces() != new.surfaces() {
            changes.push(format!("surface {} to {}", self.surfaces(), new.surfaces()));
        }
        if changes.is_empty() && self.finishes != new.finishes {
            changes.push("a part has another width, surface or `area`".into());
        }
        changes
    }
}
