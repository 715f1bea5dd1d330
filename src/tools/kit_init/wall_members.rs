//! Turns the recognised walls into entries, with their styles and the other uses that each must serve.

use serde_json::{Value, json};

use super::drafter::{Candidate, Drafter, Entry};
use super::holes::{self, Hole};
use super::leaves::door_style;
use super::numbers::{box_json, metres, millimetres};
use super::styles::{self, StyleClues};
use super::walls::{DECAYED, Wall};
use super::words::Keyword;
use crate::input::kit::{Height, Kind};
use crate::support::sorted::SortedSet;

/// A door that is this many times as wide as another of its style is a gate, which is not used indoors.
const GATE_WIDTH: f32 = 1.4;
/// The `weight` of a gate, so that few houses have one for their front door.
const GATE_WEIGHT: f64 = 0.2;

impl<'m> Drafter<'m> {
    /// Adds an entry for each wall. `has_both_arches` says that the kit has both arched and square doorways, which then
    /// get styles to match their leaves.
    pub fn add_walls(&mut self, walls: Vec<Wall<'m>>, has_both_arches: bool) {
        let outer_materials: Vec<_> = walls.iter().map(|wall| wall.part().front().material()).collect();
        let clues = |(wall, material): (&Wall<'m>, &Option<_>)| StyleClues {
            kind: wall.kind,
            words: &wall.part().model.words,
            material: material.map_or("", |material| self.materials[material].name()),
        };
        let styles = styles::of_walls(&walls.iter().zip(&outer_materials).map(clues).collect::<Vec<_>>());
        let looks = Vec::from_iter(walls.iter().map(|wall| (wall.kind, wall.part().model, wall.look())));
        let styles = styles::parted_by_look(styles, &looks);
        let sidelights = |wall: &Wall| {
            let door = wall.hole.filter(|_| wall.kind.has_door())?;
            holes::sidelights(&wall.parts, self.wall_face(wall.height, wall.span), door)
        };
        let set = WallSet { sidelights: walls.iter().map(sidelights).collect(), walls, styles };
        let windows = (0..set.walls.len()).filter(|&index| set.walls[index].kind == Kind::Window);
        let window_styles: SortedSet<_> = windows.map(|index| set.window_style(index)).collect();

        for (index, wall) in set.walls.iter().enumerate() {
            let words = &wall.part().model.words;
            let is_full = wall.height == Height::Full;
            let is_plainest = set.is_plainest(index);
            let is_special = wall.kind == Kind::Wall && !is_plainest;
            let door = wall.hole.filter(|_| wall.kind.has_door()).map(|hole| hole.opening());
            let window = match wall.kind {
                Kind::Window => wall.hole.filter(|hole| wall.is_cut || !hole.is_glazed),
                _ => set.sidelights[index],
            };
            let mut entry = Entry::new(wall.kind, wall.parts.clone())
                .maybe("span", (wall.span > 1).then_some(wall.span))
                .maybe("height", (!is_full).then_some("short"))
                .maybe("door", door.map(|door| metres([door.width, door.height])))
                .maybe("window", window.map(window_field))
                .maybe("double", wall.is_double.then_some(true))
                .maybe("cut", wall.is_cut.then_some(true))
                .maybe("glaze", window.is_some_and(|hole| !hole.is_glazed).then_some(true))
                .maybe(
                    "panes",
                    (!wall.panes.is_empty()).then(|| Vec::from_iter(wall.panes.iter().copied().map(box_json))),
                )
                .maybe("base", (is_special && words.has(Keyword::Base)).then_some("ground"))
                .maybe("condition", (is_special && words.has(Keyword::Broken)).then(|| metres(DECAYED)))
                .maybe("weight", set.is_gate(index).then_some(GATE_WEIGHT))
                .maybe("tags", (!wall.tags.is_empty()).then(|| wall.tags.clone()))
                .also(&set.other_uses(index));
            if let Some(style) = set.style(index) {
                entry = entry.styled("wall", style);
            }
            if wall.kind == Kind::Doorway
                && has_both_arches
                && let Some(hole) = wall.hole
            {
                entry = entry.styled("door", door_style(hole.is_arched));
            }
            if wall.kind == Kind::Window && window_styles.len() > 1 {
                entry = entry.styled("window", &set.window_style(index));
            }
            let material = outer_materials[index];
            if wall.kind == Kind::Wall && is_plainest && is_full && !self.is_masonry(wall.part(), material) {
                self.tinted.extend(material);
            }
            entry.is_improvised = wall.is_cut && wall.leaf.is_none() && wall.stuck_on().is_none();
            self.entries.push(entry);
        }
        self.wall_styles = styles::from_ground_up(&set.styles.unwrap_or_default());
    }
}

/// All of a kit's walls, for questions that compare one with the rest. Its methods take an index into `walls`.
struct WallSet<'m> {
    walls: Vec<Wall<'m>>,
    /// The style of each wall, if the kit has several styles.
    styles: Option<Vec<String>>,
    /// For each wall, the windows beside or over its door.
    sidelights: Vec<Option<Hole>>,
}

impl WallSet<'_> {
    fn style(&self, index: usize) -> Option<&str> {
        self.styles.as_ref().map(|styles| styles[index].as_str())
    }

    fn has(&self, kind: Kind, height: Height) -> bool {
        self.walls.iter().any(|wall| (wall.kind, wall.height, wall.span) == (kind, height, 1))
    }

    /// The indices of the walls that have this kind, and the style of the wall at `index`.
    fn in_same_style(&self, index: usize, kind: Kind) -> impl Iterator<Item = usize> {
        (0..self.walls.len()).filter(move |&other| {
            (self.walls[other].kind, self.walls[other].span) == (kind, 1) && self.style(other) == self.style(index)
        })
    }

    /// Whether a wall is the plainest of those with its kind, height and style.
    fn is_plainest(&self, index: usize) -> bool {
        let wall = &self.walls[index];
        let peers = self.in_same_style(index, wall.kind).filter(|&other| self.walls[other].height == wall.height);
        let plainest = peers.min_by_key(|&other| {
            let model = self.walls[other].part().model;
            (self.walls[other].is_variant(), model.triangles.len(), model.words.tokens.len())
        });
        plainest == Some(index)
    }

    /// Whether a doorway was cut for a door that is far wider than another of its style, such as a garage's.
    fn is_gate(&self, index: usize) -> bool {
        let width = |index: usize| self.walls[index].hole.map_or(0.0, |hole| hole.opening().width);
        let is_wider = self.in_same_style(index, Kind::Doorway).any(|other| width(index) > GATE_WIDTH * width(other));
        is_wider && self.walls[index].kind == Kind::Doorway && self.walls[index].is_cut
    }

    /// Whether a doorway has a window or two leaves, and another of its style has neither.
    fn is_only_for_streets(&self, index: usize) -> bool {
        let is_plain = |index: usize| self.sidelights[index].is_none() && !self.walls[index].is_double;
        !is_plain(index) && self.in_same_style(index, Kind::Doorway).any(is_plain)
    }

    /// The words for a wall's `also` field: the members that the kit lacks, and that this wall can serve as.
    fn other_uses(&self, index: usize) -> Vec<&'static str> {
        let wall = &self.walls[index];
        let is_full = wall.height == Height::Full;
        let lacks_short = is_full && !self.has(wall.kind, Height::Short);
        let uses = match wall.kind {
            _ if wall.span > 1 => return Vec::new(),
            Kind::Doorway if self.is_gate(index) || self.is_only_for_streets(index) => return Vec::new(),
            // A house has many partitions and gable panels, so only the plainest wall serves as those.
            Kind::Wall if self.is_plainest(index) => [("short", lacks_short), ("gable", is_full)],
            Kind::Doorway => {
                let lacks_passage = self.in_same_style(index, Kind::Passage).next().is_none();
                [("short", lacks_short), ("passage", lacks_passage && (lacks_short || !is_full))]
            }
            Kind::Passage => [("short", is_full), ("doorway", !self.has(Kind::Doorway, Height::Full))],
            _ => return Vec::new(),
        };
        uses.into_iter().filter(|&(_, applies)| applies).map(|(word, _)| word).collect()
    }

    /// A window's choice in the `window` style group: the words of its name that tell it from the other windows,
    /// leaving out those of its wall style.
    fn window_style(&self, index: usize) -> String {
        let windows = || self.walls.iter().filter(|wall| wall.kind == Kind::Window);
        let is_distinctive = |token: &&String| {
            let is_common =
                windows().all(|window| window.stuck_on().unwrap_or(window.part().model).words.tokens.contains(token));
            let is_wall_style = self.style(index).is_some_and(|style| style.split(' ').any(|word| word == *token));
            !is_common && !is_wall_style
        };
        let wall = &self.walls[index];
        let tokens = wall.stuck_on().unwrap_or(wall.part().model).words.tokens.iter();
        styles::phrase(tokens.filter(is_distinctive).map(String::as_str))
    }
}

/// The `window` field for a hole.
fn window_field(Hole { bounds, .. }: Hole) -> Value {
    let size = metres([bounds.size().x, bounds.size().y]);
    let mut field = json!({ "size": size, "sill": metres([bounds.min.y.max(0.0)])[0] });
    if millimetres(bounds.center().x) != 0.0 {
        field["x"] = metres([bounds.center().x])[0].clone();
    }
    field
}
