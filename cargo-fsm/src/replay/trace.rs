//! Reads the lines that `fsm_runtime::Recorder` writes.

use std::ops::RangeInclusive;
use std::path::Path;

use annotate_snippets::Level;
use fsm_core::Machine;
use fsm_core::diagram::Expansion;

use super::follower::{Follower, UNFINISHED_STEP};
use super::run::Run;
use crate::report::{Excerpt, Failure, Report, warn};

const RECORD_ONE_RUN: &str = "record the run again, and pass one `Recorder` to one machine's `start_with`, and to its every `step_with` and `tick_with`";
const RECORD_FROM_START: &str = "pass the `Recorder` to `start_with`; for a machine that was loaded from a save, or was running already, call `Recorder::resume` first";
const ONLY_STALLS: &str =
    "only a stall of an `EventLoop`, or a call without the `Recorder`, explains that";

/// What is wrong with a line, and how to mend it.
type Mistake = (String, &'static str);

/// Its text and its number.
type Line<'t> = (&'t str, usize);

pub struct Trace {
    path: String,
    text: String,
}

impl Trace {
    pub fn open(file: &Path) -> Result<Self, Failure> {
        let path = file.display().to_string();
        let bytes = std::fs::read(file)
            .map_err(|error| Failure::new(format!("could not read `{path}`: {error}")))?;
        Ok(Self::new(path, &String::from_utf8_lossy(&bytes)))
    }

    pub fn new(path: String, text: &str) -> Self {
        Self { path, text: text.trim_start_matches('\u{feff}').to_owned() }
    }

    pub fn belongs_to(&self, machine: &Machine) -> bool {
        version(machine, self.header().0).is_ok()
    }

    /// Gives the trace's version.
    pub fn check_header(&self, machine: &Machine) -> Result<u8, Failure> {
        version(machine, self.header().0).map_err(|mistake| self.at_line(self.header(), mistake))
    }

    pub fn sub_machines(&self) -> Vec<Recorded<'_>> {
        let uses = self.body().into_iter().filter_map(|(line, _)| line.strip_prefix("use "));
        uses.filter_map(Recorded::parse).collect()
    }

    /// With `partial`, a trace that was cut short gives its whole steps.
    pub fn follow(&self, expansion: &Expansion, partial: bool) -> Result<Run, Failure> {
        let version = self.check_header(expansion.parts()[0].machine)?;
        let mut follower = Follower::new(expansion);
        let mut has_ended = false;
        let mut step_begins = 1;
        for line in self.body() {
            if follower.is_between_steps() {
                step_begins = line.1;
            }
            let was_on_time = follower.overdue.is_none();
            let followed = match has_ended {
                true => Err("the trace goes on after its `end`".to_owned()),
                false => follow_line(&mut follower, line.0, version),
            };
            let is_late = !follower.has_started() && follower.is_between_steps();
            let help = if is_late { RECORD_FROM_START } else { RECORD_ONE_RUN };
            followed.map_err(|message| match first_word(line.0).0 {
                "step" => self.at_step(step_begins..=line.1, (message, help)),
                _ => self.at_line(line, (message, help)),
            })?;
            if let Some(timer) = follower.overdue.as_ref().filter(|_| was_on_time) {
                warn(format!("line {}: this wait goes past {timer}; {ONLY_STALLS}", line.1));
            }
            has_ended = line.0 == "end";
        }
        if !(has_ended || (partial && follower.has_started())) {
            let last = self.lines().last().unwrap_or(self.header());
            let help = "call `Recorder::finish` when the run ends; `--partial` replays the whole steps of a run that crashed";
            return Err(self.at_line(last, ("the trace is cut short here".to_owned(), help)));
        }
        Ok(Run { is_partial: !has_ended, ..follower.run })
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty())
    }

    fn header(&self) -> Line<'_> {
        self.lines().next().unwrap_or(("", 1))
    }

    /// All that follows the header.
    pub fn body(&self) -> Vec<Line<'_>> {
        let mut lines: Vec<_> = self.lines().skip(1).collect();
        // A last line with no line ending may be half a line.
        if !self.text.ends_with('\n') && !lines.iter().any(|(line, _)| *line == "end") {
            lines.pop();
        }
        lines
    }

    fn at_line(&self, (line, number): Line, mistake: Mistake) -> Failure {
        self.at(&[line], number, mistake)
    }

    /// A step is judged at its end, but any of its lines may be the wrong one.
    fn at_step(&self, numbers: RangeInclusive<usize>, mistake: Mistake) -> Failure {
        let (first, last) = numbers.into_inner();
        let lines: Vec<_> = self.text.lines().map(str::trim).take(last).skip(first - 1).collect();
        self.at(&lines, last, mistake)
    }

    fn at(&self, lines: &[&str], last: usize, (message, help): Mistake) -> Failure {
        let cut = lines.iter().map(|line| line.chars().take(200).collect::<String>());
        let (text, first_line) = (&cut.collect::<Vec<_>>().join("\n"), last + 1 - lines.len());
        let excerpt = Some(Excerpt { path: &self.path, text, first_line, marked: 0..text.len() });
        let message = format!("line {last}: {message}");
        Report { excerpt, help: Some(help), ..Report::new(Level::ERROR, &message) }.into()
    }
}

/// A sub-machine, as a `use` line names it.
pub struct Recorded<'t> {
    pub prefix: &'t str,
    name: &'t str,
    fingerprint: &'t str,
}

impl<'t> Recorded<'t> {
    fn parse(words: &'t str) -> Option<Self> {
        match words.split_whitespace().collect::<Vec<_>>()[..] {
            [prefix, name, fingerprint] => Some(Self { prefix, name, fingerprint }),
            _ => None,
        }
    }

    pub fn is(&self, machine: &Machine) -> bool {
        self.name == machine.chart.root().name && self.fingerprint == fingerprint(machine)
    }
}

pub fn fingerprint(machine: &Machine) -> String {
    format!("{:016x}", machine.plan.fingerprint(&machine.chart))
}

fn version(machine: &Machine, header: &str) -> Result<u8, Mistake> {
    let name = machine.chart.root().name.as_str();
    let fingerprint = fingerprint(machine);
    Err(match header.split_whitespace().collect::<Vec<_>>()[..] {
        ["fsm-trace", version @ ("1" | "2"), recorded, hash]
            if (recorded, hash) == (name, &fingerprint) =>
        {
            return Ok(if version == "1" { 1 } else { 2 });
        }
        ["fsm-trace", "1" | "2", recorded, _] if recorded != name => (
            format!("this is a trace of `{recorded}`, not of `{name}`"),
            "name the machine that was recorded",
        ),
        ["fsm-trace", "1" | "2", _, hash] if hash.len() == fingerprint.len() => (
            format!(
                "this trace belongs to another chart called `{name}`, with other states or rules"
            ),
            "give the `--features` of the build that recorded it, check out its source, or record it again",
        ),
        ["fsm-trace", version, ..] if !matches!(version, "1" | "2") => (
            format!("this trace has version {version}, and this cargo-fsm reads versions 1 and 2"),
            "install the cargo-fsm that matches your fsm-runtime",
        ),
        _ if "fsm-trace".starts_with(header) || header.starts_with("fsm-trace ") => {
            ("the trace is cut short here".to_owned(), "call `Recorder::finish` when the run ends")
        }
        _ => ("this is not a trace".to_owned(), "record one with `fsm_runtime::Recorder`"),
    })
}

pub fn follow_line(follower: &mut Follower<'_>, line: &str, version: u8) -> Result<(), String> {
    let (word, rest) = first_word(line);
    match word {
        "use" | "refuse" if version == 1 => Err("a trace of version 1 has no such line".to_owned()),
        "enter" => follower.enter(rest),
        "step" => follower.end_step(rest),
        // The start may have failed.
        "end" if rest.is_empty() && follower.is_between_steps() && follower.has_failed() => Ok(()),
        "exit" | "fire" | "wait" | "ignore" | "overrun" | "end" | "use" | "refuse"
            if !follower.has_started() =>
        {
            Err("the trace does not begin with the machine's start".to_owned())
        }
        "exit" => follower.exit(rest),
        "fire" => {
            let (source, rest) = inner_path(rest);
            let (number, text) = first_word(rest);
            follower.fire(source, number, text)
        }
        "wait" | "ignore" | "overrun" | "end" | "use" | "refuse"
            if !follower.is_between_steps() =>
        {
            Err(UNFINISHED_STEP.to_owned())
        }
        "use" => {
            let recorded = Recorded::parse(rest).ok_or("expected `use HOST/ NAME FINGERPRINT`")?;
            follower.name_sub_machine(recorded.prefix, recorded.name)
        }
        "refuse" => {
            let (source, rest) = inner_path(rest);
            let (number, text) = first_word(rest);
            follower.refuse(source, number, text)
        }
        "wait" => follower.wait(rest),
        "ignore" => {
            let (prefix, event) = if version == 1 { ("", rest) } else { inner_path(rest) };
            follower.ignore(prefix, event)
        }
        "resume" if rest.is_empty() => follower.resume(),
        "fail" if rest.is_empty() => follower.fail(),
        "overrun" => follower.overrun(rest),
        "end" if rest.is_empty() => Ok(()),
        _ => Err("a trace has no such line".to_owned()),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// Splits off the path with which a sub-machine's line goes on, if it is one.
fn inner_path(text: &str) -> (&str, &str) {
    Some(first_word(text)).filter(|(word, _)| word.contains('/')).unwrap_or(("", text))
}
