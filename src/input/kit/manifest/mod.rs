//! Reads `kit.json`, and the manifests that it extends.

mod kinds;
mod member;
mod palette;
mod parts;
mod rules;
mod settings;
mod spec;

use std::path::{Path, PathBuf};

use glam::Vec3;

use super::folder::{BUILT_IN_NAME, Folder, is_built_in, portable};
use super::furnishing::{self, Rule};
use super::material::Materials;
use super::measure::Models;
use super::model::{ModelLoader, ModelSize};
use super::query::Kind;
use super::rejected::{self, Rejected};
use super::style::ChoicesByGroup;
use super::{Dimensions, OutdoorRule, Palette, Spec};
use crate::format::shapes::Aabb;
use crate::format::words::Word;
use crate::input::json::{self, Node, Object, suggest};
use crate::input::plan::Programme;
use crate::support::digest::Digest;
use crate::support::fault::{Code, Fault};
use crate::support::limits::kit::{COORDINATE, MAX_LIST_LENGTH, MAX_MANIFESTS, MAX_MEMBERS};
use crate::support::limits::programme::MAX_RULES;
use crate::support::mtimes::Mtimes;
use crate::support::sorted::SortedSet;
use parts::ModelContext;
pub use parts::UpAxis;
pub use rules::DEFAULT_HANGING_HEIGHT;
use settings::Settings;

/// The newest version of the manifest format.
pub const FORMAT: u32 = 1;
/// The built-in kit's manifest of furniture.
pub const FURNITURE: &str = "furniture.json";
/// The built-in kit's manifest of ground surfaces and outdoor props.
pub const OUTDOORS: &str = "outdoors.json";
/// The built-in kit's file of programmes.
pub const PROGRAMMES: &str = "programmes.json";
const FIELDS: [&str; 25] = [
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
    "up",
    "embed_up_to",
    "materials",
    "palette",
    "styles",
    "styles_on_request",
    "furnishing",
    "outdoors",
    "programmes",
    "members",
    "unplaced",
    "drafted",
];

/// The contents of a manifest and of those that it extends, gathered as each is read.
#[derive(Default)]
pub struct Manifest {
    pub settings: Settings,
    pub members: Vec<(Spec, Models)>,
    pub materials: Materials,
    /// The manifests' `styles`: for a group of styles, its choices in the order in which they stack from the ground up.
    pub stacks: ChoicesByGroup,
    /// The manifests' `styles_on_request`: the choices that no seed draws.
    pub on_request: ChoicesByGroup,
    pub rules: Vec<Rule>,
    pub outdoor_rules: Vec<OutdoorRule>,
    pub programmes: Vec<Programme>,
    pub palette: Palette,
    /// Whether the built-in kit's outdoor manifest is among those that were read.
    pub has_built_in_outdoors: bool,
    /// The `fits` of every outdoor member that has been read, even those that were dropped later.
    pub outdoor_sorts: SortedSet<String>,
    pub rejected: Vec<Rejected>,
    pub faults: Vec<Fault>,
    /// The modification times of the files that were read.
    pub mtimes: Mtimes,
    /// The manifests that are being read now, outermost first. A manifest that is here already extends itself.
    chain: Vec<PathBuf>,
    /// The number of manifests that have been named in an `extends`.
    extended: usize,
    /// The triangles and vertices of all the models so far.
    total_size: ModelSize,
    /// A digest of every manifest that was read. It does not depend on their line ends.
    pub text_digest: Digest,
}

impl Manifest {
    /// Reads the manifest at `path`, or the built-in one, on top of those that were read before. `named_at` is the
    /// `extends` that names it, if any. If this returns `None`, `faults` has the errors.
    pub fn read(&mut self, path: Option<&Path>, named_at: Option<&Node>) -> Option<()> {
        let (folder, file) = Folder::of_manifest(path);
        self.read_from(folder, file, named_at)
    }

    /// Does the same as [`Self::read`], for a manifest whose folder is known.
    pub fn read_from(&mut self, folder: Folder, file: PathBuf, named_at: Option<&Node>) -> Option<()> {
        let identity = match folder {
            Folder::BuiltIn => Path::new(BUILT_IN_NAME).join(&file),
            Folder::Disk(_) => file.canonicalize().unwrap_or(file.clone()),
        };
        if let Some(node) = named_at.filter(|_| self.chain.contains(&identity)) {
            return node.refuse(Code::BadValue, "the manifests extend each other in a ring", "remove one `extends`");
        }
        self.has_built_in_outdoors |= matches!(folder, Folder::BuiltIn) && file == Path::new(OUTDOORS);
        let bytes = match folder.manifest(&file) {
            Ok(bytes) => Some(bytes),
            Err(fault) => {
                self.faults.push(Fault { source: named_at.map(|node| node.source().into()), ..fault });
                None
            }
        };
        let read = bytes.and_then(|bytes| self.read_bytes(&folder, &file, identity, &bytes));
        self.mtimes.merge(folder.into_mtimes());
        read
    }

    /// Reads the `bytes` of the manifest `file`. `identity` is the same for every path to that file.
    pub fn read_bytes(&mut self, folder: &Folder, file: &Path, identity: PathBuf, bytes: &[u8]) -> Option<()> {
        self.digest_text(bytes);
        let mut faults = Vec::new();
        self.chain.push(identity);
        let read = json::read(&file.to_string_lossy(), bytes, &mut faults, |top| self.add(&top, folder));
        self.chain.pop();
        self.faults.extend(faults);
        read
    }

    /// Adds a file to `text_digest`, without its carriage returns.
    fn digest_text(&mut self, bytes: &[u8]) {
        self.text_digest.bytes(Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\r')));
    }

    /// Applies one manifest's fields. Those that it extends are read first, so that its own fields override theirs.
    fn add(&mut self, top: &Node, folder: &Folder) -> Option<()> {
        let fields = top.object(&FIELDS)?;
        fields.format(FORMAT)?;
        fields.optional("extends", |node| node.one_or_list(|node| self.extend(node, folder)))?;
        self.rejected.extend(rejected::read(top));
        let gridless = gridless_members(top);
        let is_whole_kit = self.chain.len() == 1 && self.members.is_empty() && matches!(folder, Folder::Disk(_));
        if let Some(kinds) = gridless.as_ref().filter(|_| is_whole_kit) {
            // A kit of nothing but furniture, ground or outdoor props is shown with the built-in kit's houses.
            self.read(None, None)?;
            self.members.retain(|(spec, _)| spec.kind.is_of_ground() || !kinds.contains(&spec.kind));
        }
        let removed =
            fields.optional("without", |node| node.at_most(MAX_MEMBERS)?.one_or_list(|node| self.remove(node)));
        let size = self.settings.read(&fields, !self.members.is_empty(), gridless.is_none());
        let added = self.add_members(&fields, folder, size.flatten());
        let are_rules_good = self.add_rules(&fields).is_some();
        let marked = fields.or("materials", (), |node| mark_materials(node, &mut self.materials, added.is_some()));
        let palette = fields.or("palette", (), |node| palette::read(node, &mut self.palette));
        let [stacks, on_request] = ["styles", "styles_on_request"]
            .map(|key| fields.or(key, Vec::new(), |node| self.read_styles(node, added.is_some())));
        for (group, choices) in stacks? {
            self.stacks.insert(group, choices);
        }
        for (group, choices) in on_request? {
            self.on_request.insert(group, choices);
        }
        removed.and(size).and(added).and(marked).and(palette)?;
        are_rules_good.then_some(())
    }

    /// Reads one of a project's files of programmes, on top of the manifests. Such a file has rules, but no members.
    pub fn read_programmes(&mut self, file: &Path) {
        let mut faults = Vec::new();
        self.mtimes.record(file);
        match json::load(file) {
            Ok(bytes) => {
                self.digest_text(&bytes);
                json::read(&file.to_string_lossy(), &bytes, &mut faults, |top| {
                    let fields = top.object(&["format", "programmes", "furnishing", "outdoors"])?;
                    fields.format(FORMAT)?;
                    self.add_rules(&fields)
                });
            }
            Err(fault) => faults.push(fault),
        }
        self.faults.extend(faults);
    }

    /// Lays a file's `furnishing`, `outdoors` and `programmes` over the inherited ones.
    fn add_rules(&mut self, fields: &Object) -> Option<()> {
        let indoors =
            fields.or("furnishing", Vec::new(), |node| node.at_most(MAX_LIST_LENGTH)?.one_or_list(rules::read));
        let outdoors =
            fields.or("outdoors", Vec::new(), |node| node.at_most(MAX_LIST_LENGTH)?.one_or_list(rules::read_outdoor));
        let mut names = SortedSet::new();
        let read_once = |node: &Node| match Programme::read(node)? {
            programme if names.insert(programme.name) => Some(programme),
            Programme { name, .. } => {
                let message = format!("this file already has a programme named {:?}", name.to_string());
                node.refuse(Code::BadValue, message, "rename or remove one")
            }
        };
        let programmes = fields.or("programmes", Vec::new(), |node| node.at_most(MAX_RULES)?.one_or_list(read_once));
        self.programmes.extend(programmes?);
        self.rules = furnishing::overlay(std::mem::take(&mut self.rules), indoors?, |rule| &rule.put);
        self.outdoor_rules = furnishing::overlay(std::mem::take(&mut self.outdoor_rules), outdoors?, |rule| &rule.put);
        Some(())
    }

    /// Reads the manifest that one item of `extends` names.
    fn extend(&mut self, node: &Node, folder: &Folder) -> Option<()> {
        self.extended += 1;
        if self.extended == MAX_MANIFESTS {
            let message = format!("the kit is made of over {MAX_MANIFESTS} manifests");
            return node.refuse(Code::BadValue, message, "each counts as often as it is extended: name it only once");
        } else if self.extended > MAX_MANIFESTS {
            // The manifest that reached the limit has reported it.
            return None;
        }
        let name = node.nonblank_path()?;
        // Each extended kit is read with its own scale, and only the first kit's scale is inherited.
        let earlier_scale = self.settings.scale.take();
        let read = match folder {
            _ if is_built_in(&name) => self.read(None, Some(node)),
            Folder::Disk(disk) => self.read(Some(&disk.root.join(portable(&name))), Some(node)),
            Folder::BuiltIn => self.read_from(Folder::BuiltIn, name.into(), Some(node)),
        };
        self.settings.scale = earlier_scale.or(self.settings.scale);
        read
    }

    /// Drops the inherited members that one item of `without` names, by their name or by their kind.
    fn remove(&mut self, node: &Node) -> Option<()> {
        let given = node.name()?;
        let is_a_name = self.members.iter().any(|(spec, _)| spec.name == given);
        let unwanted = Kind::spelt(&given).filter(|_| !is_a_name).map_or(given, |kind| kind.to_string());
        let names = |spec: &Spec| [spec.name.clone(), spec.kind.to_string()];
        let known: SortedSet<String> = self.members.iter().flat_map(|(spec, _)| names(spec)).collect();
        if !known.contains(&unwanted) {
            let message = format!("the kit that this extends has no member or kind named {unwanted:?}");
            return node.refuse(Code::BadValue, message, suggest(&unwanted, known.iter().map(String::as_str)));
        }
        self.members.retain(|(spec, _)| !names(spec).contains(&unwanted));
        Some(())
    }

    /// Reads `members`. Each one replaces any inherited member of the same name.
    fn add_members(&mut self, fields: &Object, folder: &Folder, size: Option<Dimensions>) -> Option<()> {
        if fields.get("extends").is_none() {
            fields.required("members", "[{ \"kind\": \"wall\", \"model\": \"wall.glb\" }]")?;
        }
        let mut loader = ModelLoader::new(folder, std::mem::take(&mut self.materials));
        let folder = fields.or("folder", PathBuf::new(), |node| Some(portable(&node.path()?)));
        let scale = self.settings.scale.unwrap_or(Vec3::ONE);
        let up = fields.or("up", UpAxis::Y, Node::word);
        let context = ModelContext {
            scale,
            up: up.unwrap_or_default(),
            folder: folder.unwrap_or_default(),
            total_size: self.total_size.into(),
        };
        let mut names = SortedSet::new();
        let members = fields.or("members", Vec::new(), |node| {
            node.at_most(MAX_MEMBERS)?.list(|node| {
                let (spec, models) = member::read(node, size, &context, &mut loader)?;
                if !names.insert(spec.name.clone()) {
                    let message = format!("another member is also named {:?}", spec.name);
                    return node.refuse(Code::DuplicateName, message, "give each member its own `name`");
                }
                Some((spec, models))
            })
        });
        self.materials = loader.close(&mut self.faults);
        self.total_size = context.total_size.get();
        self.members.retain(|(inherited, _)| !names.contains(&inherited.name));
        let members = up.and(members)?;
        // A surface replaces the inherited one. A sort of prop does too, unless the manifest names a kit to mix with.
        let replaces =
            |spec: &Spec| spec.kind == Kind::Ground || (spec.kind == Kind::Outdoor && fields.get("extends").is_none());
        let sort = |spec: &Spec| (spec.kind, spec.fits.clone());
        let replaced: SortedSet<_> =
            members.iter().map(|(spec, _)| spec).filter(|spec| replaces(spec)).map(sort).collect();
        self.members.retain(|(inherited, _)| !replaced.contains(&sort(inherited)));
        let props = members.iter().filter(|(spec, _)| spec.kind == Kind::Outdoor);
        self.outdoor_sorts.extend(props.filter_map(|(spec, _)| spec.fits.clone()));
        self.members.extend(members);
        self.normalize_kinds();
        Some(())
    }

    /// Gives the kinds in each decoration's `on` their standard spelling. Tags in `on` are the artist's words, and are
    /// kept.
    fn normalize_kinds(&mut self) {
        let tags: SortedSet<String> = self.members.iter().flat_map(|(spec, _)| spec.tags.clone()).collect();
        for word in self.members.iter_mut().flat_map(|(spec, _)| &mut spec.on).filter(|word| !tags.contains(*word)) {
            if let Some(kind) = Kind::spelt(word) {
                *word = kind.to_string();
            }
        }
    }

    /// Reads a list of choices for each group of styles. An unknown style is a fault only if `all_loaded`, since it could
    /// otherwise be a bad member's.
    fn read_styles(&self, node: &Node, all_loaded: bool) -> Option<Vec<(String, Vec<String>)>> {
        let mut lists = Vec::new();
        for (group, node) in node.entries()? {
            let known: SortedSet<&str> =
                self.members.iter().filter_map(|(spec, _)| spec.style.get(&group)).map(String::as_str).collect();
            let choices = node.at_most(MAX_LIST_LENGTH)?.one_or_list(|node| {
                let choice = node.name()?;
                if all_loaded && !known.contains(choice.as_str()) {
                    let message = format!("no member has the style {choice:?} in the group {group:?}");
                    node.refuse::<()>(Code::UnknownStyle, message, suggest(&choice, known.iter().copied()));
                }
                Some(choice)
            });
            lists.push((group, choices?));
        }
        Some(lists)
    }
}

/// The kinds of a manifest's members, if it gives no grid and has only members that need none, such as furniture.
fn gridless_members(top: &Node) -> Option<Vec<Kind>> {
    let kind_of = |member: Node| member.peek("kind")?.peek_word().filter(|kind: &Kind| !kind.needs_grid());
    let kinds: Vec<Kind> = top.peek("members")?.peek_items().map(kind_of).collect::<Option<_>>()?;
    (!top.has("square") && !kinds.is_empty()).then_some(kinds)
}

/// Reads `materials`, and sets each named material's marks. An unknown name is a fault only if
/// `all_loaded`, since it could otherwise be in a model that failed to load.
fn mark_materials(node: &Node, materials: &mut Materials, all_loaded: bool) -> Option<()> {
    let names: SortedSet<String> = materials.iter().map(|material| material.name().to_owned()).collect();
    let marked = node.map_entries(|name, node| {
        let fields = node.object(&["tint", "pane", "cloth"])?;
        let tint = fields.optional("tint", |node| node.float(0.0..=1.0));
        let is_pane = fields.or("pane", false, Node::boolean);
        let is_cloth = fields.or("cloth", false, Node::boolean);
        if all_loaded && !names.contains(&name) {
            let hint = suggest(&name, names.iter().map(String::as_str));
            node.refuse::<()>(Code::UnknownMaterial, format!("no member has a material named {name:?}"), hint);
        }
        for material in materials.iter_mut().filter(|material| material.name() == name) {
            material.tint = tint?;
            material.is_pane = is_pane?;
            material.is_cloth = is_cloth?;
        }
        Some(())
    });
    marked.map(drop)
}

/// Reads an `[x, y, z]` in a member's frame.
fn point(node: &Node) -> Option<Vec3> {
    node.tuple("[x, y, z]", |node| node.float(COORDINATE)).map(Vec3::from)
}

/// Reads a box in a member's frame.
fn aabb(node: &Node) -> Option<Aabb> {
    let fields = node.object(&["min", "max"])?;
    let [min, max] = ["min", "max"].map(|key| fields.required(key, "[x, y, z]").and_then(|node| point(&node)));
    let aabb = Aabb::new(min?, max?);
    if aabb.size().min_element() <= 0.0 {
        return node.refuse(Code::BadValue, "the box has no volume", "make `max` greater than `min` on x, y and z");
    }
    Some(aabb)
}
