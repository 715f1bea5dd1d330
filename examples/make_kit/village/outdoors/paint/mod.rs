//! Paints the props' atlas and its emissive map.

pub mod ground;
mod plants;

use glam::{Vec2, Vec2Swizzles, Vec3, Vec4, vec2};

use crate::village::atlas::Atlas;
use crate::village::furniture::OAK;
use crate::village::furniture::paint::{CREAM, PALE, joinery};
use crate::village::paint::brush::{IRON, MOSS, lit, pick, ramp, rgb};
use crate::village::paint::noise::{clouds, scatter, streaks};
use crate::village::paint::roofing::{COURSE, Roofing};
use crate::village::paint::{details, stone, wood};
use crate::village::skin::{Material, Skin};

/// The number of stripes across an awning.
pub const STRIPES: u8 = 9;
/// The share of a dry-stone wall's height that lies below its coping.
pub const COPING: f32 = 0.8;

/// A skin for each tile of the atlas. All but `bark`, `timber` and `blank` stretch their whole tile over a face.
pub struct Skins {
    /// Leaves that are pale, so that a vertex colour can give each plant its own green.
    pub leaves: Skin,
    pub blossom: Skin,
    pub fruit: Skin,
    pub flowers: Skin,
    pub needles: Skin,
    pub hay: Skin,
    pub roof: Skin,
    pub dry_stone: Skin,
    /// Masonry that wraps once round the well.
    pub masonry: Skin,
    /// One pale block of stone.
    pub stone: Skin,
    pub scree: Skin,
    pub log_ends: Skin,
    pub staves: Skin,
    pub barrel_head: Skin,
    pub braced: Skin,
    /// Level boards, which are pale so that they can be stained.
    pub boards: Skin,
    pub wheel: Skin,
    pub soil: Skin,
    pub cabbage: Skin,
    /// Heaps of apples, greens, oranges, loaves and plums.
    pub produce: [Skin; 5],
    /// Red, blue and green awnings.
    pub awnings: [Skin; 3],
    pub water: Skin,
    pub horn: Skin,
    pub bark: Skin,
    timber: Skin,
    blank: Skin,
}

impl Skins {
    /// Paints every tile. Tall tiles come first, because the atlas packs them in this order.
    pub fn paint(atlas: &mut Atlas) -> Self {
        let leaves = atlas.paint(Vec2::ONE, [20, 20], |at| plants::leaves(at, 22.0, &[0xecf0e4, 0xf4f4d8, 0xe0ece0]));
        let timber = Skin::grain(atlas.paint(wood::TIMBER, [20, 2], wood::timber)).of(Material::Outdoors);
        let bark = Skin::grain(atlas.paint(vec2(2.0, 0.5), [12, 2], plants::bark)).of(Material::Outdoors);
        let mut tile = |cells, painter: &dyn Fn(Vec2) -> Vec3| {
            Skin::whole(atlas.paint(Vec2::ONE, cells, painter)).of(Material::Outdoors)
        };
        let produce: [(f32, &[u32]); 5] = [
            (5.0, &[0xd03c2c, 0xc83028, 0xe06434]),
            (3.0, &[0x8cb850, 0x74a448, 0xa4c468]),
            (4.0, &[0xec9430, 0xe48028, 0xf0b038]),
            (3.0, &[0xd09c54, 0xc08444, 0xdcb070]),
            (6.0, &[0x74447c, 0x8c4c80, 0x5c4078]),
        ];
        Self {
            leaves: Skin::whole(leaves).of(Material::Outdoors),
            blossom: tile([12, 12], &|at| plants::blossom(at, 19.0, 1.1, &[0xf8c8d4, 0xfce4e8, 0xf4b0c4])),
            fruit: tile([12, 12], &plants::fruit),
            flowers: tile([8, 8], &|at| plants::blossom(at, 13.0, 0.45, &[0xf06c84, 0xf8f0e4, 0xe84858, 0xf8a0b0])),
            hay: tile([16, 8], &plants::hay),
            dry_stone: tile([14, 7], &dry_stone),
            needles: tile([5, 7], &plants::needles),
            roof: tile([10, 6], &|at| Roofing::Clay.panel(at * vec2(2.0, 4.0 * COURSE), false)),
            log_ends: tile([9, 6], &plants::log_ends),
            scree: tile([6, 6], &scree),
            wheel: tile([6, 6], &wheel),
            masonry: tile([22, 5], &|at| stone::rubble(at * vec2(6.0, 1.0), false)),
            staves: tile([9, 5], &joinery::staves),
            braced: tile([5, 5], &joinery::braced),
            boards: tile([9, 5], &|at| wood::boards(at * vec2(1.6, 0.6), 0.2, PALE)),
            soil: tile([8, 4], &plants::soil),
            stone: tile([5, 4], &block),
            barrel_head: tile([4, 4], &joinery::barrel_head),
            cabbage: tile([4, 4], &plants::cabbage),
            produce: produce.map(|(frequency, colours)| tile([4, 4], &|at| plants::heap(at, frequency, colours))),
            horn: tile([4, 4], &details::horn),
            awnings: [0xbc4434, 0x44709c, 0x548850].map(|dye| tile([10, 2], &|at| awning(at, rgb(dye)))),
            water: tile([3, 2], &|at| lit(rgb(0x587c88), 0.12 * ramp(0.1, 0.4, streaks(at, vec2(3.0, 6.0), 1)))),
            bark,
            timber,
            blank: tile([1, 1], &|_| Vec3::ONE).projected(Vec4::W * 0.5, Vec4::W * 0.5),
        }
    }

    /// A skin of stained wood, whose grain runs along each face's longest edge.
    pub fn wood(&self, stain: Vec3) -> Skin {
        self.timber.coloured(stain)
    }

    pub fn plain(&self, colour: Vec3) -> Skin {
        self.blank.coloured(colour)
    }

    /// The emissive colour at a texture coordinate of the atlas. It is black but for the lamp's pane.
    pub fn glow(&self, uv: Vec2) -> Vec3 {
        let origin = self.horn.uv(Vec2::ZERO);
        let colour = details::horn((uv - origin) / (self.horn.uv(Vec2::ONE) - origin));
        let is_pane = colour.x > 0.5;
        if is_pane { colour } else { Vec3::ZERO }
    }
}

/// Paints 2 m of a wall of flat stones, under a coping of stones that are set on edge.
fn dry_stone(at: Vec2) -> Vec3 {
    let colour = if at.y < COPING {
        lit(stone::rubble(vec2(at.x * 2.0, at.y / COPING * 1.5), false), -0.18 * ramp(COPING - 0.08, COPING, at.y))
    } else {
        lit(stone::flagstones(vec2(at.x * 8.0, 0.02 + at.y - COPING)), 0.14)
    };
    colour.lerp(MOSS * (0.4 + colour.y), 0.55 * ramp(0.4, 0.1, at.y + 0.22 * clouds(at * vec2(2.0, 1.0), 4.0, 2)))
}

/// Paints a heap of broken stone and brick.
fn scree(at: Vec2) -> Vec3 {
    let shard = scatter(at, 9.0, 5);
    let colour = pick(&[0xb4aa98, 0xa09a90, 0xc4b8a0, 0xa87458, 0x98948c, 0xb0a08a], shard.draw);
    lit(colour, 0.2 * shard.offset.y - 0.45 * ramp(0.16, 0.02, shard.margin))
}

fn block(at: Vec2) -> Vec3 {
    let facets = ramp(-0.15, 0.15, clouds(at, 3.0, 4));
    lit(rgb(0xc4baa8), 0.05 * facets - 0.22 * ramp(0.06, 0.0, at.x.min(1.0 - at.x)))
}

fn awning(at: Vec2, dye: Vec3) -> Vec3 {
    let stripe = at.x * f32::from(STRIPES);
    let colour = if (stripe as u8).is_multiple_of(2) { dye } else { CREAM };
    lit(colour, 0.03 - 0.07 * ramp(0.2, 0.5, (stripe.fract() - 0.5).abs()))
}

/// Paints a cart's wheel: spokes over dark boards, inside a rim with an iron tyre.
fn wheel(at: Vec2) -> Vec3 {
    let offset = at - 0.5;
    let out = offset.length();
    let from_spoke = libm::sinf(offset.to_angle() * 5.0).abs() * out / 5.0;
    if !(0.04..0.455).contains(&out) {
        IRON * 1.4
    } else if !(0.11..0.35).contains(&out) || from_spoke < 0.024 {
        lit(PALE * OAK, 0.12 + wood::grain(at.yx(), 2))
    } else {
        rgb(0x44301f)
    }
}
