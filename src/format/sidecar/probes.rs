//! Light probes: the baked light at the points of a grid, for whatever moves.

use glam::{UVec3, Vec3, Vec4};

use crate::format::light::{LAMP_SCALE, Light};

/// How far over the ground a tile's probes are, in metres.
pub const GROUND_PROBE_HEIGHT: f32 = 1.0;

record! {
    /// The probes of one room, in its house's frame, or those of one tile.
    pub struct ProbeGrid {
        /// The position of the first probe.
        origin: Vec3,
        spacing: Vec3,
        /// The number of probes along x, y and z.
        size: [u16; 3],
        /// The sky's light and the lamps' at each probe, with x running fastest and then z. Each byte is the square root of a
        /// share, so that dim light keeps its precision.
        probes: Vec<[u8; 4]>,
    }
}

/// The light that a byte of 255 stands for, in each of a probe's four channels.
const FULL: Vec4 = Vec4::new(1.0, LAMP_SCALE, LAMP_SCALE, LAMP_SCALE);

impl ProbeGrid {
    pub fn new(origin: Vec3, spacing: Vec3, size: UVec3, light_at: &mut dyn FnMut(Vec3) -> Light) -> Self {
        let probe = |index: u32| {
            let at = UVec3::new(index % size.x, index / (size.x * size.z), index / size.x % size.z);
            let shares = Vec4::from(light_at(origin + at.as_vec3() * spacing).to_array()) / FULL;
            shares.to_array().map(|share| (share.sqrt() * 255.0 + 0.5) as u8)
        };
        let probes = (0..size.element_product()).map(probe).collect();
        Self { origin, spacing, size: size.to_array().map(|count| count as u16), probes }
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        let count: u64 = self.size.iter().map(|&count| u64::from(count)).product();
        if count == 0 || count != self.probes.len() as u64 {
            return Err("a grid of probes is not of its size".into());
        }
        if self.spacing.min_element() > 0.0 { Ok(()) } else { Err("probes are no distance apart".into()) }
    }

    /// The light between the probes. Beyond the outermost, it is theirs.
    pub fn light_at(&self, point: Vec3) -> Light {
        let last = UVec3::from(self.size.map(u32::from)) - 1;
        let in_grid = ((point - self.origin) / self.spacing).max(Vec3::ZERO).min(last.as_vec3());
        let first = in_grid.as_uvec3();
        let mut sum = Vec4::ZERO;
        for corner in 0..8 {
            let step = UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            let weight = (1.0 - ((first + step).as_vec3() - in_grid).abs()).element_product();
            let [x, y, z] = (first + step).min(last).to_array().map(|part| part as usize);
            let probe = self.probes[(y * usize::from(self.size[2]) + z) * usize::from(self.size[0]) + x];
            let roots = Vec4::from(probe.map(f32::from)) / 255.0;
            sum += roots * roots * weight;
        }
        Light::from_array((sum * FULL).to_array())
    }
}
