//! The light at any point outdoors, in the frame of the house or the tile that is being lit.

use glam::{DVec3, IVec3, Vec3, Vec3Swizzles};

use super::horizon::{Horizon, PlacedOccluder};
use super::irradiance::{Facing, Irradiance};
use super::occluder::OccluderForm;
use super::placed_lamp::PlacedLamp;
use super::surroundings::{OutdoorLamp, Surroundings};
use crate::format::shapes::{Aabb, Frame};
use crate::support::geometry::rounding;
use crate::support::mesh::OrderedMap;
use crate::support::sorted::StableSort;

/// A point that is buried in a house takes the light this many metres outside the nearest face. A texel at the foot of a
/// wall is then as bright as its neighbour, and never has the light of the other side.
const SURFACE_GAP: f32 = 0.03;
/// A point that is buried deeper than this many metres shows in no texel, and is not lit.
pub const MAX_DEPTH: f32 = 1.1;
/// The sky's light on a vertex that has only buried probes round it.
const BURIED_SKY: f32 = 0.1;

pub struct Outdoors {
    /// The occluders, with those that stand on the ground first.
    occluders: Vec<PlacedOccluder>,
    lamps: Vec<PlacedLamp>,
}

/// The occluders and the lamps that reach one place.
pub struct Vicinity<'o> {
    outdoors: &'o Outdoors,
    occluders: Vec<&'o PlacedOccluder>,
    /// The occluders that a point of the place could be inside.
    solids: Vec<&'o PlacedOccluder>,
    lamps: Vec<&'o PlacedLamp>,
}

impl Outdoors {
    /// Brings the `surroundings` and some `more_lamps` into `frame`, which is relative to the point `anchor` of the world.
    pub fn new(surroundings: &Surroundings, more_lamps: &[OutdoorLamp], anchor: DVec3, frame: Frame) -> Self {
        let to_local = |point: DVec3| frame.turn_back((point - anchor - frame.origin.as_dvec3()).as_vec3());
        let unturned = Frame { origin: Vec3::ZERO, sin: -frame.sin, cos: frame.cos };
        let mut occluders = Vec::from_iter(surroundings.occluders.iter().map(|occluder| {
            let origin = to_local(occluder.anchor + occluder.frame.origin.as_dvec3());
            PlacedOccluder::new(occluder, Frame { origin, ..unturned.then(occluder.frame) })
        }));
        occluders.stable_sort_by_key(|occluder| occluder.form != OccluderForm::Standing);
        let lamp = |lamp: &OutdoorLamp| {
            PlacedLamp::new(
                lamp,
                to_local(lamp.position),
                lamp.outward.map(|outward| frame.turn_back(outward)),
                &occluders,
            )
        };
        let lamps = surroundings.lamps.iter().chain(more_lamps).map(lamp).collect();
        Self { occluders, lamps }
    }

    /// What reaches the points within `bounds`.
    pub fn near(&self, bounds: Aabb) -> Vicinity<'_> {
        let middle = bounds.center();
        let radius = bounds.size().xz().length() / 2.0 + MAX_DEPTH;
        let reaches = |occluder: &&PlacedOccluder| {
            occluder.top > bounds.min.y - MAX_DEPTH && occluder.distance(middle) < occluder.reach + radius
        };
        let occluders = Vec::from_iter(self.occluders.iter().filter(reaches));
        let solids =
            occluders.iter().copied().filter(|occluder| occluder.form.is_solid() && occluder.distance(middle) < radius);
        let lamps = self.lamps.iter().filter(|lamp| lamp.may_reach(bounds.grown(MAX_DEPTH)));
        Vicinity { outdoors: self, solids: solids.collect(), occluders, lamps: lamps.collect() }
    }
}

impl Vicinity<'_> {
    /// The point itself, or the nearest in the open air if it is inside a house. `None` if it is deep inside.
    fn in_open_air(&self, point: Vec3) -> Option<Vec3> {
        let holder = |point: Vec3| self.solids.iter().find(|solid| solid.contains(point));
        let Some(solid) = holder(point) else { return Some(point) };
        let exits = solid.exits(point, SURFACE_GAP).into_iter();
        let free = exits.filter(|&exit| exit.distance(point) < MAX_DEPTH && holder(exit).is_none());
        free.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
    }

    pub fn horizon(&self, point: Vec3) -> Option<Horizon> {
        Some(Horizon::at(self.in_open_air(point)?, &self.occluders))
    }

    /// The light on a surface. It is `None` deep inside a house.
    pub fn light_on(&self, point: Vec3, normal: Vec3) -> Option<Irradiance> {
        let point = self.in_open_air(point)?;
        Some(Irradiance {
            sky: Horizon::at(point, &self.occluders).sky_on(normal),
            lamps: self.lamps_on(point, normal),
        })
    }

    /// The mean light on the six faces of a small cube, which is what a probe holds.
    pub fn light_at(&self, point: Vec3) -> Irradiance {
        let Some(point) = self.in_open_air(point) else { return Irradiance::default() };
        let sky = Horizon::at(point, &self.occluders).sky_cube();
        let on_face =
            |facing: Facing| Irradiance { sky: sky[facing.index()], lamps: self.lamps_on(point, facing.normal()) };
        Facing::ALL.map(on_face).into_iter().fold(Irradiance::default(), |sum, face| sum + face) * (1.0 / 6.0)
    }

    /// The distance to the nearest wall that stands on the ground, or `most` if that is less. A vicinity knows only the
    /// walls within [`MAX_DEPTH`] of its place, so `most` must be no greater.
    pub fn distance_to_walls(&self, point: Vec3, most: f32) -> f32 {
        let walls = self.solids.iter().filter(|solid| solid.form == OccluderForm::Standing && solid.top > point.y);
        walls.map(|wall| wall.distance(point)).fold(most, f32::min)
    }

    fn lamps_on(&self, point: Vec3, normal: Vec3) -> Vec3 {
        self.lamps.iter().map(|lamp| lamp.light_on(point, normal, &self.outdoors.occluders)).sum()
    }
}

/// Lights vertices. The sky's light is worked out only at the corners of a grid that some vertex is near.
pub struct VertexLighter<'o> {
    outdoors: &'o Outdoors,
    /// The distance between the grid's corners, in metres.
    spacing: f32,
    /// The sky's light on each [`Facing`] at a corner, or `None` if the corner is buried.
    corners: OrderedMap<IVec3, Option<[f32; 6]>>,
    /// The last voxel of the grid that was asked for, with its corners. Most vertices are near the one before.
    last: Option<(IVec3, [Option<[f32; 6]>; 8])>,
}

impl<'o> VertexLighter<'o> {
    pub fn new(outdoors: &'o Outdoors, spacing: f32) -> Self {
        Self { outdoors, spacing, corners: OrderedMap::default(), last: None }
    }

    /// What reaches the vertices within `bounds`.
    pub fn near(&self, bounds: Aabb) -> Vicinity<'o> {
        self.outdoors.near(bounds.grown(2.0 * self.spacing))
    }

    /// The light on a vertex, whose surroundings are `near`.
    pub fn light_on(&mut self, near: &Vicinity, point: Vec3, normal: Vec3) -> Irradiance {
        let lamps = match near.lamps.is_empty() {
            true => Vec3::ZERO,
            false => {
                near.in_open_air(point + normal * SURFACE_GAP).map_or(Vec3::ZERO, |point| near.lamps_on(point, normal))
            }
        };
        // The grid is read in front of the surface, so that the top of a roof takes nothing from under its eaves.
        let in_grid = point / self.spacing + normal * 0.5 + Vec3::Y * normal.y.max(0.0) * 0.5;
        let voxel = IVec3::from(in_grid.to_array().map(rounding::floor));
        let offset = |corner: usize| IVec3::new(corner as i32 & 1, corner as i32 >> 1 & 1, corner as i32 >> 2);
        if self.last.as_ref().is_none_or(|(last, _)| *last != voxel) {
            self.last = Some((voxel, std::array::from_fn(|corner| self.corner(near, voxel + offset(corner)))));
        }
        let within = in_grid - voxel.as_vec3();
        let blend = Facing::blend(normal);
        let mut sum = 0.0;
        let mut weights = 0.0;
        for (corner, cube) in self.last.iter().flat_map(|(_, cubes)| cubes).enumerate() {
            let Some(cube) = cube else { continue };
            let weight = (1.0 - offset(corner).as_vec3() - within).abs().element_product() + f32::EPSILON;
            sum += weight * blend.iter().map(|&(facing, share)| cube[facing.index()] * share).sum::<f32>();
            weights += weight;
        }
        Irradiance { sky: if weights > 0.0 { sum / weights } else { BURIED_SKY }, lamps }
    }

    fn corner(&mut self, near: &Vicinity, at: IVec3) -> Option<[f32; 6]> {
        *self.corners.entry(at).or_insert_with(|| Some(near.horizon(at.as_vec3() * self.spacing)?.sky_cube()))
    }
}
