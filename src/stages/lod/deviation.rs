//! Measures how far a cheaper model is from the model that it stands for.

use glam::Vec3;

use crate::format::shapes::Aabb;
use crate::support::mesh::{Mesh, Vertex, area_vector};
use crate::support::stats::quantile;
use crate::support::tolerance::PRESSED;

/// The number of points on the original model from which the distance is measured.
const SAMPLES: usize = 160;
/// The share of the original's surface that the result covers. The rest is mostly small details, or is inside the
/// model.
const QUANTILE: f32 = 0.9;
/// The strides of Roberts' R2 sequence, which spreads points evenly over a square.
const R2_STRIDES: [f32; 2] = [0.754_877_7, 0.569_840_3];

/// The distance from the `cheaper` meshes, in metres, within which nine tenths of the area of the `original` faces
/// lies.
pub fn measure<'m>(original: &[[&Vertex; 3]], cheaper: impl Iterator<Item = &'m Mesh>) -> f32 {
    let triangles: Vec<[Vec3; 3]> =
        cheaper.flat_map(Mesh::faces).map(|face| face.map(|vertex| vertex.position)).collect();
    let bounds: Vec<Aabb> = triangles.iter().map(|&triangle| Aabb::around(triangle).grown(PRESSED)).collect();
    let distance_to_cheaper = |point: Vec3| {
        triangles.iter().zip(&bounds).fold(f32::INFINITY, |least, (&triangle, bounds)| {
            let may_be_nearer = point.distance_squared(point.clamp(bounds.min, bounds.max)) < least * least;
            if may_be_nearer { least.min(distance_to_triangle(point, triangle)) } else { least }
        })
    };
    // The faces are visited in order, and a sample is taken each time that an equal share of their area has been
    // passed.
    let area_per_sample = original.iter().map(|&face| area_vector(face).length() / 2.0).sum::<f32>() / SAMPLES as f32;
    let mut area_passed = area_per_sample / 2.0;
    let mut distances = Vec::new();
    for &face in original {
        area_passed += area_vector(face).length() / 2.0;
        while area_passed >= area_per_sample && distances.len() < SAMPLES {
            area_passed -= area_per_sample;
            distances.push(distance_to_cheaper(sample_point(face, distances.len())));
        }
    }
    quantile(distances, QUANTILE).unwrap_or(0.0)
}

/// The point of the R2 sequence that has this index, folded from the unit square into a triangle.
fn sample_point([a, b, c]: [&Vertex; 3], index: usize) -> Vec3 {
    let [u, v] = R2_STRIDES.map(|stride| (0.5 + stride * index as f32).fract());
    let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
    a.position * (1.0 - u - v) + b.position * u + c.position * v
}

fn distance_to_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return normal.dot(point - a).abs();
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f32::INFINITY, f32::min)
}
