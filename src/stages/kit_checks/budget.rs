//! Finds members with too many triangles, and textures with too many pixels.

use std::sync::Arc;

use super::finding::Finding;
use crate::format::shapes::Aabb;
use crate::input::kit::{Image, Kind, Kit, Level, MaterialId, Span};
use crate::input::options::Limits;
use crate::support::fault::Code;

/// A member's budget of triangles, as a multiple of the budget for one square of wall.
fn allowance(kind: Kind, span: Span) -> f64 {
    use Kind::*;
    let each_square = match kind {
        Window | Doorway | Passage | Stair | TurningStair | Furniture | Outdoor => 2.0,
        Plinth | Trim | Ridge | Eave | Verge | Roof => 0.5,
        _ => 1.0,
    };
    each_square * f64::from(span.x * span.z)
}

pub fn triangles<'k>(kit: &'k Kit, limits: &Limits) -> impl Iterator<Item = Finding<'k>> {
    kit.listed_members().filter_map(|member| {
        let triangles = member.model(Level::Lod0).triangles();
        let budget = (limits.triangles as f64 * allowance(member.spec.kind, member.spec.span)) as usize;
        if triangles <= budget {
            return None;
        }
        let what = format!("has {triangles} triangles, and its budget is {budget}");
        let hint = "remove faces that never show, bake small detail into a normal map, or raise the budget";
        Some(Finding::new(Code::OverBudget, member, what, hint).caused_by(format!("{} {budget}", member.spec.kind)))
    })
}

pub fn textures<'k>(kit: &'k Kit, limits: &Limits) -> Vec<Finding<'k>> {
    let max_side = limits.texture_side;
    let mut findings = Vec::new();
    for (index, image) in kit.materials.images.iter().enumerate() {
        let (width, height) = image.size.into();
        if width.max(height) <= max_side {
            continue;
        }
        let what =
            format!("has the texture {:?} of {width} x {height} pixels, and a side may have {max_side}", image.name);
        let hint = format!("scale the image down to {max_side} pixels or fewer, or raise the limit");
        for member in kit.listed_members() {
            let parts = Level::ALL.into_iter().flat_map(|level| &member.model(level).parts);
            let textured = parts.filter(|part| uses_image(kit, part.material, image));
            if let Some(place) = textured.map(|part| part.mesh.bounds()).reduce(Aabb::union) {
                let finding = Finding::new(Code::OversizedTexture, member, &what, &hint);
                findings.push(finding.at(place).caused_by(index.to_string()));
            }
        }
    }
    findings
}

fn uses_image(kit: &Kit, material: MaterialId, image: &Arc<Image>) -> bool {
    let mut textures = kit.materials[material].gltf.slots().iter().map(|slot| &kit.materials.textures[slot.texture]);
    textures.any(|texture| Arc::ptr_eq(&texture.image, image))
}
