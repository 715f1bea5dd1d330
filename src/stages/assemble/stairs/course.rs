//! The course of a stair that turns: where its flights and landings lie.
//!
//! A turning stair is a U of up to three flights against the walls of its run, with landings in the corners. A spiral goes
//! on round a fourth wall, and arrives over the quarter of the floor that it started from.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::format::shapes::Plane;
use crate::input::kit::{Dimensions, Kit};
use crate::input::plan::StairShape;
use crate::stages::layout::Stair;
use crate::support::grid::{Side, Square, Storey};
use crate::support::tolerance::SLIVER_LENGTH;

/// How far in front of a flight the way up starts and ends, in metres.
const APPROACH: f32 = 0.45;

/// A turning stair or a spiral in its house. A point of it has an x along the run from the foot's end, and a y from the
/// row's edge toward the back wall, both in metres.
pub struct TurningStair {
    pub stair: Stair,
    /// The distance from the grid line on a flight's wall side to the edge of the well.
    pub width: f32,
    /// How far a turning stair's first and last flights reach out of the run, into the row.
    pub projection: f32,
    /// The run's length and depth.
    pub extent: Vec2,
    pub flights: Vec<Flight>,
    /// The x and z in the house of the point (0, 0).
    origin: Vec2,
    square_size: f32,
    wall_depth: f32,
}

#[derive(Clone, Copy)]
pub struct Flight {
    pub climbs: Side,
    /// The ends of the flight's side at the well, from its foot to its head.
    pub well_side: [Vec2; 2],
    /// The direction from the well toward the flight's wall.
    pub to_wall: Vec2,
    /// How many metres of flight lie under the foot, and under the head.
    pub climbed: [f32; 2],
    /// The numbers of the landings at the two ends. The floors are 0.
    pub landings: [u8; 2],
}

impl TurningStair {
    pub fn new(stair: Stair, kit: &Kit) -> Self {
        let square_size = kit.size.square;
        let extent = Vec2::new(stair.size.length as f32, stair.size.run_depth as f32) * square_size;
        let fit = kit.turning_fit();
        let is_spiral = stair.shape == StairShape::Spiral;
        let (width, projection) = if is_spiral { (kit.spiral_fit().width, 0.0) } else { (fit.width, fit.projection) };
        let left = Vec2::new(width, extent.y - width);
        let right = extent - width;
        let turn = if is_spiral { -right.y } else { -projection };
        let mut sides = vec![(stair.hall.opposite(), [left.with_y(-projection), left], Vec2::NEG_X)];
        if is_spiral || fit.middle_length > 0.0 {
            sides.push((stair.climbs, [left, right], Vec2::Y));
        }
        sides.push((stair.hall, [right, right.with_y(turn)], Vec2::X));
        if is_spiral {
            sides.push((stair.climbs.opposite(), [right.with_y(turn), Vec2::new(extent.x / 2.0, turn)], Vec2::NEG_Y));
        }
        let count = sides.len() as u8;
        let mut climbed = 0.0;
        let flight = |((climbs, well_side, to_wall), index): ((Side, [Vec2; 2], Vec2), u8)| {
            let start = climbed;
            climbed += well_side[0].distance(well_side[1]);
            Flight { climbs, well_side, to_wall, climbed: [start, climbed], landings: [index, (index + 1) % count] }
        };
        let corner = stair.foot.middle() + (stair.hall.direction() - stair.climbs.direction()) / 2.0;
        Self {
            stair,
            width,
            projection,
            extent,
            flights: sides.into_iter().zip(0..).map(flight).collect(),
            origin: corner * square_size,
            square_size,
            wall_depth: kit.wall_depth,
        }
    }

    pub fn is_spiral(&self) -> bool {
        self.stair.shape == StairShape::Spiral
    }

    pub fn in_house(&self, point: Vec2, height: f32) -> Vec3 {
        let offset = self.stair.climbs.direction() * point.x - self.stair.hall.direction() * point.y;
        (self.origin + offset).extend(height).xzy()
    }

    /// The horizontal length of all the flights together.
    pub fn total_length(&self) -> f32 {
        self.flights.last().map_or(0.0, |flight| flight.climbed[1])
    }

    /// The horizontal length of the longest flight.
    pub fn longest_flight(&self) -> f32 {
        self.flights.iter().map(|flight| flight.climbed[1] - flight.climbed[0]).fold(0.0, f32::max)
    }

    /// The height of the place that has `climbed` metres of flight under it.
    pub fn height(&self, size: Dimensions, storey: Storey, climbed: f32) -> f32 {
        size.floor_height(storey) + size.storey * climbed / self.total_length()
    }

    /// The inner corners of the U: the one at the head of the first flight, and the one across the well from it.
    pub fn inner_corners(&self) -> [Vec2; 2] {
        [Vec2::new(self.width, self.extent.y - self.width), self.extent - self.width]
    }

    /// The least and the greatest corner of each landing, and the metres of flight under it.
    pub fn landings(&self) -> Vec<([Vec2; 2], f32)> {
        let between = |[below, above]: &[Flight; 2]| {
            let [head, foot] = [below.well_side[1], above.well_side[0]];
            let onward = (below.well_side[1] - below.well_side[0]).normalize() * self.width;
            let corners = [head + below.to_wall * self.width, foot + above.to_wall * self.width, head + onward];
            ([corners.into_iter().fold(head, Vec2::min), corners.into_iter().fold(head, Vec2::max)], below.climbed[1])
        };
        self.flights.array_windows().map(between).collect()
    }

    /// The parts of a square's slab that are left round the well, or `None` if the square keeps all of it. The well is the
    /// whole run, and a notch in the row for the head of the last flight.
    pub fn floor_in(&self, square: Square) -> Option<Vec<Vec<Plane>>> {
        if self.stair.covers(square) {
            return Some(Vec::new());
        }
        let notch = self.in_house(self.inner_corners()[1].with_y(-self.projection), 0.0);
        let along = self.stair.climbs.outward();
        let middle = (square.middle() * self.square_size).extend(0.0).xzy();
        let reach = self.square_size / 2.0 - SLIVER_LENGTH;
        let offset = (middle - notch).dot(along);
        let is_beside_run = self.stair.covers(square.beside(self.stair.hall.opposite()));
        if self.projection == 0.0 || !is_beside_run || !self.stair.hall_rect().contains(square) || offset < -reach {
            return None;
        }
        let mut parts = vec![vec![Plane::through(notch, along), Plane::through(notch, self.stair.hall.outward())]];
        parts.extend((offset < reach).then(|| vec![Plane::through(notch, -along)]));
        Some(parts)
    }

    /// The points along the middle of the flights, from the row of `storey` to the row above.
    pub fn way_up(&self, size: Dimensions, storey: Storey) -> Vec<Vec3> {
        let half = (self.width - self.wall_depth) / 2.0;
        let mut points = Vec::new();
        for flight in &self.flights {
            let [foot, head] = flight.well_side.map(|end| end + flight.to_wall * half);
            let onward = (head - foot).normalize();
            let [before, after] = flight.landings.map(|landing| if landing == 0 { APPROACH } else { half });
            let [low, high] = flight.climbed.map(|climbed| self.height(size, storey, climbed));
            let line = [(foot - onward * before, low), (foot, low), (head, high), (head + onward * after, high)];
            points.extend(line.map(|(point, height)| self.in_house(point, height)));
        }
        points.dedup_by(|a, b| a.distance(*b) < SLIVER_LENGTH);
        points
    }
}
