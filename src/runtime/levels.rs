//! Which level of detail a cell shows, and which door leaves are drawn, for an eye at a given point.

use glam::{DVec3, Vec3Swizzles};

use super::space::Bounds;
use super::{CELL_SIZE, CellId, Distances, Door, Point, World};

/// A cell stays at `lod0` while the eye is within this many metres of one of its houses, however far away its centre
/// is.
const NEAR_HOUSE_DISTANCE: f64 = 8.0;

/// A level of detail: which of a cell's glTF files to draw. Nearer levels compare as less than farther ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// The nearest level, `lod0.glb`. It is the only level with rooms and door leaves.
    Lod0,
    /// The second level, `lod1.glb`.
    Lod1,
    /// The third level, `lod2.glb`.
    Lod2,
    /// The farthest level, `far.glb`.
    Far,
}

impl Level {
    /// Every level, from nearest to farthest.
    pub const ALL: [Self; 4] = [Self::Lod0, Self::Lod1, Self::Lod2, Self::Far];
}

/// The horizontal distance from the centre of a cell to the eye.
fn distance_from_center(cell: CellId, eye: DVec3) -> f64 {
    (cell.origin().xz() + CELL_SIZE / 2.0).distance(eye.xz())
}

impl Distances {
    /// The level that a cell should show, judged only by the horizontal distance from its centre to the eye.
    ///
    /// Use this for a cell whose `rooms.bin` is not loaded. [`World::level`] also counts the distance to each house.
    pub fn level(&self, cell: CellId, eye: impl Point) -> Level {
        self.biased_level(cell, eye.to_dvec3(), 0.0)
    }

    /// The level that a cell would show if the eye were `bias` metres farther from it.
    fn biased_level(&self, cell: CellId, eye: DVec3, bias: f64) -> Level {
        let distance = distance_from_center(cell, eye) + bias;
        let mut levels = Level::ALL.into_iter().zip(self.levels);
        levels.find(|&(_, end)| distance <= f64::from(end)).map_or(Level::Far, |(level, _)| level)
    }
}

impl Door<'_> {
    /// Whether the door is near enough to the eye for its leaf to be drawn, by its cell's [`Distances`].
    pub fn is_near(self, eye: impl Point) -> bool {
        let Distances { street_doors, inner_doors, .. } = self.cell.data.head.distances;
        let draw_distance = if self.is_street() { street_doors } else { inner_doors };
        self.hinge().distance(eye.to_dvec3()) <= f64::from(draw_distance)
    }
}

impl World {
    /// The level of detail that a cell should show to an eye.
    ///
    /// The level depends on the horizontal distance to the cell's centre, except that a loaded cell shows
    /// [`Level::Lod0`] within 8 m of any of its houses. A cell that is not loaded is judged by
    /// [`distances`](Self::distances).
    pub fn level(&self, cell: CellId, eye: impl Point) -> Level {
        self.biased_level(cell, eye.to_dvec3(), 0.0)
    }

    /// The level that a cell would show if the eye were `bias` metres farther from it.
    pub(super) fn biased_level(&self, cell: CellId, eye: DVec3, bias: f64) -> Level {
        if self.is_near_a_house(cell, eye, bias) {
            Level::Lod0
        } else {
            self.distances_of(cell).biased_level(cell, eye, bias)
        }
    }

    /// Whether a cell would cast shadows if the eye were `bias` metres farther from it.
    pub(super) fn casts_shadows(&self, cell: CellId, eye: DVec3, bias: f64) -> bool {
        let end = f64::from(self.distances_of(cell).shadows);
        end > 0.0 && (distance_from_center(cell, eye) + bias <= end || self.is_near_a_house(cell, eye, bias))
    }

    fn is_near_a_house(&self, cell: CellId, eye: DVec3, bias: f64) -> bool {
        let is_near = |bounds: Bounds| bounds.offset_to(eye).length() <= (NEAR_HOUSE_DISTANCE - bias).max(0.0);
        let Some(cell) = self.cell(cell) else { return false };
        is_near(cell.bounds) && cell.houses.iter().any(|house| is_near(house.bounds))
    }

    fn distances_of(&self, cell: CellId) -> Distances {
        self.cell(cell).map_or(self.distances, |cell| cell.data.head.distances)
    }

    /// The draw distances that were most recently set, or loaded with a cell.
    ///
    /// Pass their `rooms` to [`View::within`](super::View::within).
    pub fn distances(&self) -> Distances {
        self.distances
    }

    /// Sets the draw distances, so that [`level`](Self::level) is right before any cell is loaded.
    ///
    /// Take them from `world.json`. Loading a cell replaces them with that cell's distances.
    pub fn set_distances(&mut self, distances: Distances) {
        self.distances = distances;
    }

    /// The doors whose leaves should be drawn: those that are [near](Door::is_near) the eye, in cells that show `lod0`.
    pub fn doors_shown(&self, eye: impl Point) -> impl Iterator<Item = Door<'_>> {
        let eye = eye.to_dvec3();
        let near_cells = self.cells.iter().filter(move |cell| self.level(cell.id, eye) == Level::Lod0);
        near_cells.flat_map(Door::all_in).filter(move |door| door.is_near(eye))
    }
}
