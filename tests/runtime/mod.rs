//! The runtime through its public API. All but `homes` and `random_houses` also run with no features.

mod bodies;
mod doors;
#[cfg(feature = "bake")]
mod homes;
mod known_faults;
mod queries;
#[cfg(feature = "bake")]
mod random_houses;
mod yard;
