//! A look at a value that leaves no faults, to size a file up before it is read.

use super::Node;
use crate::format::words::{Word, spells};

impl Node<'_> {
    pub fn peek(&self, key: &str) -> Option<Self> {
        let property = self.value.as_object()?.properties.iter().find(|own| spells(own.name.as_str(), key))?;
        Some(self.child(key, &property.value))
    }

    /// A list's items, or else itself.
    pub fn peek_items(&self) -> impl Iterator<Item = Self> {
        let items = if self.is_list() { self.each() } else { None };
        items.into_iter().flatten().chain((!self.is_list()).then(|| self.clone()))
    }

    pub fn is_null(&self) -> bool {
        self.value.as_null_keyword().is_some()
    }

    pub fn peek_word<T: Word>(&self) -> Option<T> {
        T::spelt(&self.value.as_string_lit()?.value)
    }

    /// Text, or a number as it is written.
    pub fn peek_text(&self) -> Option<&str> {
        self.value.as_string_lit().map(|text| &*text.value).or(self.as_digits())
    }

    pub fn peek_number(&self) -> Option<f64> {
        self.as_digits()?.parse().ok()
    }
}
