//! Finds the origin of a piece in a quantized model.
//!
//! A quantized mesh has integer positions, and a node's transform takes them back to metres. gltfpack gives that
//! transform a node of its own. glTF-Transform folds it into the artist's node, whose translation is then the sum of
//! where the piece stands in the file and where the mesh lies in the piece. No field tells the two apart, so the
//! piece's origin is taken to be its parent's only where the file's shape says that it was never moved.

use glam::{Vec3, Vec3Swizzles};
use gltf_json::accessor::{ComponentType, GenericComponentType};
use gltf_json::mesh::{Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Node};

use super::file::File;
use crate::format::gltf::declared_bounds;
use crate::format::gltf::node::{INSTANCING, extension, local_transform};
use crate::format::shapes::Aabb;
use crate::support::sorted::SortedMap;

/// How far beside a piece its origin may lie, as a share of its longest side. Pieces in a row are farther apart.
const ORIGIN_BESIDE: f32 = 0.1;
/// How far above or below a piece its origin may lie, in lengths of its longest side. A pane's origin may be on the
/// floor, and artists lay their sets out level, so a gap in height is no sign that a piece was moved.
const ORIGIN_UNDER: f32 = 2.0;
/// The largest ratio of a piece's length to that of one of its parts, such as a lantern's to its flame's.
const WHOLE_TO_PART: f32 = 4.0;

/// How well the origin of a selected node is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OriginCertainty {
    /// The file or the manifest says where the origin is.
    Known,
    /// The node seems never to have been moved, so its translation is taken for its mesh's offset.
    Assumed,
    /// The node may have been moved, and nothing shows by how much.
    Unknown,
}

/// How well the origin of `node` is known. With no `parent`, the node is a root of the scene.
pub fn origin_certainty(file: &File, node: &Node, parent: Option<&Node>) -> OriginCertainty {
    if !holds_mesh_offset(file, node) {
        return OriginCertainty::Known;
    }
    let indices = match parent {
        Some(parent) => parent.children.iter().flatten().map(|child| child.value()).collect(),
        None => file.roots(),
    };
    let siblings: Vec<&Node> = indices.into_iter().filter_map(|index| file.root.nodes.get(index)).collect();
    // A child of a mesh has probably been moved, as a door in a wall is moved to its hinge.
    if parent.is_some_and(|parent| parent.mesh.is_some() || has_mesh_in_child(file, parent)) {
        return OriginCertainty::Unknown;
    }

    let mut known_bounds = SortedMap::new();
    let mut bounds = |node: &Node| {
        let mesh = node.mesh?.value();
        let bounds = *known_bounds.entry(mesh).or_insert_with(|| mesh_bounds(file, file.root.meshes.get(mesh)?));
        Some(bounds?.transformed(local_transform(node)))
    };
    let Some(piece) = bounds(node) else { return OriginCertainty::Unknown };
    let mut unmoved = Vec::new();
    let mut moved = 0;
    for sibling in siblings.into_iter().filter(|sibling| sibling.mesh.is_some() || sibling.children.is_some()) {
        let place = Vec3::from(local_transform(sibling).translation);
        let extent = if holds_mesh_offset(file, sibling) { bounds(sibling) } else { Some(Aabb::new(place, place)) };
        match extent.filter(|&extent| surrounds_origin(extent)) {
            Some(extent) => unmoved.push(extent),
            None => moved += 1,
        }
    }
    let is_part_of = |whole: &Aabb| {
        whole.contains(piece.center()) && whole.size().max_element() < WHOLE_TO_PART * piece.size().max_element()
    };
    let is_unmoved = unmoved.len() > moved && (surrounds_origin(piece) || unmoved.iter().any(is_part_of));
    if is_unmoved { OriginCertainty::Assumed } else { OriginCertainty::Unknown }
}

/// Whether a quantizer has moved the node's mesh to a new child, which it leaves without a name.
pub fn has_mesh_in_child(file: &File, node: &Node) -> bool {
    let mut children = node.children.iter().flatten().filter_map(|&child| file.root.get(child));
    children.any(|child| child.name.as_deref().is_none_or(str::is_empty) && holds_mesh_offset(file, child))
}

/// Whether the parent's origin is in or near these bounds, as it would be for a piece that was never moved.
fn surrounds_origin(bounds: Aabb) -> bool {
    let gap = bounds.min.max(-bounds.max);
    let longest = bounds.size().max_element();
    gap.xz().max_element() <= ORIGIN_BESIDE * longest && gap.y <= ORIGIN_UNDER * longest
}

/// Whether a node's transform includes the offset of a quantized mesh. If the node has a skin or instances, those hold
/// the offset instead.
fn holds_mesh_offset(file: &File, node: &Node) -> bool {
    let primitives = node.mesh.and_then(|mesh| file.root.get(mesh)).map_or(&[][..], |mesh| &mesh.primitives);
    node.skin.is_none()
        && extension(node, INSTANCING).is_null()
        && primitives.first().is_some_and(|primitive| is_quantized(file, primitive, Semantic::Positions))
}

/// Whether any accessor could hold quantized positions. It is a quick test, which spares most files a search.
pub fn may_have_positions(file: &File) -> bool {
    let is_vector = |accessor: &&Accessor| matches!(accessor.type_, Valid(gltf_json::accessor::Type::Vec3));
    file.root.accessors.iter().filter(is_vector).any(holds_integers)
}

fn holds_integers(accessor: &Accessor) -> bool {
    !matches!(accessor.component_type, Valid(GenericComponentType(ComponentType::F32)))
}

fn accessor<'f>(file: &'f File, primitive: &Primitive, semantic: Semantic) -> Option<&'f Accessor> {
    file.root.get(*primitive.attributes.get(&Valid(semantic))?)
}

fn is_quantized(file: &File, primitive: &Primitive, semantic: Semantic) -> bool {
    accessor(file, primitive, semantic).is_some_and(holds_integers)
}

/// The bounds that a mesh's accessors declare.
fn mesh_bounds(file: &File, mesh: &gltf_json::Mesh) -> Option<Aabb> {
    let mut bounds = Aabb::EMPTY;
    for primitive in &mesh.primitives {
        bounds = bounds.union(declared_bounds(accessor(file, primitive, Semantic::Positions)?)?);
    }
    Some(bounds)
}

/// Whether a primitive has integer texture coordinates, which its material may be scaling back.
pub fn has_quantized_uvs(file: &File, primitive: &Primitive) -> bool {
    (0..2).any(|set| is_quantized(file, primitive, Semantic::TexCoords(set)))
}
