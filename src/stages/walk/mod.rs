//! Proves that the body can walk from each street door to every room, and revises the layout until it can.
//!
//! A layout knows no kit, so only the assembled collision shows whether the body fits. The proof is the navigation mesh:
//! every opening must be crossed by it, and every leaf must leave room to back away. A house that passes at once, as
//! nearly all do, is never changed. The ground outside is [`crate::stages::site`]'s to prove.

mod crossings;
mod findings;
mod navmesh;
mod stands;
mod stitch;
mod swings;

use crate::format::sidecar::{RoomId, Walkway};
use crate::input::kit::Kit;
use crate::runtime::Shape;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly, assemble};
use crate::stages::layout::{self, Avoided, Boundary, Brief, Layout};
use crate::stages::site::Site;
use crate::support::fault::Fault;
use navmesh::Mesher;
use stitch::Slab;

/// Other layouts that are tried for one house.
const MOST_LAYOUTS: usize = 40;

/// One house as it will be baked.
pub struct WalkedHouse<'k> {
    pub layout: Layout,
    /// Whether that differs from the layout that was given.
    pub is_revised: bool,
    pub assembly: Assembly<'k>,
    /// It counts rooms and doors from the house's first.
    pub navmesh: Walkway,
}

/// All that a house is built from, but for its layout.
#[derive(Clone, Copy)]
pub struct Builder<'a, 'k> {
    pub site: &'a Site,
    pub kit: &'k Kit,
    pub body: Shape,
}

/// One layout, assembled and tried.
struct Trial<'k> {
    layout: Layout,
    is_revised: bool,
    assembly: Assembly<'k>,
    faults: Vec<Fault>,
    slabs: Vec<Slab>,
    /// Of all the slabs, reached or not.
    mesh: Walkway,
    /// The openings that the body cannot pass, as indices into the assembly's.
    blocked: Vec<usize>,
    /// The doorways whose leaves can trap the body, as indices into the assembly's openings.
    trapping: Vec<usize>,
}

impl Trial<'_> {
    fn failures(&self) -> impl Iterator<Item = &Aperture> {
        self.blocked.iter().chain(&self.trapping).map(|&index| &self.assembly.apertures[index])
    }
}

impl<'k> Builder<'_, 'k> {
    /// Another layout may have up to `spare_rooms` more. If none can be walked, the faults are those of the first.
    pub fn build(self, layout: Layout, spare_rooms: usize) -> (WalkedHouse<'k>, Vec<Fault>) {
        let first = self.try_layout(layout);
        let mut trial = self.other_layout(&first, first.layout.rooms.len() + spare_rooms).unwrap_or(first);
        trial.faults.extend(findings::fault(self, &trial));
        let Trial { layout, is_revised, mut assembly, faults, slabs, mesh, .. } = trial;
        let navmesh = stitch::without_pockets(slabs, mesh);
        stands::move_onto(&navmesh, &mut assembly);
        (WalkedHouse { layout, is_revised, assembly, navmesh }, faults)
    }

    /// Why the house cannot be walked in this layout or any other with its doors, if it cannot. It is tried alone on level
    /// ground, and without furniture, which keeps out of the way by itself.
    pub fn rehearse(self, layout: Layout) -> Option<Fault> {
        let mut site = Site { terrain: None, ..self.site.clone() };
        site.plan.inside.is_furnished = false;
        let builder = Builder { site: &site, ..self };
        let first = builder.try_layout(layout);
        builder.other_layout(&first, RoomId::MOST).is_none().then(|| findings::fault(builder, &first))?
    }

    /// It keeps the rooms, and changes only how the inner doors hang and whether they are doors.
    fn try_layout(self, mut layout: Layout) -> Trial<'k> {
        let mut is_revised = false;
        loop {
            let (assembly, faults) = assemble(self.site, &layout, self.kit, self.body);
            let mesher =
                Mesher { site: self.site, layout: &layout, assembly: &assembly, size: self.kit.size, body: self.body };
            let (slabs, exits) = mesher.slabs();
            let mesh = stitch::stitch(&slabs, exits);
            let blocked = crossings::blocked(&mesh, &assembly);
            let trapping = swings::trapping(self, &assembly);
            if !self.open_up(&mut layout, &assembly, &blocked)
                && !swings::rehang(self, &mut layout, &assembly, &trapping)
            {
                let trapping = swings::without_retreat(self, &assembly, &trapping);
                return Trial { layout, is_revised, assembly, faults, slabs, mesh, blocked, trapping };
            }
            is_revised = true;
        }
    }

    /// Makes passages, which are wider, of the inner doors that the body cannot pass. Whether there were any.
    fn open_up(self, layout: &mut Layout, assembly: &Assembly, blocked: &[usize]) -> bool {
        let openings = blocked.iter().map(|&index| &assembly.apertures[index]);
        let doors = openings.filter(|way| matches!(way.kind, ApertureKind::Doorway(_)) && self.is_chosen(way));
        let edges = doors.filter_map(|door| Some((door.at.storey, door.at.as_edge()?)));
        edges.map(|(storey, edge)| layout.set(storey, edge, Boundary::Passage)).count() > 0
    }

    /// Whether an opening is one between two rooms that the plan does not pin.
    fn is_chosen(self, way: &Aperture) -> bool {
        way.to.is_some()
            && way.at.as_edge().is_some_and(|edge| self.site.plan.inside.pin(way.at.storey, edge).is_none())
    }

    /// Links the rooms by other openings than those that failed. When that leaves none, it moves the stair.
    fn other_layout(self, first: &Trial<'k>, most_rooms: usize) -> Option<Trial<'k>> {
        // No layout makes a street door or a flight any larger.
        let is_hopeless = |way: &Aperture| {
            (way.to.is_none() || way.kind == ApertureKind::StairWell) && findings::is_too_small(way, self.body)
        };
        if first.failures().next().is_none() || first.failures().any(is_hopeless) {
            return None;
        }
        let brief = Brief::new(&self.site.plan, &self.site.blind, self.kit.scale());
        let door = first.layout.street_doors.first().copied();
        let (mut avoided, mut last) = (Avoided::default(), None::<Trial>);
        for _ in 0..MOST_LAYOUTS {
            let failed = last.as_ref().unwrap_or(first);
            let arrange = |avoided: &Avoided| {
                let layout = layout::arrange(Brief { door, avoided, ..brief }, &mut Vec::new());
                layout.filter(|layout| layout.rooms.len() <= most_rooms)
            };
            let ways = failed
                .failures()
                .map(|way| Some((way.at.storey, way.at.as_edge()?.shared())).filter(|_| self.is_chosen(way)));
            let relinked = ways.collect::<Option<Vec<_>>>().and_then(|ways| {
                avoided.ways.extend(ways);
                arrange(&avoided)
            });
            let layout = relinked.or_else(|| {
                let near = failed.failures().next()?.at.square;
                avoided.stairs.push(*failed.layout.stairs.iter().min_by_key(|stair| stair.steps_from(near))?);
                avoided.ways.clear();
                arrange(&avoided)
            })?;
            let trial = Trial { is_revised: true, ..self.try_layout(layout) };
            if trial.failures().next().is_none() {
                return Some(trial);
            }
            last = Some(trial);
        }
        None
    }
}
