//! Bakes the light of a uniform sky, and that of the lamps at night, into lightmaps and probes.
//!
//! No ray is traced. Indoors, light is carried through a lattice that lies on the house's grid. Outdoors, it is worked out
//! from the boxes that stand near. Both give the light at any point, so surfaces that meet agree.
//!
//! | module | job |
//! |---|---|
//! | `occluder`, `house_boxes` | define the boxes that stand for houses and props |
//! | `surroundings` | finds the boxes and the lamps that can affect a house or a tile |
//! | `outdoors`, `horizon`, `placed_lamp` | give the light at a point among those |
//! | `lattice` | cuts a house's rooms into voxels, which walls divide and openings join |
//! | `obstacles` | finds how much light furniture and stairs stop in each voxel |
//! | `flood`, `daylight`, `lamplight` | carry the light of windows and of lamps through the lattice |
//! | `bounce` | adds the daylight that is reflected |
//! | `charts`, `contact` | give flat surfaces their texels, and shade those near walls and furniture |
//! | `indoors` | gives the light at a point of a room, and on its charts |
//! | `ramps`, `vertex_lighter` | let any other surface carry its light in its vertices |
//! | `atlas` | packs charts and ramps into a level's two images |
//! | `house`, `cell`, `tile` | run those steps |
//!
//! Every sum is made in a fixed order, with only the operations that IEEE 754 defines exactly.

mod atlas;
mod bounce;
mod cell;
mod charts;
mod contact;
mod daylight;
mod facing;
mod flood;
mod horizon;
mod house;
mod house_boxes;
mod indoors;
mod irradiance;
mod lamplight;
mod lattice;
mod obstacles;
mod occluder;
mod outdoors;
mod placed_lamp;
mod ramps;
mod surroundings;
mod tile;
mod vertex_lighter;

pub use atlas::Lightmap;
pub use cell::{CellLight, cell};
pub use surroundings::{Surroundings, TownOutline};
pub use tile::{TileLight, tile};
