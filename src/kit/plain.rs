//! Plain boxes in the kit's own materials: the last resort for every kind that a house cannot do without.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::Dimensions;
use super::material::{MaterialId, Materials};
use super::measure::{self, Models, Piece, around_opening};
use super::member::{Member, Spec};
use super::query::{Bend, Height, Kind, Opening};
use crate::geometry::Aabb;
use crate::mesh::{Mesh, Vertex, area_vector};

/// Metres.
const PARTITION: f32 = 0.06;
const RISER: f32 = 0.2;

pub fn wall_depth(size: Dimensions) -> f32 {
    (size.square / 10.0).min(0.2)
}

pub fn members(size: Dimensions, depth: f32, real: &[Member], materials: &mut Materials) -> Vec<Member> {
    let mut made = Vec::new();
    for (spec, boxes) in shapes(size, depth) {
        let swatch = Swatch::borrow(spec.kind, real, materials);
        let mut mesh = Mesh::default();
        boxes.iter().for_each(|&solid| swatch.add_box(&mut mesh, solid));
        if spec.kind == Kind::Slope {
            mesh.transform(Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::new(0.0, -size.slope, 1.0))));
        }
        let full = vec![Piece { material: swatch.material, aspect: None, mesh }];
        made.push(measure::member(spec, Models { full, ..Models::default() }, size, materials));
    }
    made
}

fn shapes(size: Dimensions, depth: f32) -> Vec<(Spec, Vec<Aabb>)> {
    let (half, storey) = (size.square / 2.0, size.storey);
    let spec = |kind: Kind| Spec::new(format!("plain {kind}"), kind);
    let along = |[bottom, top]: [f32; 2], [back, front]: [f32; 2]| Aabb::new([-half, bottom, back], [half, top, front]);
    let post = |[bottom, top]: [f32; 2], [low, high]: [f32; 2]| Aabb::new([low, bottom, low], [high, top, high]);
    let door =
        |width: f32| Opening { width: width.min(size.square * 0.8), height: (storey - size.slab - 0.1).min(2.15) };
    let lamp = vec![Aabb::new([-0.06, -0.1, 0.0], [0.06, 0.1, 0.12])];
    let floor = vec![along([-size.slab, 0.0], [-half, half])];

    let mut shapes = Vec::new();
    for (height, depth) in [(Height::Full, depth), (Height::Short, PARTITION)] {
        let wall = along([0.0, size.wall_height(height)], [-depth, 0.0]);
        shapes.extend([Kind::Wall, Kind::Window].map(|kind| (Spec { height, ..spec(kind) }, vec![wall])));
        for (kind, door) in [(Kind::Doorway, door(1.0)), (Kind::Passage, door(1.4))] {
            shapes.push((Spec { height, door: Some(door), ..spec(kind) }, around_opening(wall, door)));
        }
        shapes.push((Spec { height, ..spec(Kind::Leaf) }, vec![Aabb::new([0.0, 0.0, -0.025], [1.0, 2.0, 0.025])]));
    }
    for (bend, reach) in [(Bend::Outer, [-0.08, 0.02]), (Bend::Inner, [-depth - 0.01, depth + 0.01])] {
        shapes.push((Spec { bend: Some(bend), ..spec(Kind::Corner) }, vec![post([0.0, storey], reach)]));
        shapes.push((Spec { bend: Some(bend), ..spec(Kind::Elbow) }, vec![post([0.0, 0.9], [-0.3, 0.08])]));
    }

    let risers = (storey / RISER).ceil();
    let (rise, tread) = (storey / risers, 1.2 * storey / risers);
    let step = |i: f32| {
        Aabb::new([-half, (i - 0.3).max(0.0) * rise, -(i + 1.0) * tread], [half, (i + 1.0) * rise, -i * tread])
    };
    let baluster = |x: f32| Aabb::new([x - 0.03, 0.0, -0.03], [x + 0.03, 0.87, 0.03]);
    let rail = [-0.8, -0.4, 0.0, 0.4, 0.8].map(|share| baluster(share * half));
    shapes.extend([
        (spec(Kind::Slab), floor.clone()),
        (spec(Kind::Ceiling), floor.clone()),
        (spec(Kind::Deck), floor),
        (spec(Kind::Plinth), vec![along([-size.plinth - 0.4, 0.0], [-0.05, 0.04])]),
        (spec(Kind::Trim), vec![along([-size.slab - 0.1, 0.02], [-0.03, 0.03])]),
        (spec(Kind::Stair), (0..risers as u32).map(|i| step(i as f32)).collect()),
        (spec(Kind::Rail), rail.into_iter().chain([along([0.87, 0.95], [-0.04, 0.04])]).collect()),
        (spec(Kind::Slope), vec![along([0.0, 0.12], [-size.square, 0.0])]),
        (spec(Kind::Gable), vec![along([0.0, storey], [-0.05, 0.0])]),
        (spec(Kind::Parapet), vec![along([0.0, 0.8], [-0.25, 0.03])]),
        (spec(Kind::Chimney), vec![post([0.0, 2.4], [-0.3, 0.3])]),
        (spec(Kind::Lantern), lamp.clone()),
        (spec(Kind::Sconce), lamp.clone()),
        (Spec { fits: Some("lamp".into()), ..spec(Kind::Prop) }, lamp),
        (
            Spec { fits: Some("sign".into()), ..spec(Kind::Prop) },
            vec![Aabb::new([-0.02, -0.45, 0.0], [0.02, 0.0, 0.7])],
        ),
    ]);
    shapes
}

/// A patch of a real member's surface, small enough to lie inside one region of an atlas.
struct Swatch {
    material: MaterialId,
    corners: [Vertex; 3],
}

impl Swatch {
    fn borrow(kind: Kind, real: &[Member], materials: &mut Materials) -> Self {
        let donors: &[Kind] = match kind {
            Kind::Slope => &[Kind::Roof, Kind::Deck, Kind::Slab, Kind::Wall],
            Kind::Plinth | Kind::Parapet | Kind::Elbow | Kind::Chimney => &[Kind::Parapet, Kind::Chimney, Kind::Wall],
            Kind::Wall | Kind::Window | Kind::Doorway | Kind::Passage | Kind::Gable => &[Kind::Wall, Kind::Window],
            _ => &[Kind::Rail, Kind::Stair, Kind::Slab, Kind::Wall],
        };
        let donor =
            donors.iter().find_map(|&kind| real.iter().find(|member| member.spec.kind == kind)).or(real.first());
        let parts = donor.into_iter().flat_map(|member| &member.full.parts);
        let solid = parts.filter(|part| !materials[part.material].glows() && !materials[part.material].is_pane);
        let faces = solid.flat_map(|part| part.mesh.faces().map(|face| (part.material, face)));
        match faces.max_by(|a, b| area_vector(a.1).length().total_cmp(&area_vector(b.1).length())) {
            Some((material, face)) => Self { material, corners: face.map(|vertex| *vertex) },
            None => Self { material: materials.plain(), corners: [Vertex::new(Vec3::ZERO, Vec3::Y); 3] },
        }
    }

    fn add_box(&self, mesh: &mut Mesh, solid: Aabb) {
        const FACES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        const NORMALS: [Vec3; 6] = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];
        const PATCH: [Vec2; 4] =
            [Vec2::new(0.05, 0.05), Vec2::new(0.45, 0.05), Vec2::new(0.45, 0.45), Vec2::new(0.05, 0.45)];
        let ([a, b, c], corners) = (&self.corners, solid.corners());
        for (face, normal) in FACES.into_iter().zip(NORMALS) {
            mesh.add_polygon(face.into_iter().zip(PATCH).map(|(corner, at)| Vertex {
                uv: [0, 1].map(|set| a.uv[set] + (b.uv[set] - a.uv[set]) * at.x + (c.uv[set] - a.uv[set]) * at.y),
                color: a.color,
                ..Vertex::new(corners[corner], normal)
            }));
        }
    }
}
