//! Samples the texture of a model's large faces.

use glam::{Vec2, Vec3};

use crate::input::kit::BaseColor;
use crate::support::mesh::{Vertex, area_vector};

/// The number of samples along a model's longest side. It puts at least one in each cell of a depth map.
const SAMPLES_ACROSS: f32 = 160.0;
/// A triangle with fewer samples than this along it is modelled detail, and is not sampled.
const MIN_ROWS: u32 = 24;

/// A point on a model, with the linear colour of its texture there.
#[derive(Clone, Copy)]
pub struct Texel {
    pub position: Vec3,
    pub color: Vec3,
}

/// An even spread of samples over a triangle of a model whose longest side is `extent`.
pub fn on(face: [&Vertex; 3], surface: &BaseColor, extent: f32) -> Vec<Texel> {
    let [a, b, c] = face;
    let longest = [(a, b), (b, c), (c, a)].map(|(from, to)| from.position.distance(to.position));
    let rows = (Vec3::from(longest).max_element() / extent * SAMPLES_ACROSS) as u32;
    let is_large = rows >= MIN_ROWS && area_vector(face).length() > extent * extent / 64.0;
    let rows = if is_large { rows } else { 0 };
    let places = (0..rows).flat_map(|row| (0..rows - row).map(move |column| Vec2::new(row as f32, column as f32)));
    let sample = |place: Vec2| {
        let at = (place + 1.0 / 3.0) / rows as f32;
        let uv = [0, 1].map(|set| a.uv[set] + (b.uv[set] - a.uv[set]) * at.x + (c.uv[set] - a.uv[set]) * at.y);
        let position = a.position + (b.position - a.position) * at.x + (c.position - a.position) * at.y;
        Texel { position, color: surface.color(uv) }
    };
    places.map(sample).collect()
}
