//! A ground tile's navigation mesh, with the links that a search follows.

use glam::Vec3;

use crate::format::cell::CELL_SIZE;
use crate::format::sidecar::TileNavmesh;

/// One of the four sides of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Border {
    West,
    East,
    North,
    South,
}

impl Border {
    /// The steps along x and z to the tile beyond this side.
    pub fn offset(self) -> [i8; 2] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]][self as usize]
    }

    pub fn opposite(self) -> Self {
        [Self::East, Self::West, Self::South, Self::North][self as usize]
    }

    /// The side that an edge lies on, if any, with the bits of the coordinate at which the edge starts along that side.
    /// The bake gives the edges of neighbouring tiles exactly the same ends.
    fn of([from, to]: [Vec3; 2]) -> Option<(Self, u32)> {
        let far = CELL_SIZE as f32;
        let sides = [(Self::West, 0, 0.0), (Self::East, 0, far), (Self::North, 2, 0.0), (Self::South, 2, far)];
        let (border, axis, _) = sides.into_iter().find(|&(_, axis, line)| from[axis] == line && to[axis] == line)?;
        Some((border, from.min(to)[2 - axis].to_bits()))
    }
}

/// What lies on the other side of a triangle's edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Across {
    /// An obstacle, or the mesh of a house.
    Nothing,
    /// The triangle with this index in the same tile.
    Triangle(u32),
    /// The next tile. The number identifies the edge along that side, in both tiles.
    Tile(Border, u32),
}

pub struct GroundMesh {
    pub data: TileNavmesh,
    /// For each triangle, what lies across the edge from each corner to the next.
    pub links: Vec<[Across; 3]>,
    /// The triangle behind each edge on the tile's sides, sorted by side and edge.
    pub border_edges: Vec<((Border, u32), u32)>,
    /// For each triangle, its island: the lowest index among the triangles that it is joined to within the tile.
    pub islands: Vec<u32>,
}

impl GroundMesh {
    pub fn new(data: TileNavmesh) -> Self {
        let edges_of = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a]];
        let numbered = data.triangles.iter().zip(0..);
        let mut owners: Vec<([u32; 2], u32)> =
            numbered.flat_map(|(corners, triangle)| edges_of(corners).map(|edge| (edge, triangle))).collect();
        owners.sort_unstable();

        let mut border_edges = Vec::new();
        let mut links = Vec::with_capacity(data.triangles.len());
        for (corners, triangle) in data.triangles.iter().zip(0..) {
            links.push(edges_of(corners).map(|[from, to]| {
                if let Ok(twin) = owners.binary_search_by_key(&[to, from], |&(edge, _)| edge) {
                    return Across::Triangle(owners[twin].1);
                }
                let ends = [from, to].map(|vertex| data.vertices[vertex as usize]);
                let Some((border, edge)) = Border::of(ends) else { return Across::Nothing };
                border_edges.push(((border, edge), triangle));
                Across::Tile(border, edge)
            }));
        }
        border_edges.sort_unstable();
        Self { islands: islands(&links), data, links, border_edges }
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.data.triangles[triangle].map(|vertex| self.data.vertices[vertex as usize])
    }

    /// The triangle behind an edge on one of the tile's sides.
    pub fn behind(&self, border: Border, edge: u32) -> Option<usize> {
        let index = self.border_edges.binary_search_by_key(&(border, edge), |&(key, _)| key).ok()?;
        Some(self.border_edges[index].1 as usize)
    }
}

fn islands(links: &[[Across; 3]]) -> Vec<u32> {
    const UNSEEN: u32 = u32::MAX;
    let mut islands = vec![UNSEEN; links.len()];
    let mut pending = Vec::new();
    for first in 0..links.len() as u32 {
        pending.push(first);
        while let Some(triangle) = pending.pop() {
            if islands[triangle as usize] == UNSEEN {
                islands[triangle as usize] = first;
                for link in links[triangle as usize] {
                    if let Across::Triangle(next) = link {
                        pending.push(next);
                    }
                }
            }
        }
    }
    islands
}
