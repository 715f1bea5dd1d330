//! What stands on a tile: the meshes of its props and steps, and the props' boxes, lamps and gameplay points.

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::TileMesh;
use super::finish::Finish;
use super::regions::KERB_WIDTH;
use crate::format::sidecar::{Fixture, Solid, SpotKind, TileProps, TileSpot};
use crate::format::words::Word;
use crate::input::kit::{BaseColor, KERB, Kit, Level, Member, by_material};
use crate::stages::assemble::{LAMPLIGHT, LIGHT};
use crate::stages::ground::plan::{Prop, Stand, TilePlan, Tread};
use crate::support::mesh::Mesh;
use crate::support::tolerance::PROP_CLEARANCE;

/// A prop with no `lod2` is drawn at `far` if it is at least this many metres tall.
const MIN_FAR_HEIGHT: f32 = 4.0;
/// The gap between a prop and a body that stands at one of its gameplay points, in metres.
const STAND_GAP: f64 = PROP_CLEARANCE + 0.03;
/// How far a step's sides reach below its top, in metres.
const STEP_DEPTH: f32 = 0.45;
/// What the kerb stone is multiplied by on a step's top, and on its upright faces. A kerb's own colour would glare over so
/// large an area, and darker risers make a flight readable in flat light.
const TREAD_SHADE: f32 = 0.62;
const RISER_SHADE: f32 = 0.36;
/// The triangles in one step: its top, its riser and its two ends.
const STEP_TRIANGLES: usize = 8;

fn with_members<'a>(plan: &'a TilePlan, kit: &'a Kit) -> impl Iterator<Item = (&'a Prop, &'a Member)> {
    plan.props.iter().map(|prop| (prop, &kit.outdoors.members[prop.member]))
}

/// The props at one level, merged by material.
pub fn meshes(plan: &TilePlan, kit: &Kit, level: Level) -> Vec<TileMesh> {
    let parts = with_members(plan, kit)
        .flat_map(|(prop, member)| member.model(level).parts.iter().map(move |part| (prop, part)));
    by_material(parts.map(|(prop, part)| {
        let mut mesh = part.mesh.clone();
        mesh.transform(prop.transform(plan.id.origin()));
        (part.material, mesh)
    }))
}

/// The props that can be seen from far away, with their textures' colours in their vertices.
pub fn far_mesh(plan: &TilePlan, kit: &Kit) -> Mesh {
    let mut far = Mesh::default();
    let is_shown = |member: &Member| member.lower[1].is_some() || member.bounds.max.y >= MIN_FAR_HEIGHT;
    for (prop, member) in with_members(plan, kit).filter(|(_, member)| is_shown(member)) {
        for part in &member.model(Level::Lod2).parts {
            let base = BaseColor::new(&kit.materials, part.material);
            let mut mesh = part.mesh.clone();
            for &corners in &part.mesh.triangles {
                let face = part.mesh.corners(corners);
                let color = base.color([0, 1].map(|set| face.iter().map(|vertex| vertex.uv[set] / 3.0).sum()));
                for (index, vertex) in corners.into_iter().zip(face) {
                    mesh.vertices[index as usize].color = (vertex.color.truncate() * color).extend(1.0);
                }
            }
            mesh.transform(prop.transform(plan.id.origin()));
            far.append(&mesh);
        }
    }
    far
}

pub fn tread_triangles(plan: &TilePlan) -> usize {
    STEP_TRIANGLES * plan.treads.len()
}

/// Adds the steps of the tile's streets to its props. They are made of kerb stone.
pub fn add_treads(plan: &TilePlan, kit: &Kit, props: &mut Vec<TileMesh>) {
    if plan.treads.is_empty() {
        return;
    }
    let finish = Finish::of(kit, KERB);
    let mut mesh = Mesh::default();
    for tread in &plan.treads {
        add_tread(&mut mesh, tread, &finish, plan.id.origin().xz());
    }
    *props = by_material(props.drain(..).chain([finish.complete(mesh, kit)]));
}

fn add_tread(mesh: &mut Mesh, &Tread { ends: [foot, head], half_width, top }: &Tread, finish: &Finish, origin: DVec2) {
    let stand = Stand { origin: foot - origin, facing: (foot - head).normalize_or(DVec2::X) };
    let depth = foot.distance(head);
    // Each step starts at another place in the texture, so that the joints do not line up.
    let shift = (top * 17.3).rem_euclid(7.0);
    let row = KERB_WIDTH / 2.0;
    let mut add_face = |corners: [(f64, f64, f32, f64); 4], shade: f32| {
        let points =
            corners.map(|(x, z, drop, _)| stand.to_world(DVec2::new(x, z)).as_vec2().extend(top as f32 - drop).xzy());
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize_or(Vec3::Y);
        mesh.add_polygon(corners.iter().zip(points).map(|(&(x, z, _, across), point)| {
            finish.vertex(point, normal, [DVec2::new(x + z + shift, across), DVec2::ZERO], Vec3::splat(shade))
        }));
    };
    let [left, right] = [-half_width, half_width];
    add_face(
        [(left, 0.0, 0.0, row), (right, 0.0, 0.0, row), (right, -depth, 0.0, -row), (left, -depth, 0.0, -row)],
        TREAD_SHADE,
    );
    let outline = [[left, -depth], [left, 0.0], [right, 0.0], [right, -depth]];
    for &[[x0, z0], [x1, z1]] in outline.array_windows() {
        let below = -3.0 * row;
        add_face(
            [(x0, z0, STEP_DEPTH, below), (x1, z1, STEP_DEPTH, below), (x1, z1, 0.0, row), (x0, z0, 0.0, row)],
            RISER_SHADE,
        );
    }
}

/// The props' collision boxes, lamps and gameplay points.
pub fn records(plan: &TilePlan, kit: &Kit) -> TileProps {
    let origin = plan.id.origin();
    let mut records = TileProps { surfaces: Vec::new(), solids: Vec::new(), fixtures: Vec::new(), spots: Vec::new() };
    for (prop, member) in with_members(plan, kit) {
        let surface = records.surfaces.iter().position(|known| known == member.surface()).unwrap_or_else(|| {
            records.surfaces.push(member.surface().into());
            records.surfaces.len() - 1
        });
        records.solids.extend(prop.cuboids(member, origin).map(|shape| Solid { shape, surface: surface as u16 }));

        let transform = prop.transform(origin);
        let lights = member.spec.sockets.iter().filter(|socket| socket.kind == LIGHT);
        records.fixtures.extend(lights.enumerate().map(|(index, socket)| Fixture {
            key: format!("{}/{LIGHT}/{index}", prop.key),
            kind: member.spec.fits.clone().unwrap_or_default(),
            position: transform.transform_point3(socket.at),
            light: Some(socket.color.unwrap_or(LAMPLIGHT)),
        }));

        let front = prop.boxes(member).map(|solid| solid.max.z).fold(0.0, f32::max);
        for (index, (kind, at)) in points(prop, member).into_iter().enumerate() {
            let ahead = DVec2::new((at.x * prop.scale.x).into(), f64::from(front) + plan.body.radius() + STAND_GAP);
            let stand = prop.stand.to_world(ahead) - origin.xz();
            records.spots.push(TileSpot {
                key: format!("{}/{kind}/{index}", prop.key),
                kind,
                position: transform.transform_point3(at),
                facing: prop.frame(origin).turn(Vec3::Z),
                stand: stand.extend(plan.height(stand)).xzy().as_vec3(),
            });
        }
    }
    records
}

/// A prop's gameplay points, in its member's frame: its sockets of those kinds, and the point that its rule gives it.
fn points(prop: &Prop, member: &Member) -> Vec<(SpotKind, Vec3)> {
    let sockets = member.spec.sockets.iter();
    let mut points: Vec<_> = sockets.filter_map(|socket| Some((SpotKind::spelt(&socket.kind)?, socket.at))).collect();
    if let Some(kind) = prop.point.filter(|kind| points.iter().all(|(known, _)| known != kind)) {
        let top = member.collision.iter().map(|solid| solid.max.y).fold(0.0, f32::max);
        points.push((kind, Vec3::Y * top));
    }
    points
}
