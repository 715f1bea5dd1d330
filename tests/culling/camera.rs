//! The brute-force reference for culling: draws everything into a depth buffer, and says which room triangles show.

use arrayvec::ArrayVec;
use glam::{DMat3, DVec2, DVec3};
use housegen::runtime::View;

use super::town::{Town, Triangle};

/// The vertical field of view, in degrees.
const FIELD_OF_VIEW: f64 = 60.0;
const ASPECT: f64 = 16.0 / 9.0;
/// The distance to the near plane, in metres.
const NEAR: f64 = 0.02;
/// The steps in a pixel that corners snap to, as in a GPU, so that triangles which share an edge leave no crack.
const SUBPIXELS: f64 = 256.0;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub eye: DVec3,
    pub forward: DVec3,
}

type Polygon = ArrayVec<DVec3, 12>;

/// A room triangle that shows at a pixel: it is the nearest opaque one, or glass in front of that.
pub struct Shown {
    /// The triangle's index in `Town::rooms`.
    pub triangle: usize,
    pub point: DVec3,
}

/// A transform from the world into a space where the frustum is where |x| and |y| are at most z.
struct Projection {
    eye: DVec3,
    matrix: DMat3,
}

impl Camera {
    pub fn view(self) -> View {
        View::perspective(self.eye, self.forward, DVec3::Y, FIELD_OF_VIEW, ASPECT)
    }

    fn projection(self) -> Projection {
        let forward = self.forward.normalize();
        let high = libm::tan(FIELD_OF_VIEW.to_radians() / 2.0);
        let right = forward.cross(DVec3::Y).normalize();
        Projection {
            eye: self.eye,
            matrix: DMat3::from_cols(right / (high * ASPECT), right.cross(forward) / high, forward).transpose(),
        }
    }

    /// The town's room triangles that are at least partly in the frustum, whichever way they face.
    pub fn in_frustum(self, town: &Town) -> impl Iterator<Item = usize> {
        let projection = self.projection();
        (0..town.rooms.len()).filter(move |&index| !projection.clip(&town.rooms[index].triangle).is_empty())
    }

    /// The room triangles that show when everything is drawn in a picture `rows` pixels high. Leaving out any other
    /// room triangle changes no pixel.
    pub fn shown(self, town: &Town, rows: usize) -> Vec<Shown> {
        let projection = self.projection();
        let size = [rows * 16 / 9, rows];
        let mut nearest = vec![(0.0, None); size[0] * size[1]];
        let rooms = town.rooms.iter().enumerate().map(|(index, room)| (room.triangle, Some(index)));
        let mut clear = Vec::new();
        for (triangle, index) in town.always_drawn(self.eye).map(|triangle| (triangle, None)).chain(rooms) {
            if triangle.is_opaque || index.is_some() {
                projection.rasterize(&triangle, size, |pixel, inverse_depth| match triangle.is_opaque {
                    true if inverse_depth > nearest[pixel].0 => nearest[pixel] = (inverse_depth, index),
                    true => {}
                    false => clear.push((pixel, (inverse_depth, index))),
                });
            }
        }
        clear.retain(|&(pixel, (inverse_depth, _))| inverse_depth > nearest[pixel].0);
        let to_world = projection.matrix.inverse();
        let shown = |(pixel, (inverse_depth, triangle)): (usize, (f64, Option<usize>))| {
            let place = (DVec2::new((pixel % size[0]) as f64, (pixel / size[0]) as f64) + 0.5) / pixels(size);
            Some(Shown {
                triangle: triangle?,
                point: self.eye + to_world * (2.0 * place - 1.0).extend(1.0) / inverse_depth,
            })
        };
        nearest
            .into_iter()
            .enumerate()
            .chain(clear)
            .filter_map(shown)
            .filter(|shown| !town.is_buried(self.eye, shown.point))
            .collect()
    }
}

fn pixels(size: [usize; 2]) -> DVec2 {
    size.map(|count| count as f64).into()
}

impl Projection {
    fn clip(&self, triangle: &Triangle) -> Polygon {
        let corners @ [a, b, c] = triangle.corners.map(|corner| self.matrix * (corner - self.eye));
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        let mut polygon = Polygon::new();
        if low.x.max(low.y).max(-high.x).max(-high.y) > high.z {
            return polygon;
        }
        polygon.extend(corners);
        if high.x.max(high.y).max(-low.x).max(-low.y).max(NEAR) <= low.z {
            return polygon;
        }
        for (side, least) in
            [(DVec3::ZERO, NEAR), (DVec3::X, 0.0), (DVec3::NEG_X, 0.0), (DVec3::Y, 0.0), (DVec3::NEG_Y, 0.0)]
        {
            let inside = |point: DVec3| point.z + side.dot(point) - least;
            if polygon.iter().all(|&corner| inside(corner) >= 0.0) {
                continue;
            }
            let mut kept = Polygon::new();
            for (index, &a) in polygon.iter().enumerate() {
                let b = polygon[(index + 1) % polygon.len()];
                let [inner, outer] = if inside(a) >= 0.0 { [a, b] } else { [b, a] };
                if inside(a) >= 0.0 {
                    kept.push(a);
                }
                if inside(inner) >= 0.0 && inside(outer) < 0.0 {
                    kept.push(inner.lerp(outer, inside(inner) / (inside(inner) - inside(outer))));
                }
            }
            polygon = kept;
        }
        polygon
    }

    /// Visits each pixel whose middle the triangle covers, with one over its depth there.
    fn rasterize(&self, triangle: &Triangle, size: [usize; 2], mut visit: impl FnMut(usize, f64)) {
        let [a, b, c] = triangle.corners;
        let normal = (b - a).cross(c - a);
        let facing = normal.dot(a - self.eye);
        if facing == 0.0 || (facing > 0.0 && !triangle.is_double_sided) {
            return;
        }
        let snap = |corner: &DVec3| {
            let place = (corner.truncate() / corner.z + 1.0) / 2.0 * pixels(size) * SUBPIXELS;
            (place.round(), 1.0 / corner.z)
        };
        let polygon: ArrayVec<_, 12> = self.clip(triangle).iter().map(snap).collect();
        for last in 2..polygon.len() {
            let [(a, at_a), (b, at_b), (c, at_c)] = [0, last - 1, last].map(|corner| polygon[corner]);
            let area = (b - a).perp_dot(c - a);
            let low = (a.min(b).min(c) / SUBPIXELS - 0.5).ceil().as_uvec2();
            let high = (a.max(b).max(c) / SUBPIXELS + 0.5).min(pixels(size)).as_uvec2();
            for row in (low.y..high.y).filter(|_| area != 0.0) {
                for column in low.x..high.x {
                    let middle = (DVec2::new(column.into(), row.into()) + 0.5) * SUBPIXELS;
                    let edge = |from: DVec2, to: DVec2| (from - middle).perp_dot(to - middle) * area.signum();
                    let u = edge(b, c);
                    let v = edge(c, a);
                    let w = edge(a, b);
                    if u >= 0.0 && v >= 0.0 && w >= 0.0 {
                        visit(row as usize * size[0] + column as usize, (u * at_a + v * at_b + w * at_c) / area.abs());
                    }
                }
            }
        }
    }
}
