//! A cell in memory: its sidecar, with what queries need in world coordinates.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{DVec3, Vec3};

use super::doors::Leaf;
use super::lists::Lists;
use super::locate::RoomFinder;
use super::portals::PortalSpace;
use super::registry::Registry;
use super::space::{Bounds, Obstacle, Pose};
use super::{CellId, DoorId, Location, RoomId, sight};
use crate::format::sidecar::{self, Sidecar, Vistas};

pub struct Loaded {
    pub id: CellId,
    pub data: Sidecar,
    pub bounds: Bounds,
    /// These three are in the order of the sidecar's.
    pub houses: Vec<HouseSpace>,
    pub portals: Lists<PortalSpace>,
    pub leaves: Vec<Leaf>,
    /// Those in each room's portals.
    room_doors: Lists<usize>,
    /// The leaves that may not be at rest. It has room for them all.
    pub unsettled: Vec<usize>,
    pub finder: RoomFinder,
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

impl HouseSpace {
    /// The half-size along its own axes of a box round one that lies along the world's, for walking its trees.
    pub fn local_reach(&self, reach: DVec3) -> Vec3 {
        /// Metres. The trees are walked in `f32`.
        const ROUNDING: f64 = 0.005;
        (self.pose.axes.transpose().abs() * reach + ROUNDING).as_vec3()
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
        let mut portals =
            Lists::with_capacity(data.rooms.len(), data.rooms.iter().map(|room| room.portals.len()).sum());
        let mut room_doors = Lists::with_capacity(data.rooms.len(), 2 * data.doors.len());
        for (index, room) in data.rooms.iter().enumerate() {
            let house = &mut houses[usize::from(room.house)];
            house.rooms.push(index);
            portals.push(room.portals.iter().map(|portal| PortalSpace::new(&data, room, portal, house.pose)));
            room_doors.push(portals[index].iter().filter_map(|portal| portal.door));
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
        let (finder, unsettled) = (RoomFinder::new(&houses, &data.rooms), Vec::with_capacity(leaves.len()));
        Self {
            id,
            unsettled,
            room_doors,
            finder,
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

    pub fn location(&self, room: usize) -> Location {
        Location::of_room(self.id, RoomId::from_index(room))
    }

    pub fn door_id(&self, door: usize) -> DoorId {
        self.leaves[door].id
    }

    pub fn doors_of(&self, room: usize) -> &[usize] {
        &self.room_doors[room]
    }

    pub fn house_of(&self, room: usize) -> usize {
        self.data.rooms[room].house.into()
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
