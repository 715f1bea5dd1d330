//! A fault as a later run reads it back. Whoever stores it says how its source `S` and its wanted member `W` are kept.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::format::words::Word;
use crate::support::fault::{Code, Fault, MemberPlace, Place, Source, Wanted};

#[derive(Clone, Serialize, Deserialize)]
pub struct Stored<S, W> {
    code: String,
    message: String,
    hint: String,
    source: Option<S>,
    query: Option<String>,
    wanted: Option<W>,
    /// As bits, since JSON has no infinity for an empty box.
    members: Vec<(String, [[u32; 3]; 2])>,
    places: Vec<(String, [f64; 3])>,
}

impl<S, W> Stored<S, W> {
    pub fn of(fault: &Fault, source: Option<S>, wanted: Option<W>) -> Self {
        // Only a walk has a path.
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

    /// `None` if any part of it is unknown.
    pub fn fault(
        self,
        source: impl FnOnce(S) -> Option<Source>,
        wanted: impl FnOnce(W) -> Option<Wanted>,
    ) -> Option<Fault> {
        let member = |(member, corners): (_, [[u32; 3]; 2])| {
            let [min, max] = corners.map(|corner| corner.map(f32::from_bits));
            MemberPlace { member, min, max }
        };
        Some(Fault {
            source: self.source.map_or(Some(None), |own| source(own).map(Some))?.map(Box::new),
            query: self.query,
            wanted: self.wanted.map_or(Some(None), |own| wanted(own).map(Some))?.map(Arc::new),
            members: self.members.into_iter().map(member).collect(),
            places: self.places.into_iter().map(|(house, at)| Place { house, at }).collect(),
            ..Fault::new(Code::spelt(&self.code)?, self.message, self.hint)
        })
    }
}
