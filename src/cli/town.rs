//! `housegen plan` and `housegen import`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use housegen::internal::Project;
use housegen::internal::count;
use housegen::town::{Fate, Field, Import, LayoutKind, Map, Remark, Settings, Subject, Town, Units};

use crate::arguments::{BodyArguments, kit, numbers};
use crate::options::heightmap;
use crate::{Status, terminal};

#[derive(Args)]
struct SharedArguments {
    /// The plan file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file even if it has been edited, or housegen did not write it
    #[arg(long)]
    force: bool,
    /// The kit whose grid the plans are for: a manifest, or `built-in`
    /// [default: the project's, or else the built-in kit]
    #[arg(long, value_name = "FILE")]
    kit: Option<PathBuf>,
    /// The ground that the town will be baked on, so that every door can be reached; or `none` [default: the project's]
    #[arg(long, value_name = "FILE", alias = "height-map")]
    heightmap: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How the floors are divided
    #[arg(long, value_enum, default_value = "programme")]
    layout: LayoutWord,
    #[command(flatten)]
    body: BodyArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutWord {
    /// The rooms of each kind of building, with furniture
    Programme,
    /// Rooms to live in round a straight stair, with furniture
    Dwelling,
    /// Rows of bare rooms
    Rows,
}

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
pub struct PlanArguments {
    /// How many houses, up to 50000
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Town::MOST_HOUSES as i64))]
    houses: u32,
    /// A JSON file that sets the mix of storeys, terraces, roofs and the rest; see `housegen schema recipe`
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// Also write the streets' middle lines, as GeoJSON in metres
    #[arg(long, value_name = "FILE")]
    streets: Option<PathBuf>,
    #[command(flatten)]
    shared: SharedArguments,
}

#[derive(Args)]
pub struct ImportArguments {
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

impl SharedArguments {
    fn settings(&self, project: &Project) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.kit = kit(self.kit.as_ref(), project);
        settings.seed = self.seed;
        settings.heightmap = heightmap(self.heightmap.as_ref(), &project.options);
        settings.layout = [LayoutKind::Programme, LayoutKind::Dwelling, LayoutKind::Rows][self.layout as usize];
        settings.body = self.body.shape(project)?;
        Ok(settings)
    }

    fn wrote_line(&self, town: &Town) -> String {
        format!("Wrote {} to {}", count(town.house_count(), "house"), self.out.display())
    }

    fn next_step_line(&self) -> String {
        let kit = self.kit.as_deref().map(Path::display).map(|kit| format!(" --kit {kit}"));
        let ground = self.heightmap.as_deref().map(Path::display).map(|file| format!(" --heightmap {file}"));
        format!("Next: housegen bake {}{}{}", self.out.display(), kit.unwrap_or_default(), ground.unwrap_or_default())
    }
}

pub fn plan(PlanArguments { houses, recipe, streets, shared }: &PlanArguments, project: &Project) -> Result<Status> {
    ensure!(streets.as_ref() != Some(&shared.out), "--streets and --out name one file; give each its own");
    let town = match Town::grow(*houses as usize, recipe.as_deref(), &shared.settings(project)?) {
        Ok(town) => town,
        Err(faults) => return Ok(terminal::refuse(faults)),
    };
    town.save_with_streets(&shared.out, streets.as_deref(), shared.force)?;
    terminal::summary_lines([shared.wrote_line(&town), shared.next_step_line()])?;
    Ok(Status::Done)
}

pub fn import(arguments: &ImportArguments, project: &Project) -> Result<Status> {
    let ImportArguments { buildings, roads, bbox, fields, origin, units, attribution, json, shared } = arguments;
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
