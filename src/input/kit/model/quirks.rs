//! Harmless ways in which a file breaks the glTF rules, or holds what a house cannot use.

use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::Valid;

use super::file::File;
use crate::format::gltf::has_unportable_extension;
use crate::support::sorted::SortedSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quirk {
    RootWithParent,
    NoScene,
    NoBounds,
    NoSurface,
    Deformed,
    UnportableExtension,
}

impl Quirk {
    pub fn all_in(file: &File) -> impl Iterator<Item = Self> {
        let root = &file.root;
        let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let mut positions = primitives().filter_map(|primitive| primitive.attributes.get(&Valid(Semantic::Positions)));
        let mut children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
        let roots = SortedSet::from_iter(file.roots());
        let has_surface = |mode| matches!(mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan));
        let found = [
            (Self::RootWithParent, children.any(|child| roots.contains(&child.value()))),
            (Self::NoScene, root.scenes.is_empty()),
            (Self::NoBounds, positions.any(|&index| root.get(index).is_some_and(|accessor| accessor.min.is_none()))),
            (Self::NoSurface, primitives().any(|primitive| !has_surface(primitive.mode))),
            (Self::Deformed, !root.skins.is_empty() || primitives().any(|primitive| primitive.targets.is_some())),
            (Self::UnportableExtension, has_unportable_extension(root)),
        ];
        found.into_iter().filter_map(|(quirk, is_found)| is_found.then_some(quirk))
    }

    /// What a file with this quirk has, and what the reader does about it.
    pub fn description(self) -> (&'static str, &'static str) {
        match self {
            Self::RootWithParent => {
                ("a scene lists a node that has a parent", "the parent is ignored, as viewers ignore it")
            }
            Self::NoScene => ("there is no scene", "every node is used"),
            Self::NoBounds => ("positions have no `min` and `max`", "they are measured"),
            Self::NoSurface => ("there are points or lines", "they are left out"),
            Self::Deformed => ("there are skins or morph targets", "their default pose is used"),
            Self::UnportableExtension => {
                ("a material has an extension that refers to other parts of its file", "the extension is left out")
            }
        }
    }
}
