//! Each image once, however many cells embed or name it, with the mip-maps that Bevy does not make.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use bevy::asset::{RenderAssetUsages, StrongHandle};
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use gltf_json::texture::{MagFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use image::RgbaImage;

use super::shared_name;
use crate::bevy::folder::Reading;
use crate::bevy::is_software;
use crate::gltf::Document;

const ANISOTROPY: u16 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Srgb,
    Linear,
}

/// Locked while it is decoded, so that a second cell waits for it. It is freed with the last level that uses it.
type Slot = Arc<Mutex<Weak<StrongHandle>>>;

#[derive(Resource, Clone)]
pub struct Textures {
    slots: Arc<Mutex<BTreeMap<String, Slot>>>,
    anisotropy: u16,
}

impl FromWorld for Textures {
    fn from_world(world: &mut World) -> Self {
        // It takes a software driver seconds a frame.
        Self { slots: default(), anisotropy: if is_software(world) { 1 } else { ANISOTROPY } }
    }
}

impl Textures {
    /// In sRGB, and repeating.
    pub fn tiling(&self, pixels: RgbaImage) -> Image {
        mipped(pixels, Space::Srgb, sampler(&Sampler::default(), self.anisotropy))
    }

    fn slot(&self, key: String) -> Slot {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        slots.retain(|_, slot| Arc::strong_count(slot) > 1 || slot.try_lock().is_ok_and(|own| own.strong_count() > 0));
        slots.entry(key).or_default().clone()
    }

    pub async fn get(
        &self,
        document: &Document,
        index: u32,
        space: Space,
        reading: &mut Reading,
    ) -> Result<Handle<Image>, String> {
        let texture = document.get(&document.root.textures, gltf_json::Index::new(index), "texture")?;
        let image = document.get(&document.root.images, texture.source, "image")?;
        let sampler = sampler(
            texture.sampler.and_then(|index| document.root.get(index)).unwrap_or(&Sampler::default()),
            self.anisotropy,
        );
        let (name, embedded) = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => (Some(shared_name(uri)), &[][..]),
            (None, view) => (None, document.view(view.ok_or("an image has no data")?)?.0),
        };
        let hash = name.map_or_else(|| Ok(blake3::hash(embedded).to_string()), |name| reading.note(name))?;
        let slot = self.slot(format!("{hash} {space:?} {sampler:?}"));
        if let Some(known) = slot.try_lock().ok().and_then(|own| own.upgrade()) {
            return Ok(Handle::Strong(known));
        }
        let read = if let Some(name) = name { Some(reading.read(name).await?) } else { None };
        let mut own = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = own.upgrade() {
            return Ok(Handle::Strong(known));
        }
        let pixels = image::load_from_memory(read.as_deref().unwrap_or(embedded))
            .map_err(|why| format!("an image is damaged: {why}"))?;
        let handle = reading.folder.server.add(mipped(pixels.into_rgba8(), space, sampler));
        if let Handle::Strong(strong) = &handle {
            *own = Arc::downgrade(strong);
        }
        Ok(handle)
    }
}

fn sampler(gltf: &Sampler, anisotropy: u16) -> ImageSamplerDescriptor {
    let [address_mode_u, address_mode_v] = [gltf.wrap_s, gltf.wrap_t].map(|wrap| match wrap {
        Valid(WrappingMode::ClampToEdge) => ImageAddressMode::ClampToEdge,
        Valid(WrappingMode::MirroredRepeat) => ImageAddressMode::MirrorRepeat,
        _ => ImageAddressMode::Repeat,
    });
    let is_blocky = gltf.mag_filter == Some(Valid(MagFilter::Nearest));
    let (mag_filter, anisotropy_clamp) =
        if is_blocky { (ImageFilterMode::Nearest, 1) } else { (ImageFilterMode::Linear, anisotropy) };
    ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        anisotropy_clamp,
        ..ImageSamplerDescriptor::linear()
    }
}

fn mipped(pixels: RgbaImage, space: Space, sampler: ImageSamplerDescriptor) -> Image {
    let size = Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
    let format = if space == Space::Srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    let (mut data, mut start, mut size) = (pixels.into_raw(), 0, [size.width as usize, size.height as usize]);
    while size[0].max(size[1]) > 1 {
        let next = halved(&data[start..], size, space);
        (start, size) = (data.len(), size.map(|side| (side / 2).max(1)));
        data.extend(next);
        image.texture_descriptor.mip_level_count += 1;
    }
    Image { data: Some(data), sampler: ImageSampler::Descriptor(sampler), ..image }
}

/// Colours are averaged as light, or fine patterns would darken with distance.
fn halved(texels: &[u8], [width, height]: [usize; 2], space: Space) -> Vec<u8> {
    const STEPS: usize = 4095;
    static TO_LIGHT: LazyLock<[u16; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| (Srgba::gamma_function(byte as f32 / 255.0) * STEPS as f32).round() as u16)
    });
    static TO_BYTE: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|light| (Srgba::gamma_function_inverse(light as f32 / STEPS as f32) * 255.0).round() as u8)
    });
    let (to_light, to_byte, mut half) = (&*TO_LIGHT, &*TO_BYTE, Vec::with_capacity(texels.len() / 4));
    let (right, down) = (if width > 1 { 4 } else { 0 }, if height > 1 { 4 * width } else { 0 });
    for y in 0..(height / 2).max(1) {
        for byte in 0..4 * (width / 2).max(1) {
            let at = 2 * y * down + 2 * byte - byte % 4;
            let [a, b, c, d] = [
                texels[at] as usize,
                texels[at + right] as usize,
                texels[at + down] as usize,
                texels[at + right + down] as usize,
            ];
            half.push(match space {
                Space::Srgb if byte % 4 < 3 => {
                    to_byte[(to_light[a] + to_light[b] + to_light[c] + to_light[d] + 2) as usize / 4]
                }
                _ => ((a + b + c + d + 2) / 4) as u8,
            });
        }
    }
    half
}
