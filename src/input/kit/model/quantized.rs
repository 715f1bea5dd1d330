//! Undoes what quantizers do to a model beyond rounding its numbers.
//!
//! A quantized mesh has integer positions, and a node's transform takes them back to metres. gltfpack gives that
//! transform a node of its own. glTF-Transform folds it into the artist's node, whose translation is then the sum of
//! where the piece stands in the file and where the mesh lies in the piece. No field tells the two apart, so the
//! piece's origin is taken to be its parent's only where the file's shape says that it was never moved.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};
use gltf_json::accessor::{ComponentType, GenericComponentType};
use gltf_json::mesh::{Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Node};
use serde_json::Value;

use super::extensions::{INSTANCING, drop_empty_extensions, of_node};
use super::file::File;
use super::nodes::local_transform;
use crate::format::gltf::{Mapping, TEXTURE_TRANSFORM};
use crate::format::shapes::Aabb;
use crate::input::kit::material::texture_slots;

/// Of a piece's longest side: how far beside it its origin may lie. Pieces in a row are farther apart.
const ORIGIN_BESIDE: f32 = 0.1;
/// The same above or below it, as for a pane whose origin is on the floor. Sets are laid out on the level.
const ORIGIN_UNDER: f32 = 2.0;
/// How many times as long as a part of it a piece may be, as a lantern is to its flame.
const WHOLE_TO_PART: f32 = 4.0;

/// How well the origin of a selected node is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pivot {
    /// The file or the manifest says where it is.
    Known,
    /// The node seems never to have been moved, so its translation is taken for its mesh's offset.
    Assumed,
    Unknown,
}

/// The origin of `node`, which is a child of `parent` or else a root of the scene.
pub fn pivot(file: &File, node: &Node, parent: Option<&Node>) -> Pivot {
    if !holds_mesh_offset(file, node) {
        return Pivot::Known;
    }
    let indices = match parent {
        Some(parent) => parent.children.iter().flatten().map(|child| child.value()).collect(),
        None => file.roots(),
    };
    let siblings: Vec<&Node> = indices.into_iter().filter_map(|index| file.root.nodes.get(index)).collect();
    // A door in a wall has been moved to its hinge.
    if parent.is_some_and(|parent| parent.mesh.is_some() || has_mesh_in_child(file, parent)) {
        return Pivot::Unknown;
    }

    let mut known = BTreeMap::new();
    let mut bounds = |node: &Node| {
        let mesh = node.mesh?.value();
        let bounds = *known.entry(mesh).or_insert_with(|| mesh_bounds(file, file.root.meshes.get(mesh)?));
        Some(bounds?.transformed(local_transform(node)))
    };
    let Some(piece) = bounds(node) else { return Pivot::Unknown };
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
    if is_unmoved { Pivot::Assumed } else { Pivot::Unknown }
}

/// Whether a quantizer has moved the node's own mesh to a new child, which it leaves without a name.
pub fn has_mesh_in_child(file: &File, node: &Node) -> bool {
    let mut children = node.children.iter().flatten().filter_map(|&child| file.root.get(child));
    children.any(|child| child.name.as_deref().is_none_or(str::is_empty) && holds_mesh_offset(file, child))
}

fn surrounds_origin(bounds: Aabb) -> bool {
    let gap = bounds.min.max(-bounds.max);
    let longest = bounds.size().max_element();
    gap.xz().max_element() <= ORIGIN_BESIDE * longest && gap.y <= ORIGIN_UNDER * longest
}

/// A skin's matrices and a node's instances take the offset in the node's place.
fn holds_mesh_offset(file: &File, node: &Node) -> bool {
    let primitives = node.mesh.and_then(|mesh| file.root.get(mesh)).map_or(&[][..], |mesh| &mesh.primitives);
    node.skin.is_none()
        && of_node(node, INSTANCING).is_null()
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
        bounds = bounds.union(crate::format::gltf::declared_bounds(accessor(file, primitive, Semantic::Positions)?)?);
    }
    Some(bounds)
}

/// Whether a primitive has integer texture coordinates, which its material may be scaling back.
pub fn has_quantized_uvs(file: &File, primitive: &Primitive) -> bool {
    (0..2).any(|set| is_quantized(file, primitive, Semantic::TexCoords(set)))
}

/// Takes out of a material the scale and offset that all its maps on a UV set share, and gives them for each set.
///
/// gltfpack fits that transform to each file. Left in, it would make one material into one for each model, and each
/// would be a draw.
pub fn take_uv_transforms(material: &mut Value) -> [Affine2; 2] {
    let mut mappings = Vec::new();
    texture_slots(material, &mut |slot| mappings.push(Mapping::of(slot)));
    let shared = [0, 1].map(|set| {
        let mut transforms = mappings.iter().filter(|mapping| mapping.uv_set == set).map(|mapping| mapping.transform);
        let first = transforms.next()?;
        // A turn or a flip of the coordinates would change the tangents that are made from them.
        let [u, v] = [first.matrix2.x_axis, first.matrix2.y_axis];
        let is_upright = u.y == 0.0 && v.x == 0.0 && Vec2::new(u.x, v.y).cmpge(Vec2::ZERO).all();
        (is_upright && first.is_finite() && transforms.all(|other| other == first)).then_some(first)
    });
    texture_slots(material, &mut |slot| {
        let set = Mapping::of(slot).uv_set;
        let Some(fields) = slot.as_object_mut().filter(|_| shared[set].is_some()) else { return };
        fields.insert("texCoord".into(), set.into());
        if let Some(extensions) = fields.get_mut("extensions").and_then(Value::as_object_mut) {
            extensions.shift_remove(TEXTURE_TRANSFORM);
        }
        drop_empty_extensions(fields);
    });
    shared.map(|transform| transform.unwrap_or(Affine2::IDENTITY))
}
