//! The panels of a member that is not a wall, a floor, a slope or a hipped roof. Its outline is extruded along one
//! axis: a gabled roof along its ridge, for example, and a door's leaf through its thickness.

use glam::{Vec2, Vec3};

use super::panel::{ALL_DEPTHS, Fill, Panel};
use super::proxy_baker::ProxyBaker;
use super::source::{ProxySource, Viewer};
use crate::input::kit::Kind;
use crate::support::geometry::ring_edges;
use crate::support::mesh::Mesh;
use crate::support::stats::{median, quantile};
use crate::support::tolerance::{PRESSED, SAME_SIZE};

/// The number of columns at which an outline is measured. It is odd, so that one column is on a roof's ridge.
const COLUMNS: usize = 65;
/// The places where a long member's cross-section is measured, as shares of its length. They are unevenly spaced, so
/// that they cannot all fall on the same part of a row of tiles.
const SECTIONS: [f32; 7] = [0.113, 0.239, 0.371, 0.487, 0.631, 0.769, 0.907];
/// The top of an outline is at this quantile of the sections' tops. It is above the median because the crests of a row
/// of tiles make its silhouette, and the troughs do not.
const TOP_QUANTILE: f32 = 0.7;
/// A side panel is painted with the triangles within this many metres of it, plus the tolerance.
const PAINTED_DEPTH: f32 = 0.3;
/// The number of rays across a flat member that are cast to measure its thickness.
const THICKNESS_RAYS: f32 = 24.0;
/// A panel faces along an axis if its normal has more than this component along it.
const FACING: f32 = 0.9;
/// A panel is parallel to the wall if its normal has more than this component toward the wall.
const PARALLEL: f32 = 0.99;

/// The axes of an extrusion. The outline lies in the plane of `across` and `up`, and is extruded `along` the third.
#[derive(Clone, Copy)]
struct Axes {
    across: Vec3,
    up: Vec3,
    along: Vec3,
    /// Whether the member is much the same all along its length. If so, its outline is a typical cross-section. If not,
    /// its outline is its silhouette.
    is_long: bool,
}

/// The extent of an outline at one place across it. An outline is a list of columns.
#[derive(Clone, Copy)]
struct Column {
    /// The column's coordinate on the `across` axis.
    at: f32,
    /// The bottom (x) and the top (y) of the outline there, on the `up` axis.
    span: Vec2,
}

impl Axes {
    fn of(kind: Kind, size: Vec3) -> Self {
        let [x, y, z] = Vec3::AXES;
        let ([across, up, along], is_long) = match kind {
            Kind::Roof => ([x, y, z], true),
            Kind::Stair | Kind::Ridge => ([z, y, x], true),
            Kind::Eave | Kind::Verge | Kind::Plinth | Kind::Step | Kind::Parapet | Kind::Trim => ([y, z, x], true),
            Kind::Prop if size.x < size.z => ([z, y, x], false),
            Kind::Prop | Kind::Decoration | Kind::Rail => ([x, y, z], false),
            _ => ([y, x, z], false),
        };
        Self { across, up, along, is_long }
    }

    /// The point in the member's frame that has these coordinates on `across`, `up` and `along`.
    fn point(self, at: f32, height: f32, depth: f32) -> Vec3 {
        self.across * at + self.up * height + self.along * depth
    }
}

/// The panels of an extrusion that fits `body`, which is the triangles of the member that are to be flattened.
pub fn panels(source: &ProxySource, body: &Mesh, baker: &ProxyBaker) -> Vec<Panel> {
    let member = source.member;
    let kind = member.spec.kind;
    let axes = Axes::of(kind, body.bounds().size());
    let mut columns = measure_columns(body, axes);
    if kind == Kind::Stair {
        // A stair stands on stringers or side walls, which no cross-section meets. So its bottom is its silhouette's.
        let silhouette = measure_columns(body, Axes { is_long: false, ..axes });
        for (column, side) in columns.iter_mut().zip(silhouette) {
            *column = side.map(|side| Column { span: side.span.with_y(column.unwrap_or(side).span.y), ..side });
        }
    }
    if kind == Kind::Roof {
        // A roof's outline reaches down to the walls and the gables, even where its model has only rafters.
        let is_over_house = |column: &&mut Column| column.at.abs() <= member.joint + PAINTED_DEPTH;
        for Column { at, span } in columns.iter_mut().flatten().filter(is_over_house) {
            span.x = span.x.min(member.roof_plane(Vec3::X * *at, source.planes.size));
        }
    }
    // Each unbroken run of columns becomes one prism.
    let mut panels = Vec::new();
    for run in columns.split(Option::is_none).filter(|run| run.len() > 1) {
        let run: Vec<Column> = run.iter().flatten().copied().collect();
        let outline = simplify_outline(&run, source.tolerance);
        let ends = extrusion_ends(kind, axes, &outline, body, baker);
        panels.extend(prism(source, axes, &outline, clear_of_neighbours(source, axes, ends)));
    }
    panels.retain(|panel| can_be_seen(source, panel));
    panels
}

/// Measures the outline of a mesh at evenly spaced columns. A column that meets no triangle is `None`.
fn measure_columns(body: &Mesh, axes: Axes) -> Vec<Option<Column>> {
    let to_axes = |point: Vec3| Vec3::new(point.dot(axes.across), point.dot(axes.up), point.dot(axes.along));
    let low = to_axes(body.bounds().min);
    let high = to_axes(body.bounds().max);
    let step = (high.x - low.x - 2.0 * PRESSED).max(PRESSED) / (COLUMNS - 1) as f32;
    // A profile is the lowest and the highest place at which some lines cross each column.
    let profile = |lines: &mut dyn Iterator<Item = [Vec3; 2]>| {
        let mut spans = [Vec2::new(f32::INFINITY, f32::NEG_INFINITY); COLUMNS];
        for [a, b] in lines.filter(|[a, b]| a.x != b.x) {
            let [first, last] = [a.x.min(b.x), a.x.max(b.x)].map(|at| (at - low.x - PRESSED) / step);
            for (index, span) in spans.iter_mut().enumerate().take((last + 1.0) as usize).skip(first.ceil() as usize) {
                let height = a.lerp(b, (low.x + PRESSED + index as f32 * step - a.x) / (b.x - a.x)).y;
                *span = Vec2::new(span.x.min(height), span.y.max(height));
            }
        }
        spans
    };
    let faces: Vec<[Vec3; 3]> = body.faces().map(|face| face.map(|corner| to_axes(corner.position))).collect();
    let edges = |&[a, b, c]: &[Vec3; 3]| [[a, b], [b, c], [c, a]];
    let cross_section = |share: f32| {
        let depth = low.z + (high.z - low.z) * share;
        let crossing =
            |[a, b]: [Vec3; 2]| ((a.z < depth) != (b.z < depth)).then(|| a.lerp(b, (depth - a.z) / (b.z - a.z)));
        let crossed = faces.iter().filter(|[a, b, c]| a.z.min(b.z).min(c.z) < depth && depth <= a.z.max(b.z).max(c.z));
        profile(&mut crossed.filter_map(|face| {
            let mut ends = edges(face).into_iter().filter_map(crossing);
            Some([ends.next()?, ends.next()?])
        }))
    };
    let profiles = if axes.is_long {
        SECTIONS.map(cross_section).to_vec()
    } else {
        vec![profile(&mut faces.iter().flat_map(edges))]
    };
    let column = |index: usize| {
        let spans = profiles.iter().map(|profile| profile[index]).filter(|span| span.x <= span.y);
        let bottom = median(spans.clone().map(|span| span.x))?;
        let top = quantile(spans.map(|span| span.y), TOP_QUANTILE)?;
        let at = low.x + (high.x - low.x) * index as f32 / (COLUMNS - 1) as f32;
        Some(Column { at, span: Vec2::new(bottom, top.max(bottom)) })
    };
    (0..COLUMNS).map(column).collect()
}

/// Removes the columns that an outline does not need. This is the Douglas-Peucker algorithm, applied to the outline's
/// top and bottom at once.
fn simplify_outline(run: &[Column], tolerance: f32) -> Vec<Column> {
    let first = run[0];
    let last = run[run.len() - 1];
    let slopes = (last.span - first.span) / (last.at - first.at);
    let error = |column: &Column| {
        let offsets = (column.span - first.span - slopes * (column.at - first.at)).abs();
        (offsets / slopes.map(|slope| libm::hypotf(slope, 1.0))).max_element()
    };
    match run.iter().map(error).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((index, error)) if error > tolerance && (1..run.len() - 1).contains(&index) => {
            let mut outline = simplify_outline(&run[..=index], tolerance);
            outline.extend_from_slice(&simplify_outline(&run[index..], tolerance)[1..]);
            outline
        }
        _ => vec![first, last],
    }
}

/// The panel that fills an outline, at `depth` along the extrusion.
fn cap(axes: Axes, outline: &[Column], depth: f32, normal: Vec3) -> Option<Panel> {
    let quads = outline.array_windows().map(|[a, b]| {
        let corners = [(a.at, a.span.x), (b.at, b.span.x), (b.at, b.span.y), (a.at, a.span.y)];
        corners.map(|(at, height)| axes.point(at, height, depth)).to_vec()
    });
    Panel::new(normal, quads, ALL_DEPTHS)
}

/// The depths of the back and the front of an extrusion. They follow the bulk of the member, so a handle does not
/// thicken a leaf, and a ridge tile does not lengthen a roof.
fn extrusion_ends(kind: Kind, axes: Axes, outline: &[Column], body: &Mesh, baker: &ProxyBaker) -> [f32; 2] {
    // A gable end continues the wall under it, and so is flat on the grid line.
    if kind == Kind::GableEnd {
        return [0.0; 2];
    }
    // A long member keeps its whole length. A post keeps its whole thickness, since it plugs the gap at a corner.
    let whole = [body.bounds().min, body.bounds().max].map(|corner| corner.dot(axes.along));
    if (axes.is_long && kind != Kind::Roof) || kind.has_bend() {
        return whole;
    }
    // A roof ends at its verge boards. They are a thin part of its cross-section, so it takes more rays and a lower
    // quantile.
    let rays = if kind == Kind::Roof { 4.0 * THICKNESS_RAYS } else { THICKNESS_RAYS };
    let share = if kind == Kind::Roof { 0.25 } else { 0.5 };
    let end = |sign: f32| {
        let panel = cap(axes, outline, 0.0, axes.along * sign)?;
        let depths = baker.depths(&panel.camera(rays / panel.extent().size().max_element()));
        Some(-sign * quantile(depths.into_iter().flatten(), share)?)
    };
    let back = end(-1.0).unwrap_or(whole[0]);
    let front = end(1.0).unwrap_or(whole[1]);
    [back.min(front), front]
}

/// Moves the ends of an extrusion so that its panels overlap neither the next member's nor the wall's. Flat panels that
/// overlapped would z-fight, although the artist's rounded shapes did not.
fn clear_of_neighbours(source: &ProxySource, axes: Axes, [back, front]: [f32; 2]) -> [f32; 2] {
    let kind = source.member.spec.kind;
    let joint = source.member.joint;
    if kind.is_roof_edge() {
        [back.max(-joint), front.min(joint)]
    } else if is_on_wall(kind) && axes.along == Vec3::Z {
        [back, front.max(2.0 * SAME_SIZE).max(source.tolerance / 2.0)]
    } else {
        [back, front]
    }
}

/// The two caps and the sides of an extruded outline. A prism that is very thin gets only its front cap.
fn prism(source: &ProxySource, axes: Axes, outline: &[Column], [back, front]: [f32; 2]) -> Vec<Panel> {
    let kind = source.member.spec.kind;
    // From afar, a thing on a wall needs only its front unless it is over two pixels thick.
    let may_flatten = source.viewer == Viewer::Distant && is_on_wall(kind) && !axes.is_long;
    let min_thickness = if may_flatten { 2.0 * source.tolerance } else { SAME_SIZE };
    let is_flat = front - back < min_thickness;
    let mut panels = Vec::from_iter(cap(axes, outline, front, axes.along));
    if !is_flat {
        panels.extend(cap(axes, outline, back, -axes.along));
        panels.extend(sides(axes, outline, [back, front], PAINTED_DEPTH + source.tolerance));
    }
    let fill = if axes.is_long || kind == Kind::Leaf { Fill::Solid } else { Fill::CutOutIfSparse };
    panels.into_iter().map(|panel| Panel { fill, ..panel }).collect()
}

/// A panel for each edge of an extruded outline. Each is painted with the triangles within `painted_depth` of it.
fn sides(axes: Axes, outline: &[Column], [back, front]: [f32; 2], painted_depth: f32) -> Vec<Panel> {
    let bottom = |column: &Column| Vec2::new(column.at, column.span.x);
    let top = |column: &Column| Vec2::new(column.at, column.span.y);
    let mut ring: Vec<Vec2> = outline.iter().map(bottom).chain(outline.iter().rev().map(top)).collect();
    ring.dedup();
    // Panels are double-sided. Where the outline has no thickness, its underside would z-fight with its top, and is
    // left out.
    let thin: Vec<Vec2> =
        outline.iter().filter(|column| column.span.y - column.span.x < SAME_SIZE).map(bottom).collect();
    let is_thin_underside = |[a, b]: [Vec2; 2]| a.x < b.x && thin.contains(&a) && thin.contains(&b);
    let edges = ring_edges(&ring).filter(|&edge| !is_thin_underside(edge));
    let panels = edges.filter_map(|[a, b]| {
        let outward = -(b - a).try_normalize()?.perp();
        let corners =
            [(a, back), (b, back), (b, front), (a, front)].map(|(point, depth)| axes.point(point.x, point.y, depth));
        Panel::new(axes.point(outward.x, outward.y, 0.0), [corners.into()], -painted_depth..painted_depth)
    });
    panels.collect()
}

fn is_on_wall(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Plinth | Step | Ornament | Decoration | Lantern | Sconce | Prop)
}

/// Whether the source's viewer could see a panel.
fn can_be_seen(source: &ProxySource, panel: &Panel) -> bool {
    let kind = source.member.spec.kind;
    let normal = panel.normal;
    if source.viewer == Viewer::Near {
        let is_against_wall = is_on_wall(kind) && normal.z < -PARALLEL && panel.mesh.bounds().min.z < SAME_SIZE;
        return !is_against_wall;
    }
    let faces_ground = normal.y < -FACING && kind != Kind::Roof;
    let faces_house = normal.z < -FACING && (is_on_wall(kind) || kind == Kind::Leaf);
    // A distant viewer's tolerance is one pixel, so this panel is under half a pixel wide.
    let is_thin = panel.extent().size().truncate().min_element() < source.tolerance / 2.0;
    !faces_ground && !faces_house && !is_thin
}
