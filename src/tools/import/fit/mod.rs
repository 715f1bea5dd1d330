//! Lays the grid over each outline, at the angle and the shift where its squares fit best.
//!
//! The houses of a terrace share one grid across their shared walls, so that they touch exactly. Each house may still
//! slide along those walls, and does so until a line of its grid is on its street front.

mod target;

use glam::{BVec2, DVec2};

use super::fronts::{self, StreetWall};
use super::outline::{Bearing, Outline};
use super::roads::{RoadSegment, Roads};
use super::terraces::{self, SharedWall};
use super::wings::widest_first;
use crate::support::geometry::BucketGrid;
use crate::support::grid::{Axis, Rect, Side, Square};
use crate::support::parallel;
use crate::tools::town_plans::placement::{OccupiedGround, OrientedRect, Pose};
use target::FitTarget;

/// The number of shifts of the grid that are tried along each axis, within one square.
const SHIFTS: u32 = 8;
/// The number of shifts that are tried for a terrace whose houses share their grid along only one axis.
const TERRACE_SHIFTS: u32 = 64;
/// A shared wall ties two grids along an axis if the wall's normal has a greater component than this on that axis.
const MIN_NORMAL_COMPONENT: f64 = 0.9;
/// The score of a house that does not fit at all. Losing a house costs more than just its overlap.
const LOST_HOUSE_SCORE: f64 = -1.0;
/// A house that overlaps its outline by this much passes for the mapped one. No shift fits every house of a terrace, so
/// each house that does adds [`CLOSE_FIT_BONUS`] to the terrace's score.
const CLOSE_OVERLAP: f64 = 0.85;
const CLOSE_FIT_BONUS: f64 = 0.25;

/// How far a house may stand in front of its mapped front or behind it, in metres, to fit better. A terrace moves as one.
const FRONT_SHIFTS: [f64; 7] = [0.0, -0.15, 0.15, -0.3, 0.3, -0.45, 0.45];
/// The width of the middle of a road that houses keep off, in metres. The street is narrowed to clear the rest.
const MAX_ROAD_CORE: f64 = 3.0;

/// The squares that were chosen for an outline, and where their grid lies.
pub struct Fit {
    pub pose: Pose,
    /// The wings, with the main one first.
    pub wings: Vec<Rect>,
    /// The intersection of the wings and the outline, over their union.
    pub overlap: f64,
    /// The axis that the house's terrace runs along, if it has neighbours along only one.
    pub terrace_axis: Option<Axis>,
    /// Whether the outline was too long for one house, and lost its ends.
    pub is_cut: bool,
    /// The index of the first outline of the house's terrace, which may be its own.
    pub terrace: usize,
    /// The side that the house turns to its street.
    pub front: Option<Side>,
    /// The distance from the wall that is nearest to a street to the mapped one, in metres.
    pub front_miss: f64,
}

/// One way to lay the grid that a terrace's houses share.
#[derive(Clone, Copy)]
struct TerraceShift {
    /// The shift across the shared walls, as a share of a square.
    of_grid: DVec2,
    /// How far the houses stand in front of their mapped fronts, in metres.
    of_fronts: f64,
}

/// Fits every outline. It returns the fits in the order of `outlines`, and the ground that they occupy.
///
/// An outline gets `None` if it is too thin for a square, or if other houses have taken its ground.
pub fn fit_all(outlines: &[&Outline], roads: &Roads, square_size: f64) -> (Vec<Option<Fit>>, OccupiedGround) {
    let mut nearby = BucketGrid::default();
    for (index, outline) in outlines.iter().enumerate() {
        nearby.add(outline.extent, index);
    }
    let shared_walls: Vec<Vec<SharedWall>> =
        parallel::map(0..outlines.len(), |index| terraces::shared_walls(index, outlines, &nearby));
    let street_walls: Vec<Vec<StreetWall>> = parallel::map(outlines.iter(), |outline| {
        let reach = outline.extent.grown(fronts::MAX_ROAD_DISTANCE);
        let neighbours = Vec::from_iter(nearby.within(reach).map(|&other| outlines[other]));
        fronts::street_walls(outline, &roads.within(reach), &neighbours)
    });
    let bearings: Vec<Bearing> = parallel::map(outlines.iter(), |outline| outline.bearing());
    let terraces = terraces::group(outlines, &shared_walls, &bearings);
    let mut fitting_order = vec![0; outlines.len()];
    for (position, &index) in terraces.iter().flatten().enumerate() {
        fitting_order[index] = position;
    }

    let mut fits = Vec::from_iter(outlines.iter().map(|_| None));
    let mut built = OccupiedGround::default();
    for terrace in &terraces {
        let bearing = match terrace[..] {
            [alone] => fronts::bearing(bearings[alone], &street_walls[alone]),
            _ => terrace.iter().map(|&index| bearings[index]).sum(),
        };
        let frame = bearing.pose().at(outlines[terrace[0]].extent.min);
        let target = |&index: &usize| {
            let neighbours = nearby.within(outlines[index].extent.grown(square_size)).filter(|&&other| other != index);
            let (earlier, later): (Vec<usize>, Vec<usize>) =
                neighbours.partition(|&&other| fitting_order[other] < fitting_order[index]);
            let [earlier, later] = [earlier, later]
                .map(|others| Vec::from_iter(others.into_iter().map(|other| outlines[other].in_frame(frame))));
            let outline = outlines[index].in_frame(frame);
            let near = roads.within(outlines[index].extent.grown(square_size));
            let has_passage = near.iter().any(|road| road.is_under(outlines[index]));
            let is_of_neighbour = |road: &RoadSegment| road.tags.is_cut_through && !has_passage;
            let on_ground =
                near.iter().filter(|road| (!road.tags.is_passage || is_of_neighbour(road)) && !road.tags.is_area);
            let target = FitTarget {
                tied_axes: tied_axes(&shared_walls[index], terrace, frame),
                roads: on_ground
                    .map(|road| OrientedRect::strip(road.ends[0], road.ends[1], road.tags.width.min(MAX_ROAD_CORE)))
                    .collect(),
                terrace: terrace[0],
                ..FitTarget::new(&outline, &earlier, &later, frame, square_size)
            };
            target.with_fronts(fronts::in_frame(&street_walls[index], frame))
        };
        let mut targets: Vec<FitTarget> = parallel::map(terrace.iter(), target);
        fronts::line_up(targets.iter_mut().flat_map(|target| &mut target.fronts).collect());
        for (&index, fit) in terrace.iter().zip(fit_terrace(&targets, &built)) {
            if let Some(fit) = fit {
                built.add(fit.footprint(square_size));
                fits[index] = Some(fit.normalised(square_size));
            }
        }
    }
    (fits, built)
}

/// The axes of a terrace's frame along which a house has a neighbour in that terrace.
fn tied_axes(walls: &[SharedWall], terrace: &[usize], frame: Pose) -> BVec2 {
    let mut tied = BVec2::FALSE;
    for wall in walls.iter().filter(|wall| terrace.contains(&wall.neighbour)) {
        let normal = frame.at(DVec2::ZERO).to_local(wall.direction.perp());
        tied |= normal.abs().cmpgt(DVec2::splat(MIN_NORMAL_COMPONENT));
    }
    tied
}

/// Evenly spaced shifts, as shares of a square. There are `count` along each of `axes`, and one along any other axis.
fn shifts(axes: BVec2, count: u32) -> impl Iterator<Item = DVec2> {
    let [columns, rows] = [axes.x, axes.y].map(|is_shifted| if is_shifted { count } else { 1 });
    (0..columns * rows)
        .map(move |index| DVec2::new((index % columns).into(), (index / columns).into()) / f64::from(count))
}

/// Tries each shift of a terrace's grid, and returns the fits at the shift that scores best over all its houses.
fn fit_terrace(targets: &[FitTarget], built: &OccupiedGround) -> Vec<Option<Fit>> {
    let built_nearby: Vec<Vec<OrientedRect>> =
        targets.iter().map(|target| built.within(target.surroundings().extent()).collect()).collect();
    let try_shift = |terrace_shift: TerraceShift| {
        let mut total_score = 0.0;
        let mut fits = Vec::new();
        let mut terrace_ground = Vec::<OrientedRect>::new();
        for (target, built) in targets.iter().zip(&built_nearby) {
            let beside = terrace_ground.iter().filter(|rect| rect.overlaps(target.surroundings()));
            let taken = Vec::from_iter(built.iter().chain(beside).copied());
            let (score, mut fit) = target.best_fit(terrace_shift, &taken).unzip();
            total_score += score.unwrap_or(LOST_HOUSE_SCORE);
            if let Some(fit) = &mut fit {
                terrace_ground.extend(fit.footprint(target.square_size));
                fit.overlap = target.overlap(fit);
                total_score += if fit.overlap >= CLOSE_OVERLAP { CLOSE_FIT_BONUS } else { 0.0 };
            }
            fits.push(fit);
        }
        (total_score, fits)
    };
    let tied_axes = targets.iter().fold(BVec2::FALSE, |axes, target| axes | target.tied_axes);
    let best_of = |shifts: Vec<TerraceShift>| {
        let trials = parallel::map(shifts, |shift| (shift, try_shift(shift)));
        trials.into_iter().max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0)).expect("a shift is tried")
    };
    // The two shifts hardly affect each other, so they are sought one after the other.
    let of_grid = shifts(tied_axes, if tied_axes.all() { 2 * SHIFTS } else { TERRACE_SHIFTS });
    let (grid, (_, fits)) = best_of(of_grid.map(|of_grid| TerraceShift { of_grid, of_fronts: 0.0 }).collect());
    if !targets.iter().any(|target| target.tied_axes.any() && !target.fronts.is_empty()) {
        return fits;
    }
    let (_, (_, fits)) = best_of(FRONT_SHIFTS.map(|of_fronts| TerraceShift { of_fronts, ..grid }).into());
    fits
}

impl Fit {
    /// The ground that each wing covers.
    pub fn footprint(&self, square_size: f64) -> impl Iterator<Item = OrientedRect> {
        self.wings.iter().map(move |&wing| self.pose.grid_rect(wing, square_size))
    }

    /// The same squares, counted from the house's north-west corner, and with the widest wing first.
    fn normalised(self, square_size: f64) -> Self {
        let first = self.wings.iter().copied().reduce(Rect::joined).map_or(Square::new(0, 0), |bounds| bounds.min);
        let moved = |square: Square| Square::new(square.x - first.x, square.z - first.z);
        let wings = self.wings.iter().map(|wing| Rect { min: moved(wing.min), max: moved(wing.max) }).collect();
        let origin = self.pose.to_world(DVec2::new(first.x.into(), first.z.into()) * square_size);
        Self { pose: self.pose.at(origin), wings: widest_first(wings), ..self }
    }
}
