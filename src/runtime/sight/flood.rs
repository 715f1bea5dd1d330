//! Carries the view from space to space through the gaps, and notes the pieces that it falls on.

use glam::{DMat3, DVec3, Vec3};

use super::beam::{Block, SLACK, Side, Stencil};
use super::occluders::Occluders;
use super::{Sight, View};
use crate::format::sidecar::{Gap, Vista};
use crate::runtime::loaded::{HouseSpace, Loaded};
use crate::runtime::space::Bounds;
use crate::runtime::{Level, Location, RoomId, World};

/// Metres. This near a doorway, the eye may be on either side of its shut leaf.
const IN_THE_DOORWAY: f64 = 0.25;
/// Metres that a gap or a guest may stand out of its house's bounds.
const OVERHANG: f64 = 1.0;
/// Gaps passed in one flood, and in one line. No baked town comes near; past them, everything is visible.
const MOST_PASSES: usize = 100_000;
const DEEPEST: usize = 256;

/// What a flood keeps from frame to frame, so as not to allocate.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// A stack: each gap on the way pushes the sides of its narrower view.
    sides: Vec<Side>,
    path: Vec<(Location, Stage)>,
    stencil: Stencil,
    occluders: Occluders,
    /// For each piece in the world.
    is_noted: Vec<bool>,
}

/// The view at some point on its way.
#[derive(Clone, Copy)]
struct Beam {
    /// Its sides are the stack's from here on.
    first: usize,
    /// The house along whose axes they lie, by its turn, and the eye in that house's frame.
    axes: DMat3,
    eye: DVec3,
    stage: Stage,
    /// It came round a shut leaf.
    is_chink: bool,
}

/// How often a beam has been outdoors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Never,
    /// Houses hid each other from it, so it may find more by going out again.
    Once,
    /// By now it is narrow. It went to every house in its way, and has no more to find outdoors.
    Twice,
}

pub struct Flood<'a> {
    world: &'a World,
    view: &'a View,
    sight: &'a mut Sight,
    passes: usize,
    /// The house that the eye is in.
    home: Option<&'a HouseSpace>,
}

impl<'a> Flood<'a> {
    /// False if it gave up.
    pub fn run(world: &'a World, view: &'a View, sight: &'a mut Sight) -> bool {
        let Scratch { sides, is_noted, .. } = &mut sight.scratch;
        sides.clear();
        sides.extend(view.sides.iter().flatten());
        is_noted.clear();
        is_noted.resize(world.pieces, false);
        let start = world.room_at(view.eye);
        let home = start.map(|room| &room.cell.houses[room.cell.house_of(room.index)]);
        let mut flood = Self { world, view, sight, passes: 0, home };
        let beam = Beam { first: 0, axes: DMat3::IDENTITY, eye: view.eye, stage: Stage::Never, is_chink: false };
        match start {
            Some(room) => flood.room(room.cell, room.index, beam),
            None => flood.outdoors(beam),
        }
        flood.passes <= MOST_PASSES
    }

    fn sides(&self, beam: Beam) -> &[Side] {
        &self.sight.scratch.sides[beam.first..]
    }

    /// The same beam along other axes.
    fn turned(&mut self, beam: Beam, axes: DMat3, origin: DVec3) -> Beam {
        let (sides, eye) = (&mut self.sight.scratch.sides, axes.transpose() * (self.view.eye - origin));
        if axes == beam.axes {
            return Beam { eye, ..beam };
        }
        let (first, turn) = (sides.len(), axes.transpose() * beam.axes);
        sides.extend_from_within(beam.first..);
        sides[first..].iter_mut().for_each(|side| *side = side.turned(turn));
        Beam { first, axes, eye, ..beam }
    }

    fn outdoors(&mut self, beam: Beam) {
        self.sight.outdoors = true;
        let stage = if beam.stage == Stage::Never { Stage::Once } else { Stage::Twice };
        let beam = self.turned(Beam { stage, ..beam }, DMat3::IDENTITY, DVec3::ZERO);
        if stage == Stage::Once {
            self.sight.scratch.occluders.clear();
            self.houses(beam, |flood, cell, index| {
                // The beam has passed through that one already.
                if flood.home.is_none_or(|home| !std::ptr::eq(home, &cell.houses[index])) {
                    let boxes = &cell.vistas.houses[index].occluders;
                    flood.sight.scratch.occluders.add(&cell.houses[index], boxes, beam.eye);
                }
            });
        }
        let depth = self.sight.scratch.sides.len();
        self.houses(beam, |flood, cell, index| {
            let house = &cell.houses[index];
            if stage == Stage::Once {
                flood.sight.scratch.occluders.aim_at(house, beam.eye);
            }
            let beam = flood.turned(beam, house.pose.axes, house.pose.origin);
            flood.vista(cell, &cell.vistas.houses[index].vista, beam, stage == Stage::Once);
            flood.sight.scratch.sides.truncate(depth);
        });
    }

    /// Visits those in a beam that lies along the world's axes.
    fn houses(&mut self, beam: Beam, visit: impl Fn(&mut Self, &Loaded, usize)) {
        let (world, view) = (self.world, self.view);
        for cell in &world.cells {
            if self.reaches(cell.bounds, beam) && (!view.is_lod0_only || world.level(cell.id, view.eye) == Level::Lod0)
            {
                for (index, house) in cell.houses.iter().enumerate() {
                    if self.reaches(house.bounds, beam) {
                        visit(self, cell, index);
                    }
                }
            }
        }
    }

    fn reaches(&self, bounds: Bounds, beam: Beam) -> bool {
        let is_inside = |side: &Side| {
            let corner = DVec3::select(side.normal.cmpgt(DVec3::ZERO), bounds.max, bounds.min);
            side.normal.dot(corner - beam.eye) >= side.offset - OVERHANG
        };
        self.sides(beam).iter().all(is_inside) && bounds.offset_to(beam.eye).length() <= self.view.range
    }

    fn room(&mut self, cell: &Loaded, room: usize, beam: Beam) {
        if self.sight.scratch.path.len() == DEEPEST {
            self.passes = MOST_PASSES + 1;
            return;
        }
        let (location, pose) = (cell.location(room), cell.houses[cell.house_of(room)].pose);
        let beam = self.turned(beam, pose.axes, pose.origin);
        self.sight.rooms.extend((!beam.is_chink).then_some(location));
        self.sight.rooms_to_draw.extend(cell.vistas.pieces.is_empty().then_some(location));
        for piece in cell.pieces[room].clone() {
            if !self.is_noted(cell, piece)
                && Block::new(cell.vistas.pieces[piece].bounds, beam.eye).is_in(self.sides(beam))
            {
                self.note(cell, piece);
            }
        }
        self.sight.scratch.path.push((location, beam.stage));
        self.vista(cell, &cell.vistas.rooms[room], beam, false);
        self.sight.scratch.path.pop();
    }

    fn is_noted(&self, cell: &Loaded, piece: usize) -> bool {
        self.sight.scratch.is_noted[cell.first_piece + piece]
    }

    fn note(&mut self, cell: &Loaded, piece: usize) {
        self.sight.scratch.is_noted[cell.first_piece + piece] = true;
        self.sight.pieces.push((cell.id, piece));
    }

    fn vista(&mut self, cell: &Loaded, vista: &Vista, beam: Beam, houses_hide: bool) {
        let shows = |flood: &mut Self, block: Block, onward: Option<Vec3>| {
            let is_hidden = |flood: &mut Self, (outline, _): ([DVec3; 4], Side)| {
                flood.sight.scratch.occluders.hide(outline.map(|corner| beam.axes * corner))
            };
            onward.is_none_or(|onward| block.reach(onward.as_dvec3()) >= -SLACK)
                && block.is_in(flood.sides(beam))
                && !(houses_hide && block.outline().is_some_and(|outline| is_hidden(flood, outline)))
        };
        for guest in &vista.guests {
            let piece = guest.piece as usize;
            if !self.is_noted(cell, piece) && shows(self, Block::new(guest.bounds, beam.eye), guest.onward) {
                self.note(cell, piece);
            }
        }
        for gap in &vista.gaps {
            let block = Block::new(gap.bounds, beam.eye);
            let is_new = |flood: &Self| match gap.to {
                RoomId::OUTDOORS => beam.stage != Stage::Twice,
                room => !flood.sight.scratch.path.contains(&(cell.location(room.index()), beam.stage)),
            };
            if shows(self, block, Some(gap.onward)) && is_new(self) {
                self.gap(cell, gap, block, beam);
            }
        }
    }

    fn gap(&mut self, cell: &Loaded, gap: &Gap, block: Block, beam: Beam) {
        let plug = gap.plug.as_ref().filter(|plug| cell.leaves[plug.door as usize].is_shut());
        let Some(plug) = plug.filter(|_| block.distance() > IN_THE_DOORWAY) else {
            return self.pass(cell, gap, block, None, beam);
        };
        // A leaf that is too far away to be drawn hides nothing. Behind a second leaf, little is left to save.
        let core = plug.core.filter(|_| !beam.is_chink && cell.door(plug.door as usize).is_near(self.view.eye));
        let chink = Beam { is_chink: true, ..beam };
        match core.and_then(|core| Block::new(core, beam.eye).ways_round(gap.onward.as_dvec3())) {
            Some(ways) => ways.into_iter().for_each(|way| self.pass(cell, gap, block, Some(way), chink)),
            None => self.pass(cell, gap, block, None, chink),
        }
    }

    /// Goes on with what is left of the beam, within `limit`, beyond a gap.
    fn pass(&mut self, cell: &Loaded, gap: &Gap, block: Block, limit: Option<Side>, mut beam: Beam) {
        let Scratch { sides, stencil, .. } = &mut self.sight.scratch;
        let depth = sides.len();
        let blocks = [Some(block), gap.throat.map(|throat| Block::new(throat, beam.eye))];
        let is_open = blocks.into_iter().flatten().filter_map(Block::outline).all(|(outline, beyond)| {
            let shows = stencil.cut(outline, sides[beam.first..].iter().chain(&limit));
            if shows {
                beam.first = sides.len();
                sides.extend(stencil.sides().chain([beyond]).chain(limit.filter(|limit| limit.offset != 0.0)));
            }
            shows
        });
        if is_open && self.passes <= MOST_PASSES {
            self.passes += 1;
            match gap.to {
                RoomId::OUTDOORS => self.outdoors(beam),
                room => self.room(cell, room.index(), beam),
            }
        }
        self.sight.scratch.sides.truncate(depth);
    }
}
