//! Recognises walls, windows, doorways and passages.

use glam::Vec3;

use super::depth_map::{DepthMap, Look};
use super::drafter::{Candidate, Drafter, Search};
use super::grid::WALL_NOUNS;
use super::holes::{self, Cutout, Hole};
use super::painted;
use super::panels::HALF_WALL_LIMIT;
use super::part::{Part, SIZE_TOLERANCE};
use super::scan::Model;
use super::words::{Keyword, Words};
use crate::format::shapes::Aabb;
use crate::input::kit::{Height, Kind};
use crate::support::tolerance::SLIVER_LENGTH;

/// The narrowest opening that a body gets through, in metres.
const MIN_OPENING_WIDTH: f32 = 0.66;
/// The lowest opening that a body gets through, in metres.
const MIN_OPENING_HEIGHT: f32 = 1.85;
/// The thickest frame that is taken for a facing, in metres, if it is also far thinner than the kit's walls.
const MAX_FACING_THICKNESS: f32 = 0.1;
/// The widest opening that gets a leaf, as a share of a square.
const MAX_DOOR_WIDTH: f32 = 0.72;
/// The range of a house's `condition` that broken walls and closed shutters suit.
pub const DECAYED: [f32; 2] = [0.0, 0.3];

/// A wall, window, doorway or passage that has been recognised, and is not yet an entry.
#[derive(Clone)]
pub struct Wall<'m> {
    pub kind: Kind,
    pub height: Height,
    /// The wall itself, followed by whatever is set into it.
    pub parts: Vec<Part<'m>>,
    pub span: u32,
    pub hole: Option<Hole>,
    /// Whether the hole is yet to be cut, when the kit is loaded.
    pub is_cut: bool,
    /// For a window: the boxes round the faces that are its glass, if no material says so.
    pub panes: Vec<Aabb>,
    /// For a doorway: the door that was modelled on it, and is cut out to be its leaf.
    pub leaf: Option<Part<'m>>,
    /// For a doorway of one square: whether it takes a pair of leaves.
    pub is_double: bool,
    /// The tags by which decorations find the wall.
    pub tags: Vec<String>,
}

impl<'m> Wall<'m> {
    /// Whether the wall is a blank outer wall of one square.
    pub fn is_blank(&self) -> bool {
        (self.kind, self.height, self.span) == (Kind::Wall, Height::Full, 1)
    }

    /// Whether the wall's name marks it as a variant: broken, a base, or one side of a pair.
    pub fn is_variant(&self) -> bool {
        self.part().model.words.has_any(&[Keyword::Broken, Keyword::Base, Keyword::Sided])
    }

    /// What the wall's outside seems to be made of.
    pub fn look(&self) -> Option<Look> {
        let own = self.parts.iter().filter(|part| std::ptr::eq(part.model, self.parts[0].model));
        let bounds = own.clone().map(|part| part.bounds()).fold(Aabb::EMPTY, Aabb::union);
        DepthMap::of(own.flat_map(|part| part.triangles()), bounds).look_at_sides()
    }

    /// The door or the window that was stuck on the wall, if any was.
    pub fn stuck_on(&self) -> Option<&'m Model> {
        let last = self.parts.last()?.model;
        (!std::ptr::eq(last, self.parts[0].model) && (self.is_cut || !self.panes.is_empty())).then_some(last)
    }

    /// Makes the wall a doorway, by cutting out a door that is modelled on `bearer`, one of its parts. `door` is that door's face.
    pub fn with_painted_door(self, bearer: Part<'m>, door: Aabb) -> Self {
        let leaf = bearer.kept(Aabb::new(door.min - Vec3::Z * SLIVER_LENGTH, door.max.with_z(f32::MAX)));
        Self { kind: Kind::Doorway, hole: Some(Hole::rectangle(door, false)), is_cut: true, leaf: Some(leaf), ..self }
    }

    /// Makes the wall a window whose glass is the face `pane`, and the like face on its other side.
    pub fn with_painted_pane(self, pane: Aabb, wall: Aabb) -> Self {
        let from_behind = self.parts.iter().filter_map(|part| painted::pane(part.turned(2), wall));
        let behind = from_behind
            .map(|face| Aabb::around([face.min, face.max].map(|corner| corner * Vec3::new(-1.0, 1.0, -1.0))));
        let hindmost = behind.min_by(|a, b| a.min.z.total_cmp(&b.min.z));
        let panes = [pane].into_iter().chain(hindmost).map(|face| face.grown(SLIVER_LENGTH / 2.0)).collect();
        Self { kind: Kind::Window, hole: Some(Hole::rectangle(pane, true)), panes, ..self }
    }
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
            self.prefer(&mut panels, "it is half a square wide, and the kit has whole walls", |panel| {
                is_whole(panel) || panel.model.words.has_any(&[Keyword::Window, Keyword::Door, Keyword::Doorway])
            });
        }
        self.face_outward(&mut panels);
        let Some(&plainest) = panels.iter().min_by_key(|panel| (panel.is_cropped(), panel.model.triangles.len()))
        else {
            return;
        };

        let mut walls = Vec::new();
        let whole = panels.iter().map(|&panel| (self.set_on_edge(panel, plainest), self.span(panel)));
        for (parts, span) in
            Vec::from_iter(whole.chain(self.stacked_windows(plainest).into_iter().map(|parts| (parts, 1))))
        {
            let model = parts[0].model;
            match self.classify(parts, span, plainest) {
                Ok(wall) => walls.push(wall),
                Err(reason) => self.reject(model, reason),
            }
        }
        // A plain block is no wall of the house if the kit's walls are panels, and its blocks have no doors or windows.
        if !walls.iter().any(|wall| wall.part().is_cropped() && wall.kind != Kind::Wall) {
            let is_block = |wall: &Wall| wall.kind == Kind::Wall && wall.part().is_cropped();
            if walls.iter().any(|wall| wall.is_blank() && !is_block(wall)) {
                self.prefer(&mut walls, "it is a plain block, and the kit has walls", |wall| !is_block(wall));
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
            .min_by_key(|wall| (wall.kind, wall.span, wall.part().is_cropped(), wall.part().model.triangles.len()));
        if let Some(wall) = blank {
            self.plain_wall = Some(wall.part());
            let depths = wall.parts.iter().filter_map(|part| part.turned(2).front().median_depth());
            self.wall_depth = depths.fold(0.0, f32::max);
        }
        self.fit_window_inserts(&mut walls);
        self.fit_door_frames(&mut walls);
        self.stick_on_openings(&mut walls);
        self.draft_shutters(&mut walls);
        let has_both_arches = self.draft_leaves(&mut walls);
        self.add_walls(walls, has_both_arches);
    }

    /// The rectangle that a wall of this height and span must fill.
    pub fn wall_face(&self, height: Height, span: u32) -> Aabb {
        let half = self.grid.square * span as f32 / 2.0;
        let top = self.grid.storey - if height == Height::Short { self.slab } else { 0.0 };
        Aabb::new([-half, 0.0, 0.0], [half, top, 0.0])
    }

    /// Decides a wall's kind from its hole, and whether it is an outer wall or a partition.
    fn classify(&self, mut parts: Vec<Part<'m>>, span: u32, plainest: Part) -> Result<Wall<'m>, &'static str> {
        let words = &parts[0].model.words;
        let top = parts[0].bounds().max.y;
        let is_inner = words.has(Keyword::Inner) || top < (1.0 - SIZE_TOLERANCE) * self.grid.storey;
        let height = if is_inner { Height::Short } else { Height::Full };
        if is_inner {
            let squeeze = Vec3::new(1.0, self.wall_face(height, span).max.y / top, 1.0);
            for part in &mut parts {
                *part = part.stretched(squeeze);
            }
        }
        let face = self.wall_face(height, span);
        let front = parts[0];
        let cutout = holes::cutout(&parts, face);
        let blank = Wall {
            kind: Kind::Wall,
            height,
            parts,
            span,
            hole: None,
            is_cut: false,
            panes: Vec::new(),
            leaf: None,
            is_double: false,
            tags: Vec::new(),
        };
        let wall = match cutout {
            Cutout::Ragged => return Err("it can be seen through, or part of its side or top is missing"),
            Cutout::Window(_) | Cutout::Door(_) if words.has(Keyword::Broken) => {
                return Err("it is broken right through");
            }
            Cutout::None if words.has_any(&[Keyword::Door, Keyword::Doorway]) => {
                let door = painted::door(front, face)
                    .ok_or("it has no opening, and no flat door that can be cut out of it")?;
                blank.with_painted_door(front, door)
            }
            Cutout::None if words.has(Keyword::Window) => {
                match painted::pane(front, face).filter(|_| !words.has(Keyword::Shutter)) {
                    Some(pane) => blank.with_painted_pane(pane, face),
                    None => Wall { kind: Kind::Window, ..blank },
                }
            }
            Cutout::None => blank,
            // An opening that only nearly reaches the floor is a window, unless its name says otherwise.
            Cutout::Door(hole)
                if (!words.has(Keyword::Window) || words.has_any(&[Keyword::Door, Keyword::Doorway]))
                    && (words.has_noun() || !hole.has_sill(face.max.y)) =>
            {
                Wall { kind: Kind::Doorway, hole: Some(hole), ..blank }
            }
            Cutout::Window(hole) | Cutout::Door(hole) => Wall { kind: Kind::Window, hole: Some(hole), ..blank },
        };
        match wall.kind {
            Kind::Window if is_inner => Err("partitions have no windows"),
            _ if span > 1 && is_inner => Err("partitions are one square wide"),
            Kind::Doorway => self.doorway_or_passage(wall, plainest),
            _ => Ok(wall),
        }
    }

    /// Centres a wall's opening, which reaches the floor, and decides whether it is a doorway or a passage.
    pub fn doorway_or_passage(&self, mut wall: Wall<'m>, plainest: Part) -> Result<Wall<'m>, &'static str> {
        let Some(hole) = wall.hole else { return Ok(wall) };
        let opening = hole.opening();
        let square = self.grid.square;
        let words = &wall.part().model.words;
        let thickness = wall.parts.iter().map(|part| part.bounds()).fold(Aabb::EMPTY, Aabb::union).size().z;
        if opening.width < MIN_OPENING_WIDTH * wall.span as f32 || opening.height < MIN_OPENING_HEIGHT {
            return Err("its opening is too small for a body; try a larger --scale");
        }
        if thickness < (plainest.size().z / 3.0).min(MAX_FACING_THICKNESS) {
            return Err("it is a facing, too thin to be a wall");
        }
        if wall.span > 2 || (wall.span == 2 && hole.is_arched) {
            return Err("a wide doorway takes two square leaves, and its opening does not suit them");
        }
        let shift = Vec3::NEG_X * hole.bounds.center().x;
        if shift.x.abs() > SIZE_TOLERANCE / 2.0 * square {
            let half_width = self.wall_face(wall.height, wall.span).max.x;
            wall.parts =
                self.centred(&wall.parts, hole.bounds, [half_width; 2]).ok_or("its opening is at its very end")?;
            wall.hole = Some(Hole { bounds: Aabb::new(hole.bounds.min + shift, hole.bounds.max + shift), ..hole });
        }
        let is_wide = opening.width > MAX_DOOR_WIDTH * square && opening.width > 2.0 * MIN_OPENING_WIDTH;
        let is_open = (is_wide || words.has(Keyword::Open)) && !words.has(Keyword::Door);
        Ok(Wall { kind: if is_open && wall.span == 1 && !wall.is_cut { Kind::Passage } else { Kind::Doorway }, ..wall })
    }
}
