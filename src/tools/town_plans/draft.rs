//! A house whose shape and position are chosen, but which has no door yet.

use serde_json::{Value, json};

use super::placement::{OrientedRect, Pose};
use super::rng::KeyedRng;
use crate::input::plan::{LayoutKind, RoofShape, Use};
use crate::stages::encode::text::{number, numbers, with};
use crate::support::grid::{Axis, Edge, Rect, Square, Storey};

/// A plan's `seed` is drawn from this many values, which is as many as one draw can tell apart.
const SEED_COUNT: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DraftWing {
    pub rect: Rect,
    pub storeys: Storey,
    pub roof: RoofShape,
    /// The axis that the ridge runs along. `None` leaves the choice to the plan's default.
    pub ridge: Option<Axis>,
}

/// The optional parts that a house should get, wherever its door turns out to be.
#[derive(Clone, Copy, Default)]
pub struct WantedParts {
    pub cellar: bool,
    pub chimney: bool,
    pub sign: bool,
    pub lamp: bool,
}

/// A house as `plan` or `import` proposes it.
#[derive(Clone)]
pub struct HouseDraft {
    pub name: String,
    pub rng: KeyedRng,
    pub pose: Pose,
    /// The wings, with the main one first.
    pub wings: Vec<DraftWing>,
    pub purpose: Use,
    /// The plan's `look.condition`, from 0 for a ruin to 1 for a house that is well kept.
    pub condition: f64,
    pub wanted: WantedParts,
    /// The id of the map's feature that the house was imported from.
    pub source: Option<String>,
}

/// The positions of a house's door, chimney and sockets, which are chosen when its draft is finished.
#[derive(Clone, Default)]
pub struct Fittings {
    pub door: Option<Edge>,
    pub chimney: Option<Square>,
    /// The kind and the wall of each socket.
    pub sockets: Vec<(&'static str, Edge)>,
}

impl HouseDraft {
    /// The ground that each wing covers. `square_size` is in metres.
    pub fn footprint(&self, square_size: f64) -> impl Iterator<Item = OrientedRect> {
        self.wings.iter().map(move |wing| self.pose.grid_rect(wing.rect, square_size))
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
        if self.purpose != Use::Home && layout == LayoutKind::Dwelling {
            house["use"] = self.purpose.to_string().into();
        }
        house["wings"] = self.wings.iter().map(wing_json).collect();
        if self.wanted.cellar {
            house["cellar"] = true.into();
        }
        if let Some(door) = fittings.door {
            house["doors"] = json!([edge_json(door)]);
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
    let ridge = wing.ridge.filter(|_| wing.roof != RoofShape::Flat);
    with(entry, "ridge", ridge.map(|axis| axis.to_string()))
}
