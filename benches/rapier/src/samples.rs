//! Points and directions to ask about, the same in every run.

use housegen::runtime::{DVec3, Room, World};

/// A SplitMix64 random number generator.
#[derive(Default)]
pub struct Samples(u64);

impl Samples {
    /// A random number from 0 to 1.
    fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits ^ (bits >> 31)) as f64 / u64::MAX as f64
    }

    fn within(&mut self, [min, max]: [DVec3; 2]) -> DVec3 {
        min + (max - min) * DVec3::new(self.fraction(), self.fraction(), self.fraction())
    }

    /// A uniformly random unit vector.
    pub fn direction(&mut self) -> DVec3 {
        loop {
            let point = self.within([DVec3::NEG_ONE, DVec3::ONE]);
            if (0.1..1.0).contains(&point.length()) {
                return point.normalize();
            }
        }
    }

    /// Up to `count` random points, each inside a random room.
    pub fn indoors(&mut self, world: &World, count: usize) -> Vec<DVec3> {
        let bounds: Vec<_> = world.rooms().map(Room::bounds).collect();
        let point = |_| {
            let room = (self.fraction() * bounds.len() as f64) as usize % bounds.len();
            self.within(bounds[room])
        };
        (0..count).map(point).filter(|&point| world.room_at(point).is_some()).collect()
    }
}
