//! Makes `lod1` and `lod2` for the members whose manifest gives none. Each is the cheapest model that is wrong by about
//! a pixel at the distance where its level starts.

use super::kinds::is_structure;
use super::painting::PaintedProxies;
use super::proxy::Proxy;
use super::source::{ProxyPlanes, ProxySource, Viewer};
use super::{occluders, walls};
use crate::input::kit::{Aspect, Height, Kind, Kit, Level, Member, Model, Part};
use crate::support::parallel;

/// A member that is fewer than this many pixels across where a level starts is left out of that level.
const MIN_PIXELS_ACROSS: f32 = 2.5;
/// The error that a proxy may have, in pixels. It is more than the one pixel that the simplifier is allowed, since a
/// proxy's texture keeps the detail that its shape loses.
const MAX_ERROR_PIXELS: f32 = 3.0;
/// The margin round each chart in the atlas, in texels.
const CHART_MARGIN: u32 = 2;
/// Each member's block of the atlas is a multiple of this many texels on each side, at `lod1` and at `lod2`. A wall
/// fits in one such block with room to grow.
const BLOCK_ALIGNMENTS: [u32; 2] = [64, 32];
/// The most texels a metre, however near a level starts.
const MAX_DENSITY: f32 = 48.0;

/// How one member is drawn at one level.
enum Representation {
    /// A finished model, which is empty if the member is left out.
    Model(Model),
    /// A proxy, which becomes a model once it has been painted and has its place in the atlas.
    Proxy(Box<Proxy>),
}

/// Gives every member its `lod1` and `lod2`. `pixel_sizes` are the metres that a pixel covers where each level starts.
/// The two levels are made at the same time, which keeps every thread busy.
pub fn fill(kit: &mut Kit, planes: &ProxyPlanes, pixel_sizes: [f32; 2]) {
    let members: Vec<&Member> = kit.all_members().collect();
    let choose_all = |level, pixel_size| -> Vec<Representation> {
        parallel::map(members.iter(), |member| choose(member, kit, planes, level, pixel_size))
    };
    let (lod1, lod2) =
        rayon::join(|| choose_all(Level::Lod1, pixel_sizes[0]), || choose_all(Level::Lod2, pixel_sizes[1]));
    let (lod1_painted, lod2_painted) = rayon::join(|| paint(&lod1, kit), || paint(&lod2, kit));
    install(kit, Level::Lod2, &lod2, &lod2_painted);
    install(kit, Level::Lod1, &lod1, &lod1_painted);
}

fn paint<'p>(representations: &'p [Representation], kit: &Kit) -> PaintedProxies<'p> {
    let proxies = representations.iter().map(|representation| match representation {
        Representation::Proxy(proxy) => vec![&**proxy],
        Representation::Model(_) => Vec::new(),
    });
    PaintedProxies::new(proxies.collect(), CHART_MARGIN, &kit.materials)
}

/// Adds one level's atlas to the kit, and gives each member its model. At `lod2`, each member also gets the model that
/// far blocks are painted from.
fn install(kit: &mut Kit, level: Level, representations: &[Representation], painted: &PaintedProxies) {
    let slot = level as usize - 1;
    let shared = painted.on_shared_atlas(&format!("painted-{level}"), BLOCK_ALIGNMENTS[slot], &mut kit.materials);
    let models = finished_models(kit, representations, shared);
    for (member, model) in kit.all_members_mut().zip(models) {
        member.lower[slot] = Some(model);
    }
    if level == Level::Lod2 {
        let separate = painted.on_separate_atlases(&mut kit.materials);
        let models = finished_models(kit, representations, separate);
        for (member, model) in kit.all_members_mut().zip(models) {
            member.far_source = model;
        }
    }
}

/// Each member's model, without its hidden faces. `painted` holds one model for each member that has a proxy.
fn finished_models(kit: &Kit, representations: &[Representation], painted: Vec<Vec<Model>>) -> Vec<Model> {
    let members: Vec<&Member> = kit.all_members().collect();
    let models =
        parallel::map(representations.iter().zip(painted), |(representation, mut painted)| match representation {
            Representation::Model(model) => model.clone(),
            Representation::Proxy(_) => painted.pop().unwrap_or_default(),
        })
        .into_iter();
    models.zip(members).map(|(model, member)| occluders::pruned(member, model, kit)).collect()
}

/// Decides how a member is drawn at a level that starts where a pixel covers `pixel_size` metres.
fn choose(member: &Member, kit: &Kit, planes: &ProxyPlanes, level: Level, pixel_size: f32) -> Representation {
    let kind = member.spec.kind;
    let materials = &kit.materials;
    let parts: Vec<Part> =
        member.model(level).parts.iter().filter(|part| part.aspect == Aspect::Front).cloned().collect();
    let source =
        ProxySource { member, parts: &parts, materials, planes, viewer: Viewer::Distant, tolerance: pixel_size };
    let density = pixel_size.recip().min(MAX_DENSITY);
    if member.lower[level as usize - 1].is_some() {
        // The artist's model for this level is used, unless its window would show that the house is empty.
        return if walls::is_see_through(&source) {
            Representation::Proxy(Box::new(Proxy::of(&source, density)))
        } else {
            Representation::Model(Model::new(parts))
        };
    }
    let is_indoors = matches!(kind, Kind::Ceiling | Kind::Rail | Kind::Trim | Kind::Furniture)
        || kind.is_stair()
        || (kind.is_wall() && member.spec.height == Height::Short);
    let is_too_small = member.bounds.size().length() < MIN_PIXELS_ACROSS * pixel_size && !is_structure(kind);
    if is_indoors || is_too_small {
        return Representation::Model(Model::default());
    }
    // A proxy is preferred, since meshopt smears the textures of a model that it simplifies this far.
    let max_error = MAX_ERROR_PIXELS * pixel_size;
    let proxy = Box::new(Proxy::of(&source, density));
    if is_structure(kind) || proxy.shape.error <= max_error {
        return Representation::Proxy(proxy);
    }
    let (model, _) = source.simplified();
    if source.error_of(model.parts.iter().map(|part| &part.mesh)) <= max_error {
        Representation::Model(model)
    } else {
        Representation::Proxy(proxy)
    }
}
