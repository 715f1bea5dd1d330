//! How bright the night's lights are. The baked files carry these numbers, so that every engine can light a town alike.

/// What a lit pane multiplies its emissive texture by, in linear RGB.
pub const LIT_PANE: [f32; 3] = [4.6, 1.75, 0.3];

/// The strength of one sort of lamp.
#[derive(Clone, Copy)]
pub struct LampStrength {
    /// The factor from the lamp's colour to the brightness of a matt white surface that faces it, one metre away.
    pub power: f32,
    /// The distance at which the lamp's light ends, in metres.
    pub range: f32,
}

impl LampStrength {
    /// A lamp in a room.
    pub const INDOOR: Self = Self { power: 1.7, range: 4.0 };
    /// A lamp on the outside of a house.
    pub const LANTERN: Self = Self { power: 1.5, range: 8.0 };
    /// A lamp on a ground tile.
    pub const STREET: Self = Self { power: 4.5, range: 13.0 };
}
