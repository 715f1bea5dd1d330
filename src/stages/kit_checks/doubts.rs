//! What the faults of shape leave in doubt. Checks of the whole kit keep quiet about whatever rests on it.

use super::finding::Finding;
use crate::input::kit::{Height, Kind, Kit, Member};
use crate::support::fault::Code;

pub struct Doubts<'k> {
    /// Members whose `span`, `height` or `door` may be wrong, and so also which queries they were meant for.
    pub entries: Vec<&'k Member>,
    /// Whether the kit's wall depth, or its rails' thickness, comes from a member that is out of place.
    pub clearances: bool,
}

impl<'k> Doubts<'k> {
    pub fn new(kit: &Kit, findings: &[Finding<'k>]) -> Self {
        use Code::*;
        let with = |codes: &'static [Code]| {
            findings.iter().filter(|finding| codes.contains(&finding.code)).map(|finding| finding.member)
        };
        let narrows = |member: &Member| {
            let (kind, height) = (member.spec.kind, member.spec.height);
            kind == Kind::Rail || (kind.is_wall() && height == Height::Full && member.depth >= kit.wall_depth)
        };
        Self {
            entries: with(&[WrongSpan, WrongHeight, WrongOpening]).collect(),
            clearances: with(&[WrongPivot, WrongFacing, WrongSpan, StrayCollision]).any(narrows),
        }
    }

    pub fn has(&self, member: &Member) -> bool {
        self.entries.iter().any(|doubted| std::ptr::eq(*doubted, member))
    }
}
