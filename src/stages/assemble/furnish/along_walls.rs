//! The candidate positions along a room's walls, best first.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::Furnisher;
use super::candidates::{Candidate, GAP, SPACING, Target, offsets};
use crate::format::shapes::Frame;
use crate::input::kit::{Choice, Kind, Place};
use crate::stages::assemble::GridPlace;
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::walls::Walls;
use crate::stages::layout::{Boundary, Room};
use crate::support::grid::Edge;
use crate::support::rng::RngKey;
use crate::support::sorted::StableSort;
use crate::support::tolerance::{SAME_SIZE, SLIVER_LENGTH};

/// The bit of a wall segment's random draw that decides whether its corners are tried before its middle.
const CORNERS_FIRST_BIT: u32 = 0x100;

/// One square's length of plain wall or window, which a piece may stand with its back to.
pub struct WallSegment<'k> {
    edge: Edge,
    frame: Frame,
    wall: Choice<'k>,
    /// The segment's end toward -X, and then its end toward +X.
    ends: [SegmentEnd<'k>; 2],
}

/// What a wall segment meets at one end.
struct SegmentEnd<'k> {
    /// The sign of X at this end: -1 or 1.
    sign: f32,
    /// The wall that meets the segment at a right angle here, if any.
    corner: Option<Choice<'k>>,
    /// The plain wall or window that continues the segment in a straight line, if any.
    next: Option<Choice<'k>>,
}

/// Lists the wall segments of a room. Doorways, passages and the walls of stairs are left out.
pub fn wall_segments<'k>(house: &Assembler, walls: &Walls<'k>, room: &Room) -> Vec<WallSegment<'k>> {
    let storey = room.storey;
    let floor = &house.layout.floors[&room.storey];
    let room_index = floor.room(room.anchor);
    let wall = |edge: Edge| walls.get(storey, edge);
    let backable_wall = |edge: Edge| {
        wall(edge).filter(|_| {
            matches!(floor.boundary(edge), Some(Boundary::Wall | Boundary::Window))
                && floor.room(edge.square) == room_index
                && house.layout.stair_at(storey, edge.square).is_none()
        })
    };
    let segment = |edge @ Edge { square, side }: Edge| {
        let end = |toward, sign| SegmentEnd {
            sign,
            corner: wall(square.edge(toward)),
            next: backable_wall(square.beside(toward).edge(side)),
        };
        Some(WallSegment {
            edge,
            wall: backable_wall(edge)?,
            frame: house.edge_frame(storey, edge),
            ends: [end(side.previous(), -1.0), end(side.next(), 1.0)],
        })
    };
    let mut wall_segments = Vec::with_capacity(2 * room.squares.len() + 2);
    wall_segments.extend(room.squares.iter().flat_map(|square| square.edges()).filter_map(segment));
    wall_segments
}

impl WallSegment<'_> {
    fn offers(&self, place: Place) -> bool {
        match place {
            Place::Corner => self.ends.iter().any(|end| end.corner.is_some()),
            Place::Window => self.wall.member.spec.kind == Kind::Window,
            _ => true,
        }
    }

    /// The offsets from the segment's middle that put a piece of this width in a corner. `half` is half the segment's
    /// length.
    fn corners(&self, half: f32, width: f32) -> impl Iterator<Item = f32> {
        self.ends.iter().filter_map(move |end| {
            end.corner.map(|beside| end.sign * (half - beside.member.depth * beside.scale.z - GAP - width / 2.0))
        })
    }

    /// The candidate at the offset `along` from the segment's middle. Returns `None` if the piece would reach past an
    /// end where no plain wall continues, or if a hung piece would reach into the wall round a corner.
    fn candidate(&self, place: Place, half: f32, size: Vec3, along: f32) -> Option<Candidate> {
        let depth =
            |wall: Choice| wall.scale.z * if place == Place::Hung { wall.member.face } else { wall.member.depth };
        let reach = |end: &SegmentEnd| end.sign * along + size.x / 2.0;
        let is_in_corner = |end: &SegmentEnd| end.corner.is_some_and(|beside| reach(end) > half - depth(beside));
        if place == Place::Hung && self.ends.iter().any(is_in_corner) {
            return None;
        }
        let mut overhung_ends = self.ends.iter().filter(|end| reach(end) > half + SAME_SIZE);
        let depth = overhung_ends.try_fold(depth(self.wall), |deepest, end| Some(deepest.max(depth(end.next?))))?;
        let gap = if matches!(place, Place::Hung | Place::Chimney) { SLIVER_LENGTH / 2.0 } else { GAP };
        let facing_in = Frame { origin: Vec3::new(along, 0.0, -depth - gap - size.z / 2.0), sin: 0.0, cos: -1.0 };
        Some(Candidate::against(self.edge.side, self.frame.then(facing_in)))
    }
}

impl Furnisher<'_, '_, '_> {
    /// Offers positions along the walls to `accept`, and returns its first result. The middles and corners of all the
    /// segments are tried first, and only then the positions between them.
    pub(super) fn along_walls<T>(
        &self,
        place: Place,
        target: Target,
        size: Vec3,
        spot: RngKey,
        accept: impl Fn(Candidate) -> Option<T>,
    ) -> Option<T> {
        let storey = self.room.storey;
        let half = self.house.size.square / 2.0;
        let draw = |Edge { square, side }| self.draw(spot.and(square.x).and(square.z).and(side as i32)).to_bits();
        let offered = self
            .wall_segments
            .iter()
            .filter(|segment| segment.offers(place) && target.contains(GridPlace::edge(storey, segment.edge)));
        let mut shuffled = Vec::with_capacity(self.wall_segments.len());
        shuffled.extend(offered.map(|segment| (draw(segment.edge), segment)));
        shuffled.stable_sort_by_key(|&(draw, _)| draw);

        let tries_corners_first =
            |draw: u32| place == Place::Wall && !matches!(target, Target::Square(..)) && draw & CORNERS_FIRST_BIT == 0;
        let accept = |segment: &WallSegment, along: f32| segment.candidate(place, half, size, along).and_then(&accept);
        let at_best_offsets = |&(draw, segment): &(u32, &WallSegment)| {
            let mut alongs = ArrayVec::<f32, 3>::new();
            if place == Place::Corner || tries_corners_first(draw) {
                alongs.extend(segment.corners(half, size.x));
            }
            if place != Place::Corner {
                alongs.push(0.0);
            }
            alongs.into_iter().find_map(|along| accept(segment, along))
        };
        let at_other_offsets = |&(draw, segment): &(u32, &WallSegment)| match place {
            Place::Corner => None,
            Place::Window => accept(segment, SPACING).or_else(|| accept(segment, -SPACING)),
            _ => {
                let reach = if place == Place::Chimney { half - size.x / 2.0 } else { half };
                let slides = offsets(reach, SPACING).skip(1);
                segment
                    .corners(half, size.x)
                    .filter(|_| !tries_corners_first(draw))
                    .chain(slides)
                    .find_map(|along| accept(segment, along))
            }
        };
        shuffled.iter().find_map(at_best_offsets).or_else(|| shuffled.iter().find_map(at_other_offsets))
    }
}
