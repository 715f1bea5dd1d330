//! A model under the transform that a manifest can give it.

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};
use serde_json::{Map, Value, json};

use super::depth_map::DepthMap;
use super::numbers::{box_json, metres, millimetres, number};
use super::scan::{Model, Triangle};
use super::texels::Texel;
use crate::format::shapes::{Aabb, Plane};
use crate::support::geometry::ring_edges;
use crate::support::mesh::{Dim, Interval};
use crate::support::tolerance::ON_PLANE;

/// The tolerance of a measurement, as a share of the size measured. Sizes closer than this were meant to be equal, and
/// a pivot this close to its place is left alone.
pub const SIZE_TOLERANCE: f32 = 0.02;

/// Whether `size` differs from `wanted` by no more than `share` of `wanted`.
pub fn near(size: f32, wanted: f32, share: f32) -> bool {
    (size - wanted).abs() <= share * wanted.abs()
}

/// Whether a surface that faces up is level or sloping.
#[derive(Clone, Copy, PartialEq)]
pub enum Incline {
    Level,
    Sloping,
}

/// A model that is scaled, then turned about Y, then offset, then cut to a box, as a part of a member is in a manifest.
#[derive(Clone, Copy)]
pub struct Part<'m> {
    pub model: &'m Model,
    scale: Vec3,
    /// The number of quarter turns, counter-clockwise as seen from above.
    quarters: u8,
    offset: Vec3,
    crop: Option<Crop>,
}

/// The box that a part is cut to, and the bounds of what is left. Both move with the part.
#[derive(Clone, Copy)]
struct Crop {
    keep: Aabb,
    bounds: Aabb,
}

impl Crop {
    fn mapped(self, change: impl Fn(Vec3) -> Vec3) -> Self {
        let [keep, bounds] = [self.keep, self.bounds].map(|Aabb { min, max }| Aabb::around([change(min), change(max)]));
        Self { keep, bounds }
    }
}

fn turn(point: Vec3, quarters: u8) -> Vec3 {
    (0..quarters).fold(point, |point, _| Vec3::new(point.z, point.y, -point.x))
}

impl<'m> Part<'m> {
    pub fn of(model: &'m Model) -> Self {
        Self { model, scale: Vec3::ONE, quarters: 0, offset: Vec3::ZERO, crop: None }
    }

    /// The model, turned so that its longer side runs along X.
    pub fn lengthwise(model: &'m Model) -> Self {
        Self::of(model).turned(u8::from(model.bounds.size().z > model.bounds.size().x))
    }

    /// The model at each of its four quarter turns.
    pub fn each_way(model: &'m Model) -> impl Iterator<Item = Self> {
        (0..4).map(move |quarters| Self::of(model).turned(quarters))
    }

    /// Another model under this part's transform.
    pub fn carrying(self, model: &'m Model) -> Self {
        Self { model, crop: None, ..self }
    }

    pub fn turned(self, quarters: u8) -> Self {
        let crop = self.crop.map(|crop| crop.mapped(|point| turn(point, quarters)));
        Self { quarters: (self.quarters + quarters) % 4, offset: turn(self.offset, quarters), crop, ..self }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { offset: self.offset + by, crop: self.crop.map(|crop| crop.mapped(|point| point + by)), ..self }
    }

    /// Cuts away what is outside a box.
    pub fn kept(self, inside: Aabb) -> Self {
        // A side of the box that cuts nothing is brought close to the part, so that the manifest has no huge numbers.
        let whole = self.crop.map_or(self.bounds().grown(SIZE_TOLERANCE * self.size().max_element()), |crop| crop.keep);
        let keep = whole.intersection(inside);
        let cropped = Self { crop: Some(Crop { keep, bounds: keep }), ..self };
        let bounds = Aabb::around(cropped.triangles().flat_map(|triangle| triangle.corners));
        Self { crop: Some(Crop { keep, bounds: if bounds.is_empty() { keep } else { bounds } }), ..self }
    }

    /// Cuts away what is not between two positions along an axis.
    pub fn sliced(self, dim: Dim, low: f32, high: f32) -> Self {
        self.kept(dim.set(Aabb::new(Vec3::MIN, Vec3::MAX), Interval::new(low, high)))
    }

    pub fn is_cropped(self) -> bool {
        self.crop.is_some()
    }

    /// The part's mirror image in the plane through `point` that looks along `axis`.
    pub fn mirrored(self, axis: Vec3, point: f32) -> Self {
        self.stretched(Vec3::ONE - 2.0 * axis).moved(axis * 2.0 * point)
    }

    /// Scales the part along the member's axes, about the member's origin. A factor that is nearly 1, or is zero or not
    /// finite, is taken as 1.
    pub fn stretched(self, by: Vec3) -> Self {
        let by =
            by.map(|factor| if near(factor, 1.0, SIZE_TOLERANCE / 4.0) || !factor.is_normal() { 1.0 } else { factor });
        Self {
            scale: self.scale * if self.quarters % 2 == 1 { by.zyx() } else { by },
            offset: self.offset * by,
            crop: self.crop.map(|crop| crop.mapped(|point| point * by)),
            ..self
        }
    }

    /// Moves the part so that `point` is at the origin. An axis on which `point` is already within `slack` of 0 is left
    /// alone.
    pub fn pivoted(self, point: Vec3, slack: f32) -> Self {
        self.moved(point.map(|along| if along.abs() <= slack { 0.0 } else { -along }))
    }

    /// Moves the part so that the middle of its base is at the origin.
    pub fn standing(self) -> Self {
        let bounds = self.bounds();
        self.pivoted(bounds.center().with_y(bounds.min.y), SIZE_TOLERANCE * bounds.size().min_element())
    }

    /// Scales and moves the part so that it fills `target`.
    pub fn fitted(self, target: Aabb) -> Self {
        let stretched = self.stretched(target.size() / self.size());
        stretched.moved(target.center() - stretched.bounds().center())
    }

    /// The direction in which one of the model's axes points after the part's turn.
    pub fn direction(self, axis: Vec3) -> Vec3 {
        turn(axis, self.quarters)
    }

    fn point(self, point: Vec3) -> Vec3 {
        turn(point * self.scale, self.quarters) + self.offset
    }

    pub fn bounds(self) -> Aabb {
        let whole = || Aabb::around([self.model.bounds.min, self.model.bounds.max].map(|corner| self.point(corner)));
        self.crop.map_or_else(whole, |crop| crop.bounds)
    }

    pub fn size(self) -> Vec3 {
        self.bounds().size()
    }

    pub fn triangles(self) -> impl Iterator<Item = Triangle> + Clone {
        self.model.triangles.iter().flat_map(move |triangle| {
            let [a, b, c] = triangle.corners.map(|corner| self.point(corner));
            let is_mirrored = self.scale.element_product() < 0.0;
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            let polygon = self.crop.map_or_else(|| ArrayVec::from_iter(corners), |crop| clipped(corners, crop.keep));
            (2..polygon.len())
                .map(move |last| Triangle { corners: [polygon[0], polygon[last - 1], polygon[last]], ..*triangle })
        })
    }

    pub fn texels(self) -> impl Iterator<Item = Texel> {
        let moved = self.model.texels.iter().map(move |texel| Texel { position: self.point(texel.position), ..*texel });
        moved.filter(move |texel| self.crop.is_none_or(|crop| crop.keep.contains(texel.position)))
    }

    /// The share of the part's upward-facing area, seen from above, that has this incline. Stair treads are level, and
    /// roof tiles slope.
    pub fn share_of_top(self, incline: Incline) -> f32 {
        let upward = self.triangles().map(|triangle| triangle.area_vector()).filter(|area| area.y > 0.0);
        let has_incline =
            |area: &Vec3| (area.normalize().y > 1.0 - SIZE_TOLERANCE / 2.0) == (incline == Incline::Level);
        upward.clone().filter(has_incline).map(|area| area.y).sum::<f32>() / upward.map(|area| area.y).sum::<f32>()
    }

    /// The part's depth map as seen from +Z.
    pub fn front(self) -> DepthMap {
        DepthMap::of(self.triangles(), self.bounds())
    }

    /// The part's depth map as seen from above, with -Z at the top of the picture. Its depths are heights.
    pub fn top(self) -> DepthMap {
        self.top_of(self.bounds())
    }

    /// The depth map from above of the area that `bounds` covers.
    pub fn top_of(self, bounds: Aabb) -> DepthMap {
        let to_view = |point: Vec3| Vec3::new(point.x, -point.z, point.y);
        let triangles =
            self.triangles().map(|triangle| Triangle { corners: triangle.corners.map(to_view), ..triangle });
        DepthMap::of(triangles, Aabb::around([bounds.min, bounds.max].map(to_view)))
    }

    /// The part as a manifest writes it: a file's path, or an object if there is more to say. `folder` is put before
    /// the path.
    pub fn json(self, folder: &str) -> Value {
        let selection = &self.model.selection;
        let offset = self.offset.map(millimetres);
        let without = match &selection.without[..] {
            [] => None,
            [one] => Some(json!(one)),
            several => Some(json!(several)),
        };
        let fields = [
            ("node", selection.only.as_deref().map(Value::from)),
            ("origin", selection.origin.map(|origin| origin.to_string().into())),
            ("without", without),
            ("scale", (self.scale != Vec3::ONE).then(|| self.scale.to_array().into_iter().map(number).collect())),
            ("turn", (self.quarters > 0).then(|| json!(90 * u32::from(self.quarters)))),
            ("offset", (offset != Vec3::ZERO).then(|| metres(offset.to_array()))),
            ("keep", self.crop.map(|crop| box_json(crop.keep))),
        ];
        let file = json!(format!("{folder}{}", self.model.file));
        if fields.iter().all(|(_, value)| value.is_none()) {
            return file;
        }
        let fields = [("file", Some(file))].into_iter().chain(fields);
        fields.filter_map(|(key, value)| Some((key.to_owned(), value?))).collect::<Map<_, _>>().into()
    }
}

/// What is left of a triangle inside a box. One that lies in a side of the box is dropped, as it is when a kit is loaded.
fn clipped(corners: [Vec3; 3], inside: Aabb) -> ArrayVec<Vec3, 12> {
    let mut polygon = ArrayVec::from_iter(corners);
    for plane in
        Vec3::AXES.into_iter().flat_map(|axis| [Plane::through(inside.min, axis), Plane::through(inside.max, -axis)])
    {
        let whole = std::mem::take(&mut polygon);
        if whole.iter().all(|&corner| plane.distance(corner) <= ON_PLANE * inside.size().max_element().min(1.0)) {
            break;
        }
        for [from, to] in ring_edges(&whole) {
            let [start, end] = [from, to].map(|corner| plane.distance(corner));
            let crossing = (start * end < 0.0).then(|| from.lerp(to, start / (start - end)));
            polygon
                .extend((start >= 0.0).then_some(from).into_iter().chain(crossing).take(polygon.remaining_capacity()));
        }
    }
    polygon
}
