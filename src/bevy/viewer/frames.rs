//! Saves frames, once the town has loaded and the picture has settled.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use image::ImageFormat;

use super::{Journal, Viewer};
use crate::bevy::Town;
use crate::bevy::scene::IsCompiling;

/// Frames for a change to reach the screen, and for any pipeline that it needs to be asked for.
const SETTLING: u8 = 5;

#[derive(Resource, Default)]
pub struct Shutter {
    /// With the frames for which all has been calm.
    wanted: Option<(PathBuf, u8)>,
    is_saving: bool,
}

impl Shutter {
    pub fn press(&mut self, path: PathBuf) {
        self.wanted = Some((path, 0));
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.is_saving
    }
}

pub fn check(viewer: &Viewer) -> Result<(), String> {
    let Some(path) = &viewer.screenshot else { return Ok(()) };
    match (viewer.tours, matches!(ImageFormat::from_path(path), Ok(ImageFormat::Png | ImageFormat::Jpeg))) {
        (false, false) => Err(format!("{} is not a picture's name; end it in .png or .jpg", path.display())),
        (true, true) => Err(format!("a tour saves several frames; name a folder, not {}", path.display())),
        _ => Ok(()),
    }
}

pub fn plugin(app: &mut App) {
    let (viewer, mut shutter) = (app.world().resource::<Viewer>().clone(), Shutter::default());
    if let Some(path) = viewer.screenshot.clone().filter(|_| !viewer.tours) {
        shutter.press(path);
        app.add_systems(Update, |shutter: Res<Shutter>, mut exit: MessageWriter<AppExit>| {
            _ = exit.write_batch((!shutter.is_busy()).then_some(AppExit::Success))
        });
    }
    app.insert_resource(shutter).add_systems(Update, take);
    if viewer.tours || viewer.screenshot.is_some() {
        app.add_systems(Update, stop_at_failure);
    }
}

/// Nobody is there to mend it.
fn stop_at_failure(town: Res<Town>, journal: Res<Journal>, mut exit: MessageWriter<AppExit>) {
    journal.write(|visit| {
        visit.failure = visit.failure.take().or(town.error().map(str::to_owned));
        exit.write_batch(visit.failure.as_ref().map(|_| AppExit::error()));
    });
}

fn take(mut shutter: ResMut<Shutter>, town: Res<Town>, is_compiling: Res<IsCompiling>, mut commands: Commands) {
    let is_due = |(_, calm): &mut (PathBuf, u8)| {
        *calm = if town.is_ready() && !is_compiling.get() { *calm + 1 } else { 0 };
        *calm > SETTLING
    };
    let Some((path, _)) = shutter.wanted.take_if(is_due) else { return };
    shutter.is_saving = true;
    commands.spawn(Screenshot::primary_window()).observe(
        move |frame: On<ScreenshotCaptured>, mut shutter: ResMut<Shutter>, journal: Res<Journal>| {
            shutter.is_saving = false;
            journal.write(|visit| match save(&frame.image, &path) {
                Ok(()) => visit.frames.push(path.clone()),
                Err(why) => visit.failure = Some(format!("cannot write {}: {why}", path.display())),
            });
        },
    );
}

fn save(frame: &Image, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    Ok(frame.clone().try_into_dynamic()?.into_rgb8().save(path)?)
}
