//! Finds the path through each aperture: points that lead a body from open floor on one side to open floor on the
//! other.

use glam::{Vec3, Vec3Swizzles};

use super::assembler::Assembler;
use super::stairs::{End, Staircase};
use super::{Aperture, ApertureKind};
use crate::input::kit::LANDING;
use crate::support::grid::{Square, Storey};

/// The distance from a wall to where a body stands in front of a doorway in it, in metres.
const APPROACH_DISTANCE: f32 = 0.45;

impl Assembler<'_, '_> {
    pub fn trace_paths(&mut self, staircases: &[Staircase]) {
        let paths: Vec<Vec<Vec3>> = self.out.apertures.iter().map(|aperture| self.path(aperture, staircases)).collect();
        for (aperture, path) in self.out.apertures.iter_mut().zip(paths) {
            aperture.path = path;
        }
    }

    fn path(&self, aperture: &Aperture, staircases: &[Staircase]) -> Vec<Vec3> {
        let storey = aperture.at.storey;
        let threshold = aperture.bounds.center().with_y(aperture.bounds.min.y);
        // Each half of the path leads from open floor toward the aperture.
        let (near, far) = match aperture.kind {
            ApertureKind::Window | ApertureKind::OpenSide => return Vec::new(),
            ApertureKind::StairWell => {
                let staircase = self.run_under(aperture.at.square, storey, staircases);
                return staircase.map_or(Vec::new(), |staircase| self.way_up(staircase, storey));
            }
            ApertureKind::Passage | ApertureKind::Doorway(_) => {
                let far = match aperture.to {
                    Some(_) => self.approach(threshold, aperture.normal, storey, staircases),
                    None => self.street_path(aperture, threshold),
                };
                (self.approach(threshold, -aperture.normal, storey, staircases), far)
            }
        };
        near.into_iter().chain(far.into_iter().rev()).collect()
    }

    /// The points that lead from the street up to the door with this threshold.
    fn street_path(&self, aperture: &Aperture, threshold: Vec3) -> Vec<Vec3> {
        let outward = aperture.normal;
        let beyond = Square::under(threshold.xz() / self.size.square + outward.xz() / 2.0);
        let mut paths = self.street_paths.iter();
        let Some((_, path)) = paths.find(|(door, _)| door.beyond() == beyond && door.side.outward() == outward) else {
            return Vec::new();
        };
        // The way to a double door leads to its middle, so a body steps in front of its own leaf before it goes in.
        let before_leaf = self.out.pair_of(aperture).map(|_| threshold + outward * APPROACH_DISTANCE);
        path.iter().rev().copied().chain(before_leaf).collect()
    }

    /// The stair whose run covers a square.
    fn run_under<'f>(&self, square: Square, storey: Storey, staircases: &'f [Staircase]) -> Option<&'f Staircase> {
        let stair = self.layout.stair_at(storey, square)?;
        staircases.iter().find(|staircase| staircase.stair() == *stair)
    }

    /// The points that lead from the open floor to just before a threshold, on the side that `inward` points to.
    fn approach(&self, threshold: Vec3, inward: Vec3, storey: Storey, staircases: &[Staircase]) -> Vec<Vec3> {
        let middle = threshold + inward * self.size.square / 2.0;
        let staircase = self.run_under(Square::under(middle.xz() / self.size.square), storey, staircases);
        let Some(staircase) = staircase.and_then(Staircase::as_straight) else {
            // In a furnished house the path ends near the wall, which leaves the rest of the floor for furniture.
            let near = threshold + inward * (self.kit.wall_depth + APPROACH_DISTANCE).min(self.size.square / 2.0);
            return vec![if self.plan.inside.is_furnished { near } else { middle }];
        };
        let [foot, head] = [End::Foot, End::Head].map(|end| self.onto_landing(staircase, storey, end));
        let [row, landing] = if foot[1].distance(threshold) < head[1].distance(threshold) { foot } else { head };
        vec![row, landing, threshold + inward * LANDING / 2.0]
    }
}
