//! Makes doorways and windows from blank walls: with the doors and windows that a kit sticks on its walls, or else with a
//! plain opening.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::depth_map::Look;
use super::drafter::{Candidate, Drafter};
use super::holes::Hole;
use super::painted;
use super::part::Part;
use super::scan::Model;
use super::shapes::stick_on;
use super::walls::Wall;
use super::words::Keyword;
use crate::format::shapes::Aabb;
use crate::input::kit::{Height, Kind};
use crate::support::sorted::StableSort;
use crate::support::tolerance::SLIVER_LENGTH;

/// The most blank walls of different looks that get openings.
const MAX_HOSTS: usize = 6;
/// The most of a wall's width and height that a door or a window may cover.
const MAX_COVER: f32 = 0.92;
/// The height of the middle of a window that was not modelled in its place, in storeys.
const WINDOW_HEIGHT: f32 = 0.55;
/// The width and the height of a plain doorway, in metres.
const PLAIN_DOOR: Vec2 = Vec2::new(1.0, 2.15);
/// The width and the height of a plain window, as shares of its wall's.
const PLAIN_WINDOW: Vec2 = Vec2::new(0.4, 0.4);

impl<'m> Drafter<'m> {
    pub fn stick_on_openings(&mut self, walls: &mut Vec<Wall<'m>>) {
        let hosts = hosts(walls);
        let has_windows = walls.iter().any(|wall| wall.kind == Kind::Window);
        let is_used =
            |model: &Model| walls.iter().flat_map(|wall| &wall.parts).any(|part| std::ptr::eq(part.model, model));
        let loose = |noun: Keyword| {
            let is_named = |model: &&Model| {
                model.words.has(noun) && model.words.is_only(&[noun]) && model.words.furniture.is_none()
            };
            Vec::from_iter(self.models.iter().filter(is_named).filter(|model| !is_used(model)))
        };
        let [doors, windows] = [Keyword::Door, Keyword::Window].map(loose);
        // In a kit with no window wall, a window that has a back can only be meant to stick on too.
        let window_parts =
            windows.into_iter().filter_map(|model| stick_on(model).or((!has_windows).then(|| Part::lengthwise(model))));
        let pieces = doors.iter().filter_map(|model| stick_on(model)).chain(window_parts);
        for piece in Vec::from_iter(pieces) {
            for host in &hosts {
                match self.stuck_on(host, piece) {
                    Ok(wall) => walls.push(wall),
                    Err(reason) => self.reject_anew(piece.model, reason),
                }
            }
        }
        let leaf =
            doors.into_iter().find(|model| stick_on(model).is_none()).map(|model| Part::lengthwise(model).size().xy());
        self.cut_plain_openings(walls, &hosts, leaf);
    }

    /// The `host` with a door or a window on both its sides.
    fn stuck_on(&self, host: &Wall<'m>, piece: Part<'m>) -> Result<Wall<'m>, &'static str> {
        let face = self.wall_face(Height::Full, 1);
        let bounds = piece.bounds();
        if bounds.size().xy().cmpgt(MAX_COVER * face.size().xy()).any() {
            return Err("it is too large to stick on a wall");
        }
        let is_door = piece.model.words.has(Keyword::Door);
        let is_in_place = bounds.min.y > (1.0 - MAX_COVER) * face.max.y && bounds.max.y < face.max.y;
        let foot = match (is_door, is_in_place) {
            (true, _) => 0.0,
            (false, true) => bounds.min.y,
            (false, false) => WINDOW_HEIGHT * face.max.y - bounds.size().y / 2.0,
        };
        let surface = |turns: u8| {
            let depths =
                host.parts.iter().filter_map(|part| part.turned(turns).front().depth_in([0.3, 0.7], [0.1, 0.9]));
            depths.reduce(f32::max).unwrap_or(0.0)
        };
        let outside =
            piece.moved(Vec3::new(-bounds.center().x, foot - bounds.min.y, surface(0) + SLIVER_LENGTH - bounds.min.z));
        let inside = outside.mirrored(Vec3::Z, (surface(0) - surface(2)) / 2.0);
        let wall = Wall { parts: [&host.parts[..], &[outside, inside]].concat(), ..host.clone() };
        if is_door {
            let door = painted::door(outside, face).ok_or("it has no flat leaf that can be cut out of it")?;
            return self.doorway_or_passage(wall.with_painted_door(outside, door), host.part());
        }
        // Real glass needs a hole behind it, and so does a frame with none.
        let glass = Aabb::around(
            outside.triangles().filter(|triangle| triangle.is_glass).flat_map(|triangle| triangle.corners),
        );
        Ok(match painted::pane(outside, face) {
            _ if !glass.is_empty() => cut(wall, Kind::Window, glass, true),
            Some(pane) => wall.with_painted_pane(pane, face),
            None => cut(wall, Kind::Window, outside.bounds().grown(-(1.0 - MAX_COVER) * bounds.size().x), false),
        })
    }

    /// Cuts a doorway in each host if the kit has no way in, and a window if it has no window. `leaf` is the
    /// size of a door that the kit has.
    fn cut_plain_openings(&self, walls: &mut Vec<Wall<'m>>, hosts: &[Wall<'m>], leaf: Option<Vec2>) {
        let face = self.wall_face(Height::Full, 1).size().xy();
        let is_way_in = |wall: &&Wall| wall.kind.has_door() && wall.height == Height::Full && wall.span == 1;
        let has_way_in = walls.iter().any(|wall| is_way_in(&wall));
        let has_windows = walls.iter().any(|wall| wall.kind == Kind::Window);
        let largest = Vec2::new(MAX_COVER * face.x, MAX_COVER * (face.y - self.slab));
        let door = leaf
            .filter(|leaf| leaf.y > 0.9 * PLAIN_DOOR.y)
            .map_or(PLAIN_DOOR, |leaf| leaf.max(0.9 * PLAIN_DOOR))
            .min(largest);
        let window = PLAIN_WINDOW * face;
        let sill = WINDOW_HEIGHT * face.y - window.y / 2.0;
        let centred =
            |size: Vec2, bottom: f32| Aabb::new([-size.x / 2.0, bottom, 0.0], [size.x / 2.0, bottom + size.y, 0.0]);
        for host in hosts {
            walls.extend((!has_way_in).then(|| cut(host.clone(), Kind::Doorway, centred(door, 0.0), false)));
            walls.extend((!has_windows).then(|| cut(host.clone(), Kind::Window, centred(window, sill), false)));
        }
    }
}

fn cut(wall: Wall<'_>, kind: Kind, opening: Aabb, is_glazed: bool) -> Wall<'_> {
    Wall { kind, hole: Some(Hole::rectangle(opening, is_glazed)), is_cut: true, ..wall }
}

/// The plainest blank wall of each look.
fn hosts<'m>(walls: &[Wall<'m>]) -> Vec<Wall<'m>> {
    let mut blanks = Vec::from_iter(walls.iter().filter(|wall| wall.is_blank()));
    blanks.stable_sort_by_key(|wall| (wall.is_variant(), wall.part().model.triangles.len()));
    let mut hosts: Vec<(Wall, Look)> = Vec::new();
    for wall in blanks {
        let is_new = |look: &Look| {
            hosts.iter().all(|(_, known)| !look.is_like(*known)) && (hosts.is_empty() || !wall.is_variant())
        };
        if let Some(look) = wall.look().filter(is_new).filter(|_| hosts.len() < MAX_HOSTS) {
            hosts.push((wall.clone(), look));
        }
    }
    hosts.into_iter().map(|(wall, _)| wall).collect()
}
