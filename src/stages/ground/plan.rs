//! What one ground tile is baked from. Every position here is in the world, and a `DVec2` holds an x and a z.

use glam::{Affine3A, DVec2, DVec3, Mat3, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::format::cell::CellId;
use crate::format::json::tile::WayKind;
use crate::format::shapes::{Aabb, Cuboid, Frame};
use crate::format::sidecar::{HeightMap, SpotKind};
use crate::input::kit::Member;
use crate::runtime::Shape;
use crate::support::digest::as_shown;
use crate::support::outdoors::Outline;

/// The distance between a tile's height samples, in metres.
pub const SAMPLE_SPACING: f64 = 0.5;
/// How far beyond its square a tile's plan reaches, in metres. Neighbouring tiles agree on all that lies this near their
/// common side, and so give that side the same vertices.
pub const TILE_MARGIN: f64 = 2.0;

/// The corners of a closed polygon.
pub type Ring = Vec<DVec2>;

/// All that lies on a tile or near it. It is serialised only to make the cache's key.
#[derive(Serialize)]
pub struct TilePlan {
    #[serde(serialize_with = "as_shown")]
    pub id: CellId,
    /// The heights of the tile and its margin. Level ground has only four samples.
    #[serde(serialize_with = "samples")]
    pub heights: HeightMap,
    pub ways: Vec<Way>,
    /// The plans' areas that reach the tile, with the smallest first.
    pub areas: Vec<Cover>,
    /// The paving between the streets and the houses that stand close to them.
    pub pavements: Vec<Outline>,
    /// The rings that each hole in the ground is made of, by the even-odd rule.
    pub holes: Vec<Vec<Ring>>,
    /// The ground where the middle of the body cannot be, because of a house or a prop.
    pub blocked: Vec<Ring>,
    pub street_edges: Vec<StreetEdge>,
    /// The props whose origins are on the tile.
    pub props: Vec<Prop>,
    /// The plans' props on the tile that found no room.
    pub unplaced: Vec<Unplaced>,
    pub treads: Vec<Tread>,
    #[serde(serialize_with = "as_shown")]
    pub body: Shape,
}

fn samples<S: serde::Serializer>(map: &HeightMap, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(&Vec::from_iter(map.samples().heights.iter().flat_map(|height| height.to_le_bytes())))
}

/// An edge outside a street door, which the ground's navigation mesh shares with the house's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StreetEdge {
    pub house: String,
    pub ends: [DVec3; 2],
}

/// Ground that one surface covers.
#[derive(Clone, Serialize)]
pub struct Cover {
    /// The `fits` of the surface's member.
    pub surface: String,
    /// The outer ring, and then those of the holes.
    pub rings: Vec<Ring>,
}

/// A prop of the plans that found no room, or a line of them that mostly found none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unplaced {
    pub sort: String,
    pub name: Option<String>,
    pub at: DVec3,
}

/// A street, a square or a path.
#[derive(Clone, Serialize)]
pub struct Way {
    pub kind: WayKind,
    pub name: Option<String>,
    pub width: f64,
    /// The `fits` of the ground member that the way is surfaced with.
    pub surface: String,
    /// Whether the way has steps wherever it climbs at all.
    pub is_steps: bool,
    /// The points along the way's middle line. A square's last point is its first.
    pub points: Vec<DVec2>,
}

impl Way {
    pub fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.points.array_windows().copied()
    }
}

/// One step of a flight in a street.
#[derive(Clone, Serialize)]
pub struct Tread {
    /// The middle of the tread's lower edge, and that of its upper edge.
    pub ends: [DVec2; 2],
    pub half_width: f64,
    /// The height of the tread's top.
    pub top: f64,
}

/// A position on the ground, and the direction that something there faces.
#[derive(Clone, Copy, Serialize)]
pub struct Stand {
    pub origin: DVec2,
    /// The direction of the local +Z, as a unit vector.
    pub facing: DVec2,
}

impl Stand {
    /// Converts a local x and z to the world.
    pub fn to_world(self, point: DVec2) -> DVec2 {
        self.origin - self.facing.perp() * point.x + self.facing * point.y
    }

    /// This stand, moved to a local x and z.
    pub fn moved(self, to: DVec2) -> Self {
        Self { origin: self.to_world(to), ..self }
    }

    /// The corners in the world of the rectangle between two local corners.
    pub fn corners(self, [min, max]: [DVec2; 2]) -> [DVec2; 4] {
        [min, max.with_y(min.y), max, min.with_y(max.y)].map(|corner| self.to_world(corner))
    }
}

/// One of the kit's outdoor members, placed on the ground.
#[derive(Clone, Serialize)]
pub struct Prop {
    pub key: String,
    /// The index of the prop's member among the kit's outdoor members.
    pub member: usize,
    /// The name of the house that the prop belongs to, if any.
    pub house: Option<String>,
    pub stand: Stand,
    /// The height of the prop's origin.
    pub height: f64,
    pub scale: Vec3,
    /// The rise for each metre along the prop's x and z. The prop is sheared to this slope, so its uprights stay upright.
    pub incline: Vec2,
    /// The gameplay point that the prop's rule gives it.
    #[serde(serialize_with = "as_shown")]
    pub point: Option<SpotKind>,
}

impl Prop {
    /// The prop's frame, relative to `origin`.
    pub fn frame(&self, origin: DVec3) -> Frame {
        let position = (self.stand.origin.extend(self.height).xzy() - origin).as_vec3();
        Frame { origin: position, sin: self.stand.facing.x as f32, cos: self.stand.facing.y as f32 }
    }

    /// The transform from the member's model to the prop's frame.
    fn deformation(&self) -> Affine3A {
        let shear = Mat3::from_cols(Vec3::X.with_y(self.incline.x), Vec3::Y, Vec3::Z.with_y(self.incline.y));
        Affine3A::from_mat3(shear * Mat3::from_diagonal(self.scale))
    }

    /// The transform from the member's model to a space whose origin is at `origin`.
    pub fn transform(&self, origin: DVec3) -> Affine3A {
        self.frame(origin).affine() * self.deformation()
    }

    /// The prop's collision boxes, in its frame. They stay upright, and are as tall as the slope makes them.
    pub fn boxes(&self, member: &Member) -> impl Iterator<Item = Aabb> {
        let deformation = self.deformation();
        member.collision.iter().map(move |solid| solid.transformed(deformation))
    }

    /// The prop's collision boxes, relative to `origin`.
    pub fn cuboids(&self, member: &Member, origin: DVec3) -> impl Iterator<Item = Cuboid> {
        let frame = self.frame(origin);
        self.boxes(member).map(move |solid| Cuboid::from(solid).placed(frame))
    }
}
