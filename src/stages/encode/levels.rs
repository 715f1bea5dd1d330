//! The glTF file of each level.

use glam::Vec3;
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::cell::look;
use super::glb::{Glb, extras};
use super::stream::Stream;
use super::text::{point, with};
use super::vertices::{self, Precision, Streams};
use super::{Rope, SharedFiles, instanced};
use crate::input::kit::{Kit, Level, Model, by_material};
use crate::input::options::{Mode, Options};
use crate::input::plan::Plan;
use crate::stages::bake::{self, BakedCell, Placed, Role};

/// A level's file.
pub struct Encoded {
    pub bytes: Rope,
    pub shared: SharedFiles,
    /// Each primitive, the shell's again for shadows, and leaves that share a mesh once.
    pub draws: usize,
}

fn group(name: &str, role: Role) -> Node {
    Node { name: Some(name.to_owned()), extras: extras(&json!({ "role": role.to_string() })), ..Node::default() }
}

pub fn level(cell: &BakedCell, level: Level, kit: &Kit, options: &Options) -> Encoded {
    let (mut glb, mut roots, mut shell_draws) = (Glb::of_cell(cell, kit, options), Vec::new(), 0);
    let batches = if options.mode == Mode::Instanced { bake::instances(cell, level) } else { Vec::new() };
    for (role, name) in [(Role::Shell, "shell"), (Role::Room, "rooms")] {
        let node = match options.mode {
            Mode::Merged => merged(cell, level, role, name, &mut glb),
            Mode::Instanced => {
                let own = batches.iter().filter(|batch| batch.role == role);
                let children: Vec<_> = own.map(|batch| instanced::node(batch, &mut glb)).collect();
                let (bounds, role) = (cell.bounds, role.to_string());
                let about = json!({ "role": role, "bounds": { "min": point(bounds.min), "max": point(bounds.max) } });
                let node = Node { name: Some(name.into()), extras: extras(&about), ..Node::default() };
                (!children.is_empty()).then_some(Node { children: Some(children), ..node })
            }
        };
        // Readers want a scene to have a node, even if a level draws nothing.
        roots.extend(node.or((role == Role::Shell).then(|| group(name, role))).map(|node| glb.node(node)));
        shell_draws = if role == Role::Shell { primitives(&glb) } else { shell_draws };
    }
    if level == Level::Lod0 {
        let children = Some(leaves(cell, &mut glb));
        roots.push(glb.node(Node { children, ..group("doors", Role::Door) }));
    }
    let draws = primitives(&glb) + shell_draws;
    let (bytes, shared) = glb.finish(roots, houses(cell));
    Encoded { bytes, shared, draws }
}

/// So that a game which has only this file can find a house by its name, and recolour it.
fn houses(cell: &BakedCell) -> gltf_json::Extras {
    let entry = |plan: &Plan| with(look(plan.look), "name", Some(plan.name.as_str()));
    extras(&json!({ "houses": cell.houses.iter().map(|house| entry(&house.site.plan)).collect::<Value>() }))
}

fn primitives(glb: &Glb) -> usize {
    glb.root.meshes.iter().map(|mesh| mesh.primitives.len()).sum()
}

/// Its vertices and its indices.
fn streams(batch: &[Placed], glb: &Glb) -> (Streams, Stream) {
    let indices = Stream::indices(batch.iter().map(|placed| placed.mesh));
    (vertices::of_batch(batch, glb.kit.uv_sets, Precision::of(glb.options)), indices)
}

fn merged(cell: &BakedCell, level: Level, role: Role, name: &str, glb: &mut Glb) -> Option<Node> {
    let batches = cell.batches(level).into_par_iter().filter(|((own, _), _)| *own == role);
    let batches: Vec<_> = batches.map(|((_, material), batch)| (material, streams(&batch, glb))).collect();
    let mut primitives = Vec::new();
    for (material, (vertices, indices)) in batches {
        let material = glb.kit_material(material);
        primitives.push(glb.primitive(vertices, indices, material));
    }
    (!primitives.is_empty()).then(|| Node { mesh: Some(glb.mesh(Some(name), primitives)), ..group(name, role) })
}

/// It is one draw in either mode, and holds its own textures.
pub fn far(cell: &BakedCell, kit: &Kit, options: &Options) -> Encoded {
    let (mut glb, far) = (Glb::of_cell(cell, kit, options), &cell.far);
    let mesh = Some(far.batch()).filter(|batch| !batch.is_empty()).map(|batch| {
        let material = glb.material(far.material.clone(), &far.textures, |_| true);
        let (vertices, indices) = streams(&batch, &glb);
        let primitive = glb.primitive(vertices, indices, material);
        glb.mesh(Some("far"), vec![primitive])
    });
    let root = glb.node(Node { mesh, ..group("far", Role::Shell) });
    let (bytes, shared) = glb.finish(vec![root], houses(cell));
    Encoded { bytes, shared, draws: 1 }
}

fn leaves(cell: &BakedCell, glb: &mut Glb) -> Vec<Index<Node>> {
    let (mut meshes, mut nodes) = (Vec::<(&Model, _)>::new(), Vec::new());
    for (index, house) in cell.houses.iter().enumerate() {
        for (door, &model) in house.assembly.doors.iter().zip(&house.leaves) {
            let known = meshes.iter().find(|(known, _)| std::ptr::eq(*known, model)).map(|&(_, mesh)| mesh);
            let mesh = known.unwrap_or_else(|| {
                meshes
                    .push_mut((
                        model,
                        glb.member_mesh(
                            Some(&door.leaf.spec.name),
                            &by_material(model.parts.iter().map(|part| (part.material, part.mesh.clone()))),
                        ),
                    ))
                    .1
            });
            let hinge = house.site.frame.then(door.hinge);
            let mut about: Value = look(house.site.plan.look);
            about["role"] = Role::Door.to_string().into();
            about["house"] = index.into();
            about["swing"] = door.swing.into();
            nodes.push(glb.node(Node {
                name: Some(door.key.clone()),
                mesh: Some(mesh),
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
