//! The height that the streets ask of the ground at any point near them.

use glam::DVec2;

use super::profiles::{self, Profile, SquarePlane};
use crate::format::sidecar::HeightMap;
use crate::input::plan::Street;
use crate::support::geometry::{BucketGrid, Extent, is_inside, share_along, split_segment};
use crate::support::sorted::SortedSet;

/// How far from a street or a house the ground may be reshaped, in metres.
pub const REACH: f64 = 24.0;
/// On a street, another street has a say in the height if its edge is less than this many metres farther away. This
/// rounds off bends and junctions.
const BLEND_DISTANCE: f64 = 3.0;

pub struct StreetField<'s> {
    streets: &'s [Street],
    profiles: Vec<Profile>,
    /// The indices of the profiles, by the ground that they can affect.
    by_place: BucketGrid<usize>,
    /// The index of each square's street, with its plane.
    squares: BucketGrid<(usize, SquarePlane)>,
}

/// The streets that can affect one part of the ground.
pub struct NearStreets<'f> {
    profiles: Vec<&'f Profile>,
    squares: Vec<(usize, &'f Street, SquarePlane)>,
}

/// What the streets ask of the ground at one point.
#[derive(Clone, Copy)]
pub struct StreetLevel {
    /// The height of the nearest streets.
    pub height: f64,
    /// The distance to the nearest street's edge, in metres. It is negative on a street.
    pub distance: f64,
}

impl<'s> StreetField<'s> {
    pub fn new(streets: &'s [Street], natural: &HeightMap) -> Self {
        let profiles = profiles::solve(streets, natural);
        let mut by_place = BucketGrid::default();
        for (index, profile) in profiles.iter().enumerate() {
            for part in split_segment(profile.ends, REACH) {
                by_place.add(Extent::around(part).grown(profile.half_width + REACH), index);
            }
        }
        let mut squares = BucketGrid::default();
        for (index, square) in streets.iter().enumerate().filter(|(_, street)| street.is_area) {
            squares.add(Extent::around(square.points.iter().copied()), (index, SquarePlane::fit(square, natural)));
        }
        Self { streets, profiles, by_place, squares }
    }

    pub fn near(&self, extent: Extent) -> NearStreets<'_> {
        let indices: SortedSet<usize> = self.by_place.within(extent).copied().collect();
        NearStreets {
            profiles: indices.into_iter().map(|index| &self.profiles[index]).collect(),
            squares: self.squares.within(extent).map(|&(index, plane)| (index, &self.streets[index], plane)).collect(),
        }
    }
}

impl NearStreets<'_> {
    /// The level of the streets near a point, or `None` if none is within [`REACH`]. `levels` is scratch space.
    pub fn level(&self, point: DVec2, levels: &mut Vec<StreetLevel>) -> Option<StreetLevel> {
        levels.clear();
        for profile in &self.profiles {
            let share = share_along(profile.ends, point);
            let distance = profile.ends[0].lerp(profile.ends[1], share).distance(point) - profile.half_width;
            if distance < REACH {
                levels.push(StreetLevel { height: profile.height(share), distance });
            }
        }
        let on_squares = self.squares.iter().filter(|(_, square, _)| is_inside(&square.points, point));
        levels.extend(on_squares.map(|&(index, _, plane)| self.level_in_square(index, plane, point)));

        let nearest = levels.iter().map(|level| level.distance).reduce(f64::min)?;
        let blend = BLEND_DISTANCE + nearest.max(0.0);
        let weighted = |level: &StreetLevel| {
            let closeness = (1.0 - (level.distance - nearest) / blend).max(0.0);
            DVec2::new(level.height, 1.0) * (closeness * closeness) * (closeness * closeness)
        };
        let sum: DVec2 = levels.iter().map(weighted).sum();
        Some(StreetLevel { height: sum.x / sum.y, distance: nearest })
    }

    /// The level inside a square: its plane, moved to meet the edge wherever other streets have pulled that off the plane.
    fn level_in_square(&self, street: usize, plane: SquarePlane, point: DVec2) -> StreetLevel {
        // The plane alone has the weight of an edge that is far away.
        let mut sum = DVec2::new(0.0, 1e-4);
        let mut nearest = REACH;
        for edge in self.profiles.iter().filter(|profile| profile.street == street) {
            let share = share_along(edge.ends, point);
            let foot = edge.ends[0].lerp(edge.ends[1], share);
            let distance = foot.distance(point);
            let weight = (1.0 / (distance + 1.0) - 1.0 / (REACH + 1.0)).max(0.0);
            sum += DVec2::new(edge.height(share) - plane.height(foot), 1.0) * weight * weight;
            nearest = nearest.min(distance);
        }
        StreetLevel { height: plane.height(point) + sum.x / sum.y, distance: -nearest }
    }
}
