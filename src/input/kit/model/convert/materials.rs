//! Writes the materials of an FBX or an OBJ file as glTF, and finds their textures.

use std::path::Path;

use glam::{DVec3, Vec3};
use gltf_json::texture::{CLAMP_TO_EDGE, LINEAR, LINEAR_MIPMAP_LINEAR, REPEAT};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use ufbx::{Material, MaterialMap, Matrix, Texture, WrapMode};

use super::buffer::Buffer;
use crate::format::gltf::mips::srgb_to_linear;
use crate::input::kit::folder::Folder;
use crate::input::kit::model::uri::{is_relative, last_name};
use crate::support::sorted::SortedMap;

/// The roughness of a material that gives none. Old formats have no word for it, and houses are mostly matt.
const DEFAULT_ROUGHNESS: f64 = 0.9;
/// Factors are rounded to this many steps in a unit, so that equal materials of different files are merged.
const STEPS: f64 = 1e4;

/// What the numbers of a file's colours mean.
#[derive(Clone, Copy)]
pub enum ColorSpace {
    Linear,
    Srgb,
}

/// What a mesh must know of its material.
#[derive(Clone, Default)]
pub struct Surface {
    /// The material's index in the glTF.
    pub material: Option<usize>,
    pub is_textured: bool,
    /// The name of the set of coordinates that the colour texture reads.
    pub uv_set: String,
    pub uv_transform: Option<Matrix>,
}

/// The glTF materials of one model, with their textures, images and samplers.
pub struct MaterialList<'a> {
    folder: &'a Folder,
    model: &'a Path,
    colors: ColorSpace,
    /// The materials that have been added, by ufbx's element id.
    surfaces: SortedMap<u32, Surface>,
    /// The index of each texture that has been added, by ufbx's element id. Its image and its sampler have the same index.
    texture_indices: SortedMap<u32, usize>,
    materials: Vec<Value>,
    images: Vec<Value>,
    samplers: Vec<Value>,
}

pub fn to_linear(srgb: DVec3) -> Vec3 {
    srgb.as_vec3().map(srgb_to_linear)
}

fn share(value: f64) -> f64 {
    if value.is_finite() { (value.clamp(0.0, 1.0) * STEPS).round() / STEPS } else { 0.0 }
}

fn factor(map: &MaterialMap) -> Option<f64> {
    map.has_value.then_some(map.value_vec4.x)
}

fn color(map: &MaterialMap) -> Option<DVec3> {
    map.has_value.then_some(DVec3::new(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z))
}

/// The image that a map shows. A layered texture gives its first.
fn file_texture(map: &MaterialMap) -> Option<&Texture> {
    map.texture.as_ref()?.file_textures.as_ref().first().map(|texture| &**texture)
}

impl<'a> MaterialList<'a> {
    pub fn new(folder: &'a Folder, model: &'a Path, colors: ColorSpace) -> Self {
        Self {
            folder,
            model,
            colors,
            surfaces: SortedMap::new(),
            texture_indices: SortedMap::new(),
            materials: Vec::new(),
            images: Vec::new(),
            samplers: Vec::new(),
        }
    }

    pub fn add(&mut self, material: &Material, buffer: &mut Buffer) -> Surface {
        if let Some(known) = self.surfaces.get(&material.element.element_id) {
            return known.clone();
        }
        let texture = file_texture(&material.pbr.base_color);
        let surface = Surface {
            material: Some(self.materials.len()),
            is_textured: texture.is_some(),
            uv_set: texture.map(|texture| texture.uv_set.to_string()).unwrap_or_default(),
            uv_transform: texture.filter(|texture| texture.has_uv_transform).map(|texture| texture.uv_to_texture),
        };
        let entry = self.entry(material, buffer);
        self.materials.push(entry);
        self.surfaces.insert(material.element.element_id, surface.clone());
        surface
    }

    fn entry(&mut self, material: &Material, buffer: &mut Buffer) -> Value {
        let maps = &material.pbr;
        let [base_map, normal_map, emission_map] = [&maps.base_color, &maps.normal_map, &maps.emission_color]
            .map(|map| file_texture(map).map(|texture| json!({ "index": self.add_texture(texture, buffer) })));
        // In these formats a texture replaces its colour, where in glTF it is multiplied by it.
        let linear = |map: &MaterialMap| match (file_texture(map), self.colors) {
            (Some(_), _) => Some(DVec3::ONE),
            (None, ColorSpace::Linear) => color(map),
            (None, ColorSpace::Srgb) => color(map).map(|color| to_linear(color).as_dvec3()),
        };
        let transmission = factor(&maps.transmission_factor).unwrap_or(0.0)
            * color(&maps.transmission_color).map_or(1.0, |color| color.element_sum() / 3.0);
        let has_cutout = maps.opacity.texture.is_some()
            || maps.transmission_color.texture.is_some()
            || maps.transmission_factor.texture.is_some();
        let alpha = if has_cutout { 1.0 } else { share(factor(&maps.opacity).unwrap_or(1.0 - transmission)) };
        let base = linear(&maps.base_color).unwrap_or(DVec3::ONE).extend(alpha).to_array().map(share);
        let emission =
            linear(&maps.emission_color).unwrap_or(DVec3::ZERO) * factor(&maps.emission_factor).unwrap_or(1.0);

        let mut entry = json!({
            "name": *material.element.name,
            "pbrMetallicRoughness": {
                "metallicFactor": share(factor(&maps.metalness).unwrap_or(0.0)),
                "roughnessFactor": share(factor(&maps.roughness).unwrap_or(DEFAULT_ROUGHNESS)),
                "baseColorFactor": base,
                "baseColorTexture": base_map,
            },
            "normalTexture": normal_map,
            "emissiveTexture": emission_map,
            "emissiveFactor": emission.to_array().map(share),
        });
        if has_cutout || alpha < 1.0 {
            entry["alphaMode"] = if has_cutout { "MASK" } else { "BLEND" }.into();
        }
        entry
    }

    fn add_texture(&mut self, texture: &Texture, buffer: &mut Buffer) -> usize {
        if let Some(&known) = self.texture_indices.get(&texture.element.element_id) {
            return known;
        }
        let written = if texture.relative_filename.is_empty() { &texture.filename } else { &texture.relative_filename };
        let written = if written.is_empty() { &texture.absolute_filename } else { written };
        self.images.push(if texture.content.is_empty() {
            let parts = self
                .locate(written)
                .split('/')
                .map(|name| utf8_percent_encode(name, NON_ALPHANUMERIC).to_string())
                .collect::<Vec<_>>();
            json!({ "uri": parts.join("/") })
        } else {
            json!({ "name": last_name(written), "bufferView": buffer.add_view(texture.content.iter().copied()) })
        });
        let [wrap_s, wrap_t] =
            [texture.wrap_u, texture.wrap_v].map(|wrap| if wrap == WrapMode::Clamp { CLAMP_TO_EDGE } else { REPEAT });
        self.samplers
            .push(json!({ "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": wrap_s, "wrapT": wrap_t }));
        self.texture_indices.insert(texture.element.element_id, self.images.len() - 1);
        self.images.len() - 1
    }

    /// The path from the model to a texture. These formats often hold a path on the artist's disk, so the file's name is also
    /// sought where kits keep their textures. An absolute path is never followed.
    fn locate(&self, written: &str) -> String {
        let name = last_name(written);
        let media = format!("{}.fbm/", self.model.file_stem().unwrap_or_default().to_string_lossy());
        let usual =
            ["", "textures/", &media, "../textures/", "../", "../../textures/"].map(|folder| format!("{folder}{name}"));
        let mut candidates = is_relative(written).then(|| written.replace('\\', "/")).into_iter().chain(usual);
        candidates
            .find(|candidate| self.folder.has(&self.model.with_file_name(candidate)))
            .unwrap_or_else(|| name.into())
    }

    /// The lists for the glTF, each with its key.
    pub fn into_lists(self) -> [(&'static str, Value); 4] {
        let textures = (0..self.images.len()).map(|index| json!({ "source": index, "sampler": index })).collect();
        [
            ("materials", self.materials.into()),
            ("textures", textures),
            ("images", self.images.into()),
            ("samplers", self.samplers.into()),
        ]
    }
}
