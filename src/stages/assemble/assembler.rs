//! The state and the helpers that every step of assembly shares: asking the kit for members, and placing them.
//!
//! A stand-in is a stretched member, or plain geometry, that is used where the kit has no member for a query.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::ground::drop_under_house;
use super::roof_piece::RoofPiece;
use super::wall_core::wall_core_depth;
use super::{Assembly, GridPlace, Owner, Placement, Solid, SolidRole};
use crate::format::shapes::{Aabb, Cuboid, Frame};
use crate::input::kit::{Aspect, Choice, Dimensions, Kind, Kit, Picker, Query, SOFFIT};
use crate::input::plan::{Massing, Plan};
use crate::runtime::Shape;
use crate::stages::layout::{Layout, Room, RoomIndex};
use crate::stages::site::Site;
use crate::support::fault::{Code, Fault, WantedMember};
use crate::support::grid::{Edge, Rect, Side, Square, Storey, widened};
use crate::support::sorted::{SortedMap, SortedSet};
use crate::support::tolerance::PROBE;

/// What lies underfoot at a street door, and so must be covered by its ramp.
#[derive(Default)]
pub struct Doorstep {
    /// The width of the door's opening, in metres.
    pub width: f32,
    /// The collision boxes in front of the opening, in the frame of its wall.
    pub boxes: Vec<Aabb>,
}

/// One house, while it is assembled.
pub struct Assembler<'a, 'k> {
    pub site: &'a Site,
    pub plan: &'a Plan,
    pub layout: &'a Layout,
    /// The plan's massing, with any walls that the layout has put round its stairs.
    pub massing: &'a Massing,
    /// The roof over each square whose ceiling follows it.
    pub undersides: SortedMap<Square, Vec<RoofPiece>>,
    pub kit: &'k Kit,
    pub size: Dimensions,
    pub picker: Picker<'k>,
    pub body: Shape,
    /// The doorstep of each street door whose ramp is yet to be made.
    pub doorsteps: SortedMap<Edge, Doorstep>,
    /// For each street door, the points that lead from it down to the street.
    pub street_paths: SortedMap<Edge, Vec<Vec3>>,
    /// How far the lowest ground under the outer walls lies below y = 0, in metres.
    pub ground_drop: f32,
    /// How far behind the grid line floors and partitions stop, inside the outer walls, in metres.
    pub wall_core_depth: f32,
    /// The kinds of socket that the kit has props for.
    pub prop_sockets: SortedSet<&'k str>,
    pub out: Assembly<'k>,
    pub faults: Vec<Fault>,
    /// The indices of the plan's overrides that have had an effect.
    pub used_overrides: SortedSet<usize>,
    /// A description of each member that the kit lacks, by its query. Many faults share one description.
    wanted: SortedMap<String, Arc<WantedMember>>,
}

impl<'a, 'k> Assembler<'a, 'k> {
    pub fn new(site: &'a Site, layout: &'a Layout, massing: &'a Massing, kit: &'k Kit, body: Shape) -> Self {
        let plan = &site.plan;
        // The plan's wishes come last, and so win over its programme's.
        let mut wishes = kit
            .styles
            .wishes_for(plan.inside.programme.as_ref().map_or(&[], |programme| &programme.walls), &plan.source);
        wishes.extend(plan.roof_seed.into_iter().flat_map(|seed| kit.styles.wishes_for_roof(seed, &plan.source)));
        wishes.extend(plan.style.iter().cloned());
        let picker = Picker::with_wishes(kit, plan.seed, plan.look.state, &wishes);
        Self {
            site,
            plan,
            layout,
            massing,
            undersides: SortedMap::new(),
            kit,
            size: kit.size,
            picker,
            body,
            doorsteps: SortedMap::new(),
            street_paths: SortedMap::new(),
            ground_drop: drop_under_house(site, kit.size.square),
            wall_core_depth: wall_core_depth(kit),
            prop_sockets: kit.socket_kinds(),
            out: Assembly::default(),
            faults: Vec::new(),
            used_overrides: SortedSet::new(),
            wanted: SortedMap::new(),
        }
    }

    /// The point on a storey's floor whose x and z are given in squares.
    pub fn point(&self, storey: Storey, squares: Vec2) -> Vec3 {
        Vec3::new(squares.x * self.size.square, self.size.floor_height(storey), squares.y * self.size.square)
    }

    pub fn frame(&self, storey: Storey, squares: Vec2, facing: Side) -> Frame {
        let Vec2 { x: sin, y: cos } = facing.direction();
        Frame { origin: self.point(storey, squares), sin, cos }
    }

    /// The frame of a wall on `edge`: in the middle of the edge, with the edge's square behind it, toward -Z.
    pub fn edge_frame(&self, storey: Storey, edge: Edge) -> Frame {
        let frame = self.frame(storey, edge.middle(), edge.side);
        if self.massing.is_jettied(storey, edge) { shifted(frame, Vec3::Z * self.size.jetty()) } else { frame }
    }

    /// The frame of a street door. A double door's is between its leaves.
    pub fn door_frame(&self, door: Edge) -> Frame {
        self.frame(0, self.site.door_middle(door), door.side)
    }

    /// The north-west and south-east corners of a square on one storey, in metres. A jetty moves one of its sides out.
    pub fn extent(&self, storey: Storey, square: Square) -> [Vec2; 2] {
        square_extent(self.massing, self.size, storey, square)
    }

    /// The part of the house that a room's members are drawn with. An open room is seen from the street, like the shell.
    pub fn owner(&self, room: RoomIndex) -> Owner {
        let Room { storey, anchor, .. } = self.layout.rooms[room.0];
        if self.massing.is_indoors(storey, anchor) { Owner::Room(room) } else { Owner::Shell }
    }

    /// Chooses the member that the plan forces, or otherwise the kit's best answer. A stand-in is recorded as a fault.
    pub fn pick(&mut self, query: Query, at: GridPlace) -> Option<Choice<'k>> {
        let choice = self.forced(&query, at).or_else(|| self.picker.any(&query, at.spot()))?;
        // Plain roof edges get no fault, because the stand-in for the roof's slopes already has one.
        if choice.is_stand_in && !(query.kind.is_roof_edge() && self.kit.is_plain(choice.member)) {
            self.record_stand_in(query, choice, at);
        }
        Some(choice)
    }

    /// Adds a fault which says that the kit has no member for `query`, and what was used instead.
    pub fn record_stand_in(&mut self, query: Query, choice: Choice, at: GridPlace) {
        let query = self.kit.widened(query);
        // A plain elbow suits a plain parapet, but not the kit's own.
        let code =
            if query.kind == Kind::Elbow && self.kit.has(Kind::Parapet) { Code::MissingElbow } else { Code::StandIn };
        let remedy = match self.kit.is_plain(choice.member) {
            true => "plain geometry".to_owned(),
            false => format!("the nearest {}, stretched,", choice.member.spec.kind),
        };
        let message = format!("the kit has no member for \"{query}\"; {remedy} stands in");
        // A rail does not stand on an edge. Its side serves only to tell it from the other rails round its well.
        let middle = match at.as_edge() {
            Some(edge) if query.kind != Kind::Rail => edge.middle(),
            _ => at.square.middle(),
        };
        let wanted = Some(self.wanted(&query));
        self.faults.push(Fault {
            query: Some(query.to_string()),
            wanted,
            places: vec![self.site.place(self.point(at.storey, middle))],
            ..Fault::new(code, message, format!("add a member of kind {query} to the manifest"))
        });
    }

    fn wanted(&mut self, query: &Query) -> Arc<WantedMember> {
        self.wanted.entry(query.to_string()).or_insert_with(|| self.kit.wanted(query).into()).clone()
    }

    /// Places a member with its collision. If the plan removes a structural member, the collision stays.
    pub fn put(&mut self, placement: Placement<'k>) {
        let is_fitting =
            matches!(placement.member.spec.kind, Kind::Decoration | Kind::Prop | Kind::Lantern | Kind::Sconce);
        if !(is_fitting && self.is_removed(&placement)) {
            self.collide_with(&placement);
        }
        self.show(placement);
    }

    /// Adds a member's collision boxes, without drawing the member.
    pub fn collide_with(&mut self, placement: &Placement<'k>) {
        self.add_boxes(placement, placement.boxes());
    }

    /// Adds collision boxes that stand for a member.
    pub fn add_boxes(&mut self, placement: &Placement<'k>, boxes: impl Iterator<Item = Aabb>) {
        let surface = placement.member.surface();
        let kind = placement.member.spec.kind;
        let origin = placement.frame.origin;
        let role = |solid: Aabb| {
            // A doorway's sill and lintel are its only boxes that reach across its middle. Both count as ground.
            let ends = [solid.min, solid.max].map(|corner| placement.frame.turn_back(corner - origin).x);
            let is_sill = kind.has_door() && ends[0] * ends[1] < 0.0;
            let is_ground = matches!(kind, Kind::Slab | Kind::Ceiling | Kind::Deck | Kind::Plinth | Kind::Step);
            if is_ground || is_sill { SolidRole::Ground } else { SolidRole::Structure }
        };
        let solids = boxes.map(|solid| Solid { shape: Cuboid::from(solid), surface, role: role(solid) });
        self.out.solids.extend(solids);
    }

    /// Draws a member without adding its collision boxes, unless the plan removes it.
    pub fn show(&mut self, placement: Placement<'k>) {
        if !self.is_removed(&placement) {
            self.list_sockets(&placement);
            self.out.placements.push(placement);
        }
    }

    /// Cuts off a solid slope or stair at `depth` under the plane that it climbs.
    ///
    /// Returns the cut member, and a plain board that closes the cut. `size` is the board's width, rise and run.
    pub fn hollow(&self, solid: Placement<'k>, size: Vec3, depth: f32) -> (Placement<'k>, Option<Placement<'k>>) {
        let board = self.picker.plain(&Query { fits: Some(SOFFIT), ..Query::new(Kind::Slope) }).map(|board| {
            let scale = size / Vec3::new(self.size.square, self.size.square * self.size.slope, self.size.square);
            let frame = shifted(solid.frame, Vec3::NEG_Y * (depth + PROBE));
            Placement::new(Choice { scale, ..board }, solid.at, frame, solid.owner(Aspect::Front))
                .cut(solid.cuts.clone())
        });
        (solid.keeping(Vec3::NEG_Y * depth, Vec3::new(0.0, size.z, size.y).normalize()), board)
    }
}

/// The side of a square on which its wall stands out as a jetty on this storey, if it has one.
pub fn jetty_side(massing: &Massing, storey: Storey, square: Square) -> Option<Side> {
    massing.top_wing(square)?.jetty.filter(|&side| massing.is_jettied(storey, square.edge(side)))
}

/// The north-west and south-east corners of a square on one storey, in metres, with any jetty that it has there.
pub fn square_extent(massing: &Massing, size: Dimensions, storey: Storey, square: Square) -> [Vec2; 2] {
    rect_extent(square.into(), jetty_side(massing, storey, square), size)
}

/// The north-west and south-east corners of a rectangle in metres, with the side of a `jetty` moved out.
pub fn rect_extent(rect: Rect, jetty: Option<Side>, size: Dimensions) -> [Vec2; 2] {
    let corners = rect.in_metres(size.square);
    jetty.map_or(corners, |side| widened(corners, side, size.jetty()))
}

/// Moves a frame by an offset that is given in that frame's axes.
pub fn shifted(frame: Frame, by: Vec3) -> Frame {
    Frame { origin: frame.to_outer(by), ..frame }
}
