//! The walls, floors and ceilings between one space and the next, a square at a time and from each side.

use std::collections::BTreeMap;

use glam::Vec3;

use super::super::BakedHouse;
use super::holes::{Screen, mixed};
use crate::format::shapes::Aabb;
use crate::input::kit::{Aspect, Dimensions, Height, Kit};
use crate::stages::assemble::{self, At, Owner};
use crate::stages::layout::RoomIndex;
use crate::support::grid::{self, Edge, Square, Storey};
use crate::support::tolerance::{PROBE, SLIVER_LENGTH, UNDER_FLOOR};

/// Metres that boards and stones may stand out from the face of a wall or a floor, and still be part of it.
const RELIEF: f32 = 0.05;
/// Metres that a plinth may stand out from its wall.
const PLINTH: f32 = 0.3;
/// Metres that sight may follow a groove between floorboards, under a wall.
const GROOVE: f32 = 0.3;

/// Metres. A piece that comes no farther than this into a room only touches it.
const GRAZE: f32 = 1e-3;

/// A room, or with `None` the outdoors.
pub type Space = Option<RoomIndex>;

pub struct Border {
    pub from: Space,
    pub to: Space,
    /// It is as thick as what closes the border.
    pub screen: Screen,
    /// For a wall from outside: the same, but no thicker than its outer face, which may close it alone.
    pub skin: Option<Screen>,
    /// For a wall: where its inside is, between its face and the grid line.
    pub cavity: Option<Aabb>,
    /// A hollow behind it that runs past other rooms.
    pub void: Option<Aabb>,
}

/// A place in which any triangle may be seen from a space, whichever room it belongs to.
pub struct Reach {
    pub from: Space,
    pub bounds: Aabb,
    pub onward: Option<Vec3>,
}

#[derive(Default)]
pub struct Borders {
    pub borders: Vec<Border>,
    pub reaches: Vec<Reach>,
    pub occluders: Vec<Aabb>,
}

struct Survey<'a> {
    house: &'a BakedHouse<'a>,
    size: Dimensions,
    /// How far behind the grid line the inner faces of its walls are: the least and the most.
    faces: [f32; 2],
    face_at: BTreeMap<At, f32>,
    /// The same for their outer faces.
    recesses: [f32; 2],
    /// Nothing that is farther behind an outer wall's line shows through its outer face.
    skin: f32,
    out: Borders,
}

pub fn of(house: &BakedHouse, kit: &Kit) -> Borders {
    let walls = || house.assembly.placements.iter().filter(|placement| placement.member.spec.kind.is_wall());
    let mut face_at = BTreeMap::new();
    for wall in walls() {
        let face = wall.member.face.min(-wall.member.bounds.min.z).max(0.0) * wall.scale.z;
        face_at.entry(wall.at).and_modify(|least| *least = face.min(*least)).or_insert(face);
    }
    let extremes = |values: Vec<f32>, start| [f32::min, f32::max].map(|pick| values.iter().copied().fold(start, pick));
    let outer = walls().filter(|wall| wall.owner(Aspect::Front) == Owner::Shell);
    let recesses = extremes(outer.map(|wall| wall.member.recess * wall.scale.z).collect(), 0.0);
    let mut survey = Survey {
        house,
        size: kit.size,
        faces: extremes(face_at.values().copied().collect(), kit.wall_depth),
        face_at,
        recesses,
        skin: recesses[1].max(assemble::half_wall(kit)),
        out: Borders::default(),
    };
    for (&storey, floor) in &house.layout.floors {
        for (square, room) in floor.squares() {
            survey.square(storey, square, room);
        }
    }
    survey.occluders();
    survey.out
}

/// The part of a box from `near` to `far` along `onward`, measured from its side that way.
fn beyond(bounds: Aabb, onward: Vec3, [near, far]: [f32; 2]) -> Aabb {
    let side = Vec3::select(onward.cmpgt(Vec3::ZERO), bounds.max, bounds.min);
    let moved = |corner: Vec3, by: f32| Vec3::select(onward.cmpne(Vec3::ZERO), side + onward * by, corner);
    Aabb::around([moved(bounds.min, near), moved(bounds.max, far)])
}

/// One side of a square.
#[derive(Clone, Copy)]
struct Wall {
    storey: Storey,
    edge: Edge,
    room: RoomIndex,
    /// The square, a storey high, and the part of that which is open to the room.
    whole: Aabb,
    clear: Aabb,
}

impl Wall {
    /// As long and high as `across`, and between two distances out from the grid line.
    fn layer(self, across: Aabb, depths: [f32; 2]) -> Aabb {
        let outward = self.edge.side.outward();
        mixed(outward, beyond(self.whole, outward, depths), across)
    }
}

impl Border {
    fn new(from: Space, to: Space, bounds: Aabb, onward: Vec3) -> Self {
        Self { from, to, screen: Screen { bounds, onward }, skin: None, cavity: None, void: None }
    }
}

impl Survey<'_> {
    fn border(&mut self, border: Border) {
        self.out.borders.extend((!border.screen.bounds.is_empty()).then_some(border));
    }

    /// From the top down, so that each box is as tall as it can be.
    fn occluders(&mut self) {
        let (size, massing) = (self.size, &self.house.site.plan.massing);
        for &storey in self.house.layout.floors.keys().rev().filter(|&&storey| storey >= 0) {
            for rectangle in grid::rectangles(&massing.floor(storey)) {
                let [min, max] = rectangle.corners().map(|corner| corner * size.square);
                let (min, max) = (min + self.faces[1] + RELIEF, max - self.faces[1] - RELIEF);
                let top = size.floor_height(storey + 1) - size.slab - RELIEF;
                let solid = Aabb::new([min.x, size.floor_height(0), min.y], [max.x, top, max.y]);
                if !solid.is_empty() && self.out.occluders.iter().all(|taller| taller.union(solid) != *taller) {
                    self.out.occluders.push(solid);
                }
            }
        }
    }

    /// 0 where there is no wall.
    fn face(&self, storey: Storey, edge: Edge) -> f32 {
        self.face_at.get(&At::edge(storey, edge)).copied().unwrap_or(0.0)
    }

    fn partition(&mut self, wall: Wall, next: RoomIndex) {
        let (Wall { storey, edge, .. }, here, next) = (wall, Some(wall.room), Some(next));
        let (deepest, face) = (self.faces[1] + RELIEF, self.face(storey, edge));
        let (bounds, cavity) =
            (wall.layer(wall.clear, [-face - RELIEF, 0.0]), wall.layer(wall.whole, [GRAZE - face, -GRAZE]));
        self.border(Border { cavity: Some(cavity), ..Border::new(here, next, bounds, edge.side.outward()) });
        // Its end has no cap, and shows where the room goes round it or a thinner piece carries on.
        for along in [edge.side.previous(), edge.side.next()] {
            let ahead = edge.square.beside(along);
            let bare = [GRAZE - face, -GRAZE - self.face(storey, ahead.edge(edge.side))];
            if self.house.layout.room_at(storey, ahead) == here && bare[0] < bare[1] {
                let across = Aabb::new(wall.whole.min, wall.whole.max.with_y(wall.clear.max.y));
                let end = beyond(wall.layer(across, bare), along.outward(), [-RELIEF, RELIEF]);
                let void = Some(wall.layer(wall.whole.grown(self.size.square), [-deepest, deepest]));
                self.border(Border { void, ..Border::new(here, next, end, -along.outward()) });
            }
        }
    }

    fn outer_wall(&mut self, wall: Wall) {
        let (here, outward, size) = (Some(wall.room), wall.edge.side.outward(), self.size);
        let depths = [-self.faces[1] - RELIEF, RELIEF - self.recesses[0]];
        let between = |low: f32, high: f32, bounds: Aabb| Aabb::new(bounds.min.with_y(low), bounds.max.with_y(high));
        let lowest =
            if self.house.layout.room_at(wall.storey - 1, wall.edge.square).is_some() { wall.whole.min.y } else { 0.0 };
        // The terrain hides what is lower.
        let face = wall.layer(
            between(lowest.max(0.0), wall.whole.max.y, wall.whole.grown(PROBE)),
            [-self.skin - GRAZE, size.square],
        );
        self.out.reaches.extend((!face.is_empty()).then_some(Reach {
            from: None,
            bounds: face,
            onward: Some(-outward),
        }));
        if lowest == 0.0 {
            // A crack in the plinth leads under all the ground floor.
            let footing = between(0.0, size.floor_height(0), wall.whole);
            let void = Some(between(0.0, size.floor_height(0), Aabb::new(Vec3::MIN, Vec3::MAX)));
            let depths = [depths[0], depths[1] + PLINTH];
            self.border(Border { void, ..Border::new(None, here, wall.layer(footing, depths), -outward) });
        }
        let cellar = self.house.layout.room_at(-1, wall.edge.square).filter(|_| wall.storey == 0);
        if cellar.is_some() && self.recesses[1] > PROBE {
            // Before a sunken wall, the edge of the floor is outdoors.
            let ledge = between(-size.slab, size.floor_height(0) + PROBE, wall.whole);
            self.border(Border::new(None, cellar, wall.layer(ledge, [-self.recesses[1], 0.0]), Vec3::NEG_Y));
        }
        if wall.storey >= 0 {
            let cavity =
                Some(wall.layer(wall.whole, [GRAZE - self.face(wall.storey, wall.edge), -GRAZE - self.recesses[1]]));
            let skin = wall.layer(wall.whole, [-self.recesses[1] - PROBE, PROBE - self.recesses[0]]);
            let skin = Some(Screen { bounds: skin, onward: -outward });
            self.border(Border { cavity, ..Border::new(here, None, wall.layer(wall.clear, depths), outward) });
            self.border(Border { skin, cavity, ..Border::new(None, here, wall.layer(wall.whole, depths), -outward) });
        }
    }

    fn square(&mut self, storey: Storey, square: Square, room: RoomIndex) {
        let (layout, size, here) = (&self.house.layout, self.size, Some(room));
        let middle =
            Vec3::new(square.middle().x * size.square, size.floor_height(storey), square.middle().y * size.square);
        let half = Vec3::new(size.square, 0.0, size.square) / 2.0;
        let whole = Aabb::new(middle - half, middle + half + Vec3::Y * size.storey);
        let is_wall = |edge: &Edge| layout.room_at(storey, edge.beyond()) != here;

        // Up to the faces of its walls, its floor and its ceiling, which hide the ends of each other.
        let mut clear = Aabb::new(whole.min, whole.max.with_y(middle.y + size.wall_height(Height::Short)));
        for edge in square.edges().into_iter().filter(is_wall) {
            clear = clear.intersection(beyond(whole, edge.side.outward(), [-size.square, -self.face(storey, edge)]));
        }
        for edge in square.edges().into_iter().filter(is_wall) {
            let wall = Wall { storey, edge, room, whole, clear };
            match layout.room_at(storey, edge.beyond()) {
                Some(next) => self.partition(wall, next),
                None => self.outer_wall(wall),
            }
        }

        let grooves = |floor: f32| {
            let reach = half + Vec3::new(GROOVE, 0.0, GROOVE);
            Aabb::new((middle - reach).with_y(floor - UNDER_FLOOR), (middle + reach).with_y(floor - SLIVER_LENGTH))
        };
        let volume = Aabb::new(whole.min - Vec3::Y * UNDER_FLOOR, whole.max - Vec3::Y * SLIVER_LENGTH).grown(-GRAZE);
        let reaches = [volume, grooves(whole.min.y), grooves(whole.max.y)];
        self.out.reaches.extend(reaches.map(|bounds| Reach { from: here, bounds, onward: None }));

        let slab =
            |floor: f32| Aabb::new(clear.min.with_y(floor - size.slab - RELIEF), clear.max.with_y(floor + PROBE));
        if let Some(below) = layout.room_at(storey - 1, square) {
            self.border(Border::new(here, Some(below), slab(whole.min.y), Vec3::NEG_Y));
        }
        let above = layout.room_at(storey + 1, square);
        self.border(Border::new(here, above, slab(whole.max.y), Vec3::Y));
        if above.is_none() {
            // Only a deck closes this. A pitched roof may let sight into the attic, by a dormer or at a junction.
            self.border(Border::new(None, here, slab(whole.max.y), Vec3::NEG_Y));
        }
    }
}
