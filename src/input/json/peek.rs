//! Looks at a value without recording faults, to learn a file's shape or size before it is read.

use super::Node;
use crate::format::words::{Word, spells};

impl Node<'_> {
    /// The value of a field, if this is an object that has the field.
    pub fn peek(&self, key: &str) -> Option<Self> {
        let properties = &self.value.as_object()?.properties;
        let property = properties.iter().find(|property| spells(property.name.as_str(), key))?;
        Some(self.child(key, &property.value))
    }

    /// The items of a list. Any other value counts as a list of one.
    pub fn peek_items(&self) -> impl Iterator<Item = Self> {
        let items = if self.is_list() { self.iter_items() } else { None };
        let single = if self.is_list() { None } else { Some(self.clone()) };
        items.into_iter().flatten().chain(single)
    }

    pub fn is_null(&self) -> bool {
        self.value.as_null_keyword().is_some()
    }

    pub fn peek_word<T: Word>(&self) -> Option<T> {
        T::spelt(&self.value.as_string_lit()?.value)
    }

    /// The text of a string, or the digits of a number as they are written.
    pub fn peek_text(&self) -> Option<&str> {
        self.value.as_string_lit().map(|text| &*text.value).or(self.as_digits())
    }

    pub fn peek_number(&self) -> Option<f64> {
        self.as_digits()?.parse().ok()
    }
}
