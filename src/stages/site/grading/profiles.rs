//! Solves the height along every street at once.
//!
//! Each street is a row of **stations**. A link between two stations limits how much their heights may differ: little
//! where two streets cross, and more along a street. The solution is the one that keeps within those limits with the
//! least depth of cut or fill.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use crate::format::sidecar::HeightMap;
use crate::input::plan::Street;
use crate::support::geometry::{BucketGrid, Extent, nearest_on_segment, share_along, split_segment};

/// The greatest distance between two stations, in metres.
const STATION_SPACING: f64 = 2.0;
/// The steepest that a street may climb, as rise over run.
const MAX_STREET_SLOPE: f64 = 0.5;
/// A street may be steeper than the ground that it follows by this much, to make up for its level junctions and squares.
/// Any more would leave the houses along it on tall footings.
const MAX_ADDED_SLOPE: f64 = 0.08;
/// The steepest that a square may be tilted, as rise over run.
const MAX_SQUARE_SLOPE: f64 = 0.1;
/// The slope that is allowed across a street where another crosses it, as rise over run.
const MAX_CROSS_SLOPE: f64 = 0.02;
/// How far beyond a street's edge a crossing street stays level, in metres.
const JUNCTION_MARGIN: f64 = 1.0;
/// The distances along a street, in metres, at which the natural ground is averaged to smooth out its bumps.
const SMOOTHING_OFFSETS: [f64; 5] = [-5.0, -2.5, 0.0, 2.5, 5.0];
/// The solver works in whole units, of which a metre has this many.
const UNITS_PER_METRE: f64 = 1e6;

/// One straight segment of a street, with its heights.
pub struct Profile {
    /// The index of the segment's street.
    pub street: usize,
    pub ends: [DVec2; 2],
    pub half_width: f64,
    /// The heights of evenly spaced stations, from one end to the other.
    heights: Vec<f64>,
}

impl Profile {
    /// The height of the middle line, at a share of the way from one end to the other.
    pub fn height(&self, share: f64) -> f64 {
        let along = share * (self.heights.len() - 1) as f64;
        let before = (along as usize).min(self.heights.len() - 2);
        self.heights[before] + (self.heights[before + 1] - self.heights[before]) * (along - before as f64)
    }

    fn station(&self, index: usize) -> DVec2 {
        self.ends[0].lerp(self.ends[1], index as f64 / (self.heights.len() - 1) as f64)
    }

    fn direction(&self) -> DVec2 {
        (self.ends[1] - self.ends[0]).normalize_or(DVec2::X)
    }
}

/// The plane that a square follows.
#[derive(Clone, Copy)]
pub struct SquarePlane {
    middle: DVec2,
    height: f64,
    gradient: DVec2,
}

impl SquarePlane {
    /// The natural ground's mean plane under a square, made no steeper than a square may be.
    pub fn fit(square: &Street, natural: &HeightMap) -> Self {
        let extent = Extent::around(square.points.iter().copied());
        let middle = extent.middle();
        let half = (extent.size() / 2.0).max(DVec2::ONE);
        let at = |offset: DVec2| natural.height(middle.x + offset.x * half.x, middle.y + offset.y * half.y);
        let [east, west, south, north] = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(at);
        let gradient = (DVec2::new(east - west, south - north) / (2.0 * half)).clamp_length_max(MAX_SQUARE_SLOPE);
        Self { middle, height: (east + west + south + north) / 4.0, gradient }
    }

    pub fn height(self, point: DVec2) -> f64 {
        self.height + self.gradient.dot(point - self.middle)
    }
}

/// The profile of every segment of the streets, in order.
pub fn solve(streets: &[Street], natural: &HeightMap) -> Vec<Profile> {
    let mut profiles = Vec::new();
    for (index, street) in streets.iter().enumerate() {
        profiles.extend(street.segments().map(|ends| wanted_profile(index, street, ends, natural)));
    }
    let links = link_stations(&profiles, streets);
    let units = profiles.iter().flat_map(|profile| &profile.heights).map(|&height| to_units(height));
    // The highest surface under the wanted heights that keeps to the limits, and the lowest surface over them.
    let under = lower_envelope(units.clone().collect(), &links);
    let negated_over = lower_envelope(units.map(|height| -height).collect(), &links);
    let heights = profiles.iter_mut().flat_map(|profile| &mut profile.heights);
    for (height, (under, negated_over)) in heights.zip(under.into_iter().zip(negated_over)) {
        *height = (under - negated_over) as f64 / (2.0 * UNITS_PER_METRE);
    }
    profiles
}

fn to_units(metres: f64) -> i64 {
    (metres * UNITS_PER_METRE) as i64
}

/// A segment with the heights that it would have if nothing limited them.
fn wanted_profile(index: usize, street: &Street, ends: [DVec2; 2], natural: &HeightMap) -> Profile {
    let plane = street.is_area.then(|| SquarePlane::fit(street, natural));
    let direction = (ends[1] - ends[0]).normalize_or(DVec2::X);
    let smoothed = |point: DVec2| {
        let samples = SMOOTHING_OFFSETS.map(|offset| point + direction * offset);
        samples.iter().map(|sample| natural.height(sample.x, sample.y)).sum::<f64>() / samples.len() as f64
    };
    let stations = split_segment(ends, STATION_SPACING).map(|[start, _]| start).chain([ends[1]]);
    let heights = stations.map(|point| plane.map_or_else(|| smoothed(point), |plane| plane.height(point))).collect();
    Profile { street: index, ends, half_width: street.width / 2.0, heights }
}

/// For each station, the stations that it is linked to, each with the most that their heights may differ by.
type Links = Vec<Vec<(usize, i64)>>;

fn link_stations(profiles: &[Profile], streets: &[Street]) -> Links {
    let mut first_stations = Vec::new();
    let mut links = Links::new();
    let mut by_place = BucketGrid::default();
    for (index, profile) in profiles.iter().enumerate() {
        first_stations.push(links.len());
        links.resize(links.len() + profile.heights.len(), Vec::new());
        for part in split_segment(profile.ends, 16.0 * STATION_SPACING) {
            by_place.add(Extent::around(part).grown(profile.half_width + JUNCTION_MARGIN), index);
        }
    }
    let mut link = |a: usize, b: usize, difference: f64| {
        links[a].push((b, to_units(difference)));
        links[b].push((a, to_units(difference)));
    };
    for (index, (profile, &first)) in profiles.iter().zip(&first_stations).enumerate() {
        let slope = if streets[profile.street].is_area { MAX_SQUARE_SLOPE } else { MAX_STREET_SLOPE };
        for station in 0..profile.heights.len() {
            let point = profile.station(station);
            if station > 0 {
                let run = point.distance(profile.station(station - 1));
                let natural_rise = (profile.heights[station] - profile.heights[station - 1]).abs();
                link(first + station - 1, first + station, (natural_rise + MAX_ADDED_SLOPE * run).min(slope * run));
            }
            for &other in by_place.within(Extent::around([point])).filter(|&&other| other != index) {
                if let Some((nearest, difference)) = crossing_link(point, profile, &profiles[other]) {
                    link(first + station, first_stations[other] + nearest, difference);
                }
            }
        }
    }
    links
}

/// If a station of `profile` lies on the street `other`, this gives the nearest station of that street, and the most
/// that their heights may differ by.
fn crossing_link(point: DVec2, profile: &Profile, other: &Profile) -> Option<(usize, f64)> {
    let foot = nearest_on_segment(other.ends, point);
    if foot.distance(point) > other.half_width + JUNCTION_MARGIN {
        return None;
    }
    let nearest = (share_along(other.ends, point) * (other.heights.len() - 1) as f64).round() as usize;
    let along = other.direction();
    // Two streets that run side by side, or end to end, must be free to climb together.
    let beyond_end = (point - foot).dot(along).abs();
    let between_stations = foot.distance(other.station(nearest)) * along.dot(profile.direction()).abs();
    let across = (point - foot).perp_dot(along).abs();
    Some((nearest, MAX_STREET_SLOPE * (beyond_end + between_stations) + MAX_CROSS_SLOPE * across))
}

/// Lowers each height by the least that brings every link within its limit. This is Dijkstra's search from all the
/// stations at once.
fn lower_envelope(mut heights: Vec<i64>, links: &Links) -> Vec<i64> {
    let mut open: BinaryHeap<_> =
        heights.iter().zip(0..).map(|(&height, station)| Reverse((height, station))).collect();
    while let Some(Reverse((height, station))) = open.pop() {
        if height > heights[station] {
            continue;
        }
        for &(next, difference) in &links[station] {
            if height + difference < heights[next] {
                heights[next] = height + difference;
                open.push(Reverse((heights[next], next)));
            }
        }
    }
    heights
}
