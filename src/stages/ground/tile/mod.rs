//! Bakes one ground tile from its plan. Every position here is relative to the tile's origin.
//!
//! | module | job |
//! |---|---|
//! | `shapes` | unites and cuts polygons, in whole units |
//! | `tin` | triangulates the tile along given edges, and adds vertices until it follows the heights |
//! | `regions` | divides the tile among grass, paving, kerbs and the other surfaces |
//! | `finish`, `surface` | turn those regions into textured meshes |
//! | `standing` | makes the meshes, boxes, lamps and gameplay points of the props and the steps |
//! | `navmesh` | finds the ground where the body fits |

mod finish;
mod navmesh;
mod regions;
mod shapes;
mod standing;
mod surface;
mod tin;

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::plan::{StreetEdge, TilePlan};
use crate::format::json::tile::SurfaceRun;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{GroundSidecar, HeightSamples};
use crate::input::kit::{Kit, Level, MaterialId};
use crate::support::mesh::Mesh;
use regions::Regions;
use surface::SurfaceMesher;

/// The most triangles that a tile should have at `lod0`. A tile that would have more draws its props at `lod1`.
const TRIANGLE_BUDGET: usize = 25_000;

/// The triangles of one material.
pub type TileMesh = (MaterialId, Mesh);

/// One of a tile's two textured levels.
pub struct TileLevel {
    /// The surface to walk on.
    pub ground: Vec<TileMesh>,
    /// The props and the steps.
    pub props: Vec<TileMesh>,
}

impl TileLevel {
    pub fn meshes(&self) -> impl Iterator<Item = &TileMesh> {
        self.ground.iter().chain(&self.props)
    }

    pub fn triangles(&self) -> usize {
        self.meshes().map(|(_, mesh)| mesh.triangles.len()).sum()
    }
}

pub struct BakedTile<'p> {
    pub plan: &'p TilePlan,
    pub lod0: TileLevel,
    /// The surface of each run of the ground's triangles at `lod0`.
    pub surfaces: Vec<SurfaceRun>,
    pub lod1: TileLevel,
    /// The ground and the tall props as one mesh, which is coloured by its vertices alone.
    pub far: Mesh,
    /// The number of the first vertices of `far` that are the ground's.
    pub far_ground_vertices: usize,
    pub sidecar: GroundSidecar,
    /// A box round all that the tile draws.
    pub bounds: Aabb,
}

impl<'p> BakedTile<'p> {
    pub fn new(plan: &'p TilePlan, kit: &Kit) -> Self {
        let regions = Regions::new(plan);
        let mesher = SurfaceMesher::new(plan, &regions, kit);
        let (ground, surfaces) = mesher.near();
        let mut lod0 = TileLevel { ground, props: standing::meshes(plan, kit, Level::Lod0) };
        if lod0.triangles() + standing::tread_triangles(plan) > TRIANGLE_BUDGET {
            lod0.props = standing::meshes(plan, kit, Level::Lod1);
        }
        standing::add_treads(plan, kit, &mut lod0.props);
        let (ground, mut far) = mesher.distant();
        let lod1 = TileLevel { ground, props: standing::meshes(plan, kit, Level::Lod1) };
        let far_ground_vertices = far.vertices.len();
        far.append(&standing::far_mesh(plan, kit));

        let samples = plan.heights.samples();
        let heights = HeightSamples { origin: samples.origin - plan.id.origin().xz().as_vec2(), ..samples.clone() };
        let sidecar = GroundSidecar {
            id: plan.id,
            heights,
            props: standing::records(plan, kit),
            navmesh: navmesh::build(plan),
            probes: None,
        };
        let meshes = lod0.meshes().chain(lod1.meshes()).map(|(_, mesh)| mesh).chain([&far]);
        let corner = Vec3::Y * samples.heights[0];
        let bounds = meshes.map(Mesh::bounds).reduce(Aabb::union).filter(|bounds| !bounds.is_empty());
        Self {
            plan,
            lod0,
            surfaces,
            lod1,
            far,
            far_ground_vertices,
            sidecar,
            bounds: bounds.unwrap_or(Aabb::new(corner, corner)),
        }
    }

    /// The plans' areas as far as they show on the tile, with rings that are relative to its origin.
    pub fn areas(&self) -> impl Iterator<Item = (&str, Vec<Vec<DVec2>>)> {
        let in_metres = |contour: shapes::Contour| contour.into_iter().map(shapes::to_metres).collect();
        let shown = regions::areas(self.plan).into_iter().filter(|(_, contours)| !contours.is_empty());
        shown.map(move |(surface, contours)| (surface, contours.into_iter().map(in_metres).collect()))
    }

    /// The street edges that the tile's navigation mesh does not have.
    pub fn missing_edges(&self) -> Vec<StreetEdge> {
        navmesh::missing_edges(self.plan, &self.sidecar.navmesh).into_iter().cloned().collect()
    }
}
