//! Members that stop short of the plane where the next one starts.

use glam::Vec3;

use super::{Joint, carries_on};
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::stages::kit_checks::finding::Finding;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{DOOR_FIT, FLUSH, HAIRLINE, LAP, WIDEST_SEAM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};

const SLICES: usize = 61;

struct Gap {
    width: f32,
    edge: String,
    place: Aabb,
}

pub fn widest<'k>(subject: &Subject<'k>) -> Option<Finding<'k>> {
    let in_plan = Joint::all_of(subject).iter().flat_map(|&joint| short_edges(subject, joint));
    let Gap { width, edge, place } = in_plan.chain(open_lap(subject)).max_by(|a, b| a.width.total_cmp(&b.width))?;
    let what = format!("leaves a gap of {} m at its {edge}", metres(width));
    let hint = "snap the vertices of that edge to the grid, where the next piece starts";
    Some(subject.finding(Code::SeamGap, what, hint).at(place).caused_by(format!("{width:.3}")))
}

fn short_edges(subject: &Subject, joint: Joint) -> Vec<Gap> {
    let declared = joint.across.range(subject.module());
    let closes_a_room = Joint::all_of(subject).len() > 1;
    let seam = joint.along.range(subject.module());
    // A moulding has no set height, and may be open work: only its bounds must reach.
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
            let [low, high] = [reach.low - declared.low, declared.high - reach.high];
            let (own, far) = if is_high { (high, low) } else { (low, high) };
            // What passes the far edge fills the next piece's gap at this one, as trim and toothed bricks do.
            let width = own + far.min(0.0);
            let span =
                if is_high { Interval::new(reach.high, declared.high) } else { Interval::new(declared.low, reach.low) };
            (width > HAIRLINE).then(|| (width, joint.along.set(joint.across.set(subject.bounds, span), stretch)))
        });
        let (width, place) = gaps.reduce(|a, b| (a.0.max(b.0), a.1.union(b.1)))?;
        let is_finished = joint.across == Dim::X && !carries_on(subject, is_high);
        (!is_finished).then(|| Gap { width, edge: joint.edge(is_high), place })
    };
    [false, true].into_iter().filter_map(gap).collect()
}

/// A slope's head and the foot of the one above it must meet in height too.
fn open_lap(slope: &Subject) -> Option<Gap> {
    let module = Some(slope.module()).filter(|_| slope.kind == Kind::Slope)?;
    let (run, gradient) = (module.size().z, slope.rise() / module.size().z);
    let near = WIDEST_SEAM.min(LAP * run);
    // The heights over the roof's plane that it has near one edge, with any riser that closes that edge.
    let heights = |edge: f32| {
        let points = slope.mesh.vertices.iter().map(|vertex| vertex.position).filter(|at| (at.z - edge).abs() <= near);
        let rays =
            Dim::X.range(module).stations(SLICES).flat_map(|x| [-FLUSH, FLUSH].map(|by| Vec3::new(x, 0.0, edge + by)));
        let met = rays.flat_map(|ray| slope.crossings(Dim::Y, ray).map(move |y| ray.with_y(y)));
        Interval::around(points.chain(met).map(|at| at.y + at.z * gradient))
    };
    let (foot, head) = (heights(0.0)?, heights(-run)?);
    let width = (foot.low - head.high).max(head.low - foot.high);
    let between = Interval::between(slope.rise() + head.middle(), slope.rise() + foot.middle());
    let place = Dim::Z.set(Dim::Y.set(module, between), Interval::new(-run, -run).grown(FLUSH));
    (width > FLUSH).then(|| Gap { width, edge: "head, where the next slope starts".to_owned(), place })
}
