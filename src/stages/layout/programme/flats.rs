//! Groups the rooms of a storey into flats. Each flat is connected, and touches a stair's hall or a corridor.

use glam::Vec2;

use super::walled_rules;
use crate::stages::layout::dwelling::MIN_ROOM_AREA;
use crate::stages::layout::links::Links;
use crate::stages::layout::space::{Space, SpaceRole};
use crate::stages::layout::stairs::Access;
use crate::stages::layout::storey::StoreyContext;
use crate::support::grid::Rect;
use crate::support::sorted::SortedSet;

/// A flat, as the indices of its spaces. The first is the one that it was grown from.
type Flat = Vec<usize>;

struct Grouper<'a> {
    spaces: &'a [Space],
    /// For each space, the spaces that a way could lead to from it.
    neighbours: Vec<SortedSet<usize>>,
    /// For each space, whether it is a room that no flat has yet.
    is_free: Vec<bool>,
    flats: Vec<Flat>,
}

fn fewest_rooms(context: &StoreyContext) -> usize {
    walled_rules(context).map(|rule| rule.count[0] as usize).sum::<usize>().max(1)
}

/// How many flats a part of the floor should have, if it has this many squares.
fn flat_count(context: &StoreyContext, squares: usize, flat_area: f32) -> usize {
    ((context.area(squares) / flat_area).round() as usize).max(1)
}

/// Cuts rooms in two wherever a part of the floor between the hubs has too few rooms for its flats.
pub fn split_scarce_rooms(context: &StoreyContext, rooms: &mut Vec<Rect>, flat_area: f32) {
    for part in context.set_of(rooms.iter().flat_map(|room| room.squares())).islands() {
        let present = rooms.iter().filter(|room| part.contains(room.min)).count();
        for _ in present..fewest_rooms(context) * flat_count(context, part.len(), flat_area) {
            let in_part = (0..rooms.len()).filter(|&index| part.contains(rooms[index].min));
            let cuts = in_part.filter_map(|index| Some((index, halves(context, rooms[index])?)));
            let Some((index, [low, high])) = cuts.max_by_key(|&(index, _)| rooms[index].area()) else { break };
            rooms[index] = low;
            rooms.push(high);
        }
    }
}

/// The two halves of a room, if both are large enough to be rooms.
fn halves(context: &StoreyContext, room: Rect) -> Option<[Rect; 2]> {
    let axis = room.longer_axis();
    let halves = (room.length(axis) > 1).then(|| room.split(axis, room.length(axis) / 2))?;
    let is_usable = |half: &Rect| context.area(half.area()) >= MIN_ROOM_AREA && !context.hearths.meets(*half);
    halves.iter().all(is_usable).then_some(halves)
}

/// The number of each space's flat, or `None` for a space that is common to all. A flat should have `flat_area` square
/// metres.
pub fn group(context: &StoreyContext, spaces: &[Space], links: &Links, flat_area: f32) -> Vec<Option<usize>> {
    let mut neighbours = vec![SortedSet::new(); spaces.len()];
    for link in links.all.iter().filter(|link| context.access(link.edge) <= Access::LandingEnd) {
        neighbours[link.from].insert(link.to);
    }
    let is_free = spaces.iter().map(|space| !space.is_hub() && space.role != SpaceRole::Open).collect();
    let mut grouper = Grouper { spaces, neighbours, is_free, flats: Vec::new() };
    let fewest_rooms = fewest_rooms(context);
    for part in grouper.parts() {
        let count = flat_count(context, grouper.squares(&part), flat_area).min(part.len() / fewest_rooms).max(1);
        grouper.grow(&part, count, fewest_rooms);
    }
    grouper.merge_small(fewest_rooms);
    let mut numbers = vec![None; spaces.len()];
    // A room that is alone cannot be a flat. It stays a common room.
    for (number, flat) in grouper.flats.iter().enumerate().filter(|(_, flat)| flat.len() >= fewest_rooms.min(2)) {
        for &space in flat {
            numbers[space] = Some(number);
        }
    }
    numbers
}

impl Grouper<'_> {
    fn squares(&self, spaces: &[usize]) -> usize {
        spaces.iter().map(|&space| self.spaces[space].squares.len()).sum()
    }

    /// The distance between the middles of two spaces, as bits that sort as the distances do.
    fn distance(&self, a: usize, b: usize) -> u32 {
        let middle = |space: usize| {
            let squares = &self.spaces[space].squares;
            squares.iter().map(|square| square.middle()).sum::<Vec2>() / squares.len() as f32
        };
        middle(a).distance(middle(b)).to_bits()
    }

    /// The groups of free rooms that are joined to each other with no hub between them.
    fn parts(&self) -> Vec<Vec<usize>> {
        let mut is_unseen = self.is_free.clone();
        let mut parts = Vec::new();
        for first in 0..self.spaces.len() {
            let mut part = Vec::new();
            let mut pending = vec![first];
            while let Some(space) = pending.pop() {
                if std::mem::take(&mut is_unseen[space]) {
                    part.push(space);
                    pending.extend(self.neighbours[space].iter());
                }
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts
    }

    /// Divides one part into at most `count` flats. They start as far apart as they can. One that lacks rooms grows
    /// first, and then the smallest.
    fn grow(&mut self, part: &[usize], count: usize, fewest_rooms: usize) {
        let touches_hub = |&space: &usize| self.neighbours[space].iter().any(|&other| self.spaces[other].is_hub());
        let entrances = Vec::from_iter(part.iter().copied().filter(touches_hub));
        let mut seeds = vec![
            entrances
                .iter()
                .copied()
                .max_by_key(|&space| self.distance(space, part[part.len() / 2]))
                .unwrap_or(part[0]),
        ];
        while seeds.len() < count.min(entrances.len()) {
            let apart = |&space: &usize| seeds.iter().map(|&seed| self.distance(space, seed)).min();
            seeds.extend(entrances.iter().copied().filter(|space| !seeds.contains(space)).max_by_key(apart));
        }
        for &seed in &seeds {
            self.is_free[seed] = false;
        }
        let mut growing: Vec<Flat> = seeds.into_iter().map(|seed| vec![seed]).collect();
        while let Some(index) = (0..growing.len())
            .min_by_key(|&index| (growing[index].len().min(fewest_rooms), self.squares(&growing[index])))
        {
            let flat = &growing[index];
            let beside = flat
                .iter()
                .flat_map(|&space| self.neighbours[space].iter().copied())
                .filter(|&space| self.is_free[space]);
            match beside.min_by_key(|&space| self.distance(space, flat[0])) {
                Some(space) => {
                    self.is_free[space] = false;
                    growing[index].push(space);
                }
                None => self.flats.push(growing.remove(index)),
            }
        }
    }

    /// Joins each flat that has too few rooms to its smallest neighbour.
    fn merge_small(&mut self, fewest_rooms: usize) {
        for index in 0..self.flats.len() {
            let flat = &self.flats[index];
            let touches =
                |other: &Flat| flat.iter().any(|&space| other.iter().any(|room| self.neighbours[space].contains(room)));
            let hosts = (0..self.flats.len())
                .filter(|&other| flat.len() < fewest_rooms && other != index && touches(&self.flats[other]));
            if let Some(host) = hosts.min_by_key(|&other| self.squares(&self.flats[other])) {
                let rooms = std::mem::take(&mut self.flats[index]);
                self.flats[host].extend(rooms);
            }
        }
    }
}
