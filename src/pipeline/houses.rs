//! Every house of a bake: placed, laid out, and joined to the street.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::format::cell::CellId;
use crate::format::sidecar::{HeightMap, RoomId};
use crate::input::kit::Kit;
use crate::input::plan::Plan;
use crate::pipeline::store::{Cache, PackedLayout};
use crate::runtime::Shape;
use crate::stages::layout::{self, Brief, Layout};
use crate::stages::site::{self, DoorChoice, Site};
use crate::stages::walk::Builder;
use crate::support::digest::{Digest, pack};
use crate::support::fault::{self, Code, Fault};
use crate::support::grid::{Edge, Side};
use crate::support::parallel;

pub struct House {
    pub site: Site,
    /// Packed, since a city's would else outweigh the cells that are being baked.
    packed: PackedLayout,
    /// What the layout gave when it chose the door, under the key of all that it was made from. One that left faults
    /// is not kept, so that the next bake finds them again.
    remembered: Option<(String, PackedLayout)>,
    /// Set when its cell is assembled or recalled, if the body could not walk the first layout.
    pub(super) revised: OnceLock<Arc<[u8]>>,
}

pub type Cells = BTreeMap<CellId, Vec<House>>;

/// Other walls that are tried for a default door, if the body cannot walk the house from the first.
const MOST_DOORS: usize = 12;

fn packed(layout: Layout) -> PackedLayout {
    let bytes = pack(&layout).into();
    PackedLayout { rooms: layout.rooms.len(), street_doors: layout.street_doors, bytes }
}

fn unpack(bytes: &[u8]) -> Layout {
    postcard::from_bytes(bytes).expect("this same build packed it")
}

impl House {
    /// `fit` is a digest of the kit's collision and the body, which a default door depends on.
    fn new(
        site: Site,
        surroundings: Surroundings,
        fit: &str,
        earlier: &Cache,
        faults: &mut Vec<Fault>,
    ) -> Option<Self> {
        let mut digest = Digest::default();
        digest.packed(&(&site.plan, &site.blind, surroundings.kit.scale()));
        if site.plan.doors.is_empty() {
            digest.bytes(fit);
        }
        let (key, known) = (digest.finish(), faults.len());
        let packed = earlier.layout(&key).cloned().or_else(|| surroundings.first_layout(&site, faults).map(packed))?;
        let remembered = (faults.len() == known).then(|| (key, packed.clone()));
        Some(Self { site, packed, remembered, revised: OnceLock::new() })
    }

    /// As it is built, once its cell has been assembled.
    pub fn layout(&self) -> Layout {
        unpack(self.revised.get().unwrap_or(&self.packed.bytes))
    }

    pub(super) fn first_layout(&self) -> Layout {
        unpack(&self.packed.bytes)
    }

    pub(super) fn revise(&self, layout: &Layout) {
        self.revised.get_or_init(|| pack(layout).into());
    }

    pub(super) fn room_count(&self) -> usize {
        self.packed.rooms
    }

    pub fn street_doors(&self) -> &[Edge] {
        &self.packed.street_doors
    }

    pub fn add_to(&self, cache: &mut Cache) {
        self.remembered.iter().for_each(|(key, layout)| cache.insert_layout(key.clone(), layout.clone()));
    }
}

/// The houses of a bake whose plans leave the door to housegen.
struct DefaultDoors<'h> {
    houses: &'h [House],
    surroundings: Surroundings<'h>,
}

impl DoorChoice for DefaultDoors<'_> {
    type House = PackedLayout;

    fn walls(&self, house: usize) -> Vec<Edge> {
        let brief = self.surroundings.brief(&self.houses[house].site);
        if brief.plan.doors.is_empty() { layout::door_walls(brief) } else { Vec::new() }
    }

    fn try_door(&self, house: usize, wall: Edge) -> Option<PackedLayout> {
        self.surroundings.walkable_from(&self.houses[house].site, wall).map(packed)
    }
}

/// What every house of a bake is made for.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub kit: &'a Kit,
    pub terrain: Option<&'a HeightMap>,
    pub body: Shape,
}

impl Surroundings<'_> {
    fn brief(self, site: &Site) -> Brief<'_> {
        Brief::new(&site.plan, &site.blind, self.kit.scale())
    }

    /// A default door is settled here, since the streets are planned round it before any house is built.
    fn first_layout(self, site: &Site, faults: &mut Vec<Fault>) -> Option<Layout> {
        let layout = layout::arrange(self.brief(site), faults)?;
        if !site.plan.doors.is_empty() || self.is_walkable(site, &layout) {
            return Some(layout);
        }
        // Along one wall the doors are much alike, so each side gets its turn.
        let mut walls = layout::door_walls(self.brief(site));
        let mut turns = BTreeMap::<Side, usize>::new();
        let ranks = BTreeMap::from_iter(walls.iter().map(|&wall| {
            let turn = turns.entry(wall.side).or_default();
            *turn += 1;
            (wall, *turn)
        }));
        walls.sort_by_key(|wall| ranks[wall]);
        Some(walls.into_iter().take(MOST_DOORS).find_map(|wall| self.walkable_from(site, wall)).unwrap_or(layout))
    }

    fn walkable_from(self, site: &Site, door: Edge) -> Option<Layout> {
        let layout = layout::arrange(Brief { door: Some(door), ..self.brief(site) }, &mut Vec::new());
        layout.filter(|layout| self.is_walkable(site, layout))
    }

    fn is_walkable(self, site: &Site, layout: &Layout) -> bool {
        Builder { site, kit: self.kit, body: self.body }.rehearse(layout.clone()).is_none()
    }
}

/// Errors in `faults` are bad input. Those that come back with the cells are of houses that can be built but not reached.
pub fn lay_out(
    plans: Vec<Plan>,
    surroundings: Surroundings,
    earlier: &Cache,
    faults: &mut Vec<Fault>,
) -> (Cells, Vec<Fault>) {
    let Surroundings { kit, terrain, body } = surroundings;
    let sites = site::place(plans, kit, terrain, faults);
    let fit = Digest::default().bytes(kit.collision_digest()).shown(body).finish();
    let houses =
        parallel::with_faults(sites, faults, |site, faults| House::new(site, surroundings, &fit, earlier, faults));
    let mut houses: Vec<House> = houses.into_iter().flatten().collect();
    let mut unreached = Vec::new();
    if !fault::any_error(faults) {
        let doors = Vec::from_iter(houses.iter().map(|house| (&house.site, house.street_doors())));
        let access = site::find_access(&doors, kit, body, &DefaultDoors { houses: &houses, surroundings });
        for (house, access) in houses.iter_mut().zip(access) {
            house.site.frontage = access.frontage;
            access.moved.into_iter().for_each(|layout| house.packed = layout);
            unreached.extend(access.faults);
        }
    }
    let mut cells = Cells::new();
    houses.into_iter().for_each(|house| cells.entry(house.site.cell).or_default().push(house));
    faults.extend(cells.iter().filter_map(|(id, houses)| crowding(*id, houses)));
    (cells, unreached)
}

fn crowding(id: CellId, houses: &[House]) -> Option<Fault> {
    let rooms: usize = houses.iter().map(House::room_count).sum();
    let largest = houses.iter().max_by_key(|house| house.room_count()).filter(|_| rooms > RoomId::MOST)?;
    let message = format!("cell {id} has {rooms} rooms, and may have {}", RoomId::MOST);
    Some(
        Fault::new(Code::CrowdedCell, message, "move houses to other cells, or give them fewer storeys")
            .at(&largest.site.plan.source),
    )
}
