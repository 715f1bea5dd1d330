//! The settings of every property test, in the unit tests too. `PROPTEST_CASES=2000 cargo test` makes a long sweep.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A proptest configuration with a fixed seed, so that every run tries the same plans.
pub fn config(quick_cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(quick_cases);
    let rng_seed = RngSeed::Fixed(2026);
    ProptestConfig {
        cases,
        max_global_rejects: cases,
        max_shrink_iters: 200,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
