//! Digests of a kit and of its members.
//!
//! A member's **digest** covers only the artist's work, and is baked so that diffs can compare it. Its **fingerprint**
//! also covers all that the baker made from that work, and tells whether a cell must be baked again.

use super::material::{MaterialId, Materials};
use super::member::{LodStep, Member, Model, Part};
use super::spec::Spec;
use super::{Image, Kit};
use crate::input::json::Extras;
use crate::support::digest::Digest;
use crate::support::parallel;
use crate::support::sorted::SortedMap;

/// A way to identify an image in a digest: by its file's name, or by its content.
type ImageName = fn(&Image) -> String;

/// Describes a material as text, for a digest. Each texture is identified by `name`, since its index would change when
/// another member brings in a texture.
fn describe(id: MaterialId, materials: &Materials, name: ImageName) -> String {
    let name_texture = |index: usize| {
        let texture = &materials.textures[index];
        format!("{} {}", name(&texture.image), texture.sampler)
    };
    let required = materials[id].required_extensions.iter();
    required.fold(materials[id].with_marks().to_text(&name_texture), |text, name| format!("{text} {name}"))
}

/// Sorts the materials by name and content, and renumbers them in the members. A baked file's primitives are in the
/// order of their materials, which must not depend on the order of the manifest.
pub fn sort_materials<'k>(members: impl Iterator<Item = &'k mut Member>, materials: &mut Materials) {
    let new_id =
        materials.sort_by_key(|all, id| format!("{}\0{}", all[id].name(), describe(id, all, Image::file_name)));
    let models = members.flat_map(|member| member.lower.iter_mut().flatten().chain([&mut member.full]));
    for part in models.flat_map(|model| &mut model.parts) {
        part.material = new_id(part.material);
    }
}

/// Fills in each member's `digest`, and the digests of its materials. A member's name, its place in the manifest and
/// the fields that decide where it is chosen are no part of its digest.
pub fn fill<'k>(members: impl Iterator<Item = &'k mut Member>, materials: &Materials) {
    let descriptions: SortedMap<MaterialId, String> =
        materials.ids().map(|id| (id, describe(id, materials, Image::file_name))).collect();
    let extras_text = |extras: &Option<Extras>| extras.clone().map(|extras| extras.0).unwrap_or_default();
    parallel::map(members, |member| {
        let mut digest = Digest::default();
        let mut material_digests = SortedMap::<&str, Digest>::new();
        for model in [Some(&member.full), member.lower[0].as_ref(), member.lower[1].as_ref()] {
            digest.bytes([u8::from(model.is_some())]);
            for part in model.into_iter().flat_map(|model| &model.parts) {
                let name = materials[part.material].name();
                material_digests.entry(name).or_default().bytes(&descriptions[&part.material]);
                digest.bytes(name).bytes(part.aspect.to_string()).mesh(&part.mesh);
            }
        }
        let boxes = member.collision.iter().chain(&member.spec.window);
        digest.points(boxes.flat_map(|solid| [solid.min, solid.max]));
        digest.bytes(member.surface()).bytes(extras_text(&member.spec.extras));
        for top in member.spec.tops.iter().flatten() {
            digest.points([top.min, top.max]);
        }
        for socket in &member.spec.sockets {
            digest.bytes(&socket.kind).points([socket.at].into_iter().chain(socket.color));
            digest.bytes(extras_text(&socket.extras));
        }
        member.materials = material_digests.into_iter().map(|(name, digest)| (name.into(), digest.finish())).collect();
        member.digest = digest.finish();
    });
}

impl Spec {
    /// The spec for a cache's key. The fields that are reset change no byte except through where the member is chosen,
    /// and the assembly's key covers that.
    pub fn without_odds(&self) -> Self {
        Self { source: None, weight: 1.0, chance: 1.0, condition: [0.0, 1.0], ..self.clone() }
    }
}

impl Member {
    /// Every model of this member that a cell's files may show.
    fn drawn_models(&self) -> impl Iterator<Item = &Model> {
        [&self.full]
            .into_iter()
            .chain(self.lower.iter().flatten())
            .chain(self.lod_chain.iter().map(|step| &*step.model))
    }
}

impl Kit {
    /// Fills in every member's `fingerprint`. Call it once the lower levels have been made.
    pub fn take_fingerprints(&mut self) {
        let members: Vec<&Member> = self.all_members().collect();
        let fingerprints: Vec<String> = parallel::map(members, |member| self.fingerprint(member));
        for (member, fingerprint) in self.all_members_mut().zip(fingerprints) {
            member.fingerprint = fingerprint;
        }
    }

    fn fingerprint(&self, member: &Member) -> String {
        // This pattern has no `..`, so that a new field cannot be forgotten.
        let Member {
            spec,
            bounds,
            collision,
            depth,
            face,
            recess,
            underhang,
            panes,
            joint,
            digest,
            materials,
            lod_chain,
            far_source,
            full: _,
            lower: _,
            fingerprint: _,
        } = member;
        let spec = spec.without_odds();
        let mut fingerprint = Digest::default();
        fingerprint.shown((spec, digest, materials, self.is_plain(member)));
        fingerprint.shown((bounds, collision, depth, face, recess, underhang, panes, joint));
        fingerprint.shown(lod_chain.iter().map(|LodStep { error, model: _ }| error).collect::<Vec<_>>());
        // A cell only names the kit's atlases, but its far block is painted from the texels of `far_source`.
        let by_name: ImageName = Image::file_name;
        let by_content: ImageName = |image| image.pixel_digest().into();
        let models = member.drawn_models().map(|model| (model, by_name)).chain([(far_source, by_content)]);
        for (Model { parts, occluders }, name) in models {
            fingerprint.shown(occluders);
            for Part { material, aspect, is_over_storey, is_pane, is_cloth, uptake, mesh } in parts {
                fingerprint.bytes(describe(*material, &self.materials, name)).mesh(mesh);
                fingerprint.shown((
                    self.materials[*material].has_tangents,
                    aspect,
                    is_over_storey,
                    is_pane,
                    is_cloth,
                    uptake,
                ));
            }
        }
        fingerprint.finish()
    }

    /// A digest of the members that are painted into the atlases. Every cell shares those atlases, whether or not it
    /// uses the members.
    pub fn painted_digest(&self) -> String {
        let is_painted = |part: &Part| self.materials[part.material].pbr().marks.is_painted;
        let mut digest = Digest::default();
        let painted =
            self.all_members().filter(|member| member.drawn_models().flat_map(|model| &model.parts).any(is_painted));
        for member in painted {
            member.digest_art(&mut digest);
        }
        digest.finish()
    }

    /// A digest of everything in the kit that houses are assembled and baked from.
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        let rules = Vec::from_iter(self.rules.iter().map(|rule| rule.settings()));
        digest.shown((self.settings(), &self.name, &self.styles, rules));
        for programme in self.programmes.all() {
            digest.packed(programme);
        }
        for members in [&self.members, &self.plain, &self.borrowed] {
            let odds = |Member { spec, .. }: &Member| (spec.weight, spec.chance, spec.condition);
            digest.shown(members).shown(Vec::from_iter(members.iter().map(odds)));
        }
        digest.finish()
    }

    /// A digest of everything in the kit that ground tiles are baked from, once their props have been placed.
    pub fn outdoors_digest(&self) -> String {
        let mut digest = Digest::default();
        for member in &self.outdoors.members {
            member.digest_art(&mut digest);
            let parts = member.drawn_models().flat_map(|model| &model.parts);
            let has_tangents: Vec<bool> = parts.map(|part| self.materials[part.material].has_tangents).collect();
            digest.shown((member.spec.kind, &member.spec.fits, has_tangents));
        }
        digest.finish()
    }

    /// A digest of everything in the kit that decides where a body fits. It can be taken before the fingerprints are.
    pub fn collision_digest(&self) -> String {
        let mut digest = Digest::default();
        digest.shown((self.settings(), &self.styles));
        for Member { spec, bounds, collision, depth, face, recess, underhang, .. } in self.all_members() {
            digest.shown((Spec { source: None, ..spec.clone() }, bounds, collision, depth, face, recess, underhang));
        }
        digest.finish()
    }

    /// The kit-wide values that a cell's bake reads after its houses are assembled, for the cache's keys.
    pub fn settings(&self) -> impl std::fmt::Debug {
        let Self {
            size,
            wall_depth,
            wall_recess,
            stair_run,
            embed_up_to,
            uv_sets,
            palette,
            materials: _,
            name: _,
            styles: _,
            members: _,
            plain: _,
            borrowed: _,
            rules: _,
            programmes: _,
            outdoors: _,
            manifests: _,
            rejected: _,
        } = self;
        (size, wall_depth, wall_recess, stair_run, embed_up_to, uv_sets, palette.settings())
    }
}
