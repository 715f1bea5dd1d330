//! A building's outline, and how much of any rectangle it covers.

use glam::{DVec2, UVec2};

use super::geojson::Line;
use crate::support::geometry::Extent;
use crate::tools::town_plans::plots::Pose;

/// Lines along which each row of a shadow is measured.
const SCANS: u32 = 4;
/// That an area is summed over.
const MOST_BANDS: usize = 500;
/// Along each side of an outline's extent, to compare it with another.
const PROBES: u32 = 16;
/// Walls within this many degrees of a bearing count toward it.
const ALIGNED: f64 = 3.0;

/// Rings of x and z, wound either way and closed or not. What is inside follows the even-odd rule.
pub struct Outline {
    rings: Vec<Line>,
    pub extent: Extent,
    /// Square metres, without its courtyards.
    pub area: f64,
}

impl Outline {
    pub fn new(rings: Vec<Line>) -> Self {
        let outline = Self { extent: Extent::around(rings.iter().flatten().copied()), rings, area: 0.0 };
        Self { area: outline.measure(), ..outline }
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        self.rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))).map(|(&a, &b)| [a, b])
    }

    pub fn seen_from(&self, pose: Pose) -> Self {
        let rings: Vec<Line> =
            self.rings.iter().map(|ring| ring.iter().map(|&point| pose.to_local(point)).collect()).collect();
        Self { extent: Extent::around(rings.iter().flatten().copied()), rings, area: self.area }
    }

    /// The x of each wall that a line from west to east crosses.
    fn crossings(&self, z: f64) -> impl Iterator<Item = f64> {
        let crossed = self.edges().filter(move |[a, b]| (a.y > z) != (b.y > z));
        crossed.map(move |[a, b]| a.x + (b.x - a.x) * (z - a.y) / (b.y - a.y))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.crossings(point.y).filter(|&x| x > point.x).count() % 2 == 1
    }

    /// In bands from corner to corner, so the rings may come in any order, and may cross.
    fn measure(&self) -> f64 {
        let mut corners: Vec<f64> = self.rings.iter().flatten().map(|corner| corner.y).collect();
        corners.sort_by(f64::total_cmp);
        let lines = corners.iter().step_by(corners.len().div_ceil(MOST_BANDS).max(1)).chain(corners.last());
        let width = |z: f64| {
            let mut crossings: Vec<f64> = self.crossings(z).collect();
            crossings.sort_by(f64::total_cmp);
            crossings.as_chunks().0.iter().map(|[from, to]| to - from).sum::<f64>()
        };
        let band = |[north, south]: &[&f64; 2]| {
            let depth = *south - *north;
            (width(*north + depth / 4.0) + width(*south - depth / 4.0)) * depth / 2.0
        };
        Vec::from_iter(lines).array_windows().map(band).sum()
    }

    /// Roughly how much of it is inside another.
    pub fn share_in(&self, other: &Self) -> f64 {
        let probes = (0..PROBES * PROBES)
            .map(|own| (UVec2::new(own % PROBES, own / PROBES).as_dvec2() + 0.5) / f64::from(PROBES));
        let inside: Vec<DVec2> = probes
            .map(|share| self.extent.min + share * self.extent.size())
            .filter(|&own| self.contains(own))
            .collect();
        inside.iter().filter(|&&own| other.contains(own)).count() as f64 / inside.len().max(1) as f64
    }

    /// The way that most of its walls run. Four times the angle makes one of all four sides.
    pub fn bearing(&self) -> Bearing {
        let walls = self.edges().filter(|[a, b]| a != b).map(|[a, b]| {
            let twice = (b - a).normalize().rotate((b - a).normalize());
            Bearing(twice.rotate(twice) * a.distance(b))
        });
        let mut walls: Vec<Bearing> = walls.collect();
        walls.sort_by(|a, b| b.0.length().total_cmp(&a.0.length()));
        let with = |wall: &Bearing| walls.iter().copied().filter(|own| own.is_within(*wall, ALIGNED)).sum::<Bearing>();
        walls.iter().take(32).map(with).max_by_key(|all| all.0.length().to_bits()).unwrap_or(Bearing(DVec2::X))
    }
}

/// A direction, to within a quarter turn, with the metres of wall that have it.
#[derive(Clone, Copy)]
pub struct Bearing(DVec2);

impl Bearing {
    pub fn is_within(self, other: Self, degrees: f64) -> bool {
        self.0.normalize().dot(other.0.normalize()) >= libm::cos(4.0 * degrees.to_radians())
    }

    pub fn pose(self) -> Pose {
        Pose::turned(libm::atan2(-self.0.y, self.0.x).to_degrees() / 4.0)
    }
}

impl std::iter::Sum for Bearing {
    fn sum<I: Iterator<Item = Self>>(bearings: I) -> Self {
        Self(bearings.map(|own| own.0).sum())
    }
}

/// Outlines as a table of summed areas.
pub struct Shadow {
    corner: DVec2,
    pitch: f64,
    /// Of the table, which has a row and a column of noughts.
    size: UVec2,
    sums: Vec<f64>,
}

impl Shadow {
    pub fn new<'a>(outlines: impl IntoIterator<Item = &'a Outline>, window: Extent, pitch: f64) -> Self {
        let size = (window.size() / pitch).ceil().as_uvec2() + 1;
        let (width, mut sums) = (size.x as usize, vec![0.0; size.element_product() as usize]);
        for outline in outlines {
            for scan in 0..(size.y - 1) * SCANS {
                let z = window.min.y + (f64::from(scan) + 0.5) * pitch / f64::from(SCANS);
                let mut crossings: Vec<f64> = outline.crossings(z).map(|x| (x - window.min.x) / pitch).collect();
                crossings.sort_by(f64::total_cmp);
                let row = &mut sums[(scan / SCANS + 1) as usize * width..][..width];
                for &[from, to] in crossings.as_chunks().0 {
                    // Each entry has the length that lies west of it.
                    let (from, to) = (from.max(0.0), to.max(0.0));
                    for (column, sum) in row.iter_mut().enumerate().skip(from as usize) {
                        *sum += ((column as f64).min(to) - from).max(0.0) * pitch * pitch / f64::from(SCANS);
                    }
                }
            }
        }
        (width..sums.len()).for_each(|index| sums[index] += sums[index - width]);
        Self { corner: window.min, pitch, size, sums }
    }

    /// Square metres north-west of a point.
    fn before(&self, point: DVec2) -> f64 {
        let at = ((point - self.corner) / self.pitch).clamp(DVec2::ZERO, (self.size - 1).as_dvec2());
        let low = at.as_uvec2().min(self.size - 2);
        let (share, sum) = (at - low.as_dvec2(), |x, z| self.sums[((low.y + z) * self.size.x + low.x + x) as usize]);
        let row = |z| sum(0, z) + (sum(1, z) - sum(0, z)) * share.x;
        row(0) + (row(1) - row(0)) * share.y
    }

    /// Square metres.
    pub fn within(&self, Extent { min, max }: Extent) -> f64 {
        self.before(max) + self.before(min) - self.before(min.with_x(max.x)) - self.before(max.with_x(min.x))
    }
}
