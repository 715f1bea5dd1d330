//! The placeholder for a member that the kit lacks: its model's file, and its entry for the kit's manifest.

use gltf_json::Node;
use serde_json::Value;

use super::glb::Glb;
use super::{hash, text};
use crate::input::kit::Kit;
use crate::input::options::Options;
use crate::support::fault::WantedMember;

/// The most characters of a placeholder's file name that describe the member.
const MAX_NAME_LENGTH: usize = 60;
/// The number of hexadecimal digits that are added to a placeholder's file name to keep it unique.
const NAME_HASH_DIGITS: usize = 8;
/// The linear colour of a block-out.
const CLAY: [f64; 3] = [0.62, 0.36, 0.16];

impl WantedMember {
    /// The file name of the member's placeholder model, made from the values in its manifest entry.
    ///
    /// Users name the kinds of socket, so only small letters, digits and underscores are kept. A name that loses
    /// anything ends in a hash, which keeps it apart from the others.
    pub fn file_name(&self) -> String {
        // The size of a window follows from the other fields.
        let fields = self.entry.iter().filter(|(key, _)| *key != "window");
        let values = fields.flat_map(|(_, value)| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        let word = |value: &Value| match value.as_f64().filter(|_| value.is_f64()) {
            Some(metres) => format!("{:.0}cm", metres * 100.0),
            None => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        };
        let words = values.map(word).collect::<Vec<_>>().join("_");
        let is_safe = |letter: &char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || *letter == '_';
        let safe: String = words.chars().filter(is_safe).take(MAX_NAME_LENGTH).collect();
        if safe == words {
            format!("{safe}.glb")
        } else {
            format!("{safe}_{}.glb", &hash(words.as_bytes())[..NAME_HASH_DIGITS])
        }
    }

    /// The member's whole entry for a kit manifest, with the placeholder as its model.
    pub(super) fn manifest_entry(&self) -> Value {
        text::with(self.entry.clone().into(), "model", Some(self.file_name()))
    }

    /// The member's entry for a kit manifest, as one line of text to paste.
    pub fn entry_text(&self) -> String {
        let text = String::from_utf8_lossy(&text::file(&self.manifest_entry())).into_owned();
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// The block-out as a file of its own, in the colour of clay.
    pub fn placeholder(&self, kit: &Kit) -> Vec<u8> {
        let options = Options::default();
        let file = self.file_name();
        let mut glb = Glb::new(kit, &options, &[]);
        let name = file.trim_end_matches(".glb");
        let mesh = Some(glb.bare_mesh(name, &self.mesh, CLAY));
        let node = glb.node(Node { name: Some(name.into()), mesh, ..Node::default() });
        glb.finish(vec![node], None).0.to_vec()
    }
}
