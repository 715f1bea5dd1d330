//! Pitched roofs: tiled panels, and the pieces that close their cut edges.

use super::{EDGE, WORN, plain, timber};
use crate::village::atlas::Tile;
use crate::village::framing::Frame;
use crate::village::member::Member;
use crate::village::mesh::{Mesh, Section};
use crate::village::paint::Tiles;
use crate::village::paint::roofing::{COURSE, PANEL, RIDGE, Roofing};
use crate::village::skin::{Material, Skin};

/// The height over the ideal roof plane of each step's upper edge. It clears the wall's beams.
const HEAD: f32 = 0.09;
/// The height over the ideal roof plane of each step's lower edge.
const FOOT: f32 = 0.135;
/// The height of a panel over the ideal roof plane at `lod2`. That level has no ridge, so the panel lies nearly as high
/// as the ridge's top.
const FAR: f32 = 0.19;
/// A panel is modelled as this many steps, each painted as two courses.
const STEPS: usize = 4;
/// For each variant of a panel: the order in which it lays the tile's bands, and whether it mirrors them.
const LAYS: [([u8; STEPS], bool); 3] = [([0, 1, 2, 3], false), ([2, 0, 3, 1], true), ([3, 2, 1, 0], false)];

pub fn members(tiles: &Tiles) -> Vec<Member> {
    let mut members = Vec::new();
    for roofing in Roofing::ALL {
        let [sound, worn] = tiles.roofs[roofing as usize];
        let mut set = vec![ridge(tiles, roofing)];
        for (index, lay) in LAYS.into_iter().enumerate() {
            let name = format!("{}_{}", roofing.name(), index + 1);
            set.push(slope(tiles, &name, sound, lay));
            set.push(slope(tiles, &format!("{name}_worn"), worn, lay).condition(WORN).weight(1.5));
        }
        set.extend(Frame::ALL.map(|frame| eave(tiles, roofing, frame)));
        members.extend(set.into_iter().map(|member| member.style("roof", roofing.name())));
    }
    members.extend(Frame::ALL.map(|frame| verge(tiles, frame)));
    members
}

/// The point of a panel's section that is `run` metres in and `lift` over the ideal plane.
fn over(run: f32, lift: f32) -> Section {
    (-run, run + lift)
}

fn slope(tiles: &Tiles, name: &str, unlaid: Tile, (order, mirrored): ([u8; STEPS], bool)) -> Member {
    let tile = unlaid.mirrored(mirrored);
    let underside = Mesh::build(|mesh| mesh.sweep(Skin::whole(tiles.soffit), EDGE, &[over(2.0, 0.0), over(0.0, 0.0)]));
    let mut model = underside.clone();
    let run = 2.0 / STEPS as f32;
    let height = PANEL.y / STEPS as f32;
    for (step, band) in order.into_iter().enumerate() {
        let start = step as f32 * run;
        let bottom = f32::from(band) * height;
        let ends = Skin::whole(tile.band(bottom + 0.07, bottom + 0.1)).dimmed(0.68);
        model.sweep(ends, EDGE, &[over(start, HEAD), over(start, FOOT)]);
        model.sweep(
            Skin::whole(tile.band(bottom, bottom + height)),
            EDGE,
            &[over(start, FOOT), over(start + run, HEAD)],
        );
    }
    let flat = |skin, lift| Mesh::build(|mesh| mesh.sweep(skin, EDGE, &[over(0.0, lift), over(2.0, lift)]));
    let mut lod1 = flat(Skin::whole(unlaid), (HEAD + FOOT) / 2.0);
    lod1.add(&underside);
    Member::new("slope", name, model)
        .levels(lod1, flat(Skin::whole(unlaid).of(Material::SheetFar), FAR))
        .with("surface", "tile")
}

fn ridge(tiles: &Tiles, roofing: Roofing) -> Member {
    let section = [(0.19, -0.11), (0.09, 0.24), (-0.09, 0.24), (-0.19, -0.11)];
    let tile = tiles.ridges[roofing as usize];
    let cuts = [0.0, 0.4, 0.6, 1.0].map(|share| share * RIDGE.y);
    let mut model = Mesh::build(|mesh| {
        for (pair, cut) in section.windows(2).zip(cuts.windows(2)) {
            mesh.sweep(Skin::whole(tile.band(cut[0], cut[1])), EDGE, pair);
        }
    })
    .rounded();
    model.caps(Skin::crop(tile).dimmed(0.8), EDGE, &section);
    Member::new("ridge", roofing.name(), model.clone()).levels(model, Mesh::default())
}

/// Makes an eave: the lip of the lowest course of tiles, over a fascia board.
fn eave(tiles: &Tiles, roofing: Roofing, frame: Frame) -> Member {
    let section = [(0.02, -0.08), (0.07, 0.075), (-0.04, 0.19)];
    let wood = timber(tiles, frame.stain());
    let lip = tiles.roofs[roofing as usize][0].band(COURSE, COURSE * 1.45);
    let mut model = Mesh::default();
    model.sweep(wood, EDGE, &section[..2]);
    model.sweep(Skin::whole(lip), EDGE, &section[1..]);
    model.sweep(wood, EDGE, &[section[2], section[0]]);
    model.caps(wood, EDGE, &section);
    let name = format!("{}_{}", roofing.name(), frame.name());
    let lod2 = Mesh::build(|mesh| mesh.sweep(far_timber(tiles, frame), EDGE, &[(0.05, -0.08), (0.0, FAR)]));
    Member::new("eave", &name, model.clone()).style("frame", frame.name()).levels(model, lod2)
}

fn verge(tiles: &Tiles, frame: Frame) -> Member {
    let section = [(0.04, -0.15), (0.04, 0.25), (-0.12, 0.25)];
    let model = Mesh::build(|mesh| mesh.prism(timber(tiles, frame.stain()), EDGE, &section));
    let lod2 = Mesh::build(|mesh| mesh.sweep(far_timber(tiles, frame), EDGE, &section[..2]));
    Member::new("verge", frame.name(), model.clone()).style("frame", frame.name()).levels(model, lod2)
}

fn far_timber(tiles: &Tiles, frame: Frame) -> Skin {
    plain(tiles, frame.stain() * 0.7).of(Material::SheetFar)
}
