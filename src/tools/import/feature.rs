//! One thing on a map, whatever file it came from.

use glam::DVec2;

use super::tags::Tags;
use crate::support::fault::Source;
use crate::support::geometry::Extent;

/// The points of a line or of a polygon's ring.
pub type Line = Vec<DVec2>;

#[derive(Clone, Default)]
pub struct Feature {
    /// The feature's id, or else its number in its file.
    pub id: String,
    /// The line of a GeoJSON file on which the feature starts.
    pub line: Option<usize>,
    pub tags: Tags,
    /// The polygons, each as an outer ring and the rings of its courtyards.
    pub polygons: Vec<Vec<Line>>,
    pub lines: Vec<Line>,
    pub points: Vec<DVec2>,
    /// The reason why some or all of the feature's geometry is missing.
    pub flaw: Option<&'static str>,
    /// The credits that the feature itself carries.
    pub credits: Vec<String>,
    /// The coordinate system. A geometry's declaration overrides its feature's, which overrides its collection's.
    pub crs: Option<CrsName>,
}

/// A `crs` member, which GeoJSON had until 2016 and most GIS programs still write.
#[derive(Clone)]
pub struct CrsName {
    /// The name, code or link that the member holds. It is empty if the member has none of them.
    pub text: String,
    pub source: Source,
}

/// The features of one file that an import has a use for.
#[derive(Clone, Default)]
pub struct Layer {
    pub features: Vec<Feature>,
    /// The credits of whole collections, which hold for all their features.
    pub credits: Vec<String>,
    /// The number of other features.
    pub skipped: usize,
}

impl Feature {
    pub fn all_points(&self) -> impl Iterator<Item = DVec2> {
        self.polygons.iter().flatten().chain(&self.lines).flatten().chain(&self.points).copied()
    }

    pub fn has_points(&self) -> bool {
        self.all_points().next().is_some()
    }

    /// The feature's lines, or else the rings of its polygons.
    pub fn lines_or_rings(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().chain(self.polygons.iter().flatten().filter(|_| self.lines.is_empty()))
    }

    /// The extent of each polygon's first ring.
    pub fn outline_extents(&self) -> impl Iterator<Item = Extent> {
        let rings = self.polygons.iter().filter_map(|rings| rings.first()).filter(|ring| !ring.is_empty());
        rings.map(|ring| Extent::around(ring.iter().copied()))
    }

    /// Converts every point in place. If any point cannot be converted, the feature loses its geometry and gets a flaw.
    pub fn convert_points(&mut self, convert: impl Fn(DVec2) -> Option<DVec2>) {
        for point in self.polygons.iter_mut().flatten().chain(&mut self.lines).flatten().chain(&mut self.points) {
            let Some(converted) = convert(*point) else {
                self.polygons.clear();
                self.lines.clear();
                self.points.clear();
                self.flaw = Some("it lies outside its `crs`");
                return;
            };
            *point = converted;
        }
    }
}
