//! Finds the door that a player is trying to use.

use glam::DVec3;

use super::Door;
use crate::runtime::{Point, Struck, World};

/// The cosine of the widest horizontal angle between the view direction and a door that can be picked: about 45
/// degrees.
const MIN_AIM_COSINE: f64 = 0.7;
/// How far an open leaf may lie inside the collision box of the wall behind it, in metres.
const MAX_LEAF_PENETRATION: f64 = 0.25;

impl World {
    /// The door that a player is facing, within `reach` metres of the eye. Use it for a key that opens and shuts doors.
    ///
    /// The player may face either the leaf or the doorway, and need not aim exactly. The door may be open or shut, but
    /// it is never one behind a wall.
    pub fn door_in_reach(&self, eye: impl Point, forward: impl Point, reach: f64) -> Option<Door<'_>> {
        let eye = eye.to_dvec3();
        let forward = forward.to_dvec3();
        if let Some(Struck::Door(id)) = self.cast_ray(eye, forward, reach).map(|hit| hit.struck) {
            return self.door(id);
        }
        // The ray met no leaf, so take the unobstructed door that is nearest to straight ahead.
        let heading = forward.with_y(0.0).normalize_or_zero();
        let aim_cosine = |offset: DVec3| offset.with_y(0.0).normalize_or_zero().dot(heading);
        let targets = self.doors().flat_map(|door| aim_points(door).map(|point| (door, point - eye)));
        let in_reach = targets.filter(|&(_, offset)| offset.length() <= reach && aim_cosine(offset) >= MIN_AIM_COSINE);
        let unobstructed = in_reach.filter(|&(door, offset)| {
            let hit = self.cast_ray(eye, offset, offset.length() - MAX_LEAF_PENETRATION);
            hit.is_none_or(|hit| hit.struck == Struck::Door(door.id()))
        });
        unobstructed.max_by(|(_, a), (_, b)| aim_cosine(*a).total_cmp(&aim_cosine(*b))).map(|(door, _)| door)
    }
}

/// The two points of a door that a player may face: the centre of its leaf when shut, and the centre of its leaf now.
fn aim_points(door: Door) -> [DVec3; 2] {
    [door.leaf().hinge.to_world(door.data().leaf.center()), door.leaf().panel.center]
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use crate::runtime::{Swing, World};

    #[test]
    fn a_door_is_reached_shut_or_open_but_not_from_afar_or_with_ones_back_to_it() {
        let mut world = World::new();
        world.load(include_bytes!("../../../tests/fixtures/yard.bin")).unwrap();
        let (_, exit) = world.houses().flat_map(|house| house.exits()).find(|(_, exit)| exit.door.is_some()).unwrap();
        let id = exit.door.unwrap();
        let eye = |metres: f64| exit.center + exit.outward * metres + DVec3::Y * 0.5;
        for swing in [Swing::Shut, Swing::Open] {
            let picked = |metres, sign: f64| {
                world.door_in_reach(eye(metres), exit.outward * sign, 2.5).map(|door| (door.id(), door.swing()))
            };
            assert_eq!([picked(1.5, -1.0), picked(4.0, -1.0), picked(1.5, 1.0)], [Some((id, swing)), None, None]);
            world.open_door(id).unwrap();
            world.swing_doors(1.0, []);
        }
    }
}
