//! The ground that a town covers, which decides how much of a GeoTIFF is read.

use std::path::Path;

use glam::{DVec2, Vec3Swizzles};

use crate::format::cell::CELL_SIZE;
use crate::input::geo::Origin;
use crate::input::geo::projection::MAX_DISTANCE;
use crate::input::plan::{self, Plans};
use crate::support::fault::{Code, Fault};
use crate::support::geometry::Extent;

/// How far beyond the houses' positions and the streets the ground is read, in metres.
const MARGIN: f64 = 320.0;

/// Where a town lies, in the world and on the earth.
#[derive(Default)]
pub struct TownArea {
    origins: Vec<Origin>,
    /// The positions of the houses and the points of the streets.
    pub(super) points: Vec<DVec2>,
    /// The side of the kit's square, in metres.
    pub(super) square: Option<f32>,
}

impl TownArea {
    pub fn of(plans: &Plans, square: Option<f32>) -> Self {
        let scale = |spaced_for| square.map_or(1.0, |square| plan::spacing(spaced_for, square));
        let houses = plans.houses.iter().map(|house| house.position.unwrap_or_default().xz() * scale(house.spaced_for));
        let streets =
            plans.streets.iter().flat_map(|street| street.points.iter().map(|point| point * scale(street.spaced_for)));
        Self { origins: plans.origins.clone(), points: houses.chain(streets).collect(), square }
    }

    /// The same place on the earth, for a town that lies round these points.
    pub fn around(self, points: Vec<DVec2>) -> Self {
        Self { points, ..self }
    }

    pub(super) fn origin(&self, path: &Path) -> Result<&Origin, Fault> {
        let Some(first) = self.origins.first() else {
            let message = format!("no plan file has an `origin`, so {} cannot be placed", path.display());
            let hint = r#"`import` writes one; or add "origin": { "crs": "EPSG:4326", "at": [longitude, latitude] } beside `houses`"#;
            return Err(Fault::new(Code::MissingField, message, hint));
        };
        match self.origins.iter().find(|other| !other.is_same(first)) {
            Some(other) => {
                let message = format!(
                    "this `origin` differs from that at {}, so {} cannot be placed",
                    first.source,
                    path.display()
                );
                Err(Fault::new(Code::BadValue, message, "import both maps with one --origin").at(&other.source))
            }
            None => Ok(first),
        }
    }

    /// The ground to read. Its sides are on the lines between cells, so that a small edit seldom moves them.
    pub(super) fn extent(&self) -> Extent {
        let limit = DVec2::splat(MAX_DISTANCE);
        let points = self.points.iter().map(|point| point.clamp(-limit, limit));
        let Extent { min, max } =
            Extent::around(points.chain(self.points.is_empty().then_some(DVec2::ZERO))).grown(MARGIN);
        Extent { min: (min / CELL_SIZE).floor() * CELL_SIZE, max: (max / CELL_SIZE).ceil() * CELL_SIZE }
    }
}
