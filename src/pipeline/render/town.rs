//! Finds a house to take pictures of in a baked town, and turns its meshes into surfaces.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use super::PreviewError;
use super::source::TownSource;
use crate::format::light::LeafSide;
use crate::input::json::suggest;
use crate::input::plan::to_nfc;
use crate::runtime::{self, CellId, House, Light, World};
use crate::support::geometry::Extent;
use crate::support::mesh::Mesh;
use crate::support::raster::{BakedLight, RasterMaterial, Surface};
use crate::support::sorted::StableSort;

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
