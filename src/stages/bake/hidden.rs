//! Takes out the faces that are pressed against other pieces, or buried in them.

use super::pieces::Piece;
use super::surfaces::Surface;
use crate::input::kit::Materials;
use crate::support::geometry::Boxed;
use crate::support::mesh::{Convex, is_buried};
use crate::support::tolerance::PRESSED;

pub fn remove(surfaces: &mut [Surface], pieces: &[Piece], materials: &Materials) {
    let mut solids = Boxed::<(usize, Convex)>::default();
    // A solid whose faces are not all drawn, such as a cellar's wall, can be seen into.
    let is_whole = |(_, piece): &(usize, &Piece)| piece.parts().count() == piece.model.parts.len();
    for (index, Piece { placement, model, .. }) in pieces.iter().enumerate().filter(is_whole) {
        let transform = placement.transform();
        let placed = model.occluders.iter().map(|solid| solid.placed(transform, &placement.cuts));
        placed.for_each(|solid| solids.push(solid.bounds, (index, solid)));
    }
    let mut near = Vec::new();
    for surface in surfaces {
        let mut has_neighbour = false;
        near.clear();
        solids.within(surface.mesh.bounds().grown(2.0 * PRESSED)).for_each(|(piece, solid)| {
            has_neighbour |= *piece != surface.piece;
            near.push(solid);
        });
        // What a member hides of itself is gone already.
        if has_neighbour {
            let is_double_sided = materials[surface.material].is_double_sided;
            surface.mesh.retain(|[a, b, c]| !is_buried([a.position, b.position, c.position], is_double_sided, &near));
        }
    }
}
