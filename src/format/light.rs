//! Baked light, and how bright the night's lights are. The baked files carry these numbers, so that every engine can light a town alike.

/// What a lit pane multiplies its emissive texture by, in linear RGB.
#[cfg(feature = "json")]
pub const LIT_PANE: [f32; 3] = [4.6, 1.75, 0.3];

/// The lamp light that the brightest texel of a lightmap, or the brightest probe, stands for.
pub const LAMP_SCALE: f32 = 4.0;

/// The baked light at a point, from [`World::light_at`](crate::runtime::World::light_at).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// What to multiply the sky's ambient light by, at any hour. It is 0 in a cellar, and 1 on level ground in the open.
    pub sky: f32,
    /// The light of the lamps while they are lit, in linear RGB. It is the brightness that they give to a matt white surface.
    pub lamps: [f32; 3],
}

impl Light {
    /// The light in a room of a town that has none baked.
    pub(crate) const UNBAKED_ROOM: Self = Self { sky: 0.48, lamps: [0.0; 3] };

    /// The sky's light and then the lamps', as `extras` and shaders hold them.
    pub(crate) fn to_array(self) -> [f32; 4] {
        let [red, green, blue] = self.lamps;
        [self.sky, red, green, blue]
    }

    pub(crate) fn from_array([sky, red, green, blue]: [f32; 4]) -> Self {
        Self { sky, lamps: [red, green, blue] }
    }

    #[inline]
    pub(crate) fn dimmed(self, share: f32) -> Self {
        Self::from_array(self.to_array().map(|part| part * share))
    }
}

/// The part of a door's leaf that a vertex is on.
#[cfg(feature = "json")]
#[derive(Clone, Copy)]
pub enum LeafSide {
    Back,
    /// An edge or a bevel, which may show from either side.
    Edge,
    Front,
}

#[cfg(feature = "json")]
impl LeafSide {
    /// The least z of a normal that faces the front.
    const MIN_FACING: f32 = 0.3;

    /// The side that a normal faces, from the normal's z in the leaf's frame.
    pub fn of(normal_z: f32) -> Self {
        match normal_z {
            Self::MIN_FACING.. => Self::Front,
            _ if normal_z > -Self::MIN_FACING => Self::Edge,
            _ => Self::Back,
        }
    }

    /// The light on each side, in this enum's order. An edge has the dimmer of the two faces' light, so that a bright room does
    /// not show as lines on the other side of its door.
    pub fn lights([back, front]: [Light; 2]) -> [Light; 3] {
        let dimmer = glam::Vec4::from(back.to_array()).min(front.to_array().into());
        [back, Light::from_array(dimmer.to_array()), front]
    }
}

/// The strength of one sort of lamp.
#[cfg(feature = "json")]
#[derive(Clone, Copy)]
pub struct LampStrength {
    /// The factor from the lamp's colour to the brightness of a matt white surface that faces it, one metre away.
    pub power: f32,
    /// The distance at which the lamp's light ends, in metres.
    pub range: f32,
}

#[cfg(feature = "json")]
impl LampStrength {
    /// A lamp in a room.
    pub const INDOOR: Self = Self { power: 1.7, range: 4.0 };
    /// A lamp on the outside of a house.
    pub const LANTERN: Self = Self { power: 1.5, range: 8.0 };
    /// A lamp on a ground tile.
    pub const STREET: Self = Self { power: 4.5, range: 13.0 };
}

#[cfg(all(test, feature = "json"))]
mod tests {
    use super::*;

    #[test]
    fn a_leafs_edge_shows_neither_sides_brighter_light() {
        let [back, front] = [[0.9, 0.0, 0.0, 0.0], [0.2, 1.0, 0.6, 0.3]].map(Light::from_array);
        let lights = LeafSide::lights([back, front]);
        let on = |normal_z: f32| lights[LeafSide::of(normal_z) as usize];
        assert_eq!([on(-1.0), on(0.7)], [back, front]);
        assert_eq!([on(-0.1), on(0.0), on(0.1)], [Light { sky: 0.2, lamps: [0.0; 3] }; 3]);
    }
}
