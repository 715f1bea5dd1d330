//! A house whose shape and position are chosen, but which has no door yet.

use serde_json::{Value, json};

use super::placement::{OrientedRect, Pose};
use super::rng::KeyedRng;
use crate::input::plan::{LayoutKind, RoofShape, Sides, Use};
use crate::stages::encode::text::{number, numbers, with};
use crate::support::grid::{Axis, Edge, Rect, Side, Square, Storey};

/// A plan's `seed` is drawn from this many values, which is as many as one draw can tell apart.
const SEED_COUNT: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DraftWing {
    pub rect: Rect,
    pub storeys: Storey,
    pub roof: RoofShape,
    /// The axis that the ridge runs along. `None` leaves the choice to the plan's default.
    pub ridge: Option<Axis>,
    /// The side that a shed roof falls toward, unless that is the default.
    pub falls: Option<Side>,
    /// The ends of a hipped roof that are gables.
    pub gables: [Option<Side>; 2],
    pub lowest: Storey,
    pub sides: Sides,
    /// The roof's pitch in degrees, unless it is the kit's.
    pub pitch: Option<f64>,
    pub has_attic: bool,
    pub is_tall: bool,
    /// Whether the upper storeys overhang the south wall.
    pub has_jetty: bool,
}

impl DraftWing {
    /// A wing with walls that stands on the ground.
    pub fn new(rect: Rect, storeys: Storey, roof: RoofShape) -> Self {
        Self {
            rect,
            storeys,
            roof,
            ridge: None,
            falls: None,
            gables: [None; 2],
            lowest: 0,
            sides: Sides::Walls,
            pitch: None,
            has_attic: false,
            is_tall: false,
            has_jetty: false,
        }
    }
}

/// The rectangle whose north-west square is `corner`, with a width and a depth in squares.
pub fn rect_at(corner: Square, [width, depth]: [i32; 2]) -> Rect {
    Rect { min: corner, max: Square::new(corner.x + width - 1, corner.z + depth - 1) }
}

/// The use that a programme of the built-in kit defines under this name.
pub fn shipped_use(name: &'static str) -> Use {
    Use::spelt(name).expect("the name is a word")
}

/// The optional parts that a house should get, wherever its door turns out to be.
#[derive(Clone, Copy, Default)]
pub struct WantedParts {
    pub cellar: bool,
    pub chimney: bool,
    pub sign: bool,
    pub lamp: bool,
    pub double_door: bool,
}

/// A house as `plan` or `import` proposes it.
#[derive(Clone)]
pub struct HouseDraft {
    pub name: String,
    pub rng: KeyedRng,
    /// The random numbers of the terrace whose roof the house shares.
    pub roof_rng: Option<KeyedRng>,
    pub pose: Pose,
    /// The wings, with the main one first.
    pub wings: Vec<DraftWing>,
    /// Other wings to try if those cannot be walked, in order. With none, they are made by lowering the wings.
    pub plainer: Vec<Vec<DraftWing>>,
    pub purpose: Use,
    /// The plan's `look.condition`, from 0 for a ruin to 1 for a house that is well kept.
    pub condition: f64,
    pub wanted: WantedParts,
    /// The id of the map's feature that the house was imported from.
    pub source: Option<String>,
}

/// The positions of a house's doors, chimney and sockets, which are chosen when its draft is finished.
#[derive(Clone, Default)]
pub struct Fittings {
    /// The street doors, with the main one first.
    pub doors: Vec<Edge>,
    /// Whether the main door has two leaves.
    pub is_double: bool,
    pub chimney: Option<Square>,
    /// The kind and the wall of each socket.
    pub sockets: Vec<(&'static str, Edge)>,
}

impl HouseDraft {
    /// The ground that each wing covers. `square_size` is in metres.
    pub fn footprint(&self, square_size: f64) -> impl Iterator<Item = OrientedRect> {
        self.wings.iter().map(move |wing| self.pose.grid_rect(wing.rect, square_size))
    }

    /// The ground that the wings stand on, without that under arches and bridges.
    pub fn standing(&self, square_size: f64) -> impl Iterator<Item = OrientedRect> {
        self.wings.iter().filter(|wing| wing.lowest == 0).map(move |wing| self.pose.grid_rect(wing.rect, square_size))
    }

    /// The house as it is written in a plan file. Optional fields that it has no use for are left out.
    pub fn plan(&self, fittings: &Fittings, layout: LayoutKind) -> Value {
        let mut house = json!({
            "name": self.name,
            "seed": self.rng.index("seed", SEED_COUNT),
            "position": numbers([self.pose.origin.x, 0.0, self.pose.origin.y]),
            "rotation": number(self.pose.degrees),
            "layout": layout.to_string(),
        });
        house = with(house, "roof_seed", self.roof_rng.map(|rng| rng.index("roof seed", SEED_COUNT)));
        if self.purpose != Use::Home && layout != LayoutKind::Rows {
            house["use"] = self.purpose.to_string().into();
        }
        house["wings"] = self.wings.iter().map(wing_json).collect();
        if self.wanted.cellar {
            house["cellar"] = true.into();
        }
        if !fittings.doors.is_empty() {
            let door_json = |(index, &door): (usize, &Edge)| {
                with(edge_json(door), "double", (index == 0 && fittings.is_double).then_some(true))
            };
            house["doors"] = fittings.doors.iter().enumerate().map(door_json).collect();
        }
        if let Some(chimney) = fittings.chimney {
            house["chimneys"] = json!([square_json(chimney)]);
        }
        if !fittings.sockets.is_empty() {
            let socket_json = |&(kind, wall): &(&str, Edge)| with(edge_json(wall), "kind", Some(kind));
            house["sockets"] = fittings.sockets.iter().map(socket_json).collect();
        }
        house["look"] = json!({ "condition": number((self.condition * 100.0).round() / 100.0) });
        if let Some(id) = &self.source {
            house["extras"] = json!({ "source": id });
        }
        house
    }
}

fn square_json(square: Square) -> Value {
    json!([square.x, square.z])
}

fn edge_json(edge: Edge) -> Value {
    json!({ "square": square_json(edge.square), "side": edge.side.to_string() })
}

fn wing_json(wing: &DraftWing) -> Value {
    let entry = json!({
        "at": square_json(wing.rect.min),
        "size": [wing.rect.length(Axis::X), wing.rect.length(Axis::Z)],
        "storeys": wing.storeys,
        "roof": wing.roof.to_string(),
    });
    let is_pitched = wing.roof.is_pitched();
    let optional_fields = [
        ("ridge", wing.ridge.filter(|_| is_pitched).map(|axis| axis.to_string().into())),
        ("falls", wing.falls.map(|side| side.to_string().into())),
        ("gables", (wing.gables != [None; 2]).then(|| wing.gables.iter().flatten().map(ToString::to_string).collect())),
        ("pitch", wing.pitch.filter(|_| is_pitched).map(number)),
        ("lowest", (wing.lowest > 0).then(|| wing.lowest.into())),
        ("sides", (wing.sides != Sides::Walls).then(|| wing.sides.to_string().into())),
        ("attic", wing.has_attic.then_some(true.into())),
        ("tall", wing.is_tall.then_some(true.into())),
        ("jetty", wing.has_jetty.then(|| Side::South.to_string().into())),
    ];
    optional_fields.into_iter().fold(entry, |entry, (key, value)| with(entry, key, value))
}
