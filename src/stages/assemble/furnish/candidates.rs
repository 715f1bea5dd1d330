//! Lists the candidate positions for a piece, best first. The room's floor then decides whether each one is free.

use glam::{IVec2, Vec2, Vec3};

use super::Furnisher;
use crate::format::shapes::Frame;
use crate::input::kit::{DEFAULT_HANGING_HEIGHT, Place, Rule};
use crate::stages::assemble::GridPlace;
use crate::stages::assemble::assembler::shifted;
use crate::support::geometry::{Patch, metres};
use crate::support::grid::{Side, Square};
use crate::support::rng::RngKey;
use crate::support::sorted::StableSort;
use crate::support::tolerance::SLIVER_LENGTH;

/// The gap between a piece and the wall, or the next piece, in metres.
pub const GAP: f32 = 0.02;
/// The distance between neighbouring candidates, in metres.
pub const SPACING: f32 = 0.2;
/// The most points that are tried on open floor. In a large room they are spread farther apart.
const MAX_OPEN_POINTS: f32 = 500.0;

/// Where a piece is to go.
#[derive(Clone, Copy)]
pub enum Target {
    /// Anywhere in the room.
    Room,
    /// In one square, and with its back to one side if that is given.
    Square(Square, Option<Side>),
    /// By or on another piece, its host. This is the host's index in the floor's pieces.
    Host(usize),
}

impl Target {
    /// Whether a place on the grid is within this target.
    pub fn contains(self, at: GridPlace) -> bool {
        match self {
            Self::Room => true,
            Self::Square(square, side) => square == at.square && (side.is_none() || side == at.side),
            Self::Host(_) => false,
        }
    }
}

/// A position that is tried for a piece.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// The frame at the middle of the piece's base, which faces the way that the piece does.
    pub frame: Frame,
    /// The side whose wall the piece has its back to, if any.
    pub wall: Option<Side>,
    /// Whether a second piece stands back to back with this one, as a hearth with no wall does.
    has_twin: bool,
}

impl Candidate {
    pub fn free(frame: Frame) -> Self {
        Self { frame, wall: None, has_twin: false }
    }

    pub fn against(wall: Side, frame: Frame) -> Self {
        Self { wall: Some(wall), ..Self::free(frame) }
    }

    /// The position of the piece that stands back to back with this one, if there is one.
    pub fn twin(self, size: Vec3) -> Option<Self> {
        self.has_twin.then(|| Self::free(self.frame.then(Frame::new(Vec3::NEG_Z * size.z, 180.0))))
    }
}

/// Evenly spaced offsets, at most `spacing` apart. They start at 0, and alternate outward to `reach` on either side.
pub fn offsets(reach: f32, spacing: f32) -> impl Iterator<Item = f32> + Clone {
    let steps = (reach / spacing).ceil().max(0.0) as i32;
    let nth = move |step: i32| reach * step as f32 / steps as f32;
    (0..2 * steps + 1).map(move |index| match index {
        0 => 0.0,
        _ if index % 2 == 1 => nth(index / 2 + 1),
        _ => -nth(index / 2),
    })
}

/// Every whole vector from `low` to `high`, the shortest first. They are sorted one ring at a time, since the caller
/// often needs only the first few.
fn steps_outward(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    let longest = low.abs().max(high.abs()).length_squared();
    let rings = std::iter::successors(Some([0, 1]), |&[_, outer]| Some([outer, 2 * outer + 1]));
    rings.take_while(move |[inner, _]| inner * inner <= longest).flat_map(move |[inner, outer]: [i32; 2]| {
        let low = low.max(IVec2::splat(1 - outer));
        let high = high.min(IVec2::splat(outer - 1));
        let steps = (low.y..high.y + 1).flat_map(|z| (low.x..high.x + 1).map(move |x| IVec2::new(x, z)));
        let mut ring: Vec<_> =
            steps.filter(|step| (inner * inner..outer * outer).contains(&step.length_squared())).collect();
        ring.stable_sort_by_key(|step| step.length_squared());
        ring
    })
}

impl Furnisher<'_, '_, '_> {
    /// Offers each candidate for this sort of place to `accept`, and returns its first result.
    pub(super) fn first_candidate<T>(
        &self,
        place: Place,
        target: Target,
        size: Vec3,
        rule: Option<&Rule>,
        spot: RngKey,
        accept: impl Fn(Candidate) -> Option<T>,
    ) -> Option<T> {
        match (place, target) {
            (Place::On, Target::Host(host)) => self.on_tops(host, size, spot).find_map(accept),
            (_, Target::Host(host)) => self.around_host(host, place, size, spot).into_iter().find_map(accept),
            (Place::End | Place::Rows, _) => {
                self.along_axis(place, target, size, rule.map_or(0.0, |rule| rule.clear))?.into_iter().find_map(accept)
            }
            (Place::Middle | Place::Floor | Place::Scattered, _) => {
                self.on_open_floor(place, target, size, spot)?.find_map(accept)
            }
            _ => {
                let lift =
                    if place == Place::Hung { rule.map_or(DEFAULT_HANGING_HEIGHT, |rule| rule.height) } else { 0.0 };
                let lifted = |mut candidate: Candidate| {
                    candidate.frame.origin.y += lift;
                    accept(candidate)
                };
                self.along_walls(place, target, size, spot, lifted).or_else(|| {
                    // A hearth that has no wall stands in the middle of its square, back to back with a second one.
                    let (Place::Chimney, Target::Square(square, None)) = (place, target) else { return None };
                    let facing = |side| {
                        shifted(self.house.frame(self.room.storey, square.middle(), side), Vec3::Z * size.z / 2.0)
                    };
                    let twins = [Side::South, Side::East]
                        .map(|side| Candidate { has_twin: true, ..Candidate::free(facing(side)) });
                    twins.into_iter().find_map(&accept)
                })
            }
        }
    }

    /// Candidates on the open floor, from the middle of its largest patch outward. At each point, the piece first lies
    /// along that patch's length. For a scattered piece, the search starts from a random point instead.
    fn on_open_floor(
        &self,
        place: Place,
        target: Target,
        size: Vec3,
        spot: RngKey,
    ) -> Option<impl Iterator<Item = Candidate>> {
        let storey = self.room.storey;
        let square_size = self.house.size.square;
        let area = &self.floor.area;
        let largest =
            *area.0.iter().max_by(|a, b| a.size().element_product().total_cmp(&b.size().element_product()))?;
        let bounds = area.0.iter().copied().fold(largest, Patch::joined);
        let middle = match (place, target) {
            (_, Target::Square(square, _)) => square.middle() * square_size,
            (Place::Scattered, _) => {
                metres(bounds.min) + bounds.size() * Vec2::from(["x", "z"].map(|axis| self.draw(spot.named(axis))))
            }
            _ => largest.middle(),
        };
        let spacing = (bounds.size().element_product() / MAX_OPEN_POINTS).sqrt().max(SPACING);
        // Any nearer to a wall than this, the piece does not fit whichever way it is turned.
        let inset = (size.x.min(size.z) / 2.0 - SLIVER_LENGTH).max(0.0);
        let corners = [metres(bounds.min) + inset, metres(bounds.max) - inset];
        let [low, high] = corners.map(|corner| ((corner - middle) / spacing).as_ivec2());
        let is_along_x = (largest.size().x >= largest.size().y) == (size.x >= size.z);
        let sides = if is_along_x { [Side::South, Side::East] } else { [Side::East, Side::South] };
        let points = steps_outward(low, high).map(move |step| (middle + step.as_vec2() * spacing) / square_size);
        let points = points.filter(move |&point| target.contains(GridPlace::square(storey, Square::under(point))));
        Some(points.flat_map(move |point| {
            sides.into_iter().map(move |side| Candidate::free(self.house.frame(storey, point, side)))
        }))
    }
}
