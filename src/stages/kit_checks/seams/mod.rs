//! Checks the seams between members that should meet, for gaps and for profiles that do not line up.

mod gaps;
mod leaves;
mod profiles;

use glam::Vec3;

use super::finding::Finding;
use super::subject::Subject;
use crate::input::kit::{End, Height, Kind};
use crate::support::mesh::Dim;
use crate::support::parallel;

/// The axes of a joint between one member and the next of its sort.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Joint {
    /// The axis that leads from one member to the next.
    across: Dim,
    /// The axis that the seam runs along.
    along: Dim,
    /// The axis through the members' thickness.
    through: Dim,
}

impl Joint {
    const WALL_TO_WALL: Self = Self { across: Dim::X, along: Dim::Y, through: Dim::Z };
    const STOREY_TO_STOREY: Self = Self { across: Dim::Y, along: Dim::X, through: Dim::Z };
    const SIDE_TO_SIDE: Self = Self { across: Dim::X, along: Dim::Z, through: Dim::Y };
    const END_TO_END: Self = Self { across: Dim::Z, along: Dim::X, through: Dim::Y };

    /// The joints that a member has. Walls, floors and slopes tile a surface and have two, and mouldings have one.
    fn all_of(subject: &Subject) -> &'static [Self] {
        use Kind::*;
        match subject.kind {
            Wall | Window | Doorway | Passage | Gable => &[Self::WALL_TO_WALL, Self::STOREY_TO_STOREY],
            Slab | Ceiling | Deck | Slope => &[Self::SIDE_TO_SIDE, Self::END_TO_END],
            Plinth | Parapet | Trim | Eave | Verge | Ridge => &[Self::WALL_TO_WALL],
            _ => &[],
        }
    }

    fn point(self, across: f32, along: f32, through: f32) -> Vec3 {
        self.across.unit() * across + self.along.unit() * along + self.through.unit() * through
    }

    /// The name of a member's low or high edge.
    fn edge(self, is_high: bool) -> String {
        match (self.across, is_high) {
            (Dim::Y, true) => "top".to_owned(),
            (Dim::Y, false) => "foot".to_owned(),
            (dim, _) => format!("{}{dim} edge", if is_high { '+' } else { '-' }),
        }
    }
}

/// Checks the seams of `subjects`, which are the members with no other fault of shape. A member with a gap at its edge
/// gets no further checks of its seams.
pub fn check<'k>(subjects: &[&Subject<'k>]) -> Vec<Finding<'k>> {
    let gaps: Vec<Option<Finding>> = parallel::map(subjects.iter(), |subject| gaps::widest(subject));
    let gapless: Vec<&Subject> =
        subjects.iter().zip(&gaps).filter(|(_, gap)| gap.is_none()).map(|(subject, _)| *subject).collect();
    let mut findings: Vec<Finding> = gaps.into_iter().flatten().collect();
    findings.extend(profiles::check(&gapless));
    findings.extend(leaves::check(&gapless));
    findings
}

/// Whether two members' styles and conditions let one house have both.
fn share_a_house(a: &Subject, b: &Subject) -> bool {
    let a = &a.member.spec;
    let b = &b.member.spec;
    a.style.iter().all(|(group, choice)| b.style.get(group).is_none_or(|other| other == choice))
        && a.condition[0].max(b.condition[0]) <= a.condition[1].min(b.condition[1])
}

fn share_a_storey(a: &Subject, b: &Subject) -> bool {
    (-1..=1).any(|storey| a.suits(storey) && b.suits(storey))
}

/// Whether the assembler can put `next` against the high edge of `first`.
fn can_meet(first: &Subject, next: &Subject, joint: Joint) -> bool {
    let a = &first.member.spec;
    let b = &next.member.spec;
    let is_one_sort = a.height == b.height && (a.kind == b.kind || a.kind.is_wall() && b.kind.is_wall());
    let are_neighbours = match joint.across {
        // Profiles are compared point by point along the seam, which needs two members of one width.
        Dim::Y => a.span == b.span && a.height == Height::Full && (first.suits(0) || first.suits(1)) && next.suits(1),
        _ => share_a_storey(first, next) && run_continues(first, true) && run_continues(next, false),
    };
    is_one_sort && are_neighbours && share_a_house(first, next)
}

/// Whether a run of members can continue past this end of the member, with no post or corner to finish it.
fn run_continues(subject: &Subject, is_high: bool) -> bool {
    subject.member.spec.ends.is_none_or(|ends| ends[usize::from(is_high)] == End::Open)
}
