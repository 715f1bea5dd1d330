//! Opens a door as a person would, by stepping back from it.

use glam::{DMat3, DQuat, DVec3};

use super::search::Search;
use super::stepper::{FRAME, Failure, Stepper};
use crate::runtime::{Body, DoorId, Portal, World};

/// The most frames that a door is given to finish its swing.
pub const MAX_SWING_FRAMES: usize = 150;
/// How far the body backs away from a blocked door in one frame, in metres.
const BACK_OFF_STEP: f64 = 0.05;
/// How far from a door's hinge the body may go to stand clear, in metres. Other doors within this distance of the body
/// are moved out of its way.
const NEARBY: f64 = 2.5;
/// The gap between the leaf's edge and a body that stands clear of it, in metres.
const CLEARANCE: f64 = 0.05;
/// The length of a move in the search for a place to stand clear, in body radii.
const SEARCH_PITCH: f64 = 0.35;

/// Opens a door, and brings the body back to the room where it began. A door that cannot open is left ajar.
pub fn open(world: &mut World, stepper: &mut Stepper, body: &mut Body, door: DoorId) -> Result<(), Failure> {
    let room = body.location();
    let mut opener = DoorOpener { world, stepper, body, door, footsteps: Vec::new() };
    if !opener.swing_open()? {
        opener.open_from_clear()?;
    }
    // Backing off may have taken the body into another room, so it comes back the way that it went.
    let mut footsteps = opener.footsteps;
    while !body.location().is_same_space(room)
        && let Some(footstep) = footsteps.pop()
    {
        stepper.walk(world, body, (footstep - body.position()).with_y(0.0))?;
    }
    Ok(())
}

/// One attempt by a body to open one door.
struct DoorOpener<'a> {
    world: &'a mut World,
    stepper: &'a mut Stepper,
    body: &'a mut Body,
    door: DoorId,
    /// Where the body stood before each step back.
    footsteps: Vec<DVec3>,
}

impl DoorOpener<'_> {
    /// Swings the door, and backs the body away whenever the door stops. Returns whether the door opened fully.
    fn swing_open(&mut self) -> Result<bool, Failure> {
        if self.world.open_door(self.door).is_err() {
            return Ok(false);
        }
        for _ in 0..MAX_SWING_FRAMES {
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

    /// Tries again after the leaf has wedged the body against a wall, as it can in a tight room. The body shuts the
    /// doors round it and stands clear first. If that fails, it opens each other door in turn, to stand in that
    /// doorway.
    fn open_from_clear(&mut self) -> Result<(), Failure> {
        let doorway = self.world.rooms().flat_map(|room| room.portals()).find(|portal| portal.door == Some(self.door));
        let Some(doorway) = doorway else { return Ok(()) };
        let is_near = |hinge: DVec3| hinge.distance(self.body.position()) < NEARBY;
        let near = Vec::from_iter(self.world.doors().filter(|door| is_near(door.hinge())).map(|door| door.id()));
        let others = Vec::from_iter(near.iter().copied().filter(|&door| door != self.door));
        for refuge in [None].into_iter().chain(others.into_iter().map(Some)) {
            for &door in &near {
                _ = self.world.close_door(door);
            }
            if let Some(door) = refuge {
                _ = self.world.open_door(door);
            }
            self.world.swing_doors(MAX_SWING_FRAMES as f64 * FRAME, [&*self.body]);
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
        let search = Search::new(self.world, self.stepper, rotation, *self.body, SEARCH_PITCH);
        let (body, path) = search.best_place(|body| body.position().distance(hinge) < NEARBY, merit)?;
        *self.body = body;
        self.footsteps.extend(path);
        Ok(())
    }

    fn openness(&self) -> Option<f32> {
        self.world.door(self.door).map(|door| door.openness())
    }

    /// Takes one small step straight away from the hinge.
    fn back_off(&mut self) -> Result<(), Failure> {
        let Some(hinge) = self.world.door(self.door).map(|door| door.hinge()) else { return Ok(()) };
        let away = (self.body.position() - hinge).with_y(0.0).normalize_or_zero();
        self.footsteps.push(self.body.position());
        self.stepper.walk(self.world, self.body, away * BACK_OFF_STEP)
    }
}

/// Unlocks every door. The walk proves that the body fits, and it is up to the game who has the keys.
pub fn unlock_all(world: &mut World) {
    for door in Vec::from_iter(world.doors().filter(|door| door.is_locked()).map(|door| door.id())) {
        _ = world.lock_door(door, false);
    }
}
