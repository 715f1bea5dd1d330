//! Finds members that stop short of the plane where the next one starts.

use glam::Vec3;

use super::{Joint, run_continues};
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::stages::kit_checks::finding::Finding;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{DOOR_FIT, FLUSH, HAIRLINE, LAP, MAX_SEAM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};

/// The number of slices along a seam.
const SLICES: usize = 61;

struct Gap {
    width: f32,
    /// The name of the member's edge, for the message.
    edge: String,
    place: Aabb,
}

/// The finding for the widest gap at a member's edges, if it has any.
pub fn widest<'k>(subject: &Subject<'k>) -> Option<Finding<'k>> {
    let at_edges = Joint::all_of(subject).iter().flat_map(|&joint| short_edges(subject, joint));
    let Gap { width, edge, place } =
        at_edges.chain(gap_between_slopes(subject)).max_by(|a, b| a.width.total_cmp(&b.width))?;
    let what = format!("leaves a gap of {} m at its {edge}", metres(width));
    let hint = "snap the vertices of that edge to the grid, where the next piece starts";
    Some(subject.finding(Code::SeamGap, what, hint).at(place).caused_by(format!("{width:.3}")))
}

/// The gaps at a member's low and high edges, for one joint.
fn short_edges(subject: &Subject, joint: Joint) -> Vec<Gap> {
    let declared = joint.across.range(subject.declared_bounds());
    let closes_a_room = Joint::all_of(subject).len() > 1;
    let seam = joint.along.range(subject.declared_bounds());
    // Each slice has its stretch of the seam, and how far the mesh reaches across the joint there. A moulding has no
    // set height and may be open work, so its bounds are its only slice.
    let slices: Vec<(Interval, Interval)> = if closes_a_room {
        let half_slice = seam.length() / SLICES as f32 / 2.0;
        let is_in_doorway = |at: f32| {
            joint.along == Dim::X && subject.member.spec.door.is_some_and(|door| at.abs() < door.width / 2.0 + DOOR_FIT)
        };
        let slice = |at: f32| {
            let reach = subject.mesh.reach(joint.along, at, joint.across)?;
            let reach = if is_in_doorway(at) { Interval { low: declared.low, ..reach } } else { reach };
            Some((Interval::new(at, at).grown(half_slice), reach))
        };
        seam.stations(SLICES).filter_map(slice).collect()
    } else {
        vec![(joint.along.range(subject.bounds), joint.across.range(subject.bounds))]
    };

    let gap = |is_high: bool| {
        let gaps = slices.iter().filter_map(|&(stretch, reach)| {
            let low_gap = reach.low - declared.low;
            let high_gap = declared.high - reach.high;
            let near_gap = if is_high { high_gap } else { low_gap };
            let far_gap = if is_high { low_gap } else { high_gap };
            // Whatever overshoots the far edge fills the gap at this edge of the next piece, as trim and toothed bricks
            // do.
            let width = near_gap + far_gap.min(0.0);
            let span =
                if is_high { Interval::new(reach.high, declared.high) } else { Interval::new(declared.low, reach.low) };
            (width > HAIRLINE).then(|| (width, joint.along.set(joint.across.set(subject.bounds, span), stretch)))
        });
        let (width, place) = gaps.reduce(|a, b| (a.0.max(b.0), a.1.union(b.1)))?;
        let is_finished = joint.across == Dim::X && !run_continues(subject, is_high);
        (!is_finished).then(|| Gap { width, edge: joint.edge(is_high), place })
    };
    [false, true].into_iter().filter_map(gap).collect()
}

/// The gap in height between a slope's head and the foot of the slope above it, if there is one.
fn gap_between_slopes(slope: &Subject) -> Option<Gap> {
    if slope.kind != Kind::Slope {
        return None;
    }
    let declared_bounds = slope.declared_bounds();
    let run = declared_bounds.size().z;
    let gradient = slope.rise() / run;
    let near = MAX_SEAM.min(LAP * run);
    // `heights` gives the range of the mesh's heights above the roof's plane near one edge, including any riser that
    // closes that edge.
    let heights = |edge: f32| {
        let points = slope.mesh.vertices.iter().map(|vertex| vertex.position).filter(|at| (at.z - edge).abs() <= near);
        let rays = Dim::X
            .range(declared_bounds)
            .stations(SLICES)
            .flat_map(|x| [-FLUSH, FLUSH].map(|by| Vec3::new(x, 0.0, edge + by)));
        let hits = rays.flat_map(|ray| slope.crossings(Dim::Y, ray).map(move |y| ray.with_y(y)));
        Interval::around(points.chain(hits).map(|at| at.y + at.z * gradient))
    };
    let foot = heights(0.0)?;
    let head = heights(-run)?;
    let width = (foot.low - head.high).max(head.low - foot.high);
    let between = Interval::between(slope.rise() + head.middle(), slope.rise() + foot.middle());
    let place = Dim::Z.set(Dim::Y.set(declared_bounds, between), Interval::new(-run, -run).grown(FLUSH));
    (width > FLUSH).then(|| Gap { width, edge: "head, where the next slope starts".to_owned(), place })
}
