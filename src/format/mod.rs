//! Everything that the baker and a game share: ids, shapes, and the files of a baked folder.

// First, so that the modules below can use its macro.
#[macro_use]
pub mod words;

pub mod cell;
#[cfg(feature = "json")]
pub mod gltf;
#[cfg(feature = "json")]
pub mod json;
pub mod light;
pub mod shapes;
pub mod sidecar;
