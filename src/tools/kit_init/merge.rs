//! Writes a draft into the manifest's own text, so that the artist's edits, order and comments stay as they are.

use std::collections::BTreeSet;
use std::ops::Range;

use serde_json::{Map, Value, json};

use super::earlier::{Earlier, Key, Written, canonical, name, parts};
use super::text::{self, INDENT};

/// Who decides one of the manifest's own fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Say {
    /// The artist, once they have touched it.
    Guess,
    /// A flag: it is written, and is the artist's from then on.
    Flag,
    /// The draft's own notes.
    Draft,
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    pub added: usize,
    /// Drafted afresh, since nobody had touched them.
    pub updated: usize,
    /// Untouched, and their models are gone or have been bettered.
    pub removed: usize,
    /// The artist's own, or edited.
    pub kept: usize,
}

pub struct Merge {
    earlier: Earlier,
    edits: Vec<(Range<usize>, String)>,
    /// New fields: those that go before `members`, and after everything.
    before: String,
    after: String,
    is_redrafted: BTreeSet<String>,
    pub changes: Changes,
}

impl Merge {
    pub fn new(earlier: Earlier) -> Self {
        Self {
            earlier,
            edits: Vec::new(),
            before: String::new(),
            after: String::new(),
            is_redrafted: BTreeSet::new(),
            changes: Changes::default(),
        }
    }

    pub fn marks(&self) -> String {
        self.earlier.marks.text()
    }

    pub fn field(&mut self, name: &str, value: &Value, say: Say) {
        let (key, written) = (Key::Field(name), self.earlier.fields.get(name));
        let marks = &mut self.earlier.marks;
        let is_artists = written.map_or(marks.has(key), |written| !marks.is_untouched(key, &written.value));
        match say {
            Say::Guess if is_artists => return,
            Say::Guess => {
                marks.set(key, value);
                self.is_redrafted.insert(name.into());
            }
            Say::Flag | Say::Draft => marks.forget(key),
        }
        match written {
            Some(written) if canonical(&written.value) == canonical(value) => {}
            Some(written) => self.edits.push((written.span.clone(), text::block(value))),
            None if say == Say::Draft => self.after += &format!(",\n  {}", text::field(name, &text::block(value))),
            None => self.before += &format!("\n  {},", text::field(name, &text::block(value))),
        }
    }

    /// For an object that the artist has taken over: adds the keys that have never been drafted.
    pub fn keys(&mut self, field: &str, drafted: &Map<String, Value>) {
        let written = self
            .earlier
            .fields
            .get(field)
            .filter(|written| !self.is_redrafted.contains(field) && written.value.is_object());
        let mut has_more = written.is_some_and(|written| written.value != json!({}));
        for (name, value) in drafted {
            let path = format!("{field}.{name}");
            let is_new =
                |written: &&Written| written.value.get(name).is_none() && !self.earlier.marks.has(Key::Field(&path));
            if let Some(written) = written.filter(is_new) {
                let comma = if std::mem::replace(&mut has_more, true) { "," } else { "" };
                let start = written.span.start + 1;
                // Each goes before the last.
                self.edits.insert(0, (start..start, format!(" {}{comma}", text::field(name, &text::line(value)))));
            }
            self.earlier.marks.set(Key::Field(&path), &Value::Null);
        }
    }

    /// Returns every member that the manifest then has. `is_ours`: whether this draft speaks for a file.
    pub fn members(&mut self, drafted: &[Value], is_ours: impl Fn(&str) -> bool) -> Vec<Value> {
        let Earlier { members, marks, text, .. } = &mut self.earlier;
        let (mut all, mut stays) = (Vec::new(), Vec::new());
        let mut by_hand = Vec::new();
        for (index, written) in members.iter().enumerate() {
            let own_name = name(&written.value);
            let key = Key::Member(&own_name);
            let fresh = drafted.iter().find(|member| name(member) == own_name);
            let from = index.checked_sub(1).map_or(written.span.start, |before| members[before].span.end);
            let to = members.get(index + 1).map_or(written.span.end, |next| next.span.start);
            // Between two values only a comment has a slash. A member with a comment is not taken from it.
            let has_comment = text[from..written.span.start].contains('/') || text[written.span.end..to].contains('/');
            let mut value = Some(&written.value);
            if !marks.is_untouched(key, &written.value) {
                self.changes.kept += 1;
                by_hand.extend(parts(&written.value).filter(|_| !marks.has(key)));
            } else if let Some(fresh) = fresh.filter(|fresh| canonical(fresh) != canonical(&written.value)) {
                self.changes.updated += 1;
                self.edits.push((written.span.clone(), text::line(fresh)));
                marks.set(key, fresh);
                value = Some(fresh);
            } else if fresh.is_none() && !has_comment && parts(&written.value).all(|(file, _)| is_ours(&file)) {
                self.changes.removed += 1;
                marks.forget(key);
                value = None;
            }
            stays.push(value.is_some());
            all.extend(value.cloned());
        }
        let mut added = Vec::new();
        for member in drafted {
            let own_name = name(member);
            let is_taken = all.iter().any(|known| name(known) == own_name)
                || parts(member).take(1).any(|part| by_hand.contains(&part));
            if !is_taken && !marks.has(Key::Member(&own_name)) {
                marks.set(Key::Member(&own_name), member);
                added.push(member.clone());
            }
        }
        self.changes.added = added.len();
        self.splice(&stays, &added);
        [all, added].concat()
    }

    fn splice(&mut self, stays: &[bool], added: &[Value]) {
        let Earlier { members, text, fields, .. } = &self.earlier;
        let lines =
            added.iter().map(|member| format!("\n{INDENT}{}", text::line(member))).collect::<Vec<_>>().join(",");
        let Some(list) = fields.get("members").map(|list| list.span.clone()) else {
            self.after += &format!(",\n  \"members\": [{lines}\n  ]");
            return;
        };
        let Some((last_kept, last)) = stays.iter().rposition(|&stays| stays).zip(members.last()) else {
            // Comments in a list with no members stay in it.
            let start = if members.is_empty() { text[..list.end - 1].trim_end().len() } else { list.start + 1 };
            self.edits.push((start..list.end - 1, format!("{lines}\n  ")));
            return;
        };
        for gone in (0..last_kept).filter(|&index| !stays[index]) {
            self.edits.push((members[gone].span.start..members[gone + 1].span.start, String::new()));
        }
        let has_comma = text[last.span.end..].trim_start().starts_with(',');
        let comma = if added.is_empty() || has_comma { "" } else { "," };
        self.edits.push((members[last_kept].span.end..last.span.end, comma.into()));
        let end = text[..list.end - 1].trim_end().len();
        self.edits.push((end..end, lines));
    }

    pub fn finish(mut self) -> String {
        let Earlier { mut text, line_end, span, fields, .. } = self.earlier;
        let end = fields.values().map(|written| written.span.end).max().unwrap_or(span.start + 1);
        self.edits.extend([(span.start + 1..span.start + 1, self.before), (end..end, self.after)]);
        // From the end, so that no edit moves another. Of two at one place, the later comes out later.
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));

        for (range, new) in self.edits.into_iter().rev() {
            text.replace_range(range, &new);
        }
        text.replace('\n', line_end)
    }
}
