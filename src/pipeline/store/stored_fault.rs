//! A fault in a form that the cache and `shard.json` can store, and a later run can read back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::format::words::Word;
use crate::support::fault::{Code, Fault, MemberPlace, Place, Source, WantedMember};

/// Many faults share one source file or one wanted member, so the caller chooses how those are stored: `S` stands for
/// a [`Source`], and `W` for a [`WantedMember`].
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredFault<S, W> {
    code: String,
    message: String,
    hint: String,
    source: Option<S>,
    query: Option<String>,
    wanted: Option<W>,
    /// Each member's name, and the corners of its box. The floats are stored as bits, since an empty box has infinite
    /// corners and JSON has no infinity.
    members: Vec<(String, [[u32; 3]; 2])>,
    places: Vec<(String, [f64; 3])>,
}

impl<S, W> StoredFault<S, W> {
    pub fn new(fault: &Fault, source: Option<S>, wanted: Option<W>) -> Self {
        // `path` is not stored: only the faults of a walk through the finished town have one.
        let Fault { code, message, hint, query, members, places, source: _, wanted: _, path: _ } = fault.clone();
        let member = |MemberPlace { member, min, max }| (member, [min, max].map(|corner| corner.map(f32::to_bits)));
        Self {
            code: code.to_string(),
            message,
            hint,
            source,
            query,
            wanted,
            members: members.into_iter().map(member).collect(),
            places: places.into_iter().map(|place| (place.house, place.at)).collect(),
        }
    }

    /// Rebuilds the fault, or gives `None` if its code, its source or its wanted member cannot be found.
    pub fn restore(
        self,
        find_source: impl FnOnce(S) -> Option<Source>,
        find_wanted: impl FnOnce(W) -> Option<WantedMember>,
    ) -> Option<Fault> {
        let mut fault = Fault::new(Code::spelt(&self.code)?, self.message, self.hint);
        if let Some(source) = self.source {
            fault.source = Some(Box::new(find_source(source)?));
        }
        if let Some(wanted) = self.wanted {
            fault.wanted = Some(Arc::new(find_wanted(wanted)?));
        }
        let member = |(member, corners): (_, [[u32; 3]; 2])| {
            let [min, max] = corners.map(|corner| corner.map(f32::from_bits));
            MemberPlace { member, min, max }
        };
        fault.query = self.query;
        fault.members = self.members.into_iter().map(member).collect();
        fault.places = self.places.into_iter().map(|(house, at)| Place { house, at }).collect();
        Some(fault)
    }
}
