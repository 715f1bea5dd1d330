//! The places round a piece and on it, best first.

use glam::{Vec3, Vec3Swizzles};

use super::Furnisher;
use super::berths::{Berth, GAP, PITCH, offsets};
use crate::format::shapes::Frame;
use crate::input::kit::Place;
use crate::stages::assemble::assembler::shifted;
use crate::support::grid::{Axis, Side};
use crate::support::rng::Spot;

// All in metres.
/// Of a table's edge for each chair, and how far one is pushed in.
const ELBOWS: f32 = 0.2;
const TUCKED: f32 = 0.1;
/// From a host to what stands before it.
const BEFORE: [f32; 3] = [0.95, 1.25, 1.6];

impl Furnisher<'_, '_, '_> {
    pub(super) fn round(&self, host: usize, place: Place, size: Vec3, spot: Spot) -> Vec<Berth> {
        let host = &self.floor.pieces[host].stance;
        let base = Frame { origin: host.berth.origin.with_y(self.floor.height), ..host.berth };
        let sign = if self.draw(spot.named("side")) < 0.5 { -1.0 } else { 1.0 };
        let facing_it = |side: Side, along: f32, out: f32| {
            base.then(Frame::new(Vec3::ZERO, side.degrees()))
                .then(Frame::new(Vec3::new(along, 0.0, out + size.z / 2.0), 180.0))
        };
        let frames: Vec<Frame> = match place {
            Place::Beside => [sign, -sign]
                .map(|sign| {
                    shifted(
                        base,
                        Vec3::new(sign * (GAP + (host.size.x + size.x) / 2.0), 0.0, (size.z - host.size.z) / 2.0),
                    )
                })
                .into(),
            Place::Before => {
                let asides = [0.0, sign, -sign].map(|sign| sign * (size.x / 2.0 + PITCH));
                BEFORE
                    .iter()
                    .flat_map(|out| asides.map(|along| facing_it(Side::South, along, host.size.z / 2.0 + out)))
                    .collect()
            }
            _ => {
                // A neglected chair is left where it was pushed back.
                let out = self.neglect * self.draw(spot.named("out")) * 3.0 * TUCKED - TUCKED;
                let seats = |side: Side| {
                    let own = if side.axis() == Axis::Z { host.size.xz() } else { host.size.zx() };
                    let count = (own.x / (size.x + ELBOWS)).floor().max(f32::from(size.x <= own.x + PITCH));
                    let along = move |seat: i32| sign * own.x * ((seat as f32 + 0.5) / count - 0.5);
                    (0..count as i32).map(move |seat| (seat, facing_it(side, along(seat), own.y / 2.0 + out)))
                };
                // Opposite each other, before side by side.
                let mut seats: Vec<_> = [Side::South, Side::North, Side::East, Side::West]
                    .into_iter()
                    .enumerate()
                    .flat_map(|(index, side)| seats(side).map(move |(seat, frame)| ((index / 2, seat), frame)))
                    .collect();
                seats.sort_by_key(|(order, _)| *order);
                seats.into_iter().map(|(_, frame)| frame).collect()
            }
        };
        frames.into_iter().map(Berth::free).collect()
    }

    pub(super) fn on_tops(&self, host: usize, size: Vec3, spot: Spot) -> impl Iterator<Item = Berth> {
        let host = &self.floor.pieces[host].placement;
        let mut points = Vec::with_capacity(32);
        for top in host.member.spec.tops.iter().flatten() {
            let (middle, spare) = (top.center().with_y(top.min.y) * host.scale, top.size() * host.scale - size);
            // A thing may hang over the edge by a little.
            if spare.y >= 0.0 && spare.xz().cmpge(-size.xz() * 0.2).all() {
                for x in offsets(spare.x / 2.0 - GAP, PITCH) {
                    offsets(spare.z / 2.0 - PITCH / 2.0, PITCH)
                        .for_each(|z| points.push(middle + Vec3::new(x, 0.0, z)));
                }
            }
        }
        let first = (self.draw(spot.named("place")) * points.len() as f32) as usize;
        points.rotate_left(first);
        points.into_iter().map(|point| Berth::free(shifted(host.frame, point)))
    }
}
