//! How a ground member covers the ground: its material, its colour, and how its texture repeats.

use glam::{DMat2, DVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::input::kit::{BaseColor, Kit, MaterialId, Member};
use crate::support::geometry::Extent;
use crate::support::mesh::{Mesh, Vertex, area_vector};

/// A member whose UVs span less of its texture than this is taken to use a part of an atlas, which cannot repeat.
const MIN_REPEATING_SPAN: f64 = 0.9;
/// The number of samples along each side of a member that its mean colour is taken from.
const MEAN_SAMPLES: u8 = 11;

pub struct Finish {
    pub material: MaterialId,
    /// The vertex colour.
    color: Vec4,
    /// The two UV sets at the member's origin. The second set does not vary.
    origin_uv: [Vec2; 2],
    /// The change of the first UV set along the member's x and z.
    uv_per_metre: DMat2,
    /// The mean colour of the material on the member, in linear RGB.
    pub mean_color: Vec3,
}

impl Finish {
    /// The finish of the kit's member that fits a surface. It is that of the member's largest upward face.
    pub fn of(kit: &Kit, surface: &str) -> Self {
        let member: &Member =
            kit.outdoors.surface(surface).expect("a street's surface has been checked against the kit");
        let faces = member.full.parts.iter().flat_map(|part| part.mesh.faces().map(move |face| (part, face)));
        let largest = faces.max_by(|a, b| area_vector(a.1).y.total_cmp(&area_vector(b.1).y));
        let (part, [a, b, c]) = largest.expect("a member has triangles");

        let sides = DMat2::from_cols((b.position - a.position).xz().into(), (c.position - a.position).xz().into());
        let uv_per_metre = DMat2::from_cols((b.uv[0] - a.uv[0]).into(), (c.uv[0] - a.uv[0]).into()) * sides.inverse();
        let span = Extent::around(part.mesh.vertices.iter().map(|vertex| vertex.uv[0].into())).size().max_element();
        let repeats = kit.materials.repeats(part.material) == Some(true)
            && span >= MIN_REPEATING_SPAN
            && uv_per_metre.is_finite();
        let mut origin_uv = [0, 1].map(|set| (a.uv[set] + b.uv[set] + c.uv[set]) / 3.0);
        if repeats {
            origin_uv[0] = a.uv[0] - (uv_per_metre * DVec2::from(a.position.xz())).as_vec2();
        }
        let mut finish = Self {
            material: part.material,
            color: (a.color + b.color + c.color) / 3.0,
            origin_uv,
            uv_per_metre: if repeats { uv_per_metre } else { DMat2::ZERO },
            mean_color: Vec3::ZERO,
        };
        let base = BaseColor::new(&kit.materials, part.material);
        let shares = || (0..MEAN_SAMPLES).map(|index| f64::from(index) / f64::from(MEAN_SAMPLES));
        let size = DVec2::from(member.bounds.size().xz());
        let samples = shares().flat_map(|x| shares().map(move |z| DVec2::new(x, z) * size));
        let sum: Vec3 = samples.map(|point| base.color(finish.uv(point, DVec2::ZERO))).sum();
        finish.mean_color = sum / f32::from(MEAN_SAMPLES * MEAN_SAMPLES);
        finish
    }

    /// The UVs at `point`, in metres along the member's x and z. Whole repeats up to `anchor` are left out, which keeps the
    /// numbers small far from the world's origin.
    fn uv(&self, point: DVec2, anchor: DVec2) -> [Vec2; 2] {
        let repeats = self.uv_per_metre * point - (self.uv_per_metre * anchor).floor();
        [self.origin_uv[0] + repeats.as_vec2(), self.origin_uv[1]]
    }

    /// A vertex that shows the member's point `mapped`, with its colour multiplied by `shade`.
    pub fn vertex(&self, position: Vec3, normal: Vec3, [mapped, anchor]: [DVec2; 2], shade: Vec3) -> Vertex {
        Vertex { uv: self.uv(mapped, anchor), color: self.color * shade.extend(1.0), ..Vertex::new(position, normal) }
    }

    /// Gives a mesh in this finish its tangents, if the material needs them.
    pub fn complete(&self, mut mesh: Mesh, kit: &Kit) -> (MaterialId, Mesh) {
        let material = &kit.materials[self.material];
        if material.has_tangents {
            mesh.fill_tangents(material.tangent_uv_set());
        }
        (self.material, mesh)
    }
}
