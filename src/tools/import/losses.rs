//! Compares a finished house with its building, and remarks on whatever could not be honoured.

use glam::DVec2;

use super::buildings::Building;
use super::doors::MAX_ENTRANCE_OFFSET;
use super::draft::Proposal;
use super::feature::Feature;
use super::fit::Fit;
use super::fronts::MAX_MISS;
use super::parts::unbuilt_roof;
use super::remark::{Fate, Remark};
use crate::input::plan::{RoofShape, Sides};
use crate::support::fault::count;
use crate::support::geometry::Extent;
use crate::support::grid::Square;
use crate::support::limits::plan::MAX_HOUSE_STOREYS;
use crate::support::sorted::SortedSet;
use crate::tools::town_plans::draft::DraftWing;
use crate::tools::town_plans::finish::FinishedHouse;

/// A house whose plan overlaps its outline by less than this is reported as changed.
const MIN_GOOD_OVERLAP: f64 = 0.6;

pub fn of_house(
    building: &Building,
    fit: &Fit,
    proposal: &Proposal,
    house: &FinishedHouse,
    square_size: f64,
) -> Vec<Remark> {
    let changes =
        [of_outline(fit), of_tags(building, house), of_storeys(building, proposal, &house.draft.wings)].concat();
    let mut remarks = Vec::from_iter(changes.into_iter().map(|change| building.whole.remark(Fate::Changed, change)));
    remarks.extend(proposal.remarks.iter().cloned());
    let doors =
        Vec::from_iter(house.doors.iter().map(|door| fit.pose.to_world(door.middle().as_dvec2() * square_size)));
    let has_door = |point: DVec2| doors.iter().any(|door| door.distance(point) <= MAX_ENTRANCE_OFFSET * square_size);
    let lost = building.entrances.iter().filter(|entrance| !has_door(entrance.points[0]));
    remarks.extend(lost.map(|entrance| {
        entrance.remark(Fate::Dropped, format!("no door of {} could be put there", building.whole.name))
    }));
    remarks
}

fn of_outline(fit: &Fit) -> Vec<String> {
    let changes = [
        (fit.overlap < MIN_GOOD_OVERLAP)
            .then(|| format!("its plan overlaps its outline by only {:.0}%", 100.0 * fit.overlap)),
        fit.is_cut.then(|| "it is deeper than a house may be, and lost its ends".to_owned()),
        (fit.front_miss > MAX_MISS && !fit.is_cut)
            .then(|| format!("its street front is over {MAX_MISS} m from the mapped one")),
    ];
    changes.into_iter().flatten().collect()
}

fn of_tags(building: &Building, house: &FinishedHouse) -> Vec<String> {
    let tags = building.whole.tags;
    let wings = &house.draft.wings;
    let is_plain = building.parts.is_empty();
    let has_attic = wings.iter().any(|wing| wing.has_attic);
    let roof_levels = usize::from(has_attic);
    let cellars = usize::from(house.draft.wanted.cellar);
    let changes = [
        tags.unknown_kind
            .as_ref()
            .filter(|_| building.kind == Default::default())
            .map(|kind| format!("{kind:?} is no known kind of building")),
        (!tags.unreadable.is_empty()).then(|| format!("nothing can be read from {:?}", tags.unreadable.join(", "))),
        tags.is_unfinished.then(|| "it is under construction, and is built whole".to_owned()),
        unbuilt_roof(tags, wings[0].roof).filter(|_| is_plain),
        (is_plain && tags.roof_levels as usize > roof_levels && wings[0].roof != RoofShape::Flat)
            .then(|| format!("it has {} in its roof, for {}", count(roof_levels, "storey"), tags.roof_levels)),
        (is_plain && tags.roof_levels >= 1.0 && wings[0].roof == RoofShape::Flat)
            .then(|| "its flat roof has no storey in it".to_owned()),
        (tags.underground_levels as usize > cellars)
            .then(|| format!("it has {} underground, for {}", count(cellars, "storey"), tags.underground_levels)),
    ];
    changes.into_iter().flatten().collect()
}

fn of_storeys(building: &Building, proposal: &Proposal, wings: &[DraftWing]) -> Vec<String> {
    let tags = building.whole.tags;
    let tallest = |wings: &[DraftWing]| wings.iter().map(|wing| wing.storeys).max().unwrap_or(0);
    let built = tallest(wings);
    let by_levels = tags.levels.filter(|_| building.parts.is_empty()).unwrap_or(0.0) as i32;
    let wanted = tallest(&proposal.wanted.wings).max(by_levels);
    let is_tagged = tags.has_height() || !building.parts.is_empty();
    let stands = |square: &Square| wings.iter().any(|wing| wing.lowest == 0 && wing.rect.contains(*square));
    let is_hall = proposal.wanted.wings.iter().any(|wing| wing.is_tall && wing.sides == Sides::Walls);
    let has_lost_floors = !is_hall && wings.iter().any(|wing| wing.is_tall && wing.sides == Sides::Walls);
    let has_filled_wing = proposal.wanted.raised.keys().any(|square| !proposal.arch.contains(square) && stands(square));
    let is_capped = built < wanted || (by_levels == 0 && wanted >= MAX_HOUSE_STOREYS);
    let mapped = match tags.height {
        Some(height) if by_levels == 0 => format!("a height of {height} m"),
        _ => wanted.to_string(),
    };
    let changes = [
        (is_tagged && is_capped)
            .then(|| format!("it has {} for {mapped}, since no house may be larger", count(built as usize, "storey"))),
        (by_levels == 1 && built > 1 && !proposal.arch.is_empty())
            .then(|| "it has a second storey, to carry its arch".to_owned()),
        has_lost_floors.then(|| "it has no floors where no stair fits, and is open to its roof there".to_owned()),
        proposal
            .has_stair_tower
            .then(|| "it is raised all over, and has been given a stair from the ground".to_owned()),
        proposal
            .arch
            .iter()
            .any(stands)
            .then(|| "its passage is walled up, since no stair reaches the storey over it".to_owned()),
        has_filled_wing.then(|| "a raised part is built down to the ground, since no stair reaches it".to_owned()),
    ];
    changes.into_iter().flatten().collect()
}

/// A remark on each entrance among the `features` that is in the wall of no building.
pub fn of_stray_entrances(features: &[Feature], buildings: &[Building]) -> Vec<Remark> {
    let town = buildings.iter().map(|building| building.whole.outline.extent).fold(Extent::around([]), Extent::union);
    let placed =
        SortedSet::from_iter(buildings.iter().flat_map(|building| &building.entrances).map(|entrance| &entrance.id));
    let is_in_town = |feature: &&Feature| feature.points.iter().any(|&point| town.distance(point) == 0.0);
    let strays = features.iter().filter(|feature| feature.tags.entrance.is_some() && !placed.contains(&&feature.id));
    strays
        .filter(is_in_town)
        .map(|entrance| entrance.remark(Fate::Dropped, "it is in the outline of no building"))
        .collect()
}
