//! Measures where sight gets from one space into the next, and which triangles reach out of their rooms.
//!
//! A manifest's openings are not trusted for this: arches rise above them, floors have cracks, and a handrail climbs
//! into the room above. So each wall and floor is searched for holes, in the triangles that are drawn.

mod borders;
mod holes;
mod linings;
mod plugs;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::surfaces::Surface;
use super::{BakedHouse, ranges};
use crate::format::shapes::Aabb;
use crate::format::sidecar::{Gap, Guest, Outside, Piece, RoomId, Sidecar, Vista, Vistas};
use crate::input::kit::Kit;
use crate::stages::assemble::{Aperture, ApertureKind};
use crate::stages::layout::RoomIndex;
use crate::support::geometry::Boxed;
use crate::support::tolerance::{ON_PLANE, PROBE};
use borders::{Border, Borders, Reach, Space};
use holes::Screen;

/// A thin gap is better than a thick one unless it is more than this many times as large.
const THIN_IS_WORTH: f32 = 1.5;

/// Adds the ranges and the vistas, once the sidecar has every house.
pub fn add(sidecar: &mut Sidecar, houses: &[BakedHouse], kit: &Kit) {
    let pieces = ranges::pieces(houses);
    let survey = |(index, house): (usize, &BakedHouse)| {
        let first_door = sidecar.doors.partition_point(|door| usize::from(door.house) < index);
        let first_piece = pieces.partition_point(|piece| piece.room.index() < house.first_room);
        Survey::new(house, &pieces[first_piece..], kit).vistas(first_door, first_piece)
    };
    let (outsides, rooms): (Vec<_>, Vec<_>) = houses.par_iter().enumerate().map(survey).unzip();
    sidecar.ranges = ranges::of_rooms(sidecar.rooms.len(), &pieces);
    sidecar.vistas = Some(Vistas { rooms: rooms.into_iter().flatten().collect(), houses: outsides, pieces });
}

struct Survey<'a> {
    house: &'a BakedHouse<'a>,
    kit: &'a Kit,
    /// The rooms', each with its index in the house.
    pieces: Boxed<(u32, &'a Piece)>,
    /// By owner.
    opaque: BTreeMap<Space, Boxed<&'a Surface>>,
}

impl<'a> Survey<'a> {
    /// `pieces` start with the house's.
    fn new(house: &'a BakedHouse<'a>, pieces: &'a [Piece], kit: &'a Kit) -> Self {
        let own = pieces.iter().take_while(|piece| piece.room.index() < house.first_room + house.layout.rooms.len());
        let pieces = (0..).zip(own).map(|(index, piece)| (piece.bounds, (index, piece))).collect();
        let mut opaque = BTreeMap::<_, Boxed<_>>::new();
        for surface in house.levels[0].iter().filter(|surface| kit.materials[surface.material].is_opaque) {
            opaque.entry(surface.room).or_default().push(surface.mesh.bounds().grown(ON_PLANE), surface);
        }
        Self { house, kit, pieces, opaque }
    }

    fn id(&self, space: Space) -> RoomId {
        space.map_or(RoomId::OUTDOORS, |room| self.house.room_id(room))
    }

    /// From outside, and from each room.
    fn vistas(&self, first_door: usize, first_piece: usize) -> (Outside, Vec<Vista>) {
        let Borders { borders, mut reaches, occluders } = borders::of(self.house, self.kit);
        let plugs = plugs::of_doors(self.house, first_door, self.kit);
        let mut gaps = BTreeMap::<Space, Vec<Gap>>::new();
        for border in &borders {
            let way = self.aperture(border);
            let (bounds, onward, to) = (self.holes(border, way), border.screen.onward, self.id(border.to));
            if bounds.is_empty() {
                continue;
            }
            let (throat, tunnel) = self.tunnel(border, bounds).unzip();
            reaches.extend(tunnel.or_else(|| self.hollow_wall(border, bounds)));
            reaches.extend(border.void.map(|bounds| Reach { from: border.to, bounds, onward: None }));
            let plug = if let Some(ApertureKind::Doorway(door)) = way.map(|way| way.kind) {
                plugs[door].clone()
            } else {
                None
            };
            let gaps = gaps.entry(border.from).or_default();
            // A stair well, or a floor full of cracks, is one gap and not one for each square.
            match gaps.iter_mut().find(|other| onward.y != 0.0 && (other.onward, other.to) == (onward, to)) {
                Some(other) => other.bounds = other.bounds.union(bounds),
                None => gaps.push(Gap { bounds, onward, to, throat, plug }),
            }
        }
        let mut vista = |space| Vista {
            gaps: gaps.remove(&space).unwrap_or_default(),
            guests: self.guests(space, &reaches, first_piece),
        };
        let outside = Outside { vista: vista(None), occluders };
        (outside, (0..self.house.layout.rooms.len()).map(|room| vista(Some(RoomIndex(room)))).collect())
    }

    fn aperture(&self, border: &Border) -> Option<&'a Aperture> {
        let Border { from, to, screen, .. } = *border;
        self.house.assembly.apertures.iter().find(|way| {
            let is_between =
                [(from, to, screen.onward), (to, from, -screen.onward)].contains(&(Some(way.from), way.to, way.normal));
            let (own, across) = (way.bounds.grown(PROBE), (Vec3::ONE - way.normal.abs()) * 2.0 * PROBE);
            is_between && Aabb::new(own.min + across, own.max - across).overlaps(screen.bounds)
        })
    }

    fn outlines(&self, screen: Screen, owners: &[Space]) -> Vec<[Vec2; 3]> {
        let mut outlines = Vec::new();
        let near = owners.iter().filter_map(|owner| self.opaque.get(owner)).flat_map(|own| own.within(screen.bounds));
        near.for_each(|surface| {
            outlines.extend(screen.outlines(&surface.mesh, self.kit.materials[surface.material].is_double_sided));
        });
        outlines
    }

    /// Only what is sure to be drawn can close a border: the shell, and the room that it is seen from.
    fn holes(&self, border: &Border, way: Option<&Aperture>) -> Aabb {
        let Border { from, screen, skin, .. } = *border;
        let owners = &[None, from][..1 + usize::from(from.is_some())];
        let holes =
            |screen: Screen| screen.holes(self.outlines(screen, owners), way.map_or(Aabb::EMPTY, |way| way.bounds));
        let thick = holes(screen);
        let area =
            |holes: Aabb| Vec3::select(screen.onward.cmpeq(Vec3::ZERO), holes.size(), Vec3::ONE).element_product();
        let thin = skin.filter(|_| !thick.is_empty()).map(holes);
        thin.filter(|&thin| area(thin) <= THIN_IS_WORTH * area(thick)).unwrap_or(thick)
    }

    fn guests(&self, space: Space, reaches: &[Reach], first_piece: usize) -> Vec<Guest> {
        let mut guests: Vec<Guest> = Vec::new();
        let reaches = reaches.iter().filter(|reach| reach.from == space);
        let all = reaches.clone().map(|reach| reach.bounds).fold(Aabb::EMPTY, Aabb::union);
        let (reaches, id): (Boxed<&Reach>, _) = (reaches.map(|reach| (reach.bounds, reach)).collect(), self.id(space));
        for &(index, stranger) in self.pieces.within(all).filter(|(_, piece)| piece.room != id) {
            let (first, piece) = (guests.len(), first_piece as u32 + index);
            for reach in reaches.within(stranger.bounds) {
                let bounds = reach.bounds.intersection(stranger.bounds);
                match guests[first..].iter_mut().find(|guest| guest.onward == reach.onward) {
                    Some(guest) => guest.bounds = guest.bounds.union(bounds),
                    None => guests.push(Guest { bounds, onward: reach.onward, piece }),
                }
            }
        }
        guests
    }
}
