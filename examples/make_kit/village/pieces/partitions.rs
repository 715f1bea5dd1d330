//! Short pieces: one side of a partition, which stands back to back with the next room's.

use super::shell::around;
use super::walls::CELLAR_LIGHT;
use super::{WORN, timber};
use crate::village::framing::{INNER_DOOR, PASSAGE};
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Rect, Side};
use crate::village::paint::{Tiles, wood::JOINERY};
use crate::village::skin::Skin;

const SHORT: Rect = Rect::centred(2.0, 0.0, 2.8);
/// The depths of a partition's face toward the room and of its back.
const BODY: [f32; 2] = [-0.06, 0.0];
const ARCHITRAVE: f32 = 0.11;
const ARCHITRAVE_OUT: f32 = -0.085;

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = Vec::new();
    for (base, faces) in [("ground", &tiles.panelled), ("upper", &tiles.skirted)] {
        let finish =
            Finish { base, face: Skin::elevation(faces.plain), casing: timber(tiles, JOINERY), surface: "plaster" };
        members.extend(finish.set());
        members.push(Finish { face: Skin::elevation(faces.worn), ..finish }.wall("_worn").condition(WORN).weight(0.6));
    }
    let face = Skin::elevation(tiles.rubble[0]).dimmed(CELLAR_LIGHT);
    let casing = Skin::grain(tiles.dressed).dimmed(CELLAR_LIGHT);
    members.extend(Finish { base: "cellar", face, casing, surface: "stone" }.set());
    members
}

/// The surfaces of the partitions on one kind of storey.
#[derive(Clone, Copy)]
struct Finish {
    base: &'static str,
    face: Skin,
    casing: Skin,
    surface: &'static str,
}

impl Finish {
    fn set(self) -> [Member; 3] {
        [self.wall(""), self.pierced("doorway", INNER_DOOR), self.pierced("passage", PASSAGE)]
    }

    fn wall(self, suffix: &str) -> Member {
        let model = Mesh::build(|mesh| mesh.back(self.face, SHORT, BODY[0]));
        self.member("wall", suffix, model).solid(self.surface, &[SHORT], BODY)
    }

    /// Makes a doorway or a passage: a partition with a framed opening.
    fn pierced(self, kind: &'static str, opening: Rect) -> Member {
        let casing = opening.framed(ARCHITRAVE);
        let mut model = Mesh::default();
        if kind == "doorway" {
            model.loft(self.casing.dimmed(0.9), opening.at(BODY[1]), opening.at(ARCHITRAVE_OUT), &Side::ARCH);
            // The architrave, the trim round the door, slopes back to the wall, and so needs no outer edge.
            model.loft(self.casing, opening.at(ARCHITRAVE_OUT), casing.at(BODY[0]), &Side::ARCH);
        } else {
            // A passage has no leaf to fit, so one slanted timber is both its lining and its architrave.
            model.loft(self.casing, opening.at(BODY[1]), casing.at(BODY[0]), &Side::ARCH);
        }
        model.loft(self.face, casing.at(BODY[0]), SHORT.at(BODY[0]), &Side::ARCH);
        self.member(kind, "", model).door(opening).solid(self.surface, &around(SHORT, opening), BODY)
    }

    fn member(self, kind: &'static str, suffix: &str, model: Mesh) -> Member {
        Member::new(kind, &format!("short_{}{suffix}", self.base), model).with("height", "short").bases(&[self.base])
    }
}
