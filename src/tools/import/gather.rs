//! Gathers the buildings of a map: which have an outline to fit, and which parts, doors and businesses belong to each.

use std::cmp::Reverse;

use glam::DVec2;

use super::buildings::{Building, MIN_CLEARANCE, Part};
use super::defaults::kind_by_size;
use super::feature::{Feature, Line};
use super::outline::Outline;
use super::remark::{Fate, Remark};
use super::roads::Roads;
use super::sections;
use super::tags::BuildingKind;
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
/// A part that has less than this share in its building, and [`MIN_SQUARES_OUTSIDE`] beyond it, adds to the outline.
const MAX_SHARE_OF_ANNEX: f64 = 0.7;
const MIN_SQUARES_OUTSIDE: f64 = 3.0;
/// A building that is fewer squares wide than this has no room for a stair beside a passage.
const MIN_SQUARES_ACROSS_ARCH: f64 = 3.0;
/// The greatest distance from an entrance to its building's outline, in metres.
const MAX_ENTRANCE_DISTANCE: f64 = 0.5;
/// The most storeys that a building may have, to be taken for a church by a point inside it.
const MAX_CHURCH_LEVELS: f64 = 3.0;

impl Part<'_> {
    fn is_raised(&self) -> bool {
        self.tags.min_level.is_some_and(|level| level >= 1.0)
            || self.tags.min_height.is_some_and(|height| height >= MIN_CLEARANCE)
    }

    /// Whether a passage runs through the building and takes all of its width, as in a gatehouse.
    fn is_all_arch(&self, roads: &Roads, square_size: f64) -> bool {
        let near = roads.within(self.outline.extent);
        near.iter().filter(|road| road.is_under(&self.outline)).any(|passage| {
            let across = (passage.ends[1] - passage.ends[0]).normalize_or_zero().perp();
            let corners = self.outline.edges().map(|[corner, _]| DVec2::splat(corner.dot(across)));
            Extent::around(corners).size().x < MIN_SQUARES_ACROSS_ARCH * square_size
        })
    }

    /// The reason why a building has no stair of its own, and is better built as a wing of its neighbour.
    fn need_of_bearer(&self, roads: &Roads, square_size: f64) -> Option<&'static str> {
        if self.tags.kind == BuildingKind::Canopy {
            // A canopy's `min_height` is that of its roof, which stands on posts of its own.
            None
        } else if self.is_raised() {
            Some("it is raised")
        } else {
            self.is_all_arch(roads, square_size).then_some("it has no room for a stair beside its passage")
        }
    }
}

impl<'f> Building<'f> {
    /// Makes a part of another building that lies within this one, if that would show.
    fn take_in(&mut self, inner: Part<'f>, remarks: &mut Vec<Remark>) {
        let is_copy = inner.outline.area > MAX_SHARE_INSIDE_OTHER * self.whole.outline.area;
        let is_under_canopy = self.whole.tags.kind == BuildingKind::Canopy && inner.tags.kind != BuildingKind::Canopy;
        let reason = format!("it lies within {}", self.whole.name);
        if !is_under_canopy && (is_copy || !inner.tags.has_height()) {
            return remarks.push(inner.remark(Fate::Dropped, reason));
        }
        if is_under_canopy {
            // Nobody lives in a kiosk or a waiting room, whose tags often say no more than that it is a building.
            self.kind = if inner.tags.kind == BuildingKind::Unknown { BuildingKind::Shed } else { inner.tags.kind };
        }
        remarks.push(inner.remark(Fate::Changed, format!("{reason}, and is built as a wing of that")));
        self.parts.push(inner);
    }
}

/// Makes the buildings, in the order of their features. `others` are the features that are neither buildings nor parts.
pub fn buildings<'f>(
    features: &'f [Feature],
    others: &'f [Feature],
    roads: &Roads,
    square_size: f64,
    remarks: &mut Vec<Remark>,
) -> Vec<Building<'f>> {
    let mut names = SortedSet::new();
    let (parts, wholes): (Vec<_>, Vec<_>) =
        polygons(features, square_size, &mut names, remarks).into_iter().partition(|part| part.tags.is_part);
    let mut gathered = BuildingIndex::default();

    // Large buildings come first, since they hold the others. Those that stand on the ground come before those that hang.
    // Of two copies of one outline, the one whose tags say more is kept.
    let mut wholes = Vec::from_iter(
        wholes.into_iter().enumerate().map(|(order, whole)| (order, whole.need_of_bearer(roads, square_size), whole)),
    );
    wholes.stable_sort_by_key(|(_, need, Part { outline, tags, .. })| {
        (need.is_some(), Reverse(outline.area as u64), tags.kind == BuildingKind::Unknown, !tags.has_height())
    });
    for (order, need, whole) in wholes {
        gathered.add_whole(order, whole, need, remarks);
    }
    for part in parts {
        gathered.add_part(part, square_size, remarks);
    }
    let mut by_business = Vec::from_iter(others);
    by_business.stable_sort_by_key(|feature| feature.tags.business.map(BuildingKind::precedence));
    for feature in by_business {
        gathered.add_point(feature);
    }
    for feature in others {
        gathered.add_grounds(feature);
    }
    let mut buildings = gathered.buildings;
    buildings.stable_sort_by_key(|&(order, _)| order);
    let mut houses = Vec::new();
    for (_, mut building) in buildings {
        building.entrances.stable_sort_by_key(|entrance| entrance.tags.entrance);
        let mut sections = sections::divide(building, square_size, remarks);
        for section in &mut sections[1..] {
            section.whole.name = unique_name(&section.whole.feature.id, &mut names);
        }
        houses.extend(sections);
    }
    houses
}

/// Each polygon that can be built. The rest get a remark.
fn polygons<'f>(
    features: &'f [Feature],
    square_size: f64,
    names: &mut SortedSet<String>,
    remarks: &mut Vec<Remark>,
) -> Vec<Part<'f>> {
    let mut parts = Vec::new();
    for (feature, tags) in features.iter().filter_map(|feature| Some((feature, feature.tags.building.as_ref()?))) {
        if feature.polygons.is_empty() || tags.is_underground {
            let without_outline = feature.flaw.unwrap_or("it is a point or a line, with no outline");
            let reason = if tags.is_underground { "it is underground" } else { without_outline };
            remarks.push(Remark { id: unique_name(&feature.id, names), ..feature.remark(Fate::Dropped, reason) });
            continue;
        }
        remarks.extend(
            feature.flaw.map(|flaw| feature.remark(Fate::Changed, format!("it has lost a courtyard, since {flaw}"))),
        );
        for rings in &feature.polygons {
            let name = unique_name(&feature.id, names);
            let least_area = if tags.is_part { 0.0 } else { MIN_AREA * square_size * square_size };
            match checked_outline(rings, least_area) {
                Ok(outline) => parts.push(Part { name, feature, tags, outline, is_annex: false }),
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
struct BuildingIndex<'f> {
    buildings: Vec<(usize, Building<'f>)>,
    by_place: BucketGrid<usize>,
}

impl<'f> BuildingIndex<'f> {
    fn near(&self, extent: Extent) -> impl Iterator<Item = (usize, &Building<'f>)> {
        self.by_place.within(extent.grown(MAX_ENTRANCE_DISTANCE)).map(|&index| (index, &self.buildings[index].1))
    }

    /// The building that holds the most of an outline, if that is more than `least_share`.
    fn holder_of(&self, outline: &Outline, least_share: f64) -> Option<usize> {
        let shares =
            self.near(outline.extent).map(|(index, building)| (index, outline.share_inside(&building.whole.outline)));
        shares.filter(|&(_, share)| share > least_share).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// The highest building that an outline stands against.
    fn bearer_of(&self, outline: &Outline) -> Option<usize> {
        let touches = |building: &Building| {
            building.kind != BuildingKind::Canopy && !walls_against(outline, &building.whole.outline).is_empty()
        };
        let levels = |building: &Building| building.whole.tags.rough_levels().unwrap_or(0.0);
        let bearers = self.near(outline.extent).filter(|(_, building)| touches(building));
        bearers.min_by(|(_, a), (_, b)| levels(b).total_cmp(&levels(a))).map(|(index, _)| index)
    }

    /// Gives a building a part that reaches beyond its outline.
    fn annex(&mut self, index: usize, part: Part<'f>) {
        let building = &mut self.buildings[index].1;
        building.whole.outline = building.whole.outline.joined(&part.outline);
        self.by_place.add(part.outline.extent, index);
        building.parts.push(Part { is_annex: true, ..part });
    }

    /// `need` is the reason why the building should be a wing of a neighbour, if it should.
    fn add_whole(&mut self, order: usize, whole: Part<'f>, need: Option<&str>, remarks: &mut Vec<Remark>) {
        if let Some(holder) = self.holder_of(&whole.outline, MAX_SHARE_INSIDE_OTHER) {
            self.buildings[holder].1.take_in(whole, remarks);
        } else if let Some((need, bearer)) = need.and_then(|need| Some((need, self.bearer_of(&whole.outline)?))) {
            let reason = format!("{need}, and is built as a wing of {}", self.buildings[bearer].1.whole.name);
            remarks.push(whole.remark(Fate::Changed, reason));
            self.annex(bearer, whole);
        } else {
            self.by_place.add(whole.outline.extent, self.buildings.len());
            let seed_name = whole.name.clone();
            let building =
                Building { kind: whole.tags.kind, whole, parts: Vec::new(), entrances: Vec::new(), seed_name };
            self.buildings.push((order, building));
        }
    }

    fn add_part(&mut self, part: Part<'f>, square_size: f64, remarks: &mut Vec<Remark>) {
        if let Some(holder) = self.holder_of(&part.outline, MIN_SHARE_OF_PART) {
            let share = part.outline.share_inside(&self.buildings[holder].1.whole.outline);
            let squares_outside = (1.0 - share) * part.outline.area / (square_size * square_size);
            if share < MAX_SHARE_OF_ANNEX && squares_outside >= MIN_SQUARES_OUTSIDE {
                self.annex(holder, part);
            } else {
                self.buildings[holder].1.parts.push(part);
            }
        } else if let Some(bearer) = self.bearer_of(&part.outline) {
            self.annex(bearer, part);
        } else {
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
            // A church is open to its roof, which would cost a block with a prayer room in it all its floors.
            let is_block = building.whole.tags.levels.is_some_and(|levels| levels > MAX_CHURCH_LEVELS);
            let business = if business == BuildingKind::Church && is_block { BuildingKind::Public } else { business };
            building.kind = building.kind.with_business(business);
        }
        if let Some(index) = with_wall.filter(|_| feature.tags.entrance.is_some()) {
            self.buildings[index].1.entrances.push(feature);
        }
    }

    /// Gives a use to the buildings that have none, in the grounds of a school, a hospital or the like. In a churchyard
    /// that has no church, the largest is taken for it.
    fn add_grounds(&mut self, feature: &Feature) {
        let Some(business @ (BuildingKind::Public | BuildingKind::Church)) = feature.tags.business else { return };
        let grounds =
            Outline::new(feature.lines_or_rings().filter(|line| line.first() == line.last()).cloned().collect());
        if grounds.area <= 0.0 || grounds.extent.size().max_element() > MAX_WIDTH {
            return;
        }
        let is_within = |building: &Building| building.whole.outline.share_inside(&grounds) > MAX_SHARE_INSIDE_OTHER;
        let mut within = Vec::from_iter(self.near(grounds.extent).filter(|(_, building)| is_within(building)));
        let has_church = within.iter().any(|(_, building)| building.kind == BuildingKind::Church);
        within.retain(|(_, building)| {
            building.kind == BuildingKind::Unknown && kind_by_size(building) != BuildingKind::Shed
        });
        if business == BuildingKind::Church {
            within.stable_sort_by_key(|(_, building)| Reverse(building.whole.outline.area as u64));
            within.truncate(usize::from(!has_church));
        }
        for index in Vec::from_iter(within.into_iter().map(|(index, _)| index)) {
            self.buildings[index].1.kind = business;
        }
    }
}
