//! The light at any point outdoors, in the frame of the house or the tile that is being lit.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::horizon::{Horizon, PlacedOccluder};
use super::irradiance::Irradiance;
use super::occluder::OccluderForm;
use super::placed_lamp::PlacedLamp;
use super::surroundings::{OutdoorLamp, Surroundings};
use crate::format::shapes::{Aabb, Frame};
use crate::support::sorted::StableSort;

/// A point that is buried in a house takes the light this many metres outside the nearest face. A texel at the foot of a
/// wall is then as bright as its neighbour, and never has the light of the other side.
const WALL_GAP: f32 = 0.03;
/// A point that is buried deeper than this many metres shows in no texel, and is not lit.
pub const MAX_DEPTH: f32 = 1.1;
/// The sky's light is interpolated between two points only if it differs by less than this.
const MAX_SKY_STEP: f32 = 0.04;
/// The most light that all the windows together give. Those round a courtyard would otherwise make it brighter than by day.
const MAX_WINDOW_LIGHT: f32 = 0.3;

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
    flames: Vec<&'o PlacedLamp>,
    windows: Vec<&'o PlacedLamp>,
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
        let (windows, flames) = lamps.partition(|lamp| lamp.is_window());
        Vicinity { outdoors: self, solids: solids.collect(), occluders, flames, windows }
    }
}

impl Vicinity<'_> {
    /// The point itself, or the nearest in the open air if it is inside a house. `None` if it is deep inside.
    pub fn in_open_air(&self, point: Vec3) -> Option<Vec3> {
        let holder = |point: Vec3| self.solids.iter().find(|solid| solid.contains(point));
        let Some(solid) = holder(point) else { return Some(point) };
        let exits = solid.exits(point, WALL_GAP).into_iter();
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
            lamps: self.all_lamps_on(point, normal),
        })
    }

    /// The light on evenly spaced points of a wall. The sky's changes slowly along a wall, so every second point takes the
    /// mean of its neighbours' if they agree. A point that is deep inside a house has no light.
    pub fn light_along(&self, points: &[Vec3], normal: Vec3) -> impl Iterator<Item = Irradiance> {
        let known = Vec::from_iter(points.iter().step_by(2).map(|&point| self.light_on(point, normal)));
        points.iter().enumerate().map(move |(index, &point)| {
            let light = match (known[index / 2], known.get(index / 2 + 1)) {
                (light, _) if index % 2 == 0 => light,
                (before, Some(&after)) => self.light_between([before, after], point, normal),
                _ => self.light_on(point, normal),
            };
            light.unwrap_or_default()
        })
    }

    /// The light on a surface midway between some `neighbours`. It takes the mean of their sky's light, if they agree on that.
    pub fn light_between<const N: usize>(
        &self,
        neighbours: [Option<Irradiance>; N],
        point: Vec3,
        normal: Vec3,
    ) -> Option<Irradiance> {
        let sum: Option<f32> = neighbours.iter().map(|light| light.map(|light| light.sky)).sum();
        let all_agree =
            |mean: &f32| neighbours.iter().flatten().all(|light| (light.sky - mean).abs() < MAX_SKY_STEP / 2.0);
        let Some(mean) = sum.map(|sum| sum / N as f32).filter(all_agree) else { return self.light_on(point, normal) };
        Some(Irradiance { sky: mean, lamps: self.all_lamps_on(self.in_open_air(point)?, normal) })
    }

    /// The light of the sky and of the windows on each [`Facing`](super::facing::Facing), at a point in the open air.
    pub fn soft_cube(&self, point: Vec3) -> [Irradiance; 6] {
        let mut cube = Horizon::at(point, &self.occluders).sky_cube().map(|sky| Irradiance { sky, lamps: Vec3::ZERO });
        for window in &self.windows {
            window.add_to_cube(point, &self.outdoors.occluders, &mut cube);
        }
        cube.map(|face| Irradiance { lamps: limited(face.lamps), ..face })
    }

    /// The mean light on the six faces of a small cube, which is what a probe holds.
    pub fn light_at(&self, point: Vec3) -> Irradiance {
        let Some(point) = self.in_open_air(point) else { return Irradiance::default() };
        let mut cube = self.soft_cube(point);
        for flame in &self.flames {
            flame.add_to_cube(point, &self.outdoors.occluders, &mut cube);
        }
        cube.into_iter().fold(Irradiance::default(), |sum, face| sum + face) * (1.0 / 6.0)
    }

    /// The light of the flames alone on a surface.
    #[inline]
    pub fn flames_on(&self, point: Vec3, normal: Vec3) -> Vec3 {
        if self.flames.is_empty() {
            return Vec3::ZERO;
        }
        let in_front = self.in_open_air(point + normal * WALL_GAP);
        in_front.map_or(Vec3::ZERO, |point| self.lamps_on(&self.flames, point, normal))
    }

    /// The distance to the nearest wall that stands on the ground, or `most` if that is less. A vicinity knows only the
    /// walls within [`MAX_DEPTH`] of its place, so `most` must be no greater.
    pub fn distance_to_walls(&self, point: Vec3, most: f32) -> f32 {
        let walls = self.solids.iter().filter(|solid| solid.form == OccluderForm::Standing && solid.top > point.y);
        walls.map(|wall| wall.distance(point)).fold(most, f32::min)
    }

    fn all_lamps_on(&self, point: Vec3, normal: Vec3) -> Vec3 {
        self.lamps_on(&self.flames, point, normal) + limited(self.lamps_on(&self.windows, point, normal))
    }

    fn lamps_on(&self, lamps: &[&PlacedLamp], point: Vec3, normal: Vec3) -> Vec3 {
        lamps.iter().map(|lamp| lamp.light_on(point, normal, &self.outdoors.occluders)).sum()
    }
}

/// The light of windows, eased toward [`MAX_WINDOW_LIGHT`].
#[inline]
fn limited(windows: Vec3) -> Vec3 {
    let excess = windows.max_element() / MAX_WINDOW_LIGHT;
    windows / (1.0 + excess * excess).sqrt()
}
