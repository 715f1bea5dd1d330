//! The fronts of cupboards and chests, and the sides of crates and barrels.

use glam::{Vec2, Vec2Swizzles, Vec3, vec2};

use super::{BLUE, CREAM, LEAF, MADDER, OCHRE, PALE, fill, margin, repeated};
use crate::village::furniture::{OAK, PINE, WALNUT};
use crate::village::mesh::Rect;
use crate::village::paint::brush::{BRASS, IRON, disc, emboss, lit, ramp, rgb, rounded_rect, stroke};
use crate::village::paint::wood::{boards, grain};

/// Converts a point of the unit square to metres from the bottom middle of a front of this `size`. The left half is
/// mirrored onto the right.
fn folded(at: Vec2, size: Vec2) -> Vec2 {
    vec2((at.x - 0.5).abs(), at.y) * size
}

/// Paints stained wood whose grain runs up and down.
fn upright(at: Vec2, stain: Vec3) -> Vec3 {
    lit(PALE * stain, grain(at.yx(), 4))
}

/// Paints a panel that is sunk in its frame, with a raised middle of the colour `field`.
fn panel(under: Vec3, field: Vec3, at: Vec2, rect: Rect) -> Vec3 {
    let groove = fill(under, lit(under, -0.36), rounded_rect(at, rect, 0.0));
    if rounded_rect(at, rect, 0.0) > 0.0 {
        groove
    } else {
        emboss(groove, field, at, 0.02, |at| rounded_rect(at, rect, 0.0) + 0.016)
    }
}

/// Paints the dark gap round a door or a drawer.
fn gap(under: Vec3, at: Vec2, rect: Rect) -> Vec3 {
    lit(under, -0.55 * ramp(0.011, 0.004, rounded_rect(at, rect, 0.0).abs()))
}

fn knob(under: Vec3, at: Vec2, centre: Vec2) -> Vec3 {
    emboss(under, BRASS, at, 0.01, |at| disc(at, centre, 0.02))
}

/// Paints a flower that is centred on the origin and reaches 1 up and down. `at.x` must not be negative.
fn flower(under: Vec3, at: Vec2) -> Vec3 {
    let leaves = stroke(at, vec2(0.1, -0.55), vec2(0.42, -0.2), 0.1).min(stroke(at, vec2(0.0, -0.9), Vec2::ZERO, 0.05));
    let petals = [vec2(0.0, 0.68), vec2(0.28, 0.48), vec2(0.17, 0.16)].map(|centre| disc(at, centre, 0.2));
    let bloom = fill(fill(under, LEAF, leaves), MADDER * 1.15, petals.into_iter().fold(1.0, f32::min));
    fill(bloom, OCHRE, disc(at, vec2(0.0, 0.4), 0.14))
}

fn flowered_panel(under: Vec3, at: Vec2, rect: Rect) -> Vec3 {
    let from_middle = (at - rect.min.midpoint(rect.max)) / (rect.size() * vec2(0.68, 0.42)).min_element();
    panel(under, flower(CREAM * 0.95, from_middle.with_x(from_middle.x.abs())), at, rect)
}

pub fn wardrobe(at: Vec2, painted: bool) -> Vec3 {
    let at = folded(at, vec2(0.94, 1.74));
    let wood = upright(at, if painted { BLUE } else { OAK });
    let mut colour = gap(gap(wood, at, Rect::new(0.0, 0.28, 0.42, 1.69)), at, Rect::centred(0.84, 0.04, 0.23));
    for rect in [Rect::new(0.075, 0.35, 0.36, 0.85), Rect::new(0.075, 0.95, 0.36, 1.62)] {
        colour = if painted { flowered_panel(colour, at, rect) } else { panel(colour, lit(wood, 0.1), at, rect) };
    }
    knob(knob(colour, at, vec2(0.04, 0.9)), at, vec2(0.22, 0.135))
}

pub fn cabinet(at: Vec2, stain: Vec3) -> Vec3 {
    let at = folded(at, vec2(1.04, 0.74));
    let wood = lit(upright(at, stain), -0.25 * ramp(0.68, 0.74, at.y));
    let colour = gap(gap(wood, at, Rect::new(0.0, 0.03, 0.47, 0.5)), at, Rect::new(0.03, 0.55, 0.47, 0.69));
    let colour = panel(colour, lit(wood, 0.1), at, Rect::new(0.085, 0.09, 0.41, 0.44));
    knob(knob(colour, at, vec2(0.043, 0.3)), at, vec2(0.25, 0.62))
}

pub fn nightstand(at: Vec2) -> Vec3 {
    let at = folded(at, vec2(0.4, 0.5));
    let wood = upright(at, OAK);
    let colour = gap(wood, at, Rect::centred(0.33, 0.34, 0.46));
    knob(panel(colour, lit(wood, 0.1), at, Rect::centred(0.32, 0.04, 0.29)), at, vec2(0.0, 0.4))
}

pub fn drawers(at: Vec2) -> Vec3 {
    let at = folded(at, vec2(0.94, 0.145));
    knob(gap(upright(at.yx(), WALNUT * 1.1), at, Rect::new(0.03, 0.02, 0.42, 0.125)), at, vec2(0.225, 0.07))
}

/// Paints a desk's top, inlaid with green leather.
pub fn blotter(at: Vec2) -> Vec3 {
    let size = vec2(1.0, 0.55);
    let inward = margin(at * size, size);
    let leather = fill(rgb(0x44644a), OCHRE * 0.8, (inward - 0.11).abs() - 0.006);
    fill(leather, upright(at.yx(), WALNUT), inward - 0.08)
}

pub fn panels(at: Vec2) -> Vec3 {
    let at = folded(at, vec2(1.2, 0.8));
    let wood = upright(at, Vec3::ONE);
    let rects = [Rect::centred(0.3, 0.08, 0.72), Rect::new(0.23, 0.08, 0.53, 0.72)];
    rects.into_iter().fold(wood, |colour, rect| panel(colour, lit(wood, 0.08), at, rect))
}

/// Paints the front of a bride's chest, with flowers on its panels.
pub fn dower(at: Vec2) -> Vec3 {
    let at = folded(at, vec2(0.79, 0.44));
    knob(flowered_panel(upright(at.yx(), BLUE), at, Rect::new(0.05, 0.05, 0.34, 0.38)), at, vec2(0.0, 0.36))
}

/// Paints one side of a chest with iron bands, and with a lock if `locked`.
pub fn banded(at: Vec2, locked: bool) -> Vec3 {
    let size = vec2(0.85, 0.4);
    let wood = boards(at * size, size.y / 3.0, PALE * WALNUT * 1.15);
    let at = folded(at, size);
    let bands = |at: Vec2| ((at.x - 0.26).abs() - 0.03).min(0.4 - at.x).min(size.y - 0.02 - at.y);
    let colour = emboss(wood, IRON * 1.3, at, 0.01, bands);
    let colour = fill(colour, IRON * 2.6, disc(vec2(at.x, at.y % 0.1), vec2(0.26, 0.05), 0.011));
    if !locked {
        return colour;
    }
    let plate = emboss(colour, BRASS * 0.9, at, 0.01, |at| rounded_rect(at, Rect::centred(0.11, 0.25, 0.39), 0.02));
    fill(plate, IRON, stroke(at, vec2(0.0, 0.29), vec2(0.0, 0.33), 0.011))
}

/// Paints a chair's back, pierced with a heart.
pub fn splat(at: Vec2, stain: Vec3) -> Vec3 {
    let at = folded(at, vec2(0.4, 0.52));
    let heart = stroke(at, vec2(-0.012, 0.32), vec2(0.03, 0.375), 0.032);
    fill(upright(at, stain), rgb(0x40281c), heart)
}

/// Paints one side of a crate.
pub fn braced(at: Vec2) -> Vec3 {
    let at = at * 0.6;
    let size = Vec2::splat(0.6);
    let battens = |at| (margin(at, size) - 0.07).min(stroke(at, Vec2::ZERO, size, 0.035));
    let colour = emboss(boards(at, 0.15, PALE * PINE * 0.85), lit(PALE * PINE, grain(at, 8)), at, 0.014, battens);
    fill(colour, IRON, disc((at - 0.3).abs(), Vec2::splat(0.262), 0.01))
}

/// Paints a tile that wraps once round a barrel.
pub fn staves(at: Vec2) -> Vec3 {
    let wood = boards(at.yx() * vec2(0.85, 1.92), 0.12, PALE * OAK);
    let from_middle = |at: Vec2| (at.y - 0.5).abs();
    emboss(wood, IRON * 1.45, at, 0.018, |at| (from_middle(at) - 0.19).abs().min((from_middle(at) - 0.42).abs()) - 0.03)
}

pub fn barrel_head(at: Vec2) -> Vec3 {
    let out = repeated(at, Vec2::ONE).length();
    fill(PALE * OAK * 1.05, lit(boards(at * 0.48, 0.12, PALE * OAK), -0.45 * ramp(0.33, 0.44, out)), out - 0.43)
}
