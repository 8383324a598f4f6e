//! Says where two traces part, with all that it takes to see why.

use std::fmt::Write;

use crate::inputs::Input;
use crate::trial::Trial;
use crate::world::Line;

/// How many of the lines before the difference are shown.
const CONTEXT: usize = 40;

/// Each trace comes with its name.
pub fn difference(trial: &Trial, inputs: &[Input], traces: [(&str, &[Line]); 2]) -> Option<String> {
    let [(_, first), (_, second)] = traces;
    let at = (0..first.len().max(second.len())).find(|&at| first.get(at) != second.get(at))?;
    let mut report = format!("seed {}:\n{}\ninputs:\n", trial.seed, trial.text);
    for line in &first[..at] {
        if let Line::Call(position) = *line {
            writeln!(report, "    {position}: {:?}", inputs[position]).unwrap();
        }
    }
    report += "both:\n";
    for line in &first[at.saturating_sub(CONTEXT)..at] {
        writeln!(report, "    {line:?}").unwrap();
    }
    writeln!(report, "then, at line {at} of seed {}:", trial.seed).unwrap();
    for (name, trace) in traces {
        let line = trace.get(at).map_or("nothing".to_owned(), |line| format!("{line:?}"));
        writeln!(report, "    {name}: {line}").unwrap();
    }
    Some(report)
}

/// Fails with the shortest report in full, and the last lines of the others.
pub fn assert_none(reports: &[String]) {
    let Some(shortest) = reports.iter().min_by_key(|report| report.len()) else { return };
    let ends: String = reports.iter().map(|it| &it[it.rfind("then, at").unwrap()..]).collect();
    panic!("{shortest}\n{} charts differ:\n{ends}", reports.len());
}
