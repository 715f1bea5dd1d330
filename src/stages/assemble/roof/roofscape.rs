//! All of a house's roofs, and whatever stands in their way. From these it finds which part of each face shows.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::pitched::{PitchedRoof, knee_height};
use crate::format::shapes::Frame;
use crate::input::kit::Dimensions;
use crate::input::plan::Massing;
use crate::stages::assemble::assembler::{jetty_side, square_extent};
use crate::stages::layout::{Boundary, Layout};
use crate::stages::site::{HouseBlock, Site};
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{self, Edge, Side, Square, Storey};
use crate::support::sorted::{SortedMap, SortedSet};
use crate::support::tolerance::PROBE;

/// How far tiles and ridges may stand above a roof's plane, in metres.
const MAX_COVERING_HEIGHT: f32 = 0.3;
/// The margin for deciding whether a roof crosses a window, in metres. A roof counts up to this far in front of the
/// wall, and is ignored this near the wall's ends.
pub const WINDOW_CLEARANCE: f32 = 0.3;

/// A convex area, as the half-planes that bound it.
pub type HalfPlanes = Vec<Linear>;

/// Which face shows where two faces lie in the same plane.
#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    EarlierWing,
    Both,
}

/// A part of the house's walls, as a solid.
pub struct WallBlock {
    pub outline: Polygon,
    /// The height at which the walls start. Under it the house is open, or is not there.
    pub bottom: f32,
    pub top: f32,
}

/// The geometry of all of one house's roofs.
pub struct Roofscape {
    pub roofs: Vec<PitchedRoof>,
    /// The squares under a flat roof.
    pub flat: SortedSet<Square>,
    /// The house's walls, as solid blocks.
    pub blocks: Vec<WallBlock>,
    /// The squares of attics that have a wall in a gable, as blocks that reach to the top of that wall's storey.
    pub attic_walls: Vec<(Side, WallBlock)>,
    /// The eaves on which dormers stand. Their roofs are the last of `roofs`.
    pub dormers: Vec<Edge>,
    /// For each block of a neighbouring house: the area in plan that belongs to that house, and the height of its
    /// walls.
    neighbours: Vec<(HalfPlanes, f32)>,
    /// The parts of `blocks` that are under flat roofs.
    flat_blocks: Vec<WallBlock>,
    size: Dimensions,
}

impl Roofscape {
    pub fn new(site: &Site, massing: &Massing, layout: &Layout, size: Dimensions) -> Self {
        let mut roofs: Vec<PitchedRoof> = massing.roofs().map(|plan| PitchedRoof::new(plan, massing, size)).collect();
        let is_flat = |&square: &Square| {
            massing.top_wing(square).is_some_and(|wing| !wing.roof.is_pitched())
                && !roofs.iter().any(|roof| {
                    roof.level == massing.storeys(square)
                        && roof.rect.contains(square)
                        && !massing.is_terrace(roof.level, square)
                })
        };
        let flat: SortedSet<Square> = massing.cover().filter(is_flat).collect();
        let mut blocks = wall_blocks(massing, size, massing.cover());
        let flat_blocks = wall_blocks(massing, size, flat.iter().copied());
        let up_to_ceiling = |square: Square| {
            let storey = massing.storeys(square);
            let [min, max] = square_extent(massing, size, storey, square);
            WallBlock {
                outline: Polygon::rectangle(min, max),
                bottom: size.floor_height(storey),
                top: size.floor_height(storey + 1),
            }
        };
        let attics = massing.cover().filter(|&square| massing.is_attic(massing.storeys(square), square));
        let walls = Vec::from_iter(
            attics.flat_map(Square::edges).filter(|&edge| massing.is_outer(massing.storeys(edge.square), edge)),
        );
        let is_dormer = |&edge: &Edge| {
            let storey = massing.storeys(edge.square);
            massing.is_eave(storey, edge) && layout.floors[&storey].boundary(edge) == Some(Boundary::Window)
        };
        let dormers = Vec::from_iter(walls.iter().copied().filter(is_dormer));
        for (index, &edge) in (massing.wings().len()..).zip(&dormers) {
            let main = roofs.iter().find(|roof| Some(roof.wing) == massing.wing(edge.square));
            roofs.extend(main.map(|main| main.dormer(edge, index, massing)));
            blocks.push(up_to_ceiling(edge.square));
        }
        let attic_walls = walls.into_iter().map(|edge| (edge.side, up_to_ceiling(edge.square))).collect();
        let grown = |other: &HouseBlock| {
            (neighbours_share(&other.outline, &blocks, size.eaves + MAX_COVERING_HEIGHT), other.top)
        };
        Self {
            neighbours: site.neighbours.iter().map(grown).collect(),
            roofs,
            flat,
            blocks,
            attic_walls,
            dormers,
            flat_blocks,
            size,
        }
    }

    /// The parts of the face on `side` that show, in plan.
    pub fn visible(&self, roof: &PitchedRoof, side: Side, overhang: f32) -> Vec<Polygon> {
        roof.face(side, overhang).without(&self.hidden(roof, side, overhang, Ties::EarlierWing))
    }

    /// The areas in plan where something else takes the place of the face on `side`.
    pub fn hidden(&self, roof: &PitchedRoof, side: Side, overhang: f32, ties: Ties) -> Vec<HalfPlanes> {
        let height = roof.height(side);
        let mut regions = self.open_cuts(roof, side);
        regions.extend(
            self.blocks.iter().filter(|block| block.top >= roof.eave_height()).map(|block| inside(block, height)),
        );
        for other in self.roofs.iter().filter(|other| other.wing != roof.wing) {
            // The other roof hides this face only where all of its planes are above the face.
            let (coplanar, above): (HalfPlanes, HalfPlanes) =
                other.slopes.iter().map(|&slope| other.height(slope) - height).partition(|gap| gap.is_zero());
            let mut hide = |region: HalfPlanes| regions.push([region, above.clone()].concat());
            if coplanar.is_empty() {
                hide(other.region(|_| 0.0));
            } else if ties == Ties::Both {
                continue;
            } else {
                self.lost_in_one_plane(roof, other, side, overhang).into_iter().for_each(&mut hide);
                if other.wing > roof.wing {
                    continue;
                }
            }
            if other.eave_height() != roof.eave_height() {
                continue;
            }
            // Only this roof's overhang lies under the other roof's eaves, and it must stop at the valley.
            let under_eaves = other.slopes.iter().map(|&eave| -other.inward(eave));
            // Under the other roof's verges, this roof goes on to the gable wall, except for the part that extends into
            // the other wing.
            for border in under_eaves.chain(roof.extensions_into(other)) {
                let region = [other.region(|_| overhang), vec![border]].concat();
                if coplanar.is_empty() {
                    hide(region);
                } else {
                    // The other face is hidden over this wing's walls and eaves, so this face must cover those.
                    outside(region, own_area(roof, side, overhang)).for_each(&mut hide);
                }
            }
        }
        regions
    }

    /// The areas that `roof` leaves to `other`, where their faces on `side` lie in one plane.
    ///
    /// The area over a wing's walls goes to that wing, since a kit's whole roof may overhang by less than its `eaves`.
    /// Where neither wing has a better claim, the earlier one wins.
    fn lost_in_one_plane(&self, roof: &PitchedRoof, other: &PitchedRoof, side: Side, overhang: f32) -> Vec<HalfPlanes> {
        // Two wings whose eaves are in line each keep the eaves in front of their own walls, too.
        let eaves = if other.eave_height() == roof.eave_height() { overhang } else { 0.0 };
        let [own, others] = [roof, other].map(|roof| own_area(roof, side, eaves));
        if other.wing < roof.wing {
            outside(other.region(|_| self.size.eaves), own).chain([others]).collect()
        } else {
            outside(others, own).collect()
        }
    }

    /// The hidden areas whose border leaves a bare edge on the face: those of other houses, of flat roofs, and of the
    /// eaves in front of dormers.
    pub fn open_cuts(&self, roof: &PitchedRoof, side: Side) -> Vec<HalfPlanes> {
        let houses = self.neighbours_of(roof).cloned();
        let flat_blocks = self.flat_blocks.iter().filter(|block| block.top == roof.eave_height());
        let before_dormer = |dormer: &Edge| {
            let along = roof.along(side).plus(-roof.along(side).at(dormer.middle() * self.size.square));
            vec![along.plus(self.size.square / 2.0), (-along).plus(self.size.square / 2.0), -roof.inward(side)]
        };
        // The eaves of a roof that ends beside a dormer reach in front of it too.
        let is_in_eaves = |dormer: &&Edge| {
            let in_line = (-1..=1).map(|steps| dormer.along(steps));
            let mut eaves =
                in_line.filter(|edge| roof.rect.contains(edge.square) && !roof.rect.contains(edge.beyond()));
            roof.is_lined && dormer.side == side && eaves.next().is_some()
        };
        let dormers = self.dormers.iter().filter(is_in_eaves);
        houses
            .chain(flat_blocks.map(|block| inside(block, roof.height(side))))
            .chain(dormers.map(before_dormer))
            .collect()
    }

    /// The areas of the other houses that are tall enough to stand in a roof's way.
    pub fn neighbours_of(&self, roof: &PitchedRoof) -> impl Iterator<Item = &HalfPlanes> {
        let lowest = roof.eave_height() - self.size.eaves * roof.rise(roof.slopes[0]) - MAX_COVERING_HEIGHT;
        self.neighbours.iter().filter(move |(_, top)| *top > lowest).map(|(region, _)| region)
    }

    /// Whether a flat roof covers `square` at the floor height of `level`.
    pub fn has_deck(&self, level: Storey, square: Square) -> bool {
        let middle = square.middle() * self.size.square;
        let is_under = |block: &WallBlock| block.outline.sides().iter().all(|side| side.at(middle) > 0.0);
        self.flat_blocks.iter().any(|block| block.top == self.size.floor_height(level) && is_under(block))
    }

    /// The height of the highest pitched roof over a point.
    pub fn height_at(&self, point: Vec2) -> Option<f32> {
        let over = self.roofs.iter().filter(|roof| roof.region(|_| 0.0).iter().all(|side| side.at(point) >= 0.0));
        over.map(|roof| roof.height_at(point)).reduce(f32::max)
    }

    /// Whether a lower roof passes in front of an outer wall at more than `sill` metres above the wall's foot.
    pub fn crosses(&self, storey: Storey, wall: Frame, sill: f32) -> bool {
        let square = Square::under(wall.to_outer(Vec3::NEG_Z * self.size.square / 2.0).xz() / self.size.square);
        // An attic's own roof is over its walls, and not in front of them.
        let is_over = |roof: &PitchedRoof| roof.level == storey && roof.is_lined && roof.rect.contains(square);
        let mut lower = self.roofs.iter().filter(|roof| roof.level <= storey && !is_over(roof)).peekable();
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
                near.range(roof.height(side))[1] + MAX_COVERING_HEIGHT > wall.origin.y + sill
            })
        })
    }
}

/// The area over a roof's walls, with `eaves` metres more in front of the wall on `side`.
fn own_area(roof: &PitchedRoof, side: Side, eaves: f32) -> HalfPlanes {
    roof.region(|wall| if wall == side { eaves } else { 0.0 })
}

/// The part of `region` that lies outside `area`, as convex areas that may overlap.
fn outside(region: HalfPlanes, area: HalfPlanes) -> impl Iterator<Item = HalfPlanes> {
    area.into_iter().map(move |border| [region.clone(), vec![-border]].concat())
}

/// The walls under some squares' roofs, as few blocks.
fn wall_blocks(massing: &Massing, size: Dimensions, squares: impl Iterator<Item = Square>) -> Vec<WallBlock> {
    let mut alike = SortedMap::<_, Vec<Square>>::new();
    for square in squares {
        let storeys = massing.storeys(square);
        let walled_from =
            (0..storeys).rev().take_while(|&storey| massing.is_indoors(storey, square)).last().unwrap_or(storeys);
        let jetty = jetty_side(massing, storeys, square);
        alike.entry((storeys, massing.is_attic(storeys, square), walled_from, jetty)).or_default().push(square);
    }
    let mut blocks = Vec::new();
    for ((storeys, has_attic, walled_from, _), squares) in alike {
        let bottom = if walled_from == 0 { f32::MIN } else { size.floor_height(walled_from) - size.slab };
        let top = size.floor_height(storeys) + if has_attic { knee_height(massing, size) } else { 0.0 };
        for rect in grid::rectangles(&squares) {
            let [[min, _], [_, max]] = [rect.min, rect.max].map(|square| square_extent(massing, size, storeys, square));
            blocks.push(WallBlock { outline: Polygon::rectangle(min, max), bottom, top });
        }
    }
    blocks
}

/// The area in plan where a plane of this height is inside a block.
fn inside(block: &WallBlock, height: Linear) -> HalfPlanes {
    [block.outline.sides(), vec![Linear::constant(block.top) - height]].concat()
}

/// The widest gap between two polygons along the normal of any of their sides. It is never more than their distance.
fn separation(a: &Polygon, b: &Polygon) -> f32 {
    let gaps = [(a, b), (b, a)]
        .into_iter()
        .flat_map(|(polygon, other)| polygon.sides().into_iter().map(|side| -other.range(side)[1]));
    gaps.fold(f32::NEG_INFINITY, f32::max)
}

/// The area in plan that belongs to a neighbour with this `outline`. `blocks` are this house's walls.
///
/// The outline is grown halfway to this house, so that two eaves over an alley meet and do not cross. That halfway line
/// runs on past the neighbour's corners by `overhang`, so that the eaves in front end there too.
fn neighbours_share(outline: &Polygon, blocks: &[WallBlock], overhang: f32) -> HalfPlanes {
    let gap = blocks.iter().map(|block| separation(&block.outline, outline)).fold(f32::INFINITY, f32::min).max(0.0);
    let sides = outline.sides();
    let mut region: HalfPlanes = sides.iter().map(|side| side.plus(gap / 2.0)).collect();
    if gap / 2.0 >= overhang {
        return region;
    }
    for (index, side) in sides.iter().enumerate() {
        let mut wider = region.clone();
        wider[index] = side.plus(overhang);
        // A side that faces this house is not moved out, however far away it is.
        let mut onward: HalfPlanes = wider.iter().map(|side| side.plus(-PROBE)).collect();
        onward[index] = side.plus(2.0 * overhang);
        if blocks.iter().all(|block| block.outline.within(&onward).is_empty()) {
            region = wider;
        }
    }
    region
}
