//! Finds the doors whose leaves can trap a body, and rehangs them.
//!
//! A body that opens a door toward itself backs away from the hinge, and slides along whatever it meets. It is trapped
//! if it ends in a corner that the leaf still reaches. A door that traps however it hangs is kept if the body has a
//! retreat, which is a place to stand clear of the leaf first, such as the other doorway of a small lobby.

use glam::{Vec2, Vec3Swizzles};

use super::HouseBuilder;
use crate::input::plan::PinKind;
use crate::runtime::Shape;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly, Door, SolidRole};
use crate::stages::layout::{Boundary, Layout, Swing};
use crate::stages::site::Envelope;
use crate::support::geometry::{FloorRegion, Patch, metres};
use crate::support::grid::{Edge, Storey};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::{NAVMESH_CLEARANCE, PROBE};

/// A corner can trap a body only if it is at least this far past the hinge toward the latch, in metres. A body that
/// starts in front of the door never backs into a corner that is nearer.
const PAST_HINGE: f32 = 0.05;

/// A door with the aperture that it hangs in.
#[derive(Clone, Copy)]
struct Doorway<'a, 'k> {
    /// The index of `aperture` among the assembly's apertures.
    index: usize,
    aperture: &'a Aperture,
    door: &'a Door<'k>,
}

fn doorways<'a, 'k>(assembly: &'a Assembly<'k>) -> impl Iterator<Item = Doorway<'a, 'k>> {
    assembly.apertures.iter().enumerate().filter_map(|(index, aperture)| match aperture.kind {
        ApertureKind::Doorway(door) => Some(Doorway { index, aperture, door: &assembly.doors[door] }),
        _ => None,
    })
}

/// The distance from a door's hinge within which its leaf touches a body, measured to the body's middle.
fn leaf_reach(door: &Door, body: Shape) -> f32 {
    door.panel().max.x + body.radius() as f32 + PROBE
}

/// Tests the doors of one assembled house against the obstacles near them.
struct SwingTester<'a, 'k> {
    builder: HouseBuilder<'a, 'k>,
    assembly: &'a Assembly<'k>,
    /// The result of [`Self::fixed_obstacles`] for each storey that has needed it.
    obstacles_by_storey: SortedMap<Storey, Vec<Patch>>,
}

impl<'a, 'k> SwingTester<'a, 'k> {
    fn new(builder: HouseBuilder<'a, 'k>, assembly: &'a Assembly<'k>) -> Self {
        Self { builder, assembly, obstacles_by_storey: SortedMap::new() }
    }

    /// The parts of a storey where solids or stair wells keep the middle of a body out. Doors are not included. Nor is
    /// furniture, which is only ever placed where it leaves the doors room to swing.
    fn fixed_obstacles(&mut self, storey: Storey) -> &[Patch] {
        let HouseBuilder { kit, body, .. } = self.builder;
        let margin = self.margin();
        self.obstacles_by_storey.entry(storey).or_insert_with(|| {
            let built = self.assembly.solids.iter().filter(|solid| solid.role != SolidRole::Furniture);
            let solids = built.filter_map(|solid| solid.obstacle(kit.size.floor_height(storey), body));
            let wells = self.assembly.stair_surfaces.iter().filter(|stair| stair.joins(storey)).map(|stair| stair.well);
            solids.chain(wells).map(|patch| patch.grown(margin)).collect()
        })
    }

    /// The least distance from the middle of the body to any solid, along x and along z.
    fn margin(&self) -> Vec2 {
        Vec2::splat(self.builder.body.radius() as f32 + NAVMESH_CLEARANCE)
    }

    /// The obstacles that overlap `area`: the fixed ones, and the doors that `is_shut` picks.
    fn obstacles_in(&mut self, storey: Storey, area: Patch, is_shut: impl Fn(&Door) -> bool) -> Vec<Patch> {
        let margin = self.margin();
        let shut =
            doorways(self.assembly).filter(|doorway| doorway.aperture.at.storey == storey && is_shut(doorway.door));
        let shut = shut.map(|doorway| Patch::from(doorway.aperture.bounds).grown(margin));
        self.fixed_obstacles(storey).iter().copied().chain(shut).filter(|obstacle| obstacle.overlaps(area)).collect()
    }

    /// The floor that a body could reach from in front of a door, if the door were hung as `swing` says.
    fn swing_area(&mut self, doorway: Doorway, swing: Swing, is_shut: impl Fn(&Door) -> bool) -> Option<SwingArea> {
        let Doorway { aperture, door, .. } = doorway;
        let edge = aperture.at.as_edge()?;
        let radius = self.builder.body.radius() as f32;
        let is_inward = swing.into == edge.square;
        let out = if is_inward { -edge.side.direction() } else { edge.side.direction() };
        let along = -swing.hinge.direction();
        let face = if door.is_street && !is_inward { 0.0 } else { door.face };
        let hinge = aperture.bounds.center().xz() + out * face - along * aperture.gate.x / 2.0;
        let reach = leaf_reach(door, self.builder.body);
        let quadrant = Patch::between(hinge, hinge + (out + along) * (reach + radius));
        let before_door = Patch::between(hinge, hinge + along * aperture.gate.x + out * (radius + PAST_HINGE + PROBE));
        let obstacles = self.obstacles_in(aperture.at.storey, quadrant, is_shut);
        let free = FloorRegion(vec![quadrant]).without(obstacles).island(before_door);
        Some(SwingArea { hinge, out, along, reach, free })
    }

    /// The distance from the hinge to the nearest corner that would trap a body, if the door were hung as `swing` says.
    /// Returns `None` if no corner would.
    fn nearest_trap(&mut self, doorway: Doorway, swing: Swing) -> Option<f32> {
        let area = self.swing_area(doorway, swing, |_| true)?;
        if area.free.0.is_empty() {
            return Some(0.0);
        }
        let can_step = |from: Vec2, step: Vec2, aside: Vec2| {
            area.free.overlaps(Patch::between(from - aside * PROBE, from + (step + aside) * PROBE))
        };
        let is_dead_end =
            |&corner: &Vec2| !can_step(corner, area.out, area.along) && !can_step(corner, area.along, area.out);
        let distances = area.corners().filter(is_dead_end).map(|corner| corner.distance(area.hinge));
        distances.filter(|&distance| distance < area.reach).reduce(f32::min)
    }

    /// Whether a body can stand clear of a door's swing, if need be in an inner doorway whose door opens away from it.
    fn has_retreat(&mut self, doorway: Doorway) -> bool {
        let swing = doorway.door.hung;
        let is_shut = |other: &Door| other.hung.into == swing.into || other.is_street || other.is_locked;
        let Some(area) = self.swing_area(doorway, swing, is_shut) else { return false };
        // With no retreat, the house would lose this door and its key. So the body may press right into the corner.
        area.corners().any(|corner| corner.distance(area.hinge) + NAVMESH_CLEARANCE + PROBE >= area.reach)
    }
}

/// The quadrant of the floor that a leaf swings over, and a little more.
struct SwingArea {
    hinge: Vec2,
    /// The direction of the open leaf.
    out: Vec2,
    /// The direction of the shut leaf.
    along: Vec2,
    /// The leaf touches a body whose middle is nearer than this to the hinge.
    reach: f32,
    /// The part of the quadrant where the middle of a body can be.
    free: FloorRegion,
}

impl SwingArea {
    /// The corners of the free floor that are on the latch's side of the hinge.
    fn corners(&self) -> impl Iterator<Item = Vec2> {
        let corners = self.free.0.iter().flat_map(|patch| patch.corners()).map(metres);
        corners.filter(|&corner| (corner - self.hinge).dot(self.along) > PAST_HINGE)
    }
}

/// The doorways whose leaves can trap the body, as indices into the assembly's apertures.
pub fn trapping(builder: HouseBuilder, assembly: &Assembly) -> Vec<usize> {
    let mut tester = SwingTester::new(builder, assembly);
    let is_tight = |door: &Door| !Envelope::can_back_away(builder.kit, builder.body, door.panel().max.x + PAST_HINGE);
    let traps =
        |&doorway: &Doorway| is_tight(doorway.door) && tester.nearest_trap(doorway, doorway.door.hung).is_some();
    doorways(assembly).filter(traps).map(|doorway| doorway.index).collect()
}

/// The doorways in `trapping` where the body has no place to stand outside the leaf's swing.
pub fn without_retreat(builder: HouseBuilder, assembly: &Assembly, trapping: &[usize]) -> Vec<usize> {
    let mut tester = SwingTester::new(builder, assembly);
    let trapping = doorways(assembly).filter(|doorway| trapping.contains(&doorway.index));
    trapping.filter(|&doorway| !tester.has_retreat(doorway)).map(|doorway| doorway.index).collect()
}

/// The room that a door leaves a trapped body, in metres from the hinge to the body's middle.
pub struct Shortfall {
    /// How far from the hinge the body gets.
    pub has: f32,
    /// How far from the hinge the body must get to clear the leaf.
    pub needs: f32,
}

/// Measures the trap at the doorway that has this index among the assembly's apertures.
pub fn shortfall(builder: HouseBuilder, assembly: &Assembly, aperture: usize) -> Option<Shortfall> {
    let doorway = doorways(assembly).find(|doorway| doorway.index == aperture)?;
    let has = SwingTester::new(builder, assembly).nearest_trap(doorway, doorway.door.hung)?;
    Some(Shortfall { has, needs: leaf_reach(doorway.door, builder.body) })
}

/// Moves the hinge of each `trapping` door, or makes it open the other way. An inner door that traps however it hangs,
/// and has no retreat, becomes a passage. Returns whether any door changed.
pub fn rehang(builder: HouseBuilder, layout: &mut Layout, assembly: &Assembly, trapping: &[usize]) -> bool {
    let mut tester = SwingTester::new(builder, assembly);
    // The street doors change only after the inner doors have settled. A plan that is printed from a baked house pins
    // only the inner doors, and this order makes it bake to the same house.
    for is_street in [false, true] {
        let mut has_changed = false;
        for doorway @ Doorway { index, aperture, door } in doorways(assembly) {
            if door.is_street != is_street || !trapping.contains(&index) {
                continue;
            }
            let Some(edge) = aperture.at.as_edge() else { continue };
            let mut swings = other_swings(builder, layout, aperture.at.storey, edge, door).into_iter();
            let boundary = match swings.find(|&swing| tester.nearest_trap(doorway, swing).is_none()) {
                Some(swing) => Boundary::Door(swing),
                None if !is_street && builder.may_change(aperture) && !tester.has_retreat(doorway) => Boundary::Passage,
                None => continue,
            };
            layout.set(aperture.at.storey, edge, boundary);
            has_changed = true;
        }
        if has_changed {
            return true;
        }
    }
    false
}

/// The other ways that the plan and the layout allow a door to hang, with the smallest change first.
fn other_swings(builder: HouseBuilder, layout: &Layout, storey: Storey, edge: Edge, door: &Door) -> Vec<Swing> {
    if door.pair.is_some() {
        return Vec::new();
    }
    let hung = door.hung;

    let floor = &layout.floors[&storey];
    let pin = builder.site.plan.inside.pin(storey, edge).map(|pin| pin.kind);
    let other_side = if hung.into == edge.square { edge.beyond() } else { edge.square };
    let may_change_side = pin.is_none() && layout.stair_at(storey, other_side).is_none() && !floor.is_swept(other_side);
    let may_change_hinge = !matches!(pin, Some(PinKind::Door { hinge: Some(_), .. }));
    let other_hinge = hung.hinge.opposite();

    let mut swings = Vec::new();
    if may_change_hinge {
        swings.push(Swing { hinge: other_hinge, ..hung });
    }
    if may_change_side {
        swings.push(Swing { into: other_side, ..hung });
    }
    if may_change_side && may_change_hinge {
        swings.push(Swing { into: other_side, hinge: other_hinge, ..hung });
    }
    // An open leaf lies along the wall on its hinge's side, and would stand across any opening in that wall.
    swings.retain(|swing| !floor.boundary(swing.into.edge(swing.hinge)).is_some_and(Boundary::is_way));
    swings
}
