//! Ridges, hips, eaves and verges: the members that finish the edges of a roof's faces, if the kit has them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::cover::Seams;
use super::cuts::upright_cuts;
use super::lift;
use super::pitched::PitchedRoof;
use super::roofscape::{HalfPlanes, Roofscape, Ties};
use crate::format::shapes::Frame;
use crate::input::kit::{Kind, Query};
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{GridPlace, Owner, Placement};
use crate::support::geometry::Polygon;
use crate::support::grid::{Side, Square};
use crate::support::tolerance::{PROBE, SLIVER_LENGTH};

/// The length of the shortest stretch of an edge that gets a member, in metres. Probing beside an edge leaves shorter
/// stubs than this at its ends.
const MIN_LENGTH: f32 = 5.0 * PROBE;
/// A free edge is an eave if the cosine between its outward direction and its face's is over this. Others are verges.
const MIN_EAVE_COSINE: f32 = 0.9;
/// Makes [`FaceEdge::hide`] probe on the face's side of an edge.
const ON_FACE: f32 = -1.0;
/// Makes [`FaceEdge::hide`] probe on the far side of an edge.
const BEYOND_FACE: f32 = 1.0;

/// An edge of a roof's face, in plan.
struct FaceEdge {
    ends: [Vec2; 2],
    /// The direction at right angles to the edge that points away from the face.
    outward: Vec2,
    /// The stretches of the edge that show, each as a range of shares of its length.
    visible: Vec<[f32; 2]>,
}

impl FaceEdge {
    /// The edges of a polygon, each with `outward` pointing out of the polygon.
    fn all_of(polygon: &Polygon) -> impl Iterator<Item = Self> {
        let middle = polygon.0.iter().sum::<Vec2>() / polygon.0.len() as f32;
        polygon.edges().filter(|[a, b]| a.distance(*b) > MIN_LENGTH).map(move |[a, b]| {
            let normal = (b - a).normalize().perp();
            Self { ends: [a, b], outward: normal * normal.dot(a - middle).signum(), visible: vec![[0.0, 1.0]] }
        })
    }

    /// Hides each stretch where the point just beside the edge lies in one of `regions`. `beside` is [`ON_FACE`] or
    /// [`BEYOND_FACE`].
    fn hide(&mut self, beside: f32, regions: &[HalfPlanes]) {
        let [a, b] = self.ends.map(|end| end + self.outward * beside * PROBE);
        for region in regions {
            // Clip the edge by each half-plane in turn, to find the stretch that lies in the region.
            let [low, high] = region.iter().fold([0.0f32, 1.0], |[low, high], half| match (half.at(a), half.at(b)) {
                (0.0.., 0.0..) => [low, high],
                (from @ 0.0.., to) => [low, high.min(from / (from - to))],
                (from, to @ 0.0..) => [low.max(from / (from - to)), high],
                _ => [1.0, 0.0],
            });
            if low < high {
                let rest = self.visible.iter().flat_map(|&[from, to]| [[from, to.min(low)], [from.max(high), to]]);
                self.visible = rest.filter(|[from, to]| from < to).collect();
            }
        }
    }
}

impl Assembler<'_, '_> {
    /// Lays members along the edges that a roof's covering has left unfinished.
    pub(super) fn finish_edges(&mut self, roofscape: &Roofscape, roof: &PitchedRoof, seams: Seams) {
        if seams == Seams::None {
            return;
        }
        let overhang = self.size.eaves;
        for &side in &roof.slopes {
            let face = roof.face(side, overhang);
            let height = roof.height(side);
            let hidden = roofscape.hidden(roof, side, overhang, Ties::EarlierWing);
            let board_kind = |edge: &FaceEdge| {
                if edge.outward.dot(side.direction()) > MIN_EAVE_COSINE { Kind::Eave } else { Kind::Verge }
            };
            for mut edge in FaceEdge::all_of(&face) {
                edge.hide(ON_FACE, &hidden);
                let meets = |other: &&Side| {
                    **other != side
                        && edge.ends.iter().all(|&end| (roof.height(**other) - height).at(end).abs() < SLIVER_LENGTH)
                };
                match roof.slopes.iter().find(meets) {
                    // A ridge or a hip exists only where both its faces show. The first of the two faces caps it.
                    Some(&other) if side < other && (seams == Seams::All || other != side.opposite()) => {
                        edge.hide(BEYOND_FACE, &roofscape.hidden(roof, other, overhang, Ties::Both));
                        self.lay_along(&edge, Kind::Ridge, roofscape, roof, side);
                    }
                    None if seams == Seams::All => self.lay_along(&edge, board_kind(&edge), roofscape, roof, side),
                    _ => {}
                }
            }
            if seams != Seams::All {
                continue;
            }
            // Where another house or a flat roof cuts into the face, the cut's border needs boards too.
            let off_face: Vec<HalfPlanes> = face.sides().into_iter().map(|side| vec![-side]).collect();
            for hole in roofscape.open_cuts(roof, side).iter().map(|region| face.within(region)) {
                for mut edge in FaceEdge::all_of(&hole).map(|edge| FaceEdge { outward: -edge.outward, ..edge }) {
                    edge.hide(ON_FACE, &hidden);
                    edge.hide(ON_FACE, &off_face);
                    self.lay_along(&edge, board_kind(&edge), roofscape, roof, side);
                }
            }
        }
    }

    /// Lays members of one kind along the visible stretches of an edge, each about a square long.
    fn lay_along(&mut self, edge: &FaceEdge, kind: Kind, roofscape: &Roofscape, roof: &PitchedRoof, side: Side) {
        let height = roof.height(side);
        let [a, b] = edge.ends;
        let incline = height.gradient.dot(Vec2::new(edge.outward.y, -edge.outward.x));
        let neighbours = Vec::from_iter(roofscape.neighbours_of(roof).cloned());
        for &[from, to] in &edge.visible {
            let length = (to - from) * a.distance(b);
            let count = if length < MIN_LENGTH { 0.0 } else { (length / self.size.square).round().max(1.0) };
            for index in 0..count as u32 {
                let middle = a.lerp(b, from + (to - from) * (index as f32 + 0.5) / count);
                let at = GridPlace::edge(roof.level, Square::under(middle / self.size.square).edge(side));
                let Some(choice) = self.pick(Query::new(kind), at) else { return };
                let frame = Frame { origin: lift(middle, height.at(middle)), sin: edge.outward.x, cos: edge.outward.y };
                let stretch = Vec3::new(length / count / self.size.square, 1.0, 1.0);
                let placement = Placement::new(choice, at, frame, Owner::Shell).stretched(stretch).inclined(incline);
                // A member is wider than its edge, so it is cut where it would reach over a neighbour's wall.
                let corners =
                    choice.member.bounds.corners().map(|corner| placement.transform().transform_point3(corner));
                let whole = Polygon::convex_hull(corners.map(Vec3::xz).into());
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
