//! Glazed windows, with their shutters and flower boxes.

use glam::{Affine3A, Vec3, vec3, vec4};
use serde_json::json;

use super::shell::{BODY, Shell, Storey};
use super::{WORN, plain, timber};
use crate::village::atlas::Tile;
use crate::village::framing::{BAY, Bay, CURTAIN_EDGE, CURTAIN_REACH, Frame, WINDOW, Wear};
use crate::village::member::{Member, number, numbers};
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::Tiles;
use crate::village::paint::details::{BAR, CASEMENT, TRANSOM};
use crate::village::paint::wood::{JOINERY, SHUTTER};
use crate::village::skin::{Material, Skin};

const FRAME_WIDTH: f32 = 0.085;
const FRAME_OUT: f32 = 0.065;
const SILL_OUT: f32 = 0.13;
/// The depth of the pane.
const GLASS: f32 = -0.04;
/// How far the shutters stand out from the wall, which puts them in front of the corner posts.
const SHUTTER_OUT: f32 = 0.095;
/// The distance from the middle of the window to each shutter's hinge.
const HINGE: f32 = WINDOW.max.x + 0.06;
/// The states of a house in which some windows are as good as new.
const LIVED_IN: [f32; 2] = [0.2, 1.0];
/// The states of a house in which someone waters the flowers.
const TENDED: [f32; 2] = [0.7, 1.0];

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Plain,
    Flowers,
    /// One shutter hangs from its upper hinge.
    Hanging,
    /// One shutter is gone.
    Missing,
}

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = Vec::new();
    for frame in Frame::ALL {
        for storey in Storey::OF_HOUSES {
            let shell = Shell::new(tiles, storey, frame, Bay::Window);
            let cracked = Shell { wear: Wear::Cracked, ..shell };
            let stripped = Shell { wear: Wear::Stripped, ..shell };
            members.extend([
                window(shell, Variant::Plain, "plain").condition(LIVED_IN),
                window(shell, Variant::Flowers, "flowers").condition(TENDED).weight(0.3),
                window(cracked, Variant::Plain, "cracked").condition(WORN),
                window(Shell { mirrored: !shell.is_stone(), ..cracked }, Variant::Hanging, "hanging")
                    .condition(WORN)
                    .weight(0.7),
                window(stripped, Variant::Missing, "missing").condition(WORN).weight(0.7),
            ]);
        }
    }
    members.push(window(Shell::new(tiles, Storey::StoneUpper, Frame::Oak, Bay::Window), Variant::Plain, "plain"));
    members
}

fn window(shell: Shell, variant: Variant, name: &str) -> Member {
    let tiles = shell.tiles;
    let mut model = shell.pierced(WINDOW, &Side::RING);
    model.add(&casing(shell));
    model.add(&glazing(tiles));
    model.add(&curtains(shell));
    model.add(&shutters(shell, variant, true));

    let mut lod1 = shell.flat();
    lod1.front(shell.dressing(), Rect { min: WINDOW.min - FRAME_WIDTH, max: WINDOW.max + FRAME_WIDTH }, 0.04);
    lod1.add(&shutters(shell, variant, false));
    if variant == Variant::Flowers {
        let flowers = tiles.flowers[usize::from(shell.storey != Storey::Upper)];
        model.add(&flower_box(tiles, flowers));
        lod1.front(Skin::whole(flowers), Rect::centred(WINDOW.size().x, WINDOW.min.y - 0.15, WINDOW.min.y + 0.12), 0.2);
    }

    // At `lod2` both shutters are one quad, behind the pane.
    let mut lod2 = shell.farthest();
    let reach = HINGE + SHUTTER.x;
    let left = if variant == Variant::Missing { WINDOW.min.x } else { -reach };
    lod2.front(shutter_skin(shell, false), Rect::new(left, WINDOW.min.y, reach, WINDOW.max.y), 0.05);
    for level in [&mut lod1, &mut lod2] {
        level.front(Skin::whole(tiles.far_window).of(Material::GlassFar), WINDOW, 0.1);
    }

    let name = format!("{}_{}_{name}", shell.frame.name(), shell.storey.name());
    let opening = json!({ "size": numbers(&WINDOW.size().to_array()), "sill": number(WINDOW.min.y) });
    let member = shell.storey.restrict(Member::new("window", &name, model));
    let member = if shell.storey == Storey::StoneUpper { member } else { member.style("frame", shell.frame.name()) };
    member.with("window", opening).levels(lod1, lod2).solid(shell.surface(), &[BAY], BODY)
}

/// Makes a window's frame, its lining and its sill.
fn casing(shell: Shell) -> Mesh {
    let mut mesh = Mesh::default();
    let skin = shell.dressing();
    let sill = WINDOW.min.y;
    let lining = timber(shell.tiles, JOINERY);
    mesh.loft(skin, WINDOW.framed(FRAME_WIDTH).at(shell.out() + 0.015), WINDOW.at(FRAME_OUT), &Side::ARCH);
    mesh.loft(lining, WINDOW.at(FRAME_OUT), WINDOW.at(BODY[0]), &Side::ARCH);
    let span = [-HINGE - 0.06, HINGE + 0.06];
    let section = [(0.0, sill - 0.17), (SILL_OUT, sill), (0.0, sill)];
    mesh.sweep(skin, span, &[section[0], section[1], (BODY[0], sill)]);
    mesh.caps(skin, span, &section);
    mesh
}

/// Makes a window's one pane, with an upright and a level glazing bar on each face.
fn glazing(tiles: &Tiles) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.front(Skin::whole(tiles.glass).of(Material::Glass), WINDOW, GLASS);
    let transom = WINDOW.min.y + TRANSOM;
    let bars = [
        (Rect::centred(BAR, WINDOW.min.y, WINDOW.max.y), 0.002),
        (Rect::centred(WINDOW.size().x, transom - BAR / 2.0, transom + BAR / 2.0), 0.001),
    ];
    for (bar, half) in bars {
        mesh.block(plain(tiles, CASEMENT), bar, [GLASS - half, GLASS + half], &[Side::Front, Side::Back]);
    }
    mesh
}

/// Covers the curtains that are painted on the wall with faces of their own, so that they can take another colour.
fn curtains(shell: Shell) -> Mesh {
    const OFF_WALL: f32 = 0.006;
    let skin = shell.inner().of(Material::Curtain);
    let mut mesh = Mesh::default();
    for side in [-1.0, 1.0] {
        for pair in CURTAIN_EDGE.windows(2) {
            let [low, high] = [pair[0], pair[1]];
            let outline = [low, high, high.with_x(CURTAIN_REACH), low.with_x(CURTAIN_REACH)];
            let mut corners = outline.map(|corner| vec3(side * corner.x, corner.y, BODY[0] - OFF_WALL));
            if side < 0.0 {
                corners.reverse();
            }
            mesh.face(skin, &corners);
        }
    }
    mesh
}

fn shutter_skin(shell: Shell, is_left: bool) -> Skin {
    Skin::whole(shell.tiles.shutters[shell.frame as usize].mirrored(is_left)).of(Material::Paint)
}

/// Makes the shutters, folded back against the wall.
fn shutters(shell: Shell, variant: Variant, with_edges: bool) -> Mesh {
    let mut mesh = Mesh::default();
    for is_left in [true, false] {
        if is_left && variant == Variant::Missing {
            continue;
        }
        let left = if is_left { -HINGE - SHUTTER.x } else { HINGE };
        let rect = Rect::new(left, WINDOW.min.y, left + SHUTTER.x, WINDOW.min.y + SHUTTER.y);
        let mut leaf = Mesh::build(|leaf| leaf.front(shutter_skin(shell, is_left), rect, SHUTTER_OUT));
        let edge = plain(shell.tiles, Vec3::splat(0.55)).of(Material::Paint);
        let is_hanging = !is_left && variant == Variant::Hanging;
        if with_edges && is_hanging {
            leaf.block(
                edge,
                rect,
                [SHUTTER_OUT - 0.03, SHUTTER_OUT],
                &[Side::Left, Side::Right, Side::Top, Side::Bottom, Side::Back],
            );
        } else if with_edges {
            // Only the hinged edge is modelled, since it is seen from the room.
            leaf.block(edge, rect, [0.0, SHUTTER_OUT], &[if is_left { Side::Right } else { Side::Left }]);
        }
        if is_hanging {
            let pivot = vec3(HINGE, rect.max.y, 0.0);
            let slipped = Affine3A::from_translation(pivot + vec3(0.07, -0.14, 0.045));
            leaf = leaf.placed(slipped * Affine3A::from_rotation_z(-0.24) * Affine3A::from_translation(-pivot));
        }
        mesh.add(&leaf);
    }
    mesh
}

fn flower_box(tiles: &Tiles, flowers: Tile) -> Mesh {
    const REACH: f32 = 0.3;
    let half = WINDOW.max.x + 0.04;
    let rim = WINDOW.min.y - 0.05;
    let section = [(0.0, rim - 0.19), (REACH - 0.04, rim - 0.19), (REACH, rim), (0.0, rim)];
    let wood = timber(tiles, JOINERY * 1.1);
    let mut mesh = Mesh::default();
    mesh.sweep(wood, [-half, half], &section);
    mesh.caps(wood, [-half, half], &section);

    // The flowers are a mound with a ragged crest, which spills over the front of the box.
    let skin = Skin::whole(flowers).projected(vec4(1.0, 0.0, 0.0, 0.5), vec4(0.0, 1.0, -1.0, 0.47 - rim));
    let crest = [(-0.43, 0.15), (-0.17, 0.21), (0.14, 0.17), (0.41, 0.19)].map(|(x, y)| vec3(x, rim + y, 0.29));
    let hem = [(-1.04, 0.0), (-0.55, -0.09), (-0.05, -0.01), (0.55, -0.11), (1.04, 0.0)]
        .map(|(x, y)| vec3(x * half, rim + y, REACH + 0.02));
    let back = [-half, half].map(|x| vec3(x, rim + 0.04, 0.05));
    let mound = Mesh::build(|mound| {
        for (index, &peak) in crest.iter().enumerate() {
            mound.face(skin, &[hem[index], hem[index + 1], peak]);
            if let Some(&next) = crest.get(index + 1) {
                mound.face(skin, &[hem[index + 1], next, peak]);
                mound.face(skin, &[back[index.min(1)], peak, next]);
            }
        }
        mound.face(skin, &[back[1], back[0], crest[1]]);
        mound.face(Skin::crop(flowers), &[back[0], hem[0], crest[0]]);
        mound.face(Skin::crop(flowers), &[hem[4], back[1], crest[3]]);
    });
    mesh.add(&mound.rounded());
    mesh
}
