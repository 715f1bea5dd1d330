//! Pictures of a baked folder or of a kit, drawn on the CPU. The same input gives the same bytes.
//!
//! ```no_run
//! # fn main() -> Result<(), housegen::preview::PreviewError> {
//! use housegen::preview::{self, Settings, View};
//!
//! let view = View::Cutaway { house: Some("inn".into()), storey: 1 };
//! preview::baked("out".as_ref(), &view, &Settings::default())?.save("inn.png".as_ref())?;
//! # Ok(()) }
//! ```

pub(super) mod folder;
pub(crate) mod level_mesh;
mod map;
mod map_ground;
mod pop;

use std::path::Path;

use glam::IVec2;

#[doc(hidden)]
pub use folder::OnDisk;
#[doc(hidden)]
pub use pop::{Pops, pops};

use crate::input::kit::Kit;
use crate::pipeline::render::{MemberRenderer, TownRenderer};
pub use crate::pipeline::render::{Picture, PreviewError, Settings};
use crate::runtime::Level;
use crate::support::fault;

/// What to show of a baked folder. Where a view needs a house and none is named, it takes the first house of the cell
/// that has the most houses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// The house's cell, with the cells around it.
    Street {
        /// The house's name.
        house: Option<String>,
    },
    /// One house alone, from the front.
    House {
        /// The house's name.
        house: Option<String>,
    },
    /// The rooms of one storey, from above.
    Cutaway {
        /// The house's name.
        house: Option<String>,
        /// The storey to show: 0 is the ground floor, and -1 the cellar.
        storey: i32,
    },
    /// The whole town from above, with north up. A house that is named is marked, and is in the middle.
    Map {
        /// The house's name.
        house: Option<String>,
    },
    /// The town as a passer-by sees it. With no azimuth in the settings, the camera takes the longest view.
    Eye(Standpoint),
}

/// Where the camera of [`View::Eye`] stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standpoint {
    /// The street in front of a house. The azimuth is measured from the house's front.
    House(Option<String>),
    /// The world's x and z, in centimetres. At azimuth 0 the camera looks north.
    Centimetres([i32; 2]),
}

/// Draws a baked folder, on rayon's current pool.
pub fn baked(folder: &Path, view: &View, settings: &Settings) -> Result<Picture, PreviewError> {
    let renderer = || OnDisk::open(folder).map(TownRenderer::new);
    match view {
        View::Street { house } => renderer()?.street(house.as_deref(), settings),
        View::House { house } => renderer()?.house(house.as_deref(), None, &[], settings),
        View::Cutaway { house, storey } => renderer()?.house(house.as_deref(), Some(*storey), &[], settings),
        View::Eye(Standpoint::House(house)) => renderer()?.eye(house.as_deref(), None, settings),
        View::Eye(Standpoint::Centimetres(at)) => {
            renderer()?.eye(None, Some(IVec2::from(*at).as_dvec2() / 100.0), settings)
        }
        View::Map { house } => map::draw(folder, house.as_deref(), settings),
    }
}

/// Draws every member of a kit, with its name, kind and size. With no manifest, it draws the built-in kit.
pub fn members(manifest: Option<&Path>, settings: &Settings) -> Result<Picture, PreviewError> {
    let mut kit = fault::collect_faults(|faults| Kit::load(manifest, faults))
        .map_err(|faults| PreviewError::BadKit(faults.into()))?;
    if settings.level != Level::Lod0 {
        crate::stages::lod::prepare(&mut kit, Default::default(), false);
    }
    MemberRenderer::new(&kit).sheet(settings)
}
