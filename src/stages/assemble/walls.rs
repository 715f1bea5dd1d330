//! Outer walls, their corners and their plinths.

use glam::{Vec2, Vec3};

use super::assembler::{Assembler, Doorstep, shifted};
use super::footings::MIN_FOOTING_DEPTH;
use super::roof::Roofscape;
use super::stairs::Staircase;
use super::{Aperture, ApertureKind, GridPlace, Owner, Placement};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Bend, Choice, End, Kind, Query};
use crate::stages::layout::{Boundary, RoomIndex};
use crate::support::fault::{Code, Fault};
use crate::support::grid::{Edge, SquareMap, Storey};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::{SAME_SIZE, SLIVER_LENGTH};

/// The wall member on each side of each square, for fixtures, decorations and furniture to be placed by.
pub struct Walls<'k>(SortedMap<Storey, SquareMap<[Option<Choice<'k>>; 4]>>);

impl<'k> Walls<'k> {
    pub fn get(&self, storey: Storey, edge: Edge) -> Option<Choice<'k>> {
        self.0.get(&storey)?.get(edge.square)?[edge.side as usize]
    }
}

/// One room's side of an edge: the place for one wall member.
#[derive(Clone, Copy)]
pub struct Bay {
    pub storey: Storey,
    pub edge: Edge,
    pub room: RoomIndex,
    pub frame: Frame,
}

impl Bay {
    pub fn at(self) -> GridPlace {
        GridPlace::edge(self.storey, self.edge)
    }
}

impl<'k> Assembler<'_, 'k> {
    /// Builds every outer wall, partition and corner post.
    pub fn walls(&mut self, roofscape: &Roofscape, staircases: &[Staircase]) -> Walls<'k> {
        let mut walls = SortedMap::new();
        for (&storey, floor) in &self.layout.floors {
            let members = walls.entry(storey).or_insert(SquareMap::filled(self.plan.massing.bounds, [None; 4]));
            for (edge, room) in floor.squares().flat_map(|(square, room)| square.edges().map(|edge| (edge, room))) {
                let bay = Bay { storey, edge, room, frame: self.edge_frame(storey, edge) };
                members[edge.square][edge.side as usize] =
                    floor.boundary(edge).and_then(|boundary| match floor.room(edge.beyond()) {
                        None => self.outer_wall(bay, boundary, roofscape),
                        Some(_) => self.partition(bay, boundary, staircases),
                    });
                self.corner(bay);
            }
        }
        Walls(walls)
    }

    /// Builds the outer wall in one bay, with its window or door and its plinth. Returns the wall's member.
    fn outer_wall(&mut self, bay: Bay, boundary: Boundary, roofscape: &Roofscape) -> Option<Choice<'k>> {
        let Bay { storey, edge, .. } = bay;
        let continues = |side| self.plan.massing.is_outer(storey, edge.square.beside(side).edge(edge.side));
        let ends =
            [edge.side.previous(), edge.side.next()].map(|side| if continues(side) { End::Open } else { End::Corner });
        let query = |kind| Query { ends: Some(ends), ..Query::on(kind, storey) };
        let is_clear = |window: Choice| {
            window.member.spec.window.is_none_or(|opening| !roofscape.crosses(storey, bay.frame, opening.min.y))
        };
        let kind = match boundary {
            Boundary::Door(_) | Boundary::Passage => Kind::Doorway,
            Boundary::Window if self.picker.any(&query(Kind::Window), bay.at().spot()).is_some_and(is_clear) => {
                Kind::Window
            }
            Boundary::Window | Boundary::Wall => Kind::Wall,
        };
        if (boundary, kind) == (Boundary::Window, Kind::Wall) {
            self.leave_unbuilt(bay, "is a wall, since a roof would cross it", "move it, or lower the wing beside it");
        }
        // An override may swap a wall for a window or a window for a wall, but a cellar gets no window.
        let is_swappable = |kind: &Kind| *kind == Kind::Wall || (*kind == Kind::Window && storey >= 0);
        let forced = self.forced_at(bay.at()).map(|(_, member)| member.spec.kind).find(is_swappable);
        let kind = forced.filter(|_| !boundary.is_way()).unwrap_or(kind);
        let choice = self.pick(query(kind), bay.at())?;
        let outside = if storey < 0 { Owner::Nobody } else { Owner::Shell };
        let mut wall = Placement::new(choice, bay.at(), bay.frame, outside);
        for (side, toward) in [(edge.side.previous(), Vec3::NEG_X), (edge.side.next(), Vec3::X)] {
            // At a corner, this wall's end cap would flicker in the face of the next.
            if self.plan.massing.is_outer(storey, edge.square.edge(side)) {
                wall = wall.keeping(toward * self.size.square / 2.0, -toward);
            }
        }
        let top = Vec3::Y * self.size.storey;
        if choice.member.bounds.max.y > top.y + SLIVER_LENGTH && roofscape.has_deck(storey + 1, edge.square) {
            // The part of a wall that rises above a flat roof is outdoors on both sides, so it is placed separately.
            self.show(wall.clone().keeping(top, Vec3::Y));
            wall = wall.keeping(top, Vec3::NEG_Y);
        }
        if let Some(opening) = choice.opening().filter(|_| kind == Kind::Doorway) {
            self.threshold_ramps(&wall, opening);
            self.doorsteps.entry(edge).or_default().width = opening.width;
            self.note_doorstep(bay, &wall);
        }
        self.put(wall.backed_by(Owner::Room(bay.room)));
        if let Some(opening) = choice.member.spec.window {
            let [min, max] = [opening.min, opening.max].map(|corner| (corner * choice.scale).with_z(0.0));
            self.aperture(bay, ApertureKind::Window, Aabb::new(min, max));
        }
        if let Boundary::Door(swing) = boundary {
            self.doorway(bay, choice, swing);
        }
        if storey == 0 {
            self.plinth(bay, ends, kind == Kind::Doorway);
            self.footing(edge, ends);
        }
        Some(choice)
    }

    /// Records that a window or a door could not be built, with a fault if the plan pinned it. `outcome` ends a
    /// sentence that starts with that window or door.
    pub fn leave_unbuilt(&mut self, bay: Bay, outcome: &str, hint: &str) {
        self.out.unbuilt.push(GridPlace::edge(bay.storey, bay.edge.shared()));
        if let Some(pin) = self.plan.inside.pin(bay.storey, bay.edge) {
            let message = format!("the {} on {} {outcome}", pin.kind.noun(), pin.edge);
            self.faults.push(Fault::new(Code::PinIgnored, message, hint).at(&pin.source));
        }
    }

    /// Places the plinth under a wall of the ground floor. Under a door, the kit's step is used if there is one.
    fn plinth(&mut self, bay: Bay, ends: [End; 2], is_under_door: bool) {
        let query = |kind| Query { ends: Some(ends), ..Query::on(kind, 0) };
        let step = self.picker.exact(&query(Kind::Step), bay.at().spot()).filter(|_| is_under_door);
        let Some(choice) = step.or_else(|| self.pick(query(Kind::Plinth), bay.at())) else { return };
        let bounds = choice.member.bounds;
        let depth = ((self.size.plinth + MIN_FOOTING_DEPTH) / (-bounds.min.y).max(MIN_FOOTING_DEPTH)).max(1.0);
        let mut placement =
            Placement::new(choice, bay.at(), bay.frame, Owner::Shell).stretched(Vec3::new(1.0, depth, 1.0));
        if is_under_door && step.is_none() {
            // With no step, the plinth is sunk to just under the floor, to make a threshold.
            placement.frame.origin.y -= bounds.max.y * depth + SLIVER_LENGTH;
        }
        self.note_doorstep(bay, &placement);
        self.put(placement);
    }

    /// Records the member's boxes that lie underfoot in front of a street door, so that the door's ramp can clear them.
    fn note_doorstep(&mut self, bay: Bay, placement: &Placement) {
        let Some(Doorstep { width, boxes }) = self.doorsteps.get_mut(&bay.edge) else { return };
        let in_wall_frame = placement.boxes().map(|solid| solid.transformed(bay.frame.affine().inverse()));
        let half = *width / 2.0 - SAME_SIZE;
        let is_underfoot = |solid: &Aabb| solid.min.x < half && solid.max.x > -half && solid.min.y < SAME_SIZE;
        boxes.extend(in_wall_frame.filter(is_underfoot));
    }

    /// Adds an aperture in a bay's wall. `opening` is in the bay's frame.
    pub fn aperture(&mut self, bay: Bay, kind: ApertureKind, opening: Aabb) {
        let what = match kind {
            ApertureKind::Window => "window",
            ApertureKind::Doorway(_) => "door",
            ApertureKind::Passage | ApertureKind::StairWell => "passage",
        };
        self.out.apertures.push(Aperture {
            key: bay.at().key(&self.plan.name, what),
            at: bay.at(),
            kind,
            from: bay.room,
            to: self.layout.room_at(bay.storey, bay.edge.beyond()),
            bounds: opening.transformed(bay.frame.affine()),
            normal: bay.edge.side.outward(),
            path: Vec::new(),
            gate: Vec2::new(opening.size().x, opening.size().y),
        });
    }

    /// Places a post at the +X end of an edge, if the outside of the house turns there.
    fn corner(&mut self, bay: Bay) {
        let Bay { storey, edge, .. } = bay;
        let ahead = edge.square.beside(edge.side.next());
        let frame = shifted(bay.frame, Vec3::X * self.size.square / 2.0);
        let floor = &self.layout.floors[&storey];
        let room = |square| floor.room(square);
        let query = |bend| Query { bend: Some(bend), ..Query::on(Kind::Corner, storey) };
        match [room(edge.beyond()), room(ahead), room(ahead.beside(edge.side))] {
            [None, None, _] if storey >= 0 => {
                let Some(choice) = self.pick(query(Bend::Outer), bay.at()) else { return };
                self.put(Placement::new(choice, bay.at(), frame, Owner::Shell));
            }
            [Some(beyond), Some(ahead), None] => {
                let Some(choice) = self.pick(query(Bend::Inner), bay.at()) else { return };
                let outside = if storey < 0 { Owner::Nobody } else { Owner::Shell };
                // The post is cut into quarters, because each is seen from a different square.
                let quarters = [
                    (-1.0, -1.0, Owner::Room(bay.room)),
                    (-1.0, 1.0, Owner::Room(beyond)),
                    (1.0, -1.0, Owner::Room(ahead)),
                    (1.0, 1.0, outside),
                ];
                for (x, z, owner) in quarters {
                    self.put(
                        Placement::new(choice, bay.at(), frame, owner)
                            .keeping(Vec3::ZERO, Vec3::X * x)
                            .keeping(Vec3::ZERO, Vec3::Z * z),
                    );
                }
            }
            _ => {}
        }
    }
}
