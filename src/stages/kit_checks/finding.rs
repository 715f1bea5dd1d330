//! What one check found on one member, and how findings with one cause become one fault.

use glam::Vec3;

use crate::format::shapes::Aabb;
use crate::input::kit::Member;
use crate::support::fault::{Code, Fault, MemberPlace, Severity, count};
use crate::support::sorted::SortedMap;

/// One problem with one member. Findings with the same cause are joined into one [`Fault`].
#[derive(Clone, Debug)]
pub struct Finding<'k> {
    pub code: Code,
    pub member: &'k Member,
    /// The box around the problem, in the member's frame.
    place: Aabb,
    /// The message, as the rest of a sentence that starts with the member's name.
    what: String,
    hint: String,
    /// The key by which findings of one code are joined. It is the message unless a check sets another.
    cause: String,
    /// Another member that takes part, such as the far side of a seam.
    partner: Option<MemberPlace>,
    /// The move that would mend a member which is only out of place.
    shift: Option<Vec3>,
}

/// An error in one member, for a draft to act on.
pub struct MemberError {
    pub member: String,
    /// The rest of a sentence that starts with the member's name.
    pub what: String,
    /// The move that would mend it, if any would.
    pub shift: Option<Vec3>,
}

impl<'k> Finding<'k> {
    /// A finding whose place is the whole member.
    pub fn new(code: Code, member: &'k Member, what: impl Into<String>, hint: impl Into<String>) -> Self {
        let what = what.into();
        Self {
            code,
            member,
            place: member.bounds,
            cause: what.clone(),
            what,
            hint: hint.into(),
            partner: None,
            shift: None,
        }
    }

    pub fn at(self, place: Aabb) -> Self {
        Self { place, ..self }
    }

    pub fn mended_by(self, shift: Vec3) -> Self {
        Self { shift: Some(shift), ..self }
    }

    pub fn into_error(self) -> Option<MemberError> {
        let is_error = self.code.severity() == Severity::Error;
        is_error.then(|| MemberError { member: self.member.spec.name.clone(), what: self.what, shift: self.shift })
    }

    /// The longest side of the finding's place, in metres.
    pub fn size(&self) -> f32 {
        self.place.size().max_element()
    }

    /// Sets the key by which findings are joined. Use it where one cause gives each member a different message.
    pub fn caused_by(self, cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    pub fn with_partner(self, partner: &Member, place: Aabb) -> Self {
        Self { partner: Some(member_place(partner, place)), ..self }
    }
}

fn member_place(member: &Member, place: Aabb) -> MemberPlace {
    MemberPlace { member: member.spec.name.clone(), min: place.min.into(), max: place.max.into() }
}

/// Joins findings into one fault for each cause. The fault's message is about the first member that shows it.
pub fn by_cause(findings: Vec<Finding>) -> impl Iterator<Item = Fault> {
    let mut causes = SortedMap::<_, Vec<Finding>>::new();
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
