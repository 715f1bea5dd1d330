//! A batch of instances, as a node with `EXT_mesh_gpu_instancing`.

use glam::{Vec3, Vec4};
use gltf_json::{Index, Node};
use serde_json::{Map, json};

use super::glb::Glb;
use super::stream::Stream;
use crate::format::gltf::level::{
    LIGHT_ATTRIBUTE, LOOK_ATTRIBUTE, NO_PANE, PANE_ATTRIBUTE, PLACE_ATTRIBUTE, TINT_ATTRIBUTE,
};
use crate::format::gltf::node::INSTANCING;
use crate::format::light::LAMP_SCALE;
use crate::stages::bake::InstanceBatch;

pub fn node(batch: &InstanceBatch, glb: &mut Glb) -> Index<Node> {
    let instances = || batch.instances.iter();
    let mut attributes = Map::new();
    let mut add = |name: &str, stream: Stream| {
        let file = &mut **glb;
        attributes.insert(name.into(), file.buffers.pooled(&mut file.root, stream).value().into());
    };
    add("TRANSLATION", Stream::of(instances().map(|instance| instance.frame.origin.to_array())));
    add("ROTATION", Stream::snorm16(instances().map(|instance| instance.frame.rotation().to_array())));
    if instances().any(|instance| instance.scale != Vec3::ONE) {
        add("SCALE", Stream::of(instances().map(|instance| instance.scale.to_array())));
    }
    add(LOOK_ATTRIBUTE, Stream::unorm16(instances().map(|instance| instance.tag.look.to_array())));
    let places = instances().map(|instance| [instance.tag.house as u16, instance.room.map_or(0, |room| room.0)]);
    add(PLACE_ATTRIBUTE, Stream::integers(places));
    if instances().any(|instance| instance.tag.pane.is_some()) {
        add(PANE_ATTRIBUTE, Stream::of(instances().map(|instance| [instance.tag.pane.unwrap_or(NO_PANE)])));
    }
    if instances().any(|instance| instance.tint != Vec3::ONE) {
        add(TINT_ATTRIBUTE, Stream::unorm16(instances().map(|instance| instance.tint.to_array())));
    }

    if instances().any(|instance| instance.light.is_some()) {
        let full = Vec4::splat(LAMP_SCALE).with_x(1.0);
        let shares = instances().map(|instance| Vec4::from(instance.light.unwrap_or_default().to_array()) / full);
        add(LIGHT_ATTRIBUTE, Stream::unorm16(shares.map(|shares| shares.to_array())));
    }

    glb.require_instancing();
    let mesh = Some(glb.member_mesh(None, &batch.meshes));
    let extensions = serde_json::from_value(json!({ INSTANCING: { "attributes": attributes } })).ok();
    // Godot takes some endings of a name, such as `-col`, as import hints. A name that ends in a bracket is safe.
    glb.node(Node { name: Some(format!("{} ({})", batch.member, batch.role)), mesh, extensions, ..Node::default() })
}
