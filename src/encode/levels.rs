//! The glTF file of each level.

use std::collections::BTreeMap;

use glam::Vec3;
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node};
use serde_json::{Value, json};

use super::cell::look;
use super::glb::{Glb, extras};
use crate::bake::{BakedCell, Role};
use crate::kit::{Kit, Level, MaterialId, Member};
use crate::mesh::Mesh;

fn group(name: &str, role: Role) -> Node {
    Node { name: Some(name.to_owned()), extras: extras(&json!({ "role": role.to_string() })), ..Node::default() }
}

pub fn level(cell: &BakedCell, level: Level, kit: &Kit) -> Vec<u8> {
    let mut glb = Glb::new(kit);
    let mut roots = Vec::new();
    for (role, name) in [(Role::Shell, "shell"), (Role::Room, "rooms")] {
        let batches = cell.levels[level as usize].iter().filter(|((own, _), _)| *own == role);
        let primitives: Vec<_> =
            batches.map(|((_, material), batch)| glb.primitive(&batch.mesh, &batch.tags, Some(*material))).collect();
        if !primitives.is_empty() {
            let mesh = Some(glb.mesh(name, primitives));
            roots.push(glb.node(Node { mesh, ..group(name, role) }));
        }
    }
    if level == Level::Lod0 {
        let children = Some(leaves(cell, &mut glb));
        roots.push(glb.node(Node { children, ..group("doors", Role::Door) }));
    }
    glb.finish(roots)
}

pub fn far(cell: &BakedCell, kit: &Kit) -> Vec<u8> {
    let mut glb = Glb::new(kit);
    let primitive = glb.primitive(&cell.far.mesh, &cell.far.tags, None);
    let mesh = Some(glb.mesh("far", vec![primitive]));
    let root = glb.node(Node { mesh, ..group("far", Role::Shell) });
    glb.finish(vec![root])
}

fn by_material(leaf: &Member) -> BTreeMap<MaterialId, Mesh> {
    let mut meshes = BTreeMap::<_, Mesh>::new();
    leaf.model(Level::Lod0).parts.iter().for_each(|part| meshes.entry(part.material).or_default().append(&part.mesh));
    meshes
}

fn leaf_members<'a>(cell: &'a BakedCell) -> BTreeMap<&'a str, &'a Member> {
    let doors = cell.houses.iter().flat_map(|house| &house.assembly.doors);
    doors.map(|door| (door.leaf.spec.name.as_str(), door.leaf)).collect()
}

fn leaves(cell: &BakedCell, glb: &mut Glb) -> Vec<Index<Node>> {
    let mut meshes = BTreeMap::new();
    for (name, leaf) in leaf_members(cell) {
        let primitives =
            by_material(leaf).iter().map(|(&material, mesh)| glb.primitive(mesh, &[], Some(material))).collect();
        meshes.insert(name, glb.mesh(name, primitives));
    }
    let mut nodes = Vec::new();
    for (index, house) in cell.houses.iter().enumerate() {
        for door in &house.assembly.doors {
            let hinge = house.site.frame.then(door.hinge);
            let mut about: Value = look(house.site.plan.look);
            about["role"] = Role::Door.to_string().into();
            about["house"] = index.into();
            about["swing"] = door.swing.into();
            nodes.push(glb.node(Node {
                name: Some(door.key.clone()),
                mesh: meshes.get(door.leaf.spec.name.as_str()).copied(),
                translation: Some(hinge.origin.to_array()),
                rotation: Some(UnitQuaternion(hinge.rotation().to_array())),
                scale: (door.scale != Vec3::ONE).then(|| door.scale.to_array()),
                extras: extras(&about),
                ..Node::default()
            }));
        }
    }
    nodes
}

pub fn draws_near(cell: &BakedCell) -> usize {
    let merged: usize = cell.levels[0].keys().map(|(role, _)| if *role == Role::Shell { 2 } else { 1 }).sum();
    merged + leaf_members(cell).into_values().map(|leaf| by_material(leaf).len()).sum::<usize>()
}
