//! Small painted things: glazing, lamp horn, flowers and shop signs.

use glam::{Vec2, Vec3, vec2};

use super::brush::{BRASS, IRON, disc, emboss, hoop, lit, pick, ramp, rgb, rounded_rect, stroke};
use super::noise::{random, scatter};
use super::wood::boards;
use crate::village::framing::WINDOW;
use crate::village::mesh::Rect;

pub const SIGN: Vec2 = vec2(0.62, 0.48);
pub const FLOWERS: Vec2 = vec2(1.0, 0.5);
pub const CASEMENT: Vec3 = rgb(0xece4d0);
/// The width of a window's glazing bars.
pub const BAR: f32 = 0.045;
/// The height of a window's transom over its sill.
pub const TRANSOM: f32 = 0.78;

/// Paints diamond panes set in lead, which reflect the sky.
pub fn glass(at: Vec2) -> Vec3 {
    let from_middle = at.x - WINDOW.size().x / 2.0;
    let lattice = vec2(at.y / 0.26 + from_middle / 0.2 + 9.0, at.y / 0.26 - from_middle / 0.2 + 9.0);
    if (lattice.fract() - 0.5).abs().max_element() > 0.455 {
        return rgb(0xb4bcc0);
    }
    let pane_draw = random(lattice.x as i32, lattice.y as i32, 6);
    rgb(0x2c445c).lerp(rgb(0x84b0cc), 0.5 * ramp(0.1, 1.3, at.y) + 0.35 * pane_draw * pane_draw)
}

/// Paints a whole window as it looks from afar, with a dark room behind it.
pub fn far_window(at: Vec2) -> Vec3 {
    let size = WINDOW.size();
    let from_bar = (at - vec2(size.x / 2.0, TRANSOM)).abs().min_element();
    if from_bar < BAR / 2.0 { CASEMENT * 0.9 } else { glass(at) * 0.8 }
}

/// Paints one side of a lamp on a tile 1 m square: a glowing pane of horn in an iron frame.
pub fn horn(at: Vec2) -> Vec3 {
    if rounded_rect(at, Rect::new(0.1, 0.06, 0.9, 0.94), 0.12) > 0.0 {
        return IRON * 0.6;
    }
    rgb(0xfff0b8).lerp(rgb(0xf0982c), ramp(0.05, 0.6, at.distance(vec2(0.5, 0.42))))
}

pub fn flowers(at: Vec2, petals: &[u32]) -> Vec3 {
    let bloom = scatter(at, 11.0, 4);
    if bloom.draw < 0.8 && bloom.offset.length() < 0.42 && at.y > 0.06 {
        let is_eye = bloom.offset.length() < 0.1;
        return if is_eye { rgb(0xf4d458) } else { lit(pick(petals, bloom.draw * 7.0), 0.3 * bloom.offset.y) };
    }
    let leaf = scatter(at, 18.0, 9);
    lit(pick(&[0x4c8434, 0x5e9a3c, 0x3c702e], leaf.draw), 0.3 * leaf.offset.y - 0.35 * ramp(0.2, 0.0, leaf.margin))
}

/// The picture on a shop's sign.
#[derive(Clone, Copy)]
pub enum Emblem {
    Tankard,
    Pretzel,
    Key,
    Anvil,
    Boot,
}

impl Emblem {
    pub const ALL: [Self; 5] = [Self::Tankard, Self::Pretzel, Self::Key, Self::Anvil, Self::Boot];

    pub fn name(self) -> &'static str {
        ["tankard", "pretzel", "key", "anvil", "boot"][self as usize]
    }

    /// The signed distance to the emblem, from a point that is measured from the middle of the board.
    fn shape(self, at: Vec2) -> f32 {
        let block = |left, bottom, right, top| rounded_rect(at, Rect::new(left, bottom, right, top), 0.012);
        let folded = vec2(at.x.abs(), at.y);
        let parts: &[f32] = match self {
            Self::Tankard => &[
                block(-0.11, -0.13, 0.05, 0.07),
                block(-0.125, -0.145, 0.065, -0.11),
                hoop(at, vec2(0.07, -0.02), 0.06, 0.016),
                disc(at, vec2(-0.09, 0.105), 0.035),
                disc(at, vec2(-0.03, 0.12), 0.04),
                disc(at, vec2(0.03, 0.105), 0.035),
            ],
            Self::Pretzel => &[
                hoop(folded, vec2(0.075, 0.035), 0.08, 0.02).max(0.02 - at.y),
                hoop(at, vec2(0.0, 0.03), 0.155, 0.022).max(at.y - 0.035),
                stroke(folded, vec2(0.0, 0.02), vec2(0.11, -0.115), 0.019),
            ],
            Self::Key => &[
                hoop(at, vec2(-0.12, 0.0), 0.06, 0.02),
                block(-0.06, -0.018, 0.2, 0.018),
                block(0.09, -0.09, 0.125, 0.0),
                block(0.15, -0.09, 0.185, 0.0),
            ],
            Self::Anvil => &[
                block(-0.08, 0.02, 0.17, 0.1),
                block(-0.2, 0.0, -0.05, 0.09).max(-0.02 - 0.5 * at.x - at.y),
                block(-0.02, -0.08, 0.08, 0.04),
                block(-0.09, -0.12, 0.15, -0.065),
            ],
            Self::Boot => &[
                block(-0.11, -0.13, 0.0, 0.12),
                block(-0.125, 0.08, 0.015, 0.14),
                stroke(at, vec2(-0.02, -0.06), vec2(0.11, -0.09), 0.04),
            ],
        };
        parts.iter().copied().fold(f32::MAX, f32::min)
    }

    /// Paints the whole sign: a gilt emblem on painted boards.
    pub fn board(self, at: Vec2) -> Vec3 {
        let field = rgb([0x2e5a40, 0x7a2e28, 0x2c4468, 0x3a383e, 0x28585c][self as usize]);
        let border = |at| -rounded_rect(at, Rect::new(0.04, 0.04, SIGN.x - 0.04, SIGN.y - 0.04), 0.04);
        let board = emboss(boards(at, SIGN.y / 3.0, field), rgb(0x9a7044), at, 0.012, border);
        emboss(board, BRASS, at - SIGN / 2.0, 0.01, |at| self.shape(at))
    }
}
