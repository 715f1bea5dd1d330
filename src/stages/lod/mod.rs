//! Makes cheaper models of each member, once for a kit.
//!
//! A mesh simplifier alone does little for kit art, which is full of seams and small closed parts. So each member also
//! gets a **proxy**: a few flat **panels**, each textured with a **chart** of how the member looks from in front of
//! that panel.
//!
//! | module | job |
//! |---|---|
//! | `walls`, `sheets`, `sweep` | fit panels to a member, each for different kinds of member |
//! | `proxy` | chooses among those, and decides which triangles stay as geometry |
//! | `proxy_baker` | renders a panel's chart |
//! | `painting`, `atlas` | pack the charts of a whole kit into textures, and make models of the proxies |
//! | `simplify` | reduces a member with meshopt |
//! | `occluders` | finds the solids inside a model, and removes the faces that they hide |
//! | `lod_chain` | lists the models that `--budget` can choose from at `lod0` |
//! | `lower_levels` | chooses the models of `lod1` and `lod2` |

mod atlas;
mod chart_image;
mod deviation;
mod kinds;
mod lod_chain;
mod lower_levels;
mod occluders;
mod painting;
mod panel;
mod proxy;
mod proxy_baker;
mod sheets;
mod simplify;
mod source;
mod sweep;
mod walls;

pub use atlas::Atlas;
pub use panel::{Chart, Panel};
pub use proxy_baker::{PaneLight, ProxyBaker};

use crate::format::cell::Distances;
use crate::input::kit::Kit;
use crate::support::tolerance::SAME_SIZE;
use source::ProxyPlanes;

/// The height of the reference screen, in pixels. A lower level's error is judged by how it would look on that screen.
pub const SCREEN_LINES: u32 = 1080;
/// The vertical field of view of the reference screen, in degrees.
pub const SCREEN_DEGREES: f64 = 60.0;

/// The largest size that a pixel is taken to have, in metres. A level then keeps the shape of a house, however far away
/// it starts.
const MAX_PIXEL_SIZE: f32 = 0.5;

/// The width in metres that one pixel of the reference screen covers at a distance.
pub fn pixel_size_at(distance: f32) -> f32 {
    let height = 2.0 * libm::tan(SCREEN_DEGREES.to_radians() / 2.0) as f32;
    (distance * height / SCREEN_LINES as f32).clamp(SAME_SIZE, MAX_PIXEL_SIZE)
}

/// Fills in each member's LOD chain and lower levels. Without a budget, a chain holds only the artist's model.
/// Painting is most of a small bake, so the proxies, charts and simplified models are stored in the kit's memo.
pub fn prepare(kit: &mut Kit, distances: Distances, has_budget: bool) {
    let planes = ProxyPlanes::of(kit);
    lod_chain::fill(kit, &planes, has_budget);
    lower_levels::fill(kit, &planes, [distances.levels[0], distances.levels[1]].map(pixel_size_at));
    kit.take_fingerprints();
}
