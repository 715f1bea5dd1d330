//! Finds the squares that fit one outline best, on the grids that its terrace and its street front allow.

use glam::{BVec2, DVec2};

use super::{FRONT_SHIFTS, Fit, SHIFTS, TerraceShift};
use crate::support::geometry::{Extent, nearest_on_segment};
use crate::support::grid::{Axis, Rect, Square};
use crate::support::limits::plan::MAX_HOUSE_SIDE;
use crate::tools::import::coverage::CoverageTable;
use crate::tools::import::fronts::{Front, MAX_MISS};
use crate::tools::import::outline::Outline;
use crate::tools::import::wings::SquareGains;
use crate::tools::town_plans::placement::{OrientedRect, Pose};

/// Taking a square raises the overlap if more than about this share of the square is inside the outline.
const BREAK_EVEN_SHARE: f64 = 0.46;
/// A square with less than this share inside the outline is never taken.
const MIN_SHARE_INSIDE: f64 = 0.15;
/// The least overlap that is worth a house, where other buildings have taken the rest of its outline.
const MIN_REMNANT_OVERLAP: f64 = 0.1;
/// The number of shifts that are tried along each axis for a large outline, where the shift matters little.
const LARGE_OUTLINE_SHIFTS: u32 = 4;
/// An outline of more squares than this counts as large.
const LARGE_OUTLINE_SQUARES: f64 = 300.0;
/// The number of entries of a coverage table along one square, and that for a large outline.
const TABLE_STEPS: f64 = 24.0;
const LARGE_OUTLINE_TABLE_STEPS: f64 = 8.0;
/// The score that a fit loses for each metre that it lies off its outline's middle. It only breaks ties.
const OFF_CENTRE_PENALTY: f64 = 1e-3;
/// The score that a fit loses if a front is off the line.
const FRONT_PENALTY: f64 = 0.4;
/// The same, for a second front that is farther from its road than the main one is.
const SIDE_PENALTY: f64 = 0.008;
/// The score that a fit loses for each metre that a front is from the line, while it is still near enough.
const OFF_LINE_PENALTY: f64 = 4e-3;
/// A square in front of a street wall, or on a road, is taken only if this share of it is inside the outline.
const MIN_SHARE_TOWARD_STREET: f64 = 0.6;

/// One outline that is ready to be fitted. Its coordinates are in the frame of its terrace.
pub struct FitTarget {
    pub outline: Outline,
    /// The part of the outline's extent that the house may cover.
    pub window: Extent,
    /// Whether the window leaves out the ends of the outline.
    pub is_cut: bool,
    pub middle: DVec2,
    pub coverage: CoverageTable,
    /// The coverage of the neighbours that are fitted before this outline.
    pub earlier_neighbours: CoverageTable,
    /// The coverage of the neighbours that are fitted after this outline.
    pub later_neighbours: CoverageTable,
    /// The axes along which the house must keep to its terrace's grid.
    pub tied_axes: BVec2,
    /// The main front, and then any second one.
    pub fronts: Vec<Front>,
    /// The middles of the roads nearby.
    pub roads: Vec<OrientedRect>,
    /// The index of the terrace's first outline.
    pub terrace: usize,
    /// The frame of the terrace.
    pub frame: Pose,
    pub square_size: f64,
}

impl FitTarget {
    /// `earlier` and `later` are the neighbours that are fitted before and after this outline.
    pub fn new(outline: &Outline, earlier: &[Outline], later: &[Outline], frame: Pose, square_size: f64) -> Self {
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
    pub fn with_fronts(mut self, mut fronts: Vec<Front>) -> Self {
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
        let is_large = self.outline.area > LARGE_OUTLINE_SQUARES * self.square_size * self.square_size;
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
    pub fn overlap(&self, fit: &Fit) -> f64 {
        self.outline
            .in_frame(Pose::turned(0.0).at(self.frame.to_local(fit.pose.origin)))
            .overlap(&fit.wings, self.square_size)
    }

    /// All the ground that the house could cover, at any shift.
    pub fn surroundings(&self) -> OrientedRect {
        self.frame.rect_between(self.window.min, self.window.max).grown(self.square_size)
    }

    /// The best fit that keeps to the terrace's grid and avoids the `taken` ground, with its score.
    pub(super) fn best_fit(&self, terrace_shift: TerraceShift, taken: &[OrientedRect]) -> Option<(f64, Fit)> {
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
        SquareGains { width: width as usize, inside, gains, outline_area: self.outline.area / square_area }
    }
}
