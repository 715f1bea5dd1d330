//! `housegen kit init`: drafts a kit's manifest from a folder of models.
//!
//! The words in a model's name only suggest a kind of member. The model's shape decides, and gives the member's facing,
//! pivot and sizes. [`Draft::new`] runs these steps:
//!
//! | step | modules |
//! |---|---|
//! | Read the flags, and the manifest if there is one | `hints`, `existing` |
//! | Load the models and read their names | `scan`, `words`, `furniture_words` |
//! | List the likely up axes, grids and scales, and rank them by how much of the kit each uses | `hypotheses`, `grid` |
//! | Recognise each kind of member | `floors`, `walls`, `furniture`, `stairs`, `roofs`, `corners`, `fittings`, `decorations`, `outdoors` |
//! | Check the members, and build a trial house | `proof` |
//! | Write the result into the manifest's text | `fields`, `numbers`, `merge`, `text` |
//!
//! The recognisers are methods of `Drafter`. They measure a model by moving it (`part`) and rendering its depths
//! (`depth_map`).

mod corners;
mod decorations;
mod depth_map;
mod draft;
mod drafter;
mod existing;
mod facing;
mod fields;
mod fittings;
mod floors;
mod furniture;
mod furniture_words;
mod grid;
mod hints;
mod holes;
mod hypotheses;
mod inserts;
mod leaves;
mod merge;
mod numbers;
mod outdoors;
mod painted;
mod panels;
mod part;
mod paths;
mod proof;
mod roof_corners;
mod roof_shapes;
mod roofs;
mod scan;
mod shapes;
mod stairs;
mod stick_ons;
mod styles;
mod texels;
mod text;
mod textured;
mod verdicts;
mod wall_members;
mod walls;
mod words;

pub use crate::input::kit::UpAxis;
pub use draft::Draft;
pub use hints::{Alias, Hints, Outside};
pub use hypotheses::{Guess, Sureness};
pub use merge::Changes;
pub(crate) use verdicts::verdicts;
