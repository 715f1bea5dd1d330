//! Paints a house's hull in the colours of the members that it stands for.

use glam::{Vec3, Vec4};

use super::surfaces::tint;
use crate::assemble::{Assembly, Finish, Owner};
use crate::kit::{Aspect, Kind, Kit};
use crate::look::Look;
use crate::mesh::{Mesh, Vertex};

/// For a finish that no member shows.
const UNPAINTED: Vec3 = Vec3::splat(0.3);

pub fn hull(assembly: &Assembly, look: Look, kit: &Kit) -> Mesh {
    let mut sums = [Vec4::ZERO; 4];
    for placement in assembly.placements.iter().filter(|placement| placement.owner(Aspect::Front) == Owner::Shell) {
        let finish = match placement.member.spec.kind {
            Kind::Wall | Kind::Window | Kind::Doorway | Kind::Gable | Kind::GableEnd => Finish::Wall,
            Kind::Slope | Kind::Roof => Finish::Slope,
            Kind::Deck | Kind::Slab => Finish::Deck,
            Kind::Chimney => Finish::Chimney,
            _ => continue,
        };
        for &(material, paint) in placement.member.paint(&kit.materials) {
            sums[finish as usize] += paint * tint(&kit.materials[material], look).extend(1.0);
        }
    }
    let mut mesh = Mesh::default();
    for facet in &assembly.hull {
        let sum = sums[facet.finish as usize];
        let color = if sum.w > 0.0 { sum / sum.w } else { UNPAINTED.extend(1.0) };
        mesh.add_polygon(facet.corners.iter().map(|&corner| Vertex { color, ..Vertex::new(corner, facet.normal) }));
    }
    mesh
}
