//! `housegen view`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use housegen::internal::Project;

use crate::Status;
use crate::arguments::{BodyArguments, LevelName, numbers, size, within};

#[derive(Args)]
pub struct Arguments {
    /// A baked folder [default: the project's, or else out]
    dir: Option<PathBuf>,
    /// The house to start in front of, and to tour [default: the first of the fullest cell]
    #[arg(long, value_name = "NAME")]
    house: Option<String>,
    /// Start with the eye at this point
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    at: Option<[f64; 3]>,
    /// Start looking at this point
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    toward: Option<[f64; 3]>,
    /// Start with the fly camera
    #[arg(long, conflicts_with = "tour")]
    fly: bool,
    /// The time of day; night is from 18 to 6 [default: 14]
    #[arg(long, value_name = "H", value_parser = within(0.0, 24.0))]
    hour: Option<f64>,
    /// The same as --hour 22
    #[arg(long, conflicts_with = "hour")]
    night: bool,
    /// Force a level of detail
    #[arg(long)]
    level: Option<LevelName>,
    /// Start with these overlays on; use commas
    #[arg(long, value_delimiter = ',')]
    overlay: Vec<Overlay>,
    /// Walk from the street to every storey of the house and back, and then close
    #[arg(long)]
    tour: bool,
    /// Save one frame to this .png or .jpg, and close; with --tour, a frame at each stop into this folder
    #[arg(long, value_name = "PATH")]
    screenshot: Option<PathBuf>,
    /// The size of the window, in pixels [default: 1280x720]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Leave out the status line and the keys
    #[arg(long)]
    no_text: bool,
    #[command(flatten)]
    body: BodyArguments,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Overlay {
    /// Collision boxes
    Boxes,
    /// The doorways and windows of the rooms in sight
    Portals,
    /// Each place in faults.json
    Faults,
}

#[cfg(not(feature = "bevy"))]
pub fn run(_: &Arguments, _: &Project) -> Result<Status> {
    anyhow::bail!(
        "this housegen was built without its viewer; in its source folder, run `cargo install --path . --features bevy`, \
         or draw pictures with `housegen preview`"
    )
}

#[cfg(feature = "bevy")]
pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    use crate::arguments::NIGHT_HOUR;
    use crate::terminal;

    let mut viewer = housegen::bevy::viewer::Viewer::new(arguments.dir.as_ref().unwrap_or(&project.out));
    viewer.house = arguments.house.clone();
    viewer.eye = arguments.at;
    viewer.target = arguments.toward;
    viewer.flies = arguments.fly;
    viewer.tours = arguments.tour;
    viewer.has_text = !arguments.no_text;
    viewer.hour = arguments.hour.or(arguments.night.then_some(NIGHT_HOUR)).unwrap_or(viewer.hour);
    viewer.level = arguments.level.map(Into::into);
    viewer.screenshot = arguments.screenshot.clone();
    viewer.size = arguments.size.unwrap_or(viewer.size);
    viewer.body = arguments.body.shape(project)?;
    viewer.overlays.boxes = arguments.overlay.contains(&Overlay::Boxes);
    viewer.overlays.portals = arguments.overlay.contains(&Overlay::Portals);
    viewer.overlays.faults = arguments.overlay.contains(&Overlay::Faults);

    let visit = viewer.run()?;
    let rooms = visit.rooms.iter().filter(|_| arguments.tour).map(|room| format!("Entered {room}"));
    let lines = rooms.chain(visit.frames.iter().map(|path| format!("Saved {}", path.display())));
    terminal::summary_lines(lines)?;
    if let Some(why) = visit.failure {
        terminal::error(&anyhow::Error::msg(why));
        return Ok(Status::Faulty);
    }
    Ok(Status::Done)
}
