//! For each way between rooms, points that lead a body from open floor on one side to open floor on the other.

use glam::{Vec3, Vec3Swizzles};

use super::assembler::Assembler;
use super::stairs::{Flights, Landing};
use super::{Aperture, ApertureKind};
use crate::input::kit::LANDING;
use crate::support::grid::{Square, Storey};

/// Metres from a wall to where a body stands before its doorway.
const DOORSTEP: f32 = 0.45;

impl Assembler<'_, '_> {
    pub fn trace_paths(&mut self, flights: &[Flights]) {
        let paths: Vec<Vec<Vec3>> = self.out.apertures.iter().map(|aperture| self.path(aperture, flights)).collect();
        self.out.apertures.iter_mut().zip(paths).for_each(|(aperture, path)| aperture.path = path);
    }

    fn path(&self, aperture: &Aperture, flights: &[Flights]) -> Vec<Vec3> {
        let storey = self.layout.rooms[aperture.from.0].storey;
        let threshold = aperture.bounds.center().with_y(aperture.bounds.min.y);
        let (near, far) = match aperture.kind {
            ApertureKind::Window => return Vec::new(),
            ApertureKind::StairWell => {
                let Some(flights) = self.run_under(threshold, storey, flights) else { return Vec::new() };
                (
                    self.onto_landing(flights, storey, Landing::Foot).into(),
                    self.onto_landing(flights, storey + 1, Landing::Head).into(),
                )
            }
            ApertureKind::Passage | ApertureKind::Doorway(_) => {
                let far = match aperture.to {
                    Some(_) => self.approach(threshold, aperture.normal, storey, flights),
                    None => self.street_way(threshold, aperture.normal),
                };
                (self.approach(threshold, -aperture.normal, storey, flights), far)
            }
        };
        near.into_iter().chain(far.into_iter().rev()).collect()
    }

    /// From the street up to the door with this threshold.
    fn street_way(&self, threshold: Vec3, outward: Vec3) -> Vec<Vec3> {
        let beyond = Square::under(threshold.xz() / self.size.square + outward.xz() / 2.0);
        let ways = self.ways_down.iter().filter(|(door, _)| door.beyond() == beyond && door.side.outward() == outward);
        ways.flat_map(|(_, way)| way.iter().rev().copied()).collect()
    }

    fn run_under<'f>(&self, point: Vec3, storey: Storey, flights: &'f [Flights]) -> Option<&'f Flights> {
        let stair = self.layout.stair_at(storey, Square::under(point.xz() / self.size.square))?;
        flights.iter().find(|flights| flights.stair == *stair)
    }

    /// From the open floor to just before a threshold, on the side that `inward` points to.
    fn approach(&self, threshold: Vec3, inward: Vec3, storey: Storey, flights: &[Flights]) -> Vec<Vec3> {
        let middle = threshold + inward * self.size.square / 2.0;
        let Some(flights) = self.run_under(middle, storey, flights) else {
            // Furniture needs the floor.
            let near = threshold + inward * (self.kit.wall_depth + DOORSTEP).min(self.size.square / 2.0);
            return vec![if self.plan.inside.is_furnished { near } else { middle }];
        };
        let [foot, head] = [Landing::Foot, Landing::Head].map(|landing| self.onto_landing(flights, storey, landing));
        let [row, landing] = if foot[1].distance(threshold) < head[1].distance(threshold) { foot } else { head };
        vec![row, landing, threshold + inward * LANDING / 2.0]
    }
}
