//! Where the cameras stand, and what culling does there.

use glam::DVec3;
use housegen::runtime::{Draw, Sight, World};

use super::camera::Camera;
use super::town::Town;

/// The height of a camera above the floor, in metres.
const EYE_HEIGHT: f64 = 1.65;

/// Cameras from one end of a street that runs along X to the other and back, looking `degrees` to the left.
pub fn down_the_street(world: &World, stride: f64, degrees: f64) -> Vec<Camera> {
    let span = |points: Vec<DVec3>| [DVec3::min, DVec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap());
    let [west, east] = span(world.rooms().flat_map(|room| room.bounds()).collect()).map(|corner| corner.x);
    let [north, south] = span(world.houses().map(|house| house.entrance()).collect());
    let eyes = (0..=((east - west) / stride) as u32)
        .map(|step| north.midpoint(south).with_x(west + stride * f64::from(step)) + DVec3::Y * EYE_HEIGHT);
    eyes.flat_map(|eye| [degrees, degrees + 180.0].map(|degrees| Camera { eye, forward: bearing(degrees) })).collect()
}

/// One camera in each room, each looking in a different direction.
pub fn in_every_room(world: &World) -> Vec<Camera> {
    let eyes = world.rooms().map(|room| room.stand() + DVec3::Y * EYE_HEIGHT);
    eyes.zip(0..).map(|(eye, turn)| Camera { eye, forward: bearing(f64::from(turn) * 137.5) }).collect()
}

/// Cameras spread evenly within `reach` of the rooms, indoors and out, where a head would be clear of everything. Each
/// looks toward a portal or near it.
pub fn anywhere(world: &World, reach: f64, count: usize) -> Vec<Camera> {
    let portals: Vec<DVec3> = world.rooms().flat_map(|room| room.portals()).map(|portal| portal.center).collect();
    let spread = |index: usize, steps: [f64; 3]| (DVec3::from(steps) * index as f64).fract() * 2.0 - 1.0;
    let cameras = (1..).map(|index| {
        let portal = portals[index * 7919 % portals.len()];
        let eye = portal + spread(index, [0.819_172, 0.671_043, 0.549_700]) * DVec3::new(reach, reach / 2.0, reach);
        Camera { eye, forward: (portal - eye).normalize() + spread(index, [0.414_213, 0.732_050, 0.236_067]) * 0.55 }
    });
    let is_clear = |eye: DVec3| {
        let mut solids = world.houses().flat_map(|house| house.solids());
        let is_under_roof = world.cast_ray(eye, DVec3::Y, 50.0).is_some();
        (world.room_at(eye).is_some() || (eye.y > 0.3 && !is_under_roof))
            && solids
                .all(|solid| ((solid.rotation.inverse() * (eye - solid.center)).abs() - solid.half).max_element() > 0.1)
    };
    cameras.filter(|camera| is_clear(camera.eye)).take(count).collect()
}

/// The horizontal direction that is `degrees` counter-clockwise from east.
fn bearing(degrees: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    DVec3::new(cos, 0.0, -sin)
}

pub fn draws(town: &Town, camera: Camera) -> Vec<Draw> {
    let mut sight = Sight::default();
    let mut draws = Vec::new();
    town.world.look(&camera.view(), &mut sight);
    town.world.list_draws(&sight, &mut draws);
    draws
}

/// The share of the room triangles in the frustum that culling leaves out.
pub struct Share {
    /// The mean share, over the frames that have any room triangles in the frustum.
    pub mean: f64,
    /// The share of the triangles of all frames together, so that a frame with few counts for little.
    pub pooled: f64,
}

impl Share {
    pub fn of(frames: impl Iterator<Item = [usize; 2]>) -> Self {
        let frames: Vec<_> =
            frames.filter(|&[_, all]| all > 0).map(|counts| counts.map(|count| count as f64)).collect();
        let sum = |of: fn(&[f64; 2]) -> f64| frames.iter().map(of).sum::<f64>();
        Self {
            mean: sum(|[out, all]| out / all) / frames.len() as f64,
            pooled: sum(|frame| frame[0]) / sum(|frame| frame[1]),
        }
    }

    pub fn culled(town: &Town, cameras: &[Camera]) -> Self {
        Self::of(cameras.iter().map(|&camera| {
            let draws = draws(town, camera);
            count(camera.in_frustum(town).map(|index| !town.rooms[index].is_in(&draws)))
        }))
    }
}

/// Counts the triangles that are left out, and all the triangles.
pub fn count(are_out: impl Iterator<Item = bool>) -> [usize; 2] {
    are_out.fold([0, 0], |[out, all], is_out| [out + usize::from(is_out), all + 1])
}

/// A line for each picture that culling changes.
pub fn differences(town: &Town, cameras: &[Camera], rows: usize) -> Vec<String> {
    let difference = |&camera: &Camera| {
        let draws = draws(town, camera);
        let mut lost = camera.shown(town, rows);
        lost.retain(|shown| !town.rooms[shown.triangle].is_in(&draws));
        let first = lost.get(lost.len() / 2)?;
        let [from, room] = [town.world.locate(camera.eye), town.rooms[first.triangle].room]
            .map(|location| town.world.room(location).map_or("outdoors", |room| room.key()));
        Some(format!("{} pixels from {:.3} ({from}): {room} at {:.3}", lost.len(), camera.eye, first.point))
    };
    cameras.iter().filter_map(difference).collect()
}
