//! Reads a member's `model`: one or more files or nodes, each moved into the frame of the member's kind.

use std::cell::Cell;
use std::path::PathBuf;

use glam::{Affine3A, Mat3, Vec3};

use super::{aabb, point};
use crate::format::shapes::{Aabb, Frame};
use crate::input::json::Node;
use crate::input::kit::aspects::Submesh;
use crate::input::kit::folder::portable;
use crate::input::kit::model::{ModelError, ModelLoader, ModelSize, OriginCertainty, Selection};
use crate::input::kit::{Aspect, Kind};
use crate::support::fault::Code;
use crate::support::limits::kit::{self as limits, MAX_KIT_TRIANGLES, MAX_KIT_VERTICES, MAX_LIST_LENGTH, MAX_REACH};

/// The settings and the running total that all the models of one manifest share.
pub struct ModelContext {
    pub scale: Vec3,
    pub up: UpAxis,
    /// The manifest's `folder`, where the paths of its models start.
    pub folder: PathBuf,
    /// The triangles and vertices of every part so far, including the inherited ones.
    pub total_size: Cell<ModelSize>,
}

/// The axis that points up in a kit's models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UpAxis {
    /// Y points up, as in glTF.
    #[default]
    Y,
    /// Z points up, as in Blender and 3ds Max.
    Z,
}

words!(UpAxis { Y = "y", Z = "z" });

impl UpAxis {
    /// The turn that stands a model upright.
    pub fn to_y(self) -> Mat3 {
        match self {
            Self::Y => Mat3::IDENTITY,
            Self::Z => Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y),
        }
    }
}

/// The meshes of all the parts of one model.
#[derive(Default)]
pub struct Parts {
    /// The name of the first part's node, or of its file if it has no node.
    pub name: String,
    /// The bounds of the first part.
    pub body: Option<Aabb>,
    pub submeshes: Vec<Submesh>,
    /// Whether the first part is a quantized node whose origin had to be inferred.
    is_origin_assumed: bool,
}

impl Parts {
    /// Refuses an inferred origin that the member's kind shows to be wrong: a leaf that was modelled in its doorway, or
    /// a wall that stood beside or above another.
    pub fn check_origin(&self, kind: Kind, model: &Node) -> Option<()> {
        /// How far a member may be from where its kind belongs, as a share of the member's width or height.
        const MAX_OFFSET: f32 = 0.15;
        let is_misplaced = |body: Aabb| {
            let slack = MAX_OFFSET * body.size();
            let is_aside = body.center().x.abs() > slack.x;
            match kind {
                Kind::Leaf => body.min.x.abs() > slack.x,
                Kind::Wall | Kind::Window => is_aside || body.min.y.abs() > slack.y,
                // A doorway or a passage may be only a lintel, which does not start at the floor.
                Kind::Doorway | Kind::Passage => is_aside,
                _ => false,
            }
        };
        if self.is_origin_assumed && self.body.is_some_and(is_misplaced) {
            let ModelError { message, hint } = ModelError::unknown_origin(&self.name);
            return model.refuse(Code::BadModel, message, hint);
        }
        Some(())
    }
}

/// Loads the parts that a `model`, `lod1` or `lod2` lists, and joins their meshes.
pub fn read(node: &Node, context: &ModelContext, loader: &mut ModelLoader) -> Option<Parts> {
    let mut parts = node.at_most(MAX_LIST_LENGTH)?.one_or_list(|node| load_part(node, context, loader))?.into_iter();
    let mut joined = parts.next().unwrap_or_default();
    joined.submeshes.extend(parts.flat_map(|part| part.submeshes));
    Some(joined)
}

/// Reads a `scale`: one factor, or one for each axis.
pub fn scale(node: &Node) -> Option<Vec3> {
    let scale = if node.is_list() { point(node)? } else { Vec3::splat(node.float(limits::COORDINATE)?) };
    if scale.abs().min_element() < limits::MIN_SCALE {
        return node.refuse(Code::BadValue, "a scale of 0 flattens the model", "use 1 for no change, or -1 to mirror");
    }
    Some(scale)
}

fn is_over_limit(total_size: ModelSize) -> bool {
    total_size.triangles > MAX_KIT_TRIANGLES || total_size.vertices > MAX_KIT_VERTICES
}

/// One part of a model, as the manifest describes it.
struct PartEntry<'a> {
    /// The value that names the part's file.
    file: Node<'a>,
    selection: Selection,
    transform: Affine3A,
    /// The box, in the member's frame, outside which the part is cut away.
    keep: Option<Aabb>,
    /// The part's `role`.
    aspect: Option<Aspect>,
}

/// Reads a part: a file's name, or an object that says what to take from a file and how to move it.
fn part_entry<'a>(node: &Node<'a>, manifest_scale: Vec3) -> Option<PartEntry<'a>> {
    if node.is_text() {
        let transform = Affine3A::from_scale(manifest_scale);
        return Some(PartEntry {
            file: node.clone(),
            selection: Selection::default(),
            transform,
            keep: None,
            aspect: None,
        });
    }
    let fields = node.object(&["file", "node", "origin", "without", "scale", "turn", "offset", "keep", "role"])?;
    let file = fields.required("file", "\"wall.glb\"");
    let only = fields.optional("node", Node::text);
    let origin = fields.optional("origin", Node::word);
    if only == Some(None) && origin.flatten().is_some() {
        return node.refuse(Code::BadValue, "`origin` is for a part with a `node`", "name the node, or take it out");
    }
    let without = fields.or("without", Vec::new(), |node| node.at_most(MAX_LIST_LENGTH)?.one_or_list(Node::text));
    let scale = fields.or("scale", Vec3::ONE, scale);
    let turn = fields.or("turn", 0.0, |node| node.number(limits::TURN));
    let offset = fields.or("offset", Vec3::ZERO, point);
    let keep = fields.optional("keep", aabb);
    let aspect = fields.optional("role", Node::word);
    Some(PartEntry {
        file: file?,
        selection: Selection { only: only?, without: without?, origin: origin? },
        transform: Frame::new(offset?, turn?).affine() * Affine3A::from_scale(scale? * manifest_scale),
        keep: keep?,
        aspect: aspect?,
    })
}

/// Reads a part, loads its meshes and moves them into the member's frame.
fn load_part(node: &Node, context: &ModelContext, loader: &mut ModelLoader) -> Option<Parts> {
    let PartEntry { file, selection, mut transform, keep, aspect } = part_entry(node, context.scale)?;
    if context.up != UpAxis::Y {
        transform *= Affine3A::from_mat3(context.up.to_y());
    }
    let path = context.folder.join(portable(&file.nonblank_path()?));
    // The part that took the kit over its limit has reported that already.
    if is_over_limit(context.total_size.get()) {
        return None;
    }
    // A model that cannot be measured cannot be read either, and its error is reported below.
    context.total_size.update(|total| total + loader.declared_size(&path, &selection).unwrap_or_default());
    if is_over_limit(context.total_size.get()) {
        let message =
            format!("with this model, the kit has over {MAX_KIT_TRIANGLES} triangles or {MAX_KIT_VERTICES} vertices");
        return file.refuse(
            Code::BadModel,
            message,
            "a model counts each time it is named: give each member its `node`",
        );
    }
    let submeshes = loader.read_meshes(&path, &selection);
    loader.locate_warnings(&file.source());
    let mut submeshes = match submeshes {
        Ok(submeshes) => submeshes,
        Err(error) => return file.refuse(Code::BadModel, error.message, error.hint),
    };
    let is_in_reach = |position: Vec3| position.abs().cmple(Vec3::splat(MAX_REACH as f32)).all();
    let mut body = Aabb::EMPTY;
    for submesh in &mut submeshes {
        submesh.mesh.transform(transform);
        if let Some(keep) = keep {
            submesh.mesh.clip_to(keep);
        }
        submesh.aspect = aspect.or(submesh.aspect);
        if !submesh.mesh.vertices.iter().all(|vertex| is_in_reach(vertex.position)) {
            let message = format!("{} reaches over {MAX_REACH} m from its origin", path.display());
            return file.refuse(Code::BadModel, message, "models are in metres: give it a `scale`");
        }
        body = body.union(submesh.mesh.bounds());
    }
    submeshes.retain(|submesh| !submesh.mesh.is_empty());
    let is_origin_assumed =
        loader.origin_certainty(&path, &selection).is_ok_and(|certainty| certainty == OriginCertainty::Assumed);
    let name = selection.only.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    Some(Parts { name, body: Some(body).filter(|body| !body.is_empty()), submeshes, is_origin_assumed })
}
