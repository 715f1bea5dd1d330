//! Blind outer walls, gables, and the plinth and doorstep beneath.

use glam::{Vec4, vec4};

use super::shell::{BODY, Shell, Storey};
use super::{EDGE, WORN};
use crate::village::framing::{BAY, Bay, Frame, STREET_DOOR, Wear};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Section, Side};
use crate::village::paint::Tiles;
use crate::village::skin::Skin;

/// How far the plinth reaches below the ground floor.
pub const FOOTING: f32 = -0.3;
const PLINTH: [Section; 3] = [(0.1, FOOTING), (0.1, 0.3), (0.0, 0.38)];
/// The factor that dims stonework in a cellar.
pub const CELLAR_LIGHT: f32 = 0.85;

/// The variants of a wall. Each has its name, its bay, its wear, whether it is mirrored, and its weight.
const VARIANTS: [(&str, Bay, Wear, bool, f32); 6] = [
    ("plain", Bay::Plain, Wear::Sound, false, 1.0),
    ("plain_mirrored", Bay::Plain, Wear::Sound, true, 1.0),
    ("fancy", Bay::Fancy, Wear::Sound, false, 1.2),
    ("cracked", Bay::Fancy, Wear::Cracked, false, 3.0),
    ("stripped", Bay::Plain, Wear::Stripped, false, 1.5),
    ("stripped_mirrored", Bay::Plain, Wear::Stripped, true, 1.5),
];

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = Vec::new();
    for (variant, bay, wear, mirrored, weight) in VARIANTS {
        let shell = |storey, frame| Shell { wear, mirrored, ..Shell::new(tiles, storey, frame, bay) };
        let mut add = |member: Member| {
            let member = if wear == Wear::Sound { member } else { member.condition(WORN) };
            members.push(member.weight(weight));
        };
        for frame in Frame::ALL {
            for storey in [Storey::Upper, Storey::TimberGround] {
                let name = format!("{}_{}_{variant}", frame.name(), storey.name());
                add(wall(shell(storey, frame), &name).style("frame", frame.name()));
            }
            // A gable's bays are cut by the roof, and only the plain patterns of timbers still look right.
            if bay == Bay::Plain {
                let gable = shell(Storey::Upper, frame);
                let member = Member::new("gable", &format!("{}_{variant}", frame.name()), gable.gable());
                add(member.levels(gable.flat(), gable.flat()).style("frame", frame.name()).style("upper", "timber"));
            }
        }
        // Stone walls have no mirrored variant, since the stones would not match where two bays meet.
        if bay == Bay::Plain && !mirrored {
            add(wall(shell(Storey::StoneGround, Frame::Oak), &format!("stone_{variant}")));
        }
    }
    let masonry = Shell::new(tiles, Storey::StoneUpper, Frame::Oak, Bay::Plain);
    let gable = Member::new("gable", "masonry", masonry.gable()).levels(masonry.flat(), masonry.flat());
    members.extend([wall(masonry, "masonry"), gable.style("upper", "masonry")]);
    members.sort_by_key(|member| member.kind == "gable");
    members.extend([cellar(tiles), plinth(tiles), step(tiles)]);
    members
}

fn wall(shell: Shell, name: &str) -> Member {
    let member = Member::new("wall", name, shell.whole()).levels(shell.flat(), shell.farthest());
    shell.storey.restrict(member).solid(shell.surface(), &[BAY], BODY)
}

fn cellar(tiles: &Tiles) -> Member {
    let model = Mesh::build(|mesh| mesh.back(Skin::elevation(tiles.rubble[0]).dimmed(CELLAR_LIGHT), BAY, BODY[0]));
    Member::new("wall", "cellar", model).bases(&["cellar"]).levels(Mesh::default(), Mesh::default()).solid(
        "stone",
        &[BAY],
        BODY,
    )
}

/// The skin of the plinth's stones, laid along X.
pub fn footing(tiles: &Tiles) -> Skin {
    Skin::whole(tiles.plinth).projected(vec4(1.0, 0.0, 0.0, 1.0), Vec4::Y + Vec4::W * (1.0 - PLINTH[2].1))
}

fn plinth_run(tiles: &Tiles, span: [f32; 2]) -> Mesh {
    Mesh::build(|mesh| mesh.sweep(footing(tiles), span, &PLINTH))
}

fn plinth(tiles: &Tiles) -> Member {
    // At `lod1` the plinth stands out no farther than the corner posts do.
    let lod1 = Mesh::build(|mesh| mesh.sweep(footing(tiles), EDGE, &[(0.03, FOOTING), (0.03, PLINTH[2].1)]));
    Member::new("plinth", "", plinth_run(tiles, EDGE)).levels(lod1, Mesh::default()).without_collision()
}

fn step(tiles: &Tiles) -> Member {
    const REACH: f32 = 0.35;
    let stone = Rect::centred(1.4, FOOTING, 0.0);
    // The plinth ends inside the door's jambs.
    let jamb = STREET_DOOR.max.x + 0.05;
    let mut model = plinth_run(tiles, [-1.0, -jamb]);
    model.add(&plinth_run(tiles, [jamb, 1.0]));
    let skin = Skin::grain(tiles.dressed).dimmed(0.85);
    model.block(skin, stone, [0.0, REACH], &[Side::Top, Side::Front, Side::Left, Side::Right]);
    Member::new("step", "", model.clone()).levels(model, Mesh::default()).solid("stone", &[stone], [0.0, REACH])
}
