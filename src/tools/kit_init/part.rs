//! A model as a manifest would move it: scaled, then turned, then offset.

use glam::{Vec3, Vec3Swizzles};
use serde_json::{Map, Value, json};

use super::relief::Relief;
use super::scan::{Model, Triangle};
use crate::format::shapes::Aabb;

/// Of a size. Sizes closer than this were meant to be equal, and a pivot this close to its place is in it.
pub const SLOP: f32 = 0.02;

pub fn near(size: f32, wanted: f32, share: f32) -> bool {
    (size - wanted).abs() <= share * wanted.abs()
}

/// To four figures or a millimetre, and whole where it can be.
pub fn number(value: f32) -> Value {
    let steps = if value.abs() < 0.1 && value.abs() > 0.0 { 1e5 } else { 1e3 };
    let rounded = (f64::from(value) * steps).round() / steps;
    if rounded.fract() == 0.0 { json!(rounded as i64) } else { json!(rounded) }
}

pub fn millimetres(value: f32) -> f32 {
    (value * 1e3).round() / 1e3
}

pub fn metres(values: impl IntoIterator<Item = f32>) -> Value {
    values.into_iter().map(millimetres).map(number).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lie {
    Level,
    Sloping,
}

#[derive(Clone, Copy)]
pub struct Part<'m> {
    pub model: &'m Model,
    scale: Vec3,
    /// Counter-clockwise from above.
    quarters: u8,
    offset: Vec3,
}

fn turn(point: Vec3, quarters: u8) -> Vec3 {
    (0..quarters).fold(point, |point, _| Vec3::new(point.z, point.y, -point.x))
}

impl<'m> Part<'m> {
    pub fn of(model: &'m Model) -> Self {
        Self { model, scale: Vec3::ONE, quarters: 0, offset: Vec3::ZERO }
    }

    /// Turned so that its longer side runs along X.
    pub fn lengthwise(model: &'m Model) -> Self {
        Self::of(model).turned(u8::from(model.bounds.size().z > model.bounds.size().x))
    }

    pub fn each_way(model: &'m Model) -> impl Iterator<Item = Self> {
        (0..4).map(move |quarters| Self::of(model).turned(quarters))
    }

    /// Another model, moved as this one is.
    pub fn carrying(self, model: &'m Model) -> Self {
        Self { model, ..self }
    }

    pub fn turned(self, quarters: u8) -> Self {
        Self { quarters: (self.quarters + quarters) % 4, offset: turn(self.offset, quarters), ..self }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    /// Along the member's axes, about its origin. A factor that is all but 1 is 1.
    pub fn stretched(self, by: Vec3) -> Self {
        let by = by.map(|factor| if near(factor, 1.0, SLOP / 4.0) || !factor.is_normal() { 1.0 } else { factor });
        Self {
            scale: self.scale * if self.quarters % 2 == 1 { by.zyx() } else { by },
            offset: self.offset * by,
            ..self
        }
    }

    /// Moves `point` to the origin, but along no axis on which it is within `slack` already.
    pub fn pivoted(self, point: Vec3, slack: f32) -> Self {
        self.moved(point.map(|along| if along.abs() <= slack { 0.0 } else { -along }))
    }

    /// With its origin in the middle of its base.
    pub fn standing(self) -> Self {
        let bounds = self.bounds();
        self.pivoted(bounds.center().with_y(bounds.min.y), SLOP * bounds.size().min_element())
    }

    /// Fills a box.
    pub fn fitted(self, room: Aabb) -> Self {
        let stretched = self.stretched(room.size() / self.size());
        stretched.moved(room.center() - stretched.bounds().center())
    }

    /// Where one of the model's own axes points.
    pub fn direction(self, axis: Vec3) -> Vec3 {
        turn(axis, self.quarters)
    }

    fn point(self, point: Vec3) -> Vec3 {
        turn(point * self.scale, self.quarters) + self.offset
    }

    pub fn bounds(self) -> Aabb {
        Aabb::around([self.model.bounds.min, self.model.bounds.max].map(|corner| self.point(corner)))
    }

    pub fn size(self) -> Vec3 {
        self.bounds().size()
    }

    pub fn triangles(self) -> impl Iterator<Item = Triangle> + Clone {
        self.model.triangles.iter().map(move |triangle| {
            let [a, b, c] = triangle.corners.map(|corner| self.point(corner));
            Triangle { corners: if self.scale.element_product() < 0.0 { [a, c, b] } else { [a, b, c] }, ..*triangle }
        })
    }

    /// How much of what faces up lies that way. It tells treads from tiles.
    pub fn share_of_top(self, lie: Lie) -> f32 {
        let upward = self.triangles().map(|triangle| triangle.area()).filter(|area| area.y > 0.0);
        let lies_so = |area: &Vec3| (area.normalize().y > 1.0 - SLOP / 2.0) == (lie == Lie::Level);
        upward.clone().filter(lies_so).map(|area| area.y).sum::<f32>() / upward.map(|area| area.y).sum::<f32>()
    }

    /// Seen from +Z.
    pub fn front(self) -> Relief {
        Relief::of(self.triangles(), self.bounds())
    }

    /// Seen from above, with -Z up the picture.
    pub fn top(self) -> Relief {
        let lay = |point: Vec3| Vec3::new(point.x, -point.z, point.y);
        let triangles = self.triangles().map(|triangle| Triangle { corners: triangle.corners.map(lay), ..triangle });
        Relief::of(triangles, Aabb::around([self.bounds().min, self.bounds().max].map(lay)))
    }

    /// `folder` goes before the file's name.
    pub fn json(self, folder: &str) -> Value {
        let (selection, offset) = (&self.model.selection, self.offset.map(millimetres));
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
        ];
        let file = json!(format!("{folder}{}", self.model.file));
        if fields.iter().all(|(_, value)| value.is_none()) {
            return file;
        }
        let fields = [("file", Some(file))].into_iter().chain(fields);
        fields.filter_map(|(key, value)| Some((key.to_owned(), value?))).collect::<Map<_, _>>().into()
    }
}
