//! One storey while it is being laid out.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::stairs::{Access, access, covering};
use super::{Scale, Stair};
use crate::input::plan::{LayoutKind, PinKind, Plan, RoomKind};
use crate::support::grid::{Axis, Edge, Rect, Square, SquareSet, Storey};

/// All that a layout is made from.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub plan: &'a Plan,
    /// The outer walls that face another house.
    pub blind: &'a BTreeSet<Edge>,
    pub scale: Scale,
    /// The wall for the door of a plan that gives none. `None` leaves that to the layout.
    pub door: Option<Edge>,
    pub avoided: &'a Avoided,
}

/// The choices that an earlier layout of the same plan made, and that the body could not walk.
#[derive(Clone, Debug, Default)]
pub struct Avoided {
    pub stairs: Vec<Stair>,
    /// Each by its shared edge.
    pub ways: BTreeSet<(Storey, Edge)>,
}

impl<'a> Brief<'a> {
    pub fn new(plan: &'a Plan, blind: &'a BTreeSet<Edge>, scale: Scale) -> Self {
        static NOTHING: Avoided = Avoided { stairs: Vec::new(), ways: BTreeSet::new() };
        Self { plan, blind, scale, door: None, avoided: &NOTHING }
    }

    pub fn floor(self, storey: Storey) -> SquareSet {
        SquareSet::within(self.plan.massing.bounds, self.plan.massing.squares(storey))
    }
}

/// What is settled before its rooms are.
pub struct Level<'a> {
    pub plan: &'a Plan,
    pub storey: Storey,
    pub blind: &'a BTreeSet<Edge>,
    pub scale: Scale,
    pub stairs: &'a [Stair],
    /// Of the house, whichever storey this is.
    pub street_doors: &'a [Edge],
    pub avoided: &'a Avoided,
    pub floor: SquareSet,
    pub hearths: SquareSet,
    /// Whether the designer has drawn or pinned anything on this storey.
    is_drawn: bool,
    lit: OnceCell<SquareSet>,
}

/// A room that has no kind yet, unless it was drawn with one.
#[derive(Clone, Debug)]
pub struct Space {
    /// As text is read.
    pub squares: Vec<Square>,
    pub role: Role,
    pub drawn_kind: Option<RoomKind>,
    pub is_drawn: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Round a stair, or inside the street door.
    Hall,
    Corridor,
    /// Where a business is done. The street door opens on it, and other rooms may.
    Business,
    Room,
}

impl Space {
    pub fn new(role: Role, squares: impl IntoIterator<Item = Square>) -> Self {
        let mut space = Self { squares: Vec::new(), role, drawn_kind: None, is_drawn: false };
        space.annex(squares);
        space
    }

    pub fn annex(&mut self, squares: impl IntoIterator<Item = Square>) {
        self.squares.extend(squares);
        self.squares.sort();
    }

    pub fn contains(&self, square: Square) -> bool {
        self.squares.binary_search(&square).is_ok()
    }

    /// Other rooms should open off it.
    pub fn is_hub(&self) -> bool {
        self.role != Role::Room || self.drawn_kind.is_some_and(RoomKind::is_way)
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.squares.iter().flat_map(|square| square.edges())
    }
}

/// Each square of the spaces, with the index of its own.
pub fn owners(spaces: &[Space]) -> impl Iterator<Item = (Square, usize)> {
    spaces.iter().enumerate().flat_map(|(index, space)| space.squares.iter().map(move |&square| (square, index)))
}

/// The squares of the spaces that other rooms should open off.
pub fn hubs(spaces: &[Space]) -> impl Iterator<Item = Square> {
    spaces.iter().filter(|space| space.is_hub()).flat_map(|space| space.squares.iter().copied())
}

impl<'a> Level<'a> {
    pub fn new(brief: Brief<'a>, storey: Storey, stairs: &'a [Stair], street_doors: &'a [Edge]) -> Self {
        let Brief { plan, blind, scale, avoided, .. } = brief;
        Self {
            plan,
            storey,
            blind,
            scale,
            stairs,
            street_doors,
            avoided,
            floor: brief.floor(storey),
            hearths: SquareSet::within(plan.massing.bounds, plan.chimneys.iter().copied().filter(|_| storey == 0)),
            is_drawn: plan.inside.floors.contains_key(&storey),
            lit: OnceCell::new(),
        }
    }

    pub fn set_of(&self, squares: impl IntoIterator<Item = Square>) -> SquareSet {
        SquareSet::within(self.plan.massing.bounds, squares)
    }

    pub fn own_stairs(&self) -> impl Iterator<Item = Stair> {
        self.stairs.iter().copied().filter(|stair| stair.serves(self.storey))
    }

    pub fn own_doors(&self) -> &[Edge] {
        if self.storey == 0 { self.street_doors } else { &[] }
    }

    pub fn stair_at(&self, square: Square) -> Option<&Stair> {
        covering(self.stairs, self.storey, square)
    }

    pub fn access(&self, edge: Edge) -> Access {
        access(self.stairs, self.storey, edge)
    }

    pub fn pin(&self, edge: Edge) -> Option<PinKind> {
        if self.is_drawn { self.plan.inside.pin(self.storey, edge).map(|pin| pin.kind) } else { None }
    }

    /// Whether no pin or flight needs a wall there.
    pub fn is_open(&self, edge: Edge) -> bool {
        self.access(edge) <= Access::LandingEnd && self.pin(edge).is_none()
    }

    /// They must touch, and be open to each other wherever they do.
    pub fn may_join(&self, host: &Space, squares: &[Square]) -> bool {
        let edges = squares.iter().flat_map(|square| square.edges());
        let mut seam = edges.filter(|edge| host.contains(edge.beyond())).peekable();
        !host.is_drawn && seam.peek().is_some() && seam.all(|edge| self.is_open(edge))
    }

    /// Whether a pin lies between two of its squares, so that it cannot be one room.
    pub fn is_parted(&self, rect: Rect) -> bool {
        let parts = |edge: Edge| rect.contains(edge.beyond()) && self.pin(edge).is_some();
        self.is_drawn && rect.squares().flat_map(Square::edges).any(parts)
    }

    /// The squares that a good way could lead into from these.
    pub fn opening_off(&self, squares: impl Iterator<Item = Square>) -> SquareSet {
        let ways = squares.flat_map(Square::edges).filter(|&edge| self.access(edge) <= Access::LandingEnd);
        self.set_of(ways.map(Edge::beyond))
    }

    /// Metres: the shorter, and the longer.
    pub fn sides(&self, rect: Rect) -> [f32; 2] {
        let (x, z) = (rect.length(Axis::X), rect.length(Axis::Z));
        [x.min(z) as f32 * self.scale.square, x.max(z) as f32 * self.scale.square]
    }

    /// Square metres.
    pub fn area(&self, squares: usize) -> f32 {
        squares as f32 * self.scale.square * self.scale.square
    }

    /// Whether the layout may put a window there.
    pub fn may_glaze(&self, edge: Edge) -> bool {
        let Self { plan, storey, .. } = *self;
        let is_beside_flight = |stair: &Stair| storey < stair.highest && edge.side == stair.hall.opposite();
        storey >= 0
            && plan.massing.is_outer(storey, edge)
            && !self.blind.contains(&edge)
            && !self.own_doors().contains(&edge)
            && self.pin(edge).is_none_or(|pin| pin == PinKind::Window)
            && !plan.chimneys.contains(&edge.beyond())
            && !self.stair_at(edge.square).is_some_and(is_beside_flight)
            && !plan.sockets.iter().any(|socket| (socket.storey, socket.edge) == (storey, edge))
    }

    /// No lower roof can cover a window there. A dwelling minds the eaves to either side, too.
    pub fn has_daylight(&self, edge: Edge) -> bool {
        let (massing, beyond) = (&self.plan.massing, edge.beyond());
        let is_lower = |side| (1..=self.storey).contains(&massing.storeys(beyond.beside(side)));
        let has_eaves = || is_lower(edge.side.previous()) || is_lower(edge.side.next());
        !massing.has(0, beyond)
            && self.may_glaze(edge)
            && !(self.plan.inside.layout == LayoutKind::Dwelling && has_eaves())
    }

    /// The squares that have daylight on some side.
    pub fn lit(&self) -> &SquareSet {
        let is_lit = |square: &Square| {
            square.edges().into_iter().any(|edge| !self.floor.contains(edge.beyond()) && self.has_daylight(edge))
        };
        self.lit.get_or_init(|| self.set_of(self.floor.iter().filter(is_lit)))
    }

    /// The rooms that the drawing and the stairs fix, and the squares that are left.
    pub fn fixed_spaces(&self) -> (Vec<Space>, SquareSet) {
        let (inside, mut left) = (&self.plan.inside, self.floor.clone());
        let mut drawn = BTreeMap::<char, Space>::new();
        for (&square, &letter) in inside.floors.get(&self.storey).into_iter().flat_map(|drawing| &drawing.letters) {
            let (drawn_kind, blank) = (inside.drawn_kind(self.storey, square), Space::new(Role::Room, []));
            drawn.entry(letter).or_insert(Space { drawn_kind, is_drawn: true, ..blank }).squares.push(square);
            left.remove(square);
        }
        let mut spaces = Vec::new();
        for stair in self.own_stairs() {
            let letter = stair.hall_squares().find_map(|square| inside.letter(self.storey, square));
            let undrawn = stair.hall_squares().filter(|&square| left.remove(square));
            match letter.and_then(|letter| drawn.get_mut(&letter)) {
                Some(space) => {
                    space.role = Role::Hall;
                    space.annex(undrawn);
                }
                None => spaces.push(Space::new(Role::Hall, undrawn)),
            }
        }
        spaces.extend(drawn.into_values());
        (spaces, left)
    }
}
