//! glTF's materials as Bevy's, with what their `extras` say of tint and panes.

use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::Face;

use super::textures::Textures;
use crate::bevy::Look;
use crate::bevy::folder::Reading;
use crate::bevy::shading::Finish;
use crate::format::gltf::look::{MOST_SATURATED, Uptake};
use crate::format::gltf::mips::Space;
use crate::format::gltf::{Alpha, Document, Pbr, Slot, opacity};

pub struct Material {
    pub standard: StandardMaterial,
    pub finish: Finish,
    uptake: Uptake,
}

impl Material {
    /// What the bake multiplied its vertices by. `None` for a painted one, whose vertices have only a mean tint.
    pub fn baked_tint(&self, look: Look) -> Option<Vec3> {
        (self.finish.is_painted == 0.0).then(|| look.numbers().tint(self.uptake).to_array().into())
    }
}

fn channel(slot: Slot) -> UvChannel {
    if slot.mapping.uv_set == 1 { UvChannel::Uv1 } else { UvChannel::Uv0 }
}

pub async fn read(document: &Document, reading: &mut Reading, textures: &Textures) -> Result<Vec<Material>, String> {
    let mut materials = Vec::new();
    for material in &document.root.materials {
        let mut pbr = Pbr::read(&serde_json::to_value(material).map_err(|why| why.to_string())?);
        // Bevy blends by the colour map's alpha alone, so that takes in a transmission map which is laid on alike.
        let glass = pbr
            .transmission_map
            .filter(|glass| pbr.transmission > 0.0 && pbr.color_map.is_none_or(|color| color.mapping == glass.mapping));
        let slots = [
            (pbr.color_map.filter(|_| glass.is_none()), Space::Srgb),
            (pbr.emission_map, Space::Srgb),
            (pbr.metallic_roughness_map, Space::Linear),
            (pbr.normal_map, Space::Linear),
            (pbr.occlusion_map, Space::Linear),
        ];
        let mut maps: [(Option<Handle<Image>>, UvChannel); 5] = default();
        for (map, (slot, space)) in maps.iter_mut().zip(slots) {
            if let Some(slot) = slot {
                *map = (Some(textures.get(document, slot.texture, space, reading).await?), channel(slot));
            }
        }
        if let Some(glass) = glass {
            let color = pbr.color_map.map(|slot| slot.texture);
            let image = textures.glass(document, color, (glass.texture, pbr.transmission), reading).await?;
            maps[0] = (Some(image), channel(glass));
            pbr = Pbr { color_map: Some(glass), transmission: 0.0, ..pbr };
        }
        materials.push(convert(&pbr, maps));
    }
    Ok(materials)
}

fn convert(pbr: &Pbr, [color, glow, metal, normal, occlusion]: [(Option<Handle<Image>>, UvChannel); 5]) -> Material {
    let is_pane = pbr.marks.is_pane;
    let is_painted = pbr.marks.is_painted;
    let double_sided = pbr.is_double_sided;
    let glows = pbr.glows();
    let glow = if is_pane && glow.0.is_none() { color.clone() } else { glow };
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
        base_color_texture: color.0,
        base_color_channel: color.1,
        emissive_texture: glow.0,
        emissive_channel: glow.1,
        metallic_roughness_texture: metal.0,
        metallic_roughness_channel: metal.1,
        normal_map_texture: normal.0,
        normal_map_channel: normal.1,
        occlusion_texture: occlusion.0,
        occlusion_channel: occlusion.1,
        ..default()
    };
    let keeps_its_color = (is_pane || glows) && !is_painted;
    let uptake = if keeps_its_color { Uptake::NONE } else { Uptake::of(pbr.marks.tint) };
    let finish = Finish {
        grime: uptake.grime,
        paint: uptake.paint,
        saturation: (uptake.saturation / MOST_SATURATED).min(1.0),
        is_painted: is_painted.into(),
        is_pane: is_pane.into(),
        glows: glows.into(),
    };
    Material { standard, finish, uptake }
}
