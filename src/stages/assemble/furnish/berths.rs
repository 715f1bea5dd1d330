//! The places of each sort in a room, best first. They may be taken or in the way: the floor decides.

use glam::{IVec2, Vec2, Vec3};

use super::Furnisher;
use crate::format::shapes::Frame;
use crate::input::kit::{Place, Rule, USUAL_HEIGHT};
use crate::stages::assemble::At;
use crate::stages::assemble::assembler::shifted;
use crate::support::geometry::{Patch, metres};
use crate::support::grid::{Side, Square};
use crate::support::rng::Spot;
use crate::support::tolerance::SLIVER_LENGTH;

// All in metres.
/// Between a piece and the wall, or the next piece.
pub const GAP: f32 = 0.02;
/// Between the places that are tried.
pub const PITCH: f32 = 0.2;
/// In a large room the places are spread out, so that there are no more than this.
const MOST_PLACES: f32 = 500.0;

/// What a piece is placed by.
#[derive(Clone, Copy)]
pub enum Aim {
    Room,
    /// With the side that it backs on, if that is given.
    Square(Square, Option<Side>),
    /// An index into the floor's pieces.
    Host(usize),
}

impl Aim {
    pub fn takes_in(self, at: At) -> bool {
        match self {
            Self::Room => true,
            Self::Square(square, side) => square == at.square && (side.is_none() || side == at.side),
            Self::Host(_) => false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Berth {
    /// At the middle of the piece's base, and facing as it does.
    pub frame: Frame,
    /// The side that it backs on.
    pub wall: Option<Side>,
    /// A hearth with no wall stands back to back with another.
    has_twin: bool,
}

impl Berth {
    pub fn free(frame: Frame) -> Self {
        Self { frame, wall: None, has_twin: false }
    }

    pub fn against(wall: Side, frame: Frame) -> Self {
        Self { wall: Some(wall), ..Self::free(frame) }
    }

    pub fn twin(self, size: Vec3) -> Option<Self> {
        self.has_twin.then(|| Self::free(self.frame.then(Frame::new(Vec3::NEG_Z * size.z, 180.0))))
    }
}

/// Evenly from the middle out, to `reach` on either side.
pub fn offsets(reach: f32, pitch: f32) -> impl Iterator<Item = f32> + Clone {
    let steps = (reach / pitch).ceil().max(0.0) as i32;
    let nth = move |step: i32| reach * step as f32 / steps as f32;
    (0..2 * steps + 1).map(move |index| match index {
        0 => 0.0,
        _ if index % 2 == 1 => nth(index / 2 + 1),
        _ => -nth(index / 2),
    })
}

/// The steps from `low` to `high`, the shortest first. They are sorted a ring at a time, since the first often serves.
fn outward(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    let longest = low.abs().max(high.abs()).length_squared();
    let rings = std::iter::successors(Some([0, 1]), |&[_, outer]| Some([outer, 2 * outer + 1]));
    rings.take_while(move |[inner, _]| inner * inner <= longest).flat_map(move |[inner, outer]: [i32; 2]| {
        let (low, high) = (low.max(IVec2::splat(1 - outer)), high.min(IVec2::splat(outer - 1)));
        let steps = (low.y..high.y + 1).flat_map(|z| (low.x..high.x + 1).map(move |x| IVec2::new(x, z)));
        let mut ring: Vec<_> =
            steps.filter(|step| (inner * inner..outer * outer).contains(&step.length_squared())).collect();
        ring.sort_by_key(|step| step.length_squared());
        ring
    })
}

impl Furnisher<'_, '_, '_> {
    /// What `accept` gives for the first berth that it takes.
    pub(super) fn first_berth<T>(
        &self,
        place: Place,
        aim: Aim,
        size: Vec3,
        rule: Option<&Rule>,
        spot: Spot,
        accept: impl Fn(Berth) -> Option<T>,
    ) -> Option<T> {
        match (place, aim) {
            (Place::On, Aim::Host(host)) => self.on_tops(host, size, spot).find_map(accept),
            (_, Aim::Host(host)) => self.round(host, place, size, spot).into_iter().find_map(accept),
            (Place::Middle | Place::Floor | Place::Scattered, _) => {
                self.in_the_open(place, aim, size, spot)?.find_map(accept)
            }
            _ => {
                let lift = if place == Place::Hung { rule.map_or(USUAL_HEIGHT, |rule| rule.height) } else { 0.0 };
                let lifted = |mut berth: Berth| {
                    berth.frame.origin.y += lift;
                    accept(berth)
                };
                self.along_walls(place, aim, size, spot, lifted).or_else(|| {
                    let (Place::Chimney, Aim::Square(square, None)) = (place, aim) else { return None };
                    let stack = |side| {
                        shifted(self.house.frame(self.room.storey, square.middle(), side), Vec3::Z * size.z / 2.0)
                    };
                    let twins =
                        [Side::South, Side::East].map(|side| Berth { has_twin: true, ..Berth::free(stack(side)) });
                    twins.into_iter().find_map(&accept)
                })
            }
        }
    }

    /// From the middle of the widest floor outward, and along its length. What is scattered lies anywhere.
    fn in_the_open(&self, place: Place, aim: Aim, size: Vec3, spot: Spot) -> Option<impl Iterator<Item = Berth>> {
        let (storey, square, area) = (self.room.storey, self.house.size.square, &self.floor.area);
        let widest = *area.0.iter().max_by(|a, b| a.size().element_product().total_cmp(&b.size().element_product()))?;
        let whole = area.0.iter().copied().fold(widest, Patch::joined);
        let middle = match (place, aim) {
            (_, Aim::Square(own, _)) => own.middle() * square,
            (Place::Scattered, _) => {
                metres(whole.min) + whole.size() * Vec2::from(["x", "z"].map(|axis| self.draw(spot.named(axis))))
            }
            _ => widest.middle(),
        };
        let pitch = (whole.size().element_product() / MOST_PLACES).sqrt().max(PITCH);
        // Nearer to a wall it fits neither way round.
        let inset = (size.x.min(size.z) / 2.0 - SLIVER_LENGTH).max(0.0);
        let corners = [metres(whole.min) + inset, metres(whole.max) - inset];
        let [low, high] = corners.map(|corner| ((corner - middle) / pitch).as_ivec2());
        let is_along_x = (widest.size().x >= widest.size().y) == (size.x >= size.z);
        let sides = if is_along_x { [Side::South, Side::East] } else { [Side::East, Side::South] };
        let points = outward(low, high).map(move |step| (middle + step.as_vec2() * pitch) / square);
        let points = points.filter(move |&point| aim.takes_in(At::square(storey, Square::under(point))));
        Some(points.flat_map(move |point| {
            sides.into_iter().map(move |side| Berth::free(self.house.frame(storey, point, side)))
        }))
    }
}
