//! `housegen godot`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use housegen::Bake;
use housegen::internal::godot::{self, Installed, Starter};
use housegen::internal::{Project, count, printable};
use housegen::town::{Settings, Town};

use crate::{Status, terminal};

#[derive(Args)]
pub struct Arguments {
    /// The Godot project's folder; if it has no project.godot, a playable project is started there
    #[arg(value_name = "PROJECT", default_value = ".")]
    dir: PathBuf,
}

pub fn run(Arguments { dir }: &Arguments) -> Result<Status> {
    // A shell completes the name of the project's file as readily as its folder's.
    let folder = if dir.ends_with(godot::PROJECT_FILE) { dir.with_file_name(".") } else { dir.clone() };
    ensure!(!folder.is_file(), "{} is a file; name the folder of a Godot project, or a new one", folder.display());
    if !folder.join(godot::PROJECT_FILE).exists() {
        return start(&folder);
    }
    terminal::summary(describe(&godot::install(&folder)?, &folder))?;
    Ok(Status::Done)
}

/// Writes the addon and a playable project, and bakes a town for it unless the folder has one.
fn start(folder: &Path) -> Result<Status> {
    let project_file = folder.join(Project::FILE);
    let project = match project_file.exists().then(|| Project::read(&project_file)).transpose() {
        Ok(project) => project,
        Err(faults) => return Ok(terminal::refuse(faults)),
    };
    let starter = Starter::new(folder, project.as_ref())?;
    if let Some(plan) = &starter.plan {
        Town::grow(godot::TOWN_HOUSES, None, &Settings::default())?.save(plan, false)?;
    }
    godot::install(folder)?;
    starter.write()?;

    let name = printable(&folder.to_string_lossy());
    let mut summary = format!("Started a Godot project in {name}\n");
    if !starter.baked.join("world.json").exists() {
        let Project { plans, options, .. } = project.unwrap_or_default();
        let bake = match Bake::prepare(&starter.plan.map_or(plans, |plan| vec![plan]), options) {
            Ok(bake) => bake,
            Err(faults) => {
                terminal::faults(&terminal::errors(faults), &Default::default());
                terminal::message(format!(
                    "{summary}It has no town yet; mend the errors, and run `housegen bake` there"
                ));
                return Ok(Status::Faulty);
            }
        };
        let houses = count(bake.write(&starter.baked, || ())?.houses, "house");
        summary += &format!("Baked {houses} into {}\n", printable(&starter.baked.to_string_lossy()));
    }
    terminal::summary(format!("{summary}Next, in that folder: `godot` to play, or `godot -e` to edit\n"))?;
    Ok(Status::Done)
}

fn describe(Installed { is_new, changed, kept_edits }: &Installed, folder: &Path) -> String {
    let name = printable(&folder.to_string_lossy());
    let mut text = if *is_new {
        format!(
            "Installed the addon in {name}, and enabled its editor plugin\n\
             Next: bake with --out {}, and add a HousegenTown to a scene\n",
            printable(&folder.join("town").to_string_lossy())
        )
    } else if *changed > 0 {
        format!("Updated {} of the addon in {name}\n", count(*changed, "file"))
    } else {
        format!("The addon in {name} is up to date\n")
    };
    if !kept_edits.is_empty() {
        text += &format!("Kept your edits to {}\n", kept_edits.join(", "));
    }
    text
}
