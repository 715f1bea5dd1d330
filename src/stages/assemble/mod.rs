//! Dresses a layout in a kit. The result is placements of members, never triangles.

mod assembler;
mod decorations;
mod doors;
mod fixtures;
mod flight_fit;
mod floors;
mod footings;
mod furnish;
mod ledges;
mod overrides;
mod partitions;
mod paths;
mod placement;
mod queries;
mod rails;
mod ramps;
mod roof;
mod sockets;
mod stairs;
mod steps;
mod walls;

use glam::{Vec2, Vec3};

pub use flight_fit::FlightFit;
pub use placement::{At, Owner, Placement};
pub use queries::{Demand, Need, demands, leaf_swings};
pub use roof::{Facet, Finish, OWN_OVERHANG};
pub use walls::half_wall;

use crate::format::shapes::{Aabb, Cuboid, Frame};
use crate::format::sidecar::SpotKind;
use crate::input::json::Extras;
use crate::input::kit::{Kit, Member};
use crate::runtime::Shape;
use crate::stages::layout::{Layout, RoomIndex, Swing};
use crate::stages::site::Site;
use crate::support::fault::Fault;
use crate::support::geometry::Patch;
use crate::support::grid::{Side, Storey};
use crate::support::tolerance::SLIVER_LENGTH;
use assembler::Assembler;

/// Metres. A capsule that cannot step still rolls over an edge this high.
const LEDGE: f32 = 0.06;

/// One house in its own frame: y = 0 is the highest ground under it, and square `[0, 0]` starts at the origin.
#[derive(Debug, Default, serde::Serialize)]
pub struct Assembly<'k> {
    pub placements: Vec<Placement<'k>>,
    pub solids: Vec<Solid<'k>>,
    pub apertures: Vec<Aperture>,
    pub doors: Vec<Door<'k>>,
    pub fixtures: Vec<Fixture>,
    pub ramps: Vec<Ramp>,
    /// For each room, a clear spot on its floor.
    pub stands: Vec<Vec3>,
    pub points: Vec<Point>,
    /// The windows and inner doors of the layout that could not be built, and are walls and passages.
    pub unbuilt: Vec<At>,
    /// The house as a few flat faces, for the far block.
    pub hull: Vec<Facet>,
    pub entrance: Vec3,
}

impl<'k> Assembly<'k> {
    /// One for each placement and each leaf.
    pub fn members(&self) -> impl Iterator<Item = &'k Member> {
        self.placements.iter().map(|placement| placement.member).chain(self.doors.iter().map(|door| door.leaf))
    }

    /// What a body on a floor at this height would bump into, seen from above. Ramps are left out.
    pub fn obstacles(&self, floor: f32, body: Shape) -> Vec<Patch> {
        self.solids.iter().filter_map(|solid| solid.obstacle(floor, body)).collect()
    }
}

impl Solid<'_> {
    pub fn obstacle(&self, floor: f32, body: Shape) -> Option<Patch> {
        let (shape, height) = (self.shape, body.height() as f32);
        let step = (body.step() as f32).max(SLIVER_LENGTH);
        let lowest = match self.role {
            Role::Structure | Role::Furniture => step.min(LEDGE),
            Role::Ground => step,
            Role::Ramp => return None,
        };
        let is_near = (shape.center.y - floor).abs() <= shape.half.length() + height;
        is_near.then(|| Patch::under(shape, [floor + lowest, floor + height]))?
    }
}

/// A flight, as it is walked.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Ramp {
    /// Where it starts.
    pub storey: Storey,
    pub climbs: Side,
    /// From the grid line on the wall's side to the edge of the well.
    pub well: Patch,
}

impl Ramp {
    pub fn joins(&self, storey: Storey) -> bool {
        (self.storey..=self.storey + 1).contains(&storey)
    }
}

/// A gameplay point.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Point {
    pub key: String,
    #[serde(serialize_with = "crate::support::digest::as_shown")]
    pub kind: SpotKind,
    pub room: RoomIndex,
    pub position: Vec3,
    pub facing: Vec3,
    /// The nearest floor that a body can walk to.
    pub stand: Vec3,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Solid<'k> {
    pub shape: Cuboid,
    pub surface: &'k str,
    pub role: Role,
}

/// What a solid is to a way that passes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Role {
    /// A way goes round it, however low it is.
    Structure,
    /// The same, but a room may do without it.
    Furniture,
    /// A way goes over it, if the body steps so high. Any ledge of it has a ramp.
    Ground,
    Ramp,
}

/// A rectangular hole between a room and another room or the outdoors.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Aperture {
    pub key: String,
    pub at: At,
    pub kind: ApertureKind,
    pub from: RoomIndex,
    pub to: Option<RoomIndex>,
    /// Flat along `normal`.
    pub bounds: Aabb,
    /// Out of `from`.
    pub normal: Vec3,
    /// The clear width and height.
    pub gate: Vec2,
    /// Points to walk along, from the open floor of `from` to that of `to`.
    pub path: Vec<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum ApertureKind {
    Window,
    Passage,
    /// With an index into the doors.
    Doorway(usize),
    StairWell,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Door<'k> {
    pub key: String,
    pub leaf: &'k Member,
    pub scale: Vec3,
    /// With the shut leaf along +X.
    pub hinge: Frame,
    /// The same shut leaf, hung so that its front faces out of the house.
    pub facing_out: Frame,
    /// Degrees from shut to open.
    pub swing: f32,
    /// As the layout has it.
    #[serde(skip)]
    pub hung: Swing,
    /// Metres from the grid line to the hinge, on a room's side.
    pub face: f32,
    pub is_street: bool,
    pub is_locked: bool,
}

impl Door<'_> {
    /// The leaf's collision, in the hinge's frame.
    pub fn panel(&self) -> Aabb {
        let panel = self.leaf.collision.iter().copied().reduce(Aabb::union).unwrap_or(self.leaf.bounds.grown(0.01));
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
    /// Linear colour, if it gives light.
    pub light: Option<Vec3>,
    /// Whether games know it as a socket. Lanterns and sconces are lamps alone.
    pub is_socket: bool,
    pub extras: Option<Extras>,
}

pub fn assemble<'k>(site: &Site, layout: &Layout, kit: &'k Kit, body: Shape) -> (Assembly<'k>, Vec<Fault>) {
    let mut assembler = Assembler::new(site, layout, kit, body);
    // Roofs before walls: a window that a roof would cross becomes a wall.
    let roofscape = assembler.roofs();
    // Stairs before floors and walls, which make way for the flights.
    let flights = assembler.stairs();
    assembler.floors(&flights);
    let walls = assembler.walls(&roofscape, &flights);
    assembler.guard_ledges();
    assembler.steps();
    assembler.fixtures(&walls, &roofscape);
    assembler.decorate_walls(&walls, &roofscape);
    assembler.trace_paths(&flights);
    // Furniture last: it keeps out of the way of all the rest.
    assembler.furnish(&walls);
    assembler.report_unused_overrides();
    (assembler.out, assembler.faults)
}
