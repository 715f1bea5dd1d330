//! Recognises straight flights and turning stairs by the way that their treads climb.

use glam::{Vec3, Vec3Swizzles};

use super::depth_map::RESOLUTION;
use super::drafter::{Drafter, Entry, Search};
use super::numbers::metres;
use super::part::{Incline, Part, SIZE_TOLERANCE};
use super::scan::{Model, Wish};
use super::shapes::{TRIM_TOLERANCE, floor_level, forced_to_climb};
use super::words::Keyword;
use crate::format::shapes::Aabb;
use crate::input::kit::Kind;
use crate::support::sorted::StableSort;
use crate::support::stats::median;

/// How far a flight's treads may stray from an even climb, as a share of its rise.
const MAX_UNEVENNESS: f32 = 0.3;
/// The most times that a short flight is repeated to reach the next floor.
const MAX_REPEATS: f32 = 4.0;
/// The highest step that `kit check` lets a stair have, in metres.
const MAX_STEP: f32 = 0.4375;
/// The narrowest flight that can be walked, in metres.
const MIN_WIDTH: f32 = 0.6;
/// The highest flight, in storeys.
const MAX_RISE: f32 = 1.5;
/// A flight that climbs more than this many storeys is a whole one, and is preferred to flights that must be repeated.
const WHOLE_RISE: f32 = 0.7;
/// The share of a model's top that must be level for it to be taken for a stair by shape alone.
const MIN_LEVEL_SHARE: f32 = 0.6;
/// The least area of a landing, in treads.
const MIN_LANDING_TREADS: f32 = 2.0;
/// The least length of a landing, as a share of its flight's width.
const MIN_LANDING_SHARE: f32 = 0.7;
/// How far a landing may lie from the middle of its stair's height, as a share of that height.
const LANDING_RANGE: f32 = 0.3;

impl<'m> Drafter<'m> {
    pub fn draft_stairs(&mut self) {
        // Seen along its top flight, a turning stair may pass for a straight one. So turning stairs are taken first.
        self.draft_turning_stairs();
        self.draft_straight_stairs();
    }

    fn draft_turning_stairs(&mut self) {
        let is_stair = |model: &&Model| model.words.has(Keyword::Stair) && !self.is_placed(model);
        let is_high = |model: &&Model| model.bounds.size().y > WHOLE_RISE * self.grid.storey;
        let models = self.models.iter().filter(is_stair).filter(is_high);
        let mut stairs: Vec<_> = models.filter_map(|model| Part::each_way(model).find_map(top_flight)).collect();
        self.prefer_light(&mut stairs);
        let entry = |&(part, size): &(Part<'m>, Vec3)| {
            Entry::new(Kind::TurningStair, [part]).with("flight", metres(size.to_array()))
        };
        self.add_alternatives("turning_stair", stairs.iter().map(entry).collect());
    }

    fn draft_straight_stairs(&mut self) {
        let storey = self.grid.storey;
        let mut flights = self.recognise(
            |words| words.has(Keyword::Stair),
            Search::ByNameThenShape,
            |_, model| {
                let is_life_size = |(_, size): &(Part, Vec3)| size.x >= MIN_WIDTH && storey / size.y <= MAX_REPEATS;
                let as_modelled = Part::each_way(model).find_map(whole_flight);
                let (part, size) = as_modelled
                    .filter(|flight| model.wish != Wish::Use || is_life_size(flight))
                    .or_else(|| forced_flight(model, storey))
                    .ok_or("it is neither a straight flight, nor straight flights with a landing between")?;
                if size.x < MIN_WIDTH
                    || !(model.words.has_noun() || part.share_of_top(Incline::Level) > MIN_LEVEL_SHARE)
                {
                    return Err("it has no treads to walk on");
                }
                if storey / size.y > MAX_REPEATS || size.y > MAX_RISE * storey {
                    return Err("it does not climb a storey");
                }
                Ok((part, size))
            },
        );
        self.prefer(&mut flights, "it does not climb a storey", |(_, size)| size.y > WHOLE_RISE * storey);
        self.prefer(&mut flights, "it is for outdoors", |(part, _)| !part.model.words.has(Keyword::Outer));
        let reason = "it has its own handrails or landing, and others have none";
        self.prefer(&mut flights, reason, |(part, size)| {
            part.bounds().max.y < (1.0 + TRIM_TOLERANCE) * size.y
                && -part.bounds().min.z < (1.0 + TRIM_TOLERANCE) * size.z
        });
        self.prefer_light(&mut flights);
        let entry = |&(part, size): &(Part<'m>, Vec3)| {
            // A flight whose steps would be too high is used twice, at half its size.
            let repeats = (storey / size.y)
                .round()
                .max(1.0)
                .max((highest_step(part) * storey / size.y / MAX_STEP).ceil())
                .min(MAX_REPEATS);
            let share = if repeats > (storey / size.y).round().max(1.0) { storey / size.y / repeats } else { 1.0 };
            let part = part.stretched(Vec3::new(1.0, share, share));
            let size = size * Vec3::new(1.0, share, share);
            let parts = (0..repeats as u8).map(|index| part.moved(Vec3::new(0.0, size.y, -size.z) * f32::from(index)));
            Entry::new(Kind::Stair, parts).with("flight", metres([size.x, size.y * repeats, size.z * repeats]))
        };
        self.add_alternatives("stair", flights.iter().map(entry).collect());
    }
}

/// The model stretched to climb a storey toward -Z, if the user has asked for it by name. The checks then say whether it can
/// be walked.
fn forced_flight(model: &Model, storey: f32) -> Option<(Part<'_>, Vec3)> {
    let part = forced_to_climb(model)?;
    let size = Vec3::new(part.size().x.max(2.0 * MIN_WIDTH), storey, part.size().z.max(storey));
    Some((part.fitted(Aabb::new([-size.x / 2.0, 0.0, -size.z], [size.x / 2.0, size.y, 0.0])), size))
}

/// The height of the highest step up the middle of a flight.
fn highest_step(flight: Part) -> f32 {
    let depth_map = flight.top();
    let heights =
        Vec::from_iter([0.0].into_iter().chain((0..RESOLUTION).filter_map(|y| depth_map.depth(RESOLUTION / 2, y))));
    heights.array_windows().map(|[low, high]| high - low).fold(0.0, f32::max)
}

/// Measures a part as a straight flight that climbs toward -Z. Returns the part with its origin at the flight's foot,
/// and the flight's width, rise and length.
fn whole_flight(part: Part) -> Option<(Part, Vec3)> {
    let bounds = part.bounds();
    let floor = floor_level(bounds, bounds.size().y);
    flight(part, Aabb::new(bounds.min.with_y(floor), bounds.max))
}

/// Measures a part as a turning stair whose top flight climbs toward -Z from a landing. Returns what [`whole_flight`]
/// does, for that flight.
fn top_flight(part: Part) -> Option<(Part, Vec3)> {
    let depth_map = part.top();
    let bounds = part.bounds();
    let slack = SIZE_TOLERANCE * bounds.size().y;
    let cells = (0..RESOLUTION).flat_map(|y| (0..RESOLUTION).map(move |x| (x, y)));
    let point = |(x, y)| Some(Vec3::new(depth_map.point(x, y).x, depth_map.depth(x, y)?, -depth_map.point(x, y).y));
    let surface: Vec<Vec3> = cells.filter_map(point).collect();
    let landing = last_landing(&surface, bounds, slack)?;

    let half_cell = depth_map.step().extend(0.0).xzy() / 2.0;
    let around = |points: &mut dyn Iterator<Item = &Vec3>| {
        let bounds = Aabb::around(points.copied());
        Aabb::new(bounds.min - half_cell, bounds.max + half_cell)
    };
    let level = around(&mut surface.iter().filter(|point| (point.y - landing).abs() <= slack));
    let above = around(&mut surface.iter().filter(|point| point.y > landing + slack));
    let lower_middle = median(surface.iter().filter(|point| point.y < landing - slack).map(|point| point.x))?;
    let turns = (lower_middle - above.center().x).abs() > above.size().x / 2.0;
    let has_landing = level.max.z - above.max.z > above.size().x * MIN_LANDING_SHARE;
    if !(turns && has_landing) {
        return None;
    }
    flight(part, Aabb::new(above.min.with_y(landing), above.max))
}

/// The height of the highest landing: a level, well inside the stair's height, that shows far more area than a tread.
fn last_landing(surface: &[Vec3], bounds: Aabb, slack: f32) -> Option<f32> {
    let mut heights: Vec<f32> = surface.iter().map(|point| point.y).collect();
    heights.stable_sort_by(f32::total_cmp);
    let levels: Vec<&[f32]> = heights.chunk_by(|low, high| high - low <= slack / 4.0).collect();
    let tread = median(levels.iter().map(|level| level.len() as f32))?;
    let is_inside = |height: f32| (height - bounds.center().y).abs() < LANDING_RANGE * bounds.size().y;
    let landings = levels.into_iter().filter(|level| level.len() as f32 > MIN_LANDING_TREADS * tread);
    landings.map(|level| level[level.len() / 2]).rfind(|&height| is_inside(height))
}

/// Measures the flight that fills `bounds` and climbs toward -Z, as [`whole_flight`] does.
fn flight(part: Part, bounds: Aabb) -> Option<(Part, Vec3)> {
    let depth_map = part.top_of(bounds);
    let floor = bounds.min.y;
    // A profile lists the row and the height of each cell in one column of the depth map. `foot`, `top` and `head`
    // below are rows.
    let profile =
        |x: usize| (0..RESOLUTION).filter_map(|y| Some((y, depth_map.depth(x, y)? - floor))).collect::<Vec<_>>();
    let middle = profile(RESOLUTION / 2);
    let rise = middle.iter().map(|&(_, height)| height).reduce(f32::max)?;
    let (foot, riser) = *middle.iter().find(|(_, height)| *height > SIZE_TOLERANCE * rise)?;
    let (top, _) = *middle.iter().find(|(_, height)| *height > (1.0 - SIZE_TOLERANCE) * rise)?;
    if riser > rise / 2.0 || top <= foot {
        return None;
    }
    // The top tread is as deep as the rest. Anything beyond it is a landing.
    let tread = (top - foot) as f32 * riser / (rise - riser);
    let head = (top + (1.5 * tread).ceil() as usize).min(middle.last()?.0);
    let last_tread = (top + tread.ceil() as usize).min(head);
    let is_even = |&(y, height): &(usize, f32)| {
        if !(foot..=last_tread).contains(&y) {
            return true;
        }
        let progress = (y - foot) as f32 / (last_tread - foot) as f32;
        (height / rise - progress).abs() < MAX_UNEVENNESS.max(riser / rise + SIZE_TOLERANCE)
    };
    let profiles = [RESOLUTION / 3, RESOLUTION / 2, RESOLUTION * 2 / 3].map(profile);
    if !profiles.iter().all(|profile| profile.len() * 2 > head - foot && profile.iter().all(is_even)) {
        return None;
    }
    let [front, back] =
        [(foot, -0.5), (head, 0.5)].map(|(y, edge)| depth_map.point(0, y).y + edge * depth_map.step().y);
    let pivot = Vec3::new(bounds.center().x, floor, -front);
    Some((part.pivoted(pivot, depth_map.step().y / 2.0), Vec3::new(bounds.size().x, rise, back - front)))
}
