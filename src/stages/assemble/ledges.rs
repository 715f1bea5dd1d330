//! Guards the ledges in stair wells. A ledge is the bare top of a thick wall that has a thinner wall above it.

use glam::{Vec2, Vec3Swizzles};

use super::assembler::Assembler;
use super::{Solid, SolidRole};
use crate::format::shapes::Aabb;
use crate::input::kit::Height;
use crate::support::geometry::{FloorRegion, Patch};
use crate::support::tolerance::PROBE;

/// The width of the narrowest ledge that a body can stand on, in metres.
const MIN_LEDGE_WIDTH: f32 = 0.04;
/// How far the box that stands on a ledge rises over the stair's highest floor, in metres.
const GUARD_HEIGHT: f32 = 1.0;

impl Assembler<'_, '_> {
    /// Puts a collision box on each bare wall top in a stair well, since a body could walk out along it and fall.
    pub fn guard_ledges(&mut self) {
        let mut guards = Vec::new();
        for surface in &self.out.stair_surfaces {
            let floor = self.size.floor_height(surface.storey + 1);
            // The box runs past every flight above, since its top would be another ledge beside them.
            let stacked = self.out.stair_surfaces.iter().filter(|other| other.well.overlaps(surface.well));
            let top = stacked.map(|other| self.size.floor_height(other.storey + 1)).fold(floor, f32::max);
            let walls = || self.out.solids.iter().filter(|solid| solid.role == SolidRole::Structure);
            let in_well = |solid: &Solid, heights| Patch::under(solid.shape, heights)?.within(surface.well);
            // A partition ends at the ceiling, and an outer wall at the floor above.
            let ceiling = self.size.floor_height(surface.storey) + self.size.wall_height(Height::Short);
            for wall in walls().filter(|wall| (ceiling - PROBE..floor + PROBE).contains(&wall.shape.bounds().max.y)) {
                let height = wall.shape.bounds().max.y;
                let Some(ledge) = in_well(wall, [height - PROBE, height]) else { continue };
                let above = walls().filter_map(|solid| in_well(solid, [floor + PROBE, floor + GUARD_HEIGHT]));
                let bare = FloorRegion(vec![ledge]).without(above.map(|wall| wall.grown(Vec2::splat(MIN_LEDGE_WIDTH))));
                if bare.0.iter().any(|patch| patch.size().min_element() > PROBE / 2.0) {
                    let [min, max] = [-0.5, 0.5].map(|side| ledge.middle() + ledge.size() * side);
                    let shape = Aabb::new(min.extend(height).xzy(), max.extend(top + GUARD_HEIGHT).xzy()).into();
                    guards.push(Solid { shape, surface: wall.surface, role: SolidRole::Structure });
                }
            }
        }
        self.out.solids.extend(guards);
    }
}
