//! A kit's materials and textures, each held once.

use std::convert::Infallible;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use gltf_json::texture::{CLAMP_TO_EDGE, LINEAR, LINEAR_MIPMAP_LINEAR, REPEAT};
use serde_json::{Value, json};

use super::picture::Image;
use crate::format::gltf::look::Uptake;
use crate::format::gltf::{self, Alpha, Pbr};
use crate::support::memo::Memo;
use crate::support::raster;
use crate::support::sorted::SortedSet;

/// About how many texels of a metallic-roughness map are averaged.
const MEAN_SAMPLES: usize = 251;
/// The pixels of a kit after which an image is not kept from its check. A bake never reads most of a large kit's maps.
const MAX_KEPT_PIXELS: u64 = 1 << 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct MaterialId(usize);

#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Arc<Image>,
    /// The glTF sampler's filters and wrap modes.
    pub sampler: Value,
}

impl Texture {
    /// A filtered texture that does not repeat, as an atlas needs.
    pub fn clamped(image: Image) -> Self {
        let sampler = json!({
            "magFilter": LINEAR,
            "minFilter": LINEAR_MIPMAP_LINEAR,
            "wrapS": CLAMP_TO_EDGE,
            "wrapT": CLAMP_TO_EDGE,
        });
        Self { image: image.into(), sampler }
    }

    /// A filtered texture whose patches lie edge to edge, so that mip-maps would mix them.
    pub fn without_mips(image: Image) -> Self {
        let mut texture = Self::clamped(image);
        texture.sampler["minFilter"] = LINEAR.into();
        texture
    }

    fn repeats(&self) -> bool {
        ["wrapS", "wrapT"].iter().all(|axis| self.sampler[axis].is_null() || self.sampler[axis] == REPEAT)
    }
}

/// Makes a material ready for the rasteriser. Its texture indices must be into `textures`.
pub fn raster_material(material: &gltf::Material, textures: &[Texture]) -> raster::RasterMaterial {
    let texture = |index: usize| Ok::<_, Infallible>((textures[index].image.mips(), textures[index].sampler.clone()));
    let Ok(material) = raster::RasterMaterial::from_gltf(material, texture);
    material
}

/// One of a kit's materials, with what the manifest and the models say about it.
#[derive(Debug)]
pub struct KitMaterial {
    /// The material itself, with its texture indices into the kit's list.
    pub gltf: gltf::Material,
    /// The saturation of a house's hue on the material, if the manifest says that it takes the hue.
    pub tint: Option<f32>,
    /// Whether the manifest marks the material as glass that is lit at night.
    pub is_pane: bool,
    /// Whether the manifest marks the material as cloth, which takes a room's colour from the palette.
    pub is_cloth: bool,
    /// Whether the material's meshes need tangents. They do if it has a normal map, or if any one of them has tangents,
    /// since they are all drawn together.
    pub has_tangents: bool,
    pub is_double_sided: bool,
    /// Whether nothing shows through the material.
    pub is_opaque: bool,
    /// The material's glTF extensions that a source model lists in `extensionsRequired`. Every baked file that holds
    /// the material lists them there too.
    pub required_extensions: SortedSet<String>,
}

impl KitMaterial {
    fn new(gltf: gltf::Material) -> Self {
        Self {
            tint: None,
            is_pane: false,
            is_cloth: false,
            has_tangents: false,
            is_double_sided: gltf.pbr().is_double_sided,
            is_opaque: gltf.pbr().alpha == Alpha::Opaque,
            required_extensions: SortedSet::new(),
            gltf,
        }
    }

    /// What the material looks like, without the manifest's marks.
    pub fn pbr(&self) -> &Pbr {
        self.gltf.pbr()
    }

    /// The UV set that the tangents of the material's meshes follow.
    pub fn tangent_uv_set(&self) -> usize {
        self.pbr().tangent_uv_set.unwrap_or(0)
    }

    pub fn reads_second_uv_set(&self) -> bool {
        self.gltf.slots().iter().any(|slot| slot.mapping.uv_set == 1)
    }

    pub fn name(&self) -> &str {
        self.gltf.name()
    }

    /// The material as it is baked: with the manifest's marks in its `extras`, for shaders.
    pub fn with_marks(&self) -> gltf::Material {
        self.gltf.clone().with_marks(self.tint, self.is_pane)
    }

    /// Whether the material is an ordinary solid: not glass, not a light, and not a cut-out.
    pub fn is_ordinary_solid(&self) -> bool {
        !self.is_pane && !self.glows() && self.is_opaque
    }

    /// How strongly a house's look tints the material.
    pub fn uptake(&self) -> Uptake {
        if self.is_pane || self.glows() { Uptake::NONE } else { Uptake::of(self.tint) }
    }

    pub fn glows(&self) -> bool {
        self.pbr().glows()
    }
}

/// All of a kit's materials, with their textures and images.
#[derive(Debug, Default)]
pub struct Materials {
    list: Vec<KitMaterial>,
    /// The artist's images. Painted ones are only in `textures`.
    pub images: Vec<Arc<Image>>,
    pub textures: Vec<Texture>,
    /// Keeps the slow work on textures, tangents and lower levels for the next bake.
    pub memo: Memo,
}

impl Materials {
    pub fn new(memo: Memo) -> Self {
        Self { memo, ..Self::default() }
    }

    /// Adds a material, unless the kit has an equal one already.
    pub fn add(&mut self, material: gltf::Material) -> MaterialId {
        if let Some(index) = self.list.iter().position(|known| known.gltf == material) {
            return MaterialId(index);
        }
        self.list.push(KitMaterial::new(material));
        MaterialId(self.list.len() - 1)
    }

    /// The material that a part with this one is drawn with. Cloth is drawn with a material that differs from it only by
    /// name, if there is one, so that marking it costs no draw.
    pub fn drawn_with(&self, id: MaterialId) -> MaterialId {
        let cloth = &self[id];
        if !cloth.is_cloth {
            return id;
        }
        let is_twin = |other: &KitMaterial| {
            !other.is_cloth && other.with_marks() == cloth.with_marks().renamed(other.name().into())
        };
        let twins = self.list.iter().enumerate().filter(|(_, other)| is_twin(other));
        twins.min_by_key(|(_, twin)| twin.name()).map_or(id, |(index, _)| MaterialId(index))
    }

    /// The material of models that name none.
    pub fn plain(&mut self) -> MaterialId {
        self.add(gltf::Material::plain())
    }

    /// Adds a copy of a material that gives off no light.
    pub fn add_without_emission(&mut self, id: MaterialId) -> MaterialId {
        self.add_variant(id, self[id].gltf.clone().without_emission())
    }

    /// Adds a copy of a material that is a pane. Glass in an atlas needs one, since the rest of the atlas must stay dark.
    pub fn add_as_pane(&mut self, id: MaterialId) -> MaterialId {
        let copy = self.add_variant(id, self[id].gltf.clone().renamed(format!("{} pane", self[id].name())));
        self[copy].is_pane = true;
        copy
    }

    /// The material of the panes that a manifest's `glaze` adds.
    pub fn glass(&mut self) -> MaterialId {
        let id = self.add(gltf::Material::glass());
        self[id].is_pane = true;
        id
    }

    /// Adds a `material` that was made from the one with this id.
    fn add_variant(&mut self, id: MaterialId, material: gltf::Material) -> MaterialId {
        let used = material.extension_names();
        let mut required = self[id].required_extensions.clone();
        required.retain(|name| used.contains(name));
        let copy = self.add(material);
        self[copy].required_extensions.extend(required);
        self[copy].has_tangents |= self[id].has_tangents;
        copy
    }

    /// Checks an image file, unless the kit has the same file already.
    pub fn image(&self, name: &str, bytes: Vec<u8>) -> Result<Arc<Image>, String> {
        if let Some(known) = self.images.iter().find(|known| *known.bytes == *bytes) {
            return Ok(known.clone());
        }
        Image::checked(name, bytes, self.pixel_count() < MAX_KEPT_PIXELS, &self.memo)
    }

    /// The pixels of all the artist's images.
    pub fn pixel_count(&self) -> u64 {
        self.images.iter().map(|image| u64::from(image.size.element_product())).sum()
    }

    /// Returns the texture's index. Images with equal pixels are held once, and so are equal textures.
    pub fn add_texture(&mut self, Texture { image, sampler }: Texture) -> usize {
        let image = match self.images.iter().find(|known| known.pixel_digest() == image.pixel_digest()) {
            Some(known) => known.clone(),
            None => self.images.push_mut(image).clone(),
        };
        let is_same = |known: &Texture| Arc::ptr_eq(&known.image, &image) && known.sampler == sampler;
        if let Some(index) = self.textures.iter().position(is_same) {
            return index;
        }
        self.textures.push(Texture { image, sampler });
        self.textures.len() - 1
    }

    /// Adds a painted atlas, and returns its texture's index.
    pub fn add_painted(&mut self, image: Image) -> usize {
        self.textures.push(Texture::clamped(image));
        self.textures.len() - 1
    }

    /// Makes a material ready for the rasteriser, without its normal map.
    pub fn for_raster(&self, id: MaterialId) -> raster::RasterMaterial {
        let mut material = raster_material(&self[id].gltf, &self.textures);
        material.is_pane |= self[id].is_pane;
        material
    }

    /// Makes a material ready for the rasteriser, with its normal map if it has one.
    pub fn for_raster_with_normal_map(&self, id: MaterialId) -> raster::RasterMaterial {
        let smooth = self.for_raster(id);
        let Some(slot) = self[id].pbr().normal_map else { return smooth };
        let texture = &self.textures[slot.texture];
        smooth.with_normal_map(slot, texture.image.mips(), &texture.sampler)
    }

    /// A material's mean metalness and roughness, over its map if it has one.
    pub fn mean_metallic_roughness(&self, id: MaterialId) -> Vec2 {
        let pbr = self[id].pbr();
        let factors = Vec2::new(pbr.metallic, pbr.roughness);
        let Some(slot) = pbr.metallic_roughness_map else { return factors };
        let (pixels, _) = self.textures[slot.texture].image.pixels().as_chunks::<4>();
        // An odd step keeps the samples from lining up in a few columns.
        let samples = pixels.iter().step_by((pixels.len() / MEAN_SAMPLES) | 1);
        // glTF keeps metalness in blue and roughness in green. The third sum is the largest that those could be.
        let sum: Vec3 = samples.map(|pixel| Vec3::new(pixel[2].into(), pixel[1].into(), 255.0)).sum();
        factors * sum.truncate() / sum.z.max(1.0)
    }

    /// Whether a face of this material looks the same when its UVs move by a whole number. Returns `None` if the
    /// material reads the second UV set.
    pub fn repeats(&self, id: MaterialId) -> Option<bool> {
        if self[id].reads_second_uv_set() {
            return None;
        }
        Some(self[id].gltf.slots().iter().all(|slot| self.textures[slot.texture].repeats() && !slot.has_transform))
    }

    pub fn ids(&self) -> impl Iterator<Item = MaterialId> + use<> {
        (0..self.list.len()).map(MaterialId)
    }

    /// Sorts the materials by `key`, and returns the function from a material's old id to its new one.
    pub fn sort_by_key(&mut self, key: fn(&Self, MaterialId) -> String) -> impl Fn(MaterialId) -> MaterialId + use<> {
        let keys: Vec<String> = self.ids().map(|id| key(self, id)).collect();
        let mut keyed: Vec<_> = keys.into_iter().zip(0..).zip(self.list.drain(..)).collect();
        // The old indices break ties, so no two keys are equal.
        keyed.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut new_ids = vec![MaterialId(0); keyed.len()];
        for ((_, old_index), material) in keyed {
            new_ids[old_index] = MaterialId(self.list.len());
            self.list.push(material);
        }
        move |MaterialId(old_index)| new_ids[old_index]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &KitMaterial> {
        self.list.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut KitMaterial> {
        self.list.iter_mut()
    }
}

impl Index<MaterialId> for Materials {
    type Output = KitMaterial;
    fn index(&self, id: MaterialId) -> &KitMaterial {
        &self.list[id.0]
    }
}

impl IndexMut<MaterialId> for Materials {
    fn index_mut(&mut self, id: MaterialId) -> &mut KitMaterial {
        &mut self.list[id.0]
    }
}
