//! Finds what is wrong with a kit, without a plan.
//!
//! Each member is measured alone, then against those that it can meet, and then the whole kit is held against every
//! query that the assembler can make. One mistake should give one fault, so a member's checks stop at the first that
//! would upset the rest, and findings that agree in their cause are joined.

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

use rayon::iter::Either;
use rayon::prelude::*;

use crate::input::kit::Kit;
use crate::input::options::Limits;
use crate::stages::assemble::{Demand, demands};
use crate::support::fault::{self, Code, Fault};
use doubts::Doubts;
use finding::Finding;
pub(crate) use in_use::MemberChecks;
use subject::Subject;

/// Runs every check. `faults` are those found while the kit was loaded; the result has them too, the gravest first.
pub fn check_kit(kit: &Kit, limits: &Limits, mut faults: Vec<Fault>) -> Vec<Fault> {
    let demands = demands(kit);
    let mut findings = shapes(kit, &demands, limits);
    let stand_ins = missing::StandIns::new(kit);
    let doubts = Doubts::new(kit, &findings);
    if !doubts.clearances {
        findings.extend(stairs::cramped(kit, limits.body));
    }
    findings.extend(unreachable::members(kit, &demands, &stand_ins, &doubts));
    findings.extend(budget::triangles(kit, limits));
    findings.extend(budget::textures(kit, limits));

    faults.extend(finding::by_cause(findings));
    let mut faults = fault::gather(faults);
    faults.extend(missing::members(kit, &demands, &stand_ins, &doubts));
    faults.sort_by_key(Fault::severity);
    faults
}

/// All that is found by measuring meshes.
fn shapes<'k>(kit: &'k Kit, demands: &[Demand], limits: &Limits) -> Vec<Finding<'k>> {
    let subjects: Vec<Subject> = kit.members().par_iter().map(|member| Subject::new(kit, member, demands)).collect();
    // A mesh in the wrong place also misses its neighbours and its collision, and shows its back.
    let fit = |subject| {
        let passed = frame::check(subject).and_then(|()| doorways::check(subject, limits.body));
        match passed.and_then(|()| stairs::check(subject, limits.body)) {
            Ok(()) => Either::Left(subject),
            Err(finding) => Either::Right(finding),
        }
    };
    let (fitting, mut findings): (Vec<&Subject>, Vec<Finding>) = subjects.par_iter().partition_map(fit);
    findings.extend(seams::check(&fitting));

    // One that is out of line with its neighbours is so with its boxes too.
    let is_in_line = |subject: &Subject| {
        !findings.iter().any(|finding| finding.code != Code::SeamGap && std::ptr::eq(finding.member, subject.member))
    };
    let surfaces = |subject: &&Subject<'k>| {
        faces::check(subject).into_iter().chain(is_in_line(subject).then(|| collision::check(subject).err()).flatten())
    };
    let of_surfaces: Vec<Finding> = fitting.par_iter().flat_map_iter(surfaces).collect();
    [findings, of_surfaces].concat()
}
