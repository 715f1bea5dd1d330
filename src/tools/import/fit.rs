//! Lays the grid over each outline, at the angle and the shift where its squares fit best.
//!
//! The houses of a terrace share one grid across their shared walls, so that they touch exactly. Each house may still
//! slide along those walls, and does so until a line of its grid is on its street front.

use glam::{BVec2, DVec2};

use super::coverage::CoverageTable;
use super::fronts::{self, Front, MAX_MISS, StreetWall};
use super::outline::{Bearing, Outline};
use super::roads::Roads;
use super::terraces::{self, SharedWall};
use super::wings::{SquareGains, widest_first};
use crate::support::geometry::{BucketGrid, Extent, nearest_on_segment};
use crate::support::grid::{Axis, Rect, Side, Square};
use crate::support::limits::plan::MAX_HOUSE_SIDE;
use crate::support::parallel;
use crate::tools::town_plans::placement::{OccupiedGround, OrientedRect, Pose};

/// Taking a square raises the overlap if more than about this share of the square is inside the outline.
const BREAK_EVEN_SHARE: f64 = 0.46;
/// A square with less than this share inside the outline is never taken.
const MIN_SHARE_INSIDE: f64 = 0.15;
/// The least overlap that is worth a house, where other buildings have taken the rest of its outline.
const MIN_REMNANT_OVERLAP: f64 = 0.1;
/// The number of shifts of the grid that are tried along each axis, within one square.
const SHIFTS: u32 = 8;
/// The number of shifts that are tried for a terrace whose houses share their grid along only one axis.
const TERRACE_SHIFTS: u32 = 64;
/// The number of shifts that are tried along each axis for a large outline, where the shift matters little.
const LARGE_OUTLINE_SHIFTS: u32 = 4;
/// An outline of more squares than this counts as large.
const LARGE_OUTLINE_SQUARES: f64 = 300.0;
/// A shared wall ties two grids along an axis if the wall's normal has a greater component than this on that axis.
const MIN_NORMAL_COMPONENT: f64 = 0.9;
/// The score of a house that does not fit at all. Losing a house costs more than just its overlap.
const LOST_HOUSE_SCORE: f64 = -1.0;
/// A house that overlaps its outline by this much passes for the mapped one. No shift fits every house of a terrace, so
/// each house that does adds [`CLOSE_FIT_BONUS`] to the terrace's score.
const CLOSE_OVERLAP: f64 = 0.85;
const CLOSE_FIT_BONUS: f64 = 0.25;
/// The number of entries of a coverage table along one square, and that for a large outline.
const TABLE_STEPS: f64 = 24.0;
const LARGE_OUTLINE_TABLE_STEPS: f64 = 8.0;
/// The score that a fit loses for each metre that it lies off its outline's middle. It only breaks ties.
const OFF_CENTRE_PENALTY: f64 = 1e-3;

/// How far a house may stand in front of its mapped front or behind it, in metres, to fit better. A terrace moves as one.
const FRONT_SHIFTS: [f64; 7] = [0.0, -0.15, 0.15, -0.3, 0.3, -0.45, 0.45];
/// The score that a fit loses if a front is off the line.
const FRONT_PENALTY: f64 = 0.4;
/// The same, for a second front that is farther from its road than the main one is.
const SIDE_PENALTY: f64 = 0.008;
/// The score that a fit loses for each metre that a front is from the line, while it is still near enough.
const OFF_LINE_PENALTY: f64 = 4e-3;
/// A square in front of a street wall, or on a road, is taken only if this share of it is inside the outline.
const MIN_SHARE_TOWARD_STREET: f64 = 0.6;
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

/// One outline that is ready to be fitted. Its coordinates are in the frame of its terrace.
struct FitTarget {
    outline: Outline,
    /// The part of the outline's extent that the house may cover.
    window: Extent,
    /// Whether the window leaves out the ends of the outline.
    is_cut: bool,
    middle: DVec2,
    area: f64,
    coverage: CoverageTable,
    /// The coverage of the neighbours that are fitted before this outline.
    earlier_neighbours: CoverageTable,
    /// The coverage of the neighbours that are fitted after this outline.
    later_neighbours: CoverageTable,
    /// The axes along which the house must keep to its terrace's grid.
    tied_axes: BVec2,
    /// The main front, and then any second one.
    fronts: Vec<Front>,
    /// The middles of the roads nearby.
    roads: Vec<OrientedRect>,
    /// The index of the terrace's first outline.
    terrace: usize,
    /// The frame of the terrace.
    frame: Pose,
    square_size: f64,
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
            let on_ground = roads
                .within(outlines[index].extent.grown(square_size))
                .into_iter()
                .filter(|road| !road.tags.is_passage && !road.tags.is_area);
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

impl FitTarget {
    /// `earlier` and `later` are the neighbours that are fitted before and after this outline.
    fn new(outline: &Outline, earlier: &[Outline], later: &[Outline], frame: Pose, square_size: f64) -> Self {
        // An outline that is too long for one house keeps only its middle.
        let full_half_size = outline.extent.size() / 2.0;
        let half_size = full_half_size.min(DVec2::splat(f64::from(MAX_HOUSE_SIDE - 2) * square_size / 2.0));
        let middle = outline.extent.middle();
        let window = Extent { min: middle - half_size, max: middle + half_size };
        let is_large = window.size().element_product() > LARGE_OUTLINE_SQUARES * square_size * square_size;
        let spacing = square_size / if is_large { LARGE_OUTLINE_TABLE_STEPS } else { TABLE_STEPS };
        let coverage = |outlines| CoverageTable::new(outlines, window.grown(square_size), spacing);
        Self {
            outline: outline.clone(),
            window,
            is_cut: half_size != full_half_size,
            middle,
            area: outline.area,
            coverage: coverage(std::slice::from_ref(outline)),
            earlier_neighbours: coverage(earlier),
            later_neighbours: coverage(later),
            tied_axes: BVec2::FALSE,
            fronts: Vec::new(),
            roads: Vec::new(),
            terrace: 0,
            frame,
            square_size,
        }
    }

    /// Gives the target its fronts. A house must be free to slide toward its main front, so at the end of a terrace that is
    /// the front which its neighbours have too. A house that is tied both ways leaves the terrace's grid instead.
    fn with_fronts(mut self, mut fronts: Vec<Front>) -> Self {
        if self.tied_axes.all() {
            if let Some(main) = fronts.first() {
                self.tied_axes.set(main.axis(), false);
            }
        } else {
            fronts.sort_by_key(|front| self.tied_axes.test(front.axis()));
        }
        Self { fronts, ..self }
    }

    /// The places along one axis that a line of the grid is tried at.
    fn grid_lines(&self, axis: usize, terrace_shift: TerraceShift) -> Vec<f64> {
        let is_large = self.area > LARGE_OUTLINE_SQUARES * self.square_size * self.square_size;
        let rank = self.fronts.iter().position(|front| front.axis() == axis);
        let front = rank.map(|rank| self.fronts[rank]);
        let on_front = |shift: &f64| Some(front?.line + shift * f64::from(front?.side.direction().element_sum()));
        // Shifts count from the window's corner, so that a grid flush with the outline is tried.
        let count = if is_large { LARGE_OUTLINE_SHIFTS } else { SHIFTS };
        let anywhere =
            (0..count).map(|step| self.window.min[axis] + self.square_size * f64::from(step) / f64::from(count));
        match rank {
            _ if self.tied_axes.test(axis) => vec![terrace_shift.of_grid[axis] * self.square_size],
            Some(0) if self.tied_axes.any() => Vec::from_iter(on_front(&terrace_shift.of_fronts)),
            Some(0) => {
                FRONT_SHIFTS[..if is_large { 1 } else { FRONT_SHIFTS.len() }].iter().filter_map(on_front).collect()
            }
            _ => anywhere.chain(on_front(&0.0)).collect(),
        }
    }

    /// The distance from a front to the nearest wall that faces its way, of `wings` on a grid that starts at `corner`.
    fn miss(&self, front: Front, wings: &[Rect], corner: DVec2) -> f64 {
        let is_built = |square: Square| wings.iter().any(|wing| wing.contains(square));
        let walls =
            wings.iter().flat_map(|wing| wing.row_beyond(front.side).squares()).filter(|&square| !is_built(square));
        let distance = |outside: Square| {
            let middle = corner + outside.edge(front.side.opposite()).middle().as_dvec2() * self.square_size;
            let half = front.side.next().direction().as_dvec2() * self.square_size / 2.0;
            nearest_on_segment([middle - half, middle + half], front.middle).distance(front.middle)
        };
        walls.map(distance).fold(f64::INFINITY, f64::min)
    }

    /// The exact overlap of a fit, of which the search has only an estimate.
    fn overlap(&self, fit: &Fit) -> f64 {
        self.outline
            .in_frame(Pose::turned(0.0).at(self.frame.to_local(fit.pose.origin)))
            .overlap(&fit.wings, self.square_size)
    }

    /// All the ground that the house could cover, at any shift.
    fn surroundings(&self) -> OrientedRect {
        self.frame.rect_between(self.window.min, self.window.max).grown(self.square_size)
    }

    /// The best fit that keeps to the terrace's grid and avoids the `taken` ground, with its score.
    fn best_fit(&self, terrace_shift: TerraceShift, taken: &[OrientedRect]) -> Option<(f64, Fit)> {
        let square_size = self.square_size;
        let terrace_axis = match (self.tied_axes.x, self.tied_axes.y) {
            (true, false) => Some(Axis::X),
            (false, true) => Some(Axis::Z),
            _ => None,
        };
        let try_grid = |grid_point: DVec2| {
            let corner = grid_point + ((self.window.min - grid_point) / square_size).floor() * square_size;
            let cover = self.gains(corner, taken).cover()?;
            let is_worth_a_house = cover.overlap >= MIN_REMNANT_OVERLAP || taken.is_empty();
            if !is_worth_a_house {
                return None;
            }
            let [min, max] = cover.wings.iter().copied().reduce(Rect::joined)?.corners();
            let off_centre = (corner + min.midpoint(max).as_dvec2() * square_size).distance(self.middle);
            let mut score = cover.score() - OFF_CENTRE_PENALTY * off_centre;
            let mut front_miss: f64 = 0.0;
            for &front in &self.fronts {
                let miss = self.miss(front, &cover.wings, corner);
                let is_side = front.distance > self.fronts[0].distance;
                front_miss = front_miss.max(if is_side { 0.0 } else { miss });
                score -= match (miss > MAX_MISS, is_side) {
                    (false, _) => OFF_LINE_PENALTY * miss,
                    (true, true) => SIDE_PENALTY,
                    (true, false) => FRONT_PENALTY,
                };
            }
            let fit = Fit {
                pose: self.frame.at(self.frame.to_world(corner)),
                wings: cover.wings,
                overlap: cover.overlap,
                terrace_axis,
                is_cut: self.is_cut,
                terrace: self.terrace,
                front: self.fronts.first().map(|front| front.side),
                front_miss,
            };
            Some((score, fit))
        };
        let [columns, rows] = [0, 1].map(|axis| self.grid_lines(axis, terrace_shift));
        let grid_points = rows.iter().flat_map(|&z| columns.iter().map(move |&x| DVec2::new(x, z)));
        grid_points.filter_map(try_grid).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// What the house would gain from each square of a grid that starts at `corner`.
    fn gains(&self, corner: DVec2, taken: &[OrientedRect]) -> SquareGains {
        let square_size = self.square_size;
        let square_area = square_size * square_size;
        let [width, depth] = ((self.window.max - corner) / square_size).ceil().max(DVec2::ONE).as_uvec2().to_array();
        let share_and_gain = |index: u32| {
            let min = corner + DVec2::new((index % width).into(), (index / width).into()) * square_size;
            let extent = Extent { min, max: min + square_size };
            let ground = self.frame.rect_between(extent.min, extent.max);
            let inside = self.coverage.area_within(extent) / square_area;
            let is_toward_street = || {
                let is_in_front = |front: &Front| {
                    front.depth_of(extent.middle()) > 0.0
                        && (extent.middle() - front.middle)[1 - front.axis()].abs() < square_size
                };
                self.fronts.first().is_some_and(is_in_front) || self.roads.iter().any(|road| road.overlaps(ground))
            };
            if inside < MIN_SHARE_INSIDE
                || (inside < MIN_SHARE_TOWARD_STREET && is_toward_street())
                || taken.iter().any(|other| other.overlaps(ground))
            {
                return (inside, f64::NEG_INFINITY);
            }
            // A square on a shared wall goes to the house that has more of it. If the earlier house leaves the square,
            // the later house takes it more readily, so that no gap stays between them.
            let [earlier, later] = [&self.earlier_neighbours, &self.later_neighbours]
                .map(|neighbours| (neighbours.area_within(extent) / square_area).min(1.0 - inside));
            (inside, inside - (BREAK_EVEN_SHARE * (1.0 - earlier)).max(later))
        };
        let (inside, gains) = (0..width * depth).map(share_and_gain).unzip();
        SquareGains { width: width as usize, inside, gains, outline_area: self.area / square_area }
    }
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
