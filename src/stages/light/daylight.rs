//! The light that comes in by a house's windows, straight from the sky and from the street.

use std::f32::consts::PI;

use glam::Vec3;

use super::facing::Facing;
use super::flood::{Flood, Reached, Spread};
use super::lattice::{Lattice, Window};
use super::outdoors::Outdoors;
use crate::format::shapes::Aabb;

/// How far outside a window its view is taken from, in metres.
const OUTSIDE_WINDOW: f32 = 0.1;
/// The depth of a window's reveal, which cuts off the light that comes at a slant, in metres.
const REVEAL: f32 = 0.25;
/// A voxel that is deeper than this many metres behind a window has one view of it for all its faces.
const MIN_FAR_DEPTH: f32 = 1.5;
/// Inner doors count as open. Light ends where it is too weak to show beside what the walls reflect.
const SPREAD: Spread = Spread { passes_doors: true, max_way: 24.0, min_seen: 0.02 };

/// The direct light in each voxel, on a surface of each [`Facing`].
pub fn through_windows(lattice: &Lattice, outdoors: &Outdoors, flood: &mut Flood) -> Vec<[f32; 6]> {
    let mut received = vec![[0.0; 6]; lattice.links.len()];
    for window in &lattice.windows {
        add_window(window, lattice, outdoors, flood, &mut received);
    }
    received
}

fn add_window(window: &Window, lattice: &Lattice, outdoors: &Outdoors, flood: &mut Flood, received: &mut [[f32; 6]]) {
    let outside = window.middle + window.outward.normal() * OUTSIDE_WINDOW;
    let Some(horizon) = outdoors.near(Aabb::new(outside, outside)).horizon(outside) else { return };
    let [across, up] = window.outward.tangents();
    let view = horizon.view(window.outward.normal(), Vec3::AXES[across]);
    let area = window.size[across] * window.size[up];
    let half = lattice.voxel_size / 2.0;
    flood.run(&window.voxels, SPREAD, |Reached { voxel, at, .. }, seen| {
        if seen == 0.0 {
            return;
        }
        let to_window = window.in_lattice - (at.as_vec3() + 0.5) * lattice.voxel_size;
        let shown = |way: Vec3| {
            let depth = window.outward.sign() * way[window.outward.axis];
            let past_reveal = |axis: usize| (1.0 - REVEAL * way[axis].abs() / (depth * window.size[axis])).max(0.0);
            let per_metre = way.length_recip();
            let radiance = view.radiance(way[across] * per_metre, way.y * per_metre, window.size[up] * per_metre);
            past_reveal(across) * past_reveal(up) * radiance
        };
        let from_afar =
            (window.outward.sign() * to_window[window.outward.axis] > MIN_FAR_DEPTH).then(|| shown(to_window));
        for facing in Facing::ALL {
            // A surface lies at the back of its voxel.
            let way = to_window + facing.normal() * half;
            let toward = facing.sign() * way[facing.axis];
            let depth = window.outward.sign() * way[window.outward.axis];
            if toward <= 0.0 || depth <= 0.0 {
                continue;
            }
            let squared = way.length_squared();
            let form_factor = area * toward * depth / (squared * (PI * squared + area));
            received[voxel][facing.index()] +=
                seen * window.clearness * form_factor * from_afar.unwrap_or_else(|| shown(way));
        }
    });
}
