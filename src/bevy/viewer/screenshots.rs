//! Saves screenshots, once the town has loaded and the picture has settled.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use image::ImageFormat;

use super::{Viewer, VisitLog};
use crate::bevy::Town;
use crate::bevy::pipelines::IsCompiling;

/// The number of frames to wait for a change to reach the screen, and for any render pipeline that it needs to be
/// requested.
const SETTLING_FRAMES: u8 = 5;

/// The screenshot that has been asked for, until it is saved.
#[derive(Resource, Default)]
pub struct PendingScreenshot {
    /// The path to save to, until the picture is captured.
    path: Option<PathBuf>,
    /// The number of frames in a row in which nothing was loading or compiling.
    settled_frames: u8,
    is_saving: bool,
}

impl PendingScreenshot {
    pub fn request(&mut self, path: PathBuf) {
        self.path = Some(path);
        self.settled_frames = 0;
    }

    pub fn is_busy(&self) -> bool {
        self.path.is_some() || self.is_saving
    }
}

/// Fails unless the screenshot's path is a picture's name, or for a tour a folder's.
pub fn check_path(viewer: &Viewer) -> Result<(), String> {
    let Some(path) = &viewer.screenshot else { return Ok(()) };
    match (viewer.tours, matches!(ImageFormat::from_path(path), Ok(ImageFormat::Png | ImageFormat::Jpeg))) {
        (false, false) => Err(format!("{} is not a picture's name; end it in .png or .jpg", path.display())),
        (true, true) => Err(format!("a tour saves several frames; name a folder, not {}", path.display())),
        _ => Ok(()),
    }
}

pub fn plugin(app: &mut App) {
    let viewer = app.world().resource::<Viewer>().clone();
    let mut screenshot = PendingScreenshot::default();
    if let Some(path) = viewer.screenshot.clone().filter(|_| !viewer.tours) {
        screenshot.request(path);
        app.add_systems(Update, exit_when_saved);
    }
    app.insert_resource(screenshot).add_systems(Update, capture);
    if viewer.tours || viewer.screenshot.is_some() {
        app.add_systems(Update, stop_at_failure);
    }
}

fn exit_when_saved(screenshot: Res<PendingScreenshot>, mut exit: MessageWriter<AppExit>) {
    if !screenshot.is_busy() {
        exit.write(AppExit::Success);
    }
}

/// Closes the window at the first failure, since nobody watches a tour or a screenshot to mend it.
fn stop_at_failure(town: Res<Town>, visit_log: Res<VisitLog>, mut exit: MessageWriter<AppExit>) {
    visit_log.write(|visit| {
        visit.failure = visit.failure.take().or(town.error().map(str::to_owned));
        if visit.failure.is_some() {
            exit.write(AppExit::error());
        }
    });
}

/// Captures and saves the screenshot that was asked for, once the picture has settled.
fn capture(
    mut screenshot: ResMut<PendingScreenshot>,
    town: Res<Town>,
    is_compiling: Res<IsCompiling>,
    mut commands: Commands,
) {
    if screenshot.path.is_none() {
        return;
    }
    let is_settled = town.is_ready() && !is_compiling.get();
    screenshot.settled_frames = if is_settled { screenshot.settled_frames + 1 } else { 0 };
    let is_due = screenshot.settled_frames > SETTLING_FRAMES;
    let Some(path) = screenshot.path.take_if(|_| is_due) else { return };
    screenshot.is_saving = true;
    commands.spawn(Screenshot::primary_window()).observe(
        move |frame: On<ScreenshotCaptured>, mut screenshot: ResMut<PendingScreenshot>, visit_log: Res<VisitLog>| {
            screenshot.is_saving = false;
            visit_log.write(|visit| match save(&frame.image, &path) {
                Ok(()) => visit.frames.push(path.clone()),
                Err(why) => visit.failure = Some(format!("cannot write {}: {why}", path.display())),
            });
        },
    );
}

fn save(frame: &Image, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    Ok(frame.clone().try_into_dynamic()?.into_rgb8().save(path)?)
}
