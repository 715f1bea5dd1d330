//! What is free in a room, and what must stay so.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::piece::{Piece, Stance, placed};
use crate::format::shapes::{Aabb, Frame};
use crate::input::kit::{Aspect, Height, Kind, Place};
use crate::runtime::Shape;
use crate::stages::assemble::assembler::Assembler;
use crate::stages::assemble::{Aperture, ApertureKind, Assembly, Door, Owner};
use crate::stages::layout::RoomIndex;
use crate::stages::site::Envelope;
use crate::support::geometry::{Patch, Region, millimetres};
use crate::support::grid;
use crate::support::tolerance::SLIVER_LENGTH;

// All in metres.
/// What a way leaves free on either side of the body.
const ELBOW_ROOM: f32 = 0.08;
/// From the body's side to what it uses.
const ARMS_REACH: f32 = 0.25;
/// A window is kept clear for this far into the room, but for this much over its sill.
const WINDOW_DEPTH: f32 = 0.5;
const OVER_SILL: f32 = 0.1;
/// Before a window, past its wall: a hearth that stands close beside it stays out of this much.
const WINDOW_FRAME: f32 = 0.02;
/// Nothing stands this near before what is hung.
const IN_VIEW: f32 = 0.3;
const OVER_STEP: f32 = 0.1;
/// What is no thicker passes under a door.
const UNDER_DOOR: f32 = 0.03;

/// What a room has before it is furnished.
#[derive(Clone, Default)]
pub struct Fittings {
    /// Indices into the assembly's.
    apertures: Vec<usize>,
    lamps: Vec<Aabb>,
}

impl Fittings {
    pub fn by_room(assembly: &Assembly, rooms: usize) -> Vec<Self> {
        let mut all = vec![Self::default(); rooms];
        for (index, aperture) in assembly.apertures.iter().enumerate() {
            [aperture.from].into_iter().chain(aperture.to).for_each(|room| all[room.0].apertures.push(index));
        }
        for own in &assembly.placements {
            if let Owner::Room(room) = own.owner(Aspect::Front)
                && (own.member.spec.kind.is_lamp() || own.member.spec.kind == Kind::Prop)
            {
                all[room.0].lamps.push(own.member.bounds.transformed(own.transform()));
            }
        }
        all
    }
}

pub struct Floor<'k> {
    pub room: RoomIndex,
    pub height: f32,
    pub pieces: Vec<Piece<'k>>,
    /// Between the walls, and off the stairs.
    pub area: Region,
    /// Where the middle of a body can get to. It is empty in a room too cramped for anything solid.
    pub walk: Region,
    /// The body cannot stand in these, since a leaf may swing there.
    pub sweeps: Vec<Patch>,
    /// Metres that solid furniture collides to at least, or a body would climb from stool to table to wardrobe.
    pub unclimbable: f32,
    /// The middle of its first opening that can be walked through.
    pub way_out: Option<Vec3>,
    /// From the middle of the body to anything solid.
    lane: f32,
    ceiling: f32,
    /// `walk` must reach into each: they are at the openings, and at whatever is used.
    needs: Vec<Patch>,
    /// Before the openings, and where the doors swing.
    ways: Vec<Patch>,
    /// Windows, and lamps on the walls.
    fixed: Vec<Aabb>,
    /// The windows themselves, which not even the side of a hearth may cover.
    glazing: Vec<Aabb>,
    /// The room that each piece takes.
    taken: Vec<Aabb>,
    /// Each with the piece that it is kept for.
    clearings: Vec<(Patch, usize)>,
}

/// The floor's leave to take some pieces.
pub struct Fit {
    /// What they leave of it, if they are solid.
    walk: Option<Region>,
}

impl<'k> Floor<'k> {
    /// `obstacles` are those of its storey.
    pub fn new(
        house: &Assembler<'_, 'k>,
        index: RoomIndex,
        fittings: Fittings,
        obstacles: &[Patch],
        body: Shape,
    ) -> Self {
        let (room, size, radius) = (&house.layout.rooms[index.0], house.size, body.radius() as f32);
        let (height, lane) = (size.floor_height(room.storey), radius + ELBOW_ROOM);
        let open = room.squares.iter().copied().filter(|&own| house.layout.stair_at(room.storey, own).is_none());
        let patch = |rect: grid::Rect| rect.patch(size.square);
        let whole = Region(grid::rectangles(&Vec::from_iter(open)).into_iter().map(patch).collect());
        let margin = millimetres(Vec2::splat(lane));
        let is_near = |own: &Patch| whole.overlaps(Patch { min: own.min - margin, max: own.max + margin });
        let near: Vec<Patch> = obstacles.iter().copied().filter(is_near).collect();
        let mut floor = Self {
            room: index,
            height,
            pieces: Vec::new(),
            area: whole.clone().without(near.iter().copied()).tidied(),
            walk: whole.without(near.iter().map(|own| own.grown(Vec2::splat(lane)))).tidied(),
            sweeps: Vec::new(),
            unclimbable: body.step() as f32 + OVER_STEP,
            way_out: None,
            lane,
            ceiling: height + size.wall_height(Height::Short),
            needs: Vec::new(),
            ways: Vec::new(),
            fixed: fittings.lamps,
            glazing: Vec::new(),
            taken: Vec::new(),
            clearings: Vec::new(),
        };
        for aperture in fittings.apertures.into_iter().map(|own| &house.out.apertures[own]) {
            floor.keep_open(aperture, house.kit.wall_depth);
            if let ApertureKind::Doorway(door) = aperture.kind {
                let door = &house.out.doors[door];
                floor.let_swing(door, radius, Envelope::leaves_room(house.kit, body, door.panel().max.x));
            }
        }
        let walk = std::mem::take(&mut floor.walk);
        floor.walk = floor.leaves_a_way(walk, None).unwrap_or_default();
        floor
    }

    fn keep_open(&mut self, aperture: &Aperture, wall_depth: f32) {
        let (is_near_side, bounds) = (aperture.from == self.room, aperture.bounds);
        let inward = if is_near_side { -aperture.normal } else { aperture.normal };
        let deepened = |depth: f32| bounds.union(Aabb::new(bounds.min + inward * depth, bounds.max + inward * depth));
        let end = if is_near_side { aperture.path.first() } else { aperture.path.last() };
        let Some(end) = end.map(|end| end.xz()) else {
            let over_sill = |view: Aabb| Aabb { min: view.min + Vec3::Y * OVER_SILL, ..view };
            self.glazing.push(over_sill(deepened(wall_depth + WINDOW_FRAME)));
            return self.fixed.push(over_sill(deepened(wall_depth + WINDOW_DEPTH)));
        };
        self.way_out.get_or_insert(bounds.center());
        let stand = self.walk.nearest(end).unwrap_or(end);
        let here = Patch::between(stand, stand);
        self.needs.push(here.grown(Vec2::splat(SLIVER_LENGTH)));
        // From there its path leads to the opening, or onto a landing that no furniture stands on.
        let next = if is_near_side { aperture.path.get(1) } else { aperture.path.iter().nth_back(1) };
        self.ways.push(Patch::between(end, next.map_or(end, |next| next.xz())).grown(Vec2::splat(self.lane)));
        self.ways.extend(
            (aperture.kind != ApertureKind::StairWell).then(|| Patch::from(deepened(wall_depth + 2.0 * self.lane))),
        );
    }

    /// A body that opens it must have room to step back, too: to either side, unless its square `is_roomy`.
    fn let_swing(&mut self, door: &Door, radius: f32, is_roomy: bool) {
        let (leaf, open) = (door.panel(), door.hinge.then(Frame::new(Vec3::ZERO, door.swing.into())));
        let swept = |more: f32| {
            let longer = Aabb { max: leaf.max + Vec3::X * more, ..leaf };
            Patch::from(leaf.transformed(door.hinge.affine()).union(longer.transformed(open.affine())))
        };
        let sweep = swept(0.0);
        if self.area.overlaps(Patch::between(sweep.middle(), sweep.middle()).grown(Vec2::splat(SLIVER_LENGTH))) {
            self.ways.extend([sweep.grown(Vec2::splat(UNDER_DOOR)), swept(radius + self.lane)]);
            self.ways.extend((!is_roomy).then(|| sweep.grown(Vec2::splat(radius + self.lane))));
            self.sweeps.push(sweep.grown(Vec2::splat(radius)));
        }
    }

    /// The part of `walk` that holds every need, if one does.
    fn leaves_a_way(&self, walk: Region, more: impl IntoIterator<Item = Patch> + Clone) -> Option<Region> {
        let holds_all =
            |walk: &Region| more.clone().into_iter().chain(self.needs.iter().copied()).all(|need| walk.overlaps(need));
        Some(Some(walk).filter(holds_all)?.island(*self.needs.first()?)).filter(holds_all)
    }

    /// All of them, or none. `host` is the piece that they may touch.
    pub fn fit(&self, stances: &[Stance], host: Option<usize>) -> Option<Fit> {
        if !stances.iter().all(|own| self.has_room_for(own, host)) {
            return None;
        }
        if stances.iter().all(|own| !own.is_solid) {
            return Some(Fit { walk: None });
        }
        let blocked = stances.iter().map(|own| own.patch.grown(Vec2::splat(self.lane)));
        self.leaves_a_way(self.walk.clone().without(blocked), stances.iter().filter_map(|own| self.need_of(own)))
            .map(|walk| Fit { walk: Some(walk) })
    }

    pub fn take(&mut self, pieces: impl Iterator<Item = Piece<'k>>, fit: Fit, host: Option<usize>) {
        if let Some(walk) = fit.walk {
            self.walk = walk;
        }
        for piece in pieces {
            let stance = &piece.stance;
            self.needs.extend(self.need_of(stance).filter(|_| stance.is_solid));
            self.clearings.extend(clearing(stance).map(|patch| (patch, self.pieces.len())));
            self.taken.push(room_taken(stance));
            self.pieces.push(Piece { stands_on: host.filter(|_| stance.place == Place::On), ..piece });
        }
    }

    /// Where a body must be able to stand, to use it.
    fn need_of(&self, own: &Stance) -> Option<Patch> {
        let (rule, reach) = (own.rule?, self.lane + ARMS_REACH);
        match rule.clear > 0.0 && own.place != Place::Middle {
            true => Some(own.reach(reach, 0.0).into()),
            false => rule.point.map(|_| own.reach(reach, reach).into()),
        }
    }

    fn has_room_for(&self, own: &Stance, host: Option<usize>) -> bool {
        let (place, patch, probe) = (own.place, own.patch, room_taken(own).grown(-SLIVER_LENGTH));
        let is_thin = own.size.y <= UNDER_DOOR;
        let clashes = |(index, other): (usize, &Piece)| match (place, other.stance.place) {
            _ if Some(index) == host && matches!(place, Place::At | Place::On) => false,
            // Two flat things would flicker, and a rug is no place for a fire.
            (Place::Floor, Place::Floor | Place::Scattered | Place::Chimney) | (Place::Scattered, Place::Floor) => {
                patch.overlaps(other.stance.patch)
            }
            (Place::Floor, _) | (_, Place::Floor) => false,
            _ => probe.overlaps(self.taken[index]),
        };
        let is_in_clearing = |&(clearing, owner): &(Patch, usize)| Some(owner) != host && clearing.overlaps(patch);
        let crowds = |clearing: Patch| {
            let mut others = self.pieces.iter().map(|other| &other.stance);
            others.any(|other| other.is_solid && other.place != Place::Hung && clearing.overlaps(other.patch))
        };
        // What stands in the middle of a room wants its chairs, or its keeper, on both sides.
        let has_both_sides = || {
            let (clear, half) = (own.rule.map_or(0.0, |rule| rule.clear), own.size / 2.0);
            let both = Patch::from(placed(Aabb::new(-half - Vec3::Z * clear, half + Vec3::Z * clear), own.berth));
            self.area.covers(both) && !self.ways.iter().any(|way| way.overlaps(both))
        };
        own.bounds.max.y <= self.ceiling + SLIVER_LENGTH
            && (is_thin || place == Place::On || !self.ways.iter().any(|way| way.overlaps(patch)))
            && !(own.is_solid && self.clearings.iter().any(is_in_clearing))
            && (place == Place::On || self.area.covers(footing(own)))
            && !self.pieces.iter().enumerate().any(clashes)
            && (place != Place::Middle || has_both_sides())
            && !self.fixed.iter().any(|fixed| fixed.overlaps(if place == Place::Chimney { core(own) } else { probe }))
            && !self.glazing.iter().any(|window| window.overlaps(probe))
            && !(own.is_solid && clearing(own).is_some_and(crowds))
    }
}

/// The floor that must be open for it. What is hung lies in the wall's own room, so its floor is the one before it.
fn footing(own: &Stance) -> Patch {
    let out = own.berth.turn(Vec3::Z) * IN_VIEW;
    if own.place == Place::Hung { Aabb::new(own.bounds.min + out, own.bounds.max + out).into() } else { own.patch }
}

/// Without its sides. A hearth has no other place, so it may stand close beside a window in the next wall.
fn core(own: &Stance) -> Aabb {
    let half = Vec3::new(own.size.x / 6.0, 0.0, own.size.z / 2.0);
    placed(Aabb::new(-half, half.with_y(own.size.y)), own.berth)
}

fn room_taken(own: &Stance) -> Aabb {
    if own.place == Place::Hung { own.reach((IN_VIEW - own.size.z).max(0.0), 0.0) } else { own.bounds }
}

fn clearing(own: &Stance) -> Option<Patch> {
    let clear = Some(own.rule?.clear).filter(|&clear| clear > 0.0)?;
    Some(own.reach(clear, if own.place == Place::Middle { clear } else { 0.0 }).into())
}
