//! Compiles a chart's text, and describes what is reported.

use fsm_core::diagnostic::{Diagnostic, Severity};
use fsm_core::lint::Lint;

/// Every report on the input of an `fsm!` call.
pub fn on(source: &str) -> Vec<Diagnostic> {
    let compilation = fsm_core::compile(source.parse().expect("the test's chart is valid tokens"));
    let by_machine = compilation.machines.into_iter().flat_map(|machine| machine.diagnostics);
    compilation.diagnostics.into_iter().chain(by_machine).collect()
}

/// The input of the one `fsm!` call in a file.
pub fn call_in(file: &str) -> &str {
    file.split_once("\nfsm! {").unwrap().1.split_once("\n}").unwrap().0
}

/// A machine with these items, a context, and events that need not all be used.
pub fn machine(items: &str) -> String {
    format!("machine M {{ context c: Context; events: Event; {items} }}")
}

/// `error dead_rule: on Go`: how grave a report is, its lint, and the text that it underlines.
pub fn headline(report: &Diagnostic) -> String {
    let severity = if report.severity == Severity::Error { "error" } else { "warning" };
    let lint = report.lint.map(Lint::name).map(|name| format!(" {name}")).unwrap_or_default();
    let underlined = report.at.first.join(report.at.last).and_then(|span| span.source_text());
    format!("{severity}{lint}: {}", underlined.unwrap_or_default())
}

/// Asserts the headlines of all reports on `source`, and returns the reports' text.
#[track_caller]
pub fn source_gets(source: &str, expected: &[&str]) -> String {
    let reports = on(source);
    let text = reports.iter().map(Diagnostic::text).collect::<Vec<_>>().join("\n\n");
    assert_eq!(reports.iter().map(headline).collect::<Vec<_>>(), expected, "\n{text}");
    text
}

/// The same, for a machine's items.
#[track_caller]
pub fn gets(items: &str, expected: &[&str]) -> String {
    source_gets(&machine(items), expected)
}

/// Asserts the reports on `items`, and that the chart is sound once `slip` is replaced by `mend`.
#[track_caller]
pub fn gets_until_mended(items: &str, expected: &[&str], [slip, mend]: [&str; 2]) -> String {
    assert_eq!(items.matches(slip).count(), 1, "`{slip}` should be in the chart once");
    gets(&items.replace(slip, mend), &[]);
    gets(items, expected)
}

#[track_caller]
pub fn says(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

/// The pieces of a generated chart, one after another.
pub fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}
