//! Makes the meshes of the surface that one walks on.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::TileMesh;
use super::finish::Finish;
use super::regions::{KERB_WIDTH, Regions};
use super::shapes::Contour;
use super::tin::{self, Detail, Tin};
use crate::format::json::tile::SurfaceRun;
use crate::input::kit::{GRASS, KERB, Kit, by_material};
use crate::stages::ground::plan::{SAMPLE_SPACING, TilePlan};
use crate::support::geometry::nearest_on_segment;
use crate::support::mesh::{Mesh, Vertex};
use crate::support::sorted::StableSort;

/// The detail of `lod0`, which is also that of the tile's sides at every level.
const NEAR: Detail = Detail { spacing: 4.0, tolerance: 0.02 };
/// The detail of `lod1` and `far`. Its error is less than a plinth reaches into the ground.
const DISTANT: Detail = Detail { spacing: 8.0, tolerance: 0.1 };
/// The colours that grass is multiplied by where it is lush, where it is dry, and on a steep bank.
const LUSH: Vec3 = Vec3::new(0.68, 0.82, 0.72);
const DRY: Vec3 = Vec3::new(1.0, 0.97, 0.85);
const WORN: Vec3 = Vec3::new(1.0, 0.6, 0.55);
/// The colour that other surfaces are multiplied by where they are darkest.
const DAMP: Vec3 = Vec3::splat(0.84);

pub struct SurfaceMesher<'a> {
    plan: &'a TilePlan,
    regions: &'a Regions<'a>,
    kit: &'a Kit,
    contours: Vec<Contour>,
    /// The tile's surfaces. A triangle's label is an index into this list.
    surfaces: Vec<(&'a str, Finish)>,
}

impl<'a> SurfaceMesher<'a> {
    pub fn new(plan: &'a TilePlan, regions: &'a Regions<'a>, kit: &'a Kit) -> Self {
        let surfaces = regions.surfaces().into_iter().map(|surface| (surface, Finish::of(kit, surface))).collect();
        Self { plan, regions, kit, contours: regions.contours(), surfaces }
    }

    /// The meshes of `lod0`, and the surface of each run of their triangles.
    pub fn near(&self) -> (Vec<TileMesh>, Vec<SurfaceRun>) {
        let meshes = self.meshes(NEAR);
        let mut runs: Vec<_> = meshes.iter().zip(&self.surfaces).filter(|(mesh, _)| !mesh.is_empty()).collect();
        runs.stable_sort_by_key(|(_, (_, finish))| finish.material);
        let run = |(mesh, &(surface, _)): (&Mesh, &(&str, Finish))| SurfaceRun {
            surface: surface.into(),
            triangles: mesh.triangles.len(),
        };
        let runs = runs.into_iter().map(run).collect();
        (self.by_material(meshes), runs)
    }

    /// The meshes of `lod1`, and the same triangles as one mesh with no textures.
    pub fn distant(&self) -> (Vec<TileMesh>, Mesh) {
        let meshes = self.meshes(DISTANT);
        let mut far = Mesh::default();
        for (mesh, (_, finish)) in meshes.iter().zip(&self.surfaces) {
            let first = far.vertices.len();
            far.append(mesh);
            for vertex in &mut far.vertices[first..] {
                vertex.color = (vertex.color.truncate() * finish.mean_color).extend(1.0);
            }
        }
        (self.by_material(meshes), far)
    }

    fn by_material(&self, meshes: Vec<Mesh>) -> Vec<TileMesh> {
        by_material(meshes.into_iter().zip(&self.surfaces).map(|(mesh, (_, finish))| finish.complete(mesh, self.kit)))
    }

    /// A mesh for each of the tile's surfaces.
    fn meshes(&self, detail: Detail) -> Vec<Mesh> {
        let label = |point| {
            let surface = self.regions.surface_at(point)?;
            self.surfaces.iter().position(|(known, _)| *known == surface)
        };
        let tin = tin::triangulate(self.plan, &self.contours, [NEAR, detail], &label);
        (0..self.surfaces.len()).map(|label| self.mesh(&tin, label)).collect()
    }

    fn mesh(&self, tin: &Tin, label: usize) -> Mesh {
        let (surface, finish) = &self.surfaces[label];
        let origin = self.plan.id.origin().xz();
        let mut mesh = Mesh::default();
        // For each point, the kerb that its last vertex was mapped along, and that vertex.
        let mut made = vec![None; tin.points.len()];
        for (corners, _) in tin.triangles.iter().filter(|(_, other)| *other == label) {
            let points = corners.map(|corner| tin.points[corner as usize]);
            let [a, b, c] = points.map(|point| point.as_vec3());
            if (b - a).cross(c - a).y <= 0.0 {
                continue;
            }
            let middle = origin + points.iter().sum::<DVec3>().xz() / 3.0;
            let kerb = (*surface == KERB).then(|| self.nearest_kerb(middle)).flatten();
            let triangle = corners.map(|corner| match made[corner as usize] {
                Some((known, vertex)) if known == kerb => vertex,
                _ => {
                    let point = tin.points[corner as usize];
                    let mapping = [origin + point.xz(), origin].map(|at| kerb.map_or(at, |kerb| kerb.mapped(at)));
                    mesh.vertices.push(self.vertex(point, finish, mapping, *surface == GRASS));
                    made[corner as usize] = Some((kerb, mesh.vertices.len() as u32 - 1));
                    mesh.vertices.len() as u32 - 1
                }
            });
            mesh.triangles.push(triangle);
        }
        mesh
    }

    fn vertex(&self, point: DVec3, finish: &Finish, mapping: [DVec2; 2], is_grass: bool) -> Vertex {
        let rise = |axis: DVec2| {
            self.plan.height(point.xz() + axis * SAMPLE_SPACING) - self.plan.height(point.xz() - axis * SAMPLE_SPACING)
        };
        let gradient = (DVec2::new(rise(DVec2::X), rise(DVec2::Y)) / (2.0 * SAMPLE_SPACING)).as_vec2();
        let patch = patchiness(self.plan.id.origin().xz() + point.xz());
        let steepness = ((gradient.length() - 0.55) / 0.5).clamp(0.0, 1.0);
        let shade = if is_grass { LUSH.lerp(DRY, patch).lerp(WORN, steepness) } else { DAMP.lerp(Vec3::ONE, patch) };
        finish.vertex(point.as_vec3(), (-gradient).extend(1.0).xzy().normalize(), mapping, shade)
    }

    /// The side of a street whose kerb is nearest to a point of the world.
    fn nearest_kerb(&self, point: DVec2) -> Option<Kerb> {
        let streets = self.plan.ways.iter().filter(|way| way.has_kerbs());
        let kerbs =
            streets.flat_map(|way| way.segments().map(|ends| Kerb { ends, offset: (way.width - KERB_WIDTH) / 2.0 }));
        kerbs.min_by(|a, b| a.mapped(point).y.abs().total_cmp(&b.mapped(point).y.abs()))
    }
}

/// The kerb round one segment of a street.
#[derive(Clone, Copy, PartialEq)]
struct Kerb {
    ends: [DVec2; 2],
    /// The distance from the street's middle line to the middle of the kerb, in metres.
    offset: f64,
}

impl Kerb {
    /// The metres along the kerb and across it to a point of the world.
    fn mapped(self, point: DVec2) -> DVec2 {
        let along = (point - self.ends[0]).dot((self.ends[1] - self.ends[0]).normalize_or_zero());
        DVec2::new(along, nearest_on_segment(self.ends, point).distance(point) - self.offset)
    }
}

/// A value from 0 to 1 that varies smoothly over tens of metres, and hides the repeats of the textures.
fn patchiness(point: DVec2) -> f32 {
    let broad = libm::sin(0.083 * point.x + 1.9 * libm::sin(0.057 * point.y));
    let fine = libm::sin(0.21 * point.y - 0.13 * point.x + 1.5 * broad);
    (0.5 + 0.3 * broad + 0.2 * fine) as f32
}
