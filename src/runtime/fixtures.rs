//! The static objects of rooms and houses, as a game sees them.

use glam::DVec3;

use super::space::Pose;
use crate::format::sidecar;

/// A static object in a room or on a house: a sconce, a lantern, a sign, or a socket of a kit's member.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fixture<'w> {
    /// The fixture's name, which stays the same when the town is baked again.
    pub key: &'w str,
    /// The kind of object, spelt as in `cell.json`.
    pub kind: &'w str,
    /// The fixture's position. For a lamp, this is the position of its flame.
    pub position: DVec3,
    /// The colour of the fixture's light, in linear RGB, or `None` if it is not a lamp.
    pub light: Option<[f32; 3]>,
}

impl<'w> Fixture<'w> {
    pub(super) fn new(fixture: &'w sidecar::Fixture, house: Pose) -> Self {
        Self {
            key: &fixture.key,
            kind: &fixture.kind,
            position: house.to_world(fixture.position),
            light: fixture.light.map(Into::into),
        }
    }
}
