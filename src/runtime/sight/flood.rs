//! The portal flood: carries the view's frustum from space to space, and marks the triangle clusters that lie in it.
//!
//! A space is a room or the outdoors. The flood is depth first, and narrows the frustum at each `VisPortal`.

use glam::{DMat3, DVec3, Vec3};

use super::clipping::{ClipPlane, EyeBox, PLANE_TOLERANCE, PolygonClipper};
use super::occluders::Occluders;
use super::{Sight, View};
use crate::format::sidecar::{VisPortal, VisSpace};
use crate::runtime::loaded::{LoadedCell, PlacedHouse};
use crate::runtime::space::Bounds;
use crate::runtime::{Door, Level, Location, RoomId, World};

/// An eye within this many metres of a doorway may be on either side of the shut leaf, so the leaf is ignored.
const IN_DOORWAY_DISTANCE: f64 = 0.25;
/// How far a `VisPortal` or an `Overhang` may extend past its house's bounds, in metres.
const HOUSE_BOUNDS_MARGIN: f64 = 1.0;
/// The limit on the number of portals that one flood crosses. Past it, everything counts as visible. No baked town
/// comes near this limit.
const MAX_CROSSINGS: usize = 100_000;
/// The limit on the number of rooms along one line of sight. Past it, everything counts as visible.
const MAX_DEPTH: usize = 256;

/// The buffers that a flood keeps from frame to frame, so that it does not allocate.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// A stack of clip planes. Each portal that the flood crosses pushes the planes of its narrower frustum.
    planes: Vec<ClipPlane>,
    /// The rooms between the eye and the current space. The flood does not enter one of them again, unless it has been
    /// outdoors since.
    path: Vec<(Location, OutdoorVisits)>,
    clipper: PolygonClipper,
    occluders: Occluders,
    /// For each triangle cluster in the world, whether this flood has found it visible.
    is_marked: Vec<bool>,
}

/// The part of the view that is left after the portals that the flood has crossed so far.
#[derive(Clone, Copy)]
struct Frustum {
    /// The frustum's planes are those from this index to the top of the stack in `Scratch::planes`.
    first_plane: usize,
    /// The axes of the frame that the planes are in: those of the current house, or of the world.
    axes: DMat3,
    /// The eye's position in the current house's frame, or in the world.
    eye: DVec3,
    outdoor_visits: OutdoorVisits,
    /// Whether the frustum has passed through the crack round a shut door.
    is_through_crack: bool,
}

/// How many times a frustum has been outdoors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum OutdoorVisits {
    Never,
    /// On its first visit, houses occlude each other. So the frustum may find more by going through a house and out
    /// again.
    Once,
    /// On its second visit, the frustum is narrow, and goes to every house in it with no occlusion. So a third visit
    /// could find nothing more.
    Twice,
}

pub struct Flood<'a> {
    world: &'a World,
    view: &'a View,
    sight: &'a mut Sight,
    /// The number of portals crossed so far.
    crossings: usize,
    /// The house that the eye is in.
    eye_house: Option<&'a PlacedHouse>,
}

impl<'a> Flood<'a> {
    /// Floods from the view's eye, and adds what is visible to `sight`. Returns false if the flood gave up at a limit.
    pub fn run(world: &'a World, view: &'a View, sight: &'a mut Sight) -> bool {
        let Scratch { planes, is_marked, .. } = &mut sight.scratch;
        planes.clear();
        planes.extend(view.planes.iter().flatten());
        is_marked.clear();
        is_marked.resize(world.max_clusters, false);
        let eye_room = world.room_at(view.eye);
        let eye_house = eye_room.map(|room| room.house().placed());
        let mut flood = Self { world, view, sight, crossings: 0, eye_house };
        let frustum = Frustum {
            first_plane: 0,
            axes: DMat3::IDENTITY,
            eye: view.eye,
            outdoor_visits: OutdoorVisits::Never,
            is_through_crack: false,
        };
        match eye_room {
            Some(room) => flood.visit_room(room.cell, room.index, frustum),
            None => flood.visit_outdoors(frustum),
        }
        flood.crossings <= MAX_CROSSINGS
    }

    fn planes(&self, frustum: Frustum) -> &[ClipPlane] {
        &self.sight.scratch.planes[frustum.first_plane..]
    }

    /// Expresses a frustum in the frame with these axes and this origin. If the axes change, new planes are pushed.
    fn reframe(&mut self, frustum: Frustum, axes: DMat3, origin: DVec3) -> Frustum {
        let eye = axes.transpose() * (self.view.eye - origin);
        if axes == frustum.axes {
            return Frustum { eye, ..frustum };
        }
        let planes = &mut self.sight.scratch.planes;
        let first_plane = planes.len();
        let rotation = axes.transpose() * frustum.axes;
        planes.extend_from_within(frustum.first_plane..);
        for plane in &mut planes[first_plane..] {
            *plane = plane.rotated(rotation);
        }
        Frustum { first_plane, axes, eye, ..frustum }
    }

    /// Looks at the outside of every house in the frustum, and on through its portals.
    fn visit_outdoors(&mut self, frustum: Frustum) {
        self.sight.outdoors = true;
        let is_first_visit = frustum.outdoor_visits == OutdoorVisits::Never;
        let outdoor_visits = if is_first_visit { OutdoorVisits::Once } else { OutdoorVisits::Twice };
        let frustum = self.reframe(Frustum { outdoor_visits, ..frustum }, DMat3::IDENTITY, DVec3::ZERO);
        if is_first_visit {
            self.gather_occluders(frustum);
        }
        let stack_height = self.sight.scratch.planes.len();
        self.for_each_house(frustum, |flood, cell, index| {
            let house = &cell.houses[index];
            if is_first_visit {
                flood.sight.scratch.occluders.select_for(house, frustum.eye);
            }
            let local = flood.reframe(frustum, house.pose.axes, house.pose.origin);
            flood.visit_space(cell, &cell.visibility().houses[index].space, local, is_first_visit);
            flood.sight.scratch.planes.truncate(stack_height);
        });
    }

    fn gather_occluders(&mut self, frustum: Frustum) {
        self.sight.scratch.occluders.clear();
        self.for_each_house(frustum, |flood, cell, index| {
            let house = &cell.houses[index];
            // The house that the eye is in hides nothing more, since the frustum has already come out through it.
            if flood.eye_house.is_none_or(|eye_house| !std::ptr::eq(eye_house, house)) {
                flood.sight.scratch.occluders.add(house, &cell.visibility().houses[index].occluders, frustum.eye);
            }
        });
    }

    /// Calls `visit` with the cell and index of each house in a frustum. The frustum must be in the world's frame.
    fn for_each_house(&mut self, frustum: Frustum, visit: impl Fn(&mut Self, &LoadedCell, usize)) {
        let Self { world, view, .. } = *self;
        let has_rooms_to_draw = |cell: &LoadedCell| !view.is_lod0_only || world.level(cell.id, view.eye) == Level::Lod0;
        for cell in &world.cells {
            if self.is_in_view(cell.bounds, frustum) && has_rooms_to_draw(cell) {
                for (index, house) in cell.houses.iter().enumerate() {
                    if self.is_in_view(house.bounds, frustum) {
                        visit(self, cell, index);
                    }
                }
            }
        }
    }

    /// Whether the bounds of a house or a cell are in the view's range, and may overlap a frustum in the world's frame.
    fn is_in_view(&self, bounds: Bounds, frustum: Frustum) -> bool {
        let is_inside = |plane: &ClipPlane| {
            let farthest_corner = DVec3::select(plane.normal.cmpgt(DVec3::ZERO), bounds.max, bounds.min);
            plane.normal.dot(farthest_corner - frustum.eye) >= plane.offset - HOUSE_BOUNDS_MARGIN
        };
        self.planes(frustum).iter().all(is_inside) && bounds.offset_to(frustum.eye).length() <= self.view.range
    }

    /// Marks the room's clusters that are in the frustum, and looks on through the room's portals.
    fn visit_room(&mut self, cell: &LoadedCell, room: usize, frustum: Frustum) {
        if self.sight.scratch.path.len() == MAX_DEPTH {
            // Exceeding the limit on crossings ends the whole flood.
            self.crossings = MAX_CROSSINGS + 1;
            return;
        }
        let location = cell.location(room);
        let pose = cell.houses[cell.house_of(room)].pose;
        let frustum = self.reframe(frustum, pose.axes, pose.origin);
        if !frustum.is_through_crack {
            self.sight.rooms.push(location);
        }
        // A cell with no clusters can only draw whole rooms.
        if cell.visibility().clusters.is_empty() {
            self.sight.rooms_to_draw.push(location);
        }
        for cluster in cell.room_clusters(room) {
            if !self.is_marked(cell, cluster)
                && EyeBox::new(cell.visibility().clusters[cluster].bounds, frustum.eye).overlaps(self.planes(frustum))
            {
                self.mark(cell, cluster);
            }
        }
        self.sight.scratch.path.push((location, frustum.outdoor_visits));
        self.visit_space(cell, &cell.visibility().rooms[room], frustum, false);
        self.sight.scratch.path.pop();
    }

    fn is_marked(&self, cell: &LoadedCell, cluster: usize) -> bool {
        self.sight.scratch.is_marked[cell.first_cluster + cluster]
    }

    /// Records that a cluster is visible.
    fn mark(&mut self, cell: &LoadedCell, cluster: usize) {
        self.sight.scratch.is_marked[cell.first_cluster + cluster] = true;
        self.sight.clusters.push((cell.id, cluster));
    }

    /// Marks the clusters of a space's visible overhangs, and looks on through its visible portals.
    fn visit_space(&mut self, cell: &LoadedCell, space: &VisSpace, frustum: Frustum, use_occluders: bool) {
        for overhang in &space.overhangs {
            let cluster = overhang.cluster as usize;
            if !self.is_marked(cell, cluster)
                && self.is_visible(EyeBox::new(overhang.bounds, frustum.eye), overhang.onward, frustum, use_occluders)
            {
                self.mark(cell, cluster);
            }
        }
        for portal in &space.portals {
            let opening = EyeBox::new(portal.bounds, frustum.eye);
            if self.is_visible(opening, Some(portal.onward), frustum, use_occluders)
                && self.may_enter(cell, portal.to, frustum)
            {
                self.visit_portal(cell, portal, opening, frustum);
            }
        }
    }

    /// Whether a box may be visible in the frustum. With `onward`, it is visible only when looking in that direction.
    #[inline]
    fn is_visible(&mut self, bounds: EyeBox, onward: Option<Vec3>, frustum: Frustum, use_occluders: bool) -> bool {
        let is_ahead = onward.is_none_or(|onward| bounds.max_along(onward.as_dvec3()) >= -PLANE_TOLERANCE);
        if !is_ahead || !bounds.overlaps(self.planes(frustum)) {
            return false;
        }
        if use_occluders && let Some((outline, _)) = bounds.outline() {
            return !self.sight.scratch.occluders.hide(outline.map(|corner| frustum.axes * corner));
        }
        true
    }

    /// Whether the frustum may go on into a room or the outdoors. This rule keeps the flood from going round in
    /// circles.
    fn may_enter(&self, cell: &LoadedCell, to: RoomId, frustum: Frustum) -> bool {
        match to {
            RoomId::OUTDOORS => frustum.outdoor_visits != OutdoorVisits::Twice,
            room => !self.sight.scratch.path.contains(&(cell.location(room.index()), frustum.outdoor_visits)),
        }
    }

    /// Looks through a visible portal, whose box is `opening`. If its door is shut, looks through the cracks round the
    /// leaf.
    fn visit_portal(&mut self, cell: &LoadedCell, portal: &VisPortal, opening: EyeBox, frustum: Frustum) {
        let shut_leaf = portal
            .door_occluder
            .as_ref()
            .filter(|leaf| cell.leaves[leaf.door as usize].is_shut() && opening.distance() > IN_DOORWAY_DISTANCE);
        let Some(leaf) = shut_leaf else {
            return self.cross_portal(cell, portal, opening, None, frustum);
        };
        // A leaf that is too far away to be drawn hides nothing. A frustum that has come through one crack is already
        // so narrow that splitting it round a second leaf would save little.
        let door = Door { cell, index: leaf.door as usize };
        let opaque_part = leaf.opaque_part.filter(|_| !frustum.is_through_crack && door.is_near(self.view.eye));
        let cracks =
            opaque_part.and_then(|part| EyeBox::new(part, frustum.eye).unoccluded_regions(portal.onward.as_dvec3()));
        let frustum = Frustum { is_through_crack: true, ..frustum };
        match cracks {
            Some(cracks) => {
                for crack in cracks {
                    self.cross_portal(cell, portal, opening, Some(crack), frustum);
                }
            }
            None => self.cross_portal(cell, portal, opening, None, frustum),
        }
    }

    /// Narrows the frustum to a portal, and to the half-space `crack` if one is given. If any of the frustum is left,
    /// the flood goes on in the space beyond the portal.
    fn cross_portal(
        &mut self,
        cell: &LoadedCell,
        portal: &VisPortal,
        opening: EyeBox,
        crack: Option<ClipPlane>,
        mut frustum: Frustum,
    ) {
        let Scratch { planes, clipper, .. } = &mut self.sight.scratch;
        let stack_height = planes.len();
        let boxes = [Some(opening), portal.throat.map(|throat| EyeBox::new(throat, frustum.eye))];
        let mut is_open = true;
        for (outline, near_plane) in boxes.into_iter().flatten().filter_map(EyeBox::outline) {
            is_open = clipper.clip(outline, planes[frustum.first_plane..].iter().chain(&crack));
            if !is_open {
                break;
            }
            frustum.first_plane = planes.len();
            planes.extend(clipper.frustum());
            planes.push(near_plane);
            // A plane through the eye has clipped the outline already. Any other plane must be carried along.
            if let Some(crack) = crack
                && !crack.is_through_eye()
            {
                planes.push(crack);
            }
        }
        if is_open && self.crossings <= MAX_CROSSINGS {
            self.crossings += 1;
            match portal.to {
                RoomId::OUTDOORS => self.visit_outdoors(frustum),
                room => self.visit_room(cell, room.index(), frustum),
            }
        }
        self.sight.scratch.planes.truncate(stack_height);
    }
}
