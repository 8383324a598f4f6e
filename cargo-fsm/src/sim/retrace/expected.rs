//! The lines of a trace that a run has to bring forth, each with its time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use fsm_core::chart::{RuleId, Trigger, VarId};
use fsm_core::diagram::Expansion;
use fsm_core::plan::TransitionId;

use super::values;
use crate::replay::{Run, Trace};
use crate::sim::parts::{Event, Part};
use crate::times;

/// How many lines ahead a guess may look.
const HORIZON: usize = 400;

pub struct Line {
    /// In the machine's own unit.
    pub time: u128,
    /// Without a rule's text.
    pub text: String,
    pub number: usize,
    /// For a `fire`, the part and the arm.
    pub fired: Option<(usize, TransitionId)>,
    /// If it tells of an event, the names that this may have. None is any.
    events: Option<Vec<String>>,
}

#[derive(Default)]
pub struct Expected {
    pub lines: Vec<Line>,
    pub end: u128,
    pub has_failures: bool,
    /// By part and timer, when it fires.
    deadlines: HashMap<(usize, RuleId), Vec<u128>>,
    /// For the same timers, when they stand still.
    pauses: HashMap<(usize, RuleId), Vec<Range<u128>>>,
    /// What [`Self::values`] has found, by cursor, part and `var`.
    values: RefCell<HashMap<(usize, usize, VarId), Vec<String>>>,
}

/// When a state of the run is paused, by itself or by one around it. They are in order, and apart.
fn pauses(run: &Run, state: usize, scale: u128) -> Vec<Range<u128>> {
    let time =
        |step: Option<&usize>| u128::from(step.map_or(run.end, |&it| run.steps[it].at)) / scale;
    let lineage = std::iter::successors(Some(state), |&it| run.states[it].parent);
    let turns = lineage.flat_map(|it| run.states[it].pauses.chunks(2));
    let mut pauses: Vec<_> = turns.map(|it| time(it.first())..time(it.get(1))).collect();
    pauses.sort_by_key(|it| it.start);
    pauses.dedup_by(|next, last| {
        let overlaps = next.start <= last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    pauses
}

/// A line's first word, the prefix of the machine that it is about, and what follows its path.
fn split(line: &str) -> (&str, &str, &str) {
    let mut words = line.split_whitespace();
    let word = words.next().unwrap_or_default();
    let second = words.next().unwrap_or_default();
    match second.rfind('/') {
        Some(slash) => (word, &second[..=slash], words.next().unwrap_or_default()),
        None => (word, "", second),
    }
}

impl Expected {
    /// Of a trace that fits the chart. Refusals follow from the rest, and are left out.
    pub fn new(trace: &Trace, run: &Run, expansion: &Expansion, parts: &[Part]) -> Self {
        let scale = u128::from(times::scale(parts[0].chart.signature.time));
        let mut expected = Self::default();
        for (text, number) in trace.body() {
            let (word, prefix, operand) = split(text);
            let is_meant = |it: &Part| it.prefix == prefix && it.drawn.is_some();
            let Some(position) = parts.iter().position(is_meant) else { continue };
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let mut line = Line { time: expected.end, text, number, fired: None, events: None };
            match word {
                "wait" => {
                    let time = operand.parse::<u128>().unwrap_or(0) / scale;
                    expected.end = expected.end.saturating_add(time);
                    continue;
                }
                "use" | "refuse" | "end" => continue,
                "ignore" => line.events = Some(vec![operand.to_owned()]),
                "fail" => expected.has_failures = true,
                "fire" => {
                    let arm = TransitionId(operand.parse().unwrap_or(usize::MAX));
                    expected.add_arm(&mut line, &parts[position], position, arm);
                }
                _ => {}
            }
            expected.lines.push(line);
        }
        for &(part, timer) in expected.deadlines.keys() {
            let Part { chart, drawn: Some(drawn), .. } = parts[part] else { continue };
            let state = expansion.parts()[drawn].first_state + chart[timer].source.0;
            expected.pauses.insert((part, timer), pauses(run, state, scale));
        }
        expected
    }

    fn add_arm(&mut self, line: &mut Line, part: &Part, position: usize, arm: TransitionId) {
        let Some(transition) = part.machine.plan.transitions.get(arm.0) else { return };
        line.text = part.arm_line("fire", arm);
        line.fired = Some((position, arm));
        let timer = match &part.chart[transition.rule].trigger {
            Trigger::On(pattern) => {
                let variants = pattern.variants().unwrap_or_default();
                line.events =
                    Some(variants.iter().map(|&it| Event::of(&part.chart[it]).name).collect());
                return;
            }
            Trigger::Timer(_) => transition.rule,
            Trigger::Timeout(timer) => part.chart[*timer].rule,
            _ => return,
        };
        self.deadlines.entry((position, timer)).or_default().push(line.time);
    }

    /// When the line at `cursor` is due, or the end.
    pub fn time_of(&self, cursor: usize) -> u128 {
        self.lines.get(cursor).map_or(self.end, |line| line.time)
    }

    fn ahead(&self, cursor: usize, now: u128) -> impl Iterator<Item = &Line> {
        self.lines[cursor..].iter().take(HORIZON).take_while(move |line| line.time == now)
    }

    /// The arm with which a rule fires in its machine's next step, if that comes now.
    pub fn next_arm(
        &self,
        (cursor, now): (usize, u128),
        (position, part): (usize, &Part),
        rule: RuleId,
    ) -> Option<usize> {
        let is_own_end = |line: &Line| {
            line.text.strip_prefix("step").is_some_and(|it| it.trim_start() == part.prefix)
        };
        let step = self.ahead(cursor, now).take_while(|line| !is_own_end(line));
        let own = step.filter_map(|line| line.fired).filter(|it| it.0 == position);
        own.map(|it| &part.machine.plan[it.1]).find(|it| it.rule == rule).map(|it| it.arm)
    }

    /// The events that may have caused the next step, if it comes now and an event did.
    pub fn next_events(&self, cursor: usize, now: u128) -> Option<&[String]> {
        let mut ahead = self.ahead(cursor, now);
        ahead.find(|line| line.fired.is_some() || line.events.is_some())?.events.as_deref()
    }

    /// The times at which a tick may end: the next few that have lines, and that of the next event.
    pub fn stops(&self, cursor: usize, now: u128) -> Vec<u128> {
        let ahead = || self.lines[cursor..].iter().take(HORIZON);
        let mut stops: Vec<_> = ahead().map(|line| line.time).chain([self.end]).collect();
        stops.dedup();
        stops.truncate(3);
        let event = ahead().find(|line| line.events.is_some() && line.time > now);
        stops.extend([event.map_or(self.end, |line| line.time), now]);
        stops
    }

    /// The values that a `var` which is set now may have been given, the likeliest first.
    pub fn values(&self, cursor: usize, part: (usize, &Part), var: VarId) -> Vec<String> {
        let mut known = self.values.borrow_mut();
        let find = || values::likely(&self.lines[cursor..], part, var);
        known.entry((cursor, part.0, var)).or_insert_with(find).clone()
    }

    /// The times that a timer which starts now may have been given, the likeliest first.
    pub fn delays(&self, part: usize, timer: RuleId, now: u128) -> Vec<u128> {
        let all = self.deadlines.get(&(part, timer)).map_or(&[][..], Vec::as_slice);
        let (past, coming) = all.split_at(all.partition_point(|&time| time <= now));
        let at_once = past.last().filter(|&&time| time == now);
        let pauses = self.pauses.get(&(part, timer)).map_or(&[][..], Vec::as_slice);
        let pauses = &pauses[pauses.partition_point(|it| it.end <= now)..];
        let counted = |&time: &u128| {
            let between = pauses.iter().take_while(|it| it.start < time);
            time - now - between.map(|it| it.end.min(time) - it.start.max(now)).sum::<u128>()
        };
        coming.first().into_iter().chain(at_once).map(counted).collect()
    }
}
