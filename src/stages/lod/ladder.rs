//! Each member's ways to be drawn at `lod0`, from the artist's model down to nothing.

use std::sync::Arc;

use rayon::prelude::*;

use super::painting::Painting;
use super::proxy::{Lines, Proxy, Sitter, Viewer, is_structure};
use super::{occluders, simplify};
use crate::input::kit::{Kind, Kit, Member, Model, Rung};

// Metres that each rung may stray. A member has the same number of rungs whatever it is, so that all the walls of a
// house can step down together.
const SIMPLIFIED: [f32; 3] = [0.004, 0.012, 0.035];
const PAINTED: [f32; 2] = [0.03, 0.12];
/// Metres. A proxy that strays more is not the same thing.
const UNLIKE: f32 = 0.25;
/// Texels.
const MARGIN: u32 = 4;
const GRAIN: u32 = 32;

/// A member's, for each of `PAINTED`.
type Proxies = Vec<Option<Arc<Proxy>>>;

/// Texels a metre, by how near a player comes.
fn density(kind: Kind) -> f32 {
    match kind {
        Kind::Roof | Kind::Chimney | Kind::Ridge | Kind::Eave | Kind::Verge => 28.0,
        Kind::Slope | Kind::GableEnd | Kind::Stair | Kind::Decoration => 56.0,
        _ => 112.0,
    }
}

/// A wall or a roof is always much like its planes. A dormer is no outline drawn out, and is better left off.
fn is_like(proxy: &Proxy, member: &Member) -> bool {
    let (kind, is_dormer) = (member.spec.kind, member.spec.hangs_on(Kind::Roof, &[]));
    is_structure(kind)
        || matches!(kind, Kind::Roof | Kind::GableEnd | Kind::Stair)
        || (proxy.error <= UNLIKE && !is_dormer)
}

pub fn fill(kit: &mut Kit, lines: &Lines, has_budget: bool) {
    let members: Vec<&Member> = kit.all_members().collect();
    let proxies = |member: &&Member| {
        let (parts, materials) = (&member.full.parts, &kit.materials);
        let proxy = |&tolerance: &f32| {
            // A flight's last rung is a ramp.
            let tolerance = if member.spec.kind == Kind::Stair { 2.0 * tolerance } else { tolerance };
            let sitter = Sitter { member, parts, materials, lines, viewer: Viewer::Near, tolerance };
            let is_worth = |own: &Arc<Proxy>| own.triangles() < member.full.triangles() && is_like(own, member);
            Some(sitter.proxy(density(member.spec.kind))).filter(is_worth)
        };
        // Furniture is seen from all sides and from close by, where no panel would pass for it.
        let is_painted = member.spec.kind != Kind::Furniture;
        PAINTED.iter().filter(|_| has_budget).map(|own| is_painted.then(|| proxy(own)).flatten()).collect::<Proxies>()
    };
    let proxies: Vec<_> = members.par_iter().map(proxies).collect();
    let wanted: Vec<Vec<&Proxy>> = proxies.iter().map(|own| own.iter().flatten().map(|own| &**own).collect()).collect();
    let painted = Painting::new(wanted, MARGIN).together("painted-lod0", GRAIN, &mut kit.materials);

    let members: Vec<&Member> = kit.all_members().collect();
    let ladder = |((member, proxies), painted): ((&&Member, &Proxies), Vec<Model>)| {
        let (parts, kind, mut painted) = (&member.full.parts, member.spec.kind, painted.into_iter());
        let mut steps = vec![Some((member.full.clone(), 0.0))];
        if has_budget {
            let simplified = |tolerance| {
                let sitter =
                    Sitter { member, parts, materials: &kit.materials, lines, viewer: Viewer::Near, tolerance };
                let step = sitter.remember((), || simplify(member, parts, tolerance, &kit.materials));
                Some(Arc::unwrap_or_clone(step)).filter(|own| own.0.triangles() > 0)
            };
            steps.extend(SIMPLIFIED.map(simplified));
            // No picture is truer than its texels.
            let error = |proxy: &Proxy| proxy.error.max(proxy.density.recip());
            steps.extend(proxies.iter().map(|own| own.as_ref().and_then(|own| Some((painted.next()?, error(own))))));
            let can_go =
                matches!(kind, Kind::Decoration | Kind::Ornament | Kind::Furniture) && member.collision.is_empty();
            steps.push(can_go.then(|| (Model::default(), member.bounds.size().length() / 2.0)));
        }
        let mut ladder: Vec<Rung> = Vec::new();
        for step in steps {
            let rung =
                step.map(|(model, error)| Rung { model: Arc::new(occluders::pruned(member, model, kit)), error });
            let saves = |rung: &Rung| ladder.last().is_none_or(|last| rung.model.triangles() < last.model.triangles());
            ladder.extend(rung.filter(saves).or_else(|| ladder.last().cloned()));
        }
        ladder
    };
    let ladders: Vec<Vec<Rung>> = members.par_iter().zip(&proxies).zip(painted).map(ladder).collect();
    kit.all_members_mut().zip(ladders).for_each(|(member, ladder)| member.ladder = ladder);
}
