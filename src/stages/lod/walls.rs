//! The panels of a wall: its two faces, with at most one convex opening through them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::panel::{ALL_DEPTHS, Fill, Panel};
use super::proxy_baker::ProxyBaker;
use super::source::{ProxySource, Viewer};
use crate::format::shapes::Aabb;
use crate::input::kit::{Aspect, Height, Kind, Part};
use crate::support::geometry::{Polygon, ring_edges};
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::tolerance::{SAME_SIZE, SLIVER_AREA, SLIVER_LENGTH};

/// Anything that stands out of a wall by more than this many metres, such as a balcony, stays as geometry.
const MAX_RELIEF: f32 = 0.45;
/// The distance between the rays that are cast to find a wall's opening, in metres.
const RAY_SPACING: f32 = 0.02;
/// How far beyond a window's declared size its opening is searched for, in metres.
const WINDOW_SLACK: f32 = 0.05;
/// A reveal, which is a side of an opening, is painted with the triangles within this many metres of it.
const REVEAL_DEPTH: f32 = 0.15;

/// The mean tangent of the angle between a viewer's line of sight and a wall's normal.
const MEAN_VIEW_TANGENT: f32 = 0.7;
/// The least share of a window's glass that counts as visible. Even the most deeply set glass shows from straight in
/// front.
const MIN_VISIBLE_GLASS: f32 = 0.4;
/// Holes whose total area is no more than this many square metres do not show from afar.
const MAX_UNSEEN_HOLE: f32 = 0.01;

/// Whether a triangle of a wall stands too far out of it to be painted onto its panels.
pub fn stands_out(source: &ProxySource, face: [&Vertex; 3]) -> bool {
    let kind = source.member.spec.kind;
    let painted_depths = -source.member.face - MAX_RELIEF..MAX_RELIEF;
    (kind.is_wall() || kind == Kind::Gable) && face.iter().any(|corner| !painted_depths.contains(&corner.position.z))
}

/// Whether the source is a window that a viewer can see through.
pub fn is_see_through(source: &ProxySource) -> bool {
    let Some(window) = source.member.spec.window else { return false };
    let opaque = source.parts.iter().filter(|part| source.materials[part.material].is_opaque);
    let faces = opaque.flat_map(|part| part.mesh.faces());
    let triangles: Vec<_> = faces.map(|face| Polygon(face.map(|corner| corner.position.xy()).into())).collect();
    let covers: Vec<_> =
        triangles.iter().filter(|triangle| triangle.area() > SLIVER_AREA).map(Polygon::sides).collect();
    let opening = Polygon::rectangle(window.min.xy(), window.max.xy());
    !covers.is_empty() && opening.without(&covers).iter().map(Polygon::area).sum::<f32>() > MAX_UNSEEN_HOLE
}

/// The share of a member's panes that can be seen, averaged over the directions that a wall is seen from. The sides of
/// a window hide some of its real glass but none of its painted glass, so the painted glass must shine that much less.
pub fn visible_glass_share(source: &ProxySource) -> f32 {
    // Glass that is not a pane, such as that in a door's leaf, is never lit.
    let Some(glass) = pane_bounds(source) else { return 0.0 };
    if !source.member.spec.kind.is_wall() {
        return 1.0;
    }
    let points = source.parts.iter().flat_map(|part| &part.mesh.vertices).map(|vertex| vertex.position);
    let level_with_glass = points.filter(|point| (glass.min.y..glass.max.y).contains(&point.y));
    let frame_front = level_with_glass.fold(0.0, |front, point| point.z.max(front));
    let hidden = MEAN_VIEW_TANGENT * (frame_front - glass.max.z) / glass.size().x.max(SAME_SIZE);
    (1.0 - hidden).clamp(MIN_VISIBLE_GLASS, 1.0)
}

fn pane_bounds(source: &ProxySource) -> Option<Aabb> {
    source.parts.iter().filter(|part| part.is_pane).map(|part| part.mesh.bounds()).reduce(Aabb::union)
}

/// The panels of a wall or a gable. `kept` holds the parts that stay as geometry. For a near viewer, the panes among
/// them are replaced with one sheet of glass.
pub fn panels(source: &ProxySource, baker: &ProxyBaker, kept: &mut Vec<Part>) -> Vec<Panel> {
    let member = source.member;
    let is_near = source.viewer == Viewer::Near;
    let height = source.planes.size.wall_height(member.spec.height);
    let back = -source.planes.inner_face(member.spec.height);
    let wall = Aabb::new([-member.joint, 0.0, back], [member.joint, height, 0.0]);
    let opening = find_opening(source, baker, wall);
    let opening_bounds = Aabb::around(opening.iter().map(|corner| corner.extend(0.0)));
    // For a distant viewer a window is painted on. A doorway keeps its hole, in which the shut leaf is drawn.
    let hole = if is_near || member.spec.door.is_some() { &opening[..] } else { &[] };

    // 1. The two faces. A short wall is half of a partition, and so has no front.
    let face = |normal: Vec3, z: f32| {
        let at_depth = |corners: Vec<Vec2>| corners.into_iter().map(|corner| corner.extend(z)).collect();
        Panel::new(normal, polygons_round_hole(wall, hole).into_iter().map(at_depth), ALL_DEPTHS)
    };
    let mut panels = Vec::new();
    if member.spec.height == Height::Full {
        let fill = if is_near || opening.is_empty() { Fill::Solid } else { Fill::DarkRoom(opening_bounds) };
        panels.extend(face(Vec3::Z, 0.0).map(|panel| Panel { fill, ..panel }));
    }
    if is_near && member.spec.kind != Kind::Gable {
        panels.extend(face(Vec3::NEG_Z, back).map(|panel| Panel { aspect: Aspect::Back, ..panel }));
    }
    // The panels of a doorway have no hole for a window beside the door.
    if !is_near || member.spec.door.and(member.spec.window).is_some() {
        bring_forward(source, kept);
    }

    // 2. The reveals of the hole, apart from any that would lie on the floor.
    for [a, b] in Polygon(hole.to_vec()).edges().filter(|[a, b]| a.y.max(b.y) > 0.0) {
        let corners = vec![a.extend(0.0), b.extend(0.0), b.extend(back), a.extend(back)];
        panels.extend(Panel::new((b - a).perp().normalize().extend(0.0), [corners], -REVEAL_DEPTH..REVEAL_DEPTH));
    }

    // 3. A window's glass, with its bars just in front. Both are rectangles, whose corners are hidden in the wall.
    if !hole.is_empty() && member.spec.door.is_none() {
        let z = pane_bounds(source).map_or(back / 2.0, |glass| glass.center().z);
        let z = z.min(-2.0 * SAME_SIZE).max(back + SLIVER_LENGTH);
        let rectangle = Polygon::rectangle(opening_bounds.min.xy(), opening_bounds.max.xy());
        let at_depth = |z: f32| rectangle.0.iter().map(|corner| corner.extend(z)).collect();
        let bars = Panel::new(Vec3::Z, [at_depth(z + SAME_SIZE)], ALL_DEPTHS);
        panels.extend(bars.map(|panel| Panel { fill: Fill::GlazingBars, ..panel }));
        kept.retain(|part| !part.is_pane);
        kept.extend(glass_sheet(source, at_depth(z)));
    }
    panels
}

/// Moves the kept parts that lie behind the wall's front panel to just in front of it. Emissive glass cannot be
/// painted, and the panel would otherwise hide it.
fn bring_forward(source: &ProxySource, kept: &mut [Part]) {
    for part in kept {
        if part.aspect == Aspect::Front && !part.mesh.is_empty() && part.mesh.bounds().max.z <= 0.0 {
            part.mesh = part.mesh.filtered(|face| area_vector(face).z > SLIVER_AREA);
            let shift = source.tolerance / 2.0 - part.mesh.bounds().min.z;
            for vertex in &mut part.mesh.vertices {
                vertex.position.z += shift;
            }
        }
    }
}

/// Finds the convex outline of a wall's doorway or window by casting rays through it. The outline is counter-clockwise,
/// and is empty if the wall has no opening. It is never larger than the model's opening, so a door's leaf still closes
/// it.
fn find_opening(source: &ProxySource, baker: &ProxyBaker, wall: Aabb) -> Vec<Vec2> {
    let spec = &source.member.spec;
    let door = spec.door.map(|door| Aabb::new([-door.width / 2.0, 0.0, 0.0], [door.width / 2.0, wall.max.y, 0.0]));
    let Some(searched) = door.or(spec.window.map(|window| window.grown(WINDOW_SLACK))) else { return Vec::new() };
    let min = searched.min.max(wall.min + RAY_SPACING).xy();
    let max = searched.max.min(wall.max - 2.0 * RAY_SPACING).xy();
    let corners = Polygon::rectangle(min, max).0.iter().map(|corner| corner.extend(0.0)).collect();
    let Some(panel) = Panel::new(Vec3::Z, [corners], ALL_DEPTHS) else { return Vec::new() };
    let camera = panel.camera(1.0 / RAY_SPACING);
    let depths = baker.depths(&camera);
    let width = camera.size().x as usize;
    let is_open = |index: usize| depths.get(index) == Some(&None);
    // A crack that is only one ray wide is not part of the opening.
    let is_wide = |&index: &usize| {
        is_open(index)
            && (is_open(index + 1) || is_open(index.wrapping_sub(1)))
            && (is_open(index + width) || is_open(index.wrapping_sub(width)))
    };
    let points = (0..depths.len()).filter(is_wide).map(|index| {
        let offset = (Vec2::new((index % width) as f32, (index / width) as f32) + 0.5) * camera.footprint(Vec3::ZERO);
        let point = Vec2::new(min.x + offset.x, max.y - offset.y).clamp(min, max);
        // A doorway's lowest points move down to the floor, so that no sliver of wall is left under it.
        if door.is_some() && point.y < min.y + 4.0 * RAY_SPACING { point.with_y(0.0) } else { point }
    });
    Polygon::convex_hull(points.collect()).simplified(source.tolerance).0
}

/// Convex polygons that fill a wall round a convex hole. They use only the corners of the wall and of the hole.
fn polygons_round_hole(wall: Aabb, hole: &[Vec2]) -> Vec<Vec<Vec2>> {
    let corners = Polygon::rectangle(wall.min.xy(), wall.max.xy()).0;
    if hole.is_empty() {
        return vec![corners];
    }
    // Each edge of the hole makes a triangle with the corner of the wall that it faces.
    let faced_corner = |[a, b]: [Vec2; 2]| match (b.y > a.y, b.x < a.x) {
        (false, false) => 0,
        (true, false) => 1,
        (true, true) => 2,
        (false, true) => 3,
    };
    let edges: Vec<[Vec2; 2]> = Polygon(hole.to_vec()).edges().collect();
    let mut triangles = Vec::new();
    for [edge @ [a, b], next] in ring_edges(&edges) {
        let faced = faced_corner(edge);
        triangles.push(vec![a, b, corners[faced]]);
        // If the next edge faces another corner, each side of the wall between the two gets a triangle too.
        let sides_passed = (faced_corner(next) + 4 - faced) % 4;
        for corner in faced..faced + sides_passed {
            triangles.push(vec![b, corners[corner % 4], corners[(corner + 1) % 4]]);
        }
    }
    triangles
}

/// One sheet of glass with these corners, to replace the source's panes. It takes the material, the colour and the
/// texture mapping of their largest triangle.
fn glass_sheet(source: &ProxySource, corners: Vec<Vec3>) -> Option<Part> {
    let panes = source.parts.iter().filter(|part| part.is_pane);
    let faces = panes.flat_map(|part| part.mesh.faces().map(move |face| (part, face)));
    let (part, face @ [a, b, c]) =
        faces.max_by(|a, b| area_vector(a.1).z.abs().total_cmp(&area_vector(b.1).z.abs()))?;
    let [ab, ac] = [b, c].map(|corner| (corner.position - a.position).xy());
    let vertex = |position: Vec3| {
        let offset = (position - a.position).xy();
        let [s, t] = [offset.perp_dot(ac), ab.perp_dot(offset)].map(|area| area / area_vector(face).z);
        let uv = [0, 1].map(|set| a.uv[set] + (b.uv[set] - a.uv[set]) * s + (c.uv[set] - a.uv[set]) * t);
        Vertex {
            uv: uv.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }),
            color: a.color,
            ..Vertex::new(position, Vec3::Z)
        }
    };
    let mut mesh = Mesh::default();
    mesh.add_polygon(corners.iter().map(|&corner| vertex(corner)));
    let material = &source.materials[part.material];
    if !material.is_double_sided {
        mesh.add_polygon(corners.iter().rev().map(|&corner| Vertex { normal: Vec3::NEG_Z, ..vertex(corner) }));
    }
    if material.has_tangents {
        mesh.fill_tangents(material.tangent_uv_set());
    }
    Some(Part { mesh, ..*part })
}
