//! Does for the interpreter what a sketch's code does in the compiled machine.

use std::collections::BTreeMap;
use std::time::Duration;

use fsm_core::chart::{FieldId, RuleId, StateId};
use fsm_core::interpreter::{self, Handle, Notice, UserCode, View};
use fsm_core::program::CodeId;
use fsm_runtime::{Elapsed, Outcome, Overrun, Random};

use crate::inputs::{Call, Event, Input};
use crate::interpreted::Subject;
use crate::sketch::{
    Alternative, Argument, Arm, ChoiceKind, Clause, Code, Condition, Delay, ErrorPattern, Fault,
    Field, Raise, Request, RequestKind, STOPPED, Trigger, Unit, Value, Weight,
};
use crate::trial::Trial;
use crate::world::{Failure, Line, World, optional};

pub type Bindings = BTreeMap<char, u32>;

pub struct StandIn<'a> {
    trial: &'a Trial,
    /// The machine whose code is asked for, and its part in the run.
    pub subject: &'a Subject,
    pub part: usize,
    pub world: World,
    /// Whether any code has failed in this call.
    pub has_failed: bool,
    /// Whether it does so by an error.
    can_fail: bool,
    is_observed: bool,
    dt: u32,
    /// This and the rest go by part.
    fields: BTreeMap<(usize, Field), u32>,
    /// The data of the states that the step is making.
    made: BTreeMap<(usize, Field), u32>,
    pub bindings: BTreeMap<(usize, RuleId), Bindings>,
    /// The numbers of the blocks that are in a `send!`.
    sending: BTreeMap<usize, u32>,
}

/// What one piece of code sees.
#[derive(Clone, Copy)]
struct Sight<'a> {
    view: &'a View<'a>,
    bindings: Option<&'a Bindings>,
    /// Whether a state that is left and entered again shows its new data.
    sees_made: bool,
}

impl<'a> StandIn<'a> {
    pub fn new(trial: &'a Trial) -> Self {
        Self {
            trial,
            subject: trial.subject_of(0),
            part: 0,
            world: World::default(),
            has_failed: false,
            can_fail: trial.subject_of(0).sketch.style.fault == Some(Fault::Error),
            is_observed: false,
            dt: 0,
            fields: BTreeMap::new(),
            made: BTreeMap::new(),
            bindings: BTreeMap::new(),
            sending: BTreeMap::new(),
        }
    }

    pub fn begin(&mut self, position: usize, input: &Input) {
        self.world.begin(position, input);
        self.has_failed = false;
        self.is_observed = input.is_observed;
        self.dt = if let Call::Tick(dt) = input.call { dt } else { 0 };
    }

    fn value(&self, value: Value, sight: Sight) -> u32 {
        match value {
            Value::Number(number) => number,
            Value::Field(field) => {
                let field = (self.part, field);
                let made = self.made.get(&field).filter(|_| sight.sees_made);
                // Only a program with a planted mistake reads a field that was never made.
                made.or(self.fields.get(&field)).copied().unwrap_or(u32::MAX / 2)
            }
            Value::Binding(name) => sight.bindings.unwrap()[&name],
            Value::Elapsed(state) => sight.view.elapsed(StateId(state)).try_into().unwrap(),
            Value::Remaining(state) => {
                let left = sight.view.remaining(self.subject.timer(state));
                left.map_or(STOPPED, |left| left.try_into().unwrap())
            }
            Value::Active(state) => sight.view.is_active(StateId(state)).into(),
            Value::IsDone(host) => sight.view.is_sub_machine_done(StateId(host)).into(),
            Value::Dt => self.dt,
        }
    }

    fn is_true(&self, condition: &Condition, sight: Sight) -> bool {
        match *condition {
            Condition::True => true,
            Condition::Flag(value) => self.world.flag(self.value(value, sight)),
            Condition::IsEven(value) => self.value(value, sight).is_multiple_of(2),
            Condition::HasLasted(state, time) => self.value(Value::Elapsed(state), sight) >= time,
            Condition::HasOutlasted(state, time) => self.value(Value::Elapsed(state), sight) > time,
            Condition::IsRunning(state) => {
                sight.view.remaining(self.subject.timer(state)).is_some()
            }
            Condition::Active(state) => sight.view.is_active(StateId(state)),
            Condition::Named(state) => {
                self.is_true(self.subject.sketch.states[state].guard.as_ref().unwrap(), sight)
            }
            Condition::Not(ref inner) => !self.is_true(inner, sight),
            Condition::And(ref parts) => parts.iter().all(|part| self.is_true(part, sight)),
            Condition::Or(ref parts) => parts.iter().any(|part| self.is_true(part, sight)),
        }
    }

    /// The bindings with those of the guard's `let`s, if it is true.
    fn pass(&self, guard: &[Clause], mut bindings: Bindings, view: &View) -> Option<Bindings> {
        for clause in guard {
            let sight = Sight { view, bindings: Some(&bindings), sees_made: false };
            match *clause {
                Clause::Let(name, value) => {
                    bindings.insert(name, self.world.peek(self.value(value, sight))?);
                }
                Clause::Test(ref condition) if self.is_true(condition, sight) => {}
                Clause::Test(_) => return None,
            }
        }
        Some(bindings)
    }

    fn call_world(&mut self, code: &Code, sight: Sight) -> u32 {
        let reads: Vec<_> = code.reads.iter().map(|&value| self.value(value, sight)).collect();
        self.world.run(code.label, &reads)
    }

    fn execute(
        &mut self,
        code: &Code,
        bindings: Option<&Bindings>,
        sees_made: bool,
        machine: &mut Handle<Event>,
    ) -> Result<u32, Failure> {
        let number = self.call_world(code, Sight { view: &machine.view(), bindings, sees_made });
        self.fields.extend(code.writes.map(|field| ((self.part, field), number)));
        if code.may_return && number % 2 == 1 {
            return Ok(number);
        }
        if let Some(event) = code.send.and_then(|send| send.event_for(number)) {
            self.sending.insert(self.part, number);
            machine.send(event);
            return Ok(number);
        }
        self.finish(code, number, machine).map(|()| number)
    }

    /// The part of a piece of code that comes after its `send!`.
    fn finish(
        &mut self,
        code: &Code,
        number: u32,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failure> {
        code.raises.iter().filter_map(|it| it.event_for(number)).for_each(|it| machine.raise(it));
        for &request in &code.requests {
            if request.is_certain || number.is_multiple_of(2) {
                self.request(request, number, machine);
            }
            let sight = Sight { view: &machine.view(), bindings: None, sees_made: false };
            let left = self.value(Value::Remaining(request.timer), sight);
            self.world.run(code.label, &[left]);
        }
        if code.suspends {
            self.world.log.push(Line::Suspended);
        }
        if code.may_fail
            && let Err(failure) = self.world.check(code.label)
        {
            self.has_failed = true;
            self.made.clear();
            return Err(failure);
        }
        Ok(())
    }

    fn request(&mut self, request: Request, number: u32, machine: &mut Handle<Event>) {
        let timer = self.subject.timer(request.timer);
        let time = match request.kind {
            RequestKind::Stop => return machine.stop(timer),
            RequestKind::StartLiteral(time) => time.into(),
            RequestKind::StartComputed => (number / 2).into(),
            RequestKind::Restart => {
                self.delay(self.subject.machine.chart[timer].rule, &machine.view()).unwrap()
            }
        };
        machine.start(timer, time);
    }

    fn make(&mut self, field: FieldId, value: u32) {
        let chart = &self.subject.machine.chart;
        let key = match chart.sub_machines.iter().position(|it| it.field == field) {
            // The value is its argument.
            Some(id) => (self.trial.placements[self.part].sub_machines[id], Field(0, 0)),
            None => (self.part, self.subject.field(field)),
        };
        self.made.insert(key, value);
    }

    /// The arms whose guards are true, by position, with their weights or scores.
    pub fn open_arms(&self, id: RuleId, view: &View) -> Vec<(usize, f32)> {
        let sight = Sight { view, bindings: self.bindings.get(&(self.part, id)), sees_made: false };
        let rule = self.subject.rule(id);
        let worth = |arm: &Arm| match (&arm.weight, rule.choice) {
            (&Weight::Literal(weight), ChoiceKind::Random) => weight as f32,
            (&Weight::Literal(score), ChoiceKind::Best) => (score - 1) as f32,
            (&Weight::Computed(it), ChoiceKind::Random) => {
                self.world.weight(self.value(it, sight)) as f32
            }
            (&Weight::Computed(it), ChoiceKind::Best) => self.world.score(self.value(it, sight)),
        };
        let is_open = |arm: &Arm| arm.guard.as_ref().is_none_or(|it| self.is_true(it, sight));
        let arms = rule.arms.iter().enumerate();
        arms.filter(|(_, arm)| is_open(arm)).map(|(at, arm)| (at, worth(arm))).collect()
    }

    /// How a sub-machine's notice reaches the outermost machine's observer.
    fn relayed(&self, line: Line) -> Line {
        let hosts = &self.trial.placements[self.part].hosts;
        let (state, what) = match line {
            _ if hosts.is_empty() => return line,
            Line::Overran(_) => return line,
            Line::Exited(state) => (state, Line::Exited(0)),
            Line::Entered(state) => (state, Line::Entered(0)),
            Line::Fired(state, text) => (state, Line::Fired(0, text)),
            Line::Refused(state, text) => (state, Line::Refused(0, text)),
            line => (0, line),
        };
        let states = hosts.iter().copied().chain((state > 0).then_some(state));
        Line::Inside(Vec::from_iter(states.map(|it| format!("S{it}"))).join("/"), Box::new(what))
    }

    fn elapsed(&self, count: u64) -> Elapsed {
        match self.subject.sketch.style.unit {
            Unit::Nanoseconds => Elapsed::Time(Duration::from_nanos(count)),
            Unit::Milliseconds => Elapsed::Time(Duration::from_millis(count)),
            Unit::Ticks => Elapsed::Ticks(count.try_into().unwrap()),
        }
    }
}

impl Raise {
    /// What code that has got this number raises or sends.
    fn event_for(self, number: u32) -> Option<Event> {
        let events = [
            Event::A,
            Event::B,
            Event::Next,
            Event::One(number),
            Event::Two(number, 7 - number),
            Event::Ping,
            Event::Echo(number),
        ];
        let event = events.into_iter().find(|event| event.name() == self.event).unwrap();
        (self.is_certain || number < 3).then_some(event)
    }
}

pub fn outcome(outcome: interpreter::Outcome) -> Outcome {
    match outcome {
        interpreter::Outcome::Ignored => Outcome::Ignored,
        interpreter::Outcome::Deferred => Outcome::Deferred,
        interpreter::Outcome::Handled => Outcome::Handled,
        interpreter::Outcome::Transitioned => Outcome::Transitioned,
        interpreter::Outcome::Overrun => Outcome::Overrun,
    }
}

/// What an alternative binds, if it matches.
pub fn bind(alternative: Alternative, event: Event) -> Option<Bindings> {
    match (alternative, event) {
        (Alternative::Any, Event::Ping | Event::Echo(_)) => None,
        (Alternative::Any, _) | (Alternative::SmallOne, Event::One(0..4)) => Some(Bindings::new()),
        (Alternative::Unit(name), _) if name == event.name() => Some(Bindings::new()),
        (Alternative::One, Event::One(x))
        | (Alternative::LargeOne, Event::One(x @ 4..))
        | (Alternative::FirstOfTwo, Event::Two(x, _))
        | (Alternative::SecondOfTwo, Event::Two(_, x))
        | (Alternative::Echo, Event::Echo(x))
        | (Alternative::Named, Event::Named { x }) => Some(Bindings::from([('x', x)])),
        _ => None,
    }
}

impl UserCode for StandIn<'_> {
    type Event = Event;
    type Error = Failure;

    fn switch_to(&mut self, part: usize) {
        self.part = part;
        self.subject = self.trial.subject_of(part);
    }

    fn matches(&mut self, id: RuleId, &event: &Event) -> bool {
        let Trigger::On(pattern) = &self.subject.rule(id).trigger else { return false };
        pattern.iter().any(|&it| bind(it, event).is_some())
    }

    fn is_enabled(&mut self, id: RuleId, event: Option<&Event>, view: &View) -> bool {
        let rule = self.subject.rule(id);
        let bindings = match &rule.trigger {
            Trigger::On(pattern) => {
                let mut matches = pattern.iter().filter_map(|&it| bind(it, *event.unwrap()));
                matches.find_map(|bindings| self.pass(&rule.guard, bindings, view))
            }
            _ => self.pass(&rule.guard, Bindings::new(), view),
        };
        bindings.map(|bindings| self.bindings.insert((self.part, id), bindings)).is_some()
    }

    fn catches(&mut self, id: RuleId, &Failure(label): &Failure, view: &View) -> bool {
        let rule = self.subject.rule(id);
        let bindings = match rule.trigger {
            Trigger::Catch(ErrorPattern::Below(end)) if label >= end => return false,
            Trigger::Catch(ErrorPattern::Label) => Bindings::from([('x', label)]),
            _ => Bindings::new(),
        };
        let bindings = self.pass(&rule.guard, bindings, view);
        bindings.map(|bindings| self.bindings.insert((self.part, id), bindings)).is_some()
    }

    fn has_arm(&mut self, id: RuleId, view: &View) -> bool {
        self.open_arms(id, view).iter().any(|(_, worth)| !worth.is_nan())
    }

    fn draw(&mut self, id: RuleId, view: &View) -> usize {
        let arms = self.open_arms(id, view);
        if self.subject.rule(id).choice == ChoiceKind::Best {
            let best = arms.iter().map(|&(_, score)| score).fold(f32::NAN, f32::max);
            return arms.iter().find(|&&(_, score)| score == best).unwrap().0;
        }
        let mut sum = 0;
        let mut ends = Vec::new();
        for &(_, weight) in &arms {
            sum += weight as u32;
            ends.push(sum);
        }
        if sum == 0 {
            return arms[0].0;
        }
        let drawn = self.world.below(sum);
        arms[ends.iter().position(|&end| drawn < end).unwrap_or(ends.len() - 1)].0
    }

    fn delay(&mut self, id: RuleId, view: &View) -> Option<u64> {
        let sight = Sight { view, bindings: None, sees_made: true };
        let time = match *self.subject.delay(id).unwrap() {
            Delay::Literal(time) => time,
            Delay::Computed(ref code) => self.call_world(code, sight) / 2,
            Delay::Sum(time, ref code) => time + self.call_world(code, sight) / 2,
            Delay::Optional(ref code) => optional(self.call_world(code, sight))?,
        };
        Some(time.into())
    }

    fn run(
        &mut self,
        id: CodeId,
        block: usize,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failure> {
        let subject = self.subject;
        let bindings = subject.rule_of(id).map(|rule| self.bindings[&(self.part, rule)].clone());
        let sees_made = matches!(id, CodeId::Let(_) | CodeId::DefaultArgument(..));
        let mut value = 0;
        if let Some(code) = subject.code(id).get(block) {
            value = self.execute(code, bindings.as_ref(), sees_made, machine)?;
        }
        match id {
            CodeId::Argument(target, field) | CodeId::DefaultArgument(target, field) => {
                if let Argument::Move(moved) = *subject.argument(target, field) {
                    let sight = Sight { view: &machine.view(), bindings: None, sees_made };
                    value = self.value(Value::Field(moved), sight);
                }
                self.make(field, value);
            }
            CodeId::Let(field) => self.make(field, value),
            _ => {}
        }
        Ok(())
    }

    fn resume(
        &mut self,
        id: CodeId,
        block: usize,
        sent: interpreter::Outcome,
        machine: &mut Handle<Event>,
    ) -> Result<(), Failure> {
        self.world.sent(outcome(sent));
        self.finish(&self.subject.code(id)[block], self.sending[&self.part], machine)
    }

    fn notice(&mut self, notice: Notice<Event>) {
        if matches!(notice, Notice::Stepped) {
            self.fields.extend(std::mem::take(&mut self.made));
        }
        // The interpreter takes a panic or a dropped call for an error, after which it may tell more.
        let is_abandoned = self.has_failed && !self.can_fail;
        if !self.is_observed || is_abandoned {
            return;
        }
        let transitions = &self.subject.transitions;
        let line = match notice {
            Notice::Exited(state) => Line::Exited(state.0),
            Notice::Fired(it) => Line::Fired(transitions[it.0].0, transitions[it.0].1.clone()),
            Notice::Refused(it) => Line::Refused(transitions[it.0].0, transitions[it.0].1.clone()),
            Notice::Entered(state) => Line::Entered(state.0),
            Notice::Stepped => Line::Stepped,
            Notice::Ignored(event) => {
                let events = &self.subject.machine.chart.events;
                Line::Ignored(
                    Some(event.name()).filter(|name| events.iter().any(|it| it.name == name)),
                )
            }
            Notice::Waited(count) => Line::Waited(self.elapsed(count)),
            Notice::Overran(interpreter::Overrun::QueueFull) => Line::Overran(Overrun::QueueFull),
            Notice::Overran(interpreter::Overrun::TooManySteps) => {
                Line::Overran(Overrun::TooManySteps)
            }
            Notice::Overran(interpreter::Overrun::DeferredFull) => {
                Line::Overran(Overrun::DeferredFull)
            }
        };
        self.world.log.push(self.relayed(line));
    }
}

impl<'a> AsMut<StandIn<'a>> for StandIn<'a> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
