//! The part of a view that is left after some gaps. Points are relative to the eye.

use glam::{DMat3, DVec3};

use crate::format::shapes::Aabb;

/// Metres. Planes are widened by this, so that rounding never hides anything.
pub const SLACK: f64 = 1e-3;
/// Metres. Nearer to a gap than this, its outline would be noise.
const IN_THE_GAP: f64 = 0.05;

/// Points with `normal · point >= offset` are in view.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub normal: DVec3,
    pub offset: f64,
}

/// A box along a house's axes.
#[derive(Clone, Copy)]
pub struct Block {
    middle: DVec3,
    half: DVec3,
}

impl Side {
    pub fn through_eye(normal: DVec3) -> Self {
        Self { normal, offset: 0.0 }
    }

    pub fn turned(self, by: DMat3) -> Self {
        Self { normal: by * self.normal, ..self }
    }
}

impl Block {
    pub fn new(bounds: Aabb, eye: DVec3) -> Self {
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        Self { middle: min.midpoint(max) - eye, half: (max - min) / 2.0 }
    }

    /// How far its farthest corner lies along a direction.
    pub fn reach(self, along: DVec3) -> f64 {
        along.dot(self.middle) + along.abs().dot(self.half)
    }

    pub fn distance(self) -> f64 {
        (self.middle.abs() - self.half).max(DVec3::ZERO).length()
    }

    /// It may say yes of a box that lies just off a corner of the beam.
    pub fn is_in(self, sides: &[Side]) -> bool {
        sides.iter().all(|side| self.reach(side.normal) >= side.offset - SLACK)
    }

    /// A rectangle in the plane of one of its faces that hides it all, and the far side of that plane.
    pub fn outline(self) -> Option<([DVec3; 4], Side)> {
        let (clearance, thinnest) = (self.middle.abs() - self.half, self.half.min_position());
        let axis = [thinnest, clearance.max_position()].into_iter().find(|&axis| clearance[axis] > IN_THE_GAP)?;
        let (min, max) = (self.middle - self.half, self.middle + self.half);
        let shrunk = clearance[axis] / (clearance[axis] + 2.0 * self.half[axis]);
        let mut face = [min.min(min * shrunk), max.max(max * shrunk)];
        let normal = DVec3::AXES[axis] * self.middle[axis].signum();
        face.iter_mut().for_each(|corner| corner[axis] = normal[axis] * clearance[axis]);
        Some((rectangle(face, axis), Side { normal, offset: clearance[axis] }))
    }

    /// For an opaque board: between them, these hold all that it does not hide. Four are past its edges, and one is
    /// short of its back.
    pub fn ways_round(self, onward: DVec3) -> Option<[Side; 5]> {
        let axis = onward.abs().max_position();
        if -self.reach(-onward) < IN_THE_GAP {
            return None;
        }
        let half = self.half * (DVec3::ONE - DVec3::AXES[axis]);
        let [a, b, c, d] = rectangle([self.middle - half, self.middle + half], axis);
        let past = |from: DVec3, to: DVec3| {
            let normal = from.cross(to).try_normalize()?;
            Some(Side::through_eye(normal * -normal.dot(self.middle).signum()))
        };
        Some([
            past(a, b)?,
            past(b, c)?,
            past(c, d)?,
            past(d, a)?,
            Side { normal: -onward, offset: -self.reach(onward) },
        ])
    }
}

fn rectangle([min, max]: [DVec3; 2], flat_axis: usize) -> [DVec3; 4] {
    let step = (max - min) * DVec3::AXES[(flat_axis + 1) % 3];
    [min, min + step, max, max - step]
}

/// A convex polygon, and room to cut it in.
#[derive(Clone, Debug, Default)]
pub struct Stencil {
    corners: Vec<DVec3>,
    kept: Vec<DVec3>,
}

impl Stencil {
    /// Whether any of the rectangle is in view. It stands for a box behind it, so only sides through the eye cut it.
    pub fn cut<'s>(&mut self, rectangle: [DVec3; 4], sides: impl Iterator<Item = &'s Side>) -> bool {
        let Self { corners, kept } = self;
        corners.clear();
        corners.extend(rectangle);
        for side in sides.filter(|side| side.offset == 0.0) {
            let inside = |corner: DVec3| side.normal.dot(corner) + SLACK;
            if corners.iter().all(|&corner| inside(corner) >= 0.0) {
                continue;
            }
            kept.clear();
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let (at_a, at_b) = (inside(a), inside(b));
                kept.extend((at_a >= 0.0).then_some(a));
                kept.extend(((at_a >= 0.0) != (at_b >= 0.0)).then(|| a.lerp(b, at_a / (at_a - at_b))));
            }
            std::mem::swap(corners, kept);
        }
        corners.len() >= 3
    }

    /// Of the view through what was left.
    pub fn sides(&self) -> impl Iterator<Item = Side> {
        let middle: DVec3 = self.corners.iter().sum();
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let normals =
            edges.filter(|(a, b)| a.distance(**b) > SLACK / 100.0).filter_map(|(a, b)| a.cross(*b).try_normalize());
        normals.map(move |normal| Side::through_eye(normal * normal.dot(middle).signum()))
    }
}
