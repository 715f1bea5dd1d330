//! Whether a member's mesh lies where its kind and its entry say: its facing, span, height and pivot.
//!
//! A member gets at most one such fault, the first in that order, since each would upset the measures after it.

mod extent;
mod fittings;
mod floors;
mod roofs;
mod stairs;
mod walls;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::finding::Finding;
use super::subject::{Subject, grid, metres};
use super::tolerance::{FLUSH, TRIM};
use crate::format::shapes::Aabb;
use crate::input::kit::{Kind, Query};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, area_vector};
use crate::support::stats::median;

/// Rays along each side of the view that finds which way a surface climbs.
const CLIMB_RAYS: usize = 24;

/// `Err` ends the checks of a member.
pub type Verdict<'k> = Result<(), Finding<'k>>;

pub fn check<'k>(subject: &Subject<'k>) -> Verdict<'k> {
    use Kind::*;
    if matches!(subject.kind, Gable | GableEnd | Plinth | Step | Ornament) {
        subject.faces_the_street()?;
    }
    match subject.kind {
        Wall | Window | Doorway | Passage | Gable => walls::wall(subject),
        Corner | Elbow | Chimney => walls::post(subject),
        Slab | Ceiling | Deck => floors::floor(subject),
        Stair => stairs::stair(subject),
        Slope => roofs::slope(subject),
        Roof => roofs::roof(subject),
        GableEnd => roofs::gable_end(subject),
        Leaf => fittings::leaf(subject),
        Plinth | Step | Trim | Rail | Parapet | Ridge | Eave | Verge => fittings::run(subject),
        Lantern | Sconce | Prop | Ornament => fittings::hung(subject),
        // It may be anywhere on its wall or its roof.
        Decoration => Ok(()),
        Furniture => fittings::furniture(subject),
    }
}

impl<'k> Subject<'k> {
    /// A fault if the mesh lies `astray` of its place.
    pub fn pivot(&self, astray: Vec3) -> Verdict<'k> {
        let moves = Dim::ALL.into_iter().filter(|dim| dim.of(astray) != 0.0).map(|dim| {
            format!("{} m toward {}{dim}", metres(dim.of(astray).abs()), if dim.of(astray) > 0.0 { '+' } else { '-' })
        });
        let moves: Vec<String> = moves.collect();
        if moves.is_empty() {
            return Ok(());
        }
        let hint = format!(
            "add {:?} to its model's `offset`, or move the mesh by that: the origin belongs {}",
            (-astray).to_array().map(metres),
            self.kit.wanted(&Query { bend: self.member.spec.bend, ..Query::new(self.kind) }).pivot,
        );
        // The origin, and the point of the mesh that belongs there.
        let place = Aabb::around([Vec3::ZERO, astray]).grown(FLUSH);
        Err(self.finding(Code::WrongPivot, format!("lies {} of its place", moves.join(" and ")), hint).at(place))
    }

    fn turned(&self, what: &str, turn: &str) -> Verdict<'k> {
        Err(self.finding(Code::WrongFacing, what, format!("add {turn} to its model's `turn`, or turn the mesh so")))
    }

    /// For a piece that is seen from the street alone. One that is inside out also faces the house, but from in front.
    fn faces_the_street(&self) -> Verdict<'k> {
        let (net, gross) = self
            .mesh
            .faces()
            .map(|face| area_vector(face).z)
            .fold((0.0, 0.0), |(net, gross), area| (net + area, gross + area.abs()));
        let is_behind = (-TRIM..=FLUSH).contains(&self.bounds.max.z) && self.bounds.min.z < -FLUSH;
        if is_behind && (self.kind == Kind::Step || net < -gross / 2.0) {
            return self.turned("faces the house at -Z, and should face the street at +Z", "180");
        }
        Ok(())
    }

    /// Whether `length` is found along the axis `instead`, and not along `proper`.
    fn is_swapped(&self, length: f32, proper: Dim, instead: Dim) -> bool {
        let size = self.bounds.size();
        proper.of(size) < 0.5 * length && instead.of(size) > 0.75 * length
    }

    fn runs_along_x(&self, length: f32) -> Verdict<'k> {
        if !self.is_swapped(length, Dim::X, Dim::Z) {
            return Ok(());
        }
        self.turned(&format!("runs {} m along Z, and should run along X", metres(self.bounds.size().z)), "90 or -90")
    }

    /// A model from a program whose up is Z has its `length` on the wrong one of Y and Z.
    fn is_upright(&self, length: f32, proper: Dim, instead: Dim) -> Verdict<'k> {
        if !self.is_swapped(length, proper, instead) {
            return Ok(());
        }
        let what = format!("is tipped over: it measures {} m along {instead}", metres(instead.of(self.bounds.size())));
        Err(self.finding(Code::WrongFacing, what, "apply its rotation, and export it with +Y up"))
    }

    fn top(&self, x: f32, z: f32) -> Option<f32> {
        Some(self.depth(Dim::Y, Vec3::new(x, 0.0, z))?.high)
    }

    /// The rise of its top for each metre along X and Z: the median over pairs of points that are half its size
    /// apart, so that steps, tiles, rails and dormers do not sway it.
    fn gradient(&self) -> Vec2 {
        Vec2::from([Dim::X, Dim::Z].map(|dim| {
            let stride = dim.of(self.bounds.size()) / 2.0;
            let rise = |from: Vec3| {
                let to = from + dim.unit() * stride;
                Some((self.top(to.x, to.z)? - self.top(from.x, from.z)?) / stride)
            };
            median(grid(self.bounds, Dim::Y, CLIMB_RAYS).filter_map(rise)).unwrap_or(0.0)
        }))
    }

    /// `gradient` is its own. One that is nearly level is left to the check of its height.
    fn climbs_north(&self, gradient: Vec2) -> Verdict<'k> {
        const LEVEL: f32 = 0.05;
        let ways = [(Vec3::X, "+X", "90"), (Vec3::Z, "+Z", "180"), (Vec3::NEG_X, "-X", "-90")];
        let steepest = gradient.abs().max_element().max(LEVEL);
        match ways.into_iter().find(|(way, ..)| gradient.dot(way.xz()) >= steepest) {
            Some((_, way, turn)) => self.turned(&format!("climbs toward {way}, and should climb toward -Z"), turn),
            None => Ok(()),
        }
    }
}
