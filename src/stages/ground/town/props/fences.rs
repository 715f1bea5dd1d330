//! Stands the pieces of a fence, a hedge or a wall end to end.

use std::collections::VecDeque;

use glam::{DVec2, Vec2, Vec3};

use super::claims::Backing;
use super::placer::{Choice, Placer, level_prop};
use crate::stages::ground::plan::{Prop, Stand};
use crate::stages::ground::town::lots::Lot;
use crate::stages::ground::town::relief::Relief;
use crate::support::outdoors::Outline;

/// The shortest piece of fence, in metres.
const MIN_PIECE_LENGTH: f64 = 0.25;

/// The most that a piece is lengthened with its height. The pieces of a town wall are kept short, so that its gaps are too.
const MAX_LENGTH_SCALE: f64 = 2.0;

/// The ends of the pieces that fill a straight run, each about as long as the member.
pub fn pieces(choice: Choice, [from, to]: [DVec2; 2]) -> impl Iterator<Item = [DVec2; 2]> + use<> {
    let length = choice.length() * (MAX_LENGTH_SCALE / choice.scale).min(1.0);
    let count = (from.distance(to) / length.max(MIN_PIECE_LENGTH)).round().max(1.0);
    (0..count as u32).map(f64::from).map(move |index| [index, index + 1.0].map(|end| from.lerp(to, end / count)))
}

/// A member that is stretched between two points, and sheared to the slope between them.
pub fn stretched(choice: Choice, [from, to]: [DVec2; 2], relief: &Relief, lot: Option<&Lot>) -> Option<Prop> {
    let length = Some(from.distance(to)).filter(|&length| length >= MIN_PIECE_LENGTH)?;
    let [start, end] = [from, to].map(|point| relief.height(point));
    let middle = from.midpoint(to);
    let stretch = length / choice.length();
    let stand = Stand { origin: middle, facing: ((to - from) / length).perp() };
    let off_centre = choice.foot[0].midpoint(choice.foot[1]).x * stretch;
    Some(Prop {
        height: start.midpoint(end).min(relief.height(middle)),
        scale: Vec3::new(stretch as f32, 1.0, 1.0) * choice.scale as f32,
        incline: Vec2::X * ((end - start) / length) as f32,
        ..level_prop(choice, stand.moved(DVec2::NEG_X * off_centre), lot)
    })
}

impl Placer<'_> {
    /// Stands pieces along a line wherever they have room, and returns the share of them that had.
    ///
    /// A piece may touch only the pieces just before it. So a fence opens at every way, and stops short of walls, of other
    /// fences and of its own start. It then encloses nothing.
    pub fn fence_along(&mut self, choice: Choice, line: &[DVec2]) -> f64 {
        let thickness = choice.foot[1].y - choice.foot[0].y;
        let reach = 2.0 * (self.claims.gap + thickness);
        // The latest pieces are not claimed yet. Each is kept with the distance along the line to its end.
        let mut unclaimed = VecDeque::<(f64, Outline)>::new();
        let mut distance = 0.0;
        let mut placed_length = 0.0;
        for [from, to] in line.array_windows().flat_map(|&ends| pieces(choice, ends)) {
            while let Some((_, outline)) = unclaimed.pop_front_if(|(end, _)| distance - *end > reach) {
                self.claims.add(outline);
            }
            let length = from.distance(to);
            distance += length;
            let stand = Stand { origin: from.midpoint(to), facing: ((to - from) / length).perp() };
            let foot = [DVec2::new(-length / 2.0, choice.foot[0].y), DVec2::new(length / 2.0, choice.foot[1].y)];
            let has_room = self.claims.has_room(stand, foot, Backing::Nothing);
            match stretched(choice, [from, to], self.setting.relief, None).filter(|_| has_room) {
                Some(prop) => {
                    self.props.push(prop);
                    unclaimed.extend(Outline::new(stand.corners(foot)).map(|outline| (distance, outline)));
                    placed_length += length;
                }
                None if has_room => {}
                // After an opening the fence starts anew, and must leave room to pass.
                None => unclaimed.drain(..).for_each(|(_, outline)| self.claims.add(outline)),
            }
        }
        unclaimed.into_iter().for_each(|(_, outline)| self.claims.add(outline));
        placed_length / distance
    }
}
