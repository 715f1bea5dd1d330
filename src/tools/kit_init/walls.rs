//! Recognises walls, windows, doorways and passages.

use glam::Vec3;

use super::drafter::{Candidate, Drafter, Nameless};
use super::grid::{TRIM, WALL_WORDS, is_panel};
use super::holes::{self, Cut, Hole};
use super::part::{Part, SLOP, near};
use super::scan::Model;
use super::words::{Word, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::{Height, Kind};

/// Of a square. A thicker wall is thinned to this, to leave its rooms some floor.
const THICKEST: f32 = 0.2;
/// Metres. What a wall that is a single sheet is given.
const SHEET_DEPTH: f32 = 0.12;
/// Metres: the least opening that a body gets through.
const NARROWEST: f32 = 0.66;
const LOWEST: f32 = 1.85;
/// Of a square. A wider opening is no place for a leaf.
const WIDEST_DOOR: f32 = 0.72;
/// The states of a house that a broken wall suits.
pub const DECAYED: [f32; 2] = [0.0, 0.3];

pub struct Wall<'m> {
    pub kind: Kind,
    pub height: Height,
    /// The wall first, then what is set into it.
    pub parts: Vec<Part<'m>>,
    pub hole: Option<Hole>,
    /// For decorations to find it by.
    pub tags: Vec<String>,
}

impl<'m> Candidate<'m> for Wall<'m> {
    fn part(&self) -> Part<'m> {
        self.parts[0]
    }
}

impl<'m> Drafter<'m> {
    pub fn walls(&mut self) {
        let is_named = |words: &Words| words.has(Word::Wall) && words.is_only(&WALL_WORDS);
        let mut panels = self.recognise(is_named, Nameless::Tried, Self::panel);
        // "window.glb" may be a whole wall, or only what goes into one.
        let openings =
            self.models.iter().filter(|model| !model.words.has(Word::Wall) && model.words.is_only(&WALL_WORDS));
        let openings = openings.filter(|model| model.words.has_any(&[Word::Window, Word::Door, Word::Doorway]));
        panels.extend(openings.filter_map(|model| self.panel(model).ok()));
        let width = self.grid.wall_width;
        let is_whole = |panel: &Part| panel.size().x > 0.75 * width;
        if panels.iter().any(|panel| is_whole(panel) && matches!(holes::cut(&[*panel], panel.bounds()), Cut::None)) {
            self.prefer(&mut panels, "it is half a square wide, and the kit has whole walls", is_whole);
        }
        self.face_outward(&mut panels);
        let Some(&plainest) = panels.iter().min_by_key(|panel| panel.model.triangles.len()) else { return };

        let mut walls = Vec::new();
        for panel in panels {
            let wall = self.classify(self.set_on_edge(panel, plainest), plainest);
            walls.extend(wall.map_or_else(|reason| self.refuse(panel.model, reason), Some));
        }
        let says_window = |wall: &Wall| wall.part().model.words.has(Word::Window);
        if walls.iter().any(says_window) {
            let reason = "it has holes, but is not named as the kit's windows are";
            self.prefer(&mut walls, reason, |wall| wall.kind != Kind::Window || says_window(wall));
        }
        let blank = walls
            .iter()
            .filter(|wall| wall.height == Height::Full)
            .min_by_key(|wall| (wall.kind, wall.part().model.triangles.len()));
        self.wall = blank.map(Wall::part);
        self.wall_depth = blank.map_or(self.wall_depth, |wall| {
            let behind = wall.parts.iter().filter_map(|part| part.turned(2).front().depth_in([0.0, 1.0], [0.0, 1.0]));
            behind.fold(0.0, f32::max)
        });
        self.glaze(&mut walls);
        self.frame(&mut walls);
        self.hang_on_windows(&mut walls);
        let arches = self.leaves(&mut walls);
        self.add_walls(walls, arches);
    }

    fn panel(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        let (part, grid) = (Part::lengthwise(model), self.grid);
        let size = part.size();
        if size.y < (1.0 - TRIM) * grid.storey - self.slab || size.y > 1.2 * grid.storey {
            Err("it is not a storey high")
        } else if !near(size.x, grid.wall_width, 2.0 * TRIM) && !near(2.0 * size.x, grid.wall_width, SLOP) {
            Err("it is not a square wide")
        } else if !is_panel(part) {
            Err("it is too deep for a straight wall")
        } else {
            Ok(part)
        }
    }

    /// Centred on the edge, on the floor, and with its outer face on the grid line.
    fn set_on_edge(&self, panel: Part<'m>, plainest: Part<'m>) -> Vec<Part<'m>> {
        let (bounds, grid) = (panel.bounds(), self.grid);
        let face = |wall: Part| {
            let relief = wall.front();
            // Where it meets the next wall.
            let ends = [[0.0, 0.03], [0.97, 1.0]].into_iter().filter_map(|end| relief.depth_in(end, [0.0, 1.0]));
            ends.reduce(f32::min).unwrap_or(wall.bounds().max.z)
        };
        let (own, usual) = (face(panel), face(plainest));
        let is_half = bounds.size().x < 0.75 * grid.wall_width;
        let width = if is_half { grid.wall_width / 2.0 } else { grid.wall_width };
        let pivots = [-0.5, 0.0, 0.5].map(|share| share * width);
        let pivot = Vec3::new(
            pivots.into_iter().find(|x| (x - bounds.center().x).abs() < TRIM * width).unwrap_or(bounds.center().x),
            if bounds.min.y.abs() < TRIM * grid.storey { 0.0 } else { bounds.min.y },
            if (own - usual).abs() < plainest.size().z / 2.0 { usual } else { own },
        );
        let thinning = (THICKEST * grid.square / (usual - plainest.bounds().min.z).max(SHEET_DEPTH)).min(1.0);
        let wall = panel.pivoted(pivot, 0.0).stretched(Vec3::new(grid.square / grid.wall_width, 1.0, thinning));
        let places: &[f32] = if is_half { &[-0.25, 0.25] } else { &[0.0] };
        places.iter().flat_map(|x| self.backed(wall.moved(Vec3::X * x * grid.square), Vec3::Z, SHEET_DEPTH)).collect()
    }

    pub fn wall_face(&self, height: Height) -> Aabb {
        let top = self.grid.storey - if height == Height::Short { self.slab } else { 0.0 };
        Aabb::new([-self.grid.square / 2.0, 0.0, 0.0], [self.grid.square / 2.0, top, 0.0])
    }

    fn classify(&self, mut parts: Vec<Part<'m>>, plainest: Part) -> Result<Wall<'m>, &'static str> {
        let (words, top) = (&parts[0].model.words, parts[0].bounds().max.y);
        let is_inner = words.has(Word::Inner) || top < (1.0 - SLOP) * self.grid.storey;
        let height = if is_inner { Height::Short } else { Height::Full };
        if is_inner {
            let squeeze = Vec3::new(1.0, self.wall_face(height).max.y / top, 1.0);
            parts.iter_mut().for_each(|part| *part = part.stretched(squeeze));
        }
        let (kind, hole) = match holes::cut(&parts, self.wall_face(height)) {
            Cut::Ragged => return Err("part of its side or top is missing"),
            Cut::Window(_) | Cut::Door(_) if words.has(Word::Broken) => return Err("it is broken right through"),
            Cut::None if words.has_any(&[Word::Door, Word::Doorway]) => {
                return Err("its door is not a node of its own, named `door`, so it cannot open");
            }
            Cut::None if words.has(Word::Window) => (Kind::Window, None),
            Cut::None => (Kind::Wall, None),
            Cut::Door(hole) if !words.has(Word::Window) => (self.way(hole, parts[0], plainest)?, Some(hole)),
            Cut::Window(hole) | Cut::Door(hole) => (Kind::Window, Some(hole)),
        };
        if kind == Kind::Window && is_inner {
            return Err("partitions have no windows");
        }
        Ok(Wall { kind, height, parts, hole, tags: Vec::new() })
    }

    fn way(&self, hole: Hole, wall: Part, plainest: Part) -> Result<Kind, &'static str> {
        let (opening, square) = (hole.opening(), self.grid.square);
        if hole.bounds.center().x.abs() > SLOP * square {
            Err("its opening is not in its middle")
        } else if opening.width < NARROWEST || opening.height < LOWEST {
            Err("its opening is too small for a body; try a larger --scale")
        } else if wall.size().z < plainest.size().z.min(THICKEST * square) / 3.0 {
            Err("it is a facing, too thin to be a wall")
        } else {
            let is_wide = opening.width > WIDEST_DOOR * square && opening.width > 2.0 * NARROWEST;
            let is_open = is_wide || wall.model.words.has(Word::Open);
            Ok(if is_open && !wall.model.words.has(Word::Door) { Kind::Passage } else { Kind::Doorway })
        }
    }
}
