//! Edits a draft into the existing manifest's text, so that the artist's changes, order and comments are kept.

use std::ops::Range;

use serde_json::{Map, Value, json};

use super::existing::{ExistingManifest, Key, SourceValue, canonical, member_name, member_parts};
use super::text::{self, INDENT};
use crate::support::sorted::{SortedSet, StableSort};

/// Who decides the value of one of the manifest's top-level fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Authority {
    /// The value is a guess. It is written unless the artist has changed or deleted the field.
    Guess,
    /// The value comes from a flag. It is always written, and counts as the artist's from then on.
    Flag,
    /// The field holds the draft's notes, and is always rewritten.
    Draft,
}

/// How many of the manifest's members a draft added, updated, removed and kept.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    pub added: usize,
    /// Members that nobody had edited, and that the new draft writes differently.
    pub updated: usize,
    /// Members that nobody had edited, and whose models are gone or have lost to better ones.
    pub removed: usize,
    /// Members that the artist wrote or edited.
    pub kept: usize,
}

/// The edits that a draft makes to a manifest's text. They are collected first, and applied by [`Merge::finish`].
pub struct Merge {
    existing: ExistingManifest,
    /// Ranges of the existing text, each with its replacement.
    edits: Vec<(Range<usize>, String)>,
    /// The text of the new fields that go before all existing ones.
    leading_fields: String,
    /// The text of the new fields that go after all existing ones.
    trailing_fields: String,
    /// The top-level fields that this draft has set to its guess.
    redrafted_fields: SortedSet<String>,
    pub changes: Changes,
}

impl Merge {
    pub fn new(existing: ExistingManifest) -> Self {
        Self {
            existing,
            edits: Vec::new(),
            leading_fields: String::new(),
            trailing_fields: String::new(),
            redrafted_fields: SortedSet::new(),
            changes: Changes::default(),
        }
    }

    pub fn marks(&self) -> String {
        self.existing.marks.text()
    }

    /// Sets a top-level field, unless the value is only a guess and the artist has taken the field over.
    pub fn field(&mut self, name: &str, value: &Value, authority: Authority) {
        let key = Key::Field(name);
        let written = self.existing.fields.get(name);
        let marks = &mut self.existing.marks;
        let is_artists = match written {
            Some(written) => !marks.is_untouched(key, &written.value),
            // A field that has a mark and is not in the text has been deleted.
            None => marks.has(key),
        };
        match authority {
            Authority::Guess if is_artists => return,
            Authority::Guess => {
                marks.set(key, value);
                self.redrafted_fields.insert(name.into());
            }
            Authority::Flag | Authority::Draft => marks.forget(key),
        }
        match written {
            Some(written) if canonical(&written.value) == canonical(value) => {}
            Some(written) => self.edits.push((written.span.clone(), text::block(value))),
            None if authority == Authority::Draft => {
                self.trailing_fields += &format!(",\n  {}", text::field(name, &text::block(value)))
            }
            None => self.leading_fields += &format!("\n  {},", text::field(name, &text::block(value))),
        }
    }

    /// Adds keys to a field that is an object and that the artist has taken over. Only keys that were never drafted
    /// before are added, so a key that the artist deleted stays deleted.
    pub fn add_new_keys(&mut self, field: &str, drafted: &Map<String, Value>) {
        let is_redrafted = self.redrafted_fields.contains(field);
        let written = self.existing.fields.get(field).filter(|written| !is_redrafted && written.value.is_object());
        let mut has_keys = written.is_some_and(|written| written.value != json!({}));
        for (name, value) in drafted {
            let path = format!("{field}.{name}");
            let is_new = |written: &&SourceValue| {
                written.value.get(name).is_none() && !self.existing.marks.has(Key::Field(&path))
            };
            if let Some(written) = written.filter(is_new) {
                let comma = if has_keys { "," } else { "" };
                has_keys = true;
                let start = written.span.start + 1;
                // Each new key goes before the one added last, so that its comma always has a key to follow it.
                self.edits.insert(0, (start..start, format!(" {}{comma}", text::field(name, &text::line(value)))));
            }
            self.existing.marks.set(Key::Field(&path), &Value::Null);
        }
    }

    /// Merges the `drafted` members into the manifest, and returns every member that it then has. `may_remove` says
    /// whether members that use a given file may be removed when they are no longer drafted.
    pub fn members(&mut self, drafted: &[Value], may_remove: impl Fn(&str) -> bool) -> Vec<Value> {
        let ExistingManifest { members, marks, text, .. } = &mut self.existing;
        let mut remaining = Vec::new();
        let mut stays = Vec::new();
        let mut handwritten_parts = Vec::new();
        for (index, written) in members.iter().enumerate() {
            let name = member_name(&written.value);
            let key = Key::Member(&name);
            let fresh = drafted.iter().find(|member| member_name(member) == name);
            let from = index.checked_sub(1).map_or(written.span.start, |previous| members[previous].span.end);
            let to = members.get(index + 1).map_or(written.span.end, |next| next.span.start);
            // A member with a comment beside it is never removed. Between two values, only a comment has a slash.
            let has_comment = text[from..written.span.start].contains('/') || text[written.span.end..to].contains('/');
            let mut value = Some(&written.value);
            if !marks.is_untouched(key, &written.value) {
                self.changes.kept += 1;
                if !marks.has(key) {
                    handwritten_parts.extend(member_parts(&written.value));
                }
            } else if let Some(fresh) = fresh.filter(|fresh| canonical(fresh) != canonical(&written.value)) {
                self.changes.updated += 1;
                self.edits.push((written.span.clone(), text::line(fresh)));
                marks.set(key, fresh);
                value = Some(fresh);
            } else if fresh.is_none() && !has_comment && member_parts(&written.value).all(|(file, _)| may_remove(&file))
            {
                self.changes.removed += 1;
                marks.forget(key);
                value = None;
            }
            stays.push(value.is_some());
            remaining.extend(value.cloned());
        }

        let mut added = Vec::new();
        for member in drafted {
            let name = member_name(member);
            let is_taken = remaining.iter().any(|known| member_name(known) == name)
                || member_parts(member).next().is_some_and(|part| handwritten_parts.contains(&part));
            // A member that has a mark and is not in the text has been deleted, and is not brought back.
            if !is_taken && !marks.has(Key::Member(&name)) {
                marks.set(Key::Member(&name), member);
                added.push(member.clone());
            }
        }
        self.changes.added = added.len();
        self.splice(&stays, &added);
        [remaining, added].concat()
    }

    /// Edits the text of the `members` list: deletes each existing member for which `stays` is false, and appends
    /// `added`.
    fn splice(&mut self, stays: &[bool], added: &[Value]) {
        let ExistingManifest { members, text, fields, .. } = &self.existing;
        let lines =
            added.iter().map(|member| format!("\n{INDENT}{}", text::line(member))).collect::<Vec<_>>().join(",");
        let Some(list) = fields.get("members").map(|list| list.span.clone()) else {
            self.trailing_fields += &format!(",\n  \"members\": [{lines}\n  ]");
            return;
        };
        let Some((last_kept, last)) = stays.iter().rposition(|&stays| stays).zip(members.last()) else {
            // No member stays. If the list was empty already, any comments in it are kept.
            let start = if members.is_empty() { text[..list.end - 1].trim_end().len() } else { list.start + 1 };
            self.edits.push((start..list.end - 1, format!("{lines}\n  ")));
            return;
        };
        for removed in (0..last_kept).filter(|&index| !stays[index]) {
            self.edits.push((members[removed].span.start..members[removed + 1].span.start, String::new()));
        }
        let has_comma = text[last.span.end..].trim_start().starts_with(',');
        let comma = if added.is_empty() || has_comma { "" } else { "," };
        self.edits.push((members[last_kept].span.end..last.span.end, comma.into()));
        let end = text[..list.end - 1].trim_end().len();
        self.edits.push((end..end, lines));
    }

    /// Applies the edits, and returns the manifest's new text.
    pub fn finish(mut self) -> String {
        let ExistingManifest { mut text, line_end, span, fields, .. } = self.existing;
        let end = fields.values().map(|written| written.span.end).max().unwrap_or(span.start + 1);
        self.edits.extend([(span.start + 1..span.start + 1, self.leading_fields), (end..end, self.trailing_fields)]);
        // Edits are applied from the end of the text, so that none moves another. The sort is stable, so two insertions
        // at one place keep their order.
        self.edits.stable_sort_by_key(|(range, _)| (range.start, range.end));

        for (range, new) in self.edits.into_iter().rev() {
            text.replace_range(range, &new);
        }
        text.replace('\n', line_end)
    }
}
