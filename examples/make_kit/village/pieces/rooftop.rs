//! What stands on or in a roof: flat decks with their parapets, chimneys and attic windows.

use glam::{Vec3, vec3};

use super::shell::BEAM_OUT;
use super::{EDGE, plain, timber};
use crate::village::framing::Frame;
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::Tiles;
use crate::village::paint::brush::rgb;
use crate::village::skin::Skin;

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = vec![
        deck(tiles),
        parapet(tiles),
        elbow(tiles, "outer"),
        elbow(tiles, "inner"),
        chimney(tiles, "brick", Skin::whole(tiles.bricks), &[-0.16, 0.16]).style("ground", "timber"),
        chimney(tiles, "stone", Skin::crop(tiles.rubble[0]).dimmed(0.92), &[0.0]).style("ground", "stone"),
    ];
    members.extend(Frame::ALL.map(|frame| attic_window(tiles, frame)));
    members
}

fn deck(tiles: &Tiles) -> Member {
    let rect = Rect::centred(2.0, 0.0, 0.02);
    let model = Mesh::build(|mesh| mesh.block(Skin::whole(tiles.flagstones).dimmed(0.9), rect, EDGE, &[Side::Top]));
    Member::new("deck", "", model.clone()).levels(model.clone(), model).solid("stone", &[rect], EDGE)
}

fn parapet(tiles: &Tiles) -> Member {
    let back = -0.25;
    let front = BEAM_OUT;
    let section = [(front, 0.0), (front, 0.7), (front - 0.06, 0.8), (back + 0.06, 0.8), (back, 0.7), (back, 0.0)];
    let rubble = Skin::elevation(tiles.rubble[0]);
    let coping = Skin::grain(tiles.dressed);
    let mut lod1 = Mesh::default();
    lod1.sweep(rubble, EDGE, &section[..2]);
    lod1.sweep(coping, EDGE, &section[1..5]);
    lod1.sweep(rubble, EDGE, &section[4..]);
    let mut model = lod1.clone();
    model.caps(coping, EDGE, &section);

    let rect = Rect::centred(2.0, 0.0, 0.8);
    let mut lod2 = Mesh::default();
    lod2.block(rubble, rect, [back, 0.0], &[Side::Front, Side::Back]);
    lod2.block(plain(tiles, rgb(0xb4ac9c)), rect, [back, 0.0], &[Side::Top]);
    Member::new("parapet", "", model).levels(lod1, lod2).solid("stone", &[rect], [back, front])
}

fn elbow(tiles: &Tiles, bend: &str) -> Member {
    const SHOULDER: f32 = 0.9;
    let back = -0.3;
    let front = 0.09;
    let middle = (back + front) / 2.0;
    let half = (front - back) / 2.0;
    let mut lod1 = Mesh::default();
    lod1.lathe(Skin::grain(tiles.dressed), vec3(middle, 0.0, middle), 4, &[(half, 0.0), (half, SHOULDER), (0.0, 1.02)]);
    let rect = Rect::new(back, 0.0, front, SHOULDER);
    let mut model = lod1.clone();
    model.block(Skin::grain(tiles.dressed), rect, [back, front], &[Side::Bottom]);
    Member::new("elbow", bend, model).with("bend", bend).levels(lod1, Mesh::default()).solid(
        "stone",
        &[rect],
        [back, front],
    )
}

/// Makes a chimney stack, with a pot at each x in `pots`.
fn chimney(tiles: &Tiles, name: &str, masonry: Skin, pots: &[f32]) -> Member {
    const HALF: f32 = 0.33;
    const NECK: f32 = 2.25;
    const CROWN: f32 = 2.48;
    const TOP: f32 = 2.8;
    let stack = Rect::centred(2.0 * HALF, 0.0, CROWN);
    let cap = Skin::grain(tiles.dressed).dimmed(0.8);
    let mut lod2 = Mesh::default();
    let with_pots = Rect::centred(2.0 * HALF, 0.0, CROWN + 0.1);
    lod2.block(masonry, with_pots, [-HALF, HALF], &Side::UPRIGHT);
    lod2.block(cap, with_pots, [-HALF, HALF], &[Side::Top]);

    let mut model = Mesh::default();
    model.lathe(masonry, Vec3::ZERO, 4, &[(HALF, 0.0), (HALF, NECK)]);
    model.lathe(cap, Vec3::ZERO, 4, &[(HALF, NECK), (0.42, CROWN - 0.05), (0.0, CROWN + 0.04)]);
    for &x in pots {
        let pot = Mesh::build(|mesh| {
            mesh.lathe(plain(tiles, rgb(0xb86c48)), Vec3::X * x, 6, &[(0.125, CROWN - 0.05), (0.09, TOP)])
        });
        model.add(&pot.rounded().shaded(|at| if at.y > CROWN { 0.75 } else { 1.0 }));
        model.lathe(plain(tiles, rgb(0x201c1a)), Vec3::X * x, 6, &[(0.09, TOP), (0.0, TOP - 0.03)]);
    }
    Member::new("chimney", name, model.clone())
        .levels(model, lod2)
        .solid("stone", &[stack], [-HALF, HALF])
        .socket("smoke", Vec3::Y * TOP)
}

/// Makes a window for a gable. It cannot be seen through, because the space under a roof is no room.
fn attic_window(tiles: &Tiles, frame: Frame) -> Member {
    const OUT: f32 = 0.1;
    let pane = Rect::centred(0.52, -0.34, 0.34);
    let casing = Rect { min: pane.min - 0.1, max: pane.max + 0.1 };
    let wood = timber(tiles, frame.stain());
    let mut lod1 = Mesh::default();
    lod1.front(Skin::whole(tiles.far_window), pane, 0.07);
    lod1.loft(wood, casing.at(OUT), pane.at(0.07), &Side::RING);
    let mut model = lod1.clone();
    model.block(wood, casing, [0.0, OUT], &Side::RING);
    Member::new("ornament", frame.name(), model).style("frame", frame.name()).levels(lod1, Mesh::default())
}
