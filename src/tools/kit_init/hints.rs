//! What the user says about a kit, in place of a guess.

use std::collections::BTreeMap;
use std::str::FromStr;

use glam::Vec3;
use serde_json::{Value, json};

use super::earlier::Earlier;
use super::scan::{Model, stem};
use super::words::Words;
use crate::format::words::Word;
use crate::input::json::suggest;

/// Each is guessed where it is left out. Lengths are in metres, after scaling.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    pub name: Option<String>,
    pub square: Option<f32>,
    pub storey: Option<f32>,
    pub scale: Option<f32>,
    /// Degrees.
    pub pitch: Option<f32>,
    pub outside: Option<Outside>,
    pub aliases: Vec<Alias>,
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
        let is_it =
            |word: &str| word.eq_ignore_ascii_case(text) || word.trim_start_matches('+').eq_ignore_ascii_case(text);
        Self::WORDS.iter().find(|(_, word)| is_it(word)).map(|(side, _)| *side).ok_or("use +x, -x, +z or -z".into())
    }
}

/// Says what the models of some name are, as `SM_01*=wall`. Their shapes must still bear it out.
#[derive(Clone, Debug)]
pub struct Alias {
    pattern: glob::Pattern,
    noun: String,
}

impl FromStr for Alias {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (pattern, noun) = text.rsplit_once('=').ok_or("write it as PATTERN=KIND, such as 'SM_01*=wall'")?;
        if !Words::of(noun).has_noun() {
            return Err(format!("{noun:?} is no part of a house; {}", suggest(noun, super::words::nouns())));
        }
        Ok(Self { pattern: pattern.parse().map_err(|error: glob::PatternError| error.msg)?, noun: noun.into() })
    }
}

impl Alias {
    /// Whether it is about any of the models.
    pub(super) fn apply(&self, models: &mut [Model]) -> bool {
        let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        let is_meant = |model: &&mut Model| {
            let names = [model.label(), model.name(), stem(&model.file)];
            names.iter().any(|name| self.pattern.matches_with(name, options))
        };
        let rename = |model: &mut Model| model.words = model.words.clone().with_nouns_of(&Words::of(&self.noun));
        models.iter_mut().filter(is_meant).map(rename).count() > 0
    }

    pub(super) fn pattern(&self) -> &str {
        self.pattern.as_str()
    }
}

impl Hints {
    /// With what the manifest already says, wherever these say nothing.
    pub(super) fn over(&self, earlier: &Earlier) -> Self {
        let number = |value: Option<&Value>| {
            value
                .and_then(|value| value.as_f64().or(value[0].as_f64()))
                .map(|number| number as f32)
                .filter(|number| number.is_normal() && *number > 0.0)
        };
        let sizes = [("square", self.square), ("storey", self.storey), ("scale", self.scale)];
        // The three follow from each other. While none is changed they all stand, so that new models cannot move the
        // grid under members that have been edited.
        let is_changed = sizes.iter().any(|(field, flag)| flag.is_some() || earlier.edited(field).is_some());
        let [square, storey, scale] = sizes.map(|(field, flag)| {
            flag.or(number(if is_changed { earlier.edited(field) } else { earlier.value(field) }))
        });
        let is_by_hand = earlier.value("square").is_some() && earlier.value("drafted").is_none();

        let notes = earlier.value("drafted").unwrap_or(&Value::Null);
        let remembered = notes["kinds"].as_object().into_iter().flatten();
        let remembered = remembered.filter_map(|(pattern, noun)| format!("{pattern}={}", noun.as_str()?).parse().ok());
        Self {
            name: self.name.clone(),
            square,
            storey,
            scale: scale.or(is_by_hand.then_some(1.0)),
            pitch: self.pitch.or(number(earlier.edited("pitch"))),
            outside: self.outside.or(notes["outside"].as_str().and_then(|side| side.parse().ok())),
            aliases: remembered.chain(self.aliases.iter().cloned()).collect(),
        }
    }

    /// The hints that no other field of a manifest holds.
    pub(super) fn notes(&self) -> serde_json::Map<String, Value> {
        let kinds: BTreeMap<&str, &str> =
            self.aliases.iter().map(|alias| (alias.pattern(), alias.noun.as_str())).collect();
        let notes = [
            ("outside", self.outside.map(|side| json!(side.to_string()))),
            ("kinds", (!kinds.is_empty()).then(|| json!(kinds))),
        ];
        notes.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}
