//! `housegen kit init`: drafts a kit's manifest from a folder of models.
//!
//! The words in a model's name only suggest a kind of member. The model's shape decides, and gives the member's facing,
//! pivot and sizes. [`Draft::new`] runs these steps:
//!
//! | step | modules |
//! |---|---|
//! | Read the flags, and the manifest if there is one | `hints`, `existing` |
//! | Load the models and read their names | `scan`, `words`, `furniture_words` |
//! | Guess the square, the storey and the scale | `grid` |
//! | Recognise each kind of member | `floors`, `walls`, `furniture`, `stairs`, `roofs`, `fittings`, `decorations` |
//! | Write the result into the manifest's text | `fields`, `merge`, `text` |
//!
//! The recognisers are methods of `Drafter`. They measure a model by moving it (`part`) and rendering its depths
//! (`depth_map`).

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
mod inserts;
mod leaves;
mod merge;
mod part;
mod paths;
mod roof_shapes;
mod roofs;
mod scan;
mod stairs;
mod styles;
mod text;
mod wall_members;
mod walls;
mod words;

pub use draft::Draft;
pub use hints::{Alias, Hints, Outside};
pub use merge::Changes;
