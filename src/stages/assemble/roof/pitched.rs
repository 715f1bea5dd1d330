//! One wing's pitched roof, as planes over a rectangle.

use glam::Vec2;

use crate::input::kit::Dimensions;
use crate::input::plan::{Massing, RoofPlan, RoofShape, Wing};
use crate::stages::assemble::assembler::rect_extent;
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::{Axis, Edge, Rect, Side, Storey};

/// The least distance from a roof's plane down to a sloping ceiling, in metres. The rafters of most kits stay above it.
const MIN_LINING_DEPTH: f32 = 0.2;
/// The height of an attic's ceiling at [`HEADROOM_DISTANCE`] from its eaves, in metres.
const HEADROOM: f32 = 2.1;
const HEADROOM_DISTANCE: f32 = 0.7;
/// The height of the lowest knee wall, in metres. It is higher than a stair's rail.
const MIN_KNEE_HEIGHT: f32 = 1.0;
/// The pitch of a shed roof whose wing gives none, in degrees. At a kit's pitch, one slope over a whole wing would rise
/// higher than the wall that it leans on.
const SHED_PITCH: f64 = 18.0;

/// The geometry of one wing's pitched roof. Its methods take and give metres, and its polygons are in plan.
#[derive(Clone, Debug)]
pub struct PitchedRoof {
    /// The wing's index in the plan. Where two roofs lie in one plane, the earlier wing's shows.
    pub wing: usize,
    pub shape: RoofShape,
    pub ridge: Axis,
    /// The storey whose floor the eaves are level with.
    pub level: Storey,
    /// The rectangle round the squares that belong to the wing.
    pub wing_rect: Rect,
    /// The rectangle that the roof covers: `wing_rect`, and any extension into the roof of the next wing.
    pub rect: Rect,
    /// The sides that slope. The other sides are gables.
    pub slopes: Vec<Side>,
    /// Whether an attic or a tall room reaches up to the roof.
    pub is_lined: bool,
    /// The rise for each metre of the plane on each side.
    rises: [f32; 4],
    eave_height: f32,
    /// The north-west and south-east corners of the walls under `rect`. A jetty moves one side out.
    pub extent: [Vec2; 2],
    size: Dimensions,
}

/// How far under a roof's plane a sloping ceiling is, in metres.
pub fn lining_depth(size: Dimensions) -> f32 {
    size.slab.max(MIN_LINING_DEPTH)
}

/// A wing's rise for each metre of run.
pub fn roof_rise(wing: &Wing, size: Dimensions) -> f32 {
    let pitch = wing.pitch.or((wing.roof == RoofShape::Shed).then_some(SHED_PITCH));
    pitch.map_or(size.slope, |degrees| libm::tan(degrees.to_radians()) as f32)
}

/// The height of the knee walls that raise the eaves of a house's attics over their floors.
///
/// A body must be able to stand in the middle of a square by the eaves, so that stairs and passages work there. The roof
/// must also reach the height of a storey within that square, where a dormer's roof meets it.
pub fn knee_height(massing: &Massing, size: Dimensions) -> f32 {
    let least_rise =
        massing.wings().iter().filter(|wing| wing.has_attic).map(|wing| roof_rise(wing, size)).fold(f32::MAX, f32::min);
    let for_headroom = HEADROOM + lining_depth(size) - least_rise * HEADROOM_DISTANCE.min(size.square / 2.0);
    for_headroom.max(size.storey - least_rise * size.square).max(MIN_KNEE_HEIGHT).min(size.storey)
}

/// The height at which a wing's roof meets its walls, in metres.
pub fn eave_height(wing: &Wing, massing: &Massing, size: Dimensions) -> f32 {
    size.floor_height(wing.storeys) + if wing.has_attic { knee_height(massing, size) } else { 0.0 }
}

impl PitchedRoof {
    pub fn new(plan: RoofPlan, massing: &Massing, size: Dimensions) -> Self {
        let RoofPlan { wing: index, ridge, wing_rect, rect, slopes } = plan;
        let wing = &massing.wings()[index];
        let mut rises = [roof_rise(wing, size); 4];
        for &(side, like) in &slopes {
            rises[side as usize] = roof_rise(&massing.wings()[like], size);
        }
        Self {
            wing: index,
            shape: wing.roof,
            ridge,
            level: wing.storeys,
            wing_rect,
            rect,
            slopes: slopes.into_iter().map(|(side, _)| side).collect(),
            is_lined: wing.has_attic || wing.is_tall,
            rises,
            eave_height: eave_height(wing, massing, size),
            extent: rect_extent(rect, wing.jetty, size),
            size,
        }
    }

    /// The roof of a dormer on one edge of this roof's eaves. `index` is a number that no wing has.
    ///
    /// The dormer's walls are a storey high. Its roof runs back into this one, and ends in a hip.
    pub fn dormer(&self, edge: Edge, index: usize, massing: &Massing) -> Self {
        let inward = edge.side.opposite();
        let is_deep = self.rect.length(edge.side.axis()) > 2 && self.shape != RoofShape::Shed;
        let rect = Rect::from(edge.square).joined(edge.square.steps(inward, i32::from(is_deep)).into());
        let jetty = Some(edge.side).filter(|_| massing.is_jettied(self.level, edge));
        Self {
            wing: index,
            shape: RoofShape::Gable,
            ridge: edge.side.axis(),
            level: self.level + 1,
            wing_rect: edge.square.into(),
            rect,
            slopes: Side::ALL.into_iter().filter(|&side| side != edge.side).collect(),
            is_lined: false,
            rises: [self.rise(edge.side).min(self.size.slope); 4],
            eave_height: self.size.floor_height(self.level + 1),
            extent: rect_extent(rect, jetty, self.size),
            size: self.size,
        }
    }

    pub fn eave_height(&self) -> f32 {
        self.eave_height
    }

    /// The rise for each metre of the plane on one side.
    pub fn rise(&self, side: Side) -> f32 {
        self.rises[side as usize]
    }

    /// How much steeper than the kit's roofs the plane on one side is.
    pub fn steepness(&self, side: Side) -> f32 {
        self.rise(side) / self.size.slope
    }

    /// How much longer than its squares the roof is along an axis.
    pub fn stretch(&self, axis: Axis) -> f32 {
        let [min, max] = self.rect.in_metres(self.size.square);
        let stretch = (self.extent[1] - self.extent[0]) / (max - min);
        if axis == Axis::X { stretch.x } else { stretch.y }
    }

    pub fn gables(&self) -> impl Iterator<Item = Side> {
        Side::ALL.into_iter().filter(|side| !self.slopes.contains(side))
    }

    /// The middle of the wall on one side.
    pub fn wall_middle(&self, side: Side) -> Vec2 {
        wall_middle(self.extent, side)
    }

    /// The distance in from the wall on one side.
    pub fn inward(&self, side: Side) -> Linear {
        Linear::through(self.wall_middle(side), -side.direction())
    }

    /// The distance along the wall on one side, from its middle.
    pub fn along(&self, side: Side) -> Linear {
        Linear::through(self.wall_middle(side), side.next().direction())
    }

    /// The height of the plane that slopes down to the wall on `side`, as a function of points in plan.
    pub fn height(&self, side: Side) -> Linear {
        Linear::through(self.wall_middle(side), -side.direction() * self.rise(side)).plus(self.eave_height())
    }

    pub fn height_at(&self, point: Vec2) -> f32 {
        self.slopes.iter().map(|&side| self.height(side).at(point)).fold(f32::INFINITY, f32::min)
    }

    /// The roof's rectangle as half-planes, with each side moved out by `overhang(side)`.
    pub fn region(&self, overhang: impl Fn(Side) -> f32) -> Vec<Linear> {
        Side::ALL.map(|side| self.inward(side).plus(overhang(side))).into()
    }

    pub fn outline(&self, overhang: f32) -> Polygon {
        let [min, max] = self.extent;
        Polygon::rectangle(min - overhang, max + overhang)
    }

    /// The face on `side`: the area where that side's plane is the lowest, and so is the roof's surface.
    pub fn face(&self, side: Side, overhang: f32) -> Polygon {
        let others = self.slopes.iter().filter(|&&other| other != side);
        self.outline(overhang).within(&others.map(|&other| self.height(other) - self.height(side)).collect::<Vec<_>>())
    }

    /// The half-planes beyond each end of the wing where the roof extends into the wing of `other`.
    pub fn extensions_into(&self, other: &Self) -> impl Iterator<Item = Linear> {
        let runs_on = |side: &Side| {
            let next = self.wing_rect.row_beyond(*side).min;
            self.rect.contains(next) && other.wing_rect.contains(next)
        };
        Side::ALL.into_iter().filter(runs_on).map(|side| {
            Linear::through(wall_middle(rect_extent(self.wing_rect, None, self.size), side), side.direction())
        })
    }
}

fn wall_middle([min, max]: [Vec2; 2], side: Side) -> Vec2 {
    (min + max + (max - min) * side.direction()) / 2.0
}
