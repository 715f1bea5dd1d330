//! Finds the members that no house will ever use, and says why.

use super::doubts::Doubts;
use super::finding::Finding;
use super::missing::StandIns;
use crate::input::json::suggest;
use crate::input::kit::{Height, Kind, Kit, Member, Query};
use crate::stages::assemble::{Demand, Need, leaf_swings};
use crate::support::fault::Code;
use crate::support::sorted::SortedSet;

pub fn members<'k>(kit: &'k Kit, demands: &[Demand], stand_ins: &StandIns, doubts: &Doubts) -> Vec<Finding<'k>> {
    let lacking = demands.iter().filter(|demand| demand.need == Need::Required && !kit.answers(&demand.query));
    let standing_in: SortedSet<&str> =
        lacking.flat_map(|demand| stand_ins.of(&demand.query)).map(|member| member.spec.name.as_str()).collect();
    // If a doorway's opening is in doubt, it is unknown which leaves are needed.
    let has_doubtful_doorway = doubts.entries.iter().any(|member| member.spec.kind == Kind::Doorway);
    let is_reached = |member: &Member| {
        let is_placed_by = |query: &Query| {
            let is_inner_doorway = (query.kind, query.height) == (Kind::Doorway, Height::Short);
            let has_room = || doubts.clearances || member.spec.door.is_none_or(|door| leaf_swings(kit, door));
            member.spec.answers(query) && (!is_inner_doorway || has_room())
        };
        demands.iter().any(|demand| is_placed_by(&demand.query))
            || standing_in.contains(member.spec.name.as_str())
            || doubts.has(member)
            || (has_doubtful_doorway && member.spec.kind == Kind::Leaf)
    };
    let members = kit.members().iter().filter(|member| !is_reached(member));
    members
        .filter_map(|member| match member.spec.kind {
            Kind::Decoration => unused_decoration(kit, member),
            Kind::Furniture => unused_furniture(kit, member),
            _ => unused_member(kit, member, demands),
        })
        .collect()
}

/// The finding for a piece of furniture that no rule can place. Some rules need another piece to be placed first.
fn unused_furniture<'k>(kit: &Kit, piece: &'k Member) -> Option<Finding<'k>> {
    let has = |word: &String| kit.named_members().any(|member| member.spec.fits.as_ref() == Some(word));
    let word = piece.spec.fits.as_ref()?;
    let mut placed = SortedSet::new();
    for rule in kit.rules.iter().filter(|rule| has(&rule.put) && rule.chance > 0.0) {
        if rule.by.is_empty() || rule.by.iter().any(|host| placed.contains(host)) {
            placed.insert(&rule.put);
        }
    }
    if placed.contains(word) {
        return None;
    }
    let (why, hint) = if kit.rules.iter().any(|rule| rule.put == *word) {
        ("no earlier rule puts what its rules go `by`, or they have no `chance`", "change its rules".into())
    } else {
        let known = suggest(word, kit.rules.iter().map(|rule| rule.put.as_str()).collect::<SortedSet<_>>());
        ("no rule puts it", format!("add a rule to `furnishing`, or change its `fits`: {known}"))
    };
    Some(Finding::new(Code::UnreachableMember, piece, format!("is never placed: it fits {word:?}, and {why}"), hint))
}

/// The finding for a decoration that has nothing to hang on. No query asks for decorations: they hang on outer walls
/// above the ground, and on pitched roofs.
fn unused_decoration<'k>(kit: &Kit, decoration: &'k Member) -> Option<Finding<'k>> {
    let spec = &decoration.spec;
    let is_above_ground = [0, 1].into_iter().any(|storey| spec.suits_base(&Query::on(spec.kind, storey)));
    let hangs_on = |kind: Kind, tags: &[String]| match kind {
        Kind::Slope | Kind::Roof => spec.hangs_on(Kind::Roof, tags),
        Kind::Wall | Kind::Window | Kind::Doorway => is_above_ground && spec.hangs_on(kind, tags),
        _ => false,
    };
    let mut hosts = kit.members().iter().map(|member| &member.spec).filter(|host| host.height == Height::Full);
    if hosts.any(|host| hangs_on(host.kind, &host.tags))
        || [Kind::Wall, Kind::Window, Kind::Doorway, Kind::Roof].into_iter().any(|kind| hangs_on(kind, &[]))
    {
        return None;
    }
    let (why, hint) = if is_above_ground {
        let why = format!("no outer wall or roof has any of the tags {:?}", spec.on);
        (why, "correct its `on`, or add to a member's `tags`")
    } else {
        ("cellars are not decorated".to_owned(), "change its `base`, or leave that out")
    };
    Some(Finding::new(Code::UnreachableMember, decoration, format!("is never placed: {why}"), hint))
}

/// Explains why a member answers no query. The queries are narrowed by one field at a time, and the field that leaves
/// none is the reason.
fn unused_member<'k>(kit: &Kit, member: &'k Member, demands: &[Demand]) -> Option<Finding<'k>> {
    let spec = &member.spec;
    let never_placed = |why: &str, hint: &str| {
        Some(Finding::new(Code::UnreachableMember, member, format!("is never placed: {why}"), hint))
    };
    // A query for a special window, such as a lancet, does not take a plain one.
    let is_for_sort =
        |query: &&Query| query.kind != Kind::Window || query.fits.is_none() || query.fits == spec.fits.as_deref();
    let mut asked: Vec<&Query> = demands.iter().map(|demand| &demand.query).filter(is_for_sort).collect();
    // Each call keeps the queries that the member suits. If none is left, it returns the values of `field` that were
    // asked for.
    let mut narrow = |suits: &dyn Fn(&Query) -> bool, field: &dyn Fn(&Query) -> Option<String>| {
        let values: SortedSet<String> = asked.iter().filter_map(|query| field(query)).collect();
        asked.retain(|query| suits(query));
        asked.is_empty().then(|| values.into_iter().collect::<Vec<_>>().join(" or "))
    };

    let lacks_kind = narrow(&|query| query.kind == spec.kind && query.bend == spec.bend, &|_| None).is_some();
    match spec.kind {
        Kind::Eave | Kind::Verge | Kind::Hip | Kind::Valley if lacks_kind => {
            return never_placed(
                "only roofs of `slope` panels take one, and the kit has none",
                "add a `slope`, or remove it",
            );
        }
        Kind::Ornament if lacks_kind => {
            return never_placed(
                "only gables of `gable` panels take one, and the kit has none",
                "add a `gable`, or remove it",
            );
        }
        _ => {}
    }
    if let Some(sort) = spec
        .fits
        .as_deref()
        .filter(|&sort| spec.kind == Kind::Window && !kit.programmes.window_sorts().any(|asked| asked == sort))
    {
        let known = suggest(sort, kit.programmes.window_sorts().collect::<SortedSet<_>>());
        return never_placed(
            &format!("no programme asks for a {sort:?} window"),
            &format!("name it in a programme, or change its `fits`: {known}"),
        );
    }
    if narrow(&|query| (query.span, query.shape) == (spec.span, spec.shape), &|_| None).is_some() {
        return match spec.kind {
            Kind::Roof => {
                never_placed("a hipped roof's ridge follows its longer side", "turn it by 90, and swap its `span`")
            }
            Kind::Doorway => never_placed("a door has at most two leaves", "make it one or two squares wide"),
            Kind::GableEnd => never_placed("a gable has no span along Z", "give `span` as one number"),
            _ => never_placed(
                "only pieces of one square are asked for",
                "cut it into pieces of one square, or remove it",
            ),
        };
    }
    if let Some(heights) = narrow(&|query| query.height == spec.height, &|query| Some(query.height.to_string())) {
        // Inner leaves are not asked for if no inner doorway is placed, and that doorway gets the fault.
        if spec.kind == Kind::Leaf {
            return None;
        }
        return never_placed(&format!("its kind is asked for only with height {heights}"), "change its `height`");
    }
    if let Some(bases) = narrow(&|query| spec.suits_base(query), &|query| Some(query.base?.to_string())) {
        return never_placed(
            &format!("its kind is asked for only on base {bases}"),
            "change its `base`, or leave that out",
        );
    }
    let ends = |query: &Query| query.ends.map(|[low, _]| low.to_string());
    if let Some(ends) = narrow(&|query| spec.suits_ends(query), &ends) {
        return never_placed(&format!("each end of its kind is {ends}"), "change its `ends`, or leave that out");
    }
    let door = spec.door?;
    let opening = |query: &Query| query.door.map(|door| format!("[{:.2}, {:.2}]", door.width, door.height));
    if let Some(openings) = narrow(&|query| spec.answers(query), &opening) {
        let why = format!("it is for a door of [{:.2}, {:.2}], and doorways have {openings}", door.width, door.height);
        return never_placed(&why, "scale it to a doorway's opening and give it that `door`, or add a doorway for it")
            .map(|finding| finding.caused_by(openings));
    }
    // Only one reason remains: the member is an inner doorway whose leaf would have no room to swing.
    let widest = kit.size.square - 2.0 * kit.wall_depth;
    let why = format!("a leaf of {:.2} m would hit the outer walls, which leave {widest:.2} m", door.width);
    never_placed(&why, "narrow the opening, or make it a `passage`")
}
