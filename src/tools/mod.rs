//! A module for each command other than `bake` and `merge`, named after it.

pub mod diff;
pub mod export;
#[doc(hidden)]
pub mod godot;
mod import;
#[doc(hidden)]
pub mod init;
pub mod inspect;
pub mod kit_check;
#[doc(hidden)]
pub mod kit_init;
#[doc(hidden)]
pub mod pin;
pub mod plan;
pub mod preview;
#[doc(hidden)]
pub mod schema;
mod town_plans;
pub mod verify;

#[cfg(feature = "testing")]
pub use town_plans::placement;

/// Makes the plans of a whole town, from a recipe or from a map's outlines. They are ordinary plans, to read and edit.
///
/// ```no_run
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// use housegen::town::{Settings, Town};
///
/// let town = Town::grow(500, None, &Settings::default())?;
/// town.save("plans/town.json".as_ref(), false)?;
/// # Ok(()) }
/// ```
pub mod town {
    pub use super::import::{Fate, Field, Import, Map, Remark, Subject, Units};
    pub use super::town_plans::{Settings, Town};
    pub use crate::input::plan::LayoutKind;
}
