//! Moves a staged bake into its folder. This needs no more room on the disk, and if it is stopped at any step, the next
//! bake can resume it.
//!
//! The folder has no `world.json` from the first step to the last, so no reader mistakes a mixture of two bakes for
//! one.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::names::{BAKING, GROUND, WORLD};
use super::world::read_if_present;
use super::{StoreError, read, retry, strays, write, write_error};

/// The folder in [`BAKING`] that gathers the changed files, under their final names. `world.json` arrives in it last.
pub const STAGED: &str = "staged";
/// The name in [`BAKING`] that the old `world.json` has during a commit.
pub const EARLIER: &str = "earlier.json";

pub enum Step {
    Move { from: PathBuf, to: PathBuf },
    Remove(PathBuf),
}

/// The steps of the commit that are still to be done. There are none until the staged bake is complete.
pub fn remaining_steps(folder: &Path) -> Result<Vec<Step>, StoreError> {
    let staged = folder.join(BAKING).join(STAGED);
    let earlier = folder.join(BAKING).join(EARLIER);
    let world = folder.join(WORLD);
    let Some(new_world) = read_if_present(&staged.join(WORLD))? else { return Ok(Vec::new()) };
    let new_names = new_world.listed_names();
    // An old `world.json` that is damaged lists nothing.
    let old_world = read_if_present(if world.exists() { &world } else { &earlier }).ok().flatten();
    let old_names = old_world.map(|old_world| old_world.listed_names()).unwrap_or_default();
    let strays = strays::find(folder, &old_names.union(&new_names));
    let move_in = |name: &str| Step::Move { from: staged.join(name), to: folder.join(name) };

    let mut steps = Vec::new();
    if world.exists() {
        steps.push(Step::Move { from: world, to: earlier });
    }
    steps.extend(new_names.iter().filter(|name| staged.join(name).exists()).map(|name| move_in(name)));
    steps.extend(old_names.difference(&new_names).chain(&strays).map(|name| Step::Remove(folder.join(name))));
    steps.push(move_in(WORLD));
    Ok(steps)
}

impl Step {
    pub fn run(&self) -> Result<(), StoreError> {
        match self {
            Self::Move { from, to } => move_file(from, to),
            Self::Remove(path) => remove_file(path),
        }
    }
}

fn move_file(from: &Path, to: &Path) -> Result<(), StoreError> {
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder).map_err(write_error(to))?;
    }
    match retry::rename(from, to) {
        // `cells` may be a link to another disk.
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices => write(to, &read(from)?),
        moved => moved.map_err(write_error(to)),
    }
}

/// Removes a file if it is there, and its folder if that is then empty. The last tile takes `ground/` with it.
fn remove_file(path: &Path) -> Result<(), StoreError> {
    if let Err(cause) = retry::remove_file(path)
        && cause.kind() != ErrorKind::NotFound
    {
        return Err(write_error(path)(cause));
    }
    // Removing a folder fails while it holds anything else, such as a user's files.
    let mut folders = path.ancestors().skip(1);
    if folders.next().is_some_and(|folder| fs::remove_dir(folder).is_ok())
        && let Some(outer) = folders.next().filter(|outer| outer.ends_with(GROUND))
    {
        let _ = fs::remove_dir(outer);
    }
    Ok(())
}
