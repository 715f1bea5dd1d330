//! Digests of a kit. A member's **digest** is of the artist's work alone, and is baked for diffs to compare. Its
//! **fingerprint** adds all that the baker made of it, and tells whether a cell must be baked again.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::material::{MaterialId, Materials, texture_slots};
use super::member::{Member, Model, Part, Rung};
use super::spec::Spec;
use super::{Image, Kit};
use crate::input::json::Extras;
use crate::support::digest::Digest;

type Naming = fn(&Image) -> String;

/// A material as text. An index would move when another member brings a texture, so each is given by `name`.
fn describe(id: MaterialId, materials: &Materials, name: Naming) -> String {
    let mut gltf = materials[id].with_marks();
    texture_slots(&mut gltf, &mut |slot| {
        let texture = slot["index"].as_u64().map(|index| &materials.textures[index as usize]);
        slot["index"] = texture.map(|own| format!("{} {}", name(&own.image), own.sampler)).into()
    });
    let required = materials[id].required_extensions.iter();
    required.fold(gltf.to_string(), |text, name| format!("{text} {name}"))
}

/// A file's primitives are in the order of their materials, which must not be the order that the manifest met them in.
pub fn sort_materials<'k>(members: impl Iterator<Item = &'k mut Member>, materials: &mut Materials) {
    let new_id =
        materials.sort_by_key(|all, id| format!("{}\0{}", all[id].name(), describe(id, all, Image::file_name)));
    let models = members.flat_map(|member| member.lower.iter_mut().flatten().chain([&mut member.full]));
    models.flat_map(|model| &mut model.parts).for_each(|part| part.material = new_id(part.material));
}

/// A member's name, its place in the manifest and how it is chosen are no part of its digest.
pub fn fill<'k>(members: impl Iterator<Item = &'k mut Member>, materials: &Materials) {
    let mut known = BTreeMap::<MaterialId, String>::new();
    for member in members {
        let (mut digest, mut own) = (Digest::default(), BTreeMap::<&str, Digest>::new());
        for model in [Some(&member.full), member.lower[0].as_ref(), member.lower[1].as_ref()] {
            digest.bytes([u8::from(model.is_some())]);
            for part in model.into_iter().flat_map(|model| &model.parts) {
                let (name, text) =
                    (materials[part.material].name(), || describe(part.material, materials, Image::file_name));
                own.entry(name).or_default().bytes(known.entry(part.material).or_insert_with(text));
                digest.bytes(name).bytes(part.aspect.to_string()).mesh(&part.mesh);
            }
        }
        let (boxes, extras) = (member.collision.iter().chain(&member.spec.window), |own: &Option<Extras>| {
            own.clone().map(|own| own.0).unwrap_or_default()
        });
        digest
            .points(boxes.flat_map(|solid| [solid.min, solid.max]))
            .bytes(member.surface())
            .bytes(extras(&member.spec.extras));
        member.spec.tops.iter().flatten().for_each(|top| _ = digest.points([top.min, top.max]));
        for socket in &member.spec.sockets {
            digest
                .bytes(&socket.kind)
                .points([socket.at].into_iter().chain(socket.color))
                .bytes(extras(&socket.extras));
        }
        member.materials = own.into_iter().map(|(name, digest)| (name.into(), digest.finish())).collect();
        member.digest = digest.finish();
    }
}

impl Member {
    /// Those that a cell's files may show.
    fn drawn(&self) -> impl Iterator<Item = &Model> {
        [&self.full].into_iter().chain(self.lower.iter().flatten()).chain(self.ladder.iter().map(|rung| &*rung.model))
    }
}

impl Kit {
    pub fn take_fingerprints(&mut self) {
        let members: Vec<&Member> = self.all_members().collect();
        let prints: Vec<String> = members.into_par_iter().map(|member| self.fingerprint(member)).collect();
        self.all_members_mut().zip(prints).for_each(|(member, print)| member.fingerprint = print);
    }

    fn fingerprint(&self, member: &Member) -> String {
        // With no `..`, a new field cannot be forgotten.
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
            ladder,
            for_far,
            full: _,
            lower: _,
            fingerprint: _,
        } = member;
        // These only decide where it is chosen, which the assembly shows.
        let spec = Spec { source: None, weight: 1.0, chance: 1.0, condition: [0.0, 1.0], ..spec.clone() };
        let mut print = Digest::default();
        print.shown((spec, digest, materials, self.is_plain(member)));
        print.shown((bounds, collision, depth, face, recess, underhang, panes, joint));
        print.shown(ladder.iter().map(|Rung { error, model: _ }| error).collect::<Vec<_>>());
        // A cell only names the kit's atlases, but its far block is painted from texels.
        let (named, seen): (Naming, Naming) = (Image::file_name, |own| own.digest().into());
        for (Model { parts, occluders }, name) in member.drawn().map(|model| (model, named)).chain([(for_far, seen)]) {
            print.shown(occluders);
            for Part { material, aspect, is_pane, uptake, mesh } in parts {
                print.bytes(describe(*material, &self.materials, name)).mesh(mesh);
                print.shown((self.materials[*material].has_tangents, aspect, is_pane, uptake));
            }
        }
        print.finish()
    }

    /// Of the members that are painted into the atlases, which cells share whether they use those members or not.
    pub fn painted_digest(&self) -> String {
        let is_painted = |part: &Part| self.materials[part.material].pbr().marks.is_painted;
        let mut digest = Digest::default();
        for member in self.all_members().filter(|own| own.drawn().flat_map(|model| &model.parts).any(is_painted)) {
            member.digest_art(&mut digest);
        }
        digest.finish()
    }

    /// Of all that houses are assembled and baked from.
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        digest.shown((self.settings(), &self.name, &self.styles, &self.rules));
        for members in [&self.members, &self.plain, &self.borrowed] {
            let odds = |Member { spec, .. }: &Member| (spec.weight, spec.chance, spec.condition);
            digest.shown(members).shown(Vec::from_iter(members.iter().map(odds)));
        }
        digest.finish()
    }

    /// Of all that decides where a body fits. It needs no fingerprints.
    pub fn collision_digest(&self) -> String {
        let mut digest = Digest::default();
        digest.shown((self.settings(), &self.styles));
        for Member { spec, bounds, collision, depth, face, recess, underhang, .. } in self.all_members() {
            digest.shown((Spec { source: None, ..spec.clone() }, bounds, collision, depth, face, recess, underhang));
        }
        digest.finish()
    }

    /// What any cell takes from the kit as a whole, after its houses are assembled.
    pub fn settings(&self) -> impl std::fmt::Debug {
        let Self {
            size,
            wall_depth,
            wall_recess,
            stair_run,
            embed_up_to,
            uv_sets,
            materials: _,
            name: _,
            styles: _,
            members: _,
            plain: _,
            borrowed: _,
            rules: _,
            manifests: _,
        } = self;
        (size, wall_depth, wall_recess, stair_run, embed_up_to, uv_sets)
    }
}
