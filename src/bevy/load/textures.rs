//! Each image once, however many cells embed or name it, with the mip-maps that Bevy does not make.

use std::borrow::Cow;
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
use crate::format::gltf::mips::{self, Space};
use crate::format::gltf::{Document, with_transmission};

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
        index: usize,
        space: Space,
        reading: &mut Reading,
    ) -> Result<Handle<Image>, String> {
        let source = self.source(document, index, reading)?;
        let slot = self.slot(format!("{} {space:?} {:?}", source.hash, source.sampler));
        if let Some(known) = loaded(&slot) {
            return Ok(known);
        }
        let bytes = source.read(reading).await?;
        load(&slot, reading, || Ok(mipped(decode(&bytes)?, space, source.sampler.clone())))
    }

    /// A colour map, or white, whose alpha holds a transmission map times its factor.
    pub async fn glass(
        &self,
        document: &Document,
        color: Option<usize>,
        (transmission, factor): (usize, f32),
        reading: &mut Reading,
    ) -> Result<Handle<Image>, String> {
        let transmission = self.source(document, transmission, reading)?;
        let color = color.map(|index| self.source(document, index, reading)).transpose()?;
        let sampler = color.as_ref().unwrap_or(&transmission).sampler.clone();
        let color_hash = color.as_ref().map(|color| &color.hash);
        let slot = self.slot(format!("{color_hash:?} {} {factor} {sampler:?}", transmission.hash));
        if let Some(known) = loaded(&slot) {
            return Ok(known);
        }
        let transmission = transmission.read(reading).await?;
        let color = if let Some(color) = color { Some(color.read(reading).await?) } else { None };
        load(&slot, reading, || {
            let color = color.as_deref().map(decode).transpose()?;
            Ok(mipped(with_transmission(color.as_ref(), &decode(&transmission)?, factor), Space::Srgb, sampler))
        })
    }

    fn source<'d>(&self, document: &'d Document, index: usize, reading: &mut Reading) -> Result<Source<'d>, String> {
        let texture = document.root.textures.get(index).ok_or_else(|| format!("texture {index} does not exist"))?;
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
        Ok(Source { name, embedded, hash, sampler })
    }
}

/// Where a texture's image file is.
struct Source<'d> {
    /// In the baked folder, unless the file is `embedded`.
    name: Option<&'d str>,
    embedded: &'d [u8],
    hash: String,
    sampler: ImageSamplerDescriptor,
}

impl<'d> Source<'d> {
    async fn read(&self, reading: &mut Reading) -> Result<Cow<'d, [u8]>, String> {
        Ok(if let Some(name) = self.name { reading.read(name).await?.into() } else { self.embedded.into() })
    }
}

fn loaded(slot: &Slot) -> Option<Handle<Image>> {
    slot.try_lock().ok()?.upgrade().map(Handle::Strong)
}

/// Calls `make`, unless another cell has filled the slot meanwhile.
fn load(slot: &Slot, reading: &Reading, make: impl FnOnce() -> Result<Image, String>) -> Result<Handle<Image>, String> {
    let mut held = slot.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = held.upgrade() {
        return Ok(Handle::Strong(known));
    }
    let handle = reading.folder.server.add(make()?);
    if let Handle::Strong(strong) = &handle {
        *held = Arc::downgrade(strong);
    }
    Ok(handle)
}

fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    Ok(image::load_from_memory(bytes).map_err(|why| format!("an image is damaged: {why}"))?.into_rgba8())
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
