//! A plan file's `origin`: the place on a map where the world's origin lies.

use glam::DVec2;

use super::crs::Crs;
use super::projection::{Projection, Units, is_on_earth};
use crate::input::json::Node;
use crate::support::fault::{Code, Source};
use crate::support::limits::plan::POSITION;

#[derive(Clone, Debug)]
pub struct Origin {
    /// The origin's longitude and latitude, or its metres east and north.
    pub at: DVec2,
    /// The EPSG code of the system that `at` is in. It is `None` for metres on a grid that has no name.
    pub code: Option<u32>,
    /// The side of the grid square, in metres, that the file's positions were spaced for.
    pub spaced_for: Option<f64>,
    pub source: Source,
}

impl Origin {
    pub fn read(node: &Node, spaced_for: Option<f64>) -> Option<Self> {
        let fields = node.object(&["at", "crs"])?;
        let at_node = fields.required("at", "[longitude, latitude]");
        let at = at_node.as_ref().and_then(|node| node.tuple("[east, north]", |node| node.number(POSITION)));
        let crs = fields.optional("crs", |node| {
            let unknown = || {
                node.refuse(Code::BadValue, "this is no system that housegen can convert", "write it as \"EPSG:4326\"")
            };
            Crs::named(&node.name()?).or_else(unknown)
        });
        let at = DVec2::from(at?);
        let crs = crs?;
        if crs.as_ref().is_some_and(Crs::is_in_degrees) && !is_on_earth(at) {
            return at_node?.refuse(Code::BadValue, "this is no place on the earth", "write [longitude, latitude]");
        }
        Some(Self { at, code: crs.map(|crs| crs.code()), spaced_for, source: node.source() })
    }

    pub fn crs(&self) -> Option<Crs> {
        Crs::of_code(self.code?)
    }

    pub fn projection(&self) -> Projection {
        let is_in_degrees = self.crs().is_some_and(|crs| crs.is_in_degrees());
        Projection { units: if is_in_degrees { Units::Degrees } else { Units::Metres }, origin: self.at }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.at, self.code, self.spaced_for) == (other.at, other.code, other.spaced_for)
    }
}
