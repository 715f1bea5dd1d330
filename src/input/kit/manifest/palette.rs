//! Reads a manifest's `palette`.

use glam::Vec3;

use super::spec::condition;
use crate::format::gltf::mips::srgb_to_linear;
use crate::input::json::Node;
use crate::input::kit::palette::{Finish, Paint, Palette, RoomColors};
use crate::input::plan::RoomKind;
use crate::support::fault::Code;
use crate::support::limits::kit::MAX_LIST_LENGTH;

/// Reads a palette over the inherited `palette`. Each list that the manifest has replaces the inherited one.
pub fn read(node: &Node, palette: &mut Palette) -> Option<()> {
    let fields = node.object(&["houses", "rooms"])?;
    let paints = fields.optional("houses", Paint::read_list);
    let rooms = fields.optional("rooms", |node| node.at_most(MAX_LIST_LENGTH)?.one_or_list(room_colors));
    let paints = paints?;
    let rooms = rooms?;
    if let Some(paints) = paints {
        palette.paints = paints;
    }
    if let Some(rooms) = rooms {
        palette.rooms = rooms;
    }
    Some(())
}

fn room_colors(node: &Node) -> Option<RoomColors> {
    let fields = node.object(&["in", "condition", "walls", "floors", "cloth"])?;
    let rooms = fields.or("in", Vec::new(), |node| node.at_most(MAX_LIST_LENGTH)?.one_or_list(RoomKind::read));
    let condition = fields.or("condition", [0.0, 1.0], condition);
    let [walls, floors, cloth] = Finish::ALL
        .map(|finish| fields.or(finish.key(), Vec::new(), |node| node.at_most(MAX_LIST_LENGTH)?.one_or_list(color)));
    Some(RoomColors { rooms: rooms?, condition: condition?, colors: [walls?, floors?, cloth?], source: node.source() })
}

/// Reads a colour in sRGB, such as `"#e8d5b0"`.
fn color(node: &Node) -> Option<Vec3> {
    const HINT: &str = "write it as \"#e8d5b0\"";
    if !node.is_text() {
        return node.refuse(Code::BadValue, "a colour is text, with six hexadecimal digits", HINT);
    }
    let text = node.text()?;
    let digits = text.trim().strip_prefix('#').unwrap_or(text.trim());
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let Some(number) = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex) else {
        return node.refuse(Code::BadValue, format!("{text:?} is not a colour"), HINT);
    };
    let [_, channels @ ..] = number.to_be_bytes();
    Some(Vec3::from(channels.map(|byte| srgb_to_linear(f32::from(byte) / 255.0))))
}
