//! The sockets that placed members offer to the game, and the keys that tell them apart.

use glam::Vec3;

use super::assembler::Assembler;
use super::{Fixture, Owner, Placement};
use crate::format::sidecar::SpotKind;
use crate::format::words::Word;
use crate::input::kit::{Aspect, Kind};

/// The kind of socket that marks where a member's light is.
pub const LIGHT: &str = "light";
/// The colour of a light that gives none: a candle flame, in linear RGB.
pub const LAMPLIGHT: Vec3 = Vec3::new(1.0, 0.62, 0.3);

impl Assembler<'_, '_> {
    /// Lists a placed member's sockets as fixtures. It skips those that other steps handle: a wall's mounts for
    /// fixtures, a lamp's or a prop's light, and furniture's gameplay points.
    pub fn list_sockets(&mut self, placement: &Placement) {
        let spec = &placement.member.spec;
        for (index, socket) in spec.sockets.iter().enumerate() {
            let is_light = socket.kind == LIGHT;
            let is_mount = ["lantern", "sconce"].contains(&socket.kind.as_str())
                || self.prop_sockets.contains(socket.kind.as_str());
            let is_fixture = spec.kind.is_lamp() || spec.kind == Kind::Prop;
            let is_point = spec.kind == Kind::Furniture && SpotKind::spelt(&socket.kind).is_some();
            if (is_mount && spec.kind.is_wall()) || (is_light && is_fixture) || is_point {
                continue;
            }
            let position = placement.transform().transform_point3(socket.at);
            if !placement.keeps(position) {
                continue;
            }
            let aspect = if spec.kind.is_wall() && socket.at.z < 0.0 { Aspect::Back } else { Aspect::Front };
            let key = placement.at.key(&self.plan.name, &format!("{}.{}", spec.kind, socket.kind));
            // Several pieces of furniture may share a place.
            let earlier = match spec.kind {
                Kind::Furniture => self.out.fixtures.iter().filter(|other| is_numbered(&other.key, &key)).count(),
                _ => spec.sockets[..index].iter().filter(|other| other.kind == socket.kind).count(),
            };
            self.out.fixtures.push(Fixture {
                key: numbered(key, earlier),
                kind: socket.kind.clone(),
                position,
                facing: placement.frame.turn(Vec3::Z),
                room: if let Owner::Room(room) = placement.owner(aspect) { Some(room) } else { None },
                light: is_light.then(|| socket.color.unwrap_or(LAMPLIGHT)),
                is_socket: !is_light,
                extras: socket.extras.clone(),
            });
        }
    }
}

/// Makes a key unique, given how many `earlier` things share it. The second gets `#2`, and so on.
pub fn numbered(key: String, earlier: usize) -> String {
    if earlier == 0 { key } else { format!("{key}#{}", earlier + 1) }
}

/// Whether `key` is `plain`, with or without a number from [`numbered`].
pub fn is_numbered(key: &str, plain: &str) -> bool {
    key.strip_prefix(plain).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
}
