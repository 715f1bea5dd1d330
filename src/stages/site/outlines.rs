//! Where a house's blocks and street doors are, measured from its site alone.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Site;
use crate::format::shapes::Frame;
use crate::support::grid::{Edge, Rect};
use crate::support::outdoors::Outline;

impl Site {
    /// Whether a street door has two leaves.
    pub fn is_double(&self, door: Edge) -> bool {
        self.plan.door_on(door).is_some_and(|door| door.is_double)
    }

    /// The middle of a street door, in squares.
    pub fn door_middle(&self, door: Edge) -> Vec2 {
        let leaves = self.plan.door_on(door).and_then(|door| Some([door.edge, door.second_leaf()?]));
        leaves.map_or(door.middle(), |[first, second]| first.middle().midpoint(second.middle()))
    }

    /// The outlines in the world of the house's blocks that stand on the ground, each grown by `margin` metres.
    pub fn blocks(&self, square: f32, margin: f32) -> Vec<Outline> {
        self.outlines(self.plan.massing.standing_rects(), square, margin)
    }

    /// The outlines in the world of the house's blocks that a body can walk under.
    pub fn raised_blocks(&self, square: f32) -> Vec<Outline> {
        let raised = self.plan.massing.blocks().into_iter().filter(|block| block.lowest > 0);
        self.outlines(raised.map(|block| block.rect), square, 0.0)
    }

    fn outlines(&self, rects: impl Iterator<Item = Rect>, square: f32, margin: f32) -> Vec<Outline> {
        let outline = |rect: Rect| {
            let [min, max] = rect.in_metres(square);
            self.outline(Frame::new(Vec3::ZERO, 0.0), [min - margin, max + margin])
        };
        rects.filter_map(outline).collect()
    }

    /// The outline in the world of a rectangle. Its corners are the x and z of `frame`, which is a frame within the
    /// house.
    pub fn outline(&self, frame: Frame, [min, max]: [Vec2; 2]) -> Option<Outline> {
        let corners = [min, max.with_y(min.y), max, min.with_y(max.y)];
        Outline::new(corners.map(|corner| self.to_world(frame.to_outer(corner.extend(0.0).xzy()).xz())))
    }
}
