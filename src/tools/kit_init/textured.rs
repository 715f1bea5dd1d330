//! Finds a door or a window that exists only in its wall's texture: a rectangle whose colour is not that of the wall beside it.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::depth_map::RESOLUTION;
use super::part::Part;
use super::texels::Texel;
use crate::format::shapes::Aabb;
use crate::support::stats::median;

/// The columns at each side of the picture that show the plain wall, counted from that side.
const WALL_COLUMNS: Range<usize> = RESOLUTION / 16..RESOLUTION / 6;
/// The least distance between the colours of an opening and its wall, with each channel as a square root.
const MIN_CONTRAST: f32 = 0.12;
/// The least difference between the share of the cells that contrast inside an opening, and that share outside it.
const MIN_SEPARATION: f32 = 0.5;

/// The rectangle that is painted on the front of a part, as a box with no depth. `wall` is the rectangle that the part fills.
pub fn rectangle(part: Part, wall: Aabb) -> Option<Aabb> {
    let step = wall.size().xy() / RESOLUTION as f32;
    let picture = front_view(part, wall.min.xy(), step);
    let contrasts = Vec::from_iter(picture.chunks(RESOLUTION).flat_map(contrasts_in_row));
    let [columns, rows] = densest_block(&contrasts);

    let count_in = |rows: Range<usize>, columns: Range<usize>| {
        rows.map(|y| columns.clone().filter(|x| contrasts[y * RESOLUTION + x]).count()).sum::<usize>() as f32
    };
    let inside = count_in(rows.clone(), columns.clone());
    let outside = count_in(0..RESOLUTION, 0..RESOLUTION) - inside;
    let area = (rows.len() * columns.len()) as f32;
    let stands_out = inside / area - outside / (contrasts.len() as f32 - area) > MIN_SEPARATION;
    let depths = rows.clone().flat_map(|y| picture[y * RESOLUTION..][columns.clone()].iter().flatten());
    let depth = median(depths.map(|texel| texel.position.z)).filter(|_| stands_out)?;
    let corner = |x: usize, y: usize| (wall.min.xy() + Vec2::new(x as f32, y as f32) * step).extend(depth);
    Some(Aabb::new(corner(columns.start, rows.start), corner(columns.end, rows.end)))
}

/// The foremost texel in each cell of a grid that starts at `low`, row by row from the bottom.
fn front_view(part: Part, low: Vec2, step: Vec2) -> Vec<Option<Texel>> {
    let mut picture: Vec<Option<Texel>> = vec![None; RESOLUTION * RESOLUTION];
    for texel in part.texels() {
        let cell = ((texel.position.xy() - low) / step).floor();
        if cell.cmpge(Vec2::ZERO).all() && cell.max_element() < RESOLUTION as f32 {
            let shown = &mut picture[cell.y as usize * RESOLUTION + cell.x as usize];
            if shown.is_none_or(|shown| texel.position.z > shown.position.z) {
                *shown = Some(texel);
            }
        }
    }
    picture
}

/// Whether each cell of a row differs from the row's two sides. Each row has its own wall colour, since walls have courses.
fn contrasts_in_row(row: &[Option<Texel>]) -> Vec<bool> {
    let tone = |texel: Texel| texel.color.map(f32::sqrt);
    let sides = WALL_COLUMNS.flat_map(|x| [row[x], row[RESOLUTION - 1 - x]]).flatten();
    let wall = Vec3::from([0, 1, 2].map(|axis| median(sides.clone().map(|texel| tone(texel)[axis])).unwrap_or(0.0)));
    row.iter().map(|texel| texel.is_some_and(|texel| tone(texel).distance(wall) > MIN_CONTRAST)).collect()
}

/// The columns and the rows of the block in which the cells that contrast outnumber the others by the most.
fn densest_block(contrasts: &[bool]) -> [Range<usize>; 2] {
    let mut best = (0, [0..0, 0..0]);
    for bottom in 0..RESOLUTION {
        let mut column_sums = [0; RESOLUTION];
        for top in bottom..RESOLUTION {
            // Kadane's algorithm finds the best run of columns between these two rows.
            let mut sum = 0;
            let mut left = 0;
            for (x, column_sum) in column_sums.iter_mut().enumerate() {
                *column_sum += if contrasts[top * RESOLUTION + x] { 1 } else { -1 };
                if sum <= 0 {
                    sum = 0;
                    left = x;
                }
                sum += *column_sum;
                if sum > best.0 {
                    best = (sum, [left..x + 1, bottom..top + 1]);
                }
            }
        }
    }
    best.1
}
