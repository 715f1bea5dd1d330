//! The runtime through its public API. All but `random_houses` also run with no features.

mod bodies;
mod doors;
mod known_faults;
mod queries;
#[cfg(feature = "bake")]
mod random_houses;
mod yard;
