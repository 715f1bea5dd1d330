//! Every house of a bake: placed, laid out, and joined to the street.

use std::sync::{Arc, OnceLock};

use crate::format::cell::CellId;
use crate::format::sidecar::{HeightMap, RoomId};
use crate::input::kit::Kit;
use crate::input::options::Lighting;
use crate::input::plan::{Landscape, Plans, Street};
use crate::pipeline::store::{Cache, PackedLayout};
use crate::runtime::Shape;
use crate::stages::layout::{self, Layout, LayoutInput};
use crate::stages::site::{self, DoorChoice, Placed, Site};
use crate::stages::walk::HouseBuilder;
use crate::support::digest::{Digest, pack};
use crate::support::fault::{self, Code, Fault};
use crate::support::grid::{Edge, Side};
use crate::support::parallel;
use crate::support::sorted::{SortedMap, StableSort};

/// A house that has been placed and laid out, and is ready to be assembled.
pub struct House {
    pub site: Site,
    /// The layout that assembly starts from. It is packed, since the layouts of a whole city would otherwise take more
    /// memory than the cells that are being baked.
    packed: PackedLayout,
    /// The key and the layout to save in the cache: the layout as it was before the streets could move its door. A
    /// layout that had faults is not cached, so that the next bake finds the faults again.
    cache_entry: Option<(String, PackedLayout)>,
    /// The packed layout that replaced the first one, if the body could not walk the first. It is set when the house's
    /// cell is assembled, or is taken from the cache.
    pub(super) revised: OnceLock<Arc<[u8]>>,
}

/// The houses of each cell.
pub type Cells = SortedMap<CellId, Vec<House>>;

/// A whole town, placed and laid out.
pub struct LaidOut {
    pub cells: Cells,
    pub streets: Vec<Street>,
    pub landscape: Landscape,
    /// The height map that the houses stand on, as graded.
    pub terrain: Option<HeightMap>,
    /// A digest of the height map before any grading.
    pub natural_terrain: Option<String>,
    /// The faults of a town that can be built: doors that cannot be reached, and streets that run through houses.
    pub faults: Vec<Fault>,
}

/// The most other walls that are tried for a default door, if the body cannot walk the house from the first wall.
const MAX_DOOR_TRIES: usize = 12;

fn packed(layout: Layout) -> PackedLayout {
    let bytes = pack(&layout).into();
    PackedLayout { rooms: layout.rooms.len(), street_doors: layout.street_doors, bytes }
}

fn unpack(bytes: &[u8]) -> Layout {
    postcard::from_bytes(bytes).expect("this same build packed it")
}

impl House {
    /// Lays out the house, or takes its layout from the `earlier` cache. `clearance_key` is a digest of the kit's
    /// collision boxes and of the body, which a layout depends on if it has been walked.
    fn new(
        site: Site,
        context: LayoutContext,
        clearance_key: &str,
        earlier: &Cache,
        faults: &mut Vec<Fault>,
    ) -> Option<Self> {
        let mut digest = Digest::default();
        digest.packed(&(&site.plan, &site.blind, context.kit.scale()));
        if context.walks_first(&site) {
            digest.bytes(clearance_key);
        }
        let key = digest.finish();
        let faults_before = faults.len();
        let packed = earlier.layout(&key).cloned().or_else(|| context.first_layout(&site, faults).map(packed))?;
        let cache_entry = (faults.len() == faults_before).then(|| (key, packed.clone()));
        Some(Self { site, packed, cache_entry, revised: OnceLock::new() })
    }

    /// The layout that the house is built with. It is final only once the house's cell has been assembled.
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

    pub fn add_layout_to(&self, cache: &mut Cache) {
        if let Some((key, layout)) = &self.cache_entry {
            cache.insert_layout(key.clone(), layout.clone());
        }
    }
}

/// Lets the site stage try other walls for the doors that a house's plan does not name.
struct DefaultDoors<'h> {
    houses: &'h [House],
    context: LayoutContext<'h>,
}

impl DoorChoice for DefaultDoors<'_> {
    type House = PackedLayout;

    fn walls(&self, house: usize, door: Edge) -> Vec<Edge> {
        let input = self.context.layout_input(&self.houses[house].site);
        if input.plan.door_on(door).is_none() { layout::door_walls(input) } else { Vec::new() }
    }

    fn try_doors(&self, house: usize, walls: &[Edge]) -> Option<PackedLayout> {
        let layout = self.context.walkable_from(&self.houses[house].site, walls);
        layout.filter(|layout| layout.street_doors == walls).map(packed)
    }
}

/// The kit, the ground and the body that every house of a bake must suit.
#[derive(Clone, Copy)]
pub struct LayoutContext<'a> {
    pub kit: &'a Kit,
    pub terrain: Option<&'a HeightMap>,
    pub body: Shape,
    pub light: Lighting,
}

impl LayoutContext<'_> {
    fn layout_input(self, site: &Site) -> LayoutInput<'_> {
        LayoutInput::new(&site.plan, &site.blind, self.kit.scale())
    }

    /// Whether a house must be walked as it is laid out, and not only when its cell is assembled. The ways to the doors
    /// and the light that falls from windows are planned before then, and another layout may move doors and windows.
    fn walks_first(self, site: &Site) -> bool {
        site.plan.doors.is_empty() || self.light != Lighting::None
    }

    /// Makes the layout that assembly starts from. If the house is [walked first](Self::walks_first), that is one
    /// which can be walked, where there is any. If its plan names no door, this also chooses one to walk it from.
    fn first_layout(self, site: &Site, faults: &mut Vec<Fault>) -> Option<Layout> {
        let layout = layout::arrange(self.layout_input(site), faults)?;
        let walkable = if self.walks_first(site) { self.walkable(site, &layout) } else { None };
        if walkable.is_some() || !site.plan.doors.is_empty() {
            return walkable.or(Some(layout));
        }
        // Doors on one side of a house are much alike, so the sides take turns: each side's first wall, then each
        // second.
        let mut walls = layout::door_walls(self.layout_input(site));
        let mut turns = SortedMap::<Side, usize>::new();
        let ranks = SortedMap::from_iter(walls.iter().map(|&wall| {
            let turn = turns.entry(wall.side).or_default();
            *turn += 1;
            (wall, *turn)
        }));
        walls.stable_sort_by_key(|wall| ranks[wall]);
        let with_main_door = |wall: Edge| {
            self.walkable_from(site, &layout::doors_for_large_building(self.layout_input(site), vec![wall]))
        };
        Some(walls.into_iter().take(MAX_DOOR_TRIES).find_map(with_main_door).unwrap_or(layout))
    }

    /// A layout with its street doors in the given walls, if the body can walk it.
    fn walkable_from(self, site: &Site, doors: &[Edge]) -> Option<Layout> {
        let layout = layout::arrange(LayoutInput { doors, ..self.layout_input(site) }, &mut Vec::new());
        self.walkable(site, &layout?)
    }

    fn walkable(self, site: &Site, layout: &Layout) -> Option<Layout> {
        HouseBuilder { site, kit: self.kit, body: self.body }.walkable_layout(layout).ok()
    }
}

/// Places every house, lays it out, and finds the way to its door.
///
/// An error in `faults` means bad input.
pub fn lay_out(plans: Plans, context: LayoutContext, earlier: &Cache, faults: &mut Vec<Fault>) -> LaidOut {
    let LayoutContext { kit, terrain, body, .. } = context;
    let natural_terrain = terrain.map(|map| Digest::default().bytes(map.to_bytes()).finish());
    let Placed { sites, streets, landscape, terrain } = site::place(plans, kit, terrain, faults);
    let clearance_key = Digest::default().bytes(kit.collision_digest()).shown(body).finish();
    let houses =
        parallel::with_faults(sites, faults, |site, faults| House::new(site, context, &clearance_key, earlier, faults));
    let mut houses: Vec<House> = houses.into_iter().flatten().collect();
    let mut unreached = Vec::new();
    if !fault::any_error(faults) {
        let doors = Vec::from_iter(houses.iter().map(|house| (&house.site, house.street_doors())));
        unreached =
            site::through_houses(&streets, &Vec::from_iter(doors.iter().map(|&(site, _)| site)), kit.size.square);
        let access = site::find_access(&doors, kit, body, &DefaultDoors { houses: &houses, context });
        for (house, access) in houses.iter_mut().zip(access) {
            house.site.frontage = access.frontage;
            if let Some(layout) = access.moved {
                house.packed = layout;
            }
            unreached.extend(access.faults);
        }
    }
    let mut cells = Cells::new();
    for house in houses {
        cells.entry(house.site.cell).or_default().push(house);
    }
    faults.extend(cells.iter().filter_map(|(id, houses)| crowded_cell_fault(*id, houses)));
    LaidOut { cells, streets, landscape, terrain, natural_terrain, faults: unreached }
}

/// A fault, if the cell has more rooms than there are room ids. It points at the house with the most rooms.
fn crowded_cell_fault(id: CellId, houses: &[House]) -> Option<Fault> {
    let rooms: usize = houses.iter().map(House::room_count).sum();
    if rooms <= RoomId::MAX_COUNT {
        return None;
    }
    let largest = houses.iter().max_by_key(|house| house.room_count())?;
    let message = format!("cell {id} has {rooms} rooms, and may have {}", RoomId::MAX_COUNT);
    let hint = "move houses to other cells, or give them fewer storeys";
    Some(Fault::new(Code::CrowdedCell, message, hint).at(&largest.site.plan.source))
}
