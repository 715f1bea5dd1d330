//! Tells a mesh of the wrong size from one in the wrong place, along one axis.

use glam::Vec3;

use crate::stages::kit_checks::finding::Finding;
use crate::stages::kit_checks::subject::{Subject, metres};
use crate::stages::kit_checks::tolerance::{FLUSH, MAX_SEAM};
use crate::support::fault::Code;
use crate::support::mesh::{Dim, Interval};
use crate::support::stats::median;

/// The number of slices from which a mesh's extent is measured.
const SLICES: usize = 32;

/// Where a mesh reaches along one axis, and where it should.
pub struct Extent {
    pub dim: Dim,
    pub measured: Interval,
    pub declared: Interval,
    /// How far the mesh may stop short of each end.
    pub short: f32,
    /// How far the mesh may overshoot the low end and the high end, in that order.
    pub over: [f32; 2],
}

impl Extent {
    /// The mesh's offset from its proper place along `dim`. It fails if the mesh has the wrong size, which no move
    /// would mend.
    pub fn offset<'k>(&self, subject: &Subject<'k>) -> Result<Vec3, Finding<'k>> {
        let Self { dim, measured, declared, short, over } = *self;
        let low = measured.low - declared.low;
        let high = measured.high - declared.high;
        let falls_short = low > short || -high > short;
        let overshoots = -low > over[0] || high > over[1];
        let surplus = measured.length() - declared.length();
        let shortfall = MAX_SEAM.max(2.0 * short);
        // A mesh has been moved if both its ends are out in the same direction.
        let is_moved = low * high > 0.0 && low.abs().min(high.abs()) > FLUSH / 2.0;
        // If the foot is only as low as a sunk foot may be, then a top that is too low more likely means a short mesh
        // than a moved one.
        let may_be_sunk = over[0] > over[1] && (-over[0]..0.0).contains(&low);
        let max_surplus = if may_be_sunk { MAX_SEAM } else { over[0] + over[1] };
        if !falls_short && !overshoots {
            Ok(Vec3::ZERO)
        } else if is_moved && (-shortfall..=max_surplus).contains(&surplus) {
            // If trim is allowed at only one end, only the end that falls short gives the distance.
            let short_end = if low > 0.0 { low } else { high };
            Ok(dim.unit() * if over[0] == over[1] { (low + high) / 2.0 } else { short_end })
        } else if overshoots || surplus < -shortfall {
            Err(self.wrong_size(subject))
        } else {
            // The mesh is very slightly too small. The check of seams will say where.
            Ok(Vec3::ZERO)
        }
    }

    fn wrong_size<'k>(&self, subject: &Subject<'k>) -> Finding<'k> {
        let Self { dim, measured, declared, .. } = *self;
        // A foot may be sunk, so a height is measured from the floor.
        let start = if dim == Dim::Y { measured.low.max(0.0) } else { measured.low };
        let has = metres(measured.high - start);
        let wanted = metres(declared.length());
        let scale = format!("scale the mesh by {} along {dim}", metres(wanted / has.max(FLUSH)));
        let finding = if dim == Dim::Y {
            let what = format!("is {has} m high, and a {} wall is {wanted} m", subject.member.spec.height);
            let hint = format!("{scale}, or correct its `height`, or the kit's `storey` and `slab`");
            subject.finding(Code::WrongHeight, what, hint)
        } else {
            let squares = (declared.length() / subject.size.square).round();
            let what = format!("measures {has} m along {dim}, and its span of {squares} is {wanted} m");
            subject.finding(Code::WrongSpan, what, format!("{scale}, or correct its `span`, or the kit's `square`"))
        };
        // One wrong number in the manifest puts members of every kind out by the same length.
        let cause = format!("{:.2}", has - wanted);
        finding.at(dim.set(subject.bounds, measured)).caused_by(cause)
    }
}

impl Subject<'_> {
    /// How far the main part of the mesh reaches on the axis `along`, measured in slices across `cut`. An end is as
    /// `declared` if a quarter of the slices end there, since the rest are then shutters, sills or notches. Otherwise
    /// it is the median of the slices' ends.
    pub(super) fn extent(&self, along: Dim, cut: Dim, declared: Interval) -> Interval {
        let stations = Vec::from_iter(cut.range(self.bounds).stations(SLICES));
        let slices: Vec<Interval> = self.mesh.reaches(cut, &stations, along).into_iter().flatten().collect();
        let end = |end_of: fn(&Interval) -> f32| {
            let agreeing =
                slices.iter().filter(|slice| (end_of(slice) - end_of(&declared)).abs() <= FLUSH / 2.0).count();
            let middle = median(slices.iter().map(end_of)).unwrap_or(end_of(&along.range(self.bounds)));
            if agreeing > 0 && 4 * agreeing >= slices.len() { end_of(&declared) } else { middle }
        };
        Interval::new(end(|slice| slice.low), end(|slice| slice.high))
    }

    /// The extent of a piece that butts against the next one along `dim`, measured from slices.
    pub(super) fn sliced_extent(&self, dim: Dim, cut: Dim, over: f32) -> Extent {
        let declared = dim.range(self.declared_bounds());
        Extent { dim, measured: self.extent(dim, cut, declared), declared, short: FLUSH, over: [over; 2] }
    }

    /// The extent of open work, or of a piece that overlaps the next one, measured from its bounds.
    pub(super) fn bounds_extent(&self, dim: Dim, short: f32, over: f32) -> Extent {
        Extent {
            dim,
            measured: dim.range(self.bounds),
            declared: dim.range(self.declared_bounds()),
            short,
            over: [over; 2],
        }
    }
}

/// Returns 0 if `value` is within `low..=high`, and otherwise `value`.
pub fn zero_if_within(value: f32, low: f32, high: f32) -> f32 {
    if (low..=high).contains(&value) { 0.0 } else { value }
}

/// The signed distance from the origin to a range, or 0 if that is within `slack`.
pub fn offset_from_origin(range: Interval, slack: f32) -> f32 {
    zero_if_within(-range.excess(0.0), -slack, slack)
}
