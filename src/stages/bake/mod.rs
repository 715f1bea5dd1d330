//! Turns a house's placed members into what a cell's files hold: triangles at each level, rooms, portals and BSP trees.
//!
//! [`BakedHouse::new`] bakes one house in the house's frame. [`BakedCell::new`] then gathers the houses of a cell.

mod batches;
mod bsp;
mod budget;
mod colliders;
mod colors;
mod coplanar;
mod edge_collapse;
mod far;
mod hidden;
mod instances;
mod level;
mod outlines;
mod placed_models;
mod portals;
mod pvs;
mod ranges;
mod rooms;
mod surfaces;
mod visibility;

pub use batches::{BatchMesh, Batches, MeshRole, VertexTag, merged};
pub use budget::Deviation;
pub use far::FarBlock;
pub use instances::{InstanceBatch, instances};
pub use outlines::{cover, outline};
pub use placed_models::PlacedModel;

use crate::format::cell::CellId;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{Head, HouseNavmesh, Navmesh, Pane, RoomId, Sidecar};
use crate::input::kit::{Kit, Level, Model};
use crate::input::options::{Mode, Options};
use crate::stages::assemble::Assembly;
use crate::stages::layout::{Layout, RoomIndex};
use crate::stages::lod::{Chart, Panel};
use crate::stages::site::Site;
use crate::stages::walk::WalkedHouse;

use colliders::Collider;
use colors::HouseColors;
use level::LevelMesher;
use surfaces::Surface;

/// One house's triangles and collision boxes, in the house's frame.
pub struct BakedHouse<'a> {
    pub site: &'a Site,
    pub layout: Layout,
    pub assembly: Assembly<'a>,
    /// The assembly's collision boxes, after those that are flush have been joined.
    pub colliders: Vec<Collider<'a>>,
    pub panes: Vec<Pane>,
    pub colors: HouseColors,
    /// The navigation mesh. Its room and door indices start at 0 for this house.
    navmesh: HouseNavmesh,
    /// The index of the house's first room among the rooms of its cell.
    first_room: usize,
    /// The models that are drawn at `lod0`, `lod1` and `lod2`.
    pub placed_models: [Vec<PlacedModel<'a>>; 3],
    /// The model of each door's leaf, in the order of the assembly's doors.
    pub leaves: Vec<&'a Model>,
    /// How far the triangle budget moved the house's surface from the artist's models.
    pub error: Deviation,
    /// The finished triangles of `lod0`, `lod1` and `lod2`.
    pub levels: [Vec<Surface>; 3],
    /// The house's facets of the far block, each with its painted texture.
    far: Vec<(Panel, Chart)>,
    /// The bounds of the triangles in `levels`, in the cell's frame.
    drawn_bounds: Aabb,
}

impl<'a> BakedHouse<'a> {
    pub fn new(site: &'a Site, house: WalkedHouse<'a>, kit: &Kit, options: &Options) -> Self {
        let WalkedHouse { layout, assembly, navmesh, .. } = house;
        let colors = HouseColors::new(&site.plan, &layout, &assembly, &kit.palette);
        let mesher = LevelMesher { plan: &site.plan, colors: &colors, kit, mode: options.mode };
        let (lod0, lod0_surfaces) = mesher.lod0(&assembly, options.budget);
        let lod1 = placed_models::distant(Level::Lod1, &assembly, &lod0.models);
        let lod2 = placed_models::distant(Level::Lod2, &assembly, &lod0.models);
        let levels = [lod0_surfaces, mesher.surfaces(&lod1), mesher.surfaces(&lod2)];
        let vertices = levels.iter().flatten().flat_map(|surface| &surface.mesh.vertices);
        Self {
            drawn_bounds: Aabb::around(vertices.map(|vertex| site.frame.to_outer(vertex.position))),
            site,
            layout,
            colliders: colliders::joined(&assembly.solids),
            panes: placed_models::panes(&assembly, &site.plan),
            navmesh,
            colors,
            first_room: 0,
            levels,
            far: far::paint(&assembly, &lod2, &site.plan, kit, options.distances.levels[2]),
            placed_models: [lod0.models, lod1, lod2],
            leaves: lod0.leaves,
            error: lod0.error,
            assembly,
        }
    }

    /// The id that one of the house's rooms has in the cell.
    pub fn room_id(&self, room: RoomIndex) -> RoomId {
        RoomId::from_index(self.first_room + room.0)
    }

    /// The navigation mesh with the cell's room ids and door indices in place of the house's.
    fn navmesh_in_cell(&self, first_door: usize) -> HouseNavmesh {
        let mut navmesh = self.navmesh.clone();
        for poly in &mut navmesh.polygons {
            poly.door = poly.door.map(|door| door + first_door as u32);
            if poly.room != RoomId::OUTDOORS {
                poly.room = self.room_id(RoomIndex(poly.room.index()));
            }
        }
        navmesh
    }

    /// The number of triangles at `lod0` (with the door leaves), at `lod1`, at `lod2` and in the far block.
    pub fn triangles(&self) -> [usize; 4] {
        let [lod0, lod1, lod2] = self.levels.each_ref().map(|surfaces| level::triangles(surfaces));
        let leaves: usize = self.leaves.iter().map(|leaf| leaf.triangles()).sum();
        let far = self.far.iter().map(|(panel, _)| panel.mesh.triangles.len()).sum();
        [lod0 + leaves, lod1, lod2, far]
    }
}

/// Everything that a cell's files hold, before it is encoded.
pub struct BakedCell<'a> {
    pub id: CellId,
    pub houses: Vec<BakedHouse<'a>>,
    pub far: FarBlock,
    pub sidecar: Sidecar,
    /// The bounds of everything that is drawn or can be touched, in the cell's frame.
    pub bounds: Aabb,
}

impl<'a> BakedCell<'a> {
    pub fn new(id: CellId, mut houses: Vec<BakedHouse<'a>>, kit: &Kit, options: &Options) -> Self {
        let mut room_count = 0;
        for house in &mut houses {
            house.first_room = room_count;
            room_count += house.layout.rooms.len();
        }
        let (sidecar, far) = rayon::join(|| sidecar(id, &houses, kit, options), || far::block(&houses));
        let touched = sidecar.houses.iter().map(|house| house.bounds.transformed(house.frame.affine()));
        let drawn = houses.iter().map(|house| house.drawn_bounds).chain([merged(&far.batch()).bounds()]);
        Self { id, bounds: drawn.chain(touched).fold(Aabb::EMPTY, Aabb::union), far, houses, sidecar }
    }

    /// The meshes of all the houses at one level, grouped into draw calls.
    pub fn batches(&self, level: Level) -> Batches<'_> {
        let mut batches = Batches::new();
        for (house, BakedHouse { site, levels, .. }) in self.houses.iter().enumerate() {
            for surface in &levels[level as usize] {
                let tag = VertexTag { look: site.plan.look, house, pane: surface.pane };
                let batch = batches.entry((surface.role(), surface.material)).or_default();
                batch.push(BatchMesh { mesh: &surface.mesh, frame: site.frame, tag });
            }
        }
        batches
    }
}

/// Builds the contents of the cell's `rooms.bin`.
fn sidecar(cell: CellId, houses: &[BakedHouse], kit: &Kit, options: &Options) -> Sidecar {
    let mut sidecar = Sidecar::new(Head { cell, distances: options.distances });
    let mut navmeshes = Vec::new();
    for house in houses {
        navmeshes.push(house.navmesh_in_cell(sidecar.doors.len()));
        rooms::add_house(&mut sidecar, house, kit.size);
    }
    let body = [options.body.radius(), options.body.height(), options.body.step()].map(|metres| metres as f32);
    sidecar.navmesh = Some(Navmesh { body, houses: navmeshes });
    // The visibility data culls ranges of indices. Instanced mode has none, and culls each instance by its room.
    if options.mode == Mode::Merged {
        visibility::add(&mut sidecar, houses, kit);
    }
    if super::SELF_CHECKS {
        assert_eq!(sidecar.validate(), Ok(()));
    }
    sidecar
}
