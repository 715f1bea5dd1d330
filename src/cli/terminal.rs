//! Results to stdout; faults, messages and progress to stderr.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use housegen::internal::{self, Policy, count, printable};
use housegen::{Code, Fault, Severity, Source};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Status;

/// Characters of a line that are shown on each side of a fault, since a generated file may be one long line.
const CONTEXT: usize = 2000;
/// Faults of one code that are worth scrolling past.
const MOST_OF_A_CODE: usize = 30;

static IS_QUIET: AtomicBool = AtomicBool::new(false);

pub fn set_quiet(quiet: bool) {
    IS_QUIET.store(quiet, Ordering::Relaxed);
}

fn is_quiet() -> bool {
    IS_QUIET.load(Ordering::Relaxed)
}

/// A reader that has stopped reading is no error.
pub fn result(text: impl Display) -> io::Result<()> {
    match write!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Of work that was done. Unlike a result, nobody asked for it.
pub fn summary(text: impl Display) -> io::Result<()> {
    if is_quiet() { Ok(()) } else { untrusted_result(text) }
}

/// A message that is no error.
pub fn remark(text: impl Display) {
    if !is_quiet() {
        message(text);
    }
}

pub fn is_on_github() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// GitHub's runner also obeys an older form of command, wherever in a line it finds one.
fn disarmed(text: impl Display) -> String {
    if is_on_github() { text.to_string().replace("##[", "## [") } else { text.to_string() }
}

/// One that has the users' names in it.
pub fn untrusted_result(text: impl Display) -> io::Result<()> {
    result(disarmed(text))
}

pub fn message(text: impl Display) {
    let text = disarmed(text);
    // With stderr gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

pub fn error(error: &anyhow::Error) {
    let title = Level::ERROR.primary_title(printable(&format!("{error:#}")));
    message(Renderer::styled().render(&[Group::with_title(title)]));
}

/// Drawn only on a terminal.
pub fn progress(doing: &'static str, cells: usize) -> ProgressBar {
    if is_quiet() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} cells")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar =
        ProgressBar::new(cells as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}

/// For bad input.
pub fn refuse(found: impl IntoIterator<Item = Fault>) -> Status {
    let found = errors(found);
    faults(&found, &Policy::default());
    message(format!("{}; nothing was written", count(found.len(), "error")));
    Status::Refused
}

pub fn errors(faults: impl IntoIterator<Item = Fault>) -> Vec<Fault> {
    faults.into_iter().filter(|fault| fault.severity() == Severity::Error).collect()
}

/// The first of each code, and a bad model once, though every member may name it.
pub fn faults(faults: &[Fault], policy: &Policy) {
    let (mut told, mut untold) = (BTreeMap::<_, BTreeMap<_, usize>>::new(), BTreeMap::<_, usize>::new());
    for own in faults.iter().filter(|own| !is_quiet() || policy.severity(own.code) == Severity::Error) {
        let of_code = told.entry(own.code).or_default();
        let has_room = of_code.values().sum::<usize>() < MOST_OF_A_CODE;
        match of_code.get(&own.message).copied().unwrap_or(0) {
            times if has_room && (times == 0 || own.code != Code::BadModel) => {
                of_code.insert(&own.message, times + 1);
                fault(own, policy);
            }
            _ => *untold.entry(own.code).or_default() += 1,
        }
    }
    untold.into_iter().for_each(|(code, number)| message(format!("... and {number} more `{code}`\n")));
}

fn fault(fault: &Fault, policy: &Policy) {
    let level = match policy.severity(fault.code) {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let notes = internal::details(fault).into_iter().chain(policy.reason(fault.code));
    let group = Group::with_title(level.primary_title(printable(&fault.message)).id(fault.code.to_string()))
        .elements(fault.source.as_deref().map(snippet))
        .elements(notes.map(|note| Level::NOTE.message(note)))
        .element(Level::HELP.message(printable(&fault.hint)));
    message(Renderer::styled().render(&[group]) + "\n");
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
    let label = Some(printable(&source.field)).filter(|field| !field.is_empty());
    Snippet::source(&text[start..end])
        .line_start(source.line())
        .path(printable(&source.file.path))
        .annotation(AnnotationKind::Primary.span(span).label(label))
}
