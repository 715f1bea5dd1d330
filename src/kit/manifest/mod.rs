//! Reads `kit.json`.

mod parts;
mod spec;

use std::collections::BTreeSet;

use glam::Vec3;

use super::Dimensions;
use super::folder::Folder;
use super::material::Materials;
use super::measure::{self, Models};
use super::member::{Member, Spec};
use super::model::Library;
use super::query::Kind;
use crate::fault::Code;
use crate::geometry::sin_cos_degrees;
use crate::json::{Node, Object, suggest};

const FORMAT: u32 = 1;
/// Metres. Nothing in a member lies farther than this from its origin.
const REACH: f64 = 1000.0;

pub struct Manifest<'a> {
    pub name: String,
    pub size: Dimensions,
    pub stair_run: Option<(i32, Node<'a>)>,
    pub embed_up_to: usize,
    pub members: Vec<Member>,
    pub materials: Materials,
}

pub fn read<'a>(top: &Node<'a>, folder: &Folder) -> Option<Manifest<'a>> {
    let fields = top.object(&[
        "format",
        "name",
        "square",
        "storey",
        "slab",
        "plinth",
        "pitch",
        "eaves",
        "stair_run",
        "scale",
        "embed_up_to",
        "materials",
        "members",
    ])?;
    fields.format(FORMAT)?;
    let name = fields.or("name", "kit".to_owned(), Node::name);
    let size = dimensions(&fields);
    let stair_run = fields.optional("stair_run", |node| Some((node.whole(2..=32)?, node.clone())));
    let embed_up_to = fields.or("embed_up_to", 1024, |node| node.whole(0..=1usize << 20));
    let scale = fields.or("scale", Vec3::ONE, parts::scale).unwrap_or(Vec3::ONE);

    let mut library = Library::new(folder);
    let mut names = BTreeSet::new();
    let members = fields.need("members", "[{ \"kind\": \"wall\", \"model\": \"wall.glb\" }]").and_then(|node| {
        node.list(|node| {
            let (spec, models) = member(node, size, scale, &mut library)?;
            if !names.insert(spec.name.clone()) {
                let message = format!("another member is also named {:?}", spec.name);
                return node.refuse(Code::DuplicateName, message, "give each member its own `name`");
            }
            Some((spec, models))
        })
    });
    let mut materials = library.materials;
    fields.or("materials", (), |node| mark_materials(node, &mut materials, members.is_some()))?;
    let size = size?;
    let members = members?.into_iter().map(|(spec, models)| measure::member(spec, models, size, &materials)).collect();
    Some(Manifest { name: name?, size, stair_run: stair_run?, embed_up_to: embed_up_to? << 10, members, materials })
}

fn dimensions(fields: &Object) -> Option<Dimensions> {
    let square = fields.need("square", "2").and_then(|node| node.float(0.5..=16.0));
    let storey = fields.need("storey", "3").and_then(|node| node.float(2.0..=16.0));
    let slab = fields.or("slab", 0.1, |node| node.float(0.005..=1.0));
    // No higher than a body steps.
    let plinth = fields.or("plinth", 0.1, |node| node.float(0.0..=0.3));
    let pitch = fields.or("pitch", 45.0, |node| node.number(5.0..=75.0));
    let eaves = fields.or("eaves", 0.4, |node| node.float(0.0..=2.0));
    let (sin, cos) = sin_cos_degrees(pitch?);
    Some(Dimensions {
        square: square?,
        storey: storey?,
        slab: slab?,
        plinth: plinth?,
        slope: (sin / cos) as f32,
        eaves: eaves?,
    })
}

fn member(node: &Node, size: Option<Dimensions>, scale: Vec3, library: &mut Library) -> Option<(Spec, Models)> {
    let fields = node.object(&[
        "name",
        "kind",
        "span",
        "height",
        "base",
        "ends",
        "door",
        "bend",
        "shape",
        "fits",
        "window",
        "flight",
        "rise",
        "model",
        "lod1",
        "lod2",
        "collision",
        "surface",
        "sockets",
        "weight",
        "style",
        "condition",
        "extras",
    ])?;
    let model = fields.need("model", "\"wall.glb\"");
    let full = model.as_ref().and_then(|node| parts::read(node, scale, library));
    let [lod1, lod2] = ["lod1", "lod2"].map(|key| fields.optional(key, |node| parts::read(node, scale, library)));
    let spec = spec::read(&fields, full.as_ref().map_or("", |full| &full.name), size);
    let (spec, full) = (Spec { source: Some(node.source()), ..spec? }, full?);
    if full.pieces.is_empty() {
        return model?.refuse(Code::BadModel, "the model has no triangles", "name a file or node with a mesh");
    }
    let mut models = Models { full: full.pieces, body: full.body, lower: [lod1?, lod2?].map(|own| Some(own?.pieces)) };
    if spec.kind == Kind::Leaf {
        for piece in models.full.iter_mut().chain(models.lower.iter_mut().flatten().flatten()) {
            if library.materials[piece.material].glows() {
                let message =
                    format!("the door leaf {:?} has a glowing material, and is baked without the glow", spec.name);
                node.refuse::<()>(Code::GlowingDoor, message, "take the emission off the leaf's materials");
                piece.material = library.materials.unlit(piece.material);
            }
        }
    }
    Some((spec, models))
}

/// `all_loaded`: only then is a name that no model has certainly a mistake.
fn mark_materials(node: &Node, materials: &mut Materials, all_loaded: bool) -> Option<()> {
    let names: BTreeSet<String> = materials.iter_mut().map(|material| material.name().to_owned()).collect();
    let mut mark = |(name, node): (String, Node)| {
        let fields = node.object(&["tint", "pane"])?;
        let (tint, is_pane) =
            (fields.optional("tint", |node| node.float(0.0..=1.0)), fields.or("pane", false, Node::flag));
        if all_loaded && !names.contains(&name) {
            let hint = suggest(&name, names.iter().map(String::as_str));
            return node.refuse(Code::BadValue, format!("no member has a material named {name:?}"), hint);
        }
        for material in materials.iter_mut().filter(|material| material.name() == name) {
            (material.tint, material.is_pane) = (tint?, is_pane?);
        }
        Some(())
    };
    node.entries()?.into_iter().map(&mut mark).collect::<Vec<_>>().into_iter().collect()
}

fn point(node: &Node) -> Option<Vec3> {
    node.tuple("[x, y, z]", |node| node.float(-REACH..=REACH)).map(Vec3::from)
}
