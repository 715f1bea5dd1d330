//! The checks that a bake makes of the members that it uses: those whose failure means that a body does not walk on what
//! is drawn.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::frame::Verdict;
use super::subject::Subject;
use super::tolerance::COLLISION_SLACK;
use super::{collision, doorways, finding, frame, stairs};
use crate::input::kit::{Kind, Kit, Member};
use crate::runtime::Shape;
use crate::support::fault::{Code, Fault, Severity};

/// Each member is measured once, when a cell first uses it.
pub(crate) struct MemberChecks {
    body: Shape,
    /// For each of the kit's own members.
    errors: Vec<OnceLock<Option<Fault>>>,
}

impl MemberChecks {
    pub fn new(kit: &Kit, body: Shape) -> Self {
        Self { body, errors: kit.members().iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn errors<'k>(&self, kit: &'k Kit, used: impl Iterator<Item = &'k Member>) -> Vec<Fault> {
        use Kind::*;
        let walked = used.filter(|member| {
            matches!(member.spec.kind, Wall | Window | Doorway | Passage | Slab | Stair | Rail | Leaf)
        });
        let indices: BTreeSet<usize> = walked.filter_map(|member| kit.members().element_offset(member)).collect();
        let error = |index: usize| {
            let measure = || {
                let finding = check(&Subject::new(kit, &kit.members()[index], &[]), self.body).err()?;
                finding::by_cause(vec![finding]).next()
            };
            self.errors[index].get_or_init(measure).clone()
        };
        indices.into_par_iter().filter_map(error).collect()
    }
}

fn check<'k>(subject: &Subject<'k>, body: Shape) -> Verdict<'k> {
    let errors = |verdict: Verdict<'k>| {
        verdict.or_else(|found| if found.code.severity() == Severity::Error { Err(found) } else { Ok(()) })
    };
    // Collision follows a mesh that is a little off its pivot.
    let is_slight = |found: &finding::Finding| found.code == Code::WrongPivot && found.size() <= COLLISION_SLACK;
    frame::check(subject).or_else(|found| if is_slight(&found) { Ok(()) } else { Err(found) })?;
    doorways::check(subject, body)?;
    errors(stairs::check(subject, body))?;
    errors(collision::check(subject))
}
