//! Straight flights, known by the way that their treads climb.

use glam::Vec3;

use super::drafter::{Drafter, Entry, Nameless};
use super::grid::TRIM;
use super::part::{Lie, Part, SLOP, metres};
use super::relief::CELLS;
use super::words::Word;
use crate::input::kit::Kind;

/// Of its rise: how far a flight's treads may stray from an even climb.
const STRAY: f32 = 0.3;
/// A shorter flight is repeated to reach the next floor, but no more often than this.
const MOST_REPEATS: f32 = 4.0;
/// Metres.
const NARROWEST: f32 = 0.6;

impl<'m> Drafter<'m> {
    pub fn stairs(&mut self) {
        let storey = self.grid.storey;
        let mut flights = self.recognise(
            |words| words.has(Word::Stair),
            Nameless::Tried,
            |_, model| {
                let (part, size) = Part::each_way(model).find_map(flight).ok_or("it is not one straight flight")?;
                if size.x < NARROWEST || !(model.words.has_noun() || part.share_of_top(Lie::Level) > 0.6) {
                    return Err("it has no treads to walk on");
                }
                if storey / size.y > MOST_REPEATS || size.y > 1.5 * storey {
                    return Err("it does not climb a storey");
                }
                Ok((part, size))
            },
        );
        self.prefer(&mut flights, "it does not climb a storey", |(_, size)| size.y > 0.7 * storey);
        self.prefer(&mut flights, "it is for outdoors", |(part, _)| !part.model.words.has(Word::Outer));
        let reason = "it has its own handrails or landing, and others have none";
        self.prefer(&mut flights, reason, |(part, size)| {
            part.bounds().max.y < (1.0 + TRIM) * size.y && -part.bounds().min.z < (1.0 + TRIM) * size.z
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

/// If it climbs toward -Z: with its origin at its foot, and its width, rise and length.
fn flight(part: Part) -> Option<(Part, Vec3)> {
    let (relief, bounds) = (part.top(), part.bounds());
    let floor = if bounds.min.y.abs() < TRIM * bounds.size().y { 0.0 } else { bounds.min.y };
    let line = |x: usize| (0..CELLS).filter_map(|y| Some((y, relief.depth(x, y)? - floor))).collect::<Vec<_>>();
    let middle = line(CELLS / 2);
    let rise = middle.iter().map(|&(_, height)| height).reduce(f32::max)?;
    let (foot, riser) = *middle.iter().find(|(_, height)| *height > SLOP * rise)?;
    let (top, _) = *middle.iter().find(|(_, height)| *height > (1.0 - SLOP) * rise)?;
    if riser > rise / 2.0 || top <= foot {
        return None;
    }
    // The top tread is as deep as the rest. Anything beyond it is a landing.
    let tread = (top - foot) as f32 * riser / (rise - riser);
    let head = (top + (1.5 * tread).ceil() as usize).min(middle.last()?.0);
    let is_even = |&(y, height): &(usize, f32)| {
        !(foot..=head).contains(&y)
            || (height / rise - (y - foot) as f32 / (head - foot) as f32).abs() < STRAY.max(riser / rise + SLOP)
    };
    let lines = [CELLS / 3, CELLS / 2, CELLS * 2 / 3].map(line);
    if !lines.iter().all(|line| line.len() * 2 > head - foot && line.iter().all(is_even)) {
        return None;
    }
    let [front, back] = [(foot, -0.5), (head, 0.5)].map(|(y, edge)| relief.point(0, y).y + edge * relief.step().y);
    let pivot = Vec3::new(bounds.center().x, floor, -front);
    Some((part.pivoted(pivot, relief.step().y / 2.0), Vec3::new(bounds.size().x, rise, back - front)))
}
