//! Reads the levels of a baked folder, as a game would.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Quat, Vec3, Vec4};
use gltf_json::Node;
use gltf_json::mesh::{Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use serde_json::Value;

use crate::format::json::world::{CellEntry, Index};
use crate::input::kit::Folder;
use crate::input::kit::model::file::File;
use crate::input::kit::model::{Pose, nodes, primitive};
use crate::pipeline::render::PreviewError;
use crate::pipeline::render::stage::{Piece, Source, Trace};
use crate::pipeline::store;
use crate::runtime::{CellId, HeightMap, Level, World};
use crate::stages::encode::CellFile;
use crate::support::mesh::Mesh;
use crate::support::raster::{Material, Texture};

pub struct OnDisk<'a> {
    path: &'a Path,
    folder: Folder,
    index: Index,
    /// By the hash of their files, since every cell has the same ones.
    textures: Mutex<BTreeMap<[u8; 32], Arc<Texture>>>,
}

impl<'a> OnDisk<'a> {
    pub fn open(path: &'a Path) -> Result<Self, PreviewError> {
        let index = store::read_index(path)?;
        index.check_common_files(path)?;
        Ok(Self { path, folder: Folder::Disk(path.into()), index, textures: Mutex::default() })
    }

    fn entry(&self, cell: CellId) -> Result<&CellEntry, PreviewError> {
        let unlisted = || PreviewError::Damaged { path: self.path.into(), why: format!("it lists no cell {cell}") };
        self.index.cell(cell).ok_or_else(unlisted)
    }

    /// To where each level ends.
    pub fn distances(&self) -> [f32; 3] {
        self.index.distances().levels
    }

    /// A bake writes no node under one that is moved, so the tree need not be walked.
    fn read(&self, path: &Path) -> Result<Vec<Piece>, String> {
        let file = File::open(&self.folder, path).map_err(|error| error.message)?;
        let materials = (0..file.root.materials.len()).map(|index| self.material(&file, index));
        let materials: Vec<_> = materials.collect::<Result<_, _>>()?;
        let mut pieces = Vec::new();
        for node in &file.root.nodes {
            let Some(mesh) = node.mesh else { continue };
            let transform = Affine3A::from_scale_rotation_translation(
                node.scale.map_or(Vec3::ONE, Vec3::from),
                node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
                node.translation.map_or(Vec3::ZERO, Vec3::from),
            );
            let extras = node.extras.as_ref().and_then(|extras| serde_json::from_str::<Value>(extras.get()).ok());
            let house = extras.and_then(|extras| extras["house"].as_u64()).unwrap_or(0) as usize;
            let copies = copies(&file, node, house)?;
            for source in &file.get(&file.root.meshes, mesh, "mesh")?.primitives {
                let material = source.material.and_then(|index| materials.get(index.value()));
                let material = material.ok_or("a primitive has no material")?.clone();
                let (mesh, own) = (primitive::read(&file, source, &Pose::default())?, self.traces(&file, source)?);
                let mut piece = Piece { mesh: Mesh::default(), material, traces: Vec::new() };
                for (placed, tint, trace) in &copies {
                    let mut copy = mesh.clone();
                    copy.transform(transform * *placed);
                    copy.vertices.iter_mut().for_each(|vertex| vertex.color *= *tint);
                    piece.mesh.append(&copy);
                    piece.traces.extend(own.clone().unwrap_or_else(|| vec![*trace; mesh.triangles.len()]));
                }
                pieces.push(piece);
            }
        }
        Ok(pieces)
    }

    /// `None` for a leaf or an instance. The trace is read in place of the first UV set, so it comes in the triangles' own order.
    fn traces(&self, file: &File, source: &Primitive) -> Result<Option<Vec<Trace>>, String> {
        let set = self.index.trace.strip_prefix("TEXCOORD_").and_then(|set| set.parse().ok());
        let set = set.ok_or("world.json names no `trace`")?;
        let Some(&trace) = source.attributes.get(&Valid(Semantic::TexCoords(set))) else { return Ok(None) };
        let mut bare = source.clone();
        bare.attributes.retain(|semantic, _| *semantic == Valid(Semantic::Positions));
        bare.attributes.insert(Valid(Semantic::TexCoords(0)), trace);
        let mesh = primitive::read(file, &bare, &Pose::default())?;
        let traces = mesh.faces().map(|[corner, ..]| corner.uv[0]);
        Ok(Some(traces.map(|uv| Trace { house: uv.x as usize, pane: (uv.y < 1.0).then_some(uv.y) }).collect()))
    }

    fn material(&self, file: &File, index: usize) -> Result<Arc<Material>, String> {
        let texture = |index: usize| {
            let (name, bytes, sampler) = file.texture(&self.folder, &index.into()).map_err(|error| error.message)?;
            let hash = blake3::hash(&bytes).into();
            let mut known = self.textures.lock().unwrap_or_else(PoisonError::into_inner);
            if let std::collections::btree_map::Entry::Vacant(entry) = known.entry(hash) {
                let image = image::load_from_memory(&bytes).map_err(|error| format!("{name} is damaged: {error}"))?;
                entry.insert(Texture::new(image.into_rgba8()).into());
            }
            Ok::<_, String>((known[&hash].clone(), sampler))
        };
        Ok(Material::from_gltf(&file.material(index)?, texture)?.into())
    }
}

/// Where each instance of a node is, with its tint. A node without instances is one, of `house`.
fn copies(file: &File, node: &Node, house: usize) -> Result<Vec<(Affine3A, Vec4, Trace)>, String> {
    let read = |name| nodes::instance_attribute(file, node, name);
    let (tints, places, panes) = (read("_COLOR_0")?, read("_PLACE")?, read("_PANE")?);
    let copy = |(index, placed): (usize, Affine3A)| {
        let house = places.get(index).map_or(house, |place| place.x as usize);
        (
            placed,
            tints.get(index).copied().unwrap_or(Vec4::ONE),
            Trace { house, pane: panes.get(index).map(|own| own.x) },
        )
    };
    Ok(nodes::instances(file, node)?.into_iter().enumerate().map(copy).collect())
}

impl Source for OnDisk<'_> {
    fn cells(&self) -> Vec<(CellId, usize)> {
        self.index.cells.iter().map(|cell| (cell.id, cell.counts.houses)).collect()
    }

    fn terrain(&self) -> Result<Option<HeightMap>, PreviewError> {
        Ok(self.index.terrain(self.path)?)
    }

    fn credits(&self) -> Vec<String> {
        self.index.attribution.clone()
    }

    fn load_rooms(&self, world: &mut World, cell: CellId) -> Result<(), PreviewError> {
        Ok(store::load_rooms(world, self.path, self.entry(cell)?)?)
    }

    fn pieces(&self, cell: CellId, level: Level) -> Result<Arc<[Piece]>, PreviewError> {
        let file = match level {
            Level::Lod0 => CellFile::Lod0,
            Level::Lod1 => CellFile::Lod1,
            Level::Lod2 => CellFile::Lod2,
            Level::Far => CellFile::Far,
        };
        // The glTF reader opens the file itself, so its hash is checked here.
        store::read_cell_file(self.path, self.entry(cell)?, file)?;
        let path = store::cell_path(Path::new(""), cell, file);
        self.read(&path).map(Arc::from).map_err(|why| PreviewError::Damaged { path: self.path.join(path), why })
    }
}
