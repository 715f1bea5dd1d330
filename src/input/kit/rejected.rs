//! The models that `kit init` tried for a kind of member and left out, so that a report of a missing member can
//! name them.

use super::Kind;
use crate::format::words::Word;
use crate::input::json::Node;
use crate::support::fault::count;

/// The most models that are read for one kind.
const MAX_MODELS: usize = 64;

/// A model that was left out.
#[derive(Clone, Debug)]
pub struct Rejected {
    kind: Kind,
    model: String,
    reason: String,
}

/// Reads a manifest's notes. They are no part of the kit, so a note that makes no sense is passed over.
pub fn read(manifest: &Node) -> Vec<Rejected> {
    let notes =
        |key: &str| -> Option<serde_json::Value> { serde_json::from_str(&manifest.peek(key)?.extras()?.0).ok() };
    let Some((drafted, unplaced)) = notes("drafted").zip(notes("unplaced")) else { return Vec::new() };
    let reason_for = |model| {
        unplaced
            .as_object()?
            .iter()
            .find(|(_, models)| models.as_array().is_some_and(|models| models.contains(model)))
            .map(|(reason, _)| reason.clone())
    };
    let by_kind = drafted["rejected"].as_object().into_iter().flatten();
    let models = by_kind.flat_map(|(kind, models)| {
        models.as_array().into_iter().flatten().take(MAX_MODELS).map(move |model| (kind, model))
    });
    models
        .filter_map(|(kind, model)| {
            Some(Rejected { kind: Kind::spelt(kind)?, model: model.as_str()?.into(), reason: reason_for(model)? })
        })
        .collect()
}

/// A sentence about the models that were left out as this kind, if any were.
pub fn describe(rejected: &[Rejected], kind: Kind) -> Option<String> {
    let mut of_kind = rejected.iter().filter(|rejected| rejected.kind == kind);
    let Rejected { model, reason, .. } = of_kind.next()?;
    let others = Some(of_kind.count())
        .filter(|&others| others > 0)
        .map(|others| format!("; it also left out {}", count(others, "other model")));
    Some(format!("`kit init` left out {model}, since {reason}{}", others.unwrap_or_default()))
}
