//! Reads one item of a manifest's `members`: its models, and what it is for.

use super::parts::{self, ModelContext};
use super::spec;
use crate::input::json::Node;
use crate::input::kit::measure::Models;
use crate::input::kit::model::ModelLoader;
use crate::input::kit::{Dimensions, Kind, Spec, openings};
use crate::support::fault::Code;

/// Reads a member and loads its models. `size` is `None` if the kit has no grid, or a bad one.
pub fn read(
    node: &Node,
    size: Option<Dimensions>,
    context: &ModelContext,
    loader: &mut ModelLoader,
) -> Option<(Spec, Models)> {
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
        "tops",
        "surface",
        "sockets",
        "weight",
        "style",
        "condition",
        "also",
        "backing",
        "cut",
        "glaze",
        "double",
        "panes",
        "tags",
        "on",
        "chance",
        "extras",
    ])?;
    let model = fields.required("model", "\"wall.glb\"");
    let full = model.as_ref().and_then(|node| parts::read(node, context, loader));
    let [lod1, lod2] = ["lod1", "lod2"].map(|key| fields.optional(key, |node| parts::read(node, context, loader)));
    let spec = spec::read(&fields, full.as_ref().map_or("", |full| &full.name), size)?;
    let spec = Spec { source: Some(node.source()), ..spec };
    let full = full?;
    if full.submeshes.is_empty() {
        return model?.refuse(Code::BadModel, "the model has no triangles", "name a file or node with a mesh");
    }
    full.check_origin(spec.kind, &model?)?;
    let lower = [lod1?, lod2?].map(|parts| Some(parts?.submeshes));
    let mut models = Models { full: full.submeshes, body: full.body, lower };
    openings::finish(&spec, &mut models.full, &mut loader.materials);
    if spec.kind == Kind::Leaf {
        remove_glow(node, &spec.name, &mut models, loader);
    }
    Some((spec, models))
}

/// Swaps each glowing material of a door leaf for an unlit copy, and records a fault that says so.
fn remove_glow(node: &Node, name: &str, models: &mut Models, loader: &mut ModelLoader) {
    for piece in models.full.iter_mut().chain(models.lower.iter_mut().flatten().flatten()) {
        if loader.materials[piece.material].glows() {
            let message = format!("the door leaf {name:?} has a glowing material, and is baked without the glow");
            node.refuse::<()>(Code::GlowingDoor, message, "take the emission off the leaf's materials");
            piece.material = loader.materials.add_without_emission(piece.material);
        }
    }
}
