//! Enables the addon's editor plugin in a `project.godot`, and changes nothing else there.

use std::path::Path;

use crate::pipeline::store::{self, StoreError};

const PLUGIN: &str = "\"res://addons/housegen/plugin.cfg\"";
const SECTION: &str = "[editor_plugins]";
const LIST_START: &str = "PackedStringArray(";

pub fn enable_plugin(path: &Path) -> Result<(), StoreError> {
    let text = std::fs::read_to_string(path).map_err(|cause| StoreError::Read { path: path.into(), cause })?;
    if text.contains(PLUGIN) { Ok(()) } else { store::rewrite(path, with_plugin(text).as_bytes()) }
}

fn with_plugin(mut text: String) -> String {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.contains(SECTION) {
        text += &format!("{line_end}{SECTION}{line_end}");
    }
    let start = text.find(SECTION).expect("it was just added") + SECTION.len();
    let end = text[start..].find("\n[").map_or(text.len(), |length| start + length);
    match text[start..end].find(LIST_START).map(|offset| start + offset + LIST_START.len()) {
        Some(list) if text[list..].trim_start().starts_with(')') => text.insert_str(list, PLUGIN),
        Some(list) => text.insert_str(list, &format!("{PLUGIN}, ")),
        None => text.insert_str(start, &format!("{line_end}{line_end}enabled={LIST_START}{PLUGIN})")),
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plugin_joins_the_list_and_the_rest_stays() {
        let features = "[application]\nconfig/features=PackedStringArray(\"4.6\")\n";
        for (before, after) in [
            (features.to_owned(), format!("{features}\n{SECTION}\n\nenabled=PackedStringArray(P)\n")),
            (format!("{SECTION}\n{features}"), format!("{SECTION}\n\nenabled=PackedStringArray(P)\n{features}")),
            (format!("{SECTION}\r\nenabled=PackedStringArray()"), format!("{SECTION}\r\nenabled=PackedStringArray(P)")),
            (
                format!("{SECTION}\nenabled=PackedStringArray(\"a\")\n"),
                format!("{SECTION}\nenabled=PackedStringArray(P, \"a\")\n"),
            ),
        ] {
            assert_eq!(with_plugin(before).replace(PLUGIN, "P"), after);
        }
    }
}
