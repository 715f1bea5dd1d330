//! Finds the few rooms of a house that may hold a point, however many it has.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Aabb;

/// Of a room in the squares' lists, on average. A grid that needs more is made coarser.
const MOST_LISTINGS: usize = 8;

pub struct FloorGrid {
    corner: Vec2,
    /// Squares in a metre.
    scale: Vec2,
    side: u32,
    /// The rooms whose bounds reach each square, in order.
    squares: Vec<Vec<usize>>,
}

impl FloorGrid {
    /// Of rooms, each with its bounds in the house's frame.
    pub fn new(rooms: &[(usize, Aabb)]) -> Self {
        let all = rooms.iter().map(|&(_, bounds)| bounds).fold(Aabb::EMPTY, Aabb::union);
        let empty =
            |side: u32| Self { corner: all.min.xz(), scale: side as f32 / all.size().xz(), side, squares: Vec::new() };
        let listings = |grid: &Self| rooms.iter().map(|&(_, bounds)| grid.under(bounds).len()).sum::<usize>();
        let sides = std::iter::successors(Some(rooms.len().isqrt() as u32 / 2), |side| Some(side / 2));
        let fitting =
            sides.take_while(|&side| side > 1).map(empty).find(|grid| listings(grid) <= MOST_LISTINGS * rooms.len());
        let mut grid = fitting.unwrap_or(empty(1));
        grid.squares = vec![Vec::new(); (grid.side * grid.side) as usize];
        for &(room, bounds) in rooms {
            grid.under(bounds).for_each(|square| grid.squares[square].push(room));
        }
        grid
    }

    fn square(&self, point: Vec3) -> UVec2 {
        ((point.xz() - self.corner) * self.scale).as_uvec2().min(UVec2::splat(self.side - 1))
    }

    fn under(&self, bounds: Aabb) -> impl ExactSizeIterator<Item = usize> + use<> {
        let (first, side) = (self.square(bounds.min), self.side);
        let size = self.square(bounds.max).saturating_sub(first) + 1;
        (0..size.x * size.y).map(move |index| ((first.y + index / size.x) * side + first.x + index % size.x) as usize)
    }

    pub fn near(&self, point: Vec3) -> &[usize] {
        let square = self.square(point);
        &self.squares[(square.y * self.side + square.x) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_room_that_holds_a_point_is_near_it_and_few_others_are() {
        let room = |index: usize| {
            let min = Vec3::new((index % 30) as f32 * 4.0, 0.0, (index / 30) as f32 * 3.0) - 50.0;
            (index, Aabb::new(min, min + Vec3::new(4.0, 3.0, 3.0)))
        };
        let rooms: Vec<_> = (0..900).map(room).collect();
        let grid = FloorGrid::new(&rooms);
        for (index, bounds) in rooms {
            let mut lists = bounds.corners().into_iter().chain([bounds.center()]).map(|point| grid.near(point));
            assert!(lists.all(|near| near.contains(&index) && near.len() <= 16));
        }
        assert_eq!(FloorGrid::new(&[]).near(Vec3::NAN), [0; 0]);
    }
}
