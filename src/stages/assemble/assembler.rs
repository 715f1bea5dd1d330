//! What every part of the assembler shares: asking the kit, recording stand-ins, and placing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Assembly, At, Placement, Role, Solid};
use crate::format::shapes::{Aabb, Cuboid, Frame};
use crate::input::kit::{Aspect, Choice, Dimensions, Kind, Kit, Picker, Query};
use crate::input::plan::Plan;
use crate::runtime::Shape;
use crate::stages::layout::Layout;
use crate::stages::site::Site;
use crate::support::fault::{Code, Fault, Wanted};
use crate::support::grid::{Edge, Side, Storey};
use crate::support::tolerance::PROBE;

pub struct Assembler<'a, 'k> {
    pub site: &'a Site,
    pub plan: &'a Plan,
    pub layout: &'a Layout,
    pub kit: &'k Kit,
    pub size: Dimensions,
    pub picker: Picker<'k>,
    pub body: Shape,
    /// For each street door, the width of its opening, and the boxes that lie before it, in the frame of its wall.
    pub doorsteps: BTreeMap<Edge, (f32, Vec<Aabb>)>,
    /// From each street door to the street.
    pub ways_down: BTreeMap<Edge, Vec<Vec3>>,
    /// How far the ground falls under the house.
    pub fall: f32,
    pub half_wall: f32,
    /// The kinds of socket that a prop hangs on.
    pub prop_sockets: BTreeSet<&'k str>,
    pub out: Assembly<'k>,
    pub faults: Vec<Fault>,
    /// Indices into the plan's.
    pub used_overrides: BTreeSet<usize>,
    /// By query, since one is lacking in many places.
    wanted: BTreeMap<String, Arc<Wanted>>,
}

impl<'a, 'k> Assembler<'a, 'k> {
    pub fn new(site: &'a Site, layout: &'a Layout, kit: &'k Kit, body: Shape) -> Self {
        let plan = &site.plan;
        let picker = Picker::with_wishes(kit, plan.seed, plan.look.state, &plan.style);
        Self {
            site,
            plan,
            layout,
            kit,
            size: kit.size,
            picker,
            body,
            doorsteps: BTreeMap::new(),
            ways_down: BTreeMap::new(),
            fall: super::footings::deepest_fall(site, kit.size.square),
            half_wall: super::half_wall(kit),
            prop_sockets: kit.socket_kinds(),
            out: Assembly::default(),
            faults: Vec::new(),
            used_overrides: BTreeSet::new(),
            wanted: BTreeMap::new(),
        }
    }

    /// A point that is given in squares, on a storey's floor.
    pub fn point(&self, storey: Storey, squares: Vec2) -> Vec3 {
        Vec3::new(squares.x * self.size.square, self.size.floor_height(storey), squares.y * self.size.square)
    }

    pub fn frame(&self, storey: Storey, squares: Vec2, facing: Side) -> Frame {
        let Vec2 { x: sin, y: cos } = facing.direction();
        Frame { origin: self.point(storey, squares), sin, cos }
    }

    /// In the middle of the edge, with its square behind.
    pub fn edge_frame(&self, storey: Storey, edge: Edge) -> Frame {
        self.frame(storey, edge.middle(), edge.side)
    }

    /// Whatever best answers the query. A stand-in is recorded.
    pub fn pick(&mut self, query: Query, at: At) -> Option<Choice<'k>> {
        let choice = self.forced(&query, at).or_else(|| self.picker.any(&query, at.spot()))?;
        // A plain roof's edges are part of the stand-in for its slopes.
        if choice.is_stand_in && !(query.kind.is_roof_edge() && self.kit.is_plain(choice.member)) {
            self.record_stand_in(query, choice, at);
        }
        Some(choice)
    }

    pub fn record_stand_in(&mut self, query: Query, choice: Choice, at: At) {
        let query = self.kit.widened(query);
        let code = if query.kind == Kind::Elbow { Code::MissingElbow } else { Code::StandIn };
        let remedy = match self.kit.is_plain(choice.member) {
            true => "plain geometry".to_owned(),
            false => format!("the nearest {}, stretched,", choice.member.spec.kind),
        };
        let message = format!("the kit has no member for \"{query}\"; {remedy} stands in");
        // A rail's side only tells it from the others round its well.
        let middle = at
            .side
            .filter(|_| query.kind != Kind::Rail)
            .map_or(at.square.middle(), |side| at.square.edge(side).middle());
        let wanted = Some(self.wanted(&query));
        self.faults.push(Fault {
            query: Some(query.to_string()),
            wanted,
            places: vec![self.site.place(self.point(at.storey, middle))],
            ..Fault::new(code, message, format!("add a member of kind {query} to the manifest"))
        });
    }

    fn wanted(&mut self, query: &Query) -> Arc<Wanted> {
        self.wanted.entry(query.to_string()).or_insert_with(|| self.kit.wanted(query).into()).clone()
    }

    /// Places a member with its collision. A part of the house itself keeps that even if the plan removes it.
    pub fn put(&mut self, placement: Placement<'k>) {
        let is_fitting =
            matches!(placement.member.spec.kind, Kind::Decoration | Kind::Prop | Kind::Lantern | Kind::Sconce);
        if !(is_fitting && self.is_removed(&placement)) {
            self.collide_with(&placement);
        }
        self.show(placement);
    }

    pub fn collide_with(&mut self, placement: &Placement<'k>) {
        let surface = placement.member.surface();
        let (kind, origin) = (placement.member.spec.kind, placement.frame.origin);
        let role = |solid: Aabb| {
            // Of a doorway's boxes, only a sill and a lintel reach across its middle.
            let ends = [solid.min, solid.max].map(|corner| placement.frame.turn_back(corner - origin).x);
            let is_sill = kind.has_door() && ends[0] * ends[1] < 0.0;
            let is_ground = matches!(kind, Kind::Slab | Kind::Ceiling | Kind::Deck | Kind::Plinth | Kind::Step);
            if is_ground || is_sill { Role::Ground } else { Role::Structure }
        };
        let solids = placement.boxes().map(|solid| Solid { shape: Cuboid::from(solid), surface, role: role(solid) });
        self.out.solids.extend(solids);
    }

    /// Places a member that collides as something else, or not at all.
    pub fn show(&mut self, placement: Placement<'k>) {
        if !self.is_removed(&placement) {
            self.list_sockets(&placement);
            self.out.placements.push(placement);
        }
    }

    /// Cuts a solid slope or stair off at `depth` under the plane that it climbs. Also gives a plain board, as large
    /// as `size` (width, rise, run), that closes the cut.
    pub fn hollow(&self, solid: Placement<'k>, size: Vec3, depth: f32) -> (Placement<'k>, Option<Placement<'k>>) {
        let board = self.picker.plain(&Query::new(Kind::Slope)).map(|board| {
            let scale = size / Vec3::new(self.size.square, self.size.square * self.size.slope, self.size.square);
            let frame = shifted(solid.frame, Vec3::NEG_Y * (depth + PROBE));
            Placement::new(Choice { scale, ..board }, solid.at, frame, solid.owner(Aspect::Front))
                .cut(solid.cuts.clone())
        });
        (solid.keeping(Vec3::NEG_Y * depth, Vec3::new(0.0, size.z, size.y).normalize()), board)
    }
}

/// A frame moved along its own axes.
pub fn shifted(frame: Frame, by: Vec3) -> Frame {
    Frame { origin: frame.to_outer(by), ..frame }
}
