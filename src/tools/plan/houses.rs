//! One house for a lot, by the recipe. Its front is its south wall, and its north-west square is `[0, 0]`.

use super::recipe::{Dial, Recipe};
use crate::input::plan::{RoofShape, Use};
use crate::stages::layout::Scale;
use crate::support::grid::{Axis, Rect, Square, Storey};
use crate::tools::town_plans::sketch::{Dice, Wing, Wishes};

/// Of the businesses.
const INNS: f64 = 0.12;
const WORKSHOPS: f64 = 0.25;
/// Metres.
const WING_WIDTH: f64 = 4.0;

pub struct Lot<'a> {
    pub recipe: &'a Recipe,
    pub scale: Scale,
    pub dice: Dice,
    /// 0 in the middle of the town, and 1 at its edge.
    pub outward: f64,
    pub is_on_main: bool,
}

fn block(at: Square, [width, depth]: [i32; 2]) -> Rect {
    Rect { min: at, max: Square::new(at.x + width - 1, at.z + depth - 1) }
}

impl Lot<'_> {
    fn dial(&self, dial: Dial) -> f64 {
        self.recipe.at(dial, self.outward)
    }

    pub fn has(&self, dial: Dial) -> bool {
        self.dice.and(dial as usize).share("has") < self.dial(dial)
    }

    fn squares(&self, metres: f64) -> i32 {
        ((metres / f64::from(self.scale.square)).round() as i32).max(2)
    }

    /// Its size, and then the smaller ones that a corner lot may need. Each has room for a stair.
    pub fn sizes(&self) -> Vec<[i32; 2]> {
        let more = if self.purpose() == Use::Inn { 1.3 } else { 1.0 };
        let side =
            |dial| self.squares(more * self.dial(dial) * self.dice.and(dial as usize).between("size", 0.78, 1.25));
        let (run, least) = (self.scale.stair_run, self.squares(6.0));
        let [width, depth] = [side(Dial::Frontage), side(Dial::Depth)];
        let sizes =
            [[width, depth], [width.min(least + 1), depth], [width.min(least), depth], [width, depth.min(least)]];
        sizes.map(|[width, depth]| [width, if width < run { depth.max(run) } else { depth }]).into()
    }

    pub fn purpose(&self) -> Use {
        let share = self.dial(Dial::Businesses);
        let share = if self.is_on_main { share + share * (1.0 - share) } else { share * share.max(0.6) };
        match self.dice.share("use") / share {
            draw if draw < INNS => Use::Inn,
            draw if draw < INNS + WORKSHOPS => Use::Workshop,
            draw if draw < 1.0 => Use::Shop,
            _ => Use::Home,
        }
    }

    pub fn condition(&self) -> f64 {
        let [least, most] = if self.has(Dial::Decayed) { [0.0, 0.45] } else { [0.7, 1.15] };
        self.dice.between("condition", least, most).min(1.0)
    }

    pub fn wishes(&self) -> Wishes {
        Wishes {
            cellar: self.has(Dial::Cellars),
            chimney: self.has(Dial::Chimneys),
            sign: self.purpose() != Use::Home && self.has(Dial::Signs),
            lamp: self.has(Dial::Lamps),
        }
    }

    pub fn main_wing(&self, size: [i32; 2], is_terraced: bool) -> Wing {
        // It rounds up as often as the mean asks.
        let storeys = (self.dial(Dial::Storeys) + self.dice.share("storeys")) as Storey;
        let roof = match self.dice.share("roof") * (self.dial(Dial::Flat) + self.dial(Dial::Hipped)).max(1.0) {
            draw if draw < self.dial(Dial::Flat) => RoofShape::Flat,
            draw if draw < self.dial(Dial::Flat) + self.dial(Dial::Hipped) => RoofShape::Hip,
            _ => RoofShape::Gable,
        };
        // A terrace mixes gables and eaves on the street.
        let is_turned = is_terraced && roof == RoofShape::Gable && (size[0] - size[1]).abs() <= 1;
        let ridge = is_turned.then(|| [Axis::X, Axis::Z][self.dice.index("ridge", 2)]);
        Wing { rect: block(Square::new(0, 0), size), storeys, roof, ridge }
    }

    /// Behind the house, or beside one that stands free.
    pub fn second_wing(&self, main: Wing, is_terraced: bool) -> Option<Wing> {
        let [width, depth] = [Axis::X, Axis::Z].map(|axis| main.rect.length(axis));
        let (narrow, long) = (self.squares(WING_WIDTH), self.squares(self.dice.between("wing", 4.0, 7.0)));
        let rect = match self.dice.index("wing side", if is_terraced { 2 } else { 4 }) {
            end @ 0..2 if width > narrow => block(Square::new(end as i32 * (width - narrow), -long), [narrow, long]),
            2.. if depth > narrow => block(Square::new(width, 0), [long, (depth - 1).min(narrow + 1)]),
            _ => return None,
        };
        let storeys = (main.storeys - self.dice.index("wing storeys", 3) as Storey).max(1);
        let roof = if main.roof == RoofShape::Hip { RoofShape::Hip } else { RoofShape::Gable };
        let is_flat = main.roof == RoofShape::Flat || (storeys < main.storeys && self.has(Dial::Flat));
        let ridge = Some(if rect.min.z < 0 { Axis::Z } else { Axis::X });
        self.has(Dial::Wings).then_some(Wing {
            rect,
            storeys,
            roof: if is_flat { RoofShape::Flat } else { roof },
            ridge,
        })
    }
}
