//! The panels of floors, roof slopes and hipped roofs, which are the planes that those members cover.

use glam::{Vec2, Vec3};

use super::kinds::is_tile;
use super::panel::{ALL_DEPTHS, Panel};
use super::source::{ProxySource, Viewer};
use crate::input::kit::{Aspect, Kind, Member};
use crate::input::plan::RoofShape;
use crate::support::geometry::Polygon;
use crate::support::mesh::area_vector;
use crate::support::tolerance::SAME_SIZE;

/// Eaves hide the slit between a roof's panel and the wall if they are at least this many times as wide as it is high.
const MIN_EAVES_TO_SLIT: f32 = 3.0;

/// The panels of a floor, a slope or a hipped roof. Returns `None` for any other member.
pub fn panels(source: &ProxySource) -> Option<Vec<Panel>> {
    let spec = &source.member.spec;
    if is_tile(spec.kind) {
        Some(tile(source))
    } else if spec.kind == Kind::Slope {
        Some(slope(source))
    } else if spec.shape == Some(RoofShape::Hip) {
        Some(hip(source.member))
    } else {
        None
    }
}

/// A panel over the rectangle from `min` to `max` in x and z, with each corner at the `height` for that point.
fn sheet(normal: Vec3, min: Vec2, max: Vec2, height: &dyn Fn(Vec2) -> f32) -> Option<Panel> {
    let corners =
        Polygon::rectangle(min, max).0.into_iter().map(|corner| Vec3::new(corner.x, height(corner), corner.y));
    Panel::new(normal.normalize(), [corners.collect()], ALL_DEPTHS)
}

/// The top and the underside of a floor, a ceiling or a deck, where each can be seen.
fn tile(source: &ProxySource) -> Vec<Panel> {
    let kind = source.member.spec.kind;
    let half = Vec2::splat(source.member.joint);
    let mut panels = Vec::new();
    if kind != Kind::Ceiling {
        panels.extend(sheet(Vec3::Y, -half, half, &|_| 0.0));
    }
    if source.viewer == Viewer::Near && kind != Kind::Deck {
        let aspect = if kind == Kind::Slab { Aspect::Back } else { Aspect::Front };
        let underside = sheet(Vec3::NEG_Y, -half, half, &|_| -source.planes.size.slab.max(SAME_SIZE));
        panels.extend(underside.map(|panel| Panel { aspect, ..panel }));
    }
    panels
}

/// The top of one square of a pitched roof, with its underside for a near viewer.
fn slope(source: &ProxySource) -> Vec<Panel> {
    let size = source.planes.size;
    let pitch = source.member.roof_plane(Vec3::NEG_Z, size);
    let min = Vec2::new(-source.member.joint, -size.square);
    let max = Vec2::new(source.member.joint, 0.0);
    let up = Vec3::new(0.0, 1.0, pitch);
    let lift = source.planes.roof_lift.max(SAME_SIZE);
    let mut panels = Vec::from_iter(sheet(up, min, max, &|point| lift - point.y * pitch));
    if source.viewer == Viewer::Near {
        panels.extend(sheet(-up, min, max, &|point| -point.y * pitch));
    }
    // The top is lifted off the walls. If the eaves are too narrow to hide that slit, a skirt closes it on each edge
    // but the highest.
    if size.eaves < MIN_EAVES_TO_SLIT * lift {
        for [a, b] in Polygon::rectangle(min, max).edges().filter(|[a, b]| a.y.max(b.y) == 0.0) {
            let corners = [(a, 0.0), (b, 0.0), (b, lift), (a, lift)];
            let corners = corners.map(|(point, above)| Vec3::new(point.x, above - point.y * pitch, point.y));
            let outward = -(b - a).normalize().perp();
            panels.extend(Panel::new(Vec3::new(outward.x, 0.0, outward.y), [corners.into()], ALL_DEPTHS));
        }
    }
    panels
}

/// The four faces of a hipped roof, from the bottom of its eaves to the top of its covering.
fn hip(roof: &Member) -> Vec<Panel> {
    let bounds = roof.bounds;
    let half = bounds.size() / 2.0;
    // The pitch is a least-squares fit to the triangles that face up, weighted by area, so that a finial barely counts.
    let faces = roof.full.parts.iter().flat_map(|part| part.mesh.faces());
    let weighted = faces.map(|face| {
        let middle =
            face.iter().map(|corner| corner.position).sum::<Vec3>() / 3.0 - bounds.center().with_y(bounds.min.y);
        let inward = (half.x - middle.x.abs()).min(half.z - middle.z.abs());
        Vec2::new(middle.y, inward) * inward * area_vector(face).y.max(0.0)
    });
    let sum: Vec2 = weighted.sum();
    let run = half.x.min(half.z);
    let top = bounds.min.y + (run * sum.x / sum.y.max(f32::MIN_POSITIVE)).min(bounds.size().y);
    let signs = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    let eaves = signs.map(|sign| (bounds.center() + sign * half).with_y(bounds.min.y));
    let ridge = signs.map(|sign| (bounds.center() + sign * (half - run)).with_y(top));
    let face = |side: usize| {
        let corners = [eaves[side], eaves[(side + 1) % 4], ridge[(side + 1) % 4], ridge[side]];
        let normal = (corners[1] - corners[0]).cross(corners[3] - corners[0]).try_normalize()?;
        Panel::new(normal, [corners.into()], ALL_DEPTHS)
    };
    (0..4).filter_map(face).collect()
}
