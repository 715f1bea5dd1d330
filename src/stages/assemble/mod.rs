//! Builds a layout from a kit's members. The result is placements of members and collision boxes, never triangles.
//!
//! [`assemble`] runs the steps in order. Each step is a module that adds methods to the `Assembler`, which holds the
//! house while it is built.

mod assembler;
mod assembly;
mod beam;
mod cheeks;
mod corners;
mod decorations;
mod doors;
mod fixtures;
mod flight_fit;
mod floors;
mod footings;
mod framing;
mod fronts;
mod furnish;
mod ground;
mod jetties;
mod ledges;
mod likely_lamps;
mod linings;
mod lit_windows;
mod missing_rooms;
mod open_sides;
mod overrides;
mod partitions;
mod paths;
mod placement;
mod plinths;
mod queries;
mod rails;
mod ramps;
mod roof;
mod roof_piece;
mod sockets;
mod spaces;
mod stairs;
mod steps;
mod voids;
mod wall_core;
mod walls;
mod wide_walls;

pub use assembly::{
    Aperture, ApertureKind, Assembly, Door, Facet, Finish, Fixture, GameplayPoint, Pair, RoomSpace, Solid, SolidRole,
    SquareSpace, StairSurface, Tier,
};
pub use flight_fit::FlightFit;
pub use likely_lamps::likely_lamps;
pub use lit_windows::{lit_windows, pane_draw};
pub use placement::{GridPlace, Owner, Placement};
pub use queries::{Demand, Need, demands, leaf_swings};
pub use roof::{WHOLE_ROOF_OVERHANG, eave_height, roof_rise};
pub use sockets::{LAMPLIGHT, LIGHT};
pub use wall_core::wall_core_depth;

use crate::input::kit::Kit;
use crate::runtime::Shape;
use crate::stages::layout::Layout;
use crate::stages::site::Site;
use crate::support::fault::Fault;
use assembler::Assembler;

/// Assembles one house. `body` is the shape that its passages and furniture must leave room for.
pub fn assemble<'k>(site: &Site, layout: &Layout, kit: &'k Kit, body: Shape) -> (Assembly<'k>, Vec<Fault>) {
    let massing = layout.massing(&site.plan.massing);
    let mut assembler = Assembler::new(site, layout, &massing, kit, body);
    // Roofs before walls: a window that a roof would cross becomes a wall.
    let roofscape = assembler.roofs();
    assembler.measure_spaces();
    // Stairs before floors and walls, which make way for the flights.
    let staircases = assembler.stairs();
    assembler.floors(&staircases);
    let walls = assembler.walls(&roofscape, &staircases);
    assembler.jetties();
    assembler.close_under_roofs();
    assembler.edge_voids();
    assembler.open_sides(&roofscape);
    assembler.framing();
    assembler.guard_ledges();
    assembler.steps();
    assembler.fixtures(&walls, &roofscape);
    assembler.decorate_walls(&walls, &roofscape);
    assembler.trace_paths(&staircases);
    // Furniture last: it keeps out of the way of everything else.
    assembler.furnish(&walls);
    assembler.report_unused_overrides();
    assembler.report_missing_rooms();
    (assembler.out, assembler.faults)
}
