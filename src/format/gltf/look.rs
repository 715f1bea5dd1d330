//! A house's look, and the tint that the look gives its materials.

use glam::{Vec3, Vec4};

/// The share of panes that are lit at night in a house at its peak.
const LIT_AT_PEAK: f32 = 0.60;
/// The share of panes that are lit at night in a fully decayed house.
const LIT_DECAYED: f32 = 0.34;
/// What full decay multiplies every opaque material by: darker, and a little toward moss.
const GRIME: Vec3 = Vec3::new(0.60, 0.61, 0.54);
/// The share of its saturation that paint keeps in full decay.
const FADED: f32 = 0.5;
/// The brightness of paint at value 0. It is never black, so that a shader can divide the tint out.
const DARKEST: f32 = 0.05;
/// The highest saturation of paint. It is under 1, so that no channel of a tint is zero.
pub const MAX_SATURATION: f32 = 0.98;

/// The four numbers that colour a house, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Look {
    pub hue: f32,
    pub value: f32,
    /// The house's condition: 0 is decayed and 1 is peak.
    pub state: f32,
    /// A random number made from the house's seed, for a game's shaders.
    pub seed: f32,
}

impl Look {
    pub fn to_array(self) -> [f32; 4] {
        [self.hue, self.value, self.state, self.seed]
    }

    /// The share of the house's panes that are lit at night. A pane is lit when its random draw is under this.
    pub fn lit_share(self) -> f32 {
        LIT_DECAYED * (1.0 - self.state) + LIT_AT_PEAK * self.state
    }

    /// The linear colour that multiplies a surface.
    pub fn tint(self, uptake: Uptake) -> Vec3 {
        let wheel = ((Vec3::new(0.0, 4.0, 2.0) + self.hue * 6.0) % 6.0 - 3.0).abs() - 1.0;
        let saturation = uptake.saturation.min(MAX_SATURATION) * (FADED + (1.0 - FADED) * self.state);
        let paint = Vec3::ONE.lerp(wheel.clamp(Vec3::ZERO, Vec3::ONE), saturation);
        let paint = paint * (DARKEST + (1.0 - DARKEST) * self.value * self.value);
        let grime = GRIME.lerp(Vec3::ONE, self.state);
        Vec3::splat(1.0 - uptake.grime) + grime * (uptake.grime - uptake.paint) + grime * paint * uptake.paint
    }
}

/// How strongly a house's look tints a surface. A texture that is painted from several materials has their mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, serde::Serialize, serde::Deserialize)]
pub struct Uptake {
    /// The share of the surface that decay darkens.
    pub grime: f32,
    /// The share of the surface that also takes the house's hue and value.
    pub paint: f32,
    /// The saturation of the house's hue on that painted share.
    pub saturation: f32,
}

impl Uptake {
    /// The uptake of glass and flames, which no look changes.
    pub const NONE: Self = Self { grime: 0.0, paint: 0.0, saturation: 0.0 };

    /// The uptake of a material whose manifest gives it this `tint`, or none.
    pub fn of(tint: Option<f32>) -> Self {
        Self { grime: 1.0, paint: f32::from(tint.is_some()), saturation: tint.unwrap_or(0.0) }
    }

    /// The uptake times a weight, in a form that can be summed and passed to [`Self::mean`].
    pub fn weighted(self, weight: f32) -> Vec4 {
        Vec4::new(self.grime, self.paint, self.paint * self.saturation, 1.0) * weight
    }

    /// The weighted mean of some uptakes, from the sum of their [`Self::weighted`] forms.
    pub fn mean(sum: Vec4) -> Self {
        let share = |part: f32, whole: f32| if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
        Self { grime: share(sum.x, sum.w), paint: share(sum.y, sum.w), saturation: share(sum.z, sum.y) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEAK: Look = Look { hue: 0.0, value: 1.0, state: 1.0, seed: 0.0 };

    #[test]
    fn hue_goes_round_the_colour_wheel() {
        for (hue, expected) in
            [(0.0, [1.0, 0.5, 0.5]), (1.0 / 3.0, [0.5, 1.0, 0.5]), (0.5, [0.5, 1.0, 1.0]), (1.0, [1.0, 0.5, 0.5])]
        {
            assert!(Look { hue, ..PEAK }.tint(Uptake::of(Some(0.5))).abs_diff_eq(expected.into(), 1e-5), "hue {hue}");
        }
    }

    #[test]
    fn a_tint_can_always_be_divided_out() {
        assert!(Look { value: 0.0, ..PEAK }.tint(Uptake::of(Some(1.0))).min_element() > 0.0);
    }

    #[test]
    fn the_tint_of_a_mixture_is_the_mean_of_its_tints() {
        let look = Look { hue: 0.3, value: 0.7, state: 0.4, seed: 0.0 };
        let tints = [None, Some(0.2), Some(0.8)];
        let uptakes = tints.map(Uptake::of).into_iter().chain([Uptake::NONE]);
        let mixed = Uptake::mean(uptakes.clone().map(|uptake| uptake.weighted(3.0)).sum());
        assert!(look.tint(mixed).abs_diff_eq(uptakes.map(|uptake| look.tint(uptake)).sum::<Vec3>() / 4.0, 1e-6));
    }

    #[test]
    fn only_decay_touches_untinted_materials() {
        assert_eq!(Look { value: 0.2, hue: 0.6, ..PEAK }.tint(Uptake::of(None)), Vec3::ONE);
        assert_eq!(Look { state: 0.0, ..PEAK }.tint(Uptake::of(None)), GRIME);
    }
}
