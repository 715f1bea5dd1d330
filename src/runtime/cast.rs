//! Rays and sphere casts, for picking and cameras.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::space::{Bounds, Capsule, Obstacle};
use super::terrain::Terrain;
use super::{DoorId, House, Point, World};

/// Metres. Across the whole world, and so the longest cast.
const FARTHEST: f64 = 25_000.0;
/// Metres between looks at an uneven terrain's height.
const TERRAIN_STRIDE: f64 = 0.5;
/// Far off, the looks are this share of the distance apart.
const FAR_STRIDE: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leaves {
    Block,
    Ignored,
}

/// What a cast met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Struck<'w> {
    /// The game's terrain.
    Terrain,
    /// A collision box. Windows are solid.
    Solid {
        /// Whose it is.
        house: House<'w>,
        /// What it is made of.
        surface: &'w str,
    },
    /// A leaf that is shut or moving.
    Door(DoorId),
}

/// The first thing in a cast's way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<'w> {
    /// How far the ray, or the sphere's centre, went.
    pub distance: f64,
    /// On what was struck.
    pub point: DVec3,
    /// Away from what was struck.
    pub normal: DVec3,
    /// What it was.
    pub struck: Struck<'w>,
}

impl World {
    /// The first wall, floor, roof, door or terrain along a ray. `direction` need not have length 1.
    pub fn cast_ray(&self, from: impl Point, direction: impl Point, reach: f64) -> Option<Hit<'_>> {
        self.cast_sphere(from, direction, reach, 0.0)
    }

    /// The same for a sphere, such as a camera's. One that starts in a wall may move out of it, but no deeper.
    pub fn cast_sphere(&self, from: impl Point, direction: impl Point, reach: f64, radius: f64) -> Option<Hit<'_>> {
        let (from, direction) = (from.to_dvec3(), direction.to_dvec3().try_normalize()?);
        if !(from.is_finite() && reach >= 0.0 && radius.is_finite()) {
            return None;
        }
        let (reach, radius) = (reach.min(FARTHEST), radius.max(0.0));
        let first = self.cast_on_houses(from, direction, reach, radius, Leaves::Block);
        self.cast_on_terrain(from, direction, first.map_or(reach, |hit| hit.distance), radius).or(first)
    }

    /// `direction` has length 1.
    pub(super) fn cast_on_houses(
        &self,
        from: DVec3,
        direction: DVec3,
        reach: f64,
        radius: f64,
        leaves: Leaves,
    ) -> Option<Hit<'_>> {
        let (motion, margin) = (direction * reach, DVec3::splat(radius + super::space::SKIN));
        let mut first: Option<Hit> = None;
        let mut meet = |obstacle: &Obstacle, struck| {
            let met = if radius == 0.0 {
                obstacle.ray(from, motion).map(|(share, normal)| (share, from + motion * share, normal))
            } else {
                let impact = obstacle.sweep(Capsule { foot: from, length: 0.0, radius }, motion);
                impact.map(|impact| (impact.share, impact.contact.point, impact.contact.normal))
            };
            if let Some((share, point, normal)) =
                met.filter(|met| first.is_none_or(|first| met.0 * reach < first.distance))
            {
                first = Some(Hit { distance: share * reach, point, normal, struck });
            }
        };
        for (cell, index) in self.houses_near(Bounds::around([from, from + motion]).grown(margin)) {
            let house = &cell.houses[index];
            let Some(stretch) = house.bounds.grown(margin).crossing(from, motion) else { continue };
            house.solids_along(
                &cell.data.houses[index].shell,
                stretch.map(|share| from + motion * share),
                margin,
                |solid| {
                    meet(
                        &house.solids[solid],
                        Struck::Solid { house: House { cell, index }, surface: cell.surface(index, solid) },
                    );
                },
            );
            for &door in house.doors.iter().filter(|_| leaves == Leaves::Block) {
                cell.leaves[door]
                    .obstacle()
                    .into_iter()
                    .for_each(|panel| meet(panel, Struck::Door(cell.door_id(door))));
            }
        }
        first
    }

    /// Only on the way down into it, and never where a house has cut it away.
    fn cast_on_terrain(&self, from: DVec3, direction: DVec3, reach: f64, radius: f64) -> Option<Hit<'_>> {
        let stride = match self.terrain {
            Terrain::Flat(_) if direction.y >= 0.0 => return None,
            // Straight to the one stride that can cross it.
            Terrain::Flat(_) => (self.terrain.clearance(from) - radius) / -direction.y - TERRAIN_STRIDE / 2.0,
            // To the last stride that starts indoors, if the cast gets outdoors at all.
            Terrain::Map(_) | Terrain::Heights(_) => {
                let looks = (0..).map(|index| (f64::from(index) * TERRAIN_STRIDE).min(reach));
                let mut looks = looks.take((reach / TERRAIN_STRIDE).ceil() as usize + 1);
                looks.find(|distance| self.room_at(from + direction * *distance).is_none())? - TERRAIN_STRIDE
            }
        };
        let mut start = stride.max(0.0);
        let last = if matches!(self.terrain, Terrain::Flat(_)) { reach.min(start + TERRAIN_STRIDE) } else { reach };
        while start < last {
            let end = (start + TERRAIN_STRIDE.max(start * FAR_STRIDE)).min(last);
            let [near, far] = [start, end].map(|distance| from + direction * distance);
            let [above, below] = [near, far].map(|point| self.terrain.clearance(point));
            if above >= 0.0 && below < radius.min(above) {
                let impact = self.terrain.approach(near, far - near, radius, |point| self.terrain.clearance(point));
                if !self.is_cut(impact.contact.point) {
                    let distance = start + (end - start) * impact.share;
                    return Some(Hit {
                        distance,
                        point: impact.contact.point,
                        normal: impact.contact.normal,
                        struck: Struck::Terrain,
                    });
                }
            }
            start = end;
        }
        None
    }

    fn is_cut(&self, point: DVec3) -> bool {
        self.room_at(point).is_some()
            || self.houses_near(Bounds { min: point, max: point }).any(|(cell, house)| {
                let local = cell.houses[house].pose.to_local(point).xz().as_dvec2();
                let rings = cell.data.houses[house].terrain_cut.iter();
                let edges = rings.flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
                edges.filter(|(a, b)| passes_east_of(a.as_dvec2(), b.as_dvec2(), local)).count() % 2 == 1
            })
    }
}

fn passes_east_of(a: DVec2, b: DVec2, point: DVec2) -> bool {
    (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
}
