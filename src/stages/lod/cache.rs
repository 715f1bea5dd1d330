//! Keeps each member's proxies and charts from one bake to the next, since painting them is most of a small bake.

use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::digest::pack;
use crate::support::sorted::SortedMap;

/// Packed proxies, charts and simplified models, each by a digest of all that it was made from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Paintings(SortedMap<String, Packed>);

/// Bytes that are serialised in one piece, and not one at a time.
#[derive(Clone)]
struct Packed(Arc<[u8]>);

/// Answers from the paintings of an earlier bake, and gathers those that this bake asks for.
#[derive(Default)]
pub struct PaintingCache {
    earlier: Paintings,
    used: Mutex<Paintings>,
}

impl Paintings {
    pub fn join(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl PaintingCache {
    pub fn new(earlier: Paintings) -> Self {
        Self { earlier, used: Mutex::default() }
    }

    /// The earlier value with this key, or else what `make` gives. The key must cover all that `make` reads.
    pub(super) fn get<T: Serialize + DeserializeOwned>(&self, key: String, make: impl FnOnce() -> T) -> T {
        let unpack = |packed: &Packed| Some((postcard::from_bytes(&packed.0).ok()?, packed.clone()));
        let (value, packed) = self.earlier.0.get(&key).and_then(unpack).unwrap_or_else(|| {
            let value = make();
            let packed = Packed(pack(&value).into());
            (value, packed)
        });
        self.used.lock().unwrap_or_else(PoisonError::into_inner).0.insert(key, packed);
        value
    }

    /// The paintings that were asked for. They are the same whichever of them the earlier bake had.
    pub fn into_used(self) -> Paintings {
        self.used.into_inner().unwrap_or_else(PoisonError::into_inner)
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
    fn a_painting_lasts_for_as_long_as_each_bake_asks_for_it() {
        let first = PaintingCache::default();
        assert_eq!([first.get("a".into(), || 1_u8), first.get("b".into(), || 2)], [1, 2]);
        let second = PaintingCache::new(postcard::from_bytes(&pack(&first.into_used())).unwrap());
        assert_eq!(second.get("a".into(), || 3_u8), 1);
        let third = PaintingCache::new(second.into_used());
        assert_eq!([third.get("a".into(), || 4_u8), third.get("b".into(), || 5)], [1, 5]);
    }
}
