//! Measures how much of the view each door blocks when it is shut.

use glam::{Affine3A, Vec3};

use super::holes::SightBox;
use crate::format::shapes::Aabb;
use crate::format::sidecar::DoorOccluder;
use crate::input::kit::{Kit, Member, Model, Part};
use crate::stages::assemble::Door;
use crate::stages::bake::BakedHouse;
use crate::support::sorted::SortedMap;

/// The width of the strip round a leaf's edge that is not measured, in metres. Bevels and clearances are there.
const RIM: f32 = 0.03;
/// The largest share of a leaf's middle that cracks between boards can leave open. A leaf with more open is a grille.
const MAX_CRACK_SHARE: f32 = 0.05;

enum Opacity {
    /// The leaf has glass or a grille, and so hides nothing.
    SeeThrough,
    /// The leaf is opaque apart from cracks between its boards.
    Cracked,
    /// The leaf is wholly opaque within this box, which is in the leaf's frame.
    Opaque(Aabb),
}

/// The occluder of each of a house's doors, or `None` for a door that can be seen through. `first_door` is the index of
/// the house's first door among the doors of the cell.
pub fn of_house(house: &BakedHouse, first_door: usize, kit: &Kit) -> Vec<Option<DoorOccluder>> {
    let mut opacities = SortedMap::new();
    let occluder = |((door, model), index): ((&Door, &&Model), u32)| {
        let to_house = door.hinge.affine() * Affine3A::from_scale(door.scale);
        match opacities.entry(door.leaf.spec.name.clone()).or_insert_with(|| opacity(door.leaf, &model.parts, kit)) {
            Opacity::SeeThrough => None,
            Opacity::Cracked => Some(DoorOccluder { door: index, opaque_part: None }),
            Opacity::Opaque(core) => Some(DoorOccluder { door: index, opaque_part: Some(core.transformed(to_house)) }),
        }
    };
    house.assembly.doors.iter().zip(&house.leaves).zip(first_door as u32..).map(occluder).collect()
}

fn opacity(leaf: &Member, parts: &[Part], kit: &Kit) -> Opacity {
    let is_opaque = |part: &Part| kit.materials[part.material].is_opaque;
    let open_share = |bounds: Aabb| {
        let from_each_side = [Vec3::Z, Vec3::NEG_Z].map(|direction| {
            let sight = SightBox { bounds, direction };
            let mut blockers = Vec::new();
            for part in parts.iter().filter(|part| is_opaque(part)) {
                blockers.extend(sight.blockers(&part.mesh, kit.materials[part.material].is_double_sided));
            }
            sight.open_share(blockers)
        });
        from_each_side[0].max(from_each_side[1])
    };
    let rim = Vec3::new(RIM, RIM, 0.0).min(leaf.bounds.size() / 4.0);
    let whole = Aabb::new(leaf.bounds.min + rim, leaf.bounds.max - rim);
    if open_share(whole) == 0.0 {
        return Opacity::Opaque(whole);
    }
    // An arched leaf does not fill the top corners of its bounds.
    let under_arch = Aabb::new(whole.min, whole.max - Vec3::Y * whole.size().x.min(whole.size().y) / 2.0);
    let open = open_share(under_arch);
    let is_glazed = !parts.iter().all(is_opaque);
    if is_glazed || open > MAX_CRACK_SHARE {
        Opacity::SeeThrough
    } else if open == 0.0 {
        Opacity::Opaque(under_arch)
    } else {
        Opacity::Cracked
    }
}
