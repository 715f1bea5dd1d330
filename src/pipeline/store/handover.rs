//! Moves a whole bake into its folder. It needs no more room on the disk, and the next bake can take it up at any step.
//!
//! The folder has no `world.json` from the first step to the last, so no reader takes a mixture for a bake.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::index::read_if_there;
use super::{BAKING, StoreError, WORLD, read, retry, strays, write, writing};

/// In [`BAKING`]: the files that have changed, under their own names, and last of all `world.json`.
pub const STAGED: &str = "staged";
/// In [`BAKING`]: the `world.json` that is being replaced.
pub const EARLIER: &str = "earlier.json";

pub enum Step {
    Move { from: PathBuf, to: PathBuf },
    Remove(PathBuf),
}

/// Those that are left. There are none until the staged bake is whole.
pub fn steps(folder: &Path) -> Result<Vec<Step>, StoreError> {
    let (staged, earlier, world) =
        (folder.join(BAKING).join(STAGED), folder.join(BAKING).join(EARLIER), folder.join(WORLD));
    let Some(new) = read_if_there(&staged.join(WORLD))? else { return Ok(Vec::new()) };
    let arrival = |name: &str| Step::Move { from: staged.join(name), to: folder.join(name) };
    // One that is damaged lists nothing.
    let old = read_if_there(if world.exists() { &world } else { &earlier }).ok().flatten();
    let (old, new) = (old.map(|old| old.names()).unwrap_or_default(), new.names());

    let mut steps = Vec::from_iter(world.exists().then_some(Step::Move { from: world, to: earlier }));
    steps.extend(new.iter().filter(|name| staged.join(name).exists()).map(|name| arrival(name)));
    let strays = strays::find(folder, &(&old | &new));
    steps.extend(old.difference(&new).chain(&strays).map(|name| Step::Remove(folder.join(name))));
    steps.push(arrival(WORLD));
    Ok(steps)
}

impl Step {
    pub fn take(&self) -> Result<(), StoreError> {
        match self {
            Self::Move { from, to } => {
                match to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| retry::rename(from, to)) {
                    // `cells` may be a link to another disk.
                    Err(cause) if cause.kind() == ErrorKind::CrossesDevices => write(to, &read(from)?),
                    moved => moved.map_err(writing(to)),
                }
            }
            Self::Remove(path) => match retry::remove_file(path) {
                Err(cause) if cause.kind() != ErrorKind::NotFound => Err(writing(path)(cause)),
                // The folder goes with its last file. One that holds the user's own files stays.
                _ => {
                    let _ = path.parent().map(fs::remove_dir);
                    Ok(())
                }
            },
        }
    }
}
