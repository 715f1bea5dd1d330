//! Results that one round of `--watch` keeps for the next: decoded textures and tangents.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::support::digest::Digest;
use crate::support::sorted::SortedMap;

type Entries = SortedMap<String, Arc<dyn Any + Send + Sync>>;

#[derive(Default)]
struct Rounds {
    previous: Entries,
    current: Entries,
}

/// A cache of values of any type. Clones share their entries. The default cache keeps nothing, which suits a single
/// bake.
#[derive(Clone, Default)]
pub struct Memo(Option<Arc<Mutex<Rounds>>>);

impl Memo {
    /// A cache that keeps each entry for as long as every round asks for it.
    pub fn keeping() -> Self {
        Self(Some(Arc::default()))
    }

    fn rounds(&self) -> Option<MutexGuard<'_, Rounds>> {
        self.0.as_ref().map(|rounds| rounds.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Returns the cached value, or calls `make` and caches its result. `key` must add to the digest everything that
    /// `make` reads.
    pub fn get<T: Any + Send + Sync>(&self, key: impl FnOnce(&mut Digest), make: impl FnOnce() -> T) -> Arc<T> {
        if self.0.is_none() {
            return make().into();
        }
        let mut digest = Digest::default();
        key(digest.bytes(std::any::type_name::<T>()));
        let key = digest.finish();
        let cached = self.rounds().and_then(|rounds| rounds.current.get(&key).or(rounds.previous.get(&key)).cloned());
        let value = cached.and_then(|cached| cached.downcast().ok()).unwrap_or_else(|| Arc::new(make()));
        if let Some(mut rounds) = self.rounds() {
            rounds.current.insert(key, value.clone());
        }
        value
    }

    /// Drops the entries that this round has not asked for.
    pub fn end_round(&self) {
        if let Some(mut rounds) = self.rounds() {
            rounds.previous = std::mem::take(&mut rounds.current);
        }
    }
}

impl std::fmt::Debug for Memo {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Memo")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_lasts_for_as_long_as_each_round_asks_for_it() {
        let memo = Memo::keeping();
        let ask = |key: &str, value: u8| {
            let add_key = |digest: &mut Digest| {
                digest.bytes(key);
            };
            *memo.get(add_key, || value)
        };
        assert_eq!([ask("a", 1), ask("b", 2), ask("a", 3)], [1, 2, 1]);
        memo.end_round();
        assert_eq!(ask("a", 4), 1);
        memo.end_round();
        assert_eq!([ask("a", 5), ask("b", 6)], [1, 6]);
    }
}
