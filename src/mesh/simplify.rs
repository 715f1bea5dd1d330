use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::Mesh;

/// How much a change of normal and of texture coordinate count, against metres of movement.
const ATTRIBUTE_WEIGHTS: [f32; 5] = [0.05, 0.05, 0.05, 0.2, 0.2];

impl Mesh {
    /// As few triangles as meshopt can leave while moving the surface by at most `error` metres.
    /// Vertices for which `pinned` holds stay, so that neighbouring members still meet.
    pub fn simplified(&self, error: f32, pinned: impl Fn(glam::Vec3) -> bool) -> Self {
        let positions: Vec<[f32; 3]> = self.vertices.iter().map(|vertex| vertex.position.to_array()).collect();
        let Ok(adapter) = VertexDataAdapter::new(meshopt::typed_to_bytes(&positions), size_of::<[f32; 3]>(), 0) else {
            return self.clone();
        };
        let attributes: Vec<[f32; 5]> =
            self.vertices.iter().map(|v| [v.normal.x, v.normal.y, v.normal.z, v.uv[0].x, v.uv[0].y]).collect();
        let locks: Vec<bool> = self.vertices.iter().map(|vertex| pinned(vertex.position)).collect();
        let indices = meshopt::simplify_with_attributes_and_locks(
            self.triangles.as_flattened(),
            &adapter,
            attributes.as_flattened(),
            &ATTRIBUTE_WEIGHTS,
            size_of::<[f32; 5]>(),
            &locks,
            0,
            error,
            // Flat-shaded meshes are all seams, and barely simplify unless seams may collapse.
            SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive | SimplifyOptions::Prune,
            None,
        );
        self.subset(indices.as_chunks::<3>().0.iter().copied())
    }
}
