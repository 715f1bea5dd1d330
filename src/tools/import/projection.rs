//! From a map's coordinates to the world's x and z. North is -z.

use glam::{DVec2, DVec3};

use crate::support::fault::{Code, Fault};
use crate::support::geometry::Extent;

/// WGS 84: metres at the equator, and the square of the eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY: f64 = 6.694_379_990_14e-3;
/// Degrees: a kilometre or so. If most buildings are wider, the numbers are not degrees.
const WIDEST_BUILDING: f64 = 0.02;
/// Metres from the origin within which houses are kept: the world, less the widest house.
pub const REACH: f64 = 8_000.0;

/// What a map's coordinates are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Units {
    /// Longitude, then latitude.
    Degrees,
    /// East, then north.
    Metres,
    /// EPSG:3857, whose metres are stretched away from the equator.
    WebMercator,
}

words!(Units { Degrees = "degrees", Metres = "metres", WebMercator = "web-mercator" });

impl Units {
    /// Longitude and latitude, or metres as they are.
    fn plain(self, point: DVec2) -> DVec2 {
        match self {
            Self::WebMercator => {
                DVec2::new(point.x / RADIUS, libm::atan(libm::sinh(point.y / RADIUS))).map(f64::to_degrees)
            }
            Self::Degrees | Self::Metres => point,
        }
    }
}

/// Whether most outlines, with these extents as they are written, can only be in degrees.
pub fn are_in_degrees(outlines: &[Extent]) -> bool {
    let is_in_degrees =
        |outline: &&Extent| is_on_earth(outline.middle()) && outline.size().max_element() < WIDEST_BUILDING;
    2 * outlines.iter().filter(is_in_degrees).count() >= outlines.len()
}

/// The median along each axis, which a stray feature or the date line does not move. It is 0 for no points.
pub fn median(points: impl Iterator<Item = DVec2>) -> DVec2 {
    let axes: (Vec<f64>, Vec<f64>) = points.map(|point| (point.x, point.y)).unzip();
    DVec2::from([axes.0, axes.1].map(|mut all| {
        all.sort_by(f64::total_cmp);
        all.get(all.len() / 2).copied().unwrap_or(0.0)
    }))
}

/// Some maps count longitude from 0 to 360.
pub fn is_on_earth(point: DVec2) -> bool {
    point.x.abs() <= 360.0 && point.y.abs() <= 90.0
}

/// The plane that touches the earth at the origin. Within [`REACH`] it is true to a millimetre in a kilometre.
#[derive(Clone, Copy)]
pub struct Projection {
    pub units: Units,
    /// In metres for a map in metres, and else in degrees.
    pub origin: DVec2,
}

impl Projection {
    /// With no `origin`, one in the middle of the buildings; but metres that already lie in the world stay as they are.
    pub fn new(units: Units, origin: Option<DVec2>, buildings: &[Extent]) -> Result<Self, Fault> {
        let middle = median(buildings.iter().map(|building| units.plain(building.middle())));
        let is_near = |origin: DVec2| {
            let projection = Self { units, origin };
            let is_within = |own: &Extent| projection.project(own.middle()).abs().max_element() < REACH;
            (units == Units::Metres || is_on_earth(origin)) && buildings.iter().any(is_within)
        };
        let usual = match units {
            Units::Metres if buildings.iter().all(|own| own.middle().abs().max_element() < REACH) => DVec2::ZERO,
            Units::Metres => middle.round(),
            _ => (middle * 1e4).round() / 1e4,
        };
        let Some(given) = origin else { return Ok(Self { units, origin: usual }) };
        // Latitude first, as web maps show it, can mean only one thing when the other way is off the map.
        let swapped = (units != Units::Metres).then_some(DVec2::new(given.y, given.x));
        let origin = [given].into_iter().chain(swapped).find(|&origin| is_near(origin)).ok_or_else(|| {
            let message = format!("no building is within {REACH} m of the origin {},{}", given.x, given.y);
            Fault::new(Code::OutsideWorld, message, format!("they lie around {},{}", usual.x, usual.y))
        })?;
        Ok(Self { units, origin })
    }

    /// What is on the far side of the earth, or nowhere on it, comes out far beyond the world.
    pub fn project(self, point: DVec2) -> DVec2 {
        let point = self.units.plain(point);
        if self.units == Units::Metres {
            return (point - self.origin) * DVec2::new(1.0, -1.0);
        }
        let (sin, cos) = libm::sincos(self.origin.y.to_radians());
        let offset = on_ellipsoid(point - DVec2::X * self.origin.x) - on_ellipsoid(self.origin.with_x(0.0));
        let is_near = is_on_earth(point) && offset.length() < RADIUS;
        if is_near { DVec2::new(offset.y, offset.x * sin - offset.z * cos) } else { DVec2::splat(RADIUS) }
    }
}

/// From the earth's middle: x to longitude 0, y to 90 east, and z to the north pole.
fn on_ellipsoid(degrees: DVec2) -> DVec3 {
    let [(east, ahead), (sin, cos)] = degrees.to_array().map(|angle| libm::sincos(angle.to_radians()));
    DVec3::new(cos * ahead, cos * east, (1.0 - ECCENTRICITY) * sin) * RADIUS / (1.0 - ECCENTRICITY * sin * sin).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundredth_of_a_degree_is_as_long_as_the_tables_say() {
        // At 60 degrees, one of latitude is 111,412 m and one of longitude 55,800 m.
        let projection = Projection { units: Units::Degrees, origin: DVec2::new(179.995, 60.0) };
        assert!(projection.project(DVec2::new(179.995, 60.01)).distance(DVec2::new(0.0, -1114.12)) < 0.01);
        assert!((projection.project(DVec2::new(-179.995, 60.0)).x - 558.0).abs() < 0.01);
        assert!(projection.project(DVec2::new(0.0, -60.0)).length() > REACH);
    }
}
