//! A town's streets, squares and paths, found by their place.

use glam::DVec2;

use super::lots::Lot;
use crate::format::json::tile::WayKind;
use crate::input::plan::{Street, is_paved};
use crate::stages::ground::plan::Way;
use crate::support::geometry::{BucketGrid, Extent, is_inside, nearest_on_segment, split_segment};
use crate::support::outdoors::Outline;
use crate::support::sorted::SortedSet;

/// The greatest length of a [`WayPart`], in metres.
const PART_LENGTH: f64 = 16.0;
/// The ground in front of a wall is paved if a paved street is no more metres away than this.
const MAX_PAVEMENT_DEPTH: f64 = 2.6;
/// How far a pavement reaches past the ends of its wall, and into its street, in metres.
const PAVEMENT_OVERLAP: f64 = 0.8;

/// A short straight piece of a way.
pub struct WayPart {
    /// The index of the way.
    pub way: usize,
    /// The index of the way's segment that this is a piece of.
    segment: usize,
    pub ends: [DVec2; 2],
    pub half_width: f64,
}

impl WayPart {
    /// The distance from a point to the part's edge. It is negative on the way.
    pub fn distance(&self, point: DVec2) -> f64 {
        nearest_on_segment(self.ends, point).distance(point) - self.half_width
    }

    /// Whether any of an outline lies on the part.
    pub fn overlaps(&self, outline: &Outline) -> bool {
        outline.crossing(self.ends).is_some()
            || self.ends.iter().any(|&end| outline.distance(end) < self.half_width)
            || outline.corners().iter().any(|&corner| self.distance(corner) < 0.0)
    }
}

#[derive(Default)]
pub struct Ways {
    all: Vec<Way>,
    pub parts: BucketGrid<WayPart>,
    /// The indices of the ways that are squares.
    squares: BucketGrid<usize>,
}

impl Ways {
    pub fn of_streets(streets: &[Street]) -> Self {
        let mut ways = Self::default();
        for Street { name, points, width, surface, is_area, is_steps, .. } in streets.iter().cloned() {
            ways.add(Way {
                kind: if is_area { WayKind::Square } else { WayKind::Street },
                name,
                width,
                surface,
                is_steps,
                points,
            });
        }
        ways
    }

    pub fn add(&mut self, way: Way) {
        let half_width = way.width / 2.0;
        for (segment, whole) in way.segments().enumerate() {
            for ends in split_segment(whole, PART_LENGTH) {
                let part = WayPart { way: self.all.len(), segment, ends, half_width };
                self.parts.add(Extent::around(ends).grown(half_width), part);
            }
        }
        if way.kind == WayKind::Square {
            self.squares.add(Extent::around(way.points.iter().copied()), self.all.len());
        }
        self.all.push(way);
    }

    pub fn all(&self) -> &[Way] {
        &self.all
    }

    pub fn is_in_square(&self, point: DVec2) -> bool {
        self.squares.find(Extent::around([point]), &|&square| is_inside(&self.all[square].points, point)).is_some()
    }

    /// The part whose edge is nearest to a point, if any is within `max_distance` metres.
    pub fn nearest(&self, point: DVec2, max_distance: f64) -> Option<&WayPart> {
        // Most points have a way close by, so the search starts small.
        [max_distance / 16.0, max_distance / 4.0, max_distance].into_iter().find_map(|radius| {
            let near = self.parts.within(Extent::around([point]).grown(radius));
            let nearest = near.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
            nearest.filter(|part| part.distance(point) <= radius)
        })
    }

    /// The runs of the ways' segments that reach into an extent. A square comes whole. They are in an order that no
    /// change elsewhere in the town affects.
    pub fn parts_within(&self, extent: Extent) -> Vec<Way> {
        let mut segments: SortedSet<(usize, usize)> =
            self.parts.within(extent).map(|part| (part.way, part.segment)).collect();
        let with_edges = segments.iter().map(|&(way, _)| way).filter(|&way| self.all[way].kind == WayKind::Square);
        let squares: SortedSet<usize> = with_edges.chain(self.squares.within(extent).copied()).collect();
        segments.retain(|(way, _)| !squares.contains(way));

        let mut runs: Vec<Way> = squares.into_iter().map(|square| self.all[square].clone()).collect();
        let segments = Vec::from_iter(segments);
        for run in segments.chunk_by(|a, b| (a.0, a.1 + 1) == *b) {
            let (way, first) = run[0];
            let way = &self.all[way];
            let points = way.points[first..=first + run.len()].to_vec();
            runs.push(Way { points, name: way.name.clone(), surface: way.surface.clone(), ..*way });
        }
        runs.sort_by_cached_key(|way| {
            (way.kind, Vec::from_iter(way.points.iter().map(|point| point.to_array().map(f64::to_bits))))
        });
        runs
    }

    /// The paving between a house's facades and the paved streets that run close in front of them.
    pub fn pavements(&self, lot: &Lot) -> Vec<Outline> {
        let mut pavements = Vec::new();
        for facade in lot.facades.iter().filter(|_| !self.all.is_empty()) {
            let half = facade.length / 2.0;
            let depth_at = |x: f64| {
                let wall = facade.stand.to_world(DVec2::X * x);
                let street =
                    self.nearest(wall, MAX_PAVEMENT_DEPTH).filter(|part| is_paved(&self.all[part.way].surface))?;
                let toward =
                    (nearest_on_segment(street.ends, wall) - wall).normalize_or_zero().dot(facade.stand.facing);
                (toward > 0.7).then(|| street.distance(wall).max(0.0) / toward + PAVEMENT_OVERLAP)
            };
            let depths = [-half, 0.0, half].map(depth_at);
            if let (Some(_), Some(depth)) = (depths[1], depths.into_iter().flatten().reduce(f64::max)) {
                let corners = [DVec2::new(-half - PAVEMENT_OVERLAP, -0.1), DVec2::new(half + PAVEMENT_OVERLAP, depth)];
                pavements.extend(Outline::new(facade.stand.corners(corners)));
            }
        }
        pavements
    }
}
