//! Finds the upright panel of a wall in a model, and moves it into the frame of an edge piece.

use glam::Vec3;

use super::drafter::Drafter;
use super::holes::{self, Cutout};
use super::part::{Part, SIZE_TOLERANCE, near};
use super::scan::Model;
use super::shapes::{SHEET_THICKNESS, TRIM_TOLERANCE, floor_level, forced, is_one_sided, is_panel, upright};
use super::words::Keyword;
use crate::format::shapes::Aabb;
use crate::support::mesh::Dim;

/// The greatest thickness of a wall, as a share of a square. A thicker wall is thinned, to leave its rooms some floor.
pub const MAX_THICKNESS: f32 = 0.2;
/// The least thickness that is given to a wall which is a single sheet, in metres.
const MIN_SHEET_THICKNESS: f32 = 0.12;
/// A panel narrower than this share of the usual wall is half a wall.
pub const HALF_WALL_LIMIT: f32 = 0.75;
/// The tallest panel that can be a wall, in storeys.
const MAX_HEIGHT: f32 = 1.2;
/// Two walls have their inner faces in one place if those differ by less than this share of a wall's thickness.
const SAME_FACE: f32 = 0.2;
/// How deep a window may be sunk into a sheet, as a share of the wall's thickness.
const MAX_SINKING: f32 = 0.45;
/// The widest panel, in squares.
const MAX_SPAN: f32 = 3.0;

impl<'m> Drafter<'m> {
    /// The model's panel, if that is a storey high, and half a square or a few whole squares wide.
    pub fn panel(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        let size = Vec3::new(self.grid.wall_width, self.grid.storey, MAX_THICKNESS * self.grid.square);
        self.panel_as_modelled(model)
            .or_else(|reason| forced(model, size, Vec3::Z).filter(|_| model.words.has(Keyword::Wall)).ok_or(reason))
    }

    fn panel_as_modelled(&self, model: &'m Model) -> Result<Part<'m>, &'static str> {
        let grid = self.grid;
        let size = Part::lengthwise(model).size();
        let squares = size.x / grid.wall_width;
        let is_whole =
            (squares - squares.round()).abs() <= 2.0 * TRIM_TOLERANCE && (1.0..=MAX_SPAN).contains(&squares.round());
        if size.y < (1.0 - TRIM_TOLERANCE) * grid.storey - self.slab || size.y > MAX_HEIGHT * grid.storey {
            return Err("it is not a storey high");
        }
        if !is_whole && !near(2.0 * squares, 1.0, SIZE_TOLERANCE) {
            return Err("it is not half a square wide, nor one, two or three squares");
        }
        let is_thin =
            |panel: &Part| squares < 1.5 || (!panel.is_cropped() && size.z < 2.0 * MAX_THICKNESS * grid.wall_width);
        upright(model).filter(is_thin).ok_or("it is too deep for a straight wall, and is not a block of one square")
    }

    /// Each window that is half a storey high, standing on a blank wall of the other half. `plainest` faces outward already.
    pub fn stacked_windows(&self, plainest: Part<'m>) -> Vec<Vec<Part<'m>>> {
        let halves = |noun: Keyword| {
            let is_named = move |model: &&Model| model.words.has(noun) && model.words.is_only(&[noun, Keyword::Wall]);
            let panels = self.models.iter().filter(is_named).map(move |model| plainest.carrying(model));
            panels.filter(|&part| {
                is_panel(part)
                    && near(part.size().x, self.grid.wall_width, SIZE_TOLERANCE)
                    && near(2.0 * part.size().y, self.grid.storey, SIZE_TOLERANCE)
            })
        };
        let is_blank = |part: &Part| matches!(holes::cutout(&[*part], part.bounds()), Cutout::None);
        let on_blank = |window: Part<'m>| {
            let like = |blank: &Part| {
                (blank.model.words.shared_with(&window.model.words), std::cmp::Reverse(blank.model.triangles.len()))
            };
            let blank = halves(Keyword::Wall).filter(is_blank).max_by_key(like)?;
            let upper =
                self.set_on_edge(window, plainest).into_iter().map(|part| part.moved(Vec3::Y * self.grid.storey / 2.0));
            Some(upper.chain(self.set_on_edge(blank, plainest)).collect())
        };
        halves(Keyword::Window).filter_map(on_blank).collect()
    }

    /// The number of squares that a panel's member covers. Half a wall is placed twice.
    pub fn span(&self, panel: Part) -> u32 {
        ((panel.size().x / self.grid.wall_width).round() as u32).max(1)
    }

    /// The thickness of a wall that is made of two sheets, in metres.
    pub fn sheet_thickness(&self) -> f32 {
        (SHEET_THICKNESS * self.grid.square).max(MIN_SHEET_THICKNESS)
    }

    /// Moves a panel into the frame of an edge piece: centred on the edge, standing on the floor, with its outer face
    /// on the grid line. Half a wall is placed twice, and a single sheet gets a back.
    pub fn set_on_edge(&self, panel: Part<'m>, plainest: Part<'m>) -> Vec<Part<'m>> {
        let bounds = panel.bounds();
        let grid = self.grid;
        let is_half = bounds.size().x < HALF_WALL_LIMIT * grid.wall_width;
        let width = grid.wall_width * if is_half { 0.5 } else { self.span(panel) as f32 };

        // The artist's pivot is trusted where it is about right: at the middle or at one end, and at floor level.
        let mut likely_middles = [-0.5, 0.0, 0.5].map(|share| share * width).into_iter();
        let x = likely_middles
            .find(|x| (x - bounds.center().x).abs() < TRIM_TOLERANCE * width)
            .unwrap_or(bounds.center().x);
        let y = floor_level(bounds, grid.storey);
        // A wall that is about as thick as the plainest, and in the same place, is moved as that is. Then the two line up.
        let [back, face] = faces(panel);
        let [usual_back, usual_face] = faces(plainest);
        let usual_thickness = usual_face - usual_back;
        let is_usual = (back - usual_back).abs() < SAME_FACE * usual_thickness
            && (face - usual_face).abs() < usual_thickness / 2.0;
        let z = if is_usual { usual_face } else { face };

        let is_sheet = is_sheet(panel, self.sheet_thickness());
        let thickness = if is_sheet { self.sheet_thickness() } else { z - back };
        let thinning = if is_sheet {
            // Whatever is sunk into a sheet must stay in front of its mirror image.
            (thickness * if panel.is_cropped() { 0.5 } else { MAX_SINKING } / (z - bounds.min.z).max(f32::MIN_POSITIVE))
                .min(1.0)
        } else {
            (MAX_THICKNESS * grid.square / thickness).min(1.0)
        };
        let wall =
            panel.pivoted(Vec3::new(x, y, z), 0.0).stretched(Vec3::new(grid.square / grid.wall_width, 1.0, thinning));
        let with_back =
            |front: Part<'m>| [front].into_iter().chain(is_sheet.then(|| front.mirrored(Vec3::Z, -thickness / 2.0)));
        // Half a doorway is widened instead, since two would leave a second opening.
        if let Cutout::Door(hole) = holes::cutout(&[wall], wall.bounds())
            && is_half
            && let Some(slices) = self.centred(&[wall], hole.bounds, [grid.square / 4.0, grid.square / 2.0])
        {
            return slices.into_iter().flat_map(with_back).collect();
        }
        let places: &[f32] = if is_half { &[-0.25, 0.25] } else { &[0.0] };
        places.iter().map(|x| wall.moved(Vec3::X * x * grid.square)).flat_map(with_back).collect()
    }

    /// Moves a doorway's opening to the middle of its wall, by stretching the wall on one side of it and squeezing it on the
    /// other. The wall also takes a new width. It returns `None` if the opening is too near an end for that.
    pub fn centred(
        &self,
        parts: &[Part<'m>],
        opening: Aabb,
        [half_width, new_half_width]: [f32; 2],
    ) -> Option<Vec<Part<'m>>> {
        let shift = -opening.center().x;
        let narrowest = half_width - opening.max.x.max(-opening.min.x);
        // The cuts are clear of the opening, so that its frame moves with it.
        let margin = (narrowest / 2.0).min(TRIM_TOLERANCE * self.grid.square / 2.0);
        let [left, right] = [opening.min.x - margin, opening.max.x + margin];
        let stretched = |part: Part<'m>, end: f32, cut: f32| {
            let new_end = new_half_width.copysign(end);
            let factor = (cut + shift - new_end) / (cut - end);
            part.moved(Vec3::NEG_X * end).stretched(Vec3::new(factor, 1.0, 1.0)).moved(Vec3::X * new_end)
        };
        let slices = parts.iter().flat_map(|&part| {
            [
                part.sliced(Dim::X, left, right).moved(Vec3::X * shift),
                stretched(part.sliced(Dim::X, f32::MIN, left), -half_width, left),
                stretched(part.sliced(Dim::X, right, f32::MAX), half_width, right),
            ]
        });
        (narrowest > SIZE_TOLERANCE * self.grid.square)
            .then(|| slices.filter(|slice| slice.triangles().next().is_some()).collect())
    }
}

/// Whether a panel shows from one side only, or is far thinner than `thickness`.
fn is_sheet(panel: Part, thickness: f32) -> bool {
    let [back, face] = faces(panel);
    panel.is_cropped() || is_one_sided(panel, Vec3::Z) || face - back < thickness / 10.0
}

/// The Z coordinates of a wall's inner and outer face. They are measured at the wall's ends, where it meets the next wall.
fn faces(wall: Part) -> [f32; 2] {
    let outer = |wall: Part| {
        let depth_map = wall.front();
        // The very end may be bevelled, so the strip beside it counts too.
        let end = |strips: [[f32; 2]; 2]| {
            strips.into_iter().filter_map(|strip| depth_map.depth_in(strip, [0.0, 1.0])).reduce(f32::max)
        };
        let ends = [[[0.0, 0.03], [0.03, 0.05]], [[0.97, 1.0], [0.95, 0.97]]];
        ends.into_iter().filter_map(end).reduce(f32::min).unwrap_or(wall.bounds().max.z)
    };
    [-outer(wall.turned(2)), outer(wall)]
}
