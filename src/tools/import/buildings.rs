//! The buildings of a map: which have an outline to fit, and which parts, doors and businesses belong to each.

use std::cmp::Reverse;

use glam::DVec2;

use super::feature::{Feature, Line};
use super::outline::Outline;
use super::remark::{Fate, Remark};
use super::tags::{BuildingKind, BuildingTags};
use super::terraces::walls_against;
use crate::input::geo::projection::MAX_DISTANCE;
use crate::input::plan::to_nfc;
use crate::support::geometry::{BucketGrid, Extent};
use crate::support::sorted::{SortedSet, StableSort};

/// The least area of an outline, in grid squares. No plan would resemble a smaller one.
const MIN_AREA: f64 = 0.6;
/// The greatest width of an outline, in metres. A wider one is a mistake, and fitting it could fill the memory.
const MAX_WIDTH: f64 = 2_000.0;
/// An outline with more than this share inside another is a part of that building, or a copy of it.
const MAX_SHARE_INSIDE_OTHER: f64 = 0.9;
/// The least share of a part that must lie in its building.
const MIN_SHARE_OF_PART: f64 = 0.3;
/// The greatest distance from an entrance to its building's outline, in metres.
const MAX_ENTRANCE_DISTANCE: f64 = 0.5;
/// The least height of the space under a raised building, in metres. Less is only a plinth.
pub const MIN_CLEARANCE: f64 = 2.0;

/// One polygon of a feature, with the tags of a building.
#[derive(Clone)]
pub struct Part<'f> {
    /// The feature's id, with a number added if an earlier polygon has that name.
    pub name: String,
    pub feature: &'f Feature,
    pub tags: &'f BuildingTags,
    pub outline: Outline,
}

/// All that becomes one house.
pub struct Building<'f> {
    /// The building itself. Its outline takes in whatever hangs from its walls.
    pub whole: Part<'f>,
    pub kind: BuildingKind,
    pub parts: Vec<Part<'f>>,
    /// The features that mark its doors, with the main one first.
    pub entrances: Vec<&'f Feature>,
}

impl Part<'_> {
    pub fn remark(&self, fate: Fate, reason: impl Into<String>) -> Remark {
        Remark { id: self.name.clone(), ..self.feature.remark(fate, reason) }
    }

    pub fn is_raised(&self) -> bool {
        self.tags.min_level.is_some_and(|level| level >= 1.0)
            || self.tags.min_height.is_some_and(|height| height >= MIN_CLEARANCE)
    }
}

/// Makes the buildings, in the order of their features. `others` are the features that are neither buildings nor parts.
pub fn gather<'f>(
    features: &'f [Feature],
    others: &'f [Feature],
    square_size: f64,
    remarks: &mut Vec<Remark>,
) -> Vec<Building<'f>> {
    let (parts, wholes): (Vec<_>, Vec<_>) =
        polygons(features, square_size, remarks).into_iter().partition(|part| part.tags.is_part);
    let mut town = Town::default();

    // Large buildings come first, since they hold the others. Those that stand on the ground come before those that hang.
    let mut wholes = Vec::from_iter(wholes.into_iter().enumerate());
    wholes.stable_sort_by_key(|(_, whole)| (whole.is_raised(), Reverse(whole.outline.area as u64)));
    for (order, whole) in wholes {
        town.add_whole(order, whole, remarks);
    }
    for part in parts {
        town.add_part(part, remarks);
    }
    for feature in others {
        town.add_point(feature);
    }
    let mut buildings = town.buildings;
    buildings.stable_sort_by_key(|&(order, _)| order);
    for (_, building) in &mut buildings {
        building.entrances.stable_sort_by_key(|entrance| entrance.tags.entrance);
    }
    buildings.into_iter().map(|(_, building)| building).collect()
}

/// Each polygon that can be built. The rest get a remark.
fn polygons<'f>(features: &'f [Feature], square_size: f64, remarks: &mut Vec<Remark>) -> Vec<Part<'f>> {
    let mut names = SortedSet::new();
    let mut parts = Vec::new();
    for (feature, tags) in features.iter().filter_map(|feature| Some((feature, feature.tags.building.as_ref()?))) {
        if feature.polygons.is_empty() || tags.is_underground {
            let without_outline = feature.flaw.unwrap_or("it is a point or a line, with no outline");
            let reason = if tags.is_underground { "it is underground" } else { without_outline };
            remarks.push(Remark { id: unique_name(&feature.id, &mut names), ..feature.remark(Fate::Dropped, reason) });
            continue;
        }
        remarks.extend(
            feature.flaw.map(|flaw| feature.remark(Fate::Changed, format!("it has lost a courtyard, since {flaw}"))),
        );
        for rings in &feature.polygons {
            let name = unique_name(&feature.id, &mut names);
            let least_area = if tags.is_part { 0.0 } else { MIN_AREA * square_size * square_size };
            match checked_outline(rings, least_area) {
                Ok(outline) => parts.push(Part { name, feature, tags, outline }),
                Err(reason) => remarks.push(Remark { id: name, ..feature.remark(Fate::Dropped, reason) }),
            }
        }
    }
    parts
}

/// `Err` has the reason why no house can be made of a polygon.
fn checked_outline(rings: &[Line], least_area: f64) -> Result<Outline, String> {
    let outline = Outline::new(rings.to_vec());
    if outline.edges().count() < 3 {
        Err("its outline has under three corners".into())
    } else if outline.extent.middle().abs().max_element() > MAX_DISTANCE {
        Err(format!("it is over {MAX_DISTANCE} m from the origin"))
    } else if outline.extent.size().max_element() > MAX_WIDTH {
        Err(format!("it is over {MAX_WIDTH} m across"))
    } else if outline.area <= least_area {
        Err(format!("it has only {:.1} square metres", outline.area))
    } else {
        Ok(outline)
    }
}

/// Returns the first of `id`, `id#2`, `id#3` and so on that is not in `taken`, and adds it there.
fn unique_name(id: &str, taken: &mut SortedSet<String>) -> String {
    let mut name = id.to_owned();
    let mut number = 1;
    while !taken.insert(to_nfc(&name)) {
        number += 1;
        name = format!("{id}#{number}");
    }
    name
}

/// The buildings so far, each with its place in the order of the features.
#[derive(Default)]
struct Town<'f> {
    buildings: Vec<(usize, Building<'f>)>,
    by_place: BucketGrid<usize>,
}

impl<'f> Town<'f> {
    fn near(&self, extent: Extent) -> impl Iterator<Item = (usize, &Building<'f>)> {
        self.by_place.within(extent.grown(MAX_ENTRANCE_DISTANCE)).map(|&index| (index, &self.buildings[index].1))
    }

    /// The building that holds the most of an outline, if that is more than `least_share`.
    fn holder_of(&self, outline: &Outline, least_share: f64) -> Option<usize> {
        let shares =
            self.near(outline.extent).map(|(index, building)| (index, outline.share_inside(&building.whole.outline)));
        shares.filter(|&(_, share)| share > least_share).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Makes a part a wing of the highest building that it stands against. Returns the part if there is none.
    fn hang(&mut self, part: Part<'f>, remarks: &mut Vec<Remark>) -> Option<Part<'f>> {
        let touches = |building: &Building| {
            building.kind != BuildingKind::Canopy && !walls_against(&part.outline, &building.whole.outline).is_empty()
        };
        let height = |tags: &BuildingTags| tags.height.or(tags.levels.map(|levels| 3.0 * levels)).unwrap_or(0.0) as u32;
        let bearers = self.near(part.outline.extent).filter(|(_, building)| touches(building));
        let Some((index, _)) = bearers.min_by_key(|(_, building)| Reverse(height(building.whole.tags))) else {
            return Some(part);
        };
        let building = &mut self.buildings[index].1;
        if !part.tags.is_part {
            remarks.push(
                part.remark(Fate::Changed, format!("it is raised, and is built as a wing of {}", building.whole.name)),
            );
        }
        building.whole.outline = building.whole.outline.joined(&part.outline);
        self.by_place.add(part.outline.extent, index);
        building.parts.push(part);
        None
    }

    fn add_whole(&mut self, order: usize, whole: Part<'f>, remarks: &mut Vec<Remark>) {
        if let Some(holder) = self.holder_of(&whole.outline, MAX_SHARE_INSIDE_OTHER) {
            let building = &mut self.buildings[holder].1;
            let is_copy = whole.outline.area > MAX_SHARE_INSIDE_OTHER * building.whole.outline.area;
            let reason = format!("it lies within {}", building.whole.name);
            if is_copy || !whole.tags.has_height() {
                remarks.push(whole.remark(Fate::Dropped, reason));
            } else {
                remarks.push(whole.remark(Fate::Changed, format!("{reason}, and is built as a wing of that")));
                building.parts.push(whole);
            }
            return;
        }
        let Some(whole) = (if whole.is_raised() { self.hang(whole, remarks) } else { Some(whole) }) else { return };
        self.by_place.add(whole.outline.extent, self.buildings.len());
        self.buildings
            .push((order, Building { kind: whole.tags.kind, whole, parts: Vec::new(), entrances: Vec::new() }));
    }

    fn add_part(&mut self, part: Part<'f>, remarks: &mut Vec<Remark>) {
        if let Some(holder) = self.holder_of(&part.outline, MIN_SHARE_OF_PART) {
            self.buildings[holder].1.parts.push(part);
        } else if let Some(part) = self.hang(part, remarks) {
            remarks.push(part.remark(Fate::Dropped, "it is a part, and lies in no building"));
        }
    }

    /// Gives an entrance to the building whose wall it is in, and a business to the building round it.
    fn add_point(&mut self, feature: &'f Feature) {
        let &[point] = &feature.points[..] else { return };
        let find = |holds: &dyn Fn(&Outline, DVec2) -> bool| {
            let near = self.near(Extent::around([point])).filter(|(_, building)| holds(&building.whole.outline, point));
            near.min_by_key(|(_, building)| building.kind == BuildingKind::Canopy).map(|(index, _)| index)
        };
        let with_wall = find(&|outline, point| outline.distance_to_walls(point) <= MAX_ENTRANCE_DISTANCE);
        let around = find(&Outline::contains).or(with_wall);
        if let Some((index, business)) = around.zip(feature.tags.business) {
            let building = &mut self.buildings[index].1;
            building.kind = building.kind.with_business(business);
        }
        if let Some(index) = with_wall.filter(|_| feature.tags.entrance.is_some()) {
            self.buildings[index].1.entrances.push(feature);
        }
    }
}
