//! Loads each image once, however many cells embed or name it, and makes the mip-maps that Bevy does not.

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

use crate::bevy::folder::TrackedReader;
use crate::bevy::is_software;
use crate::format::gltf::level::{BakedLevel, ImageFile};
use crate::format::gltf::mips::{self, ColorSpace};
use crate::format::gltf::with_transmission;

const ANISOTROPY: u16 = 8;

/// The cache's place for one image. It is locked while the image is decoded, so that a second cell waits for it. The
/// handle is weak, so the image is freed with the last level that uses it.
type Entry = Arc<Mutex<Weak<StrongHandle>>>;

/// The cache of the town's textures. Its clones share their entries.
#[derive(Resource, Clone)]
pub struct Textures {
    entries: Arc<Mutex<BTreeMap<String, Entry>>>,
    anisotropy: u16,
}

impl FromWorld for Textures {
    fn from_world(world: &mut World) -> Self {
        // Anisotropic filtering takes a software driver seconds a frame.
        Self { entries: default(), anisotropy: if is_software(world) { 1 } else { ANISOTROPY } }
    }
}

impl Textures {
    /// Finds or makes the entry for a key, and drops the entries of images that have been freed.
    fn entry(&self, key: String) -> Entry {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|_, entry| {
            Arc::strong_count(entry) > 1 || entry.try_lock().is_ok_and(|image| image.strong_count() > 0)
        });
        entries.entry(key).or_default().clone()
    }

    /// Loads one of a level's textures, unless it is in the cache.
    pub async fn get(
        &self,
        level: &BakedLevel,
        index: usize,
        space: ColorSpace,
        reader: &mut TrackedReader,
    ) -> Result<Handle<Image>, String> {
        let source = self.source(level, index, reader)?;
        let entry = self.entry(format!("{} {space:?} {:?}", source.hash, source.sampler));
        if let Some(known) = loaded(&entry) {
            return Ok(known);
        }
        let bytes = source.read(reader).await?;
        load(&entry, reader, || Ok(with_mips(decode(&bytes)?, space, source.sampler.clone())))
    }

    /// Loads a colour map, or white, with a transmission map and its factor folded into the alpha.
    pub async fn glass(
        &self,
        level: &BakedLevel,
        color: Option<usize>,
        (transmission, factor): (usize, f32),
        reader: &mut TrackedReader,
    ) -> Result<Handle<Image>, String> {
        let transmission = self.source(level, transmission, reader)?;
        let color = color.map(|index| self.source(level, index, reader)).transpose()?;
        let sampler = color.as_ref().unwrap_or(&transmission).sampler.clone();
        let color_hash = color.as_ref().map(|color| &color.hash);
        let entry = self.entry(format!("{color_hash:?} {} {factor} {sampler:?}", transmission.hash));
        if let Some(known) = loaded(&entry) {
            return Ok(known);
        }
        let transmission = transmission.read(reader).await?;
        let color = if let Some(color) = color { Some(color.read(reader).await?) } else { None };
        load(&entry, reader, || {
            let color = color.as_deref().map(decode).transpose()?;
            Ok(with_mips(with_transmission(color.as_ref(), &decode(&transmission)?, factor), ColorSpace::Srgb, sampler))
        })
    }

    /// Finds a texture's image and its hash, without reading a file.
    fn source<'l>(
        &self,
        level: &'l BakedLevel,
        index: usize,
        reader: &mut TrackedReader,
    ) -> Result<TextureSource<'l>, String> {
        let (file, gltf_sampler) = level.texture(index)?;
        let hash = match file {
            ImageFile::Shared(name) => reader.add_source(name)?,
            ImageFile::Embedded(bytes) => blake3::hash(bytes).to_string(),
        };
        Ok(TextureSource { file, hash, sampler: sampler(&gltf_sampler, self.anisotropy) })
    }
}

/// A texture whose image has not been read yet.
struct TextureSource<'l> {
    file: ImageFile<'l>,
    hash: String,
    sampler: ImageSamplerDescriptor,
}

impl<'l> TextureSource<'l> {
    async fn read(&self, reader: &mut TrackedReader) -> Result<Cow<'l, [u8]>, String> {
        Ok(match self.file {
            ImageFile::Shared(name) => reader.read(name).await?.into(),
            ImageFile::Embedded(bytes) => bytes.into(),
        })
    }
}

/// An entry's image, unless it has none or is being decoded.
fn loaded(entry: &Entry) -> Option<Handle<Image>> {
    entry.try_lock().ok()?.upgrade().map(Handle::Strong)
}

/// Fills an entry with the image that `make` returns, unless another cell has filled it meanwhile.
fn load(
    entry: &Entry,
    reader: &TrackedReader,
    make: impl FnOnce() -> Result<Image, String>,
) -> Result<Handle<Image>, String> {
    let mut weak = entry.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = weak.upgrade() {
        return Ok(Handle::Strong(known));
    }
    let handle = reader.folder.server.add(make()?);
    if let Handle::Strong(strong) = &handle {
        *weak = Arc::downgrade(strong);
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

fn with_mips(pixels: RgbaImage, space: ColorSpace, sampler: ImageSamplerDescriptor) -> Image {
    let size = Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
    let format = if space == ColorSpace::Srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    let levels: Vec<Vec<u8>> = mips::chain(pixels, space).map(RgbaImage::into_raw).collect();
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    Image { data: Some(levels.concat()), sampler: ImageSampler::Descriptor(sampler), ..image }
}
