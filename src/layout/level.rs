//! One storey while it is being laid out.

use std::collections::{BTreeMap, BTreeSet};

use super::stairs::{Access, access, covering};
use super::{Scale, Stair};
use crate::grid::{Edge, Square, Storey};
use crate::plan::{LayoutKind, PinKind, Plan, RoomKind};

/// What is settled before its rooms are.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub plan: &'a Plan,
    pub storey: Storey,
    pub blind: &'a BTreeSet<Edge>,
    pub scale: Scale,
    pub stairs: &'a [Stair],
    /// Of the house, whichever storey this is.
    pub street_doors: &'a [Edge],
}

/// A room that has no kind yet, unless it was drawn with one.
#[derive(Clone, Debug)]
pub struct Space {
    pub squares: BTreeSet<Square>,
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
    pub fn new(role: Role, squares: BTreeSet<Square>) -> Self {
        Self { squares, role, drawn_kind: None, is_drawn: false }
    }

    /// Other rooms should open off it.
    pub fn is_hub(&self) -> bool {
        self.role != Role::Room || self.drawn_kind.is_some_and(RoomKind::is_way)
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.squares.iter().flat_map(|square| square.edges())
    }
}

impl Level<'_> {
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
        self.plan.inside.pin(self.storey, edge).map(|pin| pin.kind)
    }

    pub fn has_hearth(&self, square: Square) -> bool {
        self.storey == 0 && self.plan.chimneys.contains(&square)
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
        let has_eaves = self.plan.inside.layout == LayoutKind::Dwelling
            && [edge.side.previous(), edge.side.next()].into_iter().any(is_lower);
        self.may_glaze(edge) && !massing.has(0, beyond) && !has_eaves
    }

    /// The rooms that the drawing and the stairs fix, and the squares that are left.
    pub fn fixed_spaces(&self) -> (Vec<Space>, BTreeSet<Square>) {
        let (inside, mut left) = (&self.plan.inside, self.plan.massing.floor(self.storey));
        let mut drawn = BTreeMap::<char, Space>::new();
        left.retain(|&square| {
            let Some(letter) = inside.letter(self.storey, square) else { return true };
            let (drawn_kind, blank) = (inside.drawn_kind(self.storey, square), Space::new(Role::Room, [].into()));
            drawn.entry(letter).or_insert(Space { drawn_kind, is_drawn: true, ..blank }).squares.insert(square);
            false
        });
        let mut spaces = Vec::new();
        for stair in self.own_stairs() {
            let letter = stair.hall_squares().find_map(|square| inside.letter(self.storey, square));
            let undrawn = stair.hall_squares().filter(|square| left.remove(square));
            match letter.and_then(|letter| drawn.get_mut(&letter)) {
                Some(space) => {
                    space.role = Role::Hall;
                    space.squares.extend(undrawn);
                }
                None => spaces.push(Space::new(Role::Hall, undrawn.collect())),
            }
        }
        spaces.extend(drawn.into_values());
        (spaces, left)
    }
}
