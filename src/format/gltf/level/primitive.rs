//! Decodes the triangles of a baked level.

use gltf_json::mesh::{self, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Mesh};

use super::{BakedLevel, LOOK_ATTRIBUTE, Trace};

/// The most UV sets that a primitive has: the kit's two, the lightmap's, and the trace.
const MAX_UV_SETS: u32 = 4;

/// The vertex attribute that holds a house's look, as `gltf-json` names it.
pub fn look_semantic() -> Semantic {
    Semantic::Extras(LOOK_ATTRIBUTE.trim_start_matches('_').into())
}

/// The triangles of one material in a mesh.
pub struct Primitive {
    /// An index into the level's materials.
    pub material: usize,
    pub geometry: Geometry,
    /// Each vertex's trace. It is empty for leaves and instanced members, whose meshes the houses share.
    pub traces: Vec<Trace>,
}

/// Indexed triangles, in plain arrays since Bevy has another version of glam. Each attribute has an element for every
/// position, except that tangents and UV sets are empty where the file has none. Every index is in range.
#[derive(Default)]
pub struct Geometry {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 4]>,
    pub uvs: [Vec<[f32; 2]>; 2],
    /// The UVs in the lightmap, or none if the level has no lightmap.
    pub light_uvs: Vec<[f32; 2]>,
    /// Linear colours, which are white where the file has none.
    pub colors: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
}

impl Primitive {
    /// The traces of a primitive of the merged shell or rooms, which must have them.
    pub fn merged_traces(&self) -> Result<&[Trace], String> {
        let is_traced = self.traces.len() == self.geometry.positions.len();
        if is_traced { Ok(&self.traces) } else { Err("a primitive has no trace".into()) }
    }
}

impl BakedLevel {
    /// A mesh's primitives. Each is decoded when the iterator reaches it.
    pub fn primitives(&self, mesh: Index<Mesh>) -> Result<impl Iterator<Item = Result<Primitive, String>>, String> {
        let mesh = self.document.get(&self.document.root.meshes, mesh, "mesh")?;
        Ok(mesh.primitives.iter().map(|primitive| self.decode(primitive)))
    }

    fn decode(&self, primitive: &mesh::Primitive) -> Result<Primitive, String> {
        let material = primitive.material.map(|index| index.value()).filter(|&index| index < self.materials.len());
        let material = material.ok_or("a primitive has no material")?;

        let positions = primitive.attributes.get(&Valid(Semantic::Positions)).ok_or("a primitive has no positions")?;
        let positions = self.document.floats(*positions)?;
        let count = positions.len();
        let indices = self.document.indices(primitive.indices.ok_or("a primitive has no indices")?)?;
        if indices.iter().any(|&index| index as usize >= count) || indices.len() % 3 != 0 {
            return Err("an index is out of range".into());
        }

        let mut uv_sets = Vec::new();
        for set in 0..MAX_UV_SETS {
            uv_sets.extend(self.attribute(primitive, Semantic::TexCoords(set), count)?);
        }
        // Only merged primitives carry a look, and their last UV set is the trace.
        let traces = if primitive.attributes.contains_key(&Valid(look_semantic())) { uv_sets.pop() } else { None };
        let traces = traces.unwrap_or_default().into_iter().map(|[house, draw]| self.trace(house, draw));
        let light_uvs = match self.lightmap {
            Some(_) => uv_sets.pop().ok_or("a primitive has no UVs for the lightmap")?,
            None => Vec::new(),
        };
        let mut uv_sets = uv_sets.into_iter();

        let geometry = Geometry {
            positions,
            normals: self.attribute(primitive, Semantic::Normals, count)?.ok_or("a primitive has no normals")?,
            tangents: self.attribute(primitive, Semantic::Tangents, count)?.unwrap_or_default(),
            uvs: std::array::from_fn(|_| uv_sets.next().unwrap_or_default()),
            light_uvs,
            colors: self.attribute(primitive, Semantic::Colors(0), count)?.unwrap_or_else(|| vec![[1.0; 4]; count]),
            indices,
        };
        Ok(Primitive { material, geometry, traces: traces.collect::<Result<_, _>>()? })
    }

    /// A vertex attribute, which must have `count` elements if the primitive has it.
    fn attribute<const N: usize>(
        &self,
        primitive: &mesh::Primitive,
        semantic: Semantic,
        count: usize,
    ) -> Result<Option<Vec<[f32; N]>>, String> {
        let Some(&accessor) = primitive.attributes.get(&Valid(semantic)) else { return Ok(None) };
        let elements = self.document.floats(accessor)?;
        if elements.len() != count {
            return Err("a primitive's attributes differ in length".into());
        }
        Ok(Some(elements))
    }
}
