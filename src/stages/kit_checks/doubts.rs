//! What cannot be trusted once some members have been found to have the wrong shape.

use super::finding::Finding;
use crate::input::kit::{Height, Kind, Kit, Member};
use crate::support::fault::Code;

/// The facts that faults of shape have put in doubt. The checks of the whole kit report nothing that rests on them.
pub struct Doubts<'k> {
    /// Members whose `span`, `height` or `door` may be wrong. It is then unknown which queries they were meant to
    /// answer.
    pub entries: Vec<&'k Member>,
    /// Whether the kit's wall depth, or its rails' thickness, comes from a member that is out of place.
    pub clearances: bool,
}

impl<'k> Doubts<'k> {
    pub fn new(kit: &Kit, findings: &[Finding<'k>]) -> Self {
        use Code::*;
        let members_with = |codes: &'static [Code]| {
            findings.iter().filter(|finding| codes.contains(&finding.code)).map(|finding| finding.member)
        };
        let sets_clearance = |member: &Member| {
            let spec = &member.spec;
            let is_deepest_wall = spec.kind.is_wall() && spec.height == Height::Full && member.depth >= kit.wall_depth;
            spec.kind == Kind::Rail || is_deepest_wall
        };
        Self {
            entries: members_with(&[WrongSpan, WrongHeight, WrongOpening]).collect(),
            clearances: members_with(&[WrongPivot, WrongFacing, WrongSpan, StrayCollision]).any(sets_clearance),
        }
    }

    pub fn has(&self, member: &Member) -> bool {
        self.entries.iter().any(|doubted| std::ptr::eq(*doubted, member))
    }
}
