//! The ground members. Each is one level quad, whose size and texture coordinates say how its texture repeats.

use glam::{Vec2, Vec3, vec2, vec3};

use super::paint::ground::ROWS;
use crate::village::member::Member;
use crate::village::mesh::{Face, Mesh, Vertex};
use crate::village::skin::Material;

/// The sRGB vertex colour of paving. The kerb shares its texture, and stands out by being lighter.
const PAVING: Vec3 = vec3(0.82, 0.81, 0.8);

pub fn members() -> Vec<Member> {
    let member = |fits, surface: &str, model| {
        Member::new("ground", fits, model).with("fits", fits).without_collision().with("surface", surface)
    };
    vec![
        member("grass", "grass", quad(Material::Grass, Vec2::splat(4.0), Vec2::ONE, Vec3::ONE)),
        member("paving", "stone", quad(Material::Paving, Vec2::splat(3.0), Vec2::ONE, PAVING)),
        member("earth", "earth", quad(Material::Earth, Vec2::splat(3.0), Vec2::ONE, Vec3::ONE)),
        member("asphalt", "stone", quad(Material::Asphalt, Vec2::splat(2.0), Vec2::ONE, Vec3::ONE)),
        member("water", "water", quad(Material::Water, Vec2::splat(6.0), Vec2::ONE, Vec3::ONE)),
        member("kerb", "stone", quad(Material::Paving, vec2(7.0, 0.28), vec2(1.0, 1.0 / ROWS as f32), Vec3::ONE)),
    ]
}

/// A quad whose texture coordinates run from zero to `span`, with u along +X and v along +Z.
fn quad(material: Material, size: Vec2, span: Vec2, colour: Vec3) -> Mesh {
    let vertices = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(|share| {
        let at = (share - 0.5) * size;
        Vertex { position: vec3(at.x, 0.0, at.y), normal: Vec3::Y, uv: share * span, colour }
    });
    Mesh { faces: vec![Face { material, vertices: vertices.to_vec() }] }
}
