//! Turns drafts into plans that a bake will accept, by trying them on the bake's site, layout and walk stages.

use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::{Value, json};

use super::Settings;
use super::draft::{DraftWing, Fittings, HouseDraft, WantedParts};
use super::fittings::{chimney_candidates, sockets};
use crate::format::sidecar::HeightMap;
use crate::input::heightmap::{self, TownArea};
use crate::input::kit::Kit;
use crate::input::plan::{self, LayoutKind, Plan, Plans, Sides, Street, read};
use crate::runtime::Shape;
use crate::stages::encode::text::{number, with};
use crate::stages::layout::{self, Layout, LayoutInput};
use crate::stages::site::{self, DoorChoice, Site};
use crate::stages::walk::HouseBuilder;
use crate::support::fault::{Fault, any_error, collect_faults};
use crate::support::grid::{Edge, Square, Storey};
use crate::support::parallel;
use crate::support::parallel::lock;
use crate::support::sorted::SortedSet;

/// The most walls that are tried for a house's door, before the house is simplified.
const MAX_DOOR_TRIES: usize = 8;
/// The most squares that are tried for a house's chimney, before the house goes without one.
const MAX_CHIMNEY_TRIES: usize = 3;
/// A floor of more squares than this is tried with the layout `rows`. Dividing it into a dwelling would be slow, and
/// its doors and stairs fit in the same way in both layouts.
const MAX_DWELLING_SQUARES: usize = 400;

/// A house that has its door, and has been proved walkable.
pub struct FinishedHouse {
    /// The draft as it was built. It may have lost storeys or its cellar, if no stair fitted.
    pub draft: HouseDraft,
    pub plan: Value,
    /// The house's site, with the finished plan.
    site: Site,
    pub doors: Vec<Edge>,
}

/// The walls where a house's doors should go.
pub struct DoorWishes {
    /// The walls that may have the main door, best first.
    pub main: Vec<Edge>,
    /// The walls that should have a door too.
    pub others: Vec<Edge>,
}

/// Gives drafts their doors, chimneys and sockets, and drops the drafts that cannot be walked.
pub struct Finisher<'k> {
    kit: &'k Kit,
    layout: LayoutKind,
    body: Shape,
    terrain: Option<HeightMap>,
    /// The failed walk whose message sorts first. Choosing by message keeps the result independent of the threads.
    first_failure: Mutex<Option<Fault>>,
}

/// The height in metres from a door down to the ground outside it.
pub fn drop_to_ground(site: &Site, door: Edge, square_size: f64) -> f64 {
    f64::from(-site.ground(door.middle() * square_size as f32 + door.side.direction())).max(0.0)
}

pub fn parse(plans: &Value, faults: &mut Vec<Fault>) -> Plans {
    plan::parse("town", plans.to_string().as_bytes(), faults)
}

impl<'k> Finisher<'k> {
    /// `area` says which part of a GeoTIFF to read.
    pub fn new(kit: &'k Kit, settings: &Settings, area: &TownArea) -> Result<Self, Vec<Fault>> {
        let load =
            |path: &PathBuf| collect_faults(|faults| heightmap::load(path, area, &mut Default::default(), faults));
        let terrain = settings.heightmap.as_ref().map(load).transpose()?;
        Ok(Self { kit, layout: settings.layout, body: settings.body, terrain, first_failure: Mutex::default() })
    }

    /// The content of a plan file that holds these houses and streets.
    pub fn plan_file(&self, houses: Vec<Value>, streets: &[Value]) -> Value {
        let file = json!({ "format": read::FORMAT, "square": number(self.kit.size.square), "houses": houses });
        with(file, "streets", Some(streets).filter(|streets| !streets.is_empty()))
    }

    /// Finishes each draft, or gives `None` for a draft where no door works.
    ///
    /// `door_wishes` gives the walls for the doors of the draft that has an index. The ground is graded for the
    /// `streets`, as a bake will grade it.
    pub fn finish(
        &self,
        drafts: &[HouseDraft],
        streets: &[Value],
        door_wishes: impl Fn(usize, &Site) -> DoorWishes + Sync,
    ) -> Result<Vec<Option<FinishedHouse>>, Vec<Fault>> {
        let read_street =
            |street: &Value| collect_faults(|faults| Some(parse(&json!({ "streets": [street] }), faults).streets));
        let streets = streets.iter().map(read_street).collect::<Result<Vec<_>, _>>()?.concat();
        let mut kept = Vec::from_iter(0..drafts.len());
        // Dropping a house changes its neighbours' walls and the ways to their doors, so the rest are tried again.
        loop {
            let remaining = Vec::from_iter(kept.iter().map(|&index| &drafts[index]));
            let houses = self.finish_together(&remaining, &streets, &|index, site| door_wishes(kept[index], site))?;
            if houses.iter().all(Option::is_some) {
                let mut outcomes = Vec::from_iter(drafts.iter().map(|_| None));
                for (index, house) in kept.into_iter().zip(houses) {
                    outcomes[index] = house;
                }
                return Ok(outcomes);
            }
            kept = kept.into_iter().zip(houses).filter(|(_, house)| house.is_some()).map(|(index, _)| index).collect();
        }
    }

    /// Tries the drafts as one town. The result has `None` for each draft that must be dropped.
    fn finish_together(
        &self,
        drafts: &[&HouseDraft],
        streets: &[Street],
        door_wishes: &(impl Fn(usize, &Site) -> DoorWishes + Sync),
    ) -> Result<Vec<Option<FinishedHouse>>, Vec<Fault>> {
        // 1. Place the houses without doors, to learn their heights and which walls they share.
        let sites = collect_faults(|faults| {
            let bare = drafts.iter().map(|draft| draft.plan(&Fittings::default(), self.layout));
            let houses = bare.flat_map(|plan| parse(&plan, faults).houses).collect();
            Some(
                site::place(
                    Plans { houses, streets: streets.to_vec(), ..Plans::default() },
                    self.kit,
                    self.terrain.as_ref(),
                    faults,
                )
                .sites,
            )
        })?;

        // 2. Give each house the best door from which all its rooms can be reached.
        let candidates: Vec<DoorWishes> =
            parallel::map(sites.iter().enumerate(), |(index, site)| door_wishes(index, site));
        let finished: Vec<Option<FinishedHouse>> = parallel::map(0..sites.len(), |index| {
            self.with_best_door(drafts[index], &sites[index], &candidates[index])
        });
        if finished.iter().any(Option::is_none) {
            return Ok(finished);
        }
        let houses: Vec<FinishedHouse> = finished.into_iter().flatten().collect();

        // 3. Prove a way from open country to each door. A door that has none moves to another wall if it can.
        let doors = Vec::from_iter(houses.iter().map(|house| (&house.site, &house.doors[..])));
        let choice = OtherWalls { finisher: self, houses: &houses, sites: &sites, candidates: &candidates };
        let access = site::find_access(&doors, self.kit, self.body, &choice);
        let outcomes = houses.into_iter().zip(access);
        Ok(outcomes.map(|(house, access)| access.faults.is_empty().then(|| access.moved.unwrap_or(house))).collect())
    }

    /// Finishes a draft with the first main door that works, and simplifies the draft if none does.
    fn with_best_door(&self, draft: &HouseDraft, site: &Site, wishes: &DoorWishes) -> Option<FinishedHouse> {
        let input = LayoutInput::new(&site.plan, &site.blind, self.kit.scale());
        let with_main_door = |draft: &HouseDraft, door: Edge| {
            let mapped =
                Vec::from_iter([door].into_iter().chain(wishes.others.iter().copied().filter(|&other| other != door)));
            let mut lists = vec![layout::doors_for_large_building(input, mapped.clone()), mapped, vec![door]];
            lists.dedup();
            let double = draft.wanted.double_door.then(|| self.with_doors(draft, site, &lists[0], true)).flatten();
            double.or_else(|| lists.iter().find_map(|doors| self.with_doors(draft, site, doors, false)))
        };
        simplifications(draft)
            .iter()
            .find_map(|draft| wishes.main.iter().take(MAX_DOOR_TRIES).find_map(|&door| with_main_door(draft, door)))
    }

    /// Finishes a draft with the given doors, and any more that the parts of its ground floor need. It gets a chimney only if
    /// the hearth has a square to itself.
    fn with_doors(&self, draft: &HouseDraft, site: &Site, doors: &[Edge], is_double: bool) -> Option<FinishedHouse> {
        let sockets = sockets(draft.wanted, site, doors[0]);
        let chimneys = chimney_candidates(draft, doors[0]).into_iter().take(MAX_CHIMNEY_TRIES).map(Some);
        for chimney in chimneys.chain([None]) {
            let fittings = Fittings { doors: doors.to_vec(), is_double, chimney, sockets: sockets.clone() };
            let is_vast = chimney.is_none() && site.plan.massing.floor(0).len() > MAX_DWELLING_SQUARES;
            let trial_layout = if is_vast { LayoutKind::Rows } else { self.layout };
            let (plan, layout) = self.lay_out(&draft.plan(&fittings, trial_layout), &site.blind)?;
            if chimney.is_none_or(|square| has_room_for_hearth(&layout, square)) {
                let doors = layout.street_doors.clone();
                let written = draft.plan(&Fittings { doors: doors.clone(), ..fittings }, self.layout);
                let house =
                    FinishedHouse { draft: draft.clone(), plan: written, site: Site { plan, ..site.clone() }, doors };
                return self.is_walkable(&house.site, &layout).then_some(house);
            }
        }
        None
    }

    fn lay_out(&self, plan: &Value, blind: &SortedSet<Edge>) -> Option<(Plan, Layout)> {
        let mut faults = Vec::new();
        let mut plan = parse(plan, &mut faults).houses.pop()?;
        self.kit.programmes.resolve(&mut plan, &mut faults);
        if plan.doors.iter().flat_map(|door| door.leaves()).any(|leaf| blind.contains(&leaf)) {
            return None;
        }
        let layout = layout::arrange(LayoutInput::new(&plan, blind, self.kit.scale()), &mut faults)?;
        (!any_error(&faults)).then_some((plan, layout))
    }

    /// Whether the body can reach every room. One failure is kept, to explain a kit that suits no house at all.
    fn is_walkable(&self, site: &Site, layout: &Layout) -> bool {
        let builder = HouseBuilder { site, kit: self.kit, body: self.body };
        let Err(fault) = builder.walkable_layout(layout) else { return true };
        let mut first = lock(&self.first_failure);
        if first.as_ref().is_none_or(|first| fault.message < first.message) {
            *first = Some(Fault { source: None, ..fault });
        }
        false
    }

    /// The reason why some house could not be walked, or `None` if no walk has failed.
    pub fn failure(&self) -> Option<Fault> {
        lock(&self.first_failure).clone()
    }
}

/// Offers the site stage other walls for a door that no way leads to.
struct OtherWalls<'a> {
    finisher: &'a Finisher<'a>,
    houses: &'a [FinishedHouse],
    sites: &'a [Site],
    /// For each house, the walls that `plan` or `import` would like its door on.
    candidates: &'a [DoorWishes],
}

impl DoorChoice for OtherWalls<'_> {
    type House = FinishedHouse;

    /// The house's candidates, and then every other wall that can take a door.
    fn walls(&self, house: usize, _: Edge) -> Vec<Edge> {
        let site = &self.sites[house];
        let candidates = &self.candidates[house].main;
        let all = layout::door_walls(LayoutInput::new(&site.plan, &site.blind, self.finisher.kit.scale()));
        candidates.iter().copied().chain(all.into_iter().filter(|wall| !candidates.contains(wall))).collect()
    }

    fn try_doors(&self, house: usize, walls: &[Edge]) -> Option<FinishedHouse> {
        let finished = self.finisher.with_doors(&self.houses[house].draft, &self.sites[house], walls, false);
        finished.filter(|finished| finished.doors == walls)
    }
}

/// Whether a square of the ground floor has no stair on it, and no door or passage beside it.
fn has_room_for_hearth(layout: &Layout, square: Square) -> bool {
    let is_way = |&edge: &Edge| layout.floors[&0].boundary(edge).is_some_and(|boundary| boundary.is_way());
    layout.stair_at(0, square).is_none() && !square.edges().iter().any(is_way)
}

/// The versions of a draft to try, in order.
///
/// The first is the draft as it is, and the next has no attic. The next has its walled wings at one height, so that one
/// stair serves them all. The last has one storey and no cellar, so that it needs no stair. A draft that has its own plainer
/// versions is tried in those, in place of the last two.
fn simplifications(draft: &HouseDraft) -> Vec<HouseDraft> {
    let simplified = |storeys: Option<Storey>, cellar| {
        let wing = |&wing: &DraftWing| {
            let storeys = storeys.filter(|_| wing.lowest == 0 && wing.sides == Sides::Walls).unwrap_or(wing.storeys);
            DraftWing { storeys, has_attic: false, has_jetty: wing.has_jetty && storeys > 1, ..wing }
        };
        HouseDraft {
            wings: draft.wings.iter().map(wing).collect(),
            wanted: WantedParts { cellar, ..draft.wanted },
            ..draft.clone()
        }
    };
    let cellar = draft.wanted.cellar;
    let mut versions = vec![draft.clone(), simplified(None, cellar)];
    if draft.plainer.is_empty() {
        versions.extend([simplified(Some(draft.wings[0].storeys), cellar), simplified(Some(1), false)]);
    }
    let without_cellar = HouseDraft { wanted: WantedParts { cellar: false, ..draft.wanted }, ..draft.clone() };
    let plainer =
        [&draft.wings].into_iter().chain(&draft.plainer).skip(usize::from(!cellar || draft.plainer.is_empty()));
    versions.extend(plainer.map(|wings| HouseDraft { wings: wings.clone(), ..without_cellar.clone() }));
    versions.dedup_by(|a, b| a.wings == b.wings && a.wanted.cellar == b.wanted.cellar);
    versions
}
