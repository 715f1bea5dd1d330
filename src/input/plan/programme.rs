//! A programme says which rooms one kind of building has. It is data, like the furnishing rules.

use super::{RoomKind, StairShape, Use};
use crate::input::json::Node;
use crate::support::fault::{Code, Source};
use crate::support::grid::Storey;
use crate::support::limits::programme as limits;

/// The default for a programme's `reach`, in metres.
pub const DEFAULT_REACH: f32 = 30.0;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Programme {
    pub name: Use,
    /// The shape that is tried first for the stairs, unless the plan asks for one.
    pub stair_shape: Option<StairShape>,
    /// The longest walk from any square to a stair or to a street door, in metres. A larger building gets more of both.
    pub reach: f32,
    /// A storey of less than this many square metres has no separate hall: its stair stands in its main room.
    pub hall_from: f32,
    /// The area of one flat, in square metres, if each storey is divided into flats. The rules then hold for each flat.
    pub flat_area: Option<f32>,
    /// Words for the styles of wall that such a building takes if the kit has them, the best first.
    pub walls: Vec<String>,
    /// The `fits` of the kit's windows that the building has wherever no rule names others.
    pub window: Option<String>,
    /// The rules, the most important first.
    pub rooms: Vec<RoomRule>,
    #[serde(skip)]
    pub source: Source,
}

/// One sort of room in a programme.
#[derive(Clone, Debug, serde::Serialize)]
pub struct RoomRule {
    pub kind: RoomKind,
    /// The area that the room should have, in square metres.
    pub area: f32,
    /// The share of its storey that the room should take, if that is more than `area`.
    pub share: f32,
    /// The area of the smallest space that can be such a room, in square metres.
    pub min_area: f32,
    /// The fewest and the most such rooms on each storey.
    pub count: [u32; 2],
    pub storeys: Vec<StoreyChoice>,
    /// The kinds of room that this one should adjoin and open on.
    pub next_to: Vec<RoomKind>,
    /// Whether the room has a door, and is not on the way to other rooms.
    pub is_private: bool,
    pub needs_daylight: bool,
    /// Whether the room may be a narrow strip, as a closet or a galley kitchen may.
    pub may_be_narrow: bool,
    /// Whether the street door, or a flat's own door, should open on this room.
    pub is_entrance: bool,
    /// Whether the room should be under a chimney.
    pub wants_hearth: bool,
    /// The sort of space that the room should be.
    pub form: Form,
    pub windows: Glazing,
    /// The `fits` of the kit's windows that the room has, if the kit has such windows.
    pub window: Option<String>,
    /// The `fits` of the windows in the room's street front, such as `shopfront`. They get awnings.
    pub front: Option<String>,
    #[serde(skip)]
    pub source: Source,
}

/// The storeys that a rule applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum StoreyChoice {
    Cellar,
    Ground,
    /// The storey over the ground floor. In a building of one storey, it is the ground floor.
    First,
    /// Every storey over the ground floor. In a building of one storey, it is the ground floor.
    Upper,
    /// Every storey over the ground floor. A building of one storey has none.
    Above,
    Top,
}

words!(StoreyChoice { Cellar = "cellar", Ground = "ground", First = "first", Upper = "upper", Above = "above", Top = "top" });

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Form {
    /// Any room with walls.
    Walled,
    /// The room of a tall wing, if the storey has one, and otherwise any room with walls.
    Tall,
    /// A porch, a balcony or a terrace.
    Open,
}

words!(Form { Walled = "walled", Tall = "tall", Open = "open" });

/// How many of a room's outer walls have windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Glazing {
    /// One.
    Few,
    /// All those of the street front, and every other one elsewhere.
    Usual,
    /// All.
    Many,
}

words!(Glazing { Few = "few", Usual = "usual", Many = "many" });

impl Programme {
    /// The rules for one storey of a building that has `tallest` storeys.
    pub fn rules_on(&self, storey: Storey, tallest: Storey) -> impl Iterator<Item = &RoomRule> + Clone {
        let top = tallest - 1;
        let applies = move |choice: &StoreyChoice| match choice {
            StoreyChoice::Cellar => storey < 0,
            StoreyChoice::Ground => storey == 0,
            StoreyChoice::First => storey == top.min(1),
            StoreyChoice::Upper => storey >= top.min(1),
            StoreyChoice::Above => storey > 0,
            StoreyChoice::Top => storey == top,
        };
        self.rooms.iter().filter(move |rule| rule.storeys.iter().any(applies))
    }

    /// The `fits` of each sort of window that the programme asks for, with the place where it does.
    pub fn window_sorts(&self) -> impl Iterator<Item = (&str, &Source)> {
        let of_rules = self.rooms.iter().flat_map(|rule| [(&rule.window, &rule.source), (&rule.front, &rule.source)]);
        [(&self.window, &self.source)]
            .into_iter()
            .chain(of_rules)
            .filter_map(|(sort, source)| Some((sort.as_deref()?, source)))
    }

    /// The first rule for a kind of room.
    pub fn rule_for(&self, kind: RoomKind) -> Option<&RoomRule> {
        self.rooms.iter().find(|rule| rule.kind == kind)
    }

    /// Reads one item of `programmes`.
    pub fn read(node: &Node) -> Option<Self> {
        let fields =
            node.object(&["name", "stair_shape", "reach", "hall_from", "flat_area", "walls", "window", "rooms"])?;
        let name = fields.required("name", "\"smithy\"").and_then(|node| Use::read(&node));
        let stair_shape = fields.optional("stair_shape", Node::word);
        let reach = fields.or("reach", DEFAULT_REACH, |node| node.float(limits::REACH));
        let hall_from = fields.or("hall_from", 0.0, |node| node.float(limits::HALL_FROM));
        let flat_area = fields.optional("flat_area", |node| node.float(limits::AREA));
        let walls = fields.or("walls", Vec::new(), |node| node.at_most(limits::MAX_RULES)?.one_or_list(Node::name));
        let window = fields.optional("window", Node::lowercase_name);
        let rooms = fields.required("rooms", "[{ \"kind\": \"workshop\", \"area\": 30 }]").and_then(|node| {
            let rooms = node.at_most(limits::MAX_RULES)?.one_or_list(room_rule)?;
            if rooms.is_empty() {
                return node.refuse(Code::BadValue, "the programme has no rooms", "list at least one");
            }
            Some(rooms)
        });
        Some(Self {
            name: name?,
            stair_shape: stair_shape?,
            reach: reach?,
            hall_from: hall_from?,
            flat_area: flat_area?,
            walls: walls?,
            window: window?,
            rooms: rooms?,
            source: node.source(),
        })
    }
}

fn room_rule(node: &Node) -> Option<RoomRule> {
    let fields = node.object(&[
        "kind", "area", "share", "min_area", "count", "storeys", "next_to", "private", "daylight", "narrow",
        "entrance", "hearth", "form", "windows", "window", "front",
    ])?;
    let kind = fields.required("kind", "\"workshop\"").and_then(|node| match RoomKind::read(&node)? {
        RoomKind::Void => node.refuse(Code::BadValue, "`void` marks squares with no floor", "choose another word"),
        kind => Some(kind),
    });
    let area = fields.required("area", "16").and_then(|node| node.float(limits::AREA));
    let share = fields.or("share", 0.0, |node| node.float(0.0..=1.0));
    let min_area = fields.or("min_area", 0.0, |node| node.float(limits::HALL_FROM));
    let count = fields.or("count", [1, 1], count);
    let all_storeys = vec![StoreyChoice::Ground, StoreyChoice::Upper];
    let storeys = fields.or("storeys", all_storeys, |node| node.at_most(limits::MAX_RULES)?.one_or_list(Node::word));
    let next_to = fields.or("next_to", Vec::new(), |node| node.at_most(limits::MAX_RULES)?.one_or_list(RoomKind::read));
    let [is_private, needs_daylight, may_be_narrow, is_entrance, wants_hearth] =
        ["private", "daylight", "narrow", "entrance", "hearth"].map(|key| fields.or(key, false, Node::boolean));
    let is_open = kind.is_some_and(RoomKind::is_always_open);
    let form = fields.or("form", if is_open { Form::Open } else { Form::Walled }, |node| match node.word()? {
        Form::Walled | Form::Tall if is_open => {
            node.refuse(Code::BadValue, "this kind of room has no walls", "remove `form`")
        }
        form => Some(form),
    });
    let windows = fields.or("windows", Glazing::Usual, Node::word);
    let [window, front] = ["window", "front"].map(|key| fields.optional(key, Node::lowercase_name));
    Some(RoomRule {
        kind: kind?,
        area: area?,
        share: share?,
        min_area: min_area?,
        count: count?,
        storeys: storeys?,
        next_to: next_to?,
        is_private: is_private?,
        needs_daylight: needs_daylight?,
        may_be_narrow: may_be_narrow?,
        is_entrance: is_entrance?,
        wants_hearth: wants_hearth?,
        form: form?,
        windows: windows?,
        window: window?,
        front: front?,
        source: node.source(),
    })
}

/// Reads a `count`: one number, or the fewest and the most.
fn count(node: &Node) -> Option<[u32; 2]> {
    let number = |node: &Node| node.integer(limits::COUNT);
    let [fewest, most] = if node.is_list() { node.tuple("[fewest, most]", number)? } else { [number(node)?; 2] };
    if most < fewest.max(1) {
        return node.refuse(
            Code::BadValue,
            "`count` allows no room",
            "write it as [fewest, most], with a most of 1 or more",
        );
    }
    Some([fewest, most])
}
