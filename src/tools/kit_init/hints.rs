//! What the user says about a kit, in place of a guess.

use std::str::FromStr;

use glam::Vec3;
use serde_json::{Value, json};

use super::existing::ExistingManifest;
use super::scan::{Model, Wish, stem};
use super::words::Words;
use crate::format::words::Word;
use crate::input::json::suggest;
use crate::input::kit::UpAxis;

/// The flags of `kit init`. A value that is left out is guessed. Lengths are in metres, after scaling.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    pub name: Option<String>,
    pub square: Option<f32>,
    pub storey: Option<f32>,
    pub scale: Option<f32>,
    /// The angle of the roofs, in degrees.
    pub pitch: Option<f32>,
    pub up: Option<UpAxis>,
    pub outside: Option<Outside>,
    pub aliases: Vec<Alias>,
    /// The thickness of the floors. No flag gives it, but an edited manifest may.
    pub(super) slab: Option<f32>,
}

/// The axis that the street side of the walls faces, as they were modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    PlusX,
    MinusX,
    PlusZ,
    MinusZ,
}

words!(Outside { PlusX = "+x", MinusX = "-x", PlusZ = "+z", MinusZ = "-z" });

impl Outside {
    pub(super) fn vector(self) -> Vec3 {
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][self as usize]
    }
}

impl FromStr for Outside {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let matches =
            |word: &str| word.eq_ignore_ascii_case(text) || word.trim_start_matches('+').eq_ignore_ascii_case(text);
        Self::WORDS.iter().find(|(_, word)| matches(word)).map(|(side, _)| *side).ok_or("use +x, -x, +z or -z".into())
    }
}

/// The note of a draft that builds no sound house.
pub(super) const UNSOUND: &str = "unsound";
/// The kind that leaves a model out.
pub const NOTHING: &str = "none";
/// The kind that stands a model outdoors, beside houses.
pub const PROP: &str = "prop";

/// A `--kind` flag, such as `SM_01*=wall`, which says what the models with matching names are. Their shapes must still
/// fit that kind.
#[derive(Clone, Debug)]
pub struct Alias {
    pattern: glob::Pattern,
    noun: String,
}

impl FromStr for Alias {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (pattern, noun) = text.rsplit_once('=').ok_or("write it as PATTERN=KIND, such as 'SM_01*=wall'")?;
        if !Words::of(noun).has_noun() && ![NOTHING, PROP].contains(&noun) {
            return Err(format!(
                "{noun:?} is no part of a house; {}",
                suggest(noun, super::words::nouns().chain([NOTHING, PROP]))
            ));
        }
        Ok(Self { pattern: pattern.parse().map_err(|error: glob::PatternError| error.msg)?, noun: noun.into() })
    }
}

impl Alias {
    /// Gives the alias's noun to each model that matches its pattern. Returns whether any model matched.
    pub(super) fn apply(&self, models: &mut [Model]) -> bool {
        let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        let mut has_match = false;
        for model in models {
            let names = [model.label(), model.name(), stem(&model.file)];
            if names.iter().any(|name| self.pattern.matches_with(name, options)) {
                model.words = model.words.clone().with_nouns_of(&Words::of(&self.noun));
                // A pattern that names many models says what they are, but not that each is worth using.
                let names_one =
                    names.iter().any(|name| glob::Pattern::escape(name).eq_ignore_ascii_case(self.pattern()));
                model.wish = match self.noun.as_str() {
                    NOTHING => Wish::LeaveOut,
                    PROP => Wish::Prop,
                    _ if names_one => Wish::Use,
                    _ => Wish::None,
                };
                has_match = true;
            }
        }
        has_match
    }

    pub(super) fn pattern(&self) -> &str {
        self.pattern.as_str()
    }
}

/// What becomes of the up axis, the grid and the scale that an earlier draft guessed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OldGuesses {
    Keep,
    Drop,
}

impl Hints {
    /// These hints, with their gaps filled from the existing manifest.
    pub(super) fn or_from_manifest(&self, existing: &ExistingManifest, old_guesses: OldGuesses) -> Self {
        let positive_number = |value: Option<&Value>| {
            value
                .and_then(|value| value.as_f64().or(value[0].as_f64()))
                .map(|number| number as f32)
                .filter(|number| number.is_normal() && *number > 0.0)
        };
        let sizes = [("square", self.square), ("storey", self.storey), ("scale", self.scale)];
        // Square, storey and scale depend on each other. Until the user changes one, all three keep their values, so
        // that new models cannot move the grid under members that have been edited.
        // A draft that built no sound house has settled nothing.
        let is_open =
            existing.value("drafted").is_some_and(|notes| notes[UNSOUND] == true || old_guesses == OldGuesses::Drop);
        let is_changed =
            is_open || sizes.iter().any(|(field, flag)| flag.is_some() || existing.edited(field).is_some());
        let [square, storey, scale] = sizes.map(|(field, flag)| {
            flag.or(positive_number(if is_changed { existing.edited(field) } else { existing.value(field) }))
        });
        // A manifest that was written by hand, and gives no scale, has a scale of 1.
        let is_handwritten = existing.value("square").is_some() && existing.value("drafted").is_none();

        let up = if is_open { existing.edited("up") } else { existing.value("up") };
        let notes = existing.value("drafted").unwrap_or(&Value::Null);
        let remembered = notes["kinds"].as_object().into_iter().flatten();
        let remembered = remembered.filter_map(|(pattern, noun)| format!("{pattern}={}", noun.as_str()?).parse().ok());
        Self {
            name: self.name.clone(),
            square,
            storey,
            scale: scale.or(is_handwritten.then_some(1.0)),
            pitch: self.pitch.or(positive_number(existing.edited("pitch"))),
            slab: positive_number(existing.edited("slab")),
            up: self
                .up
                .or(up.and_then(|up| UpAxis::spelt(up.as_str()?)))
                .or((!is_open && !existing.members.is_empty()).then_some(UpAxis::Y)),
            outside: self.outside.or(notes["outside"].as_str().and_then(|side| side.parse().ok())),
            aliases: remembered.chain(self.aliases.iter().cloned()).collect(),
        }
    }

    /// The hints that no field of a manifest holds. They are saved under `drafted`, for the next run.
    pub(super) fn notes(&self) -> serde_json::Map<String, Value> {
        // Later aliases override earlier ones, so a pattern that is given again moves to the end.
        let mut kinds = serde_json::Map::new();
        for alias in &self.aliases {
            kinds.shift_remove(alias.pattern());
            kinds.insert(alias.pattern().into(), alias.noun.as_str().into());
        }
        let mut notes = serde_json::Map::new();
        if let Some(side) = self.outside {
            notes.insert("outside".into(), json!(side.to_string()));
        }
        if !kinds.is_empty() {
            notes.insert("kinds".into(), kinds.into());
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_are_saved_in_the_order_that_they_apply() {
        let aliases = ["a*=roof", "z*=wall", "a*=floor"].map(|alias| alias.parse().unwrap()).into();
        let notes = Hints { aliases, ..Hints::default() }.notes();
        assert_eq!(notes["kinds"].to_string(), r#"{"z*":"wall","a*":"floor"}"#);
    }
}
