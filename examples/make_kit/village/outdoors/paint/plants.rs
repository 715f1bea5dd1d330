//! Leaves, blossom, bark, hay and produce. Each painter covers the unit square.

use glam::{Vec2, Vec3, vec2};

use crate::village::paint::brush::{lit, pick, ramp, rgb};
use crate::village::paint::noise::{clouds, random, scatter, streaks};

/// The greens of leaves that have fruit or flowers among them.
const GREENS: [u32; 3] = [0x74a044, 0x689640, 0x80a848];

/// Paints overlapping leaves that hang downward, with `frequency` of them across the tile.
pub fn leaves(at: Vec2, frequency: f32, colours: &[u32]) -> Vec3 {
    let mut colour = lit(rgb(colours[0]), -0.36);
    let place = at * frequency;
    for (layer, depth) in [(0, -0.2), (1, -0.09), (2, 0.0)] {
        for index in 0..9 {
            let x = place.x as i32 + index % 3 - 1;
            let y = place.y as i32 + index / 3 - 1;
            let draw = |salt: i32| random(x, y, layer * 8 + salt);
            let centre = vec2(x as f32 + draw(0), y as f32 + draw(1));
            // The top layer gathers in clumps, which still show when single leaves are too small to see.
            let clump = streaks(centre / frequency, Vec2::splat(frequency * 0.4), 5);
            if layer == 2 && clump < -0.2 {
                continue;
            }
            let local = Vec2::from_angle(2.0 * draw(2) - 1.0).rotate(place - centre) / 0.66;
            let outside = local.x.abs() - 0.56 * (1.0 - local.y * local.y) * (1.0 + 0.3 * local.y);
            if local.y.abs() < 1.0 && outside < 0.0 {
                colour = lit(pick(colours, draw(3)), depth + 0.07 * clump - 0.07 * local.y - 0.03);
            } else if local.y.abs() < 1.1 && outside < 0.14 {
                colour = lit(colour, -0.07);
            }
        }
    }
    colour
}

/// Paints leaves with five-petalled flowers over them. `cover` is the share of places that have a flower.
pub fn blossom(at: Vec2, frequency: f32, cover: f32, petals: &[u32]) -> Vec3 {
    let mut colour = leaves(at, frequency, &GREENS);
    for seed in [3, 13] {
        let flower = scatter(at, frequency, seed);
        let out = flower.offset.length();
        let rim = 0.38 + 0.06 * libm::cosf(5.0 * flower.offset.to_angle() + 40.0 * flower.draw);
        if flower.draw < cover * (1.0 + 0.6 * clouds(at, 6.0, 1)) && out < rim {
            let petal = lit(pick(petals, flower.draw * 17.0), -0.12 * ramp(0.35, 0.1, out));
            colour = if out < 0.09 { rgb(0xf0c868) } else { petal };
        }
    }
    colour
}

pub fn fruit(at: Vec2) -> Vec3 {
    let apple = scatter(at, 9.0, 7);
    let under = leaves(at, 18.0, &GREENS);
    if apple.offset.length() > 0.19 {
        return lit(under, -0.2 * ramp(0.28, 0.19, apple.offset.length()));
    }
    lit(
        pick(&[0xd8402c, 0xe05830, 0xc83428], apple.draw),
        0.2 - 0.4 * ramp(0.0, 0.28, apple.offset.distance(Vec2::Y * 0.07)),
    )
}

/// Paints a conifer's bough, whose tips are at the bottom.
pub fn needles(at: Vec2) -> Vec3 {
    let column = at.x * 5.0;
    let jag = (column.fract() - 0.5).abs() * 0.9 + 0.5 * random(column as i32, 0, 1);
    let spray = (at.y * 5.0 - jag + 0.25 * streaks(at, vec2(26.0, 1.0), 2) + 2.0).fract();
    lit(rgb(0x4c7c4c), 0.14 - 0.34 * spray + 0.08 * streaks(at, vec2(22.0, 4.0), 3))
}

/// Paints bark whose furrows run along x.
pub fn bark(at: Vec2) -> Vec3 {
    let furrow = ramp(0.25, 0.0, streaks(at, vec2(2.5, 9.0), 2).abs());
    lit(rgb(0x8c7054), 0.1 * streaks(at, vec2(4.0, 14.0), 3) - 0.25 * furrow)
}

pub fn hay(at: Vec2) -> Vec3 {
    let stalks = |slant: f32, seed| streaks(vec2(at.x + 0.5 * slant * at.y, at.y), vec2(110.0, 11.0), seed);
    let layers = (at.y * 4.0 + 0.3 * streaks(at, vec2(30.0, 2.0), 3) + 1.0).fract();
    lit(rgb(0xccac64), 0.14 * ramp(0.2, 0.5, stalks(0.15, 1)) - 0.14 * ramp(0.1, 0.5, stalks(-0.12, 2)) - 0.16 * layers)
}

/// Paints a heap of round things, with `frequency` of them across the tile.
pub fn heap(at: Vec2, frequency: f32, colours: &[u32]) -> Vec3 {
    let (offset, draw) = packed(at * frequency);
    let shine = 0.16 - 0.45 * ramp(0.05, 0.75, offset.distance(Vec2::Y * 0.14));
    lit(pick(colours, draw), if offset.length() < 0.52 { shine } else { -0.6 })
}

/// Paints the sawn ends of stacked logs.
pub fn log_ends(at: Vec2) -> Vec3 {
    let (offset, draw) = packed(at * vec2(8.0, 6.0));
    let out = offset.length() / (0.44 + 0.1 * (draw * 7.0).fract());
    if out > 0.84 {
        return rgb(if out > 1.0 { 0x38281c } else { 0x6c4c30 });
    }
    lit(pick(&[0xdcb47c, 0xcca068, 0xe4c490, 0xc09460], draw), -0.12 * ramp(0.4, 0.9, (out * 3.0).fract()))
}

/// The offset from the nearest point of a slightly uneven hexagonal lattice, and a random number for that point.
fn packed(at: Vec2) -> (Vec2, f32) {
    const PITCH: f32 = 0.87;
    let candidates = (0..9).map(|index| {
        let x = at.x as i32 + index % 3 - 1;
        let y = (at.y / PITCH) as i32 + index / 3 - 1;
        let centre = vec2(x as f32 + 0.5 * (y & 1) as f32, y as f32 * PITCH);
        (at - centre - vec2(random(x, y, 1), random(x, y, 2)) * 0.16, random(x, y, 3))
    });
    candidates.min_by(|a, b| a.0.length().total_cmp(&b.0.length())).expect("there are nine candidates")
}

/// Paints a cabbage from above. It is pale, so that a vertex colour can make it green or red.
pub fn cabbage(at: Vec2) -> Vec3 {
    let offset = at - 0.5;
    let mut colour = Vec3::splat(0.45);
    for (radius, leaves, light) in [(0.5, 6.0, 0.74), (0.36, 5.0, 0.84), (0.25, 4.0, 0.93), (0.14, 0.0, 1.0)] {
        let lobe = libm::cosf(offset.to_angle() * leaves / 2.0 + leaves).abs();
        let out = offset.length() / (radius * (0.78 + 0.22 * lobe));
        if out < 1.0 {
            colour = Vec3::splat(light * (0.84 + 0.16 * ramp(0.5, 1.0, out)));
        } else {
            colour *= 1.0 - 0.25 * ramp(1.25, 1.0, out);
        }
    }
    colour
}

pub fn soil(at: Vec2) -> Vec3 {
    let furrow = ramp(0.25, 0.5, ((at.y * 4.0).fract() - 0.5).abs());
    lit(rgb(0x74563c), 0.12 * clouds(at * vec2(2.0, 1.0), 11.0, 2) - 0.16 * furrow)
}
