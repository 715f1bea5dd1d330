//! Portal culling: finds what an eye can see, by flooding through the portals and narrowing the view at each.

mod clipping;
mod draws;
mod flood;
mod occluders;
#[cfg(test)]
mod tests;

use glam::DVec3;

pub use draws::Draw;

use super::{CellId, Location, Point, World};
use clipping::ClipPlane;
use flood::{Flood, Scratch};

/// The position of an eye and the directions that it sees, for [`World::look`].
#[derive(Clone, Debug)]
pub struct View {
    eye: DVec3,
    /// The four sides of the camera's frustum, or `None` for a view in every direction.
    planes: Option<[ClipPlane; 4]>,
    /// The distance beyond which houses are not looked into, in metres.
    range: f64,
    is_lod0_only: bool,
}

impl View {
    /// Makes a view that sees in every direction from `eye`.
    pub fn all_round(eye: impl Point) -> Self {
        Self { eye: eye.to_dvec3(), planes: None, range: f64::INFINITY, is_lod0_only: false }
    }

    /// Makes the view of a perspective camera.
    ///
    /// `field_of_view` is the vertical angle, in degrees, and `aspect` is the picture's width divided by its height. If
    /// the arguments make no frustum, as when `forward` is parallel to `up`, the view sees in every direction.
    pub fn perspective(eye: impl Point, forward: impl Point, up: impl Point, field_of_view: f64, aspect: f64) -> Self {
        let forward = forward.to_dvec3().normalize();
        let right = forward.cross(up.to_dvec3()).normalize();
        let up = right.cross(forward);
        let half_height = libm::tan(field_of_view.to_radians() / 2.0);
        let half_width = half_height * aspect;
        let planes = [(right, half_width), (-right, half_width), (up, half_height), (-up, half_height)]
            .map(|(toward_edge, extent)| ClipPlane::through_eye((forward * extent - toward_edge).normalize()));
        let is_valid = half_width > 0.0 && half_height > 0.0 && planes.iter().all(|plane| plane.normal.is_finite());
        Self { planes: is_valid.then_some(planes), ..Self::all_round(eye) }
    }

    /// Limits the view so that it does not look into houses that are more than `range` metres from the eye.
    pub fn within(self, range: f64) -> Self {
        Self { range, ..self }
    }

    /// Limits the view to cells that [`World::level`] puts at `lod0`. The other levels have no rooms to draw.
    pub fn lod0_only(self) -> Self {
        Self { is_lod0_only: true, ..self }
    }
}

/// What an eye can see: the result of [`World::look`].
///
/// Start with `Sight::default()`, and reuse it in every frame. Once its buffers have grown, looking allocates no
/// memory, except that the first look into a cell that [`World::load`] added parses that cell's visibility data.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    rooms: Vec<Location>,
    rooms_to_draw: Vec<Location>,
    outdoors: bool,
    /// The visible triangle clusters, each as its cell and its index there. The list is empty if the flood gave up.
    clusters: Vec<(CellId, usize)>,
    /// Whether the flood reached one of its limits, so that everything counts as visible.
    has_given_up: bool,
    scratch: Scratch,
}

impl Sight {
    /// The rooms that the eye sees into, in ascending order. Draw the characters and objects that the game has put in
    /// them.
    pub fn rooms(&self) -> &[Location] {
        &self.rooms
    }

    /// The rooms whose baked triangles may be visible, in ascending order, for a game that shows and hides whole rooms.
    ///
    /// These can differ from [`rooms`](Self::rooms). For example, half of a shut door's frame belongs to the room
    /// behind the door, so that room must be drawn although the eye does not see into it.
    pub fn rooms_to_draw(&self) -> &[Location] {
        &self.rooms_to_draw
    }

    /// Whether the outdoors must be drawn. This is true even if it shows only through the crack round a shut door.
    pub fn outdoors(&self) -> bool {
        self.outdoors
    }
}

impl World {
    /// Finds what can be seen in a view, and replaces the contents of `sight` with the result.
    ///
    /// Sight passes through doorways, stair wells and windows, but not through shut doors unless they are glazed. The
    /// result is conservative: it may list something that is hidden.
    pub fn look(&self, view: &View, sight: &mut Sight) {
        sight.outdoors = false;
        sight.rooms.clear();
        sight.rooms_to_draw.clear();
        sight.clusters.clear();
        sight.has_given_up = !Flood::run(self, view, sight);
        if sight.has_given_up {
            sight.outdoors = true;
            sight.clusters.clear();
            sight.rooms.extend(self.rooms().map(|room| room.location()));
            sight.rooms_to_draw.extend(&sight.rooms);
        }

        // Add the room of each visible cluster. Sorting puts the clusters of one room next to each other.
        sight.clusters.sort_unstable();
        for of_cell in sight.clusters.chunk_by(|(a, _), (b, _)| a == b) {
            let Some(cell) = self.cell(of_cell[0].0) else { continue };
            let room_of = |&(_, cluster): &(CellId, usize)| cell.visibility().clusters[cluster].room;
            let by_room = of_cell.chunk_by(|a, b| room_of(a) == room_of(b));
            sight.rooms_to_draw.extend(by_room.map(|of_room| Location::of_room(cell.id, room_of(&of_room[0]))));
        }
        for rooms in [&mut sight.rooms, &mut sight.rooms_to_draw] {
            rooms.sort_unstable();
            rooms.dedup();
        }
    }
}
