//! Tracks the free space in one room, and decides whether a piece may stand in a given position.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::piece::{Footprint, FurniturePiece, placed};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Aspect, Height, Kind, Place};
use crate::runtime::Shape;
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::roof_piece::RoofPiece;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly, Door, Owner, SolidRole};
use crate::stages::layout::RoomIndex;
use crate::stages::site::Envelope;
use crate::support::geometry::{FloorRegion, Patch, PatchList, Polygon};
use crate::support::grid;
use crate::support::tolerance::SLIVER_LENGTH;

/// The space that a path leaves free on either side of the body, in metres.
const SIDE_CLEARANCE: f32 = 0.08;
/// How far beyond its clearance a body can reach to use a piece, in metres.
const ARMS_REACH: f32 = 0.25;
/// How far into the room a window is kept clear, in metres.
const WINDOW_DEPTH: f32 = 0.5;
/// How far a piece in front of a window may rise over its sill, in metres.
const OVER_SILL: f32 = 0.1;
/// How far in front of a window's wall even the side of a hearth must keep clear, in metres.
const WINDOW_FRAME: f32 = 0.02;
/// The depth that is kept free for a hung piece, so that it stays in view, in metres.
const HUNG_DEPTH: f32 = 0.3;
/// How far solid furniture collides above the height that the body can step, in metres.
const OVER_STEP: f32 = 0.1;
/// The thickness of the thickest piece that a door's leaf passes over, in metres.
const UNDER_DOOR: f32 = 0.03;

/// The openings and lamps that a room has before it is furnished.
#[derive(Clone, Default)]
pub struct RoomFeatures {
    /// Indices into the assembly's apertures.
    apertures: Vec<usize>,
    /// The bounds of the lamps and props on the room's walls.
    lamps: Vec<Aabb>,
}

impl RoomFeatures {
    pub fn by_room(assembly: &Assembly, rooms: usize) -> Vec<Self> {
        let mut all = vec![Self::default(); rooms];
        for (index, aperture) in assembly.apertures.iter().enumerate() {
            all[aperture.from.0].apertures.push(index);
            if let Some(room) = aperture.to {
                all[room.0].apertures.push(index);
            }
        }
        for placement in &assembly.placements {
            if let Owner::Room(room) = placement.owner(Aspect::Front)
                && (placement.member.spec.kind.is_lamp() || placement.member.spec.kind == Kind::Prop)
            {
                all[room.0].lamps.push(placement.member.bounds.transformed(placement.transform()));
            }
        }
        all
    }
}

/// What stands in the way on one storey, seen from above.
pub struct Obstacles {
    /// Where the middle of the body cannot be.
    for_body: PatchList,
    /// The obstacles themselves, without the sloping ceilings, since low furniture fits under those.
    for_furniture: PatchList,
}

impl Obstacles {
    /// The obstacles on the floor at a height.
    pub fn new(assembly: &Assembly, height: f32, body: Shape) -> Self {
        let margin = Vec2::splat(body.radius() as f32 + SIDE_CLEARANCE);
        Self {
            for_body: assembly.obstacles(height, body).into_iter().map(|obstacle| obstacle.grown(margin)).collect(),
            for_furniture: assembly.obstacles_of(height, body, |role| role != SolidRole::Soffit).into_iter().collect(),
        }
    }
}

/// One room's floor: the furniture placed so far, the space that is left, and the space that must stay free.
pub struct RoomFloor<'k> {
    pub room: RoomIndex,
    pub height: f32,
    pub pieces: Vec<FurniturePiece<'k>>,
    /// The floor between the walls, without the stairs.
    pub area: FloorRegion,
    /// The area that the middle of a body can get to. It is empty in a room too cramped for any solid furniture.
    pub walkable: FloorRegion,
    /// The areas where a body should not stand, because a door's leaf may swing through them.
    pub sweeps: Vec<Patch>,
    /// The least height that solid furniture collides to, in metres. Without it, a body could climb from a stool to a
    /// table to a wardrobe.
    pub min_collision_height: f32,
    /// The middle of the room's first opening that can be walked through.
    pub exit: Option<Vec3>,
    /// The least distance from the middle of the body to anything solid, in metres.
    body_margin: f32,
    ceiling: f32,
    /// The parts of the ceiling that slope.
    slopes: Vec<RoofPiece>,
    /// The areas that `walkable` must reach into: one at each opening, and one at each piece that a body uses.
    must_reach: Vec<Patch>,
    /// The areas that furniture must keep out of, in front of the openings and where the doors swing.
    walkways: Vec<Patch>,
    /// The boxes that furniture must keep out of: the lamps on the walls, and the space in front of each window.
    keep_clear: Vec<Aabb>,
    /// The windows themselves, which not even the side of a hearth may cover.
    glazing: Vec<Aabb>,
    /// The space that each of `pieces` takes.
    taken: Vec<Aabb>,
    /// The areas that rules keep `clear`, each with the index of the piece that it is kept for.
    clearings: Vec<(Patch, usize)>,
}

/// The result of a successful [`RoomFloor::fit`], which [`RoomFloor::take`] needs in order to place the pieces.
pub struct Approval {
    /// The walkable area that the pieces leave, or `None` if none of them is solid.
    walkable: Option<FloorRegion>,
}

impl<'k> RoomFloor<'k> {
    /// The floor of an empty room. `obstacles` are all the obstacles on the room's storey.
    pub fn new(
        house: &Assembler<'_, 'k>,
        index: RoomIndex,
        features: RoomFeatures,
        obstacles: &Obstacles,
        body: Shape,
    ) -> Self {
        let room = &house.layout.rooms[index.0];
        let size = house.size;
        let radius = body.radius() as f32;
        let height = size.floor_height(room.storey);
        let body_margin = radius + SIDE_CLEARANCE;
        let open = room.squares.iter().copied().filter(|&square| house.layout.stair_at(room.storey, square).is_none());
        let patch = |rect: grid::Rect| rect.patch(size.square);
        let mut whole = FloorRegion(grid::rectangles(&Vec::from_iter(open)).into_iter().map(patch).collect());
        // A jetty's strips are the only parts of the floor that are narrower than a square.
        whole.0.extend(
            house.out.rooms[index.0].floor.iter().filter(|strip| strip.size().min_element() < size.square / 2.0),
        );
        // A turning stair's flights reach a little way out of its run.
        let stairs = house.out.stair_surfaces.iter().filter(|stair| stair.joins(room.storey));
        let whole = whole.without(stairs.map(|stair| stair.well.grown(Vec2::splat(-SLIVER_LENGTH))));
        let attic = room.squares.iter().filter(|&&square| house.massing.is_attic(room.storey, square));
        let lining =
            |piece: &RoofPiece| RoofPiece { height: piece.height.plus(-house.lining_depth()), ..piece.clone() };
        let mut floor = Self {
            room: index,
            height,
            pieces: Vec::new(),
            area: whole.clone().without_listed(&obstacles.for_furniture).normalized(),
            slopes: attic.flat_map(|&square| house.underside(room.storey, square)).map(lining).collect(),
            walkable: whole.without_listed(&obstacles.for_body).normalized(),
            sweeps: Vec::new(),
            min_collision_height: body.step() as f32 + OVER_STEP,
            exit: None,
            body_margin,
            ceiling: height + size.wall_height(Height::Short),
            must_reach: Vec::new(),
            walkways: Vec::new(),
            keep_clear: features.lamps,
            glazing: Vec::new(),
            taken: Vec::new(),
            clearings: Vec::new(),
        };
        for aperture in features.apertures.into_iter().map(|aperture| &house.out.apertures[aperture]) {
            floor.keep_open(aperture, house.kit.wall_depth);
            if let ApertureKind::Doorway(door) = aperture.kind {
                let door = &house.out.doors[door];
                floor.let_swing(door, radius, Envelope::can_back_away(house.kit, body, door.panel().max.x));
            }
        }
        let walkable = std::mem::take(&mut floor.walkable);
        floor.walkable = floor.connected_walkable(walkable, None).unwrap_or_default();
        floor
    }

    /// Reserves the space in front of a window, or the path to an opening.
    fn keep_open(&mut self, aperture: &Aperture, wall_depth: f32) {
        let is_near_side = aperture.from == self.room;
        let bounds = aperture.bounds;
        let inward = if is_near_side { -aperture.normal } else { aperture.normal };
        let deepened = |depth: f32| bounds.union(Aabb::new(bounds.min + inward * depth, bounds.max + inward * depth));
        let end = if is_near_side { aperture.path.first() } else { aperture.path.last() };
        let Some(end) = end.map(|end| end.xz()) else {
            // Only a window and an open side have no path.
            let over_sill = |view: Aabb| Aabb { min: view.min + Vec3::Y * OVER_SILL, ..view };
            self.glazing.push(over_sill(deepened(wall_depth + WINDOW_FRAME)));
            if aperture.kind == ApertureKind::Window {
                self.keep_clear.push(over_sill(deepened(wall_depth + WINDOW_DEPTH)));
            }
            return;
        };
        self.exit.get_or_insert(bounds.center());
        let stand = self.walkable.nearest(end).unwrap_or(end);
        let here = Patch::between(stand, stand);
        self.must_reach.push(here.grown(Vec2::splat(SLIVER_LENGTH)));
        // From its end, the aperture's path leads to the opening, or onto a landing that no furniture stands on.
        let next = if is_near_side { aperture.path.get(1) } else { aperture.path.iter().nth_back(1) };
        self.walkways
            .push(Patch::between(end, next.map_or(end, |next| next.xz())).grown(Vec2::splat(self.body_margin)));
        if aperture.kind != ApertureKind::StairWell {
            self.walkways.push(Patch::from(deepened(wall_depth + 2.0 * self.body_margin)));
        }
    }

    /// Reserves the area that a door sweeps, if it swings into this room, and space for a body to step back from it.
    /// Unless the door's square `is_roomy`, that space is kept on every side.
    fn let_swing(&mut self, door: &Door, radius: f32, is_roomy: bool) {
        let leaf = door.panel();
        let open = door.hinge.then(Frame::new(Vec3::ZERO, door.swing.into()));
        let swept = |extra: f32| {
            let longer = Aabb { max: leaf.max + Vec3::X * extra, ..leaf };
            Patch::from(leaf.transformed(door.hinge.affine()).union(longer.transformed(open.affine())))
        };
        let sweep = swept(0.0);
        if self.area.overlaps(Patch::between(sweep.middle(), sweep.middle()).grown(Vec2::splat(SLIVER_LENGTH))) {
            self.walkways.extend([sweep.grown(Vec2::splat(UNDER_DOOR)), swept(radius + self.body_margin)]);
            if !is_roomy {
                self.walkways.push(sweep.grown(Vec2::splat(radius + self.body_margin)));
            }
            self.sweeps.push(sweep.grown(Vec2::splat(radius)));
        }
    }

    /// The connected part of `walkable` that reaches every area in `must_reach` and in `extra`, if there is one.
    fn connected_walkable(
        &self,
        walkable: FloorRegion,
        extra: impl IntoIterator<Item = Patch> + Clone,
    ) -> Option<FloorRegion> {
        let reaches_all = |walkable: &FloorRegion| {
            extra.clone().into_iter().chain(self.must_reach.iter().copied()).all(|goal| walkable.overlaps(goal))
        };
        // This test is much cheaper than finding the connected part, so it comes first too.
        if !reaches_all(&walkable) {
            return None;
        }
        let connected = walkable.island(*self.must_reach.first()?);
        reaches_all(&connected).then_some(connected)
    }

    /// Checks whether all of these pieces can be placed together. `host` is the index of the piece that they may touch.
    pub fn fit(&self, footprints: &[Footprint], host: Option<usize>) -> Option<Approval> {
        if !footprints.iter().all(|footprint| self.has_room_for(footprint, host)) {
            return None;
        }
        if footprints.iter().all(|footprint| !footprint.is_solid) {
            return Some(Approval { walkable: None });
        }
        let blocked = footprints.iter().map(|footprint| footprint.patch.grown(Vec2::splat(self.body_margin)));
        self.connected_walkable(
            self.walkable.clone().without(blocked),
            footprints.iter().filter_map(|footprint| self.standing_area(footprint)),
        )
        .map(|walkable| Approval { walkable: Some(walkable) })
    }

    /// Places pieces that [`Self::fit`] has approved.
    pub fn take(&mut self, pieces: impl Iterator<Item = FurniturePiece<'k>>, approval: Approval, host: Option<usize>) {
        if let Some(walkable) = approval.walkable {
            self.walkable = walkable;
        }
        for piece in pieces {
            let footprint = &piece.footprint;
            if footprint.is_solid
                && let Some(area) = self.standing_area(footprint)
            {
                self.must_reach.push(area);
            }
            if let Some(area) = clearing(footprint) {
                self.clearings.push((area, self.pieces.len()));
            }
            self.taken.push(space_taken(footprint));
            self.pieces.push(FurniturePiece { stands_on: host.filter(|_| footprint.place == Place::On), ..piece });
        }
    }

    /// The area that a body must be able to reach in order to use a piece. Returns `None` if no body uses the piece.
    fn standing_area(&self, footprint: &Footprint) -> Option<Patch> {
        let rule = footprint.rule?;
        let reach = self.body_margin + ARMS_REACH;
        match rule.clear > 0.0 && footprint.place != Place::Middle {
            true => Some(footprint.reach(reach, 0.0).into()),
            false => rule.point.map(|_| footprint.reach(reach, reach).into()),
        }
    }

    /// Whether a piece is inside the room and clear of everything there. It does not check that a path remains.
    fn has_room_for(&self, footprint: &Footprint, host: Option<usize>) -> bool {
        let place = footprint.place;
        let patch = footprint.patch;
        let probe = space_taken(footprint).grown(-SLIVER_LENGTH);
        let is_thin = footprint.size.y <= UNDER_DOOR;
        let clashes = |(index, other): (usize, &FurniturePiece)| match (place, other.footprint.place) {
            _ if Some(index) == host && matches!(place, Place::At | Place::On) => false,
            // Two flat pieces would flicker where they overlap, and a rug must not lie under a hearth.
            (Place::Floor, Place::Floor | Place::Scattered | Place::Chimney) | (Place::Scattered, Place::Floor) => {
                patch.overlaps(other.footprint.patch)
            }
            (Place::Floor, _) | (_, Place::Floor) => false,
            _ => probe.overlaps(self.taken[index]),
        };
        let is_in_clearing = |&(clearing, owner): &(Patch, usize)| Some(owner) != host && clearing.overlaps(patch);
        let is_occupied = |clearing: Patch| {
            let mut others = self.pieces.iter().map(|other| &other.footprint);
            others.any(|other| other.is_solid && other.place != Place::Hung && clearing.overlaps(other.patch))
        };
        // A piece in the middle of a room needs space in front and behind, for its chairs or for a shopkeeper.
        let has_both_sides = || {
            let clear = footprint.rule.map_or(0.0, |rule| rule.clear);
            let half = footprint.size / 2.0;
            let both = Patch::from(placed(Aabb::new(-half - Vec3::Z * clear, half + Vec3::Z * clear), footprint.frame));
            self.area.covers(both) && !self.walkways.iter().any(|walkway| walkway.overlaps(both))
        };
        let intrudes_on =
            |space: &Aabb| space.overlaps(if place == Place::Chimney { without_sides(footprint) } else { probe });
        let is_under = |slope: &RoofPiece| {
            let covered =
                slope.area.within(&Polygon::rectangle(footprint.bounds.min.xz(), footprint.bounds.max.xz()).sides());
            covered.is_empty() || covered.range(slope.height)[0] >= footprint.bounds.max.y
        };
        footprint.bounds.max.y <= self.ceiling + SLIVER_LENGTH
            && self.slopes.iter().all(is_under)
            && (is_thin || place == Place::On || !self.walkways.iter().any(|walkway| walkway.overlaps(patch)))
            && !(footprint.is_solid && self.clearings.iter().any(is_in_clearing))
            && (place == Place::On || self.area.covers(floor_needed(footprint)))
            && !self.pieces.iter().enumerate().any(clashes)
            && (place != Place::Middle || has_both_sides())
            && !self.keep_clear.iter().any(intrudes_on)
            && !self.glazing.iter().any(|window| window.overlaps(probe))
            && !(footprint.is_solid && clearing(footprint).is_some_and(is_occupied))
    }
}

/// The floor area that must be open for a piece. A hung piece may be within its wall's collision, so it needs the floor
/// in front of it instead.
fn floor_needed(footprint: &Footprint) -> Patch {
    let out = footprint.frame.turn(Vec3::Z) * HUNG_DEPTH;
    if footprint.place == Place::Hung {
        Aabb::new(footprint.bounds.min + out, footprint.bounds.max + out).into()
    } else {
        footprint.patch
    }
}

/// The middle third of a piece's width. A hearth has nowhere else to go, so its sides may stand close to a window in
/// the next wall.
fn without_sides(footprint: &Footprint) -> Aabb {
    let half = Vec3::new(footprint.size.x / 6.0, 0.0, footprint.size.z / 2.0);
    placed(Aabb::new(-half, half.with_y(footprint.size.y)), footprint.frame)
}

/// The space that other pieces must keep out of. For a hung piece, this includes the space in front of it.
fn space_taken(footprint: &Footprint) -> Aabb {
    if footprint.place == Place::Hung {
        footprint.reach((HUNG_DEPTH - footprint.size.z).max(0.0), 0.0)
    } else {
        footprint.bounds
    }
}

/// The floor area that a piece's rule keeps `clear`, if any.
fn clearing(footprint: &Footprint) -> Option<Patch> {
    let clear = Some(footprint.rule?.clear).filter(|&clear| clear > 0.0)?;
    Some(footprint.reach(clear, if footprint.place == Place::Middle { clear } else { 0.0 }).into())
}
