//! Every building, room and portal of a baked folder.

use std::fmt;
use std::path::Path;

use glam::DVec3;
use serde::Serialize;

use crate::format::json::world::CellEntry;
use crate::format::sidecar::Bsp;
use crate::pipeline::store::{self, StoreError};
use crate::runtime::{self, World};
use crate::support::fault::count;
use crate::support::sorted::StableSort;

/// A baked folder's buildings, rooms and portals, in world coordinates. It prints as text, and serializes to JSON.
#[derive(Debug, Serialize)]
pub struct Listing {
    kit: String,
    cells: Vec<Cell>,
}

#[derive(Debug, Serialize)]
struct Cell {
    name: String,
    buildings: Vec<Building>,
}

#[derive(Debug, Serialize)]
struct Building {
    name: String,
    entrance: Position,
    boxes: usize,
    collision_bsp: TreeSize,
    rooms: Vec<Room>,
}

#[derive(Debug, Serialize)]
struct Room {
    id: Option<u16>,
    key: String,
    kind: String,
    storey: i32,
    bounds: [Position; 2],
    volume_bsp: TreeSize,
    collision_bsp: TreeSize,
    visible_rooms: usize,
    sees_outdoors: bool,
    portals: Vec<Portal>,
}

#[derive(Debug, Serialize)]
struct Portal {
    kind: &'static str,
    /// The id of the room that the portal leads to, or `None` if it leads outdoors.
    to: Option<u16>,
    center: Position,
    width: f64,
    height: f64,
}

/// The numbers of inner nodes and of leaves in a BSP tree.
#[derive(Debug, Serialize)]
struct TreeSize {
    splits: usize,
    leaves: usize,
}

/// A point in world coordinates, rounded to the millimetre.
#[derive(Debug, Serialize)]
struct Position([f64; 3]);

/// Rounds a length in metres to the millimetre. Adding zero turns a negative zero into a plain one.
fn round_to_millimetre(metres: f64) -> f64 {
    (metres * 1e3).round() / 1e3 + 0.0
}

impl From<DVec3> for Position {
    fn from(point: DVec3) -> Self {
        Self(point.to_array().map(round_to_millimetre))
    }
}

impl<Leaf> From<&Bsp<Leaf>> for TreeSize {
    fn from(tree: &Bsp<Leaf>) -> Self {
        Self { splits: tree.splits.len(), leaves: tree.leaves.len() }
    }
}

/// Lists a baked folder, by loading each cell's `rooms.bin` in turn.
pub fn list(folder: &Path) -> Result<Listing, StoreError> {
    let world_json = store::read_world(folder)?;
    let cell = |entry: &CellEntry| {
        let mut world = World::new();
        store::load_rooms(&mut world, folder, entry)?;
        Ok(Cell { name: entry.id.to_string(), buildings: world.buildings().map(building).collect() })
    };
    Ok(Listing {
        cells: world_json.cells.iter().map(cell).collect::<Result<_, StoreError>>()?,
        kit: world_json.kit.name,
    })
}

fn room_id(location: runtime::Location) -> Option<u16> {
    location.room().map(|room| room.0)
}

fn building(house: runtime::House) -> Building {
    let mut rooms: Vec<Room> = house.rooms().map(room).collect();
    rooms.stable_sort_by_key(|room| room.id);
    Building {
        name: house.name().to_owned(),
        entrance: house.entrance().into(),
        boxes: house.data().solids.len(),
        collision_bsp: (&house.data().shell).into(),
        rooms,
    }
}

fn room(room: runtime::Room) -> Room {
    Room {
        id: room_id(room.location()),
        key: room.key().to_owned(),
        kind: room.kind().to_owned(),
        storey: room.storey(),
        bounds: room.bounds().map(Position::from),
        volume_bsp: (&room.data().volume).into(),
        collision_bsp: (&room.data().collision).into(),
        visible_rooms: room.visible().count(),
        sees_outdoors: room.sees_outdoors(),
        portals: room.portals().map(portal).collect(),
    }
}

fn portal(portal: runtime::Portal) -> Portal {
    let kind = match portal {
        _ if portal.is_window => "window",
        _ if portal.is_open_side => "opening",
        _ if portal.door.is_some() => "door",
        // Only the opening of a stairwell faces up or down.
        _ if portal.outward.y.abs() > 0.5 => "stair",
        _ => "passage",
    };
    Portal {
        kind,
        to: room_id(portal.to),
        center: portal.center.into(),
        width: round_to_millimetre(portal.width),
        height: round_to_millimetre(portal.height),
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "kit {:?}, {}", self.kit, count(self.cells.len(), "cell"))?;
        for cell in &self.cells {
            writeln!(f, "cell {}: {}", cell.name, count(cell.buildings.len(), "building"))?;
            for Building { name, entrance, boxes, collision_bsp, rooms } in &cell.buildings {
                let total = count(rooms.len(), "room");
                let splits = collision_bsp.splits;
                writeln!(
                    f,
                    "  building {name:?}: {total}, {boxes} boxes in {splits} splits, entrance {:?}",
                    entrance.0
                )?;
                for room in rooms {
                    write!(f, "{room}")?;
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = |id: Option<u16>| id.map_or("outdoors".to_owned(), |id| format!("room {id}"));
        let [min, max] = &self.bounds;
        write!(
            f,
            "    {} {:?}: {} on storey {}, {:?} to {:?}",
            name(self.id),
            self.key,
            self.kind.escape_debug(),
            self.storey,
            min.0,
            max.0
        )?;
        writeln!(f, "; BSP splits: volume {}, collision {}", self.volume_bsp.splits, self.collision_bsp.splits)?;
        for Portal { kind, to, center, width, height } in &self.portals {
            writeln!(f, "      {kind} to {}, {width} x {height} m at {:?}", name(*to), center.0)?;
        }
        Ok(())
    }
}
