//! Checks that a member's mesh lies where its kind and its entry say: its facing, span, height and pivot.
//!
//! Those four are checked in that order, and a member gets at most one such fault, since each would spoil the
//! measurements after it.

mod extent;
mod fittings;
mod floors;
mod roofs;
mod stairs;
mod walls;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::finding::Finding;
use super::subject::{Subject, metres, sample_points};
use super::tolerance::{FLUSH, TRIM};
use crate::format::shapes::Aabb;
use crate::input::kit::{Kind, Query};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, area_vector};
use crate::support::stats::median;

/// The number of rays along each side of the grid that finds which way a surface climbs.
const CLIMB_RAYS: usize = 24;

/// The result of one check. An `Err` ends the checks of that member.
pub type Verdict<'k> = Result<(), Finding<'k>>;

pub fn check<'k>(subject: &Subject<'k>) -> Verdict<'k> {
    use Kind::*;
    if matches!(subject.kind, Gable | GableEnd | Plinth | Step | Ornament) {
        subject.check_faces_street()?;
    }
    match subject.kind {
        Wall | Window | Doorway | Passage | Gable => walls::wall(subject),
        Corner | Elbow | Chimney | Post => walls::post(subject),
        Slab | Ceiling | Deck => floors::floor(subject),
        Stair => stairs::stair(subject),
        TurningStair => stairs::turning_stair(subject),
        Slope => roofs::slope(subject),
        Hip | Valley => roofs::corner(subject),
        Roof => roofs::roof(subject),
        GableEnd => roofs::gable_end(subject),
        Leaf => fittings::leaf(subject),
        Plinth | Step | Trim | Rail | Parapet | Ridge | Eave | Verge | Beam => fittings::run(subject),
        Lantern | Sconce | Prop | Ornament | Brace => fittings::wall_fixture(subject),
        // A decoration may be anywhere on its wall or its roof.
        Decoration | Awning => Ok(()),
        // Only the material of a ground member is used.
        Ground => Ok(()),
        Furniture => fittings::furniture(subject),
        Outdoor => fittings::outdoor(subject),
    }
}

impl<'k> Subject<'k> {
    /// Fails with `wrong-pivot` unless `offset`, the mesh's offset from its proper place, is zero.
    pub fn check_pivot(&self, offset: Vec3) -> Verdict<'k> {
        let describe = |dim: Dim| {
            let distance = dim.of(offset);
            let sign = if distance > 0.0 { '+' } else { '-' };
            format!("{} m toward {sign}{dim}", metres(distance.abs()))
        };
        let moves: Vec<String> = Dim::ALL.into_iter().filter(|dim| dim.of(offset) != 0.0).map(describe).collect();
        if moves.is_empty() {
            return Ok(());
        }
        let hint = format!(
            "add {:?} to its model's `offset`, or move the mesh by that: the origin belongs {}",
            (-offset).to_array().map(metres),
            self.kit.wanted(&Query { bend: self.member.spec.bend, ..Query::new(self.kind) }).pivot,
        );
        // The box spans from the origin to the point of the mesh that belongs there.
        let place = Aabb::around([Vec3::ZERO, offset]).grown(FLUSH);
        Err(self
            .finding(Code::WrongPivot, format!("lies {} of its place", moves.join(" and ")), hint)
            .at(place)
            .mended_by(-offset))
    }

    /// Fails with `wrong-facing`, and a hint to add `turn` degrees.
    fn wrong_facing(&self, what: &str, turn: &str) -> Verdict<'k> {
        Err(self.finding(Code::WrongFacing, what, format!("add {turn} to its model's `turn`, or turn the mesh so")))
    }

    /// Checks that a piece which is seen only from the street has not been turned to face the house. An inside-out
    /// piece faces the house too, but lies in front of the wall, and is left to the check of faces.
    fn check_faces_street(&self) -> Verdict<'k> {
        let mut net_area = 0.0;
        let mut total_area = 0.0;
        for area in self.mesh.faces().map(|face| area_vector(face).z) {
            net_area += area;
            total_area += area.abs();
        }
        let is_behind = (-TRIM..=FLUSH).contains(&self.bounds.max.z) && self.bounds.min.z < -FLUSH;
        if is_behind && (self.kind == Kind::Step || net_area < -total_area / 2.0) {
            return self.wrong_facing("faces the house at -Z, and should face the street at +Z", "180");
        }
        Ok(())
    }

    /// Whether the mesh is about `length` long on the axis `instead`, and much shorter on the axis `proper`.
    fn is_swapped(&self, length: f32, proper: Dim, instead: Dim) -> bool {
        let size = self.bounds.size();
        proper.of(size) < 0.5 * length && instead.of(size) > 0.75 * length
    }

    fn check_runs_along_x(&self, length: f32) -> Verdict<'k> {
        if !self.is_swapped(length, Dim::X, Dim::Z) {
            return Ok(());
        }
        self.wrong_facing(
            &format!("runs {} m along Z, and should run along X", metres(self.bounds.size().z)),
            "90 or -90",
        )
    }

    /// Checks that the mesh is not tipped over. A model from a program whose up axis is Z has its `length` on the wrong
    /// one of Y and Z.
    fn check_upright(&self, length: f32, proper: Dim, instead: Dim) -> Verdict<'k> {
        if !self.is_swapped(length, proper, instead) {
            return Ok(());
        }
        let what = format!("is tipped over: it measures {} m along {instead}", metres(instead.of(self.bounds.size())));
        Err(self.finding(Code::WrongFacing, what, "apply its rotation, and export it with +Y up"))
    }

    /// The height of the mesh's highest surface above a point.
    fn top(&self, x: f32, z: f32) -> Option<f32> {
        Some(self.depth(Dim::Y, Vec3::new(x, 0.0, z))?.high)
    }

    /// The rise of the mesh's top for each metre along X and along Z. It is the median over pairs of points that are
    /// half the mesh's size apart, so that steps, tiles, rails and dormers do not sway it.
    fn gradient(&self) -> Vec2 {
        Vec2::from([Dim::X, Dim::Z].map(|dim| {
            let stride = dim.of(self.bounds.size()) / 2.0;
            let rise = |from: Vec3| {
                let to = from + dim.unit() * stride;
                Some((self.top(to.x, to.z)? - self.top(from.x, from.z)?) / stride)
            };
            median(sample_points(self.bounds, Dim::Y, CLIMB_RAYS).filter_map(rise)).unwrap_or(0.0)
        }))
    }

    /// Checks that a mesh with this `gradient` climbs toward -Z. A nearly level mesh passes, and is left to the check
    /// of its height.
    fn check_climbs_north(&self, gradient: Vec2) -> Verdict<'k> {
        const MIN_GRADIENT: f32 = 0.05;
        let wrong_ways = [(Vec3::X, "+X", "90"), (Vec3::Z, "+Z", "180"), (Vec3::NEG_X, "-X", "-90")];
        let steepest = gradient.abs().max_element().max(MIN_GRADIENT);
        match wrong_ways.into_iter().find(|(way, ..)| gradient.dot(way.xz()) >= steepest) {
            Some((_, way, turn)) => {
                self.wrong_facing(&format!("climbs toward {way}, and should climb toward -Z"), turn)
            }
            None => Ok(()),
        }
    }
}
