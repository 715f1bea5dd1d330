//! Members whose faces do not line up where they meet.
//!
//! A post or a beam that ends at the joint is a step by design, if its end is closed. So a step is a fault only when
//! it is open, and shows the inside of the mesh, or when the two main surfaces differ by the same.

use glam::Vec3;
use rayon::prelude::*;

use super::{Joint, meet};
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::stages::kit_checks::finding::Finding;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FLUSH, HAIRLINE, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};

const STATIONS: usize = 47;
/// Stations that a step must run for. One alone may be an edge that two members cross on either side of it.
const SHORTEST_STEP: usize = 2;

/// A member's two edges at one joint.
struct Profile<'a, 'k> {
    subject: &'a Subject<'k>,
    joint: Joint,
    /// The planes of its low and high edges.
    planes: [f32; 2],
    seam: Interval,
    /// What the assembler scales its depths by.
    stretch: f32,
    /// The mesh's depth just inside each edge, at each station.
    edges: [Vec<Option<Interval>>; 2],
    body: Option<Interval>,
}

/// A place where the high edge of one member does not line up with the low edge of the next.
#[derive(Clone, Copy)]
struct Step {
    /// Indices of the subjects: the one on the low side, then the other.
    pair: [usize; 2],
    joint: Joint,
    height: f32,
    /// On the plane of the joint.
    place: Aabb,
    /// How far the first lies from the second through the joint, if all of it is out by that.
    shift: Option<f32>,
}

impl<'a, 'k> Profile<'a, 'k> {
    fn new(subject: &'a Subject<'k>, joint: Joint) -> Self {
        let module = subject.module();
        let Interval { low, high } = joint.across.range(module);
        // Mouldings lie about their origin, and two of them must be sampled alike.
        let is_moulding = Joint::all_of(subject).len() == 1;
        let seam = if is_moulding { Interval::centred(subject.size.square) } else { joint.along.range(module) };
        let stretch = match subject.kind {
            Kind::Slope => subject.size.slope * module.size().z / subject.rise(),
            _ => 1.0,
        };
        let depth = |at: f32, along: f32| {
            let depth = subject.depth(joint.through, joint.point(at, along, 0.0))?;
            Some(Interval::new(depth.low * stretch, depth.high * stretch))
        };
        let edges =
            [low + HAIRLINE, high - HAIRLINE].map(|at| seam.stations(STATIONS).map(|along| depth(at, along)).collect());
        // A slope has no level surface to compare.
        let body = subject.body(joint.through, 0.5).filter(|_| subject.kind != Kind::Slope);
        Self { subject, joint, planes: [low, high], seam, stretch, edges, body }
    }

    /// Whether a face closes the edge at this point of it, or the mesh runs on over the joint.
    fn is_closed(&self, edge: usize, along: f32, through: f32) -> bool {
        let (joint, plane) = (self.joint, self.planes[edge]);
        let beyond = plane + if edge == 1 { HAIRLINE } else { -HAIRLINE };
        self.subject
            .crossings(joint.across, joint.point(0.0, along, through / self.stretch))
            .any(|at| (at - plane).abs() <= TRIM / 3.0)
            || self.subject.depth(joint.through, joint.point(beyond, along, 0.0)).is_some()
    }

    fn shift_from(&self, next: &Self) -> Option<f32> {
        let Some((own, other)) = self.body.zip(next.body) else {
            let pairs = [0, 1].into_iter().flat_map(|edge| self.edges[edge].iter().zip(&next.edges[1 - edge]));
            let steps = pairs.filter_map(|(own, other)| Some((*own)?.high - (*other)?.high));
            return Interval::around(steps).filter(|steps| steps.length() < HAIRLINE).map(Interval::middle);
        };
        Some(own.low - other.low)
            .filter(|shift| shift.abs() > FLUSH && (own.length() - other.length()).abs() < HAIRLINE)
    }

    /// The highest step from its high edge to the low edge of `next`, and its place.
    fn step_to(&self, next: &Self) -> Option<(f32, Aabb)> {
        let joint = self.joint;
        let is_seen = |way: &Vec3| {
            // Between storeys, the slab hides the joint from the rooms.
            [self, next].iter().all(|side| side.subject.views().contains(way))
                && (joint.across != Dim::Y || way.z > 0.0)
        };
        let ways = [joint.through.unit(), -joint.through.unit()].into_iter().filter(is_seen);
        let steps = ways.filter_map(|way| {
            let sign = joint.through.of(way);
            let face = |depth: Interval| if sign > 0.0 { depth.high } else { depth.low };
            // A thick storey under a thin one is a ledge by design.
            let ledge = self.body.zip(next.body).map(|(own, other)| face(own) - face(other));
            let ledge = ledge.filter(|ledge| joint.across != Dim::Y && ledge.abs() > 2.0 * FLUSH);
            let half_station = self.seam.length() / STATIONS as f32 / 2.0;
            let stations = self.seam.stations(STATIONS).zip(self.edges[1].iter().zip(&next.edges[0]));
            let steps: Vec<(f32, Aabb)> = (stations.filter_map(|(along, (own, other))| {
                let (own, other) = (face((*own)?), face((*other)?));
                let (proud, edge) = if (own - other) * sign > 0.0 { (self, 1) } else { (next, 0) };
                let height = (own - other).abs();
                let is_ledge = ledge.is_some_and(|ledge| (own - other - ledge).abs() <= FLUSH);
                let is_fault = height > FLUSH && (is_ledge || !proud.is_closed(edge, along, own.midpoint(other)));
                let ends = [joint.point(0.0, along - half_station, own), joint.point(0.0, along + half_station, other)];
                is_fault.then(|| (height, Aabb::around(ends)))
            }))
            .collect();
            (steps.len() >= SHORTEST_STEP).then(|| steps.into_iter().reduce(|a, b| (a.0.max(b.0), a.1.union(b.1))))?
        });
        steps.max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

pub fn check<'k>(subjects: &[&Subject<'k>]) -> Vec<Finding<'k>> {
    let profiles_of = |(index, subject): (usize, &&Subject<'k>)| {
        // Slopes lap from foot to head, and only a gap is wrong there.
        let laps = |joint: &&Joint| subject.kind == Kind::Slope && joint.across == Dim::Z;
        Joint::all_of(subject).iter().filter(|joint| !laps(joint)).map(|&joint| (index, joint)).collect::<Vec<_>>()
    };
    let wanted: Vec<(usize, Joint)> = subjects.iter().enumerate().flat_map(profiles_of).collect();
    let profiles: Vec<(usize, Profile)> =
        wanted.into_par_iter().map(|(index, joint)| (index, Profile::new(subjects[index], joint))).collect();

    let mut meetings = vec![0usize; subjects.len()];
    let mut steps = Vec::new();
    for (a, first) in &profiles {
        let joint = first.joint;
        for (b, next) in
            profiles.iter().filter(|(_, next)| next.joint == joint && meet(first.subject, next.subject, joint))
        {
            [a, b].into_iter().for_each(|&index| meetings[index] += 1);
            steps.extend(first.step_to(next).map(|(height, place)| Step {
                pair: [*a, *b],
                joint,
                height,
                place,
                shift: first.shift_from(next),
            }));
        }
    }

    // The odd one out is to blame: the member that is at odds in most of its meetings. Then the next, of what is left.
    let mut findings = Vec::new();
    while !steps.is_empty() {
        let mut quarrels = vec![0usize; subjects.len()];
        steps.iter().flat_map(|step| step.pair).for_each(|index| quarrels[index] += 1);
        let share = |index: usize| quarrels[index] as f32 / meetings[index].max(1) as f32;
        let Some(odd) = (0..subjects.len()).max_by(|&a, &b| share(a).total_cmp(&share(b))) else { break };
        let own = steps.extract_if(.., |step| step.pair.contains(&odd));
        let worth = |step: &Step| (step.shift.is_some(), (step.height / HAIRLINE) as u32);
        let highest = own.reduce(|a, b| if worth(&b) > worth(&a) { b } else { a });
        findings.extend(highest.map(|step| blame(subjects, odd, step)));
    }
    findings
}

fn blame<'k>(subjects: &[&Subject<'k>], odd: usize, Step { pair, joint, height, place, shift }: Step) -> Finding<'k> {
    let is_high = pair[0] == odd;
    let (subject, other) = (subjects[odd], subjects[pair[usize::from(is_high)]]);
    if let Some(shift) = shift
        && let Err(finding) = subject.pivot(joint.through.unit() * if is_high { shift } else { -shift })
    {
        return finding;
    }
    let on_edge = |subject: &Subject, is_high: bool| {
        let range = joint.across.range(subject.module());
        let plane = if is_high { range.high } else { range.low };
        joint.across.set(place, Interval::new(plane, plane).grown(FLUSH))
    };
    let whose = if pair[0] == pair[1] { "its own".to_owned() } else { format!("{:?}'s", other.member.spec.name) };
    let what = format!(
        "is {} m out of line at its {}, with {whose} {}",
        metres(height),
        joint.edge(is_high),
        joint.edge(!is_high)
    );
    let hint = "give both edges one profile; or, if the two are not to meet, give them different `style`s";
    let finding = subject.finding(Code::SeamStep, what, hint).at(on_edge(subject, is_high));
    finding.with(other.member, on_edge(other, !is_high)).caused_by(format!("{height:.3} {}", joint.across))
}
