//! Walks the player from the street to a room on each storey of one house, and back.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::frames::Shutter;
use super::player::{Player, WALK, eye_height};
use super::start::Start;
use super::{Journal, Viewer};
use crate::bevy::{Character, Town, vec3};
use crate::runtime::{Body, DoorId, House, Room, Swing};

// Metres.
const ARRIVED: f32 = 0.05;
/// A door is opened from this far away.
const OPENS_FROM: f32 = 2.4;
/// Seconds without reaching a waypoint.
const STUCK: f32 = 20.0;
/// Seconds at each stop.
const REST: f32 = 0.6;
/// Radians a second.
const TURN: f32 = 4.0;

struct Stop {
    name: String,
    feet: Vec3,
    target: Vec3,
}

#[derive(Default)]
enum Doing {
    #[default]
    Loading,
    Walking {
        waypoints: VecDeque<Vec3>,
        doors: VecDeque<(DoorId, Vec3)>,
    },
    Looking,
    Resting,
}

#[derive(Default)]
struct Tour {
    stops: VecDeque<Stop>,
    done: usize,
    doing: Doing,
    /// Seconds since it last got anywhere.
    waited: f32,
}

pub fn plugin(app: &mut App) {
    if app.world().resource::<Viewer>().tours {
        app.add_systems(Update, advance);
    }
}

/// Those that no lock keeps the body from, by the number of doorways on the way.
fn open_rooms<'w>(house: House<'w>, town: &Town, body: &Body) -> Vec<Room<'w>> {
    let mut rooms =
        Vec::from_iter(house.rooms().filter_map(|room| Some((town.route_for(body, room.stand())?.legs.len(), room))));
    rooms.sort_by_key(|&(legs, _)| legs);
    rooms.into_iter().map(|(_, room)| room).collect()
}

/// The room behind the door, then the room on each storey that is farthest from the door, and the cellar last.
fn stops(mut rooms: Vec<Room>, start: &Start) -> VecDeque<Stop> {
    let entrance = rooms.first().copied();
    rooms.reverse();
    rooms.sort_by_key(|room| (room.storey() < 0, room.storey()));
    rooms.dedup_by_key(|room| room.storey());
    let stop = |room: Room| {
        let stand = vec3(room.stand());
        let ways = room.portals().map(|portal| vec3(portal.center).with_y(stand.y + 1.3));
        let target = ways.max_by(|a, b| a.distance(stand).total_cmp(&b.distance(stand))).unwrap_or(stand + Vec3::Z);
        Stop { name: format!("storey{}", room.storey()), feet: stand, target }
    };
    let street = || Stop { name: "street".into(), feet: start.feet, target: start.target };
    let first = entrance.map(|entrance| Stop { name: "entrance".into(), ..stop(entrance) });
    [street()]
        .into_iter()
        .chain(first)
        .chain(rooms.into_iter().filter(|&room| Some(room) != entrance).map(stop))
        .chain([street()])
        .collect()
}

fn advance(
    (mut town, time, viewer, start): (ResMut<Town>, Res<Time>, Res<Viewer>, Res<Start>),
    (journal, mut shutter, mut exit): (Res<Journal>, ResMut<Shutter>, MessageWriter<AppExit>),
    player: Single<(&mut Player, &mut Character, &Transform)>,
    tour: Local<Tour>,
) {
    let ((mut player, mut character, transform), seconds, mut tour) = (player.into_inner(), time.delta_secs(), tour);
    let (Tour { stops, done, doing, waited }, feet) = (&mut *tour, transform.translation);
    let fail = |why: String| journal.write(|visit| visit.failure = Some(why));
    (character.velocity, *waited) = (Vec3::ZERO, *waited + seconds);
    let sets_off = match doing {
        Doing::Loading if !town.is_ready() => false,
        Doing::Loading => {
            let Some(house) = town.house(&start.house) else {
                return fail(format!("{:?} is too far away to tour; start nearer to it", start.house));
            };
            let rooms = open_rooms(house, &town, &character.body);
            if rooms.is_empty() {
                return fail(format!("{:?} is locked, or too tight for this body; tour another --house", start.house));
            }
            *stops = self::stops(rooms, &start);
            true
        }
        Doing::Walking { waypoints, doors } => {
            if let Some((door, _)) = doors.pop_front_if(|(_, at)| at.distance(feet + Vec3::Y) < OPENS_FROM) {
                let _ = town.open_door(door);
            }
            while waypoints.pop_front_if(|next| next.xz().distance(feet.xz()) < ARRIVED).is_some() {
                *waited = 0.0;
            }
            match waypoints.front().map(|next| (next - feet).with_y(0.0)) {
                None => *doing = Doing::Looking,
                Some(_) if *waited > STUCK => {
                    fail(format!("the tour is stuck at {feet:.2}; `housegen verify` says more"))
                }
                // It stands clear while a leaf swings.
                Some(_) if town.doors().any(|door| door.swing() == Swing::Opening && !door.is_blocked()) => {}
                Some(way) => {
                    character.velocity = (way / seconds.max(f32::EPSILON)).clamp_length_max(WALK);
                    turn(&mut player, way, seconds);
                }
            }
            false
        }
        Doing::Looking => {
            if turn(&mut player, stops[0].target - feet - Vec3::Y * eye_height(viewer.body), seconds) {
                (*doing, *waited, *done) = (Doing::Resting, 0.0, *done + 1);
                viewer
                    .screenshot
                    .iter()
                    .for_each(|folder| shutter.press(folder.join(format!("{done:02}-{}.png", stops[0].name))));
            }
            false
        }
        Doing::Resting => *waited > REST && !shutter.is_busy() && stops.pop_front().is_some(),
    };
    if !sets_off {
        return;
    }
    let Some(next) = stops.front() else {
        exit.write(AppExit::Success);
        return;
    };
    let Some(route) = town.route_for(&character.body, next.feet) else {
        return fail(format!("this body has no way to {:.2}; `housegen verify` says more", next.feet));
    };
    let doors = route.legs.iter().filter_map(|leg| Some((leg.portal.door?, vec3(leg.portal.center)))).collect();
    (*doing, *waited) = (Doing::Walking { waypoints: route.waypoints.into_iter().map(vec3).collect(), doors }, 0.0);
}

/// Whether it now looks that way.
fn turn(player: &mut Player, way: Vec3, seconds: f32) -> bool {
    let goal = Player::angles(way);
    let rest = Vec2::new((goal.x - player.yaw + PI).rem_euclid(TAU) - PI, goal.y - player.pitch);
    let by = rest.clamp_length_max(TURN * seconds);
    (player.yaw, player.pitch) = (player.yaw + by.x, player.pitch + by.y);
    by == rest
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
        let rooms = open_rooms(house, &town, &Body::new(house.entrance()));
        assert!(rooms.len() < house.rooms().count());
        assert!(rooms[0].portals().any(|way| way.to.is_outdoors() && !way.is_window));
    }
}
