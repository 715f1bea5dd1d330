//! Opens a door as a person would, by stepping back from it.

use glam::{DMat3, DQuat, DVec3};

use super::search::Search;
use super::stride::{FRAME, Failure, Legs};
use crate::runtime::{Body, DoorId, Portal, World};

/// Frames that a door gets to swing in.
pub const PATIENCE: usize = 150;
/// Metres that the body backs off in a frame.
const BACKING_OFF: f64 = 0.05;
/// Metres that the body goes from a door to stand clear of it, and within which it moves other doors.
const NEARBY: f64 = 2.5;
/// Metres between a body that stands clear and the leaf's edge.
const CLEARANCE: f64 = 0.05;
/// The length of a move, in the body's radii.
const SEARCH_PITCH: f64 = 0.35;

/// Opens a door, and brings the body back to the room where it began. A door that cannot open is left ajar.
pub fn open(world: &mut World, legs: &mut Legs, body: &mut Body, door: DoorId) -> Result<(), Failure> {
    let room = body.location();
    let mut opener = Opener { world, legs, body, door, footsteps: Vec::new() };
    if !opener.swing_open()? {
        opener.open_from_clear()?;
    }
    // Backing off may have taken it into another room, so it comes back the way that it went.
    let mut footsteps = opener.footsteps;
    while !body.location().is_same_space(room)
        && let Some(footstep) = footsteps.pop()
    {
        legs.walk(world, body, (footstep - body.position()).with_y(0.0))?;
    }
    Ok(())
}

struct Opener<'a> {
    world: &'a mut World,
    legs: &'a mut Legs,
    body: &'a mut Body,
    door: DoorId,
    /// Where the body stood before each step back.
    footsteps: Vec<DVec3>,
}

impl Opener<'_> {
    /// Returns whether the door opened fully.
    fn swing_open(&mut self) -> Result<bool, Failure> {
        for _ in 0..self.world.open_door(self.door).map_or(0, |()| PATIENCE) {
            let before = self.openness();
            if before == Some(1.0) {
                return Ok(true);
            }
            self.world.swing_doors(FRAME, [&*self.body]);
            if self.openness() == before {
                self.back_off()?;
            }
        }
        Ok(false)
    }

    /// In a tight room the leaf can wedge the body against a wall. So the body shuts the doors round it, and stands
    /// clear before it tries again: in the room, or else in each of the other doorways.
    fn open_from_clear(&mut self) -> Result<(), Failure> {
        let doorway = self.world.rooms().flat_map(|room| room.portals()).find(|portal| portal.door == Some(self.door));
        let Some(doorway) = doorway else { return Ok(()) };
        let is_near = |hinge: DVec3| hinge.distance(self.body.position()) < NEARBY;
        let near = Vec::from_iter(self.world.doors().filter(|door| is_near(door.hinge())).map(|door| door.id()));
        let others = Vec::from_iter(near.iter().copied().filter(|&door| door != self.door));
        for refuge in [None].into_iter().chain(others.into_iter().map(Some)) {
            near.iter().for_each(|&door| _ = self.world.close_door(door));
            refuge.into_iter().for_each(|door| _ = self.world.open_door(door));
            self.world.swing_doors(PATIENCE as f64 * FRAME, [&*self.body]);
            self.stand_clear(doorway)?;
            if self.swing_open()? {
                break;
            }
        }
        Ok(())
    }

    /// Walks out of the leaf's reach, or as far as it can, on the latch's side of the hinge.
    fn stand_clear(&mut self, doorway: Portal) -> Result<(), Failure> {
        let Some(hinge) = self.world.door(self.door).map(|door| door.hinge()) else { return Ok(()) };
        let to_middle = (doorway.center - hinge).reject_from(doorway.outward).with_y(0.0);
        let reach = 2.0 * to_middle.length() + self.body.shape().radius() + CLEARANCE;
        let merit = |at: DVec3| if (at - hinge).dot(to_middle) > 0.0 { at.distance(hinge).min(reach) } else { 0.0 };
        let rotation = DQuat::from_mat3(&DMat3::from_cols(DVec3::Y.cross(doorway.outward), DVec3::Y, doorway.outward));
        let search = Search::new(self.world, self.legs, rotation, *self.body, SEARCH_PITCH);
        let (body, path) = search.best_place(|body| body.position().distance(hinge) < NEARBY, merit)?;
        *self.body = body;
        self.footsteps.extend(path);
        Ok(())
    }

    fn openness(&self) -> Option<f32> {
        self.world.door(self.door).map(|door| door.openness())
    }

    fn back_off(&mut self) -> Result<(), Failure> {
        let Some(hinge) = self.world.door(self.door).map(|door| door.hinge()) else { return Ok(()) };
        let away = (self.body.position() - hinge).with_y(0.0).normalize_or_zero();
        self.footsteps.push(self.body.position());
        self.legs.walk(self.world, self.body, away * BACKING_OFF)
    }
}
