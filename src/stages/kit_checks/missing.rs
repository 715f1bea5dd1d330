//! The queries that the assembler can make and the kit cannot answer.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::doubts::Doubts;
use super::tolerance::TRIM;
use crate::input::kit::{Kind, Kit, Member, Opening, Picker, Query};
use crate::stages::assemble::{Demand, Need};
use crate::support::fault::{Code, Fault};
use crate::support::rng::{Seed, Spot};

/// Enough houses for each of a few equal stand-ins to win in one.
const HOUSES: u64 = 64;

/// The kit as houses of many seeds and states see it.
pub struct StandIns<'k>(Vec<Picker<'k>>);

impl<'k> StandIns<'k> {
    pub fn new(kit: &'k Kit) -> Self {
        Self((0..HOUSES).map(|house| Picker::new(kit, Seed(house), house as f32 / (HOUSES - 1) as f32)).collect())
    }

    /// The members that are stretched to answer a query, with repeats.
    pub fn of(&self, query: &Query) -> impl Iterator<Item = &'k Member> {
        self.0.iter().map_while(|picker| picker.nearest(query, Spot::HOUSE)).map(|choice| choice.member)
    }
}

/// The most used first.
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
    lacking.sort_by(|a, b| b.uses.total_cmp(&a.uses));
    lacking.iter().map(|demand| fault(kit, &demand.query, stand_ins)).collect()
}

fn is_same(a: &Query, b: &Query) -> bool {
    let same_door = a.door.zip(b.door).map_or(a.door == b.door, |(a, b)| a.is_same(b));
    same_door && Query { door: None, ..*a } == Query { door: None, ..*b }
}

/// Whether mending a member's entry may answer the query, or take it away.
fn is_explained(kit: &Kit, query: &Query, doubts: &Doubts) -> bool {
    let asks = |member: &Member| {
        let spec = &member.spec;
        spec.kind == Kind::Doorway && spec.door.zip(query.door).is_some_and(|(has, asked)| has.is_same(asked))
    };
    let mut askers = kit.members().iter().filter(|member| asks(member)).peekable();
    let was_meant = |member: &&Member| {
        let spec = &member.spec;
        let is_as_wide = (member.bounds.size().x / kit.size.square).round() == query.span.x as f32;
        let [own, asked] =
            [spec.height, query.height].map(|height| (kit.size.wall_height(height) - member.bounds.max.y).abs());
        (spec.span == query.span || is_as_wide)
            && (spec.height == query.height || asked <= own.min(TRIM))
            && spec.answers(&Query { span: spec.span, height: spec.height, door: None, ..*query })
    };
    (askers.peek().is_some() && askers.all(|doorway| doubts.has(doorway))) || doubts.entries.iter().any(was_meant)
}

fn fault(kit: &Kit, query: &Query, stand_ins: &StandIns) -> Fault {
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
    let sized = Query { door: query.door.or_else(|| wanted_opening(kit, query)), ..*query };
    Fault {
        source: stand_in.and_then(|member| member.spec.source.clone()).map(Box::new),
        query: Some(query.to_string()),
        wanted: Some(Arc::new(kit.wanted(&sized))),
        ..Fault::new(
            Code::MissingMember,
            format!("the kit has no member for \"{query}\"; {remedy}"),
            format!("add a member of kind {query} to the manifest"),
        )
    }
}

/// A leaf whose doorway is lacking too is to fit that doorway's placeholder.
fn wanted_opening(kit: &Kit, leaf: &Query) -> Option<Opening> {
    let doorway = (leaf.kind == Kind::Leaf).then_some(Query { kind: Kind::Doorway, ..*leaf })?;
    Picker::new(kit, Seed(0), 1.0).plain(&doorway)?.opening()
}

/// Such as "gable 2 x 3, gable 3 x 3".
fn sizes(kit: &Kit, kind: Kind) -> String {
    let specs = kit.members().iter().map(|member| &member.spec).filter(|spec| spec.kind == kind);
    let sizes: BTreeSet<_> = specs.map(|spec| (spec.shape, spec.span.x, spec.span.z)).collect();
    let word = |(shape, x, z)| match shape {
        Some(shape) => format!("{shape} {x} x {z}"),
        None => format!("span {x}"),
    };
    sizes.into_iter().map(word).collect::<Vec<_>>().join(", ")
}
