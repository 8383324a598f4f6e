//! Lists the steps of a run, with their times and what they do to the `var`s.

use std::fmt::Write;

use super::assumptions::Assumptions;
use super::{caveats, leaves, list, steps};
use crate::chart::{Assertion, AssertionKind, TimeKind};
use crate::checks::model::{Logic, Model};
use crate::checks::search::{Part, Run, Situation, Slice, Step, Stretch};
use crate::diagnostic::Diagnostic;
use crate::interpreter::is_among;

/// The lines told from each end of a long story.
const LINES: usize = 20;

struct Teller<'a> {
    model: &'a Model<'a>,
    logic: &'a mut Logic,
    slice: &'a Slice,
    run: &'a Run,
    shows_time: bool,
    time: i128,
    /// When the last stretch began.
    since: i128,
    steps: usize,
    lines: Vec<String>,
    assumptions: Assumptions,
}

/// Adds the notes that tell a run, which breaks the assertion if there is one.
pub fn add(
    model: &Model,
    logic: &mut Logic,
    slice: &Slice,
    run: &Run,
    assertion: Option<&Assertion>,
    mistake: Diagnostic,
) -> Diagnostic {
    let is_timed = assertion.is_some_and(|it| it.limit.is_some());
    let shows_time = run.is_confirmed && (is_timed || Part::duration(&run.parts) > 0);
    let (lines, assumptions) = Default::default();
    let mut teller = Teller {
        model,
        logic,
        slice,
        run,
        shows_time,
        time: 0,
        since: 0,
        steps: 0,
        lines,
        assumptions,
    };
    let [first, last] = [&run.situations[0], &run.situations[run.situations.len() - 1]];
    let mut story = format!(
        "the shortest way there:\n  it starts in {}",
        leaves(model.chart, &first.machine.active)
    );
    story += &teller.changed_vars(None, first);
    teller.assumptions.add_premises(model, &run.premises, "at the start");
    teller.assume_times(&run.times, first, "at the start");
    teller.tell(&run.parts);
    let count = teller.lines.len();
    if count > 2 * LINES {
        teller.lines.splice(LINES..count - LINES, ["…".to_owned()]);
    }
    teller.lines.iter().for_each(|line| _ = write!(story, "\n  {line}"));
    if count > 0 || is_timed {
        let _ = write!(story, "\n  it is now in {}", leaves(model.chart, &last.machine.active));
    }
    if let Some(assertion) = assertion.filter(|_| is_timed && shows_time) {
        story += &teller.about_stretch(assertion);
    }
    teller.assumptions.add_unfired_always(model, teller.logic, run);
    let mut mistake = mistake.note(story);
    mistake.notes.extend(teller.assumptions.note());
    caveats::add(model, run, assertion, mistake)
}

impl Teller<'_> {
    fn tell(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Step(step) => self.step(step),
                Part::Rounds(count, round) => {
                    let (first, start) = (self.steps + 1, self.time);
                    self.tell(round);
                    self.time = start + count * Part::duration(round);
                    if self.since > start {
                        self.since += (count - 1) * Part::duration(round);
                    }
                    if *count > 1 && self.steps >= first {
                        let which = match self.steps - first {
                            0 => format!("step {first} happens"),
                            _ => format!("steps {first} to {} happen", self.steps),
                        };
                        self.lines.push(format!(
                            "{which} {count} times in all, until {}",
                            self.instant(self.time)
                        ));
                    }
                }
            }
        }
    }

    fn step(&mut self, step: &Step) {
        let run = self.run;
        let (from, edge, to) =
            (&run.situations[step.edge], &run.edges[step.edge], &run.situations[step.edge + 1]);
        self.time += step.wait;
        if from.stretch != Stretch::Running && to.stretch == Stretch::Running {
            self.since = self.time;
        }
        self.steps += usize::from(edge.is_notable());
        let when = match (edge.is_notable(), self.steps) {
            (true, step) => format!("in step {step}"),
            (false, 0) => "at the start".to_owned(),
            (false, step) => format!("after step {step}"),
        };
        self.assumptions.add_edge(self.model, self.logic, edge, &when);
        self.assume_times(&step.times, to, &when);
        if !edge.is_notable() {
            return;
        }
        let before = step.edge.checked_sub(1).map_or(&[][..], |it| &run.edges[it].premises);
        let mut line =
            format!("{}. {}", self.steps, steps::line(self.model, self.logic, from, edge, before));
        if to.machine.failed().is_some() {
            line += ", up to an error";
        }
        if self.shows_time {
            let _ = write!(line, ", at {}", self.instant(self.time));
        }
        self.lines.push(line + &self.changed_vars(Some(from), to));
    }

    fn assume_times(&mut self, times: &[(usize, i128)], situation: &Situation, when: &str) {
        for &(at, time) in times {
            let timer = super::rule_in_state(self.model.chart, situation.machine.timers[at]);
            self.assumptions.add(when, format!("the time of {timer} is {}", self.length(time)));
        }
    }

    /// `` ; `tries` is 1 ``
    fn changed_vars(&self, from: Option<&Situation>, to: &Situation) -> String {
        let chart = self.model.chart;
        let mut changes = Vec::new();
        for var in chart.var_ids().filter(|&it| self.slice.has_var(it)) {
            let field = &chart[chart[var].field];
            let value = |it: &Situation| {
                is_among(&it.machine.active, field.state).then(|| it.values.get(var))
            };
            let Some(new) = value(to).filter(|&new| from.and_then(value) != Some(new)) else {
                continue;
            };
            let new = new.map_or("unknown".to_owned(), |it| chart[var].ty.text_of(it));
            changes.push(format!("`{}` is {new}", field.name));
        }
        if changes.is_empty() {
            String::new()
        } else {
            format!("; {}", list(changes.into_iter(), "and"))
        }
    }

    fn about_stretch(&self, assertion: &Assertion) -> String {
        let since = self.instant(self.since);
        if assertion.kind == AssertionKind::AtMost {
            format!(
                "\n  the formula has been true since {since}, and still is after {}",
                self.instant(self.time - 1)
            )
        } else {
            format!(
                "\n  the formula was true for only {}, from {since}",
                self.length(self.time - self.since)
            )
        }
    }

    fn instant(&self, time: i128) -> String {
        match self.model.chart.signature.time {
            TimeKind::Ticks => format!("tick {time}"),
            _ => self.length(time),
        }
    }

    fn length(&self, time: i128) -> String {
        match self.model.chart.signature.time {
            TimeKind::Ticks => format!("{time} tick{}", if time == 1 { "" } else { "s" }),
            TimeKind::Millis => time_text(time * 1_000_000),
            TimeKind::Duration => time_text(time),
        }
    }
}

/// `1h 30min 0.5s`, or `7ms`.
fn time_text(nanos: i128) -> String {
    const SECOND: i128 = 1_000_000_000;
    let in_unit = |nanos: i128, digits: u32, unit: &str| {
        let (whole, fraction) = (nanos / 10_i128.pow(digits), nanos % 10_i128.pow(digits));
        let number = format!("{whole}.{fraction:0width$}", width = digits as usize);
        format!("{}{unit}", number.trim_end_matches('0').trim_end_matches('.'))
    };
    match nanos {
        1..1_000 => format!("{nanos}ns"),
        1_000..1_000_000 => in_unit(nanos, 3, "us"),
        1_000_000..SECOND => in_unit(nanos, 6, "ms"),
        _ => {
            let (minutes, rest) = (nanos / (60 * SECOND), nanos % (60 * SECOND));
            let mut parts = Vec::new();
            parts.extend((minutes >= 60).then(|| format!("{}h", minutes / 60)));
            parts.extend((minutes % 60 > 0).then(|| format!("{}min", minutes % 60)));
            parts.extend((rest > 0 || minutes == 0).then(|| in_unit(rest, 9, "s")));
            parts.join(" ")
        }
    }
}
