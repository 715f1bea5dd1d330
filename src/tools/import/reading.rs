//! Reads a map's files, and brings their features into the world.

use std::path::Path;

use glam::DVec2;
use serde_json::{Value, json};

use super::feature::{Feature, Layer};
use super::tags::Field;
use super::{Map, geojson, osm, reproject};
use crate::input::geo::Crs;
use crate::input::geo::projection::{Projection, Units};
use crate::stages::encode::text::with;
use crate::support::fault::{Code, Fault, collect_faults};
use crate::support::geometry::Extent;

/// The first bytes of the archives that maps are downloaded in, with the command that unpacks each.
const ARCHIVES: [(&[u8], &str); 3] = [(b"BZh", "bunzip2"), (b"\x1f\x8b", "gunzip"), (b"PK\x03\x04", "unzip")];

/// A map's features, in the world's x and z.
pub struct Features {
    /// The buildings and their parts.
    pub buildings: Vec<Feature>,
    pub others: Vec<Feature>,
    /// The credits that hold whichever buildings become houses.
    pub credits: Vec<String>,
    /// The number of features that an import has no use for.
    pub skipped: usize,
    pub projection: Projection,
    /// The system that the buildings declare and were read in.
    pub crs: Option<String>,
}

impl Features {
    /// The plan file's `origin`.
    pub fn origin(&self) -> Value {
        let crs =
            if self.projection.units == Units::Metres { self.crs.clone() } else { Some(Crs::wgs_84().to_string()) };
        with(json!({ "at": self.projection.origin.to_array() }), "crs", crs)
    }
}

impl Map {
    pub(super) fn read(&self) -> Result<Features, Vec<Fault>> {
        let second_file = self.roads.as_ref().filter(|roads| **roads != self.buildings);
        let (mut main, second) = collect_faults(|faults| {
            let second = second_file.map(|path| self.load(path, &[], faults));
            let main = self.load(&self.buildings, &self.fields, faults)?;
            match second {
                Some(layer) => Some((main, Some(layer?))),
                None => Some((main, None)),
            }
        })?;
        let (mut buildings, mut others): (Vec<_>, Vec<_>) =
            main.features.into_iter().partition(|feature| feature.tags.building.is_some());
        if let Some(second) = second {
            // A file of roads takes the place of the map's own, which may be the same ones.
            others.retain(|feature| feature.tags.road.is_none());
            let roads = Vec::from_iter(second.features.into_iter().filter(|feature| feature.tags.road.is_some()));
            main.credits.extend(second.credits.into_iter().filter(|_| !roads.is_empty()));
            others.extend(roads);
        }
        if let Some(piece) = self.piece() {
            let middle = |feature: &Feature| Extent::around(feature.all_points()).middle();
            // A part is cut to its building, so it need only be near.
            let is_part = |feature: &Feature| feature.tags.building.as_ref().is_some_and(|tags| tags.is_part);
            let all = Extent::around(buildings.iter().flat_map(Feature::all_points));
            let (parts, mut wholes): (Vec<_>, Vec<_>) = buildings.into_iter().partition(is_part);
            wholes.retain(|feature| !feature.has_points() || piece.distance(middle(feature)) == 0.0);
            let kept = Extent::around(wholes.iter().flat_map(Feature::all_points));
            if !wholes.iter().any(Feature::has_points) {
                return Err(vec![self.nothing_in_piece(all)]);
            }
            buildings = wholes;
            buildings.extend(parts.into_iter().filter(|part| kept.distance(middle(part)) == 0.0));
        }

        let (projection, crs) = self.align(&mut buildings, &mut others).map_err(|fault| vec![fault])?;
        for feature in buildings.iter_mut().chain(&mut others) {
            feature.convert_points(|point| Some(projection.project(point)));
        }
        Ok(Features { buildings, others, credits: main.credits, skipped: main.skipped, projection, crs })
    }

    /// The piece of the map to import.
    fn piece(&self) -> Option<Extent> {
        self.bbox.map(|[west, south, east, north]| Extent::around([DVec2::new(west, south), DVec2::new(east, north)]))
    }

    fn nothing_in_piece(&self, buildings: Extent) -> Fault {
        let Extent { min, max } = buildings;
        let around = Some(format!("; its buildings are within {},{},{},{}", min.x, min.y, max.x, max.y))
            .filter(|_| min.x <= max.x);
        let hint = format!(
            "write WEST,SOUTH,EAST,NORTH in the map's coordinates, with longitudes first{}",
            around.unwrap_or_default()
        );
        Fault::new(Code::NoHouses, format!("{} has no building within --bbox", self.buildings.display()), hint)
    }

    fn load(&self, path: &Path, fields: &[(Field, String)], faults: &mut Vec<Fault>) -> Option<Layer> {
        let layer = match (osm::Format::of(path), unpacking_command(path)) {
            (None, None) => return geojson::load(path, fields, faults),
            (None, Some(command)) => Err(Fault::new(
                Code::Unreadable,
                format!("{} is an archive", path.display()),
                format!("unpack it with {command}"),
            )),
            (Some(_), _) if !fields.is_empty() => Err(Fault::new(
                Code::BadValue,
                format!("{} has OpenStreetMap's own tags", path.display()),
                "leave --field out",
            )),
            (Some(format), _) => osm::load(path, format, self.piece()),
        };
        layer.map_err(|fault| faults.push(fault)).ok()
    }

    /// Brings the features into one system, and gives its projection and the `crs` that the buildings were read in.
    fn align(&self, buildings: &mut [Feature], others: &mut [Feature]) -> Result<(Projection, Option<String>), Fault> {
        let outlines: Vec<Extent> = buildings.iter().flat_map(Feature::outline_extents).collect();
        if outlines.is_empty() {
            return Err(self.no_houses(&[]));
        }
        let origin = self.origin.map(DVec2::from);
        match self.units {
            Some(units) => Ok((Projection::new(units, origin, &outlines)?, None)),
            None => reproject::align(buildings, others, origin, &self.buildings.to_string_lossy()),
        }
    }
}

fn unpacking_command(path: &Path) -> Option<&'static str> {
    let mut head = [0; 4];
    std::io::Read::read_exact(&mut std::fs::File::open(Some(path).filter(|path| path.is_file())?).ok()?, &mut head)
        .ok()?;
    ARCHIVES.into_iter().find(|(start, _)| head.starts_with(start)).map(|(_, command)| command)
}
