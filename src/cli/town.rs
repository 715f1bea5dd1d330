//! The flags and summary lines that `plan` and `import` share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use housegen::internal::{Project, count};
use housegen::town::{LayoutKind, Settings, Town};

use crate::arguments::{BodyArguments, kit};
use crate::options::heightmap;

#[derive(Args)]
pub struct SharedArguments {
    /// The plan file to write
    #[arg(long, short, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace that file even if it has been edited, or housegen did not write it
    #[arg(long)]
    pub force: bool,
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

impl SharedArguments {
    pub fn settings(&self, project: &Project) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.kit = kit(self.kit.as_ref(), project);
        settings.seed = self.seed;
        settings.heightmap = heightmap(self.heightmap.as_ref(), &project.options);
        settings.layout = [LayoutKind::Programme, LayoutKind::Dwelling, LayoutKind::Rows][self.layout as usize];
        settings.body = self.body.shape(project)?;
        Ok(settings)
    }

    pub fn wrote_line(&self, town: &Town) -> String {
        format!("Wrote {} to {}", count(town.house_count(), "house"), self.out.display())
    }

    pub fn next_step_line(&self) -> String {
        let kit = self.kit.as_deref().map(Path::display).map(|kit| format!(" --kit {kit}"));
        let ground = self.heightmap.as_deref().map(Path::display).map(|file| format!(" --heightmap {file}"));
        format!("Next: housegen bake {}{}{}", self.out.display(), kit.unwrap_or_default(), ground.unwrap_or_default())
    }
}
