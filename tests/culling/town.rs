//! A baked folder, read as a game would: the runtime's world, and the triangles of each `lod0.glb`.

use std::path::Path;

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use housegen::runtime::{CellId, Draw, Level, Location, RoomId, World};
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [DVec3; 3],
    /// Whether the triangle hides what is behind it. Glass and cut-outs do not.
    pub is_opaque: bool,
    pub is_double_sided: bool,
}

/// A triangle of a cell's `rooms` node.
pub struct RoomTriangle {
    pub triangle: Triangle,
    /// The room that `cell.json` lists the triangle under.
    pub room: Location,
    cell: CellId,
    primitive: usize,
    first_index: u32,
}

pub struct Town {
    pub world: World,
    pub rooms: Vec<RoomTriangle>,
    shell: Vec<Triangle>,
    /// Each door leaf's key, its cell, and its triangles relative to its hinge.
    leaves: Vec<(String, CellId, Vec<Triangle>)>,
}

impl RoomTriangle {
    pub fn is_in(&self, draws: &[Draw]) -> bool {
        let batch = (self.cell, self.primitive);
        let next =
            draws.partition_point(|draw| ((draw.cell, draw.primitive), draw.indices.end) <= (batch, self.first_index));
        draws
            .get(next)
            .is_some_and(|draw| (draw.cell, draw.primitive) == batch && draw.indices.contains(&self.first_index))
    }
}

impl Triangle {
    fn moved(&self, by: DAffine3) -> Self {
        Self { corners: self.corners.map(|corner| by.transform_point3(corner)), ..*self }
    }
}

impl Town {
    pub fn read(folder: &Path) -> Self {
        let mut town = Self { world: World::new(), rooms: Vec::new(), shell: Vec::new(), leaves: Vec::new() };
        for cell in std::fs::read_dir(folder.join("cells")).unwrap() {
            town.read_cell(&cell.unwrap().path());
        }
        town
    }

    fn read_cell(&mut self, folder: &Path) {
        let read = |name| std::fs::read(folder.join(name)).unwrap();
        let cell = self.world.load(&read("rooms.bin")).unwrap();
        let about: Value = serde_json::from_slice(&read("cell.json")).unwrap();
        let glb = Glb::new(&read("lod0.glb"));
        let to_world = DAffine3::from_translation(cell.origin());
        for node in list(&glb.json["nodes"]).iter().filter(|node| !node["mesh"].is_null()) {
            let primitives = list(&glb.json["meshes"][index(&node["mesh"])]["primitives"]);
            let primitives: Vec<Vec<Triangle>> = primitives.iter().map(|primitive| glb.triangles(primitive)).collect();
            let all = primitives.iter().flatten();
            match node["extras"]["role"].as_str().unwrap() {
                "shell" => self.shell.extend(all.map(|triangle| triangle.moved(to_world))),
                "door" => {
                    let scale = DVec3::from_array([0, 1, 2].map(|axis| node["scale"][axis].as_f64().unwrap_or(1.0)));
                    let scale = DAffine3::from_scale(scale);
                    let key = node["name"].as_str().unwrap().to_owned();
                    self.leaves.push((key, cell, all.map(|triangle| triangle.moved(scale)).collect()));
                }
                _ => {
                    let before = self.rooms.len();
                    for room in list(&about["houses"]).iter().flat_map(|house| list(&house["rooms"])) {
                        let location = Location::of_room(cell, RoomId(index(&room["id"]) as u16));
                        for range in list(&room["ranges"]) {
                            let [primitive, first, count] =
                                ["primitive", "first", "count"].map(|key| index(&range[key]));
                            self.rooms.extend((first..first + count).step_by(3).map(|first| RoomTriangle {
                                triangle: primitives[primitive][first / 3].moved(to_world),
                                room: location,
                                cell,
                                primitive,
                                first_index: first as u32,
                            }));
                        }
                    }
                    assert_eq!(self.rooms.len() - before, all.count(), "every triangle is in one room's ranges");
                }
            }
        }
    }

    /// The shell, and the leaves where they now stand. Every cell is at `lod0`, but a far leaf is left out, as a game
    /// would leave it.
    pub fn always_drawn(&self, eye: DVec3) -> impl Iterator<Item = Triangle> {
        let shown: Vec<_> = self.world.doors_shown(eye).map(|door| door.id()).collect();
        let leaves = self.leaves.iter().flat_map(move |(key, cell, triangles)| {
            let door = self.world.door_by_key(key).unwrap();
            let is_drawn = shown.contains(&door.id()) || self.world.level(*cell, eye) != Level::Lod0;
            let pose = DAffine3::from_rotation_translation(door.rotation(), door.hinge());
            triangles.iter().take_while(move |_| is_drawn).map(move |triangle| triangle.moved(pose))
        });
        self.shell.iter().copied().chain(leaves)
    }

    /// Whether the terrain, which is level at 0 but for the cuts over cellars, is in the way.
    pub fn is_buried(&self, eye: DVec3, point: DVec3) -> bool {
        let at = eye.lerp(point, eye.y / (eye.y - point.y)).xz();
        let crossings = |ring: Vec<DVec2>| {
            let edges = ring.iter().zip(ring.iter().cycle().skip(1));
            edges
                .filter(|(a, b)| (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x))
                .count()
        };
        eye.y * point.y < 0.0
            && self.world.houses().flat_map(|house| house.terrain_cut()).map(crossings).sum::<usize>() % 2 == 0
    }

    /// Starts to open every `nth` door, and lets the doors swing for `seconds`.
    pub fn open_doors(&mut self, nth: usize, seconds: f64) {
        for door in self.world.doors().map(|door| door.id()).step_by(nth).collect::<Vec<_>>() {
            self.world.open_door(door).unwrap();
        }
        self.world.swing_doors(seconds, []);
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

struct Glb {
    json: Value,
    binary: Vec<u8>,
}

impl Glb {
    fn new(bytes: &[u8]) -> Self {
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..20 + length]).unwrap(), binary: bytes[28 + length..].to_vec() }
    }

    /// The bytes of each element of an accessor.
    fn elements(&self, accessor: &Value) -> impl Iterator<Item = &[u8]> {
        let accessor = &self.json["accessors"][index(accessor)];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let size = match index(&accessor["componentType"]) {
            5123 => 2,
            5125 => 4,
            5126 => 12,
            other => panic!("component type {other}"),
        };
        let number_or = |value: &Value, default| value.as_u64().map_or(default, |value| value as usize);
        let start = number_or(&view["byteOffset"], 0) + number_or(&accessor["byteOffset"], 0);
        let stride = number_or(&view["byteStride"], size);
        (0..index(&accessor["count"])).map(move |element| &self.binary[start + element * stride..][..size])
    }

    fn triangles(&self, primitive: &Value) -> Vec<Triangle> {
        let point = |bytes: &[u8]| {
            DVec3::from_array([0, 1, 2].map(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis]).into()))
        };
        let points: Vec<DVec3> = self.elements(&primitive["attributes"]["POSITION"]).map(point).collect();
        let corner = |bytes: &[u8]| points[bytes.iter().rfold(0, |high, &low| high << 8 | usize::from(low))];
        let corners: Vec<DVec3> = self.elements(&primitive["indices"]).map(corner).collect();
        let material = &self.json["materials"][index(&primitive["material"])];
        let is_opaque = material["alphaMode"].as_str().is_none_or(|mode| mode == "OPAQUE");
        let is_double_sided = material["doubleSided"] == true;
        corners.as_chunks().0.iter().map(|&corners| Triangle { corners, is_opaque, is_double_sided }).collect()
    }
}
