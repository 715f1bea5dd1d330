//! The baked light, the lamps and the hour.

use std::mem::MaybeUninit;

use housegen::runtime::{Lamp, Light, daylight, is_night};

use crate::pointers::{List, required};
use crate::status::{HgStatus, guard};
use crate::values::{HgRoomId, HgString, HgVec3};
use crate::world::HgWorldId;

/// The baked light at a point, as a mean over all directions.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgLight {
    /// What to multiply the ambient light by: 0 in a cellar, and 1 on open ground.
    pub sky: f32,
    /// The light of the lamps while they are lit, in linear RGB.
    pub lamps: [f32; 3],
}

/// A lamp that is lit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgLamp {
    pub position: HgVec3,
    /// The lamp's name, which stays the same when the town is baked again.
    pub key: HgString,
    /// The colour, in linear RGB.
    pub color: [f32; 3],
    pub room: HgRoomId,
}

/// What an hour of the day is like.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgDaylight {
    /// How high the sun stands: 0 all night, and 1 at noon.
    pub sun_height: f64,
    /// Whether the lamps and the panes are lit, which they are from 18:00 to 6:00.
    pub is_night: bool,
}

/// Gives the baked light at a point. For a character, ask at the height of the chest.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_light_at(
    world: HgWorldId,
    point: HgVec3,
    light: Option<&mut MaybeUninit<HgLight>>,
) -> HgStatus {
    guard(|| {
        world.answer(light, "light", |world| {
            let Light { sky, lamps, .. } = world.light_at(point.point());
            Ok(HgLight { sky, lamps })
        })
    })
}

/// Lists the loaded lamps that are lit at an hour of the day.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hg_world_lit_lamps(
    world: HgWorldId,
    hour: f64,
    buffer: *mut HgLamp,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HgStatus {
    guard(|| {
        let list = unsafe { List::new(buffer, capacity, count) }?;
        let lamp = |Lamp { key, position, color, location, .. }: Lamp| HgLamp {
            position: position.into(),
            key: key.into(),
            color,
            room: location.into(),
        };
        world.read(|world| list.fill(world.lit_lamps(hour).map(lamp)))
    })
}

/// Says what an hour of the day is like. Hours over 24 and under 0 wrap round.
#[unsafe(no_mangle)]
pub extern "C" fn hg_daylight(hour: f64, found: Option<&mut MaybeUninit<HgDaylight>>) -> HgStatus {
    guard(|| {
        required(found, "found")?.write(HgDaylight { sun_height: daylight(hour), is_night: is_night(hour) });
        Ok(())
    })
}
