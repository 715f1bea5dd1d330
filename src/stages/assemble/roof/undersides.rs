//! Finds the planes of roof over each square of an attic or a tall room.

use super::pitched::{PitchedRoof, lining_depth};
use super::roofscape::Roofscape;
use crate::input::kit::{Dimensions, Height};
use crate::input::plan::Massing;
use crate::stages::assemble::assembler::square_extent;
use crate::stages::assemble::roof_piece::RoofPiece;
use crate::support::geometry::{Linear, Polygon};
use crate::support::grid::Square;
use crate::support::sorted::SortedMap;
use crate::support::tolerance::SLIVER_LENGTH;

/// The pieces over each square whose ceiling follows the roof. An attic's square has none if it is a dormer, or if the
/// roof is high enough there for a level ceiling.
pub fn find(roofscape: &Roofscape, massing: &Massing, size: Dimensions) -> SortedMap<Square, Vec<RoofPiece>> {
    let mut undersides = SortedMap::new();
    for roof in roofscape.roofs.iter().filter(|roof| roof.is_lined) {
        let is_dormer = |square: Square| roofscape.dormers.iter().any(|dormer| dormer.square == square);
        for square in
            roof.wing_rect.squares().filter(|&square| massing.wing(square) == Some(roof.wing) && !is_dormer(square))
        {
            let is_peer = |other: &&PitchedRoof| {
                other.is_lined && other.eave_height() == roof.eave_height() && other.rect.contains(square)
            };
            let [min, max] = square_extent(massing, size, roof.level, square);
            let pieces =
                highest_faces(&Vec::from_iter(roofscape.roofs.iter().filter(is_peer)), &Polygon::rectangle(min, max));
            let ceiling = size.floor_height(roof.level) + size.wall_height(Height::Short);
            let is_low =
                |piece: &RoofPiece| piece.area.range(piece.height)[0] - lining_depth(size) < ceiling - SLIVER_LENGTH;
            if !massing.is_attic(roof.level, square) || pieces.iter().any(is_low) {
                undersides.insert(square, pieces);
            }
        }
    }
    undersides
}

/// Divides an area among the faces of some roofs. Each point goes to the roof that is highest over it.
fn highest_faces(roofs: &[&PitchedRoof], area: &Polygon) -> Vec<RoofPiece> {
    let mut pieces = Vec::new();
    for roof in roofs {
        for &side in &roof.slopes {
            let height = roof.height(side);
            let higher = |other: &&PitchedRoof| {
                let (coplanar, above): (Vec<Linear>, _) =
                    other.slopes.iter().map(|&slope| other.height(slope) - height).partition(|gap| gap.is_zero());
                let wins = other.wing != roof.wing && (coplanar.is_empty() || other.wing < roof.wing);
                wins.then(|| [other.region(|_| 0.0), above].concat())
            };
            let hidden = Vec::from_iter(roofs.iter().filter_map(higher));
            let shown = roof.face(side, 0.0).within(&area.sides()).without(&hidden);
            pieces.extend(shown.into_iter().filter(|area| !area.is_empty()).map(|area| RoofPiece {
                area,
                side,
                height,
            }));
        }
    }
    pieces
}
