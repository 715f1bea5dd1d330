//! Floors, roof panels and hipped roofs, as the planes that they cover.

use glam::{Vec2, Vec3};

use super::easel::{Panel, THROUGH};
use super::proxy::{Sitter, Viewer};
use crate::input::kit::{Aspect, Kind, Member};
use crate::input::plan::RoofShape;
use crate::support::geometry::Polygon;
use crate::support::mesh::area_vector;
use crate::support::tolerance::SAME_SIZE;

/// Eaves hide a slit that is this many times lower than they are wide.
const HIDING_EAVES: f32 = 3.0;

pub fn is_tile(kind: Kind) -> bool {
    matches!(kind, Kind::Slab | Kind::Ceiling | Kind::Deck)
}

/// `None` for other kinds.
pub fn panels(sitter: &Sitter) -> Option<Vec<Panel>> {
    let (member, size, is_near) = (sitter.member, sitter.lines.size, sitter.viewer == Viewer::Near);
    let sheet = |normal: Vec3, min: Vec2, max: Vec2, height: &dyn Fn(Vec2) -> f32| {
        let corners = Polygon::rectangle(min, max).0.into_iter().map(|own| Vec3::new(own.x, height(own), own.y));
        Panel::new(normal.normalize(), [corners.collect()], THROUGH)
    };
    let (half, kind) = (Vec2::splat(member.joint), member.spec.kind);
    let panels = if is_tile(kind) {
        let aspect = if kind == Kind::Slab { Aspect::Back } else { Aspect::Front };
        let under = sheet(Vec3::NEG_Y, -half, half, &|_| -size.slab.max(SAME_SIZE)).map(|own| Panel { aspect, ..own });
        let top = sheet(Vec3::Y, -half, half, &|_| 0.0);
        vec![top.filter(|_| kind != Kind::Ceiling), under.filter(|_| is_near && kind != Kind::Deck)]
    } else if kind == Kind::Slope {
        let (climb, min, max) =
            (member.roof_plane(Vec3::NEG_Z, size), Vec2::new(-half.x, -size.square), Vec2::new(half.x, 0.0));
        let (up, lift) = (Vec3::new(0.0, 1.0, climb), sitter.lines.lift.max(SAME_SIZE));
        let under = sheet(-up, min, max, &|at| -at.y * climb).filter(|_| is_near);
        // With no overhang to hide it, there would be a slit between the panel and the walls.
        let rim = Polygon::rectangle(min, max);
        let skirts =
            rim.edges().filter(|[a, b]| size.eaves < HIDING_EAVES * lift && a.y.max(b.y) == 0.0).map(|[a, b]| {
                let corners = [(a, 0.0), (b, 0.0), (b, lift), (a, lift)];
                let corners = corners.map(|(at, over)| Vec3::new(at.x, over - at.y * climb, at.y));
                let outward = -(b - a).normalize().perp();
                Panel::new(Vec3::new(outward.x, 0.0, outward.y), [corners.into()], THROUGH)
            });
        [sheet(up, min, max, &|at| lift - at.y * climb), under].into_iter().chain(skirts).collect()
    } else if member.spec.shape == Some(RoofShape::Hip) {
        hip(member)
    } else {
        return None;
    };
    Some(panels.into_iter().flatten().collect())
}

/// Four faces, from the lowest of the eaves to the top of the covering.
fn hip(roof: &Member) -> Vec<Option<Panel>> {
    let (bounds, half) = (roof.bounds, roof.bounds.size() / 2.0);
    // The pitch that fits the upper faces best, so that a finial does not count.
    let faces = roof.full.parts.iter().flat_map(|part| part.mesh.faces());
    let weighted = faces.map(|face| {
        let middle =
            face.iter().map(|corner| corner.position).sum::<Vec3>() / 3.0 - bounds.center().with_y(bounds.min.y);
        let inward = (half.x - middle.x.abs()).min(half.z - middle.z.abs());
        Vec2::new(middle.y, inward) * inward * area_vector(face).y.max(0.0)
    });
    let (sum, run): (Vec2, f32) = (weighted.sum(), half.x.min(half.z));
    let top = bounds.min.y + (run * sum.x / sum.y.max(f32::MIN_POSITIVE)).min(bounds.size().y);
    let signs = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    let eaves = signs.map(|sign| (bounds.center() + sign * half).with_y(bounds.min.y));
    let ridge = signs.map(|sign| (bounds.center() + sign * (half - run)).with_y(top));
    let face = |side: usize| {
        let corners = [eaves[side], eaves[(side + 1) % 4], ridge[(side + 1) % 4], ridge[side]];
        let normal = (corners[1] - corners[0]).cross(corners[3] - corners[0]).try_normalize()?;
        Panel::new(normal, [corners.into()], THROUGH)
    };
    (0..4).map(face).collect()
}
