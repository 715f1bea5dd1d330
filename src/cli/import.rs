//! `housegen import`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use housegen::internal::{Project, count};
use housegen::town::{Fate, Field, Import, Map, Remark, Subject, Units};

use crate::arguments::numbers;
use crate::town::SharedArguments;
use crate::{Status, terminal};

#[derive(Clone, Copy, ValueEnum)]
enum UnitsWord {
    /// Longitude, then latitude
    Degrees,
    /// East, then north
    #[value(alias = "meters")]
    Metres,
    /// EPSG:3857
    WebMercator,
}

#[derive(Args)]
pub struct Arguments {
    /// The map: an OpenStreetMap export (.osm or .osm.pbf), or GeoJSON
    #[arg(value_name = "MAP")]
    buildings: PathBuf,
    /// A second file, whose roads take the place of the map's own
    #[arg(long, value_name = "FILE")]
    roads: Option<PathBuf>,
    /// Import only the buildings in this piece of the map, with the ground round them
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH", allow_hyphen_values = true, value_parser = numbers::<4>)]
    bbox: Option<[f64; 4]>,
    /// Name the GeoJSON property that gives the buildings' height, storeys, use or id, as in height=HOEHE
    #[arg(long = "field", value_name = "WHAT=PROPERTY", value_delimiter = ',', value_parser = field)]
    fields: Vec<(Field, String)>,
    /// The point that becomes the world's origin; X,Y for a map in metres. Imports with one origin line up
    /// [default: the middle]
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = numbers::<2>)]
    origin: Option<[f64; 2]>,
    /// The units of both files' coordinates [default: their `crs`; without one, degrees, or metres if they lie round 0]
    #[arg(long, value_enum)]
    units: Option<UnitsWord>,
    /// The credit that the plans and the baked files carry [default: the one in the files]
    #[arg(long, value_name = "TEXT")]
    attribution: Option<String>,
    /// Print, as JSON, the origin and which features were dropped or changed
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shared: SharedArguments,
}

fn field(text: &str) -> Result<(Field, String), String> {
    let named = |(what, property): (&str, &str)| {
        let field = [Field::Height, Field::Storeys, Field::Use, Field::Id]
            .into_iter()
            .find(|field| field.to_string().eq_ignore_ascii_case(what.trim()))?;
        Some((field, property.trim().to_owned()))
    };
    text.split_once('=')
        .and_then(named)
        .ok_or_else(|| "write height, storeys, use or id, then = and the name of a property".into())
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    let Arguments { buildings, roads, bbox, fields, origin, units, attribution, json, shared } = arguments;
    let mut map = Map::new(buildings);
    map.roads = roads.clone();
    map.bbox = *bbox;
    map.fields = fields.clone();
    map.origin = *origin;
    map.attribution = attribution.clone();
    map.units = units.map(|word| [Units::Degrees, Units::Metres, Units::WebMercator][word as usize]);
    let import = match map.import(&shared.settings(project)?) {
        Ok(import) => import,
        Err(faults) => return Ok(terminal::refuse(faults)),
    };
    import.town.save(&shared.out, shared.force)?;
    if roads.is_some() && import.near_roads == 0 {
        terminal::remark("No road passes near any house, so no door faces one; check that both files have one unit");
    }
    if *json {
        let mut answer = serde_json::to_value(&import)?;
        answer["format"] = 1.into();
        answer["houses"] = import.town.house_count().into();
        terminal::untrusted_result(format!("{answer}\n"))?;
        return Ok(Status::Done);
    }
    let Import { town, origin: [x, y], units, crs, attribution, skipped, overlap, remarks, .. } = &import;
    let system = crs.clone().unwrap_or_else(|| units.to_string());
    let count_of = |fate| {
        let of_buildings = remarks.iter().filter(|remark| (remark.subject, remark.fate) == (Subject::Building, fate));
        of_buildings.map(|remark| &remark.id).collect::<BTreeSet<_>>().len()
    };
    let dropped = count(count_of(Fate::Dropped), "building");
    let changed = count_of(Fate::Changed);
    let [streets, areas, props] = [(import.streets, "street"), (import.areas, "area"), (import.props, "prop")]
        .map(|(number, noun)| count(number, noun));
    let credit = match attribution {
        Some(credit) => format!("Credit: {credit}"),
        None => "The map gives no credit; add --attribution if its licence needs one".into(),
    };
    terminal::summary_lines(remark_lines(remarks).into_iter().chain([
        format!(
            "{}, with a median overlap of {overlap:.3}, and {streets}, {areas} and {props}",
            shared.wrote_line(town)
        ),
        format!("{dropped} dropped, {changed} changed; {} skipped", count(*skipped, "other feature")),
        format!("It was read as {system}. Other imports line up with it by --origin={x},{y}"),
        credit,
        shared.next_step_line(),
    ]))?;
    Ok(Status::Done)
}

/// A line for each reason, with every feature that it holds for.
fn remark_lines(remarks: &[Remark]) -> Vec<String> {
    let mut by_reason = BTreeMap::<_, Vec<String>>::new();
    for Remark { id, line, subject, fate, reason, .. } in remarks {
        let place = line.map(|line| format!(" (line {line})")).unwrap_or_default();
        by_reason.entry((subject, fate, reason)).or_default().push(format!("{id}{place}"));
    }
    by_reason
        .into_iter()
        .map(|((subject, fate, reason), ids)| format!("{fate} {subject} ({reason}): {}", ids.join(", ")))
        .collect()
}
