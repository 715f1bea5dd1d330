//! All of a house's roofs and what stands in their way: which part of each face shows.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3Swizzles};

use super::solid::Roof;

use crate::format::shapes::Frame;
use crate::input::kit::Dimensions;
use crate::input::plan::RoofShape;
use crate::stages::site::{Block, Site};
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{self, Side, Square, Storey};
use crate::support::tolerance::PROBE;

// Metres.
/// How far tiles and ridges may stand above a roof's plane.
const COVERING: f32 = 0.3;
/// How far in front of a window, and how near its wall's ends, a roof counts as crossing it.
const WINDOW_CLEARANCE: f32 = 0.3;

/// A convex part of the plan, as half-planes.
pub type Region = Vec<Linear>;

/// Who has the parts where two faces lie in one plane.
#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    EarlierWing,
    Both,
}

pub struct Roofscape {
    pub roofs: Vec<Roof>,
    /// The squares under a flat roof.
    pub flat: BTreeSet<Square>,
    /// The house's own walls.
    pub blocks: Vec<Block>,
    /// The parts of the plan that other houses' roofs may take, and the tops of their walls.
    neighbours: Vec<(Region, f32)>,
    /// The blocks under flat roofs.
    terraces: Vec<Block>,
    size: Dimensions,
}

impl Roofscape {
    pub fn new(site: &Site, size: Dimensions) -> Self {
        let (plan, massing) = (&site.plan, &site.plan.massing);
        let roofs: Vec<Roof> = (0..plan.wings.len()).filter_map(|wing| Roof::of_wing(plan, wing, size)).collect();
        let is_flat = |&square: &Square| {
            massing.wing(square).is_some_and(|wing| plan.wings[wing].roof == RoofShape::Flat)
                && !roofs.iter().any(|roof| roof.level == massing.storeys(square) && roof.rect.contains(square))
        };
        let (flat, solid): (BTreeSet<Square>, _) = (massing.squares(0).filter(is_flat).collect(), massing.blocks());
        let block =
            |rect: grid::Rect, storeys| Block { outline: rect.outline(size.square), top: size.floor_height(storeys) };
        let blocks: Vec<Block> = solid.iter().map(|&(rect, storeys)| block(rect, storeys)).collect();
        let terraces = (solid.into_iter())
            .flat_map(|(rect, storeys)| {
                let squares: Vec<_> = rect.squares().filter(|square| flat.contains(square)).collect();
                grid::rectangles(&squares).into_iter().map(move |rect| block(rect, storeys))
            })
            .collect();
        let grown = |other: &Block| (neighbours_share(&other.outline, &blocks, size.eaves + COVERING), other.top);
        Self { neighbours: site.neighbours.iter().map(grown).collect(), roofs, flat, blocks, terraces, size }
    }

    /// The parts of a face that show.
    pub fn visible(&self, roof: &Roof, side: Side, overhang: f32) -> Vec<Polygon> {
        roof.face(side, overhang).without(&self.hidden(roof, side, overhang, Ties::EarlierWing))
    }

    /// The regions where something else takes a face's place.
    pub fn hidden(&self, roof: &Roof, side: Side, overhang: f32, ties: Ties) -> Vec<Region> {
        let height = roof.height(side);
        let mut regions = self.open_cuts(roof, side);
        regions.extend(
            self.blocks.iter().filter(|block| block.top >= roof.eave_height()).map(|block| inside(block, height)),
        );
        for other in self.roofs.iter().filter(|other| other.wing != roof.wing) {
            let (level, above): (Region, Region) =
                other.slopes.iter().map(|&slope| other.height(slope) - height).partition(|gap| gap.is_zero());
            let mut hide = |region: Region| regions.push([region, above.clone()].concat());
            if !level.is_empty() && (ties == Ties::Both || other.wing > roof.wing) {
                continue;
            }
            hide(other.region(|_| if level.is_empty() { 0.0 } else { self.size.eaves }));
            if other.level != roof.level {
                continue;
            }
            // Under the other's eaves there is only this roof's overhang, which must stop at the valley. Under
            // its verges this roof goes on to the gable wall, but for the part that runs on into it.
            for &eave in &other.slopes {
                hide([other.region(|_| overhang), vec![-other.inward(eave)]].concat());
            }
            for extension in roof.extensions() {
                hide([other.region(|_| overhang), vec![extension]].concat());
            }
        }
        regions
    }

    /// The hidden regions whose border leaves the face's edge in the open: other houses, and flat roofs.
    pub fn open_cuts(&self, roof: &Roof, side: Side) -> Vec<Region> {
        let houses = self.neighbours_of(roof).cloned();
        let terraces = self.terraces.iter().filter(|block| block.top == roof.eave_height());
        houses.chain(terraces.map(|block| inside(block, roof.height(side)))).collect()
    }

    /// The other houses that are tall enough to stand in a roof's way.
    pub fn neighbours_of(&self, roof: &Roof) -> impl Iterator<Item = &Region> {
        let lowest = roof.eave_height() - self.size.eaves * self.size.slope - COVERING;
        self.neighbours.iter().filter(move |(_, top)| *top > lowest).map(|(region, _)| region)
    }

    pub fn has_deck(&self, level: Storey, square: Square) -> bool {
        let middle = square.middle() * self.size.square;
        let is_under = |block: &Block| block.outline.sides().iter().all(|side| side.at(middle) > 0.0);
        self.terraces.iter().any(|block| block.top == self.size.floor_height(level) && is_under(block))
    }

    /// The height of the highest pitched roof over a point.
    pub fn height_at(&self, point: Vec2) -> Option<f32> {
        let over = self.roofs.iter().filter(|roof| roof.region(|_| 0.0).iter().all(|side| side.at(point) >= 0.0));
        over.map(|roof| roof.height_at(point)).reduce(f32::max)
    }

    /// Whether a lower roof reaches above `sill` in front of an outer wall.
    pub fn crosses(&self, storey: Storey, wall: Frame, sill: f32) -> bool {
        let mut lower = self.roofs.iter().filter(|roof| roof.level <= storey).peekable();
        if lower.peek().is_none() {
            return false;
        }
        let half = self.size.square / 2.0 - WINDOW_CLEARANCE.min(self.size.square / 8.0);
        let [a, b] =
            [[-half, 0.0, PROBE], [half, 0.0, WINDOW_CLEARANCE]].map(|corner| wall.to_outer(corner.into()).xz());
        let front = Polygon::rectangle(a, b).sides();
        lower.any(|roof| {
            roof.slopes.iter().any(|&side| {
                let near = roof.face(side, self.size.eaves).within(&front);
                near.range(roof.height(side))[1] + COVERING > wall.origin.y + sill
            })
        })
    }
}

/// Where a surface of this height is inside a block.
fn inside(block: &Block, height: Linear) -> Region {
    [block.outline.sides(), vec![Linear::constant(block.top) - height]].concat()
}

/// The widest gap along any side's normal: no more than the distance between the two.
fn separation(a: &Polygon, b: &Polygon) -> f32 {
    let gaps =
        [(a, b), (b, a)].into_iter().flat_map(|(own, other)| own.sides().into_iter().map(|side| -other.range(side)[1]));
    gaps.fold(f32::NEG_INFINITY, f32::max)
}

/// The part of the plan that is a neighbour's: its block, grown halfway to this house, so that two eaves over an alley meet
/// and do not cross. That line runs on past its corners by `overhang`, so that the eaves in front end there too.
fn neighbours_share(outline: &Polygon, own: &[Block], overhang: f32) -> Region {
    let gap = own.iter().map(|own| separation(&own.outline, outline)).fold(f32::INFINITY, f32::min).max(0.0);
    let sides = outline.sides();
    let mut region: Region = sides.iter().map(|side| side.plus(gap / 2.0)).collect();
    for (index, side) in sides.iter().enumerate().filter(|_| gap / 2.0 < overhang) {
        let mut wider = region.clone();
        wider[index] = side.plus(overhang);
        // A side that faces this house stays, however far it is.
        let mut onward: Region = wider.iter().map(|side| side.plus(-PROBE)).collect();
        onward[index] = side.plus(2.0 * overhang);
        if own.iter().all(|own| own.outline.within(&onward).is_empty()) {
            region = wider;
        }
    }
    region
}
