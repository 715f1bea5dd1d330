//! The binary data of a converted model.

use serde_json::{Value, json};

/// The one buffer of a converted model, with its views and accessors.
#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl Buffer {
    pub fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// Adds an accessor whose elements have `width` components of four bytes.
    pub fn add(&mut self, words: &[u32], width: usize, component: u32) -> usize {
        let view = self.add_view(words.iter().flat_map(|word| word.to_le_bytes()));
        let shape = if width == 1 { "SCALAR".into() } else { format!("VEC{width}") };
        self.accessors.push(
            json!({ "bufferView": view, "componentType": component, "count": words.len() / width, "type": shape }),
        );
        self.accessors.len() - 1
    }
}
