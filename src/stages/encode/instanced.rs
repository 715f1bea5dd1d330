//! A batch of instances, as a node with `EXT_mesh_gpu_instancing`.

use glam::Vec3;
use gltf_json::{Index, Node};
use serde_json::{Value, json};

use super::glb::{Glb, INSTANCING};
use super::stream::Stream;
use crate::stages::bake::InstanceBatch;

pub fn node(batch: &InstanceBatch, glb: &mut Glb) -> Index<Node> {
    let all = || batch.instances.iter();
    let places = all().map(|own| [own.tag.house as u16, own.room.map_or(0, |room| room.0)]);
    let streams = [
        ("TRANSLATION", Some(Stream::of(all().map(|own| own.frame.origin.to_array())))),
        ("ROTATION", Some(Stream::signed_shares(all().map(|own| own.frame.rotation().to_array())))),
        ("SCALE", all().any(|own| own.scale != Vec3::ONE).then(|| Stream::of(all().map(|own| own.scale.to_array())))),
        ("_CUSTOM0", Some(Stream::shares(all().map(|own| own.tag.look.to_array())))),
        ("_PLACE", Some(Stream::numbers(places))),
        (
            "_PANE",
            all().any(|own| own.tag.pane.is_some()).then(|| Stream::of(all().map(|own| [own.tag.pane.unwrap_or(1.0)]))),
        ),
        // The name that three.js reads an instance's colour from.
        (
            "_COLOR_0",
            all().any(|own| own.tint != Vec3::ONE).then(|| Stream::shares(all().map(|own| own.tint.to_array()))),
        ),
    ];
    let streams = streams.into_iter().filter_map(|(name, stream)| Some((name, stream?)));
    let attributes: Value = streams.map(|(name, own)| (name, glb.buffers.pooled(&mut glb.root, own).value())).collect();
    glb.extensions.insert(INSTANCING.into());
    let mesh = Some(glb.member_mesh(None, &batch.meshes));
    let extensions = serde_json::from_value(json!({ INSTANCING: { "attributes": attributes } })).ok();
    // Godot reads a name's ending, such as `-col`, as an order. A bracket is none.
    glb.node(Node { name: Some(format!("{} ({})", batch.member, batch.role)), mesh, extensions, ..Node::default() })
}
