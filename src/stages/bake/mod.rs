//! From placements to what a cell's files hold. A house is baked in its own frame; only the last step merges.

mod batches;
mod budget;
mod far;
mod hidden;
mod instances;
mod level;
mod pieces;
mod portals;
mod ranges;
mod rooms;
mod runs;
mod solids;
mod surfaces;
#[cfg(test)]
mod tests;
mod trees;
mod visibility;
mod vistas;

use glam::Vec3;

pub use batches::{Batches, Placed, Role, Tag, merged};
pub use budget::Deviation;
pub use far::FarBlock;
pub use instances::{InstanceBatch, instances};
pub use pieces::Piece;

use crate::format::cell::CellId;
use crate::format::shapes::Aabb;
use crate::format::sidecar::{Head, Navmesh, Pane, RoomId, Sidecar, Walkway};
use crate::input::kit::{Kit, Level, Model};
use crate::input::options::{Mode, Options};
use crate::stages::assemble::Assembly;
use crate::stages::layout::{Layout, RoomIndex};
use crate::stages::lod::{Chart, Panel};
use crate::stages::site::Site;
use crate::stages::walk::WalkedHouse;
use level::Mesher;
use solids::Collider;
use surfaces::Surface;

pub struct BakedHouse<'a> {
    pub site: &'a Site,
    pub layout: Layout,
    pub assembly: Assembly<'a>,
    /// The assembly's, with flush boxes joined.
    pub solids: Vec<Collider<'a>>,
    pub panes: Vec<Pane>,
    /// It counts rooms and doors from the house's first.
    navmesh: Walkway,
    /// The id in its cell of the house's first room.
    first_room: usize,
    pub pieces: [Vec<Piece<'a>>; 3],
    /// For each door.
    pub leaves: Vec<&'a Model>,
    /// What fitting it into a budget cost.
    pub error: Deviation,
    levels: [Vec<Surface>; 3],
    far: Vec<(Panel, Chart)>,
    /// Of those levels, in the cell.
    drawn: Aabb,
}

impl<'a> BakedHouse<'a> {
    pub fn new(site: &'a Site, house: WalkedHouse<'a>, kit: &Kit, options: &Options) -> Self {
        let WalkedHouse { layout, assembly, navmesh, .. } = house;
        let mesher = Mesher { plan: &site.plan, kit, mode: options.mode };
        let (near, lod0) = mesher.near(&assembly, options.budget);
        let [lod1, lod2] = [Level::Lod1, Level::Lod2].map(|level| pieces::distant(level, &assembly, &near.pieces));
        let levels = [lod0, mesher.surfaces(&lod1), mesher.surfaces(&lod2)];
        let vertices = levels.iter().flatten().flat_map(|surface| &surface.mesh.vertices);
        Self {
            drawn: Aabb::around(vertices.map(|vertex| site.frame.to_outer(vertex.position))),
            site,
            layout,
            solids: solids::joined(&assembly.solids),
            panes: pieces::panes(&assembly, &site.plan),
            navmesh,
            first_room: 0,
            levels,
            far: far::paint(&assembly, &lod2, &site.plan, kit, options.distances.levels[2]),
            pieces: [near.pieces, lod1, lod2],
            leaves: near.leaves,
            error: near.error,
            assembly,
        }
    }

    pub fn room_id(&self, room: RoomIndex) -> RoomId {
        RoomId::from_index(self.first_room + room.0)
    }

    fn navmesh_in_cell(&self, first_door: usize) -> Walkway {
        let mut navmesh = self.navmesh.clone();
        for tile in &mut navmesh.tiles {
            tile.door = tile.door.map(|door| door + first_door as u32);
            if tile.room != RoomId::OUTDOORS {
                tile.room = self.room_id(RoomIndex(tile.room.index()));
            }
        }
        navmesh
    }

    /// At `lod0` (leaves included), `lod1`, `lod2` and in the far block.
    pub fn triangles(&self) -> [usize; 4] {
        let [lod0, lod1, lod2] = self.levels.each_ref().map(|surfaces| level::triangles(surfaces));
        let far = self.far.iter().map(|(panel, _)| panel.mesh.triangles.len()).sum();
        [lod0 + self.leaves.iter().map(|leaf| leaf.triangles()).sum::<usize>(), lod1, lod2, far]
    }

    /// Rings of points on the ground, in the house's frame.
    pub fn footprint(&self, square: f32) -> Vec<Vec<Vec3>> {
        let rings = crate::support::grid::outline(&self.site.plan.massing.floor(0)).into_iter();
        rings.map(|ring| ring.into_iter().map(|corner| Vec3::new(corner.x, 0.0, corner.y) * square).collect()).collect()
    }
}

pub struct BakedCell<'a> {
    pub id: CellId,
    pub houses: Vec<BakedHouse<'a>>,
    pub far: FarBlock,
    pub sidecar: Sidecar,
    /// Of everything that is drawn or can be touched, relative to the cell.
    pub bounds: Aabb,
}

impl<'a> BakedCell<'a> {
    pub fn new(id: CellId, mut houses: Vec<BakedHouse<'a>>, kit: &Kit, options: &Options) -> Self {
        let mut rooms = 0;
        for house in &mut houses {
            (house.first_room, rooms) = (rooms, rooms + house.layout.rooms.len());
        }
        let (sidecar, far) = rayon::join(|| sidecar(id, &houses, kit, options), || far::block(&houses));
        let touched = sidecar.houses.iter().map(|house| house.bounds.transformed(house.frame.affine()));
        let drawn = houses.iter().map(|house| house.drawn).chain([merged(&far.batch()).bounds()]);
        Self { id, bounds: drawn.chain(touched).fold(Aabb::EMPTY, Aabb::union), far, houses, sidecar }
    }

    pub fn batches(&self, level: Level) -> Batches<'_> {
        let mut batches = Batches::new();
        for (house, BakedHouse { site, levels, .. }) in self.houses.iter().enumerate() {
            for surface @ Surface { mesh, material, pane, .. } in &levels[level as usize] {
                let (frame, tag) = (site.frame, Tag { look: site.plan.look, house, pane: *pane });
                batches.entry((surface.role(), *material)).or_default().push(Placed { mesh, frame, tag });
            }
        }
        batches
    }
}

fn sidecar(cell: CellId, houses: &[BakedHouse], kit: &Kit, options: &Options) -> Sidecar {
    let mut sidecar = Sidecar::new(Head { cell, distances: options.distances });
    let mut navmeshes = Vec::new();
    for house in houses {
        navmeshes.push(house.navmesh_in_cell(sidecar.doors.len()));
        rooms::add(&mut sidecar, house, kit.size);
    }
    let body = [options.body.radius(), options.body.height(), options.body.step()].map(|metres| metres as f32);
    sidecar.navmesh = Some(Navmesh { body, houses: navmeshes });
    // Instances are no ranges of indices, and are culled by their rooms.
    if options.mode == Mode::Merged {
        vistas::add(&mut sidecar, houses, kit);
    }
    debug_assert_eq!(sidecar.validate(), Ok(()));
    sidecar
}
