//! `housegen preview`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use housegen::internal::Project;
use housegen::preview::{self, PreviewError, Settings, Standpoint, View};

use crate::arguments::{Jobs, LevelName, NIGHT_HOUR, ground_point, kit, size, within};
use crate::{Status, terminal};

const DEFAULT_OUT: &str = "preview.png";

#[derive(Args)]
pub struct Arguments {
    /// A baked folder; a member sheet needs none [default: the project's, or else out]
    dir: Option<PathBuf>,
    /// What to draw [default: street, or what --house, --at, --storey or --kit implies]
    #[arg(long)]
    view: Option<Subject>,
    /// The house to show, or whose street to show [default: the first of the fullest cell]
    #[arg(long, value_name = "NAME")]
    house: Option<String>,
    /// Where to stand for --view eye, in metres; at --azimuth 0 the eye looks north [default: in front of the house]
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = ground_point, conflicts_with = "house")]
    at: Option<[f64; 2]>,
    /// The storey to cut through: 0 is the ground floor, -1 the cellar [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    storey: Option<i32>,
    /// The manifest of the kit for a member sheet [default: the project's, or else the built-in kit]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["house", "storey"])]
    kit: Option<PathBuf>,
    /// Draw the scene at night, with lit panes and lamps; the same as --hour 22
    #[arg(long, conflicts_with = "hour")]
    night: bool,
    /// The time of day; night is from 18 to 6
    #[arg(long, value_name = "H", default_value_t = Settings::default().hour, value_parser = within(0.0, 24.0))]
    hour: f64,
    /// The level of detail
    #[arg(long, default_value = "lod0")]
    level: LevelName,
    /// The size of the picture, in pixels [default: by view]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Where the eye is, round from the subject's front, counter-clockwise from above [default: by view]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = within(-360.0, 360.0))]
    azimuth: Option<f64>,
    /// How high the eye is, from 0 (level) to 90 (straight down); for --view eye, how far it looks up [default: by view]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = within(-89.0, 90.0))]
    elevation: Option<f64>,
    /// Magnify the picture; at 1 the subject just fits
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = within(0.2, 20.0))]
    zoom: f64,
    /// The .png or .jpg file to write [default: preview.png]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Subject {
    /// A cell, with the town around it
    Street,
    /// A street from eye height
    Eye,
    /// One house, from the front
    House,
    /// One storey's rooms, from above
    #[value(alias = "cut-away")]
    Cutaway,
    /// The whole town from above, with storeys, doors and cells
    #[value(alias = "town")]
    Map,
    /// Every member of a kit, with its name
    Members,
}

impl Arguments {
    /// The view of a baked folder that the flags ask for, or `None` if they ask for a sheet of the kit's members.
    fn view(&self) -> Result<Option<View>> {
        let subject = self.view.unwrap_or(match self {
            Self { kit: Some(_), .. } => Subject::Members,
            Self { at: Some(_), .. } => Subject::Eye,
            Self { storey: Some(_), .. } => Subject::Cutaway,
            Self { house: Some(_), .. } => Subject::House,
            _ => Subject::Street,
        });
        ensure!(self.kit.is_none() || subject == Subject::Members, "--kit is for --view members; bake with it first");
        ensure!(self.at.is_none() || subject == Subject::Eye, "--at is for --view eye");
        ensure!(
            self.elevation.is_none_or(|degrees| degrees >= 0.0) || subject == Subject::Eye,
            "--elevation must be from 0 to 90; only --view eye can look down"
        );
        ensure!(self.storey.is_none() || subject == Subject::Cutaway, "--storey is for --view cutaway");
        ensure!(
            self.house.is_none() || subject != Subject::Members,
            "--view members shows no house; leave --house out"
        );
        let house = self.house.clone();
        Ok(match subject {
            Subject::Street => Some(View::Street { house }),
            Subject::Eye => Some(View::Eye(match self.at {
                Some(at) => Standpoint::Centimetres(at.map(|metres| (metres * 100.0).round() as i32)),
                None => Standpoint::House(house),
            })),
            Subject::House => Some(View::House { house }),
            Subject::Cutaway => Some(View::Cutaway { house, storey: self.storey.unwrap_or(0) }),
            Subject::Map => Some(View::Map { house }),
            Subject::Members => None,
        })
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.hour = if self.night { NIGHT_HOUR } else { self.hour };
        settings.level = self.level.into();
        settings.azimuth = self.azimuth;
        settings.elevation = self.elevation;
        settings.size = self.size;
        settings.zoom = self.zoom as f32;
        settings
    }
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Status> {
    let drawn = match arguments.view()? {
        Some(view) => preview::baked(arguments.dir.as_ref().unwrap_or(&project.out), &view, &arguments.settings()),
        None => preview::members(kit(arguments.kit.as_ref(), project).as_deref(), &arguments.settings()),
    };
    let picture = match drawn {
        Err(PreviewError::BadKit(faults)) => return Ok(terminal::refuse(faults)),
        other => other?,
    };
    let out = arguments.out.as_deref().unwrap_or(Path::new(DEFAULT_OUT));
    // The user did not choose the default name, so a file with that name may be an artist's, and must be spared.
    if arguments.out.is_some() { picture.save(out) } else { picture.save_sparing(out) }?;
    let [width, height] = picture.size();
    terminal::summary(format!("Drew {}, {width} x {height}\n", out.display()))?;
    Ok(Status::Done)
}
