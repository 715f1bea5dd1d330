//! The loop over every room's walls, the members of the outer walls, and the apertures in any wall.

use glam::{Vec2, Vec3};

use super::assembler::{Assembler, shifted};
use super::roof::Roofscape;
use super::stairs::Staircase;
use super::{Aperture, ApertureKind, GridPlace, Owner, Placement};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Choice, End, Kind, Query, Span};
use crate::stages::layout::{Boundary, RoomIndex};
use crate::support::fault::{Code, Fault};
use crate::support::grid::{Edge, Run, Square, SquareMap, Storey};
use crate::support::sorted::SortedMap;
use crate::support::tolerance::SLIVER_LENGTH;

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
            let members = walls.entry(storey).or_insert(SquareMap::filled(self.massing.bounds, [None; 4]));
            let wide = self.wide_members(storey, floor, roofscape);
            let indoors = floor.squares().filter(|&(square, _)| self.massing.is_indoors(storey, square));
            for (edge, room) in
                Vec::from_iter(indoors.flat_map(|(square, room)| square.edges().map(|edge| (edge, room))))
            {
                let bay = Bay { storey, edge, room, frame: self.edge_frame(storey, edge) };
                let run = wide.get(&edge).copied().unwrap_or(Run { first: edge, length: 1 });
                let member = match floor.boundary(edge).filter(|_| edge == run.first) {
                    Some(boundary) if self.massing.is_outer(storey, edge) => {
                        self.outer_wall(bay, run, boundary, roofscape)
                    }
                    None | Some(Boundary::Rail) => None,
                    Some(boundary) => self.partition(bay, boundary, staircases),
                };
                for edge in run.edges().filter(|_| member.is_some()) {
                    members[edge.square][edge.side as usize] = member;
                }
                self.corner(bay);
            }
        }
        Walls(walls)
    }

    /// The room that a square is in, if it has walls.
    pub fn room_indoors(&self, storey: Storey, square: Square) -> Option<RoomIndex> {
        self.layout.room_at(storey, square).filter(|_| self.massing.is_indoors(storey, square))
    }

    /// How the ends of an outer wall's member are finished.
    fn outer_ends(&self, storey: Storey, run: Run) -> [End; 2] {
        [run.first.along(-1), run.last().along(1)]
            .map(|next| if self.massing.is_outer(storey, next) { End::Open } else { End::Corner })
    }

    /// Chooses the member of an outer wall. A window that a roof would cross becomes a wall.
    fn outer_member(
        &mut self,
        bay: Bay,
        run: Run,
        boundary: Boundary,
        roofscape: &Roofscape,
    ) -> Option<(Kind, Choice<'k>)> {
        let Bay { storey, edge, frame, .. } = bay;
        let span = Span { x: run.length as u32, z: 1 };
        // A wide member suits any ends, since it was chosen before they were known.
        let ends = (run.length == 1).then(|| self.outer_ends(storey, run));
        let query = |kind| Query { ends, span, ..Query::on(kind, storey) };
        let is_clear = |window: &Choice| {
            window.member.spec.window.is_none_or(|opening| {
                let corners = [opening.min.with_y(opening.max.y), opening.max]
                    .map(|corner| frame.to_outer((corner * window.scale).with_z(0.0)));
                let is_under_roof = self.massing.is_vaulted(storey, edge.square)
                    || corners.into_iter().all(|corner| self.is_under_lining(storey, edge.square, corner));
                // A dormer has been built for its window, and the eaves in front of it are cut away.
                let is_dormer = self.massing.is_attic(storey, edge.square) && roofscape.dormers.contains(&edge);
                is_dormer || (is_under_roof && !roofscape.crosses(storey, frame, opening.min.y))
            })
        };
        let special = (boundary == Boundary::Window)
            .then(|| self.special_window(bay, query(Kind::Window)).filter(is_clear))
            .flatten();
        let kind = match boundary {
            Boundary::Door(_) | Boundary::Passage => Kind::Doorway,
            Boundary::Window
                if special
                    .or_else(|| self.picker.any(&query(Kind::Window), bay.at().spot()).filter(is_clear))
                    .is_some() =>
            {
                Kind::Window
            }
            Boundary::Window | Boundary::Wall | Boundary::Rail => Kind::Wall,
        };
        if (boundary, kind) == (Boundary::Window, Kind::Wall) {
            self.leave_unbuilt(bay, "is a wall, since a roof would cross it", "move it, or lower the wing beside it");
        }
        // An override may swap a wall for a window or a window for a wall, but a cellar gets no window.
        let is_swappable = |kind: &Kind| *kind == Kind::Wall || (*kind == Kind::Window && storey >= 0);
        let forced = self.forced_at(bay.at()).map(|(_, member)| member.spec.kind).find(is_swappable);
        let kind = forced.filter(|_| !boundary.is_way()).unwrap_or(kind);
        Some((kind, special.filter(|_| forced.is_none()).or_else(|| self.pick(query(kind), bay.at()))?))
    }

    /// Builds the outer wall on a run that starts in `first_bay`, with its window or door and its plinth. Returns the wall's
    /// member.
    fn outer_wall(
        &mut self,
        first_bay: Bay,
        run: Run,
        boundary: Boundary,
        roofscape: &Roofscape,
    ) -> Option<Choice<'k>> {
        let half = self.size.square * run.length as f32 / 2.0;
        let bay = Bay { frame: shifted(first_bay.frame, Vec3::X * (half - self.size.square / 2.0)), ..first_bay };
        let Bay { storey, edge, .. } = bay;
        let (kind, choice) = self.outer_member(bay, run, boundary, roofscape)?;
        let outside = if storey < 0 { Owner::Nobody } else { Owner::Shell };
        let mut wall = Placement::new(choice, bay.at(), bay.frame, outside);
        for (end, toward) in
            [(edge.square.edge(edge.side.previous()), Vec3::NEG_X), (run.last().square.edge(edge.side.next()), Vec3::X)]
        {
            // At a corner, this wall's end cap would flicker in the face of the next.
            if self.massing.is_outer(storey, end) {
                wall = wall.keeping(toward * half, -toward);
            }
        }
        let top = Vec3::Y * self.size.storey;
        if choice.member.bounds.max.y > top.y + SLIVER_LENGTH && roofscape.has_deck(storey + 1, edge.square) {
            // The part of a wall that rises above a flat roof is outdoors on both sides, so it is placed separately.
            self.show(wall.clone().keeping(top, Vec3::Y));
            wall = wall.keeping(top, Vec3::NEG_Y);
        }
        let is_on_street = storey == 0 && !self.massing.has(0, edge.beyond());
        // A double door's doorstep is known by the edge that the plan names.
        let door_bay =
            Bay { edge: self.plan.door_on(edge).filter(|_| storey == 0).map_or(edge, |door| door.edge), ..bay };
        if let Some(opening) = choice.opening().filter(|_| kind == Kind::Doorway) {
            self.threshold_ramps(&wall, opening, !is_on_street);
            if is_on_street {
                self.doorsteps.entry(door_bay.edge).or_default().width = opening.width;
                self.note_doorstep(door_bay, &wall);
            }
        }
        let above = self.layout.room_at(storey + 1, edge.square).map(|room| self.owner(room));
        self.put_under_roof(wall.backed_by(Owner::Room(bay.room)).under(above), storey, edge.square);
        if boundary.is_way() {
            self.hang_leaves(bay, run, choice);
        } else if choice.member.spec.window.is_some() {
            for edge in run.edges() {
                self.awning(storey, edge, bay.room);
            }
        }
        self.window_aperture(bay, choice);
        for edge in run.edges().filter(|_| storey == 0) {
            let ends = self.outer_ends(0, Run { first: edge, length: 1 });
            let bay = Bay { edge, frame: self.edge_frame(0, edge), ..bay };
            match (kind == Kind::Doorway, is_on_street) {
                (false, _) => self.plinth(bay, ends),
                (true, true) if run.length == 1 => self.step(bay, ends),
                (true, true) => self.threshold(bay, ends),
                (true, false) => {}
            }
            if is_on_street {
                self.footing(edge, ends);
            }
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

    /// Adds the aperture of a member's window, if it has one.
    pub fn window_aperture(&mut self, bay: Bay, choice: Choice) {
        if let Some(opening) = choice.member.spec.window {
            let [min, max] = [opening.min, opening.max].map(|corner| (corner * choice.scale).with_z(0.0));
            self.aperture(bay, ApertureKind::Window, Aabb::new(min, max));
        }
    }

    /// Adds an aperture in a bay's wall. `opening` is in the bay's frame.
    pub fn aperture(&mut self, bay: Bay, kind: ApertureKind, opening: Aabb) {
        let key_for = |what| bay.at().key(&self.plan.name, what);
        let key = match kind {
            ApertureKind::Window => key_for("window"),
            ApertureKind::Doorway(door) => self.out.doors[door].key.clone(),
            ApertureKind::Passage | ApertureKind::StairWell | ApertureKind::OpenSide => key_for("passage"),
        };
        self.out.apertures.push(Aperture {
            key,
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
}
