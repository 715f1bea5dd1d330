//! A baked town to take pictures of, whether it is on disk or in memory.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use super::PreviewError;
use crate::format::gltf::level::Trace;
use crate::format::light::LeafSide;
use crate::input::json::suggest;
use crate::input::plan::to_nfc;
use crate::runtime::{self, CellId, HeightMap, House, Level, Light, World};
use crate::support::geometry::Extent;
use crate::support::mesh::Mesh;
use crate::support::raster::{BakedLight, RasterMaterial, Surface};
use crate::support::sorted::StableSort;

/// The triangles of one material in a level's file, relative to the cell.
pub struct TracedMesh {
    pub mesh: Mesh,
    pub material: Arc<RasterMaterial>,
    /// Each triangle's house and pane. A ground tile's meshes have none.
    pub traces: Vec<Trace>,
    /// Whether the triangles are a ground tile's props.
    pub is_props: bool,
}

/// Where a baked town is read from: a folder, or a bake in memory.
pub trait TownSource: Sync {
    /// Each cell, with its number of houses.
    fn cells(&self) -> Vec<(CellId, usize)>;
    /// The cell to look in first for a house, if the source knows one.
    fn cell_of(&self, _name: &str) -> Option<CellId> {
        None
    }
    fn terrain(&self) -> Result<Option<HeightMap>, PreviewError>;
    /// The attributions that pictures of the town must show.
    fn credits(&self) -> Vec<String>;
    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError>;
    /// All the triangles of one level of a cell.
    fn level_meshes(&self, cell: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError>;
    /// The ids of the ground tiles.
    fn tiles(&self) -> Vec<CellId>;
    fn load_tile(&self, world: &mut World, tile: CellId) -> Result<(), PreviewError>;
    /// All the triangles of one level of a ground tile.
    fn tile_meshes(&self, tile: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError>;
}

impl TownSource for Box<dyn TownSource + '_> {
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

    fn level_meshes(&self, cell: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        (**self).level_meshes(cell, level)
    }

    fn tiles(&self) -> Vec<CellId> {
        (**self).tiles()
    }

    fn load_tile(&self, world: &mut World, tile: CellId) -> Result<(), PreviewError> {
        (**self).load_tile(world, tile)
    }

    fn tile_meshes(&self, tile: CellId, level: Level) -> Result<Arc<[TracedMesh]>, PreviewError> {
        (**self).tile_meshes(tile, level)
    }
}

/// Draws pictures of a baked town.
pub struct TownRenderer<S>(pub S);

/// A house, and a world that holds its cell.
pub struct FoundHouse {
    pub world: World,
    pub cell: CellId,
    /// The house's index among those of its cell.
    pub index: usize,
}

impl<S: TownSource> TownRenderer<S> {
    pub fn new(source: S) -> Self {
        Self(source)
    }

    /// Finds a house by its name. With no name, it takes the first house of the cell that has the most houses.
    pub fn find(&self, name: Option<&str>) -> Result<FoundHouse, PreviewError> {
        let mut cells = self.0.cells();
        let likely = name.and_then(|name| self.0.cell_of(name));
        cells.stable_sort_by_key(|&(cell, houses)| (Some(cell) != likely, std::cmp::Reverse(houses)));
        let mut other_names = Vec::new();
        for (cell, _) in cells {
            let mut world = World::new();
            self.0.load_rooms(&mut world, cell)?;
            let index = world.houses().position(|house| name.is_none_or(|name| to_nfc(house.name()) == to_nfc(name)));
            match index {
                Some(index) => return Ok(FoundHouse { world, cell, index }),
                None => other_names.extend(world.houses().map(|house| house.name().to_owned())),
            }
        }
        let name = name.ok_or(PreviewError::Empty)?;
        Err(PreviewError::NoSuchHouse {
            name: name.into(),
            hint: suggest(name, other_names.iter().map(String::as_str)),
        })
    }

    /// Finds the first house of the cell that is nearest to a point's x and z.
    pub fn find_near(&self, point: DVec2) -> Result<FoundHouse, PreviewError> {
        let cells = self.0.cells().into_iter().map(|(cell, _)| cell);
        let cell = cells.min_by_key(|&cell| Extent::of_cell(cell).distance(point) as u64).ok_or(PreviewError::Empty)?;
        let mut world = World::new();
        self.0.load_rooms(&mut world, cell)?;
        Ok(FoundHouse { world, cell, index: 0 })
    }
}

impl FoundHouse {
    pub fn house(&self) -> House<'_> {
        let mut houses = self.world.houses().filter(|house| house.cell() == self.cell);
        houses.nth(self.index).expect("it was found in this cell")
    }

    /// The azimuth that the house's entrance faces, in degrees.
    pub fn front_azimuth(&self) -> f64 {
        let house = self.house();
        let doors = house.exits().map(|(_, portal)| portal).filter(|portal| portal.is_way());
        let distance = |portal: &runtime::Portal| portal.center.distance(house.entrance());
        let outward =
            doors.min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or(DVec3::Z, |portal| portal.outward);
        libm::atan2(outward.x, outward.z).to_degrees()
    }

    /// A point of the world, relative to the house's cell. Scenes use those coordinates, to stay precise anywhere.
    pub fn local(&self, point: DVec3) -> Vec3 {
        (point - self.cell.origin()).as_vec3()
    }
}

/// The panes of a cell that are lit at some hour.
pub struct LitPanes {
    /// For each house, the highest draw of its lit panes.
    highest_draws: Vec<f32>,
    is_night: bool,
}

impl LitPanes {
    pub fn new(world: &World, cell: CellId, hour: f64) -> Self {
        let lit: Vec<_> = world.lit_panes(hour).filter(|pane| pane.house.cell() == cell).collect();
        let highest = |house| lit.iter().filter(|pane| pane.house == house).map(|pane| pane.draw).fold(-1.0, f32::max);
        let houses = world.houses().filter(|house| house.cell() == cell);
        Self { highest_draws: houses.map(highest).collect(), is_night: runtime::is_night(hour) }
    }

    /// Takes the triangles of the wanted houses out of a mesh. Lit panes come back as a second mesh, with a lit material.
    pub fn split(&self, traced: &TracedMesh, is_wanted: impl Fn(usize) -> bool) -> Vec<(Mesh, Arc<RasterMaterial>)> {
        let is_lit = |trace: &Trace| {
            traced.material.is_pane
                && trace.pane.zip(self.highest_draws.get(trace.house)).is_some_and(|(draw, &highest)| draw <= highest)
        };
        let part = |lit: bool| {
            let triangles = traced.mesh.triangles.iter().zip(&traced.traces);
            let kept = triangles.filter(|(_, trace)| is_wanted(trace.house) && is_lit(trace) == lit);
            let mesh = traced.mesh.subset(kept.map(|(&triangle, _)| triangle));
            let material = || match (lit, traced.material.is_pane && self.is_night) {
                (true, _) => traced.material.lit().into(),
                (false, true) => traced.material.dark().into(),
                (false, false) => traced.material.clone(),
            };
            (!mesh.is_empty()).then(|| (mesh, material()))
        };
        [false, true].into_iter().filter_map(part).collect()
    }
}

pub fn surface((mesh, material): (Mesh, Arc<RasterMaterial>)) -> Surface {
    Surface::new(mesh, material)
}

/// The positions of a mesh's vertices.
pub fn positions_of(mesh: &Mesh) -> impl Iterator<Item = Vec3> {
    mesh.vertices.iter().map(|vertex| vertex.position)
}

/// Gives each vertex of a leaf the light of the side that it faces, for [`BakedLight::InVertices`].
pub fn light_leaf(mesh: &mut Mesh, sides: [Light; 2]) {
    let lights = LeafSide::lights(sides);
    for vertex in &mut mesh.vertices {
        vertex.light_uv = BakedLight::to_uv(lights[LeafSide::of(vertex.normal.z) as usize]);
    }
}
