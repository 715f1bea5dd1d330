//! Quilts, rugs, linen, sacking and straw.

use glam::{Vec2, Vec2Swizzles, Vec3, vec2};

use super::{CREAM, INDIGO, LEAF, MADDER, OCHRE, fill, margin, repeated};
use crate::village::paint::brush::{hoop, lit, pick, ramp, rgb, stroke};
use crate::village::paint::noise::{clouds, random, streaks, wobble};

const RUG: Vec2 = vec2(1.6, 1.1);
const LINEN: Vec3 = rgb(0xf4eedc);

/// The Manhattan distance from the origin, whose contours are diamonds.
fn diamond(at: Vec2) -> f32 {
    at.abs().element_sum()
}

/// Darkens a colour toward the seams of its cell, so that the cloth looks padded.
fn quilted(colour: Vec3, cell: Vec2) -> Vec3 {
    lit(colour, -0.2 * ramp(0.34, 0.52, cell.abs().max_element()))
}

pub fn patchwork(at: Vec2) -> Vec3 {
    let index = (at * 6.0).as_ivec2();
    let cell = repeated(at, Vec2::splat(6.0));
    let dye = pick(&[0xb04a38, 0xd8a444, 0x6c8c58, 0x587ca0, 0xb04a38, 0xc47448], random(index.x, index.y, 7));
    let is_pieced = (index.x + index.y) % 2 == 0;
    quilted(if is_pieced { fill(CREAM, dye, diamond(cell) - 0.3) } else { dye }, cell)
}

pub fn stars(at: Vec2) -> Vec3 {
    let cell = repeated(at, Vec2::splat(4.0));
    let star = (diamond(cell) - 0.33).min(cell.abs().max_element() - 0.23);
    let colour = fill(fill(INDIGO * 1.2, CREAM, star), OCHRE, diamond(cell) - 0.14);
    quilted(colour, cell)
}

pub fn plaid(at: Vec2) -> Vec3 {
    let cell = repeated(at, Vec2::splat(4.0)).abs();
    let thread = |across: f32| fill(fill(LEAF * 1.15, rgb(0x2c4838), across - 0.2), OCHRE * 1.1, 0.46 - across);
    thread(cell.x).midpoint(thread(cell.y))
}

/// Paints a bordered rug with a row of medallions, fringed at both ends.
fn carpet(at: Vec2, [field, border, accent]: [Vec3; 3], medallions: f32) -> Vec3 {
    let metres = at * RUG;
    let inward = margin(metres - vec2(0.05, 0.0), RUG - vec2(0.1, 0.0));
    if metres.x.min(RUG.x - metres.x) < 0.05 {
        return lit(CREAM, -0.4 * ramp(0.2, 0.4, repeated(at, Vec2::splat(22.0)).y.abs()));
    }
    let sprigs = fill(field, lit(field, 0.3), diamond(repeated(at, vec2(14.0, 10.0))) - 0.25);
    let along = ((at.x - 0.16) / 0.68 * medallions).rem_euclid(1.0) - 0.5;
    let reach = diamond(vec2(along * 2.1, (at.y - 0.5) * 3.6));
    let rings = [(0.95, CREAM), (0.85, border), (0.55, accent), (0.4, field), (0.2, CREAM)];
    let middle = rings.into_iter().fold(sprigs, |colour, (size, dye)| fill(colour, dye, reach - size));
    // The pattern is measured from the border's corner, so that the lozenges run along the middle of the border.
    let lozenge = diamond(repeated((metres - RUG / 2.0).abs() - RUG / 2.0 + vec2(0.1, 0.05), Vec2::splat(8.0)));
    let band = fill(border, CREAM.lerp(accent, 0.5), lozenge - 0.34);
    [(0.2, accent), (0.175, band), (0.05, accent), (0.03, field)]
        .into_iter()
        .fold(middle, |colour, (width, dye)| fill(colour, dye, inward - width))
}

pub fn madder_rug(at: Vec2) -> Vec3 {
    carpet(at, [MADDER * 0.95, INDIGO * 0.85, OCHRE], 1.0)
}

pub fn indigo_rug(at: Vec2) -> Vec3 {
    carpet(at, [INDIGO, MADDER, OCHRE], 3.0)
}

pub fn rag_rug(at: Vec2) -> Vec3 {
    let stripe = ((wobble(at, 9.0, 0.003).x - 0.5).abs() * 26.0) as usize;
    let dye = [OCHRE, MADDER, CREAM, LEAF, LEAF, CREAM, INDIGO * 1.3][stripe % 7];
    let weave = repeated(at, vec2(1.0, 20.0)).y.abs();
    lit(dye.lerp(rgb(0xb09870), 0.2), -0.1 * ramp(0.2, 0.3, weave) - 0.2 * ramp(0.03, 0.02, margin(at, Vec2::ONE)))
}

pub fn threadbare_rug(at: Vec2) -> Vec3 {
    let backing = rgb(0x98846a);
    let faded = carpet(at, [MADDER, LEAF, OCHRE], 2.0).lerp(backing * 0.85, 0.5);
    let wear = clouds(at, 4.0, 3) + 0.25 * streaks(at, vec2(5.0, 45.0), 2);
    fill(fill(faded, backing, 0.15 - wear), rgb(0x584430), 0.58 - wear)
}

/// Paints the sheet at the head of a bed. On the left it is turned down over the quilt.
pub fn sheet(at: Vec2) -> Vec3 {
    let fold = fill(LINEN, MADDER.lerp(LINEN, 0.3), (at.x - 0.07).abs() - 0.015);
    fill(lit(LINEN, -0.1 - 0.22 * ramp(0.42, 0.3, at.x)), fold, at.x - 0.32)
}

pub fn pillow(at: Vec2) -> Vec3 {
    lit(LINEN, 0.04 - 0.14 * ramp(0.2, 0.0, margin(at, Vec2::ONE)))
}

pub fn upholstery(at: Vec2, dye: Vec3) -> Vec3 {
    let cell = repeated(at, Vec2::splat(4.0));
    let damask = fill(lit(dye, -0.14 * ramp(0.1, 0.0, (diamond(cell) - 0.5).abs())), OCHRE, diamond(cell) - 0.13);
    lit(damask, 0.08 - 0.25 * ramp(0.2, 0.0, margin(at, Vec2::ONE)))
}

pub fn tablecloth(at: Vec2) -> Vec3 {
    let cell = repeated(at, vec2(9.0, 5.0)).abs();
    let thread = |across: f32| fill(LINEN, MADDER.lerp(LINEN, 0.3), across - 0.22);
    thread(cell.x).midpoint(thread(cell.y))
}

pub fn hem(at: Vec2) -> Vec3 {
    let folds = 0.1 * streaks(at, vec2(14.0, 0.5), 5) * (1.0 - at.y);
    lit(fill(LINEN, MADDER.lerp(LINEN, 0.15), (at.y - 0.25).abs() - 0.1), folds - 0.04)
}

/// Paints a tile that wraps once round a sack, which is tied near the top.
pub fn sack(at: Vec2) -> Vec3 {
    let hessian = rgb(0xc8ac7c);
    let stretched = at * vec2(2.0, 1.0);
    let stamp =
        hoop(stretched, vec2(0.2, 0.42), 0.12, 0.018).min(stroke(stretched, vec2(0.2, 0.36), vec2(0.2, 0.48), 0.018));
    let colour = fill(fill(hessian, hessian.lerp(MADDER, 0.7), stamp), rgb(0x705434), (at.y - 0.86).abs() - 0.02);
    lit(colour, 0.2 * streaks(at, vec2(18.0, 2.0), 6) * ramp(0.3, 0.85, at.y) + 0.04 * streaks(at, vec2(8.0, 30.0), 1))
}

pub fn straw(at: Vec2) -> Vec3 {
    let stalks = |slant: f32, seed| streaks(vec2(at.x + slant * at.y, at.y), vec2(36.0, 11.0), seed);
    lit(rgb(0xb89c60), 0.24 * ramp(0.3, 0.5, stalks(0.5, 1)) - 0.25 * ramp(0.1, 0.4, stalks(-0.4, 2)))
}

/// Paints a chair's seat of woven rushes.
pub fn rush(at: Vec2) -> Vec3 {
    let out = (at - 0.5).abs();
    let cord = if out.x > out.y { at } else { at.yx() };
    let seam = ramp(0.05, 0.0, (out.x - out.y).abs());
    lit(rgb(0xd4b468), -0.2 * ramp(0.2, 0.45, repeated(cord, Vec2::splat(9.0)).y.abs()) - 0.25 * seam)
}
