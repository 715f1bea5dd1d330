//! Turns a map's roads into the streets of a plan file.

use glam::DVec2;

use super::geojson::{Feature, Properties};
use super::projection::{MAX_DISTANCE, Projection};
use super::tags;
use crate::input::kit::EARTH;
use crate::support::geometry::{Extent, split_segment};
use crate::support::limits::json::MAX_TEXT_BYTES;
use crate::support::limits::plan::{MAX_STREET_POINTS, STREET_WIDTH};
use crate::support::outdoors::Outline;
use crate::tools::town_plans::placement::OccupiedGround;
use crate::tools::town_plans::street::StreetDraft;

/// How far beyond the outermost houses a road is kept, in metres.
const OUTSKIRTS: f64 = 20.0;
/// How near a house the middle line of a street may come, in metres. A road is cut where it comes nearer.
const HOUSE_CLEARANCE: f64 = 0.3;
/// The shortest piece of a road that is kept, in metres.
const MIN_LENGTH: f64 = 2.0;
/// Points of a road that are nearer than this many metres become one.
const MIN_STEP: f64 = 0.1;
const LANE_WIDTH: f64 = 3.0;
/// The width in metres of each class of road that has no `width` and no `lanes`. Other classes get [`DEFAULT_WIDTH`].
const WIDTHS: [(&str, f64); 5] = [
    ("trunk primary secondary", 8.0),
    ("tertiary", 6.5),
    ("service living_street", 3.5),
    ("track", 2.8),
    ("footway path cycleway bridleway steps platform corridor", 1.8),
];
const DEFAULT_WIDTH: f64 = 5.5;
const UNPAVED_SURFACES: &str =
    "unpaved compacted fine_gravel gravel pebblestone ground dirt earth grass mud sand woodchips";

/// What a feature's tags say about it as a road.
#[derive(Default)]
pub struct RoadTags {
    pub is_road: bool,
    name: Option<String>,
    width: f64,
    is_unpaved: bool,
    /// Whether a closed line is the edge of a square.
    is_area: bool,
}

impl RoadTags {
    pub fn read(properties: &Properties) -> Self {
        let get = |key| properties.get(key).map(|value| value.to_lowercase());
        let is_among = |value: &str, words: &str| words.split(' ').any(|word| word == value);
        let class = get("highway").unwrap_or_default();
        let lanes = get("lanes").and_then(|lanes| lanes.parse::<u8>().ok()).map(|lanes| f64::from(lanes) * LANE_WIDTH);
        let usual =
            WIDTHS.iter().find(|(classes, _)| is_among(&class, classes)).map_or(DEFAULT_WIDTH, |&(_, width)| width);
        let given = [get("width").and_then(|width| tags::metres(&width)), lanes];
        let surface = get("surface");
        Self {
            is_road: tags::is_road(properties),
            name: properties.get("name").map(|name| name[..name.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()),
            width: given.into_iter().flatten().find(|width| STREET_WIDTH.contains(width)).unwrap_or(usual),
            is_unpaved: match surface {
                Some(surfaces) => surfaces.split(';').all(|surface| is_among(surface.trim(), UNPAVED_SURFACES)),
                None => is_among(&class, "track path bridleway"),
            },
            is_area: get("area").is_some_and(|area| area == "yes"),
        }
    }
}

/// The streets within a town whose houses take the ground `built`, and all lie within `town`.
pub fn from_roads(
    roads: &[Feature<RoadTags>],
    projection: Projection,
    built: &OccupiedGround,
    town: Extent,
) -> Vec<StreetDraft> {
    let Extent { min, max } = town.grown(OUTSKIRTS);
    let [min, max] = [min.max(DVec2::splat(-MAX_DISTANCE)), max.min(DVec2::splat(MAX_DISTANCE))];
    let Some(limits) = Outline::new([min, max.with_y(min.y), max, min.with_y(max.y)]) else { return Vec::new() };
    let mut streets = Vec::new();
    for Feature { tags, lines, polygons, .. } in roads {
        let rings = polygons.iter().filter_map(|rings| rings.first()).map(|ring| (ring, true));
        for (line, is_area) in lines.iter().map(|line| (line, tags.is_area)).chain(rings) {
            let pieces =
                free_pieces(&Vec::from_iter(line.iter().map(|&point| projection.project(point))), &limits, built);
            // A square whose edge had to be cut is no longer closed, so only that edge is kept.
            let is_area = is_area && matches!(&pieces[..], [ring] if ring.len() > 3 && ring[0] == ring[ring.len() - 1]);
            streets.extend(pieces.into_iter().map(|points| StreetDraft {
                name: tags.name.clone(),
                points,
                width: tags.width,
                surface: tags.is_unpaved.then_some(EARTH),
                is_area,
            }));
        }
    }
    streets
}

/// The pieces of a line that lie within `limits` and outside the houses.
fn free_pieces(line: &[DVec2], limits: &Outline, built: &OccupiedGround) -> Vec<Vec<DVec2>> {
    let mut pieces: Vec<Vec<DVec2>> = Vec::new();
    for [from, to] in line.array_windows().flat_map(|&segment| free_parts(segment, limits, built)) {
        match pieces.last_mut() {
            Some(piece) if piece[piece.len() - 1] == from && piece.len() < MAX_STREET_POINTS => piece.push(to),
            _ => pieces.push(vec![from, to]),
        }
    }
    for piece in &mut pieces {
        piece.dedup_by(|next, last| next.distance(*last) < MIN_STEP);
    }
    pieces.retain(|piece| piece.array_windows().map(|[from, to]| from.distance(*to)).sum::<f64>() >= MIN_LENGTH);
    pieces
}

/// The parts of one segment that lie within `limits` and outside the houses, in order.
fn free_parts(segment: [DVec2; 2], limits: &Outline, built: &OccupiedGround) -> Vec<[DVec2; 2]> {
    let Some([mut start, end]) = limits.crossing(segment) else { return Vec::new() };
    let at = |share: f64| segment[0].lerp(segment[1], share);
    let near =
        split_segment([start, end].map(at), OUTSKIRTS).flat_map(|part| built.within(Extent::around(part).grown(1.0)));
    let houses = near.filter_map(|house| Outline::new(house.grown(HOUSE_CLEARANCE).corners()));
    let mut covered: Vec<[f64; 2]> = houses.filter_map(|house| house.crossing(segment)).collect();
    covered.sort_by_cached_key(|[enter, _]| enter.abs().to_bits());
    let mut parts = Vec::new();
    for [enter, leave] in covered.into_iter().chain([[end; 2]]) {
        if enter.min(end) > start {
            parts.push([start, enter.min(end)].map(at));
        }
        start = start.max(leave);
    }
    parts
}
