//! How far a proxy is from the model that it stands for.

use glam::Vec3;

use crate::format::shapes::Aabb;
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::stats::quantile;
use crate::support::tolerance::PRESSED;

const SAMPLES: usize = 160;
/// Of a model's surface. The rest is mostly inside it, or small.
const MOST: f32 = 0.9;

/// Metres from the proxy that most of the faces' area is within.
pub fn stray<'m>(faces: &[[&Vertex; 3]], proxy: impl Iterator<Item = &'m Mesh>) -> f32 {
    let triangles: Vec<[Vec3; 3]> = proxy.flat_map(Mesh::faces).map(|face| face.map(|own| own.position)).collect();
    let bounds: Vec<Aabb> = triangles.iter().map(|&own| Aabb::around(own).grown(PRESSED)).collect();
    let step = faces.iter().map(|&face| area_vector(face).length() / 2.0).sum::<f32>() / SAMPLES as f32;
    let (mut passed, mut distances) = (step / 2.0, Vec::new());
    for &face in faces {
        passed += area_vector(face).length() / 2.0;
        while passed >= step && distances.len() < SAMPLES {
            passed -= step;
            // Roberts' sequence, folded into the triangle.
            let [u, v] = [0.754_877_7, 0.569_840_3].map(|stride: f32| (0.5 + stride * distances.len() as f32).fract());
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            let point = face[0].position * (1.0 - u - v) + face[1].position * u + face[2].position * v;
            distances.push(triangles.iter().zip(&bounds).fold(f32::INFINITY, |least, (&triangle, bounds)| {
                let may_be_nearer = point.distance_squared(point.clamp(bounds.min, bounds.max)) < least * least;
                if may_be_nearer { least.min(distance(point, triangle)) } else { least }
            }));
        }
    }
    quantile(distances, MOST).unwrap_or(0.0)
}

fn distance(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return normal.dot(point - a).abs();
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f32::INFINITY, f32::min)
}
