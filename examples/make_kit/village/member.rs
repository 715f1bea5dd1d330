//! One piece of the kit: its meshes and what the manifest says about it.

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::mesh::{Mesh, Rect};

/// A number as the manifest shows it: to the millimetre, without the noise of `f32`.
pub fn number(value: f32) -> Value {
    let thousandths = (f64::from(value) * 1000.0).round() as i64;
    if thousandths % 1000 == 0 { json!(thousandths / 1000) } else { json!(thousandths as f64 / 1000.0) }
}

pub fn numbers(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

pub struct Member {
    pub name: String,
    pub kind: &'static str,
    pub model: Mesh,
    /// The meshes for `lod1` and `lod2`. An empty mesh draws nothing. A piece that is seen only indoors has `None`.
    pub levels: Option<[Mesh; 2]>,
    /// The member's other fields in the manifest.
    pub fields: Map<String, Value>,
}

impl Member {
    /// Makes a member that is named after its kind and, unless `variant` is empty, its variant.
    pub fn new(kind: &'static str, variant: &str, model: Mesh) -> Self {
        let name = if variant.is_empty() { kind.to_owned() } else { format!("{kind}_{variant}") };
        Self { name, kind, model, levels: None, fields: Map::new() }
    }

    pub fn levels(self, lod1: Mesh, lod2: Mesh) -> Self {
        Self { levels: Some([lod1, lod2]), ..self }
    }

    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(field.to_owned(), value.into());
        self
    }

    pub fn bases(self, bases: &[&str]) -> Self {
        self.with("base", bases)
    }

    pub fn door(self, opening: Rect) -> Self {
        self.with("door", numbers(&opening.size().to_array()))
    }

    /// Makes the member this many squares wide.
    pub fn span(self, squares: u8) -> Self {
        if squares > 1 { self.with("span", squares) } else { self }
    }

    pub fn weight(self, weight: f32) -> Self {
        self.with("weight", number(weight))
    }

    pub fn condition(self, range: [f32; 2]) -> Self {
        self.with("condition", numbers(&range))
    }

    pub fn style(mut self, group: &str, choice: &str) -> Self {
        self.fields.entry("style").or_insert(json!({}))[group] = choice.into();
        self
    }

    /// Gives the member a collision box for each rectangle, between two depths, and a `surface` for footsteps.
    pub fn solid(self, surface: &str, rects: &[Rect], [back, front]: [f32; 2]) -> Self {
        let boxes = rects.iter().map(|rect| {
            json!({
                "min": numbers(&rect.min.extend(back).to_array()),
                "max": numbers(&rect.max.extend(front).to_array()),
            })
        });
        self.with("collision", boxes.collect::<Value>()).with("surface", surface)
    }

    pub fn without_collision(self) -> Self {
        self.with("collision", json!([]))
    }

    pub fn socket(self, kind: &str, at: Vec3) -> Self {
        self.with_socket(json!({ "kind": kind, "at": numbers(&at.to_array()) }))
    }

    /// Adds a `light` socket, whose `colour` is in linear RGB.
    pub fn light(self, at: Vec3, colour: [f32; 3]) -> Self {
        self.with_socket(json!({ "kind": "light", "at": numbers(&at.to_array()), "color": numbers(&colour) }))
    }

    fn with_socket(mut self, socket: Value) -> Self {
        let sockets = self.fields.entry("sockets").or_insert(json!([]));
        sockets.as_array_mut().expect("sockets are a list").push(socket);
        self
    }

    /// Each level's manifest field, node name and mesh.
    pub fn nodes(&self) -> impl Iterator<Item = (&'static str, String, &Mesh)> {
        let lower = ["lod1", "lod2"].into_iter().zip(self.levels.iter().flatten());
        let lower = lower.map(|(field, mesh)| (field, format!("{}.{field}", self.name), mesh));
        [("model", self.name.clone(), &self.model)].into_iter().chain(lower)
    }
}
