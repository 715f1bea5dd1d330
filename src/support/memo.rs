//! Work that one round of `--watch` leaves for the next: decoded textures, and each member's painted stand-ins.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::support::digest::Digest;

type Entries = BTreeMap<String, Arc<dyn Any + Send + Sync>>;

#[derive(Default)]
struct Rounds {
    last: Entries,
    this: Entries,
}

/// Clones share their entries. The default keeps nothing, as a single bake wants.
#[derive(Clone, Default)]
pub struct Memo(Option<Arc<Mutex<Rounds>>>);

impl Memo {
    pub fn keeping() -> Self {
        Self(Some(Arc::default()))
    }

    fn rounds(&self) -> Option<MutexGuard<'_, Rounds>> {
        self.0.as_ref().map(|rounds| rounds.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// `key` must take in all that `make` reads.
    pub fn get<T: Any + Send + Sync>(&self, key: impl FnOnce(&mut Digest), make: impl FnOnce() -> T) -> Arc<T> {
        if self.0.is_none() {
            return make().into();
        }
        let mut digest = Digest::default();
        key(digest.bytes(std::any::type_name::<T>()));
        let key = digest.finish();
        let known = self.rounds().and_then(|rounds| rounds.this.get(&key).or(rounds.last.get(&key)).cloned());
        let value = known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| Arc::new(make()));
        self.rounds().map(|mut rounds| rounds.this.insert(key, value.clone()));
        value
    }

    /// Drops what this round has not asked for.
    pub fn end_round(&self) {
        if let Some(mut rounds) = self.rounds() {
            rounds.last = std::mem::take(&mut rounds.this);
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
        let ask = |key: &str, value: u8| *memo.get(|digest| _ = digest.bytes(key), || value);
        assert_eq!([ask("a", 1), ask("b", 2), ask("a", 3)], [1, 2, 1]);
        memo.end_round();
        assert_eq!(ask("a", 4), 1);
        memo.end_round();
        assert_eq!([ask("a", 5), ask("b", 6)], [1, 6]);
    }
}
