//! A member that has been placed in a house, and the places on the grid that it can have.

use glam::{Affine3A, Mat3, Vec3};

use crate::format::shapes::{Aabb, Frame, Plane};
use crate::input::kit::{Aspect, Choice, Level, Member, Part};
use crate::stages::layout::RoomIndex;
use crate::support::grid::{Edge, Side, Square, Storey};
use crate::support::rng::RngKey;
use crate::support::tolerance::{ON_PLANE, SLIVER_LENGTH};

/// A square of one storey, or one side of that square. It keys the random draws there, and names what stands there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct GridPlace {
    pub storey: Storey,
    pub square: Square,
    pub side: Option<Side>,
}

impl GridPlace {
    pub fn square(storey: Storey, square: Square) -> Self {
        Self { storey, square, side: None }
    }

    pub fn edge(storey: Storey, edge: Edge) -> Self {
        Self { storey, square: edge.square, side: Some(edge.side) }
    }

    pub fn as_edge(self) -> Option<Edge> {
        self.side.map(|side| self.square.edge(side))
    }

    /// The key for random draws at this place.
    pub fn spot(self) -> RngKey {
        self.side
            .map_or(RngKey::square(self.storey, self.square), |side| RngKey::edge(self.storey, self.square.edge(side)))
    }

    /// The key by which a game knows the thing at this place, such as `bakery/door/0/1,3,south`.
    pub fn key(self, house: &str, what: &str) -> String {
        let Self { storey, square: Square { x, z }, side } = self;
        match side {
            Some(side) => format!("{house}/{what}/{storey}/{x},{z},{side}"),
            None => format!("{house}/{what}/{storey}/{x},{z}"),
        }
    }
}

/// The part of the house that one side of a member is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Owner {
    /// The outside of the house.
    Shell,
    Room(RoomIndex),
    /// The side cannot be seen, and is not drawn.
    Nobody,
}

impl From<Option<RoomIndex>> for Owner {
    fn from(room: Option<RoomIndex>) -> Self {
        room.map_or(Self::Nobody, Self::Room)
    }
}

/// A member with its position, its scale, its cuts and the owners of its two sides.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Placement<'k> {
    pub member: &'k Member,
    pub at: GridPlace,
    pub frame: Frame,
    /// The scale along each of the member's axes, which is always positive.
    pub scale: Vec3,
    /// The rise for each metre along X. It is applied as a shear, so posts stay upright.
    pub incline: f32,
    /// Clipping planes in the house's frame. Only the part of the member in front of them all is kept.
    pub cuts: Vec<Plane>,
    /// The last level of detail that draws this placement even if its member has no model there. Rails and ceilings
    /// have none, since they are usually indoors.
    pub outdoors_until: Option<Level>,
    pub(super) front: Owner,
    pub(super) back: Owner,
    /// The owner of the parts that rise over the storey, if that is not the back's.
    pub(super) above: Option<Owner>,
}

impl<'k> Placement<'k> {
    pub fn new(choice: Choice<'k>, at: GridPlace, frame: Frame, owner: Owner) -> Self {
        let Choice { member, scale, .. } = choice;
        Self {
            member,
            at,
            frame,
            scale,
            incline: 0.0,
            cuts: Vec::new(),
            outdoors_until: None,
            front: owner,
            back: owner,
            above: None,
        }
    }

    pub fn owned_by(self, owner: Owner) -> Self {
        Self { front: owner, back: owner, ..self }
    }

    /// Gives the member's back to another owner.
    pub fn backed_by(self, back: Owner) -> Self {
        Self { back, ..self }
    }

    /// Gives what rises through the floor above to the owner there.
    pub fn under(self, above: Option<Owner>) -> Self {
        Self { above, ..self }
    }

    pub fn outdoors_until(self, level: Level) -> Self {
        Self { outdoors_until: Some(level), ..self }
    }

    pub fn stretched(self, by: Vec3) -> Self {
        Self { scale: self.scale * by, ..self }
    }

    pub fn inclined(self, incline: f32) -> Self {
        Self { incline, ..self }
    }

    pub fn cut(mut self, planes: impl IntoIterator<Item = Plane>) -> Self {
        self.cuts.extend(planes);
        self
    }

    /// Keeps only the part that lies beyond `point` toward `direction`. Both are in the placement's frame.
    pub fn keeping(self, point: Vec3, direction: Vec3) -> Self {
        let plane = Plane::through(self.frame.to_outer(point), self.frame.turn(direction));
        self.cut([plane])
    }

    /// Keeps only the part that is within `reach` of the origin along `axis`.
    pub fn trimmed(self, axis: Vec3, reach: f32) -> Self {
        self.keeping(axis * reach, -axis).keeping(-axis * reach, axis)
    }

    pub fn owner(&self, aspect: Aspect) -> Owner {
        match aspect {
            Aspect::Front => self.front,
            Aspect::Back => self.back,
        }
    }

    pub fn owner_of(&self, part: &Part) -> Owner {
        self.above.filter(|_| part.is_over_storey).unwrap_or(self.owner(part.aspect))
    }

    pub fn transform(&self) -> Affine3A {
        let shear = Mat3::from_cols(Vec3::new(1.0, self.incline, 0.0), Vec3::Y, Vec3::Z);
        self.frame.affine() * Affine3A::from_mat3(shear * Mat3::from_diagonal(self.scale))
    }

    /// Whether a point in the house's frame survives all the cuts.
    pub fn keeps(&self, point: Vec3) -> bool {
        self.cuts.iter().all(|cut| cut.distance(point) >= -ON_PLANE)
    }

    /// The member's collision boxes in the house's frame, after cuts. The placement must be level and square to the
    /// grid.
    pub fn boxes(&self) -> impl Iterator<Item = Aabb> {
        let cut = |mut solid: Aabb, plane: &Plane| {
            for axis in 0..3 {
                match plane.normal[axis] {
                    1.0 => solid.min[axis] = solid.min[axis].max(plane.offset),
                    -1.0 => solid.max[axis] = solid.max[axis].min(-plane.offset),
                    _ => {}
                }
            }
            solid
        };
        let transform = self.transform();
        let placed = self.member.collision.iter().map(move |solid| solid.transformed(transform));
        placed
            .map(move |solid| self.cuts.iter().fold(solid, cut))
            .filter(|solid| solid.size().min_element() > SLIVER_LENGTH)
    }
}
