//! Keeps results that are slow to make, so that a kit loads quickly when little of it has changed.
//!
//! A **stored** result is serialised, and goes from one bake to the next in the baked folder's cache. A **held** result
//! stays in memory from one round of `--watch` to the next.

use std::any::Any;
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::digest::{Digest, pack};
use crate::support::parallel::lock;
use crate::support::sorted::SortedMap;

/// Serialised results, each by a digest of all that it was made from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StoredResults(SortedMap<String, Packed>);

/// Bytes that are serialised in one piece, and not one at a time.
#[derive(Clone)]
struct Packed(Arc<[u8]>);

type HeldResults = SortedMap<String, Arc<dyn Any + Send + Sync>>;

#[derive(Default)]
struct Rounds {
    previous: HeldResults,
    current: HeldResults,
}

/// A cache of values of any type. Clones share their entries. The default cache keeps stored results but no held
/// ones, which suits a single bake.
#[derive(Clone, Default)]
pub struct Memo {
    /// The results that an earlier bake stored.
    earlier: Arc<StoredResults>,
    /// The stored results that have been asked for.
    used: Arc<Mutex<StoredResults>>,
    rounds: Option<Arc<Mutex<Rounds>>>,
}

fn typed_key<T>(digest: &Digest) -> String {
    digest.clone().bytes(std::any::type_name::<T>()).finish()
}

impl StoredResults {
    pub fn join(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Memo {
    /// A cache that holds each result for as long as every round asks for it.
    pub fn holding() -> Self {
        Self { rounds: Some(Arc::default()), ..Self::default() }
    }

    /// The cache for a new bake. It has the results that an `earlier` bake stored, and those of this cache.
    pub fn starting_from(&self, mut earlier: StoredResults) -> Self {
        earlier.join(self.for_next_bake());
        Self { earlier: earlier.into(), used: Arc::default(), rounds: self.rounds.clone() }
    }

    /// Returns the stored value, or calls `make` and stores its result. `key` must cover everything that `make` reads.
    ///
    /// `make` must not ask for another stored value, or the results for the next bake would depend on the earlier one.
    pub fn stored<T: Serialize + DeserializeOwned>(&self, key: &Digest, make: impl FnOnce() -> T) -> T {
        let key = typed_key::<T>(key);
        let known = self.earlier.0.get(&key).cloned().or_else(|| lock(&self.used).0.get(&key).cloned());
        let unpack = |packed: Packed| Some((postcard::from_bytes(&packed.0).ok()?, packed));
        let (value, packed) = known.and_then(unpack).unwrap_or_else(|| {
            let value = make();
            let packed = Packed(pack(&value).into());
            (value, packed)
        });
        lock(&self.used).0.insert(key, packed);
        value
    }

    /// The stored results that have been asked for. They are the same whichever of them the earlier bake had.
    pub fn for_next_bake(&self) -> StoredResults {
        lock(&self.used).clone()
    }

    /// Returns the held value, or calls `make` and holds its result. `key` must cover everything that `make` reads.
    pub fn held<T: Any + Send + Sync>(&self, key: &Digest, make: impl FnOnce() -> T) -> Arc<T> {
        let Some(rounds) = &self.rounds else { return make().into() };
        let key = typed_key::<T>(key);
        let known = {
            let rounds = lock(rounds);
            rounds.current.get(&key).or(rounds.previous.get(&key)).cloned()
        };
        let value = known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| Arc::new(make()));
        lock(rounds).current.insert(key, value.clone());
        value
    }

    /// Drops the held results that this round has not asked for.
    pub fn end_round(&self) {
        if let Some(mut rounds) = self.rounds.as_deref().map(lock) {
            rounds.previous = std::mem::take(&mut rounds.current);
        }
    }
}

impl std::fmt::Debug for Memo {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Memo")
    }
}

impl Serialize for Packed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(<&[u8]>::deserialize(deserializer)?.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_result_lasts_for_as_long_as_each_round_asks_for_it() {
        let memo = Memo::holding();
        let ask = |key: &str, value: u8| *memo.held(Digest::default().bytes(key), || value);
        assert_eq!([ask("a", 1), ask("b", 2), ask("a", 3)], [1, 2, 1]);
        memo.end_round();
        assert_eq!(ask("a", 4), 1);
        memo.end_round();
        assert_eq!([ask("a", 5), ask("b", 6)], [1, 6]);
    }

    #[test]
    fn a_stored_result_lasts_for_as_long_as_each_bake_asks_for_it() {
        let ask = |memo: &Memo, key: &str, value: u8| memo.stored(Digest::default().bytes(key), || value);
        let next =
            |memo: &Memo| Memo::default().starting_from(postcard::from_bytes(&pack(&memo.for_next_bake())).unwrap());
        let first = Memo::default();
        assert_eq!([ask(&first, "a", 1), ask(&first, "b", 2)], [1, 2]);
        let second = next(&first);
        assert_eq!(ask(&second, "a", 3), 1);
        let third = next(&second);
        assert_eq!([ask(&third, "a", 4), ask(&third, "b", 5)], [1, 5]);
        assert_eq!(ask(&third.starting_from(StoredResults::default()), "b", 6), 5, "a watch needs no folder");
    }
}
