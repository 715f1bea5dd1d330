//! What assembling a house gives: its placements, collision boxes, holes, doors and fixtures.

use glam::{Vec2, Vec3};

use super::placement::{GridPlace, Placement};
use crate::format::shapes::{Aabb, Cuboid, Frame};
use crate::format::sidecar::SpotKind;
use crate::input::json::Extras;
use crate::input::kit::Member;
use crate::runtime::Shape;
use crate::stages::layout::{RoomIndex, Swing};
use crate::support::geometry::Patch;
use crate::support::grid::{Side, Square, Storey};
use crate::support::tolerance::SLIVER_LENGTH;

/// The height of the highest edge that a capsule rolls over even if it cannot step, in metres.
pub(super) const MAX_LEDGE_HEIGHT: f32 = 0.06;

/// One house in its own frame: y = 0 is the highest ground under it, and square `[0, 0]` starts at the origin.
#[derive(Debug, Default, serde::Serialize)]
pub struct Assembly<'k> {
    pub placements: Vec<Placement<'k>>,
    pub solids: Vec<Solid<'k>>,
    pub apertures: Vec<Aperture>,
    pub doors: Vec<Door<'k>>,
    pub fixtures: Vec<Fixture>,
    pub stair_surfaces: Vec<StairSurface>,
    /// The floor and the volume of each room. The cache's keys skip them, since the plan and the layout decide them.
    #[serde(skip)]
    pub rooms: Vec<RoomSpace>,
    /// The space over each square of each storey, from the cellar up.
    #[serde(skip)]
    pub squares: Vec<SquareSpace>,
    /// The sides of porches that have no rail, each with the height of its floor. A path keeps back from them.
    #[serde(skip)]
    pub brinks: Vec<(Patch, f32)>,
    /// For each room, a clear spot on its floor where a body can stand.
    pub stands: Vec<Vec3>,
    pub points: Vec<GameplayPoint>,
    /// The layout's windows and inner doors that could not be built. They became walls and passages instead.
    pub unbuilt: Vec<GridPlace>,
    /// The house as a few flat faces, for the `far` level of detail.
    pub hull: Vec<Facet>,
    /// The point on the ground where the way out of the first street door ends.
    pub entrance: Vec3,
}

impl<'k> Assembly<'k> {
    /// The member of each placement and of each door leaf. A member that is used twice is listed twice.
    pub fn members(&self) -> impl Iterator<Item = &'k Member> {
        self.placements.iter().map(|placement| placement.member).chain(self.doors.iter().map(|door| door.leaf))
    }

    /// The areas that a body would bump into on a floor at height `floor`, seen from above. Ramps are left out.
    pub fn obstacles(&self, floor: f32, body: Shape) -> Vec<Patch> {
        self.obstacles_of(floor, body, |_| true)
    }

    /// The areas that a body would bump into, leaving out each solid unless its role `counts`.
    pub fn obstacles_of(&self, floor: f32, body: Shape, counts: impl Fn(SolidRole) -> bool) -> Vec<Patch> {
        let solids =
            self.solids.iter().filter(|solid| counts(solid.role)).filter_map(|solid| solid.obstacle(floor, body));
        solids.chain(self.brinks.iter().filter(|&&(_, height)| height == floor).map(|&(brink, _)| brink)).collect()
    }
}

impl Solid<'_> {
    /// The area in which this solid blocks a body on a floor at height `floor`, if it does.
    pub fn obstacle(&self, floor: f32, body: Shape) -> Option<Patch> {
        let shape = self.shape;
        let height = body.height() as f32;
        let step = (body.step() as f32).max(SLIVER_LENGTH);
        let lowest = match self.role {
            SolidRole::Structure | SolidRole::Furniture | SolidRole::Soffit => step.min(MAX_LEDGE_HEIGHT),
            SolidRole::Ground => step,
            SolidRole::Ramp => return None,
        };
        let is_near = (shape.center.y - floor).abs() <= shape.half.length() + height;
        is_near.then(|| Patch::under(shape, [floor + lowest, floor + height]))?
    }
}

/// The space that one room takes. It reaches to the grid lines, so the rooms fill the house, including its walls.
#[derive(Clone, Debug, Default)]
pub struct RoomSpace {
    pub floor: Vec<Patch>,
    pub volume: Vec<Aabb>,
    /// Whether the room is a porch, a balcony or a terrace.
    pub is_open: bool,
}

/// The space over one square of one storey.
#[derive(Clone, Debug)]
pub struct SquareSpace {
    pub storey: Storey,
    pub square: Square,
    pub room: RoomIndex,
    /// The box from this storey's floor to the next one's.
    pub bounds: Aabb,
    /// The lowest and the highest point of the ceiling, if it follows the roof.
    pub sloping_ceiling: Option<[f32; 2]>,
    /// The lines along which that ceiling meets each side of the square.
    pub ceiling_edges: Vec<(Side, [Vec3; 2])>,
    /// Whether the house is solid from the ground floor to the top of this square, so that it hides what is behind it.
    pub is_occluder: bool,
}

/// The sort of member that a facet stands for, and takes its paint from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Finish {
    Wall,
    Slope,
    Deck,
    Chimney,
}

/// A flat convex face of the far hull. Its corners run counter-clockwise, seen from its front.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Facet {
    pub finish: Finish,
    pub normal: Vec3,
    pub corners: Vec<Vec3>,
}

/// A level that a body can stand on: a storey's floor, or a landing between that and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Tier {
    pub storey: Storey,
    /// The landing's number, counted upward from 1. It is 0 for the floor.
    pub landing: u8,
}

impl Tier {
    pub fn floor(storey: Storey) -> Self {
        Self { storey, landing: 0 }
    }
}

/// One flight of an indoor stair, which a body walks as a ramp, or a landing between two flights.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct StairSurface {
    /// The storey that the way up starts on.
    pub storey: Storey,
    /// The direction in which a flight climbs, or `None` for a landing.
    pub climbs: Option<Side>,
    /// The tier of the lower end and of the upper end, each with its height in metres.
    pub ends: [(Tier, f32); 2],
    /// The surface as seen from above. It reaches to the grid line wherever it has a wall.
    pub well: Patch,
}

impl StairSurface {
    /// Whether the way up starts or ends on `storey`.
    pub fn joins(&self, storey: Storey) -> bool {
        (self.storey..=self.storey + 1).contains(&storey)
    }
}

/// A place for the game to use: a spawn, a bed, a seat or loot.
#[derive(Clone, Debug, serde::Serialize)]
pub struct GameplayPoint {
    pub key: String,
    #[serde(serialize_with = "crate::support::digest::as_shown")]
    pub kind: SpotKind,
    pub room: RoomIndex,
    pub position: Vec3,
    pub facing: Vec3,
    /// The nearest point on the floor that a body can walk to.
    pub stand: Vec3,
}

/// A collision box.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Solid<'k> {
    pub shape: Cuboid,
    pub surface: &'k str,
    pub role: SolidRole,
}

/// How a solid affects a path that meets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum SolidRole {
    /// Part of the house. A path goes round it, however low it is.
    Structure,
    /// Furniture. A path goes round it too, but it can be taken out of the room.
    Furniture,
    /// A surface underfoot. A path goes over it if the body can step that high, and each of its ledges has a ramp.
    Ground,
    /// A slope that a path goes up or down.
    Ramp,
    /// A sloping ceiling. A path goes round it where it is low, but furniture may stand under it.
    Soffit,
}

/// A rectangular hole between a room and another room or the outdoors.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Aperture {
    pub key: String,
    pub at: GridPlace,
    pub kind: ApertureKind,
    pub from: RoomIndex,
    /// The room on the far side, or `None` for the outdoors.
    pub to: Option<RoomIndex>,
    /// The hole, as a box with no thickness along `normal`.
    pub bounds: Aabb,
    /// The direction that leads through the hole, out of the room `from`.
    pub normal: Vec3,
    /// The clear width and height of the hole.
    pub gate: Vec2,
    /// Points to walk along, from the open floor of `from` to that of `to`. A window and an open side have none.
    pub path: Vec<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum ApertureKind {
    Window,
    Passage,
    /// A doorway, with the index of its door in [`Assembly::doors`].
    Doorway(usize),
    StairWell,
    /// The open side of a porch, a terrace or a gallery. No path leads through it, though a body may step or jump.
    OpenSide,
}

impl ApertureKind {
    /// Whether a body is meant to walk through.
    pub fn is_way(self) -> bool {
        !matches!(self, Self::Window | Self::OpenSide)
    }
}

/// A leaf that hangs in a doorway.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Door<'k> {
    pub key: String,
    pub leaf: &'k Member,
    pub scale: Vec3,
    /// The hinge's frame, in which the shut leaf lies along +X.
    pub hinge: Frame,
    /// A frame that puts the shut leaf in the same place as `hinge` does, but with its front facing out of the house.
    pub facing_out: Frame,
    /// The angle from shut to open, in degrees.
    pub swing: f32,
    /// The square that the leaf swings into and the side of its hinge, as the layout chose them.
    #[serde(skip)]
    pub hung: Swing,
    /// The distance from the grid line to the wall's face on a room's side, where the hinge is, in metres.
    pub face: f32,
    /// Whether the door is in an outer wall.
    pub is_street: bool,
    pub is_locked: bool,
    #[serde(skip)]
    pub pair: Option<Pair>,
}

/// The place of a leaf in a double door.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// The point on the grid line where the two leaves meet.
    pub middle: Vec2,
    /// Whether the leaf shares the doorstep of the other one, and has none of its own.
    pub is_second: bool,
}

impl Assembly<'_> {
    /// The place of an aperture's leaf in a double door, if it is half of one.
    pub fn pair_of(&self, aperture: &Aperture) -> Option<Pair> {
        match aperture.kind {
            ApertureKind::Doorway(door) => self.doors[door].pair,
            _ => None,
        }
    }
}

impl Door<'_> {
    /// The leaf's collision box, in the hinge's frame.
    pub fn panel(&self) -> Aabb {
        /// The margin that gives some thickness to a leaf with no collision boxes, in metres.
        const MARGIN: f32 = 0.01;
        let panel = self.leaf.collision.iter().copied().reduce(Aabb::union).unwrap_or(self.leaf.bounds.grown(MARGIN));
        Aabb::new(panel.min * self.scale, panel.max * self.scale)
    }
}

/// A lamp, a sign, or a socket that a member offers to the game.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Fixture {
    pub key: String,
    pub kind: String,
    pub position: Vec3,
    pub facing: Vec3,
    pub room: Option<RoomIndex>,
    /// The linear colour of the fixture's light, if it gives any.
    pub light: Option<Vec3>,
    /// Whether the fixture is listed as a socket for the game. Lanterns and sconces are only lamps.
    pub is_socket: bool,
    pub extras: Option<Extras>,
}
