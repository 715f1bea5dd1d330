//! What a fault asks an artist to model.

use crate::format::shapes::Aabb;
use crate::support::mesh::Mesh;

/// A member that the kit lacks, described for the artist who is to make it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Wanted {
    /// Its entry in a manifest, but for `model`.
    pub entry: serde_json::Map<String, serde_json::Value>,
    /// Where its origin is and which way it faces, in words.
    pub pivot: String,
    /// Its least and greatest corner, in its own frame.
    pub corners: [[f32; 3]; 2],
    /// A block-out of that size. Only the report's exhibits are made of it, so a shard does not keep it.
    #[serde(skip)]
    pub mesh: Mesh,
}

impl Wanted {
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.corners[0], self.corners[1])
    }
}
