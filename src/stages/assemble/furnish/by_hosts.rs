//! The candidate positions round a host and on top of it, best first. A host is a piece that is already placed.

use glam::{Vec3, Vec3Swizzles};

use super::Furnisher;
use super::candidates::{Candidate, GAP, SPACING, offsets};
use crate::format::shapes::Frame;
use crate::input::kit::Place;
use crate::stages::assemble::assembler::shifted;
use crate::support::grid::{Axis, Side};
use crate::support::rng::RngKey;
use crate::support::sorted::StableSort;

/// The length of a table's edge that each chair needs beyond its width, in metres.
const SEAT_SPACING: f32 = 0.2;
/// How far a chair is pushed in under its table, in metres.
const TUCKED_DEPTH: f32 = 0.1;
/// The distances that are tried between a host and a piece that stands before it, in metres.
const BEFORE_DISTANCES: [f32; 3] = [0.95, 1.25, 1.6];
/// The share of a piece's size by which it may be larger than the top that it stands on.
const MAX_OVERHANG_SHARE: f32 = 0.2;

impl Furnisher<'_, '_, '_> {
    /// Candidates on the floor beside a host, before it, or all round it as chairs are at a table.
    pub(super) fn around_host(&self, host: usize, place: Place, size: Vec3, spot: RngKey) -> Vec<Candidate> {
        let host = &self.floor.pieces[host].footprint;
        let base = Frame { origin: host.frame.origin.with_y(self.floor.height), ..host.frame };
        let sign = if self.draw(spot.named("side")) < 0.5 { -1.0 } else { 1.0 };
        let facing_host = |side: Side, along: f32, out: f32| {
            base.then(Frame::new(Vec3::ZERO, side.degrees()))
                .then(Frame::new(Vec3::new(along, 0.0, out + size.z / 2.0), 180.0))
        };
        let frames: Vec<Frame> = match place {
            Place::Beside => {
                let distance = GAP + (host.size.x + size.x) / 2.0;
                // The piece's back is in line with its host's.
                let forward = (size.z - host.size.z) / 2.0;
                [sign, -sign].map(|sign| shifted(base, Vec3::new(sign * distance, 0.0, forward))).into()
            }
            Place::Before => {
                let sideways = [0.0, sign, -sign].map(|sign| sign * (size.x / 2.0 + SPACING));
                BEFORE_DISTANCES
                    .iter()
                    .flat_map(|out| sideways.map(|along| facing_host(Side::South, along, host.size.z / 2.0 + out)))
                    .collect()
            }
            _ => {
                // In a neglected house, a chair is left pushed back from its table.
                let out = self.neglect * self.draw(spot.named("out")) * 3.0 * TUCKED_DEPTH - TUCKED_DEPTH;
                let seats = |side: Side| {
                    let host_size = if side.axis() == Axis::Z { host.size.xz() } else { host.size.zx() };
                    let count =
                        (host_size.x / (size.x + SEAT_SPACING)).floor().max(f32::from(size.x <= host_size.x + SPACING));
                    let along = move |seat: i32| sign * host_size.x * ((seat as f32 + 0.5) / count - 0.5);
                    (0..count as i32).map(move |seat| (seat, facing_host(side, along(seat), host_size.y / 2.0 + out)))
                };
                // Seats opposite each other are filled before seats side by side.
                let mut seats: Vec<_> = [Side::South, Side::North, Side::East, Side::West]
                    .into_iter()
                    .enumerate()
                    .flat_map(|(index, side)| seats(side).map(move |(seat, frame)| ((index / 2, seat), frame)))
                    .collect();
                seats.stable_sort_by_key(|(order, _)| *order);
                seats.into_iter().map(|(_, frame)| frame).collect()
            }
        };
        frames.into_iter().map(Candidate::free).collect()
    }

    /// Candidates on the host's `tops`, starting from a random one.
    pub(super) fn on_tops(&self, host: usize, size: Vec3, spot: RngKey) -> impl Iterator<Item = Candidate> {
        let host = &self.floor.pieces[host].placement;
        let mut points = Vec::with_capacity(32);
        for top in host.member.spec.tops.iter().flatten() {
            let middle = top.center().with_y(top.min.y) * host.scale;
            let spare = top.size() * host.scale - size;
            if spare.y >= 0.0 && spare.xz().cmpge(-size.xz() * MAX_OVERHANG_SHARE).all() {
                for x in offsets(spare.x / 2.0 - GAP, SPACING) {
                    for z in offsets(spare.z / 2.0 - SPACING / 2.0, SPACING) {
                        points.push(middle + Vec3::new(x, 0.0, z));
                    }
                }
            }
        }
        let first = (self.draw(spot.named("place")) * points.len() as f32) as usize;
        points.rotate_left(first);
        points.into_iter().map(|point| Candidate::free(shifted(host.frame, point)))
    }
}
