//! A baked world to take pictures of, whether it is on disk or in memory.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::PreviewError;
use crate::input::json::suggest;
use crate::input::plan::composed;
use crate::runtime::{self, CellId, HeightMap, House, Level, World};
use crate::support::mesh::Mesh;
use crate::support::raster::{Lamp, Material, Surface};

/// A lamp's colour times one of these is its light at one metre. Indoors, pale walls are close by.
const OUTDOOR_POWER: f32 = 2.4;
const INDOOR_POWER: f32 = 1.0;

/// The triangles of one material in a level's file, relative to the cell.
pub struct Piece {
    pub mesh: Mesh,
    pub material: Arc<Material>,
    /// One for each triangle.
    pub traces: Vec<Trace>,
}

#[derive(Clone, Copy)]
pub struct Trace {
    /// An index into the cell's houses.
    pub house: usize,
    /// The draw of its pane.
    pub pane: Option<f32>,
}

pub trait Source: Sync {
    /// Each cell, with its number of houses.
    fn cells(&self) -> Vec<(CellId, usize)>;
    /// Where to look first for a house.
    fn cell_of(&self, _name: &str) -> Option<CellId> {
        None
    }
    fn terrain(&self) -> Result<Option<HeightMap>, PreviewError>;
    /// What its pictures must carry.
    fn credits(&self) -> Vec<String>;
    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError>;
    fn pieces(&self, cell: CellId, level: Level) -> Result<Arc<[Piece]>, PreviewError>;
}

impl Source for Box<dyn Source + '_> {
    fn cells(&self) -> Vec<(CellId, usize)> {
        (**self).cells()
    }

    fn cell_of(&self, name: &str) -> Option<CellId> {
        (**self).cell_of(name)
    }

    fn terrain(&self) -> Result<Option<HeightMap>, PreviewError> {
        (**self).terrain()
    }

    fn credits(&self) -> Vec<String> {
        (**self).credits()
    }

    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError> {
        (**self).load_rooms(world, cell)
    }

    fn pieces(&self, cell: CellId, level: Level) -> Result<Arc<[Piece]>, PreviewError> {
        (**self).pieces(cell, level)
    }
}

pub struct Stage<S>(pub(crate) S);

/// A house, and a world that holds its cell.
pub(crate) struct Found {
    pub world: World,
    pub cell: CellId,
    pub index: usize,
}

impl<S: Source> Stage<S> {
    pub fn new(source: S) -> Self {
        Self(source)
    }

    /// With no name, the first house of the cell that has most.
    pub(crate) fn find(&self, name: Option<&str>) -> Result<Found, PreviewError> {
        let mut cells = self.0.cells();
        let likely = name.and_then(|name| self.0.cell_of(name));
        cells.sort_by_key(|&(cell, houses)| (Some(cell) != likely, std::cmp::Reverse(houses)));
        let mut others = Vec::new();
        for (cell, _) in cells {
            let mut world = World::new();
            self.0.load_rooms(&mut world, cell)?;
            let index =
                world.houses().position(|house| name.is_none_or(|name| composed(house.name()) == composed(name)));
            match index {
                Some(index) => return Ok(Found { world, cell, index }),
                None => others.extend(world.houses().map(|house| house.name().to_owned())),
            }
        }
        let name = name.ok_or(PreviewError::Empty)?;
        Err(PreviewError::NoSuchHouse { name: name.into(), hint: suggest(name, others.iter().map(String::as_str)) })
    }
}

impl Found {
    pub fn house(&self) -> House<'_> {
        let mut houses = self.world.houses().filter(|house| house.cell() == self.cell);
        houses.nth(self.index).expect("it was found in this cell")
    }

    /// The azimuth that the house's entrance faces.
    pub fn front(&self) -> f64 {
        let house = self.house();
        let doors = house.exits().map(|(_, portal)| portal).filter(|portal| !portal.is_window);
        let off = |portal: &runtime::Portal| portal.center.distance(house.entrance());
        let outward = doors.min_by(|a, b| off(a).total_cmp(&off(b))).map_or(DVec3::Z, |portal| portal.outward);
        libm::atan2(outward.x, outward.z).to_degrees()
    }

    /// Scenes are relative to the cell, which keeps them precise anywhere in the world.
    pub fn local(&self, point: DVec3) -> Vec3 {
        (point - self.cell.origin()).as_vec3()
    }

    pub fn lamp(&self, lamp: runtime::Lamp) -> Lamp {
        let power = if lamp.location.is_outdoors() { OUTDOOR_POWER } else { INDOOR_POWER };
        Lamp { position: self.local(lamp.position), light: Vec3::from(lamp.color) * power }
    }
}

/// For each house of a cell, the highest draw of its lit panes.
pub(crate) struct LitPanes(Vec<f32>);

impl LitPanes {
    pub fn new(world: &World, cell: CellId, hour: f64) -> Self {
        let lit: Vec<_> = world.lit_panes(hour).filter(|pane| pane.house.cell() == cell).collect();
        let highest = |house| lit.iter().filter(|pane| pane.house == house).map(|pane| pane.draw).fold(-1.0, f32::max);
        Self(world.houses().filter(|house| house.cell() == cell).map(highest).collect())
    }

    /// The meshes of the houses that are wanted, with the lit panes apart from the dark ones.
    pub fn split(&self, piece: &Piece, is_wanted: impl Fn(usize) -> bool) -> Vec<(Mesh, Arc<Material>)> {
        let is_lit = |trace: &Trace| {
            piece.material.is_pane
                && trace.pane.zip(self.0.get(trace.house)).is_some_and(|(draw, &highest)| draw <= highest)
        };
        let part = |lit: bool| {
            let triangles = piece.mesh.triangles.iter().zip(&piece.traces);
            let kept = triangles.filter(|(_, trace)| is_wanted(trace.house) && is_lit(trace) == lit);
            let mesh = piece.mesh.subset(kept.map(|(&triangle, _)| triangle));
            (!mesh.is_empty()).then(|| (mesh, if lit { piece.material.lit().into() } else { piece.material.clone() }))
        };
        [false, true].into_iter().filter_map(part).collect()
    }
}

pub(crate) fn surface((mesh, material): (Mesh, Arc<Material>)) -> Surface {
    Surface::new(mesh, material)
}

pub(crate) fn points(mesh: &Mesh) -> impl Iterator<Item = Vec3> {
    mesh.vertices.iter().map(|vertex| vertex.position)
}
