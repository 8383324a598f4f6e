//! The inputs of a simulation, and what comes of playing them.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, VecDeque};

use fsm_core::chart::{RuleId, TimeKind};
use fsm_core::diagram::Expansion;
use fsm_core::interpreter::{self, Failed, Notice, Outcome, Overrun, Run};
use serde::{Deserialize, Serialize};

use super::parts::{self, Event, OTHER_EVENT, Part};
use super::questions::Question;
use super::reasons::Reasons;
use super::stand_in::{Oracle, Purpose, StandIn, Verdict};
use crate::replay::{Follower, fingerprint, follow_line};
use crate::times;

/// Enough for about 100,000 steps. Each request plays all of them.
pub const MOST_WORK: usize = 1_500_000;
const TOO_LONG: &str =
    "the run would be too long for the simulator: let less time pass, or restart";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    /// The first is the start.
    pub calls: Vec<Call>,
    /// The prefixes of the sub-machines whose inside is left out.
    pub closed: Vec<String>,
    /// The answers that the user has changed since the last call, by question.
    pub settings: BTreeMap<String, String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub input: Input,
    /// By question, what is answered each time that this call asks it. The last answer stays in force.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    Start,
    Event(String),
    Tick(String),
    /// A tick that ends at the next deadline, wherever an edit moves that.
    NextTimer,
}

/// An input that the chart can take.
#[derive(Clone)]
pub enum Move {
    Start,
    Step(Event),
    Tick(u64),
}

impl Move {
    /// A start has no outcome.
    pub fn make<'a, O: Oracle>(
        &self,
        programs: &'a [interpreter::Part<'a>],
        run: &mut Option<Run<'a, Event>>,
        stand_in: &mut StandIn<O>,
    ) -> Result<Option<Outcome>, Failed> {
        match (self, run.as_mut()) {
            (Self::Step(event), Some(run)) => run.step(event.clone(), stand_in).map(Some),
            (Self::Tick(time), Some(run)) => run.tick(*time, stand_in).map(Some),
            _ => {
                *run = Some(Run::start(programs, stand_in)?);
                Ok(None)
            }
        }
    }
}

enum Told {
    Line(String),
    Remark(String),
}

/// Answers as the script says, and keeps what happens in a call.
pub struct Scripted<'a> {
    parts: &'a [Part<'a>],
    /// The answers that are in force.
    pub settings: HashMap<String, String>,
    queued: HashMap<String, VecDeque<String>>,
    /// The questions of this call, each with its different answers.
    pub asked: Vec<(Question, Vec<String>)>,
    pub reasons: Reasons,
    told: Vec<Told>,
    /// Time that no line has told of yet, in a trace's unit.
    waited: u128,
    /// By part, whether a `use` line has named it.
    is_named: Vec<bool>,
    work: Cell<usize>,
}

impl Scripted<'_> {
    fn begin(&mut self, call: &Call) {
        self.asked.clear();
        self.queued = call.answers.iter().map(|it| (it.0.clone(), it.1.clone().into())).collect();
        let last = call.answers.iter().filter_map(|it| Some((it.0.clone(), it.1.last()?.clone())));
        self.settings.extend(last);
    }

    fn tell_wait(&mut self) {
        let in_ticks = self.parts[0].chart.signature.time == TimeKind::Ticks;
        let waited = std::mem::take(&mut self.waited);
        if waited > 0 {
            let unit = if in_ticks { "ticks" } else { "ns" };
            self.told.push(Told::Line(format!("wait {waited} {unit}")));
        }
    }

    fn tell(&mut self, told: Told) {
        self.tell_wait();
        self.told.push(told);
    }
}

impl Oracle for Scripted<'_> {
    fn answer(&mut self, question: &Question, _: Purpose) -> String {
        let queued = self.queued.get_mut(&question.text).and_then(VecDeque::pop_front);
        let answer = queued.or_else(|| self.settings.get(&question.text).cloned());
        let answer = answer.unwrap_or_else(|| question.usual());
        match self.asked.iter_mut().find(|it| it.0.text == question.text) {
            Some((_, answers)) if answers.contains(&answer) => {}
            Some((_, answers)) => answers.push(answer.clone()),
            None => self.asked.push((question.clone(), vec![answer.clone()])),
        }
        answer
    }

    fn hear(&mut self, position: usize, notice: &Notice<Event>) {
        let part = &self.parts[position];
        *self.work.get_mut() += 1;
        match *notice {
            Notice::Waited(time) => {
                self.waited +=
                    u128::from(time) * u128::from(times::scale(part.chart.signature.time));
            }
            Notice::Fired(arm) => self.reasons.fired(position, part.machine.plan[arm].rule),
            Notice::Stepped => self.reasons.stepped(position),
            Notice::Overran(Overrun::DeferredFull) => self.reasons.found_no_room(),
            _ => {}
        }
        let Some(line) = part.line(notice) else { return };
        if position > 0 && !std::mem::replace(&mut self.is_named[position], true) {
            let (name, hash) = (&part.chart.root().name, fingerprint(part.machine));
            self.tell(Told::Line(format!("use {} {name} {hash}", part.prefix)));
        }
        self.tell(Told::Line(line));
    }

    fn judge(&mut self, part: usize, rule: RuleId, verdict: Verdict) {
        self.reasons.judged(part, rule, verdict);
    }

    fn hear_of_failure(&mut self) {
        self.reasons.failed();
    }

    fn remark(&mut self, remark: String) {
        *self.work.get_mut() += 1;
        self.tell(Told::Remark(remark.replace('`', "")));
    }

    /// Asking counts as work, since loops inside an action tell nothing.
    fn gives_up(&self) -> bool {
        self.work.replace(self.work.get() + 1) > MOST_WORK
    }
}

pub struct Played<'a> {
    pub expansion: &'a Expansion<'a>,
    /// `None` if the start has failed.
    pub run: Option<Run<'a, Event>>,
    pub stand_in: StandIn<'a, Scripted<'a>>,
    /// Has the steps, as `replay` would show them.
    pub follower: Follower<'a>,
    /// By call, its last step.
    pub ends: Vec<usize>,
    pub trace: String,
    /// The last call, in words, and what it returned.
    pub last: (String, Result<Option<Outcome>, Failed>),
    /// Why the last call could not be made.
    pub skipped: Option<String>,
}

pub fn play<'a>(
    script: &Script,
    expansion: &'a Expansion<'a>,
    parts: &'a [Part<'a>],
    programs: &'a [interpreter::Part<'a>],
) -> Result<Played<'a>, String> {
    let oracle = Scripted {
        parts,
        settings: HashMap::new(),
        queued: HashMap::new(),
        asked: Vec::new(),
        reasons: Reasons::default(),
        told: Vec::new(),
        waited: 0,
        is_named: vec![false; parts.len()],
        work: Cell::new(0),
    };
    let (name, hash) = (&parts[0].chart.root().name, fingerprint(parts[0].machine));
    let mut played = Played {
        expansion,
        run: None,
        stand_in: StandIn::new(parts, oracle),
        follower: Follower::new(expansion),
        ends: Vec::new(),
        trace: format!("fsm-trace 2 {name} {hash}\n"),
        last: (String::new(), Ok(None)),
        skipped: None,
    };
    if script.calls.first().is_none_or(|first| first.input != Input::Start) {
        return Err("a script begins with the start".to_owned());
    }
    let events = parts::events(parts, 0);
    for call in &script.calls {
        played.call(call, &events, programs)?;
    }
    played.trace += "end\n";
    let oracle = &mut played.stand_in.oracle;
    oracle.queued.clear();
    oracle.settings.extend(script.settings.clone());
    Ok(played)
}

impl<'a> Played<'a> {
    fn call(
        &mut self,
        call: &Call,
        events: &[String],
        programs: &'a [interpreter::Part<'a>],
    ) -> Result<(), String> {
        let parts = self.stand_in.parts;
        self.stand_in.oracle.begin(call);
        self.stand_in.oracle.reasons = Reasons::default();
        let (words, next) = self.resolve(&call.input, events);
        self.skipped = next.as_ref().err().cloned();
        let mut result = Ok(None);
        if let Ok(next) = &next {
            self.stand_in.oracle.reasons = Reasons::before(next, self.run.as_ref(), parts);
            result = next.make(programs, &mut self.run, &mut self.stand_in);
        }
        let oracle = &mut self.stand_in.oracle;
        if oracle.gives_up() {
            return Err(TOO_LONG.to_owned());
        }
        if result.is_err() {
            oracle.tell(Told::Line("fail".to_owned()));
        }
        // The call's last step shows the machine as the call has left it.
        let is_last_shown = oracle.waited == 0
            && matches!(oracle.told.last(), Some(Told::Line(line)) if !line.starts_with("refuse"));
        if let Some(reason) = &self.skipped {
            oracle.remark(format!("skipped: {reason}"));
        } else if !is_last_shown {
            let remark = if oracle.told.is_empty() { "no rule fires" } else { "the call ends" };
            oracle.remark(remark.to_owned());
        }
        let first = self.follower.run.steps.len();
        for told in oracle.told.drain(..) {
            match told {
                Told::Remark(remark) => self.follower.note(remark),
                Told::Line(line) => {
                    follow_line(&mut self.follower, &line, 2)?;
                    self.trace += &(line + "\n");
                }
            }
        }
        let steps = &mut self.follower.run.steps;
        steps[first].cause = (first > 0).then(|| words.clone());
        self.ends.push(steps.len() - 1);
        self.last = (words, result);
        Ok(())
    }

    /// The input in words, and the move or why there is none.
    fn resolve(&self, input: &Input, events: &[String]) -> (String, Result<Move, String>) {
        let kind = self.stand_in.parts[0].chart.signature.time;
        let tick = |time: Result<u64, String>| match time {
            Ok(time) => (format!("tick({})", times::words(time, kind)), Ok(Move::Tick(time))),
            Err(reason) => ("tick".to_owned(), Err(reason)),
        };
        let (words, next) = match input {
            Input::Start if self.ends.is_empty() => return ("start".to_owned(), Ok(Move::Start)),
            Input::Start => ("start".to_owned(), Err("it has started already".to_owned())),
            Input::Event(name) => {
                let shown = if name == OTHER_EVENT { "any other event" } else { name };
                let next = match events.contains(name) {
                    true => Ok(Move::Step(Event::public(name))),
                    false => Err(format!("the chart has no event `{name}`")),
                };
                (format!("step({shown})"), next)
            }
            Input::Tick(time) => tick(times::parse(time, kind)),
            Input::NextTimer => {
                let time = self.run.as_ref().and_then(Run::next_timeout);
                tick(time.ok_or_else(|| "no timer is running".to_owned()))
            }
        };
        let has_started = self.run.is_some();
        (words, if has_started { next } else { Err("`start` has failed".to_owned()) })
    }
}
