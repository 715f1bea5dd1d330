//! Brings the plans' streets into the world, and finds the faults in them.

use glam::{DVec2, Vec3Swizzles};

use super::Site;
use crate::format::cell::CellId;
use crate::input::json::suggest;
use crate::input::kit::Kit;
use crate::input::plan::{self, PAVING, Street};
use crate::support::fault::{Code, Fault, Place};
use crate::support::geometry::{BucketGrid, Extent, Polygon, split_segment};
use crate::support::limits::plan::MAX_STREET_LENGTH;
use crate::support::sorted::SortedMap;

/// A street is compared with the houses in parts that are at most this many metres long.
const PART_LENGTH: f64 = 32.0;
/// A door's steps can reach a street that is within this many metres of its house.
const STEPS_REACH: f64 = 12.0;

/// The middle half of every street, which doors' steps should keep out of.
pub struct Carriageways(BucketGrid<[DVec2; 4]>);

impl Carriageways {
    pub fn new(streets: &[Street]) -> Self {
        let mut parts = BucketGrid::default();
        for street in streets.iter().filter(|street| !street.is_area) {
            for [from, to] in street.segments().flat_map(|segment| split_segment(segment, PART_LENGTH)) {
                let side = (to - from).normalize_or(DVec2::X).perp() * street.width / 4.0;
                let corners = [from - side, to - side, to + side, from + side];
                parts.add(Extent::around(corners), corners);
            }
        }
        Self(parts)
    }

    /// The parts that lie near a house's `bounds`, in the frame of its site.
    pub fn near(&self, site: &Site, bounds: Extent) -> Vec<Polygon> {
        let parts = self.0.within(bounds.grown(STEPS_REACH));
        parts.map(|corners| Polygon(corners.iter().map(|&corner| site.to_local(corner)).collect())).collect()
    }
}

/// Scales the streets to the kit's grid and sorts them. A street that has an error is left out.
pub fn resolve(mut streets: Vec<Street>, kit: &Kit, faults: &mut Vec<Fault>) -> Vec<Street> {
    let mut total_length = 0.0;
    streets.retain_mut(|street| {
        let scale = plan::spacing(street.spaced_for, kit.size.square);
        street.width *= scale;
        for point in &mut street.points {
            *point *= scale;
        }
        if street.points.iter().any(|point| CellId::at(point.extend(0.0).xzy()).is_none()) {
            let message = format!("{} runs beyond the edge of the world", street.label());
            faults.push(Fault::new(Code::OutsideWorld, message, "`points` are [x, z], in metres").at(&street.source));
            return false;
        }
        if kit.outdoors.surface(&street.surface).is_none() {
            let message =
                format!("the kit has no ground that fits {:?}, so {} is paved", street.surface, street.label());
            let hint = suggest(&street.surface, kit.outdoors.surface_words());
            faults.push(Fault::new(Code::UnknownSurface, message, hint).at(&street.source));
            street.surface = PAVING.into();
        }
        total_length += street.segments().map(|[from, to]| from.distance(to)).sum::<f64>();
        true
    });
    if total_length > MAX_STREET_LENGTH {
        let [found, limit] = [total_length, MAX_STREET_LENGTH].map(|metres| metres / 1000.0);
        let message = format!("the streets are {found:.0} km long together, and may be {limit}");
        faults.push(Fault::new(Code::BadValue, message, "`points` are [x, z], in metres").at(&streets[0].source));
        streets.clear();
    }
    streets.sort_by_cached_key(Street::sort_key);
    streets
}

/// A fault for each house that the middle line of a street runs through. A house may stand on the side of a street.
pub fn through_houses(streets: &[Street], sites: &[&Site], square: f32) -> Vec<Fault> {
    let mut blocks = BucketGrid::default();
    for (house, site) in sites.iter().enumerate().filter(|_| !streets.is_empty()) {
        for block in site.blocks(square, 0.0) {
            blocks.add(block.extent(), (house, block));
        }
    }
    let mut faults = Vec::new();
    for street in streets {
        let mut places = SortedMap::new();
        for part in street.segments().flat_map(|segment| split_segment(segment, PART_LENGTH)) {
            for (house, block) in blocks.within(Extent::around(part).grown(street.width)) {
                if let Some([enter, _]) = block.crossing(part) {
                    places.entry(*house).or_insert(part[0].lerp(part[1], enter));
                }
            }
        }
        for (house, point) in places {
            let site = sites[house];
            let message = format!("{} runs through {:?}", street.label(), site.plan.name);
            let hint =
                format!("move the house, or lead the street round it: they meet at [{:.1}, {:.1}]", point.x, point.y);
            let places = vec![Place { house: site.plan.name.clone(), at: [point.x, site.position.y, point.y] }];
            faults.push(Fault { places, ..Fault::new(Code::StreetThroughHouse, message, hint).at(&street.source) });
        }
    }
    faults
}
