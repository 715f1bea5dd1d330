//! Every query that the assembler can make of a kit, and how often a street makes it.

use super::FlightFit;
use crate::input::kit::{Base, Bend, End, Height, Kind, Kit, Member, Opening, Query, Span};
use crate::input::plan::RoofShape;
use crate::support::grid::Storey;
use crate::support::sorted::SortedSet;

/// What happens when the kit has no answer to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A stand-in is used.
    Required,
    /// The house is built without the member, or only an unusual house asks for it.
    Optional,
}

/// A query that the assembler can make.
#[derive(Clone, Copy, Debug)]
pub struct Demand<'k> {
    pub query: Query<'k>,
    pub need: Need,
    /// Roughly how often a street of a dozen houses makes the query. It serves only to rank the queries.
    pub uses: f32,
}

// Each list has the values that a query's base or ends can take, each with its share of the uses. Storeys -1, 0 and 1
// stand for the three bases.
const ANY_STOREY: &[(Storey, f32)] = &[(0, 0.48), (1, 0.45), (-1, 0.07)];
const ABOVE_GROUND: &[(Storey, f32)] = &[(0, 0.5), (1, 0.5)];
const MOSTLY_UPPER: &[(Storey, f32)] = &[(0, 0.02), (1, 0.97), (-1, 0.01)];
const GROUND: &[(Storey, f32)] = &[(0, 1.0)];
const UPPER: &[(Storey, f32)] = &[(1, 1.0)];
const OUTER_ENDS: &[(End, f32)] = &[(End::Open, 0.7), (End::Corner, 0.3)];
const ANY_ENDS: &[(End, f32)] = &[(End::Open, 0.55), (End::Corner, 0.43), (End::Post, 0.02)];
const RAIL_ENDS: &[(End, f32)] = &[(End::Post, 0.6), (End::Open, 0.4)];

/// Queries that differ only in their base and ends. If `bases` or `ends` is empty, the queries leave that field unset.
struct Family<'k> {
    query: Query<'k>,
    bases: &'static [(Storey, f32)],
    ends: &'static [(End, f32)],
    uses: f32,
}

impl<'k> Family<'k> {
    /// One demand for each combination of a base and a pair of ends.
    fn demands(self, kit: &'k Kit) -> impl Iterator<Item = Demand<'k>> {
        fn or_unset<T>(values: impl Iterator<Item = (T, f32)>) -> Vec<(Option<T>, f32)> {
            let values: Vec<_> = values.map(|(value, share)| (Some(value), share)).collect();
            if values.is_empty() { vec![(None, 1.0)] } else { values }
        }
        let pairs = self.ends.iter().flat_map(|low| self.ends.iter().map(|high| ([low.0, high.0], low.1 * high.1)));
        let ends = or_unset(pairs);
        or_unset(self.bases.iter().copied()).into_iter().flat_map(move |(storey, base_share)| {
            ends.clone().into_iter().map(move |(ends, ends_share)| {
                let query = Query { base: storey.map(Into::into), ends, ..self.query };
                Demand { query, need: need(kit, &query), uses: self.uses * base_share * ends_share }
            })
        })
    }
}

/// Lists every query that the assembler can make of this kit.
///
/// Whole roofs and gable ends can be asked for in any size. So the list has only the sizes that the kit has, and the
/// `slope` and `gable` panels that serve for all other sizes. If the kit lacks a doorway, the query for its leaf has no
/// `door` size.
pub fn demands(kit: &Kit) -> Vec<Demand<'_>> {
    use Kind::*;
    let family = |query, bases, ends, uses| Family { query, bases, ends, uses };
    let full = Query::new;
    let short = |kind| Query { height: Height::Short, ..Query::new(kind) };
    let bent = |kind, bend| Query { bend: Some(bend), ..Query::new(kind) };
    let mut families = vec![
        family(full(Wall), ANY_STOREY, OUTER_ENDS, 165.0),
        family(full(Window), ABOVE_GROUND, OUTER_ENDS, 250.0),
        family(full(Doorway), GROUND, OUTER_ENDS, 12.0),
        family(full(Plinth), GROUND, OUTER_ENDS, 190.0),
        family(full(Step), GROUND, OUTER_ENDS, 12.0),
        family(short(Wall), ANY_STOREY, ANY_ENDS, 340.0),
        family(short(Doorway), MOSTLY_UPPER, &[], 90.0),
        family(short(Passage), ANY_STOREY, &[], 225.0),
        family(bent(Corner, Bend::Outer), ABOVE_GROUND, &[], 100.0),
        family(bent(Corner, Bend::Inner), ANY_STOREY, &[], 7.0),
        family(full(Slab), ANY_STOREY, &[], 400.0),
        family(full(Ceiling), ABOVE_GROUND, &[], 190.0),
        family(full(Stair), ANY_STOREY, &[], 14.0),
        family(full(Rail), ANY_STOREY, RAIL_ENDS, 55.0),
        family(full(Trim), ABOVE_GROUND, &[], 70.0),
        family(full(Slope), &[], &[], 485.0),
        family(full(Ridge), &[], &[], 70.0),
        family(full(Gable), UPPER, &[], 60.0),
        family(full(Deck), &[], &[], 22.0),
        family(full(Parapet), &[], ANY_ENDS, 23.0),
        family(bent(Elbow, Bend::Outer), &[], &[], 6.0),
        family(bent(Elbow, Bend::Inner), &[], &[], 0.5),
        family(full(Chimney), &[], &[], 12.0),
        family(full(Lantern), GROUND, &[], 12.0),
        family(full(Sconce), ANY_STOREY, &[], 180.0),
        // Only porches, terraces, jetties and shops ask for the rest.
        family(full(Post), ABOVE_GROUND, &[], 4.0),
        family(full(Beam), UPPER, &[], 4.0),
        family(full(Brace), UPPER, &[], 4.0),
        family(full(Awning), GROUND, &[], 2.0),
        family(full(Doorway), UPPER, OUTER_ENDS, 1.0),
        // Only stairs that turn ask for this.
        family(full(TurningStair), ANY_STOREY, &[], 2.0),
    ];
    let props = kit.socket_kinds().into_iter().map(|fits| Query { fits: Some(fits), ..full(Prop) });
    families.extend(props.map(|prop| family(prop, ABOVE_GROUND, &[], 5.0)));

    // A whole roof has its edges modelled, and a whole gable end its ornament, so only panels need those.
    let specs = || kit.members().iter().map(|member| &member.spec);
    if kit.has(Slope) || !specs().any(|spec| spec.shape == Some(RoofShape::Gable)) {
        families.extend([family(full(Eave), &[], &[], 130.0), family(full(Verge), &[], &[], 70.0)]);
    }
    families.extend(
        [Hip, Valley]
            .into_iter()
            .filter(|&kind| kit.has(kind) && kit.has(Slope))
            .map(|kind| family(full(kind), &[], &[], 10.0)),
    );
    if kit.has(Gable) || !kit.has(GableEnd) {
        families.push(family(full(Ornament), &[], &[], 14.0));
    }
    let mut sizes = SortedSet::new();
    for spec in specs().filter(|spec| sizes.insert((spec.kind, spec.shape, spec.span.x, spec.span.z))) {
        let is_asked = match spec.kind {
            Roof => spec.shape == Some(RoofShape::Gable) || spec.span.x <= spec.span.z,
            kind => kind == GableEnd && spec.span.z == 1,
        };
        if is_asked {
            let whole = Query { span: spec.span, shape: spec.shape, ..full(spec.kind) };
            families.push(family(whole, &[], &[], 1.0));
        }
    }

    // Wide walls and special windows are used only if the kit has them. A double door stretches a doorway if it must.
    let mut sorts = SortedSet::new();
    for spec in specs().filter(|spec| spec.height == Height::Full && sorts.insert((spec.kind, spec.span.x, &spec.fits)))
    {
        let fits = spec.fits.as_deref();
        let query = Query { span: Span { x: spec.span.x, z: 1 }, fits, ..full(spec.kind) };
        match spec.kind {
            Wall if spec.span.x > 1 => families.push(family(query, ANY_STOREY, &[], 1.0)),
            Window
                if is_special(&query)
                    && fits.is_none_or(|sort| kit.programmes.window_sorts().any(|asked| asked == sort)) =>
            {
                families.push(family(query, ABOVE_GROUND, &[], 1.0))
            }
            Doorway if spec.span.x == 2 => families.push(family(query, GROUND, &[], 1.0)),
            _ => {}
        }
    }

    let mut all: Vec<Demand> = families.into_iter().flat_map(|family| family.demands(kit)).collect();
    let leaves: Vec<Demand> = all.iter().filter(|demand| demand.query.kind == Doorway).flat_map(leaves(kit)).collect();
    all.extend(leaves);
    all
}

/// Whether an inner door of this size can open beside an outer wall. If not, a passage takes its place.
pub fn leaf_swings(kit: &Kit, opening: Opening) -> bool {
    opening.width + 2.0 * kit.wall_depth <= kit.size.square
}

/// Makes a function that gives the demands for a doorway's leaves: one for the opening of each member that could be
/// chosen as that doorway.
fn leaves<'k>(kit: &'k Kit) -> impl Fn(&Demand<'k>) -> Vec<Demand<'k>> {
    move |doorway| {
        let is_inner = doorway.query.height == Height::Short;
        let answers = kit.members().iter().filter(|member| member.spec.answers(&doorway.query));
        let squeezed = |member: &Member| {
            let squeeze = kit.size.wall_height(doorway.query.height) / kit.size.wall_height(member.spec.height);
            member.spec.door.map(|door| Opening {
                width: door.width / member.spec.leaf_count() as f32,
                height: door.height * squeeze,
            })
        };
        let mut doors: Vec<Option<Opening>> = answers.map(squeezed).collect();
        if doors.is_empty() {
            doors.push(None);
        }
        // An inner doorway is two members, back to back, which share one leaf.
        let members_per_leaf = if is_inner { 2 } else { 1 };
        let uses = doorway.uses / (doors.len() * members_per_leaf) as f32;
        doors.retain(|door| !is_inner || door.is_none_or(|door| leaf_swings(kit, door)));
        let leaf = |door| Query { kind: Kind::Leaf, ends: None, door, span: Span::ONE, ..doorway.query };
        doors.into_iter().map(|door| Demand { query: leaf(door), need: doorway.need, uses }).collect()
    }
}

/// Whether a query is for a wide wall, or for a sort of window that a programme names.
fn is_special(query: &Query) -> bool {
    query.span.x > 1 || query.fits.is_some()
}

fn need(kit: &Kit, query: &Query) -> Need {
    use Kind::*;
    let open_ends = query.ends.iter().flatten().filter(|&&end| end == End::Open).count();
    match query.kind {
        Step | Ridge | Eave | Verge | Ornament | Roof | GableEnd | Post | Beam | Brace | Awning => Need::Optional,
        TurningStair | Hip | Valley => Need::Optional,
        Wall | Window | Doorway if is_special(query) => Need::Optional,
        Doorway if query.height == Height::Full && query.base == Some(Base::Upper) => Need::Optional,
        // Each open end means one more piece of rail, and only a longer `stair_run` may have room for that many.
        Rail if open_ends > 0 && open_ends as f32 >= (FlightFit::longest(kit) / kit.size.square).round() => {
            Need::Optional
        }
        _ => Need::Required,
    }
}
