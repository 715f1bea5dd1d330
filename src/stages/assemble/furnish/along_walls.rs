//! The places along a room's walls, best first.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::Furnisher;
use super::berths::{Aim, Berth, GAP, PITCH, offsets};
use crate::format::shapes::Frame;
use crate::input::kit::{Choice, Kind, Place};
use crate::stages::assemble::At;
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::walls::Walls;
use crate::stages::layout::{Boundary, Room};
use crate::support::grid::Edge;
use crate::support::rng::Spot;
use crate::support::tolerance::{SAME_SIZE, SLIVER_LENGTH};

/// One square's length of bare wall or window, which a piece may back on.
pub struct Backing<'k> {
    edge: Edge,
    frame: Frame,
    wall: Choice<'k>,
    /// Toward -X, and toward +X.
    ends: [End<'k>; 2],
}

struct End<'k> {
    sign: f32,
    /// Whatever wall meets it there.
    corner: Option<Choice<'k>>,
    /// The bare wall that carries it on.
    next: Option<Choice<'k>>,
}

pub fn backings<'k>(house: &Assembler, walls: &Walls<'k>, room: &Room) -> Vec<Backing<'k>> {
    let (storey, floor) = (room.storey, &house.layout.floors[&room.storey]);
    let own = floor.room(room.anchor);
    let wall = |edge: Edge| walls.get(storey, edge);
    let bare = |edge: Edge| {
        wall(edge).filter(|_| {
            matches!(floor.boundary(edge), Some(Boundary::Wall | Boundary::Window))
                && floor.room(edge.square) == own
                && house.layout.stair_at(storey, edge.square).is_none()
        })
    };
    let backing = |edge @ Edge { square, side }: Edge| {
        let end = |toward, sign| End {
            sign,
            corner: wall(square.edge(toward)),
            next: bare(square.beside(toward).edge(side)),
        };
        Some(Backing {
            edge,
            wall: bare(edge)?,
            frame: house.edge_frame(storey, edge),
            ends: [end(side.previous(), -1.0), end(side.next(), 1.0)],
        })
    };
    let mut backings = Vec::with_capacity(2 * room.squares.len() + 2);
    backings.extend(room.squares.iter().flat_map(|square| square.edges()).filter_map(backing));
    backings
}

impl Backing<'_> {
    fn offers(&self, place: Place) -> bool {
        match place {
            Place::Corner => self.ends.iter().any(|end| end.corner.is_some()),
            Place::Window => self.wall.member.spec.kind == Kind::Window,
            _ => true,
        }
    }

    /// From its middle, for a piece of this width. `half` is half its length.
    fn corners(&self, half: f32, width: f32) -> impl Iterator<Item = f32> {
        self.ends.iter().filter_map(move |end| {
            end.corner.map(|beside| end.sign * (half - beside.member.depth * beside.scale.z - GAP - width / 2.0))
        })
    }

    /// `None` if it would reach past an end, where no bare wall carries on.
    fn berth(&self, place: Place, half: f32, size: Vec3, along: f32) -> Option<Berth> {
        let depth =
            |wall: Choice| wall.scale.z * if place == Place::Hung { wall.member.face } else { wall.member.depth };
        let mut passed = self.ends.iter().filter(|end| end.sign * along + size.x / 2.0 > half + SAME_SIZE);
        let depth = passed.try_fold(depth(self.wall), |deepest, end| Some(deepest.max(depth(end.next?))))?;
        let gap = if matches!(place, Place::Hung | Place::Chimney) { SLIVER_LENGTH / 2.0 } else { GAP };
        let facing_in = Frame { origin: Vec3::new(along, 0.0, -depth - gap - size.z / 2.0), sin: 0.0, cos: -1.0 };
        Some(Berth::against(self.edge.side, self.frame.then(facing_in)))
    }
}

impl Furnisher<'_, '_, '_> {
    /// Squarely placed first, and only then wherever there is room.
    pub(super) fn along_walls<T>(
        &self,
        place: Place,
        aim: Aim,
        size: Vec3,
        spot: Spot,
        accept: impl Fn(Berth) -> Option<T>,
    ) -> Option<T> {
        let (storey, half) = (self.room.storey, self.house.size.square / 2.0);
        let draw = |Edge { square, side }| self.draw(spot.and(square.x).and(square.z).and(side as i32)).to_bits();
        let offered = self.backings.iter().filter(|own| own.offers(place) && aim.takes_in(At::edge(storey, own.edge)));
        let mut drawn = Vec::with_capacity(self.backings.len());
        drawn.extend(offered.map(|own| (draw(own.edge), own)));
        drawn.sort_by_key(|&(draw, _)| draw);

        let likes_corners = |draw: u32| place == Place::Wall && !matches!(aim, Aim::Square(..)) && draw & 0x100 == 0;
        let accept = |own: &Backing, along: f32| own.berth(place, half, size, along).and_then(&accept);
        let squarely = |&(draw, own): &(u32, &Backing)| {
            let mut places = ArrayVec::<f32, 3>::new();
            places.extend(own.corners(half, size.x).filter(|_| place == Place::Corner || likes_corners(draw)));
            places.extend((place != Place::Corner).then_some(0.0));
            places.into_iter().find_map(|along| accept(own, along))
        };
        let anywhere = |&(draw, own): &(u32, &Backing)| match place {
            Place::Corner => None,
            Place::Window => accept(own, PITCH).or_else(|| accept(own, -PITCH)),
            _ => {
                let slides = offsets(if place == Place::Chimney { half - size.x / 2.0 } else { half }, PITCH).skip(1);
                own.corners(half, size.x)
                    .filter(|_| !likes_corners(draw))
                    .chain(slides)
                    .find_map(|along| accept(own, along))
            }
        };
        drawn.iter().find_map(squarely).or_else(|| drawn.iter().find_map(anywhere))
    }
}
