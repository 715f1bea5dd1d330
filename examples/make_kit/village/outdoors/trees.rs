//! Trees. A crown starts above head height, so only the trunk collides.

use glam::{Vec3, vec2, vec3};

use super::foliage::{Foliage, Lobe};
use super::paint::Skins;
use super::{DEEP_FOOT, landmark};
use crate::village::furniture::shapes::ring;
use crate::village::member::Member;
use crate::village::mesh::Mesh;
use crate::village::paint::brush::{ramp, rgb};
use crate::village::skin::Skin;

/// The state of a house below which its trees are dead.
const DEAD: f32 = 0.25;

const OAK: [Lobe; 5] = [
    Lobe::new([0.0, 5.3, 0.0], [2.05, 1.8], 19),
    Lobe::new([1.55, 4.1, 0.55], [1.55, 1.3], 15),
    Lobe::new([-1.55, 4.3, 0.6], [1.6, 1.35], 15),
    Lobe::new([0.1, 4.1, -1.55], [1.7, 1.35], 15),
    Lobe::new([-0.05, 3.75, 1.5], [1.25, 1.05], 13),
];
const LIME: [Lobe; 4] = [
    Lobe::new([0.0, 7.3, 0.0], [1.15, 1.85], 18),
    Lobe::new([0.3, 5.6, -0.25], [1.55, 1.9], 21),
    Lobe::new([-0.55, 4.5, 0.2], [1.45, 1.75], 20),
    Lobe::new([0.6, 3.85, 0.25], [1.3, 1.4], 17),
];
const MAPLE: [Lobe; 4] = [
    Lobe::new([0.1, 5.0, 0.0], [1.7, 1.65], 23),
    Lobe::new([-1.2, 3.9, 0.4], [1.45, 1.25], 18),
    Lobe::new([1.1, 3.65, 0.7], [1.4, 1.2], 18),
    Lobe::new([0.2, 3.9, -1.2], [1.45, 1.25], 18),
];
const APPLE: [Lobe; 3] = [
    Lobe::new([0.0, 3.3, -0.4], [1.25, 1.0], 16),
    Lobe::new([-0.8, 2.95, 0.4], [1.05, 0.78], 14),
    Lobe::new([0.8, 2.95, 0.45], [1.05, 0.78], 14),
];

pub fn members(skins: &Skins) -> Vec<Member> {
    let leaves = |tints: [u32; 2]| Foliage { skin: skins.leaves, span: 4.4, tints: tints.map(rgb) };
    let orchard = |skin, shade| Foliage { skin, span: 2.7, tints: [rgb(shade), Vec3::ONE] };
    let living = |variant, foliage, lobes: &[Lobe], radius| {
        tree("tree", variant, broadleaf(skins, foliage, lobes, radius, 22), radius).condition([DEAD, 1.0])
    };
    let fruiting = |variant, foliage| tree("fruit_tree", variant, broadleaf(skins, foliage, &APPLE, 0.15, 15), 0.15);
    vec![
        living("oak", leaves([0x40683c, 0x98bc50]), &OAK, 0.32),
        living("lime", leaves([0x4c7840, 0xb0cc58]), &LIME, 0.24),
        living("autumn", leaves([0x687438, 0xe4b450]), &MAPLE, 0.25).weight(0.5),
        tree("tree", "conifer", conifer(skins), 0.22).condition([DEAD, 1.0]),
        tree("tree", "dead", dead(skins), 0.26).condition([0.0, DEAD]),
        fruiting("blossom", orchard(skins.blossom, 0xc0b0b8)),
        fruiting("apples", orchard(skins.fruit, 0x98a8a8)),
    ]
}

fn tree(fits: &str, variant: &str, levels: [Mesh; 3], radius: f32) -> Member {
    landmark(fits, variant, levels).boxed("wood", vec3(1.8 * radius, 2.4, 1.8 * radius))
}

/// A smooth trunk through joints, each of which is a centre and a radius.
fn trunk(bark: Skin, sides: u8, joints: &[(Vec3, f32)]) -> Mesh {
    let mut mesh = Mesh::default();
    for pair in joints.windows(2) {
        mesh.leg(bark, [pair[0].0, pair[1].0], sides, [pair[0].1, pair[1].1]);
    }
    mesh.rounded()
}

/// A trunk of three triangles, for the lower levels.
fn spike(bark: Skin, radius: f32, height: f32) -> Mesh {
    trunk(bark, 3, &[(Vec3::Y * DEEP_FOOT, radius * 1.7), (Vec3::Y * height, 0.0)])
}

/// A tree whose trunk rises into its first lobe, with a bough to each of the next two. The crown of its `lod1` has
/// `corners` corners.
fn broadleaf(skins: &Skins, foliage: Foliage, lobes: &[Lobe], radius: f32, corners: usize) -> [Mesh; 3] {
    let top = lobes[0].centre;
    let fork = Vec3::Y * (top.y * 0.42).min(2.0);
    let joints = [(Vec3::Y * DEEP_FOOT, radius * 1.8), (Vec3::Y * 0.5, radius), (top, radius * 0.55)];
    let mut model = trunk(skins.bark, 5, &joints);
    for lobe in &lobes[1..3] {
        model.add(&trunk(skins.bark, 3, &[(fork, radius * 0.7), (lobe.centre + Vec3::Y * 0.4, 0.0)]));
    }
    let mut model = model.shaded(|at| 1.0 - 0.35 * ramp(1.0, top.y, at.y));
    model.add(&foliage.crown(lobes));
    let [lod1, lod2] = [corners, 12].map(|corners| {
        let mut mesh = spike(skins.bark.dimmed(0.85), radius, top.y);
        mesh.add(&foliage.outline(lobes, corners));
        mesh
    });
    [model, lod1, lod2]
}

fn conifer(skins: &Skins) -> [Mesh; 3] {
    // Each tier is its rim's radius and height, and its apex's height.
    let full = [(2.15, 2.3, 5.0), (1.8, 3.5, 6.0), (1.45, 4.7, 6.9), (1.08, 5.8, 7.7), (0.7, 6.9, 8.6)];
    let fewer = [(2.0, 2.4, 5.9), (1.5, 4.2, 7.3), (0.95, 6.0, 8.6)];
    let mut model = trunk(skins.bark, 5, &[(Vec3::Y * DEEP_FOOT, 0.3), (Vec3::Y * 3.2, 0.17)]);
    model.add(&tiers(skins, &full, 14, 0.2));
    let [lod1, lod2] = [(&fewer[..], 7), (&[(2.0, 2.4, 7.0), (1.3, 4.9, 8.6)][..], 5)].map(|(levels, sides)| {
        let mut mesh = spike(skins.bark, 0.2, 5.0);
        mesh.add(&tiers(skins, levels, sides, 0.0));
        mesh
    });
    [model, lod1, lod2]
}

/// A stack of cones with hollow undersides. Every other corner of a rim is drawn in and up by the share `notch`.
fn tiers(skins: &Skins, tiers: &[(f32, f32, f32)], sides: u8, notch: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for (index, &(radius, low, high)) in tiers.iter().enumerate() {
        let apex = Vec3::Y * high;
        let mut rim = ring(Vec3::Y * low, sides, radius);
        for corner in rim.iter_mut().step_by(2) {
            *corner = corner.lerp(Vec3::Y * (low + radius * 0.7), notch);
        }
        let mut top = Mesh::default();
        let mut under = Mesh::default();
        for side in 0..rim.len() {
            let [a, b] = [side, side + 1].map(|side| (rim[side % rim.len()], vec2((side % 2) as f32, 0.0)));
            top.pinned(skins.needles, &[a, b, (apex, vec2(0.5, 1.0))]);
            under.pinned(skins.needles.dimmed(0.8), &[b, a, (Vec3::Y * (low + 0.5), vec2(0.5, 1.0))]);
        }
        let is_last = index + 1 == tiers.len();
        let shade = if is_last { 0.0 } else { 0.45 };
        mesh.add(&top.rounded().shaded(|at| 1.0 - shade * ramp(low, high, at.y)).spun(37.0 * index as f32));
        mesh.add(&under.rounded().spun(37.0 * index as f32));
    }
    mesh
}

fn dead(skins: &Skins) -> [Mesh; 3] {
    let bark = skins.bark.coloured(vec3(0.84, 0.92, 1.0));
    let fork = vec3(0.12, 2.5, 0.0);
    let top = vec3(-0.25, 5.8, 0.1);
    // Each bough is its root, its elbow, its tip and the tip of a twig.
    let boughs = [
        [vec3(0.1, 2.1, 0.0), vec3(1.25, 3.3, 0.3), vec3(1.5, 5.0, 0.1), vec3(2.3, 3.8, 0.8)],
        [vec3(0.1, 2.4, 0.0), vec3(-1.05, 3.4, 0.6), vec3(-1.5, 4.9, 1.0), vec3(-2.1, 3.7, 0.3)],
        [vec3(0.05, 2.9, 0.0), vec3(-0.1, 3.9, -1.0), vec3(0.4, 5.3, -1.4), vec3(-0.8, 4.5, -1.8)],
    ];
    let mut model = trunk(bark, 5, &[(Vec3::Y * DEEP_FOOT, 0.46), (Vec3::Y * 0.5, 0.27), (fork, 0.21), (top, 0.0)]);
    let mut lod1 = spike(bark, 0.24, top.y);
    for [root, elbow, tip, twig] in boughs {
        model.add(&trunk(bark, 3, &[(root, 0.19), (elbow, 0.12), (tip, 0.0)]));
        model.bar(bark, [elbow.lerp(root, 0.08), twig], 3, [0.07, 0.0]);
        lod1.add(&trunk(bark, 3, &[(root, 0.18), (elbow.midpoint(tip), 0.0)]));
    }
    model.bar(bark, [fork.lerp(top, 0.45), vec3(0.6, 5.2, 0.7)], 3, [0.07, 0.0]);
    [model, lod1.clone(), lod1]
}
