//! Chooses the house for one lot, by the recipe.
//!
//! In the house's frame, its front is the south wall, and the north-west square of its main wing is `[0, 0]`.

use super::recipe::{Parameter, Recipe};
use crate::input::plan::{RoofShape, Sides, Use};
use crate::stages::layout::Scale;
use crate::support::grid::{Axis, Square, Storey};
use crate::tools::town_plans::draft::{DraftWing, WantedParts, rect_at, shipped_use};
use crate::tools::town_plans::rng::KeyedRng;

/// The share of businesses that are inns.
const INN_SHARE: f64 = 0.12;
/// The share of businesses that are workshops. Businesses that are neither inns nor workshops are shops.
const WORKSHOP_SHARE: f64 = 0.25;
/// The factor by which an inn is wider and deeper than another house.
const INN_SCALE: f64 = 1.3;
/// The factor by which flats, a barn and a warehouse are wider than another house.
const BLOCK_SCALE: f64 = 1.7;
/// A lot that is farther out than this gets a barn, and one that is nearer the middle gets a warehouse.
const BARNS_FROM: f64 = 0.6;
/// The least span of a roof that has room for an attic, in metres.
const MIN_ATTIC_SPAN: f64 = 6.0;
/// The share of the wings of one storey behind a taller house that have a shed roof.
const LEAN_TO_SHARE: f64 = 0.4;
/// The side, in metres, that a house may shrink to on a corner lot.
const CORNER_LOT_SIDE: f64 = 6.0;
/// The width of a second wing, in metres.
const WING_WIDTH: f64 = 4.0;

/// A place for one house beside a street.
pub struct Lot<'a> {
    pub recipe: &'a Recipe,
    pub scale: Scale,
    pub rng: KeyedRng,
    /// How far out the lot lies: 0 in the middle of the town, and 1 at its edge.
    pub outward: f64,
    /// Whether the lot is on a main road or on the market square, and not on a lane.
    pub is_on_main_street: bool,
}

impl Lot<'_> {
    fn value(&self, parameter: Parameter) -> f64 {
        self.recipe.at(parameter, self.outward)
    }

    /// Draws whether this house is among the share of houses that a parameter gives.
    pub fn has(&self, parameter: Parameter) -> bool {
        self.rng.nth(parameter as usize).fraction("has") < self.value(parameter)
    }

    /// Rounds a length to whole squares, and to no fewer than two.
    fn squares(&self, metres: f64) -> i32 {
        ((metres / f64::from(self.scale.square)).round() as i32).max(2)
    }

    /// The sizes to try for the main wing, in squares. Each has room for a stair.
    ///
    /// The first is the size that the recipe asks for. The rest are smaller, for a corner lot.
    pub fn sizes(&self) -> [[i32; 2]; 4] {
        let scales = match self.purpose() {
            Use::Inn => [INN_SCALE; 2],
            Use::Named(_) => [BLOCK_SCALE, 1.1],
            _ => [1.0; 2],
        };
        let [width, depth] = [(Parameter::Frontage, scales[0]), (Parameter::Depth, scales[1])].map(|(side, scale)| {
            let variation = self.rng.nth(side as usize).between("size", 0.78, 1.25);
            self.squares(scale * self.value(side) * variation)
        });
        let small = self.squares(CORNER_LOT_SIDE);
        let sizes =
            [[width, depth], [width.min(small + 1), depth], [width.min(small), depth], [width, depth.min(small)]];
        // Flats and barns keep their size, since a corner lot is too small for them.
        let sizes = if let Use::Named(_) = self.purpose() { [[width, depth]; 4] } else { sizes };
        let stair_run = self.scale.stair_run;
        sizes.map(|[width, depth]| [width, if width < stair_run { depth.max(stair_run) } else { depth }])
    }

    pub fn purpose(&self) -> Use {
        // Businesses gather on the main streets, and are rarer in the lanes.
        let mean = self.value(Parameter::Businesses);
        let share = if self.is_on_main_street { mean + mean * (1.0 - mean) } else { mean * mean.max(0.6) };
        match self.rng.fraction("use") / share {
            draw if draw < INN_SHARE => Use::Inn,
            draw if draw < INN_SHARE + WORKSHOP_SHARE => Use::Workshop,
            draw if draw < 1.0 => Use::Shop,
            _ if self.has(Parameter::Barns) => {
                shipped_use(if self.outward > BARNS_FROM { "barn" } else { "warehouse" })
            }
            _ if self.storeys() >= 3 && self.has(Parameter::Tenements) => shipped_use("flats"),
            _ => Use::Home,
        }
    }

    fn is_store(&self) -> bool {
        matches!(self.purpose(), Use::Named(_)) && self.has(Parameter::Barns)
    }

    fn storeys(&self) -> Storey {
        // Adding a random fraction before rounding down gives whole storeys with the recipe's mean.
        (self.value(Parameter::Storeys) + self.rng.fraction("storeys")) as Storey
    }

    pub fn condition(&self) -> f64 {
        // The range reaches past 1, so that a good share of the houses are in perfect condition.
        let [min, max] = if self.has(Parameter::Decayed) { [0.0, 0.45] } else { [0.7, 1.15] };
        self.rng.between("condition", min, max).min(1.0)
    }

    pub fn wanted_parts(&self) -> WantedParts {
        WantedParts {
            cellar: self.has(Parameter::Cellars),
            chimney: self.has(Parameter::Chimneys) && !self.is_store(),
            double_door: self.is_store(),
            sign: matches!(self.purpose(), Use::Shop | Use::Workshop | Use::Inn) && self.has(Parameter::Signs),
            lamp: self.has(Parameter::Lamps),
        }
    }

    pub fn main_wing(&self, size: [i32; 2], is_terraced: bool) -> DraftWing {
        let storeys = self.storeys();
        let rect = rect_at(Square::new(0, 0), size);
        if self.purpose() == shipped_use("barn") {
            return DraftWing { is_tall: true, ..DraftWing::new(rect, 1, RoofShape::Gable) };
        }
        let flat_share = self.value(Parameter::Flat);
        let flat_or_hipped_share = flat_share + self.value(Parameter::Hipped);
        let roof = match self.rng.fraction("roof") * flat_or_hipped_share.max(1.0) {
            draw if draw < flat_share => RoofShape::Flat,
            draw if draw < flat_or_hipped_share => RoofShape::Hip,
            _ => RoofShape::Gable,
        };
        // In a terrace, some houses turn a gable to the street and others their eaves.
        let has_random_ridge = is_terraced && roof == RoofShape::Gable && (size[0] - size[1]).abs() <= 1;
        let ridge = has_random_ridge.then(|| [Axis::X, Axis::Z][self.rng.index("ridge", 2)]);
        let has_room_for_attic = roof == RoofShape::Gable && size[0].min(size[1]) >= self.squares(MIN_ATTIC_SPAN);
        DraftWing {
            ridge,
            has_attic: has_room_for_attic && self.has(Parameter::Attics) && !matches!(self.purpose(), Use::Named(_)),
            has_jetty: storeys > 1 && self.has(Parameter::Jetties) && !self.has_porch(is_terraced),
            ..DraftWing::new(rect, storeys, roof)
        }
    }

    pub fn has_porch(&self, is_terraced: bool) -> bool {
        !is_terraced && self.has(Parameter::Porches) && !self.is_store()
    }

    /// The porch in front of the house, if it has one. Its roof may be the balcony of the storey above.
    pub fn porch(&self, main: DraftWing, is_terraced: bool) -> Option<DraftWing> {
        let frontage = main.rect.length(Axis::X);
        let width = (2 + self.rng.index("porch width", 2) as i32).min(frontage);
        let rect = rect_at(Square::new((frontage - width) / 2, main.rect.max.z + 1), [width, 1]);
        let roof = if main.storeys > 1 && self.rng.fraction("porch roof") < 0.5 {
            RoofShape::Terrace
        } else {
            RoofShape::Shed
        };
        self.has_porch(is_terraced).then_some(DraftWing { sides: Sides::Open, ..DraftWing::new(rect, 1, roof) })
    }

    /// The balcony at the back of the house, if it has one.
    pub fn balcony(&self, main: DraftWing) -> Option<DraftWing> {
        let rect = rect_at(Square::new((main.rect.length(Axis::X) - 2) / 2, -1), [2, 1]);
        let is_wanted =
            main.storeys > 1 && self.has(Parameter::Balconies) && !self.has(Parameter::Wings) && !self.is_store();
        is_wanted.then_some(DraftWing { lowest: 1, ..DraftWing::new(rect, 1, RoofShape::Terrace) })
    }

    /// The house's second wing, if it has one. The wing stands behind the house, or beside a detached house.
    pub fn second_wing(&self, main: DraftWing, is_terraced: bool) -> Option<DraftWing> {
        if !self.has(Parameter::Wings) {
            return None;
        }
        let [width, depth] = [Axis::X, Axis::Z].map(|axis| main.rect.length(axis));
        let narrow = self.squares(WING_WIDTH);
        let long = self.squares(self.rng.between("wing", 4.0, 7.0));
        let rect = match self.rng.index("wing side", if is_terraced { 2 } else { 4 }) {
            // The wing stands behind the west end or the east end of the house.
            end @ 0..2 if width > narrow => rect_at(Square::new(end as i32 * (width - narrow), -long), [narrow, long]),
            // The wing stands to the east of the house.
            2.. if depth > narrow => rect_at(Square::new(width, 0), [long, (depth - 1).min(narrow + 1)]),
            _ => return None,
        };
        let storeys = (main.storeys - self.rng.index("wing storeys", 3) as Storey).max(1);
        let roof = if storeys < main.storeys && self.has(Parameter::Flat) { RoofShape::Flat } else { main.roof };
        let ridge = if rect.min.z < 0 { Axis::Z } else { Axis::X };
        if self.recipe.has_lean_tos && storeys < main.storeys {
            if roof == RoofShape::Flat {
                return Some(DraftWing::new(rect, storeys, RoofShape::Terrace));
            }
            if storeys == 1 && self.rng.fraction("lean-to") < LEAN_TO_SHARE {
                return Some(DraftWing { ridge: Some(ridge), ..DraftWing::new(rect, storeys, RoofShape::Shed) });
            }
        }
        Some(DraftWing { ridge: Some(ridge), ..DraftWing::new(rect, storeys, roof) })
    }
}
