//! Turns a map's roads, covers and props into the `streets`, the `areas` and the `props` of a plan file.

use glam::DVec2;
use serde_json::{Value, json};

use super::clip::Limits;
use super::feature::{Feature, Line};
use super::remark::{Fate, Remark};
use super::streets;
use super::tags::{CoverTags, PropTags, RoadTags};
use crate::input::kit::GRASS;
use crate::input::plan::PAVING;
use crate::stages::encode::text::{number, with};
use crate::support::geometry::{BucketGrid, Extent, is_inside, polyline_length, ring_edges};
use crate::support::limits::plan::MAX_HOLES;
use crate::support::outdoors::Outline;
use crate::tools::town_plans::placement::OccupiedGround;
use crate::tools::town_plans::street::{StreetDraft, points_json};

/// The width of the street round a square, in metres. It is slight, since the mapped line is the square's own edge.
const SQUARE_EDGE_WIDTH: f64 = 0.5;
/// The distance between the trees of a row, in metres.
const TREE_ROW_SPACING: f64 = 7.0;
/// A road is reported if houses take more than this many metres of it, besides its width.
const MAX_LOST_LENGTH: f64 = 3.0;
/// A road whose width is mapped is reported if it is narrowed to less than this share of that.
const MIN_KEPT_WIDTH: f64 = 0.75;
/// A map has its trees if it has one for this many houses. The bake then adds none of its own.
const MAX_HOUSES_FOR_A_TREE: usize = 4;

/// The ground of an imported town.
#[derive(Default)]
pub struct Ground {
    pub streets: Vec<Value>,
    pub areas: Vec<Value>,
    pub props: Vec<Value>,
    pub remarks: Vec<Remark>,
    /// The credits of the features that were used.
    pub credits: Vec<String>,
}

/// The town that the ground is laid in.
pub struct Setting<'a> {
    pub limits: &'a Limits,
    /// The ground that the houses stand on.
    pub built: &'a OccupiedGround,
    pub house_count: usize,
    pub has_heightmap: bool,
}

struct Builder<'a> {
    setting: Setting<'a>,
    /// The places of the mapped trees.
    trees: BucketGrid<DVec2>,
    ground: Ground,
}

pub fn lay(features: &[Feature], setting: Setting) -> Ground {
    let limits = setting.limits;
    let is_in_town = |feature: &&Feature| {
        let reaches_town = feature.points.iter().any(|&point| limits.contains(point))
            || feature.lines.iter().any(|line| !limits.lines(line).is_empty())
            || feature.polygons.iter().flatten().any(|ring| limits.ring(ring).is_some());
        reaches_town || !feature.has_points()
    };
    let features = Vec::from_iter(features.iter().filter(is_in_town));
    let mut builder = Builder { setting, trees: BucketGrid::default(), ground: Ground::default() };
    let mut tree_count = 0;
    for tree in features
        .iter()
        .filter(|feature| feature.tags.prop.is_some_and(|prop| prop.sort == "tree"))
        .flat_map(|feature| feature.all_points())
    {
        builder.trees.add(Extent::around([tree]), tree);
        tree_count += 1;
    }
    for feature in features {
        builder.add(feature);
    }
    if tree_count * MAX_HOUSES_FOR_A_TREE >= builder.setting.house_count {
        builder.ground.areas.push(json!({ "name": "the whole town", "points": points_json(&limits.corners()) }));
    }
    builder.ground
}

impl Builder<'_> {
    fn remark(&mut self, feature: &Feature, fate: Fate, reason: impl Into<String>) {
        self.ground.remarks.push(feature.remark(fate, reason));
    }

    fn add(&mut self, feature: &Feature) {
        let tags = &feature.tags;
        let count = |ground: &Ground| ground.streets.len() + ground.areas.len() + ground.props.len();
        let before = count(&self.ground);
        if let Some(reason) = tags.unbuilt.or(tags.road.as_ref().and_then(|road| road.unbuilt)) {
            return self.remark(feature, Fate::Dropped, reason);
        }
        match (&tags.road, tags.cover) {
            (Some(road), _) => self.add_road(feature, road),
            (None, Some(cover)) => self.add_cover(feature, cover),
            (None, None) => {}
        }
        if let Some(prop) = tags.prop {
            self.add_props(feature, prop);
        }
        let is_used = count(&self.ground) > before;
        if is_used {
            self.ground.credits.extend(feature.credits.iter().cloned());
        }
        if let Some(flaw) = feature.flaw {
            self.remark(feature, if is_used { Fate::Changed } else { Fate::Dropped }, flaw);
        }
    }

    fn add_road(&mut self, feature: &Feature, road: &RoadTags) {
        let is_ring = |line: &Line| road.is_area && line.len() > 3 && line.first() == line.last();
        let (rings, lines): (Vec<&Line>, Vec<&Line>) = feature.lines.iter().partition(|line| is_ring(line));
        let cover =
            CoverTags { surface: road.surface, width: None, growth: None, is_square: road.is_square, loss: None };
        for rings in feature.polygons.iter().map(Vec::as_slice).chain(rings.into_iter().map(std::slice::from_ref)) {
            self.add_polygon(feature, rings, cover);
        }
        let lines = Vec::from_iter(lines.into_iter().flat_map(|line| self.setting.limits.lines(line)));
        let stretches =
            Vec::from_iter(lines.iter().flat_map(|line| streets::stretches(line, road.width, self.setting.built)));
        let mapped_length: f64 = lines.iter().map(|line| polyline_length(line)).sum();
        let lost_length = mapped_length - stretches.iter().map(|stretch| polyline_length(&stretch.points)).sum::<f64>();
        let changes = [
            (
                lost_length > MAX_LOST_LENGTH + if road.is_passage { 0.0 } else { road.width },
                "it breaks off where it runs into a building",
            ),
            (
                road.has_width && stretches.iter().any(|stretch| stretch.width < MIN_KEPT_WIDTH * road.width),
                "it is narrowed, to pass a building",
            ),
            (road.has_bad_width, "its `width` is none that a street may have, so it has the usual one"),
            (road.is_bridge, "it is a bridge, and is laid on the ground"),
            (road.is_steps && !self.setting.has_heightmap, "its steps are a level path, since there is no height map"),
        ];
        if stretches.is_empty() && !lines.is_empty() {
            return self.remark(feature, Fate::Dropped, "it lies within a building");
        }
        for (_, reason) in changes.into_iter().filter(|&(applies, _)| applies && !lines.is_empty()) {
            self.remark(feature, Fate::Changed, reason);
        }
        for stretch in stretches {
            let surface = Some(road.surface).filter(|&surface| surface != PAVING);
            let street = StreetDraft {
                name: feature.tags.name.clone(),
                points: stretch.points,
                width: stretch.width,
                surface,
                is_area: false,
            };
            self.ground.streets.push(with(street.plan(), "steps", road.is_steps.then_some(true)));
        }
    }

    fn add_cover(&mut self, feature: &Feature, cover: CoverTags) {
        let before = self.ground.areas.len();
        for rings in &feature.polygons {
            self.add_polygon(feature, rings, cover);
        }
        if let Some(width) = cover.width {
            for line in feature.lines.iter().flat_map(|line| self.setting.limits.lines(line)) {
                let strip = json!({ "name": feature.id, "surface": cover.surface, "width": number(width), "points": points_json(&line) });
                self.ground.areas.push(strip);
            }
        }
        if let Some(loss) = cover.loss.filter(|_| self.ground.areas.len() > before) {
            self.remark(feature, Fate::Changed, loss);
        }
    }

    /// Adds a square, or else an area. A square is a street, so no house may stand on it.
    fn add_polygon(&mut self, feature: &Feature, rings: &[Line], cover: CoverTags) {
        let limits = self.setting.limits;
        let Some(outer) = rings.first().and_then(|ring| limits.ring(ring)) else { return };
        let holes = Vec::from_iter(rings[1..].iter().filter_map(|ring| limits.ring(ring)).take(MAX_HOLES));
        if cover.is_square && holes.is_empty() && !self.has_house(&outer) {
            let surface = Some(cover.surface).filter(|&surface| surface != PAVING);
            let square = StreetDraft {
                name: feature.tags.name.clone(),
                points: outer,
                width: SQUARE_EDGE_WIDTH,
                surface,
                is_area: true,
            };
            return self.ground.streets.push(square.plan());
        }
        let extent = Extent::around(outer.iter().copied());
        let has_mapped_trees = || self.trees.within(extent).any(|&tree| is_inside(&outer, tree));
        let growth = cover.growth.filter(|growth| !(growth.yields_to_map && has_mapped_trees()));
        let fields = [
            ("surface", Some(cover.surface).filter(|&surface| surface != GRASS).map(Value::from)),
            ("put", growth.map(|growth| growth.sort.into())),
            ("every", growth.map(|growth| number(growth.every))),
            ("points", Some(points_json(&outer))),
            ("holes", (!holes.is_empty()).then(|| holes.iter().map(|hole| points_json(hole)).collect())),
        ];
        self.ground
            .areas
            .push(fields.into_iter().fold(json!({ "name": feature.id }), |area, (key, value)| with(area, key, value)));
    }

    /// Whether a house stands within a ring, or on the street along its edge.
    fn has_house(&self, ring: &[DVec2]) -> bool {
        let mut houses = self.setting.built.within(Extent::around(ring.iter().copied()).grown(SQUARE_EDGE_WIDTH));
        houses.any(|house| {
            let corners = house.grown(SQUARE_EDGE_WIDTH / 2.0 + streets::GAP).corners();
            let crosses = |outline: Outline| ring_edges(ring).any(|edge| outline.crossing(edge).is_some());
            is_inside(ring, corners[0]) || Outline::new(corners).is_some_and(crosses)
        })
    }

    fn add_props(&mut self, feature: &Feature, prop: PropTags) {
        let limits = self.setting.limits;
        let points = feature
            .points
            .iter()
            .filter(|&&point| !prop.is_barrier && limits.contains(point))
            .map(|&point| vec![point]);
        let is_row = prop.is_barrier || prop.sort == "tree";
        let lines = feature.lines_or_rings().filter(|_| is_row).flat_map(|line| limits.lines(line));
        for points in points.chain(lines) {
            let every = (points.len() > 1 && !prop.is_barrier).then(|| number(TREE_ROW_SPACING));
            let entry = with(
                with(json!({ "name": feature.id, "put": prop.sort }), "height", prop.height.map(number)),
                "every",
                every,
            );
            self.ground.props.push(with(entry, "points", Some(points_json(&points))));
        }
    }
}
