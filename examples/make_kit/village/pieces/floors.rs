//! Slabs and ceilings, which have their origin in the middle of a square, and the trim of stair wells.

use super::{EDGE, timber};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::{Tiles, wood::JOINERY};
use crate::village::skin::Skin;

const SLAB: Rect = Rect::centred(2.0, -0.2, 0.0);

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let side = |skin, side| Mesh::build(|mesh| mesh.block(skin, SLAB, EDGE, &[side]));
    let mut ceiling = side(Skin::whole(tiles.ceiling), Side::Bottom);
    ceiling.block(
        timber(tiles, JOINERY),
        Rect::centred(0.2, -0.3, SLAB.min.y),
        EDGE,
        &[Side::Left, Side::Bottom, Side::Right],
    );
    let cellar_ceiling = side(Skin::whole(tiles.soffit), Side::Bottom);

    let slab = |name, base, top, underside: &Mesh, surface| {
        let mut model = side(top, Side::Top);
        model.add(underside);
        Member::new("slab", name, model).bases(&[base]).solid(surface, &[SLAB], EDGE)
    };
    let boards = Skin::whole(tiles.floor);
    let flags = Skin::whole(tiles.flagstones);
    let trim = Mesh::build(|mesh| {
        mesh.block(
            timber(tiles, JOINERY),
            Rect::centred(2.0, -0.32, 0.01),
            [-0.03, 0.03],
            &[Side::Top, Side::Bottom, Side::Front, Side::Back],
        )
    });
    vec![
        slab("upper", "upper", boards, &ceiling, "wood"),
        slab("ground_boards", "ground", boards.dimmed(0.9), &cellar_ceiling, "wood").style("ground", "timber"),
        slab("ground_flags", "ground", flags, &cellar_ceiling, "stone").style("ground", "stone"),
        slab("cellar", "cellar", flags.dimmed(0.8), &Mesh::default(), "stone"),
        Member::new("ceiling", "", ceiling.clone()).solid("wood", &[SLAB], EDGE),
        Member::new("trim", "", trim),
    ]
}
