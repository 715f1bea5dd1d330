//! From placements to what a cell's files hold. A house is baked in its own frame; only the last step merges.

mod batches;
mod far;
mod portals;
mod ranges;
mod rooms;
mod solids;
mod surfaces;
#[cfg(test)]
mod tests;
mod trees;
mod visibility;
mod vistas;

use glam::Vec3;

pub use batches::{Batch, Batches, Role, Tag};

use crate::assemble::{Assembly, Solid};
use crate::cell::{CellId, Distances};
use crate::geometry::Aabb;
use crate::kit::{Kit, Level};
use crate::layout::{Layout, RoomIndex};
use crate::mesh::Mesh;
use crate::sidecar::{Head, Pane, RoomId, Sidecar};
use crate::site::Site;
use surfaces::Surface;

pub struct BakedHouse<'a> {
    pub site: &'a Site,
    pub layout: &'a Layout,
    pub assembly: Assembly<'a>,
    /// The assembly's, with flush boxes joined.
    pub solids: Vec<Solid<'a>>,
    pub panes: Vec<Pane>,
    /// The id in its cell of the house's first room.
    first_room: usize,
    levels: [Vec<Surface>; 3],
    far: Mesh,
}

impl<'a> BakedHouse<'a> {
    pub fn new(site: &'a Site, layout: &'a Layout, assembly: Assembly<'a>, kit: &Kit) -> Self {
        Self {
            site,
            layout,
            solids: solids::joined(&assembly.solids),
            panes: surfaces::panes(&assembly, &site.plan),
            first_room: 0,
            levels: Level::ALL.map(|level| surfaces::at_level(level, &assembly, &site.plan, kit)),
            far: far::hull(&assembly, site.plan.look, kit),
            assembly,
        }
    }

    pub fn room_id(&self, room: RoomIndex) -> RoomId {
        RoomId::from_index(self.first_room + room.0)
    }

    /// At `lod0` (leaves included), `lod1`, `lod2` and in the far block.
    pub fn triangles(&self) -> [usize; 4] {
        let [lod0, lod1, lod2] =
            self.levels.each_ref().map(|level| level.iter().map(|surface| surface.mesh.triangles.len()).sum::<usize>());
        let leaves = self.assembly.doors.iter().flat_map(|door| &door.leaf.model(Level::Lod0).parts);
        [lod0 + leaves.map(|part| part.mesh.triangles.len()).sum::<usize>(), lod1, lod2, self.far.triangles.len()]
    }

    /// Rings of points on the ground, in the house's frame.
    pub fn footprint(&self, square: f32) -> Vec<Vec<Vec3>> {
        let rings = crate::grid::outline(&self.site.plan.massing.floor(0)).into_iter();
        rings.map(|ring| ring.into_iter().map(|corner| Vec3::new(corner.x, 0.0, corner.y) * square).collect()).collect()
    }
}

pub struct BakedCell<'a> {
    pub id: CellId,
    pub houses: Vec<BakedHouse<'a>>,
    pub levels: [Batches; 3],
    pub far: Batch,
    pub sidecar: Sidecar,
}

impl<'a> BakedCell<'a> {
    pub fn new(id: CellId, mut houses: Vec<BakedHouse<'a>>, kit: &Kit, distances: Distances) -> Self {
        let mut sidecar = Sidecar::new(Head { cell: id, distances });
        let (mut levels, mut far) = (<[Batches; 3]>::default(), Batch::default());
        for (index, house) in houses.iter_mut().enumerate() {
            house.first_room = sidecar.rooms.len();
            rooms::add(&mut sidecar, house, kit.size);
            let (frame, tag) = (house.site.frame, Tag { look: house.site.plan.look, house: index, pane: None });
            for (batches, surfaces) in levels.iter_mut().zip(&house.levels) {
                for surface in surfaces {
                    batches.entry((surface.role(), surface.material)).or_default().add(
                        &surface.mesh,
                        frame,
                        Tag { pane: surface.pane, ..tag },
                    );
                }
            }
            far.add(&house.far, frame, tag);
        }
        vistas::add(&mut sidecar, &houses, kit);
        debug_assert_eq!(sidecar.validate(), Ok(()));
        Self { id, houses, levels, far, sidecar }
    }

    /// Of everything that is drawn or can be touched, relative to the cell.
    pub fn bounds(&self) -> Aabb {
        let drawn = self.levels.iter().flat_map(Batches::values).chain([&self.far]).map(|batch| batch.mesh.bounds());
        let touched = self.sidecar.houses.iter().map(|house| house.bounds.transformed(house.frame.affine()));
        drawn.chain(touched).fold(Aabb::EMPTY, Aabb::union)
    }
}
