//! Plans the ground of a whole town.
//!
//! | module | job |
//! |---|---|
//! | `relief` | gives the ground's height anywhere |
//! | `lots` | holds each house's outlines, doors and hole |
//! | `ways` | holds the streets and paths, and paves the ground between streets and houses |
//! | `areas` | holds the plans' lawns, woods, car parks and waters |
//! | `paths`, `router` | join each door to a street or to other doors |
//! | `coverage` | chooses the tiles |
//! | `props` | places the plans' props, and then more by the kit's rules |
//! | `steps` | lays steps where a street is steep |

mod areas;
mod coverage;
mod lots;
mod paths;
mod props;
mod relief;
mod router;
mod steps;
mod ways;

use glam::{DVec3, Vec3Swizzles};

use super::plan::{Prop, Ring, StreetEdge, TILE_MARGIN, TilePlan, Unplaced, Way};
use crate::format::cell::CellId;
use crate::format::sidecar::HeightMap;
use crate::input::kit::Kit;
use crate::input::plan::{Landscape, Street};
use crate::runtime::Shape;
use crate::stages::site::{Envelope, Site};
use crate::support::geometry::{BucketGrid, Extent};
use crate::support::outdoors::Outline;
use crate::support::parallel;
use crate::support::sorted::SortedSet;
use crate::support::tolerance::{NAVMESH_CLEARANCE, PROP_CLEARANCE};
use areas::Areas;
use lots::Lot;
use relief::Relief;
use ways::Ways;

/// All that lies on a town's ground, found by its place.
pub struct GroundPlan {
    tiles: SortedSet<CellId>,
    relief: Relief,
    ways: Ways,
    areas: Areas,
    pavements: BucketGrid<Outline>,
    holes: BucketGrid<Vec<Ring>>,
    blocked: BucketGrid<Ring>,
    street_edges: BucketGrid<StreetEdge>,
    props: BucketGrid<Prop>,
    unplaced: BucketGrid<Unplaced>,
    body: Shape,
}

impl GroundPlan {
    /// Plans the ground round the sites, whose ways to their doors must have been found. `terrain` is the height map that
    /// they stand on.
    pub fn new(
        sites: &[&Site],
        streets: &[Street],
        landscape: &Landscape,
        terrain: Option<&HeightMap>,
        kit: &Kit,
        body: Shape,
    ) -> Self {
        let margin = body.radius() + f64::from(NAVMESH_CLEARANCE);
        let envelope = Envelope::new(kit, body);
        let lots: Vec<Lot> = parallel::map(sites, |site| Lot::new(site, kit, &envelope));
        let relief = Relief::new(terrain, &lots);

        let mut ways = Ways::of_streets(streets);
        let pavements = parallel::map(&lots, |lot| ways.pavements(lot));
        for path in paths::to_doors(&lots, &ways, &relief, margin) {
            ways.add(path);
        }
        let tiles = coverage::tiles(&lots, &ways);
        let areas = Areas::new(&landscape.areas);
        let setting =
            props::Setting { lots: &lots, ways: &ways, areas: &areas, relief: &relief, tiles: &tiles, kit, envelope };
        let (props, unplaced) = props::place(setting, landscape);

        let mut plan = Self {
            tiles,
            relief,
            ways,
            areas,
            unplaced: BucketGrid::default(),
            pavements: BucketGrid::default(),
            holes: BucketGrid::default(),
            blocked: BucketGrid::default(),
            street_edges: BucketGrid::default(),
            props: BucketGrid::default(),
            body,
        };
        for pavement in pavements.into_iter().flatten() {
            plan.pavements.add(pavement.extent(), pavement);
        }
        for prop in unplaced {
            plan.unplaced.add(Extent::around([prop.at.xz()]), prop);
        }
        for lot in lots {
            plan.add_house(lot, kit, margin);
        }
        for prop in props {
            plan.add_prop(prop, kit);
        }
        plan
    }

    fn block(&mut self, ring: Ring) {
        self.blocked.add(Extent::around(ring.iter().copied()), ring);
    }

    fn add_house(&mut self, lot: Lot, kit: &Kit, margin: f64) {
        // A house with no cellar needs no hole if its floor lies over the ground.
        if lot.site.plan.cellar || kit.size.plinth <= 0.0 || self.relief.is_between_houses() {
            self.holes.add(lot.bounds, lot.hole(kit.size.square));
        }
        for wall in &lot.exterior.walls {
            self.block(wall.grown(margin).corners().to_vec());
        }
        for door in lot.exterior.doors {
            self.block(door.blocked);
            let edge = StreetEdge { house: lot.site.plan.name.clone(), ends: door.street_edge };
            self.street_edges.add(Extent::around([edge.ends[0].xz()]), edge);
        }
    }

    fn add_prop(&mut self, prop: Prop, kit: &Kit) {
        let margin = self.body.radius() + PROP_CLEARANCE;
        let head = self.body.height() as f32 + NAVMESH_CLEARANCE;
        for solid in prop.boxes(&kit.outdoors.members[prop.member]).filter(|solid| solid.min.y < head) {
            self.block(
                prop.stand.corners([solid.min.xz().as_dvec2() - margin, solid.max.xz().as_dvec2() + margin]).into(),
            );
        }
        self.props.add(Extent::around([prop.stand.origin]), prop);
    }

    /// The ids of the tiles, in order.
    pub fn tiles(&self) -> impl Iterator<Item = CellId> {
        self.tiles.iter().copied()
    }

    pub fn props(&self) -> impl Iterator<Item = &Prop> {
        self.props.iter()
    }

    /// Every street, square and path.
    pub fn ways(&self) -> &[Way] {
        self.ways.all()
    }

    pub fn tile(&self, id: CellId) -> TilePlan {
        let reach = Extent::of_cell(id).grown(TILE_MARGIN);
        let is_on_tile = |point: DVec3| CellId::at(point) == Some(id);
        let props = self.props.within(reach).filter(|prop| is_on_tile(prop.stand.origin.extend(0.0).xzy()));
        let ways = self.ways.parts_within(reach);
        TilePlan {
            id,
            heights: self.relief.of_tile(id),
            treads: steps::treads(&ways, &self.relief, id),
            ways,
            areas: self.areas.covers_within(reach),
            unplaced: self.unplaced.within(reach).filter(|prop| is_on_tile(prop.at)).cloned().collect(),
            pavements: self.pavements.within(reach).cloned().collect(),
            holes: self.holes.within(reach).cloned().collect(),
            blocked: self.blocked.within(reach).cloned().collect(),
            street_edges: self.street_edges.within(reach).filter(|edge| is_on_tile(edge.ends[0])).cloned().collect(),
            props: props.cloned().collect(),
            body: self.body,
        }
    }
}
