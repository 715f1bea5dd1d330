//! The mix of a grown town.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::input::json::{self, Node};
use crate::support::fault::Fault;

pub const FORMAT: u32 = 1;
/// Metres from house to house, across a lane.
pub const STREET: RangeInclusive<f64> = 4.0..=30.0;
pub const USUAL_STREET: f64 = 7.0;

const SHARE: RangeInclusive<f64> = 0.0..=1.0;
const METRES: RangeInclusive<f64> = 4.0..=24.0;

/// What changes from the middle of the town to its edge.
#[derive(Clone, Copy)]
pub enum Dial {
    Storeys,
    Frontage,
    Depth,
    Terraced,
    Wings,
    Hipped,
    Flat,
    Cellars,
    Chimneys,
    Businesses,
    Signs,
    Lamps,
    Decayed,
}

pub struct Setting {
    pub key: &'static str,
    pub about: &'static str,
    pub range: RangeInclusive<f64>,
    /// In the middle, and at the edge.
    pub usual: [f64; 2],
}

const fn setting(key: &'static str, about: &'static str, range: RangeInclusive<f64>, usual: [f64; 2]) -> Setting {
    Setting { key, about, range, usual }
}

/// In the order of [`Dial`].
pub const DIALS: [Setting; 13] = [
    setting("storeys", "The mean.", 1.0..=12.0, [3.1, 1.2]),
    setting("frontage", "The mean metres along the street.", METRES, [7.5, 9.0]),
    setting("depth", "The mean metres back from the street, without a wing.", METRES, [9.0, 7.0]),
    setting("terraced", "The share that touch the house before.", SHARE, [0.95, 0.05]),
    setting("wings", "The share with a wing.", SHARE, [0.25, 0.5]),
    setting("hipped", "The share with a hipped roof.", SHARE, [0.08, 0.25]),
    setting("flat", "The share with a flat roof.", SHARE, [0.08, 0.02]),
    setting("cellars", "The share with a cellar.", SHARE, [0.35, 0.05]),
    setting("chimneys", "The share with a chimney.", SHARE, [0.9, 0.95]),
    setting("businesses", "The share that are shops, workshops and inns.", SHARE, [0.55, 0.03]),
    setting("signs", "The share of those with a sign.", SHARE, [0.95, 0.7]),
    setting("lamps", "The share with a lamp besides the door's.", SHARE, [0.3, 0.03]),
    setting("decayed", "The share that are neglected or ruined.", SHARE, [0.03, 0.2]),
];

pub struct Recipe {
    pub street: f64,
    dials: [[f64; 2]; DIALS.len()],
}

impl Default for Recipe {
    fn default() -> Self {
        Self { street: USUAL_STREET, dials: DIALS.map(|dial| dial.usual) }
    }
}

impl Recipe {
    pub fn load(path: &Path, faults: &mut Vec<Fault>) -> Option<Self> {
        json::read_file(path, faults, |top| Self::read(&top))
    }

    fn read(top: &Node) -> Option<Self> {
        let fields = top.object(&[["format", "street"].as_slice(), &DIALS.map(|dial| dial.key)].concat())?;
        fields.format(FORMAT)?;
        let street = fields.or("street", USUAL_STREET, |node| node.number(STREET));
        let dials = DIALS.map(|Setting { key, range, usual, .. }| {
            let number = |node: &Node| node.number(range.clone());
            fields.or(key, usual, |node| match node.is_list() {
                true => node.tuple("[middle, edge]", number),
                false => number(node).map(|everywhere| [everywhere; 2]),
            })
        });
        let dials: Vec<[f64; 2]> = dials.into_iter().collect::<Option<_>>()?;
        Some(Self { street: street?, dials: dials.try_into().ok()? })
    }

    /// `outward` is 0 in the middle and 1 at the edge.
    pub fn at(&self, dial: Dial, outward: f64) -> f64 {
        let [middle, edge] = self.dials[dial as usize];
        middle + (edge - middle) * outward
    }

    /// The greater of its two ends.
    pub fn most(&self, dial: Dial) -> f64 {
        self.at(dial, 0.0).max(self.at(dial, 1.0))
    }
}
