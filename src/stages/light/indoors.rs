//! The light at any point in a house's closed rooms, and on their floors and walls.

use glam::Vec3;

use super::atlas::{Patch, texel};
use super::charts::{Chart, Flat, TEXEL_GAP};
use super::contact::{self, ShadeCaster};
use super::facing::Facing;
use super::flood::Flood;
use super::irradiance::Irradiance;
use super::lamplight::{self, IndoorLamp};
use super::lattice::{Lattice, Place};
use super::obstacles::{self, Obstacle};
use super::outdoors::Outdoors;
use super::{bounce, daylight};
use crate::format::shapes::Aabb;
use crate::input::kit::Dimensions;
use crate::stages::assemble::Assembly;
use crate::stages::layout::RoomIndex;
use crate::support::geometry::AabbList;

/// The share of the shade in corners that is applied after the curve of adaptation, which would flatten it away.
const SHADE_AFTER_CURVE: f32 = 0.5;

/// What a house's rooms hold, beyond what its assembly says.
pub struct Interior<'m> {
    pub obstacles: Vec<Obstacle<'m>>,
    /// The share of light that each room's colours and its decay leave.
    pub tints: Vec<f32>,
}

/// A lattice that has been lit, with the lamps and the boxes that add detail finer than its voxels.
pub struct Indoors {
    pub lattice: Lattice,
    cubes: Vec<[Irradiance; 6]>,
    lamps: Vec<IndoorLamp>,
    casters: AabbList<ShadeCaster>,
}

impl Indoors {
    pub fn new(
        assembly: &Assembly,
        interior: &Interior,
        lamps: Vec<IndoorLamp>,
        outdoors: &Outdoors,
        size: Dimensions,
    ) -> Self {
        let mut lattice = Lattice::new(assembly, size);
        lattice.densities = obstacles::densities(&interior.obstacles, &lattice);
        let mut flood = Flood::new(&lattice);
        let direct = daylight::through_windows(&lattice, outdoors, &mut flood);
        let by_day = bounce::add(&lattice, &interior.tints, direct).into_iter();
        let mut cubes = Vec::from_iter(by_day.map(|cube| cube.map(|sky| Irradiance { sky, lamps: Vec3::ZERO })));
        for &IndoorLamp { position, room, light } in &lamps {
            if let Some(place) = lattice.place_in_room(position, room) {
                lamplight::add(place, light, &lattice, &mut flood, &mut cubes);
            }
        }
        let structure = assembly.solids.iter().filter_map(ShadeCaster::of_structure);
        let casters = structure.chain(interior.obstacles.iter().filter_map(ShadeCaster::of_furniture));
        let casters = casters.map(|caster| (caster.bounds, caster)).collect();
        Self { lattice, cubes, lamps, casters }
    }

    /// The lattice's light at a place, on a surface that has some facings, each with its weight.
    #[inline]
    pub fn light_on(&self, place: Place, facings: &[(Facing, f32)]) -> Irradiance {
        self.lattice.light_on(&self.cubes, place, facings)
    }

    /// The lamps whose hot spots may fall on what a room has within `bounds`.
    pub fn lamps_close_to(&self, room: RoomIndex, bounds: Aabb) -> Vec<IndoorLamp> {
        self.lamps.iter().copied().filter(|lamp| lamp.is_close_to(room, bounds)).collect()
    }

    /// The texels of a room's charts.
    pub fn paint(&self, charts: &[Chart], room: RoomIndex) -> impl Iterator<Item = Patch> {
        let bounds = charts.iter().map(|chart| chart.flat.bounds).fold(Aabb::EMPTY, Aabb::union);
        let near = self.casters.within(bounds.grown(contact::REACH)).copied();
        let casters = Vec::from_iter(near.filter(|caster| caster.room.is_none_or(|its_room| its_room == room)));
        charts.iter().map(move |chart| self.paint_chart(chart, room, &casters))
    }

    fn paint_chart(&self, chart: &Chart, room: RoomIndex, casters: &[ShadeCaster]) -> Patch {
        let lost = contact::shade(chart, casters);
        let Flat { facing, bounds, .. } = chart.flat;
        let lamps = self.lamps_close_to(room, bounds.grown(chart.texel));
        let mut texels = Vec::with_capacity(lost.len());
        for row in 0..chart.size.y {
            for column in 0..chart.size.x {
                let point = chart.point(column, row, TEXEL_GAP);
                let place = self.lattice.place_in_room(point, room);
                let light = place.map(|place| {
                    self.light_on(place, &[(facing, 1.0)]) + lamplight::hot_spots(&lamps, point, facing.normal())
                });
                let kept = 1.0 - lost[texels.len()];
                let after = 1.0 - SHADE_AFTER_CURVE * lost[texels.len()];
                texels.push(texel((light.unwrap_or_default() * (kept / after)).indoors().dimmed(after)));
            }
        }
        Patch { size: chart.size, texels, is_outdoors: false }
    }
}
