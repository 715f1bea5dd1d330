//! A cell in memory: its sidecar, with what queries need in world coordinates.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{DVec2, DVec3};

use super::doors::Leaf;
use super::floor_grid::FloorGrid;
use super::registry::Registry;
use super::space::{Bounds, Obstacle, Pose};
use super::{CellId, Door, DoorId, Location, RoomId, sight};
use crate::sidecar::{self, Bsp, Flags, Sidecar, Vistas};

pub struct Loaded {
    pub id: CellId,
    pub data: Sidecar,
    pub bounds: Bounds,
    /// These three are in the order of the sidecar's.
    pub houses: Vec<HouseSpace>,
    pub portals: Vec<Vec<PortalSpace>>,
    pub leaves: Vec<Leaf>,
    /// The leaves that may not be at rest. It has room for them all.
    pub unsettled: Vec<usize>,
    /// For each house.
    pub floor_grids: Vec<FloorGrid>,
    pub registry: Registry,
    /// Taken out of the sidecar.
    pub vistas: Vistas,
    /// Each room's, as indices into the vistas'.
    pub pieces: Vec<Range<usize>>,
    /// How many pieces the cells before this one have.
    pub first_piece: usize,
}

pub struct HouseSpace {
    pub pose: Pose,
    pub bounds: Bounds,
    pub solids: Vec<Obstacle>,
    /// Indices into the cell's.
    pub rooms: Vec<usize>,
    pub doors: Vec<usize>,
}

/// Where a portal leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beyond {
    Outdoors,
    Room(usize),
    /// A room that the file does not have.
    Nowhere,
}

#[derive(Debug)]
pub struct PortalSpace {
    pub corners: [DVec3; 4],
    /// Out of the room.
    pub outward: DVec3,
    pub bounds: Bounds,
    pub beyond: Beyond,
    pub door: Option<usize>,
    pub is_window: bool,
    pub gate: DVec2,
    pub path: Vec<DVec3>,
}

impl PortalSpace {
    pub fn center(&self) -> DVec3 {
        self.corners[0].midpoint(self.corners[2])
    }

    /// A stair well, which is crossed upward or downward.
    pub fn is_level(&self) -> bool {
        self.outward.y.abs() > 0.5
    }
}

impl HouseSpace {
    /// Visits the index of each solid in `tree` that a box of half-size `reach` may touch on its way.
    /// Some are visited twice.
    pub fn solids_along(
        &self,
        tree: &Bsp<Vec<u32>>,
        [from, to]: [DVec3; 2],
        reach: DVec3,
        mut visit: impl FnMut(usize),
    ) {
        /// Metres. The trees are walked in `f32`.
        const ROUNDING: f64 = 0.005;
        let reach = (self.pose.axes.transpose().abs() * reach + ROUNDING).as_vec3();
        let mut visit_leaf = |leaf: &Vec<u32>| leaf.iter().for_each(|&solid| visit(solid as usize));
        tree.along(self.pose.to_local(from), self.pose.to_local(to), reach, &mut visit_leaf);
    }
}

impl Loaded {
    /// `data` has been validated.
    pub fn new(mut data: Sidecar) -> Self {
        let id = data.head.cell;
        let place = |house: &sidecar::House| {
            let pose = Pose::at(id.origin()).then(house.frame);
            let solids = house.solids.iter().map(|solid| pose.obstacle(solid.shape)).collect();
            HouseSpace { pose, bounds: pose.bounds(house.bounds), solids, rooms: Vec::new(), doors: Vec::new() }
        };
        let mut houses: Vec<HouseSpace> = data.houses.iter().map(place).collect();
        let mut portals = Vec::new();
        for (index, room) in data.rooms.iter().enumerate() {
            let house = &mut houses[usize::from(room.house)];
            house.rooms.push(index);
            portals.push(room.portals.iter().map(|portal| place_portal(&data, room, portal, house.pose)).collect());
        }
        let (mut leaves, locks) = (Vec::new(), BTreeSet::from_iter(data.locks.iter().copied()));
        for (index, door) in data.doors.iter().enumerate() {
            let house = &mut houses[usize::from(door.house)];
            house.doors.push(index);
            leaves.push(Leaf::new(door, id, house.pose, locks.contains(&(index as u32))));
        }
        let bounds = houses.iter().fold(Bounds::EMPTY, |bounds, house| bounds.union(house.bounds));
        let vistas = data.vistas.take().unwrap_or_else(|| sight::from_portals(&data));
        let start = |room: usize| vistas.pieces.partition_point(|piece| piece.room.index() < room);
        let pieces = (0..data.rooms.len()).map(|room| start(room)..start(room + 1)).collect();
        let registry = Registry::new(&data, &portals);
        let grid = |house: &HouseSpace| {
            FloorGrid::new(&Vec::from_iter(house.rooms.iter().map(|&room| (room, data.rooms[room].bounds))))
        };
        let (floor_grids, unsettled) = (houses.iter().map(grid).collect(), Vec::with_capacity(leaves.len()));
        Self {
            id,
            unsettled,
            floor_grids,
            registry,
            data,
            bounds,
            houses,
            portals,
            leaves,
            vistas,
            pieces,
            first_piece: 0,
        }
    }

    pub fn door(&self, index: usize) -> Door<'_> {
        Door { cell: self, index }
    }

    pub fn location(&self, room: usize) -> Location {
        Location::of_room(self.id, RoomId::from_index(room))
    }

    pub fn door_id(&self, door: usize) -> DoorId {
        self.leaves[door].id
    }

    pub fn house_of(&self, room: usize) -> usize {
        self.data.rooms[room].house.into()
    }

    pub fn holds(&self, room: usize, point: DVec3) -> bool {
        self.data.rooms[room].holds(self.houses[self.house_of(room)].pose.to_local(point))
    }

    /// A house's portals to the outdoors, each with the room inside it.
    pub fn entries(&self, house: usize) -> impl Iterator<Item = (usize, &PortalSpace)> {
        let entries = self.data.houses[house].entries.iter().filter(|entry| entry.room != RoomId::OUTDOORS);
        entries.map(|entry| (entry.room.index(), &self.portals[entry.room.index()][usize::from(entry.portal)]))
    }

    pub fn surface(&self, house: usize, solid: usize) -> &str {
        let house = &self.data.houses[house];
        &house.surfaces[usize::from(house.solids[solid].surface)]
    }
}

fn place_portal(data: &Sidecar, room: &sidecar::Room, portal: &sidecar::Portal, pose: Pose) -> PortalSpace {
    let polygon = &room.polygons[usize::from(portal.polygon)];
    let corners = polygon.corners.map(|corner| pose.to_world(corner));
    let front = pose.axes * polygon.plane.normal.as_dvec3();
    PortalSpace {
        corners,
        outward: if portal.flags.has(Flags::SIDE) { -front } else { front },
        bounds: Bounds::around(corners),
        beyond: match portal.other_room {
            RoomId::OUTDOORS => Beyond::Outdoors,
            other => data.room(other).map_or(Beyond::Nowhere, |_| Beyond::Room(other.index())),
        },
        door: portal.door.map(|door| door as usize),
        is_window: portal.flags.has(Flags::SIGHT_ONLY),
        gate: portal.gate.as_dvec2(),
        path: portal.path.iter().map(|&point| pose.to_world(point)).collect(),
    }
}
