//! OpenStreetMap's elements, as both of its file formats give them.

use glam::IVec2;

/// The number of steps in a degree. OpenStreetMap stores whole steps, so both formats give the same numbers.
pub const STEPS_PER_DEGREE: f64 = 1e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ElementKind {
    Node,
    Way,
    Relation,
}

words!(ElementKind { Node = "node", Way = "way", Relation = "relation" });

#[derive(Clone)]
pub enum Shape {
    /// A longitude and a latitude, in steps.
    Node(IVec2),
    /// The ids of a way's nodes.
    Way(Vec<i64>),
    /// The ways that are a relation's members.
    Relation(Vec<Member>),
}

#[derive(Clone, Copy)]
pub struct Member {
    pub way: i64,
    /// Whether the way is a part of the ring round a hole.
    pub is_inner: bool,
}

pub struct Element<'a> {
    pub id: i64,
    pub shape: Shape,
    pub tags: Vec<(&'a str, &'a str)>,
}

impl Element<'_> {
    pub fn kind(&self) -> ElementKind {
        match self.shape {
            Shape::Node(_) => ElementKind::Node,
            Shape::Way(_) => ElementKind::Way,
            Shape::Relation(_) => ElementKind::Relation,
        }
    }

    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags
            .iter()
            .find(|(other, _)| *other == key)
            .map(|(_, value)| value.trim())
            .filter(|value| !value.is_empty())
    }
}

/// Takes each element of a file in turn.
pub type Visitor<'v> = &'v mut dyn FnMut(Element);
