//! Recognises walls, windows, doorways and passages.

use glam::Vec3;

use super::drafter::{Candidate, Drafter, Search};
use super::grid::{TRIM_TOLERANCE, WALL_NOUNS, is_panel};
use super::holes::{self, Cutout, Hole};
use super::part::{Part, SIZE_TOLERANCE, near};
use super::scan::Model;
use super::words::{Keyword, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::{Height, Kind};

/// The greatest thickness of a wall, as a share of a square. A thicker wall is thinned, to leave its rooms some floor.
const MAX_THICKNESS: f32 = 0.2;
/// The thickness, in metres, that is given to a wall which is a single sheet.
const SHEET_DEPTH: f32 = 0.12;
/// The narrowest opening that a body gets through, in metres.
const MIN_OPENING_WIDTH: f32 = 0.66;
/// The lowest opening that a body gets through, in metres.
const MIN_OPENING_HEIGHT: f32 = 1.85;
/// The widest opening that gets a leaf, as a share of a square.
const MAX_DOOR_WIDTH: f32 = 0.72;
/// A panel narrower than this share of the usual wall is half a wall.
const HALF_WALL_LIMIT: f32 = 0.75;
/// The tallest panel that can be a wall, in storeys.
const MAX_HEIGHT: f32 = 1.2;
/// The range of a house's `condition` that broken walls and closed shutters suit.
pub const DECAYED: [f32; 2] = [0.0, 0.3];

/// A wall, window, doorway or passage that has been recognised, and is not yet an entry.
pub struct Wall<'m> {
    pub kind: Kind,
    pub height: Height,
    /// The wall itself, followed by whatever is set into it.
    pub parts: Vec<Part<'m>>,
    pub hole: Option<Hole>,
    /// The tags by which decorations find the wall.
    pub tags: Vec<String>,
}

impl<'m> Candidate<'m> for Wall<'m> {
    fn part(&self) -> Part<'m> {
        self.parts[0]
    }
}

impl<'m> Drafter<'m> {
    /// Drafts the walls, and all that belongs to their openings: inserts, frames, shutters and leaves.
    pub fn draft_walls(&mut self) {
        let is_named = |words: &Words| words.has(Keyword::Wall) && words.is_only(&WALL_NOUNS);
        let mut panels = self.recognise(is_named, Search::ByNameThenShape, Self::panel);
        // "window.glb" may be a whole wall, or only the insert for one. Its size tells which.
        let openings =
            self.models.iter().filter(|model| !model.words.has(Keyword::Wall) && model.words.is_only(&WALL_NOUNS));
        let openings =
            openings.filter(|model| model.words.has_any(&[Keyword::Window, Keyword::Door, Keyword::Doorway]));
        panels.extend(openings.filter_map(|model| self.panel(model).ok()));
        let width = self.grid.wall_width;
        let is_whole = |panel: &Part| panel.size().x > HALF_WALL_LIMIT * width;
        if panels
            .iter()
            .any(|panel| is_whole(panel) && matches!(holes::cutout(&[*panel], panel.bounds()), Cutout::None))
        {
            self.prefer(&mut panels, "it is half a square wide, and the kit has whole walls", is_whole);
        }
        self.face_outward(&mut panels);
        let Some(&plainest) = panels.iter().min_by_key(|panel| panel.model.triangles.len()) else { return };

        let mut walls = Vec::new();
        for panel in panels {
            match self.classify(self.set_on_edge(panel, plainest), plainest) {
                Ok(wall) => walls.push(wall),
                Err(reason) => self.reject(panel.model, reason),
            }
        }
        let is_named_window = |wall: &Wall| wall.part().model.words.has(Keyword::Window);
        if walls.iter().any(is_named_window) {
            let reason = "it has holes, but is not named as the kit's windows are";
            self.prefer(&mut walls, reason, |wall| wall.kind != Kind::Window || is_named_window(wall));
        }
        let blank = walls
            .iter()
            .filter(|wall| wall.height == Height::Full)
            .min_by_key(|wall| (wall.kind, wall.part().model.triangles.len()));
        if let Some(wall) = blank {
            self.plain_wall = Some(wall.part());
            let depths = wall.parts.iter().filter_map(|part| part.turned(2).front().depth_in([0.0, 1.0], [0.0, 1.0]));
            self.wall_depth = depths.fold(0.0, f32::max);
        }
        self.fit_window_inserts(&mut walls);
        self.fit_door_frames(&mut walls);
        self.draft_shutters(&mut walls);
        let has_both_arches = self.draft_leaves(&mut walls);
        self.add_walls(walls, has_both_arches);
    }

    /// The model turned to run along X, if it is thin, a storey high, and a square or half a square wide.
    fn panel(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        let part = Part::lengthwise(model);
        let grid = self.grid;
        let size = part.size();
        if size.y < (1.0 - TRIM_TOLERANCE) * grid.storey - self.slab || size.y > MAX_HEIGHT * grid.storey {
            Err("it is not a storey high")
        } else if !near(size.x, grid.wall_width, 2.0 * TRIM_TOLERANCE)
            && !near(2.0 * size.x, grid.wall_width, SIZE_TOLERANCE)
        {
            Err("it is not a square wide")
        } else if !is_panel(part) {
            Err("it is too deep for a straight wall")
        } else {
            Ok(part)
        }
    }

    /// Moves a panel into the frame of an edge piece: centred on the edge, standing on the floor, with its outer face
    /// on the grid line. Half a wall is placed twice, and a single sheet gets a back.
    fn set_on_edge(&self, panel: Part<'m>, plainest: Part<'m>) -> Vec<Part<'m>> {
        let bounds = panel.bounds();
        let grid = self.grid;
        let is_half = bounds.size().x < HALF_WALL_LIMIT * grid.wall_width;
        let width = if is_half { grid.wall_width / 2.0 } else { grid.wall_width };

        // The artist's pivot is trusted where it is about right: at the middle or at one end, and at floor level.
        let mut likely_middles = [-0.5, 0.0, 0.5].map(|share| share * width).into_iter();
        let x = likely_middles
            .find(|x| (x - bounds.center().x).abs() < TRIM_TOLERANCE * width)
            .unwrap_or(bounds.center().x);
        let y = if bounds.min.y.abs() < TRIM_TOLERANCE * grid.storey { 0.0 } else { bounds.min.y };
        // A wall whose face is near the plainest wall's is moved as that wall is, so that the two still line up.
        let face = outer_face(panel);
        let usual_face = outer_face(plainest);
        let z = if (face - usual_face).abs() < plainest.size().z / 2.0 { usual_face } else { face };

        let thickness = (usual_face - plainest.bounds().min.z).max(SHEET_DEPTH);
        let thinning = (MAX_THICKNESS * grid.square / thickness).min(1.0);
        let scale = Vec3::new(grid.square / grid.wall_width, 1.0, thinning);
        let wall = panel.pivoted(Vec3::new(x, y, z), 0.0).stretched(scale);
        let places: &[f32] = if is_half { &[-0.25, 0.25] } else { &[0.0] };
        places.iter().flat_map(|x| self.backed(wall.moved(Vec3::X * x * grid.square), Vec3::Z, SHEET_DEPTH)).collect()
    }

    /// The rectangle that a wall of this height must fill.
    pub fn wall_face(&self, height: Height) -> Aabb {
        let top = self.grid.storey - if height == Height::Short { self.slab } else { 0.0 };
        Aabb::new([-self.grid.square / 2.0, 0.0, 0.0], [self.grid.square / 2.0, top, 0.0])
    }

    /// Decides a wall's kind from its hole, and whether it is an outer wall or a partition.
    fn classify(&self, mut parts: Vec<Part<'m>>, plainest: Part) -> Result<Wall<'m>, &'static str> {
        let words = &parts[0].model.words;
        let top = parts[0].bounds().max.y;
        let is_inner = words.has(Keyword::Inner) || top < (1.0 - SIZE_TOLERANCE) * self.grid.storey;
        let height = if is_inner { Height::Short } else { Height::Full };
        if is_inner {
            let squeeze = Vec3::new(1.0, self.wall_face(height).max.y / top, 1.0);
            for part in &mut parts {
                *part = part.stretched(squeeze);
            }
        }
        let (kind, hole) = match holes::cutout(&parts, self.wall_face(height)) {
            Cutout::Ragged => return Err("part of its side or top is missing"),
            Cutout::Window(_) | Cutout::Door(_) if words.has(Keyword::Broken) => {
                return Err("it is broken right through");
            }
            Cutout::None if words.has_any(&[Keyword::Door, Keyword::Doorway]) => {
                return Err("its door is not a node of its own, named `door`, so it cannot open");
            }
            Cutout::None if words.has(Keyword::Window) => (Kind::Window, None),
            Cutout::None => (Kind::Wall, None),
            Cutout::Door(hole) if !words.has(Keyword::Window) => {
                (self.doorway_or_passage(hole, parts[0], plainest)?, Some(hole))
            }
            Cutout::Window(hole) | Cutout::Door(hole) => (Kind::Window, Some(hole)),
        };
        if kind == Kind::Window && is_inner {
            return Err("partitions have no windows");
        }
        Ok(Wall { kind, height, parts, hole, tags: Vec::new() })
    }

    /// Decides whether a wall with an opening down to the floor is a doorway or a passage.
    fn doorway_or_passage(&self, hole: Hole, wall: Part, plainest: Part) -> Result<Kind, &'static str> {
        let opening = hole.opening();
        let square = self.grid.square;
        if hole.bounds.center().x.abs() > SIZE_TOLERANCE * square {
            Err("its opening is not in its middle")
        } else if opening.width < MIN_OPENING_WIDTH || opening.height < MIN_OPENING_HEIGHT {
            Err("its opening is too small for a body; try a larger --scale")
        } else if wall.size().z < plainest.size().z.min(MAX_THICKNESS * square) / 3.0 {
            Err("it is a facing, too thin to be a wall")
        } else {
            let is_wide = opening.width > MAX_DOOR_WIDTH * square && opening.width > 2.0 * MIN_OPENING_WIDTH;
            let is_open = is_wide || wall.model.words.has(Keyword::Open);
            Ok(if is_open && !wall.model.words.has(Keyword::Door) { Kind::Passage } else { Kind::Doorway })
        }
    }
}

/// The Z coordinate of a wall's outer face. It is measured at the wall's ends, where it meets the next wall.
fn outer_face(wall: Part) -> f32 {
    let depth_map = wall.front();
    let ends = [[0.0, 0.03], [0.97, 1.0]].into_iter().filter_map(|end| depth_map.depth_in(end, [0.0, 1.0]));
    ends.reduce(f32::min).unwrap_or(wall.bounds().max.z)
}
