//! What is fixed about one storey before its rooms are chosen, and the questions that the other steps ask of it.

use std::cell::OnceCell;

use super::input::{AvoidedChoices, LayoutInput};
use super::space::{Space, SpaceRole};
use super::stairs::{Access, access, covering};
use super::{Boundary, Floor, Scale, Stair};
use crate::input::plan::programme::{Form, RoomRule};
use crate::input::plan::{Fill, LayoutKind, PinKind, Plan, RoofShape, RoomKind};
use crate::support::grid::{Axis, Edge, Rect, Square, SquareSet, Storey};
use crate::support::sorted::{SortedMap, SortedSet};

/// One storey, with everything that is fixed before its rooms are chosen.
pub struct StoreyContext<'a> {
    pub plan: &'a Plan,
    pub storey: Storey,
    pub blind: &'a SortedSet<Edge>,
    pub scale: Scale,
    /// All the house's stairs, including those that do not reach this storey.
    pub stairs: &'a [Stair],
    /// The edges of the house's outer doors and of its porches' entries, even if this is not the ground floor. The doors
    /// come first.
    pub street_doors: &'a [Edge],
    pub avoided: &'a AvoidedChoices,
    /// The squares of this storey that are indoors and have a floor.
    pub floor: SquareSet,
    /// The squares that are kept for a hearth: those under a chimney, on the ground floor only.
    pub hearths: SquareSet,
    /// Whether the designer has drawn or pinned anything on this storey.
    is_drawn: bool,
    /// Whether any door of this storey opens on a porch.
    has_porch: bool,
    /// Whether any of this storey is an attic.
    has_attic: bool,
    /// The result of [`Self::lit`], once it has been asked for.
    lit: OnceCell<SquareSet>,
}

impl<'a> StoreyContext<'a> {
    pub fn new(input: LayoutInput<'a>, storey: Storey, stairs: &'a [Stair], street_doors: &'a [Edge]) -> Self {
        let LayoutInput { plan, blind, scale, avoided, .. } = input;
        Self {
            plan,
            storey,
            blind,
            scale,
            stairs,
            street_doors,
            avoided,
            floor: input.floor(storey),
            hearths: SquareSet::within(plan.massing.bounds, plan.chimneys.iter().copied().filter(|_| storey == 0)),
            is_drawn: plan.inside.floors.contains_key(&storey),
            has_porch: storey == 0 && street_doors.iter().any(|door| plan.massing.has(0, door.beyond())),
            has_attic: plan.wings.iter().any(|wing| wing.has_attic && wing.storeys == storey),
            lit: OnceCell::new(),
        }
    }

    /// Collects squares into a set with the house's bounds.
    pub fn set_of(&self, squares: impl IntoIterator<Item = Square>) -> SquareSet {
        SquareSet::within(self.plan.massing.bounds, squares)
    }

    /// The stairs that reach this storey.
    pub fn stairs_here(&self) -> impl Iterator<Item = Stair> {
        self.stairs.iter().copied().filter(|stair| stair.serves(self.storey))
    }

    /// The doors from the street or from a porch into this storey's rooms. Only the ground floor has any.
    pub fn doors_here(&self) -> &[Edge] {
        let doors = self.entries_here().iter().take_while(|door| self.floor.contains(door.square));
        &self.street_doors[..doors.count()]
    }

    /// The edges by which a body comes into this storey from the street, with or without a door.
    pub fn entries_here(&self) -> &[Edge] {
        if self.storey == 0 { self.street_doors } else { &[] }
    }

    pub fn stair_at(&self, square: Square) -> Option<&Stair> {
        covering(self.stairs, self.storey, square)
    }

    pub fn access(&self, edge: Edge) -> Access {
        if self.has_attic && !self.plan.massing.has_headroom(self.storey, edge) {
            return Access::Blocked;
        }
        access(self.stairs, self.storey, edge)
    }

    /// Whether an edge runs up the slope of an attic's ceiling, so that a door in it would not fit.
    pub fn is_under_slope(&self, edge: Edge) -> bool {
        let is_sloping = |square: Square| {
            [edge.side.next(), edge.side.previous()]
                .into_iter()
                .any(|side| self.plan.massing.is_eave(self.storey, square.edge(side)))
        };
        self.has_attic && (is_sloping(edge.square) || is_sloping(edge.beyond()))
    }

    /// Whether an edge lies between a room with walls and one without.
    pub fn is_outer_way(&self, edge: Edge) -> bool {
        self.floor.contains(edge.square) != self.floor.contains(edge.beyond())
    }

    /// Whether a window on an edge of an attic's eaves can have its dormer. Two dormers need a square between them.
    pub fn suits_dormer(&self, floor: &Floor, edge: Edge) -> bool {
        let has_neighbour =
            [-1, 1].into_iter().any(|steps| floor.boundary(edge.along(steps)) == Some(Boundary::Window));
        self.has_room_for_dormer(edge) && !has_neighbour
    }

    fn has_room_for_dormer(&self, edge: Edge) -> bool {
        let squares = [edge.square, edge.square.beside(edge.side.opposite())];
        self.plan.massing.suits_dormer(self.storey, edge)
            && !squares.iter().any(|square| self.plan.chimneys.contains(square))
    }

    /// The wall or opening that is fixed on an edge, if any: by the designer, or as a door from a porch.
    pub fn pin(&self, edge: Edge) -> Option<PinKind> {
        let is_porch_door = |door: &Edge| door.shared() == edge.shared() && self.plan.massing.has(0, door.beyond());
        if self.has_porch && self.entries_here().iter().any(is_porch_door) {
            return Some(PinKind::Door { hinge: None, is_locked: false });
        }

        if self.is_drawn { self.plan.inside.pin(self.storey, edge).map(|pin| pin.kind) } else { None }
    }

    /// Whether one room may spread across an edge, because no pin or flight needs a wall there.
    pub fn is_open(&self, edge: Edge) -> bool {
        self.access(edge) <= Access::LandingEnd && self.pin(edge).is_none()
    }

    /// Whether `squares` may be added to `host`. The two must touch, every edge between them must be open, and the host
    /// must not be drawn.
    pub fn may_join(&self, host: &Space, squares: &[Square]) -> bool {
        let edges = squares.iter().flat_map(|square| square.edges());
        let mut seam = edges.filter(|edge| host.contains(edge.beyond())).peekable();
        !host.is_drawn && seam.peek().is_some() && seam.all(|edge| self.is_open(edge))
    }

    /// Whether a pin or an attic's eaves lie between two squares of a rectangle, so that the rectangle cannot be one room.
    pub fn is_parted(&self, rect: Rect) -> bool {
        let parts = |edge: Edge| {
            rect.contains(edge.beyond())
                && (self.pin(edge).is_some() || !self.plan.massing.has_headroom(self.storey, edge))
        };
        (self.is_drawn || self.has_attic) && rect.squares().flat_map(Square::edges).any(parts)
    }

    /// The squares that a way of full width could lead into from `squares`.
    pub fn opening_off(&self, squares: impl Iterator<Item = Square>) -> SquareSet {
        let ways = squares.flat_map(Square::edges).filter(|&edge| self.access(edge) <= Access::LandingEnd);
        self.set_of(ways.map(Edge::beyond))
    }

    /// The lengths of a rectangle's shorter and longer sides, in metres.
    pub fn sides(&self, rect: Rect) -> [f32; 2] {
        let x = rect.length(Axis::X);
        let z = rect.length(Axis::Z);
        [x.min(z) as f32 * self.scale.square, x.max(z) as f32 * self.scale.square]
    }

    /// The area of a number of squares, in square metres.
    pub fn area(&self, squares: usize) -> f32 {
        squares as f32 * self.scale.square * self.scale.square
    }

    /// The area of a space's floor that no stair takes, in square metres.
    pub fn area_off_stairs(&self, space: &Space) -> f32 {
        self.area(space.squares.iter().filter(|&&square| self.stair_at(square).is_none()).count())
    }

    /// Whether a door from the street or from a porch opens into a space.
    pub fn has_door_into(&self, space: &Space) -> bool {
        self.doors_here().iter().any(|door| space.contains(door.square))
    }

    /// Whether the layout may put a window on an edge.
    pub fn may_glaze(&self, edge: Edge) -> bool {
        let Self { plan, storey, .. } = *self;
        let is_beside_flight = |stair: &Stair| storey < stair.highest && stair.rises_along(edge.side);
        storey >= 0
            && plan.massing.is_outer(storey, edge)
            && (!plan.massing.is_under_slope(storey, edge.square) || self.has_room_for_dormer(edge))
            && !self.blind.contains(&edge)
            && !self.doors_here().contains(&edge)
            && self.pin(edge).is_none_or(|pin| pin == PinKind::Window)
            && !plan.chimneys.contains(&edge.beyond())
            && !self.stair_at(edge.square).is_some_and(is_beside_flight)
            && !plan.sockets.iter().any(|socket| (socket.storey, socket.edge) == (storey, edge))
    }

    /// Whether an edge may have a window that no lower roof can cover. Except in the `rows` layout, the eaves of
    /// lower roofs to either side count too.
    pub fn has_daylight(&self, edge: Edge) -> bool {
        let massing = &self.plan.massing;
        let beyond = edge.beyond();
        let is_under = |square: Square| {
            massing.top_wing(square).is_some_and(|wing| wing.roof != RoofShape::Terrace && wing.storeys <= self.storey)
        };
        let is_lower = |side| is_under(beyond.beside(side));
        let has_eaves = || is_lower(edge.side.previous()) || is_lower(edge.side.next());
        !is_under(beyond) && self.may_glaze(edge) && !(self.plan.inside.layout != LayoutKind::Rows && has_eaves())
    }

    /// The squares that have daylight on some side.
    pub fn lit(&self) -> &SquareSet {
        let is_lit = |square: &Square| {
            square.edges().into_iter().any(|edge| !self.floor.contains(edge.beyond()) && self.has_daylight(edge))
        };
        self.lit.get_or_init(|| self.set_of(self.floor.iter().filter(is_lit)))
    }

    /// The spaces that the drawing and the stairs fix, and the squares that are still unassigned.
    pub fn fixed_spaces(&self) -> (Vec<Space>, SquareSet) {
        let inside = &self.plan.inside;
        let mut unassigned = self.floor.clone();
        let mut drawn = SortedMap::<char, Space>::new();
        let letters = inside.floors.get(&self.storey).into_iter().flat_map(|drawing| &drawing.letters);
        for (&square, &letter) in letters.filter(|&(&square, _)| self.floor.contains(square)) {
            let drawn_kind = inside.drawn_kind(self.storey, square);
            let blank = Space::new(SpaceRole::Room, []);
            drawn.entry(letter).or_insert(Space { drawn_kind, is_drawn: true, ..blank }).squares.push(square);
            unassigned.remove(square);
        }
        let mut spaces = Vec::new();
        for stair in self.stairs_here() {
            let letter = stair.hall_squares().find_map(|square| inside.letter(self.storey, square));
            let undrawn = stair.hall_squares().filter(|&square| unassigned.remove(square));
            match letter.and_then(|letter| drawn.get_mut(&letter)) {
                Some(space) => {
                    space.role = SpaceRole::Hall;
                    space.annex(undrawn);
                }
                None => spaces.push(Space::new(SpaceRole::Hall, undrawn)),
            }
        }
        spaces.extend(drawn.into_values());
        self.add_tall_rooms(&mut spaces, &mut unassigned);
        (spaces, unassigned)
    }

    /// Whether a square is on the floor of a tall wing.
    pub fn is_tall(&self, square: Square) -> bool {
        let massing = &self.plan.massing;
        let wing = massing.wing_at(self.storey, square).map(|index| &massing.wings()[index]);
        wing.is_some_and(|wing| wing.is_tall && wing.lowest == self.storey)
    }

    /// Makes one room of the unassigned floor of tall wings that touch. A stair that stands in them is in the same room.
    fn add_tall_rooms(&self, spaces: &mut Vec<Space>, unassigned: &mut SquareSet) {
        let is_tall = |square: Square| self.is_tall(square);
        let wings = self.plan.wings.iter().filter(|wing| wing.is_tall && wing.lowest == self.storey);
        let squares = wings.flat_map(|wing| wing.rect.squares());
        for island in self.set_of(squares.filter(|&square| is_tall(square) && unassigned.remove(square))).islands() {
            let is_joined = |hall: &&mut Space| {
                let touches = hall.edges().any(|edge| island.contains(edge.beyond()) && self.is_open(edge));
                hall.role != SpaceRole::Room
                    && touches
                    && hall.squares.iter().copied().any(is_tall)
                    && hall.drawn_kind.is_none()
            };
            match spaces.iter_mut().find(is_joined) {
                Some(hall) => {
                    hall.annex(island.iter());
                    hall.role = SpaceRole::Business;
                    hall.is_drawn = true;
                }
                None => spaces.push(Space { is_drawn: true, ..Space::new(SpaceRole::Business, island.iter()) }),
            }
        }
    }

    /// The programme's rules for this storey, if the layout follows a programme.
    pub fn rules(&self) -> impl Iterator<Item = &'a RoomRule> + Clone + use<'a> {
        let Self { plan, storey, .. } = *self;
        plan.inside.programme.iter().flat_map(move |programme| programme.rules_on(storey, plan.massing.tallest()))
    }

    /// The storey's porches, balconies and terraces. Open squares that touch are one room.
    pub fn open_spaces(&self) -> Vec<Space> {
        let Self { plan, storey, .. } = *self;
        let massing = &plan.massing;
        let open = massing
            .bounds
            .squares()
            .filter(|&square| massing.fill(storey, square) == Fill::Open && !massing.is_void(storey, square));
        let space = |island: SquareSet| {
            let is_over_room =
                |square: Square| massing.is_terrace(storey, square) && massing.is_indoors(storey - 1, square);
            let usual = match storey {
                0 => RoomKind::Porch,
                _ if island.iter().any(is_over_room) => RoomKind::Terrace,
                _ => RoomKind::Balcony,
            };
            let drawn = island.iter().find_map(|square| plan.inside.drawn_kind(storey, square));
            let listed = self.rules().find(|rule| rule.form == Form::Open).map(|rule| rule.kind);
            Space {
                drawn_kind: drawn.or(listed).or(Some(usual)),
                is_drawn: true,
                ..Space::new(SpaceRole::Open, island.iter())
            }
        };
        self.set_of(open).islands().map(space).collect()
    }
}
