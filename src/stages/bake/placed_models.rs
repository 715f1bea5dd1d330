//! What a house is drawn with at one level: a model for each placement, and the planes that cut it.

use glam::{Affine3A, Mat3, Vec3};

use crate::format::shapes::Plane;
use crate::format::sidecar::Pane;
use crate::input::kit::{Aspect, Choice, Level, Model, Part};
use crate::input::plan::Plan;
use crate::stages::assemble::{Assembly, GridPlace, Owner, Placement, pane_draw};
use crate::stages::layout::RoomIndex;
use crate::support::grid::Square;
use crate::support::mesh::Mesh;

/// Cutting planes and shears are rounded to this many steps in a unit. Two that differ only by rounding error then
/// become equal, and so do the meshes that they make.
const SNAP_STEPS: f32 = 32768.0;

/// A placement, with the model that is drawn for it at one level.
pub struct PlacedModel<'k> {
    pub placement: Placement<'k>,
    pub model: &'k Model,
    /// The placement's cutting planes, moved into the member's frame.
    pub cuts: Vec<Plane>,
}

fn snapped(value: f32) -> f32 {
    // Adding zero turns a negative zero into a positive one.
    (value * SNAP_STEPS).round() / SNAP_STEPS + 0.0
}

impl<'k> PlacedModel<'k> {
    pub fn new(placement: &Placement<'k>, model: &'k Model) -> Self {
        let local_cuts = placement.cuts.iter().map(|cut| cut.before(placement.transform()));
        let cuts = local_cuts.map(|cut| Plane { normal: cut.normal.map(snapped), offset: snapped(cut.offset) });
        Self { placement: placement.clone(), model, cuts: cuts.collect() }
    }

    /// Each part that is drawn, with the room that it belongs to. A part of the shell has no room.
    pub fn parts(&self) -> impl Iterator<Item = (&'k Part, Option<RoomIndex>)> {
        self.model.parts.iter().filter_map(|part| match self.placement.owner_of(part) {
            Owner::Shell => Some((part, None)),
            Owner::Room(room) => Some((part, Some(room))),
            Owner::Nobody => None,
        })
    }

    /// A part's mesh, clipped by the cutting planes, in the member's frame.
    pub fn cut(&self, part: &Part) -> Mesh {
        let mut mesh = part.mesh.clone();
        for &cut in &self.cuts {
            mesh.clip(cut);
        }
        mesh
    }

    /// A part's mesh, clipped and moved into the house's frame. It is not tinted.
    pub fn mesh_in_house(&self, part: &Part) -> Mesh {
        let mut mesh = self.cut(part);
        mesh.transform(self.placement.transform());
        mesh
    }

    pub fn triangles(&self) -> usize {
        let count =
            |part: &Part| if self.cuts.is_empty() { part.mesh.triangles.len() } else { self.cut(part).triangles.len() };
        self.parts().map(|(part, _)| count(part)).sum()
    }

    /// The placement's scale, and the shear that its incline needs. An engine's instances can be turned, moved and
    /// scaled but not sheared, so the shear must be applied to the mesh.
    pub fn scale_and_shear(&self) -> (Vec3, Option<Affine3A>) {
        let Placement { scale, incline, .. } = self.placement;
        let shear = Mat3::from_cols(Vec3::new(1.0, snapped(incline * scale.x / scale.y), 0.0), Vec3::Y, Vec3::Z);
        (scale, (shear != Mat3::IDENTITY).then(|| Affine3A::from_mat3(shear)))
    }
}

/// The middle of each pane that is drawn, in the house's frame, with its random draw.
pub fn panes(assembly: &Assembly, plan: &Plan) -> Vec<Pane> {
    let mut panes = Vec::new();
    for placement in assembly.placements.iter().filter(|placement| placement.owner(Aspect::Front) != Owner::Nobody) {
        let positions = placement.member.panes.iter().map(|&middle| placement.transform().transform_point3(middle));
        let kept = positions.filter(|&position| placement.keeps(position));
        panes.extend(kept.map(|position| Pane { position, draw: pane_draw(plan, placement.at) }));
    }
    panes
}

/// The placed models of `lod1` or `lod2`, which draw only the shell. These levels have no leaves that swing, so the
/// street doors are placed shut. A decoration that the budget removed from `lod0` stays removed.
pub fn distant<'k>(level: Level, assembly: &Assembly<'k>, lod0: &[PlacedModel<'k>]) -> Vec<PlacedModel<'k>> {
    let shut_doors = assembly.doors.iter().filter(|door| door.is_street).map(|door| {
        let choice = Choice { member: door.leaf, scale: door.scale, is_stand_in: false };
        Placement::new(choice, GridPlace::square(0, Square::new(0, 0)), door.facing_out, Owner::Shell)
    });
    let kept = lod0.iter().filter(|placed| !placed.model.parts.is_empty()).map(|placed| &placed.placement);
    let shell = kept.filter(|placement| placement.owner(Aspect::Front) == Owner::Shell);
    let models = shell
        .cloned()
        .chain(shut_doors)
        .map(|placement| PlacedModel::new(&placement, distant_model(&placement, level)));
    models.filter(|placed| !placed.model.parts.is_empty()).collect()
}

/// The model of a placement at `lod1` or `lod2`. A member that has none there, but is seen from the street, gets its
/// cheapest.
fn distant_model<'k>(placement: &Placement<'k>, level: Level) -> &'k Model {
    let member = placement.member;
    let model = member.model(level);
    if !model.parts.is_empty() || placement.outdoors_until.is_none_or(|last| last < level) {
        return model;
    }
    member.lod_chain.iter().map(|step| &*step.model).rfind(|model| !model.parts.is_empty()).unwrap_or(&member.full)
}
