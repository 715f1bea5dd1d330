//! Tells a game's loader which files of a cell to keep in memory, and when to switch the cell's level of detail.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::space::Bounds;
use super::{CellId, Level, Point, World};

/// How far past a boundary the eye must go to switch a level, in metres. Without it, a level would flicker while the
/// eye stood on the boundary.
const HYSTERESIS: f64 = 1.0;
/// A file is loaded when the eye comes within this many metres of needing it. It is kept until the eye is twice as far.
const PREFETCH_DISTANCE: f64 = 16.0;
/// A body within this many metres of a cell's bounds could touch one of the cell's houses in its next step.
const CONTACT_DISTANCE: f64 = 4.0;

/// Answers a loader's questions about one cell: what to load, what to show, and whether a body must wait.
///
/// Get one from [`World::streaming`]. It loads nothing itself.
#[derive(Clone, Copy)]
pub struct Streaming<'w> {
    world: &'w World,
    cell: CellId,
    bounds: Bounds,
}

impl World {
    /// The streaming decisions for a cell, whether or not it is loaded.
    ///
    /// `min` and `max` are the corners of the cell's `bounds` in `world.json`.
    pub fn streaming(&self, cell: CellId, [min, max]: [impl Point; 2]) -> Streaming<'_> {
        Streaming { world: self, cell, bounds: Bounds { min: min.to_dvec3(), max: max.to_dvec3() } }
    }
}

/// How many metres ahead of need a file is wanted. A loaded file is wanted for longer, so it is not dropped and
/// reloaded.
fn prefetch_margin(is_loaded: bool) -> f64 {
    if is_loaded { 2.0 * PREFETCH_DISTANCE } else { PREFETCH_DISTANCE }
}

impl Streaming<'_> {
    /// The levels that the cell could show if the eye moved up to `margin` metres nearer or farther.
    fn levels_within(self, eye: DVec3, margin: f64) -> RangeInclusive<Level> {
        self.world.biased_level(self.cell, eye, -margin)..=self.world.biased_level(self.cell, eye, margin)
    }

    /// The level that the cell should show, given the level that is `shown` now.
    ///
    /// This is [`World::level`], except that within a metre of a boundary it keeps the shown level, to prevent flicker.
    pub fn level(self, eye: impl Point, shown: Option<Level>) -> Level {
        let eye = eye.to_dvec3();
        match shown {
            Some(shown) if self.levels_within(eye, HYSTERESIS).contains(&shown) => shown,
            _ => self.world.level(self.cell, eye),
        }
    }

    /// Whether the outsides of the cell's houses should cast shadows, given whether they are casting now.
    ///
    /// A cell that is casting goes on until the eye is a metre past the shadow distance, to prevent flicker.
    pub fn casts_shadows(self, eye: impl Point, is_casting: bool) -> bool {
        self.world.casts_shadows(self.cell, eye.to_dvec3(), if is_casting { -HYSTERESIS } else { 0.0 })
    }

    /// Whether a level's file should be in memory, because the level shows now or soon may.
    ///
    /// `is_loaded` says whether the file is in memory now. A loaded file stays wanted until the eye is farther away.
    pub fn wants_level(self, level: Level, eye: impl Point, is_loaded: bool) -> bool {
        self.levels_within(eye.to_dvec3(), prefetch_margin(is_loaded)).contains(&level)
    }

    /// Whether the cell's `rooms.bin` should be loaded into the world, for an eye or a body at `point`.
    pub fn wants_rooms(self, point: impl Point) -> bool {
        let point = point.to_dvec3();
        let is_loaded = self.world.cell(self.cell).is_some();
        self.wants_level(Level::Lod0, point, is_loaded)
            || self.distance(point) <= CONTACT_DISTANCE + 2.0 * prefetch_margin(is_loaded)
    }

    /// Whether a body at this position must not step until the cell's `rooms.bin` is loaded.
    ///
    /// If the body stepped sooner, it could walk through a wall or fall through a floor.
    pub fn holds(self, body: impl Point) -> bool {
        self.world.cell(self.cell).is_none() && self.distance(body) <= CONTACT_DISTANCE
    }

    /// The horizontal distance from a point to the cell's bounds, in metres. Use it to load the nearest cells first.
    pub fn distance(self, point: impl Point) -> f64 {
        self.bounds.offset_to(point.to_dvec3()).with_y(0.0).length()
    }
}

impl std::fmt::Debug for Streaming<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Streaming").field(&self.cell).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELL: CellId = CellId { i: 0, j: 0 };
    const BOUNDS: [[f64; 3]; 2] = [[0.0; 3], [64.0, 9.0, 64.0]];

    fn from_center(metres: f64) -> [f64; 3] {
        [32.0 + metres, 1.6, 32.0]
    }

    #[test]
    fn an_eye_that_sways_on_a_boundary_switches_nothing() {
        let world = World::new();
        let cell = world.streaming(CELL, BOUNDS);
        for shown in [Level::Lod0, Level::Lod1] {
            assert!([63.1, 64.0, 64.9].iter().all(|&metres| cell.level(from_center(metres), Some(shown)) == shown));
            assert_eq!(
                [62.9, 65.1].map(|metres| cell.level(from_center(metres), Some(shown))),
                [Level::Lod0, Level::Lod1]
            );
        }
        assert_eq!(cell.level(from_center(64.5), Some(Level::Far)), Level::Lod1);
    }

    #[test]
    fn shadows_end_at_their_own_distance() {
        let mut world = World::new();
        world.set_distances(crate::runtime::Distances { shadows: 100.0, ..Default::default() });
        let casts = |metres, is_casting| world.streaming(CELL, BOUNDS).casts_shadows(from_center(metres), is_casting);
        assert_eq!(
            [casts(99.0, false), casts(100.5, false), casts(100.5, true), casts(102.0, true)],
            [true, false, true, false]
        );
    }

    #[test]
    fn a_level_is_fetched_before_it_shows_and_dropped_well_after() {
        let world = World::new();
        let cell = world.streaming(CELL, BOUNDS);
        let wants = |metres, is_loaded| cell.wants_level(Level::Lod2, from_center(metres), is_loaded);
        assert_eq!([160.0, 170.0, 330.0, 340.0].map(|metres| wants(metres, false)), [false, true, true, false]);
        assert_eq!([140.0, 160.0, 340.0, 360.0].map(|metres| wants(metres, true)), [false, true, true, false]);
    }

    #[test]
    fn rooms_are_wanted_by_a_house_that_overhangs_and_a_body_waits_for_them() {
        let world = World::new();
        let plain = world.streaming(CELL, BOUNDS);
        let long = world.streaming(CELL, [[0.0; 3], [150.0, 9.0, 64.0]]);
        assert_eq!([plain, long].map(|cell| cell.wants_rooms(from_center(140.0))), [false, true]);
        assert_eq!([120.0, 140.0].map(|metres| long.holds(from_center(metres))), [true, false]);
    }
}
