//! Finds what is wrong with a kit, without a plan.
//!
//! Each member is measured alone, and then against the members that it can meet. Last, the whole kit is compared with
//! every query that the assembler can make.
//!
//! One mistake should give one fault. So a member's checks stop at the first failure that would spoil the later
//! measurements, and findings with the same cause are joined.

mod budget;
mod collision;
mod doorways;
mod doubts;
mod faces;
mod finding;
mod frame;
mod in_use;
mod missing;
mod seams;
mod stairs;
mod subject;
mod tolerance;
mod unreachable;

use crate::input::kit::Kit;
use crate::input::options::Limits;
use crate::stages::assemble::{Demand, demands};
use crate::support::fault::{self, Code, Fault};
use crate::support::parallel;
use crate::support::sorted::StableSort;
use doubts::Doubts;
use finding::Finding;
pub use finding::MemberError;
pub(crate) use in_use::MemberChecks;
use subject::Subject;

/// Runs every check. `faults` are the faults found while the kit was loaded. The result includes them, and is sorted
/// with the most severe first.
pub fn check_kit(kit: &Kit, limits: &Limits, mut faults: Vec<Fault>) -> Vec<Fault> {
    let demands = demands(kit);
    let mut findings = check_meshes(kit, &demands, limits);
    let stand_ins = missing::StandIns::new(kit);
    let doubts = Doubts::new(kit, &findings);
    if !doubts.clearances {
        findings.extend(stairs::cramped(kit, limits.body));
    }
    findings.extend(unreachable::members(kit, &demands, &stand_ins, &doubts));
    findings.extend(check_outdoors(kit, &demands));
    findings.extend(budget::triangles(kit, limits));
    findings.extend(budget::textures(kit, limits));

    faults.extend(finding::by_cause(findings));
    let mut faults = fault::gather(faults);
    faults.extend(missing::members(kit, &demands, &stand_ins, &doubts));
    faults.stable_sort_by_key(Fault::severity);
    faults
}

/// The errors that [`check_kit`] would find in single members.
pub fn member_errors(kit: &Kit, limits: &Limits) -> Vec<MemberError> {
    let demands = demands(kit);
    let findings = check_meshes(kit, &demands, limits).into_iter().chain(check_outdoors(kit, &demands));
    findings.chain(stairs::cramped(kit, limits.body)).filter_map(Finding::into_error).collect()
}

fn check_outdoors<'k>(kit: &'k Kit, demands: &[Demand]) -> Vec<Finding<'k>> {
    let outdoors = kit.listed_members().filter(|member| member.spec.kind.is_of_ground());
    outdoors.filter_map(|member| frame::check(&Subject::new(kit, member, demands)).err()).collect()
}

/// Runs the checks that measure meshes.
fn check_meshes<'k>(kit: &'k Kit, demands: &[Demand], limits: &Limits) -> Vec<Finding<'k>> {
    let subjects: Vec<Subject> = parallel::map(kit.members().iter(), |member| Subject::new(kit, member, demands));
    // Only members that pass these first checks get the others. A mesh in the wrong place would also miss its
    // neighbours and its collision, and show its back.
    let first_checks = |subject| {
        frame::check(subject)
            .and_then(|()| doorways::check(subject, limits.body))
            .and_then(|()| stairs::check(subject, limits.body))
    };
    let mut passed: Vec<&Subject> = Vec::new();
    let mut findings: Vec<Finding> = Vec::new();
    for (subject, verdict) in subjects.iter().zip(parallel::map(&subjects, first_checks)) {
        match verdict {
            Ok(()) => passed.push(subject),
            Err(finding) => findings.push(finding),
        }
    }
    findings.extend(seams::check(&passed));

    let surface_checks = |subject: &&Subject<'k>| {
        // A member that is out of line with its neighbours is out of line with its collision boxes too, so that is not
        // reported as well.
        let is_out_of_line = findings
            .iter()
            .any(|finding| finding.code != Code::SeamGap && std::ptr::eq(finding.member, subject.member));
        let collision = if is_out_of_line { None } else { collision::check(subject).err() };
        faces::check(subject).into_iter().chain(collision)
    };
    let surface_findings: Vec<Finding> = parallel::map(passed.iter(), surface_checks).into_iter().flatten().collect();
    [findings, surface_findings].concat()
}
