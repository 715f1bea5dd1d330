//! One piece of furniture: how it stands, and then where.

use glam::{Vec3, Vec3Swizzles};

use super::berths::Berth;
use crate::format::shapes::{Aabb, Cuboid, Frame};
use crate::input::kit::{Choice, Dimensions, Height, Member, Place, Rule};
use crate::stages::assemble::{At, Owner, Placement};
use crate::support::geometry::Patch;
use crate::support::grid::{Square, Storey};
use crate::support::rng::Spot;

/// Metres. A model that starts higher over its origin is brought down to it.
const AFLOAT: f32 = 0.05;
/// The share of a room's height from which a hearth is taken to have a chimney breast, which meets the ceiling.
const BREAST: f32 = 0.7;
/// Metres that a neglected piece's end strays, and the most degrees that this may come to.
const ASTRAY: f32 = 0.11;
const MOST_SKEW: f32 = 35.0;
/// The rise for each metre along a crooked picture.
const CROOKED: f32 = 0.14;

/// A member, turned a little askew, with the middle of its base at the origin.
#[derive(Clone, Copy)]
pub struct Shaped<'k> {
    choice: Choice<'k>,
    place: Place,
    frame: Frame,
    incline: f32,
    pub size: Vec3,
    square: f32,
}

/// The room that a piece would take in a berth: all that the floor needs to judge it. Many are tried for each piece.
#[derive(Clone, Copy)]
pub struct Stance<'k> {
    pub place: Place,
    pub rule: Option<&'k Rule>,
    pub is_solid: bool,
    /// At the middle of its base, square to the walls.
    pub berth: Frame,
    /// Along the berth's axes.
    pub size: Vec3,
    pub bounds: Aabb,
    /// The same, seen from above.
    pub patch: Patch,
}

pub struct Piece<'k> {
    /// It has no owner yet.
    pub placement: Placement<'k>,
    pub stance: Stance<'k>,
    /// It keys the draws of what goes with it.
    pub spot: Spot,
    pub is_forced: bool,
    /// An index into the floor's pieces.
    pub stands_on: Option<usize>,
}

impl<'k> Shaped<'k> {
    /// `lean` gives a draw from -1 to 1. `None` if it is higher than the room.
    pub fn new(
        member: &'k Member,
        shrunk: f32,
        place: Place,
        size: Dimensions,
        lean: impl FnOnce() -> f32,
        neglect: f32,
    ) -> Option<Self> {
        let (own, ceiling) =
            (Aabb::new(member.bounds.min * shrunk, member.bounds.max * shrunk), size.wall_height(Height::Short));
        let foot = if (0.0..AFLOAT).contains(&own.min.y) { 0.0 } else { own.min.y };
        let height = own.max.y - foot;
        let scale =
            Vec3::ONE.with_y(if place == Place::Chimney && height > BREAST * ceiling { ceiling / height } else { 1.0 });
        let most = (ASTRAY * 2.0 / own.size().xz().max_element()).to_degrees().min(MOST_SKEW);
        let degrees = match place {
            Place::Chimney | Place::Hung => 0.0,
            Place::Scattered => 180.0,
            // Nobody sets a chair or a jug down quite straight.
            Place::At | Place::On => most * (0.3 + neglect),
            _ => most * neglect,
        };
        let lean = if degrees == 0.0 && place != Place::Hung { 0.0 } else { lean() };
        let turn = Frame::new(Vec3::ZERO, (degrees * lean).round().into());
        let turned = own.transformed(turn.affine());
        let frame = Frame { origin: -turned.center().with_y(foot * scale.y), ..turn };
        let incline = if place == Place::Hung && member.collision.is_empty() { CROOKED * lean * neglect } else { 0.0 };
        let (choice, square) = (Choice { scale: scale * shrunk, ..member.into() }, size.square);
        let shaped = Self { choice, place, frame, incline, size: turned.size().with_y(height * scale.y), square };
        (scale.y != 1.0 || height <= ceiling).then_some(shaped)
    }

    pub fn stance(&self, berth: Berth, rule: Option<&'k Rule>) -> Stance<'k> {
        let (place, size, bounds) = (self.place, self.size, reach(berth.frame, self.size, 0.0, 0.0));
        let is_solid = !place.is_harmless() && !self.choice.member.collision.is_empty();
        Stance { place, rule, is_solid, berth: berth.frame, size, bounds, patch: bounds.into() }
    }

    pub fn piece(&self, berth: Berth, rule: Option<&'k Rule>, storey: Storey, spot: Spot) -> Piece<'k> {
        let at = At { storey, square: Square::under(berth.frame.origin.xz() / self.square), side: berth.wall };
        let placement =
            Placement::new(self.choice, at, berth.frame.then(self.frame), Owner::Nobody).inclined(self.incline);
        Piece { placement, stance: self.stance(berth, rule), spot, is_forced: false, stands_on: None }
    }
}

impl Stance<'_> {
    /// In the house's frame, with some metres more in front and on each side.
    pub fn reach(&self, front: f32, sides: f32) -> Aabb {
        reach(self.berth, self.size, front, sides)
    }
}

fn reach(berth: Frame, size: Vec3, front: f32, sides: f32) -> Aabb {
    let half = size / 2.0;
    placed(Aabb::new([-half.x - sides, 0.0, -half.z - sides], [half.x + sides, size.y, half.z + front]), berth)
}

/// As [`Aabb::transformed`], but from the ends of each axis, not from eight corners.
pub fn placed(own: Aabb, Frame { origin, sin, cos }: Frame) -> Aabb {
    let ends = |by: f32, low: f32, high: f32| if by < 0.0 { [by * high, by * low] } else { [by * low, by * high] };
    let (along, across) = (|by| ends(by, own.min.x, own.max.x), |by| ends(by, own.min.z, own.max.z));
    let corner =
        |end: usize, y: f32| Vec3::new(along(cos)[end] + across(sin)[end], y, along(-sin)[end] + across(cos)[end]);
    Aabb::new(corner(0, own.min.y) + origin, corner(1, own.max.y) + origin)
}

impl<'k> Piece<'k> {
    pub fn fits(&self) -> &'k str {
        self.placement.member.spec.fits.as_deref().unwrap_or_default()
    }

    pub fn at(&self) -> At {
        self.placement.at
    }

    pub fn solids(&self, unclimbable: f32) -> impl Iterator<Item = Cuboid> {
        let Placement { member, frame, scale, .. } = self.placement;
        let lowest = if self.stance.place == Place::Hung {
            f32::NEG_INFINITY
        } else {
            self.stance.berth.origin.y + unclimbable - frame.origin.y
        };
        member.collision.iter().filter(|_| self.stance.is_solid).map(move |own| {
            let own = Aabb::new(own.min * scale, (own.max * scale).max(Vec3::NEG_INFINITY.with_y(lowest)));
            // A box that is square to the walls keeps no rotation, as theirs do.
            if frame.sin * frame.cos == 0.0 {
                own.transformed(frame.affine()).into()
            } else {
                Cuboid::from(own).placed(frame)
            }
        })
    }
}
