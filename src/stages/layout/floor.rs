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
    /// A railing between a floor and a void.
    Rail,
}

impl Boundary {
    /// Whether a body can go through: a way is a passage or a door.
    pub fn is_way(self) -> bool {
        matches!(self, Self::Passage | Self::Door(_))
    }
}

/// How a door is hung.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swing {
    /// The square that the leaf sweeps. No other leaf and no stair is in it.
    pub into: Square,
    /// The end of the opening that the hinge is at.
    pub hinge: Side,
    pub is_locked: bool,
}

/// A [`Boundary`] in few bytes, since every square stores two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
enum PackedBoundary {
    Wall,
    Window,
    Passage,
    Door {
        swings_beyond: bool,
        hinge: Side,
        is_locked: bool,
    },
    Rail,
    /// A wall that stands even if both its sides are in one room.
    FreeWall,
}

impl PackedBoundary {
    fn new(shared: Edge, boundary: Boundary) -> Self {
        match boundary {
            Boundary::Wall => Self::Wall,
            Boundary::Rail => Self::Rail,
            Boundary::Window => Self::Window,
            Boundary::Passage => Self::Passage,
            Boundary::Door(Swing { into, hinge, is_locked }) => {
                Self::Door { swings_beyond: into != shared.square, hinge, is_locked }
            }
        }
    }

    fn unpacked(self, shared: Edge) -> Boundary {
        match self {
            Self::Wall | Self::FreeWall => Boundary::Wall,
            Self::Rail => Boundary::Rail,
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
struct PackedSquare {
    room: Option<u16>,
    /// The boundaries to the south and the east, which are the sides that [`Edge::shared`] names.
    edges: [PackedBoundary; 2],
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Floor {
    /// The storey's squares, with an extra row to the north and column to the west that store the outer walls there.
    grid: SquareMap<PackedSquare>,
}

impl Floor {
    /// A floor with these rooms, and a wall on every edge of each room.
    pub(super) fn new(bounds: Rect, rooms: impl Iterator<Item = (Square, RoomIndex)>) -> Self {
        let bounds = Rect { min: bounds.grown(1).min, ..bounds };
        let mut grid = SquareMap::filled(bounds, PackedSquare { room: None, edges: [PackedBoundary::Wall; 2] });
        for (square, RoomIndex(room)) in rooms {
            grid[square].room = Some(room.try_into().expect("no house has so many squares"));
        }
        Self { grid }
    }

    /// The room that a square is in. A void is in the room under it.
    pub fn room(&self, square: Square) -> Option<RoomIndex> {
        self.grid.get(square)?.room.map(|room| RoomIndex(room.into()))
    }

    pub fn squares(&self) -> impl Iterator<Item = (Square, RoomIndex)> {
        self.grid.iter().filter_map(|(square, entry)| Some((square, RoomIndex(entry.room?.into()))))
    }

    /// What stands on an edge. Returns `None` if both its sides are in one room, or both are outdoors.
    pub fn boundary(&self, edge: Edge) -> Option<Boundary> {
        let shared = edge.shared();
        let packed = self.grid.get(shared.square)?.edges[shared.side as usize];
        let divides = self.room(edge.square) != self.room(edge.beyond());
        (divides || packed == PackedBoundary::FreeWall).then(|| packed.unpacked(shared))
    }

    /// Whether a wall stands on an edge, with or without an opening in it. A rail is not a wall.
    pub(crate) fn has_wall(&self, edge: Edge) -> bool {
        self.boundary(edge).is_some_and(|boundary| boundary != Boundary::Rail)
    }

    /// Every window, passage, door and rail, each listed once.
    pub fn openings(&self) -> impl Iterator<Item = (Edge, Boundary)> {
        let edges = self.grid.iter().flat_map(|(square, PackedSquare { edges: [south, east], .. })| {
            [(square.edge(Side::South), south), (square.edge(Side::East), east)]
        });
        edges
            .filter(|&(_, packed)| !matches!(packed, PackedBoundary::Wall | PackedBoundary::FreeWall))
            .map(|(edge, packed)| (edge, packed.unpacked(edge)))
    }

    /// Whether a door's leaf swings into this square.
    pub fn is_swept(&self, square: Square) -> bool {
        self.doors_into(square).next().is_some()
    }

    /// The edges of a square whose doors swing into it.
    pub fn doors_into(&self, square: Square) -> impl Iterator<Item = Edge> {
        let swings_in =
            move |&edge: &Edge| matches!(self.boundary(edge), Some(Boundary::Door(swing)) if swing.into == square);
        square.edges().into_iter().filter(swings_in)
    }

    /// Stands a wall on an edge that has one room on both sides, as a stair in that room needs behind its flights.
    pub(super) fn add_free_wall(&mut self, edge: Edge) {
        let shared = edge.shared();
        self.grid[shared.square].edges[shared.side as usize] = PackedBoundary::FreeWall;
    }

    pub(super) fn set(&mut self, edge: Edge, boundary: Boundary) {
        let shared = edge.shared();
        self.grid[shared.square].edges[shared.side as usize] = PackedBoundary::new(shared, boundary);
    }
}
