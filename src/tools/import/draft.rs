//! Drafts a house from a building's fit and tags.

use super::arches;
use super::buildings::Building;
use super::defaults::{self, Terrace};
use super::fit::Fit;
use super::floors::{self, Fidelity};
use super::form::{self, Defaults, Grid};
use super::parts::{self, Shape};
use super::remark::Remark;
use super::roads::Roads;
use super::tags::{BuildingKind, BuildingTags};
use crate::input::kit::Kit;
use crate::input::plan::{LayoutKind, RoofShape, Sides};
use crate::support::grid::{Axis, Rect, Side, Square, Storey};
use crate::support::limits::plan::MAX_HOUSE_SQUARES;
use crate::support::sorted::{SortedMap, SortedSet};
use crate::tools::town_plans::Settings;
use crate::tools::town_plans::draft::{DraftWing, HouseDraft, WantedParts, rect_at};
use crate::tools::town_plans::placement::{OccupiedGround, OrientedRect};
use crate::tools::town_plans::rng::KeyedRng;

/// The widest wing, in metres, that gets a pitched roof by default.
const MAX_PITCHED_WIDTH: f64 = 16.0;
/// The widest side wing, in metres, that may be taken for an extension, which is a storey lower than its house.
const MAX_EXTENSION_WIDTH: f64 = 4.0;
/// The share of homes with a pitched roof that have a chimney.
const CHIMNEY_SHARE: f64 = 0.85;
/// The `look.condition` of a ruin, and that of a building site.
const RUINED: f64 = 0.0;
const UNFINISHED: f64 = 0.3;

/// A draft, with what the map asked of it. A remark is made of any difference between that and the finished house.
pub struct Proposal {
    pub draft: HouseDraft,
    /// The wings as the tags give them.
    pub wanted: Shape,
    /// The squares that a passage runs under.
    pub arch: SortedSet<Square>,
    /// Whether the whole building is raised, and has been given a stair from the ground.
    pub has_stair_tower: bool,
    pub remarks: Vec<Remark>,
}

/// The town that houses are drafted in.
pub struct Drafter<'a> {
    pub kit: &'a Kit,
    pub settings: &'a Settings,
    pub roads: &'a Roads<'a>,
    pub built: &'a OccupiedGround,
}

impl Drafter<'_> {
    pub fn propose(&self, building: &Building, fit: &Fit, terrace: Terrace) -> Proposal {
        let Settings { seed, layout, .. } = *self.settings;
        let tags = building.whole.tags;
        let grid = Grid { pose: fit.pose, size: self.kit.size };
        let kind = defaults::kind_by_size(building);
        let rng = KeyedRng::new(seed).named(&building.seed_name);
        let defaults = defaults::of_house(kind, fit.terrace_axis, terrace, rng);
        let footprint = SortedSet::from_iter(fit.wings.iter().flat_map(|wing| wing.squares()));

        // 1. Give the wings their heights and roofs.
        let mut remarks = Vec::new();
        let mut shape = if building.parts.is_empty() {
            self.plain_shape(building, fit, defaults, terrace.depth, rng)
        } else {
            parts::shape(building, &footprint, defaults, grid, &mut remarks)
        };
        let is_hall = matches!(kind, BuildingKind::Church | BuildingKind::Barn);
        for wing in &mut shape.wings {
            wing.is_tall = wing.storeys > 1 && wing.sides == Sides::Open
                || is_hall && !wing.rect.squares().any(|square| shape.raised.contains_key(&square));
            wing.has_attic &= !wing.is_tall;
        }

        // 2. Open the passages, and make sure of a way up from the ground.
        let near = self.roads.within(building.whole.outline.extent.grown(grid.square()));
        let arch = arches::open(&mut shape, &building.whole.outline, &near, grid);
        let has_stair_tower = footprint.iter().all(|square| shape.raised.contains_key(square));
        if has_stair_tower {
            let strips = Vec::from_iter(
                near.iter().map(|road| OrientedRect::strip(road.ends[0], road.ends[1], road.tags.width)),
            );
            let tower = self.stair_tower(fit, &strips);
            shape.raised = shape.raised.into_iter().filter(|(square, _)| !tower.contains(*square)).collect();
        }

        // 3. List the versions to try, from the truest to the plainest.
        let keeps_height = tags.has_height() || !building.parts.is_empty() || kind == BuildingKind::Tower;
        let limited = within_limits(&shape);
        let mut versions = Vec::from_iter(
            Fidelity::STEPS.map(|fidelity| floors::wings(&limited, fidelity, keeps_height, self.kit.scale())),
        );
        versions.push(fit.wings.iter().map(|&rect| DraftWing::new(rect, 1, RoofShape::Flat)).collect());
        versions.dedup();

        let wings = versions.remove(0);
        let squares: i32 = limited.wings.iter().map(|wing| wing.rect.area() as i32 * (wing.storeys + 1)).sum();
        let is_home = matches!(kind, BuildingKind::Unknown | BuildingKind::House) && building.parts.is_empty();
        let has_hearth = is_home && wings[0].roof != RoofShape::Flat && wings[0].lowest == 0;
        let condition = rng.between("condition", 0.6, 1.2).min(1.0);
        let draft = HouseDraft {
            name: building.whole.name.clone(),
            rng,
            pose: fit.pose,
            wings,
            plainer: versions,
            roof_rng: defaults.ridge.map(|_| terrace.rng),
            purpose: defaults::purpose(kind, layout),
            condition: if tags.is_ruined {
                RUINED
            } else if tags.is_unfinished {
                UNFINISHED
            } else {
                condition
            },
            wanted: WantedParts {
                cellar: tags.underground_levels > 0.0 && squares <= MAX_HOUSE_SQUARES,
                chimney: has_hearth && rng.fraction("chimney") < CHIMNEY_SHARE,
                sign: matches!(
                    kind,
                    BuildingKind::Shop | BuildingKind::FlatsOverShop | BuildingKind::Retail | BuildingKind::Inn
                ),
                lamp: false,
                double_door: layout == LayoutKind::Programme
                    && (is_hall || matches!(kind, BuildingKind::Warehouse | BuildingKind::Retail)),
            },
            source: Some(building.whole.feature.id.clone()),
        };
        Proposal { draft, wanted: shape, arch, has_stair_tower, remarks }
    }

    /// The shape of a building that has no parts. `terrace_depth` is the depth of its terrace's roof, in squares.
    fn plain_shape(
        &self,
        building: &Building,
        fit: &Fit,
        defaults: Defaults,
        terrace_depth: i32,
        rng: KeyedRng,
    ) -> Shape {
        let tags = building.whole.tags;
        let grid = Grid { pose: fit.pose, size: self.kit.size };
        let shares_roof = defaults.ridge.filter(|_| tags.ridge.is_none() && tags.roof != Some(RoofShape::Flat));
        let mut rects = fit.wings.clone();
        if let Some(front) = fit.front.filter(|front| shares_roof == Some(front.axis().other())) {
            rects.splice(0..1, split_behind(rects[0], front, terrace_depth));
        }
        let side_tags = BuildingTags { ridge: None, ..tags.clone() };
        let mut wings: Vec<DraftWing> = Vec::new();
        for (index, rect) in rects.into_iter().enumerate() {
            let short = rect.longer_axis().other();
            let width = grid.metres(rect, short);
            let Some(&main) = wings.first() else {
                let span = shares_roof.map_or(width, |along| grid.metres(rect, along.other()));
                let ridge = shares_roof.filter(|_| span <= MAX_PITCHED_WIDTH);
                let is_flat = width > MAX_PITCHED_WIDTH && building.kind != BuildingKind::Church;
                let roof = if is_flat { RoofShape::Flat } else { defaults.roof };
                let wing = form::wing(rect, tags, tags.height, Defaults { roof, ridge, ..defaults }, grid);
                wings.push(DraftWing { gables: self.party_walls(wing, fit), ..wing });
                continue;
            };
            let is_extension =
                !tags.has_height() && width <= MAX_EXTENSION_WIDTH && rng.nth(index).fraction("low") < 0.5;
            // A pitched roof on a strip of one square would be a gutter along the main roof.
            let is_strip = rect.length(short) == 1
                && (is_extension || rect.length(rect.longer_axis()) > 2 || shares_roof.is_some());
            let storeys = (main.storeys - Storey::from(is_extension)).max(1);
            let wing = form::wing(rect, &side_tags, None, Defaults { storeys, roof: main.roof, ridge: None }, grid);
            let wing = DraftWing { storeys, has_attic: false, ridge: shares_roof.map(Axis::other), ..wing };
            wings.push(match main.roof {
                _ if is_strip || (width > MAX_PITCHED_WIDTH && tags.roof.is_none()) => {
                    DraftWing { sides: wing.sides, ..DraftWing::new(rect, storeys, RoofShape::Flat) }
                }
                RoofShape::Shed => DraftWing { falls: main.falls, ridge: None, ..wing },
                _ => {
                    let wing = DraftWing { pitch: main.pitch.filter(|_| main.roof.is_pitched()), ..wing };
                    DraftWing { gables: self.party_walls(wing, fit), ..wing }
                }
            });
        }
        let lowest = if building.kind == BuildingKind::Canopy { 0 } else { form::lowest(tags, grid) };
        for wing in &mut wings {
            wing.storeys = wing.storeys.max(lowest + 1);
        }
        let squares = fit.wings.iter().flat_map(|wing| wing.squares()).filter(|_| lowest > 0);
        Shape { wings, raised: SortedMap::from_iter(squares.map(|square| (square, lowest))) }
    }

    /// The ends of a hipped wing's ridge that stand against the next house of its terrace.
    fn party_walls(&self, wing: DraftWing, fit: &Fit) -> [Option<Side>; 2] {
        let is_neighbours = |square: &Square| {
            let ground = fit
                .pose
                .grid_rect(Rect::from(*square), self.kit.size.square.into())
                .grown(-0.4 * f64::from(self.kit.size.square));
            !fit.wings.iter().any(|own| own.contains(*square)) && !self.built.is_free(ground)
        };
        let is_party_wall = |side: &Side| {
            let row = wing.rect.row_beyond(*side);
            2 * row.squares().filter(is_neighbours).count() > row.area()
        };
        let ends = match wing.ridge.filter(|&ridge| wing.roof == RoofShape::Hip && fit.terrace_axis == Some(ridge)) {
            Some(Axis::X) => [Side::West, Side::East],
            Some(Axis::Z) => [Side::North, Side::South],
            None => return [None; 2],
        };
        ends.map(|side| Some(side).filter(is_party_wall))
    }

    /// The corner of a raised building's main wing that is built down to the ground, to hold its stair. It keeps off
    /// the `roads` if it can.
    fn stair_tower(&self, fit: &Fit, roads: &[OrientedRect]) -> Rect {
        let main = fit.wings[0];
        let [length, depth] = floors::stair_size(self.kit.scale());
        let [x, z] = [length + 1, depth];
        let at = |west: i32, north: i32| rect_at(Square::new(west, north), [x, z]);
        let corners =
            [main.min.z, main.max.z + 1 - z].map(|north| [main.min.x, main.max.x + 1 - x].map(|west| at(west, north)));
        let is_off_roads = |rect: &&Rect| {
            !roads.iter().any(|road| road.overlaps(fit.pose.grid_rect(**rect, self.kit.size.square.into())))
        };
        *corners.as_flattened().iter().find(is_off_roads).unwrap_or(&corners[0][0])
    }
}

/// The first `depth` rows of a rectangle behind its `front`, and then the rest of it if there is any.
fn split_behind(rect: Rect, front: Side, depth: i32) -> Vec<Rect> {
    let rest = rect.length(front.axis()) - depth;
    match front {
        _ if rest <= 0 => vec![rect],
        Side::North | Side::West => rect.split(front.axis(), depth).into(),
        Side::South | Side::East => rect.split(front.axis(), rest).into_iter().rev().collect(),
    }
}

/// A shape with its highest storeys taken off, as far as that is needed to keep it within a house's limit of squares.
fn within_limits(shape: &Shape) -> Shape {
    let mut heights = SortedMap::<Square, Storey>::new();
    for wing in &shape.wings {
        for square in wing.rect.squares() {
            let height = heights.entry(square).or_default();
            *height = wing.storeys.max(*height);
        }
    }
    let fits = |&most: &Storey| heights.values().map(|height| most.min(*height)).sum::<i32>() <= MAX_HOUSE_SQUARES;
    let most = (1..=heights.values().copied().max().unwrap_or(1)).rev().find(fits).unwrap_or(1);
    let wings = shape.wings.iter().map(|&wing| DraftWing { storeys: wing.storeys.min(most), ..wing });
    Shape { wings: wings.collect(), raised: shape.raised.clone() }
}
