//! Turns a level's materials into Bevy's, each with the parameters that the town's shader needs.

use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::Face;

use super::textures::Textures;
use crate::bevy::folder::TrackedReader;
use crate::bevy::shading::MaterialParams;
use crate::format::gltf::level::BakedLevel;
use crate::format::gltf::look::{Look, MAX_SATURATION, Uptake};
use crate::format::gltf::mips::ColorSpace;
use crate::format::gltf::{Alpha, Pbr, Slot, opacity};

pub struct LoadedMaterial {
    pub standard: StandardMaterial,
    pub params: MaterialParams,
    /// Whether a map of the kit's reads the second UV set. Bevy has only two, so the material then gets no lightmap.
    pub reads_second_uv_set: bool,
    uptake: Uptake,
}

impl LoadedMaterial {
    /// The tint that the bake multiplied this material's vertices by, in a house with this look. It is `None` for a
    /// painted material, whose vertices hold only a mean tint.
    pub fn baked_tint(&self, look: Look) -> Option<Vec3> {
        (self.params.is_painted == 0.0).then(|| look.tint(self.uptake).to_array().into())
    }

    /// Makes the material take no house's tint. A prop may share its material with a house's members.
    pub fn ignore_looks(&mut self) {
        self.params = MaterialParams { grime: 0.0, paint: 0.0, is_painted: 0.0, ..self.params };
    }
}

/// One of a material's textures, if it has that one, with the UV set that is read for it.
#[derive(Clone, Default)]
struct Map {
    image: Option<Handle<Image>>,
    channel: UvChannel,
}

impl Map {
    fn new(image: Handle<Image>, slot: Slot) -> Self {
        Self { image: Some(image), channel: if slot.mapping.uv_set == 1 { UvChannel::Uv1 } else { UvChannel::Uv0 } }
    }
}

/// Converts all of a level's materials, and loads their textures.
pub async fn load(
    level: &BakedLevel,
    reader: &mut TrackedReader,
    textures: &Textures,
) -> Result<Vec<LoadedMaterial>, String> {
    let mut materials = Vec::new();
    for material in &level.materials {
        let mut pbr = *material.pbr();
        // Bevy blends by the colour map's alpha alone. So a transmission map is folded into that alpha, if the two maps
        // are laid on the mesh in the same way.
        let can_fold = |glass: &Slot| pbr.color_map.is_none_or(|color| color.mapping == glass.mapping);
        let glass = pbr.transmission_map.filter(|glass| pbr.transmission > 0.0 && can_fold(glass));
        let slots = [
            (pbr.color_map.filter(|_| glass.is_none()), ColorSpace::Srgb),
            (pbr.emission_map, ColorSpace::Srgb),
            (pbr.metallic_roughness_map, ColorSpace::Linear),
            (pbr.normal_map, ColorSpace::Linear),
            (pbr.occlusion_map, ColorSpace::Linear),
        ];
        let mut maps: [Map; 5] = default();
        for (map, (slot, space)) in maps.iter_mut().zip(slots) {
            if let Some(slot) = slot {
                *map = Map::new(textures.get(level, slot.texture, space, reader).await?, slot);
            }
        }
        if let Some(glass) = glass {
            let color = pbr.color_map.map(|slot| slot.texture);
            let image = textures.glass(level, color, (glass.texture, pbr.transmission), reader).await?;
            maps[0] = Map::new(image, glass);
            pbr = Pbr { color_map: Some(glass), transmission: 0.0, ..pbr };
        }
        materials.push(convert(&pbr, maps));
    }
    Ok(materials)
}

fn convert(pbr: &Pbr, [color, glow, metal, normal, occlusion]: [Map; 5]) -> LoadedMaterial {
    let reads_second_uv_set =
        [&color, &glow, &metal, &normal, &occlusion].iter().any(|map| map.channel == UvChannel::Uv1);
    let is_pane = pbr.marks.is_pane;
    let is_painted = pbr.marks.is_painted;
    let double_sided = pbr.is_double_sided;
    let glows = pbr.glows();
    // A lit pane with no emissive map shines through its colour map.
    let glow = if is_pane && glow.image.is_none() { color.clone() } else { glow };
    let base_color = pbr.color.with_w(pbr.color.w * opacity(pbr.transmission));
    // Bevy has one transform for all of a material's maps.
    let first_map = pbr.color_map.or(pbr.emission_map).or(pbr.normal_map).or(pbr.metallic_roughness_map);
    let uv_transform = first_map.map(|slot| Affine2::from_cols_array(&slot.mapping.transform.to_cols_array()));
    let standard = StandardMaterial {
        base_color: LinearRgba::from_f32_array(base_color.to_array()).into(),
        emissive: LinearRgba::from_vec3(if is_pane { Vec3::ONE } else { pbr.emission.to_array().into() }),
        metallic: pbr.metallic,
        perceptual_roughness: pbr.roughness,
        alpha_mode: match pbr.alpha {
            Alpha::Opaque => AlphaMode::Opaque,
            Alpha::Mask(cutoff) => AlphaMode::Mask(cutoff),
            Alpha::Blend => AlphaMode::Blend,
        },
        double_sided,
        cull_mode: (!double_sided).then_some(Face::Back),
        uv_transform: uv_transform.unwrap_or_default(),
        base_color_texture: color.image,
        base_color_channel: color.channel,
        emissive_texture: glow.image,
        emissive_channel: glow.channel,
        metallic_roughness_texture: metal.image,
        metallic_roughness_channel: metal.channel,
        normal_map_texture: normal.image,
        normal_map_channel: normal.channel,
        occlusion_texture: occlusion.image,
        occlusion_channel: occlusion.channel,
        ..default()
    };
    let keeps_its_color = (is_pane || glows) && !is_painted;
    let uptake = if keeps_its_color { Uptake::NONE } else { Uptake::of(pbr.marks.tint) };
    let params = MaterialParams {
        grime: uptake.grime,
        paint: uptake.paint,
        saturation: (uptake.saturation / MAX_SATURATION).min(1.0),
        is_painted: is_painted.into(),
        is_pane: is_pane.into(),
        glows: glows.into(),
        has_light_uvs: 0.0,
    };
    LoadedMaterial { standard, params, reads_second_uv_set, uptake }
}
