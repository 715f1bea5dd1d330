//! Puts a room's stand, its furniture and its gameplay points into the assembly.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::piece::FurniturePiece;
use super::room_floor::RoomFloor;
use crate::format::sidecar::SpotKind;
use crate::format::words::Word;
use crate::input::plan::RoomKind;
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::sockets::{is_numbered, numbered};
use crate::stages::assemble::{GameplayPoint, GridPlace, Solid, SolidRole};
use crate::stages::layout::Room;
use crate::support::fault::{Code, Fault};
use crate::support::geometry::Patch;
use crate::support::grid::{Edge, Square};

/// The greatest height of a seat or bed point on a piece that has no socket for it, in metres.
const SEAT_HEIGHT: f32 = 0.48;

/// A body that takes loot stands as near as it can to the middle of the piece and this much floor before it, in metres.
const LOOT_APPROACH: f32 = 1.0;

impl<'k> Assembler<'_, 'k> {
    /// The room's emptiest square: off the stairs if possible, and then out of the swing of the doors that were built.
    pub(super) fn clear_square(&self, room: &Room) -> Square {
        let is_built = |door: Edge| !self.out.unbuilt.contains(&GridPlace::edge(room.storey, door.shared()));
        let taken = |&square: &Square| {
            let is_swept = self.layout.floors[&room.storey].doors_into(square).any(is_built);
            (self.layout.stair_at(room.storey, square).is_some(), is_swept)
        };
        room.squares.iter().copied().min_by_key(taken).unwrap_or(room.anchor)
    }

    /// Adds a room's furniture, its collision and its gameplay points to the assembly.
    pub(super) fn install(&mut self, floor: RoomFloor<'k>) {
        let index = floor.room;
        let room = &self.layout.rooms[floor.room.0];
        let on_floor = |point: Vec2| Vec3::new(point.x, floor.height, point.y);
        let out_of_sweeps = floor.walkable.clone().without(floor.sweeps.iter().copied()).normalized();
        let roominess = |patch: &&Patch| (patch.size().min_element() * patch.size().element_product()).to_bits();
        if let Some(widest) =
            out_of_sweeps.0.iter().max_by_key(roominess).or(floor.walkable.0.iter().max_by_key(roominess))
        {
            self.out.stands[index.0] = on_floor(widest.middle());
        }
        let stand = self.out.stands[index.0];
        let facing = floor.exit.and_then(|exit| (exit - stand).with_y(0.0).try_normalize()).unwrap_or(Vec3::Z);
        if self.plan.inside.is_furnished {
            let key = GridPlace::square(room.storey, room.anchor).key(&self.plan.name, "spawn");
            self.out.points.push(GameplayPoint {
                key,
                kind: SpotKind::Spawn,
                room: index,
                position: stand,
                facing,
                stand,
            });
        }

        if self.plan.inside.is_furnished
            && room.kind == RoomKind::Bedroom
            && floor.pieces.iter().flat_map(points_of).all(|(kind, _)| kind != SpotKind::Bed)
        {
            let message = "a bedroom has no room for a bed";
            let hint = "draw it larger or move its door, or give the kit a narrower bed";
            self.faults.push(Fault { places: vec![self.site.place(stand)], ..Fault::new(Code::NoBed, message, hint) });
        }
        let first_point = self.out.points.len();
        let mut is_gone: Vec<bool> = Vec::new();
        for piece in &floor.pieces {
            // When the plan removes a piece, whatever stood on that piece is removed too.
            let has_lost_host = piece.stands_on.is_some_and(|host| is_gone[host]);
            let is_removed = self.is_removed(&piece.placement) || has_lost_host;
            is_gone.push(is_removed);
            if is_removed {
                continue;
            }
            let surface = piece.placement.member.surface();
            self.out.solids.extend(piece.solids(floor.min_collision_height).map(|shape| Solid {
                shape,
                surface,
                role: SolidRole::Furniture,
            }));
            self.show(piece.placement.clone().owned_by(self.owner(index)));
            for (kind, position) in points_of(piece) {
                let key = GridPlace { side: None, ..piece.at() }.key(&self.plan.name, &kind.to_string());
                let earlier =
                    self.out.points[first_point..].iter().filter(|other| is_numbered(&other.key, &key)).count();
                let facing = piece.placement.frame.turn(Vec3::Z);
                let wanted_stand =
                    if kind == SpotKind::Loot { piece.footprint.reach(LOOT_APPROACH, 0.0).center() } else { position };
                let stand = floor.walkable.nearest(wanted_stand.xz()).map_or(stand, on_floor);
                self.out.points.push(GameplayPoint {
                    key: numbered(key, earlier),
                    kind,
                    room: index,
                    position,
                    facing,
                    stand,
                });
            }
        }
    }
}

/// A piece's gameplay points: those of its sockets, and its rule's `point` if no socket has that kind.
fn points_of(piece: &FurniturePiece) -> Vec<(SpotKind, Vec3)> {
    let mut points = Vec::new();
    for socket in &piece.placement.member.spec.sockets {
        if let Some(kind) = SpotKind::spelt(&socket.kind) {
            points.push((kind, piece.placement.transform().transform_point3(socket.at)));
        }
    }
    if let Some(kind) = piece.footprint.rule.and_then(|rule| rule.point)
        && points.iter().all(|&(socket_kind, _)| socket_kind != kind)
    {
        let max_height = if kind == SpotKind::Loot { 2.0 * SEAT_HEIGHT } else { SEAT_HEIGHT };
        let height = piece.footprint.size.y.min(max_height);
        points.push((kind, piece.footprint.frame.origin + Vec3::Y * height));
    }
    points
}
