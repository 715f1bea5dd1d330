//! Builds each member's LOD chain, which lists the models that `--budget` can choose from at `lod0`.
//!
//! The steps are the artist's model, three simplified models, two proxies, and nothing at all. Every member has the
//! same number of steps, so that all the walls of a house can use the same one. A member that has no use for a step
//! repeats the step before it.

use std::sync::Arc;

use super::kinds::is_structure;
use super::occluders;
use super::painting::PaintedProxies;
use super::proxy::Proxy;
use super::source::{ProxyPlanes, ProxySource, Viewer};
use crate::input::kit::{Kind, Kit, LodStep, Member, Model};
use crate::support::parallel;

/// The error that each simplified step may have, in metres.
const SIMPLIFIED_TOLERANCES: [f32; 3] = [0.004, 0.012, 0.035];
/// The error that the outline of each painted step may have, in metres.
const PAINTED_TOLERANCES: [f32; 2] = [0.03, 0.12];
/// A proxy whose error is more than this many metres no longer looks like its member.
const MAX_PROXY_ERROR: f32 = 0.25;
/// The margin round each chart in the atlas, in texels.
const CHART_MARGIN: u32 = 4;
/// Each member's block of the atlas is a multiple of this many texels on each side.
const BLOCK_ALIGNMENT: u32 = 32;

/// A member's proxy for each of the [`PAINTED_TOLERANCES`], where it has one that is worth using.
type Proxies = [Option<Proxy>; PAINTED_TOLERANCES.len()];

/// Gives every member its chain. Without a budget, the chain has only its first step.
pub fn fill(kit: &mut Kit, planes: &ProxyPlanes, has_budget: bool) {
    let members: Vec<&Member> = kit.all_members().collect();
    let proxies_of = |member: &&Member| if has_budget { proxies(member, kit, planes) } else { Proxies::default() };
    let proxies: Vec<Proxies> = parallel::map(members.iter(), proxies_of);
    let to_paint = proxies.iter().map(|proxies| proxies.iter().flatten().collect()).collect();
    let painted = PaintedProxies::new(to_paint, CHART_MARGIN, &kit.materials);
    let painted = painted.on_shared_atlas("painted-lod0", BLOCK_ALIGNMENT, &mut kit.materials);

    let members: Vec<&Member> = kit.all_members().collect();
    let chain = |((member, proxies), painted): ((&&Member, &Proxies), Vec<Model>)| {
        let mut candidates = vec![Some((member.full.clone(), 0.0))];
        if has_budget {
            candidates.extend(cheaper_models(member, proxies, painted, kit, planes));
        }
        into_chain(member, candidates, kit)
    };
    let chains: Vec<Vec<LodStep>> = parallel::map(members.iter().zip(&proxies).zip(painted), chain);
    for (member, chain) in kit.all_members_mut().zip(chains) {
        member.lod_chain = chain;
    }
}

fn source<'a>(member: &'a Member, kit: &'a Kit, planes: &'a ProxyPlanes, tolerance: f32) -> ProxySource<'a> {
    ProxySource {
        member,
        parts: &member.full.parts,
        materials: &kit.materials,
        planes,
        viewer: Viewer::Near,
        tolerance,
    }
}

fn proxies(member: &Member, kit: &Kit, planes: &ProxyPlanes) -> Proxies {
    let kind = member.spec.kind;
    // Furniture is seen from all sides and from close by, where no panel would pass for it. A turning stair is cut in
    // two, and a proxy would blur the cut.
    if matches!(kind, Kind::Furniture | Kind::TurningStair) {
        return Proxies::default();
    }
    PAINTED_TOLERANCES.map(|tolerance| {
        // A stair gets twice the tolerance, so that its coarsest proxy is a plain ramp.
        let tolerance = if kind == Kind::Stair { 2.0 * tolerance } else { tolerance };
        let proxy = Proxy::of(&source(member, kit, planes, tolerance), density(kind));
        (proxy.triangles() < member.full.triangles() && resembles(&proxy, member)).then_some(proxy)
    })
}

/// The texels a metre that a kind of member is painted with. The nearer a player comes to it, the more it gets.
fn density(kind: Kind) -> f32 {
    match kind {
        Kind::Roof | Kind::Chimney | Kind::Ridge | Kind::Eave | Kind::Verge => 28.0,
        Kind::Slope | Kind::GableEnd | Kind::Stair | Kind::Decoration => 56.0,
        _ => 112.0,
    }
}

/// Whether a proxy looks enough like its member to be used. That of a wall, a floor, a roof or a stair always does. A
/// dormer is not an extruded outline, and is better left off than painted.
fn resembles(proxy: &Proxy, member: &Member) -> bool {
    let kind = member.spec.kind;
    let is_dormer = member.spec.hangs_on(Kind::Roof, &[]);
    is_structure(kind)
        || matches!(kind, Kind::Roof | Kind::GableEnd | Kind::Stair)
        || (proxy.shape.error <= MAX_PROXY_ERROR && !is_dormer)
}

/// A member's model and its error for each step after the first, or `None` for a step that the member lacks. `painted`
/// holds a model for each proxy that the member has.
fn cheaper_models(
    member: &Member,
    proxies: &Proxies,
    painted: Vec<Model>,
    kit: &Kit,
    planes: &ProxyPlanes,
) -> Vec<Option<(Model, f32)>> {
    let mut models = Vec::new();
    for tolerance in SIMPLIFIED_TOLERANCES {
        let (model, error) = source(member, kit, planes, tolerance).simplified();
        models.push((model.triangles() > 0).then_some((model, error)));
    }
    let mut painted = painted.into_iter();
    for proxy in proxies {
        // A painted model's error is at least the size of one texel.
        let with_error = |proxy: &Proxy| Some((painted.next()?, proxy.shape.error.max(proxy.density.recip())));
        models.push(proxy.as_ref().and_then(with_error));
    }
    let is_optional = matches!(member.spec.kind, Kind::Decoration | Kind::Ornament | Kind::Furniture);
    let can_be_left_off = is_optional && member.collision.is_empty();
    models.push(can_be_left_off.then(|| (Model::default(), member.bounds.size().length() / 2.0)));
    models
}

/// Makes a step of each candidate. Where one is missing or saves no triangles, the step before it is repeated.
fn into_chain(member: &Member, candidates: Vec<Option<(Model, f32)>>, kit: &Kit) -> Vec<LodStep> {
    let mut chain: Vec<LodStep> = Vec::new();
    for candidate in candidates {
        let step =
            candidate.map(|(model, error)| LodStep { model: Arc::new(occluders::pruned(member, model, kit)), error });
        let saves_triangles =
            |step: &LodStep| chain.last().is_none_or(|last| step.model.triangles() < last.model.triangles());
        chain.extend(step.filter(saves_triangles).or_else(|| chain.last().cloned()));
    }
    chain
}
