//! Results to stdout; faults, messages and progress to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use housegen::{Fault, Severity, Source};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Status;

/// Characters of a line that are shown on each side of a fault, since a generated file may be one long line.
const CONTEXT: usize = 2000;

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A reader that has stopped reading is no error.
pub fn result(text: impl Display) -> io::Result<()> {
    match write!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub fn message(text: impl Display) {
    // With stderr gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

pub fn error(error: &anyhow::Error) {
    message(Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(format!("{error:#}")))]));
}

/// Drawn only on a terminal.
pub fn progress(doing: &'static str, cells: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} cells")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar =
        ProgressBar::new(cells as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}

/// For bad input.
pub fn refuse(mut found: Vec<Fault>) -> Status {
    found.retain(|fault| fault.severity() == Severity::Error);
    faults(&found);
    message(format!("{}; nothing was written", count(found.len(), "error")));
    Status::Refused
}

pub fn faults(faults: &[Fault]) {
    faults.iter().for_each(|fault| message(render(fault) + "\n"));
}

fn render(fault: &Fault) -> String {
    let level = match fault.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(&fault.message).id(fault.code.to_string()));
    if let Some(source) = &fault.source {
        group = group.element(snippet(source));
    }
    if let Some(first) = fault.places.first() {
        let places =
            format!("{}, the first in {:?} at {:.1?}", count(fault.places.len(), "place"), first.house, first.at);
        group = group.element(Level::NOTE.message(places));
    }
    if !fault.path.is_empty() {
        let corners: Vec<String> = fault.path.iter().map(|corner| format!("{corner:.1?}")).collect();
        group = group.element(Level::NOTE.message(format!("its path: {}", corners.join(" > "))));
    }
    let hint: String =
        fault.hint.chars().map(|character| if character.is_control() { '\u{fffd}' } else { character }).collect();
    Renderer::styled().render(&[group.element(Level::HELP.message(hint))])
}

/// The line where the value starts.
fn snippet(source: &Source) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let text = &source.file.text;
    let at = text.floor_char_boundary(source.span.start);
    let start = text[..at]
        .rfind('\n')
        .map_or(0, |newline| newline + 1)
        .max(text.floor_char_boundary(at.saturating_sub(CONTEXT)));
    let end =
        text[at..].find('\n').map_or(text.len(), |newline| at + newline).min(text.floor_char_boundary(at + CONTEXT));
    let span = at - start..text.floor_char_boundary(source.span.end).clamp(at, end) - start;
    let label = Some(source.field.as_str()).filter(|field| !field.is_empty());
    Snippet::source(&text[start..end])
        .line_start(source.line())
        .path(&source.file.path)
        .annotation(AnnotationKind::Primary.span(span).label(label))
}
