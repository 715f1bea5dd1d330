//! Random numbers for a town, each chosen by a key instead of by the order of the draws.

use crate::support::rng::{Purpose, RngKey, Seed};

/// The random numbers of one thing, such as a house or a street.
///
/// It has no state. Each draw has a name, and the same name always gives the same number.
#[derive(Clone, Copy)]
pub struct KeyedRng {
    seed: Seed,
    key: RngKey,
}

impl KeyedRng {
    pub fn new(seed: u64) -> Self {
        Self { seed: Seed(seed), key: RngKey::HOUSE }
    }

    /// The random numbers of the part of this thing that has the given name.
    pub fn named(self, name: &str) -> Self {
        Self { key: self.key.named(name), ..self }
    }

    /// The random numbers of the part of this thing that has the given index.
    pub fn nth(self, index: usize) -> Self {
        Self { key: self.key.and(index as i32), ..self }
    }

    /// Draws a number from 0 up to, but not including, 1.
    pub fn fraction(self, name: &str) -> f64 {
        self.seed.draw(Purpose::Town, self.key.named(name)).into()
    }

    pub fn between(self, name: &str, min: f64, max: f64) -> f64 {
        min + (max - min) * self.fraction(name)
    }

    /// Draws a whole number below `count`.
    pub fn index(self, name: &str, count: usize) -> usize {
        (self.fraction(name) * count as f64) as usize
    }
}
