//! What hangs on the walls: a lantern at each street door, a sconce in each room, and the plan's sockets.

use glam::Vec3;

use super::assembler::Assembler;
use super::roof::Roofscape;
use super::sockets::{LAMPLIGHT, LIGHT, numbered};
use super::walls::Walls;
use super::{Fixture, GridPlace, Owner, Placement};
use crate::format::shapes::Frame;
use crate::input::kit::{Choice, Height, Kind, Query};
use crate::stages::layout::{Room, RoomIndex};
use crate::support::fault::{Code, Fault};
use crate::support::grid::Edge;
use crate::support::rng::Purpose;

/// A lantern's height on a wall that has no socket for one, in metres. It is over a body's head.
pub const LANTERN_HEIGHT: f32 = 2.3;
/// A sconce's height on a wall that has no socket for one, in metres. It is over a body's head.
const SCONCE_HEIGHT: f32 = 2.05;
/// A prop's height on a wall that has no socket for one, in metres. It is over a body's head.
pub const PROP_HEIGHT: f32 = 2.55;
/// The distance from a door or a window to the lamp beside it or above it, in metres.
pub const BESIDE_OPENING: f32 = 0.22;
/// The least distance from a fixture up to the ceiling, in metres.
const UNDER_CEILING: f32 = 0.25;

/// Where a fixture hangs.
struct Mount {
    at: GridPlace,
    /// The fixture's position, in the wall's frame.
    point: Vec3,
    /// The room that the fixture faces, or `None` outdoors.
    room: Option<RoomIndex>,
}

/// The position of a wall's socket for this kind of fixture, if it has one.
fn socket_on(wall: Choice, kind: &str) -> Option<Vec3> {
    wall.member.spec.socket(kind).map(|socket| socket.at * wall.scale)
}

impl<'k> Assembler<'_, 'k> {
    pub fn fixtures(&mut self, walls: &Walls<'k>, roofscape: &Roofscape) {
        for &door in self.layout.street_doors.iter().chain(&self.layout.porch_doors) {
            self.lantern(door, walls);
        }
        for (index, room) in self.layout.rooms.iter().enumerate() {
            self.sconce(RoomIndex(index), room, walls);
        }
        for index in 0..self.plan.sockets.len() {
            self.prop(index, walls, roofscape);
        }
    }

    fn highest_mount(&self) -> f32 {
        self.size.wall_height(Height::Short) - UNDER_CEILING
    }

    /// Hangs a lantern beside a street door. Returns `None` if none was hung.
    fn lantern(&mut self, door: Edge, walls: &Walls<'k>) -> Option<()> {
        let at = GridPlace::edge(0, door);
        let wall = walls.get(0, door)?;
        let beside =
            Vec3::new(wall.opening()?.width / 2.0 + BESIDE_OPENING, LANTERN_HEIGHT.min(self.highest_mount()), 0.0);
        let to_door =
            self.edge_frame(0, door).turn_back(self.door_frame(door).origin - self.edge_frame(0, door).origin);
        let point = socket_on(wall, "lantern").unwrap_or(beside) + to_door;
        let fixture = self.hang(Query::on(Kind::Lantern, 0), Mount { at, point, room: None })?;
        self.out.fixtures.push(fixture);
        Some(())
    }

    /// Hangs a sconce on the room's most suitable wall. Returns `None` if none was hung.
    fn sconce(&mut self, index: RoomIndex, room: &Room, walls: &Walls<'k>) -> Option<()> {
        let edges = room.squares.iter().flat_map(|square| square.edges());
        let unfitness = |at: GridPlace, wall: Choice| {
            let on_stair = self.layout.stair_at(room.storey, at.square).is_some();
            let is_forced = self.forced_at(at).any(|(_, member)| member.spec.serves_as(Kind::Sconce));
            // A sconce avoids a chimney's square, because a hearth there needs its wall up to the ceiling.
            let is_over_hearth = self.plan.inside.is_furnished && self.plan.chimneys.contains(&at.square);
            let is_low =
                self.massing.is_attic(room.storey, at.square) && !self.underside(room.storey, at.square).is_empty();
            let is_eave = is_low && at.as_edge().is_some_and(|edge| self.massing.is_eave(room.storey, edge));
            (!is_forced, is_eave, on_stair, is_low, is_over_hearth, wall.member.spec.kind != Kind::Wall)
        };
        let places = edges.filter_map(|edge| Some((GridPlace::edge(room.storey, edge), walls.get(room.storey, edge)?)));
        let places: Vec<_> = places.map(|(at, wall)| (unfitness(at, wall), at, wall)).collect();
        let least_unfitness = places.iter().map(|&(unfitness, ..)| unfitness).min()?;
        let fittest = places.into_iter().filter(|&(unfitness, ..)| unfitness == least_unfitness);
        let (_, at, wall) = fittest.min_by_key(|(_, at, _)| self.plan.seed.rank(Purpose::Sconce, at.spot()))?;
        let opening_top =
            wall.opening().map(|opening| opening.height).or(wall.member.spec.window.map(|window| window.max.y));
        let height = opening_top.map_or(SCONCE_HEIGHT, |top| top + BESIDE_OPENING).min(self.highest_mount());
        let point = socket_on(wall, "sconce").unwrap_or(Vec3::new(0.0, height, -wall.member.face * wall.scale.z));
        let fixture = self.hang(Query::on(Kind::Sconce, room.storey), Mount { at, point, room: Some(index) })?;
        // The key names the room, so that it stays the same when the sconce moves to another wall.
        let key = GridPlace::square(room.storey, room.anchor).key(&self.plan.name, "sconce");
        self.out.fixtures.push(Fixture { key, ..fixture });
        Some(())
    }

    /// Hangs a prop for the plan's socket with this index. Returns `None` if none was hung.
    fn prop(&mut self, index: usize, walls: &Walls<'k>, roofscape: &Roofscape) -> Option<()> {
        let sockets = &self.plan.sockets;
        let socket = &sockets[index];
        if self.site.blind.contains(&socket.edge) {
            return None;
        }
        let at = GridPlace::edge(socket.storey, socket.edge);
        let wall = walls.get(socket.storey, socket.edge)?;
        let on_same_wall = |range: std::ops::Range<usize>| {
            sockets[range].iter().filter(|other| GridPlace::edge(other.storey, other.edge) == at)
        };
        let slot = on_same_wall(0..index).count();
        let slots = on_same_wall(0..sockets.len()).count();
        // Props are spread along the wall. Beside a door, they keep to the half that has no lantern.
        let half = self.size.square / 2.0;
        let end = wall.opening().map_or(half, |opening| -opening.width / 2.0);
        let x = -half + (end + half) * (slot as f32 + 0.5) / slots as f32;
        let earlier = on_same_wall(0..index).filter(|other| other.kind == socket.kind).count();
        let point = socket_on(wall, &socket.kind).filter(|_| earlier == 0);
        let point = point.unwrap_or(Vec3::new(x, PROP_HEIGHT.min(self.highest_mount()), 0.0));

        let frame = self.edge_frame(socket.storey, socket.edge);
        if roofscape.crosses(socket.storey, frame, point.y)
            || !self.is_under_lining(socket.storey, socket.edge.square, frame.to_outer(point))
        {
            let message = format!("the {} on {} is under a roof, and is left empty", socket.kind, socket.edge);
            self.faults.push(
                Fault::new(Code::BlindSocket, message, "put it on another wall, or a storey higher").at(&socket.source),
            );
            return None;
        }
        let query = Query { fits: Some(&socket.kind), ..Query::on(Kind::Prop, socket.storey) };
        let fixture = self.hang(query, Mount { at, point, room: None })?;
        let key = numbered(at.key(&self.plan.name, &format!("socket.{}", socket.kind)), earlier);
        self.out.fixtures.push(Fixture { key, is_socket: true, extras: socket.extras.clone(), ..fixture });
        Some(())
    }

    /// Places a member for `query` on a mount, and returns its fixture for the caller to list.
    fn hang(&mut self, query: Query, Mount { at, point, room }: Mount) -> Option<Fixture> {
        let choice = self.pick(query, at)?;
        let wall = self.edge_frame(at.storey, Edge { square: at.square, side: at.side? });
        let frame = wall.then(Frame::new(point, if room.is_some() { 180.0 } else { 0.0 }));
        let placement = Placement::new(choice, at, frame, room.map_or(Owner::Shell, Owner::Room));
        if self.is_removed(&placement) {
            return None;
        }
        self.put(placement);

        let flame = choice.member.spec.socket(LIGHT);
        let is_lamp = flame.is_some() || query.kind.is_lamp() || query.fits == Some("lamp");
        let position = if is_lamp { flame.map_or(choice.member.bounds.center(), |flame| flame.at) } else { Vec3::ZERO };
        let kind = query.fits.map_or(query.kind.to_string(), str::to_owned);
        Some(Fixture {
            key: at.key(&self.plan.name, &kind),
            kind,
            position: frame.to_outer(position),
            facing: frame.turn(Vec3::Z),
            room,
            light: is_lamp.then(|| flame.and_then(|flame| flame.color).unwrap_or(LAMPLIGHT)),
            is_socket: false,
            extras: None,
        })
    }
}
