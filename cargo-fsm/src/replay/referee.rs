//! Holds the steps of one recorded machine against the interpreter.
//!
//! A trace has no guards' values, no payloads and no computed times, so this refuses only what none
//! of those could explain.

use std::collections::BTreeMap;

use fsm_core::Machine;
use fsm_core::chart::{
    self, Alternative, Delay, EventId, Response, RuleId, StateId, TimerKind, Trigger,
};
use fsm_core::interpreter::Retake;
use fsm_core::plan::TransitionId;
use fsm_core::program;
use fsm_core::tokens::plain_name;

use crate::patterns::is_irrefutable;
use crate::times;

/// One step, as the trace has it. Each list is in order.
pub struct Told {
    pub fired: Vec<TransitionId>,
    pub left: Vec<StateId>,
    pub entered: Vec<StateId>,
    pub active: Vec<StateId>,
}

pub struct Referee<'m> {
    machine: &'m Machine,
    prefix: String,
    retake: Retake<'m>,
    /// The trace has all of its steps, and so what its histories remember is known.
    is_from_start: bool,
    /// The time left on each `after` and `every` that has a literal and was seen to start, in the
    /// trace's unit. It falls below zero when one is overdue.
    timers: BTreeMap<RuleId, i128>,
}

impl<'m> Referee<'m> {
    pub fn new(machine: &'m Machine, prefix: &str) -> Self {
        let (prefix, retake) = (prefix.to_owned(), Retake::new(machine));
        Self { machine, prefix, retake, is_from_start: false, timers: BTreeMap::new() }
    }

    /// The machine is in these states, whether it has just been made or has a past that is not told.
    pub fn begin(&mut self, active: Vec<StateId>, is_from_start: bool) {
        self.timers.clear();
        if is_from_start {
            self.start_timers(&active);
        }
        self.is_from_start = is_from_start;
        self.retake.put_in(active);
        self.retake.empty_histories();
    }

    /// No time passes in this state.
    pub fn stands_still(&self, state: StateId) -> bool {
        self.retake.active().len() < 2 || self.retake.is_done() || self.retake.is_paused(state)
    }

    pub fn step(&mut self, told: Told) -> Result<(), String> {
        let chart = &self.machine.chart;
        let was_active = |it: &StateId| self.retake.active().binary_search(it).is_ok();
        let is_misplaced = |arm: &&_| !was_active(&chart[self.rule(**arm)].source);
        if let Some(&arm) = told.fired.iter().find(is_misplaced) {
            return Err(format!("{} fires, but its state was not active", self.name(arm)));
        }
        self.check_picked(&told.fired)?;
        told.fired.iter().try_for_each(|&arm| self.expire(arm))?;
        let real = self.retake.fire(told.fired.clone());
        if let Some(&loser) = told.fired.iter().find(|arm| !real.fired.contains(arm)) {
            return Err(format!("{} gives way to another rule of this step", self.name(loser)));
        }
        let may_differ = real.asks_history && !self.is_from_start;
        for (verb, real, told) in [
            ("leaves", &real.left, &told.left),
            ("enters", if may_differ { &told.entered } else { &real.entered }, &told.entered),
        ] {
            if real != told {
                let (real, told) = (self.list(real), self.list(told));
                return Err(format!("in the chart this step {verb} {real}, but here {told}"));
            }
        }
        self.timers.retain(|&rule, _| told.left.binary_search(&chart[rule].source).is_err());
        self.start_timers(&told.entered);
        self.retake.put_in(told.active);
        Ok(())
    }

    /// `name` is `_` for a variant that the chart never names.
    pub fn ignore(&mut self, name: &str) -> Result<(), String> {
        let machine = self.machine;
        let event = machine.chart.events.iter().position(|it| plain_name(&it.name) == name);
        // An event that no rule names can be removed without changing the fingerprint.
        if self.retake.active().len() < 2 || (event.is_none() && name != "_") {
            return Ok(());
        }
        let arm_of = |rule| sure_arm(machine, rule, event.map(EventId));
        match self.retake.pick(program::Trigger::Event, arm_of).first() {
            Some(&arm) => Err(format!("the event is ignored, but {} takes it", self.name(arm))),
            None => Ok(()),
        }
    }

    /// Gives a timer that is then overdue, and has no guard to excuse it.
    pub fn wait(&mut self, time: u128) -> Option<String> {
        let Machine { chart, program, .. } = self.machine;
        let mut timers = std::mem::take(&mut self.timers);
        let mut late = None;
        for (&rule, left) in timers.iter_mut().filter(|it| !self.stands_still(chart[*it.0].source))
        {
            *left = left.saturating_sub_unsigned(time);
            if *left < 0 && chart[rule].guard.is_none() && !chart[rule].may_lack_arm() {
                late = late.or(Some(TransitionId(program.arms(rule).start)));
            }
        }
        self.timers = timers;
        late.map(|arm| self.name(arm))
    }

    /// Whether one trigger picks all of these, with every other guard false.
    fn check_picked(&mut self, fired: &[TransitionId]) -> Result<(), String> {
        let machine = self.machine;
        let (chart, first) = (&machine.chart, self.rule(fired[0]));
        if let Some(pair) = fired.windows(2).find(|it| self.rule(it[0]) == self.rule(it[1])) {
            return Err(format!("{} fires twice in one step", self.name(pair[0])));
        }
        let mut events = vec![None];
        let trigger = match &chart[first].trigger {
            Trigger::On(pattern) => {
                let all = || (0..chart.events.len()).map(EventId).collect();
                events.extend(pattern.variants().unwrap_or_else(all).into_iter().map(Some));
                program::Trigger::Event
            }
            Trigger::Timer(_) => program::Trigger::Timer(first),
            Trigger::Timeout(timer) => program::Trigger::Timer(chart[*timer].rule),
            Trigger::When => program::Trigger::When,
            Trigger::Always => program::Trigger::Always,
            Trigger::Done => program::Trigger::Done(chart[first].source),
            // A trace doesn't say which state's code has failed.
            Trigger::Catch(_) | Trigger::Use(_) => return Ok(()),
        };
        let mut picked = Vec::new();
        for event in events {
            let arm_of = |rule| {
                let own = fired.iter().copied().find(|&arm| machine.plan[arm].rule == rule);
                let may_match = trigger != program::Trigger::Event
                    || alternatives(&chart[rule], chart, event).next().is_some();
                own.filter(|_| may_match).or_else(|| sure_arm(machine, rule, event))
            };
            picked = self.retake.pick(trigger, arm_of);
            if fired.iter().all(|arm| picked.contains(arm)) {
                return Ok(());
            }
        }
        let missing = fired.iter().copied().find(|arm| !picked.contains(arm)).unwrap_or(fired[0]);
        let reason = match picked.iter().find(|arm| !fired.contains(arm)) {
            _ if self.stands_still(chart[self.rule(missing)].source) => {
                "its state is paused, or its machine is done".to_owned()
            }
            Some(&rival) => format!("{} comes first", self.name(rival)),
            None if fired.len() > 1 => "it can't share a step with the other rules".to_owned(),
            None => "the chart doesn't pick it in these states".to_owned(),
        };
        Err(format!("{} fires, but {reason}", self.name(missing)))
    }

    fn expire(&mut self, arm: TransitionId) -> Result<(), String> {
        let rule = self.rule(arm);
        let (Some(left), Some((kind, period))) = (self.timers.remove(&rule), self.literal(rule))
        else {
            return Ok(());
        };
        let unit = self.machine.chart.signature.time;
        let scale = i128::from(times::scale(unit));
        // After a stall, the event loop may fire a timer of one count at once.
        if left > 0 && period > scale {
            let early = times::words(((left + scale - 1) / scale) as u64, unit);
            return Err(format!("{} fires {early} early", self.name(arm)));
        }
        if kind == TimerKind::Every {
            self.timers.insert(rule, left + period);
        }
        Ok(())
    }

    fn start_timers(&mut self, states: &[StateId]) {
        let chart = &self.machine.chart;
        for &rule in states.iter().flat_map(|&state| &chart[state].rules) {
            self.timers.extend(self.literal(rule).map(|(_, time)| (rule, time)));
        }
    }

    /// Actions can start and stop a named timer, and a trace doesn't tell of that.
    fn literal(&self, rule: RuleId) -> Option<(TimerKind, i128)> {
        let chart = &self.machine.chart;
        let timer = chart[rule].timer().filter(|it| !matches!(it.kind, TimerKind::Named(_)))?;
        let Delay::Literal { count, .. } = timer.delay else { return None };
        Some((timer.kind, i128::from(count) * i128::from(times::scale(chart.signature.time))))
    }

    fn rule(&self, arm: TransitionId) -> RuleId {
        self.machine.plan[arm].rule
    }

    fn name(&self, arm: TransitionId) -> String {
        let (chart, arm) = (&self.machine.chart, &self.machine.plan[arm]);
        let source = self.list(&[chart[arm.rule].source]);
        format!("`{}` of {source}", chart.arm_text(arm.rule, arm.arm))
    }

    fn list(&self, states: &[StateId]) -> String {
        let name =
            |&state: &StateId| format!("`{}{}`", self.prefix, self.machine.chart[state].name);
        let names: Vec<_> = states.iter().map(name).collect();
        if names.is_empty() { "no state".to_owned() } else { names.join(", ") }
    }
}

/// The alternatives of an `on` that may match the event. `None` is one that the chart never names.
fn alternatives<'c>(
    rule: &'c chart::Rule,
    chart: &'c chart::Chart,
    event: Option<EventId>,
) -> impl Iterator<Item = &'c Alternative> {
    let all =
        if let Trigger::On(pattern) = &rule.trigger { &pattern.alternatives[..] } else { &[] };
    all.iter().filter(move |alternative| match alternative {
        Alternative::Variant { event: own, .. } => Some(*own) == event,
        _ => event.is_none_or(|it| !chart[it].is_internal),
    })
}

/// The first arm of a rule that is sure to take the event when it is asked.
fn sure_arm(machine: &Machine, id: RuleId, event: Option<EventId>) -> Option<TransitionId> {
    let Machine { chart, program, .. } = machine;
    let rule = &chart[id];
    let may_be_cancelled = program.marks.as_ref().is_some_and(|it| it.rules.contains(&id));
    let is_sure = rule.guard.is_none()
        && !(rule.may_lack_arm() || rule.response == Response::Forward || may_be_cancelled)
        && alternatives(rule, chart, event).any(is_irrefutable);
    is_sure.then(|| TransitionId(program.arms(id).start))
}
