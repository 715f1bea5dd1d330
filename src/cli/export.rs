//! `housegen export`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use housegen::export::{self, Around, Selection};
use housegen::internal::{Project, count};

use crate::arguments::{LevelName, ground_point, within};
use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// A baked folder [default: the project's, or else out]
    dir: Option<PathBuf>,
    /// The file to write: a .glb of the town, or a .png, .r16 or .raw of the ground's heights
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The level of detail
    #[arg(long, default_value = "lod0")]
    level: LevelName,
    /// Export only the part of the town round this house
    #[arg(long, value_name = "NAME", group = "part")]
    house: Option<String>,
    /// Export only the part of the town round this point, in metres
    #[arg(long, value_name = "X,Z", group = "part", allow_hyphen_values = true, value_parser = ground_point)]
    at: Option<[f64; 2]>,
    /// Take every cell that comes within this many metres of the house or the point [default: 32]
    #[arg(long, value_name = "METRES", requires = "part", value_parser = within(0.0, 100_000.0))]
    radius: Option<f64>,
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    let Arguments { dir, out, level, house, at, radius } = arguments;
    let folder = dir.as_ref().unwrap_or(&project.out);
    let mut selection = Selection::default();
    selection.level = (*level).into();
    selection.around = house.clone().map(Around::House).or(at.map(Around::Point));
    selection.radius = radius.unwrap_or(selection.radius);
    match out.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "glb" => {
            let exported = export::glb(folder, &selection, out)?;
            let [houses, tiles] = [count(exported.houses, "house"), count(exported.tiles, "ground tile")];
            let megabytes = exported.bytes as f64 / 1e6;
            terminal::summary(format!("Wrote {houses} and {tiles} to {}, {megabytes:.1} MB\n", out.display()))?;
        }
        "png" | "r16" | "raw" => {
            ensure!(selection.around.is_none(), "--house and --at are for a .glb; an image has all the ground");
            terminal::result(describe_heights(folder, out)?)?;
        }
        _ => bail!(
            "{} is no file to export; end it in .glb for the town, or in .png or .r16 for its heights",
            out.display()
        ),
    }
    Ok(Status::Done)
}

/// Writes the image of the heights, and gives the text of a height map that refers to it.
fn describe_heights(folder: &Path, out: &Path) -> Result<String> {
    let mut map = serde_json::to_value(export::heights(folder, out)?)?;
    if let Some(fields) = map.as_object_mut() {
        fields.shift_insert(0, "image".into(), out.file_name().unwrap_or_default().to_string_lossy().into());
    }
    Ok(format!("{map}\n"))
}
