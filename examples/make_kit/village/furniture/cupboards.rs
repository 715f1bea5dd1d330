//! Cupboards, chests and shelves. Their doors, drawers, plates and books are painted on.

use glam::{Vec3, vec3};

use super::paint::{BLUE, SAGE, Skins};
use super::shapes::{NO_BACK, NO_BOTTOM, NO_ENDS, across, corners};
use super::{FINE, OAK, PINE, WALNUT, piece, standing};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::brush::IRON;
use crate::village::skin::Skin;

pub fn members(skins: &Skins) -> Vec<Member> {
    let low = |front, sides, stain| cupboard(skins, front, [sides, stain], vec3(1.1, 0.85, 0.45));
    let tall = |front, sides, stain| wardrobe(skins, front, [sides, stain]);
    vec![
        standing("nightstand", cupboard(skins, skins.nightstand, [OAK; 2], vec3(0.4, 0.55, 0.38))),
        standing("chest_banded", banded_chest(skins)),
        standing("chest_painted", cupboard(skins, skins.dower, [BLUE, WALNUT], vec3(0.85, 0.55, 0.48))).condition(FINE),
        standing("wardrobe_oak", tall(skins.wardrobes[0], OAK, OAK * 0.85)),
        standing("wardrobe_painted", tall(skins.wardrobes[1], BLUE, WALNUT)).condition(FINE),
        standing("cabinet_oak", low(skins.cabinets[0], OAK, OAK)),
        standing("cabinet_sage", low(skins.cabinets[1], SAGE, PINE)),
        standing("counter", cupboard(skins, skins.panels.coloured(OAK), [OAK, WALNUT], vec3(1.6, 0.95, 0.55))),
        standing("washstand", washstand(skins)),
        standing("dresser", dresser(skins)),
        standing("bookcase", bookcase(skins)),
        standing("rack", rack(skins)),
        piece("shelf_oak", shelf(skins, OAK, skins.wood(OAK * 0.85), 0.04)),
        piece("shelf_pine", shelf(skins, PINE, skins.plain(IRON * 1.3), 0.015)),
    ]
}

/// Makes a cupboard: a body on a plinth, under a top that overhangs it.
fn cupboard(skins: &Skins, front: Skin, [sides, stain]: [Vec3; 2], size: Vec3) -> Mesh {
    let mut mesh = body(skins, front, [sides, stain], size.with_y(size.y - 0.04));
    mesh.board(skins.top(stain), [size.x, size.z], [size.y - 0.04, size.y]);
    mesh
}

fn body(skins: &Skins, front: Skin, [sides, stain]: [Vec3; 2], size: Vec3) -> Mesh {
    const PLINTH: f32 = 0.07;
    let width = size.x - 0.06;
    let depth = size.z - 0.06;
    let mut mesh = Mesh::default();
    mesh.skirt(skins.wood(stain * 0.85), [corners(size.x, size.z, 0.0), corners(width, depth, PLINTH)]);
    mesh.carcass([front, skins.planks.coloured(sides)], Rect::centred(width, PLINTH, size.y), across(depth));
    mesh
}

/// Makes the moulding on top of a tall piece. It flares out to `size` from a body that is 3 cm smaller all round.
fn cornice(skins: &Skins, stain: Vec3, size: Vec3) -> Mesh {
    let top = corners(size.x, size.z, size.y);
    let mut mesh = Mesh::build(|mesh| mesh.face(skins.boards.coloured(stain), &top));
    mesh.skirt(skins.wood(stain), [corners(size.x - 0.06, size.z - 0.06, size.y - 0.09), top]);
    mesh
}

fn wardrobe(skins: &Skins, front: Skin, colours: [Vec3; 2]) -> Mesh {
    let size = vec3(1.0, 1.9, 0.5);
    let mut mesh = body(skins, front, colours, size - Vec3::Y * 0.09);
    mesh.add(&cornice(skins, colours[1], size));
    mesh
}

/// Makes open shelves from the height `bottom` up. The shelves are a painted front that is sunk in a frame.
fn shelving(skins: &Skins, front: Skin, stain: Vec3, size: Vec3, bottom: f32) -> Mesh {
    let outer = Rect::centred(size.x - 0.06, bottom, size.y - 0.09);
    let face = size.z / 2.0 - 0.03;
    let inner = Rect { min: outer.min + 0.045, max: outer.max - 0.045 };
    let mut mesh = cornice(skins, stain, size);
    mesh.block(skins.planks.coloured(stain), outer, [-face, face], &[Side::Left, Side::Right, Side::Back]);
    mesh.loft(skins.wood(stain), outer.at(face), inner.at(face), &Side::RING);
    mesh.loft(skins.wood(stain * 0.7), inner.at(face), inner.at(face - 0.04), &Side::RING);
    mesh.front(front, inner, face - 0.04);
    mesh
}

fn bookcase(skins: &Skins) -> Mesh {
    let mut mesh = shelving(skins, skins.books, WALNUT, vec3(0.95, 1.8, 0.32), 0.08);
    mesh.skirt(skins.wood(WALNUT), [corners(0.95, 0.32, 0.0), corners(0.89, 0.26, 0.08)]);
    mesh
}

fn dresser(skins: &Skins) -> Mesh {
    let mut mesh = cupboard(skins, skins.cabinets[0], [OAK; 2], vec3(1.2, 0.85, 0.42));
    mesh.add(&shelving(skins, skins.plates, OAK, vec3(1.2, 1.85, 0.22), 0.85).moved(Vec3::Z * -0.1));
    mesh
}

fn washstand(skins: &Skins) -> Mesh {
    let mut mesh = cupboard(skins, skins.nightstand, [OAK, PINE], vec3(0.6, 0.75, 0.42));
    mesh.vessel([skins.delft, skins.water], Vec3::Y * 0.75, 8, &[(0.11, 0.0), (0.2, 0.1)]);
    mesh
}

fn banded_chest(skins: &Skins) -> Mesh {
    let lid = [(0.24, 0.38), (0.2, 0.49), (0.08, 0.55), (-0.08, 0.55), (-0.2, 0.49), (-0.24, 0.38)];
    let rect = Rect::centred(0.85, 0.0, 0.38);
    let ends = skins.boards.coloured(WALNUT);
    let [front, banded] = skins.chest;
    let mut mesh = Mesh::default();
    mesh.front(front, rect, 0.24);
    mesh.block(banded, rect, across(0.48), &[Side::Left, Side::Right, Side::Back]);
    mesh.drape(banded, across(0.85), &lid);
    mesh.caps(ends, across(0.85), &lid);
    mesh
}

fn rack(skins: &Skins) -> Mesh {
    let wood = skins.wood(OAK);
    let mut mesh = Mesh::default();
    for left in [-0.65, 0.61] {
        mesh.block(wood, Rect::new(left, 0.0, left + 0.04, 1.6), across(0.42), &NO_BOTTOM);
    }
    for top in [0.25, 0.75, 1.25] {
        mesh.block(skins.wood(PINE), Rect::centred(1.22, top - 0.04, top), [-0.2, 0.2], &NO_ENDS);
    }
    mesh.block(wood, Rect::centred(1.22, 1.54, 1.59), [-0.208, -0.2], &NO_ENDS);
    mesh
}

fn shelf(skins: &Skins, stain: Vec3, bracket: Skin, thickness: f32) -> Mesh {
    let section = [(0.0, 0.0), (0.2, 0.17), (0.0, 0.17)];
    let mut mesh = Mesh::default();
    mesh.block(skins.wood(stain), Rect::centred(1.0, 0.17, 0.205), [0.0, 0.25], &NO_BACK);
    for x in [-0.35, 0.35] {
        let span = across(thickness).map(|side| x + side);
        mesh.sweep(bracket, span, &section[..2]);
        mesh.caps(bracket, span, &section);
    }
    mesh
}
