//! One piece of furniture in its three stages: posed, tried in a position, and placed.

use glam::{Vec3, Vec3Swizzles};

use super::candidates::Candidate;
use crate::format::shapes::{Aabb, Cuboid, Frame};
use crate::input::kit::{Choice, Dimensions, Height, Member, Place, Rule};
use crate::stages::assemble::{GridPlace, Owner, Placement};
use crate::support::geometry::Patch;
use crate::support::grid::{Square, Storey};
use crate::support::rng::RngKey;

/// A model whose base is less than this far above its origin keeps that gap, in metres. Any other is set on its base.
const MAX_BASE_GAP: f32 = 0.05;
/// A hearth that is taller than this share of the room has a chimney breast, and is scaled to meet the ceiling.
const CHIMNEY_BREAST_SHARE: f32 = 0.7;
/// How far the end of a neglected piece may be moved by turning the piece askew, in metres.
const MAX_END_SHIFT: f32 = 0.11;
/// The largest angle that a neglected piece is turned by, in degrees.
const MAX_SKEW: f32 = 35.0;
/// The share of its largest angle that a piece at or on a host may be turned by, even in a kept house.
const CASUAL_SKEW_SHARE: f32 = 0.3;
/// The steepest incline of a crooked picture, as its rise for each metre.
const MAX_PICTURE_INCLINE: f32 = 0.14;

/// A member that has been scaled and turned a little askew, with the middle of its base at the origin.
#[derive(Clone, Copy)]
pub struct PosedMember<'k> {
    choice: Choice<'k>,
    place: Place,
    frame: Frame,
    incline: f32,
    pub size: Vec3,
    square_size: f32,
}

/// The space that a piece would take at one candidate position. It holds only what the room's floor needs in order to
/// judge the position, because many are tried for each piece.
#[derive(Clone, Copy)]
pub struct Footprint<'k> {
    pub place: Place,
    pub rule: Option<&'k Rule>,
    pub is_solid: bool,
    /// The frame at the middle of the piece's base. It is square to the walls, even if the piece is askew.
    pub frame: Frame,
    /// The piece's size along the axes of `frame`.
    pub size: Vec3,
    pub bounds: Aabb,
    /// The piece's bounds, seen from above.
    pub patch: Patch,
}

/// A piece of furniture that has been placed in a room.
pub struct FurniturePiece<'k> {
    /// The piece's placement, which gets its owner when the room is added to the assembly.
    pub placement: Placement<'k>,
    pub footprint: Footprint<'k>,
    /// The key of the piece's random draws. The draws of the pieces that it hosts are derived from it.
    pub spot: RngKey,
    /// Whether one of the plan's overrides placed the piece.
    pub is_forced: bool,
    /// The piece that this one stands on, as an index into the floor's pieces.
    pub stands_on: Option<usize>,
}

impl<'k> PosedMember<'k> {
    /// Poses a member for a sort of place. `lean` gives a random draw from -1 to 1. Returns `None` if the member is
    /// higher than the room.
    pub fn new(
        member: &'k Member,
        uniform_scale: f32,
        place: Place,
        size: Dimensions,
        lean: impl FnOnce() -> f32,
        neglect: f32,
    ) -> Option<Self> {
        let bounds = Aabb::new(member.bounds.min * uniform_scale, member.bounds.max * uniform_scale);
        let ceiling = size.wall_height(Height::Short);
        let foot = if (0.0..MAX_BASE_GAP).contains(&bounds.min.y) { 0.0 } else { bounds.min.y };
        let height = bounds.max.y - foot;
        let meets_ceiling = place == Place::Chimney && height > CHIMNEY_BREAST_SHARE * ceiling;
        let scale = Vec3::ONE.with_y(if meets_ceiling { ceiling / height } else { 1.0 });
        let max_degrees = (MAX_END_SHIFT * 2.0 / bounds.size().xz().max_element()).to_degrees().min(MAX_SKEW);
        let degrees = match place {
            Place::Chimney | Place::Hung => 0.0,
            Place::Scattered => 180.0,
            // Chairs and small things are a little askew even in a kept house.
            Place::At | Place::On => max_degrees * (CASUAL_SKEW_SHARE + neglect),
            _ => max_degrees * neglect,
        };
        let lean = if degrees == 0.0 && place != Place::Hung { 0.0 } else { lean() };
        let turn = Frame::new(Vec3::ZERO, (degrees * lean).round().into());
        let turned = bounds.transformed(turn.affine());
        let frame = Frame { origin: -turned.center().with_y(foot * scale.y), ..turn };
        let incline = if place == Place::Hung && member.collision.is_empty() {
            MAX_PICTURE_INCLINE * lean * neglect
        } else {
            0.0
        };
        let choice = Choice { scale: scale * uniform_scale, ..member.into() };
        let posed_size = turned.size().with_y(height * scale.y);
        let posed = Self { choice, place, frame, incline, size: posed_size, square_size: size.square };
        (scale.y != 1.0 || height <= ceiling).then_some(posed)
    }

    pub fn footprint(&self, candidate: Candidate, rule: Option<&'k Rule>) -> Footprint<'k> {
        let place = self.place;
        let size = self.size;
        let bounds = reach(candidate.frame, self.size, 0.0, 0.0);
        let is_solid = !place.never_blocks() && !self.choice.member.collision.is_empty();
        Footprint { place, rule, is_solid, frame: candidate.frame, size, bounds, patch: bounds.into() }
    }

    pub fn piece(
        &self,
        candidate: Candidate,
        rule: Option<&'k Rule>,
        storey: Storey,
        spot: RngKey,
    ) -> FurniturePiece<'k> {
        let at = GridPlace {
            storey,
            square: Square::under(candidate.frame.origin.xz() / self.square_size),
            side: candidate.wall,
        };
        let placement =
            Placement::new(self.choice, at, candidate.frame.then(self.frame), Owner::Nobody).inclined(self.incline);
        FurniturePiece {
            placement,
            footprint: self.footprint(candidate, rule),
            spot,
            is_forced: false,
            stands_on: None,
        }
    }
}

impl Footprint<'_> {
    /// The piece's bounds in the house's frame, grown by `front` metres in front and by `sides` metres on each side.
    pub fn reach(&self, front: f32, sides: f32) -> Aabb {
        reach(self.frame, self.size, front, sides)
    }
}

fn reach(frame: Frame, size: Vec3, front: f32, sides: f32) -> Aabb {
    let half = size / 2.0;
    placed(Aabb::new([-half.x - sides, 0.0, -half.z - sides], [half.x + sides, size.y, half.z + front]), frame)
}

/// Does the work of [`Aabb::transformed`] faster, from the two ends of each axis instead of from eight corners.
pub fn placed(local: Aabb, Frame { origin, sin, cos }: Frame) -> Aabb {
    let ends = |factor: f32, low: f32, high: f32| {
        if factor < 0.0 { [factor * high, factor * low] } else { [factor * low, factor * high] }
    };
    let from_x = |factor| ends(factor, local.min.x, local.max.x);
    let from_z = |factor| ends(factor, local.min.z, local.max.z);
    let corner =
        |end: usize, y: f32| Vec3::new(from_x(cos)[end] + from_z(sin)[end], y, from_x(-sin)[end] + from_z(cos)[end]);
    Aabb::new(corner(0, local.min.y) + origin, corner(1, local.max.y) + origin)
}

impl<'k> FurniturePiece<'k> {
    /// The word that rules know the piece by, such as `table`.
    pub fn fits(&self) -> &'k str {
        self.placement.member.spec.fits.as_deref().unwrap_or_default()
    }

    pub fn at(&self) -> GridPlace {
        self.placement.at
    }

    /// The piece's collision boxes in the house's frame. Unless the piece is hung, each is raised to at least
    /// `min_height` above the floor.
    pub fn solids(&self, min_height: f32) -> impl Iterator<Item = Cuboid> {
        let Placement { member, frame, scale, .. } = self.placement;
        let lowest_top = if self.footprint.place == Place::Hung {
            f32::NEG_INFINITY
        } else {
            self.footprint.frame.origin.y + min_height - frame.origin.y
        };
        member.collision.iter().filter(|_| self.footprint.is_solid).map(move |solid| {
            let solid = Aabb::new(solid.min * scale, (solid.max * scale).max(Vec3::NEG_INFINITY.with_y(lowest_top)));
            // A box that is square to the walls is stored with no rotation, like the walls' boxes.
            if frame.sin * frame.cos == 0.0 {
                solid.transformed(frame.affine()).into()
            } else {
                Cuboid::from(solid).placed(frame)
            }
        })
    }
}
