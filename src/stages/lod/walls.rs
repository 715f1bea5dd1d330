//! A wall as its two faces, with at most one convex opening through them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::easel::{Easel, Fill, Panel, THROUGH};
use super::proxy::{Sitter, Viewer};
use crate::format::shapes::Aabb;
use crate::input::kit::{Aspect, Height, Kind, Part};
use crate::support::geometry::Polygon;
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::tolerance::{SAME_SIZE, SLIVER_AREA, SLIVER_LENGTH};

// Metres.
/// What stands farther out of a wall than this, such as a balcony, stays geometry.
const RELIEF: f32 = 0.45;
/// Between the rays that find an opening.
const RAY_STEP: f32 = 0.02;
/// How far past a window's declared size its opening is sought.
const WINDOW_SLACK: f32 = 0.05;
/// How far to either side of a reveal it is painted from.
const REVEAL_DEPTH: f32 = 0.15;

/// The mean tangent of the angle that a wall is seen at.
const GLANCE: f32 = 0.7;
/// Seen square on, even the deepest glass shows.
const DIMMEST: f32 = 0.4;
/// Square metres. A smaller hole does not show from afar.
const CHINK: f32 = 0.01;

pub fn stands_out(sitter: &Sitter, face: [&Vertex; 3]) -> bool {
    let (kind, flat) = (sitter.member.spec.kind, -sitter.member.face - RELIEF..RELIEF);
    (kind.is_wall() || kind == Kind::Gable) && face.iter().any(|corner| !flat.contains(&corner.position.z))
}

/// Whether a window lets the eye through.
pub fn is_see_through(sitter: &Sitter) -> bool {
    let Some(window) = sitter.member.spec.window else { return false };
    let opaque = sitter.parts.iter().filter(|part| sitter.materials[part.material].is_opaque);
    let faces = opaque.flat_map(|part| part.mesh.faces());
    let covers: Vec<_> = faces.map(|face| Polygon(face.map(|corner| corner.position.xy()).into())).collect();
    let covers: Vec<_> = covers.iter().filter(|own| own.area() > SLIVER_AREA).map(Polygon::sides).collect();
    let opening = Polygon::rectangle(window.min.xy(), window.max.xy());
    !covers.is_empty() && opening.without(&covers).iter().map(Polygon::area).sum::<f32>() > CHINK
}

/// The share of its glass that shows, over the directions that a wall is seen from. Painted glass is never hidden by
/// its reveals, so it must shine that much less.
pub fn glass_in_view(sitter: &Sitter) -> f32 {
    let glass = sitter.parts.iter().filter(|part| part.is_pane).map(|part| part.mesh.bounds()).reduce(Aabb::union);
    // The glass of a leaf is no pane, and stays dark.
    let Some(glass) = glass else { return 0.0 };
    if !sitter.member.spec.kind.is_wall() {
        return 1.0;
    }
    let round = sitter.parts.iter().flat_map(|part| &part.mesh.vertices).map(|vertex| vertex.position);
    let frame =
        round.filter(|own| (glass.min.y..glass.max.y).contains(&own.y)).fold(0.0, |front, own| own.z.max(front));
    (1.0 - GLANCE * (frame - glass.max.z) / glass.size().x.max(SAME_SIZE)).clamp(DIMMEST, 1.0)
}

/// A pane goes into `kept`.
pub fn panels(sitter: &Sitter, easel: &Easel, kept: &mut Vec<Part>) -> Vec<Panel> {
    let (member, is_near) = (sitter.member, sitter.viewer == Viewer::Near);
    let (height, back) = (sitter.lines.size.wall_height(member.spec.height), -sitter.lines.face(member.spec.height));
    let wall = Aabb::new([-member.joint, 0.0, back], [member.joint, height, 0.0]);
    let opening = opening(sitter, easel, wall);
    let bounds = Aabb::around(opening.iter().map(|corner| corner.extend(0.0)));
    // From afar a window is painted on. A doorway keeps its hole, where the shut leaf shows.
    let hole = if is_near || member.spec.door.is_some() { &opening[..] } else { &[] };
    let face = |normal: Vec3, z: f32| {
        let lift = |corners: Vec<Vec2>| corners.into_iter().map(|corner| corner.extend(z)).collect();
        Panel::new(normal, ring(wall, hole).into_iter().map(lift), THROUGH)
    };
    let fill = if is_near || opening.is_empty() { Fill::Solid } else { Fill::Blind(bounds) };
    let front = face(Vec3::Z, 0.0).filter(|_| member.spec.height == Height::Full).map(|own| Panel { fill, ..own });
    let back_face = face(Vec3::NEG_Z, back).filter(|_| is_near && member.spec.kind != Kind::Gable);
    let mut panels: Vec<Panel> =
        front.into_iter().chain(back_face.map(|own| Panel { aspect: Aspect::Back, ..own })).collect();

    if !is_near {
        bring_forward(sitter, kept);
    }
    let outline = Polygon(hole.to_vec());
    panels.extend(outline.edges().filter(|[a, b]| a.y.max(b.y) > 0.0).filter_map(|[a, b]| {
        let corners = vec![a.extend(0.0), b.extend(0.0), b.extend(back), a.extend(back)];
        Panel::new((b - a).perp().normalize().extend(0.0), [corners], -REVEAL_DEPTH..REVEAL_DEPTH)
    }));
    if !hole.is_empty() && member.spec.door.is_none() {
        let panes: Vec<&Part> = sitter.parts.iter().filter(|part| part.is_pane).collect();
        let glass = panes.iter().map(|part| part.mesh.bounds()).reduce(Aabb::union);
        let z = glass.map_or(back / 2.0, |glass| glass.center().z).min(-2.0 * SAME_SIZE).max(back + SLIVER_LENGTH);
        // Their corners are hidden in the wall.
        let card =
            |z: f32| Polygon::rectangle(bounds.min.xy(), bounds.max.xy()).0.iter().map(|own| own.extend(z)).collect();
        panels.extend(Panel::new(Vec3::Z, [card(z + SAME_SIZE)], THROUGH).map(|own| Panel { fill: Fill::Bars, ..own }));
        kept.retain(|part| !part.is_pane);
        kept.extend(pane(sitter, &panes, card(z)));
    }
    panels
}

/// Glass that glows by itself cannot be painted, and would be hidden behind the panel.
fn bring_forward(sitter: &Sitter, kept: &mut [Part]) {
    for part in kept
        .iter_mut()
        .filter(|part| part.aspect == Aspect::Front && !part.mesh.is_empty() && part.mesh.bounds().max.z <= 0.0)
    {
        part.mesh = part.mesh.filtered(|face| area_vector(face).z > SLIVER_AREA);
        let shift = sitter.tolerance / 2.0 - part.mesh.bounds().min.z;
        part.mesh.vertices.iter_mut().for_each(|vertex| vertex.position.z += shift);
    }
}

/// Counter-clockwise, and never larger than the model's own, so that a leaf still shuts it.
fn opening(sitter: &Sitter, easel: &Easel, wall: Aabb) -> Vec<Vec2> {
    let spec = &sitter.member.spec;
    let door = spec.door.map(|door| Aabb::new([-door.width / 2.0, 0.0, 0.0], [door.width / 2.0, wall.max.y, 0.0]));
    let Some(sought) = door.or(spec.window.map(|window| window.grown(WINDOW_SLACK))) else { return Vec::new() };
    let (min, max) = (sought.min.max(wall.min + RAY_STEP).xy(), sought.max.min(wall.max - 2.0 * RAY_STEP).xy());
    let corners = Polygon::rectangle(min, max).0.iter().map(|corner| corner.extend(0.0)).collect();
    let Some(lens) = Panel::new(Vec3::Z, [corners], THROUGH).map(|panel| panel.lens(1.0 / RAY_STEP)) else {
        return Vec::new();
    };
    let (depths, width) = (easel.depths(&lens), lens.size().x as usize);
    let is_open = |index: usize| depths.get(index) == Some(&None);
    // A crack one ray wide is no opening.
    let is_wide = |&index: &usize| {
        is_open(index)
            && (is_open(index + 1) || is_open(index.wrapping_sub(1)))
            && (is_open(index + width) || is_open(index.wrapping_sub(width)))
    };
    let points = (0..depths.len()).filter(is_wide).map(|index| {
        let offset = (Vec2::new((index % width) as f32, (index / width) as f32) + 0.5) * lens.footprint(Vec3::ZERO);
        let point = Vec2::new(min.x + offset.x, max.y - offset.y).clamp(min, max);
        if door.is_some() && point.y < min.y + 4.0 * RAY_STEP { point.with_y(0.0) } else { point }
    });
    Polygon::around(points.collect()).thinned(sitter.tolerance).0
}

/// Triangles that fill a wall round a convex hole, with no new corner.
fn ring(wall: Aabb, hole: &[Vec2]) -> Vec<Vec<Vec2>> {
    let corners = Polygon::rectangle(wall.min.xy(), wall.max.xy()).0;
    // Each edge goes with the corner of the wall that it faces.
    let faced = |[a, b]: [Vec2; 2]| match (b.y > a.y, b.x < a.x) {
        (false, false) => 0,
        (true, false) => 1,
        (true, true) => 2,
        (false, true) => 3,
    };
    let edges: Vec<[Vec2; 2]> = Polygon(hole.to_vec()).edges().collect();
    let mut triangles = Vec::new();
    for (&edge @ [a, b], &next) in edges.iter().zip(edges.iter().cycle().skip(1)) {
        triangles.push(vec![a, b, corners[faced(edge)]]);
        let passed = faced(edge)..faced(edge) + (faced(next) + 4 - faced(edge)) % 4;
        triangles.extend(passed.map(|corner| vec![b, corners[corner % 4], corners[(corner + 1) % 4]]));
    }
    if hole.is_empty() { vec![corners] } else { triangles }
}

/// One sheet of the kit's own glass, mapped as its largest triangle is.
fn pane(sitter: &Sitter, panes: &[&Part], corners: Vec<Vec3>) -> Option<Part> {
    let faces = panes.iter().flat_map(|&part| part.mesh.faces().map(move |face| (part, face)));
    let (part, face @ [a, b, c]) =
        faces.max_by(|a, b| area_vector(a.1).z.abs().total_cmp(&area_vector(b.1).z.abs()))?;
    let [ab, ac] = [b, c].map(|corner| (corner.position - a.position).xy());
    let vertex = |position: Vec3| {
        let offset = (position - a.position).xy();
        let [s, t] = [offset.perp_dot(ac), ab.perp_dot(offset)].map(|area| area / area_vector(face).z);
        let uv = [0, 1].map(|set| a.uv[set] + (b.uv[set] - a.uv[set]) * s + (c.uv[set] - a.uv[set]) * t);
        Vertex {
            uv: uv.map(|own| if own.is_finite() { own } else { Vec2::ZERO }),
            color: a.color,
            ..Vertex::new(position, Vec3::Z)
        }
    };
    let mut mesh = Mesh::default();
    mesh.add_polygon(corners.iter().map(|&corner| vertex(corner)));
    let material = &sitter.materials[part.material];
    if !material.is_double_sided {
        mesh.add_polygon(corners.iter().rev().map(|&corner| Vertex { normal: Vec3::NEG_Z, ..vertex(corner) }));
    }
    if material.has_tangents {
        mesh.fill_tangents(material.tangent_uv_set());
    }
    Some(Part { mesh, ..*part })
}
