//! Builds the data that the runtime culls rooms with. A **vis portal** is a box round a hole through which one space
//! can see the next. An **overhang** is the part of a room's triangles that can be seen from another space without
//! passing through a vis portal. A **space** is a room or the outdoors.
//!
//! The openings that a manifest declares cannot be trusted for this. Arches rise above them, floors have cracks, and a
//! handrail climbs into the room above. So the triangles that are drawn for each wall and floor are searched for holes.

mod borders;
mod door_occluders;
mod holes;
mod reveals;

use glam::{Vec2, Vec3};

use super::surfaces::Surface;
use super::{BakedHouse, ranges};
use crate::format::shapes::Aabb;
use crate::format::sidecar::{
    Overhang, RoomId, Sidecar, TriangleCluster, VisExterior, VisPortal, VisSpace, Visibility,
};
use crate::input::kit::Kit;
use crate::stages::assemble::{Aperture, ApertureKind};
use crate::stages::layout::RoomIndex;
use crate::support::geometry::AabbList;
use crate::support::parallel;
use crate::support::sorted::SortedMap;
use crate::support::tolerance::{ON_PLANE, PROBE};
use borders::{Border, Borders, Space, VisibleRegion};
use holes::SightBox;

/// A thin vis portal culls better than a thick one, unless its area is more than this many times the thick one's.
const MAX_THIN_AREA_RATIO: f32 = 1.5;

/// Adds the rooms' index ranges and the visibility data to a sidecar that already has every house.
pub fn add(sidecar: &mut Sidecar, houses: &[BakedHouse], kit: &Kit) {
    let clusters = ranges::clusters(houses);
    let build = |(index, house): (usize, &BakedHouse)| {
        let first_door = sidecar.doors.partition_point(|door| usize::from(door.house) < index);
        VisibilityBuilder::new(house, &clusters, kit).build(first_door)
    };
    let (outsides, rooms): (Vec<_>, Vec<_>) = parallel::map(houses.iter().enumerate(), build).into_iter().unzip();
    sidecar.ranges = ranges::of_rooms(sidecar.rooms.len(), &clusters);
    sidecar.visibility = Some(Visibility { rooms: rooms.into_iter().flatten().collect(), houses: outsides, clusters });
}

/// Finds the vis portals and the overhangs of one house.
struct VisibilityBuilder<'a> {
    house: &'a BakedHouse<'a>,
    kit: &'a Kit,
    /// The triangle clusters of the house's rooms, each with its index among the clusters of the cell.
    clusters: AabbList<(u32, &'a TriangleCluster)>,
    apertures: AabbList<&'a Aperture>,
    /// The opaque surfaces of `lod0` but for furniture, by the room that they belong to. The shell's are under `None`.
    opaque: SortedMap<Space, AabbList<&'a Surface>>,
}

impl<'a> VisibilityBuilder<'a> {
    /// `cell_clusters` are the clusters of the whole cell, sorted by room.
    fn new(house: &'a BakedHouse<'a>, cell_clusters: &'a [TriangleCluster], kit: &'a Kit) -> Self {
        let first_cluster_of = |room: usize| cell_clusters.partition_point(|cluster| cluster.room.index() < room);
        let indices = first_cluster_of(house.first_room)..first_cluster_of(house.first_room + house.layout.rooms.len());
        let clusters = indices.map(|index| (cell_clusters[index].bounds, (index as u32, &cell_clusters[index])));
        let mut opaque = SortedMap::<_, AabbList<_>>::new();
        let structure = house.levels[0].iter().filter(|surface| !surface.is_furniture);
        for surface in structure.filter(|surface| kit.materials[surface.material].is_opaque) {
            opaque.entry(surface.room).or_default().push(surface.mesh.bounds().grown(ON_PLANE), surface);
        }
        let apertures =
            house.assembly.apertures.iter().map(|aperture| (aperture.bounds.grown(PROBE), aperture)).collect();
        Self { house, kit, clusters: clusters.collect(), apertures, opaque }
    }

    fn room_id(&self, space: Space) -> RoomId {
        space.map_or(RoomId::OUTDOORS, |room| self.house.room_id(room))
    }

    /// The visibility data for a viewer outside the house, and for a viewer in each of its rooms. `first_door` is the
    /// index of the house's first door among the doors of the cell.
    fn build(&self, first_door: usize) -> (VisExterior, Vec<VisSpace>) {
        let Borders { borders, mut regions, occluders } = borders::of(self.house, self.kit);
        let door_occluders = door_occluders::of_house(self.house, first_door, self.kit);
        let mut portals = SortedMap::<Space, Vec<VisPortal>>::new();
        for border in &borders {
            let aperture = self.aperture_in(border);
            let bounds = self.hole_bounds(border, aperture);
            if bounds.is_empty() {
                continue;
            }
            let (inner_end, tunnel) = self.tunnel(border, bounds).unzip();
            regions.extend(tunnel.or_else(|| self.wall_hollow(border, bounds)));
            if let Some(hollow) = border.hollow {
                regions.push(VisibleRegion { from: border.to, bounds: hollow, direction: None });
            }
            let door_occluder = match aperture.map(|aperture| aperture.kind) {
                Some(ApertureKind::Doorway(door)) => door_occluders[door].clone(),
                _ => None,
            };
            let direction = border.sight.direction;
            let to = self.room_id(border.to);
            let portals = portals.entry(border.from).or_default();
            // A stair well, a floor that is full of cracks, an open side and a wide window each get one portal, rather than
            // one for each square.
            let is_same = |other: &VisPortal| {
                let is_in_line = (other.bounds.center() - bounds.center()).dot(direction).abs() < PROBE;
                let is_wide = border.is_open
                    || aperture.is_some_and(|aperture| {
                        aperture.gate.x > self.kit.size.square && other.bounds.overlaps(aperture.bounds.grown(PROBE))
                    });
                let continues = is_wide && is_in_line && other.bounds.overlaps(bounds) && other.door_occluder.is_none();
                other.onward == direction && other.to == to && (direction.y != 0.0 || continues)
            };
            match portals.iter_mut().find(|other| is_same(other)) {
                Some(other) => {
                    other.bounds = other.bounds.union(bounds);
                    other.throat = other.throat.zip(inner_end).map(|(throat, end)| throat.union(end));
                }
                None => portals.push(VisPortal { bounds, onward: direction, to, throat: inner_end, door_occluder }),
            }
        }
        let mut regions_by_space = SortedMap::<Space, Vec<VisibleRegion>>::new();
        for region in regions {
            regions_by_space.entry(region.from).or_default().push(region);
        }
        let mut seen_from = |space| VisSpace {
            portals: portals.remove(&space).unwrap_or_default(),
            overhangs: self.overhangs(space, &regions_by_space.remove(&space).unwrap_or_default()),
        };
        let outside = VisExterior { space: seen_from(None), occluders };
        let rooms = (0..self.house.layout.rooms.len()).map(|room| seen_from(Some(RoomIndex(room))));
        (outside, rooms.collect())
    }

    /// The doorway, passage, window or stair well in a border, if it has one.
    fn aperture_in(&self, border: &Border) -> Option<&'a Aperture> {
        let Border { from, to, sight, .. } = *border;
        let both_ways = [(from, to, sight.direction), (to, from, -sight.direction)];
        self.apertures.within(sight.bounds).copied().find(|aperture| {
            let joins_same_spaces = both_ways.contains(&(Some(aperture.from), aperture.to, aperture.normal));
            // The aperture is made thicker, and smaller within its plane so that it misses the next square's border.
            let grown = aperture.bounds.grown(PROBE);
            let inset = (Vec3::ONE - aperture.normal.abs()) * 2.0 * PROBE;
            joins_same_spaces
                && aperture.kind != ApertureKind::OpenSide
                && Aabb::new(grown.min + inset, grown.max - inset).overlaps(sight.bounds)
        })
    }

    /// The opaque triangles of these spaces that block the view through `sight`, projected along its direction.
    fn blockers(&self, sight: SightBox, spaces: &[Space]) -> Vec<[Vec2; 3]> {
        let mut blockers = Vec::new();
        for surfaces in spaces.iter().filter_map(|space| self.opaque.get(space)) {
            surfaces.within(sight.bounds).for_each(|surface| {
                blockers.extend(sight.blockers(&surface.mesh, self.kit.materials[surface.material].is_double_sided));
            });
        }
        blockers
    }

    /// A box round all the holes in a border. It is empty if the border is closed.
    fn hole_bounds(&self, border: &Border, aperture: Option<&Aperture>) -> Aabb {
        let Border { from, sight, outer_face, .. } = *border;
        if border.is_open {
            return sight.bounds;
        }
        // Only triangles that are sure to be drawn can close a border: the shell's, and those of the viewer's room.
        let drawn: &[Space] = if from.is_some() { &[None, from] } else { &[None] };
        let declared = aperture.map_or(Aabb::EMPTY, |aperture| aperture.bounds);
        let holes = |sight: SightBox| {
            let mut blockers = self.blockers(sight, drawn);
            let under_top = border.ceiling_lines.iter().filter(|[from, to]| from.y.min(to.y) < sight.bounds.max.y);
            blockers.extend(under_top.flat_map(|&line| sight.cover_over(line)));
            sight.hole_bounds(blockers, declared)
        };
        let area =
            |holes: Aabb| Vec3::select(sight.direction.cmpeq(Vec3::ZERO), holes.size(), Vec3::ONE).element_product();
        let thick = holes(sight);
        let thin = outer_face.filter(|_| !thick.is_empty()).map(holes);
        thin.filter(|&thin| area(thin) <= MAX_THIN_AREA_RATIO * area(thick)).unwrap_or(thick)
    }

    /// The parts of other rooms' clusters that lie in `regions`, which are those that can be seen from `space`.
    fn overhangs(&self, space: Space, regions: &[VisibleRegion]) -> Vec<Overhang> {
        let room = self.room_id(space);
        let regions = regions.iter();
        let all_bounds = regions.clone().map(|region| region.bounds).fold(Aabb::EMPTY, Aabb::union);
        let regions: AabbList<&VisibleRegion> = regions.map(|region| (region.bounds, region)).collect();
        let mut overhangs: Vec<Overhang> = Vec::new();
        for &(index, cluster) in self.clusters.within(all_bounds).filter(|(_, cluster)| cluster.room != room) {
            // A cluster gets one overhang for each direction that it can be seen in.
            let first = overhangs.len();
            for region in regions.within(cluster.bounds) {
                let bounds = region.bounds.intersection(cluster.bounds);
                match overhangs[first..].iter_mut().find(|overhang| overhang.onward == region.direction) {
                    Some(overhang) => overhang.bounds = overhang.bounds.union(bounds),
                    None => overhangs.push(Overhang { bounds, onward: region.direction, cluster: index }),
                }
            }
        }
        overhangs
    }
}
