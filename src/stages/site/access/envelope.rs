//! How far a kit's collision reaches out of a house, and the ground that a house therefore takes from a body.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Bend, Dimensions, Height, Kind, Kit, Member, Query};
use crate::input::plan::Change;
use crate::runtime::Shape;
use crate::stages::site::Site;
use crate::support::grid::Edge;
use crate::support::outdoors::Outline;

/// The rise for each metre of the ramp over a doorstep: 39 degrees, which stock characters climb.
pub const DOORSTEP_SLOPE: f32 = 0.8;

// Metres.
/// That ramp ends here, even if the ground falls away from it.
pub const LONGEST_DOORSTEP_RAMP: f32 = 1.0;
/// Of the collision of a footing, which any wall may have.
const FOOTING_RELIEF: f32 = 0.04;
/// That the ramp over a doorstep reaches past each jamb.
const RAMP_SHOULDER: f32 = 0.2;
/// That ways outdoors leave on each side of the body.
const CLEARANCE: f32 = 0.02;
/// The least height over the floor that a prop is hung at.
const LOWEST_MOUNT: f32 = 2.1;

/// All in metres, and the greatest that any of the kit's members needs.
#[derive(Clone, Copy)]
pub struct Envelope {
    pub size: Dimensions,
    pub body: Shape,
    /// From the grid line to the outside of a wall.
    pub wall: f32,
    /// From a grid point to the outside of a post, and back along the wall.
    outer_post: [f32; 2],
    inner_post: f32,
    /// From the grid line to the outside of a decoration that is low enough to walk into.
    pub decoration: f32,
    /// From a street door to where a body stands clear of its doorstep.
    pub doorstep: f32,
    /// From a street door to the head of the ramp over its doorstep.
    pub sill: f32,
    pub doorstep_half_width: f32,
    pub street_leaf: f32,
    /// Whether a body can back away from a street door's leaf within one square.
    pub has_room_to_swing: bool,
}

impl Envelope {
    pub fn new(kit: &Kit, body: Shape) -> Self {
        let of = |wanted: fn(&Member) -> bool| {
            let is_on_ground = |member: &&Member| member.spec.suits_base(&Query::on(member.spec.kind, 0));
            kit.all_members().filter(move |member| wanted(member)).filter(is_on_ground)
        };
        let reach = |wanted: fn(&Member) -> bool, measure: &dyn Fn(Aabb) -> f32| {
            of(wanted).flat_map(|member| low_boxes(member, 0.0, body)).map(measure).fold(0.0, f32::max)
        };
        let outward = |solid: Aabb| solid.max.z;
        let diagonal = |solid: Aabb| solid.max.xz().max_element();
        let is_outer_post = |member: &Member| member.spec.kind == Kind::Corner && member.spec.bend == Some(Bend::Outer);
        let is_doorstep = |member: &Member| matches!(member.spec.kind, Kind::Step | Kind::Plinth);
        let doorways = of(|member| member.spec.kind == Kind::Doorway && member.spec.height == Height::Full);
        let is_used = |member: &&Member| !kit.is_plain(member) || !kit.has(Kind::Doorway);
        let street_leaf =
            doorways.filter(is_used).filter_map(|member| member.spec.door).map(|door| door.width).fold(0.0, f32::max);
        let is_outer_wall = |member: &Member| {
            member.spec.kind == Kind::Plinth || (member.spec.kind.is_wall() && member.spec.height == Height::Full)
        };
        let wall = reach(is_outer_wall, &outward).max(FOOTING_RELIEF);
        let step_half_width = reach(|member| member.spec.kind == Kind::Step, &|solid| solid.max.x.max(-solid.min.x));
        Self {
            size: kit.size,
            body,
            wall,
            outer_post: [reach(is_outer_post, &diagonal), reach(is_outer_post, &|solid| -solid.min.xz().min_element())],
            inner_post: reach(
                |member| member.spec.kind == Kind::Corner && member.spec.bend == Some(Bend::Inner),
                &diagonal,
            ),
            decoration: reach(|member| member.spec.kind == Kind::Decoration, &outward),
            doorstep: kit.doorstep(),
            sill: reach(is_doorstep, &outward).max(wall),
            doorstep_half_width: step_half_width.max(Self::ramp_half_width(street_leaf, kit.size)),
            street_leaf,
            has_room_to_swing: Self::leaves_room(kit, body, street_leaf),
        }
    }

    /// Whether a leaf of this width leaves a body room to back away within the square that it swings into.
    pub fn leaves_room(kit: &Kit, body: Shape, leaf: f32) -> bool {
        let (square, radius) = (kit.size.square, body.radius() as f32);
        // From the hinge to a body in the farthest corner, if every wall is an outer one.
        let corner = Vec2::new((square + leaf) / 2.0 - kit.wall_depth, square - 2.0 * kit.wall_depth) - radius;
        corner.min_element() > 0.0 && corner.length() >= leaf + radius
    }

    /// Of the ramp before a doorway of this width.
    pub fn ramp_half_width(door: f32, size: Dimensions) -> f32 {
        (door / 2.0 + RAMP_SHOULDER).min(size.square / 2.0)
    }

    /// From the middle of the body to anything solid.
    pub fn margin(&self) -> f32 {
        self.body.radius() as f32 + CLEARANCE
    }

    /// In the middle of a wall, on the house's ground, with z leading away from it.
    pub fn wall_frame(&self, wall: Edge) -> Frame {
        Frame::new((wall.middle() * self.size.square).extend(0.0).xzy(), wall.side.degrees())
    }

    /// The walls, as blocks.
    pub fn blocks(&self, site: &Site) -> impl Iterator<Item = Outline> {
        site.plan.massing.blocks().into_iter().filter_map(move |(rect, _)| {
            let [min, max] = rect.corners().map(|corner| corner * self.size.square);
            site.outline(Frame::new(Vec3::ZERO, 0.0), [min - self.wall, max + self.wall])
        })
    }

    /// The posts that stand out of those blocks.
    pub fn posts(&self, site: &Site) -> impl Iterator<Item = Outline> {
        let (massing, [out, back]) = (&site.plan.massing, self.outer_post);
        let walls = (out.max(self.inner_post) > self.wall).then(|| massing.outer_edges(0));
        walls.into_iter().flatten().filter_map(move |wall| {
            let (ahead, end) = (wall.square.beside(wall.side.next()), Vec2::X * self.size.square / 2.0);
            let corners = if !massing.has(0, ahead) {
                [Vec2::splat(-back), Vec2::splat(out)]
            } else if massing.has(0, ahead.beside(wall.side)) {
                [Vec2::new(-self.inner_post, 0.0), Vec2::new(0.0, self.inner_post)]
            } else {
                return None;
            };
            site.outline(self.wall_frame(wall), corners.map(|corner| end + corner)).filter(|_| corners[1].y > self.wall)
        })
    }

    /// The solid things that a plan hangs on the walls of its ground floor.
    pub fn hangings(&self, site: &Site, kit: &Kit) -> Vec<Outline> {
        let (plan, mut outlines) = (&site.plan, Vec::new());
        for own in plan.inside.overrides.iter().filter(|own| own.storey == 0) {
            let Change::Force(name) = &own.change else { continue };
            let forced = kit.named_members().find(|member| member.spec.name == *name);
            let Some(member) = forced.filter(|member| member.spec.kind == Kind::Decoration) else { continue };
            let is_meant =
                |wall: &Edge| own.side.is_none_or(|side| side == wall.side) && plan.massing.is_outer(0, *wall);
            for frame in own.square.edges().into_iter().filter(is_meant).map(|wall| self.wall_frame(wall)) {
                let boxes = low_boxes(member, 0.0, self.body);
                outlines.extend(boxes.filter_map(|solid| site.outline(frame, [solid.min.xz(), solid.max.xz()])));
            }
        }
        // A prop may hang anywhere along its wall.
        for socket in plan.sockets.iter().filter(|socket| socket.storey == 0 && !site.blind.contains(&socket.edge)) {
            let props = kit.all_members().filter(|member| member.spec.fits.as_ref() == Some(&socket.kind));
            let boxes = props.flat_map(|prop| low_boxes(prop, LOWEST_MOUNT, self.body));
            let depth = boxes.map(|solid| solid.max.z).fold(0.0, f32::max);
            let half = self.size.square / 2.0;
            let is_door = plan.doors.iter().any(|door| door.edge == socket.edge);
            let outline = site.outline(self.wall_frame(socket.edge), [Vec2::new(-half, 0.0), Vec2::new(half, depth)]);
            outlines.extend(outline.filter(|_| !is_door));
        }
        outlines
    }
}

/// The boxes that a body on the floor could walk into, if the member's origin is `height` above that floor.
fn low_boxes(member: &Member, height: f32, body: Shape) -> impl Iterator<Item = Aabb> {
    member.collision.iter().copied().filter(move |solid| solid.min.y + height < body.height() as f32)
}

impl Site {
    /// A rectangle between two corners of a frame of the house's, in the world.
    pub(super) fn outline(&self, frame: Frame, [min, max]: [Vec2; 2]) -> Option<Outline> {
        let corners = [min, max.with_y(min.y), max, min.with_y(max.y)];
        Outline::new(corners.map(|corner| self.to_world(frame.to_outer(corner.extend(0.0).xzy()).xz())))
    }
}
