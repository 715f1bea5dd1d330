//! Tells a mesh of the wrong size from one in the wrong place, along one axis.

use glam::Vec3;

use crate::stages::kit_checks::finding::Finding;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FLUSH, WIDEST_SEAM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};
use crate::support::stats::median;

const SLICES: usize = 32;

/// Where a mesh reaches along one axis, and where it should.
pub struct Extent {
    pub dim: Dim,
    pub measured: Interval,
    pub declared: Interval,
    /// How far it may stop short of each end.
    pub short: f32,
    /// How far it may pass the low end, and the high end.
    pub over: [f32; 2],
}

impl Extent {
    /// How far it lies from its place along `dim`, or the fault of a size that no move would mend.
    pub fn astray<'k>(&self, subject: &Subject<'k>) -> Result<Vec3, Finding<'k>> {
        let Self { dim, measured, declared, short, over } = *self;
        let [low, high] = [measured.low - declared.low, measured.high - declared.high];
        let (falls_short, passes) = (low > short || -high > short, -low > over[0] || high > over[1]);
        let surplus = measured.length() - declared.length();
        let shortfall = WIDEST_SEAM.max(2.0 * short);
        let is_moved = low * high > 0.0 && low.abs().min(high.abs()) > FLUSH / 2.0;
        // Beside a foot that may be sunk, a top that is too low is more likely short than moved.
        let may_be_sunk = over[0] > over[1] && (-over[0]..0.0).contains(&low);
        let most_surplus = if may_be_sunk { WIDEST_SEAM } else { over[0] + over[1] };
        if !falls_short && !passes {
            Ok(Vec3::ZERO)
        } else if is_moved && (-shortfall..=most_surplus).contains(&surplus) {
            // With trim at one end, only the end that falls short tells the distance.
            let short_end = if low > 0.0 { low } else { high };
            Ok(dim.unit() * if over[0] == over[1] { (low + high) / 2.0 } else { short_end })
        } else if passes || surplus < -shortfall {
            Err(self.wrong_size(subject))
        } else {
            // A hair too small: the check of seams says where.
            Ok(Vec3::ZERO)
        }
    }

    fn wrong_size<'k>(&self, subject: &Subject<'k>) -> Finding<'k> {
        let (spec, size, dim) = (&subject.member.spec, subject.size, self.dim);
        // A foot may be sunk, so a height is measured from the floor.
        let start = if dim == Dim::Y { self.measured.low.max(0.0) } else { self.measured.low };
        let (has, wanted) = (metres(self.measured.high - start), metres(self.declared.length()));
        let scale = format!("scale the mesh by {} along {dim}", metres(wanted / has.max(FLUSH)));
        let finding = if dim == Dim::Y {
            let what = format!("is {has} m high, and a {} wall is {wanted} m", spec.height);
            let hint = format!("{scale}, or correct its `height`, or the kit's `storey` and `slab`");
            subject.finding(Code::WrongHeight, what, hint)
        } else {
            let squares = (self.declared.length() / size.square).round();
            let what = format!("measures {has} m along {dim}, and its span of {squares} is {wanted} m");
            subject.finding(Code::WrongSpan, what, format!("{scale}, or correct its `span`, or the kit's `square`"))
        };
        // One wrong number in the manifest puts members of every kind out by the same length.
        let cause = format!("{:.2}", has - wanted);
        finding.at(dim.set(subject.bounds, self.measured)).caused_by(cause)
    }
}

impl Subject<'_> {
    /// How far the body reaches along `along`, from slices across `cut`. An end is as `declared` if a quarter of the
    /// slices end there, since the rest are then shutters, sills or notches; otherwise it is their median.
    pub(super) fn extent(&self, along: Dim, cut: Dim, declared: Interval) -> Interval {
        let stations = Vec::from_iter(cut.range(self.bounds).stations(SLICES));
        let slices: Vec<Interval> = self.mesh.reaches(cut, &stations, along).into_iter().flatten().collect();
        let end = |of: fn(&Interval) -> f32| {
            let agreeing = slices.iter().filter(|slice| (of(slice) - of(&declared)).abs() <= FLUSH / 2.0).count();
            let middle = median(slices.iter().map(of)).unwrap_or(of(&along.range(self.bounds)));
            if agreeing > 0 && 4 * agreeing >= slices.len() { of(&declared) } else { middle }
        };
        Interval::new(end(|slice| slice.low), end(|slice| slice.high))
    }

    /// For a piece that butts against the next along `dim`.
    pub(super) fn tiled(&self, dim: Dim, cut: Dim, over: f32) -> Extent {
        let declared = dim.range(self.module());
        Extent { dim, measured: self.extent(dim, cut, declared), declared, short: FLUSH, over: [over; 2] }
    }

    /// For open work, and for a piece that laps the next: its bounds.
    pub(super) fn lapped(&self, dim: Dim, short: f32, over: f32) -> Extent {
        Extent { dim, measured: dim.range(self.bounds), declared: dim.range(self.module()), short, over: [over; 2] }
    }
}

/// `value` if it is outside `low..=high`, else 0.
pub fn unless_within(value: f32, low: f32, high: f32) -> f32 {
    if (low..=high).contains(&value) { 0.0 } else { value }
}

/// How far a range lies from the origin, or 0 if that is within `slack`.
pub fn adrift(range: Interval, slack: f32) -> f32 {
    unless_within(-range.excess(0.0), -slack, slack)
}
