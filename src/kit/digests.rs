//! A digest of each member as the artist made it. Its name, its place in the manifest and how it is chosen are no part.

use std::collections::BTreeMap;

use super::material::{MaterialId, Materials, texture_slots};
use super::member::Member;
use crate::digest::Digest;

pub fn fill<'k>(members: impl Iterator<Item = &'k mut Member>, materials: &Materials) {
    let texture =
        |own: &super::Texture| Digest::default().bytes(own.image.file_name()).bytes(own.sampler.to_string()).finish();
    let textures: Vec<String> = materials.textures.iter().map(texture).collect();
    let mut known = BTreeMap::<MaterialId, String>::new();
    for member in members {
        let mut digest = Digest::default();
        for model in [Some(&member.full), member.lower[0].as_ref(), member.lower[1].as_ref()] {
            digest.bytes([u8::from(model.is_some())]);
            for part in model.into_iter().flat_map(|model| &model.parts) {
                let material = known.entry(part.material).or_insert_with(|| {
                    let mut gltf = materials[part.material].with_marks();
                    // An index moves when another member brings a texture.
                    texture_slots(&mut gltf, &mut |slot| {
                        slot["index"] = slot["index"].as_u64().map(|index| &*textures[index as usize]).into()
                    });
                    gltf.to_string()
                });
                digest.bytes(material).bytes(part.aspect.to_string()).mesh(&part.mesh);
            }
        }
        let boxes = member.collision.iter().chain(&member.spec.window);
        digest.points(boxes.flat_map(|solid| [solid.min, solid.max])).bytes(member.surface());
        member.digest = digest.finish();
    }
}
