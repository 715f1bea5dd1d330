//! Lists the walls, floors and ceilings that separate one space from the next. Each is listed one square at a time, and
//! once for each side that it is seen from.

use glam::Vec3;

use super::holes::{SightBox, select_axes};
use crate::format::shapes::Aabb;
use crate::input::kit::{Aspect, Dimensions, Height, Kit};
use crate::stages::assemble::{self, GridPlace, Owner, SquareSpace};
use crate::stages::bake::BakedHouse;
use crate::stages::layout::{Boundary, RoomIndex};
use crate::support::grid::{self, Edge, Run, Side, Storey};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::{PROBE, SLIVER_LENGTH, UNDER_FLOOR};

/// How far boards and stones may stand out from the face of a wall or a floor and still be part of it, in metres.
const RELIEF: f32 = 0.05;
/// How far a plinth may stand out from its wall, in metres.
const PLINTH_RELIEF: f32 = 0.3;
/// How far a roof's members may reach over or under the ceiling that follows it, in metres.
const ROOF_RELIEF: f32 = 0.6;
/// How far a viewer may see along a groove between floorboards where it passes under a wall, in metres.
const GROOVE: f32 = 0.3;
/// A triangle that comes no farther than this into a room only touches the room, in metres.
const GRAZE: f32 = 1e-3;

/// A room, or the outdoors if it is `None`.
pub type Space = Option<RoomIndex>;

/// One square's worth of a wall, a floor or a ceiling, as it is seen from the space `from`.
pub struct Border {
    pub from: Space,
    pub to: Space,
    /// The box to search for holes, which is as thick as the wall or the floor.
    pub sight: SightBox,
    /// For a wall that is seen from outdoors, a thinner box round only its outer face, which may be enough to close it.
    pub outer_face: Option<SightBox>,
    /// For a wall, the box round its inside, between its face and the grid line.
    pub cavity: Option<Aabb>,
    /// A hollow that runs past other rooms, and that any hole in the border leads into.
    pub hollow: Option<Aabb>,
    /// The lines along which a sloping ceiling meets a wall. The room ends there, so nothing above them is a hole.
    pub ceiling_lines: Vec<[Vec3; 2]>,
    /// Whether the border has no wall or floor, so that all of it is one hole.
    pub is_open: bool,
}

/// A box in which any triangle may be seen from the space `from`, whichever room the triangle belongs to.
pub struct VisibleRegion {
    pub from: Space,
    pub bounds: Aabb,
    /// The way that a viewer must face to see into the box, or `None` if any way will do.
    pub direction: Option<Vec3>,
}

/// All that can be said of a house's visibility from its layout and the sizes of its walls, before any triangle is
/// read.
#[derive(Default)]
pub struct Borders {
    pub borders: Vec<Border>,
    pub regions: Vec<VisibleRegion>,
    /// Boxes inside the house, which hide what is behind them from a viewer outdoors.
    pub occluders: Vec<Aabb>,
}

/// Holds the measurements of one house's walls while its borders are listed. All are in metres behind the grid line.
struct BorderFinder<'a> {
    house: &'a BakedHouse<'a>,
    size: Dimensions,
    /// The depth of the inner face of each wall.
    face_at: SortedMap<GridPlace, f32>,
    /// The greatest depth of any wall's inner face.
    max_face: f32,
    /// The least depth of any outer wall's outer face. It is 0 or less.
    min_recess: f32,
    /// The greatest depth of any outer wall's outer face. It is 0 or more.
    max_recess: f32,
    /// The greatest depth at which a triangle can show through the outer face of an outer wall.
    max_exposed_depth: f32,
    /// The heights between which the sloping ceilings and the roofs over them lie.
    roof_heights: [f32; 2],
    found: Borders,
}

pub fn of(house: &BakedHouse, kit: &Kit) -> Borders {
    let walls = || house.assembly.placements.iter().filter(|placement| placement.member.spec.kind.is_wall());
    let mut face_at = SortedMap::new();
    for wall in walls() {
        let face = wall.member.face.min(-wall.member.bounds.min.z).max(0.0) * wall.scale.z;
        let Some(first) = wall.at.as_edge() else { continue };
        let length = (wall.member.spec.span.x as f32 * wall.scale.x).round().max(1.0) as i32;
        for edge in (Run { first, length }).edges() {
            let least = face_at.entry(GridPlace::edge(wall.at.storey, edge)).or_insert(face);
            *least = face.min(*least);
        }
    }
    let outer_walls = || walls().filter(|wall| wall.owner(Aspect::Front) == Owner::Shell);
    let recesses = || outer_walls().map(|wall| wall.member.recess * wall.scale.z);
    let max_recess = recesses().fold(0.0, f32::max);
    let sloping = house.assembly.squares.iter().filter_map(|space| space.sloping_ceiling);
    let [low, high] = sloping.fold([f32::MAX, f32::MIN], |[low, high], [min, max]| [low.min(min), high.max(max)]);
    let mut finder = BorderFinder {
        house,
        roof_heights: [low - ROOF_RELIEF, high + ROOF_RELIEF],
        size: kit.size,
        max_face: face_at.values().copied().fold(kit.wall_depth, f32::max),
        face_at,
        min_recess: recesses().fold(0.0, f32::min),
        max_recess,
        max_exposed_depth: max_recess.max(assemble::wall_core_depth(kit)),
        found: Borders::default(),
    };
    for space in &house.assembly.squares {
        finder.add_square(space);
    }
    finder.add_occluders();
    finder.found
}

/// A slice of space parallel to the side of `bounds` that faces `direction`. It lies from `near` to `far` metres beyond
/// that side, and is as wide and as high as the side.
fn beyond(bounds: Aabb, direction: Vec3, [near, far]: [f32; 2]) -> Aabb {
    let side = Vec3::select(direction.cmpgt(Vec3::ZERO), bounds.max, bounds.min);
    let moved = |corner: Vec3, by: f32| Vec3::select(direction.cmpne(Vec3::ZERO), side + direction * by, corner);
    Aabb::around([moved(bounds.min, near), moved(bounds.max, far)])
}

/// The box with its bottom at `low` and its top at `high`.
fn with_heights(bounds: Aabb, low: f32, high: f32) -> Aabb {
    Aabb::new(bounds.min.with_y(low), bounds.max.with_y(high))
}

/// The wall on one side of a square.
#[derive(Clone, Copy)]
struct Wall<'a> {
    storey: Storey,
    edge: Edge,
    room: RoomIndex,
    ceiling_edges: &'a [(Side, [Vec3; 2])],
    /// The box over the whole square, one storey high.
    whole: Aabb,
    /// The part of `whole` that is inside the faces of the square's walls, floor and ceiling.
    clear: Aabb,
}

impl Wall<'_> {
    /// A border in this wall.
    fn border(self, from: Space, to: Space, bounds: Aabb, direction: Vec3) -> Border {
        let lines = self.ceiling_edges.iter().filter(|&&(side, _)| side == self.edge.side).map(|&(_, line)| line);
        Border { ceiling_lines: lines.collect(), ..Border::new(from, to, bounds, direction) }
    }

    /// A box that is as long and as high as `extent`, and lies between two distances outward from the wall's grid line.
    fn layer(self, extent: Aabb, distances: [f32; 2]) -> Aabb {
        let outward = self.edge.side.outward();
        select_axes(outward, beyond(self.whole, outward, distances), extent)
    }
}

impl Border {
    fn new(from: Space, to: Space, bounds: Aabb, direction: Vec3) -> Self {
        Self {
            from,
            to,
            sight: SightBox { bounds, direction },
            outer_face: None,
            cavity: None,
            hollow: None,
            ceiling_lines: Vec::new(),
            is_open: false,
        }
    }
}

impl BorderFinder<'_> {
    fn add(&mut self, border: Border) {
        if !border.sight.bounds.is_empty() {
            self.found.borders.push(border);
        }
    }

    /// Fills the house with boxes that stand on its ground floor. It works from the top storey down, so that each box
    /// is as tall as it can be.
    fn add_occluders(&mut self) {
        let size = self.size;
        let above_ground = self.house.layout.floors.keys().filter(|&&storey| storey >= 0);
        for &storey in Vec::from_iter(above_ground).into_iter().rev() {
            let solid = self.house.assembly.squares.iter().filter(|space| space.storey == storey && space.is_occluder);
            for rectangle in grid::rectangles(&Vec::from_iter(solid.map(|space| space.square))) {
                let [min, max] = rectangle.in_metres(size.square);
                let min = min + self.max_face + RELIEF;
                let max = max - self.max_face - RELIEF;
                let top = size.floor_height(storey + 1) - size.slab - RELIEF;
                let solid = Aabb::new([min.x, size.floor_height(0), min.y], [max.x, top, max.y]);
                let is_enclosed = self.found.occluders.iter().any(|taller| taller.union(solid) == *taller);
                if !solid.is_empty() && !is_enclosed {
                    self.found.occluders.push(solid);
                }
            }
        }
    }

    /// How far behind the grid line the inner face of the wall on an edge is, or 0 if the edge has no wall.
    fn face(&self, storey: Storey, edge: Edge) -> f32 {
        self.face_at.get(&GridPlace::edge(storey, edge)).copied().unwrap_or(0.0)
    }

    /// Adds the borders of a wall that has the room `next` behind it.
    fn add_partition(&mut self, wall: Wall, next: RoomIndex) {
        let Wall { storey, edge, .. } = wall;
        let here = Some(wall.room);
        let next = Some(next);
        let face = self.face(storey, edge);
        let bounds = wall.layer(wall.clear, [-face - RELIEF, 0.0]);
        let cavity = wall.layer(wall.whole, [GRAZE - face, -GRAZE]);
        self.add(Border { cavity: Some(cavity), ..wall.border(here, next, bounds, edge.side.outward()) });

        // A partition's end has no cap. It is exposed where the room goes round it, or a thinner wall continues it.
        let deepest = self.max_face + RELIEF;
        for along in [edge.side.previous(), edge.side.next()] {
            let ahead = edge.square.beside(along);
            let exposed = [GRAZE - face, -GRAZE - self.face(storey, ahead.edge(edge.side))];
            if self.house.layout.room_at(storey, ahead) == here && exposed[0] < exposed[1] {
                let under_ceiling = Aabb::new(wall.whole.min, wall.whole.max.with_y(wall.clear.max.y));
                let end = beyond(wall.layer(under_ceiling, exposed), along.outward(), [-RELIEF, RELIEF]);
                let hollow = Some(wall.layer(wall.whole.grown(self.size.square), [-deepest, deepest]));
                self.add(Border { hollow, ..Border::new(here, next, end, -along.outward()) });
            }
        }
    }

    /// Adds a border that has nothing in it, as it is seen from `from` and, if `to` is the outdoors, from there too.
    fn add_open_border(&mut self, from: RoomIndex, to: Space, whole: Aabb, direction: Vec3) {
        let bounds = beyond(whole, direction, [-PROBE, PROBE]).grown(UNDER_FLOOR);
        self.add(Border { is_open: true, ..Border::new(Some(from), to, bounds, direction) });
        if to.is_none() {
            self.add(Border { is_open: true, ..Border::new(None, Some(from), bounds, -direction) });
        }
    }

    /// Adds the borders of an outer wall. `outside` is the outdoors or the earth, or an open room such as a porch.
    fn add_outer_wall(&mut self, wall: Wall, outside: Space) {
        let Wall { storey, edge, whole, .. } = wall;
        let size = self.size;
        let here = Some(wall.room);
        let outward = edge.side.outward();
        let thickness = [-self.max_face - RELIEF, RELIEF - self.min_recess];
        let has_room_below = self.house.layout.room_at(storey - 1, edge.square).is_some();
        let bottom = if has_room_below || storey > 0 || outside.is_some() { whole.min.y } else { 0.0 };

        // Any triangle that comes through the wall's outer face can be seen from outdoors, unless the terrain hides it.
        let above_ground = with_heights(whole.grown(PROBE), bottom.max(0.0), whole.max.y);
        let exposed = wall.layer(above_ground, [-self.max_exposed_depth - GRAZE, size.square]);
        if !exposed.is_empty() {
            self.found.regions.push(VisibleRegion { from: outside, bounds: exposed, direction: Some(-outward) });
        }
        if bottom == 0.0 && outside.is_none() {
            // A crack in the plinth leads under the whole of the ground floor.
            let plinth = with_heights(whole, 0.0, size.floor_height(0));
            let plinth = wall.layer(plinth, [thickness[0], thickness[1] + PLINTH_RELIEF]);
            let hollow = Some(with_heights(Aabb::new(Vec3::MIN, Vec3::MAX), 0.0, size.floor_height(0)));
            self.add(Border { hollow, ..Border::new(None, here, plinth, -outward) });
        }
        let cellar = self.house.layout.room_at(-1, edge.square);
        if storey == 0 && cellar.is_some() && self.max_recess > PROBE {
            // In front of a recessed wall, the edge of the floor is outdoors, and a crack in it leads into the cellar.
            let ledge = with_heights(whole, -size.slab, size.floor_height(0) + PROBE);
            self.add(Border::new(outside, cellar, wall.layer(ledge, [-self.max_recess, 0.0]), Vec3::NEG_Y));
        }
        if storey >= 0 {
            let cavity = Some(wall.layer(whole, [GRAZE - self.face(storey, edge), -GRAZE - self.max_recess]));
            let outer_face = wall.layer(whole, [-self.max_recess - PROBE, PROBE - self.min_recess]);
            let outer_face = Some(SightBox { bounds: outer_face, direction: -outward });
            self.add(Border { cavity, ..wall.border(here, outside, wall.layer(wall.clear, thickness), outward) });
            self.add(Border {
                outer_face,
                cavity,
                ..wall.border(outside, here, wall.layer(whole, thickness), -outward)
            });
        }
    }

    /// Adds the walls, the floor and the ceiling of one square of a room.
    fn add_square(&mut self, space: &SquareSpace) {
        let SquareSpace { storey, square, room, bounds: whole, .. } = *space;
        let layout = &self.house.layout;
        let size = self.size;
        let here = Some(room);
        let is_open = |space: Space| space.is_none_or(|room| self.house.assembly.rooms[room.0].is_open);
        let is_wall = |edge: &Edge| layout.room_at(storey, edge.beyond()) != here;

        // The walls, the floor and the ceiling hide each other's edges, so a viewer in the room sees only what is
        // inside their faces.
        let mut clear = Aabb::new(whole.min, whole.max.with_y(whole.min.y + size.wall_height(Height::Short)));
        for edge in square.edges().into_iter().filter(is_wall) {
            clear =
                clear.intersection(beyond(whole, edge.side.outward(), [-2.0 * size.square, -self.face(storey, edge)]));
        }
        for edge in square.edges().into_iter().filter(is_wall) {
            let wall = Wall { storey, edge, room, ceiling_edges: &space.ceiling_edges, whole, clear };
            let next = layout.room_at(storey, edge.beyond());
            let has_rail = layout.floors[&storey].boundary(edge) == Some(Boundary::Rail);
            match (is_open(here), next.filter(|_| !is_open(next))) {
                // The room behind an outer wall adds the borders of both its sides.
                (true, Some(_)) => {}
                (true, None) => self.add_open_border(room, next, whole, edge.side.outward()),
                (false, Some(_)) if has_rail => self.add_open_border(room, next, whole, edge.side.outward()),
                (false, Some(next)) => self.add_partition(wall, next),
                (false, None) => self.add_outer_wall(wall, next),
            }
        }

        // A viewer in the room sees all that is in the square, and a little way along the grooves of its floor and
        // ceiling.
        let grooves = |floor: f32| with_heights(whole.grown(GROOVE), floor - UNDER_FLOOR, floor - SLIVER_LENGTH);
        let top = space.sloping_ceiling.map_or(whole.max.y, |[_, high]| high.max(whole.max.y));
        let volume = with_heights(whole, whole.min.y - UNDER_FLOOR, top - SLIVER_LENGTH).grown(-GRAZE);
        for bounds in [volume, grooves(whole.min.y), grooves(whole.max.y)] {
            self.found.regions.push(VisibleRegion { from: here, bounds, direction: None });
        }

        self.add_floor_and_ceiling(space, clear);
    }

    /// Adds the borders under and over one square. `clear` is the part of it that is inside the faces of its walls.
    fn add_floor_and_ceiling(&mut self, space: &SquareSpace, clear: Aabb) {
        let SquareSpace { storey, square, room, bounds: whole, .. } = *space;
        let size = self.size;
        let here = Some(room);
        let [below, above] = [-1, 1].map(|up| self.house.layout.room_at(storey + up, square));
        let slab = |floor: f32| with_heights(clear, floor - size.slab - RELIEF, floor + PROBE);
        if below != here && (below.is_some() || storey > 0) {
            self.add(Border::new(here, below, slab(whole.min.y), Vec3::NEG_Y));
        }
        if below.is_none() && storey > 0 {
            self.add(Border::new(None, here, slab(whole.min.y), Vec3::Y));
        }
        if self.house.site.plan.massing.is_terrace(storey, square) && self.house.assembly.rooms[room.0].is_open {
            return self.add_open_border(room, None, whole, Vec3::Y);
        }

        // One triangle of a sloping ceiling may reach from the eaves to the ridge, so the search takes in all those heights.
        let ceiling = match space.sloping_ceiling {
            Some(_) => with_heights(clear, self.roof_heights[0], self.roof_heights[1]),
            None => slab(whole.max.y),
        };
        if above != here {
            self.add(Border::new(here, above, ceiling, Vec3::Y));
        }
        if above.is_none() {
            // Only a flat roof closes this border over a level ceiling. A pitched roof may let a viewer see into the loft, by a
            // dormer or where two roofs meet.
            self.add(Border::new(None, here, ceiling, Vec3::NEG_Y));
        }
    }
}
