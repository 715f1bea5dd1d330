//! Lays the grid over each outline where its squares fit best.
//!
//! Outlines that share walls and run the same way are a terrace. Its houses share one grid across those walls, so they
//! touch exactly, and each slides along them as suits it.

use std::collections::BTreeSet;

use glam::{BVec2, DVec2};
use rayon::prelude::*;

use super::outline::{Bearing, Outline, Shadow};
use super::wings::{Cover, Offer, restacked};
use crate::support::geometry::{Buckets, Extent};
use crate::support::grid::{Axis, Rect, Square};
use crate::support::limits::plan::LONGEST_SIDE;
use crate::tools::town_plans::plots::{Plot, Plots, Pose};

/// Metres between two outlines that share a wall, at most; and of that wall, at least.
const SEAM: f64 = 0.3;
const SHORTEST_SEAM: f64 = 1.5;
/// Degrees by which a terrace may bend.
const BEND: f64 = 3.0;
/// Shares of a square. One with more inside the outline raises the overlap, and one with less is never taken.
const WORTH_TAKING: f64 = 0.46;
const LEAST_INSIDE: f64 = 0.15;
/// Of an outline, the least that is worth a house when other buildings have the rest.
const REMNANT: f64 = 0.1;
/// Places within a square that the grid is tried at, along each axis.
const SHIFTS: u32 = 8;
const TERRACE_SHIFTS: u32 = 16;
/// Squares. In a larger outline the grid's place matters little.
const LARGE: f64 = 300.0;

pub struct Fit {
    pub pose: Pose,
    /// The first is the main one.
    pub wings: Vec<Rect>,
    /// Intersection over union.
    pub overlap: f64,
    /// The axis that its terrace runs along.
    pub terrace: Option<Axis>,
    /// The outline was too long for one house.
    pub is_cut: bool,
}

/// A wall that an outline shares.
struct Seam {
    with: usize,
    along: DVec2,
}

/// One outline, in its terrace's frame.
struct Sitter {
    window: Extent,
    /// The window is not all of it.
    is_cut: bool,
    middle: DVec2,
    area: f64,
    own: Shadow,
    /// Of the neighbours that are fitted before it, and after.
    earlier: Shadow,
    later: Shadow,
    /// The axes along which it has the terrace's grid.
    is_bound: BVec2,
    frame: Pose,
    square: f64,
}

/// In the order of `outlines`. One whose ground is all taken gets `None`.
pub fn all(outlines: &[&Outline], square: f64) -> (Vec<Option<Fit>>, Plots) {
    let mut near = Buckets::default();
    outlines.iter().enumerate().for_each(|(index, outline)| near.add(outline.extent, index));
    let seams: Vec<Vec<Seam>> = (0..outlines.len()).into_par_iter().map(|own| seams(own, outlines, &near)).collect();
    let bearings: Vec<Bearing> = outlines.par_iter().map(|outline| outline.bearing()).collect();
    let terraces = terraces(outlines, &seams, &bearings);
    let mut turns = vec![0; outlines.len()];
    terraces.iter().flatten().enumerate().for_each(|(turn, &index)| turns[index] = turn);

    let (mut fits, mut built) = (Vec::from_iter(outlines.iter().map(|_| None)), Plots::default());
    for terrace in &terraces {
        let frame =
            terrace.iter().map(|&own| bearings[own]).sum::<Bearing>().pose().at(outlines[terrace[0]].extent.min);
        let sitter = |&own: &usize| {
            let others = near.within(outlines[own].extent.grown(square)).filter(|&&other| other != own);
            let others = others.map(|&other| (turns[other] < turns[own], outlines[other].seen_from(frame)));
            let shared = seams[own].iter().filter(|seam| terrace.contains(&seam.with));
            let across = shared.map(|seam| frame.at(DVec2::ZERO).to_local(seam.along.perp()).abs());
            let is_bound = across.fold(BVec2::FALSE, |bound, across| bound | across.cmpgt(DVec2::splat(0.9)));
            Sitter::new(outlines[own].seen_from(frame), others.collect(), is_bound, frame, square)
        };
        let sitters: Vec<Sitter> = terrace.par_iter().map(sitter).collect();
        for (&own, fit) in terrace.iter().zip(fit_terrace(&sitters, &built)) {
            built.take(fit.iter().flat_map(|fit| fit.plots(square)));
            fits[own] = fit.map(|fit| fit.tidied(square));
        }
    }
    (fits, built)
}

fn seams(own: usize, outlines: &[&Outline], near: &Buckets<usize>) -> Vec<Seam> {
    let mut found = Vec::new();
    for &with in near.within(outlines[own].extent.grown(SEAM)).filter(|&&other| other != own) {
        for [from, to] in outlines[own].edges().filter(|[from, to]| from.distance(*to) >= SHORTEST_SEAM) {
            let (along, count) = ((to - from).normalize(), (from.distance(to) / SEAM) as u32);
            let points = (1..count).map(|step| from + along * SEAM * f64::from(step));
            let is_shared = |point: &DVec2| {
                let [left, right] = [SEAM, -SEAM].map(|aside| outlines[with].contains(point + along.perp() * aside));
                left != right
            };
            let length = SEAM * points.filter(is_shared).count() as f64;
            found.extend((length + SEAM >= SHORTEST_SEAM).then_some(Seam { with, along }));
        }
    }
    found
}

/// Each starts with its largest outline and goes on from neighbour to neighbour. The largest of all comes first.
fn terraces(outlines: &[&Outline], seams: &[Vec<Seam>], bearings: &[Bearing]) -> Vec<Vec<usize>> {
    let mut by_area: Vec<usize> = (0..outlines.len()).collect();
    by_area.sort_by_cached_key(|&own| std::cmp::Reverse(outlines[own].area.max(0.0).to_bits()));
    let (mut taken, mut terraces) = (BTreeSet::new(), Vec::new());
    for first in by_area {
        let (mut terrace, mut next) = (Vec::from_iter(taken.insert(first).then_some(first)), 0);
        while let Some(&own) = terrace.get(next) {
            let alike =
                seams[own].iter().map(|seam| seam.with).filter(|&with| bearings[with].is_within(bearings[first], BEND));
            terrace.extend(alike.filter(|&with| taken.insert(with)));
            next += 1;
        }
        terraces.extend((!terrace.is_empty()).then_some(terrace));
    }
    terraces
}

/// Shares of a square: so many along the axes that are `wanted`, and one along the others.
fn shifts(wanted: BVec2, count: u32) -> impl Iterator<Item = DVec2> {
    let [across, down] = [wanted.x, wanted.y].map(|is_wanted| if is_wanted { count } else { 1 });
    (0..across * down).map(move |own| DVec2::new((own % across).into(), (own / across).into()) / f64::from(count))
}

fn fit_terrace(sitters: &[Sitter], built: &Plots) -> Vec<Option<Fit>> {
    let bound = sitters.iter().fold(BVec2::FALSE, |bound, sitter| bound | sitter.is_bound);
    let taken: Vec<Vec<Plot>> = sitters.iter().map(|own| built.within(own.ground().extent()).collect()).collect();
    let trial = |shared: DVec2| {
        let (mut worth, mut fits, mut own_plots) = (0.0, Vec::new(), Vec::<Plot>::new());
        for (sitter, taken) in sitters.iter().zip(&taken) {
            let beside = own_plots.iter().filter(|plot| plot.overlaps(sitter.ground()));
            let best = sitter.best(shared, &Vec::from_iter(taken.iter().chain(beside).copied()));
            // A house that is lost counts for more than its overlap.
            worth += best.as_ref().map_or(-1.0, |(worth, _)| *worth);
            own_plots.extend(best.iter().flat_map(|(_, fit)| fit.plots(sitter.square)));
            fits.push(best.map(|(_, fit)| fit));
        }
        (worth, fits)
    };
    let shifts: Vec<DVec2> = shifts(bound, if bound.all() { SHIFTS } else { TERRACE_SHIFTS }).collect();
    let trials: Vec<_> = shifts.into_par_iter().map(trial).collect();
    trials.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, fits)| fits).unwrap_or_default()
}

impl Sitter {
    /// Each of the `others` says whether it is earlier.
    fn new(outline: Outline, others: Vec<(bool, Outline)>, is_bound: BVec2, frame: Pose, square: f64) -> Self {
        // Of what is too long for one house, the middle.
        let half = (outline.extent.size() / 2.0).min(DVec2::splat(f64::from(LONGEST_SIDE - 2) * square / 2.0));
        let middle = outline.extent.middle();
        let window = Extent { min: middle - half, max: middle + half };
        let (reach, pitch) = (window.grown(square), square / f64::from(SHIFTS));
        let [earlier, later] = [true, false]
            .map(|when| Shadow::new(others.iter().filter(|other| other.0 == when).map(|other| &other.1), reach, pitch));
        let own = Shadow::new([&outline], reach, pitch);
        let (area, is_cut) = (outline.area, half != outline.extent.size() / 2.0);
        Self { window, is_cut, middle, area, own, earlier, later, is_bound, frame, square }
    }

    fn ground(&self) -> Plot {
        self.frame.plot(self.window.min, self.window.max).grown(self.square)
    }

    /// With what it is worth.
    fn best(&self, shared: DVec2, taken: &[Plot]) -> Option<(f64, Fit)> {
        let count = if self.area > LARGE * self.square * self.square { 2 } else { SHIFTS };
        let trial = |own: DVec2| {
            // The outline's own corner is among those that are tried.
            let shift = DVec2::select(self.is_bound, shared * self.square, self.window.min + own * self.square);
            let corner = shift + ((self.window.min - shift) / self.square).floor() * self.square;
            let cover: Cover =
                self.offer(corner, taken).cover().filter(|cover| cover.overlap >= REMNANT || taken.is_empty())?;
            let bounds = cover.wings.iter().copied().reduce(Rect::joined)?.corners();
            // Of fits that are as good, the one in the middle.
            let astray = (corner + bounds[0].midpoint(bounds[1]).as_dvec2() * self.square).distance(self.middle);
            let terrace = [None, Some(Axis::X), Some(Axis::Z), None][self.is_bound.bitmask() as usize];
            let (worth, pose) = (cover.worth() - 1e-3 * astray, self.frame.at(self.frame.to_world(corner)));
            Some((worth, Fit { pose, wings: cover.wings, overlap: cover.overlap, terrace, is_cut: self.is_cut }))
        };
        shifts(!self.is_bound, count).filter_map(trial).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn offer(&self, corner: DVec2, taken: &[Plot]) -> Offer {
        let [width, depth] = ((self.window.max - corner) / self.square).ceil().max(DVec2::ONE).as_uvec2().to_array();
        let whole = self.square * self.square;
        let square = |index: u32| {
            let min = corner + DVec2::new((index % width).into(), (index / width).into()) * self.square;
            let (extent, plot) = (Extent { min, max: min + self.square }, self.frame.plot(min, min + self.square));
            let inside = self.own.within(extent) / whole;
            if inside < LEAST_INSIDE || taken.iter().any(|other| other.overlaps(plot)) {
                return (inside, f64::NEG_INFINITY);
            }
            // A square on a shared wall goes to the house that has more of it, or else to the later: none is left between.
            let [earlier, later] =
                [&self.earlier, &self.later].map(|others| (others.within(extent) / whole).min(1.0 - inside));
            (inside, inside - (WORTH_TAKING * (1.0 - earlier)).max(later))
        };
        let (inside, gains) = (0..width * depth).map(square).unzip();
        Offer { width: width as usize, inside, gains, area: self.area / whole }
    }
}

impl Fit {
    fn plots(&self, square: f64) -> impl Iterator<Item = Plot> {
        self.wings.iter().map(move |&wing| self.pose.plot_of(wing, square))
    }

    /// With its squares counted from its own north-west corner.
    fn tidied(self, square: f64) -> Self {
        let first = self.wings.iter().copied().reduce(Rect::joined).map_or(Square::new(0, 0), |bounds| bounds.min);
        let moved = |own: Square| Square::new(own.x - first.x, own.z - first.z);
        let wings = self.wings.iter().map(|wing| Rect { min: moved(wing.min), max: moved(wing.max) }).collect();
        let origin = self.pose.to_world(DVec2::new(first.x.into(), first.z.into()) * square);
        Self { pose: self.pose.at(origin), wings: restacked(wings), ..self }
    }
}
