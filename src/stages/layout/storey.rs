//! What is fixed about one storey before its rooms are chosen, and the questions that the other steps ask of it.

use std::cell::OnceCell;

use super::input::{AvoidedChoices, LayoutInput};
use super::space::{Space, SpaceRole};
use super::stairs::{Access, access, covering};
use super::{Scale, Stair};
use crate::input::plan::{LayoutKind, PinKind, Plan};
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
    /// The house's street doors, even if this is not the ground floor.
    pub street_doors: &'a [Edge],
    pub avoided: &'a AvoidedChoices,
    /// All the squares of this storey.
    pub floor: SquareSet,
    /// The squares that are kept for a hearth: those under a chimney, on the ground floor only.
    pub hearths: SquareSet,
    /// Whether the designer has drawn or pinned anything on this storey.
    is_drawn: bool,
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

    /// The street doors on this storey. Only the ground floor has any.
    pub fn doors_here(&self) -> &[Edge] {
        if self.storey == 0 { self.street_doors } else { &[] }
    }

    pub fn stair_at(&self, square: Square) -> Option<&Stair> {
        covering(self.stairs, self.storey, square)
    }

    pub fn access(&self, edge: Edge) -> Access {
        access(self.stairs, self.storey, edge)
    }

    /// The wall or opening that the designer has fixed on an edge, if any.
    pub fn pin(&self, edge: Edge) -> Option<PinKind> {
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

    /// Whether a pin lies between two squares of a rectangle, so that the rectangle cannot be one room.
    pub fn is_parted(&self, rect: Rect) -> bool {
        let parts = |edge: Edge| rect.contains(edge.beyond()) && self.pin(edge).is_some();
        self.is_drawn && rect.squares().flat_map(Square::edges).any(parts)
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

    /// Whether the layout may put a window on an edge.
    pub fn may_glaze(&self, edge: Edge) -> bool {
        let Self { plan, storey, .. } = *self;
        let is_beside_flight = |stair: &Stair| storey < stair.highest && stair.rises_along(edge.side);
        storey >= 0
            && plan.massing.is_outer(storey, edge)
            && !self.blind.contains(&edge)
            && !self.doors_here().contains(&edge)
            && self.pin(edge).is_none_or(|pin| pin == PinKind::Window)
            && !plan.chimneys.contains(&edge.beyond())
            && !self.stair_at(edge.square).is_some_and(is_beside_flight)
            && !plan.sockets.iter().any(|socket| (socket.storey, socket.edge) == (storey, edge))
    }

    /// Whether an edge may have a window that no lower roof can cover. In a dwelling, the eaves of lower roofs to
    /// either side count too.
    pub fn has_daylight(&self, edge: Edge) -> bool {
        let massing = &self.plan.massing;
        let beyond = edge.beyond();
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

    /// The spaces that the drawing and the stairs fix, and the squares that are still unassigned.
    pub fn fixed_spaces(&self) -> (Vec<Space>, SquareSet) {
        let inside = &self.plan.inside;
        let mut unassigned = self.floor.clone();
        let mut drawn = SortedMap::<char, Space>::new();
        for (&square, &letter) in inside.floors.get(&self.storey).into_iter().flat_map(|drawing| &drawing.letters) {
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
        (spaces, unassigned)
    }
}
