//! Rays and moving spheres.

use std::mem::MaybeUninit;

use housegen::runtime::{Hit, Struck, World};

use crate::status::{HgStatus, guard};
use crate::values::{HgDoorId, HgString, HgVec3};
use crate::world::HgWorldId;

/// What a ray or a sphere hit.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HgStruck {
    Nothing,
    /// The terrain, or the surface of a ground tile.
    Terrain,
    /// A part of a house, or its furniture. Windows are solid.
    House,
    /// The leaf of a door that is not fully open.
    Door,
    /// Something that stands on a ground tile.
    Prop,
}

/// The first thing that a ray or a sphere hit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HgHit {
    /// How far the ray, or the sphere's centre, travelled.
    pub distance: f64,
    pub point: HgVec3,
    pub normal: HgVec3,
    /// What a house or a prop is made of there.
    pub surface: HgString,
    /// The name of the house, if it or one of its doors was hit.
    pub house: HgString,
    /// The door, if one was hit.
    pub door: HgDoorId,
    pub struck: HgStruck,
}

impl HgHit {
    fn new(world: &World, hit: Option<Hit>, reach: f64) -> Self {
        let miss = Self {
            distance: reach,
            point: HgVec3::default(),
            normal: HgVec3::default(),
            surface: "".into(),
            house: "".into(),
            door: HgDoorId::default(),
            struck: HgStruck::Nothing,
        };
        let Some(Hit { distance, point, normal, struck, .. }) = hit else { return miss };
        let hit = Self { distance, point: point.into(), normal: normal.into(), ..miss };
        match struck {
            Struck::Solid { house, surface, .. } => {
                Self { struck: HgStruck::House, house: house.name().into(), surface: surface.into(), ..hit }
            }
            Struck::Door(door) => {
                let house = world.door(door).map_or("", |door| door.house().name());
                Self { struck: HgStruck::Door, door: door.into(), house: house.into(), ..hit }
            }
            Struck::Prop { surface, .. } => Self { struck: HgStruck::Prop, surface: surface.into(), ..hit },
            _ => Self { struck: HgStruck::Terrain, ..hit },
        }
    }
}

/// Finds the first thing along a ray, within `reach`. The direction need not be of unit length.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_cast_ray(
    world: HgWorldId,
    from: HgVec3,
    direction: HgVec3,
    reach: f64,
    hit: Option<&mut MaybeUninit<HgHit>>,
) -> HgStatus {
    guard(|| {
        world.answer(hit, "hit", |world| {
            Ok(HgHit::new(world, world.cast_ray(from.point(), direction.point(), reach), reach))
        })
    })
}

/// Finds the first thing that a moving sphere touches, within `reach`. Use it to keep a camera out of the walls.
#[unsafe(no_mangle)]
pub extern "C" fn hg_world_cast_sphere(
    world: HgWorldId,
    from: HgVec3,
    direction: HgVec3,
    reach: f64,
    radius: f64,
    hit: Option<&mut MaybeUninit<HgHit>>,
) -> HgStatus {
    guard(|| {
        world.answer(hit, "hit", |world| {
            Ok(HgHit::new(world, world.cast_sphere(from.point(), direction.point(), reach, radius), reach))
        })
    })
}
