//! Walks the player from the street to a room on each storey of one house, and back.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::player::{Player, WALK_SPEED};
use super::screenshots::PendingScreenshot;
use super::start::Start;
use super::{Viewer, VisitLog};
use crate::bevy::{Character, Town, vec3};
use crate::runtime::{Body, DoorId, House, Room, Swing};

/// The distance within which a waypoint counts as reached, in metres.
const ARRIVAL_DISTANCE: f32 = 0.05;
/// The distance from which a door on the route is opened, in metres.
const OPENING_DISTANCE: f32 = 2.4;
/// The time without reaching a waypoint after which the tour counts as stuck.
const STUCK_SECONDS: f32 = 20.0;
/// The length of the pause at each stop.
const REST_SECONDS: f32 = 0.6;
/// The speed at which the view turns, in radians a second.
const TURN_SPEED: f32 = 4.0;
/// The height above a room's floor of the point that the player looks at, in metres.
const TARGET_HEIGHT: f32 = 1.3;

/// A place where the tour pauses, and may take a screenshot.
struct Stop {
    /// The end of the screenshot's file name.
    name: String,
    feet: Vec3,
    /// The point that the player looks at.
    target: Vec3,
}

#[derive(Default)]
enum Phase {
    #[default]
    Loading,
    Walking {
        waypoints: VecDeque<Vec3>,
        /// The doors that are still to be opened on the way, each with the middle of its doorway.
        doors: VecDeque<(DoorId, Vec3)>,
    },
    /// The player has reached a stop, and is turning to its target.
    Turning,
    Resting,
}

#[derive(Default)]
struct Tour {
    /// The stops that are left, starting with the current one.
    stops: VecDeque<Stop>,
    stops_reached: usize,
    phase: Phase,
    /// The time since the player last set off, reached a waypoint or began to rest, in seconds.
    waited: f32,
}

/// The ways in which a tour reports its results.
#[derive(SystemParam)]
struct Output<'w> {
    visit_log: Res<'w, VisitLog>,
    screenshot: ResMut<'w, PendingScreenshot>,
    exit: MessageWriter<'w, AppExit>,
}

pub fn plugin(app: &mut App) {
    if app.world().resource::<Viewer>().tours {
        app.add_systems(Update, advance);
    }
}

/// The rooms of a house that the body has a route to, sorted by the number of doorways on the way.
fn reachable_rooms<'w>(house: House<'w>, town: &Town, body: &Body) -> Vec<Room<'w>> {
    let mut rooms =
        Vec::from_iter(house.rooms().filter_map(|room| Some((town.route_for(body, room.stand())?.legs.len(), room))));
    rooms.sort_by_key(|&(legs, _)| legs);
    rooms.into_iter().map(|(_, room)| room).collect()
}

/// The stops of a tour: the street, the room behind the door, the room on each storey that is farthest from the door,
/// and the street again. The cellar comes after the top storey. `rooms` must start with the nearest.
fn plan_stops(mut rooms: Vec<Room>, start: &Start) -> VecDeque<Stop> {
    let entrance = rooms.first().copied();
    rooms.reverse();
    rooms.sort_by_key(|room| (room.storey() < 0, room.storey()));
    rooms.dedup_by_key(|room| room.storey());
    // In a room, the player looks toward the farthest door or window.
    let stop = |room: Room| {
        let feet = vec3(room.stand());
        let portals = room.portals().map(|portal| vec3(portal.center).with_y(feet.y + TARGET_HEIGHT));
        let target = portals.max_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet))).unwrap_or(feet + Vec3::Z);
        Stop { name: format!("storey{}", room.storey()), feet, target }
    };
    let street = || Stop { name: "street".into(), feet: start.feet, target: start.target };

    let mut stops = VecDeque::from([street()]);
    if let Some(entrance) = entrance {
        stops.push_back(Stop { name: "entrance".into(), ..stop(entrance) });
    }
    stops.extend(rooms.into_iter().filter(|&room| Some(room) != entrance).map(stop));
    stops.push_back(street());
    stops
}

/// Runs one frame of the tour.
fn advance(
    mut town: ResMut<Town>,
    time: Res<Time>,
    viewer: Res<Viewer>,
    start: Res<Start>,
    output: Output,
    player: Single<(&mut Player, &mut Character, &Transform)>,
    mut tour: Local<Tour>,
) {
    let Output { visit_log, mut screenshot, mut exit } = output;
    let (mut player, mut character, transform) = player.into_inner();
    let Tour { stops, stops_reached, phase, waited } = &mut *tour;
    let fail = |why: String| visit_log.write(|visit| visit.failure = Some(why));
    let feet = transform.translation;
    let seconds = time.delta_secs();
    character.velocity = Vec3::ZERO;
    *waited += seconds;

    // Each arm returns, unless it is time to set off for the next stop.
    match phase {
        Phase::Loading if !town.is_ready() => return,
        Phase::Loading => {
            let Some(house) = town.house(&start.house) else {
                return fail(format!("{:?} is too far away to tour; start nearer to it", start.house));
            };
            let rooms = reachable_rooms(house, &town, &character.body);
            if rooms.is_empty() {
                return fail(format!("{:?} is locked, or too tight for this body; tour another --house", start.house));
            }
            *stops = plan_stops(rooms, &start);
        }
        Phase::Walking { waypoints, doors } => {
            if let Some((door, _)) = doors.pop_front_if(|(_, at)| at.distance(feet + Vec3::Y) < OPENING_DISTANCE) {
                let _ = town.open_door(door);
            }
            while waypoints.pop_front_if(|next| next.xz().distance(feet.xz()) < ARRIVAL_DISTANCE).is_some() {
                *waited = 0.0;
            }
            match waypoints.front().map(|next| (next - feet).with_y(0.0)) {
                None => *phase = Phase::Turning,
                Some(_) if *waited > STUCK_SECONDS => {
                    fail(format!("the tour is stuck at {feet:.2}; `housegen verify` says more"))
                }
                // The player waits while a door swings open, so as not to block it.
                Some(_) if town.doors().any(|door| door.swing() == Swing::Opening && !door.is_blocked()) => {}
                Some(to_waypoint) => {
                    character.velocity = (to_waypoint / seconds.max(f32::EPSILON)).clamp_length_max(WALK_SPEED);
                    turn_toward(&mut player, to_waypoint, seconds);
                }
            }
            return;
        }
        Phase::Turning => {
            if turn_toward(&mut player, stops[0].target - feet - Vec3::Y * viewer.eye_height(), seconds) {
                *phase = Phase::Resting;
                *waited = 0.0;
                *stops_reached += 1;
                if let Some(folder) = &viewer.screenshot {
                    screenshot.request(folder.join(format!("{stops_reached:02}-{}.png", stops[0].name)));
                }
            }
            return;
        }
        Phase::Resting => {
            let is_rested = *waited > REST_SECONDS && !screenshot.is_busy();
            if !is_rested || stops.pop_front().is_none() {
                return;
            }
        }
    }

    let Some(next) = stops.front() else {
        exit.write(AppExit::Success);
        return;
    };
    let Some(route) = town.route_for(&character.body, next.feet) else {
        return fail(format!("this body has no way to {:.2}; `housegen verify` says more", next.feet));
    };
    let doors = route.legs.iter().filter_map(|leg| Some((leg.portal.door?, vec3(leg.portal.center)))).collect();
    *phase = Phase::Walking { waypoints: route.waypoints.into_iter().map(vec3).collect(), doors };
    *waited = 0.0;
}

/// Turns the view toward a direction, as far as `seconds` allow. Gives whether the view has got there.
fn turn_toward(player: &mut Player, direction: Vec3, seconds: f32) -> bool {
    let goal = Player::angles(direction);
    // The yaw takes the shorter way round.
    let remaining = Vec2::new((goal.x - player.yaw + PI).rem_euclid(TAU) - PI, goal.y - player.pitch);
    let turn = remaining.clamp_length_max(TURN_SPEED * seconds);
    player.yaw += turn.x;
    player.pitch += turn.y;
    turn == remaining
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tour_starts_behind_the_street_door_and_keeps_out_of_locked_rooms() {
        let mut town = Town::default();
        town.load(include_bytes!("../../../tests/fixtures/yard.bin")).unwrap();
        for door in Vec::from_iter(town.doors().filter(|door| !door.is_street()).map(|door| door.id())) {
            town.lock_door(door, true).unwrap();
        }
        let house = town.houses().max_by_key(|house| house.rooms().count()).unwrap();
        let rooms = reachable_rooms(house, &town, &Body::new(house.entrance()));
        assert!(rooms.len() < house.rooms().count());
        assert!(rooms[0].portals().any(|portal| portal.to.is_outdoors() && !portal.is_window));
    }
}
