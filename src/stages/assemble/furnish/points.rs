//! Puts a furnished room into the assembly, with its gameplay points.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floor::Floor;
use super::piece::Piece;
use crate::format::sidecar::SpotKind;
use crate::format::words::Word;
use crate::input::plan::RoomKind;
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::sockets::{is_numbered, numbered};
use crate::stages::assemble::{At, Owner, Point, Role, Solid};
use crate::support::fault::{Code, Fault};
use crate::support::geometry::Patch;

/// Metres, for a piece with no socket to say so: no seat or mattress is higher.
const SEAT_HEIGHT: f32 = 0.48;

impl<'k> Assembler<'_, 'k> {
    pub(super) fn install(&mut self, floor: Floor<'k>) {
        let (index, room) = (floor.room, &self.layout.rooms[floor.room.0]);
        let on_floor = |point: Vec2| Vec3::new(point.x, floor.height, point.y);
        let calm = floor.walk.clone().without(floor.sweeps.iter().copied()).tidied();
        let roominess = |patch: &&Patch| (patch.size().min_element() * patch.size().element_product()).to_bits();
        if let Some(widest) = calm.0.iter().max_by_key(roominess).or(floor.walk.0.iter().max_by_key(roominess)) {
            self.out.stands[index.0] = on_floor(widest.middle());
        }
        let stand = self.out.stands[index.0];
        let facing = floor.way_out.and_then(|way| (way - stand).with_y(0.0).try_normalize()).unwrap_or(Vec3::Z);
        if self.plan.inside.is_furnished {
            let key = At::square(room.storey, room.anchor).key(&self.plan.name, "spawn");
            self.out.points.push(Point { key, kind: SpotKind::Spawn, room: index, position: stand, facing, stand });
        }

        if self.plan.inside.is_furnished
            && room.kind == RoomKind::Bedroom
            && floor.pieces.iter().flat_map(points_of).all(|(kind, _)| kind != SpotKind::Bed)
        {
            let (message, hint) =
                ("a bedroom has no room for a bed", "draw it larger or move its door, or give the kit a narrower bed");
            self.faults.push(Fault { places: vec![self.site.place(stand)], ..Fault::new(Code::NoBed, message, hint) });
        }
        let first = self.out.points.len();
        let mut is_gone: Vec<bool> = Vec::new();
        for piece in &floor.pieces {
            // What stood on a piece goes with it.
            let has_fallen = piece.stands_on.is_some_and(|host| is_gone[host]);
            if *is_gone.push_mut(self.is_removed(&piece.placement) || has_fallen) {
                continue;
            }
            let surface = piece.placement.member.surface();
            self.out.solids.extend(piece.solids(floor.unclimbable).map(|shape| Solid {
                shape,
                surface,
                role: Role::Furniture,
            }));
            self.show(piece.placement.clone().owned_by(Owner::Room(index)));
            for (kind, position) in points_of(piece) {
                let key = At { side: None, ..piece.at() }.key(&self.plan.name, &kind.to_string());
                let earlier = self.out.points[first..].iter().filter(|other| is_numbered(&other.key, &key)).count();
                let facing = piece.placement.frame.turn(Vec3::Z);
                let before = if kind == SpotKind::Loot { piece.stance.reach(1.0, 0.0).center() } else { position };
                let stand = floor.walk.nearest(before.xz()).map_or(stand, on_floor);
                self.out.points.push(Point { key: numbered(key, earlier), kind, room: index, position, facing, stand });
            }
        }
    }
}

/// Those of its sockets, and the one that its rule gives it if it has no such socket.
fn points_of(piece: &Piece) -> Vec<(SpotKind, Vec3)> {
    let sockets = piece.placement.member.spec.sockets.iter();
    let sockets = sockets
        .filter_map(|own| Some((SpotKind::spelt(&own.kind)?, piece.placement.transform().transform_point3(own.at))));
    let mut points: Vec<_> = sockets.collect();
    if let Some(kind) =
        piece.stance.rule.and_then(|rule| rule.point).filter(|kind| points.iter().all(|(own, _)| own != kind))
    {
        let height = if kind == SpotKind::Loot {
            piece.stance.size.y.min(2.0 * SEAT_HEIGHT)
        } else {
            piece.stance.size.y.min(SEAT_HEIGHT)
        };
        points.push((kind, piece.stance.berth.origin + Vec3::Y * height));
    }
    points
}
