//! Shutters, vines, balconies and the like, hung on outer walls by tag and chance.

use super::assembler::Assembler;
use super::footings::FOOTING;
use super::roof::Roofscape;
use super::walls::Walls;
use super::{At, Owner, Placement};
use crate::format::shapes::Aabb;
use crate::input::kit::{Choice, Kind, Member, Query};
use crate::support::grid::Edge;
use crate::support::tolerance::PROBE;

/// Metres. A decoration that ends lower and stands out farther than these would be in a passer-by's way.
const HEAD_HEIGHT: f32 = 2.1;
const FLAT: f32 = 0.3;

impl<'k> Assembler<'_, 'k> {
    pub fn decorate_walls(&mut self, walls: &Walls<'k>, roofscape: &Roofscape) {
        let massing = &self.plan.massing;
        let outer =
            (0..massing.tallest()).flat_map(|storey| massing.outer_edges(storey).map(move |edge| (storey, edge)));
        for (storey, edge) in outer {
            let (at, Some(wall)) = (At::edge(storey, edge), walls.get(storey, edge)) else { continue };
            let has_prop = self.plan.sockets.iter().any(|socket| (socket.storey, socket.edge) == (storey, edge));
            if self.site.blind.contains(&edge) || has_prop {
                continue;
            }
            let (frame, host) = (self.edge_frame(storey, edge), &wall.member.spec);
            // One that is wider than its wall must not stand out past a corner, or across a door.
            let has_elbow_room = [edge.side.previous(), edge.side.next()].into_iter().all(|along| {
                let next = edge.square.beside(along).edge(edge.side);
                massing.is_outer(storey, next) && !(storey == 0 && self.layout.street_doors.contains(&next))
            });
            // On a slope it would hang in the air, or across the steps.
            let is_ground_needed = self.is_near_street_door(edge) || self.fall > FOOTING;
            let is_crowded = storey == 0 && self.site.frontage.crowded.contains(&edge);
            let body_height = self.body.height() as f32;
            let suits = |member: &Member| {
                let in_the_way = |solid: &Aabb| solid.min.y < HEAD_HEIGHT && solid.max.z > FLAT;
                member.spec.hangs_on(host.kind, &host.tags)
                    && (has_elbow_room || member.bounds.size().x <= self.size.square + PROBE)
                    && member.spec.suits_base(&Query::on(Kind::Decoration, storey))
                    && !roofscape.crosses(storey, frame, member.bounds.min.y.max(0.0))
                    && !(is_crowded && member.collision.iter().any(|solid| solid.min.y < body_height))
                    && !(storey == 0 && member.collision.iter().any(in_the_way) && is_ground_needed)
            };
            let drawn = self.picker.decoration(at.spot(), suits);
            let forced = self.forced_at(at).find(|(_, member)| member.spec.kind == Kind::Decoration);
            self.used_overrides.extend(forced.map(|(index, _)| index));
            if let Some(choice) = forced.map(|(_, member)| Choice::from(member)).or(drawn) {
                self.put(Placement::new(choice, at, frame, Owner::Shell));
            }
        }
    }

    /// Whether a door opens on the ground in front of this wall.
    fn is_near_street_door(&self, edge: Edge) -> bool {
        self.layout.street_doors.iter().any(|door| door.beyond() == edge.beyond())
    }
}
