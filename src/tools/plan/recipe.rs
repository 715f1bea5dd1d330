//! The recipe file, which sets the mix of houses in a grown town.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::input::json::{self, Node};
use crate::input::kit::Paint;
use crate::support::fault::Fault;

pub const FORMAT: u32 = 1;
/// The widths that a lane may have, in metres from house to house.
pub const STREET_WIDTHS: RangeInclusive<f64> = 4.0..=30.0;
pub const DEFAULT_STREET_WIDTH: f64 = 7.0;

/// The range of a parameter that is a share of the houses.
const SHARE: RangeInclusive<f64> = 0.0..=1.0;
/// The range of a parameter that is a side of a house, in metres.
const METRES: RangeInclusive<f64> = 4.0..=24.0;

/// A value of the recipe that can change from the middle of the town to its edge.
///
/// The position of a variant also keys its random draws, so a new variant goes last.
#[derive(Clone, Copy)]
pub enum Parameter {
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
    Attics,
    Jetties,
    Porches,
    Balconies,
    Tenements,
    Barns,
}

/// How one parameter is written in a recipe file.
pub struct ParameterSpec {
    pub key: &'static str,
    /// The parameter's description in the JSON schema.
    #[cfg_attr(not(feature = "testing"), expect(dead_code, reason = "the tests derive the schema"))]
    pub description: &'static str,
    pub range: RangeInclusive<f64>,
    /// The default values in the middle of the town and at its edge.
    pub defaults: [f64; 2],
}

const fn spec(
    key: &'static str,
    description: &'static str,
    range: RangeInclusive<f64>,
    defaults: [f64; 2],
) -> ParameterSpec {
    ParameterSpec { key, description, range, defaults }
}

/// Every parameter, in the order of the variants of [`Parameter`].
pub const PARAMETERS: [ParameterSpec; 19] = [
    spec("storeys", "The mean.", 1.0..=12.0, [3.1, 1.2]),
    spec("frontage", "The mean metres along the street.", METRES, [7.5, 9.0]),
    spec("depth", "The mean metres back from the street, without a wing.", METRES, [9.0, 7.0]),
    spec("terraced", "The share that touch the house before.", SHARE, [0.95, 0.05]),
    spec("wings", "The share with a wing.", SHARE, [0.25, 0.5]),
    spec("hipped", "The share with a hipped roof.", SHARE, [0.08, 0.25]),
    spec("flat", "The share with a flat roof.", SHARE, [0.08, 0.02]),
    spec("cellars", "The share with a cellar.", SHARE, [0.35, 0.05]),
    spec("chimneys", "The share with a chimney.", SHARE, [0.9, 0.95]),
    spec("businesses", "The share that are shops, workshops and inns.", SHARE, [0.55, 0.03]),
    spec("signs", "The share of those with a sign.", SHARE, [0.95, 0.7]),
    spec("lamps", "The share with a lamp besides the door's.", SHARE, [0.3, 0.03]),
    spec("decayed", "The share that are neglected or ruined.", SHARE, [0.03, 0.2]),
    spec("attics", "The share of pitched roofs with an attic.", SHARE, [0.2, 0.35]),
    spec("jetties", "The share of houses of several storeys that overhang the street.", SHARE, [0.45, 0.05]),
    spec("porches", "The share of detached houses with a porch.", SHARE, [0.2, 0.3]),
    spec("balconies", "The share of houses of several storeys with a balcony.", SHARE, [0.12, 0.08]),
    spec("tenements", "The share of homes of three storeys or more that are flats.", SHARE, [0.2, 0.1]),
    spec("barns", "The share that are barns and warehouses.", SHARE, [0.01, 0.07]),
];

/// The values of a recipe file, with defaults for those that it leaves out.
pub struct Recipe {
    /// The width of a lane, in metres.
    pub street: f64,
    /// Whether the town has a market hall, a church, an inn with a yard and a tower, as far as its size calls for them.
    pub has_landmarks: bool,
    /// Whether a low wing may have a shed roof or a terrace.
    pub has_lean_tos: bool,
    /// The paints that the houses are given. Without any, they are left to the kit's palette.
    pub paints: Vec<Paint>,
    /// The value of each parameter in the middle of the town and at its edge.
    values: [[f64; 2]; PARAMETERS.len()],
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            street: DEFAULT_STREET_WIDTH,
            has_landmarks: true,
            has_lean_tos: true,
            paints: Vec::new(),
            values: PARAMETERS.map(|spec| spec.defaults),
        }
    }
}

impl Recipe {
    pub fn load(path: &Path, faults: &mut Vec<Fault>) -> Option<Self> {
        json::read_file(path, faults, |top| Self::read(&top))
    }

    fn read(top: &Node) -> Option<Self> {
        let fields = top.object(
            &[["format", "street", "landmarks", "palette"].as_slice(), &PARAMETERS.map(|spec| spec.key)].concat(),
        )?;
        fields.format(FORMAT)?;
        let street = fields.or("street", DEFAULT_STREET_WIDTH, |node| node.number(STREET_WIDTHS));
        let has_landmarks = fields.or("landmarks", true, Node::boolean);
        let paints = fields.or("palette", Vec::new(), Paint::read_list);
        let values = PARAMETERS.map(|spec| {
            let number = |node: &Node| node.number(spec.range.clone());
            fields.or(spec.key, spec.defaults, |node| {
                if node.is_list() {
                    node.tuple("[middle, edge]", number)
                } else {
                    number(node).map(|everywhere| [everywhere; 2])
                }
            })
        });
        let values: Vec<[f64; 2]> = values.into_iter().collect::<Option<_>>()?;
        Some(Self {
            street: street?,
            has_landmarks: has_landmarks?,
            has_lean_tos: true,
            paints: paints?,
            values: values.try_into().ok()?,
        })
    }

    /// The recipe without its landmarks and the forms and uses that need the `programme` layout.
    pub fn with_plain_houses(mut self) -> Self {
        self.values[Parameter::Attics as usize..].fill([0.0; 2]);
        Self { has_landmarks: false, has_lean_tos: false, ..self }
    }

    /// A parameter's value at `outward`, which is 0 in the middle of the town and 1 at its edge.
    pub fn at(&self, parameter: Parameter, outward: f64) -> f64 {
        let [middle, edge] = self.values[parameter as usize];
        middle + (edge - middle) * outward
    }

    /// A parameter's greatest value anywhere in the town.
    pub fn max(&self, parameter: Parameter) -> f64 {
        self.at(parameter, 0.0).max(self.at(parameter, 1.0))
    }
}
