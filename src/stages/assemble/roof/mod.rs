//! Roofs, from each wing's `RoofShape` to placed members, collision boxes and the far hull.
//!
//! A pitched roof is a convex solid: a few sloping planes over its wing's rectangle. Each plane makes one face, and a
//! side with no plane is a gable. Seen from above ("in plan"), a face is a convex polygon, and so is the part of it
//! that another solid hides. All the cutting is therefore done in plan. Members then cover what is left, clipped by
//! upright planes.
//!
//! First come the modules that work out geometry, and place nothing:
//!
//! | module | job |
//! |---|---|
//! | [`pitched`] | Turns one wing's `RoofPlan` into a `PitchedRoof`, with a plane for each side that slopes |
//! | [`roofscape`] | Holds all of a house's roofs, and finds which part of each face shows |
//! | [`undersides`] | Finds the planes over each square of an attic or a tall room, for its lining |
//! | [`cuts`] | Turns a visible piece of a face into the planes that clip a member to it |
//! | [`strips`] | Approximates a polygon by rectangles, for collision |
//!
//! The others place members, in the order that [`Assembler::roofs`] runs them:
//!
//! | module | job |
//! |---|---|
//! | [`cover`] | Covers the faces with one of the kit's whole roofs or with panels, and adds their collision |
//! | [`decorations`] | Adds blind dormers, skylights and moss. `cover` calls it |
//! | [`edges`] | Lays ridges, hips, eaves and verges |
//! | [`gables`] | Closes each side that does not slope |
//! | [`hull`] | Makes the few facets that stand for the house from far away |
//! | [`flat`] | Lays the decks and parapets of flat wings, which have no `PitchedRoof` |
//! | [`chimneys`] | Sets chimneys into the finished roofs |
//!
//! # Adding a roof shape
//!
//! 1. Add the variant and its word to `RoofShape`, in `input/plan/wing.rs`. Plans and schemas then accept the word.
//! 2. In `RoofPlan::of_wing`, choose which sides slope. A pitched shape is built as a gable roof until this function says
//!    otherwise. If the planes' pitch or height differs, change `PitchedRoof::new`.
//! 3. In `cover.rs`, make `choose_covering` choose members that suit the shape. It takes a roof with two slopes for a
//!    gable roof and one with four for a hip roof.
//! 4. Check `Gable::under`, which takes a gable's highest point to be over the middle of its wall, unless the roof is
//!    a shed.
//! 5. A manifest may now give the shape to a whole `roof` member. Either refuse that in `input/kit/manifest`, as for
//!    `flat`, or handle it in `Member::roof_plane`, `Picker::stand_in_cost` and `queries::demands`.
//!
//! The other modules follow the planes. A roof with two planes on one side, such as a mansard, needs more work, because
//! every module here names a face by its `Side`.

mod chimneys;
mod cover;
mod cuts;
mod decorations;
mod edges;
mod flat;
mod gables;
mod hull;
mod pitched;
mod roofscape;
mod strips;
mod undersides;

use glam::{Vec2, Vec3};

pub use cover::WHOLE_ROOF_OVERHANG;
pub use cuts::upright_cuts;
pub use pitched::{eave_height, lining_depth, roof_rise};
pub use roofscape::{Roofscape, WINDOW_CLEARANCE};
pub use strips::strips;

use super::assembler::Assembler;

impl Assembler<'_, '_> {
    /// Builds every roof and chimney. Returns the roofs' geometry, which windows and fixtures must keep clear of.
    pub fn roofs(&mut self) -> Roofscape {
        let roofscape = Roofscape::new(self.site, self.massing, self.layout, self.size);
        self.undersides = undersides::find(&roofscape, self.massing, self.size);
        for roof in &roofscape.roofs {
            let first = self.out.placements.len();
            let seams = self.cover(&roofscape, roof);
            let covering = self.out.placements.get(first).cloned();
            self.finish_edges(&roofscape, roof, seams);
            self.close_gables(&roofscape, roof);
            self.pitched_hull(&roofscape, roof, covering.as_ref());
        }
        let parapet_height = self.flat_roofs(&roofscape);
        self.flat_hulls(parapet_height);
        self.chimneys(&roofscape);
        roofscape
    }
}

/// Raises a point in plan to a height.
fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}
