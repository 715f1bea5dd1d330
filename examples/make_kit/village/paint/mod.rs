//! Paints the atlas. A painter is a function from a point of its tile, in metres, to an sRGB colour.

pub mod brush;
pub mod details;
pub mod noise;
mod plaster;
pub mod roofing;
pub mod stone;
pub mod wood;

use glam::{Vec2, Vec3};

use super::atlas::{Atlas, Tile};
use super::framing::{BAY, Bay, Frame, INNER_DOOR, STREET_DOOR, WINDOW, Wear};
use brush::rgb;
use details::Emblem;
use plaster::Lining;
use roofing::Roofing;

const STREET_STAINS: [(&str, u32); 2] = [("honey", 0x9c6a3a), ("walnut", 0x70442c)];
const INNER_PAINTS: [(&str, u32); 3] = [("sage", 0x7c9a78), ("blue", 0x62849e), ("madder", 0xa85a4a)];
const PETALS: [&[u32]; 2] = [&[0xe0383c, 0xf06c78, 0xd82c48], &[0xf4f0e4, 0xf0c038, 0x9c70d0]];

/// The outer faces of a bay that are painted for each style of framing.
const FACADES: [(Bay, Wear); 8] = [
    (Bay::Plain, Wear::Sound),
    (Bay::Plain, Wear::Stripped),
    (Bay::Fancy, Wear::Sound),
    (Bay::Fancy, Wear::Cracked),
    (Bay::Window, Wear::Sound),
    (Bay::Window, Wear::Cracked),
    (Bay::Window, Wear::Stripped),
    (Bay::Door, Wear::Sound),
];

/// The tiles for the inner faces of the walls on one kind of storey.
pub struct Interiors {
    pub plain: Tile,
    pub worn: Tile,
    pub window: Tile,
}

/// Every tile of the atlas. A pair of rubble or roof tiles holds the sound tile and then the worn tile.
pub struct Tiles {
    pub rubble: [Tile; 2],
    pub panelled: Interiors,
    pub skirted: Interiors,
    pub roofs: [[Tile; 2]; 3],
    facades: [[Tile; FACADES.len()]; 3],
    pub street_leaves: [(&'static str, Tile); 2],
    pub inner_leaves: [(&'static str, Tile); 3],
    pub floor: Tile,
    pub flagstones: Tile,
    pub bricks: Tile,
    pub ceiling: Tile,
    pub soffit: Tile,
    pub shutters: [Tile; 3],
    pub glass: Tile,
    pub plinth: Tile,
    pub signs: [Tile; 5],
    pub timber: Tile,
    pub dressed: Tile,
    pub ridges: [Tile; 3],
    pub flowers: [Tile; 2],
    pub far_window: Tile,
    pub horn: Tile,
    /// A white tile, for things that are coloured only by their vertices.
    pub blank: Tile,
}

impl Tiles {
    /// Paints every tile. Tall tiles come first, because the atlas packs them in this order.
    pub fn paint(atlas: &mut Atlas) -> Self {
        let square = Vec2::splat(2.0);
        Self {
            // From afar, a mip-map mixes a tile with its neighbours. In the corner, the red roof has the fewest.
            roofs: Roofing::ALL
                .map(|roof| [false, true].map(|worn| atlas.paint(roofing::PANEL, [11, 16], |at| roof.panel(at, worn)))),
            rubble: [false, true].map(|worn| atlas.paint(BAY.size(), [13, 19], |at| stone::rubble(at, worn))),
            panelled: Interiors::paint(atlas, true),
            skirted: Interiors::paint(atlas, false),
            facades: Frame::ALL.map(|frame| {
                FACADES.map(|(bay, wear)| atlas.paint(BAY.size(), [9, 13], plaster::facade(frame, bay, wear)))
            }),
            street_leaves: STREET_STAINS.map(|(name, stain)| {
                (name, atlas.paint(STREET_DOOR.size(), [8, 15], |at| wood::street_leaf(at, rgb(stain))))
            }),
            inner_leaves: INNER_PAINTS.map(|(name, paint)| {
                (name, atlas.paint(INNER_DOOR.size(), [7, 15], |at| wood::inner_leaf(at, rgb(paint))))
            }),
            floor: atlas.paint(square, [15, 15], wood::floor),
            flagstones: atlas.paint(square, [13, 13], stone::flagstones),
            bricks: atlas.paint(stone::STACK, [5, 13], stone::bricks),
            ceiling: atlas.paint(square, [8, 12], wood::ceiling),
            soffit: atlas.paint(roofing::PANEL, [7, 12], |at| wood::boards(at, roofing::COURSE * 0.8, rgb(0x96744e))),
            shutters: Frame::ALL.map(|frame| atlas.paint(wood::SHUTTER, [4, 10], |at| wood::shutter(at, frame))),
            glass: atlas.paint(WINDOW.size(), [8, 10], details::glass),
            plinth: atlas.paint(stone::PLINTH, [12, 6], stone::plinth),
            signs: Emblem::ALL.map(|emblem| atlas.paint(details::SIGN, [6, 5], |at| emblem.board(at))),
            timber: atlas.paint(wood::TIMBER, [30, 3], wood::timber),
            dressed: atlas.paint(stone::DRESSED, [22, 3], stone::dressed),
            ridges: Roofing::ALL.map(|roof| atlas.paint(roofing::RIDGE, [12, 3], |at| roof.ridge(at))),
            flowers: PETALS.map(|petals| atlas.paint(details::FLOWERS, [8, 5], |at| details::flowers(at, petals))),
            far_window: atlas.paint(WINDOW.size(), [4, 4], details::far_window),
            horn: atlas.paint(Vec2::ONE, [3, 4], details::horn),
            blank: atlas.paint(Vec2::ONE, [2, 2], |_| Vec3::ONE),
        }
    }

    pub fn facade(&self, frame: Frame, bay: Bay, wear: Wear) -> Tile {
        let index = FACADES.iter().position(|&facade| facade == (bay, wear));
        self.facades[frame as usize][index.expect("every facade in use is listed in FACADES")]
    }
}

impl Interiors {
    fn paint(atlas: &mut Atlas, panelled: bool) -> Self {
        let mut paint = |lining| atlas.paint(BAY.size(), [11, 16], plaster::interior(panelled, lining));
        Self { plain: paint(Lining::Plain), worn: paint(Lining::Worn), window: paint(Lining::Window) }
    }
}
