//! Makes a member from its spec and models, measuring whatever the manifest leaves out.

use glam::Vec3;

use super::aspects::{self, Submesh};
use super::material::Materials;
use super::member::{Member, Model};
use super::query::{Bend, Kind, Opening};
use super::spec::Spec;
use super::{Dimensions, turning_stair};
use crate::format::shapes::Aabb;
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::{FACING, SAME_SIZE, SLIVER_LENGTH};

/// The least thickness, in metres, of a box that is measured from a mesh.
const MIN_THICKNESS: f32 = 0.04;

/// A member's models as they were read from its files.
#[derive(Default)]
pub struct Models {
    pub full: Vec<Submesh>,
    /// The bounds of the first file alone: for example, of a wall without its shutters.
    pub body: Option<Aabb>,
    /// The models for `lod1` and `lod2`, if the manifest gives them.
    pub lower: [Option<Vec<Submesh>>; 2],
}

/// Measures a member. Its digests and its lower levels are filled in later.
pub fn member(mut spec: Spec, mut models: Models, size: Dimensions, materials: &Materials) -> Member {
    if spec.kind == Kind::TurningStair {
        let meshes = Vec::from_iter(models.full.iter_mut().map(|submesh| &mut submesh.mesh));
        let measured = || turning_stair::flight(&meshes).max(Vec3::splat(MIN_THICKNESS));
        let width = spec.flight.get_or_insert_with(measured).x;
        turning_stair::keep_pieces(meshes, width, size.slab.max(MIN_THICKNESS));
    }
    let bounds = models.full.iter().fold(Aabb::EMPTY, |bounds, submesh| bounds.union(submesh.mesh.bounds()));
    let mut body = models.body.unwrap_or(bounds);
    let inner_face = largest_face(&models.full, Vec3::NEG_Z, SAME_SIZE);
    if spec.kind == Kind::Leaf {
        // A leaf may be made of several parts side by side.
        body = Aabb::new(bounds.min.with_z(body.min.z), bounds.max.with_z(body.max.z));
    }
    if spec.kind.is_wall() {
        // The back of a wall that is made of two sheets is not in its first part.
        body.min.z = body.min.z.min(-inner_face.unwrap_or(0.0));
    }
    let joint = size.square * spec.span.x as f32 / 2.0;
    if spec.backing {
        let sheet = backing_sheet(&models.full, joint, -size.slab / 2.0);
        models.full.extend(sheet);
    }
    let collision = spec.collision.clone().unwrap_or_else(|| draft_collision(&spec, body, joint, size));
    let depth = collision.iter().map(|solid| -solid.min.z).fold(0.0, f32::max);
    let face = inner_face.unwrap_or(depth);
    let recess = largest_face(&models.full, Vec3::Z, f32::NEG_INFINITY).unwrap_or(0.0);

    let full = aspects::split(&spec, models.full, face, size, materials);
    let lower = models.lower.map(|submeshes| Some(aspects::split(&spec, submeshes?, face, size, materials)));
    let panes = full.parts.iter().filter(|part| part.is_pane).flat_map(|part| part.mesh.connected_components());
    let panes: Vec<Aabb> = panes.map(|pane| pane.bounds()).collect();
    let glazed = panes.iter().copied().fold(Aabb::EMPTY, Aabb::union);

    if spec.kind == Kind::Window && spec.window.is_none() {
        // With no panes to measure, take the whole wall. A portal that is too large only culls less, but a portal that
        // is too small hides rooms.
        let whole = Aabb::new([-joint, 0.0, 0.0], [joint, size.wall_height(spec.height), 0.0]);
        spec.window = Some(if glazed.is_empty() { whole } else { glazed });
    }
    if spec.kind == Kind::Stair && spec.flight.is_none() {
        spec.flight = Some(Vec3::new(body.size().x, body.max.y, -body.min.z).max(Vec3::splat(MIN_THICKNESS)));
    }
    if spec.kind == Kind::Furniture && spec.tops.is_none() {
        spec.tops = Some(super::tops::find(&full));
    }
    if spec.kind == Kind::Leaf && spec.door.is_none() {
        spec.door = Some(Opening { width: body.max.x.max(MIN_THICKNESS), height: body.max.y.max(MIN_THICKNESS) });
    }
    let climb = match (spec.flight, spec.rise) {
        (Some(flight), _) => flight.y / flight.z,
        (None, Some(rise)) => rise / size.square,
        (None, None) => size.slope,
    };
    let points = full.parts.iter().flat_map(|part| &part.mesh.vertices).map(|vertex| vertex.position);
    let underhang = points.map(|point| -point.z * climb - point.y).fold(0.0, f32::max);
    Member {
        spec,
        bounds,
        collision,
        depth,
        face,
        recess,
        underhang,
        panes: panes.into_iter().map(Aabb::center).collect(),
        joint,
        full,
        lower,
        lod_chain: Vec::new(),
        far_source: Model::default(),
        digest: String::new(),
        materials: Default::default(),
        fingerprint: String::new(),
    }
}

/// Makes the two-sided square that closes the gaps between a floor's boards. It takes its colour from the largest
/// upward face.
fn backing_sheet(submeshes: &[Submesh], half: f32, height: f32) -> Option<Submesh> {
    let faces = submeshes.iter().flat_map(|submesh| submesh.mesh.faces().map(|face| (submesh.material, face)));
    let (material, [a, b, c]) = faces.max_by(|a, b| area_vector(a.1).y.total_cmp(&area_vector(b.1).y))?;
    let uv = [0, 1].map(|set| (a.uv[set] + b.uv[set] + c.uv[set]) / 3.0);
    let mut mesh = Mesh::default();
    for up in [1.0, -1.0] {
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]]
            .map(|[x, z]| Vec3::new(x * half * up, height + up * SLIVER_LENGTH / 2.0, z * half));
        mesh.add_polygon(corners.map(|corner| Vertex { uv, color: a.color, ..Vertex::new(corner, Vec3::Y * up) }));
    }
    Some(Submesh { material, aspect: None, mesh })
}

/// Finds the depth behind z = 0 at which the most flat area faces `toward`. Only depths over `min_depth` count.
fn largest_face(submeshes: &[Submesh], toward: Vec3, min_depth: f32) -> Option<f32> {
    // Each layer of faces is keyed by its rounded depth, and holds its total area and its exact depth.
    let mut layers = SortedMap::<i32, (f32, f32)>::new();
    for face in submeshes.iter().flat_map(|submesh| submesh.mesh.faces()) {
        let area = area_vector(face);
        let depth = -face[0].position.z;
        if area.normalize_or_zero().dot(toward) > FACING && depth > min_depth {
            layers.entry((depth / SAME_SIZE).round() as i32).or_insert((0.0, depth)).0 += area.length();
        }
    }
    layers.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, depth)| depth)
}

/// Cuts a centred opening out of `wall`, which leaves two jambs and a lintel.
pub fn around_opening(wall: Aabb, door: Opening) -> Vec<Aabb> {
    let half = door.width / 2.0;
    let boxes = [
        Aabb::new(wall.min, wall.max.with_x(-half)),
        Aabb::new(wall.min.with_x(half), wall.max),
        Aabb::new([-half, door.height, wall.min.z], wall.max.with_x(half)),
    ];
    boxes.into_iter().filter(|solid| solid.size().min_element() > 0.0).collect()
}

/// Whether furniture of this size is too flat or too small to need collision, as a rug, a picture or a jug is.
fn is_flat_or_small(size: Vec3) -> bool {
    const FLAT: f32 = 0.15;
    const SMALL: Vec3 = Vec3::new(0.32, 0.4, 0.32);
    size.y < FLAT || size.z < FLAT || size.cmplt(SMALL).all()
}

/// Makes collision boxes for a member whose manifest gives none.
fn draft_collision(spec: &Spec, body: Aabb, joint: f32, size: Dimensions) -> Vec<Aabb> {
    let square = |bottom, top| Aabb::new([-joint, bottom, -joint], [joint, top, joint]);
    let thick = body.union(Aabb::new(body.center(), body.center()).grown(MIN_THICKNESS / 2.0));
    match spec.kind {
        kind if kind.is_wall() => {
            let top = size.wall_height(spec.height);
            let wall =
                Aabb::new([-joint, 0.0, body.min.z.clamp(-size.square / 4.0, -MIN_THICKNESS)], [joint, top, 0.0]);
            spec.door.map_or(vec![wall], |door| around_opening(wall, door))
        }
        Kind::Slab | Kind::Ceiling | Kind::Deck => vec![square(-size.slab.max(MIN_THICKNESS), 0.0)],
        Kind::Corner if spec.bend == Some(Bend::Outer) => Vec::new(),
        Kind::Corner
        | Kind::Leaf
        | Kind::Step
        | Kind::Rail
        | Kind::Parapet
        | Kind::Elbow
        | Kind::Chimney
        | Kind::Post => {
            vec![thick]
        }
        Kind::Furniture if is_flat_or_small(body.size()) => Vec::new(),
        Kind::Furniture => vec![body],
        // A thin prop is a fence or a sign, which must stop a body. So only its width and its height count.
        Kind::Outdoor if is_flat_or_small(body.size().with_z(body.size().x.max(body.size().z))) => Vec::new(),
        Kind::Outdoor => vec![thick],
        // Stairs and roofs collide as the ideal shapes that the assembler knows.
        _ => Vec::new(),
    }
}
