//! All printing. Results go to stdout, and faults, messages and progress go to stderr.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use housegen::internal::{self, Policy, count, printable};
use housegen::{Code, Fault, Severity, Source};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Status;

/// The most bytes of a line that are shown on each side of a fault, since a generated file may be one long line.
const CONTEXT_BYTES: usize = 2000;
/// The most faults with one code that are printed. The rest are only counted.
const MAX_FAULTS_PER_CODE: usize = 30;
/// The time between two drawings of the progress.
const PROGRESS_TICK: Duration = Duration::from_millis(100);

static IS_QUIET: AtomicBool = AtomicBool::new(false);

pub fn set_quiet(quiet: bool) {
    IS_QUIET.store(quiet, Ordering::Relaxed);
}

fn is_quiet() -> bool {
    IS_QUIET.load(Ordering::Relaxed)
}

/// Prints what the user asked for to stdout, even with `--quiet`. A closed pipe is no error.
pub fn result(text: impl Display) -> io::Result<()> {
    match write!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Prints a summary of the work that was done to stdout. `--quiet` silences it, since the user did not ask for it.
pub fn summary(text: impl Display) -> io::Result<()> {
    if is_quiet() { Ok(()) } else { untrusted_result(text) }
}

/// Prints a [`summary`] line by line, with each line made safe for a terminal.
pub fn summary_lines(lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    summary(lines.into_iter().map(|line| printable(&line) + "\n").collect::<String>())
}

/// Prints a message that is no error to stderr, unless `--quiet` is given.
pub fn remark(text: impl Display) {
    if !is_quiet() {
        message(text);
    }
}

pub fn is_on_github() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Under GitHub Actions, breaks up each `##[` in the text. The runner obeys that older form of command wherever in a
/// line it finds one.
fn without_runner_commands(text: impl Display) -> String {
    if is_on_github() { text.to_string().replace("##[", "## [") } else { text.to_string() }
}

/// Prints a [`result`] that contains names from the user's files, which GitHub's runner must not take for commands.
pub fn untrusted_result(text: impl Display) -> io::Result<()> {
    result(without_runner_commands(text))
}

/// Prints a line to stderr, even with `--quiet`.
pub fn message(text: impl Display) {
    let text = without_runner_commands(text);
    // A failure is ignored, since without stderr there is nowhere left to report it.
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

pub fn error(error: &anyhow::Error) {
    let title = Level::ERROR.primary_title(printable(&format!("{error:#}")));
    message(Renderer::styled().render(&[Group::with_title(title)]));
}

/// Starts a progress bar that counts cells.
pub fn progress(doing: &'static str, cells: usize) -> ProgressBar {
    start(ProgressBar::new(cells as u64), "{spinner} {msg} {wide_bar} {pos}/{len} cells, {elapsed}", doing)
}

/// Starts a spinner, for work whose steps cannot be counted.
pub fn spinner(doing: &'static str) -> ProgressBar {
    start(ProgressBar::new_spinner(), "{spinner} {msg}", doing)
}

/// Draws a bar until it is finished or dropped, if stderr is a terminal.
fn start(bar: ProgressBar, template: &str, doing: &'static str) -> ProgressBar {
    if is_quiet() || bar.is_hidden() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(PROGRESS_TICK);
    bar
}

/// Prints the errors that were found in bad input, and says that nothing was written.
pub fn refuse(found: impl IntoIterator<Item = Fault>) -> Status {
    let found = errors(found);
    faults(&found, &Policy::default());
    message(format!("{}; nothing was written", count(found.len(), "error")));
    Status::Refused
}

pub fn errors(faults: impl IntoIterator<Item = Fault>) -> Vec<Fault> {
    faults.into_iter().filter(|fault| fault.severity() == Severity::Error).collect()
}

/// Prints the first few faults of each code, and counts the rest. A bad model is printed once, though every member may
/// name it.
pub fn faults(faults: &[Fault], policy: &Policy) {
    // For each code, this counts how often each message has been printed.
    let mut printed = BTreeMap::<Code, BTreeMap<_, usize>>::new();
    let mut left_out = BTreeMap::<Code, usize>::new();
    for fault in faults.iter().filter(|fault| !is_quiet() || policy.severity(fault.code) == Severity::Error) {
        let messages = printed.entry(fault.code).or_default();
        let has_room = messages.values().sum::<usize>() < MAX_FAULTS_PER_CODE;
        let is_repeated_model = fault.code == Code::BadModel && messages.contains_key(&fault.message);
        if has_room && !is_repeated_model {
            *messages.entry(&fault.message).or_default() += 1;
            print_fault(fault, policy);
        } else {
            *left_out.entry(fault.code).or_default() += 1;
        }
    }
    for (code, number) in left_out {
        message(format!("... and {number} more `{code}`\n"));
    }
}

fn print_fault(fault: &Fault, policy: &Policy) {
    let level = match policy.severity(fault.code) {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let notes = internal::details(fault).into_iter().chain(policy.reason(fault.code));
    let group = Group::with_title(level.primary_title(printable(&fault.message)).id(fault.code.to_string()))
        .elements(fault.source.as_deref().into_iter().flat_map(quotation))
        .elements(notes.map(|note| Level::NOTE.message(note)))
        .element(Level::HELP.message(printable(&fault.hint)));
    message(Renderer::styled().render(&[group]) + "\n");
}

/// Quotes the line of the file on which the faulty value starts, with the value underlined.
fn quotation(source: &Source) -> Vec<Element<'_>> {
    let text = &source.file.text;
    let at = text.floor_char_boundary(source.span.start);
    let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[at..].find('\n').map_or(text.len(), |newline| at + newline);
    let start = line_start.max(text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES)));
    let end = line_end.min(text.floor_char_boundary(at + CONTEXT_BYTES));
    let span = at - start..text.floor_char_boundary(source.span.end).clamp(at, end) - start;
    let label = Some(printable(&source.field)).filter(|field| !field.is_empty());
    let snippet = Snippet::source(&text[start..end])
        .line_start(source.line())
        .annotation(AnnotationKind::Primary.span(span).label(label));
    let path = printable(&source.file.path);
    if start == line_start {
        return vec![snippet.path(path).into()];
    }
    // A snippet would count its column from where the line was cut.
    vec![Origin::path(path).line(source.line()).char_column(source.column()).into(), snippet.into()]
}
