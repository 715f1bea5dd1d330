//! How light a point is, by the baked probes.

use glam::{DVec3, Vec4};

use super::{CellId, Light, Point, World};
use crate::format::sidecar::GROUND_PROBE_HEIGHT;

/// The light a little over open ground. It is the mean over all directions, half of which look down.
const OPEN_AIR: Light = Light { sky: 0.72, lamps: [0.0; 3] };
/// The height over a tile's probes at which the light has become that of the open air, in metres.
const ABOVE_ROOFS: f32 = 12.0;

impl World {
    /// The baked light at a point, as a mean over all directions. Use it to light a character, or to tell whether one is in
    /// the dark. Ask at the height of the chest, and not at the feet.
    ///
    /// A point in a room takes only that room's probes, so no light comes through a wall. A point outdoors takes those of its
    /// [ground tile](Self::load_ground). Where no tile is loaded, or the town was baked with no light, the answer is even.
    pub fn light_at(&self, point: impl Point) -> Light {
        let point = point.to_dvec3();
        match self.room_at(point) {
            Some(room) => match room.cell.probes().get(room.index) {
                Some(probes) => probes.light_at(room.pose().to_local(point)),
                None => Light::UNBAKED_ROOM,
            },
            None => self.light_outdoors(point).unwrap_or(OPEN_AIR),
        }
    }

    fn light_outdoors(&self, point: DVec3) -> Option<Light> {
        let tile = &self.terrain.tiles[self.terrain.tile_index(CellId::at(point)?)?];
        let near_ground = tile.probes.as_ref()?.light_at((point - tile.id.origin()).as_vec3());
        let share = (((point.y - tile.height(point)) as f32 - GROUND_PROBE_HEIGHT) / ABOVE_ROOFS).clamp(0.0, 1.0);
        Some(Light::from_array(Vec4::from(near_ground.to_array()).lerp(OPEN_AIR.to_array().into(), share).to_array()))
    }
}
