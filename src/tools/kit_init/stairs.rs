//! Recognises straight flights of stairs by the way that their treads climb.

use glam::Vec3;

use super::depth_map::RESOLUTION;
use super::drafter::{Drafter, Entry, Search};
use super::grid::TRIM_TOLERANCE;
use super::part::{Incline, Part, SIZE_TOLERANCE, metres};
use super::words::Keyword;
use crate::input::kit::Kind;

/// How far a flight's treads may stray from an even climb, as a share of its rise.
const MAX_UNEVENNESS: f32 = 0.3;
/// The most times that a short flight is repeated to reach the next floor.
const MAX_REPEATS: f32 = 4.0;
/// The narrowest flight that can be walked, in metres.
const MIN_WIDTH: f32 = 0.6;
/// The highest flight, in storeys.
const MAX_RISE: f32 = 1.5;
/// A flight that climbs more than this many storeys is a whole one, and is preferred to flights that must be repeated.
const WHOLE_RISE: f32 = 0.7;
/// The share of a model's top that must be level for it to be taken for a stair by shape alone.
const MIN_LEVEL_SHARE: f32 = 0.6;

impl<'m> Drafter<'m> {
    pub fn draft_stairs(&mut self) {
        let storey = self.grid.storey;
        let mut flights = self.recognise(
            |words| words.has(Keyword::Stair),
            Search::ByNameThenShape,
            |_, model| {
                let (part, size) = Part::each_way(model).find_map(flight).ok_or("it is not one straight flight")?;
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
            let repeats = (storey / size.y).round().max(1.0);
            let parts = (0..repeats as u8).map(|index| part.moved(Vec3::new(0.0, size.y, -size.z) * f32::from(index)));
            Entry::new(Kind::Stair, parts).with("flight", metres([size.x, size.y * repeats, size.z * repeats]))
        };
        self.add_alternatives("stair", flights.iter().map(entry).collect());
    }
}

/// Measures a part as a straight flight that climbs toward -Z. Returns the part with its origin at the flight's foot,
/// and the flight's width, rise and length.
fn flight(part: Part) -> Option<(Part, Vec3)> {
    let depth_map = part.top();
    let bounds = part.bounds();
    let floor = if bounds.min.y.abs() < TRIM_TOLERANCE * bounds.size().y { 0.0 } else { bounds.min.y };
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
    let is_even = |&(y, height): &(usize, f32)| {
        if !(foot..=head).contains(&y) {
            return true;
        }
        let progress = (y - foot) as f32 / (head - foot) as f32;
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
