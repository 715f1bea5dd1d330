//! How much a shut leaf hides.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::holes::Screen;
use crate::format::shapes::Aabb;
use crate::format::sidecar::Plug;
use crate::input::kit::{Kit, Member, Model, Part};
use crate::stages::assemble::Door;
use crate::stages::bake::BakedHouse;

/// Metres round a leaf's edge, where bevels and clearances are.
const RIM: f32 = 0.03;
/// A leaf with more of its middle open than this is a grille, not boards with cracks.
const GRILLE: f32 = 0.05;

enum Opacity {
    SeeThrough,
    Cracked,
    /// In this part, at the least.
    Opaque(Aabb),
}

/// For each of a house's doors; `first` is the index in the cell of the first.
pub fn of_doors(house: &BakedHouse, first: usize, kit: &Kit) -> Vec<Option<Plug>> {
    let mut known = BTreeMap::new();
    let plug = |((door, model), index): ((&Door, &&Model), u32)| {
        let to_house = door.hinge.affine() * Affine3A::from_scale(door.scale);
        match known.entry(door.leaf.spec.name.clone()).or_insert_with(|| opacity(door.leaf, &model.parts, kit)) {
            Opacity::SeeThrough => None,
            Opacity::Cracked => Some(Plug { door: index, core: None }),
            Opacity::Opaque(core) => Some(Plug { door: index, core: Some(core.transformed(to_house)) }),
        }
    };
    house.assembly.doors.iter().zip(&house.leaves).zip(first as u32..).map(plug).collect()
}

fn opacity(leaf: &Member, parts: &[Part], kit: &Kit) -> Opacity {
    let open_share = |bounds: Aabb| {
        let from_each_side = [Vec3::Z, Vec3::NEG_Z].map(|onward| {
            let (screen, opaque) =
                (Screen { bounds, onward }, parts.iter().filter(|part| kit.materials[part.material].is_opaque));
            screen.open_share(
                opaque
                    .flat_map(|part| screen.outlines(&part.mesh, kit.materials[part.material].is_double_sided))
                    .collect(),
            )
        });
        from_each_side[0].max(from_each_side[1])
    };
    let rim = Vec3::new(RIM, RIM, 0.0).min(leaf.bounds.size() / 4.0);
    let whole = Aabb::new(leaf.bounds.min + rim, leaf.bounds.max - rim);
    let under_arch = Aabb::new(whole.min, whole.max - Vec3::Y * whole.size().x.min(whole.size().y) / 2.0);
    let (open, is_glazed) = (open_share(under_arch), parts.iter().any(|part| !kit.materials[part.material].is_opaque));
    match open {
        _ if open_share(whole) == 0.0 => Opacity::Opaque(whole),
        _ if is_glazed || open > GRILLE => Opacity::SeeThrough,
        0.0 => Opacity::Opaque(under_arch),
        _ => Opacity::Cracked,
    }
}
