//! Books, crockery, food, plants and fire.

use glam::{Vec2, Vec2Swizzles, Vec3, vec2};

use super::{CREAM, INDIGO, MADDER, OCHRE, PALE, fill, margin, repeated};
use crate::village::furniture::{OAK, WALNUT};
use crate::village::paint::brush::{disc, emboss, lit, pick, ramp, rgb};
use crate::village::paint::noise::{random, scatter, streaks};
use crate::village::paint::{stone, wood};

pub fn books(at: Vec2) -> Vec3 {
    const BOARD: f32 = 0.1;
    let row = (at.y * 5.0) as i32;
    let up = (at.y * 5.0).fract();
    if up < BOARD {
        return lit(PALE * WALNUT, 0.25 * ramp(0.05, BOARD, up));
    }
    // Noise shifts the position along the row, so that the books differ in thickness.
    let along = at.x * 12.0 + 0.5 * streaks(vec2(at.x, row as f32), vec2(7.0, 1.0), 2) + 1.0;
    let draw = |salt| random(along as i32, row, salt);
    let top = 0.62 + 0.26 * draw(1);
    if up > top || draw(2) < 0.1 {
        return lit(rgb(0x3c281c), -0.5 * ramp(0.5, 1.0, up));
    }
    let leather = pick(&[0x9c3c2c, 0x40608c, 0x507448, 0xb88c48, 0x744430, 0xd8c8a0, 0x7c3040], draw(3));
    let gilt = ((up - top + 0.12).abs().min((up - 0.22).abs())) - 0.018;
    lit(fill(leather, OCHRE, gilt), 0.05 - 0.5 * ramp(0.25, 0.55, (along.fract() - 0.5).abs()))
}

pub fn plates(at: Vec2) -> Vec3 {
    let cell = (repeated(at, vec2(4.0, 3.0)) + vec2(0.0, 0.5)) * vec2(0.262, 0.273);
    if cell.y < 0.03 {
        return lit(PALE * OAK, 0.15 * ramp(0.015, 0.03, cell.y));
    }
    let back = lit(wood::boards(at.yx(), 0.125, PALE * OAK * 0.62), -0.4 * ramp(0.18, 0.273, cell.y));
    let centre = vec2(0.0, 0.132);
    let dye = if ((at.x * 4.0) as i32 + (at.y * 3.0) as i32) % 3 == 0 { MADDER * 1.1 } else { INDIGO * 1.25 };
    let out = cell.distance(centre);
    let glaze = fill(
        lit(CREAM, -0.1 * ramp(0.04, 0.06, out) * ramp(0.07, 0.06, out)),
        dye,
        ((out - 0.082).abs() - 0.01).min(out - 0.026),
    );
    emboss(back, glaze, cell, 0.008, |at| disc(at, centre, 0.105))
}

/// Paints a tile that wraps once round a pot: a row of spots between lines.
pub fn glaze(at: Vec2, ground: Vec3, trim: Vec3) -> Vec3 {
    let spots = vec2(repeated(at, Vec2::splat(8.0)).x * 0.3, at.y - 0.52).length() - 0.085;
    fill(ground, trim, spots.min(((at.y - 0.52).abs() - 0.2).abs() - 0.03).min(0.93 - at.y))
}

/// Paints an open vessel from above: its rim, and what is inside.
pub fn hollow(at: Vec2, rim: Vec3, inside: Vec3) -> Vec3 {
    let out = at.distance(Vec2::splat(0.5));
    fill(rim, lit(inside, -0.25 * ramp(0.15, 0.4, out)), out - 0.39)
}

/// Paints a book's leather cover with a tooled line. It is pale, so that a vertex colour can dye it.
pub fn cover(at: Vec2) -> Vec3 {
    let tooling = ((margin(at, Vec2::ONE) - 0.14).abs() - 0.025).min((at - 0.5).abs().element_sum() - 0.14);
    fill(Vec3::splat(0.8), rgb(0xfffcc8), tooling)
}

pub fn pages(at: Vec2) -> Vec3 {
    fill(
        lit(CREAM, 0.06 * streaks(at, vec2(1.0, 9.0), 1)),
        rgb(0x604030),
        (0.38 - (at.y - 0.5).abs()).min(margin(at, Vec2::ONE) - 0.04),
    )
}

pub fn crust(at: Vec2) -> Vec3 {
    let slash = repeated(vec2(at.x + 0.2 * at.y - 0.1, at.y), vec2(3.0, 1.0)) * vec2(5.0, 2.4);
    fill(rgb(0xc4843c), rgb(0xf4dca0), slash.length() - 1.0)
}

pub fn apples(at: Vec2) -> Vec3 {
    let from_middle = at - 0.5;
    let ring = [(0.0, 0.0), (0.3, 0.0), (0.15, 0.26), (-0.15, 0.26), (-0.3, 0.0), (-0.15, -0.26), (0.15, -0.26)];
    let apples = ring.into_iter().zip([0xd03c2c, 0xa8b844, 0xc83028, 0xe08038].into_iter().cycle());
    apples.fold(rgb(0x50281c), |under, (centre, peel)| {
        let out = from_middle.distance(centre.into());
        fill(under, fill(lit(rgb(peel), 0.15 - 0.45 * ramp(0.06, 0.17, out)), rgb(0x50341c), out - 0.02), out - 0.16)
    })
}

pub fn foliage(at: Vec2) -> Vec3 {
    let leaf = scatter(at * vec2(2.0, 1.0), 8.0, 4);
    let green = lit(pick(&[0x4c8038, 0x68983c, 0x3c6c34], leaf.draw), 0.1 - 0.5 * ramp(0.2, 0.0, leaf.margin));
    if leaf.draw > 0.8 && at.y > 0.3 { fill(green, rgb(0xec6068), leaf.offset.length() - 0.33) } else { green }
}

pub fn bark(at: Vec2) -> Vec3 {
    lit(rgb(0x785838), 0.25 * streaks(at, vec2(9.0, 2.0), 3))
}

pub fn log_end(at: Vec2) -> Vec3 {
    let out = at.distance(Vec2::splat(0.5));
    fill(rgb(0x684830), lit(rgb(0xdcb47c), -0.18 * ramp(0.5, 0.9, (out * 8.0).fract())), out - 0.43)
}

/// Paints the sooty bricks behind a fire, reddened near the bottom by `glow`.
pub fn firebox(at: Vec2, glow: f32) -> Vec3 {
    let brick = stone::bricks(at * 0.7);
    let sooty = brick.lerp(Vec3::splat(brick.y), 0.6) * 0.42;
    sooty.lerp(brick * rgb(0xffc070) * 1.3, glow * ramp(0.85, 0.1, at.distance(vec2(0.5, 0.05))))
}

pub fn flame(at: Vec2) -> Vec3 {
    rgb(0xffe890).lerp(rgb(0xffa828), ramp(0.1, 0.5, at.y)).lerp(rgb(0xf05818), ramp(0.5, 1.0, at.y))
}
