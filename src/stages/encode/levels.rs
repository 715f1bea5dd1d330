//! The glTF file of each level.

use glam::{Vec3, Vec4};
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node};
use serde_json::{Value, json};

use super::cell::look;
use super::glb::Glb;
use super::glb_file::extras;
use super::stream::Stream;
use super::text::{point, with};
use super::vertices::{self, ColorDepth, Precision, Streams};
use super::{Rope, SharedFiles, instanced};
use crate::format::json::Rounded;
use crate::format::light::Light;
use crate::input::kit::{Kit, Level, MaterialId, Model, by_material};
use crate::input::options::{Mode, Options};
use crate::input::plan::Plan;
use crate::stages::bake::{self, BakedCell, BatchMesh, InstanceBatch, MeshRole};
use crate::stages::light::CellLight;
use crate::support::parallel;

/// A level's file, with the shared files that it refers to.
pub struct EncodedLevel {
    pub bytes: Rope,
    pub shared: SharedFiles,
    /// The level's draw calls: one for each primitive, and a second for each of the shell's, which cast shadows. Leaves
    /// that share a mesh count once.
    pub draws: usize,
}

/// An empty root node, with its role in its `extras`.
fn group(name: &str, role: MeshRole) -> Node {
    Node { name: Some(name.to_owned()), extras: extras(&json!({ "role": role.to_string() })), ..Node::default() }
}

/// Encodes `lod0`, `lod1` or `lod2` of a cell.
pub fn level(cell: &BakedCell, light: Option<&CellLight>, level: Level, kit: &Kit, options: &Options) -> EncodedLevel {
    let mut glb = Glb::of_cell(cell, kit, options).lit_by(light.and_then(|light| light.lightmap(Some(level))));
    let batches = if options.mode == Mode::Instanced { bake::instances(cell, level) } else { Vec::new() };
    let group_of = |role, name, glb: &mut Glb| match options.mode {
        Mode::Merged => merged_group(cell, level, role, name, glb),
        Mode::Instanced => instanced_group(cell, &batches, role, name, glb),
    };

    // The shell's node is written even if it is empty, since readers want a scene to have a node.
    let shell = group_of(MeshRole::Shell, "shell", &mut glb).unwrap_or_else(|| group("shell", MeshRole::Shell));
    let mut roots = vec![glb.node(shell)];
    let shell_draws = primitive_count(&glb);
    if let Some(rooms) = group_of(MeshRole::Room, "rooms", &mut glb) {
        roots.push(glb.node(rooms));
    }
    if level == Level::Lod0 {
        // A cell of canopies has no doors, and glTF allows no empty list.
        let children = Some(leaves(cell, light, &mut glb)).filter(|leaves| !leaves.is_empty());
        roots.push(glb.node(Node { children, ..group("doors", MeshRole::Door) }));
    }
    let draws = primitive_count(&glb) + shell_draws;
    let extras = scene_extras(cell, &glb);
    let (bytes, shared) = glb.finish(roots, extras);
    EncodedLevel { bytes, shared, draws }
}

/// Lists the cell's houses, so that a game which has only this file can find a house by its name, and recolour it.
fn scene_extras(cell: &BakedCell, glb: &Glb) -> gltf_json::Extras {
    let entry = |plan: &Plan| with(look(plan.look), "name", Some(plan.name.as_str()));
    let houses: Value = cell.houses.iter().map(|house| entry(&house.site.plan)).collect();
    extras(&with(json!({ "houses": houses }), "lightmap", glb.lightmap.map(|textures| json!(textures))))
}

fn primitive_count(glb: &Glb) -> usize {
    glb.root.meshes.iter().map(|mesh| mesh.primitives.len()).sum()
}

/// A batch's vertex attributes and its indices.
fn streams(batch: &[BatchMesh], colors: ColorDepth, glb: &Glb) -> (Streams, Stream) {
    let indices = Stream::indices(batch.iter().map(|placed| placed.mesh));
    (vertices::of_batch(batch, glb.uv_sets(glb.kit.uv_sets), colors, Precision::of(glb.options)), indices)
}

/// The node whose children are the batches of one role, or `None` if there are none.
fn instanced_group(
    cell: &BakedCell,
    batches: &[InstanceBatch],
    role: MeshRole,
    name: &str,
    glb: &mut Glb,
) -> Option<Node> {
    let batches = batches.iter().filter(|batch| batch.role == role);
    let children: Vec<_> = batches.map(|batch| instanced::node(batch, glb)).collect();
    if children.is_empty() {
        return None;
    }
    let bounds = json!({ "min": point(cell.bounds.min), "max": point(cell.bounds.max) });
    let extras = extras(&json!({ "role": role.to_string(), "bounds": bounds }));
    Some(Node { name: Some(name.into()), children: Some(children), extras, ..Node::default() })
}

/// The node whose mesh has all the triangles of one role, or `None` if there are none.
fn merged_group(cell: &BakedCell, level: Level, role: MeshRole, name: &str, glb: &mut Glb) -> Option<Node> {
    let batches = cell.batches(level).into_iter().filter(|((batch_role, _), _)| *batch_role == role);
    // Vertex colours need 16 bits where a game may divide a house's hue out of them. The near shell needs them too: its dark
    // timber is in full sun, where rounding one channel to 8 bits would show as a colour cast.
    let colors = |material: MaterialId| {
        let is_near_shell = role == MeshRole::Shell && level == Level::Lod0;
        if is_near_shell || glb.kit.materials[material].tint.is_some() {
            ColorDepth::Sixteen
        } else {
            ColorDepth::Eight
        }
    };
    let batches: Vec<_> =
        parallel::map(batches, |((_, material), batch)| (material, streams(&batch, colors(material), glb)));
    let mut primitives = Vec::new();
    for (material, (vertices, indices)) in batches {
        let material = glb.kit_material(material);
        primitives.push(glb.primitive(vertices, indices, material));
    }
    (!primitives.is_empty()).then(|| Node { mesh: Some(glb.mesh(Some(name), primitives)), ..group(name, role) })
}

/// Encodes a cell's far block. It is one draw in either mode, and its textures are embedded.
pub fn far(cell: &BakedCell, light: Option<&CellLight>, kit: &Kit, options: &Options) -> EncodedLevel {
    let mut glb = Glb::of_cell(cell, kit, options).lit_by(light.and_then(|light| light.lightmap(None)));
    let far = &cell.far;
    let mesh = Some(far.batch()).filter(|batch| !batch.is_empty()).map(|batch| {
        let lightmap = glb.lightmap_slot(kit.uv_sets);
        let material = glb.embedded_material(far.material.clone(), &far.textures, lightmap);
        let (vertices, indices) = streams(&batch, ColorDepth::Sixteen, &glb);
        let primitive = glb.primitive(vertices, indices, material);
        glb.mesh(Some("far"), vec![primitive])
    });
    let root = glb.node(Node { mesh, ..group("far", MeshRole::Shell) });
    let extras = scene_extras(cell, &glb);
    let (bytes, shared) = glb.finish(vec![root], extras);
    EncodedLevel { bytes, shared, draws: 1 }
}

/// Adds a node for each door's leaf. Leaves of one model share a mesh.
fn leaves(cell: &BakedCell, light: Option<&CellLight>, glb: &mut Glb) -> Vec<Index<Node>> {
    let mut meshes = Vec::<(&Model, _)>::new();
    let mut nodes = Vec::new();
    for (index, house) in cell.houses.iter().enumerate() {
        for (number, (door, &model)) in house.assembly.doors.iter().zip(&house.leaves).enumerate() {
            let known = meshes.iter().find(|(known, _)| std::ptr::eq(*known, model)).map(|&(_, mesh)| mesh);
            let mesh = known.unwrap_or_else(|| {
                let mut parts = by_material(model.parts.iter().map(|part| (part.material, part.mesh.clone())));
                if let Some(light) = light {
                    let uv = light.uv_of(mean_light(cell, light, model));
                    parts.iter_mut().flat_map(|(_, mesh)| &mut mesh.vertices).for_each(|vertex| vertex.light_uv = uv);
                }
                let mesh = glb.member_mesh(Some(&door.leaf.spec.name), &parts);
                meshes.push((model, mesh));
                mesh
            });
            let hinge = house.site.frame.then(door.hinge);
            let mut fields: Value = look(house.site.plan.look);
            fields["role"] = MeshRole::Door.to_string().into();
            fields["house"] = index.into();
            fields["swing"] = door.swing.into();
            if let Some(light) = light {
                fields["light"] = json!(light.leaves[index][number].map(|side| side.to_array().map(Rounded::new)));
            }
            nodes.push(glb.node(Node {
                name: Some(door.key.clone()),
                mesh: Some(mesh),
                translation: Some(hinge.origin.to_array()),
                rotation: Some(UnitQuaternion(hinge.rotation().to_array())),
                scale: (door.scale != Vec3::ONE).then(|| door.scale.to_array()),
                extras: extras(&fields),
                ..Node::default()
            }));
        }
    }
    nodes
}

/// The mean light on the leaves that have one model. Their shared mesh gets it, for a reader that knows only the lightmap.
fn mean_light(cell: &BakedCell, light: &CellLight, model: &Model) -> Light {
    let leaves = cell.houses.iter().flat_map(|house| &house.leaves).zip(light.leaves.iter().flatten());
    let sides = leaves.filter(|(leaf, _)| std::ptr::eq(**leaf, model)).flat_map(|(_, sides)| sides);
    let sides = Vec::from_iter(sides.map(|side| Vec4::from(side.to_array())));
    Light::from_array((sides.iter().sum::<Vec4>() / sides.len() as f32).to_array())
}
