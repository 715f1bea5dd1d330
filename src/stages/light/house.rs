//! Lights one house, in its own frame.

use glam::{UVec3, Vec3, Vec4};

use super::atlas::{Patch, texel};
use super::charts::{self, Chart, Flat, TEXEL_GAP};
use super::contact;
use super::facing::Facing;
use super::indoors::{Indoors, Interior};
use super::lamplight::{self, IndoorLamp};
use super::obstacles::MAX_FLAT_FURNITURE;
use super::outdoors::Outdoors;
use super::ramps::{self, RampColor};
use super::surroundings::{OutdoorLamp, Surroundings};
use super::vertex_lighter::VertexLighter;
use crate::format::light::{LampStrength, Light};
use crate::format::shapes::Aabb;
use crate::format::sidecar::ProbeGrid;
use crate::input::kit::{Dimensions, Kind};
use crate::stages::assemble::{Assembly, Door, Fixture, RoomSpace};
use crate::stages::layout::RoomIndex;
use crate::stages::site::Site;
use crate::support::mesh::{Mesh, Vertex};

/// The side of a texel indoors, in metres. Light changes more slowly outdoors, where a texel is twice as wide.
pub const TEXEL: f32 = 0.25;
/// How far in front of a vertex its light is taken indoors, in metres. Furniture is then not in its own shade.
const VERTEX_GAP: f32 = 0.2;
/// How far from a leaf the light of each of its faces is taken, in metres.
const LEAF_GAP: f32 = 0.35;
/// A vertex of the shell that is this many metres inside a room takes the room's light, as a beam's end does.
const INTRUSION: f32 = 0.1;
/// The thickest surface that can be flat, in metres.
const MAX_THICKNESS: f32 = 0.8;
/// The distance between the points outdoors that vertices take their light from, in metres.
const VERTEX_SPACING: f32 = 1.0;
/// The share of the way to its middle at which a far facet's corner takes its light. A whole slope has four corners, and a lamp
/// beside one would otherwise light it all.
const FACET_INSET: f32 = 0.4;
/// The greatest distance between a room's probes, and that from the outermost to its walls, in metres.
const PROBE_SPACING: Vec3 = Vec3::new(1.25, 1.5, 1.25);
const PROBE_INSET: f32 = 0.3;

/// A mesh that is to be lit.
pub struct Receiver<'m> {
    pub mesh: &'m mut Mesh,
    /// The room that the mesh is drawn with, or `None` for the shell.
    pub room: Option<RoomIndex>,
    /// The kind of the mesh's member, or `None` for a facet of the far level.
    pub kind: Option<Kind>,
}

impl Receiver<'_> {
    /// Whether the mesh is part of a roof or of the far level. Neither shows inside a room: a roof's members run on into a
    /// dormer, but only behind its lining.
    fn is_never_indoors(&self) -> bool {
        use Kind::{Chimney, Eave, Hip, Ornament, Ridge, Roof, Slope, Valley, Verge};
        matches!(self.kind, None | Some(Slope | Roof | Ridge | Eave | Verge | Hip | Valley | Ornament | Chimney))
    }
}

/// The light everywhere in a house and round it.
pub struct HouseLight<'a> {
    assembly: &'a Assembly<'a>,
    outdoors: Outdoors,
    indoors: Indoors,
}

impl<'a> HouseLight<'a> {
    pub fn new(
        site: &Site,
        assembly: &'a Assembly<'a>,
        interior: Interior,
        surroundings: &Surroundings,
        size: Dimensions,
    ) -> Self {
        let mut outdoor_lamps = Vec::new();
        let mut indoor_lamps = Vec::new();
        for &Fixture { position, room, light, .. } in &assembly.fixtures {
            let Some(color) = light else { continue };
            match closed(room, assembly) {
                Some(room) => {
                    indoor_lamps.push(IndoorLamp { position, room, light: color * LampStrength::INDOOR.power })
                }
                None => {
                    let position = site.in_world(position);
                    outdoor_lamps.push(OutdoorLamp::new(position, color, LampStrength::LANTERN));
                }
            }
        }
        let outdoors = Outdoors::new(surroundings, &outdoor_lamps, site.cell.origin(), site.frame);
        let indoors = Indoors::new(assembly, &interior, indoor_lamps, &outdoors, size);
        Self { assembly, outdoors, indoors }
    }

    /// Makes the patches of some meshes, and gives each vertex its place on its mesh's patch as its `light_uv`. Returns the
    /// patches, and the index of each mesh's.
    pub fn paint(&self, receivers: &mut [Receiver], texel: f32) -> (Vec<Patch>, Vec<usize>) {
        let bounds = Vec::from_iter(receivers.iter().map(|receiver| receiver.mesh.bounds()));
        let flats = Vec::from_iter(receivers.iter().zip(&bounds).map(|(receiver, &bounds)| {
            let thickest = if receiver.kind == Some(Kind::Furniture) { MAX_FLAT_FURNITURE } else { MAX_THICKNESS };
            Flat::of(receiver.mesh, bounds, closed(receiver.room, self.assembly), thickest)
        }));
        let (planes, chart_indices) = charts::join(&flats);
        let chart = |flat: Flat| Chart::new(flat, if flat.room.is_some() { texel } else { 2.0 * texel });
        let charts = Vec::from_iter(planes.into_iter().map(chart));
        let mut patches = self.paint_charts(&charts);

        let mut ramp_colors = Vec::new();
        let mut lighter = VertexLighter::new(&self.outdoors, VERTEX_SPACING);
        let mut patch_indices = Vec::new();
        for ((receiver, chart), bounds) in receivers.iter_mut().zip(chart_indices).zip(bounds) {
            if let Some(chart) = chart {
                for vertex in &mut receiver.mesh.vertices {
                    vertex.light_uv = charts[chart].coordinates(vertex.position);
                }
                patch_indices.push(chart);
                continue;
            }
            let color = RampColor::nearest_to(self.light_vertices(receiver, bounds, &mut lighter).lamps.into());
            let known = ramp_colors.iter().position(|&known| known == color);
            patch_indices.push(charts.len() + known.unwrap_or(ramp_colors.len()));
            if known.is_none() {
                ramp_colors.push(color);
                patches.push(color.ramp());
            }
        }
        (patches, patch_indices)
    }

    /// The mean light on each of some meshes, for their instances.
    pub fn means(&self, receivers: &mut [Receiver]) -> Vec<Light> {
        let mut lighter = VertexLighter::new(&self.outdoors, VERTEX_SPACING);
        let mean = |receiver: &mut Receiver| self.light_vertices(receiver, receiver.mesh.bounds(), &mut lighter);
        receivers.iter_mut().map(mean).collect()
    }

    /// Gives each vertex of a mesh its place on a ramp. Returns their mean light.
    fn light_vertices(&self, receiver: &mut Receiver, bounds: Aabb, lighter: &mut VertexLighter) -> Light {
        let room = closed(receiver.room, self.assembly);
        let near = room.is_none().then(|| lighter.near(bounds));
        let is_never_indoors = receiver.is_never_indoors();
        let inset = if receiver.kind.is_none() { FACET_INSET } else { 0.0 };
        let corners = &receiver.mesh.vertices;
        let middle = corners.iter().map(|corner| corner.position).sum::<Vec3>() / corners.len().max(1) as f32;
        let lamps = room.map_or(Vec::new(), |room| self.indoors.lamps_close_to(room, bounds));
        let mut sum = Vec4::ZERO;
        for Vertex { position, normal, light_uv, .. } in &mut receiver.mesh.vertices {
            let in_front = *position + *normal * VERTEX_GAP;
            let place = match room {
                Some(room) => self.indoors.lattice.place_in_room(in_front, room),
                None if !is_never_indoors && self.is_deep_indoors(*position + *normal * INTRUSION) => {
                    self.indoors.lattice.place(in_front)
                }
                None => None,
            };
            let light = match (place, &near) {
                (Some(place), _) => {
                    let soft = self.indoors.light_on(place, &Facing::blend(*normal));
                    (soft + lamplight::hot_spots(&lamps, *position, *normal)).indoors()
                }
                (None, Some(near)) if is_never_indoors && normal.y > 0.0 => {
                    lighter.light_on_roof(near, position.lerp(middle, inset), *normal).outdoors()
                }
                (None, Some(near)) => lighter.light_on(near, position.lerp(middle, inset), *normal).outdoors(),
                (None, None) => Light::default(),
            };
            *light_uv = ramps::coordinates(light);
            sum += Vec4::from(light.to_array());
        }
        Light::from_array((sum / receiver.mesh.vertices.len().max(1) as f32).to_array())
    }

    /// Whether a point is inside a room, and not in the thickness of an outer wall or over a roof.
    fn is_deep_indoors(&self, point: Vec3) -> bool {
        let Some(room) = self.indoors.lattice.room_at(point) else { return false };
        let volume = &self.assembly.rooms[room.0].volume;
        let sides = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        sides.iter().all(|&side| self.indoors.lattice.room_at(point + side * INTRUSION).is_some())
            && volume.iter().any(|prism| prism.contains(point + Vec3::Y * VERTEX_GAP))
    }

    /// The texels of charts that are sorted by room.
    fn paint_charts(&self, charts: &[Chart]) -> Vec<Patch> {
        let mut patches = Vec::new();
        for of_room in charts.chunk_by(|a, b| a.flat.room == b.flat.room) {
            let Some(room) = of_room[0].flat.room else {
                patches.extend(of_room.iter().map(|chart| self.paint_outdoors(chart)));
                continue;
            };
            patches.extend(self.indoors.paint(of_room, room));
        }
        patches
    }

    fn paint_outdoors(&self, chart: &Chart) -> Patch {
        let near = self.outdoors.near(chart.flat.bounds.grown(chart.texel));
        let normal = chart.flat.facing.normal();
        let mut texels = Vec::with_capacity(chart.size.element_product() as usize);
        for row in 0..chart.size.y {
            let points = Vec::from_iter((0..chart.size.x).map(|column| chart.point(column, row, TEXEL_GAP)));
            let kept = if normal.y == 0.0 { 1.0 - contact::at_wall_foot(points[0].y) } else { 1.0 };
            texels.extend(near.light_along(&points, normal).map(|light| texel(light.outdoors().dimmed(kept))));
        }
        Patch { size: chart.size, texels, is_outdoors: true }
    }

    /// The light on the back of a shut leaf, and on its front, which faces the hinge's +Z.
    pub fn on_leaf(&self, door: &Door) -> [Light; 2] {
        [Vec3::NEG_Z, Vec3::Z].map(|side| {
            let point = door
                .hinge
                .to_outer(door.panel().center() + side * (LEAF_GAP + if door.is_street { door.face } else { 0.0 }));
            let normal = door.hinge.turn(side);
            match self.indoors.lattice.place(point) {
                Some(place) => self.indoors.light_on(place, &Facing::blend(normal)).indoors(),
                None => {
                    self.outdoors.near(Aabb::new(point, point)).light_on(point, normal).unwrap_or_default().outdoors()
                }
            }
        })
    }

    /// The probes of each room.
    pub fn probes(&self) -> Vec<ProbeGrid> {
        let of_room = |(index, space): (usize, &RoomSpace)| {
            let Aabb { min, max } = space.volume.iter().copied().fold(Aabb::EMPTY, Aabb::union);
            let inset = ((max - min) / 4.0).min(Vec3::splat(PROBE_INSET));
            let span = max - min - 2.0 * inset;
            let steps = (span / PROBE_SPACING).ceil().max(Vec3::ONE);
            let near = space.is_open.then(|| self.outdoors.near(Aabb::new(min, max)));
            let all_faces = Facing::ALL.map(|facing| (facing, 1.0 / 6.0));
            // A probe that is far outside a room that turns a corner is never read, and repeats the last.
            let mut last = Light::default();
            ProbeGrid::new(min + inset, span / steps, steps.as_uvec3() + UVec3::ONE, &mut |point| {
                if let Some(near) = &near {
                    last = near.light_at(point).outdoors();
                } else if let Some(place) = self.indoors.lattice.place_in_room(point, RoomIndex(index)) {
                    last = self.indoors.light_on(place, &all_faces).in_room_probe();
                }
                last
            })
        };
        self.assembly.rooms.iter().enumerate().map(of_room).collect()
    }
}

/// A room, unless it is open and so is lit as the outdoors are.
fn closed(room: Option<RoomIndex>, assembly: &Assembly) -> Option<RoomIndex> {
    room.filter(|room| !assembly.rooms[room.0].is_open)
}
