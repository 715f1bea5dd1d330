//! The timber framing: where timbers and openings lie in a bay, which is one square of wall, 2 m wide and 3 m high.
//!
//! Each timber is both painted and modelled. The painted timber shades the plaster round it, serves as the sides of the
//! modelled timber, and is all that the distant levels need.

use glam::{Vec2, Vec3, vec2, vec3};

use super::mesh::Rect;

pub const BAY: Rect = Rect::centred(2.0, 0.0, 3.0);
pub const WINDOW: Rect = Rect::centred(0.88, 1.02, 2.2);
pub const STREET_DOOR: Rect = Rect::centred(1.0, 0.0, 2.15);
pub const INNER_DOOR: Rect = Rect::centred(0.9, 0.0, 2.05);
pub const PASSAGE: Rect = Rect::centred(1.4, 0.0, 2.3);

/// The width of the half post at each end of a bay.
pub const HALF_POST: f32 = 0.1;
/// The height of the top of the sole beam, which a bay stands on.
pub const SOLE: f32 = 0.17;
/// The height of the underside of the wall plate, the beam along the top of a bay.
pub const PLATE: f32 = 2.8;
/// The height of the middle of the rail that runs round the house under the windows.
const RAIL: f32 = 0.95;
/// The height of the middle of the rail over the windows and doors.
const HEAD: f32 = 2.28;
/// The width of the timbers inside a bay.
const WIDTH: f32 = 0.13;

/// A straight timber in a bay's elevation. `from` and `to` are the ends of its middle line.
#[derive(Clone, Copy)]
pub struct Timber {
    pub from: Vec2,
    pub to: Vec2,
    /// The offset from the timber's middle line to its right edge, in the direction that its ends are cut.
    pub spread: Vec2,
}

impl Timber {
    /// A level timber across the whole bay.
    pub fn rail(y: f32, width: f32) -> Self {
        Self { from: vec2(-1.0, y), to: vec2(1.0, y), spread: vec2(0.0, -width / 2.0) }
    }

    /// An upright timber.
    pub fn stud(x: f32, [bottom, top]: [f32; 2], width: f32) -> Self {
        Self { from: vec2(x, bottom), to: vec2(x, top), spread: vec2(width / 2.0, 0.0) }
    }

    /// A rising timber whose ends are cut level, to meet rails.
    fn brace(from: Vec2, to: Vec2) -> Self {
        Self { from, to, spread: vec2(WIDTH / 2.0 / (to - from).normalize().y, 0.0) }
    }

    /// A timber whose ends are cut plumb, to meet uprights.
    fn strut(from: Vec2, to: Vec2) -> Self {
        Self { from, to, spread: vec2(0.0, -WIDTH / 2.0 / (to - from).normalize().x) }
    }

    pub fn mirrored(self) -> Self {
        let flip = vec2(-1.0, 1.0);
        Self { from: self.from * flip, to: self.to * flip, spread: -self.spread * flip }
    }

    pub fn corners(self) -> [Vec2; 4] {
        [self.from + self.spread, self.to + self.spread, self.to - self.spread, self.from - self.spread]
    }

    /// This timber and its mirror image.
    fn pair(self) -> Vec<Self> {
        vec![self, self.mirrored()]
    }
}

/// A style of timber framing. A house has one style throughout.
#[derive(Clone, Copy)]
pub enum Frame {
    /// Brown oak in long braces.
    Oak,
    /// Tarred close studding and herringbone.
    Tar,
    /// Oxblood crosses and lozenges.
    Oxblood,
}

/// What fills a bay: a plain or a fancy pattern of timbers, a window, or a door.
#[derive(Clone, Copy, PartialEq)]
pub enum Bay {
    Plain,
    Fancy,
    Window,
    Door,
}

/// The state of a bay's plaster.
#[derive(Clone, Copy, PartialEq)]
pub enum Wear {
    Sound,
    Cracked,
    /// The plaster has fallen away from the laths in one place.
    Stripped,
}

impl Frame {
    pub const ALL: [Self; 3] = [Self::Oak, Self::Tar, Self::Oxblood];

    pub fn name(self) -> &'static str {
        ["oak", "tar", "oxblood"][self as usize]
    }

    /// The colour that the pale timber tile is multiplied by in this style.
    pub fn stain(self) -> Vec3 {
        [vec3(0.52, 0.36, 0.23), vec3(0.29, 0.24, 0.22), vec3(0.47, 0.24, 0.18)][self as usize]
    }

    /// The timbers between a bay's posts and beams, the foremost first.
    pub fn timbers(self, bay: Bay) -> Vec<Timber> {
        let brace = |x0, y0, x1, y1| Timber::brace(vec2(x0, y0), vec2(x1, y1));
        let strut = |x0, y0, x1, y1| Timber::strut(vec2(x0, y0), vec2(x1, y1));
        let rail = |y| vec![Timber::rail(y, WIDTH)];
        let stud = |x, bottom, top| Timber::stud(x, [bottom, top], WIDTH);
        let groups = match (self, bay) {
            (Self::Oak, Bay::Plain) => vec![vec![brace(-0.66, SOLE, 0.6, PLATE)], rail(RAIL), rail(HEAD)],
            (Self::Oak, Bay::Fancy) => {
                vec![vec![stud(0.0, SOLE, PLATE)], rail(RAIL), strut(0.0, 1.6, 0.92, 2.72).pair()]
            }
            (Self::Oak, Bay::Window) => vec![rail(RAIL), rail(HEAD), brace(0.72, SOLE, 0.3, RAIL).pair()],
            (Self::Tar, Bay::Plain) => vec![rail(RAIL), vec![stud(0.0, SOLE, PLATE)], stud(0.49, SOLE, PLATE).pair()],
            (Self::Tar, Bay::Fancy) => vec![
                rail(RAIL),
                vec![stud(0.0, SOLE, PLATE)],
                strut(0.0, 1.1, 0.92, 1.9).pair(),
                strut(0.0, 1.85, 0.92, 2.65).pair(),
                stud(0.49, SOLE, RAIL).pair(),
            ],
            (Self::Tar, Bay::Window) => vec![rail(RAIL), vec![stud(0.0, SOLE, RAIL)], stud(0.505, SOLE, PLATE).pair()],
            (Self::Oxblood, Bay::Plain) => {
                vec![rail(RAIL), brace(-0.76, RAIL, 0.76, PLATE).pair(), vec![stud(0.0, SOLE, RAIL)]]
            }
            (Self::Oxblood, Bay::Fancy) => vec![
                rail(RAIL),
                brace(0.0, RAIL, 0.84, 1.88).pair(),
                brace(0.84, 1.88, 0.0, PLATE).pair(),
                strut(-0.92, 0.22, 0.92, 0.86).pair(),
            ],
            (Self::Oxblood, Bay::Window) => vec![rail(RAIL), rail(HEAD), strut(-0.92, 0.22, 0.92, 0.86).pair()],
            (_, Bay::Door) => vec![rail(HEAD), stud(0.58, HEAD, PLATE).pair()],
        };
        groups.concat()
    }
}

/// The height of the pole that a window's curtains hang from.
pub const CURTAIN_POLE: f32 = WINDOW.max.y + 0.14;
/// The distance from the middle of a window to a curtain's outer edge.
pub const CURTAIN_REACH: f32 = 0.78;
/// The inner edge of the right-hand curtain: its hem, its tie and its top.
pub const CURTAIN_EDGE: [Vec2; 3] =
    [vec2(0.56, WINDOW.min.y + 0.02), vec2(0.66, 1.42), vec2(0.46, CURTAIN_POLE - 0.018)];
