//! Says where a prop may stand.
//!
//! A prop keeps off every way, and has a ring of free, walkable ground round it that is wide enough for the body. Whoever
//! could pass before can then pass round it, so no prop cuts anything off. Against a wall, the ring is open at the back.

use glam::{DVec2, Vec3Swizzles};

use crate::format::cell::CellId;
use crate::stages::ground::plan::Stand;
use crate::stages::ground::town::lots::Lot;
use crate::stages::ground::town::relief::Relief;
use crate::stages::ground::town::ways::Ways;
use crate::support::geometry::BucketGrid;
use crate::support::outdoors::Outline;
use crate::support::sorted::SortedSet;

/// The side of the buckets that obstacles are found by, in metres.
const BUCKET_SIZE: f64 = 16.0;

/// What may lie behind a prop, within its ring.
#[derive(Clone, Copy, PartialEq)]
pub enum Backing {
    /// Nothing may: the prop stands free.
    Nothing,
    /// The prop stands against a wall along its whole width.
    Wall,
    /// The walls of one house may. Between two houses, the prop could close the mouth of an alley.
    OneHouse,
}

pub struct Claims<'a> {
    /// What stands on the ground, each with its house's index if it is a wall.
    obstacles: BucketGrid<(Option<usize>, Outline)>,
    ways: &'a Ways,
    relief: &'a Relief,
    tiles: &'a SortedSet<CellId>,
    /// The width of the ring round a prop, in metres.
    pub gap: f64,
}

impl<'a> Claims<'a> {
    /// `margin` is the least distance from the middle of the body to a prop.
    pub fn new(lots: &[Lot], ways: &'a Ways, relief: &'a Relief, tiles: &'a SortedSet<CellId>, margin: f64) -> Self {
        let mut obstacles = BucketGrid::new(BUCKET_SIZE);
        for (house, lot) in lots.iter().enumerate() {
            let walls = lot.exterior.walls.iter().chain(&lot.overhead).map(|wall| (Some(house), wall));
            for (house, outline) in walls.chain(lot.exterior.doors.iter().map(|door| (None, &door.stoop))) {
                obstacles.add(outline.extent(), (house, outline.clone()));
            }
        }
        // The navigation mesh keeps the corners of boxes square, so two corners need a diagonal's width between them.
        Self { obstacles, ways, relief, tiles, gap: 2.0 * std::f64::consts::SQRT_2 * margin + 0.05 }
    }

    pub fn add(&mut self, outline: Outline) {
        self.obstacles.add(outline.extent(), (None, outline));
    }

    fn meets(&self, area: &Outline, counts: &dyn Fn(Option<usize>) -> bool) -> Option<Option<usize>> {
        let met = self.obstacles.find(area.extent(), &|(house, outline)| counts(*house) && outline.overlaps(area));
        met.map(|&(house, _)| house)
    }

    /// Whether a rectangle is clear of every house, as a tree's crown must be.
    pub fn is_clear_of_houses(&self, stand: Stand, corners: [DVec2; 2]) -> bool {
        Outline::new(stand.corners(corners)).is_none_or(|area| self.meets(&area, &|house| house.is_some()).is_none())
    }

    /// Whether a rectangle is clear of the streets, the paths and the edges of the squares.
    pub fn is_off_ways(&self, stand: Stand, corners: [DVec2; 2]) -> bool {
        Outline::new(stand.corners(corners))
            .is_some_and(|area| self.ways.parts.find(area.extent(), &|part| part.overlaps(&area)).is_none())
    }

    /// Whether something may stand on the rectangle between two local corners.
    pub fn has_room(&self, stand: Stand, [min, max]: [DVec2; 2], backing: Backing) -> bool {
        let [ring_min, ring_max] = [min - self.gap, max + self.gap];
        let back = if backing == Backing::Nothing { ring_min.y } else { min.y };
        let Some(ring) = Outline::new(stand.corners([ring_min.with_y(back), ring_max])) else { return false };
        let is_back_free = || {
            let Some(behind) = Outline::new(stand.corners([ring_min, ring_max.with_y(back)])) else { return true };
            match self.meets(&behind, &|_| true) {
                Some(first) => first.is_some() && self.meets(&behind, &|house| house != first).is_none(),
                None => self.relief.is_walkable(behind.extent()),
            }
        };
        let is_on_ground =
            |corner: &DVec2| CellId::at(corner.extend(0.0).xzy()).is_some_and(|id| self.tiles.contains(&id));
        self.meets(&ring, &|_| true).is_none()
            && self.is_off_ways(stand, [min, max])
            && (backing != Backing::OneHouse || is_back_free())
            && ring.corners().iter().all(is_on_ground)
            && self.relief.is_walkable(ring.extent())
    }
}
