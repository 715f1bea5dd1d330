//! Finds the leaves that can trap a body, and hangs them otherwise.
//!
//! A body that opens a door toward itself backs away from the hinge, sliding along what it meets. It is trapped if that
//! ends in a corner which the leaf still reaches. A door that traps however it hangs is kept if the body can stand clear
//! of it first, as in the other door of a small lobby.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3Swizzles};

use super::Builder;
use super::navmesh::CLEARANCE;
use crate::input::plan::PinKind;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly, Door, Role};
use crate::stages::layout::{Boundary, Layout, Swing};
use crate::stages::site::Envelope;
use crate::support::geometry::{Patch, Region, metres};
use crate::support::grid::{Edge, Storey};
use crate::support::tolerance::PROBE;

/// Metres past the hinge, toward the latch. A body that starts before the door does not back into a corner short of this.
const PAST_HINGE: f32 = 0.05;

/// Where the middle of a body cannot be, leaves aside. Furniture keeps clear of itself, so it is left out.
struct Walls<'a, 'k> {
    builder: Builder<'a, 'k>,
    assembly: &'a Assembly<'k>,
    by_storey: BTreeMap<Storey, Vec<Patch>>,
}

impl<'a, 'k> Walls<'a, 'k> {
    fn new(builder: Builder<'a, 'k>, assembly: &'a Assembly<'k>) -> Self {
        Self { builder, assembly, by_storey: BTreeMap::new() }
    }

    fn on(&mut self, storey: Storey) -> &[Patch] {
        let (Builder { kit, body, .. }, assembly) = (self.builder, self.assembly);
        let margin = self.margin();
        self.by_storey.entry(storey).or_insert_with(|| {
            let built = assembly.solids.iter().filter(|solid| solid.role != Role::Furniture);
            let solids = built.filter_map(|solid| solid.obstacle(kit.size.floor_height(storey), body));
            let wells = assembly.ramps.iter().filter(|ramp| ramp.joins(storey)).map(|ramp| ramp.well);
            solids.chain(wells).map(|patch| patch.grown(margin)).collect()
        })
    }

    fn margin(&self) -> Vec2 {
        Vec2::splat(self.builder.body.radius() as f32 + CLEARANCE)
    }

    /// The obstacles that overlap `window`: the walls, and the doors that `is_shut` picks.
    fn near(&mut self, storey: Storey, window: Patch, is_shut: impl Fn(&Door) -> bool) -> Vec<Patch> {
        let margin = self.margin();
        let shut = doorways(self.assembly).filter(|(_, way, door)| way.at.storey == storey && is_shut(door));
        let shut = shut.map(|(_, way, _)| Patch::from(way.bounds).grown(margin));
        self.on(storey).iter().copied().chain(shut).filter(|wall| wall.overlaps(window)).collect()
    }

    /// The floor that a body can reach from before the door, if the door hung so.
    fn sweep(&mut self, way: &Aperture, door: &Door, swing: Swing, is_shut: impl Fn(&Door) -> bool) -> Option<Sweep> {
        let (edge, radius) = (way.at.as_edge()?, self.builder.body.radius() as f32);
        let is_inward = swing.into == edge.square;
        let out = if is_inward { -edge.side.direction() } else { edge.side.direction() };
        let along = -swing.hinge.direction();
        let face = if door.is_street && !is_inward { 0.0 } else { door.face };
        let hinge = way.bounds.center().xz() + out * face - along * way.gate.x / 2.0;
        let reach = door.panel().max.x + radius + PROBE;
        let quarter = Patch::between(hinge, hinge + (out + along) * (reach + radius));
        let before_door = Patch::between(hinge, hinge + along * way.gate.x + out * (radius + PAST_HINGE + PROBE));
        let free = Region(vec![quarter]).without(self.near(way.at.storey, quarter, is_shut)).island(before_door);
        Some(Sweep { hinge, out, along, reach, free })
    }

    /// Metres from the hinge to the nearest corner that traps a body, if the door hung so.
    fn trap(&mut self, way: &Aperture, door: &Door, swing: Swing) -> Option<f32> {
        let sweep = self.sweep(way, door, swing, |_| true)?;
        if sweep.free.0.is_empty() {
            return Some(0.0);
        }
        let is_free = |from: Vec2, step: Vec2, aside: Vec2| {
            sweep.free.overlaps(Patch::between(from - aside * PROBE, from + (step + aside) * PROBE))
        };
        let is_dead_end =
            |&corner: &Vec2| !is_free(corner, sweep.out, sweep.along) && !is_free(corner, sweep.along, sweep.out);
        let distances = sweep.corners().filter(is_dead_end).map(|corner| corner.distance(sweep.hinge));
        distances.filter(|&distance| distance < sweep.reach).reduce(f32::min)
    }

    /// Whether a body can stand clear of a door's swing, if need be in an inner door that opens away from it.
    fn has_retreat(&mut self, way: &Aperture, door: &Door) -> bool {
        let is_shut = |other: &Door| other.hung.into == door.hung.into || other.is_street || other.is_locked;
        let sweep = self.sweep(way, door, door.hung, is_shut);
        // The alternative loses a door and its key, so the body may press into the corner, with no margin.
        let is_clear = |sweep: &Sweep, corner: Vec2| corner.distance(sweep.hinge) + CLEARANCE + PROBE >= sweep.reach;
        sweep.is_some_and(|sweep| sweep.corners().any(|corner| is_clear(&sweep, corner)))
    }
}

/// The quarter of the floor that a leaf swings over, and a little beyond.
struct Sweep {
    hinge: Vec2,
    /// The direction of the open leaf.
    out: Vec2,
    /// The direction of the shut leaf.
    along: Vec2,
    /// The leaf touches a body whose middle is nearer than this to the hinge.
    reach: f32,
    /// Where the middle of a body can be.
    free: Region,
}

impl Sweep {
    /// The free floor's corners on the latch's side of the hinge.
    fn corners(&self) -> impl Iterator<Item = Vec2> {
        let corners = self.free.0.iter().flat_map(|patch| patch.corners()).map(metres);
        corners.filter(|&corner| (corner - self.hinge).dot(self.along) > PAST_HINGE)
    }
}

fn doorways<'a, 'k>(assembly: &'a Assembly<'k>) -> impl Iterator<Item = (usize, &'a Aperture, &'a Door<'k>)> {
    assembly.apertures.iter().enumerate().filter_map(|(index, way)| match way.kind {
        ApertureKind::Doorway(door) => Some((index, way, &assembly.doors[door])),
        _ => None,
    })
}

/// The doorways whose leaves can trap the body, as indices into the assembly's apertures.
pub fn trapping(builder: Builder, assembly: &Assembly) -> Vec<usize> {
    let mut walls = Walls::new(builder, assembly);
    let is_tight = |door: &Door| !Envelope::leaves_room(builder.kit, builder.body, door.panel().max.x + PAST_HINGE);
    let tight = doorways(assembly).filter(|(.., door)| is_tight(door));
    tight.filter(|(_, way, door)| walls.trap(way, door, door.hung).is_some()).map(|(index, ..)| index).collect()
}

/// Returns the doorways in `trapping` where the body has no place to stand outside the leaf's swing.
pub fn without_retreat(builder: Builder, assembly: &Assembly, trapping: &[usize]) -> Vec<usize> {
    let mut walls = Walls::new(builder, assembly);
    let doors = doorways(assembly).filter(|(index, ..)| trapping.contains(index));
    doors.filter(|(_, way, door)| !walls.has_retreat(way, door)).map(|(index, ..)| index).collect()
}

/// Metres that a trapped body gets from the hinge, and that it would need to.
pub fn shortfall(builder: Builder, assembly: &Assembly, doorway: usize) -> Option<[f32; 2]> {
    let (_, way, door) = doorways(assembly).find(|&(index, ..)| index == doorway)?;
    let needed = door.panel().max.x + builder.body.radius() as f32 + PROBE;
    Some([Walls::new(builder, assembly).trap(way, door, door.hung)?, needed])
}

/// Gives the `trapping` doors the other hinge or the other side, and makes passages of the inner ones that trap however they hang
/// and have no retreat. Returns whether it changed any.
pub fn rehang(builder: Builder, layout: &mut Layout, assembly: &Assembly, trapping: &[usize]) -> bool {
    let mut walls = Walls::new(builder, assembly);
    // The street doors wait for the inner ones to settle. A frozen plan pins only those, and must then bake the same.
    [false, true].into_iter().any(|is_street| {
        let mut has_changed = false;
        let doors =
            doorways(assembly).filter(|(index, _, door)| door.is_street == is_street && trapping.contains(index));
        for (way, door, edge) in doors.filter_map(|(_, way, door)| Some((way, door, way.at.as_edge()?))) {
            let mut others = hangings(builder, layout, way.at.storey, edge, door.hung).into_iter();
            let better = others.find(|&swing| walls.trap(way, door, swing).is_none()).map(Boundary::Door);
            let passage = || (builder.is_chosen(way) && !walls.has_retreat(way, door)).then_some(Boundary::Passage);
            if let Some(boundary) = better.or_else(passage) {
                layout.set(way.at.storey, edge, boundary);
                has_changed = true;
            }
        }
        has_changed
    })
}

/// The other ways that the plan and the layout allow a door to hang, the least changed first.
fn hangings(builder: Builder, layout: &Layout, storey: Storey, edge: Edge, hung: Swing) -> Vec<Swing> {
    let pin = builder.site.plan.inside.pin(storey, edge).map(|pin| pin.kind);
    let other_side = if hung.into == edge.square { edge.beyond() } else { edge.square };
    let is_free = layout.stair_at(storey, other_side).is_none() && !layout.floors[&storey].is_swept(other_side);
    let squares = [Some(hung.into), (is_free && pin.is_none()).then_some(other_side)];
    let is_hinge_pinned = matches!(pin, Some(PinKind::Door { hinge: Some(_), .. }));
    let hinges = [Some(hung.hinge), (!is_hinge_pinned).then_some(hung.hinge.opposite())];
    let all = squares
        .into_iter()
        .flatten()
        .flat_map(|into| hinges.into_iter().flatten().map(move |hinge| Swing { into, hinge, ..hung }));
    // An open leaf lies along the wall on its hinge's side, and would stand across an opening there.
    let blocks =
        |swing: &Swing| layout.floors[&storey].boundary(swing.into.edge(swing.hinge)).is_some_and(Boundary::is_way);
    all.skip(1).filter(|swing| !blocks(swing)).collect()
}
