//! What an eye can see this frame: a flood through the portals that narrows the view at each.

use glam::DVec3;

use super::loaded::{Beyond, Loaded, PortalSpace};
use super::space::Bounds;
use super::{Location, Point, World};

/// Metres. This near a portal, it would be clipped to nothing or to noise, and the eye may be between the portal
/// and its shut leaf. So the view passes unchanged.
const IN_THE_PORTAL: f64 = 0.5;
/// Metres. Planes are widened by this, so that rounding never hides a room.
const SLACK: f64 = 1e-4;
/// Portals passed in one flood, and in one line. No baked town comes near; past them, everything is visible.
const MOST_PASSES: usize = 100_000;
const DEEPEST: usize = 256;

/// Points with `normal · (point - eye) >= offset` are in view.
#[derive(Clone, Copy, Debug)]
struct Side {
    normal: DVec3,
    offset: f64,
}

/// An eye, and the directions that it sees.
#[derive(Clone, Debug)]
pub struct View {
    eye: DVec3,
    sides: Option<[Side; 4]>,
    range: f64,
}

impl View {
    /// Every direction.
    pub fn all_round(eye: impl Point) -> Self {
        Self { eye: eye.to_dvec3(), sides: None, range: f64::INFINITY }
    }

    /// A camera's frustum. The field of view is vertical, in degrees, and `aspect` is width over height.
    pub fn perspective(eye: impl Point, forward: impl Point, up: impl Point, field_of_view: f64, aspect: f64) -> Self {
        let forward = forward.to_dvec3().normalize();
        let right = forward.cross(up.to_dvec3()).normalize();
        let (up, high) = (right.cross(forward), libm::tan(field_of_view.to_radians() / 2.0));
        let sides = [(right, high * aspect), (-right, high * aspect), (up, high), (-up, high)]
            .map(|(toward, spread)| Side { normal: (forward * spread - toward).normalize(), offset: 0.0 });
        // A camera that makes no sense sees everything, not nothing.
        let is_sound = high * aspect > 0.0 && high > 0.0 && sides.iter().all(|side| side.normal.is_finite());
        Self { sides: is_sound.then_some(sides), ..Self::all_round(eye) }
    }

    /// Looks into no house from farther away than this.
    pub fn within(self, range: f64) -> Self {
        Self { range, ..self }
    }
}

/// The answer of [`World::look`]. Keep one from frame to frame, and it stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    rooms: Vec<Location>,
    outdoors: bool,
    /// A stack: each portal on the way pushes the sides of its narrower view.
    sides: Vec<Side>,
    path: Vec<Location>,
    corners: [Vec<DVec3>; 2],
    passes: usize,
}

impl Sight {
    /// The rooms to draw, in order.
    pub fn rooms(&self) -> &[Location] {
        &self.rooms
    }

    /// Whether the outdoors must be drawn.
    pub fn outdoors(&self) -> bool {
        self.outdoors
    }
}

impl World {
    /// Finds the rooms that may be seen, through doorways, stair wells and windows, but not through shut doors.
    /// It can list a room that is hidden, and never misses one that shows.
    pub fn look(&self, view: &View, sight: &mut Sight) {
        (sight.outdoors, sight.passes) = (false, 0);
        sight.rooms.clear();
        sight.sides.clear();
        sight.sides.extend(view.sides.iter().flatten());
        let mut flood = Flood { world: self, view, sight };
        match self.room_at(view.eye) {
            Some(room) => flood.room(room.cell, room.index, 0, false),
            None => flood.outdoors(0),
        }
        if sight.passes > MOST_PASSES {
            sight.outdoors = true;
            sight.rooms.extend(self.rooms().map(|room| room.location()));
        }
        sight.rooms.sort_unstable();
        sight.rooms.dedup();
    }
}

struct Flood<'a> {
    world: &'a World,
    view: &'a View,
    sight: &'a mut Sight,
}

impl Flood<'_> {
    /// The view is the sides from `first` on.
    fn outdoors(&mut self, first: usize) {
        self.sight.outdoors = true;
        let View { eye, range, .. } = *self.view;
        for (cell, house) in self.world.houses_near(Bounds { min: eye, max: eye }.grown(DVec3::splat(range))) {
            let bounds = cell.houses[house].bounds;
            let reaches = |side: &Side| {
                side.normal.dot(DVec3::select(side.normal.cmpgt(DVec3::ZERO), bounds.max, bounds.min) - eye)
                    >= side.offset - IN_THE_PORTAL
            };
            if bounds.offset_to(eye).length() <= range && self.sight.sides[first..].iter().all(reaches) {
                for (room, portal) in cell.entries(house) {
                    self.pass(cell, portal, -portal.outward, first, |flood, first| flood.room(cell, room, first, true));
                }
            }
        }
    }

    /// Nothing hides anything outdoors, so a view that has been there finds nothing new by going out again.
    fn room(&mut self, cell: &Loaded, room: usize, first: usize, has_been_outdoors: bool) {
        let location = cell.location(room);
        if self.sight.path.len() == DEEPEST {
            self.sight.passes = MOST_PASSES + 1;
            return;
        }
        self.sight.rooms.push(location);
        self.sight.path.push(location);
        for portal in &cell.portals[room] {
            match portal.beyond {
                Beyond::Room(next) if !self.sight.path.contains(&cell.location(next)) => {
                    self.pass(cell, portal, portal.outward, first, |flood, first| {
                        flood.room(cell, next, first, has_been_outdoors)
                    });
                }
                Beyond::Outdoors if !has_been_outdoors => {
                    self.pass(cell, portal, portal.outward, first, Self::outdoors)
                }
                _ => {}
            }
        }
        self.sight.path.pop();
    }

    /// Calls `beyond` with the view through a portal that is crossed toward `onward`, if any of it shows.
    fn pass(
        &mut self,
        cell: &Loaded,
        portal: &PortalSpace,
        onward: DVec3,
        first: usize,
        beyond: impl FnOnce(&mut Self, usize),
    ) {
        let ahead = onward.dot(portal.center() - self.view.eye);
        let is_in_portal =
            ahead.abs() < IN_THE_PORTAL && portal.bounds.offset_to(self.view.eye).length() < IN_THE_PORTAL;
        let is_closed = ahead <= 0.0 || portal.door.is_some_and(|door| cell.leaves[door].is_shut());
        if self.sight.passes > MOST_PASSES || (is_closed && !is_in_portal) {
            return;
        }
        let depth = self.sight.sides.len();
        if is_in_portal || self.narrow(portal, Side { normal: onward, offset: ahead }, first) {
            self.sight.passes += 1;
            beyond(self, if is_in_portal { first } else { depth });
        }
        self.sight.sides.truncate(depth);
    }

    /// Pushes the sides of the view through the part of a portal that is in view. False if no part is.
    fn narrow(&mut self, portal: &PortalSpace, far_side: Side, first: usize) -> bool {
        let Sight { sides, corners: [corners, kept], .. } = &mut *self.sight;
        corners.clear();
        corners.extend(portal.corners.map(|corner| corner - self.view.eye));
        for side in &sides[first..] {
            kept.clear();
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let [at_a, at_b] = [a, b].map(|corner| side.normal.dot(corner) - side.offset + SLACK);
                kept.extend((at_a >= 0.0).then_some(a));
                kept.extend(((at_a >= 0.0) != (at_b >= 0.0)).then(|| a.lerp(b, at_a / (at_a - at_b))));
            }
            std::mem::swap(corners, kept);
        }
        if corners.len() < 3 {
            return false;
        }
        let middle: DVec3 = corners.iter().sum();
        for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(a, b)| a.distance(**b) > SLACK) {
            sides.extend(
                a.cross(*b)
                    .try_normalize()
                    .map(|normal| Side { normal: normal * normal.dot(middle).signum(), offset: 0.0 }),
            );
        }
        sides.push(far_side);
        true
    }
}
