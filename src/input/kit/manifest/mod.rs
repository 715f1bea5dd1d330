//! Reads `kit.json`, and the manifests that it extends.

mod parts;
mod rules;
mod settings;
mod spec;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::Dimensions;
use super::Spec;
use super::folder::{BUILT_IN_NAME, Folder, portable};
use super::furnishing::{self, Rule};
use super::material::Materials;
use super::measure::Models;
use super::model::{Library, Weight};
use super::query::Kind;
use crate::format::words::Word;
use crate::input::json::{self, Node, Object, suggest};
use crate::support::digest::Digest;
use crate::support::fault::{Code, Fault};
use crate::support::limits::kit::{COORDINATE, LONGEST_LIST, MOST_MANIFESTS, MOST_MEMBERS};
use crate::support::mtimes::Stamps;
use parts::Common;
pub use rules::USUAL_HEIGHT;
use settings::Settings;

pub const FORMAT: u32 = 1;
/// The built-in kit's manifest of furniture.
pub const FURNITURE: &str = "furniture.json";
const FIELDS: [&str; 20] = [
    "format",
    "name",
    "folder",
    "extends",
    "without",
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
    "styles",
    "furnishing",
    "members",
    "unplaced",
    "drafted",
];

/// What a chain of manifests has said so far.
#[derive(Default)]
pub struct Manifest {
    pub settings: Settings,
    pub members: Vec<(Spec, Models)>,
    pub materials: Materials,
    /// For some groups of styles, the choices in the order in which they may stand on each other.
    pub stacks: BTreeMap<String, Vec<String>>,
    pub rules: Vec<Rule>,
    pub faults: Vec<Fault>,
    pub stamps: Stamps,
    /// The manifests that are being read, to catch one that extends itself.
    chain: Vec<PathBuf>,
    /// How many have been named in an `extends`.
    extended: usize,
    weight: Weight,
    /// Of each file that was read, whatever its line ends.
    pub texts: Digest,
}

impl Manifest {
    /// Reads a manifest over what is here. `None` leaves error faults.
    pub fn read(&mut self, path: Option<&Path>, named_at: Option<&Node>) -> Option<()> {
        let (folder, file) = Folder::of_manifest(path);
        self.read_from(folder, file, named_at)
    }

    pub fn read_from(&mut self, folder: Folder, file: PathBuf, named_at: Option<&Node>) -> Option<()> {
        let identity = match folder {
            Folder::BuiltIn => Path::new(BUILT_IN_NAME).join(&file),
            Folder::Disk(_) => file.canonicalize().unwrap_or(file.clone()),
        };
        if let Some(node) = named_at.filter(|_| self.chain.contains(&identity)) {
            return node.refuse(Code::BadValue, "the manifests extend each other in a ring", "remove one `extends`");
        }
        let place = |fault: Fault| Fault { source: named_at.map(|node| node.source().into()), ..fault };
        let bytes = folder.manifest(&file).map_err(|fault| self.faults.push(place(fault))).ok();
        self.texts.bytes(Vec::from_iter(bytes.iter().flatten().copied().filter(|&byte| byte != b'\r')));
        let mut faults = Vec::new();
        self.chain.push(identity);
        let read = bytes
            .and_then(|bytes| json::read(&file.to_string_lossy(), &bytes, &mut faults, |top| self.add(&top, &folder)));
        self.chain.pop();
        self.stamps.join(folder.into_stamps());
        self.faults.extend(faults);
        read
    }

    fn add(&mut self, top: &Node, folder: &Folder) -> Option<()> {
        let fields = top.object(&FIELDS)?;
        fields.format(FORMAT)?;
        fields.optional("extends", |node| node.one_or_list(|node| self.extend(node, folder)))?;
        let is_furniture = is_furniture(top);
        if is_furniture && self.chain.len() == 1 && self.members.is_empty() && matches!(folder, Folder::Disk(_)) {
            // Furniture alone is shown in the built-in houses.
            self.read(None, None)?;
            self.members.retain(|(spec, _)| spec.kind != Kind::Furniture);
        }
        let removed =
            fields.optional("without", |node| node.at_most(MOST_MEMBERS)?.one_or_list(|node| self.remove(node)));
        let size = self.settings.read(&fields, !self.members.is_empty(), !is_furniture);
        let added = self.add_members(&fields, folder, size.flatten());
        let rules = fields.or("furnishing", Vec::new(), |node| node.at_most(LONGEST_LIST)?.one_or_list(rules::read));
        let ruled = rules.map(|own| self.rules = furnishing::overlay(std::mem::take(&mut self.rules), own));
        let marked = fields.or("materials", (), |node| mark_materials(node, &mut self.materials, added.is_some()));
        let stacked = fields.optional("styles", |node| self.stack(node, added.is_some()));
        removed.and(size).and(added).and(ruled).and(marked).and(stacked).map(drop)
    }

    fn extend(&mut self, node: &Node, folder: &Folder) -> Option<()> {
        self.extended += 1;
        if self.extended == MOST_MANIFESTS {
            let message = format!("the kit is made of over {MOST_MANIFESTS} manifests");
            return node.refuse(Code::BadValue, message, "each counts as often as it is extended: name it only once");
        } else if self.extended > MOST_MANIFESTS {
            return None;
        }
        let name = node.name().and_then(|_| node.path())?;
        // Each extended kit has its own scale, and only the first one's is handed down.
        let earlier_scale = self.settings.scale.take();
        let read = match folder {
            _ if name.trim().eq_ignore_ascii_case(BUILT_IN_NAME) => self.read(None, Some(node)),
            Folder::Disk(disk) => self.read(Some(&disk.root.join(portable(&name))), Some(node)),
            Folder::BuiltIn => self.read_from(Folder::BuiltIn, name.into(), Some(node)),
        };
        self.settings.scale = earlier_scale.or(self.settings.scale);
        read
    }

    fn remove(&mut self, node: &Node) -> Option<()> {
        let given = node.name()?;
        let is_a_name = self.members.iter().any(|(spec, _)| spec.name == given);
        let unwanted = Kind::spelt(&given).filter(|_| !is_a_name).map_or(given, |kind| kind.to_string());
        let names = |spec: &Spec| [spec.name.clone(), spec.kind.to_string()];
        let known: BTreeSet<String> = self.members.iter().flat_map(|(spec, _)| names(spec)).collect();
        if !known.contains(&unwanted) {
            let message = format!("the kit that this extends has no member or kind named {unwanted:?}");
            return node.refuse(Code::BadValue, message, suggest(&unwanted, known.iter().map(String::as_str)));
        }
        self.members.retain(|(spec, _)| !names(spec).contains(&unwanted));
        Some(())
    }

    fn add_members(&mut self, fields: &Object, folder: &Folder, size: Option<Dimensions>) -> Option<()> {
        if fields.get("extends").is_none() {
            fields.need("members", "[{ \"kind\": \"wall\", \"model\": \"wall.glb\" }]")?;
        }
        let mut library = Library::new(folder, std::mem::take(&mut self.materials));
        let folder = fields.or("folder", PathBuf::new(), |node| Some(portable(&node.path()?)));
        let (scale, weight) = (self.settings.scale.unwrap_or(Vec3::ONE), self.weight.into());
        let common = Common { scale, folder: folder.unwrap_or_default(), weight };
        let mut names = BTreeSet::new();
        let own = fields.or("members", Vec::new(), |node| {
            node.at_most(MOST_MEMBERS)?.list(|node| {
                let (spec, models) = member(node, size, &common, &mut library)?;
                if !names.insert(spec.name.clone()) {
                    let message = format!("another member is also named {:?}", spec.name);
                    return node.refuse(Code::DuplicateName, message, "give each member its own `name`");
                }
                Some((spec, models))
            })
        });
        self.materials = library.close(&mut self.faults);
        self.weight = common.weight.get();
        self.members.retain(|(inherited, _)| !names.contains(&inherited.name));
        self.members.extend(own?);
        self.spell_kinds();
        Some(())
    }

    /// A decoration's `on` holds tags, which are the artist's own words, and kinds, which have any letter case.
    fn spell_kinds(&mut self) {
        let tags: BTreeSet<String> = self.members.iter().flat_map(|(spec, _)| spec.tags.clone()).collect();
        for word in self.members.iter_mut().flat_map(|(spec, _)| &mut spec.on).filter(|word| !tags.contains(*word)) {
            if let Some(kind) = Kind::spelt(word) {
                *word = kind.to_string();
            }
        }
    }

    fn stack(&mut self, node: &Node, all_loaded: bool) -> Option<()> {
        for (group, node) in node.entries()? {
            let known: BTreeSet<&str> =
                self.members.iter().filter_map(|(spec, _)| spec.style.get(&group)).map(String::as_str).collect();
            let choices = node.at_most(LONGEST_LIST)?.one_or_list(|node| {
                let choice = node.name()?;
                if all_loaded && !known.contains(choice.as_str()) {
                    let message = format!("no member has the style {choice:?} in the group {group:?}");
                    node.refuse::<()>(Code::UnknownStyle, message, suggest(&choice, known.iter().copied()));
                }
                Some(choice)
            });
            self.stacks.insert(group, choices?);
        }
        Some(())
    }
}

/// Furniture suits any grid, so a manifest of nothing else need not give one.
fn is_furniture(top: &Node) -> bool {
    let is_piece = |member: Node| member.peek("kind").is_some_and(|kind| kind.peek_word() == Some(Kind::Furniture));
    let mut members = top.peek("members").into_iter().flat_map(|list| Vec::from_iter(list.peek_items())).peekable();
    !top.has("square") && members.peek().is_some() && members.all(is_piece)
}

fn member(node: &Node, size: Option<Dimensions>, common: &Common, library: &mut Library) -> Option<(Spec, Models)> {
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
        "tags",
        "on",
        "chance",
        "extras",
    ])?;
    let model = fields.need("model", "\"wall.glb\"");
    let full = model.as_ref().and_then(|node| parts::read(node, common, library));
    let [lod1, lod2] = ["lod1", "lod2"].map(|key| fields.optional(key, |node| parts::read(node, common, library)));
    let spec = spec::read(&fields, full.as_ref().map_or("", |full| &full.name), size);
    let (spec, full) = (Spec { source: Some(node.source()), ..spec? }, full?);
    if full.pieces.is_empty() {
        return model?.refuse(Code::BadModel, "the model has no triangles", "name a file or node with a mesh");
    }
    full.check_origin(spec.kind, &model?)?;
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
            node.refuse::<()>(Code::UnknownMaterial, format!("no member has a material named {name:?}"), hint);
        }
        for material in materials.iter_mut().filter(|material| material.name() == name) {
            (material.tint, material.is_pane) = (tint?, is_pane?);
        }
        Some(())
    };
    node.entries()?.into_iter().map(&mut mark).collect::<Vec<_>>().into_iter().collect()
}

fn point(node: &Node) -> Option<Vec3> {
    node.tuple("[x, y, z]", |node| node.float(COORDINATE)).map(Vec3::from)
}
