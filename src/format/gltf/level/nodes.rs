//! The nodes of a baked level: what each mesh is for, and where its copies stand.

use glam::{Affine3A, Quat, Vec3, Vec4};
use gltf_json::{Index, Mesh, Node};
use serde::Deserialize;

use super::{
    BakedLevel, LIGHT_ATTRIBUTE, NO_PANE, PANE_ATTRIBUTE, PLACE_ATTRIBUTE, TINT_ATTRIBUTE, Trace, parse_extras,
};
use crate::format::light::{LAMP_SCALE, Light};
use crate::format::sidecar::RoomId;

/// A node that has a mesh. A bake moves no node that has children, so every transform here is relative to the cell.
pub struct MeshNode {
    pub mesh: Index<Mesh>,
    pub role: MeshRole,
}

pub enum MeshRole {
    /// The outsides of all the cell's houses, merged and tinted.
    Shell,
    /// All the cell's rooms, merged and tinted. `rooms.bin` has each room's ranges of indices.
    Rooms,
    /// An untinted member, which is drawn once for each instance.
    Instanced(Vec<Instance>),
    Leaf(Leaf),
    /// The surface of a ground tile.
    Ground,
    /// What stands on a ground tile, merged.
    Props,
}

pub struct Instance {
    pub transform: Affine3A,
    pub trace: Trace,
    /// The room that the instance is in, or `None` if it is part of the shell.
    pub room: Option<RoomId>,
    /// The linear colour that the house's look multiplies the instance by.
    pub tint: Vec4,
    /// The mean light on the instance, if the bake has light.
    pub light: Option<Light>,
}

/// A door's leaf, shut. Its origin is on the hinge.
pub struct Leaf {
    /// The door's key.
    #[cfg_attr(not(feature = "bevy"), allow(dead_code, reason = "previews open no doors"))]
    pub key: String,
    /// An index into the cell's houses.
    pub house: usize,
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
    /// The light on the faces that look along the leaf's -Z and +Z, if the bake has light.
    pub light: Option<[Light; 2]>,
}

/// The `extras` of a root node. Its role holds for its children too.
#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "lowercase")]
enum Group {
    Shell,
    Room,
    Door,
    Ground,
    Prop,
}

#[derive(Deserialize)]
struct LeafExtras {
    house: usize,
    light: Option<[[f32; 4]; 2]>,
}

impl BakedLevel {
    /// The nodes that have meshes: those of the shell, then those of the rooms, then the leaves.
    pub fn mesh_nodes(&self) -> Result<Vec<MeshNode>, String> {
        let mut nodes = Vec::new();
        // `open` has checked that there is a scene.
        for &root in &self.document.root.scenes[0].nodes {
            let root = self.node(root)?;
            // A later release may add other roles, which this one skips.
            let Some(group) = parse_extras(&root.extras) else { continue };
            match (root.mesh, &group) {
                (Some(mesh), Group::Shell) => nodes.push(MeshNode { mesh, role: MeshRole::Shell }),
                (Some(mesh), Group::Room) => nodes.push(MeshNode { mesh, role: MeshRole::Rooms }),
                (Some(mesh), Group::Ground) => nodes.push(MeshNode { mesh, role: MeshRole::Ground }),
                (Some(mesh), Group::Prop) => nodes.push(MeshNode { mesh, role: MeshRole::Props }),
                _ => {}
            }
            for &child in root.children.iter().flatten() {
                let child = self.node(child)?;
                let Some(mesh) = child.mesh else { continue };
                let role = match group {
                    Group::Shell | Group::Room => MeshRole::Instanced(self.instances(child)?),
                    Group::Door => MeshRole::Leaf(leaf(child)),
                    Group::Ground | Group::Prop => continue,
                };
                nodes.push(MeshNode { mesh, role });
            }
        }
        Ok(nodes)
    }

    fn node(&self, index: Index<Node>) -> Result<&Node, String> {
        self.document.get(&self.document.root.nodes, index, "node")
    }

    fn instances(&self, node: &Node) -> Result<Vec<Instance>, String> {
        let transforms = self.document.instance_transforms(node)?;
        let places = self.document.instance_attribute(node, PLACE_ATTRIBUTE)?;
        let draws = self.document.instance_attribute(node, PANE_ATTRIBUTE)?;
        let tints = self.document.instance_attribute(node, TINT_ATTRIBUTE)?;
        let lights = self.document.instance_attribute(node, LIGHT_ATTRIBUTE)?;
        let full = Vec4::splat(LAMP_SCALE).with_x(1.0);
        let mut instances = Vec::with_capacity(places.len());
        for (index, (transform, place)) in transforms.into_iter().zip(places).enumerate() {
            let room = place.y as u16;
            instances.push(Instance {
                transform,
                trace: self.trace(place.x, draws.get(index).map_or(NO_PANE, |draw| draw.x))?,
                room: (room != 0).then_some(RoomId(room)),
                tint: tints.get(index).copied().unwrap_or(Vec4::ONE),
                light: lights.get(index).map(|&shares| Light::from_array((shares * full).to_array())),
            });
        }
        Ok(instances)
    }
}

fn leaf(node: &Node) -> Leaf {
    let extras = parse_extras::<LeafExtras>(&node.extras);
    Leaf {
        key: node.name.clone().unwrap_or_default(),
        house: extras.as_ref().map_or(0, |extras| extras.house),
        light: extras.and_then(|extras| extras.light).map(|sides| sides.map(Light::from_array)),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
    }
}
