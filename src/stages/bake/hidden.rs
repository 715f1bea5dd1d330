//! Removes hidden faces: those that are pressed against another placed model, or buried in one.

use super::placed_models::PlacedModel;
use super::surfaces::Surface;
use crate::input::kit::Materials;
use crate::support::geometry::AabbList;
use crate::support::mesh::{Convex, is_buried};
use crate::support::tolerance::PRESSED;

pub fn remove(surfaces: &mut [Surface], models: &[PlacedModel], materials: &Materials) {
    let occluders = occluders(models);
    let mut near = Vec::new();
    for surface in surfaces {
        let mut has_neighbour = false;
        near.clear();
        occluders.within(surface.mesh.bounds().grown(2.0 * PRESSED)).for_each(|(model, occluder)| {
            has_neighbour |= *model != surface.model;
            near.push(occluder);
        });
        // The faces that a member hides by itself were removed when the kit was prepared.
        if has_neighbour {
            let is_double_sided = materials[surface.material].is_double_sided;
            surface.mesh.retain(|[a, b, c]| !is_buried([a.position, b.position, c.position], is_double_sided, &near));
        }
    }
}

/// The opaque solids of all the models in the house's frame, each with the index of its model.
fn occluders(models: &[PlacedModel]) -> AabbList<(usize, Convex)> {
    let mut occluders = AabbList::default();
    for (index, placed) in models.iter().enumerate() {
        // A model whose parts are not all drawn, such as a cellar's wall, can be seen into. It hides nothing.
        if placed.parts().count() != placed.model.parts.len() {
            continue;
        }
        let transform = placed.placement.transform();
        for occluder in &placed.model.occluders {
            let occluder = occluder.placed(transform, &placed.placement.cuts);
            occluders.push(occluder.bounds, (index, occluder));
        }
    }
    occluders
}
