//! The flight of stairs, and the rails that guard it.

use glam::{Vec3, vec3};

use super::{EDGE, timber};
use crate::village::member::{Member, numbers};
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::{Tiles, wood::JOINERY};
use crate::village::skin::Skin;

const WIDTH: f32 = 1.8;
const RISE: f32 = 3.0;
const LENGTH: f32 = 3.6;
const RISERS: u8 = 15;
/// The thickness of each string, the sloping board at the side of the flight.
const STRING: f32 = 0.08;
/// How far the flight's underside is below the line through the steps' front edges.
const SOFFIT_DROP: f32 = 0.38;
/// How far the strings rise above the line through the steps' front edges.
const STRING_LIFT: f32 = 0.06;

const RAIL_HEIGHT: f32 = 0.95;
/// Half the width of the post at the end of a rail.
const NEWEL: f32 = 0.055;
/// The stain of the treads and the balusters.
const TREAD: Vec3 = vec3(0.78, 0.59, 0.39);

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = vec![stair(tiles)];
    for ends in [["open", "open"], ["post", "open"], ["open", "post"], ["post", "post"]] {
        members.push(rail(tiles, ends));
    }
    members
}

fn stair(tiles: &Tiles) -> Member {
    let riser = RISE / f32::from(RISERS);
    let going = LENGTH / f32::from(RISERS);
    let inside = WIDTH / 2.0 - STRING;
    let mut model = Mesh::default();
    for step in (0..RISERS).map(f32::from) {
        let z = -step * going;
        let y = (step + 1.0) * riser;
        let board =
            Mesh::build(|mesh| mesh.sweep(timber(tiles, JOINERY), [-inside, inside], &[(z, y - riser), (z, y)]));
        // Each riser is darker at the top, as if the tread above overhung it.
        model.add(&board.shaded(|at| if at.y > y - riser / 2.0 { 0.7 } else { 1.0 }));
        model.sweep(timber(tiles, TREAD), [-inside, inside], &[(z, y), (z - going, y)]);
    }

    let slope = RISE / LENGTH;
    let underside =
        [(-LENGTH, RISE), (-LENGTH, RISE + riser - SOFFIT_DROP), ((riser - SOFFIT_DROP) / slope, 0.0), (0.0, 0.0)];
    model.sweep(Skin::crop(tiles.soffit), [-inside, inside], &underside);
    let top = [(0.0, riser + STRING_LIFT), ((riser + STRING_LIFT - RISE) / slope, RISE)];
    for span in [[-WIDTH / 2.0, -inside], [inside, WIDTH / 2.0]] {
        model.prism(timber(tiles, JOINERY), span, &[top.as_slice(), &underside].concat());
    }
    Member::new("stair", "", model).with("flight", numbers(&[WIDTH, RISE, LENGTH])).with("surface", "wood")
}

fn rail(tiles: &Tiles, ends: [&str; 2]) -> Member {
    let dark = timber(tiles, JOINERY);
    let pale = timber(tiles, TREAD);
    let mut model = Mesh::default();
    let mut span = EDGE;
    for (end, finish) in span.iter_mut().zip(ends) {
        if finish == "post" {
            *end *= 1.0 - NEWEL;
            model.block(dark, Rect::new(*end - NEWEL, 0.0, *end + NEWEL, RAIL_HEIGHT), [-NEWEL, NEWEL], &Side::ALL);
        }
    }
    model.prism(dark, span, &[(0.0, 0.8), (0.045, 0.9), (-0.045, 0.9)]);
    model.prism(dark, span, &[(0.04, 0.0), (0.0, 0.1), (-0.04, 0.0)]);
    for x in [-0.7, -0.23, 0.23, 0.7] {
        model.add(&Mesh::build(|mesh| mesh.lathe(pale, Vec3::X * x, 3, &[(0.022, 0.005), (0.016, 0.89)])).rounded());
    }
    Member::new("rail", &ends.join("_"), model).with("ends", ends.as_slice()).solid(
        "wood",
        &[Rect::centred(2.0, 0.0, RAIL_HEIGHT)],
        [-0.04, 0.04],
    )
}
