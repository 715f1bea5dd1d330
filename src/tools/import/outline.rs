//! A building's outline: its area, what lies inside it, and the way that its walls run.

use glam::{DVec2, UVec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::clip;
use super::feature::Line;
use crate::support::geometry::{Extent, nearest_on_segment, ring_edges};
use crate::support::grid::{self, Rect};
use crate::support::sorted::{SortedSet, StableSort};
use crate::tools::town_plans::placement::Pose;

/// The most bands that an outline is cut into to measure its area.
const MAX_BANDS: usize = 500;
/// The number of samples along each side of an outline's extent, when it is compared with another outline.
const SAMPLES_PER_SIDE: u32 = 16;
/// The number of an outline's longest walls that are tried as its bearing.
const BEARING_CANDIDATES: usize = 32;
/// Walls within this many degrees of a bearing count toward it.
const ALIGNMENT_TOLERANCE: f64 = 3.0;

/// A polygon in x and z. Its rings may be wound either way, and may be closed or open. The even-odd rule decides what
/// is inside.
#[derive(Clone)]
pub struct Outline {
    rings: Vec<Line>,
    pub extent: Extent,
    /// The area in square metres, without any courtyards.
    pub area: f64,
}

impl Outline {
    pub fn new(rings: Vec<Line>) -> Self {
        let outline = Self { extent: Extent::around(rings.iter().flatten().copied()), rings, area: 0.0 };
        Self { area: outline.measure_area(), ..outline }
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        self.rings.iter().flat_map(|ring| ring_edges(ring))
    }

    /// The ground that this outline and another cover together.
    pub fn joined(&self, other: &Self) -> Self {
        Self::new(self.overlay(&other.rings, OverlayRule::Union).concat())
    }

    /// The separate pieces of this outline that lie within a ring.
    pub fn pieces_within(&self, ring: Line) -> Vec<Self> {
        self.overlay(&[ring], OverlayRule::Intersect).into_iter().map(Self::new).collect()
    }

    /// The rings of each polygon that a boolean operation gives.
    fn overlay(&self, other: &[Line], rule: OverlayRule) -> Vec<Vec<Line>> {
        let arrays = |ring: &Line| Vec::from_iter(ring.iter().map(DVec2::to_array));
        let [subject, clip] = [&self.rings[..], other].map(|rings| Vec::from_iter(rings.iter().map(arrays)));
        let line = |ring: Vec<[f64; 2]>| Line::from_iter(ring.into_iter().map(DVec2::from));
        let polygons = subject.overlay(&clip, rule, FillRule::EvenOdd);
        polygons.into_iter().map(|rings| rings.into_iter().map(line).collect()).collect()
    }

    /// The distance from a point to the nearest wall.
    pub fn distance_to_walls(&self, point: DVec2) -> f64 {
        self.edges().map(|wall| nearest_on_segment(wall, point).distance(point)).fold(f64::INFINITY, f64::min)
    }

    /// The same outline, in the coordinates of another frame.
    pub fn in_frame(&self, frame: Pose) -> Self {
        let rings: Vec<Line> =
            self.rings.iter().map(|ring| ring.iter().map(|&point| frame.to_local(point)).collect()).collect();
        Self { extent: Extent::around(rings.iter().flatten().copied()), rings, area: self.area }
    }

    /// The x of each point where the outline crosses the east-west line at `z`, in no particular order.
    pub fn crossings(&self, z: f64) -> impl Iterator<Item = f64> {
        let crossed = self.edges().filter(move |[a, b]| (a.y > z) != (b.y > z));
        crossed.map(move |[a, b]| a.x + (b.x - a.x) * (z - a.y) / (b.y - a.y))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.crossings(point.y).filter(|&x| x > point.x).count() % 2 == 1
    }

    /// Sums the area over east-west bands between the corners. This works whatever the order of the rings, and even if
    /// they cross.
    fn measure_area(&self) -> f64 {
        let mut corners: Vec<f64> = self.rings.iter().flatten().map(|corner| corner.y).collect();
        corners.sort_by(f64::total_cmp);
        let step = corners.len().div_ceil(MAX_BANDS).max(1);
        let band_edges: Vec<f64> = corners.iter().step_by(step).chain(corners.last()).copied().collect();
        let width_at = |z: f64| {
            let mut crossings: Vec<f64> = self.crossings(z).collect();
            crossings.sort_by(f64::total_cmp);
            crossings.as_chunks().0.iter().map(|[from, to]| to - from).sum::<f64>()
        };
        let band_area = |&[north, south]: &[f64; 2]| {
            let depth = south - north;
            (width_at(north + depth / 4.0) + width_at(south - depth / 4.0)) * depth / 2.0
        };
        band_edges.array_windows().map(band_area).sum()
    }

    /// The intersection of this outline and some rectangles of a grid, over their union.
    pub fn overlap(&self, rects: &[Rect], square_size: f64) -> f64 {
        let squares = SortedSet::from_iter(rects.iter().flat_map(|rect| rect.squares()));
        let area_within = |rect: Rect| {
            let [min, max] = rect.corners().map(|corner| corner.as_dvec2() * square_size);
            Self::new(self.rings.iter().map(|ring| clip::ring_within(ring, Extent { min, max })).collect()).area
        };
        let shared: f64 = grid::rectangles(&Vec::from_iter(squares.iter().copied())).into_iter().map(area_within).sum();
        shared / (self.area + squares.len() as f64 * square_size * square_size - shared)
    }

    /// Estimates the share of this outline that is inside another, from a grid of samples.
    pub fn share_inside(&self, other: &Self) -> f64 {
        let sample = |index: u32| {
            let cell = UVec2::new(index % SAMPLES_PER_SIDE, index / SAMPLES_PER_SIDE);
            self.extent.min + (cell.as_dvec2() + 0.5) / f64::from(SAMPLES_PER_SIDE) * self.extent.size()
        };
        let samples: Vec<DVec2> =
            (0..SAMPLES_PER_SIDE * SAMPLES_PER_SIDE).map(sample).filter(|&point| self.contains(point)).collect();
        samples.iter().filter(|&&point| other.contains(point)).count() as f64 / samples.len().max(1) as f64
    }

    /// The bearing that the greatest length of the outline's walls has.
    pub fn bearing(&self) -> Bearing {
        let mut walls: Vec<Bearing> = self.edges().filter(|[a, b]| a != b).map(Bearing::of_wall).collect();
        walls.stable_sort_by(|a, b| b.0.length().total_cmp(&a.0.length()));
        let sum_of_aligned = |candidate: &Bearing| -> Bearing {
            walls.iter().copied().filter(|wall| wall.is_within(*candidate, ALIGNMENT_TOLERANCE)).sum()
        };
        let sums = walls.iter().take(BEARING_CANDIDATES).map(sum_of_aligned);
        sums.max_by_key(|sum| sum.0.length().to_bits()).unwrap_or(Bearing(DVec2::X))
    }
}

/// The way that some walls run, ignoring quarter turns.
///
/// The vector's angle is four times the walls' angle, so all four sides of a rectangle have the same bearing and can be
/// summed. The vector's length is the walls' length in metres.
#[derive(Clone, Copy)]
pub struct Bearing(DVec2);

impl Bearing {
    pub fn of_wall([from, to]: [DVec2; 2]) -> Self {
        let direction = (to - from).normalize();
        let doubled = direction.rotate(direction);
        Self(doubled.rotate(doubled) * from.distance(to))
    }

    pub fn is_within(self, other: Self, degrees: f64) -> bool {
        self.0.normalize().dot(other.0.normalize()) >= libm::cos(4.0 * degrees.to_radians())
    }

    /// A frame whose axes run along the walls.
    pub fn pose(self) -> Pose {
        Pose::turned(libm::atan2(-self.0.y, self.0.x).to_degrees() / 4.0)
    }
}

impl std::iter::Sum for Bearing {
    fn sum<I: Iterator<Item = Self>>(bearings: I) -> Self {
        Self(bearings.map(|bearing| bearing.0).sum())
    }
}
