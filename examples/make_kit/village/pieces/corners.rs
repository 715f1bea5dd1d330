//! The posts where outer walls turn.

use glam::{Vec2, Vec3, vec2, vec3, vec4};

use super::shell::{BODY, Shell, Storey};
use super::timber;
use super::walls::{CELLAR_LIGHT, FOOTING};
use crate::village::framing::{BAY, Bay, Frame};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::{Tiles, wood::JOINERY};
use crate::village::skin::Skin;

/// How far an outer post stands out in x and z. The two differ, since a terrace puts two posts on one grid point, and
/// their faces must not coincide.
const OUT: Vec2 = vec2(0.075, 0.08);
/// Where an outer post ends along each wall, just short of the room behind it.
const BACK: f32 = BODY[0] + 0.01;
/// Half the width of an inner post.
const INNER: f32 = 0.24;

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = Vec::new();
    for frame in Frame::ALL {
        for storey in [Storey::Upper, Storey::TimberGround] {
            let name = format!("{}_{}", frame.name(), storey.name());
            let both = pair(Shell::new(tiles, storey, frame, Bay::Plain), &name);
            members.extend(both.map(|member| member.style("frame", frame.name())));
        }
    }
    members.extend(pair(Shell::new(tiles, Storey::StoneGround, Frame::Oak, Bay::Plain), "stone"));
    members.extend(pair(Shell::new(tiles, Storey::StoneUpper, Frame::Oak, Bay::Plain), "masonry"));
    let stone = Skin::grain(tiles.dressed).dimmed(CELLAR_LIGHT * 0.9);
    members.push(inner("cellar", stone, stone, "stone").bases(&["cellar"]));
    members
}

/// The outer and the inner corner for one kind of wall.
fn pair(shell: Shell, name: &str) -> [Member; 2] {
    let inner = inner(name, timber(shell.tiles, JOINERY), shell.dressing(), "wood");
    [outer(shell, name), inner].map(|member| shell.storey.restrict(member))
}

fn outer(shell: Shell, name: &str) -> Member {
    let mut model = Mesh::default();
    model.block(shell.dressing(), Rect::new(BACK, 0.0, OUT.x, BAY.max.y), [BACK, OUT.y], &Side::UPRIGHT);
    // The post stands out half as far at `lod1`, as a step toward `lod2`, which has no posts.
    let bottom = if shell.storey.is_upper() { 0.0 } else { FOOTING };
    let post = Rect::new(BACK, bottom, OUT.x / 2.0, BAY.max.y);
    let lod1 = Mesh::build(|mesh| mesh.block(shell.dressing(), post, [BACK, OUT.y / 2.0], &Side::UPRIGHT));
    if !shell.storey.is_upper() {
        let back = BACK - 0.005;
        let out = OUT + 0.06;
        let block = Rect::new(back, FOOTING, out.x, 0.42);
        // The stones are projected on the diagonal, so that their courses wrap round the corner.
        let stones = Skin::whole(shell.tiles.plinth).projected(vec4(1.0, 0.0, -1.0, 1.0), vec4(0.0, 1.0, 0.0, 0.58));
        model.block(stones, block, [back, out.y], &Side::UPRIGHT);
        model.block(Skin::grain(shell.tiles.dressed).dimmed(0.75), block, [back, out.y], &[Side::Top]);
    }
    Member::new("corner", &format!("outer_{name}"), model)
        .with("bend", "outer")
        .levels(lod1, Mesh::default())
        .without_collision()
}

/// Makes the post for an inner corner. It is closed all round, and its outdoor quarter is cut off on the diagonal.
fn inner(name: &str, indoors: Skin, outdoors: Skin, surface: &str) -> Member {
    let plan = [(0.0, INNER), (INNER, 0.0), (INNER, -INNER), (-INNER, -INNER), (-INNER, INNER)];
    let ring = |y: f32| plan.map(|(x, z)| vec3(x, y, z));
    let foot = ring(0.0);
    let head = ring(BAY.max.y);
    let mut model = Mesh::default();
    for from in 0..plan.len() {
        let to = (from + 1) % plan.len();
        model.face(if from == 0 { outdoors } else { indoors }, &[foot[from], foot[to], head[to], head[from]]);
    }
    // The top is sunk a little, so that it does not z-fight with the floor above.
    model.face(indoors, &ring(BAY.max.y - 0.004));
    model.face(indoors, &foot.into_iter().rev().collect::<Vec<Vec3>>());
    Member::new("corner", &format!("inner_{name}"), model)
        .with("bend", "inner")
        .levels(Mesh::default(), Mesh::default())
        .solid(surface, &[Rect::centred(2.0 * INNER, 0.0, BAY.max.y)], [-INNER, INNER])
}
