//! What a house is drawn with at one level: a model for each placement, and how it is cut.

use glam::{Affine3A, Mat3, Vec3};

use crate::format::shapes::Plane;
use crate::format::sidecar::Pane;
use crate::input::kit::{Aspect, Choice, Level, Model, Part};
use crate::input::plan::Plan;
use crate::stages::assemble::{Assembly, At, Owner, Placement};
use crate::stages::layout::RoomIndex;
use crate::support::grid::Square;
use crate::support::mesh::Mesh;
use crate::support::rng::Purpose;

/// Steps in a metre, or in a unit of a normal. Cuts that differ by rounding are then one, and their pieces are too.
const CUT_STEPS: f32 = 32768.0;

/// A placement, with the model that it shows.
pub struct Piece<'k> {
    pub placement: Placement<'k>,
    pub model: &'k Model,
    /// In the member's frame.
    pub cuts: Vec<Plane>,
}

pub fn snapped(value: f32) -> f32 {
    // Adding zero leaves no negative zero.
    (value * CUT_STEPS).round() / CUT_STEPS + 0.0
}

impl<'k> Piece<'k> {
    pub fn new(placement: &Placement<'k>, model: &'k Model) -> Self {
        let own = placement.cuts.iter().map(|cut| cut.before(placement.transform()));
        let cuts = own.map(|cut| Plane { normal: cut.normal.map(snapped), offset: snapped(cut.offset) }).collect();
        Self { placement: placement.clone(), model, cuts }
    }

    /// Each part that shows, with its room.
    pub fn parts(&self) -> impl Iterator<Item = (&'k Part, Option<RoomIndex>)> {
        self.model.parts.iter().filter_map(|part| match self.placement.owner(part.aspect) {
            Owner::Shell => Some((part, None)),
            Owner::Room(room) => Some((part, Some(room))),
            Owner::Nobody => None,
        })
    }

    /// In the member's frame.
    pub fn cut(&self, part: &Part) -> Mesh {
        let mut mesh = part.mesh.clone();
        self.cuts.iter().for_each(|&cut| mesh.clip(cut));
        mesh
    }

    pub fn triangles(&self) -> usize {
        let count =
            |part: &Part| if self.cuts.is_empty() { part.mesh.triangles.len() } else { self.cut(part).triangles.len() };
        self.parts().map(|(part, _)| count(part)).sum()
    }

    /// What engines can instance: a turn, a move and a scale. An incline is none of those, and goes into the mesh.
    pub fn split_transform(&self) -> (Vec3, Option<Affine3A>) {
        let Placement { scale, incline, .. } = self.placement;
        let shear = Mat3::from_cols(Vec3::new(1.0, snapped(incline * scale.x / scale.y), 0.0), Vec3::Y, Vec3::Z);
        (scale, (shear != Mat3::IDENTITY).then(|| Affine3A::from_mat3(shear)))
    }
}

/// The panes of one member are lit together.
pub fn pane_draw(plan: &Plan, at: At) -> f32 {
    plan.seed.draw(Purpose::Pane, at.spot().and(0))
}

pub fn panes(assembly: &Assembly, plan: &Plan) -> Vec<Pane> {
    let mut found = Vec::new();
    for placement in assembly.placements.iter().filter(|placement| placement.owner(Aspect::Front) != Owner::Nobody) {
        let positions = placement.member.panes.iter().map(|&middle| placement.transform().transform_point3(middle));
        let kept = positions.filter(|&position| placement.keeps(position));
        found.extend(kept.map(|position| Pane { position, draw: pane_draw(plan, placement.at) }));
    }
    found
}

/// The shell alone. It has no leaves that swing, so its street doors are shut. What a budget took from the
/// `near` pieces does not come back.
pub fn distant<'k>(level: Level, assembly: &Assembly<'k>, near: &[Piece<'k>]) -> Vec<Piece<'k>> {
    let leaves = assembly.doors.iter().filter(|door| door.is_street).map(|door| {
        let choice = Choice { member: door.leaf, scale: door.scale, is_stand_in: false };
        Placement::new(choice, At::square(0, Square::new(0, 0)), door.facing_out, Owner::Shell)
    });
    let kept = near.iter().filter(|piece| !piece.model.parts.is_empty()).map(|piece| &piece.placement);
    let outer = kept.filter(|placement| placement.owner(Aspect::Front) == Owner::Shell);
    let pieces = outer.cloned().chain(leaves).map(|placement| Piece::new(&placement, placement.member.model(level)));
    pieces.filter(|piece| !piece.model.parts.is_empty()).collect()
}
