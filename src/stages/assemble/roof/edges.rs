//! Ridges, hips, eaves and verges: the members that finish the edges of a roof's faces, if the kit has them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::cover::upright_cuts;
use super::lift;
use super::scape::{Region, Roofscape, Ties};
use super::solid::Roof;
use crate::format::shapes::Frame;
use crate::input::kit::{Kind, Query};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{At, Owner, Placement};
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{Side, Square};
use crate::support::tolerance::{PROBE, SLIVER_LENGTH};

/// Metres. Looking beside a line leaves shorter stubs than this at its ends.
const SHORTEST: f32 = 5.0 * PROBE;

/// The edges that a covering leaves unfinished.
#[derive(Clone, Copy, PartialEq)]
pub enum Seams {
    None,
    Hips,
    All,
}

/// An edge of a face in plan, and the stretches of it that show, as shares of its length.
struct Line {
    ends: [Vec2; 2],
    /// Away from the face.
    outward: Vec2,
    showing: Vec<[f32; 2]>,
}

impl Line {
    /// The edges of a polygon, looking out of it.
    fn round(polygon: &Polygon) -> impl Iterator<Item = Self> {
        let middle = polygon.0.iter().sum::<Vec2>() / polygon.0.len() as f32;
        polygon.edges().filter(|[a, b]| a.distance(*b) > SHORTEST).map(move |[a, b]| {
            let normal = (b - a).normalize().perp();
            Self { ends: [a, b], outward: normal * normal.dot(a - middle).signum(), showing: vec![[0.0, 1.0]] }
        })
    }

    /// Drops the stretches where the ground just to one side is in a region: -1 on the face, 1 beyond it.
    fn hide(&mut self, beside: f32, regions: &[Region]) {
        let [a, b] = self.ends.map(|end| end + self.outward * beside * PROBE);
        for region in regions {
            let [low, high] = region.iter().fold([0.0f32, 1.0], |[low, high], half| match (half.at(a), half.at(b)) {
                (0.0.., 0.0..) => [low, high],
                (from @ 0.0.., to) => [low, high.min(from / (from - to))],
                (from, to @ 0.0..) => [low.max(from / (from - to)), high],
                _ => [1.0, 0.0],
            });
            if low < high {
                let rest = self.showing.iter().flat_map(|&[from, to]| [[from, to.min(low)], [from.max(high), to]]);
                self.showing = rest.filter(|[from, to]| from < to).collect();
            }
        }
    }
}

impl Assembler<'_, '_> {
    pub(super) fn finish_edges(&mut self, scape: &Roofscape, roof: &Roof, seams: Seams) {
        let overhang = self.size.eaves;
        for &side in roof.slopes.iter().filter(|_| seams != Seams::None) {
            let (face, height) = (roof.face(side, overhang), roof.height(side));
            let hidden = scape.hidden(roof, side, overhang, Ties::EarlierWing);
            let board = |line: &Line| if line.outward.dot(side.direction()) > 0.9 { Kind::Eave } else { Kind::Verge };
            for mut line in Line::round(&face) {
                line.hide(-1.0, &hidden);
                let meets = |other: &&Side| {
                    **other != side
                        && line.ends.iter().all(|&end| (roof.height(**other) - height).at(end).abs() < SLIVER_LENGTH)
                };
                match roof.slopes.iter().find(meets) {
                    // A crease is real only where both its faces show. The first of the two caps it.
                    Some(&other) if side < other && (seams == Seams::All || other != side.opposite()) => {
                        line.hide(1.0, &scape.hidden(roof, other, overhang, Ties::Both));
                        self.lay_along(&line, Kind::Ridge, scape, roof, side);
                    }
                    None if seams == Seams::All => self.lay_along(&line, board(&line), scape, roof, side),
                    _ => {}
                }
            }
            let off_face: Vec<Region> = face.sides().into_iter().map(|side| vec![-side]).collect();
            for hole in
                scape.open_cuts(roof, side).iter().filter(|_| seams == Seams::All).map(|region| face.within(region))
            {
                for mut line in Line::round(&hole).map(|line| Line { outward: -line.outward, ..line }) {
                    line.hide(-1.0, &hidden);
                    line.hide(-1.0, &off_face);
                    self.lay_along(&line, board(&line), scape, roof, side);
                }
            }
        }
    }

    fn lay_along(&mut self, line: &Line, kind: Kind, scape: &Roofscape, roof: &Roof, side: Side) {
        let (height, [a, b]): (Linear, _) = (roof.height(side), line.ends);
        let incline = height.gradient.dot(Vec2::new(line.outward.y, -line.outward.x));
        let neighbours = Vec::from_iter(scape.neighbours_of(roof).cloned());
        for &[from, to] in &line.showing {
            let length = (to - from) * a.distance(b);
            let count = if length < SHORTEST { 0.0 } else { (length / self.size.square).round().max(1.0) };
            for index in 0..count as u32 {
                let middle = a.lerp(b, from + (to - from) * (index as f32 + 0.5) / count);
                let at = At::edge(roof.level, Square::under(middle / self.size.square).edge(side));
                let Some(choice) = self.pick(Query::new(kind), at) else { return };
                let frame = Frame { origin: lift(middle, height.at(middle)), sin: line.outward.x, cos: line.outward.y };
                let stretch = Vec3::new(length / count / self.size.square, 1.0, 1.0);
                let placement = Placement::new(choice, at, frame, Owner::Shell).stretched(stretch).inclined(incline);
                // A member is wider than its line, and would reach over the shared wall.
                let corners =
                    choice.member.bounds.corners().map(|corner| placement.transform().transform_point3(corner));
                let whole = Polygon::around(corners.map(Vec3::xz).into());
                if neighbours.iter().all(|region| whole.within(region).is_empty()) {
                    self.show(placement);
                    continue;
                }
                for piece in whole.without(&neighbours) {
                    self.show(placement.clone().cut(upright_cuts(&piece, &whole)));
                }
            }
        }
    }
}
