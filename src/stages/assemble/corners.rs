//! The posts at the corners of the outer walls, and at the free ends of partitions.

use glam::Vec3;

use super::assembler::{Assembler, shifted};
use super::walls::Bay;
use super::{Owner, Placement};
use crate::input::kit::{Bend, Height, Kind, Query};
use crate::stages::layout::RoomIndex;
use crate::support::grid::Square;
use crate::support::tolerance::SLIVER_LENGTH;

/// How much thicker the post at the end of a partition is than a plain post. It must cover both halves of the partition.
const END_POST_SCALE: f32 = 1.2;

impl Assembler<'_, '_> {
    /// Places a post at the +X end of an edge, if the outside of the house turns there or a wall stands free.
    pub fn corner(&mut self, bay: Bay) {
        let Bay { storey, edge, .. } = bay;
        let across = edge.square.edge(edge.side.next());
        let ahead = across.beyond();
        let bay = Bay { frame: shifted(bay.frame, Vec3::X * self.size.square / 2.0), ..bay };
        match [edge.beyond(), ahead, ahead.beside(edge.side)].map(|square| self.room_indoors(storey, square)) {
            // A jetty turns its own corners.
            [None, None, _]
                if storey >= 0
                    && !self.massing.is_jettied(storey, edge)
                    && !self.massing.is_jettied(storey, across) =>
            {
                let Some(choice) =
                    self.pick(Query { bend: Some(Bend::Outer), ..Query::on(Kind::Corner, storey) }, bay.at())
                else {
                    return;
                };
                self.put_under_roof(Placement::new(choice, bay.at(), bay.frame, Owner::Shell), storey, edge.square);
            }
            [Some(beyond), Some(ahead), None] => {
                self.inner_post(bay, [(beyond, edge.beyond()), (ahead, across.beyond())])
            }
            [Some(_), Some(_), Some(_)] => self.end_post(bay),
            _ => {}
        }
    }

    /// Places the post of an inner corner at the origin of a bay's frame. `others` are the rooms beyond the bay's edge and
    /// past its +X end, each with its square.
    pub fn inner_post(&mut self, bay: Bay, [beyond, ahead]: [(RoomIndex, Square); 2]) {
        let Bay { storey, edge, .. } = bay;
        let Some(choice) = self.pick(Query { bend: Some(Bend::Inner), ..Query::on(Kind::Corner, storey) }, bay.at())
        else {
            return;
        };
        let outside = if storey < 0 { Owner::Nobody } else { Owner::Shell };
        // The post is cut into quarters, because each is seen from a different square.
        let quarters = [
            (-1.0, -1.0, Owner::Room(bay.room), edge.square),
            (-1.0, 1.0, Owner::Room(beyond.0), beyond.1),
            (1.0, -1.0, Owner::Room(ahead.0), ahead.1),
            (1.0, 1.0, outside, edge.square),
        ];
        for (x, z, owner, square) in quarters {
            let quarter = Placement::new(choice, bay.at(), bay.frame, owner)
                .keeping(Vec3::ZERO, Vec3::X * x)
                .keeping(Vec3::ZERO, Vec3::Z * z);
            self.put_under_roof(quarter, storey, square);
        }
    }

    /// Closes the end of a partition that no other wall meets, at the origin of a bay's frame. That is the end of a stair's
    /// free wall, or of a wall beside a gallery's rail.
    fn end_post(&mut self, bay: Bay) {
        let Bay { storey, edge, .. } = bay;
        let floor = &self.layout.floors[&storey];
        let others = [edge.square.edge(edge.side.next()), edge.beyond().edge(edge.side.next()), edge.along(1)];
        if floor.has_wall(edge)
            && !others.into_iter().any(|other| floor.has_wall(other))
            && let Some(choice) = self.picker.plain(&Query::new(Kind::Post))
        {
            let post = Placement::new(choice, bay.at(), bay.frame, Owner::Room(bay.room));
            let height = Vec3::new(
                END_POST_SCALE,
                (self.size.wall_height(Height::Short) + SLIVER_LENGTH) / self.size.storey,
                END_POST_SCALE,
            );
            self.put_under_roof(post.stretched(height), storey, edge.square);
        }
    }
}
