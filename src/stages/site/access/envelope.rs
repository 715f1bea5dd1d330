//! Measures how far a kit's collision boxes reach out of a house. That gives the ground which a house keeps a body off,
//! before the house has been assembled.

use glam::{Vec2, Vec3Swizzles};

use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Bend, Dimensions, Height, Kind, Kit, Member, Query};
use crate::input::plan::{Change, Pier};
use crate::runtime::Shape;
use crate::stages::site::Site;
use crate::support::grid::Edge;
use crate::support::outdoors::Outline;

/// The steepest ground that the way to a door may cross, as the rise for each metre. It is 44.4 degrees. The runtime's
/// body climbs 48 degrees, but most engines' characters stop at 45.
pub const MAX_GROUND_SLOPE: f32 = 0.98;
/// The slope of the collision ramp over a doorstep, as the rise for each metre. It is 39 degrees, which engines' stock
/// characters can climb.
pub const DOORSTEP_SLOPE: f32 = 0.8;
/// The greatest length of the ramp over a doorstep, in metres. The ramp ends there even if the ground falls away from
/// it.
pub const MAX_DOORSTEP_RAMP: f32 = 1.0;
/// Half the width of the masonry base of a pier, which is a post that carries a raised wing, in metres.
pub const PIER_HALF_WIDTH: f32 = 0.18;
/// The distance from each grid line at a raised wing's corner to the middle of its pier, in metres.
pub const PIER_INSET: f32 = 0.1;
/// How far a footing's collision box stands out from the grid line, in metres. Any wall may have a footing.
pub const FOOTING_RELIEF: f32 = 0.04;
/// How far the ramp over a doorstep reaches past each jamb, in metres.
const RAMP_SHOULDER: f32 = 0.2;
/// The gap that a way outdoors leaves on each side of the body, in metres.
const CLEARANCE: f32 = 0.02;
/// The least height above the floor at which a prop is hung, in metres.
const MIN_PROP_HEIGHT: f32 = 2.1;

/// How far a pier's middle lies from its grid point: back along its edge, and in from that edge.
pub fn pier_inset(pier: Pier) -> Vec2 {
    Vec2::new(if pier.is_corner { PIER_INSET } else { 0.0 }, PIER_INSET)
}

/// The space that the outside of any house from one kit can take. Each distance is in metres, and is the greatest that
/// any of the kit's members needs.
#[derive(Clone, Copy)]
pub struct Envelope {
    pub size: Dimensions,
    pub body: Shape,
    /// The distance from the grid line to the outside of a wall.
    pub wall: f32,
    /// The distance from an outer corner's grid point to the outside of its post.
    outer_post: f32,
    /// How far the post at an outer corner reaches back along each wall.
    outer_post_back: f32,
    /// The distance from an inner corner's grid point to the outside of its post.
    inner_post: f32,
    /// Half the width of a pier, with its base.
    pier: f32,
    /// The distance from the grid line to the outside of a decoration that is low enough to walk into.
    pub decoration: f32,
    /// The distance from a street door to where a body stands clear of its doorstep.
    pub doorstep: f32,
    /// The distance from a street door to the top of the ramp over its doorstep.
    pub sill: f32,
    doorstep_half_width: f32,
    /// The width of a street door's leaf.
    pub street_leaf: f32,
    /// Whether a body can back away from a street door's leaf within one square.
    pub has_room_to_swing: bool,
}

impl Envelope {
    pub fn new(kit: &Kit, body: Shape) -> Self {
        let ground_floor_members = |is_wanted: fn(&Member) -> bool| {
            let is_on_ground = |member: &&Member| member.spec.suits_base(&Query::on(member.spec.kind, 0));
            kit.all_members().filter(move |member| is_wanted(member)).filter(is_on_ground)
        };
        let largest = |is_wanted: fn(&Member) -> bool, measure: fn(Aabb) -> f32| {
            let boxes = ground_floor_members(is_wanted).flat_map(|member| low_boxes(member, 0.0, body));
            boxes.map(measure).fold(0.0, f32::max)
        };
        let outward = |solid: Aabb| solid.max.z;
        let out_of_corner = |solid: Aabb| solid.max.xz().max_element();

        let is_outer_post = |member: &Member| member.spec.kind == Kind::Corner && member.spec.bend == Some(Bend::Outer);
        let is_inner_post = |member: &Member| member.spec.kind == Kind::Corner && member.spec.bend == Some(Bend::Inner);
        let is_doorstep = |member: &Member| matches!(member.spec.kind, Kind::Step | Kind::Plinth);
        let is_street_doorway = |Member { spec, .. }: &Member| {
            spec.kind == Kind::Doorway && spec.height == Height::Full && spec.span.x == 1
        };
        let is_outer_wall = |member: &Member| {
            member.spec.kind == Kind::Plinth || (member.spec.kind.is_wall() && member.spec.height == Height::Full)
        };

        // The plain stand-in for a doorway counts only in a kit that has no doorway.
        let is_used = |member: &&Member| !kit.is_plain(member) || !kit.has(Kind::Doorway);
        let doors = ground_floor_members(is_street_doorway).filter(is_used).filter_map(|member| member.spec.door);
        let street_leaf = doors.map(|door| door.width).fold(0.0, f32::max);
        let wall = largest(is_outer_wall, outward).max(FOOTING_RELIEF);
        let step_half_width = largest(|member| member.spec.kind == Kind::Step, |solid| solid.max.x.max(-solid.min.x));
        Self {
            size: kit.size,
            body,
            wall,
            outer_post: largest(is_outer_post, out_of_corner),
            outer_post_back: largest(is_outer_post, |solid| -solid.min.xz().min_element()),
            inner_post: largest(is_inner_post, out_of_corner),
            pier: largest(
                |member| member.spec.kind == Kind::Post,
                |solid| solid.max.max(-solid.min).xz().max_element(),
            )
            .max(PIER_HALF_WIDTH),
            decoration: largest(|member| member.spec.kind == Kind::Decoration, outward),
            doorstep: kit.doorstep(),
            sill: largest(is_doorstep, outward).max(wall),
            doorstep_half_width: step_half_width.max(Self::ramp_half_width(street_leaf, kit.size)),
            street_leaf,
            has_room_to_swing: Self::can_back_away(kit, body, street_leaf),
        }
    }

    /// Whether a body has room to back away from a leaf of this width, within the square that the leaf swings into.
    pub fn can_back_away(kit: &Kit, body: Shape, leaf: f32) -> bool {
        let square = kit.size.square;
        let radius = body.radius() as f32;
        // The offset from the hinge to a body in the farthest corner, if every wall is as thick as an outer wall.
        let corner = Vec2::new((square + leaf) / 2.0 - kit.wall_depth, square - 2.0 * kit.wall_depth) - radius;
        corner.min_element() > 0.0 && corner.length() >= leaf + radius
    }

    /// Half the width of the ramp in front of a doorway that is `door` metres wide.
    pub fn ramp_half_width(door: f32, size: Dimensions) -> f32 {
        (door / 2.0 + RAMP_SHOULDER).min(size.square / 2.0)
    }

    /// The least distance from the middle of the body to anything solid.
    pub fn margin(&self) -> f32 {
        self.body.radius() as f32 + CLEARANCE
    }

    /// The farthest that a wall, a post or a decoration may stand out from the grid line.
    pub fn relief(&self) -> f32 {
        self.wall.max(self.outer_post).max(self.inner_post).max(self.decoration)
    }

    /// The frame in the middle of a wall, on the house's ground, whose z axis points away from the house.
    pub fn wall_frame(&self, wall: Edge) -> Frame {
        Frame::new((wall.middle() * self.size.square).extend(0.0).xzy(), wall.side.degrees())
    }

    /// The frame of a street door, which is that of its wall. A double door's is between its leaves.
    pub fn door_frame(&self, site: &Site, door: Edge) -> Frame {
        Frame::new((site.door_middle(door) * self.size.square).extend(0.0).xzy(), door.side.degrees())
    }

    /// The greatest width that a street door's opening can have.
    pub fn opening_width(&self, site: &Site, door: Edge) -> f32 {
        if site.is_double(door) {
            2.0 * self.size.square
        } else if site.plan.massing.is_indoors(0, door.square) {
            self.street_leaf
        } else {
            self.size.square
        }
    }

    pub fn doorstep_half_width(&self, site: &Site, door: Edge) -> f32 {
        self.doorstep_half_width.max(self.opening_width(site, door) / 2.0)
    }

    /// The outlines of a house's piers, and of its corner posts where those stand out of its blocks.
    pub fn posts(&self, site: &Site) -> Vec<Outline> {
        let massing = &site.plan.massing;
        let wall_end = Vec2::X * self.size.square / 2.0;
        let outline = |pier: Pier| {
            let corners = [-self.pier, self.pier].map(|reach| wall_end - pier_inset(pier) + reach);
            site.outline(self.wall_frame(pier.edge), corners)
        };
        let mut outlines = Vec::from_iter(massing.piers().filter_map(outline));
        if self.outer_post.max(self.inner_post) <= self.wall {
            return outlines;
        }
        for wall in massing.outer_edges(0) {
            let ahead = wall.square.beside(wall.side.next());
            let [min, max] = if !massing.is_indoors(0, ahead) {
                [Vec2::splat(-self.outer_post_back), Vec2::splat(self.outer_post)]
            } else if massing.is_indoors(0, ahead.beside(wall.side)) {
                [Vec2::new(-self.inner_post, 0.0), Vec2::new(0.0, self.inner_post)]
            } else {
                continue;
            };
            if max.y > self.wall {
                outlines.extend(site.outline(self.wall_frame(wall), [wall_end + min, wall_end + max]));
            }
        }
        outlines
    }

    /// The outlines of the solid decorations and props that a plan hangs on the walls of its ground floor.
    pub fn hangings(&self, site: &Site, kit: &Kit) -> Vec<Outline> {
        let plan = &site.plan;
        let mut outlines = Vec::new();
        for rule in plan.inside.overrides.iter().filter(|rule| rule.storey == 0) {
            let Change::Force(name) = &rule.change else { continue };
            let forced = kit.named_members().find(|member| member.spec.name == *name);
            let Some(member) = forced.filter(|member| member.spec.kind == Kind::Decoration) else { continue };
            let applies_to =
                |wall: &Edge| rule.side.is_none_or(|side| side == wall.side) && plan.massing.is_outer(0, *wall);
            for frame in rule.square.edges().into_iter().filter(applies_to).map(|wall| self.wall_frame(wall)) {
                let boxes = low_boxes(member, 0.0, self.body);
                outlines.extend(boxes.filter_map(|solid| site.outline(frame, [solid.min.xz(), solid.max.xz()])));
            }
        }
        // A prop may hang anywhere along its wall, so its outline is as long as the wall.
        let half = self.size.square / 2.0;
        for socket in plan.sockets.iter().filter(|socket| socket.storey == 0 && !site.blind.contains(&socket.edge)) {
            if plan.door_on(socket.edge).is_some() {
                continue;
            }
            let props = kit.all_members().filter(|member| member.spec.fits.as_ref() == Some(&socket.kind));
            let boxes = props.flat_map(|prop| low_boxes(prop, MIN_PROP_HEIGHT, self.body));
            let depth = boxes.map(|solid| solid.max.z).fold(0.0, f32::max);
            outlines
                .extend(site.outline(self.wall_frame(socket.edge), [Vec2::new(-half, 0.0), Vec2::new(half, depth)]));
        }
        outlines
    }
}

/// The collision boxes that a body on the floor could walk into, if the member's origin is `height` above that floor.
fn low_boxes(member: &Member, height: f32, body: Shape) -> impl Iterator<Item = Aabb> {
    member.collision.iter().copied().filter(move |solid| solid.min.y + height < body.height() as f32)
}
