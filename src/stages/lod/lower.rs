//! `lod1` and `lod2` of the members that bring none: the cheapest model that is wrong by about a pixel.

use std::sync::Arc;

use rayon::prelude::*;

use super::painting::Painting;
use super::proxy::{Lines, Proxy, Sitter, Viewer, is_structure};
use super::{occluders, simplify, walls};
use crate::input::kit::{Aspect, Height, Kind, Kit, Level, Member, Model, Part};

// In pixels, where the level first shows.
/// A member that is smaller across is left out.
const SPECK: f32 = 2.5;
/// A proxy may stray more than a simplified model, since its picture keeps what its shape loses.
const PAINTED_ERROR: f32 = 3.0;
/// Texels.
const MARGIN: u32 = 2;
/// Texels, at `lod1` and `lod2`: a block that a wall fits in with room to grow.
const GRAINS: [u32; 2] = [64, 32];
const MOST_DENSITY: f32 = 48.0;

enum Way {
    Ready(Model),
    Painted(Arc<Proxy>),
}

/// `pixels` are metres across one, where each level first shows. The two are painted together, which keeps every thread busy.
pub fn fill(kit: &mut Kit, lines: &Lines, pixels: [f32; 2]) {
    let members: Vec<&Member> = kit.all_members().collect();
    let ways = |level, pixel| members.par_iter().map(|member| choose(member, kit, lines, level, pixel)).collect();
    let (near, far): (Vec<Way>, Vec<Way>) =
        rayon::join(|| ways(Level::Lod1, pixels[0]), || ways(Level::Lod2, pixels[1]));
    let (near_painting, far_painting) = rayon::join(|| paint(&near), || paint(&far));
    install(kit, Level::Lod2, &far, &far_painting);
    install(kit, Level::Lod1, &near, &near_painting);
}

fn paint(ways: &[Way]) -> Painting<'_> {
    let proxies = ways.iter().map(|way| if let Way::Painted(proxy) = way { vec![&**proxy] } else { Vec::new() });
    Painting::new(proxies.collect(), MARGIN)
}

fn install(kit: &mut Kit, level: Level, ways: &[Way], painting: &Painting) {
    let painted = painting.together(&format!("painted-{level}"), GRAINS[level as usize - 1], &mut kit.materials);
    let apart = (level == Level::Lod2).then(|| painting.apart(&mut kit.materials));
    let finish = |painted: Vec<Vec<Model>>, kit: &Kit| -> Vec<Model> {
        let members: Vec<&Member> = kit.all_members().collect();
        let models = ways.par_iter().zip(painted).map(|(way, mut painted)| match way {
            Way::Ready(model) => model.clone(),
            Way::Painted(_) => painted.pop().unwrap_or_default(),
        });
        models.zip(members).map(|(model, member)| occluders::pruned(member, model, kit)).collect()
    };
    let (models, apart) = (finish(painted, kit), apart.map(|apart| finish(apart, kit)));
    kit.all_members_mut().zip(models).for_each(|(member, model)| member.lower[level as usize - 1] = Some(model));
    kit.all_members_mut().zip(apart.into_iter().flatten()).for_each(|(member, model)| member.for_far = model);
}

fn choose(member: &Member, kit: &Kit, lines: &Lines, level: Level, pixel: f32) -> Way {
    let parts: Vec<Part> =
        member.model(level).parts.iter().filter(|part| part.aspect == Aspect::Front).cloned().collect();
    let sitter =
        Sitter { member, parts: &parts, materials: &kit.materials, lines, viewer: Viewer::Distant, tolerance: pixel };
    let (kind, density) = (member.spec.kind, pixel.recip().min(MOST_DENSITY));
    if member.lower[level as usize - 1].is_some() {
        // The artist's own, unless it would show the empty house.
        return if walls::is_see_through(&sitter) {
            Way::Painted(sitter.proxy(density))
        } else {
            Way::Ready(Model::new(parts))
        };
    }
    let is_indoors = matches!(kind, Kind::Ceiling | Kind::Stair | Kind::Rail | Kind::Trim | Kind::Furniture)
        || (kind.is_wall() && member.spec.height == Height::Short);
    if is_indoors || (member.bounds.size().length() < SPECK * pixel && !is_structure(kind)) {
        return Way::Ready(Model::default());
    }
    let proxy = sitter.proxy(density);
    if is_structure(kind) {
        return Way::Painted(proxy);
    }
    // The proxy first, since meshopt smears the textures of what it thins this far.
    if proxy.error <= PAINTED_ERROR * pixel {
        return Way::Painted(proxy);
    }
    let simple = sitter.remember((), || {
        let (simple, _) = simplify(member, &parts, pixel, &kit.materials);
        (sitter.error_of(simple.parts.iter().map(|part| &part.mesh)) <= PAINTED_ERROR * pixel).then_some(simple)
    });
    Arc::unwrap_or_clone(simple).map_or(Way::Painted(proxy), Way::Ready)
}
