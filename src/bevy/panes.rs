//! Which panes are lit, once a house's condition has changed.
//!
//! A pane is lit when its draw, a random number, is under its house's share of lit panes. A vertex has room for only a
//! few bits of that draw, which are its **rank**. Ranks count steps from the share that was baked, so a house that keeps
//! its condition lights exactly the panes that `cell.json` and the runtime say.

/// The share of a house's panes that one rank covers. From decayed to peak is 13 such steps.
const STEP: f32 = 0.02;
/// The rank of a draw that equals the baked share.
const MIDDLE: f32 = (PaneRank::COUNT / 2) as f32;

/// A pane is lit when its rank is under its house's threshold. `town.wgsl` makes that test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PaneRank(pub u8);

impl PaneRank {
    pub const COUNT: usize = 32;
    /// The rank of a far block's panes. Its texture has only the lit ones, so it is dimmed or brightened as a whole.
    pub const PAINTED: Self = Self(0);

    pub fn of(draw: f32, baked_share: f32) -> Self {
        Self((MIDDLE + ((draw - baked_share) / STEP).floor()).clamp(1.0, Self::COUNT as f32 - 1.0) as u8)
    }

    /// The rank under which panes are lit, in a house whose share of lit panes is now `share`.
    pub fn threshold(share: f32, baked_share: f32) -> Self {
        Self((MIDDLE + ((share - baked_share) / STEP).round()) as u8)
    }
}

/// The default rank is never lit.
impl Default for PaneRank {
    fn default() -> Self {
        Self::of(1.0, 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_panes_that_are_lit_are_the_baked_ones_and_follow_a_new_share_within_a_step() {
        for (baked, share) in [(0.34, 0.34), (0.517, 0.517), (0.34, 0.6), (0.6, 0.34), (0.5, 0.433)] {
            for draw in (0..1000).map(|draw| draw as f32 / 1000.0) {
                let is_lit = PaneRank::of(draw, baked) < PaneRank::threshold(share, baked);
                assert!(is_lit == (draw < share) || (share != baked && (draw - share).abs() < STEP), "{draw}");
            }
        }
    }
}
