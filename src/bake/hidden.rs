//! Takes out the faces that are pressed against other pieces, or buried in them.

use super::pieces::Piece;
use super::surfaces::Surface;
use crate::kit::Materials;
use crate::mesh::{Convex, is_buried};
use crate::tolerance::PRESSED;

pub fn remove(surfaces: &mut [Surface], pieces: &[Piece], materials: &Materials) {
    let mut solids: Vec<(usize, Convex)> = Vec::new();
    // A solid whose faces are not all drawn, such as a cellar's wall, can be seen into.
    let is_whole = |(_, piece): &(usize, &Piece)| piece.parts().count() == piece.model.parts.len();
    for (index, Piece { placement, model, .. }) in pieces.iter().enumerate().filter(is_whole) {
        solids
            .extend(model.occluders.iter().map(|solid| (index, solid.placed(placement.transform(), &placement.cuts))));
    }
    for surface in surfaces {
        let reach = surface.mesh.bounds().grown(2.0 * PRESSED);
        let near = solids.iter().filter(|(_, solid)| solid.bounds.overlaps(reach));
        // What a member hides of itself is gone already.
        if near.clone().all(|(piece, _)| *piece == surface.piece) {
            continue;
        }
        let near: Vec<&Convex> = near.map(|(_, solid)| solid).collect();
        let is_double_sided = materials[surface.material].is_double_sided();
        surface.mesh = surface.mesh.filtered(|face| !is_buried(face.map(|own| own.position), is_double_sided, &near));
    }
}
