//! Shutters, vines, balconies and the like, hung on outer walls by tag and chance.

use super::assembler::Assembler;
use super::footings::MIN_FOOTING_DEPTH;
use super::roof::Roofscape;
use super::walls::Walls;
use super::{GridPlace, Owner, Placement};
use crate::format::shapes::Aabb;
use crate::input::kit::{Choice, Height, Kind, Member, Query};
use crate::support::grid::Edge;
use crate::support::tolerance::PROBE;

/// A decoration that starts above this height is over a passer-by's head, in metres.
const HEAD_HEIGHT: f32 = 2.1;
/// A decoration that stands out from its wall by no more than this is not in a passer-by's way, in metres.
const MAX_FLAT_DEPTH: f32 = 0.3;

impl<'k> Assembler<'_, 'k> {
    pub fn decorate_walls(&mut self, walls: &Walls<'k>, roofscape: &Roofscape) {
        let massing = self.massing;
        let outer =
            (0..massing.tallest()).flat_map(|storey| massing.outer_edges(storey).map(move |edge| (storey, edge)));
        for (storey, edge) in outer {
            let Some(wall) = walls.get(storey, edge) else { continue };
            let at = GridPlace::edge(storey, edge);
            let has_prop = self.plan.sockets.iter().any(|socket| (socket.storey, socket.edge) == (storey, edge));
            let is_front = self
                .layout
                .room_at(storey, edge.square)
                .is_some_and(|room| self.front_of(storey, edge, room).is_some());
            // A decoration is made for a whole wall of one square, with open air before it.
            let is_shopfront = is_front && wall.member.spec.kind == Kind::Window;
            let is_ordinary = wall.member.spec.span.x as f32 * wall.scale.x < 1.5
                && !massing.is_attic(storey, edge.square)
                && !massing.has(storey, edge.beyond())
                && !is_shopfront;
            let is_forced = self.forced_at(at).next().is_some();
            if self.site.blind.contains(&edge) || has_prop || !(is_ordinary || is_forced) {
                continue;
            }
            let frame = self.edge_frame(storey, edge);
            let host = &wall.member.spec;
            // A decoration that is wider than its wall must not reach past a corner, or across a door.
            let has_room_beside = [edge.side.previous(), edge.side.next()].into_iter().all(|along| {
                let next = edge.square.beside(along).edge(edge.side);
                massing.is_outer(storey, next) && !(storey == 0 && self.layout.street_doors.contains(&next))
            });
            // A low decoration would lie across a door's steps, or hang in the air where the ground slopes.
            let must_keep_ground_clear = self.is_near_street_door(edge) || self.ground_drop > MIN_FOOTING_DEPTH;
            let is_crowded = storey == 0 && self.site.frontage.crowded.contains(&edge);
            let body_height = self.body.height() as f32;
            let suits = |member: &Member| {
                let in_the_way = |solid: &Aabb| solid.min.y < HEAD_HEIGHT && solid.max.z > MAX_FLAT_DEPTH;
                member.spec.hangs_on(host.kind, &host.tags)
                    && (has_room_beside || member.bounds.size().x <= self.size.square + PROBE)
                    && member.spec.suits_base(&Query::on(Kind::Decoration, storey))
                    && !(member.bounds.max.y > self.size.wall_height(Height::Short)
                        && (massing.has(storey + 1, edge.beyond())
                            || massing.is_jettied(storey + 1, edge) != massing.is_jettied(storey, edge)))
                    && !roofscape.crosses(storey, frame, member.bounds.min.y.max(0.0))
                    && !(is_crowded && member.collision.iter().any(|solid| solid.min.y < body_height))
                    && !(storey == 0 && member.collision.iter().any(in_the_way) && must_keep_ground_clear)
            };
            let drawn = self.picker.decoration(at.spot(), suits);
            let forced = self.forced_at(at).find(|(_, member)| member.spec.kind == Kind::Decoration);
            let choice = match forced {
                Some((index, member)) => {
                    self.used_overrides.insert(index);
                    Some(Choice::from(member))
                }
                None => drawn,
            };
            if let Some(choice) = choice {
                self.put(Placement::new(choice, at, frame, Owner::Shell));
            }
        }
    }

    /// Whether a door opens on the ground in front of this wall.
    fn is_near_street_door(&self, edge: Edge) -> bool {
        self.layout.street_doors.iter().any(|door| door.beyond() == edge.beyond())
    }
}
