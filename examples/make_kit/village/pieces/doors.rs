//! Outer doorways and gates, and the leaves of all doors.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec3, Vec4, vec3};

use super::shell::{BEAM_OUT, BODY, Shell, Storey, around};
use super::{plain, timber};
use crate::village::atlas::Tile;
use crate::village::framing::{BAY, Bay, Frame, INNER_DOOR, STREET_DOOR};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::Tiles;
use crate::village::paint::brush::BRASS;
use crate::village::paint::roofing::{COURSE, Roofing};
use crate::village::paint::wood::{JOINERY, PULL};
use crate::village::skin::Skin;

/// The width of the frame round a street door.
const JAMB: f32 = 0.15;
/// How far the jambs stand out from the wall. They reach past the plinth, whose ends they hide.
const JAMB_OUT: f32 = 0.12;
/// The depth at which the doorway's lining ends in the room, level with the shut leaf.
const LINING_IN: f32 = BODY[0] + LEAF[0];
/// Where a lantern hangs beside a street door.
const LANTERN: Vec3 = vec3(0.83, 2.3, 0.03);
/// The opening of a gate, which is two bays wide and has two leaves.
const GATE: Rect = Rect::centred(2.7, 0.0, 2.55);
/// The gap between a leaf and its doorway.
const CLEARANCE: f32 = 0.005;
/// The depths of a leaf's back and front faces.
const LEAF: [f32; 2] = [-0.025, 0.025];

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = Vec::new();
    for frame in Frame::ALL {
        for storey in [Storey::TimberGround, Storey::StoneGround] {
            members.extend(Roofing::ALL.map(|roofing| doorway(Shell::new(tiles, storey, frame, Bay::Door), roofing)));
        }
    }
    for shell in Shell::each(tiles, &[Storey::Upper, Storey::StoneUpper], Bay::Door) {
        members.push(bare_doorway(shell, "door", 1, STREET_DOOR));
    }
    for shell in Shell::each(tiles, &[Storey::TimberGround, Storey::StoneGround], Bay::Door) {
        members.push(bare_doorway(shell, "gate", 2, GATE).socket("lantern", LANTERN.with_x(GATE.max.x + 0.35)));
    }
    let half_gate = Rect::centred(GATE.max.x, 0.0, GATE.max.y);
    for (sort, opening) in [("street", STREET_DOOR), ("gate", half_gate)] {
        for (name, tile) in tiles.street_leaves {
            let flat = |z| Mesh::build(|mesh| mesh.front(Skin::whole(tile), panel(opening), z));
            // At `lod2` the doorway has no hole, so the leaf stands in front of the wall.
            let [lod1, lod2] = [LEAF[1], 0.06 - BODY[0]].map(flat);
            members.push(leaf(tiles, &format!("{sort}_{name}"), tile, opening).levels(lod1, lod2));
        }
    }
    for (name, tile) in tiles.inner_leaves {
        members
            .push(leaf(tiles, &format!("inner_{name}"), tile, INNER_DOOR).with("height", "short").style("doors", name));
    }
    members
}

fn doorway(shell: Shell, roofing: Roofing) -> Member {
    let skin = shell.dressing();
    let casing = STREET_DOOR.framed(JAMB);
    let mut model = shell.pierced(STREET_DOOR, &Side::ARCH);
    model.add(&door_frame(shell, STREET_DOOR));
    model.add(&hood(shell, roofing));
    for x in [-1.0, 1.0].map(|side| side * (STREET_DOOR.max.x + JAMB / 2.0)) {
        let bracket = [(JAMB_OUT, 2.02), (0.38, 2.32), (JAMB_OUT, 2.32)];
        model.sweep(shell.wood(), [x - 0.04, x + 0.04], &bracket[..2]);
        model.caps(shell.wood(), [x - 0.04, x + 0.04], &bracket);
    }

    // The leaf hangs at the inner face, so `lod1` keeps the reveals and the threshold.
    let mut lod1 = Mesh::default();
    lod1.loft(shell.outer(), BAY.at(0.0), STREET_DOOR.at(0.0), &Side::ARCH);
    lod1.loft(skin, STREET_DOOR.at(0.0), STREET_DOOR.at(BODY[0]), &Side::RING);
    lod1.loft(skin, casing.at(0.04), STREET_DOOR.at(0.04), &Side::ARCH);
    lod1.add(&hood(shell, roofing));

    let name = format!("{}_{}_{}", shell.frame.name(), shell.storey.name(), roofing.name());
    let member = shell.storey.restrict(Member::new("doorway", &name, model)).door(STREET_DOOR);
    member
        .style("frame", shell.frame.name())
        .style("roof", roofing.name())
        .levels(lod1, shell.farthest())
        .solid(shell.surface(), &around(BAY, STREET_DOOR), BODY)
        .socket("lantern", LANTERN)
}

/// Makes the jambs, the head and the lining of an opening.
fn door_frame(shell: Shell, opening: Rect) -> Mesh {
    let skin = shell.dressing();
    let casing = opening.framed(JAMB);
    let mut mesh = Mesh::default();
    // An upper storey has no plinth, and its jambs only just clear the beams.
    let out = if shell.storey.is_upper() { BEAM_OUT + 0.004 } else { JAMB_OUT };
    mesh.loft(skin, casing.at(0.0), casing.at(out), &Side::ARCH);
    mesh.loft(skin, casing.at(out), opening.at(out), &Side::ARCH);
    mesh.loft(skin.dimmed(0.85), opening.at(out), opening.at(LINING_IN), &Side::ARCH);
    mesh.loft(timber(shell.tiles, JOINERY), opening.at(LINING_IN), opening.framed(0.11).at(BODY[0]), &Side::ARCH);
    mesh
}

/// Makes a doorway with no hood that is `span` bays wide: a gate, or the door of a balcony.
fn bare_doorway(shell: Shell, variant: &str, span: u8, opening: Rect) -> Member {
    let mut model = shell.opened(span, opening);
    model.add(&door_frame(shell, opening));
    if shell.storey.is_upper() {
        model.add(&shell.sole([BAY.min.x, opening.min.x]));
        model.add(&shell.sole([opening.max.x, BAY.max.x]));
    }
    let mut lod1 = shell.across(span, |middle| {
        let hole = opening.moved(-middle).within(BAY);
        Mesh::build(|bay| bay.loft(shell.outer(), BAY.at(0.0), hole.at(0.0), &hole.sides_inside(BAY)))
    });
    lod1.loft(shell.dressing(), opening.at(0.0), opening.at(BODY[0]), &Side::RING);
    lod1.loft(shell.dressing(), opening.framed(JAMB).at(0.04), opening.at(0.04), &Side::ARCH);
    let wall = Rect::centred(2.0 * f32::from(span), 0.0, BAY.max.y);
    let member = shell.member("doorway", variant, model).span(span).door(opening);
    member.levels(lod1, shell.across(span, |_| shell.farthest())).solid(shell.surface(), &around(wall, opening), BODY)
}

/// Makes the small lean-to roof over a door. It is low enough to pass under the eaves of a single storey.
fn hood(shell: Shell, roofing: Roofing) -> Mesh {
    let span = [-0.7, 0.7];
    let section = [(0.0, 2.32), (0.44, 2.32), (0.44, 2.38), (0.0, 2.74)];
    let covering = shell.tiles.roofs[roofing as usize][0].band(0.0, 2.0 * COURSE);
    let mut mesh = Mesh::default();
    mesh.sweep(shell.wood(), span, &section[..3]);
    mesh.sweep(Skin::whole(covering), span, &section[2..]);
    mesh.caps(shell.wood(), span, &section);
    mesh
}

/// The rectangle of the leaf that fills an opening, measured from its hinge.
fn panel(opening: Rect) -> Rect {
    Rect::new(CLEARANCE, CLEARANCE, opening.size().x - CLEARANCE, opening.size().y - CLEARANCE)
}

fn leaf(tiles: &Tiles, name: &str, tile: Tile, opening: Rect) -> Member {
    let rect = panel(opening);
    let mut model = Mesh::default();
    let [across, up] = (tile.size / opening.size()).to_array();
    model.block(Skin::whole(tile).projected(Vec4::X * across, Vec4::Y * up), rect, LEAF, &[Side::Front, Side::Back]);
    model.block(timber(tiles, JOINERY * 0.8), rect, LEAF, &Side::RING);
    let pull = Mesh::build(|mesh| {
        mesh.lathe(plain(tiles, BRASS), Vec3::Y * LEAF[1], 5, &[(0.0, -0.01), (0.03, 0.04), (0.0, 0.058)]);
    });
    for turn in [FRAC_PI_2, -FRAC_PI_2] {
        let place = Affine3A::from_translation(vec3(opening.size().x - PULL.x, PULL.y, 0.0));
        model.add(&pull.clone().rounded().placed(place * Affine3A::from_rotation_x(turn)));
    }
    Member::new("leaf", name, model).door(opening).solid("wood", &[rect], LEAF)
}
