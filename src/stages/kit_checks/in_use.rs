//! The checks that a bake runs on the members that it uses. They are the checks that walking depends on: if one fails,
//! the body would not walk on what is drawn.

use std::sync::OnceLock;

use super::frame::Verdict;
use super::subject::Subject;
use super::tolerance::COLLISION_SLACK;
use super::{collision, doorways, finding, frame, stairs};
use crate::input::kit::{Kind, Kit, Member};
use crate::runtime::Shape;
use crate::support::fault::{Code, Fault, Severity};
use crate::support::parallel;
use crate::support::sorted::SortedSet;

/// A cache of the checks' results. Each member is measured once, when a cell first uses it.
pub(crate) struct MemberChecks {
    body: Shape,
    /// The error in each member, if it has one, in the order of [`Kit::members`].
    errors: Vec<OnceLock<Option<Fault>>>,
}

impl MemberChecks {
    pub fn new(kit: &Kit, body: Shape) -> Self {
        Self { body, errors: kit.members().iter().map(|_| OnceLock::new()).collect() }
    }

    /// The errors in those of the `used` members that a body can walk on or into.
    pub fn errors<'k>(&self, kit: &'k Kit, used: impl Iterator<Item = &'k Member>) -> Vec<Fault> {
        use Kind::*;
        let walked = used.filter(|member| {
            matches!(member.spec.kind, Wall | Window | Doorway | Passage | Slab | Stair | TurningStair | Rail | Leaf)
        });
        let indices: SortedSet<usize> = walked.filter_map(|member| kit.members().element_offset(member)).collect();
        let error = |index: usize| {
            let measure = || {
                let finding = check(&Subject::new(kit, &kit.members()[index], &[]), self.body).err()?;
                finding::by_cause(vec![finding]).next()
            };
            self.errors[index].get_or_init(measure).clone()
        };
        parallel::map(indices, error).into_iter().flatten().collect()
    }
}

fn check<'k>(subject: &Subject<'k>, body: Shape) -> Verdict<'k> {
    let without_warnings = |verdict: Verdict<'k>| match verdict {
        Err(found) if found.code.severity() == Severity::Error => Err(found),
        _ => Ok(()),
    };
    if let Err(found) = frame::check(subject) {
        // A slightly wrong pivot does not hinder walking, since collision follows the mesh.
        let is_slight = found.code == Code::WrongPivot && found.size() <= COLLISION_SLACK;
        if !is_slight {
            return Err(found);
        }
    }
    doorways::check(subject, body)?;
    without_warnings(stairs::check(subject, body))?;
    without_warnings(collision::check(subject))
}
