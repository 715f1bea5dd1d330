//! Lines the streets with rows of houses, from the market square outward, until the town has enough.

use glam::DVec2;

use super::landmarks::Landmark;
use super::lot::Lot;
use super::recipe::{Parameter, Recipe};
use super::streets::{StreetKind, StreetNetwork, StreetSegment, keep_joined};
use crate::stages::layout::Scale;
use crate::stages::site::Site;
use crate::support::grid::{Axis, Edge, Rect, Side};
use crate::support::sorted::SortedMap;
use crate::tools::town_plans::draft::{DraftWing, HouseDraft};
use crate::tools::town_plans::finish::drop_to_ground;
use crate::tools::town_plans::placement::{OccupiedGround, Pose};
use crate::tools::town_plans::rng::KeyedRng;

/// The least gap, in metres, between houses that are not in one terrace. It is enough for windows.
const MIN_GAP: f64 = 1.3;
/// The least gap, in metres, between a house and the edge of its street.
const MIN_SETBACK: f64 = 0.1;
/// The least gap, in metres, between a porch and the edge of its street.
const PORCH_SETBACK: f64 = 0.5;
/// The step, in metres along a street, between the places that are tried for a house.
const SEARCH_STEP: f64 = 0.5;
/// The width, in metres, of the ground that should be clear in front of a door.
const DOORSTEP_WIDTH: f64 = 1.6;
/// The depth, in metres, of the ground that should be clear in front of a door.
const DOORSTEP_DEPTH: f64 = 2.5;
/// The cost of each metre from a door down to the ground. A door costs 1 for each half square from its wall's middle.
const DOOR_DROP_COST: f64 = 10.0;
/// The greatest random cost that is added to a door, so that doors are not all in the middle of their walls.
const DOOR_RANDOM_COST: f64 = 3.0;
/// A door goes in another wall than the front if the whole front is more than this many metres above the street.
const MAX_FRONT_DROP: f64 = 1.2;

/// The least gap on each side of a landmark, in metres.
const LANDMARK_GAP: f64 = 3.0;
/// The share of a town's houses that are placed before its tower, which so stands near the edge.
const TOWER_FROM: f64 = 0.7;
/// The fewest houses between two landmarks.
const LANDMARK_SPACING: usize = 3;
/// The distances from the middle of the market square to the front of its hall that are tried, in metres.
const MARKET_HALL_SETBACKS: [f64; 4] = [6.0, 3.0, 0.0, -4.0];

/// The drafts of a town's houses, and the ground that they and the streets occupy.
pub struct Rows<'a> {
    recipe: &'a Recipe,
    scale: Scale,
    /// The number of houses to place.
    wanted: usize,
    streets: OccupiedGround,
    /// The ground under the rows that are complete. The row in progress is left out, so that its houses may touch.
    built: OccupiedGround,
    pub drafts: Vec<HouseDraft>,
    /// The landmarks that have no lot yet.
    landmarks: Vec<Landmark>,
    /// The number of houses that had been placed when the last landmark was.
    last_landmark: usize,
    /// The last house number that was given on each street, by the street's name.
    house_numbers: SortedMap<String, usize>,
}

impl<'a> Rows<'a> {
    /// Places `wanted` houses, and returns them with the street segments that the town has reached.
    ///
    /// The network gets more rings until the town keeps clear of the outermost one.
    pub fn place(
        network: StreetNetwork,
        wanted: usize,
        landmarks: &[Landmark],
        recipe: &'a Recipe,
        scale: Scale,
    ) -> (Self, Vec<StreetSegment>) {
        let mut rings = 2 + wanted.isqrt() / 3;
        loop {
            let segments = network.segments(rings);
            let mut rows = Self {
                recipe,
                scale,
                wanted,
                streets: OccupiedGround::default(),
                built: OccupiedGround::default(),
                drafts: Vec::new(),
                landmarks: landmarks.to_vec(),
                last_landmark: 0,
                house_numbers: SortedMap::new(),
            };
            rows.streets.add(segments.iter().map(StreetSegment::ground));
            rows.place_market_hall(network.rng);
            let inner_segments = segments.len() * 3 / 4;
            for index in 0..inner_segments {
                rows.line_street(&segments[index]);
                if rows.drafts.len() == wanted {
                    return (rows, keep_joined(segments, index + 1));
                }
            }
            rings *= 2;
        }
    }

    fn square_size(&self) -> f64 {
        self.scale.square.into()
    }

    /// Stands the market hall in the square, as near its north side as it fits.
    fn place_market_hall(&mut self, rng: KeyedRng) {
        let Some(index) = self.landmarks.iter().position(|&landmark| landmark == Landmark::MarketHall) else { return };
        let hall = self.landmarks.remove(index).draft(self.scale, rng, Pose::turned(0.0));
        let half_width = self.frontage(&hall) / 2.0;
        let mut places = MARKET_HALL_SETBACKS
            .into_iter()
            .map(|setback| HouseDraft { pose: hall.pose.at(DVec2::new(-half_width, -setback)), ..hall.clone() });
        if let Some(hall) = places.find(|hall| self.has_room_for_landmark(hall)) {
            self.built.add(hall.footprint(self.square_size()));
            self.drafts.push(hall);
        }
    }

    fn has_room_for_landmark(&self, draft: &HouseDraft) -> bool {
        draft
            .footprint(self.square_size())
            .all(|ground| self.streets.is_free(ground) && self.built.is_free(ground.grown(LANDMARK_GAP)))
    }

    /// Takes the first landmark that is due and that fits, with its south-west corner at the origin of `front`. The
    /// street ends `street_left` metres from that corner.
    fn take_landmark(&mut self, front: Pose, street_left: f64, rng: KeyedRng) -> Option<HouseDraft> {
        let placed = self.drafts.len();
        let is_due = |landmark: Landmark| {
            placed >= self.last_landmark + LANDMARK_SPACING
                && (landmark != Landmark::Tower || placed as f64 >= TOWER_FROM * self.wanted as f64)
        };
        let due = self.landmarks.iter().enumerate().filter(|&(_, &landmark)| is_due(landmark));
        let mut drafts = due.map(|(index, landmark)| (index, landmark.draft(self.scale, rng, front)));
        let (index, draft) = drafts.find(|(_, draft)| {
            self.frontage(draft) / 2.0 <= street_left
                && self.has_room_for_landmark(draft)
                && self.reaches_street(draft.pose, draft.wings[0].rect)
        })?;
        self.landmarks.remove(index);
        self.last_landmark = placed;
        Some(draft)
    }

    /// The length of street that a house takes, in metres.
    fn frontage(&self, draft: &HouseDraft) -> f64 {
        f64::from(draft.wings.iter().map(|wing| wing.rect.max.x + 1).max().unwrap_or(0)) * self.square_size()
    }

    /// Whether a clear path leads from the front of a house's main wing to the street. None does past the street's end.
    fn reaches_street(&self, pose: Pose, main: Rect) -> bool {
        let path =
            pose.ground_in_front(middle_of_front(main), self.square_size(), DOORSTEP_WIDTH, 2.0 * DOORSTEP_DEPTH);
        !self.streets.is_free(path) && self.built.is_free(path)
    }

    /// Places a row on each side of a street segment, or on the outer side only round the market square.
    fn line_street(&mut self, segment: &StreetSegment) {
        let [from, to] = segment.ends;
        let square_size = self.square_size();
        let side_count = if segment.kind == StreetKind::MarketSquare { 1 } else { 2 };
        for (side, ends) in [[from, to], [to, from]].into_iter().take(side_count).enumerate() {
            let first = self.drafts.len();
            self.place_row(segment, ends, segment.rng.nth(side));
            self.built.add(self.drafts[first..].iter().flat_map(|draft| draft.footprint(square_size)));
        }
    }

    /// Places houses on the left of a street segment, as seen on the way from `from` to `to`.
    fn place_row(&mut self, segment: &StreetSegment, [from, to]: [DVec2; 2], rng: KeyedRng) {
        let street = Pose::along(to - from).at(from);
        // The rows round the market square run on past its corners, so that they meet.
        let overrun = if segment.kind == StreetKind::MarketSquare { segment.width } else { 0.0 };
        // A house whose middle is past this would face the next segment, which the town may not reach.
        let end = from.distance(to) + overrun + segment.width / 2.0;
        let mut along = -overrun;
        let mut house_count = 0;
        // This is `None` at the start of the row, and after a place where no house fitted.
        let mut previous_setback = None;
        while along < from.distance(to) + overrun && self.drafts.len() < self.wanted {
            let forecourt = street.to_world(DVec2::new(along + LANDMARK_GAP, -segment.width / 2.0 - MIN_GAP));
            if let Some(landmark) = self.take_landmark(street.at(forecourt), end - along - LANDMARK_GAP, rng) {
                along += self.frontage(&landmark) + 2.0 * LANDMARK_GAP;
                previous_setback = None;
                self.drafts.push(landmark);
                continue;
            }
            let lot = Lot {
                recipe: self.recipe,
                scale: self.scale,
                rng: rng.nth(house_count),
                outward: libm::pow(self.drafts.len() as f64 / self.wanted as f64, 0.75),
                is_on_main_street: segment.kind != StreetKind::Lane,
            };
            // A house that stands free has a front garden and a gap beside it. Both grow toward the town's edge.
            let is_terraced = lot.has(Parameter::Terraced);
            let garden = if is_terraced { 0.0 } else { lot.rng.between("garden", 0.0, 4.0) * lot.outward };
            let garden =
                if lot.has_porch(is_terraced) { garden.max(self.square_size() + PORCH_SETBACK) } else { garden };
            let gap = if is_terraced { 0.0 } else { MIN_GAP + lot.rng.between("gap", 0.7, 1.5 + 8.0 * lot.outward) };
            let start = if previous_setback.is_some() && !is_terraced { along + gap } else { along };
            let setback = if is_terraced { previous_setback.unwrap_or(garden) } else { garden };

            let corner = street.to_world(DVec2::new(start, -segment.width / 2.0 - setback - MIN_SETBACK));
            let faces_segment = |draft: &HouseDraft| start + self.frontage(draft) / 2.0 <= end;
            if let Some(draft) = self.largest_draft(&lot, street.at(corner), is_terraced).filter(faces_segment) {
                along = start + self.frontage(&draft);
                house_count += 1;
                previous_setback = Some(setback);
                let name = self.next_address(&segment.street);
                self.drafts.push(HouseDraft { name, ..draft });
            } else {
                along += if previous_setback.is_some() { MIN_GAP } else { SEARCH_STEP };
                previous_setback = None;
            }
        }
    }

    fn next_address(&mut self, street: &str) -> String {
        let number = self.house_numbers.entry(street.to_owned()).or_default();
        *number += 1;
        format!("{street} {number}")
    }

    /// The largest house that fits on a lot, with its south-west corner at the origin of `front`. It has no name yet.
    fn largest_draft(&self, lot: &Lot, front: Pose, is_terraced: bool) -> Option<HouseDraft> {
        let square_size = self.square_size();
        lot.sizes().into_iter().find_map(|size| {
            let pose = front.at(front.to_world(DVec2::NEG_Y * f64::from(size[1]) * square_size));
            let fits = |wing: &DraftWing| {
                let ground = pose.grid_rect(wing.rect, square_size);
                self.streets.is_free(ground) && self.built.is_free(ground.grown(MIN_GAP))
            };
            let main = Some(lot.main_wing(size, is_terraced)).filter(fits)?;
            let others = [lot.second_wing(main, is_terraced), lot.porch(main, is_terraced), lot.balcony(main)];
            self.reaches_street(pose, main.rect).then(|| HouseDraft {
                name: String::new(),
                rng: lot.rng,
                pose,
                wings: [main].into_iter().chain(others.into_iter().flatten().filter(fits)).collect(),
                plainer: Vec::new(),
                roof_rng: None,
                purpose: lot.purpose(),
                condition: lot.condition(),
                wanted: lot.wanted_parts(),
                source: None,
            })
        })
    }

    /// The walls of a house's front where its door may go, best first. A good wall is near the middle, or uphill.
    /// A corner house that stands high above its own street has its door on the side of the higher street.
    pub fn door_candidates(&self, draft: &HouseDraft, site: &Site) -> Vec<Edge> {
        let square_size = self.square_size();
        let main = draft.wings[0].rect;
        let porch = draft.wings.iter().find(|wing| wing.rect.min.z > main.max.z).map(|wing| wing.rect);
        let mut doors: Vec<Edge> = porch
            .unwrap_or(main)
            .row_beyond(Side::South)
            .squares()
            .map(|outside| outside.edge(Side::North).twin())
            .collect();
        doors.retain(|door| !site.blind.contains(door));
        if doors.iter().all(|&door| drop_to_ground(site, door, square_size) > MAX_FRONT_DROP) {
            let faces_street = |&door: &Edge| {
                let ahead = draft.pose.ground_in_front(door, square_size, DOORSTEP_WIDTH, 2.0 * DOORSTEP_DEPTH);
                !site.blind.contains(&door) && !self.streets.is_free(ahead)
            };
            doors.extend(
                site.plan.massing.outline_edges(0).filter(|wall| wall.side != Side::South).filter(faces_street),
            );
        }
        doors.sort_by_cached_key(|&door| {
            let doorstep = draft.pose.ground_in_front(door, square_size, DOORSTEP_WIDTH, DOORSTEP_DEPTH);
            let off_centre =
                f64::from((2 * door.square.x + i32::from(draft.wanted.double_door) - main.min.x - main.max.x).abs());
            let cost = off_centre
                + DOOR_DROP_COST * drop_to_ground(site, door, square_size)
                + DOOR_RANDOM_COST * draft.rng.nth(door.square.x as usize).fraction("door");
            (!self.built.is_free(doorstep), cost.to_bits())
        });
        doors
    }
}

fn middle_of_front(main: Rect) -> Edge {
    main.max.steps(Side::West, main.length(Axis::X) / 2).edge(Side::South)
}
