//! Any other member, as an outline that is drawn out along one axis: a roof along its ridge, a leaf through its
//! thickness.

use glam::{Vec2, Vec3};

use super::easel::{Easel, Fill, Panel, THROUGH};
use super::proxy::{Sitter, Viewer};
use crate::input::kit::Kind;
use crate::support::mesh::Mesh;
use crate::support::stats::{median, quantile};
use crate::support::tolerance::{PRESSED, SAME_SIZE};

/// Lines on which an outline is measured. An odd number, so that one is on a roof's ridge.
const COLUMNS: usize = 65;
/// Where a long member is cut, as shares of its length. They are uneven, so that they keep step with no row of tiles.
const CUTS: [f32; 7] = [0.113, 0.239, 0.371, 0.487, 0.631, 0.769, 0.907];
/// The share of the cuts that an outline is over. Crests make a silhouette, and troughs do not.
const CREST: f32 = 0.7;
/// Metres to either side of a panel that it is painted from, beyond the tolerance.
const PAINTED_DEPTH: f32 = 0.3;
/// Rays across a flat member, to find how thick it is.
const RAYS: f32 = 24.0;

/// The outline has one span toward `up` for each place `across`.
#[derive(Clone, Copy)]
struct Axes {
    across: Vec3,
    up: Vec3,
    along: Vec3,
    /// It is much the same all along, and its outline is a typical section. Else that is its silhouette.
    is_long: bool,
}

#[derive(Clone, Copy)]
struct Column {
    at: f32,
    /// The low end and the high one.
    span: Vec2,
}

impl Axes {
    fn of(kind: Kind, size: Vec3) -> Self {
        let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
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

    fn point(self, at: f32, height: f32, depth: f32) -> Vec3 {
        self.across * at + self.up * height + self.along * depth
    }
}

pub fn panels(sitter: &Sitter, body: &Mesh, easel: &Easel) -> Vec<Panel> {
    let (kind, axes) = (sitter.member.spec.kind, Axes::of(sitter.member.spec.kind, body.bounds().size()));
    let mut columns = columns(body, axes);
    if kind == Kind::Stair {
        // Its strings or its side walls carry it, and no section meets those.
        let sides = self::columns(body, Axes { is_long: false, ..axes });
        for (column, side) in columns.iter_mut().zip(sides) {
            *column = side.map(|side| Column { span: side.span.with_y(column.unwrap_or(side).span.y), ..side });
        }
    }
    if kind == Kind::Roof {
        // Down to the walls and the gables, where the model has only rafters.
        let half = sitter.member.joint;
        for Column { at, span } in columns.iter_mut().flatten().filter(|column| column.at.abs() <= half + PAINTED_DEPTH)
        {
            span.x = span.x.min(sitter.member.roof_plane(Vec3::X * *at, sitter.lines.size));
        }
    }
    let runs = columns.split(Option::is_none).filter(|run| run.len() > 1);
    let prisms = runs.flat_map(|run| {
        let outline = fewest_columns(&run.iter().flatten().copied().collect::<Vec<_>>(), sitter.tolerance);
        prism(sitter, axes, &outline, clear_of_neighbours(sitter, axes, reach(kind, axes, &outline, body, easel)))
    });
    prisms.filter(|panel| shows(sitter, panel)).collect()
}

fn columns(body: &Mesh, axes: Axes) -> Vec<Option<Column>> {
    let turned = |point: Vec3| Vec3::new(point.dot(axes.across), point.dot(axes.up), point.dot(axes.along));
    let (low, high) = (turned(body.bounds().min), turned(body.bounds().max));
    let step = (high.x - low.x - 2.0 * PRESSED).max(PRESSED) / (COLUMNS - 1) as f32;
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
    let faces: Vec<[Vec3; 3]> = body.faces().map(|face| face.map(|corner| turned(corner.position))).collect();
    let edges = |&[a, b, c]: &[Vec3; 3]| [[a, b], [b, c], [c, a]];
    let section = |share: f32| {
        let depth = low.z + (high.z - low.z) * share;
        let crossing =
            |[a, b]: [Vec3; 2]| ((a.z < depth) != (b.z < depth)).then(|| a.lerp(b, (depth - a.z) / (b.z - a.z)));
        let crossed = faces.iter().filter(|[a, b, c]| a.z.min(b.z).min(c.z) < depth && depth <= a.z.max(b.z).max(c.z));
        profile(&mut crossed.filter_map(|face| {
            let mut ends = edges(face).into_iter().filter_map(crossing);
            Some([ends.next()?, ends.next()?])
        }))
    };
    let profiles =
        if axes.is_long { CUTS.map(section).to_vec() } else { vec![profile(&mut faces.iter().flat_map(edges))] };
    let column = |index: usize| {
        let spans = profiles.iter().map(|profile| profile[index]).filter(|span| span.x <= span.y);
        let span = Vec2::new(median(spans.clone().map(|span| span.x))?, quantile(spans.map(|span| span.y), CREST)?);
        let at = low.x + (high.x - low.x) * index as f32 / (COLUMNS - 1) as f32;
        Some(Column { at, span: span.with_y(span.y.max(span.x)) })
    };
    (0..COLUMNS).map(column).collect()
}

/// Douglas and Peucker's, on both sides at once.
fn fewest_columns(run: &[Column], tolerance: f32) -> Vec<Column> {
    let (first, last) = (run[0], run[run.len() - 1]);
    let slopes = (last.span - first.span) / (last.at - first.at);
    let stray = |column: &Column| {
        let off = (column.span - first.span - slopes * (column.at - first.at)).abs();
        (off / slopes.map(|slope| libm::hypotf(slope, 1.0))).max_element()
    };
    match run.iter().map(stray).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((index, stray)) if stray > tolerance && (1..run.len() - 1).contains(&index) => {
            [&fewest_columns(&run[..=index], tolerance)[..], &fewest_columns(&run[index..], tolerance)[1..]].concat()
        }
        _ => vec![first, last],
    }
}

fn cap(axes: Axes, outline: &[Column], depth: f32, normal: Vec3) -> Option<Panel> {
    let quads = outline.windows(2).map(|pair| {
        let [a, b] = [pair[0], pair[1]];
        let corners = [(a.at, a.span.x), (b.at, b.span.x), (b.at, b.span.y), (a.at, a.span.y)];
        corners.map(|(at, height)| axes.point(at, height, depth)).to_vec()
    });
    Panel::new(normal, quads, THROUGH)
}

/// From where to where an outline is drawn out. A handle does not thicken a leaf, nor a ridge tile lengthen a roof.
fn reach(kind: Kind, axes: Axes, outline: &[Column], body: &Mesh, easel: &Easel) -> [f32; 2] {
    let whole = [body.bounds().min, body.bounds().max].map(|corner| corner.dot(axes.along));
    // Posts plug the gaps at corners.
    if (axes.is_long && kind != Kind::Roof) || kind.has_bend() {
        return whole;
    }
    // A roof ends at its verge boards, which are a thin part of its section.
    let (rays, share) = if kind == Kind::Roof { (4.0 * RAYS, 0.25) } else { (RAYS, 0.5) };
    let face = |sign: f32| {
        let panel = cap(axes, outline, 0.0, axes.along * sign)?;
        let depths = easel.depths(&panel.lens(rays / panel.extent().size().max_element()));
        Some(-sign * quantile(depths.into_iter().flatten(), share)?)
    };
    let (back, front) = (face(-1.0).unwrap_or(whole[0]), face(1.0).unwrap_or(whole[1]));
    // A gable carries on the wall under it.
    if kind == Kind::GableEnd { [0.0; 2] } else { [back.min(front), front] }
}

/// Flat panels that overlap would flicker, where the artist's rounded shapes did not.
fn clear_of_neighbours(sitter: &Sitter, axes: Axes, [back, front]: [f32; 2]) -> [f32; 2] {
    let (kind, joint) = (sitter.member.spec.kind, sitter.member.joint);
    match kind {
        _ if kind.is_roof_edge() => [back.max(-joint), front.min(joint)],
        _ if is_on_wall(kind) && axes.along == Vec3::Z => {
            [back, front.max(2.0 * SAME_SIZE).max(sitter.tolerance / 2.0)]
        }
        _ => [back, front],
    }
}

fn prism(sitter: &Sitter, axes: Axes, outline: &[Column], [back, front]: [f32; 2]) -> Vec<Panel> {
    let fill = if axes.is_long || sitter.member.spec.kind == Kind::Leaf { Fill::Solid } else { Fill::Lacy };
    let caps = [(front, axes.along), (back, -axes.along)].map(|(depth, normal)| cap(axes, outline, depth, normal));
    // From afar, a thing on a wall is its front alone.
    let is_flat = sitter.viewer == Viewer::Distant && is_on_wall(sitter.member.spec.kind) && !axes.is_long;
    let is_sheet = front - back < if is_flat { 2.0 * sitter.tolerance } else { SAME_SIZE };
    let caps = caps.into_iter().take(if is_sheet { 1 } else { 2 }).flatten();

    let side =
        |high: bool| outline.iter().map(move |own| Vec2::new(own.at, if high { own.span.y } else { own.span.x }));
    let mut ring: Vec<Vec2> = side(false).chain(side(true).rev()).collect();
    ring.dedup();
    let window = PAINTED_DEPTH + sitter.tolerance;
    // Where it has no thickness, its underside would flicker through its top: a painted panel shows both ways.
    let thin: Vec<Vec2> =
        side(false).zip(side(true)).filter(|(low, high)| high.y - low.y < SAME_SIZE).map(|(low, _)| low).collect();
    let is_twin = |(a, b): (&Vec2, &Vec2)| a.x < b.x && thin.contains(a) && thin.contains(b);
    let edges = ring.iter().zip(ring.iter().cycle().skip(1)).filter(|&edge| !is_sheet && !is_twin(edge));
    let rims = edges.filter_map(|(&a, &b)| {
        let outward = -(b - a).try_normalize()?.perp();
        let corners =
            [(a, back), (b, back), (b, front), (a, front)].map(|(own, depth)| axes.point(own.x, own.y, depth));
        Panel::new(axes.point(outward.x, outward.y, 0.0), [corners.into()], -window..window)
    });
    caps.chain(rims).map(|panel| Panel { fill, ..panel }).collect()
}

fn is_on_wall(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Plinth | Step | Ornament | Decoration | Lantern | Sconce | Prop)
}

fn shows(sitter: &Sitter, panel: &Panel) -> bool {
    let (kind, normal) = (sitter.member.spec.kind, panel.normal);
    let is_on_wall = is_on_wall(kind);
    let is_against_wall = is_on_wall && normal.z < -0.99 && panel.mesh.bounds().min.z < SAME_SIZE;
    if sitter.viewer == Viewer::Near {
        return !is_against_wall;
    }
    let is_turned_away =
        (normal.y < -0.9 && kind != Kind::Roof) || (normal.z < -0.9 && (is_on_wall || kind == Kind::Leaf));
    // Half a pixel.
    let is_thin = panel.extent().size().truncate().min_element() < sitter.tolerance / 2.0;
    !is_turned_away && !is_thin
}
