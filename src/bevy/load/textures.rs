//! Each image once, however many cells embed or name it, with the mip-maps that Bevy does not make.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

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
use crate::mips::{self, Space};

const ANISOTROPY: u16 = 8;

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
    let levels: Vec<Vec<u8>> = mips::chain(pixels, space).map(RgbaImage::into_raw).collect();
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    Image { data: Some(levels.concat()), sampler: ImageSampler::Descriptor(sampler), ..image }
}
