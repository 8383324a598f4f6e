//! Writes the run that breaks an assertion as a trace.

use std::fmt::Write;
use std::path::Path;

use fsm_core::Machine;
use fsm_core::chart::{Assertion, StateId, TimeKind};
use fsm_core::counterexample::{NoWholeRun, STEPS, WholeStep, counterexamples};
use fsm_core::diagnostic::Diagnostic;

use crate::find::Found;
use crate::output;
use crate::replay::fingerprint;
use crate::report::{Failure, Shell, warn};

/// So that a slip such as `--counterexample src/door.rs` loses nothing.
pub fn refuse_other_file(file: &Path) -> Result<(), Failure> {
    let kept = if file.is_file() { std::fs::read(file).unwrap_or_default() } else { Vec::new() };
    let text = String::from_utf8_lossy(&kept);
    if text.is_empty() || text.trim_start_matches('\u{feff}').starts_with("fsm-trace") {
        return Ok(());
    }
    let message = format!("`{}` exists, and is not a trace", file.display());
    Err(Failure::usage(message, "give `--counterexample` the name of the trace to write"))
}

/// Writes the first that there is.
pub fn write(machines: &[Found], file: &Path, shell: Shell) -> Result<(), Failure> {
    for found in machines.iter().filter(|it| it.machine.can_be_generated()) {
        let machine = &found.machine;
        // With `cfg`s, the chart of all the items may break an assertion that no build does.
        let is_reported = |assertion: &Assertion| report_on(machine, assertion).is_some();
        if !machine.chart.assertions.iter().any(is_reported) {
            continue;
        }
        for counterexample in counterexamples(machine) {
            let assertion = &machine.chart.assertions[counterexample.assertion];
            let about = format!("`assert {}` in `{}`", assertion.text(), found.name());
            match counterexample.steps {
                _ if !is_reported(assertion) => {}
                Ok(steps) => {
                    shell.status("Found", format!("a run that breaks {about}"));
                    let text = trace(machine, &steps);
                    return match output::destination(Some(file)) {
                        Some(file) => output::write(file, text.as_bytes(), shell),
                        None => output::print(text.as_bytes()),
                    };
                }
                Err(NoWholeRun::TooLong) => {
                    warn(format!("the run that breaks {about} has more than {STEPS} steps"));
                }
                Err(NoWholeRun::NotFound) => warn(format!(
                    "the run that breaks {about} could not be completed with the steps of the other regions"
                )),
            }
        }
    }
    shell.status("Skipped", format!("{}: there is no run to write", file.display()));
    Ok(())
}

pub fn report_on<'m>(machine: &'m Machine, assertion: &Assertion) -> Option<&'m Diagnostic> {
    machine.diagnostics.iter().find(|it| it.at.first.start() == assertion.keyword.start())
}

fn trace(machine: &Machine, steps: &[WholeStep]) -> String {
    let Machine { chart, plan, .. } = machine;
    let (scale, unit) = match chart.signature.time {
        TimeKind::Duration => (1, "ns"),
        TimeKind::Millis => (1_000_000, "ns"),
        TimeKind::Ticks => (1, "ticks"),
    };
    let mut text = format!("fsm-trace 1 {} {}\n", chart.root().name, fingerprint(machine));
    for WholeStep { wait, left, fired, entered } in steps {
        if *wait > 0 {
            _ = writeln!(text, "wait {} {unit}", wait * scale);
        }
        for &state in left.iter().rev() {
            _ = writeln!(text, "exit {}", chart[state].name);
        }
        for &id in fired {
            let rule = chart.arm_text(plan[id].rule, plan[id].arm);
            _ = writeln!(text, "fire {} {}", id.0, rule.lines().next().unwrap_or_default());
        }
        for &state in entered.iter().filter(|&&it| it != StateId::ROOT) {
            _ = writeln!(text, "enter {}", chart[state].name);
        }
        if !(fired.is_empty() && entered.is_empty()) {
            text += "step\n";
        }
    }
    text + "end\n"
}
