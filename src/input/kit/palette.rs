//! A manifest's `palette`: the paints that houses are given outside, and the colours of their rooms.

use glam::Vec3;

use crate::input::json::Node;
use crate::input::plan::{Plan, RoomKind};
use crate::support::fault::{Code, Source};
use crate::support::limits::kit::MAX_LIST_LENGTH;
use crate::support::rng::{Purpose, RngKey};

/// The paints of a kit that lists none.
const DEFAULT_PAINTS: [Paint; 8] = [
    Paint { hue: 0.0, value: 0.76 },   // Oxblood.
    Paint { hue: 0.035, value: 0.85 }, // Brick.
    Paint { hue: 0.085, value: 0.95 }, // Ochre.
    Paint { hue: 0.115, value: 1.0 },  // Straw.
    Paint { hue: 0.19, value: 0.76 },  // Olive.
    Paint { hue: 0.4, value: 0.74 },   // Bottle green.
    Paint { hue: 0.5, value: 0.76 },   // Teal.
    Paint { hue: 0.585, value: 0.82 }, // Slate blue.
];

/// The `hue` and the `value` of a house's look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub hue: f32,
    pub value: f32,
}

impl Paint {
    /// Reads a list of at least one paint.
    pub fn read_list(node: &Node) -> Option<Vec<Self>> {
        let paints = node.at_most(MAX_LIST_LENGTH)?.one_or_list(|node| {
            if node.is_text() || node.is_number() {
                let hint = "write it as { \"hue\": 0.08 }, where 0 is red, 0.33 is green and 0.67 is blue";
                return node.refuse(Code::BadValue, "a paint is a hue, with a value if you like", hint);
            }
            let fields = node.object(&["hue", "value"])?;
            let hue = fields.required("hue", "0.08").and_then(|node| node.float(0.0..=1.0));
            let value = fields.or("value", 1.0, |node| node.float(0.0..=1.0));
            Some(Self { hue: hue?, value: value? })
        })?;
        if paints.is_empty() {
            return node.refuse(Code::BadValue, "the list has no paint", "add one, such as { \"hue\": 0.08 }");
        }
        Some(paints)
    }
}

/// What a palette colours in a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Walls,
    Floors,
    Cloth,
}

impl Finish {
    pub const ALL: [Self; 3] = [Self::Walls, Self::Floors, Self::Cloth];

    pub fn key(self) -> &'static str {
        ["walls", "floors", "cloth"][self as usize]
    }
}

/// The colours of some kinds of room.
#[derive(Clone, Debug)]
pub struct RoomColors {
    /// The kinds of room. An empty list stands for all.
    pub rooms: Vec<RoomKind>,
    /// The lowest and the highest condition of the houses.
    pub condition: [f32; 2],
    /// The linear colours to choose from for each [`Finish`].
    pub colors: [Vec<Vec3>; 3],
    pub source: Source,
}

#[derive(Clone, Debug)]
pub struct Palette {
    pub paints: Vec<Paint>,
    pub rooms: Vec<RoomColors>,
}

impl Default for Palette {
    fn default() -> Self {
        Self { paints: DEFAULT_PAINTS.into(), rooms: Vec::new() }
    }
}

impl Palette {
    /// Gives one of the paints to a house whose plan states no hue. A value that the plan states is kept.
    pub fn paint(&self, plan: &mut Plan) {
        if !plan.has_default_hue {
            return;
        }
        let Some(&Paint { hue, value }) = pick(&self.paints, plan.look.hue) else { return };
        plan.look.hue = hue;
        if plan.has_default_value {
            plan.look.value = value;
        }
    }

    /// The colour that multiplies one finish of a room. The first entry that suits the room and has that finish gives it.
    pub fn room_color(&self, plan: &Plan, kind: RoomKind, room: RngKey, finish: Finish) -> Vec3 {
        let suits = |entry: &&RoomColors| {
            let [lowest, highest] = entry.condition;
            (entry.rooms.is_empty() || entry.rooms.contains(&kind)) && (lowest..=highest).contains(&plan.look.state)
        };
        let draw = plan.seed.draw(Purpose::Look, room.named(finish.key()));
        let mut colors = self.rooms.iter().filter(suits).filter_map(|entry| pick(&entry.colors[finish as usize], draw));
        colors.next().copied().unwrap_or(Vec3::ONE)
    }

    /// Everything in the palette that changes a bake, for the cache's keys.
    pub fn settings(&self) -> impl std::fmt::Debug {
        let rooms =
            self.rooms.iter().map(|RoomColors { rooms, condition, colors, source: _ }| (rooms, condition, colors));
        (&self.paints, Vec::from_iter(rooms))
    }
}

/// The item that a random `draw` under 1 falls on.
fn pick<T>(items: &[T], draw: f32) -> Option<&T> {
    items.get((draw * items.len() as f32) as usize).or(items.last())
}
