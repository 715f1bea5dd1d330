//! Divides a tile among its surfaces.

use glam::DVec2;

use super::shapes::{self, Area, Contour};
use crate::format::json::tile::WayKind;
use crate::input::kit::{EARTH, GRASS, KERB};
use crate::input::plan::{self, ASPHALT, PAVING};
use crate::stages::ground::plan::{TilePlan, Way};
use crate::support::outdoors::Outline;
use crate::support::sorted::{SortedMap, SortedSet};

/// The width of a kerb, in metres. It lies flush with the street, inside the street's width.
pub const KERB_WIDTH: f64 = 0.28;
/// The least width of a street that has kerbs, in metres.
const MIN_KERBED_WIDTH: f64 = 3.0;

/// One surface, and all the ground that it would cover if no other lay over it.
struct Layer<'p> {
    /// The `fits` of the surface's member, or `None` for the holes.
    surface: Option<&'p str>,
    contours: Vec<Contour>,
    area: Area,
}

/// The layers of a tile, from the top down. Grass lies under them all.
pub struct Regions<'p>(Vec<Layer<'p>>);

impl Way {
    pub(super) fn has_kerbs(&self) -> bool {
        self.kind != WayKind::Path && plan::is_paved(&self.surface) && self.width >= MIN_KERBED_WIDTH
    }
}

impl<'p> Regions<'p> {
    pub fn new(plan: &'p TilePlan) -> Self {
        let contour = |ring: &[DVec2]| shapes::contour(plan.id, ring);
        let cover = |is_wanted: &dyn Fn(&Way) -> bool, inset: f64| {
            let mut contours = Vec::new();
            for way in plan.ways.iter().filter(|way| is_wanted(way)) {
                let radius = way.width / 2.0 - if way.has_kerbs() { inset } else { 0.0 };
                let strips = way.segments().filter_map(|segment| Outline::round_strip(segment, radius));
                contours.extend(strips.map(|strip| contour(strip.corners())));
                contours.extend((way.kind == WayKind::Square).then(|| contour(&way.points)));
            }
            contours
        };
        let is_paved = |way: &Way| plan::is_paved(&way.surface);
        // A hole's rings keep their winding, so that a courtyard cancels the ring round it.
        let holes = plan.holes.iter().flatten();
        let holes = holes.map(|ring| ring.iter().map(|&corner| shapes::to_units(plan.id, corner)).collect()).collect();
        let mut pavements = cover(&|way| is_paved(way) && way.kind == WayKind::Path, 0.0);
        pavements.extend(plan.pavements.iter().map(|pavement| contour(pavement.corners())));

        let mut layers = vec![
            (None, holes),
            (Some(ASPHALT), cover(&|way| way.surface == ASPHALT, KERB_WIDTH)),
            (Some(PAVING), cover(&|way| way.surface == PAVING && way.kind != WayKind::Path, KERB_WIDTH)),
            (Some(KERB), cover(&Way::has_kerbs, 0.0)),
            (Some(PAVING), pavements),
        ];
        // A paved area hides the earth paths that cross it, and any other lies under them.
        let (paved_areas, other_areas): (Vec<_>, Vec<_>) =
            areas(plan).into_iter().partition(|(surface, _)| plan::is_paved(surface));
        layers.extend(paved_areas.into_iter().map(|(surface, contours)| (Some(surface), contours)));
        let others: SortedSet<(bool, &str)> =
            plan.ways.iter().filter(|way| !is_paved(way)).map(|way| (way.surface == EARTH, &*way.surface)).collect();
        layers
            .extend(others.into_iter().map(|(_, surface)| (Some(surface), cover(&|way| way.surface == surface, 0.0))));
        layers.extend(other_areas.into_iter().map(|(surface, contours)| (Some(surface), contours)));
        let layer = |(surface, contours): (_, Vec<Contour>)| {
            let contours = shapes::united(&contours);
            Layer { surface, area: Area::new(&contours), contours }
        };
        Self(layers.into_iter().filter(|(_, contours)| !contours.is_empty()).map(layer).collect())
    }

    /// The surfaces that the tile may have, with no repeats.
    pub fn surfaces(&self) -> Vec<&'p str> {
        SortedSet::from_iter(self.0.iter().filter_map(|layer| layer.surface).chain([GRASS])).into_iter().collect()
    }

    /// The outlines of the pieces that the layers cut the tile into.
    pub fn contours(&self) -> Vec<Contour> {
        shapes::sliced(self.0.iter().flat_map(|layer| &layer.contours))
    }

    /// The surface at a point, or `None` in a hole.
    pub fn surface_at(&self, point: DVec2) -> Option<&'p str> {
        self.0.iter().find(|layer| layer.area.contains(point)).map_or(Some(GRASS), |layer| layer.surface)
    }
}

/// The ground of the tile that the plans' areas show on, for each surface but grass.
pub fn areas(plan: &TilePlan) -> Vec<(&str, Vec<Contour>)> {
    let mut by_surface = SortedMap::<&str, Vec<Contour>>::new();
    let mut covered = Vec::new();
    for area in &plan.areas {
        let rings = Vec::from_iter(area.rings.iter().map(|ring| shapes::contour(plan.id, ring)));
        let whole = shapes::united(&shapes::without(&rings[..1], &rings[1..]));
        if area.surface != GRASS {
            by_surface.entry(&area.surface).or_default().extend(shapes::without(&whole, &covered));
        }
        covered.extend(whole);
    }
    by_surface.into_iter().map(|(surface, contours)| (surface, shapes::united(&contours))).collect()
}
