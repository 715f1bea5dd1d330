//! Describes a member that the kit lacks, so that an artist can make it.

use glam::{Affine3A, Vec3};
use serde_json::{Map, Value, json};

use super::faces;
use super::shapes::shapes;
use crate::format::shapes::Aabb;
use crate::input::kit::measure::around_opening;
use crate::input::kit::{Bend, Height, Kind, Kit, Opening, Query};
use crate::input::plan::RoofShape;
use crate::support::fault::WantedMember;
use crate::support::mesh::{Mesh, Vertex};

/// The height of the sill in a suggested window, in metres.
const SILL: f32 = 0.9;
/// The thickness of the board that is suggested for a kind with no plain shape, in metres.
const BOARD: f32 = 0.12;

impl Kit {
    /// Describes the member that would answer a query: its entry in the manifest, its pivot, its bounds and a rough
    /// mesh.
    pub fn wanted(&self, query: &Query) -> WantedMember {
        let size = self.size;
        let width = size.square * query.span.x as f32;
        let length = size.square * query.span.z as f32;
        let plain = shapes(size, self.wall_depth).into_iter().find(|(spec, _)| {
            (spec.kind, spec.height, spec.bend) == (query.kind, query.height, query.bend)
                && (spec.fits.as_deref() == query.fits || spec.fits.as_deref() == Some("sign"))
        });
        let door = query.door.or(plain.as_ref().and_then(|(spec, _)| spec.door));
        let boxes = plain.map(|(_, boxes)| boxes).unwrap_or_default();
        let widened = Affine3A::from_scale(Vec3::new(query.span.x as f32, 1.0, 1.0));
        let whole = boxes.iter().map(|solid| solid.transformed(widened)).fold(Aabb::EMPTY, Aabb::union);
        let mut entry = manifest_entry(&Query { door, ..*query });
        let of_boxes = |boxes: &[Aabb]| polygons(faces(query.kind, boxes, size).map(Vec::from));
        let mesh = match (query.kind, door) {
            (Kind::Leaf, Some(door)) => of_boxes(&[Aabb::new(whole.min, [door.width, door.height, whole.max.z])]),
            (Kind::Doorway | Kind::Passage, Some(door)) => of_boxes(&around_opening(whole, door)),
            (Kind::Window, _) => {
                let hole = Opening { width: width / 2.0, height: (whole.max.y - 0.3).min(2.1) };
                entry.insert(
                    "window".into(),
                    json!({ "size": metres([hole.width, hole.height - SILL]), "sill": metres([SILL])[0] }),
                );
                let apron = Aabb::new(whole.min.with_x(-hole.width / 2.0), [hole.width / 2.0, SILL, 0.0]);
                of_boxes(&[around_opening(whole, hole), vec![apron]].concat())
            }
            (Kind::Roof, _) => self.whole_roof(width, length, query.shape == Some(RoofShape::Hip)),
            (Kind::GableEnd, _) => {
                let gable = [[-width / 2.0, 0.0], [width / 2.0, 0.0], [0.0, size.slope * width / 2.0]];
                polygons([gable.map(|[x, y]| Vec3::new(x, y, 0.0)).to_vec()])
            }
            _ if boxes.is_empty() => of_boxes(&[Aabb::new([-width / 2.0, -BOARD, -BOARD], [width / 2.0, 0.0, BOARD])]),
            _ => of_boxes(&boxes),
        };
        let corners = [mesh.bounds().min.into(), mesh.bounds().max.into()];
        WantedMember { entry, pivot: pivot(query).into(), corners, mesh }
    }

    /// Makes the ideal planes of a whole roof, with its eaves.
    fn whole_roof(&self, across: f32, along: f32, is_hipped: bool) -> Mesh {
        let eaves = self.size.eaves;
        let slope = self.size.slope;
        let foot = Vec3::new(across / 2.0 + eaves, -eaves * slope, along / 2.0 + eaves);
        let apex = Vec3::new(0.0, slope * across / 2.0, if is_hipped { (foot.z - foot.x).max(0.0) } else { foot.z });
        let side = vec![foot, foot.with_z(-foot.z), apex.with_z(-apex.z), apex];
        let hip = is_hipped.then(|| vec![foot.with_x(-foot.x), foot, apex]);
        let mut roof = polygons([side].into_iter().chain(hip));
        let mut other_half = roof.clone();
        other_half.transform(Affine3A::from_scale(Vec3::new(-1.0, 1.0, -1.0)));
        roof.append(&other_half);
        roof.filtered(|face| crate::support::mesh::area_vector(face) != Vec3::ZERO)
    }
}

fn polygons(all: impl IntoIterator<Item = Vec<Vec3>>) -> Mesh {
    let mut mesh = Mesh::default();
    for corners in all {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        mesh.add_polygon(corners.into_iter().map(|corner| Vertex::new(corner, normal)));
    }
    mesh
}

/// Rounds lengths to the millimetre, as a manifest would give them.
fn metres<const N: usize>(lengths: [f32; N]) -> Vec<f64> {
    lengths.iter().map(|&length| (f64::from(length) * 1000.0).round() / 1000.0).collect()
}

fn manifest_entry(query: &Query) -> Map<String, Value> {
    let span = match query.kind {
        Kind::Roof => Some(json!([query.span.x, query.span.z])),
        _ if query.kind == Kind::GableEnd || query.span.x > 1 => Some(json!(query.span.x)),
        _ => None,
    };
    let word = |word: &dyn ToString| Value::from(word.to_string());
    let fields = [
        ("kind", Some(word(&query.kind))),
        ("span", span),
        ("height", (query.height == Height::Short).then(|| word(&query.height))),
        ("base", query.base.map(|base| word(&base))),
        ("ends", query.ends.map(|[low, high]| json!([word(&low), word(&high)]))),
        ("door", query.door.map(|door| metres([door.width, door.height]).into())),
        ("bend", query.bend.map(|bend| word(&bend))),
        ("shape", query.shape.map(|shape| word(&shape))),
        ("fits", query.fits.map(Value::from)),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// Says in words where the origin of the queried member must be, and which way the member faces.
fn pivot(query: &Query) -> &'static str {
    use Kind::*;
    match query.kind {
        Wall | Window | Doorway | Passage | Gable | GableEnd | Parapet => {
            "at the foot of its outer face, in the middle; it runs along X, with the house behind it at -Z"
        }
        Plinth | Step => "at floor level on the wall's outer face, in the middle; it hangs down, with the house at -Z",
        Leaf => "at the foot of the hinge; it reaches along +X",
        Corner | Elbow if query.bend == Some(Bend::Inner) => "at its foot, on the grid point; outdoors is at +X, +Z",
        Corner | Elbow => "at its foot, on the grid point; the house is at -X, -Z",
        Slab | Ceiling | Deck => "in the middle of its top face",
        Trim => "at floor level, in the middle; it runs along X, and hangs down",
        Stair => "in the middle of its foot; it climbs toward -Z",
        TurningStair => "on its last landing, in the middle of the top flight's foot; that flight climbs toward -Z",
        Rail => "in the middle of its foot; it runs along X",
        Slope => "in the middle of its lower edge; it climbs toward -Z",
        Hip | Valley => "in the middle of its +Z edge, level with its lowest corner; it climbs toward -Z and toward -X",
        Roof => "in the middle, level with the tops of the walls; its ridge runs along Z",
        Ridge | Eave | Verge => "in the middle, on the roof's edge; it runs along X, with outdoors at +Z",
        Chimney | Post => "in the middle of its base",
        Beam => {
            "at floor level on the wall's outer face, in the middle; it runs along X, and hangs down, with the house at -Z"
        }
        Brace => "where the underside of its beam meets its post; it hangs down, and reaches toward +Z",
        Furniture | Outdoor => "in the middle of its base; it faces +Z",
        Ground => "anywhere, since only its material is used",
        Decoration | Awning => "where the member that it hangs on has its own",
        Lantern | Sconce | Prop | Ornament => "where it is fixed to the wall; it reaches toward +Z",
    }
}
