//! Paints the furniture's atlas. Each of its painters covers the unit square.

mod cloth;
mod goods;
pub mod joinery;
mod pictures;

use glam::{Vec2, Vec2Swizzles, Vec3, Vec4, vec2};

use super::{OAK, PINE};
use crate::village::atlas::Atlas;
use crate::village::paint::brush::{BRASS, rgb};
use crate::village::paint::{stone, wood};
use crate::village::skin::{Material, Skin};

/// The width and height of a fireplace with its chimney breast.
pub const CHIMNEY: Vec2 = vec2(1.3, 2.8);
// These are paints. Like the stains, they are colours that the pale wood tiles are multiplied by.
pub const BLUE: Vec3 = rgb(0x648cac);
pub const SAGE: Vec3 = rgb(0x90b088);

pub const PALE: Vec3 = rgb(0xdcd8d0);
pub const CREAM: Vec3 = rgb(0xf0e6cc);
const MADDER: Vec3 = rgb(0xa8402f);
const INDIGO: Vec3 = rgb(0x3c5880);
const OCHRE: Vec3 = rgb(0xd8a444);
const LEAF: Vec3 = rgb(0x587c44);

/// A skin for each tile of the furniture's atlas. All but `timber` and `blank` stretch their whole tile over a face.
pub struct Skins {
    /// The masonry of fireplaces: stone, then brick.
    pub masonry: [Skin; 2],
    pub books: Skin,
    pub wardrobes: [Skin; 2],
    pub quilts: [Skin; 3],
    pub rugs: [Skin; 4],
    pub plates: Skin,
    pub pictures: [Skin; 4],
    pub cabinets: [Skin; 2],
    pub tools: Skin,
    pub staves: Skin,
    /// Level boards, which are pale so that they can be stained.
    pub boards: Skin,
    /// Upright planks, which are pale so that they can be stained.
    pub planks: Skin,
    /// Panelling, which is pale so that it can be stained.
    pub panels: Skin,
    pub braced: Skin,
    pub straw: Skin,
    /// The sides of a banded chest: the front with its lock, then any other side.
    pub chest: [Skin; 2],
    pub dower: Skin,
    pub nightstand: Skin,
    pub splat: Skin,
    pub barrel_head: Skin,
    pub upholstery: [Skin; 2],
    pub tablecloth: Skin,
    pub sack: Skin,
    pub foliage: Skin,
    pub sheet: Skin,
    pub firebox: Skin,
    pub soot: Skin,
    pub blotter: Skin,
    pub pillow: Skin,
    pub rush: Skin,
    pub bark: Skin,
    pub log_end: Skin,
    pub delft: Skin,
    pub slipware: Skin,
    pub apples: Skin,
    pub cover: Skin,
    pub drawers: Skin,
    pub hem: Skin,
    pub flame: Skin,
    pub crust: Skin,
    pub pages: Skin,
    /// A vessel's rim and dark inside, from above.
    pub mouth: Skin,
    pub water: Skin,
    pub pan: Skin,
    timber: Skin,
    blank: Skin,
}

impl Skins {
    /// Paints every tile. Tall tiles come first, because the atlas packs them in this order.
    pub fn paint(atlas: &mut Atlas) -> Self {
        // Masonry and timber are laid at true scale, so their tiles have a size.
        let masonry = [
            atlas.paint(CHIMNEY, [6, 12], |at| stone::rubble(at * vec2(1.2, 0.95), false)),
            atlas.paint(CHIMNEY, [6, 12], |at| stone::bricks(at * vec2(1.1, 0.8))),
        ]
        .map(|tile| Skin::whole(tile).of(Material::Furniture));
        let timber = Skin::grain(atlas.paint(wood::TIMBER, [20, 2], wood::timber)).of(Material::Furniture);
        let mut tile = |cells, painter: &dyn Fn(Vec2) -> Vec3| {
            Skin::whole(atlas.paint(Vec2::ONE, cells, painter)).of(Material::Furniture)
        };
        Self {
            masonry,
            books: tile([7, 11], &goods::books),
            wardrobes: [false, true].map(|painted| tile([6, 10], &|at| joinery::wardrobe(at, painted))),
            quilts: [cloth::patchwork, cloth::stars, cloth::plaid].map(|quilt| tile([7, 7], &quilt)),
            rugs: [cloth::madder_rug, cloth::indigo_rug, cloth::rag_rug, cloth::threadbare_rug]
                .map(|rug| tile([9, 7], &rug)),
            plates: tile([8, 7], &goods::plates),
            pictures: [pictures::hills, pictures::ship, pictures::portrait, pictures::posy]
                .map(|scene| tile([5, 5], &scene)),
            cabinets: [OAK, SAGE].map(|stain| tile([7, 5], &|at| joinery::cabinet(at, stain))),
            tools: tile([7, 5], &pictures::tools),
            staves: tile([9, 5], &joinery::staves),
            boards: tile([8, 5], &|at| wood::boards(at * vec2(1.4, 0.8), 0.2, PALE)),
            planks: tile([3, 5], &|at| wood::boards(at.yx() * vec2(1.4, 0.45), 0.15, PALE)),
            panels: tile([7, 5], &joinery::panels),
            braced: tile([5, 5], &joinery::braced),
            straw: tile([5, 5], &cloth::straw),
            chest: [true, false].map(|locked| tile([6, 4], &|at| joinery::banded(at, locked))),
            dower: tile([6, 4], &joinery::dower),
            nightstand: tile([4, 4], &joinery::nightstand),
            splat: tile([3, 4], &|at| joinery::splat(at, PINE)),
            barrel_head: tile([4, 4], &joinery::barrel_head),
            upholstery: [MADDER, LEAF].map(|dye| tile([4, 4], &|at| cloth::upholstery(at, dye))),
            tablecloth: tile([6, 4], &cloth::tablecloth),
            sack: tile([6, 4], &cloth::sack),
            foliage: tile([7, 4], &goods::foliage),
            sheet: tile([4, 3], &cloth::sheet),
            firebox: tile([3, 3], &|at| goods::firebox(at, 1.0)),
            soot: tile([3, 3], &|at| goods::firebox(at, 0.0)),
            blotter: tile([5, 3], &joinery::blotter),
            pillow: tile([3, 3], &cloth::pillow),
            rush: tile([3, 3], &cloth::rush),
            bark: tile([3, 3], &goods::bark),
            log_end: tile([3, 3], &goods::log_end),
            delft: tile([4, 3], &|at| goods::glaze(at, CREAM, INDIGO * 1.2)),
            slipware: tile([4, 3], &|at| goods::glaze(at, rgb(0xb86440), CREAM)),
            apples: tile([3, 3], &goods::apples),
            cover: tile([3, 3], &goods::cover),
            drawers: tile([7, 2], &joinery::drawers),
            hem: tile([7, 2], &cloth::hem),
            flame: tile([2, 2], &goods::flame).of(Material::FurnitureGlow),
            crust: tile([3, 2], &goods::crust),
            pages: tile([2, 2], &goods::pages),
            mouth: tile([2, 2], &|at| goods::hollow(at, rgb(0xc8b090), rgb(0x38261c))),
            water: tile([3, 3], &|at| goods::hollow(at, CREAM, rgb(0x80acc0))),
            pan: tile([2, 2], &|at| goods::hollow(at, Vec3::ONE, Vec3::splat(0.72))),
            timber,
            blank: tile([1, 1], &|_| Vec3::ONE).projected(Vec4::W * 0.5, Vec4::W * 0.5),
        }
    }

    /// A skin of stained wood, whose grain runs along each face's longest edge.
    pub fn wood(&self, stain: Vec3) -> Skin {
        self.timber.coloured(stain)
    }

    /// The skins for a top of boards and for its edge.
    pub fn top(&self, stain: Vec3) -> [Skin; 2] {
        [self.boards.coloured(stain), self.wood(stain)]
    }

    pub fn plain(&self, colour: Vec3) -> Skin {
        self.blank.coloured(colour)
    }

    pub fn brass(&self) -> Skin {
        self.plain(BRASS * 0.9)
    }
}

/// The distance in from the nearest edge of a tile of this size.
fn margin(at: Vec2, size: Vec2) -> f32 {
    at.min(size - at).min_element()
}

/// Divides the unit square into `cells`, and returns a point's place within its cell, from -0.5 to 0.5.
fn repeated(at: Vec2, cells: Vec2) -> Vec2 {
    (at * cells).fract_gl() - 0.5
}

/// Returns `over` inside a shape, where the signed distance `shape` is negative, and `under` outside it.
fn fill(under: Vec3, over: Vec3, shape: f32) -> Vec3 {
    if shape < 0.0 { over } else { under }
}
