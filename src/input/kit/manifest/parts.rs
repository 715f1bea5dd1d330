//! A member's `model`: one or more files or nodes, each moved into the frame of the member's kind.

use std::cell::Cell;
use std::path::PathBuf;

use glam::{Affine3A, Vec3};

use super::point;
use crate::format::shapes::{Aabb, Frame};
use crate::input::json::Node;
use crate::input::kit::Kind;
use crate::input::kit::folder::portable;
use crate::input::kit::measure::Piece;
use crate::input::kit::model::{Library, ModelError, Pivot, Selection, Weight};
use crate::support::fault::Code;
use crate::support::limits::kit::{self as limits, LONGEST_LIST, MOST_TRIANGLES, MOST_VERTICES, REACH};

/// What holds for every model of one manifest.
pub struct Common {
    pub scale: Vec3,
    pub folder: PathBuf,
    /// Of every part so far, the inherited ones too.
    pub weight: Cell<Weight>,
}

#[derive(Default)]
pub struct Parts {
    /// Of the first part: its node, else its file.
    pub name: String,
    pub body: Option<Aabb>,
    pub pieces: Vec<Piece>,
    /// The first part is a quantized node, whose origin has been inferred.
    pub is_origin_assumed: bool,
}

impl Parts {
    /// Refuses an inferred origin that the member's kind shows to be wrong: a leaf that was modelled in its doorway, or
    /// a wall that stood beside or above another.
    pub fn check_origin(&self, kind: Kind, model: &Node) -> Option<()> {
        /// Of a member's width or height: how far it may be from where its kind belongs.
        const MOST_STRAY: f32 = 0.15;
        let is_astray = |body: Aabb| {
            let slack = MOST_STRAY * body.size();
            let is_aside = body.center().x.abs() > slack.x;
            match kind {
                Kind::Leaf => body.min.x.abs() > slack.x,
                Kind::Wall | Kind::Window => is_aside || body.min.y.abs() > slack.y,
                // These may be only a lintel.
                Kind::Doorway | Kind::Passage => is_aside,
                _ => false,
            }
        };
        if self.is_origin_assumed && self.body.is_some_and(is_astray) {
            let ModelError { message, hint } = ModelError::unknown_origin(&self.name);
            return model.refuse(Code::BadModel, message, hint);
        }
        Some(())
    }
}

pub fn read(node: &Node, common: &Common, library: &mut Library) -> Option<Parts> {
    let all = node.at_most(LONGEST_LIST)?.one_or_list(|node| part(node, common, library))?.into_iter().reduce(
        |mut first, next| {
            first.pieces.extend(next.pieces);
            first
        },
    );
    Some(all.unwrap_or_default())
}

pub fn scale(node: &Node) -> Option<Vec3> {
    let scale = if node.is_list() { point(node)? } else { Vec3::splat(node.float(limits::COORDINATE)?) };
    if scale.abs().min_element() < 1e-4 {
        return node.refuse(Code::BadValue, "a scale of 0 flattens the model", "use 1 for no change, or -1 to mirror");
    }
    Some(scale)
}

fn is_too_heavy(weight: Weight) -> bool {
    weight.triangles > MOST_TRIANGLES || weight.vertices > MOST_VERTICES
}

fn part(node: &Node, common: &Common, library: &mut Library) -> Option<Parts> {
    let (file, selection, transform, aspect) = if node.is_text() {
        (node.clone(), Selection::default(), Affine3A::from_scale(common.scale), None)
    } else {
        let fields = node.object(&["file", "node", "origin", "without", "scale", "turn", "offset", "role"])?;
        let file = fields.need("file", "\"wall.glb\"");
        let only = fields.optional("node", Node::text);
        let origin = fields.optional("origin", Node::word);
        if let (Some(None), Some(Some(_))) = (&only, origin) {
            return node.refuse(
                Code::BadValue,
                "`origin` is for a part with a `node`",
                "name the node, or take it out",
            );
        }
        let without = fields.or("without", Vec::new(), |node| node.at_most(LONGEST_LIST)?.one_or_list(Node::text));
        let scale = fields.or("scale", Vec3::ONE, scale);
        let turn = fields.or("turn", 0.0, |node| node.number(limits::TURN));
        let offset = fields.or("offset", Vec3::ZERO, point);
        let aspect = fields.optional("role", Node::word);
        let transform = Frame::new(offset?, turn?).affine() * Affine3A::from_scale(scale? * common.scale);
        (file?, Selection { only: only?, without: without?, origin: origin? }, transform, aspect?)
    };
    let path = common.folder.join(portable(&file.name().and_then(|_| file.path())?));
    // The part that went over has said so.
    if is_too_heavy(common.weight.get()) {
        return None;
    }
    // A model that cannot be weighed cannot be read either, and says why below.
    common.weight.update(|weight| weight + library.weigh(&path, &selection).unwrap_or_default());
    if is_too_heavy(common.weight.get()) {
        let message =
            format!("with this model, the kit has over {MOST_TRIANGLES} triangles or {MOST_VERTICES} vertices");
        return file.refuse(
            Code::BadModel,
            message,
            "a model counts each time it is named: give each member its `node`",
        );
    }
    let pieces = library.pieces(&path, &selection);
    library.blame(&file.source());
    let mut pieces = match pieces {
        Ok(pieces) => pieces,
        Err(error) => return file.refuse(Code::BadModel, error.message, error.hint),
    };
    let mut body = Aabb::EMPTY;
    for piece in &mut pieces {
        piece.mesh.transform(transform);
        piece.aspect = aspect.or(piece.aspect);
        if !piece.mesh.vertices.iter().all(|vertex| vertex.position.abs().cmple(Vec3::splat(REACH as f32)).all()) {
            let message = format!("{} reaches over {REACH} m from its origin", path.display());
            return file.refuse(Code::BadModel, message, "models are in metres: give it a `scale`");
        }
        body = body.union(piece.mesh.bounds());
    }
    let is_origin_assumed = library.pivot(&path, &selection).is_ok_and(|pivot| pivot == Pivot::Assumed);
    let name = selection.only.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    Some(Parts { name, body: Some(body).filter(|body| !body.is_empty()), pieces, is_origin_assumed })
}
