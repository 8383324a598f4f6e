//! Reads the lines that `fsm_runtime::Recorder` writes.

use std::path::Path;

use annotate_snippets::Level;
use fsm_core::Machine;

use super::run::{Follower, Run};
use crate::report::{Excerpt, Failure, Report};

const RECORD_ONE_RUN: &str = "pass one `Recorder` to one machine's `start_with`, and to its every `step_with` and `tick_with`";
const RECORD_FROM_START: &str = "pass the `Recorder` to `start_with`; a machine that was loaded from a save, or was running already, can't be replayed";

/// What is wrong with a line, and how to mend it.
type Mistake = (String, &'static str);

pub struct Trace {
    path: String,
    text: String,
}

impl Trace {
    pub fn open(file: &Path) -> Result<Self, Failure> {
        let path = file.display().to_string();
        let bytes = std::fs::read(file)
            .map_err(|error| Failure::new(format!("could not read `{path}`: {error}")))?;
        let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
        Ok(Self { path, text })
    }

    pub fn belongs_to(&self, machine: &Machine) -> bool {
        check_header(machine, self.text.trim_start().lines().next().unwrap_or_default()).is_ok()
    }

    /// With `partial`, a trace that was cut short gives its whole steps.
    pub fn follow(&self, machine: &Machine, partial: bool) -> Result<Run, Failure> {
        let Self { path, text } = self;
        let at_line = |(line, first_line): (&str, usize), (message, help): Mistake| {
            let text = &line.chars().take(200).collect::<String>();
            let excerpt = Some(Excerpt { path, text, first_line, marked: 0..text.len() });
            let message = format!("line {first_line}: {message}");
            Failure::from(Report {
                excerpt,
                help: Some(help),
                ..Report::new(Level::ERROR, &message)
            })
        };
        let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
        let header = lines.next().unwrap_or(("", 1));
        let mut lines: Vec<_> = lines.collect();
        let last = lines.last().copied().unwrap_or(header);
        let is_cut = !lines.iter().any(|(line, _)| *line == "end");
        // A last line with no line ending may be half a line.
        if is_cut && !text.ends_with('\n') {
            lines.pop();
        }
        check_header(machine, header.0).map_err(|mistake| at_line(header, mistake))?;
        let mut follower = Follower::new(machine);
        let mut has_ended = false;
        for line in lines {
            let followed = match has_ended {
                true => Err("the trace goes on after its `end`".to_owned()),
                false => follow_line(&mut follower, line.0),
            };
            let is_late = !follower.has_started() && follower.is_between_steps();
            let help = if is_late { RECORD_FROM_START } else { RECORD_ONE_RUN };
            followed.map_err(|message| at_line(line, (message, help)))?;
            has_ended = line.0 == "end";
        }
        if is_cut && !(partial && follower.has_started()) {
            let help = "call `Recorder::finish` when the run ends; `--partial` replays the whole steps of a run that crashed";
            return Err(at_line(last, ("the trace is cut short here".to_owned(), help)));
        }
        Ok(Run { is_partial: is_cut, ..follower.run })
    }
}

fn check_header(machine: &Machine, header: &str) -> Result<(), Mistake> {
    let name = machine.chart.root().name.as_str();
    let fingerprint = format!("{:016x}", machine.plan.fingerprint(&machine.chart));
    Err(match header.split_whitespace().collect::<Vec<_>>()[..] {
        ["fsm-trace", "1", recorded, hash] if (recorded, hash) == (name, &fingerprint) => {
            return Ok(());
        }
        ["fsm-trace", "1", recorded, _] if recorded != name => (
            format!("this is a trace of `{recorded}`, not of `{name}`"),
            "name the machine that was recorded",
        ),
        ["fsm-trace", "1", _, hash] if hash.len() == fingerprint.len() => (
            format!(
                "this trace belongs to another chart called `{name}`, with other states or rules"
            ),
            "give the `--features` of the build that recorded it, check out its source, or record it again",
        ),
        ["fsm-trace", version, ..] if version != "1" => (
            format!("this trace has version {version}, and this cargo-fsm reads version 1"),
            "install the cargo-fsm that matches your fsm-runtime",
        ),
        _ if "fsm-trace".starts_with(header) || header.starts_with("fsm-trace ") => {
            ("the trace is cut short here".to_owned(), "call `Recorder::finish` when the run ends")
        }
        _ => ("this is not a trace".to_owned(), "record one with `fsm_runtime::Recorder`"),
    })
}

fn follow_line(follower: &mut Follower<'_>, line: &str) -> Result<(), String> {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let rest = rest.trim_start();
    match word {
        "enter" => follower.enter(rest),
        "step" => follower.end_step(),
        "exit" | "fire" | "wait" | "ignore" | "overrun" | "end" if !follower.has_started() => {
            Err("the trace does not begin with the machine's start".to_owned())
        }
        "exit" => follower.exit(rest),
        "fire" => follower.fire(rest.split(' ').next().unwrap_or(rest)),
        "wait" | "ignore" | "overrun" | "end" if !follower.is_between_steps() => {
            Err("expected `step` before this line".to_owned())
        }
        "wait" => follower.wait(rest),
        "ignore" | "overrun" => {
            follower.remark(match (word, rest) {
                ("ignore", "_") => "ignored an event".to_owned(),
                ("ignore", event) => format!("ignored {event}"),
                (_, cause) => format!("overrun: {cause}"),
            });
            Ok(())
        }
        "end" if rest.is_empty() => Ok(()),
        _ => Err("a trace has no such line".to_owned()),
    }
}
