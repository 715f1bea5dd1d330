//! Writes one binary glTF file from a kit's materials and meshes.

use std::ops::{Deref, DerefMut};

use gltf_json::{Index, Node};

use super::buffers::OpenBuffer;
use super::glb_file::GlbFile;
use super::materials::LightmapSlot;
use super::stream::Stream;
use super::vertices::{self, Precision, UvSets};
use super::{Rope, SharedFiles};
use crate::format::gltf::level::LightmapTextures;
use crate::input::kit::{Image, Kit, MaterialId};
use crate::input::options::{Mode, Options};
use crate::input::plan::credits;
use crate::stages::bake::BakedCell;
use crate::stages::light::Lightmap;
use crate::support::mesh::Mesh;
use crate::support::sorted::SortedMap;

/// A file that is being written, with the kit that its materials come from.
pub struct Glb<'k> {
    pub(super) kit: &'k Kit,
    pub(super) options: &'k Options,
    file: GlbFile,
    /// The index in this file of each of the kit's materials that has been added.
    kit_materials: SortedMap<MaterialId, Index<gltf_json::Material>>,
    /// The indices of the textures of the file's lightmap, if it has one.
    pub(super) lightmap: Option<LightmapTextures>,
}

impl Deref for Glb<'_> {
    type Target = GlbFile;

    fn deref(&self) -> &GlbFile {
        &self.file
    }
}

impl DerefMut for Glb<'_> {
    fn deref_mut(&mut self) -> &mut GlbFile {
        &mut self.file
    }
}

impl<'k> Glb<'k> {
    /// Starts a file whose copyright is `credits`.
    pub fn new(kit: &'k Kit, options: &'k Options, credits: &[String]) -> Self {
        Self {
            kit,
            options,
            file: GlbFile::new(options.compress).credited(credits),
            kit_materials: SortedMap::new(),
            lightmap: None,
        }
    }

    /// Starts a file whose copyright is the attribution of a cell's houses.
    pub fn of_cell(cell: &BakedCell, kit: &'k Kit, options: &'k Options) -> Self {
        Self::new(kit, options, &credits(cell.houses.iter().map(|house| &house.site.plan)))
    }

    /// Embeds a lightmap, which every material that is added from now on has as its occlusion texture.
    pub fn lit_by(mut self, lightmap: Option<&Lightmap>) -> Self {
        if let Some(Lightmap { sky, lamps }) = lightmap {
            self.lightmap =
                Some(LightmapTextures { sky: self.embedded_texture(sky), lamps: self.embedded_texture(lamps) });
        }
        self
    }

    /// The UV sets of a primitive that has this many of the kit's.
    pub fn uv_sets(&self, of_kit: usize) -> UvSets {
        UvSets { of_kit, has_lightmap: self.lightmap.is_some() }
    }

    /// The lightmap's slot in a material whose primitives have this many of the kit's UV sets.
    pub fn lightmap_slot(&self, kit_sets: usize) -> Option<LightmapSlot> {
        self.lightmap.map(|textures| LightmapSlot { texture: textures.sky, uv_set: kit_sets })
    }

    /// Adds one of the kit's materials, unless the file has it already.
    pub fn kit_material(&mut self, id: MaterialId) -> Index<gltf_json::Material> {
        self.add_kit_material(id, self.options.mode == Mode::Merged, self.kit.uv_sets)
    }

    /// Does what [`Self::kit_material`] does, but embeds none of the material's textures. Its primitives have `kit_sets` of the
    /// kit's UV sets.
    pub fn material_with_shared_textures(&mut self, id: MaterialId, kit_sets: usize) -> Index<gltf_json::Material> {
        self.add_kit_material(id, false, kit_sets)
    }

    fn add_kit_material(&mut self, id: MaterialId, may_embed: bool, kit_sets: usize) -> Index<gltf_json::Material> {
        if let Some(&known) = self.kit_materials.get(&id) {
            return known;
        }
        let materials = &self.kit.materials;
        self.file.required_by_materials.extend(materials[id].required_extensions.iter().cloned());
        let embeds = |image: &Image| may_embed && self.kit.embeds(image);
        let material = materials[id].with_marks();
        let lightmap = self.lightmap_slot(kit_sets);
        let index = self.file.materials.add(
            &mut self.file.root,
            &mut self.file.buffers,
            material,
            &materials.textures,
            &embeds,
            lightmap,
        );
        self.kit_materials.insert(id, index);
        index
    }

    /// Adds a member's untinted mesh, which any house can use. In instanced mode its bytes go into a file that cells share.
    pub fn member_mesh(&mut self, name: Option<&str>, meshes: &[(MaterialId, Mesh)]) -> Index<gltf_json::Mesh> {
        let mut shared = (self.options.mode == Mode::Instanced).then(|| OpenBuffer::new(&mut self.root));
        let mut primitives = Vec::new();
        for (material, mesh) in meshes {
            let material = self.kit_material(*material);
            let streams = vertices::of_member(mesh, self.uv_sets(self.kit.uv_sets), Precision::of(self.options));
            let indices = Stream::indices([mesh].into_iter());
            primitives.push(match &mut shared {
                Some(buffer) => self.shared_primitive(buffer, streams, indices, material),
                None => self.primitive(streams, indices, material),
            });
        }
        if let Some(buffer) = shared {
            self.file.buffers.share(&mut self.file.root, buffer);
        }
        self.mesh(name, primitives)
    }

    /// Ends the file, as [`GlbFile::finish`] does.
    pub fn finish(self, nodes: Vec<Index<Node>>, extras: gltf_json::Extras) -> (Rope, SharedFiles) {
        self.file.finish(nodes, extras)
    }
}
