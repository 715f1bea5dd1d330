//! The look of a house whose plan gives none.

use crate::format::gltf::look::Look;
use crate::support::rng::{Purpose, RngKey, Seed};

pub fn random_look(seed: Seed) -> Look {
    let draw = |name| seed.draw(Purpose::Look, RngKey::HOUSE.named(name));
    let decay = draw("state");
    // Cubing the decay keeps most houses in good condition.
    let state = 1.0 - decay * decay * decay;
    Look { hue: draw("hue"), value: 0.75 + 0.25 * draw("value"), state, seed: draw("seed") }
}
