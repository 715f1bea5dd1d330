//! Proves that the body can walk from each street door to every room, and revises the layout until it can.
//!
//! A layout knows nothing of the kit, so only the assembled collision boxes show whether the body fits. The proof is
//! the navigation mesh: it must cross every opening, and every door must leave the body room to back away from its
//! leaf. A house that passes at once, as nearly all do, is never changed. [`crate::stages::site`] proves the ground
//! outside.

mod crossings;
mod faults;
mod navmesh;
mod stands;
mod stitch;
mod swings;

use crate::format::sidecar::{HouseNavmesh, RoomId};
use crate::input::kit::Kit;
use crate::runtime::Shape;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly, assemble};
use crate::stages::layout::{self, AvoidedChoices, Boundary, Layout, LayoutInput};
use crate::stages::site::Site;
use crate::support::fault::Fault;
use navmesh::NavmeshBuilder;
use stitch::FloorRect;

/// The most layouts that are tried for one house after its first has failed.
const MAX_LAYOUTS: usize = 40;

/// A house that has been assembled and walked, and is ready to bake.
pub struct WalkedHouse<'k> {
    pub layout: Layout,
    /// Whether `layout` differs from the layout that the house started with.
    pub is_revised: bool,
    pub assembly: Assembly<'k>,
    /// The navigation mesh. Its room and door indices start at 0 for this house.
    pub navmesh: HouseNavmesh,
}

/// Everything that is needed to assemble and walk a house, apart from its layout.
#[derive(Clone, Copy)]
pub struct HouseBuilder<'a, 'k> {
    pub site: &'a Site,
    pub kit: &'k Kit,
    pub body: Shape,
}

/// The result of assembling and walking one layout.
struct Attempt<'k> {
    layout: Layout,
    is_revised: bool,
    assembly: Assembly<'k>,
    faults: Vec<Fault>,
    /// All the floor where the body fits, whether or not it can get there.
    rects: Vec<FloorRect>,
    /// The navigation mesh of all the `rects`, including those that cannot be reached.
    mesh: HouseNavmesh,
    /// The openings that the body cannot pass, as indices into the assembly's apertures.
    blocked: Vec<usize>,
    /// The doorways whose leaves can trap the body, as indices into the assembly's apertures.
    trapping: Vec<usize>,
}

impl Attempt<'_> {
    fn failures(&self) -> impl Iterator<Item = &Aperture> {
        self.blocked.iter().chain(&self.trapping).map(|&index| &self.assembly.apertures[index])
    }

    fn is_walkable(&self) -> bool {
        self.failures().next().is_none()
    }
}

impl<'k> HouseBuilder<'_, 'k> {
    /// Assembles and walks the house, and tries other layouts if it cannot be walked. Those may have up to
    /// `spare_rooms` more rooms. If none can be walked, the house keeps its first layout, and the faults are about that
    /// one.
    pub fn build(self, layout: Layout, spare_rooms: usize) -> (WalkedHouse<'k>, Vec<Fault>) {
        let first = self.try_layout(layout);
        let mut attempt = self.find_other_layout(&first, first.layout.rooms.len() + spare_rooms).unwrap_or(first);
        attempt.faults.extend(faults::no_path(self, &attempt));
        let Attempt { layout, is_revised, mut assembly, faults, rects, mesh, .. } = attempt;
        let navmesh = stitch::without_unreachable(rects, mesh);
        stands::move_onto(&navmesh, &mut assembly);
        (WalkedHouse { layout, is_revised, assembly, navmesh }, faults)
    }

    /// Returns this layout if the house can be walked in it, or else another with the same street doors, or else a
    /// fault. [`Self::build`] may still rehang or widen its doors. The house is tried on level ground and without
    /// furniture, since furniture is only ever placed where it leaves a way past.
    pub fn walkable_layout(self, layout: &Layout) -> Result<Layout, Fault> {
        let mut site = Site { terrain: None, ..self.site.clone() };
        site.plan.inside.is_furnished = false;
        let builder = HouseBuilder { site: &site, ..self };
        let first = builder.try_layout(layout.clone());
        match builder.find_other_layout(&first, RoomId::MAX_COUNT) {
            Some(other) => Ok(other.layout),
            None => faults::no_path(builder, &first).map_or_else(|| Ok(layout.clone()), Err),
        }
    }

    /// Assembles and walks one layout. It may rehang doors or turn inner doors into passages, but it keeps the rooms.
    fn try_layout(self, mut layout: Layout) -> Attempt<'k> {
        let Self { site, kit, body } = self;
        let mut is_revised = false;
        loop {
            let (assembly, faults) = assemble(site, &layout, kit, body);
            let navmesh = NavmeshBuilder { site, layout: &layout, assembly: &assembly, size: kit.size, body };
            let (rects, exits) = navmesh.floor_rects();
            let mesh = stitch::stitch(&rects, exits);
            let blocked = crossings::blocked(&mesh, &assembly);
            let trapping = swings::trapping(self, &assembly);
            let has_changed = self.widen_doors(&mut layout, &assembly, &blocked)
                || swings::rehang(self, &mut layout, &assembly, &trapping);
            if !has_changed {
                let trapping = swings::without_retreat(self, &assembly, &trapping);
                return Attempt { layout, is_revised, assembly, faults, rects, mesh, blocked, trapping };
            }
            is_revised = true;
        }
    }

    /// Turns the `blocked` inner doors into passages, which are wider. Returns whether it changed any.
    fn widen_doors(self, layout: &mut Layout, assembly: &Assembly, blocked: &[usize]) -> bool {
        let mut has_changed = false;
        for aperture in blocked.iter().map(|&index| &assembly.apertures[index]) {
            if matches!(aperture.kind, ApertureKind::Doorway(door) if !assembly.doors[door].is_street)
                && self.may_change(aperture)
                && let Some(edge) = aperture.at.as_edge()
            {
                layout.set(aperture.at.storey, edge, Boundary::Passage);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Whether housegen may change an opening: it must be in a wall between two rooms, and the plan must not pin it.
    fn may_change(self, aperture: &Aperture) -> bool {
        let plan = &self.site.plan;
        let storey = aperture.at.storey;
        let is_unpinned =
            |edge| plan.inside.pin(storey, edge).is_none() && (storey != 0 || plan.door_on(edge).is_none());
        aperture.to.is_some() && aperture.at.as_edge().is_some_and(is_unpinned)
    }

    /// Searches for a layout that can be walked, if the `first` cannot. It links the rooms by other openings than those
    /// that failed, and moves a stair when no such links are left. Returns `None` if there is no need or no such
    /// layout.
    fn find_other_layout(self, first: &Attempt<'k>, max_rooms: usize) -> Option<Attempt<'k>> {
        // A street door and a stair have the same size in every layout.
        let is_hopeless = |aperture: &Aperture| {
            let has_fixed_size = aperture.to.is_none() || aperture.kind == ApertureKind::StairWell;
            has_fixed_size && faults::is_too_small(aperture, self.body)
        };
        if first.is_walkable() || first.failures().any(is_hopeless) {
            return None;
        }
        let input = LayoutInput::new(&self.site.plan, &self.site.blind, self.kit.scale());
        let doors = &first.layout.street_doors;
        let arrange = |avoided: &AvoidedChoices| {
            let layout = layout::arrange(LayoutInput { doors, avoided, ..input }, &mut Vec::new());
            layout.filter(|layout| layout.rooms.len() <= max_rooms)
        };
        let changeable_link = |aperture: &Aperture| {
            let edge = aperture.at.as_edge()?;
            self.may_change(aperture).then(|| (aperture.at.storey, edge.shared()))
        };
        let mut avoided = AvoidedChoices::default();
        let mut last: Option<Attempt> = None;
        for _ in 0..MAX_LAYOUTS {
            let failed = last.as_ref().unwrap_or(first);
            let mut layout = None;
            if let Some(links) = failed.failures().map(changeable_link).collect::<Option<Vec<_>>>() {
                avoided.ways.extend(links);
                layout = arrange(&avoided);
            }
            if layout.is_none() {
                // Other links cannot help, so the stair that is nearest to the failure must move.
                let square = failed.failures().next()?.at.square;
                avoided.stairs.push(*failed.layout.stairs.iter().min_by_key(|stair| stair.steps_from(square))?);
                avoided.ways.clear();
                layout = arrange(&avoided);
            }
            let attempt = Attempt { is_revised: true, ..self.try_layout(layout?) };
            if attempt.is_walkable() {
                return Some(attempt);
            }
            last = Some(attempt);
        }
        None
    }
}
