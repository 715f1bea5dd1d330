//! Finds the queries that the assembler can make and the kit cannot answer.

use std::sync::Arc;

use super::doubts::Doubts;
use super::tolerance::TRIM;
use crate::input::kit::{Kind, Kit, Member, Opening, Picker, Query};
use crate::stages::assemble::{Demand, Need};
use crate::support::fault::{Code, Fault};
use crate::support::rng::{RngKey, Seed};
use crate::support::sorted::{SortedSet, StableSort};

/// The number of sample houses. It is enough for each of several equally good stand-ins to be picked in at least one.
const SAMPLE_HOUSES: u64 = 64;

/// Finds the members that can stand in for a query, by asking as houses of many seeds and conditions would.
pub struct StandIns<'k>(Vec<Picker<'k>>);

impl<'k> StandIns<'k> {
    pub fn new(kit: &'k Kit) -> Self {
        Self(
            (0..SAMPLE_HOUSES)
                .map(|house| Picker::new(kit, Seed(house), house as f32 / (SAMPLE_HOUSES - 1) as f32))
                .collect(),
        )
    }

    /// The member that each sample house would stretch to answer a query. The same member may come many times.
    pub fn of(&self, query: &Query) -> impl Iterator<Item = &'k Member> {
        self.0.iter().map_while(|picker| picker.nearest(query, RngKey::HOUSE)).map(|choice| choice.member)
    }
}

/// A `missing-member` fault for each required query that has no answer, with the most used first.
pub fn members(kit: &Kit, demands: &[Demand], stand_ins: &StandIns, doubts: &Doubts) -> Vec<Fault> {
    let mut lacking: Vec<Demand> = Vec::new();
    for demand in demands.iter().filter(|demand| demand.need == Need::Required) {
        if kit.answers(&demand.query) || is_explained(kit, &demand.query, doubts) {
            continue;
        }
        let query = kit.widened(demand.query);
        match lacking.iter_mut().find(|known| is_same(&known.query, &query)) {
            Some(known) => known.uses += demand.uses,
            None => lacking.push(Demand { query, ..*demand }),
        }
    }
    lacking.stable_sort_by(|a, b| b.uses.total_cmp(&a.uses));
    lacking.iter().map(|demand| fault(kit, &demand.query, stand_ins)).collect()
}

fn is_same(a: &Query, b: &Query) -> bool {
    let same_door = a.door.zip(b.door).map_or(a.door == b.door, |(a, b)| a.is_same(b));
    same_door && Query { door: None, ..*a } == Query { door: None, ..*b }
}

/// Whether the query may be unanswered only because of a fault that is reported already. Mending that member's entry
/// could answer the query, or remove the need for it.
fn is_explained(kit: &Kit, query: &Query, doubts: &Doubts) -> bool {
    // A leaf is asked for by the doorways that have its opening. If all of those are in doubt, so is the query.
    let has_the_opening = |member: &&Member| {
        let spec = &member.spec;
        spec.kind == Kind::Doorway && spec.door.zip(query.door).is_some_and(|(has, asked)| has.is_same(asked))
    };
    let mut doorways = kit.members().iter().filter(has_the_opening).peekable();
    let is_asked_in_error = doorways.peek().is_some() && doorways.all(|doorway| doubts.has(doorway));

    // A member in doubt may have been meant for the query if its mesh, rather than its entry, has the right size.
    let was_meant = |member: &&Member| {
        let spec = &member.spec;
        let is_as_wide = (member.bounds.size().x / kit.size.square).round() == query.span.x as f32;
        let height_error = |height| (kit.size.wall_height(height) - member.bounds.max.y).abs();
        let is_as_high = height_error(query.height) <= height_error(spec.height).min(TRIM);
        (spec.span == query.span || is_as_wide)
            && (spec.height == query.height || is_as_high)
            && spec.answers(&Query { span: spec.span, height: spec.height, door: None, ..*query })
    };
    is_asked_in_error || doubts.entries.iter().any(was_meant)
}

/// The fault for an unanswered query. It says what a bake uses in the member's place.
fn fault(kit: &Kit, query: &Query, stand_ins: &StandIns) -> Fault {
    // A kit with no slopes or gable panels may have whole roofs or gable ends, which are stretched to other sizes.
    let whole = match query.kind {
        Kind::Slope => Some(Kind::Roof),
        Kind::Gable => Some(Kind::GableEnd),
        _ => None,
    };
    let whole = whole.filter(|&whole| kit.has(whole) && !kit.has(query.kind));
    let stand_in = stand_ins.of(query).next().filter(|_| whole.is_none());
    let remedy = match (whole, stand_in) {
        (Some(whole), _) => format!("each {whole} that is not one of {} is stretched from those", sizes(kit, whole)),
        (None, Some(member)) => format!("the {} {:?} stands in", member.spec.kind, member.spec.name),
        (None, None) if query.kind == Kind::Elbow => {
            "a plain block plugs the gap, and a bake that needs it fails".to_owned()
        }
        (None, None) => "plain geometry stands in".to_owned(),
    };
    let rejected = kit.rejected_as(query.kind).map(|note| format!("; {note}")).unwrap_or_default();
    let sized = Query { door: query.door.or_else(|| wanted_opening(kit, query)), ..*query };
    Fault {
        source: stand_in.and_then(|member| member.spec.source.clone()).map(Box::new),
        query: Some(query.to_string()),
        wanted: Some(Arc::new(kit.wanted(&sized))),
        ..Fault::new(
            Code::MissingMember,
            format!("the kit has no member for \"{query}\"; {remedy}"),
            format!("add a member of kind {query} to the manifest{rejected}"),
        )
    }
}

/// The opening that a missing leaf should fill when its doorway is missing too. It is the opening of that doorway's
/// placeholder.
fn wanted_opening(kit: &Kit, leaf: &Query) -> Option<Opening> {
    let doorway = (leaf.kind == Kind::Leaf).then_some(Query { kind: Kind::Doorway, ..*leaf })?;
    Picker::new(kit, Seed(0), 1.0).plain(&doorway)?.opening()
}

/// Lists the sizes that the kit has of a kind, for a message. An example is "gable 2 x 3, gable 3 x 3".
fn sizes(kit: &Kit, kind: Kind) -> String {
    let specs = kit.members().iter().map(|member| &member.spec).filter(|spec| spec.kind == kind);
    let sizes: SortedSet<_> = specs.map(|spec| (spec.shape, spec.span.x, spec.span.z)).collect();
    let describe = |(shape, x, z)| match shape {
        Some(shape) => format!("{shape} {x} x {z}"),
        None => format!("span {x}"),
    };
    sizes.into_iter().map(describe).collect::<Vec<_>>().join(", ")
}
