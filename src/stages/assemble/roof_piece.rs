//! The roof over one square of an attic or a tall room, as the ceiling and the furniture under it need to know it.

use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::Side;

/// The part of one square over which one plane is the roof.
#[derive(Clone, Debug)]
pub struct RoofPiece {
    pub area: Polygon,
    /// The side that the plane falls toward.
    pub side: Side,
    pub height: Linear,
}
