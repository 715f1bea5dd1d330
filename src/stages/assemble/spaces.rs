//! The floor and the volume of each room, in metres. Later stages read these, and need not know the grid.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assembler::{Assembler, jetty_side};
use super::assembly::{RoomSpace, SquareSpace};
use crate::format::shapes::Aabb;
use crate::stages::layout::{Room, RoomIndex};
use crate::support::geometry::Patch;
use crate::support::grid::{self, Square, Storey};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::UNDER_FLOOR;

/// The length of each step by which a volume follows a roof, in metres.
const VOLUME_STEP: f32 = 0.5;

impl Assembler<'_, '_> {
    pub fn measure_spaces(&mut self) {
        let size = self.size;
        let space = |room: &Room| RoomSpace {
            floor: grid::rectangles(&room.squares).into_iter().map(|rect| rect.patch(size.square)).collect(),
            volume: Vec::new(),
            is_open: !self.massing.is_indoors(room.storey, room.anchor),
        };
        let mut rooms: Vec<RoomSpace> = self.layout.rooms.iter().map(space).collect();
        for (&storey, floor) in &self.layout.floors {
            let [bottom, top] = [storey, storey + 1].map(|storey| size.floor_height(storey) - UNDER_FLOOR);
            let prism = |[min, max]: [Vec2; 2], top: f32| Aabb::new(min.extend(bottom).xzy(), max.extend(top).xzy());
            let mut level_squares = SortedMap::<RoomIndex, Vec<Square>>::new();
            for (square, room) in floor.squares() {
                let extent @ [min, max] = self.extent(storey, square);
                let jetty = jetty_side(self.massing, storey, square);
                let space = &mut rooms[room.0];
                if let Some(side) = jetty {
                    let edge = square.edge(side);
                    let [start, end] = [edge.along(-1).end(), edge.end()].map(|point| point * size.square);
                    space.floor.push(Patch::between(start, end + side.direction() * size.jetty()));
                }
                if !self.underside(storey, square).is_empty() {
                    let limit = if self.massing.is_attic(storey, square) { top } else { f32::INFINITY };
                    let steps = self.steps_under_roof(storey, square, extent);
                    space.volume.extend(steps.into_iter().map(|(step, roof)| prism(step, roof.min(limit))));
                } else if jetty.is_some() {
                    space.volume.push(prism([min, max], top));
                } else {
                    level_squares.entry(room).or_default().push(square);
                }
                let space = self.square_space(storey, square, room);
                self.out.squares.push(space);
            }
            for (room, squares) in level_squares {
                let corners = grid::rectangles(&squares).into_iter().map(|rect| rect.in_metres(size.square));
                rooms[room.0].volume.extend(corners.map(|corners| prism(corners, top)));
            }
        }
        self.out.rooms = rooms;
    }

    /// Cuts a square into steps along each axis that its roof slopes on. Each has the roof's height at its middle.
    fn steps_under_roof(&self, storey: Storey, square: Square, [min, max]: [Vec2; 2]) -> Vec<([Vec2; 2], f32)> {
        let slopes =
            self.underside(storey, square).iter().map(|piece| piece.side.direction().abs()).fold(Vec2::ZERO, Vec2::max);
        let counts = ((max - min) / VOLUME_STEP * slopes).round().max(Vec2::ONE);
        let corner = |x: u32, z: u32| min + (max - min) * Vec2::new(x as f32, z as f32) / counts;
        let steps =
            (0..counts.y as u32).flat_map(|z| (0..counts.x as u32).map(move |x| [corner(x, z), corner(x + 1, z + 1)]));
        steps.map(|step| (step, self.roof_over(storey, square, step[0].midpoint(step[1])))).collect()
    }

    fn square_space(&self, storey: Storey, square: Square, room: RoomIndex) -> SquareSpace {
        let [min, max] = self.extent(storey, square);
        let floor = self.size.floor_height(storey);
        let pieces = self.underside(storey, square);
        let ranges = pieces.iter().map(|piece| piece.area.range(piece.height));
        let depth = self.lining_depth();
        let edges = square.edges().into_iter().filter(|_| !pieces.is_empty()).flat_map(|edge| {
            let lines = self.roof_lines(storey, edge).into_iter();
            lines.map(move |line| (edge.side, line.map(|end| end - Vec3::Y * depth)))
        });
        SquareSpace {
            storey,
            square,
            room,
            bounds: Aabb::new(min.extend(floor).xzy(), max.extend(floor + self.size.storey).xzy()),
            sloping_ceiling: ranges
                .reduce(|[low, high], [min, max]| [low.min(min), high.max(max)])
                .map(|[low, high]| [low - depth, high]),
            ceiling_edges: edges.collect(),
            is_occluder: storey >= 0
                && (0..=storey).all(|storey| self.massing.is_indoors(storey, square))
                && !self.massing.is_attic(storey, square),
        }
    }
}
