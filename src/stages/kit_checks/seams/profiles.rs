//! Finds members whose faces do not line up where they meet.
//!
//! A post or a beam that ends at the joint makes a step by design, provided that its end is closed. So a step is a
//! fault in only two cases. Either it is open, and shows the inside of the mesh, or it is as high as the difference
//! between the two members' main surfaces.

use glam::Vec3;

use super::{Joint, can_meet};
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::stages::kit_checks::finding::Finding;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FLUSH, HAIRLINE, TRIM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};
use crate::support::parallel;

/// The number of stations, which are the points along a seam where the two profiles are compared.
const STATIONS: usize = 47;
/// The fewest stations that must show a step. A single one may only mean that the two members have an edge on either
/// side of that station.
const MIN_STEP_STATIONS: usize = 2;

/// A member's two edges at one joint.
struct Profile<'a, 'k> {
    subject: &'a Subject<'k>,
    joint: Joint,
    /// The coordinates of the member's low and high edges, across the joint.
    planes: [f32; 2],
    /// The range along the seam that is sampled.
    seam: Interval,
    /// The factor by which the assembler scales the member's depths.
    stretch: f32,
    /// The mesh's depth just inside each edge, at each station.
    edges: [Vec<Option<Interval>>; 2],
    /// The member's main surfaces. A slope has none, since it is not level.
    surfaces: Option<Interval>,
}

/// A place where the high edge of one member does not line up with the low edge of the next.
#[derive(Clone, Copy)]
struct Step {
    /// The indices of the two subjects: first the one on the low side of the joint, then the one on the high side.
    pair: [usize; 2],
    joint: Joint,
    height: f32,
    /// The box around the step, on the plane of the joint.
    place: Aabb,
    /// The first member's offset from the second through the joint, if the whole member is out by that much.
    shift: Option<f32>,
}

impl<'a, 'k> Profile<'a, 'k> {
    fn new(subject: &'a Subject<'k>, joint: Joint) -> Self {
        let declared_bounds = subject.declared_bounds();
        let Interval { low, high } = joint.across.range(declared_bounds);
        // A moulding has no set height, so all mouldings are sampled over one range around their origin.
        let is_moulding = Joint::all_of(subject).len() == 1;
        let seam =
            if is_moulding { Interval::centred(subject.size.square) } else { joint.along.range(declared_bounds) };
        let stretch = match subject.kind {
            Kind::Slope => subject.size.slope * declared_bounds.size().z / subject.rise(),
            _ => 1.0,
        };
        let depth = |at: f32, along: f32| {
            let depth = subject.depth(joint.through, joint.point(at, along, 0.0))?;
            Some(Interval::new(depth.low * stretch, depth.high * stretch))
        };
        let edges =
            [low + HAIRLINE, high - HAIRLINE].map(|at| seam.stations(STATIONS).map(|along| depth(at, along)).collect());
        let surfaces = if subject.kind == Kind::Slope { None } else { subject.main_surfaces(joint.through, 0.5) };
        Self { subject, joint, planes: [low, high], seam, stretch, edges, surfaces }
    }

    /// Whether a face closes the member's low (0) or high (1) `edge` at this point, or the mesh continues over the
    /// joint.
    fn is_closed(&self, edge: usize, along: f32, through: f32) -> bool {
        let joint = self.joint;
        let plane = self.planes[edge];
        let beyond = plane + if edge == 1 { HAIRLINE } else { -HAIRLINE };
        let mut crossings = self.subject.crossings(joint.across, joint.point(0.0, along, through / self.stretch));
        let is_capped = crossings.any(|at| (at - plane).abs() <= TRIM / 3.0);
        is_capped || self.subject.depth(joint.through, joint.point(beyond, along, 0.0)).is_some()
    }

    /// This member's offset from `next` through the joint, if the two have the same profile and differ only by that
    /// offset.
    fn shift_from(&self, next: &Self) -> Option<f32> {
        let Some((surfaces, next_surfaces)) = self.surfaces.zip(next.surfaces) else {
            let pairs = [0, 1].into_iter().flat_map(|edge| self.edges[edge].iter().zip(&next.edges[1 - edge]));
            let steps = pairs.filter_map(|(depth, next_depth)| Some((*depth)?.high - (*next_depth)?.high));
            return Interval::around(steps).filter(|steps| steps.length() < HAIRLINE).map(Interval::middle);
        };
        let shift = surfaces.low - next_surfaces.low;
        let is_as_thick = (surfaces.length() - next_surfaces.length()).abs() < HAIRLINE;
        (shift.abs() > FLUSH && is_as_thick).then_some(shift)
    }

    /// The height and the place of the highest step from this member's high edge to the low edge of `next`.
    fn step_to(&self, next: &Self) -> Option<(f32, Aabb)> {
        let joint = self.joint;
        let is_seen = |view: &Vec3| {
            // Between storeys, the slab hides the joint from the rooms.
            [self, next].iter().all(|side| side.subject.views().contains(view))
                && (joint.across != Dim::Y || view.z > 0.0)
        };
        let views = [joint.through.unit(), -joint.through.unit()].into_iter().filter(is_seen);
        views.filter_map(|view| self.step_seen_from(view, next)).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The height and the place of the step to `next`, on the side that faces `view`.
    fn step_seen_from(&self, view: Vec3, next: &Self) -> Option<(f32, Aabb)> {
        let joint = self.joint;
        let sign = joint.through.of(view);
        let face = |depth: Interval| if sign > 0.0 { depth.high } else { depth.low };
        // A ledge is a difference between the main surfaces. It is a fault even if closed, except between storeys,
        // where a thick wall may carry a thin one by design.
        let ledge =
            self.surfaces.zip(next.surfaces).map(|(surfaces, next_surfaces)| face(surfaces) - face(next_surfaces));
        let ledge = ledge.filter(|ledge| joint.across != Dim::Y && ledge.abs() > 2.0 * FLUSH);
        let half_station = self.seam.length() / STATIONS as f32 / 2.0;
        let mut steps = Vec::new();
        for (station, along) in self.seam.stations(STATIONS).enumerate() {
            let Some(depth) = self.edges[1][station].map(face) else { continue };
            let Some(next_depth) = next.edges[0][station].map(face) else { continue };
            let (proud, edge) = if (depth - next_depth) * sign > 0.0 { (self, 1) } else { (next, 0) };
            let height = (depth - next_depth).abs();
            let is_ledge = ledge.is_some_and(|ledge| (depth - next_depth - ledge).abs() <= FLUSH);
            if height > FLUSH && (is_ledge || !proud.is_closed(edge, along, depth.midpoint(next_depth))) {
                let from = joint.point(0.0, along - half_station, depth);
                let to = joint.point(0.0, along + half_station, next_depth);
                steps.push((height, Aabb::around([from, to])));
            }
        }
        if steps.len() < MIN_STEP_STATIONS {
            return None;
        }
        steps.into_iter().reduce(|a, b| (a.0.max(b.0), a.1.union(b.1)))
    }
}

/// Compares the profiles of every pair of members that can meet, and blames one member for each step.
pub fn check<'k>(subjects: &[&Subject<'k>]) -> Vec<Finding<'k>> {
    let mut joints: Vec<(usize, Joint)> = Vec::new();
    for (index, subject) in subjects.iter().enumerate() {
        // Slopes overlap from foot to head, so only a gap is wrong there.
        let overlaps = |joint: &&Joint| subject.kind == Kind::Slope && joint.across == Dim::Z;
        joints.extend(Joint::all_of(subject).iter().filter(|joint| !overlaps(joint)).map(|&joint| (index, joint)));
    }
    let profiles: Vec<(usize, Profile)> =
        parallel::map(joints, |(index, joint)| (index, Profile::new(subjects[index], joint)));

    let mut meetings = vec![0usize; subjects.len()];
    let mut steps = Vec::new();
    for (a, first) in &profiles {
        let joint = first.joint;
        for (b, next) in &profiles {
            if next.joint != joint || !can_meet(first.subject, next.subject, joint) {
                continue;
            }
            meetings[*a] += 1;
            meetings[*b] += 1;
            if let Some((height, place)) = first.step_to(next) {
                steps.push(Step { pair: [*a, *b], joint, height, place, shift: first.shift_from(next) });
            }
        }
    }

    // Blame the member that has a step in the largest share of its meetings. Then set its steps aside, and repeat.
    let mut findings = Vec::new();
    while !steps.is_empty() {
        let mut step_counts = vec![0usize; subjects.len()];
        for index in steps.iter().flat_map(|step| step.pair) {
            step_counts[index] += 1;
        }
        let share = |index: usize| step_counts[index] as f32 / meetings[index].max(1) as f32;
        let Some(culprit) = (0..subjects.len()).max_by(|&a, &b| share(a).total_cmp(&share(b))) else { break };
        let its_steps = steps.extract_if(.., |step| step.pair.contains(&culprit));
        let rank = |step: &Step| (step.shift.is_some(), (step.height / HAIRLINE) as u32);
        if let Some(worst) = its_steps.reduce(|a, b| if rank(&b) > rank(&a) { b } else { a }) {
            findings.push(blame(subjects, culprit, worst));
        }
    }
    findings
}

/// The finding for a step, against the subject at the index `culprit`. It is `wrong-pivot` if moving that member would
/// mend the step, and otherwise `seam-step`.
fn blame<'k>(subjects: &[&Subject<'k>], culprit: usize, step: Step) -> Finding<'k> {
    let Step { pair, joint, height, place, shift } = step;
    let is_high = pair[0] == culprit;
    let subject = subjects[culprit];
    let other = subjects[pair[usize::from(is_high)]];
    if let Some(shift) = shift
        && let Err(finding) = subject.check_pivot(joint.through.unit() * if is_high { shift } else { -shift })
    {
        return finding;
    }
    let on_edge = |subject: &Subject, is_high: bool| {
        let range = joint.across.range(subject.declared_bounds());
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
    finding.with_partner(other.member, on_edge(other, !is_high)).caused_by(format!("{height:.3} {}", joint.across))
}
