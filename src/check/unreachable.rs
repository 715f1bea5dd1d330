//! Members that no house will ever show, and why.

use std::collections::BTreeSet;

use super::finding::Finding;
use super::missing::{StandIns, is_answered};
use crate::assemble::{Demand, Need, leaf_swings};
use crate::fault::Code;
use crate::kit::{Height, Kind, Kit, Member, Query};

pub fn members<'k>(
    kit: &'k Kit,
    demands: &[Demand],
    stand_ins: &StandIns,
    misdeclared: &[&Member],
) -> Vec<Finding<'k>> {
    let lacking = demands.iter().filter(|demand| demand.need == Need::Required && !is_answered(kit, &demand.query));
    let standing_in = lacking.flat_map(|demand| stand_ins.of(&demand.query));
    let excused: BTreeSet<&str> =
        standing_in.chain(misdeclared.iter().copied()).map(|member| member.spec.name.as_str()).collect();
    let doubts_doors = misdeclared.iter().any(|member| member.spec.kind == Kind::Doorway);
    let is_excused = |member: &Member| {
        excused.contains(member.spec.name.as_str()) || (doubts_doors && member.spec.kind == Kind::Leaf)
    };
    let members = kit.members().iter().filter(|member| !is_excused(member));
    members.filter_map(|member| why(kit, member, demands)).collect()
}

/// Narrows the queries field by field. The field that leaves none is the reason.
fn why<'k>(kit: &Kit, member: &'k Member, demands: &[Demand]) -> Option<Finding<'k>> {
    let spec = &member.spec;
    let never = |why: &str, hint: &str| {
        let finding = Finding::new(Code::UnreachableMember, member, format!("is never placed: {why}"), hint);
        Some(finding)
    };
    let mut asked: Vec<&Query> = demands.iter().map(|demand| &demand.query).collect();
    let mut none_left = |suits: &dyn Fn(&Query) -> bool, field: &dyn Fn(&Query) -> Option<String>| {
        let values: BTreeSet<String> = asked.iter().filter_map(|query| field(query)).collect();
        asked.retain(|query| suits(query));
        asked.is_empty().then(|| values.into_iter().collect::<Vec<_>>().join(" or "))
    };

    let lacks_kind = none_left(&|query| query.kind == spec.kind && query.bend == spec.bend, &|_| None).is_some();
    match spec.kind {
        Kind::Eave | Kind::Verge if lacks_kind => {
            return never("only roofs of `slope` panels take one, and the kit has none", "add a `slope`, or remove it");
        }
        Kind::Ornament if lacks_kind => {
            return never(
                "only gables of `gable` panels take one, and the kit has none",
                "add a `gable`, or remove it",
            );
        }
        Kind::Roof | Kind::GableEnd | Kind::Leaf => {}
        // It is hung by other rules than a query.
        _ if lacks_kind => return None,
        _ => {}
    }
    if none_left(&|query| (query.span, query.shape) == (spec.span, spec.shape), &|_| None).is_some() {
        return match spec.kind {
            Kind::Roof => never("a hipped roof's ridge follows its longer side", "turn it by 90, and swap its `span`"),
            Kind::GableEnd => never("a gable has no span along Z", "give `span` as one number"),
            _ => never("only pieces of one square are asked for", "cut it into pieces of one square, or remove it"),
        };
    }
    if let Some(heights) = none_left(&|query| query.height == spec.height, &|query| Some(query.height.to_string())) {
        return never(&format!("its kind is asked for only with height {heights}"), "change its `height`");
    }
    if let Some(bases) = none_left(&|query| spec.suits_base(query), &|query| Some(query.base?.to_string())) {
        return never(&format!("its kind is asked for only on base {bases}"), "change its `base`, or leave that out");
    }
    let ends = |query: &Query| query.ends.map(|[low, _]| low.to_string());
    if let Some(ends) = none_left(&|query| spec.suits_ends(query), &ends) {
        return never(&format!("each end of its kind is {ends}"), "change its `ends`, or leave that out");
    }
    let door = spec.door?;
    let opening = |query: &Query| query.door.map(|door| format!("[{:.2}, {:.2}]", door.width, door.height));
    if let Some(openings) = none_left(&|query| spec.answers(query), &opening) {
        let why = format!("it is for a door of [{:.2}, {:.2}], and doorways have {openings}", door.width, door.height);
        return never(&why, "scale it to a doorway's opening and give it that `door`, or add a doorway for it")
            .map(|finding| finding.caused_by(openings));
    }
    if (spec.kind, spec.height) == (Kind::Doorway, Height::Short) && !leaf_swings(kit, door) {
        let widest = kit.size.square - 2.0 * kit.wall_depth;
        let why = format!("a leaf of {:.2} m would hit the outer walls, which leave {widest:.2} m", door.width);
        return never(&why, "narrow the opening, or make it a `passage`");
    }
    None
}
