//! The streets of a grown town.
//!
//! Main roads leave a market square. Crooked rings go round the square, and lanes lead from each ring to the next.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use glam::DVec2;
use serde_json::Value;

use crate::support::geometry::{BucketGrid, nearest_on_segment};
use crate::support::sorted::SortedMap;
use crate::tools::town_plans::placement::OrientedRect;
use crate::tools::town_plans::rng::KeyedRng;
use crate::tools::town_plans::street::StreetDraft;

/// The distance along a ring from one lane to the next, as a multiple of a block's depth.
const BLOCK_LENGTH_RATIO: f64 = 1.6;
/// A main road's width, as a multiple of a lane's width.
const MAIN_ROAD_WIDTH_RATIO: f64 = 1.4;
/// A main road's distance from the market square is scaled by this, so that houses spread along the main roads first.
const MAIN_ROAD_DISTANCE_WEIGHT: f64 = 0.85;
/// The share of the ground from house to house that is the street itself. The rest is pavement or verge.
const CARRIAGEWAY_SHARE: f64 = 0.76;
/// Two points of the network that are within this many metres of each other are one.
const SAME_POINT: f64 = 1e-6;
const MARKET_SQUARE: &str = "Market Square";

const NAMES: [&str; 40] = [
    "Mill", "Bridge", "Castle", "Well", "Orchard", "Chapel", "Brook", "Forge", "Barley", "Elm", "Tanner", "Cooper",
    "Weaver", "Dyer", "Mason", "Potter", "Ash", "Willow", "Hazel", "Rowan", "Fox", "Swan", "Heron", "Lark", "Salt",
    "Wool", "Corn", "Hay", "Bell", "Candle", "Kiln", "Quarry", "Meadow", "Marsh", "Ferry", "Cross", "Oak", "Thorn",
    "Pond", "Flax",
];
const ENDINGS: [&str; 7] = ["Street", "Lane", "Row", "Walk", "Way", "Passage", "Rise"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StreetKind {
    /// One side of the market square. It has houses only on its left.
    MarketSquare,
    MainRoad,
    Lane,
}

/// A straight part of a street.
pub struct StreetSegment {
    /// The name of the street.
    pub street: String,
    pub kind: StreetKind,
    pub ends: [DVec2; 2],
    pub width: f64,
    pub rng: KeyedRng,
}

/// Keeps the first `count` segments, and as few of the later ones as join those into one network.
pub fn keep_joined(segments: Vec<StreetSegment>, count: usize) -> Vec<StreetSegment> {
    let mut by_place = BucketGrid::default();
    for (index, segment) in segments.iter().enumerate() {
        by_place.add(segment.ground().extent(), index);
    }
    let ends_on = |a: &StreetSegment, b: &StreetSegment| {
        a.ends.iter().any(|&end| nearest_on_segment(b.ends, end).distance(end) < SAME_POINT)
    };
    // This is a breadth-first search from the market square, in which a segment that is kept anyway costs nothing.
    let mut reached_from = vec![None; segments.len()];
    let mut pending = VecDeque::from([(0, 0)]);
    while let Some((index, previous)) = pending.pop_front() {
        if reached_from[index].is_none() {
            reached_from[index] = Some(previous);
            let segment = &segments[index];
            for &next in by_place.within(segment.ground().extent()) {
                if ends_on(segment, &segments[next]) || ends_on(&segments[next], segment) {
                    if next < count { pending.push_front((next, index)) } else { pending.push_back((next, index)) }
                }
            }
        }
    }
    let mut is_kept = Vec::from_iter((0..segments.len()).map(|index| index < count));
    for first in 0..count {
        let mut index = first;
        while let Some(previous) = reached_from[index].filter(|&previous| !is_kept[previous]) {
            is_kept[previous] = true;
            index = previous;
        }
    }
    segments.into_iter().zip(is_kept).filter_map(|(segment, is_kept)| is_kept.then_some(segment)).collect()
}

impl StreetSegment {
    pub fn ground(&self) -> OrientedRect {
        OrientedRect::strip(self.ends[0], self.ends[1], self.width)
    }

    /// The segment's weighted distance from the middle of the town. The nearest segments get their houses first.
    fn weighted_distance(&self) -> f64 {
        let weight = match self.kind {
            StreetKind::MarketSquare => 0.0,
            StreetKind::MainRoad => MAIN_ROAD_DISTANCE_WEIGHT,
            StreetKind::Lane => self.rng.between("favour", 0.95, 1.1),
        };
        self.ends[0].midpoint(self.ends[1]).length() * weight
    }
}

/// The numbers that define a town's streets, out to any distance. Lengths are in metres.
#[derive(Clone, Copy)]
pub struct StreetNetwork {
    pub rng: KeyedRng,
    pub market_radius: f64,
    /// The distance from one ring to the next.
    pub block_depth: f64,
    pub lane_width: f64,
}

/// The corners of a ring, sector by sector. A sector runs from one main road to the next, and includes both ends.
type Ring = Vec<Vec<DVec2>>;

impl StreetNetwork {
    /// The segments of the market square and of `ring_count` rings round it, in the order in which they get houses.
    pub fn segments(self, ring_count: usize) -> Vec<StreetSegment> {
        let mut segments = Vec::new();
        let mut add = |street: String, kind, ends| {
            let width = self.lane_width * if kind == StreetKind::MainRoad { MAIN_ROAD_WIDTH_RATIO } else { 1.0 };
            segments.push(StreetSegment { street, kind, ends, width, rng: self.rng.nth(segments.len()) });
        };
        let mut lane_names = (0..).map(|index| self.lane_name(index));
        let mut next_name = || lane_names.next().unwrap_or_default();
        let rings: Vec<Ring> = (0..=ring_count).map(|ring| self.ring(ring)).collect();
        for (ring, sectors) in rings.iter().enumerate() {
            for (sector, corners) in sectors.iter().enumerate() {
                // The ring itself is one street in each sector.
                let kind = if ring == 0 { StreetKind::MarketSquare } else { StreetKind::Lane };
                let street = if ring == 0 { MARKET_SQUARE.into() } else { next_name() };
                for &ends in corners.array_windows() {
                    add(street.clone(), kind, ends);
                }
                // A main road leads to the next ring from the sector's first corner, and a lane from each inner corner.
                let Some(outer) = rings.get(ring + 1).map(|outer| &outer[sector]) else { continue };
                add(format!("{} Road", NAMES[sector]), StreetKind::MainRoad, [corners[0], outer[0]]);
                for &corner in &corners[1..corners.len() - 1] {
                    add(next_name(), StreetKind::Lane, [corner, nearest_on_line(outer, corner)]);
                }
            }
        }
        segments.sort_by_cached_key(|segment| segment.weighted_distance().to_bits());
        segments
    }

    /// The streets for a plan file: the market square, and the `segments` joined into lines by their names.
    pub fn plans(self, segments: &[StreetSegment]) -> Vec<Value> {
        let draft = |name: &str, points, width: f64, is_area| StreetDraft {
            name: Some(name.into()),
            points,
            width: width * CARRIAGEWAY_SHARE,
            surface: None,
            is_area,
        };
        let corners = self.ring(0).into_iter().flat_map(|sector| sector.into_iter().skip(1)).collect();
        let mut by_name = SortedMap::<&str, Vec<StreetDraft>>::new();
        for segment in segments.iter().filter(|segment| segment.kind != StreetKind::MarketSquare) {
            let lines = by_name.entry(&segment.street).or_default();
            // All the segments of one street run the same way, so a new one joins at most a line before it and one after.
            let [from, to] = segment.ends;
            let mut take =
                |is_joined: &dyn Fn(&[DVec2]) -> bool| lines.extract_if(.., |line| is_joined(&line.points)).next();
            let mut points =
                take(&|line| line[line.len() - 1].distance(from) < SAME_POINT).map_or(vec![from], |line| line.points);
            points.extend(take(&|line| line[0].distance(to) < SAME_POINT).map_or(vec![to], |line| line.points));
            lines.push(draft(&segment.street, points, segment.width, false));
        }
        let square = draft(MARKET_SQUARE, corners, self.lane_width, true);
        [square].into_iter().chain(by_name.into_values().flatten()).map(|street| street.plan()).collect()
    }

    /// A different name for each index. Once every name has had every ending, the names repeat in numbered wards.
    fn lane_name(self, index: usize) -> String {
        let round = index / NAMES.len();
        let name = NAMES[(index + self.rng.index("names", NAMES.len())) % NAMES.len()];
        let ending = ENDINGS[(index % NAMES.len() + round) % ENDINGS.len()];
        match round / ENDINGS.len() {
            0 => format!("{name} {ending}"),
            ward => format!("Ward {ward}, {name} {ending}"),
        }
    }

    /// The corners of one ring. Ring 0 is the edge of the market square.
    fn ring(self, ring: usize) -> Ring {
        let road_count = 4 + self.rng.index("mains", 2);
        let ring_rng = self.rng.named("ring").nth(ring);
        let radius = self.market_radius + self.block_depth * ring as f64;
        // This gives the angle at which a main road crosses the ring. The road sways from side to side on its way out.
        let road_angle = |road: usize| {
            let road_rng = self.rng.named("main").nth(road % road_count);
            let wave = libm::sin(ring as f64 * 0.7 + TAU * road_rng.fraction("phase"));
            let sway = wave * 0.35 * self.block_depth / (radius + self.block_depth);
            let turns = (road as f64 + road_rng.between("bearing", -0.12, 0.12)) / road_count as f64;
            TAU * (self.rng.fraction("north") + turns) + sway
        };
        // Two waves pull all the rings out of round in the same way. Each corner then moves in or out by itself.
        let corner = |angle: f64, corner_rng: KeyedRng| {
            let wave = |count: f64, name| libm::sin(count * angle + TAU * self.rng.fraction(name));
            let distance = radius * (1.0 + 0.09 * wave(2.0, "oval") + 0.05 * wave(3.0, "lobes"));
            let (sin, cos) = libm::sincos(angle);
            DVec2::new(cos, sin) * (distance + self.block_depth * corner_rng.between("out", -0.09, 0.09))
        };
        let crossing = |road: usize| corner(road_angle(road % road_count), ring_rng.nth(road % road_count));
        let sector = |road: usize| {
            let start = road_angle(road);
            let span = road_angle(road + 1) - start;
            let blocks = (span * radius / (self.block_depth * BLOCK_LENGTH_RATIO)).round().max(1.0) as usize;
            let inner_corners = (1..blocks).map(|block| {
                let corner_rng = ring_rng.nth(road).nth(block);
                let position = block as f64 + corner_rng.between("along", -0.22, 0.22);
                corner(start + span * position / blocks as f64, corner_rng)
            });
            [crossing(road)].into_iter().chain(inner_corners).chain([crossing(road + 1)]).collect()
        };
        (0..road_count).map(sector).collect()
    }
}

/// The point on a polyline that is nearest to `point`.
fn nearest_on_line(line: &[DVec2], point: DVec2) -> DVec2 {
    let candidates = line.array_windows().map(|&ends| nearest_on_segment(ends, point));
    candidates.min_by_key(|candidate| candidate.distance(point).to_bits()).unwrap_or(point)
}
