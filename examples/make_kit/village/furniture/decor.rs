//! What hangs on walls or lies on floors.

use glam::{Vec3, vec2, vec3};

use super::paint::Skins;
use super::shapes::{NO_BACK, NO_BOTTOM, across, corners, ring};
use super::{FINE, OAK, WALNUT, WEATHERED, piece, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::brush::{IRON, rgb};
use crate::village::pieces::WORN;
use crate::village::skin::Skin;

pub fn members(skins: &Skins) -> Vec<Member> {
    let rug = |name, skin, width, depth| {
        piece(name, Mesh::build(|mesh| mesh.face(skin, &corners(width, depth, 0.012)))).with("surface", "cloth")
    };
    let [madder, indigo, rag, threadbare] = skins.rugs;
    let [hills, ship, portrait, posy] = skins.pictures;
    let gilt = skins.wood(vec3(1.0, 0.8, 0.36));
    let dark = skins.wood(WALNUT);
    let mut members = vec![
        rug("rug_madder", madder, 1.6, 1.1).condition(FINE),
        rug("rug_indigo", indigo, 1.6, 1.1),
        rug("rug_striped", rag, 1.3, 0.8),
        rug("rug_threadbare", threadbare, 1.3, 0.8).condition(WORN),
        piece("picture_hills", framed(hills, dark, 0.8, 0.56)),
        piece("picture_ship", framed(ship, gilt, 0.68, 0.5)),
        piece("picture_portrait", framed(portrait, gilt, 0.48, 0.6)).condition(FINE),
        piece("picture_posy", framed(posy, dark, 0.45, 0.54)),
        piece("tools", framed(skins.tools, skins.wood(OAK), 0.9, 0.6)),
        piece("utensils", utensils(skins)),
        standing("plant", plant(skins)).with("surface", "tile"),
    ];
    members.extend(litter(skins).map(|(name, model)| piece(name, model.grounded())));
    members
}

/// Makes a picture in a frame, to hang on a wall.
fn framed(canvas: Skin, frame: Skin, width: f32, height: f32) -> Mesh {
    let outer = Rect::centred(width, 0.0, height);
    let inner = Rect { min: outer.min + 0.05, max: outer.max - 0.05 };
    let mut mesh = Mesh::default();
    mesh.block(frame, outer, [0.0, 0.04], &Side::RING);
    mesh.loft(frame, outer.at(0.04), inner.at(0.015), &Side::RING);
    mesh.front(canvas, inner, 0.015);
    mesh
}

fn utensils(skins: &Skins) -> Mesh {
    const RAIL: f32 = 0.46;
    let mut mesh = Mesh::default();
    mesh.block(skins.wood(WALNUT), Rect::centred(0.9, RAIL, RAIL + 0.07), [0.0, 0.06], &NO_BACK);
    for (x, y, radius, metal) in [(-0.3, 0.13, 0.14, IRON * 1.7), (0.12, 0.22, 0.11, rgb(0xe88c54))] {
        let skins = [skins.plain(metal * 0.8), skins.pan.coloured(metal)];
        let pan = Mesh::build(|pan| pan.vessel(skins, Vec3::ZERO, 7, &[(radius * 0.85, 0.0), (radius, 0.05)]));
        mesh.add(&pan.tipped(90.0).moved(vec3(x, y, 0.0)));
        mesh.leg(skins[0], [vec3(x, y + radius * 0.7, 0.03), vec3(x, RAIL, 0.03)], 3, [0.018; 2]);
    }
    for (x, length, tint) in [(-0.08, 0.3, Vec3::ONE), (0.34, 0.36, vec3(1.0, 0.8, 0.7))] {
        let bunch = [(0.0, -length), (0.07, 0.09 - length), (0.0, 0.03)];
        mesh.turned(skins.foliage.coloured(tint), vec3(x, RAIL, 0.05), 4, &bunch);
    }
    let lowest = mesh.bounds()[0].y;
    mesh.moved(Vec3::Y * -lowest)
}

fn plant(skins: &Skins) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.vessel([skins.slipware, skins.mouth], Vec3::ZERO, 6, &[(0.08, 0.0), (0.125, 0.2)]);
    mesh.turned(skins.foliage, Vec3::ZERO, 6, &[(0.06, 0.2), (0.175, 0.3), (0.135, 0.43), (0.0, 0.5)]);
    mesh
}

/// Makes the rubbish that lies about in a decayed house, with each piece's name.
fn litter(skins: &Skins) -> [(&'static str, Mesh); 4] {
    let [mut planks, mut shards, mut straw, mut rag] = std::array::from_fn(|_| Mesh::default());
    let plank = |length, sides: &[Side]| {
        Mesh::build(|mesh| mesh.block(skins.wood(WEATHERED), Rect::centred(length, 0.0, 0.025), across(0.12), sides))
    };
    planks.add(&plank(0.8, &NO_BOTTOM).spun(12.0));
    planks.add(&plank(0.45, &NO_BOTTOM).spun(-8.0).moved(vec3(-0.1, 0.0, 0.21)));
    planks.add(&plank(0.62, &Side::ALL).spun(-62.0).moved(vec3(-0.08, 0.025, 0.08)));

    let pieces = [
        (0.0, 0.0, 0.09),
        (0.17, 0.06, 0.06),
        (-0.14, 0.1, 0.055),
        (-0.08, -0.15, 0.07),
        (0.13, -0.13, 0.04),
        (0.03, 0.18, 0.04),
    ];
    for (x, z, radius) in pieces {
        let rings = [ring(Vec3::ZERO, 3, radius), vec![vec3(radius * 0.3, radius * 0.5, 0.0); 3]];
        shards.add(&Mesh::build(|shard| shard.tube(skins.slipware, &rings)).spun(x * 900.0).moved(vec3(x, 0.0, z)));
    }

    // This adds a low heap with a ragged outline. `reaches` gives the radius at each corner.
    let mound = |mesh: &mut Mesh, skin: Skin, reaches: &[f32], height: f32| {
        let rim: Vec<_> =
            ring(Vec3::ZERO, reaches.len() as u8, 1.0).iter().zip(reaches).map(|(out, reach)| out * reach).collect();
        let pin = |at: Vec3| (at, vec2(at.x, at.z) * 1.4 + 0.5);
        for i in 0..rim.len() {
            mesh.pinned(skin, &[rim[i], rim[(i + 1) % rim.len()], Vec3::Y * height].map(pin));
        }
    };
    mound(
        &mut straw,
        skins.straw,
        &[0.33, 0.18, 0.27, 0.2, 0.35, 0.16, 0.3, 0.21, 0.26, 0.15, 0.34, 0.2, 0.28, 0.17],
        0.07,
    );
    mound(&mut rag, skins.hem.dimmed(0.68), &[0.26, 0.17, 0.14, 0.24, 0.12, 0.27, 0.2, 0.11, 0.19], 0.06);
    [("litter_planks", planks), ("litter_shards", shards), ("litter_straw", straw.rounded()), ("litter_rag", rag)]
}
