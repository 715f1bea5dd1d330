//! Reads the rules in a manifest's `furnishing` and `outdoors`.

use super::spec::condition;
use crate::input::json::Node;
use crate::input::kit::{OutdoorPlace, OutdoorRule, Place, Rule};
use crate::input::plan::{RoomKind, Use};
use crate::support::fault::Code;
use crate::support::limits::kit::{self as limits, MAX_LIST_LENGTH};

/// The height at which a rule hangs a piece unless it gives one, in metres from the floor.
pub const DEFAULT_HANGING_HEIGHT: f32 = 1.4;

impl Place {
    /// Whether one rule may list both places.
    pub fn mixes_with(self, other: Self) -> bool {
        self.has_host() == other.has_host() && (self == Self::Chimney) == (other == Self::Chimney)
    }
}

/// Reads one item of `furnishing`.
pub fn read(node: &Node) -> Option<Rule> {
    let fields = node.object(&[
        "put",
        "in",
        "place",
        "by",
        "count",
        "per",
        "chance",
        "essential",
        "condition",
        "height",
        "clear",
        "point",
    ])?;
    let put = fields.required("put", "\"bed\"").and_then(|node| node.lowercase_name());
    let rooms = fields.or("in", Vec::new(), |node| node.at_most(MAX_LIST_LENGTH)?.one_or_list(RoomKind::read));
    let places = fields.or("place", vec![Place::Wall], |node| {
        let places: Vec<Place> = node.at_most(MAX_LIST_LENGTH)?.one_or_list(Node::word)?;
        if places.is_empty() || !places.iter().all(|place| place.mixes_with(places[0])) {
            let hint = "`chimney` goes alone, and `at`, `beside`, `before` and `on` only with each other";
            return node.refuse(Code::BadValue, "these places cannot be in one rule", hint);
        }
        Some(places)
    });
    let has_host = places.as_ref().map(|places| places[0].has_host());
    let by = fields.or("by", Vec::new(), |node| match has_host {
        Some(false) => node.refuse(Code::BadValue, "this place is by nothing", "use `at`, `beside`, `before` or `on`"),
        _ => node.at_most(MAX_LIST_LENGTH)?.one_or_list(Node::lowercase_name),
    });
    let has_required_by = if has_host == Some(true) { fields.required("by", "\"table\"").map(drop) } else { Some(()) };
    let count = fields.or("count", 1, |node| node.integer(limits::COUNT));
    let per = fields.optional("per", |node| node.float(limits::PER));
    let chance = fields.or("chance", 1.0, |node| node.float(0.0..=1.0));
    let is_essential = fields.or("essential", false, Node::boolean);
    let condition = fields.or("condition", [0.0, 1.0], condition);
    let height = fields.or("height", DEFAULT_HANGING_HEIGHT, |node| node.float(limits::SILL));
    let clear = fields.or("clear", 0.0, |node| node.float(limits::SILL));
    let point = fields.optional("point", Node::word);
    has_required_by?;
    Some(Rule {
        put: put?,
        rooms: rooms?,
        places: places?,
        by: by?,
        count: count?,
        per: per?,
        chance: chance?,
        is_essential: is_essential?,
        condition: condition?,
        height: height?,
        clear: clear?,
        point: point?,
        source: node.source(),
    })
}

/// Reads one item of `outdoors`.
pub fn read_outdoor(node: &Node) -> Option<OutdoorRule> {
    let fields = node.object(&["put", "place", "use", "condition", "chance", "count", "every", "gate", "point"])?;
    let put = fields.required("put", "\"tree\"").and_then(|node| node.lowercase_name());
    let place = fields.or("place", OutdoorPlace::Open, Node::word);
    let uses = fields.or("use", Vec::new(), |node| node.at_most(MAX_LIST_LENGTH)?.one_or_list(Use::read));
    let condition = fields.or("condition", [0.0, 1.0], condition);
    let chance = fields.or("chance", 1.0, |node| node.float(0.0..=1.0));
    let count = fields.or("count", 1, |node| node.integer(limits::COUNT));
    let every = fields.or("every", OutdoorRule::DEFAULT_SPACING, |node| node.number(limits::EVERY));
    let gate = fields.optional("gate", |node| match place {
        Some(OutdoorPlace::Fence) | None => node.lowercase_name(),
        Some(_) => node.refuse(Code::BadValue, "only a fence has a gate", "remove it, or set `place` to `fence`"),
    });
    let point = fields.optional("point", Node::word);
    Some(OutdoorRule {
        put: put?,
        place: place?,
        uses: uses?,
        condition: condition?,
        chance: chance?,
        count: count?,
        every: every?,
        gate: gate?,
        point: point?,
        source: node.source(),
    })
}
