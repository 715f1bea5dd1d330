//! The plans' areas, found by their place.

use glam::DVec2;

use crate::input::kit::{GRASS, WATER};
use crate::input::plan::Area;
use crate::stages::ground::plan::Cover;
use crate::support::geometry::{BucketGrid, Extent, is_inside, ring_edges, split_segment};
use crate::support::outdoors::Outline;

/// The side of the buckets that areas are found by, in metres. It is large, since one area may cover a whole town.
const BUCKET_SIZE: f64 = 256.0;
/// The greatest length of one piece of a strip, in metres.
const PIECE_LENGTH: f64 = 64.0;

/// An area, or one straight piece of a strip.
struct Piece {
    /// The index of the area in the plans.
    area: usize,
    cover: Cover,
    /// The piece's size in square centimetres. Where pieces overlap, the smaller lies on top.
    size: u64,
}

pub struct Areas(BucketGrid<Piece>);

impl Areas {
    pub fn new(areas: &[Area]) -> Self {
        let mut pieces = BucketGrid::new(BUCKET_SIZE);
        for (index, area) in areas.iter().enumerate() {
            let shapes = match area.width {
                None => vec![area.rings.clone()],
                Some(width) => {
                    let segments = area.rings[0].array_windows().flat_map(|&ends| split_segment(ends, PIECE_LENGTH));
                    let strips = segments.filter_map(|ends| Outline::round_strip(ends, width / 2.0));
                    strips.map(|strip| vec![strip.corners().to_vec()]).collect()
                }
            };
            for rings in shapes {
                let doubled: f64 = ring_edges(&rings[0]).map(|[from, to]| from.perp_dot(to)).sum();
                let extent = Extent::around(rings[0].iter().copied());
                let cover = Cover { surface: area.surface.clone(), rings };
                pieces.add(extent, Piece { area: index, cover, size: (doubled.abs() * 5e3) as u64 });
            }
        }
        Self(pieces)
    }

    fn top_at(&self, point: DVec2) -> Option<&Piece> {
        let holds = |piece: &&Piece| piece.cover.rings.iter().filter(|ring| is_inside(ring, point)).count() % 2 == 1;
        self.0.within(Extent::around([point])).filter(holds).min_by_key(|piece| (piece.size, piece.area))
    }

    /// The index of the area that shows at a point.
    pub fn at(&self, point: DVec2) -> Option<usize> {
        self.top_at(point).map(|piece| piece.area)
    }

    pub fn is_water(&self, point: DVec2) -> bool {
        self.top_at(point).is_some_and(|piece| piece.cover.surface == WATER)
    }

    /// What covers the ground within an extent, from the top down. Grass that lies over nothing else is left out.
    pub fn covers_within(&self, extent: Extent) -> Vec<Cover> {
        let mut pieces = Vec::from_iter(self.0.within(extent));
        pieces.sort_by_cached_key(|piece| (piece.size, piece.area));
        let shown = pieces.iter().rposition(|piece| piece.cover.surface != GRASS).map_or(0, |last| last + 1);
        pieces[..shown].iter().map(|piece| piece.cover.clone()).collect()
    }
}
