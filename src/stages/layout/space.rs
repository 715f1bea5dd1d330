//! Rooms while a storey is being divided, before they have their kinds.

use crate::input::plan::RoomKind;
use crate::support::grid::{Edge, Square};

/// A room that has no kind yet, unless it was drawn with one.
#[derive(Clone, Debug)]
pub struct Space {
    /// The space's squares, sorted into reading order.
    pub squares: Vec<Square>,
    pub role: SpaceRole,
    pub drawn_kind: Option<RoomKind>,
    /// Whether the plan fixes the space's shape, so that the layout must not add other rooms to it.
    pub is_drawn: bool,
}

/// The part that a space plays in getting about the house.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpaceRole {
    /// The space round a stair, or inside the street door.
    Hall,
    Corridor,
    /// A storey's main room, such as a shop's sales floor or a tall room. Other rooms may open off it.
    Business,
    Room,
    /// A porch, a balcony or a terrace.
    Open,
}

impl Space {
    pub fn new(role: SpaceRole, squares: impl IntoIterator<Item = Square>) -> Self {
        let mut space = Self { squares: Vec::new(), role, drawn_kind: None, is_drawn: false };
        space.annex(squares);
        space
    }

    /// Adds squares to the space.
    pub fn annex(&mut self, squares: impl IntoIterator<Item = Square>) {
        self.squares.extend(squares);
        self.squares.sort();
    }

    pub fn contains(&self, square: Square) -> bool {
        self.squares.binary_search(&square).is_ok()
    }

    /// Whether this is a hub: a space that other rooms should open off, such as a hall or a corridor.
    pub fn is_hub(&self) -> bool {
        !matches!(self.role, SpaceRole::Room | SpaceRole::Open) || self.drawn_kind.is_some_and(RoomKind::is_circulation)
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.squares.iter().flat_map(|square| square.edges())
    }
}

/// Each square of the spaces, with the index of the space that it is in.
pub fn owners(spaces: &[Space]) -> impl Iterator<Item = (Square, usize)> {
    spaces.iter().enumerate().flat_map(|(index, space)| space.squares.iter().map(move |&square| (square, index)))
}

/// The squares of the spaces that other rooms should open off.
pub fn hubs(spaces: &[Space]) -> impl Iterator<Item = Square> {
    spaces.iter().filter(|space| space.is_hub()).flat_map(|space| space.squares.iter().copied())
}
