//! The windows that a programme asks for by name: shopfronts, wide mullioned windows and lancets. Also a shop's awning.

use glam::{Vec3, vec3};
use serde_json::json;

use super::plain;
use super::shell::{BODY, Shell, Storey};
use crate::village::framing::{BAY, Bay};
use crate::village::member::{Member, number, numbers};
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::Tiles;
use crate::village::skin::{Material, Skin};

const FRAME_WIDTH: f32 = 0.1;
const FRAME_OUT: f32 = 0.075;
const MULLION: f32 = 0.07;
/// The depth of the panes.
const GLASS: f32 = -0.04;
/// The height of the pointed head of a lancet.
const POINT: f32 = 0.55;

/// One sort of window.
#[derive(Clone, Copy)]
struct Design {
    fits: &'static str,
    /// The number of bays that the window's wall fills.
    span: u8,
    opening: Rect,
    /// The number of panes from side to side.
    lights: u8,
}

const SHOPFRONTS: [Design; 2] = [
    Design { fits: "shopfront", span: 1, opening: Rect::centred(1.56, 0.7, 2.15), lights: 2 },
    Design { fits: "shopfront", span: 2, opening: Rect::centred(3.56, 0.7, 2.15), lights: 4 },
];
const WIDE: Design = Design { fits: "wide", span: 2, opening: Rect::centred(2.8, 1.02, 2.15), lights: 4 };
const LANCET: Design = Design { fits: "lancet", span: 1, opening: Rect::centred(0.8, 0.7, 2.62), lights: 1 };

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = Vec::new();
    for shell in
        Shell::each(tiles, &[Storey::TimberGround, Storey::StoneGround, Storey::Upper, Storey::StoneUpper], Bay::Door)
    {
        members.extend([WIDE, LANCET].map(|design| window(shell, design)));
        if !shell.storey.is_upper() {
            members.extend(SHOPFRONTS.map(|design| window(shell, design)));
        }
    }
    members.push(awning(tiles));
    members
}

fn window(shell: Shell, design: Design) -> Member {
    let Design { fits, span, opening, lights } = design;
    let tiles = shell.tiles;
    let is_shop = fits == SHOPFRONTS[0].fits;
    let frame = if is_shop { plain(tiles, Vec3::splat(0.6)).of(Material::Paint) } else { shell.dressing() };
    let casing = Rect { min: opening.min - FRAME_WIDTH, max: opening.max + FRAME_WIDTH };
    let mut model = shell.opened(span, opening);
    model.loft(frame, casing.at(0.0), casing.at(FRAME_OUT), &Side::RING);
    model.loft(frame, casing.at(FRAME_OUT), opening.at(FRAME_OUT), &Side::RING);
    model.loft(frame.dimmed(0.85), opening.at(FRAME_OUT), opening.at(BODY[0]), &Side::RING);

    let mut levels = [shell.flat(), shell.farthest()].map(|bay| shell.across(span, |_| bay.clone()));
    levels[0].front(frame, casing, 0.04);
    let width = opening.size().x / f32::from(lights);
    for index in 0..lights {
        let left = opening.min.x + f32::from(index) * width;
        let light = Rect::new(left, opening.min.y, left + width, opening.max.y);
        model.front(Skin::whole(tiles.glass).of(Material::Glass), light, GLASS);
        if index > 0 {
            let mullion = Rect::centred(MULLION, opening.min.y, opening.max.y).moved(left);
            model.block(frame, mullion, [GLASS - 0.04, FRAME_OUT - 0.02], &Side::UPRIGHT);
        }
        for level in &mut levels {
            level.front(Skin::whole(tiles.far_window).of(Material::GlassFar), light, 0.1);
        }
    }
    if fits == LANCET.fits {
        model.add(&spandrels(frame, opening, [GLASS - 0.03, FRAME_OUT - 0.01]));
        levels[0].add(&spandrels(frame, opening, [0.11; 2]));
    }

    let wall = Rect::centred(2.0 * f32::from(span), 0.0, BAY.max.y);
    let size = json!({ "size": numbers(&opening.size().to_array()), "sill": number(opening.min.y) });
    let [lod1, lod2] = levels;
    let member =
        shell.member("window", &format!("{fits}_{span}"), model).span(span).with("fits", fits).with("window", size);
    member.levels(lod1, lod2).solid(shell.surface(), &[wall], BODY)
}

/// Fills the two top corners of an opening, which leaves a pointed arch. With no thickness, it makes only their fronts.
fn spandrels(skin: Skin, opening: Rect, [back, front]: [f32; 2]) -> Mesh {
    let half = opening.max.x;
    let top = opening.max.y;
    let curve = [(half, top - POINT), (0.72 * half, top - 0.42 * POINT), (0.0, top)];
    let mut mesh = Mesh::default();
    for sign in [-1.0, 1.0] {
        let point = |(x, y): (f32, f32), z: f32| vec3(sign * x, y, z);
        let mut add = |mut corners: Vec<Vec3>| {
            if sign < 0.0 {
                corners.reverse();
            }
            mesh.face(skin, &corners);
        };
        for &[low, high] in curve.array_windows() {
            add(vec![point(low, front), point((half, top), front), point(high, front)]);
            if back < front {
                add(vec![point(high, back), point((half, top), back), point(low, back)]);
                add(vec![point(low, back), point(low, front), point(high, front), point(high, back)]);
            }
        }
    }
    mesh
}

/// Makes a striped canvas over one bay. It takes the house's colour.
fn awning(tiles: &Tiles) -> Member {
    const STRIPES: u8 = 6;
    const HALF_WIDTH: f32 = 0.99;
    let section = [(0.85, 2.2), (0.85, 2.34), (0.07, 2.78)];
    let underside = [section[2], section[1], section[0]];
    let canvas = |stripe: u8| {
        if stripe.is_multiple_of(2) {
            plain(tiles, Vec3::splat(0.8)).of(Material::Paint)
        } else {
            plain(tiles, vec3(0.92, 0.88, 0.8))
        }
    };
    let mut lod1 = Mesh::default();
    for stripe in 0..STRIPES {
        let span = [stripe, stripe + 1].map(|edge| HALF_WIDTH * (2.0 * f32::from(edge) / f32::from(STRIPES) - 1.0));
        lod1.sweep(canvas(stripe), span, &section);
    }
    let mut model = lod1.clone();
    model.sweep(canvas(1).dimmed(0.8), [-HALF_WIDTH, HALF_WIDTH], &underside);
    let lod2 = Mesh::build(|mesh| mesh.sweep(canvas(0), [-HALF_WIDTH, HALF_WIDTH], &section[1..]));
    Member::new("awning", "", model).levels(lod1, lod2).without_collision()
}
