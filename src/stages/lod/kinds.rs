//! The groups of member kinds that get the same treatment in their cheaper models.

use crate::input::kit::Kind;

/// Whether members of this kind are level tiles that each cover one square.
pub fn is_tile(kind: Kind) -> bool {
    matches!(kind, Kind::Slab | Kind::Ceiling | Kind::Deck)
}

/// Whether members of this kind enclose a house. Their panels must meet those of their neighbours with no gap.
pub fn is_structure(kind: Kind) -> bool {
    kind.is_wall() || is_tile(kind) || matches!(kind, Kind::Gable | Kind::Slope)
}
