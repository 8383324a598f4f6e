//! Runs the macro's checks on what was written. SCXML allows what our lints refuse, so each finding
//! becomes a warning at its place in the file, and an `allow` in the source.

use std::collections::{BTreeMap, BTreeSet};

use fsm_core::Machine;
use fsm_core::diagnostic::{Diagnostic, Severity, Subject};
use proc_macro2::{TokenStream, TokenTree};

use super::lines::Lines;
use super::source::Source;
use crate::report::Failure;

pub fn allow_findings(source: &Source, lines: &mut Lines) -> Result<(), Failure> {
    // The macro stops after 100 reports. What is left then is allowed on the machine, so each
    // further round silences a whole lint.
    for round in 0.. {
        let machine = compile(source, lines)?;
        let mut allowed = BTreeMap::<_, BTreeSet<_>>::new();
        for finding in &machine.diagnostics {
            let line = line_of(&machine, finding.subject);
            let mut note = String::new();
            if let Some(lint) = finding.lint {
                let line = if round == 0 { line } else { line_of(&machine, None) };
                allowed.entry(line).or_default().insert(format!("fsm::{}", lint.name()));
                note = format!("the source has `#[allow(fsm::{})]` for it", lint.name());
            }
            source.warn(lines.origin_of(finding.at.first.start().line), &finding.message, note);
        }
        if allowed.is_empty() || round > fsm_core::lint::Lint::ALL.len() {
            break;
        }
        for (line, lints) in allowed.into_iter().rev() {
            lines.insert_above(line, format!("#[allow({})]", Vec::from_iter(lints).join(", ")));
        }
    }
    Ok(())
}

/// Fails if the chart has a mistake that no `allow` can mend.
fn compile(source: &Source, lines: &Lines) -> Result<Machine, Failure> {
    let tokens = lines.text().parse::<TokenStream>().ok();
    let Some(TokenTree::Group(input)) = tokens.and_then(|tokens| tokens.into_iter().last()) else {
        return Err(Failure::new("the imported source is not Rust, which is a bug in `cargo fsm`"));
    };
    let mut compilation = fsm_core::compile(input.stream());
    let of_machines = compilation.machines.iter().flat_map(|machine| &machine.diagnostics);
    let is_mistake = |it: &&Diagnostic| it.severity == Severity::Error && it.lint.is_none();
    if let Some(mistake) = compilation.diagnostics.iter().chain(of_machines).find(is_mistake) {
        let at = lines.origin_of(mistake.at.first.start().line);
        let help = mistake.help.as_deref().unwrap_or("mend the chart, and import it again");
        return Err(source.error(at, &mistake.message, help));
    }
    compilation.machines.pop().ok_or_else(|| Failure::new("the chart gives no machine"))
}

/// The line of the item that takes the `allow`.
fn line_of(machine: &Machine, subject: Option<Subject>) -> usize {
    let chart = &machine.chart;
    let span = match subject {
        Some(Subject::State(state)) => chart[state].ident.span(),
        Some(Subject::Rule(rule)) => chart[rule].head.first,
        None => chart.root().ident.span(),
    };
    span.start().line
}
