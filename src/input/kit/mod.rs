//! An artist's modular kit: read from a manifest and its models, and asked for members by [`Query`].

mod aspects;
mod borrow;
mod choose;
mod digests;
mod folder;
mod furnishing;
mod letter_case;
mod manifest;
mod material;
mod measure;
mod member;
pub mod model;
mod openings;
mod outdoors;
mod paint;
mod palette;
mod picture;
mod plain;
mod programmes;
mod query;
mod rejected;
mod spec;
mod style;
mod tops;
mod turning_fit;
mod turning_stair;

use std::path::{Path, PathBuf};

pub use super::plan::GRASS;
pub use choose::{Choice, Picker};
pub use folder::{BUILT_IN_NAME, Folder, is_built_in, portable, slashed};
pub use furnishing::{Place, Rule};
pub use manifest::{DEFAULT_HANGING_HEIGHT, FORMAT, UpAxis};
pub use material::{KitMaterial, MaterialId, Materials, Texture, raster_material};
pub use member::{Aspect, Level, LodStep, Member, Model, Part, by_material};
pub use outdoors::{EARTH, KERB, OutdoorPlace, OutdoorRule, Outdoors, WATER};
pub use paint::BaseColor;
pub use palette::{Finish, Paint, Palette};
pub use picture::{Image, PAINTED_MARK};
pub use plain::SOFFIT;
pub use programmes::Programmes;
pub use query::{Base, Bend, End, Height, Kind, Opening, Query, Span};
pub use spec::Spec;
pub use style::Styles;
pub use turning_fit::{SpiralFit, TurningFit};
pub use turning_stair::LANDING_DROP;

use crate::input::plan::PAVING;
use crate::support::fault::{Code, Fault, any_error};
use crate::support::grid::Scale;
use crate::support::memo::Memo;
use crate::support::mtimes::Mtimes;
use crate::support::parallel;
use crate::support::sorted::{SortedSet, StableSort};

use manifest::Manifest;

/// The length of clear floor at each end of a flight of stairs, in metres.
pub const LANDING: f32 = 0.9;
/// The default for a manifest's `embed_up_to`, in KiB. An embedded texture is copied into every level of every cell.
pub const DEFAULT_EMBED_KIB: usize = 16;
/// The name of a kit whose manifest gives none.
pub const DEFAULT_NAME: &str = "kit";

/// The sizes that all of a kit's members share, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimensions {
    /// The side of one square of the grid.
    pub square: f32,
    /// The height from one floor to the next.
    pub storey: f32,
    /// The distance from a floor down to the ceiling under it.
    pub slab: f32,
    /// The height of the ground floor above the ground.
    pub plinth: f32,
    /// A roof's rise for each metre of run.
    pub slope: f32,
    /// How far roofs overhang the walls.
    pub eaves: f32,
}

impl Dimensions {
    pub fn wall_height(self, height: Height) -> f32 {
        match height {
            Height::Full => self.storey,
            Height::Short => self.storey - self.slab,
        }
    }

    /// How far the wall of a jetty stands out from the grid line. Two that face each other across the narrowest alley do
    /// not meet.
    pub fn jetty(self) -> f32 {
        (self.square / 4.0).min(0.45)
    }

    /// The height of a storey's floor above the ground.
    pub fn floor_height(self, storey: crate::support::grid::Storey) -> f32 {
        self.plinth + self.storey * storey as f32
    }
}

/// What one load of the input leaves for the next, so that `--watch` knows when to load again and repeats less work.
#[derive(Debug, Default)]
pub struct LoadCache {
    /// The modification time of every file that was asked for.
    pub mtimes: Mtimes,
    /// The work that the next load may reuse.
    pub memo: Memo,
}

/// A loaded kit: the members that houses are assembled from, with their materials, styles and furnishing rules.
#[derive(Debug)]
pub struct Kit {
    pub name: String,
    pub size: Dimensions,
    /// How far the deepest outer wall reaches into a room.
    pub wall_depth: f32,
    /// How far the most sunken outer wall lies behind the grid line.
    pub wall_recess: f32,
    /// The number of squares that a flight of stairs and its two landings take.
    pub stair_run: i32,
    pub materials: Materials,
    pub styles: Styles,
    /// The size in bytes of the largest texture that is embedded. A larger texture is written once for the world, and
    /// not into each file that uses it.
    pub embed_up_to: usize,
    /// The number of UV sets to bake: 2 if any model has a second set or any material reads one, and otherwise 1.
    pub uv_sets: usize,
    /// The manifest's members. They are sorted by name, so that their order in the manifest cannot matter.
    members: Vec<Member>,
    /// The members made of plain boxes, which are the last resort for each query.
    plain: Vec<Member>,
    /// The built-in kit's furniture that this kit lacks. A kit with a full set borrows only what is essential.
    borrowed: Vec<Member>,
    /// The furnishing rules, in the order that they run: the built-in kit's rules, with the manifest's laid over them.
    pub rules: Vec<Rule>,
    /// The kinds of building: the built-in kit's, with the manifest's and the project's laid over them.
    pub programmes: Programmes,
    pub palette: Palette,
    /// The surfaces and props of the ground. They are no part of any house, so no list of members here has them.
    pub outdoors: Outdoors,
    /// A digest of the text of the kit's manifests.
    pub manifests: String,
    rejected: Vec<rejected::Rejected>,
}

impl Kit {
    /// Loads the kit whose manifest is at `path` or in that folder, or the built-in kit if there is no path. If it
    /// returns `None`, it has added an error to `faults`.
    pub fn load(path: Option<&Path>, faults: &mut Vec<Fault>) -> Option<Self> {
        Self::load_cached(path, &[], &mut LoadCache::default(), faults)
    }

    /// Loads a kit as [`load`](Self::load) does. It reuses the work in `cache`, and records there the files that it
    /// reads. The files of `programmes` are laid over the kit.
    pub fn load_cached(
        path: Option<&Path>,
        programmes: &[PathBuf],
        cache: &mut LoadCache,
        faults: &mut Vec<Fault>,
    ) -> Option<Self> {
        let mut manifest = Manifest::default();
        manifest.materials = Materials::new(cache.memo.clone());
        let read = manifest.read(path, None);
        for file in programmes {
            manifest.read_programmes(file);
        }
        cache.mtimes.merge(std::mem::take(&mut manifest.mtimes));
        Self::from_manifest(manifest, read.is_some(), faults)
    }

    /// Loads a kit from the text of a manifest that is in no file. The paths of its models start from `folder`.
    pub fn from_text(text: &str, folder: &Path, memo: Memo, faults: &mut Vec<Fault>) -> Option<Self> {
        let mut manifest = Manifest::default();
        manifest.materials = Materials::new(memo);
        let read = manifest.read_bytes(&Folder::Disk(folder.into()), "draft".as_ref(), PathBuf::new(), text.as_bytes());
        Self::from_manifest(manifest, read.is_some(), faults)
    }

    fn from_manifest(mut manifest: Manifest, is_read: bool, faults: &mut Vec<Fault>) -> Option<Self> {
        let mut found = std::mem::take(&mut manifest.faults);
        let kit = if is_read && !any_error(&found) { Self::new(manifest, &mut found) } else { None };
        faults.extend(found);
        kit
    }

    /// Measures the manifest's members, and adds the plain members and the borrowed furniture.
    fn new(manifest: Manifest, faults: &mut Vec<Fault>) -> Option<Self> {
        let Manifest {
            settings,
            members,
            mut materials,
            stacks,
            on_request,
            rules,
            outdoor_rules,
            has_built_in_outdoors,
            outdoor_sorts,
            text_digest,
            programmes,
            palette,
            rejected,
            ..
        } = manifest;
        let size = settings.dimensions()?;
        let mut members: Vec<Member> =
            parallel::map(members, |(spec, models)| measure::member(spec, models, size, &materials));
        members.stable_sort_by(|a, b| a.spec.name.cmp(&b.spec.name));
        let of_ground = members.extract_if(.., |member| member.spec.kind.is_of_ground()).collect();
        let mut outdoors = Outdoors { members: of_ground, rules: outdoor_rules };
        let outer_walls =
            members.iter().filter(|member| member.spec.kind.is_wall() && member.spec.height == Height::Full);
        let wall_recess = outer_walls.clone().map(|wall| wall.recess.min(wall.face / 2.0)).fold(0.0, f32::max);
        let wall_depth = outer_walls.map(|wall| wall.depth).reduce(f32::max).unwrap_or(plain::wall_depth(size));
        // At 45 degrees a flight is as long as the storey is high.
        let needed = size.storey + 2.0 * (LANDING + wall_depth);
        let shortest = ((needed / size.square).ceil() as i32).max(2);
        let stair_run = match settings.stair_run {
            Some((run, source)) if run < shortest => {
                let message =
                    format!("a flight of 45 degrees and its two landings need {needed:.2} m, more than {run} squares");
                let hint = format!("use {shortest} or more, or leave `stair_run` out");
                faults.push(Fault::new(Code::BadValue, message, hint).at(&source));
                return None;
            }
            Some((run, _)) => run,
            None => shortest,
        };
        let mut plain = plain::members(size, wall_depth, &members, &mut materials);
        let (mut borrowed, rules) = borrow::furniture(&members, rules, size, &mut materials, faults)?;
        if !(has_built_in_outdoors && [GRASS, PAVING, EARTH, KERB].iter().all(|fits| outdoors.surface(fits).is_some()))
        {
            outdoors = borrow::outdoors(outdoors, !has_built_in_outdoors, size, &mut materials, faults)?;
        }
        faults.extend(outdoors.unknown_props(&outdoor_sorts));
        let styles = Styles::new(&members, stacks, on_request);
        let programmes = Programmes::new(programmes, &members, &styles, faults);
        let unknown = programmes.unknown_in(&rules, &outdoors.rules, &palette);
        if !unknown.is_empty() {
            faults.extend(unknown);
            return None;
        }
        let mut lists = [&mut members, &mut plain, &mut borrowed, &mut outdoors.members];
        digests::sort_materials(lists.iter_mut().flat_map(|list| list.iter_mut()), &mut materials);
        digests::fill(lists.into_iter().flatten(), &materials);
        let models = members.iter().flat_map(|member| member.lower.iter().flatten().chain([&member.full]));
        let has_second_set = |part: &Part| {
            materials[part.material].reads_second_uv_set()
                || part.mesh.vertices.iter().any(|vertex| vertex.uv[1] != glam::Vec2::ZERO)
        };
        let uv_sets = 1 + usize::from(models.flat_map(|model| &model.parts).any(has_second_set));
        let name = settings.name.unwrap_or(DEFAULT_NAME.into());
        let embed_up_to = settings.embed_up_to.unwrap_or(DEFAULT_EMBED_KIB) << 10;

        Some(Self {
            name,
            size,
            wall_depth,
            wall_recess,
            stair_run,
            materials,
            styles,
            embed_up_to,
            uv_sets,
            members,
            plain,
            borrowed,
            rules,
            programmes,
            palette,
            outdoors,
            manifests: text_digest.finish(),
            rejected,
        })
    }

    pub fn turning_fit(&self) -> TurningFit {
        TurningFit::new(self.size, self.wall_depth)
    }

    pub fn spiral_fit(&self) -> SpiralFit {
        SpiralFit::new(self.size, self.wall_depth)
    }

    /// The sizes that a layout needs from the kit.
    pub fn scale(&self) -> Scale {
        Scale {
            square: self.size.square,
            stair_run: self.stair_run,
            turning_stair: self.turning_fit().size,
            spiral_stair: self.spiral_fit().size,
        }
    }

    /// The metres from a wall to where a body stands clear of even the kit's deepest step or plinth.
    pub fn doorstep(&self) -> f32 {
        let steps = self.all_members().filter(|member| matches!(member.spec.kind, Kind::Step | Kind::Plinth));
        steps.map(Member::doorstep).fold(0.0, f32::max)
    }

    /// The manifest's members, without the plain and the borrowed members.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The manifest's members, with its ground surfaces and outdoor props.
    pub fn listed_members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().chain(self.outdoors.members.iter().filter(|member| member.spec.source.is_some()))
    }

    /// The manifest's members, then the plain members, then the borrowed furniture.
    pub fn all_members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().chain(&self.plain).chain(&self.borrowed)
    }

    pub fn all_members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.members.iter_mut().chain(&mut self.plain).chain(&mut self.borrowed)
    }

    /// Whether an image is embedded in each file that uses it, and not written once for the world.
    pub fn embeds(&self, image: &Image) -> bool {
        !image.is_painted && image.bytes.len() <= self.embed_up_to
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.members.iter().any(|member| member.spec.serves_as(kind))
    }

    pub fn answers(&self, query: &Query) -> bool {
        self.members.iter().any(|member| member.spec.answers(query))
    }

    /// Turns a query that has no answer into what to ask the artist for. It drops the base and the ends if the query
    /// has no answer without them either, so that the artist is asked for no more variants than the kit tells apart.
    pub fn widened<'q>(&self, query: Query<'q>) -> Query<'q> {
        let wider =
            [Query { base: None, ends: None, ..query }, Query { ends: None, ..query }, Query { base: None, ..query }];
        wider.into_iter().find(|wider| !self.answers(wider)).unwrap_or(query)
    }

    /// Says which models `kit init` tried as this kind and left out, if it did so with any.
    pub fn rejected_as(&self, kind: Kind) -> Option<String> {
        rejected::describe(&self.rejected, kind)
    }

    pub fn is_plain(&self, member: &Member) -> bool {
        self.plain.iter().any(|plain| std::ptr::eq(plain, member))
    }

    pub fn is_borrowed(&self, member: &Member) -> bool {
        self.borrowed.iter().any(|borrowed| std::ptr::eq(borrowed, member))
    }

    /// The members that a plan may name: all but the plain members.
    pub fn named_members(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().chain(&self.borrowed)
    }

    /// The kinds of socket that a plan may ask for.
    pub fn socket_kinds(&self) -> SortedSet<&str> {
        let props = self.all_members().filter(|member| member.spec.kind == Kind::Prop);
        props.filter_map(|member| member.spec.fits.as_deref()).collect()
    }
}
