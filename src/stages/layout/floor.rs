//! One storey of a layout: the room in each square, and what stands on each edge.

use super::RoomIndex;
use crate::support::grid::{Edge, Rect, Side, Square, SquareMap};

/// What stands on an edge between two rooms, or between a room and the outdoors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    Wall,
    Window,
    Passage,
    Door(Swing),
}

impl Boundary {
    pub fn is_way(self) -> bool {
        matches!(self, Self::Passage | Self::Door(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swing {
    /// The square that the leaf sweeps. No other leaf and no stair is in it.
    pub into: Square,
    /// The end of the opening that the hinge is at.
    pub hinge: Side,
    pub is_locked: bool,
}

/// A [`Boundary`] in few bytes, since every square has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
enum Packed {
    Wall,
    Window,
    Passage,
    Door { swings_beyond: bool, hinge: Side, is_locked: bool },
}

impl Packed {
    fn new(shared: Edge, boundary: Boundary) -> Self {
        match boundary {
            Boundary::Wall => Self::Wall,
            Boundary::Window => Self::Window,
            Boundary::Passage => Self::Passage,
            Boundary::Door(Swing { into, hinge, is_locked }) => {
                Self::Door { swings_beyond: into != shared.square, hinge, is_locked }
            }
        }
    }

    fn unpacked(self, shared: Edge) -> Boundary {
        match self {
            Self::Wall => Boundary::Wall,
            Self::Window => Boundary::Window,
            Self::Passage => Boundary::Passage,
            Self::Door { swings_beyond, hinge, is_locked } => {
                let into = if swings_beyond { shared.beyond() } else { shared.square };
                Boundary::Door(Swing { into, hinge, is_locked })
            }
        }
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
struct Tile {
    room: Option<u16>,
    /// To the south and the east, which are the sides that [`Edge::shared`] names.
    edges: [Packed; 2],
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Floor {
    /// With a row of the outdoors to the north and the west, for the outer walls there.
    tiles: SquareMap<Tile>,
}

impl Floor {
    /// With a wall between any two rooms.
    pub(super) fn new(bounds: Rect, rooms: impl Iterator<Item = (Square, RoomIndex)>) -> Self {
        let bounds = Rect { min: bounds.grown(1).min, ..bounds };
        let mut tiles = SquareMap::filled(bounds, Tile { room: None, edges: [Packed::Wall; 2] });
        for (square, RoomIndex(room)) in rooms {
            tiles[square].room = Some(room.try_into().expect("no house has so many squares"));
        }
        Self { tiles }
    }

    pub fn room(&self, square: Square) -> Option<RoomIndex> {
        self.tiles.get(square)?.room.map(|room| RoomIndex(room.into()))
    }

    pub fn squares(&self) -> impl Iterator<Item = (Square, RoomIndex)> {
        self.tiles.iter().filter_map(|(square, tile)| Some((square, RoomIndex(tile.room?.into()))))
    }

    /// `None` inside a room, and outdoors.
    pub fn boundary(&self, edge: Edge) -> Option<Boundary> {
        let (divides, shared) = (self.room(edge.square) != self.room(edge.beyond()), edge.shared());
        divides.then(|| self.tiles[shared.square].edges[shared.side as usize].unpacked(shared))
    }

    /// Everything but walls, each edge once.
    pub fn openings(&self) -> impl Iterator<Item = (Edge, Boundary)> {
        let edges = self.tiles.iter().flat_map(|(square, Tile { edges: [south, east], .. })| {
            [(square.edge(Side::South), south), (square.edge(Side::East), east)]
        });
        edges.filter(|&(_, packed)| packed != Packed::Wall).map(|(edge, packed)| (edge, packed.unpacked(edge)))
    }

    pub fn is_swept(&self, square: Square) -> bool {
        square
            .edges()
            .iter()
            .any(|&edge| matches!(self.boundary(edge), Some(Boundary::Door(swing)) if swing.into == square))
    }

    pub(super) fn set(&mut self, edge: Edge, boundary: Boundary) {
        let shared = edge.shared();
        self.tiles[shared.square].edges[shared.side as usize] = Packed::new(shared, boundary);
    }
}
