//! The walls that were recognised, as members: their styles, and what else each must serve as.

use std::collections::BTreeSet;

use super::drafter::{Candidate, Drafter, Entry};
use super::holes::Hole;
use super::part::metres;
use super::styles::{self, Face};
use super::walls::{DECAYED, Wall};
use super::words::Word;
use crate::input::kit::{Height, Kind};

impl<'m> Drafter<'m> {
    /// `has_both_arches`: whether there are arched and square doorways, each with its own leaves.
    pub fn add_walls(&mut self, walls: Vec<Wall<'m>>, has_both_arches: bool) {
        let outside: Vec<_> = walls.iter().map(|wall| wall.part().front().material()).collect();
        let face = |(wall, material): (&Wall<'m>, &Option<_>)| Face {
            kind: wall.kind,
            words: &wall.part().model.words,
            material: material.map_or("", |material| self.materials[material].name()),
        };
        let styles = styles::of_walls(&walls.iter().zip(&outside).map(face).collect::<Vec<_>>());
        let style = |index: usize| styles.as_ref().map(|styles| styles[index].as_str());
        let has = |kind, height| walls.iter().any(|wall| (wall.kind, wall.height) == (kind, height));
        let has_passage =
            |index| (0..walls.len()).any(|other| walls[other].kind == Kind::Passage && style(other) == style(index));
        let design = |index: usize| {
            let windows = || walls.iter().filter(|wall| wall.kind == Kind::Window).map(|wall| &wall.part().model.words);
            let tells = |token: &&str| {
                !windows().all(|words| words.tokens.iter().any(|own| own == token))
                    && style(index).is_none_or(|style| style.split(' ').all(|word| word != *token))
            };
            (windows().count() > 1).then(|| {
                styles::phrase(walls[index].part().model.words.tokens.iter().map(String::as_str).filter(tells))
            })
        };

        let designs: BTreeSet<_> =
            (0..walls.len()).filter(|&index| walls[index].kind == Kind::Window).map(design).collect();
        let has_designs = designs.len() > 1;

        for (index, wall) in walls.iter().enumerate() {
            let (words, is_full) = (&wall.part().model.words, wall.height == Height::Full);
            let peers = (0..walls.len()).filter(|&other| {
                (walls[other].kind, walls[other].height, style(other)) == (wall.kind, wall.height, style(index))
            });
            // Interiors and gables are many, so they get the wall with least on it.
            let is_plainest = peers.min_by_key(|&other| {
                let model = walls[other].part().model;
                (model.words.has_any(&[Word::Broken, Word::Base, Word::Sided]), model.triangles.len())
            }) == Some(index);
            let lacks_short = is_full && !has(wall.kind, Height::Short);
            let also = match wall.kind {
                Kind::Wall if is_plainest => vec![lacks_short.then_some("short"), is_full.then_some("gable")],
                Kind::Doorway => vec![
                    lacks_short.then_some("short"),
                    (!has_passage(index) && (lacks_short || !is_full)).then_some("passage"),
                ],
                Kind::Passage if !has(Kind::Doorway, Height::Full) => vec![is_full.then_some("short"), Some("doorway")],
                Kind::Passage => vec![is_full.then_some("short")],
                _ => Vec::new(),
            };
            let door = wall.hole.filter(|_| wall.kind.has_door()).map(|hole| hole.opening());
            let window =
                wall.hole.filter(|hole| wall.kind == Kind::Window && !hole.is_glazed).map(|Hole { bounds, .. }| {
                    let size = metres([2.0 * bounds.max.x.max(-bounds.min.x), bounds.size().y]);
                    serde_json::json!({ "size": size, "sill": metres([bounds.min.y.max(0.0)])[0] })
                });
            let is_special = wall.kind == Kind::Wall && !is_plainest;
            let mut entry = Entry::new(wall.kind, wall.parts.clone())
                .maybe("height", (!is_full).then_some("short"))
                .maybe("door", door.map(|door| metres([door.width, door.height])))
                .maybe("window", window)
                .maybe("base", (is_special && words.has(Word::Base)).then_some("ground"))
                .maybe("condition", (is_special && words.has(Word::Broken)).then(|| metres(DECAYED)))
                .maybe("tags", (!wall.tags.is_empty()).then(|| wall.tags.clone()))
                .also(&also.into_iter().flatten().collect::<Vec<_>>());
            let arch = wall
                .hole
                .filter(|_| has_both_arches && wall.kind == Kind::Doorway)
                .map(|hole| super::leaves::arch(hole.is_arched));
            let design = design(index).filter(|_| wall.kind == Kind::Window && has_designs);
            for (group, choice) in [("wall", style(index)), ("door", arch), ("window", design.as_deref())] {
                entry = if let Some(choice) = choice { entry.styled(group, choice) } else { entry };
            }
            if wall.kind == Kind::Wall && is_plainest && is_full && !self.is_masonry(wall.part(), outside[index]) {
                self.tinted.extend(outside[index]);
            }
            self.entries.push(entry);
        }
        self.stack = styles::stack(&styles.unwrap_or_default());
    }
}
