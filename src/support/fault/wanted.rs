//! What a fault asks an artist to model.

use crate::format::shapes::Aabb;
use crate::support::mesh::Mesh;

/// A member that the kit lacks, described for the artist who is to make it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WantedMember {
    /// The member's entry for a kit manifest, without the field `model`.
    pub entry: serde_json::Map<String, serde_json::Value>,
    /// Where the member's origin is and which way it faces, in words.
    pub pivot: String,
    /// The least and the greatest corner of the member's bounding box, in the member's frame.
    pub corners: [[f32; 3]; 2],
    /// A rough model of the member, at the right size. Only the report's pictures and placeholder files are made from
    /// it. A shard stores those finished, so the mesh is not serialized.
    #[serde(skip)]
    pub mesh: Mesh,
}

impl WantedMember {
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.corners[0], self.corners[1])
    }
}
