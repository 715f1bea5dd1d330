//! Draws baked houses and kit members on the CPU, for the report and for `preview`.

mod foreground;
mod ground;
mod house;
mod lit_panes;
mod marks;
mod member;
mod memory;
mod picture;
mod sheet;
pub mod sky;
mod source;
mod street;
pub mod town;

use std::path::PathBuf;

use glam::{UVec2, Vec3};

pub use lit_panes::LitPanes;
pub use member::MemberRenderer;
pub use memory::InMemory;
pub use picture::Picture;
pub use source::{TownSource, TracedMesh};
pub use town::TownRenderer;

use crate::pipeline::store::StoreError;
use crate::runtime::Level;
use crate::support::fault::Faults;
use crate::support::raster::{Bearing, Camera};

/// How to draw a picture. A field that is `None` takes the default of the view that is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The picture's width and height in pixels, each within [`Settings::SIDES`].
    pub size: Option<[u32; 2]>,
    /// The time of day, from 0 to 24. At night, the panes and lamps that the runtime reports as lit are drawn lit.
    pub hour: f64,
    /// The level of detail.
    pub level: Level,
    /// The camera's angle from the subject's front, in degrees, counter-clockwise when seen from above.
    pub azimuth: Option<f64>,
    /// The camera's angle above the horizon, in degrees.
    pub elevation: Option<f64>,
    /// The magnification. At 1 the subject just fits in the picture.
    pub zoom: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { size: None, hour: 15.0, level: Level::Lod0, azimuth: None, elevation: None, zoom: 1.0 }
    }
}

/// How a view is framed, unless the settings say otherwise.
#[derive(Clone, Copy)]
struct Framing {
    /// The direction from the subject to the camera. Its azimuth is measured from the subject's front.
    from: Bearing,
    /// The vertical field of view, in degrees.
    fov: f64,
    /// The share of the picture that the subject takes.
    fill: f32,
    size: UVec2,
}

impl Settings {
    /// The fewest and the most pixels that a side of a picture may have.
    pub const SIDES: [u32; 2] = [16, 8192];

    pub(crate) fn size_or(&self, default: UVec2) -> UVec2 {
        self.size.map_or(default, |size| size.map(|side| side.clamp(Self::SIDES[0], Self::SIDES[1])).into())
    }

    /// The direction from the subject to the camera, for a subject whose front faces the azimuth `front`.
    fn bearing(&self, framing: Framing, front: f64) -> Bearing {
        let Bearing { azimuth, elevation } = framing.from;
        Bearing { azimuth: front + self.azimuth.unwrap_or(azimuth), elevation: self.elevation.unwrap_or(elevation) }
    }

    /// The camera that frames the points of `subject` from the direction `from`.
    fn camera(&self, framing: Framing, from: Bearing, subject: &[Vec3]) -> Camera {
        Camera::framing(subject, from, framing.fov, framing.fill, self.size_or(framing.size)).zoomed(self.zoom)
    }
}

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum PreviewError {
    /// The folder cannot be read, or the picture cannot be written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// A baked file is damaged.
    #[error("cannot draw {}: {why}; bake again", path.display())]
    #[non_exhaustive]
    Damaged { path: PathBuf, why: String },
    /// The bake has no house.
    #[error("the bake holds no house; bake again")]
    Empty,
    /// No house has that name.
    #[error("there is no house named {name:?}; {hint}")]
    #[non_exhaustive]
    NoSuchHouse { name: String, hint: String },
    /// The house lacks that storey.
    #[error("{house:?} has no storey {storey}; use one from {lowest} to {highest}")]
    #[non_exhaustive]
    NoSuchStorey { house: String, storey: i32, lowest: i32, highest: i32 },
    /// A member sheet was asked for at [`Level::Far`].
    #[error("members have no `far` level, which is made from whole houses; use `lod0`, `lod1` or `lod2`")]
    NoFarMembers,
    /// The size leaves each member too few pixels.
    #[error("{members} members do not fit in {} x {} pixels; give a larger size, or none", size[0], size[1])]
    #[non_exhaustive]
    SheetTooSmall { members: usize, size: [u32; 2] },
    /// The file's name does not have the extension of a PNG or a JPEG.
    #[error("{} is not a picture's name; end it in .png or .jpg", path.display())]
    #[non_exhaustive]
    NotAPicture { path: PathBuf },
    /// The kit does not load, for these faults.
    #[error("the kit cannot be read")]
    BadKit(Faults),
}
