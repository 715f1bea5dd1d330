//! Door leaves, each fitted to the doorway that it is most like.

use glam::Vec3;

use super::drafter::{Candidate, Drafter, Entry, Nameless};
use super::grid::{TRIM, is_panel};
use super::holes::Hole;
use super::part::{Part, SLOP, metres, near};
use super::walls::Wall;
use super::words::{Word, Words};
use crate::input::kit::{Height, Kind, Opening};

/// Of its width. A pivot this near an edge is the hinge.
const HINGE: f32 = 0.15;

#[derive(Clone, Copy)]
struct Leaf<'m> {
    part: Part<'m>,
    is_arched: bool,
}

impl<'m> Candidate<'m> for Leaf<'m> {
    fn part(&self) -> Part<'m> {
        self.part
    }
}

pub fn arch(is_arched: bool) -> &'static str {
    if is_arched { "arched" } else { "square" }
}

impl<'m> Drafter<'m> {
    /// Returns whether both arched and square doorways were found.
    pub fn leaves(&mut self, walls: &mut [Wall<'m>]) -> bool {
        let leaves = self.find_leaves(walls);
        // An arched leaf would leave a square doorway's corners open.
        let is_arched = |wall: &Wall| wall.kind == Kind::Doorway && wall.hole.is_some_and(|hole| hole.is_arched);
        if !leaves.is_empty() && leaves.iter().all(|leaf| leaf.is_arched) && walls.iter().any(is_arched) {
            walls
                .iter_mut()
                .filter(|wall| wall.kind == Kind::Doorway && !is_arched(wall))
                .for_each(|wall| wall.kind = Kind::Passage);
        }
        let openings = openings(walls);
        let has_both =
            [true, false].iter().all(|&is_arched| openings.iter().any(|(hole, _)| hole.is_arched == is_arched));
        let has_inner = openings.iter().any(|(_, height)| *height == Height::Short);

        let misfit = |leaf: &Leaf, (hole, _): &(Hole, Height)| {
            let (size, opening) = (leaf.part.bounds().max, hole.opening());
            let stretch = (size.x / opening.width - 1.0).abs() + (size.y / opening.height - 1.0).abs();
            (leaf.is_arched != hole.is_arched, stretch.to_bits())
        };
        let mut entries = Vec::new();
        for (index, opening @ (hole, height)) in openings.iter().enumerate() {
            let is_its_best =
                |leaf: &&Leaf| (0..openings.len()).min_by_key(|&other| misfit(leaf, &openings[other])) == Some(index);
            let mut own: Vec<_> = leaves.iter().filter(is_its_best).collect();
            if own.is_empty() {
                own.extend(leaves.iter().min_by_key(|leaf| misfit(leaf, opening)));
            }
            let door = hole.opening();
            for leaf in own {
                let entry = Entry::new(Kind::Leaf, fitted(leaf.part, door))
                    .maybe("height", (*height == Height::Short).then_some("short"))
                    .with("door", metres([door.width, door.height]))
                    .also(if *height == Height::Full && !has_inner { &["short"] } else { &[] });
                entries.push(if has_both { entry.styled("door", arch(hole.is_arched)) } else { entry });
            }
        }
        if openings.is_empty() {
            entries.extend(leaves.iter().map(|leaf| Entry::new(Kind::Leaf, [leaf.part])));
        }
        self.add_alternatives("leaf", entries);
        has_both
    }

    fn find_leaves(&mut self, walls: &[Wall<'m>]) -> Vec<Leaf<'m>> {
        let openings = openings(walls);
        let is_named = |words: &Words| words.has(Word::Door) && words.is_only(&[Word::Door]) && !words.has(Word::Frame);
        let mut leaves = self.recognise(is_named, Nameless::Tried, |this, model| {
            let leaf = hinged(Part::lengthwise(model));
            let (size, relief) = (leaf.size(), leaf.front());
            let fills = |(hole, _): &(Hole, Height)| {
                near(size.x, hole.opening().width, 2.0 * TRIM) && near(size.y, hole.opening().height, 2.0 * TRIM)
            };
            let is_sized = if model.words.has_noun() {
                size.y > this.grid.storey / 2.0
            } else {
                openings.iter().any(fills) && relief.coverage() > 0.85
            };
            let is_wall = walls.iter().any(|wall| std::ptr::eq(wall.parts[0].model, model));
            if !is_panel(leaf) || !is_sized || is_wall || relief.depth_in([0.3, 0.7], [0.1, 0.5]).is_none() {
                return Err("it is not shaped like a door leaf");
            }
            Ok(Leaf { part: leaf, is_arched: relief.is_arched() })
        });
        self.prefer_light(&mut leaves);
        leaves
    }
}

/// The different ones that need a leaf.
fn openings(walls: &[Wall]) -> Vec<(Hole, Height)> {
    let has_doorway = walls.iter().any(|wall| wall.kind == Kind::Doorway);
    let ways = walls.iter().filter(|wall| wall.kind == if has_doorway { Kind::Doorway } else { Kind::Passage });
    let mut openings: Vec<(Hole, Height)> = Vec::new();
    for (hole, height) in ways.filter_map(|wall| Some((wall.hole?, wall.height))) {
        let is_known = |(known, own): &(Hole, Height)| {
            known.opening().is_same(hole.opening()) && (known.is_arched, *own) == (hole.is_arched, height)
        };
        if !openings.iter().any(is_known) {
            openings.push((hole, height));
        }
    }
    openings
}

/// With its hinge at the origin, reaching along +X.
fn hinged(leaf: Part) -> Part {
    let leaf = if leaf.bounds().max.x.abs() < HINGE * leaf.size().x { leaf.turned(2) } else { leaf };
    let (bounds, width) = (leaf.bounds(), leaf.size().x);
    let x = if (-HINGE / 2.0 * width..0.0).contains(&bounds.min.x) { 0.0 } else { bounds.min.x };
    leaf.pivoted(Vec3::new(x, bounds.min.y, bounds.center().z), SLOP * width)
}

/// Half of a double door is paired with itself, and the two swing as one.
fn fitted(leaf: Part, door: Opening) -> Vec<Part> {
    let reach = leaf.bounds().max;
    let halves = (door.width / reach.x).round().clamp(1.0, 2.0);
    let leaf = leaf.stretched(Vec3::new(door.width / halves / reach.x, door.height / reach.y, 1.0));
    [leaf, leaf.turned(2).moved(Vec3::X * door.width)][..halves as usize].to_vec()
}
