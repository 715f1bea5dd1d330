//! A house while its town is being made.

use serde_json::{Value, json};

use super::plots::{Plot, Pose};
use crate::input::plan::{LayoutKind, RoofShape, Use};
use crate::stages::encode::text::{number, numbers, with};
use crate::support::grid::{Axis, Edge, Rect, Square, Storey};
use crate::support::rng::{Purpose, Seed, Spot};

/// The draws for one thing, each under its own name.
#[derive(Clone, Copy)]
pub struct Dice {
    seed: Seed,
    spot: Spot,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed: Seed(seed), spot: Spot::HOUSE }
    }

    pub fn named(self, name: &str) -> Self {
        Self { spot: self.spot.named(name), ..self }
    }

    pub fn and(self, index: usize) -> Self {
        Self { spot: self.spot.and(index as i32), ..self }
    }

    /// From 0 up to 1.
    pub fn share(self, what: &str) -> f64 {
        self.seed.draw(Purpose::Town, self.spot.named(what)).into()
    }

    pub fn between(self, what: &str, least: f64, most: f64) -> f64 {
        least + (most - least) * self.share(what)
    }

    pub fn index(self, what: &str, count: usize) -> usize {
        (self.share(what) * count as f64) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wing {
    pub rect: Rect,
    pub storeys: Storey,
    pub roof: RoofShape,
    pub ridge: Option<Axis>,
}

/// What a house is to have, wherever its door turns out to be.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub cellar: bool,
    pub chimney: bool,
    pub sign: bool,
    pub lamp: bool,
}

#[derive(Clone)]
pub struct Sketch {
    pub name: String,
    pub dice: Dice,
    pub pose: Pose,
    /// The first is the main one.
    pub wings: Vec<Wing>,
    pub purpose: Use,
    pub condition: f64,
    pub wishes: Wishes,
    /// Its id on a map.
    pub source: Option<String>,
}

/// What `settle` decides.
#[derive(Clone, Default)]
pub struct Fittings {
    pub door: Option<Edge>,
    pub chimney: Option<Square>,
    pub sockets: Vec<(&'static str, Edge)>,
}

impl Sketch {
    pub fn plots(&self, square: f64) -> impl Iterator<Item = Plot> {
        self.wings.iter().map(move |wing| self.pose.plot_of(wing.rect, square))
    }

    /// As a plan, without what a default gives.
    pub fn plan(&self, fittings: &Fittings, layout: LayoutKind) -> Value {
        let square = |square: Square| json!([square.x, square.z]);
        let edge = |edge: Edge| json!({ "square": square(edge.square), "side": edge.side.to_string() });
        let wing = |wing: &Wing| {
            let size = [Axis::X, Axis::Z].map(|axis| wing.rect.length(axis));
            let entry = json!({ "at": square(wing.rect.min), "size": size, "storeys": wing.storeys, "roof": wing.roof.to_string() });
            with(entry, "ridge", wing.ridge.filter(|_| wing.roof != RoofShape::Flat).map(|axis| axis.to_string()))
        };
        let sockets: Vec<Value> =
            fittings.sockets.iter().map(|&(kind, at)| with(edge(at), "kind", Some(kind))).collect();
        let house = json!({
            "name": self.name,
            "seed": self.dice.index("seed", 1 << 24),
            "position": numbers([self.pose.origin.x, 0.0, self.pose.origin.y]),
            "rotation": number(self.pose.degrees),
            "layout": layout.to_string(),
        });
        let more = [
            (
                "use",
                (self.purpose != Use::Home && layout == LayoutKind::Dwelling).then(|| self.purpose.to_string().into()),
            ),
            ("wings", Some(self.wings.iter().map(wing).collect())),
            ("cellar", self.wishes.cellar.then_some(true.into())),
            ("doors", fittings.door.map(|door| json!([edge(door)]))),
            ("chimneys", fittings.chimney.map(|chimney| json!([square(chimney)]))),
            ("sockets", (!sockets.is_empty()).then(|| sockets.into())),
            ("look", Some(json!({ "condition": number((self.condition * 100.0).round() / 100.0) }))),
            ("extras", self.source.as_ref().map(|id| json!({ "source": id }))),
        ];
        more.into_iter().fold(house, |house, (key, value)| with(house, key, value))
    }
}
