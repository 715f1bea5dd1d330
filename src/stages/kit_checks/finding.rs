//! What one check found on one member, and how findings with one cause become one fault.

use std::collections::BTreeMap;

use crate::format::shapes::Aabb;
use crate::input::kit::Member;
use crate::support::fault::{Code, Fault, MemberPlace, count};

#[derive(Clone, Debug)]
pub struct Finding<'k> {
    pub code: Code,
    pub member: &'k Member,
    place: Aabb,
    /// The rest of a sentence that starts with the member's name.
    what: String,
    hint: String,
    /// Findings of one code that agree in this have one cause.
    cause: String,
    /// Another member that takes part, such as the far side of a seam.
    partner: Option<MemberPlace>,
}

impl<'k> Finding<'k> {
    /// About the whole member.
    pub fn new(code: Code, member: &'k Member, what: impl Into<String>, hint: impl Into<String>) -> Self {
        let what = what.into();
        Self { code, member, place: member.bounds, cause: what.clone(), what, hint: hint.into(), partner: None }
    }

    pub fn at(self, place: Aabb) -> Self {
        Self { place, ..self }
    }

    /// Metres along the longest side of its place.
    pub fn size(&self) -> f32 {
        self.place.size().max_element()
    }

    /// For a cause that shows in other numbers on each member.
    pub fn caused_by(self, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    pub fn with(self, partner: &Member, place: Aabb) -> Self {
        Self { partner: Some(member_place(partner, place)), ..self }
    }
}

fn member_place(member: &Member, place: Aabb) -> MemberPlace {
    MemberPlace { member: member.spec.name.clone(), min: place.min.into(), max: place.max.into() }
}

/// One fault for each cause, worded for the first member that shows it.
pub fn by_cause(findings: Vec<Finding>) -> impl Iterator<Item = Fault> {
    let mut causes = BTreeMap::<_, Vec<Finding>>::new();
    for finding in findings {
        causes.entry((finding.code, finding.cause.clone())).or_default().push(finding);
    }
    causes.into_values().map(|alike| {
        let first = &alike[0];
        let mut message = format!("the {} {:?} {}", first.member.spec.kind, first.member.spec.name, first.what);
        if alike.len() > 1 {
            message += &format!("; likewise {}", count(alike.len() - 1, "other member"));
        }
        let places = alike.iter().map(|finding| member_place(finding.member, finding.place));
        Fault {
            source: first.member.spec.source.clone().map(Box::new),
            members: places.chain(first.partner.clone()).collect(),
            ..Fault::new(first.code, message, &first.hint)
        }
    })
}
