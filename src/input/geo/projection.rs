//! Projects a map's coordinates to the world's x and z. North is -z.

use glam::{DVec2, DVec3};

use crate::support::fault::{Code, Fault};
use crate::support::geometry::Extent;

/// The radius of the WGS 84 ellipsoid at the equator, in metres.
const EARTH_RADIUS: f64 = 6_378_137.0;
/// The square of the eccentricity of the WGS 84 ellipsoid.
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
/// A width in degrees, of a kilometre or two. If most buildings are wider than this, the coordinates are not degrees.
const MAX_BUILDING_DEGREES: f64 = 0.02;
/// The farthest, in metres along each axis, that a house may be from the origin. This leaves room in the world for
/// the widest house.
pub const MAX_DISTANCE: f64 = 8_000.0;

/// The units of a map's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Units {
    /// Longitude, then latitude.
    Degrees,
    /// Metres east, then metres north.
    Metres,
    /// EPSG:3857, whose metres are stretched away from the equator.
    WebMercator,
}

words!(Units { Degrees = "degrees", Metres = "metres", WebMercator = "web-mercator" });

impl Units {
    /// Converts a point in Web Mercator to longitude and latitude. A point in other units stays as it is.
    fn undo_mercator(self, point: DVec2) -> DVec2 {
        match self {
            Self::WebMercator => {
                DVec2::new(point.x / EARTH_RADIUS, libm::atan(libm::sinh(point.y / EARTH_RADIUS))).map(f64::to_degrees)
            }
            Self::Degrees | Self::Metres => point,
        }
    }
}

/// Whether at least half of these extents, as the file gives them, are so small that they can only be in degrees.
pub fn are_in_degrees(outlines: &[Extent]) -> bool {
    let is_in_degrees =
        |outline: &&Extent| is_on_earth(outline.middle()) && outline.size().max_element() < MAX_BUILDING_DEGREES;
    2 * outlines.iter().filter(is_in_degrees).count() >= outlines.len()
}

/// The median of some points along each axis, or 0 if there are none. Unlike the mean, it is not moved by a stray
/// feature or by the date line.
pub fn median(points: impl Iterator<Item = DVec2>) -> DVec2 {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.map(|point| (point.x, point.y)).unzip();
    DVec2::from([xs, ys].map(|mut values| {
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or(0.0)
    }))
}

/// Whether a point can be a longitude and a latitude. Some maps count longitude from 0 to 360.
pub fn is_on_earth(point: DVec2) -> bool {
    point.x.abs() <= 360.0 && point.y.abs() <= 90.0
}

/// A projection onto the plane that touches the earth at the origin. A map in metres is only moved.
///
/// Within [`MAX_DISTANCE`], lengths are true to a millimetre in a kilometre.
#[derive(Clone, Copy)]
pub struct Projection {
    pub units: Units,
    /// The point that becomes the world's origin. It is in metres for a map in metres, and otherwise in degrees.
    pub origin: DVec2,
}

impl Projection {
    /// Makes the projection for some buildings, and refuses an `origin` that is far from all of them.
    ///
    /// The default origin is in the middle of the buildings. For metres that already lie within the world, it is 0.
    pub fn new(units: Units, origin: Option<DVec2>, buildings: &[Extent]) -> Result<Self, Fault> {
        let middle = median(buildings.iter().map(|building| units.undo_mercator(building.middle())));
        let is_near = |origin: DVec2| {
            let projection = Self { units, origin };
            let is_within =
                |building: &Extent| projection.project(building.middle()).abs().max_element() < MAX_DISTANCE;
            (units == Units::Metres || is_on_earth(origin)) && buildings.iter().any(is_within)
        };
        let is_in_world = |building: &Extent| building.middle().abs().max_element() < MAX_DISTANCE;
        let default_origin = match units {
            Units::Metres if buildings.iter().all(is_in_world) => DVec2::ZERO,
            Units::Metres => middle.round(),
            _ => (middle * 1e4).round() / 1e4,
        };
        let Some(given) = origin else { return Ok(Self { units, origin: default_origin }) };
        // Web maps show latitude first. If only that order puts the origin near the buildings, it is what was meant.
        let swapped = (units != Units::Metres).then_some(DVec2::new(given.y, given.x));
        let origin = [given].into_iter().chain(swapped).find(|&origin| is_near(origin)).ok_or_else(|| {
            let message = format!("no building is within {MAX_DISTANCE} m of the origin {},{}", given.x, given.y);
            Fault::new(
                Code::OutsideWorld,
                message,
                format!("they lie around {},{}", default_origin.x, default_origin.y),
            )
        })?;
        Ok(Self { units, origin })
    }

    /// The point, in degrees or in metres as the origin is, that is projected to the world's x and z.
    pub fn unproject(self, point: DVec2) -> DVec2 {
        /// Each round gains about three digits, anywhere in the world.
        const ROUNDS: usize = 4;
        let flip = DVec2::new(1.0, -1.0);
        if self.units == Units::Metres {
            return self.origin + point * flip;
        }
        let plane = Self { units: Units::Degrees, ..self };
        let metres_per_degree = DVec2::new(libm::cos(self.origin.y.to_radians()), 1.0) * EARTH_RADIUS.to_radians();
        (0..ROUNDS).fold(self.origin, |guess, _| guess + (point - plane.project(guess)) * flip / metres_per_degree)
    }

    /// Projects a point to the world's x and z. A point on the far side of the earth, or not on it at all, comes out
    /// far outside the world.
    pub fn project(self, point: DVec2) -> DVec2 {
        let point = self.units.undo_mercator(point);
        if self.units == Units::Metres {
            return (point - self.origin) * DVec2::new(1.0, -1.0);
        }
        let (sin, cos) = libm::sincos(self.origin.y.to_radians());
        let offset = on_ellipsoid(point - DVec2::X * self.origin.x) - on_ellipsoid(self.origin.with_x(0.0));
        let is_near = is_on_earth(point) && offset.length() < EARTH_RADIUS;
        if is_near { DVec2::new(offset.y, offset.x * sin - offset.z * cos) } else { DVec2::splat(EARTH_RADIUS) }
    }
}

/// The position of a longitude and latitude, in metres from the earth's centre. The x axis points to longitude 0, y to
/// 90 degrees east, and z to the north pole.
fn on_ellipsoid(degrees: DVec2) -> DVec3 {
    let (sin_lon, cos_lon) = libm::sincos(degrees.x.to_radians());
    let (sin_lat, cos_lat) = libm::sincos(degrees.y.to_radians());
    let direction = DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, (1.0 - ECCENTRICITY_SQUARED) * sin_lat);
    direction * EARTH_RADIUS / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundredth_of_a_degree_is_as_long_as_the_tables_say() {
        // At 60 degrees north, a degree of latitude is 111,412 m and a degree of longitude is 55,800 m.
        let projection = Projection { units: Units::Degrees, origin: DVec2::new(179.995, 60.0) };
        assert!(projection.project(DVec2::new(179.995, 60.01)).distance(DVec2::new(0.0, -1114.12)) < 0.01);
        assert!((projection.project(DVec2::new(-179.995, 60.0)).x - 558.0).abs() < 0.01);
        let far = DVec2::new(7000.0, -6000.0);
        assert!(projection.project(projection.unproject(far)).distance(far) < 0.001);
        assert!(projection.project(DVec2::new(0.0, -60.0)).length() > MAX_DISTANCE);
    }
}
